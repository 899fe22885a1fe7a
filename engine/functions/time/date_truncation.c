// Cutting a time down to the start of its year, month or hour. trunc cuts numbers too.
#include <float.h>
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/min_max.h"
#include "engine/functions/time/date_arguments.h"
#include "values/decimal.h"
#include "values/time/instant.h"
#include "values/value_text.h"

enum { MONTHS_PER_QUARTER = 3 };

// Hive holds the digits that trunc keeps in a BIGINT, so they wrap if there are more than 18.
enum { KEPT_BITS = 64 };

// The first day of the stretch of so many months that holds the date.
static int64_t start_of_months(int64_t date, int months) {
    CivilDate civil = date_to_civil(date);
    return date_from_civil((CivilDate){civil.year, civil.month - (civil.month - 1) % months, 1});
}

// 0 if there is no such unit.
static int months_in_unit(Text name) {
    static const struct {
        const char *name;
        int months;
    } units[] = {{"MM", 1},
                 {"MON", 1},
                 {"MONTH", 1},
                 {"Q", MONTHS_PER_QUARTER},
                 {"QUARTER", MONTHS_PER_QUARTER},
                 {"YY", MONTHS_PER_YEAR},
                 {"YYYY", MONTHS_PER_YEAR},
                 {"YEAR", MONTHS_PER_YEAR}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_equal(name, text_of(units[i].name)))
            return units[i].months;
    return 0;
}

static Value trunc_date(Invocation *invocation, const Value *arguments) {
    int64_t date;
    int months = months_in_unit(arguments[1].text);
    return months && date_argument(invocation, arguments, 0, &date)
               ? date_text_value(invocation, start_of_months(date, months))
               : value_null();
}

// Cuts the exact binary value, as Hive does: the double 0.29 is a little less than that, so it becomes 0.28.
static Value trunc_real(const Type *type, double real, int digits) {
    enum { MAX_DIGITS = 350 }; // beyond the range of a double, on either side of the point
    if (!isfinite(real))
        return value_real(real);
    if (digits < -MAX_DIGITS || digits > MAX_DIGITS)
        return value_real(0);
    int twos;
    mpz_t cut, tens;
    mpz_init_set_d(cut, ldexp(frexp(real, &twos), DBL_MANT_DIG));
    twos -= DBL_MANT_DIG;
    mpz_init(tens);
    mpz_ui_pow_ui(tens, 10, (unsigned long)abs(digits));
    mpz_mul_2exp(cut, cut, (mp_bitcnt_t)(twos > 0 ? twos : 0));
    (digits >= 0 ? mpz_mul : mpz_tdiv_q)(cut, cut, tens);
    mpz_tdiv_q_2exp(cut, cut, (mp_bitcnt_t)(twos < 0 ? -twos : 0));
    uint64_t kept = 0;
    mpz_fdiv_r_2exp(cut, cut, KEPT_BITS);
    mpz_export(&kept, NULL, 1, sizeof kept, 0, 0, cut);
    mpz_clear(cut);
    mpz_clear(tens);
    char text[sizeof "-9223372036854775808e-2147483648"];
    (void)snprintf(text, sizeof text, "%lldE%d", (long long)kept, -digits);
    return value_parse(NULL, type, text_of(text));
}

static Value trunc_decimal(Decimal number, int digits, const Type *type) {
    if (digits > DECIMAL_MAX_PRECISION || digits < -DECIMAL_MAX_PRECISION)
        return value_wide(0);
    Wide cut = number.unscaled;
    if (digits < number.scale)
        decimal_rescale(number, digits, ROUND_TOWARD_ZERO, &cut);
    uint64_t kept = (uint64_t)cut * (uint64_t)decimal_powers_of_ten[int_max(digits - number.scale, 0)];
    return decimal_to_type((Decimal){(int64_t)kept, digits}, type, &cut) ? value_wide(cut) : value_null();
}

static Value trunc_number(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    const Type *type = call->arguments[0].type;
    if (arguments[0].is_null)
        return value_null();
    int digits = call->argument_count > 1 && !arguments[1].is_null ? (int)arguments[1].integer : 0;
    if (type->layout == LAYOUT_REAL)
        return trunc_real(type, arguments[0].real, digits);
    if (type->kind == TYPE_DECIMAL)
        return trunc_decimal(decimal_of(arguments[0].wide, type), digits, call->type);
    Decimal integer = decimal_of(arguments[0].integer, type);
    Value cut = trunc_decimal(integer, int_min(digits, 0), decimal_type_for(invocation->arena, type));
    return cut.is_null ? cut : value_integer((int64_t)cut.wide);
}

static const Type *cut_decimal_type(Arena *arena, const Call *call) {
    if (!call_behaves(call, BEHAVIOUR_TRUNC_KEEPS_DIGITS))
        return type_decimal(arena, DECIMAL_MAX_PRECISION, DECIMAL_SYSTEM_SCALE);
    const Type *type = call->arguments[0].type;
    const Value *digits = call->argument_count > 1 ? call->arguments[1].constant : NULL;
    int scale = digits && !digits->is_null ? int_min(int_max((int)digits->integer, 0), DECIMAL_MAX_PRECISION + 1) : 0;
    return type_decimal(arena, type->precision - type->scale + scale, scale);
}

static void bind_trunc(Arena *arena, Call *call) {
    date_refuse_nulls_and_instants(arena, call);
    const Type *type = call->arguments[0].type;
    if (type_is_numeric(type)) {
        call->row = trunc_number;
        call->flags |= FUNCTION_SEES_NULLS | FUNCTION_PASSES_FIRST_NULL;
    } else if (call_option(call) && !months_in_unit(*call_option(call))) {
        call->unknown_option = GIVES_ONLY_NULL;
    }
    if (type->kind == TYPE_DECIMAL)
        call->type = cut_decimal_type(arena, call);
}

