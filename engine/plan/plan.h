// The logical plan: a read-only tree that says what to work out. It runs as the binder made it, or after the rewrites.
// Only the input of a shared projection may have several parents.
//
// A node hands on exactly its `columns`, in that order and each once. Each is either made by the node or handed on by
// one of its inputs; what the node makes or receives but does not list is not needed above it.
// Under the tests, validate.h holds every plan to what this file says.
#pragma once

#include "engine/plan/column_map.h"
#include "storage/table.h"

typedef struct Plan Plan;
typedef LIST(const Plan *) PlanList;

// A column and the expression that makes it. If that is the column itself, as a key may be, it is only handed on.
typedef struct Computed {
    const Column *column;
    const Expr *expr;
} Computed;

typedef LIST(Computed) ComputedList;

typedef struct ScanPlan {
    const Table *table;
    ColumnList read;              // the columns that the node makes...
    IndexList indexes;            // ...and which of the table's they are, as ScanRequest numbers them
    Properties partition_values;  // that every wanted partition has; saves listing the others
    const Expr *partition_filter; // over partition columns alone; may be NULL
    const Expr *filter;           // may be NULL
} ScanPlan;

// Rows that need no input. A SELECT without FROM reads one row of no columns.
typedef struct ValuesPlan {
    ColumnList made;
    LIST(ExprList) rows;
    const RowSet *row_set; // if not NULL, the rows are these instead
} ValuesPlan;

typedef enum JoinKind {
    JOIN_INNER,
    JOIN_LEFT,
    JOIN_RIGHT,
    JOIN_FULL,
    JOIN_SEMI,   // left rows that have a partner
    JOIN_ANTI,   // left rows that have none
    JOIN_SINGLE, // a LEFT join that fails if a left row has two partners: a scalar subquery
    JOIN_MARK,   // every left row once, with `mark`: EXISTS or IN as a value
} JoinKind;

// `left = right`, where each reads its own input only and both have the same type.
typedef struct JoinKey {
    const Expr *left, *right;
    bool nulls_match;
} JoinKey;

typedef LIST(JoinKey) JoinKeyList;

typedef enum JoinSide { SIDE_NONE, SIDE_LEFT, SIDE_RIGHT } JoinSide;

// Two rows are partners if all the keys match and the condition is true.
typedef struct JoinPlan {
    JoinKind kind;
    JoinKeyList keys;
    const Expr *condition; // may be NULL
    // Whether there is a partner. With `member`, it is instead whether member.left is IN the partners' member.right,
    // which is NULL where that is unknown.
    const Column *mark;
    const JoinKey *member;
    bool is_merge;      // the FULL join of a MERGE: its left rows with no partner are only for `trace` to show
    bool is_lookup;     // the LEFT join that gives the value of a correlated aggregate
    JoinSide built;     // the input to index, unless the sizes at run time say otherwise
    JoinSide filtering; // is read first, for its keys to filter the scans below the other
} JoinPlan;

typedef struct SortKey {
    const Expr *expr;
    bool is_descending, nulls_first;
    Span span; // as written: the expression may be a select item's
} SortKey;

typedef LIST(SortKey) SortKeyList;

typedef struct AggregateCall {
    const Column *column;
    const Call *call;
    ExprList arguments;
    bool is_distinct;
    const Expr *filter; // FILTER (WHERE ...); may be NULL
    Span span;
} AggregateCall;

// With no keys it gives one row even for no input, and so does a grouping set that leaves out every key.
typedef struct AggregatePlan {
    ComputedList keys;
    LIST(AggregateCall) calls;
    // Empty for a plain GROUP BY. Each set is its grouping__id: a bit for each key, the first key highest, set where
    // the key is left out and so NULL.
    LIST(uint64_t) grouping_sets;
    const Column *grouping_id; // a BIGINT; there when grouping_sets are
} AggregatePlan;

typedef struct FrameBound {
    enum { BOUND_UNBOUNDED, BOUND_CURRENT_ROW, BOUND_OFFSET } kind;
    int64_t
        offset; // negative for PRECEDING. In RANGE: units of the one sort key; days of a date, seconds of a timestamp
} FrameBound;

