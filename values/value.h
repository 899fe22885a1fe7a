// One value, whose type the holder knows. Text and nested values are views of memory in some arena.
#pragma once

#include <math.h>

#include "values/type.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

typedef struct Value Value;

typedef struct Nested {
    _Alignas(int64_t) const Value *items;
    _Alignas(int64_t) size_t count;
} Nested;

_Static_assert(sizeof(Text) == sizeof(Wide) && sizeof(Nested) == sizeof(Wide), "a vector's slots have two widths");

// The type's Layout says which member is in use.
struct Value {
    union {
        int64_t integer;
        double real;
        Wide wide;
        Text text;
        Nested nested;
    };
    bool is_null;
};

typedef LIST(Value) ValueList;

static inline Value value_null(void) {
    return (Value){.is_null = true};
}

static inline Value value_integer(int64_t integer) {
    return (Value){.integer = integer};
}

static inline Value value_boolean(bool truth) {
    return (Value){.integer = truth};
}

static inline Value value_real(double real) {
    return (Value){.real = real};
}

static inline Value value_wide(Wide wide) {
    return (Value){.wide = wide};
}

static inline Value value_text(Text text) {
    return (Value){.text = text};
}

static inline Value value_nested(const Value *items, size_t count) {
    return (Value){.nested = {items, count}};
}

// The type of the item at `index` in a nested value of this type.
const Type *value_item_type(const Type *type, Nested nested, size_t index);

// A copy that shares no memory with the original.
Value value_copy(Arena *arena, const Type *type, Value value);

// The bytes that value_copy would take.
size_t value_size(const Type *type, Value value);

// Copies it into memory that is aligned for a Value, and has at least value_size bytes.
Value value_copy_into(void *memory, size_t size, const Type *type, Value value);

// Orders doubles as Hive does: NaN is the greatest and equals itself, and -0.0 equals 0.0.
static inline int real_compare(double a, double b) {
    if (a < b || a > b)
        return a < b ? -1 : 1;
    return (isnan(a) != 0) - (isnan(b) != 0);
}

// Hive's order for sorting and grouping: NULL comes first, and equals NULL.
int value_compare(const Type *type, Value a, Value b);

// Equal wherever value_compare gives 0. Not Hive's hash().
uint64_t value_hash(const Type *type, Value value);
