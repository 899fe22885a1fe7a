// Reading a time with a pattern. Each letter fills a slot, and then the slots are resolved as Java's Calendar does:
// where two of them could decide the same thing, the one that was read later wins.
#include "common/min_max.h"
#include "values/number_scan.h"
#include "values/time/date_pattern.h"

typedef enum Slot {
    SLOT_BEFORE_CHRIST,
    SLOT_YEAR,
    SLOT_WEEK_YEAR,
    SLOT_MONTH,
    SLOT_WEEK_OF_YEAR,
    SLOT_WEEK_OF_MONTH,
    SLOT_DAY_OF_YEAR,
    SLOT_DAY,
    SLOT_WEEKDAY_IN_MONTH, // the 2 of "the second Friday"
    SLOT_WEEKDAY,
    SLOT_AFTERNOON,
    SLOT_HOUR,
    SLOT_HOUR_OF_HALF_DAY,
    SLOT_MINUTE,
    SLOT_SECOND,
    SLOT_MILLISECOND,
    SLOT_OFFSET,
    SLOT_COUNT,
} Slot;

enum { HALF_DAY = HOURS_PER_DAY / 2, CENTURY = 100, TWO_DIGIT_YEARS_BACK = 80, EPOCH_YEAR = 1970 };

typedef struct Reading {
    Text rest;
    int values[SLOT_COUNT];
    int order[SLOT_COUNT]; // 0 for a slot that is empty; else larger for one filled later
    int filled;
    bool has_short_year;
    ZonePeriod local; // whose name Java tries first
} Reading;

static bool fill(Reading *reading, Slot slot, int value) {
    reading->values[slot] = value;
    reading->order[slot] = ++reading->filled;
    return true;
}

static void skip_blanks(Text *rest) {
    while (scan_char(rest, ' ') || scan_char(rest, '\t'))
        continue;
}

bool date_pattern_scan_number(Text *rest, int *number) {
    skip_blanks(rest);
    bool is_negative = scan_char(rest, '-');
    Text digits = scan_digits(rest);
    unsigned magnitude = 0; // wraps, as in Java
    for (size_t i = 0; i < digits.length; i++)
        magnitude = magnitude * 10 + (unsigned)(digits.data[i] - '0');
    *number = (int)(is_negative ? -magnitude : magnitude);
    return digits.length > 0;
}

static bool read_name(Reading *reading, Slot slot, Text (*name_of)(int), int count) {
    for (int i = 1; i <= count; i++)
        if (scan_word(&reading->rest, name_of(i)) ||
            scan_word(&reading->rest, text_slice(name_of(i), 0, DATE_SHORT_NAME_LENGTH)))
            return fill(reading, slot, i);
    return false;
}

static bool read_either(Reading *reading, Slot slot, Text no, Text yes) {
    bool is_yes = scan_word(&reading->rest, yes);
    return (is_yes || scan_word(&reading->rest, no)) && fill(reading, slot, is_yes);
}

// A sign, hours and, unless `separator` is NULL, minutes after it.
static bool read_offset(Reading *reading, const char *separator) {
    Text *rest = &reading->rest;
    bool is_negative = scan_char(rest, '-');
    if (!is_negative && !scan_char(rest, '+'))
        return false;
    int fields[2] = {0, 0};
    for (size_t i = 0; i < (separator ? 2U : 1U); i++) {
        if (i == 1 && !scan_word(rest, text_of(separator)))
            return false;
        Text pair = text_slice(*rest, 0, rest->length < 2 ? 0 : 2);
        if (!scan_number(&pair, 2, 2, &fields[i]))
            return false;
        *rest = text_from(*rest, 2);
    }
    return fields[0] < HOURS_PER_DAY && fields[1] < MINUTES_PER_HOUR &&
           fill(reading, SLOT_OFFSET,
                (is_negative ? -1 : 1) * (fields[0] * SECONDS_PER_HOUR + fields[1] * SECONDS_PER_MINUTE));
}

static bool read_zone(Reading *reading) {
    static const struct {
        const char *name;
        int minutes;
    } names[] = {{"UTC", 0},    {"EST", -300}, {"EDT", -240}, {"CST", -360},  {"CDT", -300},  {"MST", -420},
                 {"MDT", -360}, {"PST", -480}, {"PDT", -420}, {"AKST", -540}, {"AKDT", -480}, {"HST", -600},
                 {"WET", 0},    {"WEST", 60},  {"CET", 60},   {"CEST", 120},  {"EET", 120},   {"EEST", 180},
                 {"IST", 120},  {"MSK", 180},  {"HKT", 480},  {"SGT", 480},   {"JST", 540},   {"KST", 540},
                 {"AEST", 600}, {"AEDT", 660}, {"NZST", 720}, {"NZDT", 780}};
    if (scan_word(&reading->rest, TEXT("GMT"))) {
        bool has_offset = text_starts_with(reading->rest, TEXT("+")) || text_starts_with(reading->rest, TEXT("-"));
        return has_offset ? read_offset(reading, ":") : fill(reading, SLOT_OFFSET, 0);
    }
    Text local = reading->local.abbreviation;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (scan_word(&reading->rest, text_of(names[i].name)))
            return fill(reading, SLOT_OFFSET,
                        text_equal(local, text_of(names[i].name)) ? reading->local.offset
                                                                  : names[i].minutes * SECONDS_PER_MINUTE);
    return read_offset(reading, "");
}

