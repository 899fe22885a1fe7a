// Text is a view of bytes that someone else owns. It may hold any byte and has no terminator.
// Names and messages are ordinary C strings; the string_ helpers are for those.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "common/arena.h"

// As wide as a decimal even where pointers have 32 bits, since vectors move the two alike.
typedef struct Text {
    _Alignas(int64_t) const char *data;
    _Alignas(int64_t) size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})

// The arguments of a "%.*s".
#define TEXT_ARGS(text) (int)(text).length, (text).data

#define TEXT_NOT_FOUND SIZE_MAX

#define PRINTF_LIKE(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline Text text_slice(Text text, size_t start, size_t end) {
    return (Text){text.data + start, end - start};
}

static inline Text text_from(Text text, size_t start) {
    return text_slice(text, start, text.length);
}

static inline bool text_equal(Text a, Text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

// Orders by unsigned bytes, as Hive does.
int text_compare(Text a, Text b);

// Ignores the case of ASCII letters.
bool text_equal_folded(Text a, Text b);

bool text_starts_with(Text text, Text prefix);
bool text_ends_with(Text text, Text suffix);

// The offset of the first occurrence, or TEXT_NOT_FOUND.
size_t text_find(Text text, Text part);

// Removes ASCII white space from both ends.
Text text_trim(Text text);

Text text_without_byte_order_mark(Text text);

// Returns what precedes the first `separator` and leaves what follows it in `rest`. Without one it returns all of
// `rest` and sets `rest->data` to NULL, so `while (rest.data)` visits every piece.
Text text_cut(Text *rest, char separator);

// The columns that UTF-8 text fills on a terminal.
size_t text_display_width(Text text);

uint64_t text_hash(Text text);

Text text_copy(Arena *arena, Text text);
char *text_to_string(Arena *arena, Text text);

static inline bool string_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

char *string_copy(Arena *arena, const char *string);
char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

// Lowers ASCII letters only.
char *string_lower(Arena *arena, Text text);

// Takes the next word, up to white space, from `rest`; an empty one at the end.
Text text_next_word(Text *rest);