typedef struct Frame {
    bool is_range;
    FrameBound start, end;
    // Over a timestamp, RANGE measures distances in whole ticks of so many nanoseconds, and may let a tick's rows tie.
    int64_t tick;
    bool ties_within_tick;
    // RANGE with a distance expects NULL keys at the other end of the partition than the one that they sort to.
    bool misplaces_nulls;
} Frame;

static inline bool frame_has_bound(Frame frame, unsigned kind) {
    return frame.start.kind == kind || frame.end.kind == kind;
}

static inline bool frame_is_whole(Frame frame) {
    return frame.start.kind == BOUND_UNBOUNDED && frame.end.kind == BOUND_UNBOUNDED;
}

// Whether RANGE can measure between its values.
static inline bool type_has_distances(const Type *type) {
    return type_is_numeric(type) || type_has_date(type);
}

typedef struct WindowCall {
    const Column *column;
    const Call *call; // of an aggregate or window function
    ExprList arguments;
    bool is_distinct;
    bool ignores_distinct; // that was written, as Hive does for all but count, sum and avg
    bool ignores_nulls;
    Frame frame;
    bool has_default_frame;
    Span span;
    // Hive works the call out as the rows pass, which it does for all the calls of a window or for none.
    bool is_streamed;
    bool sums_nulls_to_zero; // in a stream, once a value has left the frame
    bool counts_below_zero;  // count(*) is the frame's end less its start, even where that lies outside the partition
} WindowCall;

// Calls that share a PARTITION BY and an ORDER BY. Rows come out sorted by the two.
typedef struct WindowPlan {
    ExprList partition;
    SortKeyList order;
    LIST(WindowCall) calls;
    size_t rank_limit; // if not 0, rows whose rank() is higher are not needed, and may be left out
} WindowPlan;

#define NO_LIMIT SIZE_MAX

// The sort is stable.
typedef struct SortPlan {
    SortKeyList keys;
    size_t limit;        // only this many rows are needed, or NO_LIMIT
    bool is_total;       // ORDER BY, rather than SORT, DISTRIBUTE or CLUSTER BY, which promise no order on a cluster
    SortKeyList dropped; // the keys as written, if Hive leaves this sort out; `keys` is then a constant
} SortPlan;

typedef struct LimitPlan {
    size_t offset, count;
} LimitPlan;

// The node makes all its columns. Each input hands on as many, of the same types, and they pair up by position.
// UNION has any number of inputs and keeps duplicates: UNION DISTINCT is an aggregate above it. The others have two.
typedef struct SetPlan {
    enum { SET_UNION, SET_INTERSECT, SET_EXCEPT } kind;
    bool keeps_duplicates;
} SetPlan;

// A table function, run for each input row.
typedef struct GeneratePlan {
    const Call *call;
    ExprList arguments;
    ColumnList made;
    bool is_outer; // an input row that makes no rows is kept, with NULLs
} GeneratePlan;

// TRANSFORM: pipes the arguments through a shell command.
typedef struct TransformPlan {
    const char *command;
    ExprList arguments;
    ColumnList made;
    bool last_takes_rest;   // there was no AS: the columns are `key` and `value`
    Storage sent, received; // the two ROW FORMATs
} TransformPlan;

// Changes nothing: it marks where a named query ends, for those who read plans.
typedef struct NamedPlan {
    enum { NAMED_SUBQUERY, NAMED_CTE, NAMED_VIEW } kind;
    const char *name;
    const Table *view; // of NAMED_VIEW
    const char *alias; // what FROM calls it; may be NULL
} NamedPlan;

typedef struct FilterPlan {
    enum { FILTER_WHERE, FILTER_HAVING, FILTER_QUALIFY, FILTER_INTERNAL } clause;
    const Expr *condition;
} FilterPlan;

typedef struct ProjectPlan {
    ComputedList computed; // from the input's columns, not from each other
    bool is_select_list;   // rather than a step of the binder's own
    // Other projections may have the same input, which runs once. Its columns are unknown outside of it, and it is not
    // volatile.
    bool is_shared;
    bool is_only_use; // so the rows need not be kept
} ProjectPlan;

// Up to this many rows come out in the order that Hive happens to give on one reducer: by the keys that it shuffles.
enum { MOST_ROWS_IN_HIVE_ORDER = 20000, MOST_ROWS_JOINED_IN_HIVE_ORDER = MOST_ROWS_IN_HIVE_ORDER / 2 };

