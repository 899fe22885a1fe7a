#include "values/utf16.h"

#include "values/utf8.h"

enum { FIRST_FOUR_BYTE_LEAD = 0xF0 };

static size_t units_started_by(char byte) {
    return (size_t)!utf8_is_continuation(byte) + ((unsigned char)byte >= FIRST_FOUR_BYTE_LEAD);
}

size_t utf16_length(Text text) {
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++)
        length += units_started_by(text.data[i]);
    return length;
}

// Steps over whole characters until `*unit` reaches `target`. It goes one past if that is inside a pair.
static size_t advance(Text text, size_t offset, size_t *unit, size_t target) {
    while (offset < text.length && (*unit < target || utf8_is_continuation(text.data[offset])))
        *unit += units_started_by(text.data[offset++]);
    return offset;
}

Text utf16_slice(Arena *arena, Text text, size_t start, size_t end) {
    if (start >= end)
        return TEXT("");
    size_t unit = 0, first = advance(text, 0, &unit, start);
    bool starts_in_pair = unit > start;
    size_t last = advance(text, first, &unit, end);
    bool ends_in_pair = unit > end;
    if (!starts_in_pair && !ends_in_pair)
        return text_slice(text, first, last);
    while (ends_in_pair && utf8_is_continuation(text.data[--last])) {
    }
    Buffer out = {.arena = arena};
    buffer_add_repeated(&out, '?', starts_in_pair);
    buffer_add(&out, text_slice(text, first, last));
    buffer_add_repeated(&out, '?', ends_in_pair);
    return buffer_text(&out);
}

Text utf16_cut_pairs(Arena *arena, Text text) {
    Buffer out = {.arena = arena};
    for (size_t offset = 0, start = 0; start < text.length; start = offset) {
        bool is_pair = utf8_decode(text, &offset) >= UTF16_FIRST_PAIRED;
        buffer_add(&out, is_pair ? TEXT("??") : text_slice(text, start, offset));
    }
    return buffer_text(&out);
}

size_t utf16_encode(uint16_t *units, Text text) {
    size_t count = 0;
    for (size_t offset = 0; offset < text.length;) {
        uint32_t character = utf8_decode(text, &offset);
        if (character >= UTF16_FIRST_PAIRED) {
            units[count++] = (uint16_t)(UTF16_HIGH + (character - UTF16_FIRST_PAIRED) / UTF16_SURROGATES);
            character = UTF16_LOW + character % UTF16_SURROGATES;
        }
        units[count++] = (uint16_t)character;
    }
    return count;
}
