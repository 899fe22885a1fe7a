# The engine as WebAssembly: skep.wasm, and skep.js, the worker that runs it.

EMCC ?= emcc
WASM_CFLAGS ?= -Os
WASM = $(BUILD)/wasm
WEB_SOURCES ?= $(WASM)/sources

# system.c and absent.c stand in for the first line. The page has no use for the rest.
NATIVE_ONLY = common/system/linux.c cli/shell/shell.c cli/mutation_modes.c wrapper/shell.c \
    cli/main.c cli/client_names.c cli/shell/editor.c cli/shell/history_file.c wrapper/supervisor.c server/% \
    $(patsubst %,cli/%_command.c,build export impact init lineage load serve) verify/project/survey.c \
    verify/impact/% verify/lineage/% verify/mutants/% verify/mutate/% verify/scenarios/%
WASM_PROGRAM := $(patsubst %.c,$(WASM)/%.o,$(wildcard web/commands/*.c web/engine/*.c web/engine/libraries/*.c))
WASM_OBJECTS := $(patsubst %.c,$(WASM)/%.o,$(filter-out $(NATIVE_ONLY),$(SOURCES))) $(GENERATED:$(BUILD)/%.c=$(WASM)/%.o)

# This machine's headers come last, for xxhash.h and the declarations of the codecs.
WASM_COMPILE = $(call progress,Compiling,wasm/$(@D:$(WASM)/%=%))$(EMCC) $(filter-out -pthread,$(LANGUAGE)) \
    -isystem web/engine/libraries -isystem $(WASM)/libraries/include -idirafter /usr/include -include glibc.h \
    $(WASM_CFLAGS) -MMD -MP

WASM_SETTINGS = MODULARIZE EXPORT_NAME=createSkep ENVIRONMENT=worker INVOKE_RUN=0 EXPORTED_RUNTIME_METHODS=FS,callMain \
    DYNAMIC_EXECUTION=0 WASM_BIGINT TOTAL_STACK=16MB INITIAL_MEMORY=32MB ALLOW_MEMORY_GROWTH MAXIMUM_MEMORY=2GB

.PHONY: web-engine

web-engine: $(BUILD)/web/skep.js $(BUILD)/web/engine-licences.txt

$(BUILD)/has-web-packages: scripts/packages | $(BUILD)/has-build-packages
	@$(PACKAGES) web
	@touch $@

$(WASM)/sources: | $(BUILD)/has-web-packages
	$(call progress,Fetching,the libraries' sources)rm -rf $@.new && web/engine/libraries/fetch $@.new && mv $@.new $@

$(WASM)/libraries/libraries.a: web/engine/libraries/build | $(WEB_SOURCES) $(BUILD)/has-web-packages
	$(call progress,Compiling,wasm/libraries)EMCC='$(EMCC)' $< $(WEB_SOURCES) $(@D)

$(BUILD)/web/engine-licences.txt: LICENSE $(WASM)/libraries/libraries.a
	@mkdir -p $(@D)
	cat LICENSE $(WASM)/libraries/licences.txt > $@

# Not slim, which the zic of glibc 2.36 gets wrong for a few zones.
$(WASM)/zoneinfo: /usr/share/zoneinfo/tzdata.zi
	rm -rf $@ && PATH="$$PATH:/usr/sbin" zic -b fat -d $@ $<

# The native build has generated the files that these include.
$(WASM)/%.o: %.c | $(WASM)/libraries/libraries.a $(BUILD)/skep
	@mkdir -p $(@D)
	$(WASM_COMPILE) $(WARNINGS) -Wno-enum-float-conversion -c -o $@ $<

$(WASM)/%.o: $(BUILD)/%.c | $(WASM)/libraries/libraries.a $(BUILD)/skep
	@mkdir -p $(@D)
	$(WASM_COMPILE) -c -o $@ $<

$(WASM)/storage/formats/charset.o: private LANGUAGE += $(foreach name,iconv iconv_open iconv_close,-D$(name)=web_$(name))

$(WASM)/libskep.a: $(WASM_OBJECTS)
	@rm -f $@
	emar qcs $@ $^

# Past -O1 the link runs wasm-opt, which saves little here, and fails in conda-forge's Emscripten 4.
$(BUILD)/web/skep.js: $(WASM_PROGRAM) $(WASM)/libskep.a $(WASM)/libraries/libraries.a $(WASM)/zoneinfo web/engine/worker.js
	@mkdir -p $(@D)
	$(call progress,Linking,$@)$(EMCC) -O1 -Wl,--compress-relocations,--strip-debug $(WASM_SETTINGS:%=-s %) \
	    -o $@ $(filter %.o %.a,$^) \
	    --embed-file $(WASM)/zoneinfo@/usr/share/zoneinfo --extern-post-js web/engine/worker.js

-include $(WASM_PROGRAM:.o=.d) $(WASM_OBJECTS:.o=.d)
