// Hive 2.3's nullif fails on a value that is still as a table's reader gave it. A shuffle parses such a value, and so
// does nearly every function.
#pragma once

#include "engine/plan/plan.h"

// Fails if the plan has such a nullif, and the version cannot run it.
void raw_values_check(Arena *arena, const Environment *environment, const Plan *plan);
