// Hive has two planners, and only Calcite knows some forms, such as a scalar subquery. A script may switch it off, and
// one form that it does not know, such as TABLESAMPLE, leaves the whole statement to the old planner.
#pragma once

#include "engine/bind/binder.h"

bool calcite_is_on(const Environment *environment);

// Notes a form that the old planner refuses. Fails at once if Calcite is off, and a version is named. `what` completes
// "Hive needs Calcite for".
void calcite_require(Binder *binder, const char *what, Span span);

// The same for each such clause of a select.
void calcite_check_select(Binder *binder, const AstSelect *select);

// Notes a form that Calcite plans only where this feature is accepted.
void calcite_hinder(Binder *binder, Behaviour feature);

// The same for each such clause at the end of a query.
void calcite_note_ordering(Binder *binder, const AstOrdering *ast);

// Whether nothing so far has left the statement to the old planner.
bool calcite_plans(const Binder *binder);

// The same, in every version.
bool calcite_plans_in_all(const Binder *binder);

// Fails if the statement, now bound, has forms of both kinds.
void calcite_check_statement(const Binder *binder);
