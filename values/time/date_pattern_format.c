// Writing a time with a pattern.
#include <stdlib.h>

#include "common/word_set.h"
#include "values/number_text.h"
#include "values/time/date_pattern.h"
#include "values/time/zone_names.h"

enum { HALF_DAY = HOURS_PER_DAY / 2, JULIAN_DAY_OF_EPOCH = 40587 };

typedef struct Moment {
    Wide timestamp;
    int64_t days;
    bool is_hybrid; // see date_from_hybrid
    int weekday;
    CivilDate civil;
    TimeOfDay time;
    const TimeZone *zone;
} Moment;

static int64_t first_day(const Moment *moment, int year, int month) {
    int64_t date = date_from_civil((CivilDate){year, month, 1});
    return moment->is_hybrid ? date_to_hybrid(date) : date;
}

// A week belongs to the year of its Saturday.
static int week_year(const Moment *moment) {
    int64_t saturday = date_week_start(moment->days) + DAYS_PER_WEEK - 1;
    return date_to_civil(moment->is_hybrid ? date_from_hybrid(saturday) : saturday).year;
}

static int64_t week_number(const Moment *moment, int year, int month) {
    return (moment->days - date_week_start(first_day(moment, year, month))) / DAYS_PER_WEEK + 1;
}

static int64_t nanos_of_day(const Moment *moment) {
    return (int64_t)(moment->timestamp - timestamp_from_date(timestamp_date(moment->timestamp)));
}

DayPeriod date_pattern_period(TimeOfDay time) {
    enum { MORNING_HOUR = 6, EVENING_HOUR = 18, NIGHT_HOUR = 21 };
    if (time.hour % HALF_DAY == 0 && time.minute == 0)
        return time.hour == 0 ? DAY_MIDNIGHT : DAY_NOON;
    if (time.hour < MORNING_HOUR || time.hour >= NIGHT_HOUR)
        return DAY_NIGHT;
    return time.hour < HALF_DAY ? DAY_MORNING : time.hour < EVENING_HOUR ? DAY_AFTERNOON : DAY_EVENING;
}

// By DateTimeFormatter's letters. There is no year 0 of an era: before 1 AD comes 1 BC.
static int64_t modern_field(char letter, const Moment *moment) {
    CivilDate civil = moment->civil;
    TimeOfDay time = moment->time;
    switch (letter) {
    case 'G': return civil.year > 0;
    case 'y': return civil.year > 0 ? civil.year : 1 - (int64_t)civil.year;
    case 'u': return civil.year;
    case 'Y': return week_year(moment);
    case 'Q': return (civil.month + 2) / 3;
    case 'M': return civil.month;
    case 'w': return week_number(moment, week_year(moment), 1);
    case 'W': return week_number(moment, civil.year, civil.month);
    case 'd': return civil.day;
    case 'D': return moment->days - first_day(moment, civil.year, 1) + 1;
    case 'g': return moment->days + JULIAN_DAY_OF_EPOCH;
    case 'F': return (civil.day - 1) % DAYS_PER_WEEK + 1;
    case 'E': return moment->weekday;
    case 'e': return moment->weekday % DAYS_PER_WEEK + 1;
    case 'a': return time.hour >= HALF_DAY;
    case 'B': return date_pattern_period(time);
    case 'H': return time.hour;
    case 'k': return time.hour == 0 ? HOURS_PER_DAY : time.hour;
    case 'K': return time.hour % HALF_DAY;
    case 'h': return (time.hour + HALF_DAY - 1) % HALF_DAY + 1;
    case 'm': return time.minute;
    case 's': return time.second;
    case 'A': return nanos_of_day(moment) / NANOS_PER_MILLISECOND;
    case 'N': return nanos_of_day(moment);
    default: return time.nanos;
    }
}

static int64_t simple_field(char letter, const Moment *moment) {
    switch (letter) {
    case 'L': return moment->civil.month;
    case 'F': return (moment->civil.day - 1) / DAYS_PER_WEEK + 1;
    case 'u': return moment->weekday;
    case 'S': return moment->time.nanos / NANOS_PER_MILLISECOND;
    default: return modern_field(letter, moment);
    }
}

int64_t date_pattern_field(char letter, int64_t date) {
    return modern_field(letter, &(Moment){.days = date, .weekday = date_weekday(date), .civil = date_to_civil(date)});
}

static void add_number(Buffer *out, const DatePatternPart *part, int64_t number) {
    char digits[NUMBER_TEXT_SIZE];
    bool is_year = part->letter == 'y' || part->letter == 'Y' || (part->letter == 'u' && part->is_modern);
    bool is_short_year = is_year && part->count == 2;
    size_t length = number_format_integer(digits, is_short_year ? llabs(number) % 100 : llabs(number));
    if (number < 0 && !is_short_year)
        buffer_add_char(out, '-');
    else if (is_year && part->is_modern && part->count > DATE_SHORT_NAME_LENGTH && length > part->count)
        buffer_add_char(out, '+');
    for (size_t width = part->count; width > length; width--)
        buffer_add_char(out, '0');
    buffer_add(out, (Text){digits, length});
}

static void add_fraction(Buffer *out, int nanos, size_t letters) {
    char digits[NANOS_DIGITS];
    number_format_digits(digits, (uint64_t)nanos, NANOS_DIGITS);
    buffer_add(out, (Text){digits, letters});
}

