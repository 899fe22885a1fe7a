// What Hive runs only with Calcite, its cost-based optimiser, which a script may switch off.
#pragma once

#include "engine/bind/binder.h"

bool calcite_is_on(const Environment *environment);

// Fails if it is off, and a version is named. `what` completes "Hive needs Calcite for".
void calcite_require(const Binder *binder, const char *what, Span span);

// The same for each such clause of a select.
void calcite_check_select(const Binder *binder, const AstSelect *select);