static Value floor_months(Wide timestamp, int months) {
    return value_wide(timestamp_from_date(start_of_months(timestamp_date(timestamp), months)));
}

static Value floor_seconds(Wide timestamp, int64_t seconds) {
    return value_wide(timestamp_from_seconds(floor_divide(timestamp_seconds(timestamp), seconds) * seconds));
}

static Value floor_year(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return floor_months(arguments[0].wide, MONTHS_PER_YEAR);
}

static Value floor_quarter(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return floor_months(arguments[0].wide, MONTHS_PER_QUARTER);
}

static Value floor_month(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return floor_months(arguments[0].wide, 1);
}

static Value floor_week(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    int64_t date = timestamp_date(arguments[0].wide);
    return value_wide(timestamp_from_date(date - date_weekday(date) + 1));
}

static Value floor_day(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return floor_seconds(arguments[0].wide, SECONDS_PER_DAY);
}

static Value floor_hour(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return floor_seconds(arguments[0].wide, SECONDS_PER_HOUR);
}

static Value floor_minute(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return floor_seconds(arguments[0].wide, SECONDS_PER_MINUTE);
}

static Value floor_second(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return floor_seconds(arguments[0].wide, 1);
}

static Value floor_instant(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    Value wall = value_wide(time_zone_timestamp_to_wall(call->environment->zone, arguments[0].wide));
    return value_wide(instant_of_wall(call->environment->zone, call->function->row(invocation, &wall).wide));
}

// An old time is cut as its instant reads in today's calendar and in local mean time, and then read back.
static Value floor_timestamp(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    if (arguments[0].wide >= timestamp_from_date(START_OF_1901) || !call_behaves(call, BEHAVIOUR_OLD_DATES_ARE_JULIAN))
        return call->function->row(invocation, arguments);
    const TimeZone *zone = call->environment->zone, *mean = time_zone_with_mean_time(zone);
    Wide instant = time_zone_timestamp_to_instant(zone, timestamp_to_days(call, arguments[0].wide));
    Value wall = value_wide(time_zone_timestamp_to_wall(mean, instant));
    instant = instant_of_wall(mean, call->function->row(invocation, &wall).wide);
    return value_wide(timestamp_of_days(call, time_zone_timestamp_to_wall(zone, instant)));
}

static void bind_floor(Arena *arena, Call *call) {
    (void)arena;
    bool is_instant = call->arguments[0].given->kind == TYPE_INSTANT;
    call->row = is_instant ? floor_instant : floor_timestamp;
    if (!is_instant)
        call->type = call->arguments[0].type = &type_timestamp;
}

static Value tumbling_window(Invocation *invocation, const Value *arguments) {
    Wide origin = invocation->call->argument_count > 2 ? arguments[2].wide : 0, width = arguments[1].wide;
    if (width == 0)
        fail_at(invocation->call->span, ERROR_ARGUMENT_VALUE, "tumbling_window needs an interval that is not zero");
    Wide past = (arguments[0].wide - origin) % width;
    return value_wide(arguments[0].wide - past - (past >= 0 ? 0 : width < 0 ? -width : width));
}

#define FLOOR_FUNCTION(unit, floored)                                                                             \
    {                                                                                                             \
        .name = "floor_" #unit, .signature = "timestamp|timestamplocaltz time -> type of time",                   \
        .help = "The start of the " #unit ". Also written floor(time to " #unit ").",                             \
        .example = "floor_" #unit "(timestamp '2021-06-12 08:30:15.5')", .result = (floored), .bind = bind_floor, \
        .row = floor_##unit                                                                                       \
    }

static const Function functions[] = {
    {"trunc", .flags = FUNCTION_READS_BARE_DATES, .date_count = 1,
     .signature = "text|date|timestamp day, text unit -> string\n"
                  "number value, [integer digits as int] -> type of value",
     .help = "The first day of the month ('MM', 'MON', 'MONTH'), quarter ('Q', 'QUARTER') or year ('YY', 'YYYY', "
             "'YEAR'); any other unit gives NULL. A number is cut after so many digits, without rounding. "
             "As in Hive, the result is nonsense if it would keep over 18 digits.",
     .example = "trunc('2021-06-12', 'MM')", .result = "2021-06-01", .bind = bind_trunc, .row = trunc_date},
    FLOOR_FUNCTION(year, "2021-01-01 00:00:00"),
    FLOOR_FUNCTION(quarter, "2021-04-01 00:00:00"),
    FLOOR_FUNCTION(month, "2021-06-01 00:00:00"),
    FLOOR_FUNCTION(week, "2021-06-07 00:00:00"),
    FLOOR_FUNCTION(day, "2021-06-12 00:00:00"),
    FLOOR_FUNCTION(hour, "2021-06-12 08:00:00"),
    FLOOR_FUNCTION(minute, "2021-06-12 08:30:00"),
    FLOOR_FUNCTION(second, "2021-06-12 08:30:15"),
    {"tumbling_window",
     .signature =
         "date|timestamp time as timestamp, interval_day_time width, [date|timestamp origin as timestamp] -> timestamp",
     .help = "The start of the time's window, counting windows from the origin, or from 1970.",
     .example = "tumbling_window(timestamp '2021-06-12 08:33:15', interval 5 minutes)", .result = "2021-06-12 08:30:00",
     .row = tumbling_window},
};

const FunctionFamily date_truncation_functions = {"Date truncation", functions, COUNT_OF(functions)};
