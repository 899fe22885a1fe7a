// What the vector kernels of numbers share. A kernel computes every row, even over the meaningless bits of a NULL, and
// works out which rows are NULL apart: so its loop has no branch.
#pragma once

#include "engine/functions/family.h"
#include "engine/state/environment.h"

// For a loop that takes its operation as a parameter: each caller gets a copy with the operation written in.
#define SPECIALIZED static inline __attribute__((always_inline))

// Row `row` of a vector is at slot `row * kernel_step(vector)`.
static inline size_t kernel_step(const Vector *vector) {
    return !vector->is_constant;
}

// Unfilled slots, NULL wherever an argument is. The `nulls` may be an argument's own, and must not be changed.
Vector kernel_result(Arena *arena, const Type *type, const Vector *arguments, size_t argument_count, size_t count);

// The same with `nulls` of its own, for a kernel that makes more rows NULL.
Vector kernel_nullable_result(Arena *arena, const Type *type, const Vector *arguments, size_t argument_count,
                              size_t count);

// How many of its 64 bits an integer type leaves unused.
static inline int integer_spare_bits(const Type *type) {
    switch (type->kind) {
    case TYPE_TINYINT: return 64 - 8;
    case TYPE_SMALLINT: return 64 - 16;
    case TYPE_INT: return 64 - 32;
    default: return 0;
    }
}

// Wraps around at the type's width, as Java does.
static inline int64_t integer_wrap(uint64_t bits, int spare_bits) {
    return (int64_t)(bits << spare_bits) >> spare_bits;
}

typedef uint64_t IntegerOperation(uint64_t a, uint64_t b);

// Applies an operation that cannot fail to two integer vectors, and wraps the result to the call's type.
SPECIALIZED Vector kernel_integers(Invocation *invocation, const Vector *arguments, size_t count,
                                   IntegerOperation *operation) {
    Vector result = kernel_result(invocation->arena, invocation->call->type, arguments, 2, count);
    const int64_t *a = arguments[0].integers, *b = arguments[1].integers;
    size_t a_step = kernel_step(&arguments[0]), b_step = kernel_step(&arguments[1]);
    int spare_bits = integer_spare_bits(result.type);
    for (size_t row = 0; row < count; row++)
        result.integers[row] =
            integer_wrap(operation((uint64_t)a[row * a_step], (uint64_t)b[row * b_step]), spare_bits);
    return result;
}

// For a `bind`: converts every argument to this type.
void call_convert_arguments(Call *call, const Type *type);

// For a `bind`: refuses a bare NULL, which the signature lets through.
void call_refuse_void(Arena *arena, const Call *call, size_t index);

// The type of an argument in decimal arithmetic, where a constant may have only the digits of its value.
const Type *call_decimal_type(Arena *arena, const Call *call, const Argument *operand);

// For a `bind`: refuses a type that is or holds a map, since maps have no order.
void call_refuse_maps(Arena *arena, const Call *call, size_t index, const Type *type);

// The type of IF or array() over every `stride`th argument from `first` on. Fails if they have none.
const Type *call_common_type(Arena *arena, const Call *call, size_t first, size_t stride);
