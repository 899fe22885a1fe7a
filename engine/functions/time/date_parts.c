// The parts of dates, timestamps and intervals. EXTRACT comes here too.
#include "engine/functions/time/date_arguments.h"
#include "values/number_scan.h"
#include "values/time/date_text.h"

SPECIALIZED Vector part_of_dates(Invocation *invocation, const Vector *arguments, size_t count,
                                 int64_t (*part)(const Call *call, int64_t date)) {
    Vector dates = date_vector(invocation, arguments[0], count);
    Vector result = kernel_result(invocation->arena, invocation->call->type, &dates, 1, count);
    for (size_t row = 0; row < count; row++)
        result.integers[row] =
            vector_is_null(&dates, row) ? 0 : part(invocation->call, dates.integers[vector_slot(&dates, row)]);
    return result;
}

static int64_t year_of(const Call *call, int64_t date) {
    return date_to_civil(date_without_era(date_as_named(call, date))).year;
}

static int64_t month_of(const Call *call, int64_t date) {
    return date_to_civil(date_as_named(call, date)).month;
}

static int64_t quarter_of(const Call *call, int64_t date) {
    (void)call;
    return (date_to_civil(date).month + 2) / 3;
}

static int64_t day_of(const Call *call, int64_t date) {
    return date_to_civil(date_as_named(call, date)).day;
}

static int64_t weekday_from_sunday(const Call *call, int64_t date) {
    return date_weekday(date_to_days(call, date)) % DAYS_PER_WEEK + 1;
}

// Java's older calendar starts its years on the Julian January 1, up to 1582.
static int hybrid_week_of(int64_t days) {
    enum { THURSDAY = 4 };
    int64_t thursday = days - date_weekday(days) + THURSDAY;
    int64_t start = date_to_hybrid(date_from_civil((CivilDate){date_to_civil(date_from_hybrid(thursday)).year, 1, 1}));
    return (int)(thursday - start) / DAYS_PER_WEEK + 1;
}

static int64_t week_of(const Call *call, int64_t date) {
    return date_is_hybrid(call, date) ? hybrid_week_of(date_to_days(call, date)) : date_to_iso_week(date).week;
}

static int64_t stored_date(const Call *call, int64_t date) {
    return date_as_result(call, (int32_t)date);
}

static Vector to_date(Invocation *invocation, const Vector *arguments, size_t count) {
    return part_of_dates(invocation, arguments, count, stored_date);
}

static Vector year(Invocation *invocation, const Vector *arguments, size_t count) {
    return part_of_dates(invocation, arguments, count, year_of);
}

static Vector quarter(Invocation *invocation, const Vector *arguments, size_t count) {
    return part_of_dates(invocation, arguments, count, quarter_of);
}

static Vector month(Invocation *invocation, const Vector *arguments, size_t count) {
    return part_of_dates(invocation, arguments, count, month_of);
}

static Vector weekofyear(Invocation *invocation, const Vector *arguments, size_t count) {
    return part_of_dates(invocation, arguments, count, week_of);
}

static Vector day(Invocation *invocation, const Vector *arguments, size_t count) {
    return part_of_dates(invocation, arguments, count, day_of);
}

static Vector dayofweek(Invocation *invocation, const Vector *arguments, size_t count) {
    return part_of_dates(invocation, arguments, count, weekday_from_sunday);
}

// The row kernels of year, month and day are for intervals.
static void bind_date_or_interval(Arena *arena, Call *call) {
    (void)arena;
    if (type_is_interval(call->arguments[0].type))
        call->vector = NULL;
}

static Value interval_years(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer(arguments[0].integer / MONTHS_PER_YEAR);
}

static Value interval_months(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer(arguments[0].integer % MONTHS_PER_YEAR);
}

static Value interval_days(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer((int32_t)(arguments[0].wide / NANOS_PER_DAY));
}

// Takes three numbers with a separator between them.
static bool scan_fields(Text *rest, char separator, TimeOfDay *fields) {
    return date_pattern_scan_number(rest, &fields->hour) && scan_char(rest, separator) &&
           date_pattern_scan_number(rest, &fields->minute) && scan_char(rest, separator) &&
           date_pattern_scan_number(rest, &fields->second);
}

// The text starts with a time, or with a date and a time. A date alone has none.
static bool loose_time_of_text(Text text, TimeOfDay *time) {
    Text after_date = text;
    TimeOfDay fields = {0};
    if (scan_fields(&after_date, '-', &fields) && scan_char(&after_date, ' '))
        text = after_date;
    if (!scan_fields(&text, ':', &fields))
        return false;
    *time = timestamp_time(timestamp_from_parts(0, fields));
    return true;
}

