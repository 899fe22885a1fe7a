// Named behaviours, from the one table in behaviours.def. Code asks for a behaviour, never for a version:
//
//     if (behaves(&environment->behaviours, BEHAVIOUR_NULLS_ARE_HIGHEST)) ...
//     behaviour_require(&environment->behaviours, BEHAVIOUR_QUALIFY, span);
//
// Storage asks only about files that others wrote and columns that have changed, so what skep wrote reads the same
// under every version.
#pragma once

#include "common/diagnostic.h"
#include "common/properties.h"
#include "versions/version.h"

typedef enum Behaviour {
#define ROW(kind, name, ...) BEHAVIOUR_##name,
#include "versions/behaviours.def"
    BEHAVIOUR_COUNT
} Behaviour;

// The value of a behaviour. Most have one of the first two; the rest are BEHAVIOUR_DATE_TEXT's.
typedef enum Choice { CHOICE_NO, CHOICE_YES, CHOICE_JDBC, CHOICE_LENIENT, CHOICE_STRICT } Choice;

// What a row's text is.
typedef enum BehaviourKind {
    ROW_ANSWER,    // a sentence that is true where the value is yes
    ROW_FEATURE,   // what is accepted there, as the object of "refuses"
    ROW_FUNCTIONS, // the functions that exist there
    ROW_ARGUMENTS, // the types of argument that functions take there, such as `lpad(,void)`
    ROW_NAMES,     // the words that are names there, and elsewhere reserved
    ROW_SETTINGS,  // some settings that exist there; settings.def names them
} BehaviourKind;

typedef struct BehaviourRow {
    BehaviourKind kind;
    Choice values[HIVE_VERSION_COUNT];
    const char *name; // as in the enumerator
    const char *text;
    struct {
        const char *name, *yes, *no;
    } setting;           // Hive's switch for it and the two values, if it has one
    const char *advice;  // how to write it so that the version does not matter
    bool is_about_types; // so that its refusal has the code `type`
    // Optional: texts between bars, which as values of any type show every way in which the answers differ. A call or a
    // cast that asks, but answers alike on all samples, is then taken not to depend on the behaviour.
    const char *samples;
} BehaviourRow;

const BehaviourRow *behaviour_row(Behaviour behaviour);

// Hears what a statement depends on, for the tools that compare versions.
typedef struct BehaviourWatch {
    void *context;
    void (*asked)(void *context, Behaviour behaviour, Span span); // on any thread; the span may be nowhere
    // May be NULL. Takes each refusal of behaviour_require, which then lets the statement go on.
    void (*refused)(void *context, const Diagnostic *refusal);
} BehaviourWatch;

// Read these through the functions below, so that the watch hears of it.
typedef struct Behaviours {
    HiveVersion version;
    Choice defaults[BEHAVIOUR_COUNT]; // the version's
    Choice in_force[BEHAVIOUR_COUNT]; // as settings have changed them
    const BehaviourWatch *watch;      // may be NULL
} Behaviours;

Behaviours behaviours_of(HiveVersion version);

// Gives one behaviour the value that it has in another version.
void behaviours_borrow(Behaviours *behaviours, Behaviour behaviour, HiveVersion lender);

// Ask only once the answer matters: `check --hive A,B` lists each call, cast and scan that asks.
// Elsewhere, a span says which place it is to list.
static inline Choice behaviour_value_at(const Behaviours *behaviours, Behaviour behaviour, Span span) {
    if (behaviours->watch)
        behaviours->watch->asked(behaviours->watch->context, behaviour, span);
    return behaviours->in_force[behaviour];
}

static inline Choice behaviour_value(const Behaviours *behaviours, Behaviour behaviour) {
    return behaviour_value_at(behaviours, behaviour, (Span){0});
}

static inline bool behaves_at(const Behaviours *behaviours, Behaviour behaviour, Span span) {
    return behaviour_value_at(behaviours, behaviour, span) != CHOICE_NO;
}

static inline bool behaves(const Behaviours *behaviours, Behaviour behaviour) {
    return behaves_at(behaviours, behaviour, (Span){0});
}

// Follows a SET. NULL, or a value that the switch does not know, brings back the version's own.
void behaviours_follow_setting(Behaviours *behaviours, const char *name, const char *value);

// NULL unless the setting switches a behaviour.
const char *behaviours_setting_default(const Behaviours *behaviours, const char *name);

// Whether the version has the setting, or the function. One that no row lists is in all.
bool behaviours_have_setting(const Behaviours *behaviours, const char *name);
bool behaviours_have_function(const Behaviours *behaviours, const char *name);

// Those of the settings that it has. With `--hive A,B`, each version takes only its own from --hiveconf.
Properties behaviours_own_settings(Arena *arena, const Behaviours *behaviours, Properties settings);

// Which versions accept a feature, as the DETAIL of a refusal that has its own words.
Acceptance behaviour_acceptance(Behaviour feature);

// Fails unless the feature is accepted, and says which versions or which setting would accept it.
void behaviour_require(const Behaviours *behaviours, Behaviour feature, Span span);

// The same for a word that rows of this kind may list. One that none lists is accepted.
void behaviour_require_word(const Behaviours *behaviours, BehaviourKind kind, Text word, Span span);
