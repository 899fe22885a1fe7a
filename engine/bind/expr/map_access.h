// How Hive holds a map depends on where its row has been. Fresh from delimited text, it finds no key that is as fresh.
// Past a join, a window, a grouping or a UNION, 2.3 has copied it into a hash table.
#pragma once

#include "engine/bind/binder.h"

// The expression, which may be NULL, as Hive works it out on these rows.
const Expr *map_access(Binder *binder, const Plan *rows, const Expr *expr);

// The same on rows that were copied.
const Expr *map_access_copied(Binder *binder, const Expr *expr);
