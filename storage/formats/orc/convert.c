// ORC has conversions of its own. Where they differ from a cast, a number that does not fit is NULL, and text must be
// in the plainest form of its type.
#include "storage/formats/evolution.h"
#include "storage/formats/orc/reading.h"
#include "values/decimal.h"
#include "values/number_text.h"
#include "values/time/date_text.h"
#include "values/value_text.h"

enum { MILLIS_PER_SECOND = NANOS_PER_SECOND / NANOS_PER_MILLISECOND };

static bool real_fits_int64(double real) {
    return real >= (double)INT64_MIN && real < -(double)INT64_MIN;
}

static Value to_bigint(const OrcReading *reading, Arena *arena, Value value, const Type *from) {
    int64_t integer;
    switch (from->layout) {
    case LAYOUT_REAL: return real_fits_int64(value.real) ? value_integer((int64_t)value.real) : value_null();
    case LAYOUT_TEXT: return number_parse_integer(value.text, &integer) ? value_integer(integer) : value_null();
    default:
        return evolution_cast(arena, value, from, &type_bigint, from->kind == TYPE_DECIMAL ? NULL : &reading->rules);
    }
}

static Value to_integer(const OrcReading *reading, Arena *arena, Value value, const Type *from) {
    const Type *to = reading->wanted;
    if (from->kind == TYPE_DECIMAL && to->kind == TYPE_BOOLEAN)
        return value_boolean(value.wide != 0);
    Value whole = to_bigint(reading, arena, value, from);
    if (whole.is_null || type_wrap_integer(to, whole.integer) != whole.integer)
        return value_null();
    return to->kind == TYPE_BOOLEAN ? value_boolean(whole.integer != 0) : whole;
}

static Text to_text(const OrcReading *reading, Arena *arena, Value value, const Type *from) {
    Buffer text = {.arena = arena};
    if (from->kind == TYPE_BINARY)
        for (size_t i = 0; i < value.text.length; i++)
            buffer_format(&text, i ? " %02x" : "%02x", (uint8_t)value.text.data[i]);
    else if (from->kind == TYPE_BOOLEAN)
        buffer_add_string(&text, value.integer ? "TRUE" : "FALSE");
    else
        buffer_add(&text, value_to_text(arena, from, value));
    if (reading->has_older_conversions && from->kind == TYPE_TIMESTAMP && timestamp_nanos(value.wide) == 0)
        buffer_add_string(&text, ".0");
    return buffer_text(&text);
}

static Value to_timestamp(const OrcReading *reading, Value value, const Type *from) {
    bool is_older = reading->has_older_conversions;
    Wide nanos;
    if (from->layout == LAYOUT_TEXT)
        return timestamp_from_exact_text(value.text, &nanos) ? value_wide(nanos) : value_null();
    if (from->layout == LAYOUT_INTEGER) {
        nanos = (Wide)value.integer * (is_older ? NANOS_PER_MILLISECOND : NANOS_PER_SECOND);
    } else if (from->layout == LAYOUT_WIDE) {
        if (!decimal_rescale(decimal_of(value.wide, from), NANOS_DIGITS, ROUND_TOWARD_ZERO, &nanos))
            return value_null();
    } else if (!real_fits_int64(value.real * MILLIS_PER_SECOND)) {
        return value_null();
    } else if (is_older) {
        nanos = (Wide)trunc(value.real) * NANOS_PER_SECOND + (Wide)(fmod(value.real, 1) * NANOS_PER_SECOND);
    } else {
        nanos = (Wide)round(value.real * MILLIS_PER_SECOND) * NANOS_PER_MILLISECOND;
    }
    if (!wide_fits_int64(nanos / NANOS_PER_MILLISECOND))
        return value_null();
    bool is_local = is_older && !behaves(reading->rules.behaviours, BEHAVIOUR_EPOCH_CASTS_IN_UTC);
    return value_wide(is_local ? time_zone_timestamp_to_wall(reading->rules.zone, nanos) : nanos);
}

static Value convert(const OrcReading *reading, Arena *arena, Value value) {
    const Type *from = reading->stored, *to = reading->wanted;
    int64_t date;
    if (from->kind == TYPE_FLOAT && reading->has_older_conversions && to->kind != TYPE_TIMESTAMP)
        value = value_parse(arena, &type_double, value_to_text(arena, from, value));
    from = from->kind == TYPE_FLOAT ? &type_double : from;
    if (type_is_string(to))
        return value_parse(arena, to, to_text(reading, arena, value, from));
    if (to->kind == TYPE_BOOLEAN || type_is_integer(to))
        return to_integer(reading, arena, value, from);
    if (to->kind == TYPE_TIMESTAMP && from->kind != TYPE_DATE)
        return to_timestamp(reading, value, from);
    if (to->kind == TYPE_DATE && from->layout == LAYOUT_TEXT)
        return date_parse_strict(value.text, &date) ? value_integer(date) : value_null();
    return evolution_cast(arena, value, from, to, type_has_date(from) || type_has_date(to) ? &reading->rules : NULL);
}

static bool is_as_cast(const Type *from, const Type *to) {
    return from->kind == to->kind || (type_is_string(from) && to->layout == LAYOUT_TEXT) ||
           (type_is_integer(from) && type_is_numeric(to) && from->kind < to->kind);
}

Value orc_convert_value(const OrcReading *reading, Arena *arena, Value value) {
    if (value.is_null || is_as_cast(reading->stored, reading->wanted))
        return cast_value(arena, value, reading->stored, reading->wanted, NULL);
    return convert(reading, arena, value);
}

Vector orc_convert(const OrcReading *reading, Arena *arena, Vector vector, size_t count) {
    if (is_as_cast(reading->stored, reading->wanted))
        return cast_vector(arena, vector, count, reading->wanted, NULL);
    Vector converted = vector_new(arena, reading->wanted, count);
    for (size_t row = 0; row < count; row++)
        vector_set(&converted, row, orc_convert_value(reading, arena, vector_get(&vector, row)));
    return converted;
}
