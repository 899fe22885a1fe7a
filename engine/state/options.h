// What a connection is opened with.
#pragma once

#include "common/diagnostic.h"
#include "common/properties.h"
#include "common/system/interrupt.h"
#include "common/system/thread_pool.h"
#include "values/batch.h"
#include "values/time/time_zone.h"
#include "versions/behaviour.h"

struct Plan;
struct Statement;

// Looks at SQL statements as they are about to run, in their transaction. Either call may fail.
typedef struct Observer {
    void *context;
    // Called once for each binding of a statement. The arena lasts as long as the binding, which a cache may keep.
    void *(*prepare)(void *context, Arena *arena, struct Statement *statement);
    // Called before each run, with what `prepare` gave.
    void (*observe)(void *context, struct Statement *statement, void *prepared);
} Observer;

// How plans are made and run. None of the first five changes an answer.
typedef struct EngineOptions {
    size_t batch_size;  // 0 means the default
    size_t morsel_size; // in bytes; likewise
    size_t spill_size;  // that an operator holds before it spills; 0 leaves it to the memory limit
    bool skips_rewrites;
    ThreadPool *pool;
    const char *spill_folder; // NULL keeps all in memory
    bool allows_shell;
    bool refuses_overflow;          // integer +, - and * fail with ERROR_LIMIT on rows where they would wrap
    size_t join_row_limit;          // a join that gives more fails with ERROR_LIMIT; 0 means none
    bool limits_tried_pairs;        // the pairs that a join tries its condition on count towards that
    const atomic_bool *interrupted; // may be NULL; once true, the statement fails with ERROR_INTERRUPTED
    // May be NULL. Gives the plan to run in place of a query's, before the rewrites.
    const struct Plan *(*adapt_query)(Arena *arena, const struct Plan *query);
    const Observer *observer; // may be NULL; connections that share a cache have the same one, or none
    // May be NULL. Called on the statement's thread as a scan advances.
    void (*progress)(void *context, size_t bytes_done, size_t bytes_total);
    void *progress_context;
    // May be NULL. Permutes the row numbers of each node whose order SQL leaves open: a join, an aggregation, a window,
    // a set operation, or a subquery whose sort Hive drops. Called on the statement's thread.
    void (*reorder)(void *context, const struct Plan *node, uint32_t *rows, size_t count);
    void *reorder_context;
} EngineOptions;

// Another engine, which runs statements in place of this one. Either call may fail.
typedef struct Delegate {
    void *context;
    // Called as each connection opens, with the settings that it starts from.
    void (*begin)(void *context, Arena *arena, Properties settings);
    // Is offered each statement or command that is run. Returns false to have it run here.
    bool (*run)(void *context, Arena *arena, const struct Statement *statement, Reporter reporter,
                ResultHandler results);
} Delegate;

struct Statement;

// Is shown each bound SQL statement that is about to run with rows, and may fail to refuse it.
typedef struct Veto {
    void (*examine)(const void *context, Arena *arena, struct Statement *statement);
    const void *context;
} Veto;

typedef enum ErrorHandling {
    ERRORS_STOP,  // the error goes to the listener and ends the script, unless hive.cli.errors.ignore is set
    ERRORS_GO_ON, // it goes to the listener, and the next statement runs
    ERRORS_FAIL,  // the call fails with it
} ErrorHandling;

// Each run of --each is a new connection, so it needs the init scripts' settings, macros and temporary tables again.
// What they do to stored tables and files must not be repeated: that would reset or double the runs' own work.
// Connections that share a log do it once.
typedef struct InitLog InitLog;

InitLog *init_log_new(Arena *arena);

// Keeps statements as they were parsed, bound and rewritten, for connections that run the same scripts again and again
// with options that differ only in their warehouse, version and variables. It serves one connection at a time. The
// clock must be fixed, the warehouse be in memory alone, and the scripts outlast the cache. A statement gives the
// warnings of its preparation only once.
typedef struct StatementCache StatementCache;

StatementCache *statement_cache_new(Arena *arena);

// Is shown each script that a connection is about to run, a sourced one too, and gives the one to run in its place.
typedef struct ScriptFilter {
    void *context;
    const Source *(*filter)(void *context, const Source *script);
} ScriptFilter;

typedef struct ConnectionOptions {
    struct Warehouse *warehouse;
    EngineOptions engine;
    Properties variables;    // --hivevar
    Properties settings;     // --hiveconf
    const TimeZone *zone;    // NULL is UTC
    const Wide *fixed_clock; // what a wall clock shows whenever a statement begins; NULL for the real clock
    const char *database;    // to start in, which is created if need be; may be NULL
    SourceList init_scripts;
    InitLog *init_log;     // may be NULL
    StatementCache *cache; // may be NULL
    ErrorHandling on_error;
    HiveVersion hive;
    const Behaviours *behaviours; // may be NULL; in place of that version's own
    StringList ignored_warnings;  // by name
    struct Warehouse *supplied;   // may be NULL; see statement_make_way
    Veto veto;                    // may be zeroed
    Delegate delegate;            // zeroed unless the work goes to a cluster
    ScriptFilter scripts;         // may be zeroed
} ConnectionOptions;
