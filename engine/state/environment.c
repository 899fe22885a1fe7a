#include "engine/state/environment.h"

#include <stdlib.h>

#include "common/word_set.h"
#include "engine/state/settings.h"
#include "values/time/timestamp.h"
#include "versions/setting_names.h"

const char *environment_default(const Environment *environment, const char *name) {
    const Setting *setting = setting_find(name);
    if (setting)
        return setting->default_value ? setting->default_value
                                      : behaviours_setting_default(&environment->behaviours, name);
    const SettingName *tuning = setting_name_find(text_of(name));
    return tuning && tuning->default_value[0] && behaviours_have_setting(&environment->behaviours, name)
               ? tuning->default_value
               : NULL;
}

const char *environment_setting(const Environment *environment, const char *name) {
    const char *value = text_map_get(&environment->settings, text_of(name));
    return value ? value : environment_default(environment, name);
}

bool environment_flag(const Environment *environment, const char *name) {
    const char *value = environment_setting(environment, name);
    return word_is(value, "true") ||
           (!word_is(value, "false") && word_is(environment_default(environment, name), "true"));
}

Wide environment_now(const Environment *environment) {
    const char *setting = environment_setting(environment, "hive.test.currenttimestamp");
    Wide time;
    if (!setting || !timestamp_parse(text_of(setting), &time))
        return environment->now;
    return timestamp_from_seconds(time_zone_to_instant(environment->zone, timestamp_seconds(time))) +
           timestamp_nanos(time);
}

void environment_set(Environment *environment, const char *name, const char *value) {
    const Setting *setting = setting_find(name);
    if (value && !behaviours_have_setting(&environment->behaviours, name) &&
        environment_behaves(environment, BEHAVIOUR_UNKNOWN_SETTINGS))
        return; // the version would keep it, to no effect
    if (value)
        behaviour_require_word(&environment->behaviours, ROW_SETTINGS, text_of(name), (Span){0});
    if (setting && value)
        setting_validate(setting, value);
    if (string_equal(name, "hive.local.time.zone")) {
        bool is_local = !value || !*value || word_is(value, "local");
        const TimeZone *zone = is_local ? environment->local_zone : time_zone_load(environment->arena, text_of(value));
        if (!zone && !is_local)
            zone = time_zone_load_id(environment->arena, text_of(value));
        if (!zone && !is_local)
            fail(ERROR_INVALID, "no time zone named '%s'" HINT "give a name such as Asia/Shanghai, or GMT+8", value);
        environment->zone = zone;
    }
    behaviours_follow_setting(&environment->behaviours, name, value);
    text_map_put(environment->arena, &environment->settings, text_of(name),
                 value ? string_copy(environment->arena, value) : NULL);
}

void environment_check_interrupt(const Environment *environment) {
    interrupt_check(environment->options.interrupted);
}