// Zeroed where there is none. A cached plan runs on other data too, so nothing but speed may depend on it.
typedef struct Estimate {
    double rows;
    double unfiltered_rows; // if no condition dropped any
    double scanned_rows;    // of the largest scan below
    bool is_large;          // surely too large for Hive's order to be kept
    bool reads_partitions;  // several of one table
} Estimate;

typedef enum PlanKind {
    PLAN_SCAN,
    PLAN_VALUES,
    PLAN_FILTER,
    PLAN_PROJECT,
    PLAN_JOIN,
    PLAN_AGGREGATE,
    PLAN_WINDOW,
    PLAN_SORT,
    PLAN_LIMIT,
    PLAN_SET,
    PLAN_GENERATE,
    PLAN_TRANSFORM,
    PLAN_NAMED,
} PlanKind;

struct Plan {
    PlanKind kind;
    Span span; // the clause that it comes from
    PlanList inputs;
    int depth; // of the longest chain of inputs, when the node was made
    ColumnList columns;
    const Plan *as_bound; // of a rewritten root whose run is to warn of lost values; otherwise NULL
    // May be NULL. Nodes that were bound from one piece of SQL have the same, and their columns pair up by position.
    const void *definition;
    Estimate estimate;
    union {
        ScanPlan scan;
        ValuesPlan values;
        FilterPlan filter;
        ProjectPlan project;
        JoinPlan join;
        AggregatePlan aggregate;
        WindowPlan window;
        SortPlan sort;
        LimitPlan limit;
        SetPlan set;
        GeneratePlan generate;
        TransformPlan transform;
        NamedPlan named;
    };
};

// A node over `input` (which may be NULL) that hands on the input's columns. The caller fills in the rest.
Plan *plan_new(Arena *arena, PlanKind kind, Span span, const Plan *input);

// Fails past LIMIT_PLAN_DEPTH.
void plan_add_input(Arena *arena, Plan *plan, const Plan *input);

// A copy of one node, with no definition, whose inputs may be replaced and whose columns and join keys may be added to.
Plan *plan_copy(Arena *arena, const Plan *plan);

// The input's rows that meet all the conditions; the input itself if there are none.
const Plan *plan_filter(Arena *arena, const Plan *input, ExprList conditions);

// Whether a join of this kind can hand on columns of its right input.
bool join_hands_on_right(JoinKind kind);

// A left row that needs only its first partner could be slow to settle from the right.
bool join_may_build_left(const JoinPlan *join);

// A join with no condition yet, which hands on every column that its kind allows.
Plan *plan_join(Arena *arena, JoinKind kind, Span span, const Plan *left, const Plan *right);

// An aggregation that hands on its keys, its grouping__id and its results.
Plan *plan_aggregate(Arena *arena, Span span, const Plan *input, AggregatePlan aggregate);

// The same rows, handing on just these columns, which the node must be able to.
const Plan *plan_with_columns(Arena *arena, const Plan *plan, ColumnList columns);

// A projection that hands on nothing yet.
Plan *plan_project(Arena *arena, Span span, const Plan *input);

// A shared projection that gives the input's columns as these, which may be the same.
Plan *plan_share(Arena *arena, const Plan *input, ColumnList columns);

static inline bool plan_is_shared(const Plan *plan) {
    return plan->kind == PLAN_PROJECT && plan->project.is_shared;
}

// Adds a column to a projection.
const Column *plan_compute(Arena *arena, Plan *project, const char *name, const Expr *expr);

// Visits the whole expressions of this one node, not their parts.
void plan_visit_exprs(const Plan *plan, void (*visit)(void *context, const Expr *expr), void *context);

// Whether the node or one below it is of this kind.
bool plan_has_node(const Plan *plan, PlanKind kind);

// Whether it runs a program or a volatile function; and whether it or a node below it does.
bool plan_node_is_volatile(const Plan *plan);
bool plan_is_volatile(const Plan *plan);

// Maps each column to its expression, for expr_substitute.
ColumnMap column_map_of_computed(Arena *arena, ComputedList computed);

// The names and types of the node's columns.
FieldList plan_fields(Arena *arena, const Plan *plan);