static bool read_iso_zone(Reading *reading, size_t letters) {
    if (scan_char(&reading->rest, 'Z'))
        return fill(reading, SLOT_OFFSET, 0);
    return read_offset(reading, letters == 1 ? NULL : letters == 2 ? "" : ":");
}

bool date_pattern_scan_zone(Text *rest, const DatePatternPart *part, int *offset) {
    Reading reading = {.rest = *rest};
    bool is_read = part->letter == 'X' ? read_iso_zone(&reading, part->count) : read_zone(&reading);
    *rest = reading.rest;
    *offset = reading.values[SLOT_OFFSET];
    return is_read;
}

static bool fill_number(Reading *reading, char letter, int number) {
    switch (letter) {
    case 'y': return fill(reading, SLOT_YEAR, number);
    case 'Y': return fill(reading, SLOT_WEEK_YEAR, number);
    case 'w': return fill(reading, SLOT_WEEK_OF_YEAR, number);
    case 'W': return fill(reading, SLOT_WEEK_OF_MONTH, number);
    case 'D': return fill(reading, SLOT_DAY_OF_YEAR, number);
    case 'd': return fill(reading, SLOT_DAY, number);
    case 'F': return fill(reading, SLOT_WEEKDAY_IN_MONTH, number);
    case 'u': return fill(reading, SLOT_WEEKDAY, number);
    case 'H': return fill(reading, SLOT_HOUR, number);
    case 'k': return fill(reading, SLOT_HOUR, number == HOURS_PER_DAY ? 0 : number);
    case 'K': return fill(reading, SLOT_HOUR_OF_HALF_DAY, number);
    case 'h': return fill(reading, SLOT_HOUR_OF_HALF_DAY, number == HALF_DAY ? 0 : number);
    case 'm': return fill(reading, SLOT_MINUTE, number);
    case 's': return fill(reading, SLOT_SECOND, number);
    case 'S': return fill(reading, SLOT_MILLISECOND, number);
    default: return fill(reading, SLOT_MONTH, number);
    }
}

// A number takes every digit that it finds, unless another field follows with nothing between them. Then the
// blanks before it count towards its width.
static bool read_number(Reading *reading, const DatePatternPart *part, bool touches_next, size_t blanks) {
    if (touches_next && blanks >= part->count)
        return false;
    size_t width = touches_next ? part->count - blanks : reading->rest.length;
    if (width > reading->rest.length)
        return false;
    Text field = text_slice(reading->rest, 0, width);
    int number;
    if (!date_pattern_scan_number(&field, &number))
        return false;
    size_t used = width - field.length;
    if (part->letter == 'y' || part->letter == 'Y')
        reading->has_short_year = part->count <= 2 && used == 2 && number >= 0;
    reading->rest = text_from(reading->rest, used);
    return fill_number(reading, part->letter, number);
}

static bool read_part(Reading *reading, const DatePatternPart *part, bool touches_next) {
    if (!part->letter) {
        if (!text_starts_with(reading->rest, part->literal))
            return false;
        reading->rest = text_from(reading->rest, part->literal.length);
        return true;
    }
    size_t length = reading->rest.length;
    skip_blanks(&reading->rest);
    if ((part->letter == 'M' || part->letter == 'L') && part->count >= DATE_SHORT_NAME_LENGTH)
        return read_name(reading, SLOT_MONTH, date_month_name, MONTHS_PER_YEAR);
    switch (part->letter) {
    case 'G': return read_either(reading, SLOT_BEFORE_CHRIST, TEXT("AD"), TEXT("BC"));
    case 'E': return read_name(reading, SLOT_WEEKDAY, date_weekday_name, DAYS_PER_WEEK);
    case 'a': return read_either(reading, SLOT_AFTERNOON, TEXT("AM"), TEXT("PM"));
    case 'z':
    case 'Z': return read_zone(reading);
    case 'X': return read_iso_zone(reading, part->count);
    default: return read_number(reading, part, touches_next, length - reading->rest.length);
    }
}

// When two slots that only count together were complete; 0 if either is empty.
static int order_of_pair(const Reading *reading, Slot a, Slot b) {
    return reading->order[a] && reading->order[b] ? int_max(reading->order[a], reading->order[b]) : 0;
}

