// Java holds text as UTF-16, where a character past U+FFFF is two surrogates, high then low. That shows in \uXXXX
// escapes, and in the functions that count as Java does.
#pragma once

#include "common/buffer.h"

enum { UTF16_HIGH = 0xD800, UTF16_LOW = 0xDC00, UTF16_SURROGATES = 0x400, UTF16_FIRST_PAIRED = 0x10000 };

static inline bool utf16_is_high(uint32_t unit) {
    return unit - UTF16_HIGH < UTF16_SURROGATES;
}

static inline bool utf16_is_low(uint32_t unit) {
    return unit - UTF16_LOW < UTF16_SURROGATES;
}

static inline uint32_t utf16_join(uint32_t high, uint32_t low) {
    return UTF16_FIRST_PAIRED + (high - UTF16_HIGH) * UTF16_SURROGATES + (low - UTF16_LOW);
}

// The units that UTF-8 text would fill.
size_t utf16_length(Text text);

// The units of UTF-8 text from `start` up to `end`, or to its end. As in Java, half of a pair becomes '?'.
Text utf16_slice(Arena *arena, Text text, size_t start, size_t end);

// The text with each of its pairs cut in two, and so with "??" for each.
Text utf16_cut_pairs(Arena *arena, Text text);

// Writes the units of UTF-8 text, and returns how many. `units` has room for one for each byte.
size_t utf16_encode(uint16_t *units, Text text);

// -1 for a character that is not a hexadecimal digit.
static inline int hex_digit_value(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    int letter = (c | ('a' - 'A')) - 'a';
    return letter >= 0 && letter < 6 ? 10 + letter : -1;
}
