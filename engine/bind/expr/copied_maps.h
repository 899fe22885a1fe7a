// Hive 2.3 copies the rows that pass a join, a window, a grouping or a UNION, and each map in them into a hash table.
#pragma once

#include "engine/bind/binder.h"

// The expression, as it reads rows that were copied.
const Expr *copied_maps_read(Binder *binder, const Expr *expr);

// The same if a step of this select, as far as `rows`, copies them.
const Expr *copied_maps_read_after(Binder *binder, const Plan *rows, const Expr *expr);
