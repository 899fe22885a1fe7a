// GROUP BY and the aggregates of one select. Expressions are first bound over the columns of FROM, and then lifted
// above the grouping: what equals a key reads that key's column, and any other column of FROM is an error.
#pragma once

#include "engine/bind/expr/expr.h"
#include "engine/plan/expr_map.h"

struct Grouping {
    Binder *binder;
    const ExprContext *rows; // the context of keys and of aggregates' arguments
    const AstGroupBy *ast;
    AggregatePlan plan;
    bool is_forced; // by GROUP BY or HAVING, even with no key and no aggregate
    ColumnMap input_columns;
    ExprMap key_indexes;
    ExprMap results, distinct_results; // of the calls so far, to their Column
};

// Binds the keys.
Grouping *grouping_new(const ExprContext *rows, const AstSelect *select);

const Expr *bind_aggregate_call(const ExprContext *context, const AstExpr *ast, const Function *function);

// The same for arguments that are bound in `grouping->rows`. Gives the column that will hold the result.
const Expr *grouping_aggregate(Grouping *grouping, Span span, const Function *function, ExprList arguments,
                               bool is_distinct);

// grouping__id, and grouping(keys...).
const Expr *grouping_id(const ExprContext *context, Span span);
const Expr *grouping_bits(const ExprContext *context, Span span, ExprList keys);

// The one key that is a column of this name, or NULL. Above the grouping, the other tables' columns are gone.
const Column *grouping_key_named(const Grouping *grouping, const char *name);

// The key that is written just as `ast` is, or NULL.
const Expr *grouping_key_spelled(Arena *arena, const Grouping *grouping, const AstExpr *ast);

// grouping_checks.c. The first is for the aggregates that HAVING has added after the first `selected_calls`.
void grouping_check_having(const Grouping *grouping, size_t selected_calls);
void grouping_check(const Grouping *grouping);

// For a name of the select list in HAVING. Hive has given names only to what the aggregation itself hands on.
void grouping_check_alias(const Grouping *grouping, const AstName *name, const Expr *aliased);

// Once every aggregate is bound: the aggregation over `input`, or `input` if the select does not group.
const Plan *grouping_apply(Grouping *grouping, const Plan *input);

// The expression above the aggregation. Either may be NULL, and then nothing changes.
const Expr *grouping_lift(const Grouping *grouping, const Expr *expr);
ExprList grouping_lift_all(const Grouping *grouping, ExprList exprs);

// The distinct rows of `input`, in new columns of the same names.
const Plan *grouping_distinct(Arena *arena, Span span, const Plan *input);
