// The SerDe property timestamp.formats: further ways in which a text table may spell its timestamps.
#pragma once

#include "values/time/date_pattern.h"
#include "versions/behaviour.h"

typedef struct TimestampFormat {
    // Joda-Time's and DateTimeFormatter's, without the fraction. One may be NULL; both are for "millis", a count since
    // 1970.
    const DatePattern *pattern, *modern;
    size_t fraction_digits; // SIZE_MAX if the text may have any number, or none
} TimestampFormat;

typedef LIST(TimestampFormat) TimestampFormats;

// From a comma-separated list, in which a comma of a pattern is written "\,". NULL gives none.
TimestampFormats timestamp_formats_compile(Arena *arena, const char *list);

// By the first format that fits the whole text; NULL if none does. `behaviours` may be NULL.
Value timestamp_formats_read(TimestampFormats formats, const Behaviours *behaviours, Arena *arena, Text text);
