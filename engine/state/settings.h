// The settings that change an answer or an error, with their defaults. Any other name may be set too, and has no
// effect: scripts are full of tuning for a cluster.
#pragma once

#include "common/list.h"
#include "versions/behaviour.h"

typedef enum SettingKind {
    SETTING_TEXT,
    SETTING_FLAG,
    SETTING_NUMBER,
    SETTING_CHOICE,
    SETTING_FIXED, // any value but the default would change answers in a way that skep lacks
} SettingKind;

typedef struct Setting {
    const char *name;
    SettingKind kind;
    const char *default_value; // NULL if it has none, or one by version: ask environment_default
    const char *choices;       // of SETTING_CHOICE: lower case, with commas between
} Setting;

typedef LIST(const Setting) SettingList;

// In order of name.
SettingList settings_known(void);

// NULL for a name that has no effect.
const Setting *setting_find(const char *name);

// Fails if Hive would refuse the value, or skep cannot honour it.
void setting_validate(const Setting *setting, const char *value);

// What SET checks of any hive.* name where a version is named: that it exists, and that it takes the value.
void setting_validate_as_hive(const Behaviours *behaviours, const char *name, const char *value);
