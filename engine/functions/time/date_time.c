// The clock, Unix time, patterns and time zones.
#include "engine/functions/time/date_arguments.h"
#include "values/cast.h"
#include "values/time/date_text.h"

#define DEFAULT_PATTERN "yyyy-MM-dd HH:mm:ss"

static const TimeZone *local_zone(const Invocation *invocation) {
    return invocation->call->environment->zone;
}

static Value current_timestamp(Invocation *invocation, const Value *arguments) {
    (void)arguments;
    Wide now = environment_now(invocation->call->environment);
    // Hive's clock has milliseconds.
    return value_wide(
        time_zone_timestamp_to_wall(local_zone(invocation), now - timestamp_nanos(now) % NANOS_PER_MILLISECOND));
}

static Value current_date(Invocation *invocation, const Value *arguments) {
    return value_integer(timestamp_date(current_timestamp(invocation, arguments).wide));
}

static const void *prepare_modern_pattern(Arena *arena, Text text) {
    return date_pattern_compile_modern(arena, text);
}

static TextPreparer *pattern_preparer(const Call *call) {
    return call_behaves(call, BEHAVIOUR_MODERN_DATE_PATTERNS) ? prepare_modern_pattern : date_prepare_pattern;
}

static const TimeZone *pattern_zone(const Call *call) {
    const TimeZone *zone = date_pattern_zone(call);
    return zone && call_behaves(call, BEHAVIOUR_MODERN_DATE_PATTERNS) ? time_zone_with_mean_time(zone) : zone;
}

static void bind_pattern(Arena *arena, Call *call) {
    if (call->argument_count < 2)
        date_prepare(arena, call, TEXT(DEFAULT_PATTERN), pattern_preparer(call));
    else
        date_prepare_constant(arena, call, 1, pattern_preparer(call));
}

static void bind_typed_pattern(Arena *arena, Call *call) {
    date_refuse_bare_nulls(arena, call);
    bind_pattern(arena, call);
}

static void bind_date_format(Arena *arena, Call *call) {
    date_refuse_bare_nulls(arena, call);
    if (!date_prepare_constant(arena, call, 1, pattern_preparer(call)))
        call->unknown_option = GIVES_ONLY_NULL "; letters that are no field go between single quotes";
}

static bool reads_zone(Arena *arena, const Call *call) {
    const Text *text = call_option(call);
    const DatePattern *pattern = text ? date_pattern_split(arena, *text, "") : NULL;
    for (size_t i = 0; pattern && i < pattern->count; i++)
        if (pattern->items[i].letter && strchr("zZX", pattern->items[i].letter))
            return true;
    return false;
}

static void bind_unix_timestamp(Arena *arena, Call *call) {
    bind_typed_pattern(arena, call);
    if (call->argument_count > 0 && call->arguments[0].type->kind != TYPE_INSTANT && !reads_zone(arena, call))
        call->flags |= FUNCTION_GIVES_EPOCH;
}

// The pattern of a function that fails on a bad one.
static const DatePattern *required_pattern(Invocation *invocation, const Value *arguments) {
    Text text = invocation->call->argument_count < 2 ? TEXT(DEFAULT_PATTERN) : arguments[1].text;
    const DatePattern *pattern = date_prepared(invocation, text, pattern_preparer(invocation->call));
    if (!pattern)
        fail_at(invocation->call->arguments[1].span, ERROR_PATTERN,
                "'%.*s' is not a date pattern" HINT
                "put other letters between single quotes, as in \"yyyy-MM-dd'T'HH\"",
                TEXT_ARGS(text));
    return pattern;
}

static Value format_with_pattern(Invocation *invocation, const Value *arguments) {
    Wide timestamp;
    if (!timestamp_argument(invocation, arguments, 0, &timestamp))
        return value_null();
    return date_formatted_value(invocation,
                                date_prepared(invocation, arguments[1].text, pattern_preparer(invocation->call)),
                                timestamp_to_days(invocation->call, timestamp), pattern_zone(invocation->call));
}

static Value from_unixtime(Invocation *invocation, const Value *arguments) {
    if (invocation->call->argument_count > 1 && arguments[1].text.length == 0)
        behaviour_require(&invocation->call->environment->behaviours, BEHAVIOUR_EMPTY_EPOCH_PATTERN,
                          invocation->call->span);
    // Hive counts milliseconds in 64 bits, which wrap.
    int64_t milliseconds = (int64_t)((uint64_t)arguments[0].integer * (NANOS_PER_SECOND / NANOS_PER_MILLISECOND));
    Wide wall = time_zone_timestamp_to_wall(pattern_zone(invocation->call), (Wide)milliseconds * NANOS_PER_MILLISECOND);
    return date_formatted_value(invocation, required_pattern(invocation, arguments), wall,
                                pattern_zone(invocation->call));
}

