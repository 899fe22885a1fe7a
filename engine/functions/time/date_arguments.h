// How the date functions read their arguments, each of which may be a date, a timestamp or text.
#pragma once

#include "engine/functions/kernel.h"
#include "values/time/date_pattern.h"

// Before this date, a zone may differ from its local mean time.
enum { START_OF_1901 = -25202 };

// Reads text as this call does, which in some versions is not as CAST does.
bool date_of_text(const Call *call, Text text, int64_t *date);

// Each takes an argument that is not NULL, and returns false for text that is not a date.
static inline bool date_argument(const Invocation *invocation, const Value *arguments, size_t index, int64_t *date) {
    const Type *type = invocation->call->arguments[index].type;
    if (type->layout == LAYOUT_TEXT)
        return date_of_text(invocation->call, arguments[index].text, date);
    *date = type->kind == TYPE_DATE ? arguments[index].integer : timestamp_date(arguments[index].wide);
    return true;
}

// The same for a whole vector. Gives a DATE vector, which is constant if this one is.
Vector date_vector(const Invocation *invocation, Vector vector, size_t count);

// Text without a whole time of day is at midnight.
bool timestamp_argument(const Invocation *invocation, const Value *arguments, size_t index, Wide *timestamp);

// A `bind` for the functions to which Hive will not pass a NULL that has no type.
void date_refuse_bare_nulls(Arena *arena, Call *call);

// Some do not take a TIMESTAMP WITH LOCAL TIME ZONE either.
void date_refuse_nulls_and_instants(Arena *arena, Call *call);

// From a date to the days since 1970, and back. They differ only where old dates are Julian.
static inline int64_t date_to_days(const Call *call, int64_t date) {
    return date < FIRST_GREGORIAN_DAY && call_behaves(call, BEHAVIOUR_OLD_DATES_ARE_JULIAN) ? date_to_hybrid(date)
                                                                                            : date;
}

static inline int64_t date_of_days(const Call *call, int64_t days) {
    return days < FIRST_GREGORIAN_DAY && call_behaves(call, BEHAVIOUR_OLD_DATES_ARE_JULIAN) ? date_from_hybrid(days)
                                                                                            : days;
}

// The date as `year`, `month` and `day` see it.
static inline int64_t date_as_named(const Call *call, int64_t date) {
    return date < FIRST_GREGORIAN_DAY && call_behaves(call, BEHAVIOUR_OLD_DATES_GET_JULIAN_NAMES)
               ? date_from_hybrid(date)
               : date;
}

// Whether `weekofyear` and `add_months` work in the calendar that is Julian before October 1582.
static inline bool date_is_hybrid(const Call *call, int64_t date) {
    enum { START_OF_1583 = -141349 };
    return date < START_OF_1583 && (call_behaves(call, BEHAVIOUR_OLD_DATES_ARE_JULIAN) ||
                                    call_behaves(call, BEHAVIOUR_OLD_DATES_GET_JULIAN_NAMES));
}

// The date as Hive would print it. A DATE is turned so only if it comes of text before the year 1, such as 0000-00-00.
static inline int64_t date_as_result(const Call *call, int64_t date) {
    return date < FIRST_DAY_OF_ERA && call_behaves(call, BEHAVIOUR_DATES_HAVE_ERAS) ? date_without_era(date) : date;
}

// date_to_days and date_of_days for a timestamp.
Wide timestamp_to_days(const Call *call, Wide timestamp);
Wide timestamp_of_days(const Call *call, Wide timestamp);

// A date as a STRING, which several functions return. The second never writes a sign before the year.
Value date_text_value(const Invocation *invocation, int64_t date);
Value date_unsigned_text_value(Arena *arena, int64_t date);

// The zone in which patterns and epochs are worked out.
const TimeZone *date_pattern_zone(const Call *call);

// NULL if the pattern is.
Value date_formatted_value(const Invocation *invocation, const DatePattern *pattern, Wide timestamp,
                           const TimeZone *zone);

// Makes something costly of a text: a compiled pattern, or a time zone. It may give NULL.
typedef const void *TextPreparer(Arena *arena, Text text);

// Gives a DatePattern of SimpleDateFormat.
const void *date_prepare_pattern(Arena *arena, Text text);

// For `bind`: each prepares one text for all the rows, the second if the argument at `index` is there and constant.
void date_prepare(Arena *arena, Call *call, Text text, TextPreparer *prepare);
// Returns false if the argument is a constant of which `prepare` makes nothing.
bool date_prepare_constant(Arena *arena, Call *call, size_t index, TextPreparer *prepare);

// For a kernel: what `bind` prepared, or else what `prepare` makes of this row's text, once for each distinct text.
const void *date_prepared(Invocation *invocation, Text text, TextPreparer *prepare);
