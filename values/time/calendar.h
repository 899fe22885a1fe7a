// Dates. A date is a count of days from 1970-01-01 in the Gregorian calendar, which runs back without a break.
#pragma once

#include "common/buffer.h"

enum { DATE_TEXT_SIZE = 24, MONTHS_PER_YEAR = 12, DAYS_PER_WEEK = 7, FIRST_GREGORIAN_DAY = -141427 };

typedef struct CivilDate {
    int year;
    int month; // 1 to 12
    int day;   // 1 to 31
} CivilDate;

// Division and remainder that round down, for a positive divisor.
static inline int64_t floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

static inline int64_t floor_remainder(int64_t number, int64_t divisor) {
    return number - floor_divide(number, divisor) * divisor;
}

// A month or a day out of range carries over: February 30 is in March.
int64_t date_from_civil(CivilDate civil);
CivilDate date_to_civil(int64_t date);

// Java's older classes give the days before 1582-10-15 their names in the Julian calendar. This is the date that has
// the name which they give to a count of days.
int64_t date_from_hybrid(int64_t days);
int64_t date_to_hybrid(int64_t date);

// Java prints a year before 1 without its era, so that MySQL's 0000-00-00, which carries back into 2 BC, reads
// 0002-11-30. This is the date that is printed so.
enum { FIRST_DAY_OF_ERA = -719162 };
int64_t date_without_era(int64_t date);

int calendar_days_in_month(int year, int month);
bool civil_date_exists(CivilDate civil);

// Monday is 1 and Sunday is 7.
int date_weekday(int64_t date);

typedef struct IsoWeek {
    int year, week;
} IsoWeek;

// Weeks start on Monday, and belong to the year of their Thursday.
IsoWeek date_to_iso_week(int64_t date);

// A day that the new month lacks becomes its last.
int64_t date_add_months(int64_t date, int64_t months);

// Takes "2021-06-12" or "2021-6-2" from the front of `rest`. As in Hive, any month may have 31 days.
bool date_scan(Text *rest, CivilDate *civil);

// Reads "2021-06-12" or "2021-6-2", and nothing else. The day must exist.
bool date_parse_strict(Text text, int64_t *date);

// Reads a date of a file or a partition: blanks around it and a time after it are skipped.
bool date_parse(Text text, int64_t *date);

// Writes up to DATE_TEXT_SIZE bytes, with no terminator, and returns the length. A year after 9999 has a plus sign.
size_t date_format(char *out, int64_t date);
void date_print(Buffer *out, int64_t date);
