// What the binder carries through one statement.
#pragma once

#include "common/diagnostic.h"
#include "engine/plan/column_map.h"
#include "engine/plan/plan.h"
#include "engine/state/environment.h"
#include "parser/ast_query.h"

typedef struct Scope Scope;
typedef struct Grouping Grouping;

typedef struct CteState {
    bool is_open;        // it is being bound, so naming it again is a cycle
    const Plan *shared;  // NULL unless it is too large to bind again
    size_t written_size; // of that
} CteState;

// The queries of one WITH, inside those of the WITHs around it.
typedef struct CteScope {
    AstCteList ctes;
    CteState *states;
    const struct CteScope *outer;
} CteScope;

// The query around a subquery, and those of its columns that the subquery has used.
typedef struct Correlation {
    const Scope *scope;
    Grouping *grouping; // if the subquery stands where aggregates may
    ColumnMap used;
} Correlation;

// What names mean besides the columns of FROM. A view starts afresh; a subquery adds to it.
typedef struct Surroundings {
    const char *database; // of tables named without one
    const CteScope *ctes;
    Correlation *correlation; // NULL outside a subquery expression
    bool is_in_from;          // of that subquery
} Surroundings;

// A piece of a view's query, and what to store in its place.
typedef struct Respelling {
    Span span;
    const char *text;
} Respelling;

// A conversion between an epoch and a time of day.
typedef struct EpochUse {
    Span span;
    bool gives_epoch;
} EpochUse;

// What decides on Hive's planner. See calcite.h.
typedef struct CalciteUse {
    Span needed_at;
    bool is_hindered;
    Behaviour hindrance;
    bool has_sort_by, has_limit;
} CalciteUse;

typedef struct Binder {
    Arena *arena;
    const Environment *environment;
    Surroundings surroundings;
    int depth;                               // of expressions and queries, through views, macros and WITH
    int expansion_depth;                     // of views and macros alone
    size_t size;                             // columns and expression nodes so far
    size_t written_size;                     // the same, if no plan were shared
    const AstTableRef *shared_source;        // the FROM of a multi-insert
    LIST(const Grouping *) output_groupings; // those of its inserts so far
    Span unselected_distinct;  // a DISTINCT aggregate that stands only in HAVING, with no aggregation above it so far
    const Source *view_source; // of the view being created, or NULL
    LIST(Respelling) respellings;
    const AstOrdering *outermost_ordering; // that of the statement's own query
    const AstTableRef *shown_whole;        // the FROM of a bare `select *`, whose columns may share names
    ColumnMap partition_keys;              // partition columns, and the copies that a star or a UNION made of them
    const Source *scanned_source;          // the last whose names were looked at, and what was found
    bool names_virtual_columns;
    bool reads_clock;
    bool shuffles; // for DISTRIBUTE BY or an inner LIMIT, which need a job in Hive
    CalciteUse calcite;
    bool makes_columns;        // in the query of CREATE TABLE AS or of a new view
    bool inserts;              // into one table
    LIST(EpochUse) epoch_uses; // those that no other has undone
} Binder;

Binder *binder_new(Arena *arena, const Environment *environment);

// These bracket each level of recursion, and fail before the stack would.
void binder_enter(Binder *binder, Span span);
void binder_leave(Binder *binder);

// Fails unless the version accepts the feature.
static inline void binder_require(const Binder *binder, Behaviour feature, Span span) {
    behaviour_require(&binder->environment->behaviours, feature, span);
}

// Counts towards LIMIT_PLAN_SIZE, which stops a few lines of WITH or macros from doubling without end.
void binder_count(Binder *binder, Span span, size_t nodes);

// Counts towards LIMIT_WRITTEN_SIZE alone: a shared plan takes no more memory, but those who walk it meet it again.
void binder_count_shared(Binder *binder, Span span, size_t nodes);

// Counts an expression that is about to be used in one more place, and returns it.
const Expr *binder_reuse(Binder *binder, Span span, const Expr *expr);

// Brackets the body of a view or a macro, which sees nothing of the query that uses it.
Surroundings binder_enter_expansion(Binder *binder, Span span, const char *database);
void binder_leave_expansion(Binder *binder, Surroundings saved);

// Whether the expression reads only what the plan hands on, and columns of the query around a subquery.
bool binder_can_read(const Binder *binder, const Expr *expr, const Plan *plan);
