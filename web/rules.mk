# make web         builds the playground and its lessons, as a static site in $(BUILD)/web
# make web-serve   shows it on 127.0.0.1
#
# Each folder here adds its part of the site.

PORT ?= 8000

.PHONY: web web-serve

web: web-engine web-lessons web-page

# It keeps the lessons that the site was built with, unless LESSONS names others.
web-serve: web-engine web-page $(if $(filter command environment,$(origin LESSONS)),web-lessons)
web-serve: $(if $(wildcard $(BUILD)/web/lessons.json),,web-lessons)
	python3 -m http.server --bind 127.0.0.1 --directory $(BUILD)/web $(PORT)

# The page's program for this machine, on which its own commands are tested.
WEB_COMMANDS := $(patsubst %.c,$(BUILD)/web-objects/%.o,$(wildcard web/commands/*.c))

$(BUILD)/web-skep: $(WEB_COMMANDS) $(BUILD)/libskep.a
	$(LINK) $(LDLIBS)

# Apart from $(BUILD)/web, which holds the site alone.
$(BUILD)/web-objects/%.o: %.c | $(BUILD)/has-build-packages
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

test-programs: $(BUILD)/web-skep

-include $(WEB_COMMANDS:.o=.d)
