// Hive's hash codes, for code that needs them outside a call of hash().
#pragma once

#include "values/value.h"

// What hash() gives for this one value.
uint32_t hash_code(const Type *type, Value value);

// What Java's String gives, which differs from that for any but ASCII.
uint32_t hash_java_string(Text text);
