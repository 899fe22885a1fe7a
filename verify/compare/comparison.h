// What is to be compared. A variant is a script; a side is a way to run one. `compare A B` has a side for each
// variant, --rerun has one variant run once and twice, --shuffle has one on its rows in several orders, and --hive A,B
// has one as each version. Every side is held against the first.
#pragma once

#include "verify/compare/schedule.h"
#include "verify/compare/usage.h"

typedef enum ComparisonKind { COMPARE_VARIANTS, COMPARE_RERUN, COMPARE_SHUFFLE, COMPARE_VERSIONS } ComparisonKind;

// A table or view that is looked at after a run, and the statements that do so.
typedef struct AnswerTable {
    TableId id;
    const Source *query;
    const Source *definition; // NULL unless a variant creates, alters or drops it
    const Source *partitions; // NULL unless a variant alters it
} AnswerTable;

typedef LIST(AnswerTable) AnswerTables;

typedef struct Variant {
    const Source *script;
    Usage usage;
    bool is_daily;         // it uses a variable of --each; any other runs once
    bool names_vary;       // which tables it writes depends on its runs, or on a wrapper's rows
    bool has_queries;      // that are compared
    const TableId *answer; // the table to hold against a query; may be NULL
    AnswerTables tables;   // that it or a variant that it meets changes
    bool is_seen_daily;    // it meets a variant run by run
    bool is_seen_at_end;   // it meets one after all their runs
} Variant;

// The orders of a table's rows. Every higher number stands for a random one.
enum { ORDER_GIVEN, ORDER_REVERSED };

typedef struct Side {
    const char *label;
    const Variant *variant;
    size_t repeats; // of each run
    size_t order;   // of its inputs, and of the rows wherever else SQL leaves that open
    const struct Comparison *comparison;
    const Behaviours *behaviours; // NULL for those of the request's options
} Side;

typedef struct ComparisonRequest {
    ComparisonKind kind;
    ConnectionOptions options; // whose clock is fixed, and whose warehouse holds the given data and is never changed
    Reporter reporter;
    SourceList scripts;
    Schedule schedule;
    StringList tables;  // that alone are compared, as the user named them; none for everything
    size_t order_count; // for COMPARE_SHUFFLE: how many to try besides the given one
    uint64_t seed;
    bool is_like_for_like; // the first variant is a reference, to which the others must keep
    bool is_rows_only;     // of queries and tables: all that a cluster's run is asked for
    HiveVersions versions; // for COMPARE_VERSIONS, whose options name none, so as to accept what any of them does
} ComparisonRequest;

// What a verdict of "same" has let pass. These are flags.
typedef enum Caveat { CAVEAT_ROUNDING = 1, CAVEAT_ORDERING = 2 } Caveat;

typedef struct Comparison {
    ComparisonRequest request;
    EachRuns given_runs; // none if --each names a column that is empty
    LIST(Variant) variants;
    LIST(Side) sides;
    bool compares_files;  // as a variant has dfs or EXPORT
    atomic_uint *caveats; // of all its trials so far
} Comparison;

// Runs the scripts without rows. Fails if there is nothing to compare, or a script cannot run.
const Comparison *comparison_prepare(Arena *arena, const ComparisonRequest *request);

// The options with the side's version, if it has one of its own.
ConnectionOptions side_options(Arena *arena, const Side *side, ConnectionOptions options);

// Of two variants, the one whose last query is held against the other's `answer`; NULL if they meet like with like.
const Variant *comparison_asker(const Variant *a, const Variant *b);

// Whether they meet after each run, rather than after the last.
bool comparison_is_daily(const Variant *a, const Variant *b);

// How to look at the table, given what the variants do with it.
AnswerTable comparison_table(Arena *arena, const Comparison *comparison, TableUse use);

// A query of compare's own, which strict mode does not hinder.
const Source *comparison_query(Arena *arena, const char *name, const char *sql);

// A run with which to bind the scripts, even if the given data has none.
Properties comparison_sample_run(Arena *arena, const Comparison *comparison);
