// Casts of one value, sorted by the type that they give. cast_vector.c has quicker loops for the common ones.
#include "values/cast.h"

#include "values/decimal.h"
#include "values/time/date_text.h"
#include "values/time/instant.h"
#include "values/value_text.h"

bool cast_is_allowed(const Type *from, const Type *to) {
    if (type_is_nested(from) || type_is_nested(to))
        return to->kind != TYPE_UNION && (from->kind == TYPE_VOID || type_equal(from, to));
    if (from->kind == TYPE_VOID || from->kind == to->kind || to->kind == TYPE_VARCHAR || to->kind == TYPE_CHAR)
        return true;
    if (type_is_string(from))
        return to->kind != TYPE_VOID;
    if (type_is_interval(from) || type_is_interval(to) || to->kind == TYPE_BINARY || to->kind == TYPE_VOID)
        return false;
    if (from->kind == TYPE_BINARY)
        return to->kind == TYPE_STRING;
    if (to->kind == TYPE_DATE || to->kind == TYPE_INSTANT)
        return type_has_date(from);
    if (from->kind == TYPE_INSTANT)
        return to->kind != TYPE_DECIMAL && to->kind != TYPE_BOOLEAN;
    return from->kind != TYPE_DATE || to->kind != TYPE_DECIMAL;
}

// As Java does it: to the nearest long or int, and from an int to the narrower types by wrapping.
static int64_t integer_of_real(double real, const Type *to) {
    if (isnan(real))
        return 0;
    if (to->kind == TYPE_BIGINT)
        return real >= 0x1p63 ? INT64_MAX : real <= -0x1p63 ? INT64_MIN : (int64_t)real;
    return type_wrap_integer(to, real >= INT32_MAX ? INT32_MAX : real <= INT32_MIN ? INT32_MIN : (int32_t)real);
}

static Value from_decimal(Decimal decimal, const Type *to) {
    Wide wide;
    switch (to->kind) {
    case TYPE_BOOLEAN: return value_boolean(decimal.unscaled != 0);
    case TYPE_FLOAT: return value_real((float)decimal_to_double(decimal));
    case TYPE_DOUBLE: return value_real(decimal_to_double(decimal));
    case TYPE_DECIMAL: return decimal_to_type(decimal, to, &wide) ? value_wide(wide) : value_null();
    default: break;
    }
    decimal_rescale(decimal, 0, ROUND_TOWARD_ZERO, &wide);
    return type_wrap_integer(to, (int64_t)wide) == wide ? value_integer((int64_t)wide) : value_null();
}

static Value from_integer(int64_t integer, const Type *to) {
    switch (to->kind) {
    case TYPE_BOOLEAN: return value_boolean(integer != 0);
    case TYPE_FLOAT: return value_real((float)integer);
    case TYPE_DOUBLE: return value_real((double)integer);
    case TYPE_DECIMAL: return from_decimal((Decimal){integer, 0}, to);
    default: return value_integer(type_wrap_integer(to, integer));
    }
}

static Value from_real(double real, const Type *from, const Type *to) {
    switch (to->kind) {
    case TYPE_BOOLEAN: return value_boolean(real != 0);
    case TYPE_FLOAT: return value_real((float)real);
    case TYPE_DOUBLE: return value_real(real);
    case TYPE_DECIMAL: break;
    default: return value_integer(integer_of_real(real, to));
    }
    Wide wide;
    bool fits =
        from->kind == TYPE_FLOAT ? decimal_from_float((float)real, to, &wide) : decimal_from_double(real, to, &wide);
    return fits ? value_wide(wide) : value_null();
}

static Value from_instant(Wide instant, const Type *to, const CastRules *rules) {
    if (type_is_integer(to)) {
        bool wraps = !rules || behaves(rules->behaviours, BEHAVIOUR_TIMESTAMP_SECONDS_WRAP);
        int64_t seconds = timestamp_seconds(instant);
        return wraps ? from_integer(seconds, to) : from_decimal((Decimal){seconds, 0}, to);
    }
    if (to->kind == TYPE_BOOLEAN)
        return value_boolean(instant != 0);
    // Hive rounds the fraction and then the sum, so 1.118 seconds come out as 1.1179999999999999.
    double fraction = (double)timestamp_nanos(instant) / NANOS_PER_SECOND;
    return from_real((double)timestamp_seconds(instant) + fraction, &type_double, to);
}

static const TimeZone *zone_unless(const CastRules *rules, Behaviour in_utc) {
    return rules && !behaves(rules->behaviours, in_utc) ? rules->zone : NULL;
}

