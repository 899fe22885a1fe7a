// Calcite works a query's types out again, and not always as Hive did at first. In a SELECT that is an accident of the
// plan, but CREATE TABLE AS keeps it in its columns, and a view or an insert some of it. Elsewhere, these change
// nothing.
#pragma once

#include "engine/bind/grouping.h"

// What `1Y`, `1S` and `1L` become among the arguments of a call.
ExprList fitted_arguments(Binder *binder, const Function *function, ExprList arguments);

// A CASE or a COALESCE, in the type that Calcite finds for these results of it.
const Expr *fitted_choice(Binder *binder, const Expr *choice, ExprList results, bool fits_decimals);
const Expr *fitted_case(Binder *binder, const Expr *choice, ExprList results, bool has_else);

// `avg` as a sum divided by a count, or NULL if this call is not worked out so.
const Expr *fitted_average(Grouping *grouping, Span span, const Function *function, ExprList arguments,
                           bool is_distinct);
