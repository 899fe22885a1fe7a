// Functions that the binder calls and SQL cannot.
#pragma once

#include "engine/functions/function.h"

// (condition, message): true, or else a failure with the message, which may hold a HINT. They differ in its code.
extern const Function constraint_function, cardinality_function;

// Gives its INT back, and refuses NULL as BEHAVIOUR_DATE_PLUS_NULL says.
extern const Function required_days_function;
