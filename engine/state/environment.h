// What lasts from one statement of a connection to the next, and what a statement may know of the world.
#pragma once

#include "common/text_map.h"
#include "engine/state/options.h"
#include "storage/warehouse.h"
#include "values/cast.h"

typedef enum ResourceKind { RESOURCE_FILE, RESOURCE_JAR, RESOURCE_ARCHIVE, RESOURCE_KIND_COUNT } ResourceKind;

typedef struct Environment {
    Arena *arena; // lasts as long as the connection
    EngineOptions options;
    Warehouse *warehouse;
    Reporter reporter;
    const char *database; // the current one
    const char *used;     // the last that USE named, in the case that it was written in; may be NULL
    const char *user;
    TextMap settings;           // name to string
    TextMap variables;          // name to string
    TextMap system;             // name to string, from SET system:name=value
    const Properties *external; // what ${env:name} reads; NULL for this process's environment
    TextMap macros;             // name to Macro
    TextMap java_functions;     // name to class name, from CREATE FUNCTION
    TextMap old_rows;           // a set of "database.table": see write_warnings.h
    Behaviours behaviours;
    bool *owes_epoch_warning; // see engine/bind/expr/epochs.h
    const TimeZone *zone;
    const TimeZone *local_zone; // what `zone` is unless hive.local.time.zone names another
    Wide now;                   // when the statement began, in nanoseconds since the epoch
    size_t written_rows;        // that the statements so far have inserted
    // What the script has asked for, and been refused: see transaction_control.h.
    bool wants_transaction, wants_manual_commits;
    // What ADD has named, path to path. Only TRANSFORM looks for the files.
    TextMap resources[RESOURCE_KIND_COUNT];
} Environment;

// CREATE TEMPORARY MACRO
typedef struct Macro {
    FieldList parameters;
    const bool *is_ignored;      // for each parameter
    const char *body;            // an expression, as SQL
    bool makes_rows;             // the body is the call of a table function
    bool is_stand_in;            // it comes from an init script, or has the name of a Java function
    const struct Macro *earlier; // of the same name, which a stand-in overloads
} Macro;

static inline bool environment_behaves(const Environment *environment, Behaviour behaviour) {
    return behaves(&environment->behaviours, behaviour);
}

// A pointer to the CastRules in force, which lasts to the end of the block.
#define CAST_RULES(environment) (&(CastRules){&(environment)->behaviours, (environment)->zone, &(environment)->now})

// The setting's default, which may depend on the version; NULL if it has none.
const char *environment_default(const Environment *environment, const char *name);

// The setting's value, or else its default; NULL if it has neither.
const char *environment_setting(const Environment *environment, const char *name);

// Whether the setting, or else its default, is true.
bool environment_flag(const Environment *environment, const char *name);

// `now`, unless hive.test.currenttimestamp stops the clock.
Wide environment_now(const Environment *environment);

// Fails on a value that the setting cannot have. NULL brings back the default. settings.h lists the defaults.
void environment_set(Environment *environment, const char *name, const char *value);

// Fails with ERROR_INTERRUPTED once the user has asked to stop. Any thread may call it.
void environment_check_interrupt(const Environment *environment);
