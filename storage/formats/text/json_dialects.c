#include "storage/formats/text/json_dialects.h"

#include "common/word_set.h"
#include "storage/formats/format.h"
#include "storage/formats/text/spelling.h"
#include "storage/formats/text/timestamp_formats.h"
#include "values/number_text.h"
#include "values/time/timestamp.h"

// OpenX counts milliseconds in a whole number of this length or more, and else seconds.
enum { MILLISECOND_DIGITS = 13, MILLISECONDS_PER_SECOND = 1000 };

// The end of the year 9999.
static const double last_millisecond = 253402300799999.0;

static bool read_as_hive(const void *timestamp_formats, Arena *arena, const Type *type, Text text, Value *value) {
    if (type->kind == TYPE_DECIMAL) {
        *value = spelling_read(arena, type, text);
        return true;
    }
    if (type->kind != TYPE_TIMESTAMP)
        return false;
    *value = timestamp_formats_read(*(const TimestampFormats *)timestamp_formats, NULL, arena, text);
    return !value->is_null;
}

static bool parse_epoch(Text text, Wide *timestamp) {
    double count;
    if (!number_parse_double(text, &count))
        return false;
    bool counts_seconds = text.length < MILLISECOND_DIGITS || memchr(text.data, '.', text.length);
    double millis = counts_seconds ? count * MILLISECONDS_PER_SECOND : count;
    if (!(millis >= -last_millisecond && millis <= last_millisecond))
        return false;
    *timestamp = (Wide)(int64_t)millis * NANOS_PER_MILLISECOND;
    return true;
}

// A time that ends in Z, +08:00 or -0500, moved to UTC.
static bool parse_zoned(Text text, Wide *timestamp) {
    if (text_ends_with(text, TEXT("Z")))
        return timestamp_parse(text_slice(text, 0, text.length - 1), timestamp);
    size_t sign = text.length;
    while (sign > 0 && text.data[sign - 1] != '+' && text.data[sign - 1] != '-')
        sign--;
    Text offset = text_from(text, sign);
    int64_t hours, minutes;
    bool has_form = offset.length == strlen("0800") || (offset.length == strlen("08:00") && offset.data[2] == ':');
    if (sign == 0 || !has_form || !number_parse_integer(text_slice(offset, 0, 2), &hours) ||
        !number_parse_integer(text_from(offset, offset.length - 2), &minutes) ||
        !timestamp_parse(text_slice(text, 0, sign - 1), timestamp))
        return false;
    Wide ahead = timestamp_from_seconds(hours * SECONDS_PER_HOUR + minutes * SECONDS_PER_MINUTE);
    *timestamp += text.data[sign - 1] == '-' ? ahead : -ahead;
    return true;
}

static bool read_as_openx(const void *context, Arena *arena, const Type *type, Text text, Value *value) {
    (void)context, (void)arena;
    Wide timestamp;
    if (type->kind != TYPE_TIMESTAMP || !(parse_zoned(text, &timestamp) || parse_epoch(text, &timestamp)))
        return false;
    *value = value_wide(timestamp);
    return true;
}

JsonDialect json_dialect_of(Arena *arena, const Table *table) {
    const char *serde = table->storage.serde;
    if (!serde || !text_starts_with(text_of(serde), TEXT("org.openx."))) {
        TimestampFormats formats = timestamp_formats_compile(arena, format_property(table, "timestamp.formats"));
        return (JsonDialect){.read_primitive = read_as_hive, .context = arena_copy(arena, &formats, sizeof formats)};
    }
    bool keeps_case = word_is(format_property(table, "case.insensitive"), "false");
    return (JsonDialect){.lowers_keys = !keeps_case,
                         .keys_match_case = keeps_case,
                         .dots_are_underscores = format_flag(table, "dots.in.keys"),
                         .read_primitive = read_as_openx};
}