static Value modern_unix_timestamp(Invocation *invocation, const Value *arguments) {
    const TimeZone *zone = pattern_zone(invocation->call);
    if (invocation->call->argument_count == 1) {
        Wide time;
        return timestamp_from_exact_text(arguments[0].text, &time)
                   ? value_integer(time_zone_to_first_instant(zone, timestamp_seconds(time)))
                   : value_null();
    }
    const DatePattern *pattern = date_prepared(invocation, arguments[1].text, prepare_modern_pattern);
    int64_t instant;
    return pattern && date_pattern_parse_modern(invocation->arena, pattern, arguments[0].text, zone, &instant)
               ? value_integer(instant)
               : value_null();
}

static Value unix_timestamp(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    Wide now = environment_now(call->environment), time;
    if (call->argument_count == 0)
        return value_integer(timestamp_seconds(now));
    if (call->arguments[0].type->kind == TYPE_INSTANT)
        return value_integer(timestamp_seconds(arguments[0].wide));
    if (call->arguments[0].type->layout != LAYOUT_TEXT) {
        timestamp_argument(invocation, arguments, 0, &time);
        time = cast_wall_to_instant(pattern_zone(call), timestamp_to_days(call, time), &call->environment->behaviours);
        int64_t down = timestamp_seconds(time), up = timestamp_seconds_toward_zero(time);
        return value_integer(up != down && call_behaves(call, BEHAVIOUR_EPOCHS_ROUND_TOWARD_ZERO) ? up : down);
    }
    if (call_behaves(call, BEHAVIOUR_MODERN_DATE_PATTERNS))
        return modern_unix_timestamp(invocation, arguments);
    if (!date_pattern_parse(required_pattern(invocation, arguments), arguments[0].text, pattern_zone(call),
                            local_zone(invocation), now, &time))
        return value_null();
    int64_t date = timestamp_date(time_zone_timestamp_to_wall(pattern_zone(call), time));
    time += timestamp_from_date(date_to_hybrid(date) - date);
    return value_integer(timestamp_seconds_toward_zero(time));
}

// As in Java, an unknown zone is UTC.
static const void *prepare_zone(Arena *arena, Text name) {
    return time_zone_load(arena, name);
}

static const void *prepare_modern_zone(Arena *arena, Text name) {
    const TimeZone *zone = time_zone_load_either(arena, name);
    if (!zone)
        fail(ERROR_ARGUMENT_VALUE, "'%.*s' is not a time zone" HINT "write one like Asia/Shanghai or +08:00",
             TEXT_ARGS(name));
    return zone;
}

static void bind_zone(Arena *arena, Call *call) {
    bool is_known = date_prepare_constant(arena, call, 1, prepare_zone);
    const Text *name = call_option(call);
    bool is_known_to_all = is_known && (!name || time_zone_load_either(arena, *name));
    if (!is_known_to_all && call_behaves(call, BEHAVIOUR_ZONE_NAMES_ARE_MODERN))
        call->prepared = NULL;
    else if (!is_known)
        call->unknown_option = "so it takes UTC; zones are written like Asia/Shanghai or GMT+8";
}

static const TimeZone *named_zone(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    bool is_modern = !call->prepared && call_behaves(call, BEHAVIOUR_ZONE_NAMES_ARE_MODERN);
    const TimeZone *zone = date_prepared(invocation, arguments[1].text, is_modern ? prepare_modern_zone : prepare_zone);
    bool is_old = arguments[0].wide < timestamp_from_date(START_OF_1901);
    return is_old && call_behaves(call, BEHAVIOUR_ZONES_HAVE_MEAN_TIME) ? time_zone_with_mean_time(zone) : zone;
}

static Value from_utc_timestamp(Invocation *invocation, const Value *arguments) {
    return value_wide(time_zone_timestamp_to_wall(named_zone(invocation, arguments), arguments[0].wide));
}

static Value to_utc_timestamp(Invocation *invocation, const Value *arguments) {
    const Behaviours *behaviours = &invocation->call->environment->behaviours;
    return value_wide(cast_wall_to_instant(named_zone(invocation, arguments), arguments[0].wide, behaviours));
}