Wide cast_wall_to_instant(const TimeZone *zone, Wide wall, const Behaviours *behaviours) {
    Wide first = instant_of_wall(zone, wall), second = time_zone_timestamp_to_instant(zone, wall);
    return first == second || behaves(behaviours, BEHAVIOUR_REPEATED_HOUR_IS_EARLIER) ? first : second;
}

static bool is_julian(Wide timestamp, const CastRules *rules) {
    return timestamp < timestamp_from_date(FIRST_GREGORIAN_DAY) && rules &&
           behaves(rules->behaviours, BEHAVIOUR_OLD_DATES_ARE_JULIAN);
}

// To a number or a boolean.
static Value to_number(Value value, const Type *from, const Type *to, const CastRules *rules) {
    if (from->kind == TYPE_TIMESTAMP) {
        Behaviour in_utc = to->kind == TYPE_DECIMAL ? BEHAVIOUR_EPOCH_CASTS_IN_UTC : BEHAVIOUR_TIMESTAMP_SECONDS_IN_UTC;
        const TimeZone *zone = zone_unless(rules, in_utc);
        Wide wall = is_julian(value.wide, rules) ? timestamp_to_hybrid(value.wide) : value.wide;
        return from_instant(zone ? cast_wall_to_instant(zone, wall, rules->behaviours) : wall, to, rules);
    }
    if (from->kind == TYPE_DECIMAL)
        return from_decimal(decimal_of(value.wide, from), to);
    if (from->layout == LAYOUT_REAL)
        return from_real(value.real, from, to);
    return type_is_integer(from) || from->kind == TYPE_BOOLEAN ? from_integer(value.integer, to) : value_null();
}

// As in Hive, the whole seconds must fit a BIGINT, and wrap as they become milliseconds.
static bool instant_of_decimal(Decimal seconds, Wide *instant) {
    enum { MILLISECONDS_PER_SECOND = 1000 };
    Wide whole;
    decimal_rescale(seconds, 0, ROUND_FLOOR, &whole);
    if (!wide_fits_int64(whole) || !decimal_rescale(seconds, NANOS_DIGITS, ROUND_TOWARD_ZERO, instant))
        return false;
    int64_t wrapped = floor_divide((int64_t)((uint64_t)whole * MILLISECONDS_PER_SECOND), MILLISECONDS_PER_SECOND);
    *instant += (wrapped - whole) * NANOS_PER_SECOND;
    return true;
}

// An integer counts milliseconds, but a number with a fraction counts seconds.
static bool instant_of_number(Value value, const Type *from, Wide *instant) {
    if (from->layout == LAYOUT_INTEGER) {
        *instant = (Wide)value.integer * NANOS_PER_MILLISECOND;
        return true;
    }
    static const Type exact = {
        .kind = TYPE_DECIMAL, .layout = LAYOUT_WIDE, .precision = DECIMAL_MAX_PRECISION, .scale = DECIMAL_SYSTEM_SCALE};
    if (from->layout != LAYOUT_REAL)
        return instant_of_decimal(decimal_of(value.wide, from), instant);
    return decimal_from_double(value.real, &exact, &value.wide) &&
           decimal_rescale(decimal_of(value.wide, &exact), NANOS_DIGITS, ROUND_TOWARD_ZERO, instant) &&
           wide_fits_int64(*instant / NANOS_PER_MILLISECOND);
}

static Value to_timestamp(Value value, const Type *from, const CastRules *rules) {
    if (from->kind == TYPE_DATE)
        return value_wide(timestamp_from_date(value.integer));
    Wide instant;
    if ((!type_is_numeric(from) && from->kind != TYPE_BOOLEAN) || !instant_of_number(value, from, &instant))
        return value_null();
    Wide wall = time_zone_timestamp_to_wall(zone_unless(rules, BEHAVIOUR_EPOCH_CASTS_IN_UTC), instant);
    return value_wide(is_julian(wall, rules) ? timestamp_from_hybrid(wall) : wall);
}

static Text padded(Arena *arena, Value value, const Type *type) {
    Buffer text = {.arena = arena};
    value_print(&text, type, value);
    return buffer_text(&text);
}

static Text to_text(Arena *arena, Value value, const Type *from, const CastRules *rules) {
    if (from->kind == TYPE_BOOLEAN)
        return value.integer ? TEXT("TRUE") : TEXT("FALSE");
    if (from->kind == TYPE_DECIMAL && rules && behaves(rules->behaviours, BEHAVIOUR_DECIMAL_TEXT_KEEPS_ZEROS))
        return padded(arena, value, from);
    return value_to_text(arena, from, value);
}

