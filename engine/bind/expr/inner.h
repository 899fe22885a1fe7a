// The query of a subquery expression, made ready to join with the query around it.
#pragma once

#include "engine/bind/expr/decorrelate.h"
#include "engine/bind/expr/subquery.h"

// An outer row's partners are the rows of `rows` that meet its conditions.
typedef struct Inner {
    Decorrelated rows;
    const Expr *value; // its first column
    // A correlated aggregate without GROUP BY has one row even where no inner row matches, so it is joined at once.
    // Then `value` can be read on the outer row, and this, its HAVING, says whether that one row is there.
    const Expr *has_row;
} Inner;

// Fills in `correlation`.
Inner inner_bind(const ExprContext *context, const AstExpr *ast, Correlation *correlation);

// Adds a column that is true in every row, and so NULL where an outer join finds no partner.
const Expr *inner_add_presence(Binder *binder, Span span, Decorrelated *rows);

// Adds a join to those that the context's clause is waiting for. `per_row` is as in SubqueryJoin.
void inner_join(const ExprContext *context, Span span, Decorrelated rows, JoinPlan join, const AggregatePlan *per_row);
