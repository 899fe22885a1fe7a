// Java's date patterns, such as "yyyy-MM-dd HH:mm:ss", in the American locale: SimpleDateFormat's, and the modern ones
// of DateTimeFormatter. A pattern is compiled once into fields and literal text; date_pattern_format.c writes with it,
// and date_pattern_parse.c or date_pattern_modern.c reads with it.
#pragma once

#include "values/time/time_zone.h"
#include "values/time/timestamp.h"

typedef struct DatePatternPart {
    char letter;  // '\0' for literal text
    size_t count; // how often the letter is repeated
    Text literal;
    bool is_modern;
    size_t width; // to which blanks pad it, after `p`
} DatePatternPart;

typedef LIST(DatePatternPart) DatePattern;

// NULL if Java refuses the pattern: it has an unknown letter, or a quote that is not closed. Copies the text.
const DatePattern *date_pattern_compile(Arena *arena, Text text);

// The same for a modern pattern, in which `[` and `]` are parts too. Of letters that mean the same, it keeps one.
const DatePattern *date_pattern_compile_modern(Arena *arena, Text text);

// The first step of both, in which any letter and any of `signs` is a field. NULL if a quote is not closed.
DatePattern *date_pattern_split(Arena *arena, Text text, const char *signs);

// Writes a wall-clock time. The zone serves only the letters that show it. SimpleDateFormat names the days before
// October 1582 by the Julian calendar.
void date_pattern_format(Buffer *out, const DatePattern *pattern, Wide timestamp, const TimeZone *zone);

// Reads as leniently as Java: fields out of range carry over, and text after the pattern's end is ignored. The zone
// applies unless the text has its own. A year of two digits is put within 80 years before and 20 after `now`.
// A zone's name that `local` has is taken for that, as CST is in China. Both instants are nanoseconds since the epoch.
bool date_pattern_parse(const DatePattern *pattern, Text text, const TimeZone *zone, const TimeZone *local, Wide now,
                        Wide *instant);

// Reads with a modern pattern, which must match all of the text and give a whole date. The instant is in seconds.
bool date_pattern_parse_modern(Arena *arena, const DatePattern *pattern, Text text, const TimeZone *zone,
                               int64_t *instant);

// Takes what z, Z or X stands for from the front of `rest`, as seconds east of UTC.
bool date_pattern_scan_zone(Text *rest, const DatePatternPart *part, int *offset);

// Takes a numeric field from the front of `rest`: blanks, perhaps a minus, and any number of digits.
bool date_pattern_scan_number(Text *rest, int *number);

// The value of a modern pattern's letter on a day.
int64_t date_pattern_field(char letter, int64_t date);

// The name that G, Q, M, L, E, a or B gives to a value, at the part's length.
Text date_pattern_name(const DatePatternPart *part, int value);

// January is 1, and so is Monday.
Text date_month_name(int month);
Text date_weekday_name(int weekday);

enum { DATE_SHORT_NAME_LENGTH = 3 };

// The values of B.
typedef enum DayPeriod { DAY_MIDNIGHT, DAY_NOON, DAY_MORNING, DAY_AFTERNOON, DAY_EVENING, DAY_NIGHT } DayPeriod;

DayPeriod date_pattern_period(TimeOfDay time);

// The Sunday on or before a date. Patterns count weeks from Sunday, and the week that holds a 1st is the first.
static inline int64_t date_week_start(int64_t date) {
    return date - date_weekday(date) % DAYS_PER_WEEK;
}
