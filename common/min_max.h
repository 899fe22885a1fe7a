// The smaller or larger of two numbers, and division that rounds up.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A number from a query or a file as a size. Where sizes have 32 bits, one that is too large stays so.
static inline size_t size_clamp(uint64_t number) {
    return number < SIZE_MAX ? (size_t)number : SIZE_MAX;
}

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline int int_min(int a, int b) {
    return a < b ? a : b;
}

static inline int int_max(int a, int b) {
    return a > b ? a : b;
}

// How many pieces of at most `size` make up `count`.
static inline size_t piece_count(size_t count, size_t size) {
    return (count + size - 1) / size;
}
