// Timestamps. A timestamp is what a wall clock shows, in no zone, counted in nanoseconds from 1970-01-01 00:00:00.
#pragma once

#include "values/time/calendar.h"
#include "values/value.h"

enum { TIMESTAMP_TEXT_SIZE = 48, SECONDS_PER_MINUTE = 60, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };
enum { MINUTES_PER_HOUR = 60, HOURS_PER_DAY = 24 };
enum { NANOS_PER_MILLISECOND = 1000000, NANOS_PER_SECOND = 1000000000, NANOS_DIGITS = 9 };

#define NANOS_PER_DAY ((int64_t)SECONDS_PER_DAY * NANOS_PER_SECOND)

typedef struct TimeOfDay {
    int hour, minute, second, nanos;
} TimeOfDay;

static inline Wide timestamp_from_date(int64_t date) {
    return (Wide)date * NANOS_PER_DAY;
}

static inline Wide timestamp_from_seconds(int64_t seconds) {
    return (Wide)seconds * NANOS_PER_SECOND;
}

// Fields out of range carry over.
Wide timestamp_from_parts(int64_t date, TimeOfDay time);

// These round down, so the nanoseconds within the second are never negative.
int64_t timestamp_date(Wide timestamp);
int64_t timestamp_seconds(Wide timestamp);
int timestamp_nanos(Wide timestamp);
TimeOfDay timestamp_time(Wide timestamp);

// As Java divides the whole milliseconds.
int64_t timestamp_seconds_toward_zero(Wide timestamp);

// These keep the time of day.
Wide timestamp_add_months(Wide timestamp, int64_t months);
Wide timestamp_from_hybrid(Wide timestamp); // see date_from_hybrid
Wide timestamp_to_hybrid(Wide timestamp);

// Takes "08:00:00" or "8:0:0.5" from the front of `rest`. The fields may be out of range.
bool time_of_day_scan(Text *rest, TimeOfDay *time);
bool time_of_day_is_valid(TimeOfDay time);

// The same after the T of ISO 8601, where the time must be valid, and the seconds may be left out.
bool time_of_day_scan_iso(Text *rest, TimeOfDay *time);

// Reads a timestamp of a file or an option: blanks around it are skipped, a T may stand before the time, and a date
// alone is its midnight.
bool timestamp_parse(Text text, Wide *timestamp);

// Writes up to TIMESTAMP_TEXT_SIZE bytes, with no terminator, and returns the length. A fraction has no trailing zeros.
size_t timestamp_format(char *out, Wide timestamp);
void timestamp_print(Buffer *out, Wide timestamp);
