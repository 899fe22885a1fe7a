#include "values/time/date_text.h"

#include "values/number_scan.h"

enum { STRICT_YEAR_DIGITS = 4, LENIENT_YEAR_DIGITS = 6 };

static bool scan_day(Choice reading, Text *rest, int64_t *date) {
    CivilDate civil;
    size_t year_digits = reading == CHOICE_LENIENT ? LENIENT_YEAR_DIGITS : STRICT_YEAR_DIGITS;
    if (reading == CHOICE_JDBC
            ? !date_scan(rest, &civil)
            : !(scan_number(rest, 1, year_digits, &civil.year) && scan_char(rest, '-') &&
                scan_number(rest, 1, 2, &civil.month) && scan_char(rest, '-') && scan_number(rest, 1, 2, &civil.day)))
        return false;
    *date = date_from_civil(civil);
    return reading != CHOICE_STRICT || civil_date_exists(civil);
}

// Whether it looks like "Z", " UTC", "+08:00" or " Asia/Tokyo". Hive drops such a zone, and keeps the time.
static bool is_zone(Text text) {
    scan_char(&text, ' ');
    bool has_name = scan_word(&text, TEXT("UTC")) || scan_word(&text, TEXT("GMT")) || scan_char(&text, 'Z');
    if (!scan_char(&text, '+') && !scan_char(&text, '-'))
        return text.length == 0 ? has_name : memchr(text.data, '/', text.length) != NULL;
    return scan_digits(&text).length > 0 && (!scan_char(&text, ':') || scan_digits(&text).length > 0) &&
           text.length == 0;
}

// Whether it is "+08:00" or "-04:30:00", which is a zone even where it follows a day.
static bool is_offset(Text text) {
    int hours, part;
    return (scan_char(&text, '+') || scan_char(&text, '-')) && scan_number(&text, 1, 2, &hours) && hours < 18 &&
           scan_char(&text, ':') && scan_number(&text, 2, 2, &part) &&
           (!scan_char(&text, ':') || scan_number(&text, 2, 2, &part)) && text.length == 0;
}

// Reads all that follows the day. Where that is no time, the later versions mostly fall back on midnight.
static bool read_time(Choice reading, Text rest, TimeOfDay *time) {
    TimeOfDay found = *time = (TimeOfDay){0};
    if (rest.length == 0)
        return true;
    if (reading == CHOICE_LENIENT && is_offset(rest))
        return true;
    bool has_space = scan_char(&rest, ' '), is_read;
    if (has_space)
        is_read = time_of_day_scan(&rest, &found) && (rest.length == 0 || (reading != CHOICE_JDBC && is_zone(rest))) &&
                  (reading != CHOICE_STRICT || time_of_day_is_valid(found));
    else
        is_read =
            reading != CHOICE_JDBC && scan_char(&rest, 'T') && time_of_day_scan_iso(&rest, &found) && rest.length == 0;
    if (is_read)
        *time = found;
    return is_read || reading == CHOICE_STRICT || (reading == CHOICE_LENIENT && has_space);
}

bool date_from_text(Choice reading, Text text, int64_t *date) {
    text = text_trim(text);
    if (!scan_day(reading, &text, date))
        return false;
    if (text.length == 0 || (reading != CHOICE_JDBC && text.data[0] == ' '))
        return true;
    TimeOfDay time;
    if (!read_time(reading, text, &time))
        return false;
    *date = timestamp_date(timestamp_from_parts(*date, time));
    return true;
}

bool timestamp_from_text(Choice reading, Text text, Wide *timestamp) {
    text = text_trim(text);
    int64_t date;
    TimeOfDay time;
    if (!scan_day(reading, &text, &date) || !read_time(reading, text, &time))
        return false;
    *timestamp = timestamp_from_parts(date, time);
    return true;
}

static bool scan_field_day(Choice reading, Text *rest, int64_t *date) {
    if (!scan_day(reading, rest, date))
        return false;
    *date = reading == CHOICE_LENIENT ? date_without_era(*date) : *date;
    return true;
}

bool date_from_field(Choice reading, Text text, int64_t *date) {
    text = reading == CHOICE_JDBC ? text : text_trim(text);
    return scan_field_day(reading, &text, date) &&
           (text.length == 0 || reading == CHOICE_STRICT || (reading == CHOICE_LENIENT && text.data[0] == ' '));
}

bool timestamp_from_field(Choice reading, Text text, Wide *timestamp) {
    text = text_trim(text);
    int64_t date;
    TimeOfDay time = {0};
    size_t dot = text_find(text, TEXT("."));
    if ((dot != TEXT_NOT_FOUND && text.length - dot - 1 > NANOS_DIGITS) || !scan_field_day(reading, &text, &date))
        return false;
    bool is_read = scan_char(&text, ' ')
                       ? time_of_day_scan(&text, &time)
                       : reading != CHOICE_JDBC && scan_char(&text, 'T') && time_of_day_scan_iso(&text, &time);
    *timestamp = timestamp_from_parts(date, time);
    return is_read && text.length == 0 && (reading != CHOICE_STRICT || time_of_day_is_valid(time));
}

bool timestamp_from_exact_text(Text text, Wide *timestamp) {
    return timestamp_from_field(CHOICE_STRICT, text, timestamp);
}
