// The items of a select list, with stars written out and each under the name that Hive gives it.
#pragma once

#include "engine/bind/expr/expr.h"

typedef struct SelectList {
    ColumnList columns;
    ExprList exprs;          // that make them, over the columns of FROM
    TextMap by_name;         // name to Expr; a shared name means the last item, but neither `a.k` nor `b.k`
    IndexList unnamed_casts; // of a name, with no alias
} SelectList;

SelectList select_list_bind(const ExprContext *context, AstSelectItemList items);

// Gives `cast(k as string)` the name k, where Hive does.
SelectList select_list_name_casts(const ExprContext *context, SelectList list, const Plan *from);

void select_list_add(Arena *arena, SelectList *list, const char *qualifier, const char *name, const Expr *expr);
