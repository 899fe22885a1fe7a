// rank(values) WITHIN GROUP (ORDER BY keys), and dense_rank, percent_rank and cume_dist likewise: where a row with
// those values would stand if it joined the group. Each is worked out from counts of the rows that come before it.
#pragma once

#include "engine/bind/expr/expr.h"

const Expr *bind_hypothetical_rank(const ExprContext *context, const AstExpr *ast, const Function *function);

// Whether the call of a window function is meant as such an aggregate.
bool is_hypothetical_rank(const Binder *binder, const AstExpr *ast, const Function *function);
