#include "versions/behaviour.h"

#include "common/diagnostic.h"
#include "common/word_set.h"
#include "versions/setting_names.h"

// The value of a row of each kind where no version is named.
#define UNNAMED_ANSWER(in_3_1) in_3_1
#define UNNAMED_FEATURE(in_3_1) CHOICE_YES
#define UNNAMED_FUNCTIONS UNNAMED_FEATURE
#define UNNAMED_NAMES UNNAMED_FEATURE
#define UNNAMED_ARGUMENTS UNNAMED_FEATURE
#define UNNAMED_SETTINGS UNNAMED_FEATURE

static const BehaviourRow rows[BEHAVIOUR_COUNT] = {
#define ROW(kind, name, in_2_3, in_3_1, in_4, ...)                                       \
    {ROW_##kind,                                                                         \
     {UNNAMED_##kind(CHOICE_##in_3_1), CHOICE_##in_2_3, CHOICE_##in_3_1, CHOICE_##in_4}, \
     #name,                                                                              \
     .text = __VA_ARGS__},
#include "versions/behaviours.def"
};

const BehaviourRow *behaviour_row(Behaviour behaviour) {
    return &rows[behaviour];
}

Behaviours behaviours_of(HiveVersion version) {
    Behaviours behaviours = {.version = version};
    for (Behaviour behaviour = 0; behaviour < BEHAVIOUR_COUNT; behaviour++)
        behaviours_borrow(&behaviours, behaviour, version);
    return behaviours;
}

void behaviours_borrow(Behaviours *behaviours, Behaviour behaviour, HiveVersion lender) {
    behaviours->defaults[behaviour] = behaviours->in_force[behaviour] = rows[behaviour].values[lender];
}

static const BehaviourRow *row_switched_by(const char *setting) {
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++)
        if (rows[i].setting.name && string_equal(rows[i].setting.name, setting))
            return &rows[i];
    return NULL;
}

void behaviours_follow_setting(Behaviours *behaviours, const char *name, const char *value) {
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++)
        if (rows[i].setting.name && string_equal(rows[i].setting.name, name))
            behaviours->in_force[i] = word_is(value, rows[i].setting.yes)  ? CHOICE_YES
                                      : word_is(value, rows[i].setting.no) ? CHOICE_NO
                                                                           : behaviours->defaults[i];
}

const char *behaviours_setting_default(const Behaviours *behaviours, const char *name) {
    const BehaviourRow *row = row_switched_by(name);
    if (!row)
        return NULL;
    return behaviours->defaults[row - rows] == CHOICE_YES ? row->setting.yes : row->setting.no;
}

Acceptance behaviour_acceptance(Behaviour feature) {
    bool accepts[HIVE_VERSION_COUNT];
    for (HiveVersion version = 0; version < HIVE_VERSION_COUNT; version++)
        accepts[version] = rows[feature].values[version] == CHOICE_YES;
    return hive_versions_accepting(accepts);
}

typedef struct Refusal {
    const Behaviours *behaviours;
    Behaviour behaviour;
    Text word; // where the row is a list
    Span span;
} Refusal;

static void fail_with_refusal(void *context) {
    const Refusal *refusal = context;
    const BehaviourRow *row = &rows[refusal->behaviour];
    const char *version = hive_version_name(refusal->behaviours->version);
    Acceptance accepting = behaviour_acceptance(refusal->behaviour);
    Span span = refusal->span;
    Text word = refusal->word;
    switch (row->kind) {
    case ROW_ANSWER:
    case ROW_FEATURE:
        if (!row->setting.name)
            fail_at(span, row->is_about_types ? ERROR_TYPE : ERROR_INVALID, "Hive %s refuses %s" DETAIL "%s" HINT "%s",
                    version, row->text, accepting.text, row->advice);
        fail_at(span, ERROR_STRICT_MODE, "strict mode refuses %s" DETAIL "by default, %s" HINT "to allow it, SET %s=%s",
                row->text, accepting.text, row->setting.name, row->setting.yes);
    case ROW_FUNCTIONS:
        fail_at(span, ERROR_NO_FUNCTION, "Hive %s has no function named %.*s" DETAIL "%s", version, TEXT_ARGS(word),
                accepting.text);
    case ROW_ARGUMENTS:
        fail_at(span, ERROR_ARGUMENT_TYPE,
                "Hive %s refuses this type of argument: %.*s" DETAIL "%s" HINT "cast it; a bare NULL is of type void",
                version, TEXT_ARGS(word), accepting.text);
    case ROW_NAMES:
        fail_at(span, ERROR_SYNTAX,
                "Hive %s reserves the word %.*s" DETAIL "%s as a name" HINT "to use it as a name, write `%.*s`",
                version, TEXT_ARGS(word), accepting.text, TEXT_ARGS(word));
    case ROW_SETTINGS:
        fail_at(span, ERROR_INVALID, "Hive %s has no setting named %.*s" DETAIL "%s", version, TEXT_ARGS(word),
                accepting.text);
    }
}

static void refuse(Refusal refusal) {
    const BehaviourWatch *watch = refusal.behaviours->watch;
    Diagnostic failure;
    attempt(fail_with_refusal, &refusal, &failure);
    if (!watch || !watch->refused)
        fail_again(&failure);
    watch->refused(watch->context, &failure);
}

void behaviour_require(const Behaviours *behaviours, Behaviour feature, Span span) {
    if (!behaves(behaviours, feature))
        refuse((Refusal){behaviours, feature, .span = span});
}

// BEHAVIOUR_COUNT if there is none.
static Behaviour row_that_withholds(const Behaviours *behaviours, BehaviourKind kind, Text word) {
    if (kind == ROW_SETTINGS) {
        const SettingName *setting = setting_name_find(word);
        return setting && behaviours->in_force[setting->row] == CHOICE_NO ? setting->row : BEHAVIOUR_COUNT;
    }
    Behaviour i = 0;
    while (i < BEHAVIOUR_COUNT &&
           (rows[i].kind != kind || behaviours->in_force[i] != CHOICE_NO || !word_set_has(rows[i].text, word)))
        i++;
    return i;
}

void behaviour_require_word(const Behaviours *behaviours, BehaviourKind kind, Text word, Span span) {
    Behaviour behaviour = row_that_withholds(behaviours, kind, word);
    if (behaviour < BEHAVIOUR_COUNT)
        refuse((Refusal){behaviours, behaviour, word, span});
}

bool behaviours_have_setting(const Behaviours *behaviours, const char *name) {
    return row_that_withholds(behaviours, ROW_SETTINGS, text_of(name)) == BEHAVIOUR_COUNT;
}

bool behaviours_have_function(const Behaviours *behaviours, const char *name) {
    return row_that_withholds(behaviours, ROW_FUNCTIONS, text_of(name)) == BEHAVIOUR_COUNT;
}

Properties behaviours_own_settings(Arena *arena, const Behaviours *behaviours, Properties settings) {
    Properties own = {0};
    LIST_EACH (setting, settings)
        if (behaviours_have_setting(behaviours, setting->key))
            LIST_PUSH(arena, own, *setting);
    return own;
}
