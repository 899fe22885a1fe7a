#include "engine/functions/time/date_arguments.h"

#include "common/text_map.h"
#include "values/cast.h"
#include "values/number_scan.h"
#include "values/time/date_text.h"

// Enough for a whole yyyyMMdd that was taken for a year.
#define MAX_LOOSE_DAYS ((int64_t)1 << 36)

static bool scan_loose_date(Text rest, CivilDate *civil) {
    return date_pattern_scan_number(&rest, &civil->year) && scan_char(&rest, '-') &&
           date_pattern_scan_number(&rest, &civil->month) && scan_char(&rest, '-') &&
           date_pattern_scan_number(&rest, &civil->day);
}

static bool read_loosely(Text text, int64_t *date) {
    CivilDate civil;
    Text rest = text;
    if (!date_scan(&rest, &civil) && !scan_loose_date(text, &civil))
        return false;
    *date = date_from_civil(civil);
    return *date > -MAX_LOOSE_DAYS && *date < MAX_LOOSE_DAYS;
}

static bool has_iso_time(Text text) {
    const char *letter = memchr(text.data, 'T', text.length);
    return letter && letter > text.data && is_ascii_digit(letter[-1]) &&
           !memchr(text.data, ':', (size_t)(letter - text.data));
}

static bool read_time_alone(const Call *call, Text text, int64_t *date) {
    Wide timestamp;
    if (!cast_time_alone(CAST_RULES(call->environment), text, &timestamp))
        return false;
    *date = timestamp_date(timestamp);
    return true;
}

bool date_of_text(const Call *call, Text text, int64_t *date) {
    const Behaviours *behaviours = &call->environment->behaviours;
    if (behaves(behaviours, BEHAVIOUR_DATE_FUNCTIONS_READ_LOOSELY))
        return read_loosely(text, date);
    if (!date_from_text(behaviour_value(behaviours, BEHAVIOUR_DATE_TEXT), text, date))
        return read_time_alone(call, text, date);
    return !(text.length > strlen("2021-06-12") && call->flags & FUNCTION_READS_BARE_DATES &&
             behaves(behaviours, BEHAVIOUR_BARE_DATES_REFUSE_ISO_TIME) && has_iso_time(text));
}

Vector date_vector(const Invocation *invocation, Vector vector, size_t count) {
    Arena *arena = invocation->arena;
    if (vector.type->layout != LAYOUT_TEXT)
        return cast_vector(arena, vector, count, &type_date, NULL);
    size_t slots = vector.is_constant ? 1 : count;
    Vector dates = vector_new(arena, &type_date, slots);
    dates.is_constant = vector.is_constant;
    for (size_t row = 0; row < slots; row++)
        dates.nulls[row] =
            vector_is_null(&vector, row) || !date_of_text(invocation->call, vector.texts[row], &dates.integers[row]);
    return dates;
}

bool timestamp_argument(const Invocation *invocation, const Value *arguments, size_t index, Wide *timestamp) {
    const Type *type = invocation->call->arguments[index].type;
    if (type->kind == TYPE_TIMESTAMP) {
        *timestamp = arguments[index].wide;
        return true;
    }
    const Behaviours *behaviours = &invocation->call->environment->behaviours;
    if (type->layout == LAYOUT_TEXT &&
        (timestamp_from_text(behaviour_value(behaviours, BEHAVIOUR_DATE_TEXT), arguments[index].text, timestamp) ||
         cast_time_alone(CAST_RULES(invocation->call->environment), arguments[index].text, timestamp)))
        return true;
    int64_t date;
    if (!date_argument(invocation, arguments, index, &date))
        return false;
    *timestamp = timestamp_from_date(date);
    return true;
}

void date_refuse_bare_nulls(Arena *arena, Call *call) {
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].given->kind == TYPE_VOID)
            signature_refuse_argument(arena, call, i, "a value with a type, such as a NULL in a CAST");
}

void date_refuse_nulls_and_instants(Arena *arena, Call *call) {
    date_refuse_bare_nulls(arena, call);
    if (call->arguments[0].given->kind == TYPE_INSTANT)
        signature_refuse_argument(arena, call, 0, "without a time zone, as after a CAST to TIMESTAMP");
}

Value date_unsigned_text_value(Arena *arena, int64_t date) {
    if (date < FIRST_DAY_OF_ERA) {
        CivilDate civil = date_to_civil(date);
        return value_text(text_of(string_format(arena, "%04d-%02d-%02d", 1 - civil.year, civil.month, civil.day)));
    }
    char *text = arena_alloc(arena, DATE_TEXT_SIZE);
    size_t length = date_format(text, date);
    return value_text(text_from((Text){text, length}, text[0] == '+'));
}

Value date_text_value(const Invocation *invocation, int64_t date) {
    enum { END_OF_9999 = 2932896 };
    const Call *call = invocation->call;
    if ((date > END_OF_9999 && call_behaves(call, BEHAVIOUR_LONG_YEARS_HAVE_A_SIGN)) ||
        (date < FIRST_DAY_OF_ERA && !call_behaves(call, BEHAVIOUR_DATES_HAVE_ERAS)))
        return cast_value(invocation->arena, value_integer(date), &type_date, &type_string, NULL);
    return date_unsigned_text_value(invocation->arena, date);
}

const TimeZone *date_pattern_zone(const Call *call) {
    return call_behaves(call, BEHAVIOUR_EPOCH_FUNCTIONS_IN_UTC) ? NULL : call->environment->zone;
}

Wide timestamp_to_days(const Call *call, Wide timestamp) {
    int64_t date = timestamp_date(timestamp);
    return timestamp + timestamp_from_date(date_to_days(call, date) - date);
}

Wide timestamp_of_days(const Call *call, Wide timestamp) {
    int64_t days = timestamp_date(timestamp);
    return timestamp + timestamp_from_date(date_of_days(call, days) - days);
}

Value date_formatted_value(const Invocation *invocation, const DatePattern *pattern, Wide timestamp,
                           const TimeZone *zone) {
    if (!pattern)
        return value_null();
    Buffer text = {.arena = invocation->arena};
    date_pattern_format(&text, pattern, timestamp, zone);
    return value_text(buffer_text(&text));
}

const void *date_prepare_pattern(Arena *arena, Text text) {
    return date_pattern_compile(arena, text);
}

// Tells "prepared, and it is NULL" from "not prepared".
typedef struct Prepared {
    const void *result;
} Prepared;

void date_prepare(Arena *arena, Call *call, Text text, TextPreparer *prepare) {
    call->prepared = MAKE(arena, Prepared, prepare(arena, text));
}

bool date_prepare_constant(Arena *arena, Call *call, size_t index, TextPreparer *prepare) {
    const Value *constant = index < call->argument_count ? call->arguments[index].constant : NULL;
    if (!constant || constant->is_null)
        return true;
    date_prepare(arena, call, constant->text, prepare);
    return ((const Prepared *)call->prepared)->result;
}

const void *date_prepared(Invocation *invocation, Text text, TextPreparer *prepare) {
    const Prepared *prepared = invocation->call->prepared;
    if (prepared)
        return prepared->result;
    Arena *arena = invocation->lasting_arena;
    if (!invocation->state)
        invocation->state = NEW(arena, TextMap);
    Prepared *found = text_map_get(invocation->state, text);
    if (!found) {
        found = MAKE(arena, Prepared, prepare(arena, text));
        text_map_put(arena, invocation->state, text, found);
    }
    return found->result;
}
