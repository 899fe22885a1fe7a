// Moving dates, and the distances between them.
#include "engine/functions/time/date_arguments.h"

// Adds the second vector, times `sign`, to the first. The first holds dates, and the second dates or days.
static Vector sum_of_days(Invocation *invocation, const Vector *days, size_t count, int sign) {
    Vector result = kernel_result(invocation->arena, invocation->call->type, days, 2, count);
    size_t left_step = kernel_step(&days[0]), right_step = kernel_step(&days[1]);
    const Call *call = invocation->call;
    bool is_distance = days[1].type->kind == TYPE_DATE;
    for (size_t row = 0; row < count; row++) {
        if (result.nulls && result.nulls[row])
            continue;
        int64_t left = date_to_days(call, days[0].integers[row * left_step]),
                right = days[1].integers[row * right_step];
        int32_t sum = (int32_t)(left + sign * (is_distance ? date_to_days(call, right) : right));
        result.integers[row] = is_distance ? sum : date_of_days(call, sum);
        if (!is_distance && days[0].integers[row * left_step] < FIRST_DAY_OF_ERA)
            result.integers[row] = date_as_result(call, result.integers[row]);
    }
    return result;
}

static Vector date_add(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector days[] = {date_vector(invocation, arguments[0], count), arguments[1]};
    return sum_of_days(invocation, days, count, 1);
}

static Vector date_sub(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector days[] = {date_vector(invocation, arguments[0], count), arguments[1]};
    return sum_of_days(invocation, days, count, -1);
}

static Vector datediff(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector days[] = {date_vector(invocation, arguments[0], count), date_vector(invocation, arguments[1], count)};
    return sum_of_days(invocation, days, count, -1);
}

static int64_t end_of_month(int64_t date) {
    CivilDate civil = date_to_civil(date);
    return date + calendar_days_in_month(civil.year, civil.month) - civil.day;
}

static void bind_add_months(Arena *arena, Call *call) {
    if (call->argument_count > 2)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_ADD_MONTHS_PATTERN, call->span);
    date_prepare_constant(arena, call, 2, date_prepare_pattern);
}

static Value add_months(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    int64_t given;
    Wide timestamp;
    if (!date_argument(invocation, arguments, 0, &given) || !timestamp_argument(invocation, arguments, 0, &timestamp))
        return value_null();
    if (timestamp_date(timestamp) != given && !call_behaves(call, BEHAVIOUR_DATE_FUNCTIONS_READ_LOOSELY))
        given = timestamp_date(timestamp);
    int64_t date = date_as_named(call, given);
    int64_t moved = date_add_months(date, arguments[1].integer);
    if (date == end_of_month(date))
        moved = end_of_month(moved);
    if (date_is_hybrid(call, moved)) // which lacks ten days of October 1582
        moved = date_from_hybrid(date_to_hybrid(moved));
    if (call->argument_count == 2)
        return date_unsigned_text_value(invocation->arena, moved);
    return date_formatted_value(invocation, date_prepared(invocation, arguments[2].text, date_prepare_pattern),
                                timestamp + timestamp_from_date(date_to_hybrid(moved) - given), NULL);
}

static int64_t seconds_into_month(Wide timestamp, CivilDate civil) {
    return timestamp_seconds(timestamp) - (timestamp_date(timestamp) - civil.day) * SECONDS_PER_DAY;
}

// As in Hive, a choice that is not constant counts as absent.
static bool rounds_months(const Call *call) {
    const Value *choice = call->argument_count > 2 ? call->arguments[2].constant : NULL;
    return !choice || choice->integer;
}

static Value months_between(Invocation *invocation, const Value *arguments) {
    enum { SECONDS_PER_MONTH = 31 * SECONDS_PER_DAY, EIGHT_PLACES = 100 * 1000 * 1000 };
    Wide end, start;
    if (!timestamp_argument(invocation, arguments, 0, &end) || !timestamp_argument(invocation, arguments, 1, &start))
        return value_null();
    int64_t end_date = date_without_era(date_as_named(invocation->call, timestamp_date(end)));
    int64_t start_date = date_without_era(date_as_named(invocation->call, timestamp_date(start)));
    CivilDate to = date_to_civil(end_date), from = date_to_civil(start_date);
    int64_t months = ((int64_t)to.year - from.year) * MONTHS_PER_YEAR + to.month - from.month;
    if (to.day == from.day || (end_date == end_of_month(end_date) && start_date == end_of_month(start_date)))
        return value_real((double)months);
    double exact =
        (double)months + (double)(seconds_into_month(end, to) - seconds_into_month(start, from)) / SECONDS_PER_MONTH;
    return value_real(rounds_months(invocation->call) ? round(exact * EIGHT_PLACES) / EIGHT_PLACES : exact);
}

