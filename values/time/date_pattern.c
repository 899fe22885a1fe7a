#include "values/time/date_pattern.h"

#include <ctype.h>

#include "common/diagnostic.h"

enum { MAX_ISO_ZONE_LETTERS = 3, FULL_NAME_LETTERS = 4, NARROW_NAME_LETTERS = 5, MAX_OPTIONAL_DEPTH = 32 };

static bool is_letter(char c, const char *signs) {
    return (isascii(c) && isalpha((unsigned char)c)) || (c && strchr(signs, c));
}

static void add_literal(Arena *arena, DatePattern *pattern, Text literal) {
    if (literal.length > 0)
        LIST_PUSH(arena, *pattern, (DatePatternPart){.literal = literal});
}

DatePattern *date_pattern_split(Arena *arena, Text text, const char *signs) {
    DatePattern *pattern = NEW(arena, DatePattern);
    text = text_copy(arena, text);
    bool is_quoted = false;
    for (size_t start = 0, end; start < text.length; start = end) {
        char c = text.data[start];
        end = start + 1;
        if (c == '\'' && end < text.length && text.data[end] == '\'') {
            add_literal(arena, pattern, TEXT("'"));
            end++;
        } else if (c == '\'') {
            is_quoted = !is_quoted;
        } else if (is_letter(c, signs) && !is_quoted) {
            while (end < text.length && text.data[end] == c && !strchr(signs, c))
                end++;
            LIST_PUSH(arena, *pattern, (DatePatternPart){.letter = c, .count = end - start});
        } else {
            while (end < text.length && text.data[end] != '\'' && (is_quoted || !is_letter(text.data[end], signs)))
                end++;
            add_literal(arena, pattern, text_slice(text, start, end));
        }
    }
    return is_quoted ? NULL : pattern;
}

const DatePattern *date_pattern_compile(Arena *arena, Text text) {
    const DatePattern *pattern = date_pattern_split(arena, text, "");
    for (size_t i = 0; pattern && i < pattern->count; i++) {
        DatePatternPart part = pattern->items[i];
        if ((part.letter && !strchr("GyYMLwWDdFEuaHkKhmsSzZX", part.letter)) ||
            (part.letter == 'X' && part.count > MAX_ISO_ZONE_LETTERS))
            return NULL;
    }
    return pattern;
}

static bool is_modern_field(DatePatternPart part) {
    static const struct {
        const char *letters;
        size_t most;
    } repeats[] = {{"yuYAnNgp", 19}, {"S", 9},         {"GMLQqEecZXxB", 5}, {"zOv", 4},
                   {"D", 3},         {"dwHkKhmsV", 2}, {"aWF[]", 1}};
    if (((part.letter == 'O' || part.letter == 'v') && part.count != 1 && part.count != FULL_NAME_LETTERS) ||
        (part.letter == 'B' && part.count > 1 && part.count < FULL_NAME_LETTERS) ||
        (part.letter == 'c' && part.count == 2) || (part.letter == 'V' && part.count == 1))
        return false;
    for (size_t i = 0; i < COUNT_OF(repeats); i++)
        if (strchr(repeats[i].letters, part.letter))
            return part.count <= repeats[i].most;
    return false;
}

static DatePatternPart commonest_spelling(DatePatternPart part) {
    switch (part.letter) {
    case 'L': part.letter = 'M'; break;
    case 'q': part.letter = 'Q'; break;
    case 'c':
    case 'e': part.letter = part.count < DATE_SHORT_NAME_LENGTH ? 'e' : 'E'; break;
    case 'Z':
        part.letter = (char)(part.count == NARROW_NAME_LETTERS ? 'X' : part.count == FULL_NAME_LETTERS ? 'O' : 'x');
        part.count = part.letter == 'x' ? 2 : part.count;
        break;
    default: break;
    }
    return part;
}

const DatePattern *date_pattern_compile_modern(Arena *arena, Text text) {
    const DatePattern *written = date_pattern_split(arena, text, "[]{}#");
    if (!written)
        return NULL;
    DatePattern *pattern = NEW(arena, DatePattern);
    size_t width = 0;
    int depth = 0;
    LIST_EACH (part, *written) {
        depth += (part->letter == '[') - (part->letter == ']');
        if (depth > MAX_OPTIONAL_DEPTH)
            fail(ERROR_LIMIT, "this date pattern nests [...] over %d deep", MAX_OPTIONAL_DEPTH);
        if (depth < 0 || (part->letter && !is_modern_field(*part)) || (width && !isalpha((unsigned char)part->letter)))
            return NULL;
        if (part->letter != 'p')
            LIST_PUSH(arena, *pattern,
                      commonest_spelling((DatePatternPart){part->letter, part->count, part->literal, true, width}));
        width = part->letter == 'p' ? part->count : 0;
    }
    return width ? NULL : pattern;
}

Text date_pattern_name(const DatePatternPart *part, int value) {
    static const char *const quarters[][3] = {
        {"Q1", "1st quarter", "1"}, {"Q2", "2nd quarter", "2"}, {"Q3", "3rd quarter", "3"}, {"Q4", "4th quarter", "4"}};
    static const char *const eras[][3] = {{"BC", "Before Christ", "B"}, {"AD", "Anno Domini", "A"}};
    static const char *const periods[][2] = {{"midnight", "mi"},   {"noon", "n"},      {"in the morning"},
                                             {"in the afternoon"}, {"in the evening"}, {"at night"}};
    enum {
        SHORT,
        FULL,
        NARROW
    } length = part->count < FULL_NAME_LETTERS                         ? SHORT
               : part->count == NARROW_NAME_LETTERS && part->is_modern ? NARROW
                                                                       : FULL;
    switch (part->letter) {
    case 'a': return value ? TEXT("PM") : TEXT("AM");
    case 'B': return text_of(periods[value][length == NARROW && periods[value][1]]);
    case 'G': return text_of(eras[value][part->is_modern ? length : SHORT]);
    case 'Q': return text_of(quarters[value - 1][length]);
    default: break;
    }
    Text name = part->letter == 'E' ? date_weekday_name(value) : date_month_name(value);
    return length == FULL ? name : text_slice(name, 0, length == SHORT ? DATE_SHORT_NAME_LENGTH : 1);
}

Text date_month_name(int month) {
    static const char *const names[] = {"January", "February", "March",     "April",   "May",      "June",
                                        "July",    "August",   "September", "October", "November", "December"};
    return text_of(names[month - 1]);
}

Text date_weekday_name(int weekday) {
    static const char *const names[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    return text_of(names[weekday - 1]);
}