static bool time_of_text(const Call *call, Text text, TimeOfDay *time) {
    if (!call_behaves(call, BEHAVIOUR_DATES_HAVE_MIDNIGHT))
        return loose_time_of_text(text, time);
    *time = (TimeOfDay){0};
    if (call->arguments[0].given->kind == TYPE_DATE)
        return true;
    Wide timestamp;
    if (timestamp_from_text(behaviour_value(&call->environment->behaviours, BEHAVIOUR_DATE_TEXT), text, &timestamp)) {
        *time = timestamp_time(timestamp);
        return true;
    }
    return call_behaves(call, BEHAVIOUR_TIME_ALONE_HAS_PARTS) && time_of_day_scan_iso(&text, time) && text.length == 0;
}

static bool time_argument(const Invocation *invocation, Value argument, TimeOfDay *time) {
    const Type *type = invocation->call->arguments[0].type;
    if (type->layout == LAYOUT_TEXT)
        return time_of_text(invocation->call, argument.text, time);
    bool is_negative = type_is_interval(type) && argument.wide < 0;
    *time = timestamp_time(is_negative ? -argument.wide : argument.wide);
    if (is_negative)
        *time = (TimeOfDay){-time->hour, -time->minute, -time->second, -time->nanos};
    return true;
}

static Value hour(Invocation *invocation, const Value *arguments) {
    TimeOfDay time;
    return time_argument(invocation, arguments[0], &time) ? value_integer(time.hour) : value_null();
}

static Value minute(Invocation *invocation, const Value *arguments) {
    TimeOfDay time;
    return time_argument(invocation, arguments[0], &time) ? value_integer(time.minute) : value_null();
}

static Value second(Invocation *invocation, const Value *arguments) {
    TimeOfDay time;
    return time_argument(invocation, arguments[0], &time) ? value_integer(time.second) : value_null();
}

#define OF_DATE "date|timestamp day -> int\nstring day -> int"
#define OF_TIME "timestamp time -> int\nstring time -> int\ninterval_day_time span -> int"

static const Function functions[] = {
    {"to_date", .flags = FUNCTION_READS_BARE_DATES, .date_count = 1, .signature = "text|date|timestamp time -> date",
     .help = "The date, without the time of day.", .example = "to_date('2021-06-12 08:30:15')", .result = "2021-06-12",
     .vector = to_date},
    {"year", .date_count = 1, .signature = OF_DATE "\ninterval_year_month span -> int",
     .help = "The year of a date, or the whole years of an interval.", .example = "year('2021-06-12')",
     .result = "2021", .bind = bind_date_or_interval, .row = interval_years, .vector = year},
    {"quarter", .date_count = 1, .signature = "text|date|timestamp day -> int",
     .help = "The quarter of the year, from 1 to 4.", .example = "quarter('2021-06-12')", .result = "2",
     .vector = quarter},
    {"month", .date_count = 1, .signature = OF_DATE "\ninterval_year_month span -> int",
     .help = "The month, from 1 to 12, or the months of an interval beyond its years.",
     .example = "month('2021-06-12')", .result = "6", .bind = bind_date_or_interval, .row = interval_months,
     .vector = month},
    {"weekofyear", .date_count = 1, .signature = OF_DATE,
     .help = "The ISO week. Weeks start on Monday, and belong to the year of their Thursday.",
     .example = "weekofyear('2021-01-03')", .result = "53", .vector = weekofyear},
    {"day", "dayofmonth", .date_count = 1, .signature = OF_DATE "\ninterval_day_time span -> int",
     .help = "The day of the month, or the whole days of an interval.", .example = "day('2021-06-12')", .result = "12",
     .bind = bind_date_or_interval, .row = interval_days, .vector = day},
    {"dayofweek", .flags = FUNCTION_READS_BARE_DATES, .date_count = 1, .signature = OF_DATE,
     .help = "The day of the week: Sunday is 1 and Saturday 7.", .example = "dayofweek('2021-06-12')", .result = "7",
     .vector = dayofweek},
    {"hour", .flags = FUNCTION_PARSES_TIME, .signature = OF_TIME,
     .help = "The hour, from 0 to 23. That of a date alone is 0.", .example = "hour('2021-06-12 08:30:15')",
     .result = "8", .row = hour},
    {"minute", .flags = FUNCTION_PARSES_TIME, .signature = OF_TIME, .help = "The minute within the hour.",
     .example = "minute('2021-06-12 08:30:15')", .result = "30", .row = minute},
    {"second", .flags = FUNCTION_PARSES_TIME, .signature = OF_TIME, .help = "The whole seconds within the minute.",
     .example = "second('2021-06-12 08:30:15.9')", .result = "15", .row = second},
};

const FunctionFamily date_parts_functions = {"Date parts", functions, COUNT_OF(functions)};
