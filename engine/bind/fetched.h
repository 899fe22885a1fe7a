// Where the Hive CLI runs no job for a query, it prints a constant decimal as its value, without the zeros of its type.
// Nor does it pad the CHAR that upper, lower or concat makes of a column.
// And it names a struct's members as the table's reader does.
#pragma once

#include "engine/bind/binder.h"

// For each column of a SELECT statement, the type as which it is printed. NULL if all are their own.
const Type *const *fetched_types(const Binder *binder, const Plan *query);

bool fetched_shows_spelling(const Binder *binder, const Plan *query);

// A job hands its rows over as delimited text, in which `array('')` is `[]`, and `array(NULL)` is NULL.
// With no version named, they stay whole.
bool fetched_through_text(const Binder *binder, const Plan *query);
