// Subqueries in expressions. Each becomes a join that adds a column or two to the rows of the query around it.
#pragma once

#include "engine/bind/expr/expr.h"

typedef struct SubqueryJoin {
    Span span;
    const Plan *plan;
    JoinPlan join;
    // For an aggregate whose correlation is no equality: it is worked out after the join, for each outer row.
    const AggregatePlan *per_row;
} SubqueryJoin;

// The joins that the expressions of one clause are waiting for.
struct Subqueries {
    LIST(SubqueryJoin) joins;
    bool are_beyond_hive; // Hive takes none in the clause that is being bound
};

const Expr *bind_subquery(const ExprContext *context, const AstExpr *ast);

// Fails if the version cannot take the subqueries of a WHERE or a HAVING together.
void subqueries_check_condition(const Binder *binder, const AstExpr *condition);

// Fails if the version cannot join them on what a lateral view of `from` makes.
void subqueries_check_lateral_columns(const Binder *binder, const Subqueries *subqueries, const Plan *from);

// Makes the joins. `grouping` is what `input` has been through, or NULL.
const Plan *subqueries_apply(Binder *binder, const Subqueries *subqueries, const Grouping *grouping, const Plan *input);