static Value to_epoch_milli(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    Wide time = arguments[0].wide;
    return value_integer((int64_t)((time - timestamp_nanos(time) % NANOS_PER_MILLISECOND) / NANOS_PER_MILLISECOND));
}

#define UNIX_TIMESTAMP_FORMS "text|date|timestamp|timestamplocaltz time, [text pattern] -> bigint"

static const Function functions[] = {
    {"current_date", .flags = FUNCTION_READS_CLOCK, .signature = "-> date",
     .help = "The date when the statement began. --now sets it.",
     .example = "current_date = to_date(current_timestamp)", .result = "true", .row = current_date},
    {"current_timestamp", .flags = FUNCTION_READS_CLOCK, .signature = "-> timestamp",
     .help = "The time when the statement began. --now sets it.", .example = "current_timestamp = current_timestamp()",
     .result = "true", .row = current_timestamp},
    {"date_format", .date_count = 1, .pattern = PATTERN_DATE,
     .signature = "text|date|timestamp time, constant text pattern -> string",
     .help = "Writes a time with a pattern of Java's SimpleDateFormat. yyyy is the year, but YYYY the year that the "
             "week belongs to; MM is the month, and mm the minute. A bad pattern gives NULL.",
     .example = "date_format('2021-06-12', 'EEE d MMM yyyy')", .result = "Sat 12 Jun 2021", .bind = bind_date_format,
     .row = format_with_pattern},
    {"from_unixtime", .flags = FUNCTION_TAKES_EPOCH, .pattern = PATTERN_DATE,
     .signature = "bigint seconds, [string pattern] -> string",
     .help = "Writes the time in UTC that is so many seconds after 1970 began. The pattern is as in date_format, "
             "and by default " DEFAULT_PATTERN ".",
     .example = "from_unixtime(1623486615)", .result = "2021-06-12 08:30:15", .bind = bind_pattern,
     .row = from_unixtime},
    {"unix_timestamp", .takes_apart = TAKES_TIME, .flags = FUNCTION_READS_CLOCK | FUNCTION_PARSES_TIME,
     .pattern = PATTERN_DATE, .signature = "-> bigint\n" UNIX_TIMESTAMP_FORMS,
     .help = "The seconds from the start of 1970 to a time in UTC, or to now. Text is read with a pattern as in "
             "date_format, by default " DEFAULT_PATTERN ", and gives NULL if it does not fit.",
     .example = "unix_timestamp('12/06/2021 +0800', 'dd/MM/yyyy Z')", .result = "1623427200",
     .bind = bind_unix_timestamp, .row = unix_timestamp},
    {"to_unix_timestamp", .takes_apart = TAKES_TIME, .flags = FUNCTION_PARSES_TIME, .pattern = PATTERN_DATE,
     .signature = UNIX_TIMESTAMP_FORMS, .help = "The same as unix_timestamp, but the time must be given.",
     .example = "to_unix_timestamp('1970-01-02 UTC', 'yyyy-MM-dd z')", .result = "86400", .bind = bind_unix_timestamp,
     .row = unix_timestamp},
    {"to_epoch_milli", .signature = "timestamp|timestamplocaltz time -> bigint",
     .help = "The milliseconds since 1970 began. A time without a zone is in UTC.",
     .example = "to_epoch_milli(timestamplocaltz '1970-01-01 08:00:01.5 Asia/Shanghai')", .result = "1500",
     .row = to_epoch_milli},
    {"from_utc_timestamp", .signature = "primitive time as timestamp, primitive zone as string -> timestamp",
     .help = "What the zone's clocks show at a time in UTC. A zone is like 'Asia/Shanghai', 'GMT+8' or 'PST'; an "
             "unknown one is UTC.",
     .example = "from_utc_timestamp('2021-06-12 00:00:00', 'Asia/Shanghai')", .result = "2021-06-12 08:00:00",
     .bind = bind_zone, .row = from_utc_timestamp},
    {"to_utc_timestamp", .signature = "primitive time as timestamp, primitive zone as string -> timestamp",
     .help = "The time in UTC at which the zone's clocks show this time.",
     .example = "to_utc_timestamp('2021-06-12 08:00:00', 'GMT+8')", .result = "2021-06-12 00:00:00", .bind = bind_zone,
     .row = to_utc_timestamp},
};

const FunctionFamily date_time_functions = {"The clock, patterns and time zones", functions, COUNT_OF(functions)};
