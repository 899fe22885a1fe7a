// Reasoning about conditions. A list of conditions means all of them.
#pragma once

#include "engine/plan/column_map.h"

// Whether it may be evaluated on other rows, or in another order, than the query says.
bool condition_is_movable(const Expr *condition);

// Appends the parts of a condition (which may be NULL). What every branch of an OR asks for becomes a part of its own.
void conditions_add(Arena *arena, ExprList *conditions, const Expr *condition);

// Removes and returns the conditions that read only these columns.
ExprList conditions_take(Arena *arena, ExprList *conditions, const ColumnMap *columns, bool only_movable);

// Appends what follows for these columns from a condition that reads others too: `a = 1 or a = 2` from
// `(a = 1 and b = 1) or (a = 2 and b = 2)`.
void conditions_add_implied(Arena *arena, ExprList *implied, const Expr *condition, const ColumnMap *columns);

// Whether the condition (which may be NULL) cannot be true when all of these columns are NULL. False if in doubt.
bool condition_rejects_nulls(const Expr *condition, const ColumnMap *columns);