static Value last_day(Invocation *invocation, const Value *arguments) {
    int64_t date;
    return date_argument(invocation, arguments, 0, &date) ? date_text_value(invocation, end_of_month(date))
                                                          : value_null();
}

// Takes two letters, three, or the whole name. 0 if it is none of these.
static int weekday_named(Text text) {
    for (int weekday = 1; weekday <= DAYS_PER_WEEK; weekday++) {
        Text name = date_weekday_name(weekday);
        if (text.length == 2 || text.length == DATE_SHORT_NAME_LENGTH)
            name.length = text.length;
        if (text_equal_folded(text, name))
            return weekday;
    }
    return 0;
}

static void bind_next_day(Arena *arena, Call *call) {
    (void)arena;
    const Text *weekday = call_option(call);
    if (weekday && !weekday_named(*weekday))
        call->unknown_option = GIVES_ONLY_NULL;
}

static Value next_day(Invocation *invocation, const Value *arguments) {
    int64_t date;
    int weekday = weekday_named(arguments[1].text);
    if (weekday == 0 || !date_argument(invocation, arguments, 0, &date))
        return value_null();
    int64_t days = date_to_days(invocation->call, date);
    days += floor_remainder(weekday - date_weekday(days) - 1, DAYS_PER_WEEK) + 1;
    return date_text_value(invocation, date_of_days(invocation->call, days));
}

// An instant that is left as it is gives its day in UTC.
static void bind_datediff(Arena *arena, Call *call) {
    date_refuse_bare_nulls(arena, call);
    for (size_t i = 0; i < call->argument_count && call_behaves(call, BEHAVIOUR_EPOCH_FUNCTIONS_IN_UTC); i++)
        call->arguments[i].type = call->arguments[i].given;
}

static const Function functions[] = {
    {"date_add", .flags = FUNCTION_READS_BARE_DATES, .date_count = 1,
     .signature = "text|date|timestamp start, tinyint|smallint|int days -> date",
     .help = "The date that is so many days later. The time of day is dropped.",
     .example = "date_add('2021-06-12', 30)", .result = "2021-07-12", .bind = date_refuse_nulls_and_instants,
     .vector = date_add},
    {"date_sub", .flags = FUNCTION_READS_BARE_DATES, .date_count = 1,
     .signature = "text|date|timestamp start, tinyint|smallint|int days -> date",
     .help = "The date that is so many days earlier. The time of day is dropped.",
     .example = "date_sub('2021-03-01', 1)", .result = "2021-02-28", .bind = date_refuse_nulls_and_instants,
     .vector = date_sub},
    {"datediff", .flags = FUNCTION_SUBTRACTS, .date_count = 2,
     .signature = "text|date|timestamp end, text|date|timestamp start -> int",
     .help = "The days from start to end. Only the dates count.", .example = "datediff('2021-06-12', '2021-06-01')",
     .result = "11", .bind = bind_datediff, .vector = datediff},
    {"add_months", .date_count = 1,
     .signature = "text|date|timestamp start, tinyint|smallint|int months, [constant text pattern] -> string",
     .help = "The date that is so many months later. The last day of a month stays the last. With a pattern, as in "
             "date_format, the time of day is kept.",
     .example = "add_months('2021-02-28', 1)", .result = "2021-03-31", .bind = bind_add_months, .row = add_months},
    {"months_between", .date_count = 2,
     .signature = "text|date|timestamp end, text|date|timestamp start, [boolean rounds] -> double",
     .help = "The months from start to end: whole if the days are equal or both last in their months, and otherwise "
             "with a fraction of a 31-day month, to 8 places unless `rounds` is false.",
     .example = "months_between('2021-06-12', '2021-04-01')", .result = "2.35483871", .bind = date_refuse_bare_nulls,
     .row = months_between},
    {"last_day", .flags = FUNCTION_READS_BARE_DATES, .date_count = 1, .signature = "text|date|timestamp day -> string",
     .help = "The last day of the month.", .example = "last_day('2024-02-10')", .result = "2024-02-29",
     .row = last_day},
    {"next_day", .flags = FUNCTION_READS_BARE_DATES, .date_count = 1,
     .signature = "text|date|timestamp start, text weekday -> string",
     .help = "The first later date that falls on the weekday, which is written like 'MO', 'Mon' or 'Monday'.",
     .example = "next_day('2021-06-12', 'MO')", .result = "2021-06-14", .bind = bind_next_day, .row = next_day},
};

const FunctionFamily date_arithmetic_functions = {"Date arithmetic", functions, COUNT_OF(functions)};
