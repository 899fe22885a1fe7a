# make web-lessons [LESSONS=DIR]    proves the lessons in the folder, and writes $(BUILD)/web/lessons.json

LESSONS ?= web/lessons
# The folder's name may hold spaces, so only the shell sees it.
export LESSONS

.PHONY: web-lessons look-at-lessons

web-lessons: $(BUILD)/web/lessons.json

# This file is touched only when the folder, or a file in it, has changed.
$(BUILD)/lessons.sums: look-at-lessons
	@mkdir -p $(@D)
	@{ printf '%s\n' "$$LESSONS"; cksum -- "$$LESSONS"/*; } >$@.new 2>&1; cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/web/lessons.json: $(BUILD)/lessons.sums $(BUILD)/skep $(wildcard web/course/*.py)
	$(call progress,Proving,the lessons)python3 -B web/course/course.py --skep $(BUILD)/skep -- "$$LESSONS" $@
