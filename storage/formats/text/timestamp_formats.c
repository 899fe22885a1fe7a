// Hive's patterns here are DateTimeFormatter's or Joda-Time's. The latter differ from ours in having to fit the whole
// text, and in that .SSS is a fraction of a second rather than a count of milliseconds.
#include "storage/formats/text/timestamp_formats.h"

#include "common/diagnostic.h"
#include "values/number_text.h"

// Follows both the pattern and the text. No field holds one.
#define END_MARK "\n"

static TimestampFormat compile(Arena *arena, const char *text) {
    if (string_equal(text, "millis"))
        return (TimestampFormat){0};
    if (string_equal(text, "iso8601"))
        return (TimestampFormat){NULL, date_pattern_compile_modern(arena, TEXT("yyyy-MM-dd'T'HH:mm:ssXXX")), SIZE_MAX};
    if (string_equal(text, "rfc1123"))
        return (TimestampFormat){NULL, date_pattern_compile_modern(arena, TEXT("[EEE, ]d MMM yyyy HH:mm[:ss] [Z][z]")),
                                 0};
    const char *point = strstr(text, ".S");
    size_t digits = point ? strspn(point + 1, "S") : 0;
    const char *pattern = point ? string_format(arena, "%.*s%s", (int)(point - text), text, point + 1 + digits) : text;
    TimestampFormat format = {date_pattern_compile(arena, text_of(string_format(arena, "%s" END_MARK, pattern))),
                              date_pattern_compile_modern(arena, text_of(pattern)), digits};
    if (!format.pattern && !format.modern)
        fail(ERROR_INVALID,
             "timestamp.formats has the invalid pattern %s" HINT "put letters that are text in quotes: 'T'", text);
    return format;
}

TimestampFormats timestamp_formats_compile(Arena *arena, const char *list) {
    TimestampFormats formats = {0};
    Buffer item = {.arena = arena};
    for (const char *c = list; c; c = *c ? c + 1 : NULL) {
        if (*c && *c != ',') {
            c += c[0] == '\\' && c[1] == ',';
            buffer_add_char(&item, *c);
        } else if (item.length > 0) {
            LIST_PUSH(arena, formats, compile(arena, buffer_string(&item)));
            item.length = 0;
        }
    }
    return formats;
}

// Cuts the last point and its digits out of the text, and returns how many those were. Hive keeps three.
static size_t take_fraction(char *text, int *nanos) {
    char *point = strrchr(text, '.');
    size_t count = point ? strspn(point + 1, "0123456789") : 0;
    for (size_t i = 0; i < NANOS_DIGITS; i++)
        *nanos = *nanos * 10 + (i < count ? point[i + 1] - '0' : 0);
    *nanos -= *nanos % NANOS_PER_MILLISECOND;
    if (count > 0)
        memmove(point, point + 1 + count, strlen(point + count));
    return count;
}

static Value read_as_joda(TimestampFormat format, Arena *arena, Text text) {
    char *marked = string_format(arena, "%.*s" END_MARK, TEXT_ARGS(text));
    int nanos = 0;
    if (format.fraction_digits && !take_fraction(marked, &nanos))
        return value_null();
    // A year of two digits falls between 1970 and 2069.
    Wide pivot = timestamp_from_date(date_from_civil((CivilDate){2050, 1, 1})), timestamp;
    return date_pattern_parse(format.pattern, text_of(marked), NULL, NULL, pivot, &timestamp)
               ? value_wide(timestamp + nanos)
               : value_null();
}

static Value read_as_modern(TimestampFormat format, Arena *arena, Text text) {
    char *whole = text_to_string(arena, text);
    int nanos = 0;
    size_t digits = format.fraction_digits ? take_fraction(whole, &nanos) : 0;
    int64_t seconds;
    if ((digits != format.fraction_digits && format.fraction_digits != SIZE_MAX) ||
        !date_pattern_parse_modern(arena, format.modern, text_of(whole), NULL, &seconds))
        return value_null();
    return value_wide(timestamp_from_seconds(seconds) + nanos);
}

static Value read_by_format(TimestampFormat format, const Behaviours *behaviours, Arena *arena, Text text) {
    if (format.modern && (!format.pattern || (behaviours && behaves(behaviours, BEHAVIOUR_MODERN_TIMESTAMP_FORMATS))))
        return read_as_modern(format, arena, text);
    if (format.pattern)
        return read_as_joda(format, arena, text);
    int64_t millis;
    return number_parse_truncating(text, &millis) ? value_wide((Wide)millis * NANOS_PER_MILLISECOND) : value_null();
}

Value timestamp_formats_read(TimestampFormats formats, const Behaviours *behaviours, Arena *arena, Text text) {
    LIST_EACH (format, formats) {
        Value value = read_by_format(*format, behaviours, arena, text);
        if (!value.is_null)
            return value;
    }
    return value_null();
}