bool cast_time_alone(const CastRules *rules, Text text, Wide *timestamp) {
    TimeOfDay time = {0};
    text = text_trim(text);
    if (!rules->now || !time_of_day_scan_iso(&text, &time) || text.length > 0 ||
        behaviour_value(rules->behaviours, BEHAVIOUR_DATE_TEXT) != CHOICE_STRICT)
        return false;
    *timestamp = timestamp_from_parts(timestamp_date(time_zone_timestamp_to_wall(rules->zone, *rules->now)), time);
    return true;
}

static int64_t as_printed(int64_t date, const Behaviours *behaviours) {
    return date < FIRST_DAY_OF_ERA && behaves(behaviours, BEHAVIOUR_DATES_HAVE_ERAS) ? date_without_era(date) : date;
}

static Value text_to_datetime(Text text, const Type *to, const CastRules *rules) {
    Choice reading = behaviour_value(rules->behaviours, BEHAVIOUR_DATE_TEXT);
    int64_t date;
    Wide time;
    if (cast_time_alone(rules, text, &time))
        return to->kind == TYPE_DATE ? value_integer(timestamp_date(time)) : value_wide(time);
    if (to->kind == TYPE_DATE)
        return date_from_text(reading, text, &date) ? value_integer(as_printed(date, rules->behaviours)) : value_null();
    if (!timestamp_from_text(reading, text, &time))
        return value_null();
    date = timestamp_date(time);
    return value_wide(time + timestamp_from_date(as_printed(date, rules->behaviours) - date));
}

static Value from_text(Arena *arena, Text text, const Type *to, const CastRules *rules) {
    if (!rules)
        return value_parse(arena, to, text);
    const Behaviours *behaviours = rules->behaviours;
    if (type_is_datetime(to))
        return text_to_datetime(text, to, rules);
    if (to->kind == TYPE_BOOLEAN && !behaves(behaviours, BEHAVIOUR_TEXT_CAN_BE_FALSE))
        return value_boolean(text.length > 0);
    if (type_is_integer(to) && !behaves(behaviours, BEHAVIOUR_INTEGER_TEXT_IS_TRIMMED) &&
        text_trim(text).length < text.length)
        return value_null();
    return value_parse(arena, to, text);
}

// To or from TIMESTAMP WITH LOCAL TIME ZONE.
static Value cast_in_zone(Arena *arena, Value value, const Type *from, const Type *to, const TimeZone *zone) {
    Type zoned = type_instant;
    zoned.zone = zone;
    if (type_is_string(from))
        return value_parse(arena, &zoned, value.text);
    if (type_is_string(to))
        return value_parse(arena, to, value_to_text(arena, &zoned, value));
    if (type_is_datetime(from))
        return value_wide(instant_of_wall(zone, cast_value(arena, value, from, &type_timestamp, NULL).wide));
    if (type_is_datetime(to))
        return cast_value(arena, value_wide(time_zone_timestamp_to_wall(zone, value.wide)), &type_timestamp, to, NULL);
    return value_null();
}

static Value to_nested(Arena *arena, Nested nested, const Type *from, const Type *to, const CastRules *rules) {
    if (from->kind != to->kind || from->fields.count != to->fields.count)
        return value_null();
    Value *items = arena_alloc(arena, nested.count * sizeof *items);
    for (size_t i = 0; i < nested.count; i++)
        items[i] =
            cast_value(arena, nested.items[i], value_item_type(from, nested, i), value_item_type(to, nested, i), rules);
    return value_nested(items, nested.count);
}

Value cast_value(Arena *arena, Value value, const Type *from, const Type *to, const CastRules *rules) {
    if (value.is_null || type_equal(from, to))
        return value;
    if (type_is_nested(to))
        return to_nested(arena, value.nested, from, to, rules);
    if (from->kind == TYPE_INSTANT || to->kind == TYPE_INSTANT)
        return cast_in_zone(arena, value, from, to, rules ? rules->zone : NULL);
    if (from->kind == TYPE_CHAR && to->kind == TYPE_BINARY)
        return value_text(padded(arena, value, from));
    if (from->layout == LAYOUT_TEXT || to->layout == LAYOUT_TEXT)
        return from_text(arena, to_text(arena, value, from, rules), to, rules);
    if (type_is_numeric(to) || to->kind == TYPE_BOOLEAN)
        return to_number(value, from, to, rules);
    if (to->kind == TYPE_TIMESTAMP)
        return to_timestamp(value, from, rules);
    if (to->kind == TYPE_DATE && from->kind == TYPE_TIMESTAMP)
        return value_integer(timestamp_date(value.wide));
    return value_null();
}
