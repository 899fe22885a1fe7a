// The sums here count years from March, which puts the leap day last, and in eras of 400 years, after which the
// calendar repeats.
#include "values/time/calendar.h"

#include "values/number_scan.h"

enum { YEARS_PER_ERA = 400, DAYS_PER_ERA = 146097, DAYS_FROM_ERA_TO_EPOCH = 719468 };
enum { EPOCH_WEEKDAY = 4, MAX_DAYS_PER_MONTH = 31, YEAR_DIGITS = 4 };

// From March on, every five months have 153 days.
static unsigned days_before_month(unsigned months_after_march) {
    return (153 * months_after_march + 2) / 5;
}

static unsigned days_before_year(unsigned year_of_era) {
    return year_of_era * 365 + year_of_era / 4 - year_of_era / 100;
}

int64_t date_from_civil(CivilDate civil) {
    int64_t months = (int64_t)civil.year * MONTHS_PER_YEAR + civil.month - 3;
    int64_t era = floor_divide(months, YEARS_PER_ERA * MONTHS_PER_YEAR);
    unsigned month_of_era = (unsigned)(months - era * YEARS_PER_ERA * MONTHS_PER_YEAR);
    return era * DAYS_PER_ERA + days_before_year(month_of_era / MONTHS_PER_YEAR) +
           days_before_month(month_of_era % MONTHS_PER_YEAR) + civil.day - 1 - DAYS_FROM_ERA_TO_EPOCH;
}

CivilDate date_to_civil(int64_t date) {
    int64_t days = date + DAYS_FROM_ERA_TO_EPOCH, era = floor_divide(days, DAYS_PER_ERA);
    unsigned day_of_era = (unsigned)(days - era * DAYS_PER_ERA);
    unsigned leap_days = day_of_era / 1460 - day_of_era / 36524 + day_of_era / (DAYS_PER_ERA - 1);
    unsigned year_of_era = (day_of_era - leap_days) / 365, day_of_year = day_of_era - days_before_year(year_of_era);
    unsigned months_after_march = (5 * day_of_year + 2) / 153;
    int month = (int)(months_after_march + 2) % MONTHS_PER_YEAR + 1;
    return (CivilDate){(int)(era * YEARS_PER_ERA + year_of_era + (month <= 2)), month,
                       (int)(day_of_year - days_before_month(months_after_march)) + 1};
}

// The Julian calendar is a day further behind for each century that is a leap year only there.
static int64_t julian_lag(int64_t century) {
    return century - floor_divide(century, 4) - 2;
}

int64_t date_from_hybrid(int64_t days) {
    enum { JULIAN_DAYS_TO_EPOCH = DAYS_FROM_ERA_TO_EPOCH + 2, DAYS_PER_FOUR_YEARS = 1461 };
    if (days >= FIRST_GREGORIAN_DAY)
        return days;
    int64_t century = floor_divide(floor_divide(4 * (days + JULIAN_DAYS_TO_EPOCH) + 3, DAYS_PER_FOUR_YEARS), 100);
    return days - julian_lag(century);
}

int64_t date_to_hybrid(int64_t date) {
    if (date >= FIRST_GREGORIAN_DAY)
        return date;
    CivilDate civil = date_to_civil(date);
    return date + julian_lag(floor_divide(civil.year - (civil.month <= 2), 100));
}

int64_t date_without_era(int64_t date) {
    if (date >= FIRST_DAY_OF_ERA)
        return date;
    CivilDate civil = date_to_civil(date);
    return date_from_civil((CivilDate){1 - civil.year, civil.month, civil.day});
}

int calendar_days_in_month(int year, int month) {
    static const int lengths[MONTHS_PER_YEAR] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % YEARS_PER_ERA == 0);
    return lengths[month - 1] + (month == 2 && is_leap);
}

bool civil_date_exists(CivilDate civil) {
    return civil.month >= 1 && civil.month <= MONTHS_PER_YEAR && civil.day >= 1 &&
           civil.day <= calendar_days_in_month(civil.year, civil.month);
}

int date_weekday(int64_t date) {
    return (int)floor_remainder(date + EPOCH_WEEKDAY - 1, DAYS_PER_WEEK) + 1;
}

IsoWeek date_to_iso_week(int64_t date) {
    enum { THURSDAY = 4 };
    int64_t thursday = date - date_weekday(date) + THURSDAY;
    int year = date_to_civil(thursday).year;
    return (IsoWeek){year, (int)(thursday - date_from_civil((CivilDate){year, 1, 1})) / DAYS_PER_WEEK + 1};
}

int64_t date_add_months(int64_t date, int64_t months) {
    CivilDate civil = date_to_civil(date);
    months += (int64_t)civil.year * MONTHS_PER_YEAR + civil.month - 1;
    civil.year = (int)floor_divide(months, MONTHS_PER_YEAR);
    civil.month = (int)floor_remainder(months, MONTHS_PER_YEAR) + 1;
    int last_day = calendar_days_in_month(civil.year, civil.month);
    if (civil.day > last_day)
        civil.day = last_day;
    return date_from_civil(civil);
}

bool date_scan(Text *rest, CivilDate *civil) {
    return scan_number(rest, YEAR_DIGITS, YEAR_DIGITS, &civil->year) && scan_char(rest, '-') &&
           scan_number(rest, 1, 2, &civil->month) && scan_char(rest, '-') && scan_number(rest, 1, 2, &civil->day) &&
           civil->month >= 1 && civil->month <= MONTHS_PER_YEAR && civil->day >= 1 && civil->day <= MAX_DAYS_PER_MONTH;
}

bool date_parse_strict(Text text, int64_t *date) {
    CivilDate civil;
    if (!date_scan(&text, &civil) || text.length > 0 || !civil_date_exists(civil))
        return false;
    *date = date_from_civil(civil);
    return true;
}

bool date_parse(Text text, int64_t *date) {
    if (text.length > 0 && !is_ascii_digit(text.data[0]))
        text = text_trim(text);
    CivilDate civil;
    if (!date_scan(&text, &civil) || (text.length > 0 && text.data[0] != 'T' && (unsigned char)text.data[0] > ' '))
        return false;
    *date = date_from_civil(civil);
    return true;
}

static size_t format_year(char *out, int year) {
    enum { LAST_YEAR = 9999 };
    size_t sign = year < 0 || year > LAST_YEAR;
    int number = year < 0 ? -year : year;
    out[0] = year < 0 ? '-' : '+';
    if (number >= 1000)
        return sign + number_format_integer(out + sign, number);
    number_format_digits(out + sign, (uint64_t)number, YEAR_DIGITS);
    return sign + YEAR_DIGITS;
}

size_t date_format(char *out, int64_t date) {
    CivilDate civil = date_to_civil(date);
    char *end = out + format_year(out, civil.year);
    end = number_format_field(end, '-', civil.month);
    end = number_format_field(end, '-', civil.day);
    return (size_t)(end - out);
}

void date_print(Buffer *out, int64_t date) {
    size_t length = date_format(buffer_reserve(out, DATE_TEXT_SIZE), date);
    out->length += length;
}
