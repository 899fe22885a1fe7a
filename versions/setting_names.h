// The hive.* names that each version lets a script set, from settings.def.
#pragma once

#include "versions/behaviour.h"

typedef enum SettingValue { TAKES_TEXT, TAKES_INT, TAKES_LONG, TAKES_FLOAT } SettingValue;

enum { SETTING_NAME_SIZE = 72, SETTING_DEFAULT_SIZE = 16 };

// It holds no pointer, so the table costs nothing at start-up.
typedef struct SettingName {
    char name[SETTING_NAME_SIZE];
    SettingValue value;
    Behaviour row;                            // says which versions have it
    char default_value[SETTING_DEFAULT_SIZE]; // empty unless it is one word, and the same in all of them
} SettingName;

// What some versions ask of a value, beyond its kind.
typedef struct SettingRule {
    char name[SETTING_NAME_SIZE];
    Behaviour row;
    const char *choices; // lower case, with commas between; NULL for a range
    double least, most;
} SettingRule;

typedef LIST(const SettingRule) SettingRules;

SettingRules setting_rules(void);

// NULL if no version has it.
const SettingName *setting_name_find(Text name);