static Slot slot_that_decides_day(const Reading *reading) {
    static const Slot weekly[] = {SLOT_WEEK_OF_MONTH, SLOT_WEEKDAY_IN_MONTH, SLOT_WEEK_OF_YEAR};
    const int *order = reading->order;
    Slot best = order[SLOT_DAY_OF_YEAR] > order[SLOT_DAY] ? SLOT_DAY_OF_YEAR : SLOT_DAY;
    int best_order = order[best];
    bool may_stand_alone = best_order == 0;
    for (size_t i = 0; i < COUNT_OF(weekly); i++) {
        int own_order = may_stand_alone ? order[weekly[i]] : order_of_pair(reading, weekly[i], SLOT_WEEKDAY);
        if (own_order > best_order) {
            best = weekly[i];
            best_order = own_order;
        }
    }
    return best_order == 0 && order[SLOT_WEEKDAY] ? SLOT_WEEKDAY_IN_MONTH : best;
}

static int64_t day_in_week(const Reading *reading, int64_t first_day, Slot week) {
    return date_from_hybrid(date_week_start(date_to_hybrid(first_day)) +
                            ((int64_t)reading->values[week] - 1) * DAYS_PER_WEEK +
                            floor_remainder(reading->values[SLOT_WEEKDAY], DAYS_PER_WEEK));
}

static int64_t resolve_date(const Reading *reading, int year) {
    const int *values = reading->values;
    if (reading->order[SLOT_WEEK_YEAR] > reading->order[SLOT_YEAR])
        return day_in_week(reading, date_from_civil((CivilDate){year, 1, 1}), SLOT_WEEK_OF_YEAR);
    Slot slot = slot_that_decides_day(reading);
    bool is_of_year = slot == SLOT_DAY_OF_YEAR || slot == SLOT_WEEK_OF_YEAR;
    int64_t first = date_from_civil((CivilDate){year, is_of_year ? 1 : values[SLOT_MONTH], 1});
    if (slot == SLOT_DAY || slot == SLOT_DAY_OF_YEAR)
        return first + values[slot] - 1;
    if (slot != SLOT_WEEKDAY_IN_MONTH)
        return day_in_week(reading, first, slot);
    return first + floor_remainder((int64_t)values[SLOT_WEEKDAY] - date_weekday(date_to_hybrid(first)), DAYS_PER_WEEK) +
           ((int64_t)values[slot] - 1) * DAYS_PER_WEEK;
}

static Wide resolve(const Reading *reading, int year) {
    const int *values = reading->values;
    bool has_full_hour = reading->order[SLOT_HOUR] > order_of_pair(reading, SLOT_HOUR_OF_HALF_DAY, SLOT_AFTERNOON);
    TimeOfDay time = {values[has_full_hour ? SLOT_HOUR : SLOT_HOUR_OF_HALF_DAY], values[SLOT_MINUTE],
                      values[SLOT_SECOND], 0};
    int afternoon = has_full_hour ? 0 : values[SLOT_AFTERNOON] * HALF_DAY * SECONDS_PER_HOUR;
    return timestamp_from_parts(resolve_date(reading, year), time) + timestamp_from_seconds(afternoon) +
           (Wide)values[SLOT_MILLISECOND] * NANOS_PER_MILLISECOND;
}

static Wide resolve_wall_clock(const Reading *reading, Wide now) {
    int year = reading->values[reading->order[SLOT_WEEK_YEAR] > reading->order[SLOT_YEAR] ? SLOT_WEEK_YEAR : SLOT_YEAR];
    if (!reading->has_short_year)
        return resolve(reading, reading->values[SLOT_BEFORE_CHRIST] ? (int)(1 - (int64_t)year) : year);
    Wide earliest = timestamp_add_months(now, -TWO_DIGIT_YEARS_BACK * MONTHS_PER_YEAR);
    year += date_to_civil(timestamp_date(earliest)).year / CENTURY * CENTURY;
    Wide wall = resolve(reading, year);
    return wall < earliest ? resolve(reading, year + CENTURY) : wall;
}

bool date_pattern_parse(const DatePattern *pattern, Text text, const TimeZone *zone, const TimeZone *local, Wide now,
                        Wide *instant) {
    Reading reading = {.rest = text,
                       .values = {[SLOT_YEAR] = EPOCH_YEAR,
                                  [SLOT_MONTH] = 1,
                                  [SLOT_DAY] = 1,
                                  [SLOT_WEEK_OF_YEAR] = 1,
                                  [SLOT_WEEKDAY_IN_MONTH] = 1}};
    if (local)
        reading.local = time_zone_period(local, timestamp_seconds(now));
    for (size_t i = 0; i < pattern->count; i++)
        if (!read_part(&reading, &pattern->items[i], i + 1 < pattern->count && pattern->items[i + 1].letter))
            return false;
    Wide wall = resolve_wall_clock(&reading, now);
    *instant = reading.order[SLOT_OFFSET] ? wall - timestamp_from_seconds(reading.values[SLOT_OFFSET])
                                          : time_zone_timestamp_to_instant(zone, wall);
    return reading.rest.length < text.length;
}
