// With a date made a timestamp where need be, nearly every operation is a plain sum of nanoseconds or of months.
// Only adding months to a day needs the calendar.
#include "engine/functions/time/time_operators.h"

#include "engine/functions/time/date_arguments.h"

// An operand as nanoseconds. `zone` is NULL where timestamps move as they read.
static Wide operand(const Call *call, const Value *arguments, size_t index, const TimeZone *zone) {
    return call->arguments[index].type->kind == TYPE_TIMESTAMP
               ? time_zone_timestamp_to_instant(zone, timestamp_to_days(call, arguments[index].wide))
               : arguments[index].wide;
}

// Every version adds months in the calendar that is Julian before October 1582.
static Wide add_months(Wide time, int64_t months) {
    return timestamp_to_hybrid(timestamp_add_months(timestamp_from_hybrid(time), months));
}

// Hive takes the seconds and the fraction apart, and so counts a time before 1970 with a fraction as a second later.
static Wide as_subtracted(Wide time) {
    return timestamp_from_seconds(timestamp_seconds_toward_zero(time)) + timestamp_nanos(time);
}

// For a result that is a timestamp, or an interval of days and time.
static Value move_time(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    const TimeZone *zone = call->prepared;
    int sign = call->function->op == OPERATOR_SUBTRACT ? -1 : 1;
    size_t span = call->arguments[1].type->kind == TYPE_INTERVAL_YEAR_MONTH;
    Wide result;
    if (call->arguments[span].type->kind == TYPE_INTERVAL_YEAR_MONTH)
        result = add_months(operand(call, arguments, 1 - span, zone), sign * arguments[span].integer);
    else if (call->arguments[0].type->kind == TYPE_TIMESTAMP && call->type->kind != TYPE_TIMESTAMP)
        result = as_subtracted(operand(call, arguments, 0, zone)) - as_subtracted(operand(call, arguments, 1, zone));
    else
        result = operand(call, arguments, 0, zone) + sign * operand(call, arguments, 1, zone);
    if (call->type->kind == TYPE_TIMESTAMP)
        result = timestamp_of_days(call, time_zone_timestamp_to_wall(zone, result));
    return value_wide(result);
}

// For a result that is a date, or an interval of months.
static Value move_months(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    size_t span = call->arguments[1].type->kind == TYPE_INTERVAL_YEAR_MONTH;
    int64_t start = arguments[1 - span].integer;
    int64_t months = call->function->op == OPERATOR_SUBTRACT ? -arguments[span].integer : arguments[span].integer;
    if (call->type->kind != TYPE_DATE)
        return value_integer((int32_t)(start + months));
    Wide moved = add_months(timestamp_from_date(date_to_days(call, start)), months);
    return value_integer((int32_t)date_of_days(call, timestamp_date(moved)));
}

static Value negate(Invocation *invocation, const Value *arguments) {
    if (invocation->call->type->kind == TYPE_INTERVAL_DAY_TIME)
        return value_wide(-arguments[0].wide);
    return value_integer((int32_t)-arguments[0].integer);
}

static bool has_temporal_operand(const Call *call) {
    for (size_t i = 0; i < call->argument_count; i++)
        if (type_has_date(call->arguments[i].given) || type_is_interval(call->arguments[i].given))
            return true;
    return false;
}

static bool choose(Call *call, const Type *type, RowKernel *kernel) {
    call->type = type;
    call->row = kernel;
    call->vector = NULL;
    return true;
}

static bool choose_move(Call *call, const Type *type) {
    const TimeZone *zone = call->environment->zone;
    bool has_timestamp = type->kind == TYPE_TIMESTAMP || call->arguments[0].type->kind == TYPE_TIMESTAMP;
    if (has_timestamp && !time_zone_is_utc(zone) && call_behaves(call, BEHAVIOUR_TIMESTAMPS_MOVE_AS_INSTANTS))
        call->prepared = zone;
    return choose(call, type, type->layout == LAYOUT_WIDE ? move_time : move_months);
}

// `start + span` or `start - span`. False unless `span` is an interval that `start` can take.
static bool bind_move(Call *call, Argument *start, Argument *span) {
    if (!type_is_interval(span->given) || (!type_is_datetime(start->given) && start->given->kind != span->given->kind))
        return false;
    span->type = span->given;
    bool gains_time = start->given->kind == TYPE_DATE && span->given->kind == TYPE_INTERVAL_DAY_TIME;
    start->type = gains_time ? &type_timestamp : start->given;
    return choose_move(call, start->type);
}

static _Noreturn void refuse(Arena *arena, const Call *call) {
    fail_at(call->span, ERROR_ARGUMENT_TYPE,
            "cannot work out %s %s %s" HINT
            "use date_add, or move a DATE or TIMESTAMP by an interval, as in date '2021-06-12' + interval 1 day",
            type_name(arena, call->arguments[0].given), call->function->name,
            type_name(arena, call->arguments[1].given));
}

bool time_operators_bind_add(Arena *arena, Call *call) {
    if (!has_temporal_operand(call))
        return false;
    Argument *left = &call->arguments[0], *right = &call->arguments[1];
    if (!bind_move(call, left, right) && !bind_move(call, right, left))
        refuse(arena, call);
    return true;
}

bool time_operators_bind_subtract(Arena *arena, Call *call) {
    if (!has_temporal_operand(call))
        return false;
    Argument *left = &call->arguments[0], *right = &call->arguments[1];
    if (type_is_datetime(left->given) && type_is_datetime(right->given)) {
        left->type = right->type = &type_timestamp;
        return choose_move(call, &type_interval_day_time);
    }
    if (!bind_move(call, left, right))
        refuse(arena, call);
    return true;
}

bool time_operators_bind_negate(Arena *arena, Call *call) {
    if (!has_temporal_operand(call))
        return false;
    Argument *operand = &call->arguments[0];
    if (!type_is_interval(operand->given))
        fail_at(call->span, ERROR_ARGUMENT_TYPE, "cannot negate a %s" HINT "only numbers and intervals have opposites",
                type_name(arena, operand->given));
    operand->type = operand->given;
    return choose(call, operand->type, negate);
}
