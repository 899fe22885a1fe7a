#include "values/time/timestamp.h"

#include "values/number_scan.h"

Wide timestamp_from_parts(int64_t date, TimeOfDay time) {
    int64_t seconds = (int64_t)time.hour * SECONDS_PER_HOUR + (int64_t)time.minute * SECONDS_PER_MINUTE + time.second;
    return timestamp_from_date(date) + timestamp_from_seconds(seconds) + time.nanos;
}

int64_t timestamp_seconds(Wide timestamp) {
    // The years 1678 to 2261 fit in 64 bits, where division is much quicker.
    if (timestamp == (int64_t)timestamp)
        return floor_divide((int64_t)timestamp, NANOS_PER_SECOND);
    return (int64_t)(timestamp / NANOS_PER_SECOND - (timestamp % NANOS_PER_SECOND < 0));
}

int64_t timestamp_date(Wide timestamp) {
    return floor_divide(timestamp_seconds(timestamp), SECONDS_PER_DAY);
}

int timestamp_nanos(Wide timestamp) {
    return (int)(timestamp - timestamp_from_seconds(timestamp_seconds(timestamp)));
}

int64_t timestamp_seconds_toward_zero(Wide timestamp) {
    return timestamp_seconds(timestamp) + (timestamp < 0 && timestamp_nanos(timestamp) >= NANOS_PER_MILLISECOND);
}

TimeOfDay timestamp_time(Wide timestamp) {
    int seconds = (int)floor_remainder(timestamp_seconds(timestamp), SECONDS_PER_DAY);
    return (TimeOfDay){seconds / SECONDS_PER_HOUR, seconds % SECONDS_PER_HOUR / SECONDS_PER_MINUTE,
                       seconds % SECONDS_PER_MINUTE, timestamp_nanos(timestamp)};
}

Wide timestamp_from_hybrid(Wide timestamp) {
    int64_t days = timestamp_date(timestamp);
    return timestamp + timestamp_from_date(date_from_hybrid(days) - days);
}

Wide timestamp_to_hybrid(Wide timestamp) {
    int64_t date = timestamp_date(timestamp);
    return timestamp + timestamp_from_date(date_to_hybrid(date) - date);
}

Wide timestamp_add_months(Wide timestamp, int64_t months) {
    int64_t date = timestamp_date(timestamp);
    return timestamp + timestamp_from_date(date_add_months(date, months) - date);
}

// Digits past the ninth are dropped.
static bool scan_fraction(Text *rest, int *nanos) {
    Text digits = scan_digits(rest);
    for (size_t i = 0; i < NANOS_DIGITS; i++)
        *nanos = *nanos * 10 + (i < digits.length ? digits.data[i] - '0' : 0);
    return digits.length > 0;
}

static bool scan_hour_and_minute(Text *rest, TimeOfDay *time) {
    return scan_number(rest, 1, 2, &time->hour) && scan_char(rest, ':') && scan_number(rest, 1, 2, &time->minute);
}

bool time_of_day_scan(Text *rest, TimeOfDay *time) {
    time->nanos = 0;
    return scan_hour_and_minute(rest, time) && scan_char(rest, ':') && scan_number(rest, 1, 2, &time->second) &&
           (!scan_char(rest, '.') || scan_fraction(rest, &time->nanos));
}

bool time_of_day_is_valid(TimeOfDay time) {
    return time.hour < HOURS_PER_DAY && time.minute < MINUTES_PER_HOUR && time.second < SECONDS_PER_MINUTE;
}

bool time_of_day_scan_iso(Text *rest, TimeOfDay *time) {
    bool is_read = rest->length == strlen("08:00") ? scan_hour_and_minute(rest, time) : time_of_day_scan(rest, time);
    return is_read && time_of_day_is_valid(*time);
}

// Takes what follows the date, if anything does.
static bool scan_time_part(Text *rest, TimeOfDay *time) {
    if (scan_char(rest, ' '))
        return time_of_day_scan(rest, time);
    return !scan_char(rest, 'T') || time_of_day_scan_iso(rest, time);
}

bool timestamp_parse(Text text, Wide *timestamp) {
    text = text_trim(text);
    CivilDate civil;
    TimeOfDay time = {0};
    if (!date_scan(&text, &civil) || !scan_time_part(&text, &time) || text.length > 0)
        return false;
    *timestamp = timestamp_from_parts(date_from_civil(civil), time);
    return true;
}

size_t timestamp_format(char *out, Wide timestamp) {
    TimeOfDay time = timestamp_time(timestamp);
    char *end = out + date_format(out, timestamp_date(timestamp));
    end = number_format_field(end, ' ', time.hour);
    end = number_format_field(end, ':', time.minute);
    end = number_format_field(end, ':', time.second);
    if (time.nanos != 0) {
        *end++ = '.';
        number_format_digits(end, (uint64_t)time.nanos, NANOS_DIGITS);
        end += NANOS_DIGITS;
        while (end[-1] == '0')
            end--;
    }
    return (size_t)(end - out);
}

void timestamp_print(Buffer *out, Wide timestamp) {
    size_t length = timestamp_format(buffer_reserve(out, TIMESTAMP_TEXT_SIZE), timestamp);
    out->length += length;
}
