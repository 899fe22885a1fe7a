// The clauses that end a query: ORDER BY, SORT BY, DISTRIBUTE BY and LIMIT. skep is one reducer, so SORT BY sorts all
// the rows, and DISTRIBUTE BY is only checked.
#pragma once

#include "engine/bind/expr/expr.h"
#include "engine/bind/select_list.h"

// The sort keys. `selected` is what positions refer to, and the context's aliases are the result's names.
SortKeyList ordering_bind_keys(const ExprContext *context, const AstOrdering *ast, ExprList selected);

// Sorts and limits `input`, and hands on only `columns`.
const Plan *ordering_apply(Binder *binder, const AstOrdering *ast, SortKeyList keys, const Plan *input,
                           ColumnList columns);

// For a query whose ordering sees its result alone, as a UNION's does.
const Plan *ordering_of_result(Binder *binder, const AstOrdering *ast, const Plan *result);

// Fails on a key that needs more than the select list's names, in a version that gives it only those.
void ordering_check_reach(const ExprContext *context, const AstOrdering *ast, const SelectList *list);

// Whether some version lets this DISTRIBUTE BY use columns that are not selected.
bool ordering_may_distribute_unselected(const Binder *binder, const AstOrdering *ast);
