#include "versions/setting_names.h"

#include <math.h>
#include <stdlib.h>

static const SettingName names[] = {
#define SETTING(name, value, row, default_value) {name, TAKES_##value, BEHAVIOUR_SETTINGS_##row, default_value},
#define RULE(...)
#include "versions/settings.def"
};

static const SettingRule rules[] = {
#define SETTING(...)
#define RULE(name, row, ...) {name, BEHAVIOUR_SETTINGS_##row, __VA_ARGS__},
#include "versions/settings.def"
};

SettingRules setting_rules(void) {
    return (SettingRules){.items = rules, .count = COUNT_OF(rules)};
}

static int compare_names(const void *name, const void *entry) {
    return text_compare(*(const Text *)name, text_of(((const SettingName *)entry)->name));
}

const SettingName *setting_name_find(Text name) {
    return bsearch(&name, names, COUNT_OF(names), sizeof *names, compare_names);
}
