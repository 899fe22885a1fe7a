// All the built-in functions: finding, binding and calling them.
#pragma once

#include "engine/functions/function.h"

// Why one of Hive's functions is missing here, such as "it needs a JVM". NULL for any other name.
const char *function_why_absent(const char *name);

typedef struct FunctionAbsence {
    const char *reason;
    const char *names; // separated by spaces; one that ends in * is a prefix
} FunctionAbsence;

// NULL past the last.
const FunctionAbsence *function_absence(size_t index);

// The function that one of Hive's own classes stands for, where the class is named after it. Otherwise NULL.
const Function *function_of_class(const char *java_class);

// Every name and alias, sorted.
StringList function_names(Arena *arena);

// The families; NULL past the last.
const FunctionFamily *function_family(size_t index);

// Checks the arguments, and decides what each is converted to and what comes out. Fails where Hive would.
// The call keeps `arguments`.
const Call *function_bind(Arena *arena, const Environment *environment, const Function *function, Span span,
                          Argument *arguments, size_t argument_count);

// Runs a scalar call on arguments of the types that it asked for.
Vector function_invoke(Invocation *invocation, const Vector *arguments, size_t count);
