#include "engine/functions/text/printf_time.h"

#include "values/letter_case.h"
#include "values/time/date_pattern.h"

// SimpleDateFormat's patterns, by the letter after the t.
static const char *const patterns[] = {
    ['H'] = "HH",
    ['I'] = "hh",
    ['k'] = "H",
    ['l'] = "h",
    ['M'] = "mm",
    ['S'] = "ss",
    ['L'] = "SSS",
    ['N'] = "SSS000000",
    ['p'] = "a",
    ['z'] = "Z",
    ['Z'] = "z",
    ['B'] = "MMMM",
    ['b'] = "MMM",
    ['h'] = "MMM",
    ['A'] = "EEEE",
    ['a'] = "EEE",
    ['C'] = "yyyy",
    ['Y'] = "yyyy",
    ['y'] = "yy",
    ['j'] = "DDD",
    ['m'] = "MM",
    ['d'] = "dd",
    ['e'] = "d",
    ['R'] = "HH:mm",
    ['T'] = "HH:mm:ss",
    ['r'] = "hh:mm:ss a",
    ['D'] = "MM/dd/yy",
    ['F'] = "yyyy-MM-dd",
    ['c'] = "EEE MMM dd HH:mm:ss z yyyy",
};

Text printf_time(Arena *arena, char letter, Wide time, const TimeZone *zone) {
    Buffer out = {.arena = arena};
    if (letter == 's' || letter == 'Q') {
        Wide instant = time_zone_timestamp_to_instant(zone, time);
        buffer_format(&out, "%lld", (long long)(instant / (letter == 's' ? NANOS_PER_SECOND : NANOS_PER_MILLISECOND)));
        return buffer_text(&out);
    }
    size_t index = (unsigned char)letter;
    if (index >= COUNT_OF(patterns) || !patterns[index])
        return (Text){0};
    date_pattern_format(&out, date_pattern_compile(arena, text_of(patterns[index])), time, zone);
    if (letter == 'C')
        out.length -= strlen("yy");
    return letter == 'p' ? utf8_lower(arena, buffer_text(&out)) : buffer_text(&out);
}
