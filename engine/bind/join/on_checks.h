// The conditions that some versions of Hive take in WHERE, but not in a join.
#pragma once

#include "engine/bind/scope.h"

void on_check(const Binder *binder, const Plan *join);

// For the joins of a FROM together. `where` may be NULL.
void on_check_merged(const Binder *binder, Relation from, const Expr *where);