// As X, XX and XXX write it, and with seconds from XXXX on.
static void add_offset(Buffer *out, int offset, size_t letters, bool keeps_minutes) {
    int minutes = abs(offset) / SECONDS_PER_MINUTE, seconds = abs(offset) % SECONDS_PER_MINUTE;
    const char *colon = letters > 1 && letters % 2 == 1 ? ":" : "";
    buffer_format(out, "%c%02d", offset < 0 ? '-' : '+', minutes / MINUTES_PER_HOUR);
    if (letters > 1 || (keeps_minutes && minutes % MINUTES_PER_HOUR != 0))
        buffer_format(out, "%s%02d", colon, minutes % MINUTES_PER_HOUR);
    if (letters > DATE_SHORT_NAME_LENGTH && seconds != 0)
        buffer_format(out, "%s%02d", colon, seconds);
}

// GMT+8, or in full GMT+08:00.
static void add_gmt_offset(Buffer *out, int offset, bool is_full) {
    int minutes = abs(offset) / SECONDS_PER_MINUTE;
    buffer_add_string(out, "GMT");
    if (offset != 0)
        buffer_format(out, "%c%0*d", offset < 0 ? '-' : '+', is_full ? 2 : 1, minutes / MINUTES_PER_HOUR);
    if (offset != 0 && (is_full || abs(offset) % SECONDS_PER_HOUR != 0))
        buffer_format(out, ":%02d", minutes % MINUTES_PER_HOUR);
    if (offset % SECONDS_PER_MINUTE != 0)
        buffer_format(out, ":%02d", abs(offset) % SECONDS_PER_MINUTE);
}

// "Eastern Time" or "ET": the long name without its season. A zone that has no seasons keeps its names.
static void add_generic_name(Buffer *out, ZonePeriod period, bool is_long) {
    Text name = zone_long_name(period.abbreviation, period.offset);
    size_t start = out->length;
    bool has_season = false;
    for (Text rest = name; rest.data;) {
        Text word = text_cut(&rest, ' ');
        if (word_set_has("Standard Daylight Summer", word))
            has_season = true;
        else if (is_long)
            buffer_format(out, "%.*s%s", TEXT_ARGS(word), rest.data ? " " : "");
        else
            buffer_add(out, text_slice(word, 0, word.length > 0));
    }
    if (!has_season && !is_long) {
        out->length = start;
        buffer_add(out, period.abbreviation);
    }
}

static void add_zone(Buffer *out, const DatePatternPart *part, const Moment *moment) {
    int64_t wall = timestamp_seconds(moment->timestamp);
    ZonePeriod period = time_zone_period(
        moment->zone, (part->is_modern ? time_zone_to_first_instant : time_zone_to_instant)(moment->zone, wall));
    bool is_long = part->count > DATE_SHORT_NAME_LENGTH;
    // Java has no name for local mean time, and gives the zone's usual one.
    if (strchr("zv", part->letter) && text_equal(period.abbreviation, TEXT("LMT")))
        period = time_zone_period(moment->zone, 0);
    if (part->letter == 'z')
        buffer_add(out, is_long ? zone_long_name(period.abbreviation, period.offset) : period.abbreviation);
    else if (part->letter == 'v')
        add_generic_name(out, period, is_long);
    else if (part->letter == 'O')
        add_gmt_offset(out, period.offset, is_long);
    else if (part->letter == 'X' && period.offset == 0)
        buffer_add_char(out, 'Z');
    else
        add_offset(out, period.offset, part->letter == 'Z' ? 2 : part->count, part->is_modern);
}

static void add_field(Buffer *out, const DatePatternPart *part, const Moment *moment) {
    int64_t value = (part->is_modern ? modern_field : simple_field)(part->letter, moment);
    switch (part->letter) {
    case 'M':
    case 'L':
    case 'Q':
        if (part->count < DATE_SHORT_NAME_LENGTH)
            break;
        // fall through
    case 'G':
    case 'E':
    case 'B':
    case 'a': buffer_add(out, date_pattern_name(part, (int)value)); return;
    default: break;
    }
    if (part->letter == 'S' && part->is_modern)
        add_fraction(out, (int)value, part->count);
    else
        add_number(out, part, value);
}

static void add_part(Buffer *out, const DatePatternPart *part, const Moment *moment) {
    switch (part->letter) {
    case '\0': buffer_add(out, part->literal); break;
    case '[':
    case ']': break;
    case 'V': buffer_add(out, time_zone_name(moment->zone)); break;
    case 'v':
    case 'z':
    case 'Z':
    case 'O':
    case 'X':
    case 'x': add_zone(out, part, moment); break;
    default: add_field(out, part, moment); break;
    }
}

// Puts blanks before what has been written from `start` on.
static void pad(Buffer *out, size_t start, size_t width) {
    size_t length = out->length - start;
    if (length >= width)
        return;
    buffer_add_repeated(out, ' ', width - length);
    memmove(out->data + start + width - length, out->data + start, length);
    memset(out->data + start, ' ', width - length);
}

void date_pattern_format(Buffer *out, const DatePattern *pattern, Wide timestamp, const TimeZone *zone) {
    int64_t days = timestamp_date(timestamp);
    bool is_hybrid = pattern->count == 0 || !pattern->items[0].is_modern;
    CivilDate civil = date_to_civil(is_hybrid ? date_from_hybrid(days) : days);
    Moment moment = {timestamp, days, is_hybrid, date_weekday(days), civil, timestamp_time(timestamp), zone};
    LIST_EACH (part, *pattern) {
        size_t start = out->length;
        add_part(out, part, &moment);
        pad(out, start, part->width);
    }
}
