// Reading with the patterns of Java's DateTimeFormatter, which is strict: every field has its width and its range, and
// fields that say the same thing must agree.
#include <ctype.h>

#include "common/diagnostic.h"
#include "common/min_max.h"
#include "common/word_set.h"
#include "values/number_scan.h"
#include "values/time/date_pattern.h"
#include "values/time/zone_names.h"

enum { HALF_DAY = HOURS_PER_DAY / 2, LONGEST_MONTH = 31, SHORT_YEARS_START = 2000, MAX_FIELD_DIGITS = 9 };
enum { LETTERS = 128, MAX_OFFSET_HOURS = 18 };

// What has been read, by letter, and the text that is left. Z holds the offset, whichever letter read it.
typedef struct Fields {
    bool has[LETTERS];
    int values[LETTERS];
    Text rest, region; // the latter if the text names a zone whose offset varies
} Fields;

static bool put(Fields *fields, char letter, int value) {
    size_t slot = (size_t)letter;
    bool agrees = !fields->has[slot] || fields->values[slot] == value;
    fields->has[slot] = true;
    fields->values[slot] = value;
    return agrees;
}

static bool is_number(const DatePatternPart *part) {
    return part->letter && (strchr("yuYwWdDFHkKhmsSn", part->letter) ||
                            (strchr("MQe", part->letter) && part->count < DATE_SHORT_NAME_LENGTH));
}

// A single letter takes all the digits but those that the numbers right after it need.
static size_t width_of(const DatePatternPart *part, const DatePatternPart *end, Text rest) {
    bool is_fixed = part->letter == 'S' || (part->count > 1 && !(part->letter == 'D' && part->count == 2));
    if (is_fixed)
        return part->count;
    size_t digits = scan_digits(&rest).length, needed = 0;
    for (const DatePatternPart *next = part + 1; next < end && is_number(next); next++)
        needed += next->count;
    return digits > needed + part->count ? digits - needed : part->count;
}

// More digits may follow.
static bool take_digits(Text *rest, size_t width, int *number) {
    if (width > rest->length || width > MAX_FIELD_DIGITS)
        return false;
    Text digits = text_slice(*rest, 0, width);
    *rest = text_from(*rest, width);
    return scan_number(&digits, width, width, number);
}

static bool read_number(Fields *fields, const DatePatternPart *part, size_t width) {
    bool is_short_year = strchr("yuY", part->letter) && part->count == 2;
    // A year with more digits than letters is written after a plus sign.
    if (strchr("yuY", part->letter) && part->count > DATE_SHORT_NAME_LENGTH && scan_char(&fields->rest, '+')) {
        width = scan_digits(&(Text){fields->rest.data, fields->rest.length}).length;
        if (width <= part->count)
            return false;
    }
    int number;
    return take_digits(&fields->rest, width, &number) &&
           put(fields, part->letter, is_short_year ? SHORT_YEARS_START + number : number);
}

static bool read_name(Fields *fields, const DatePatternPart *part, int first, int last) {
    for (int value = first; value <= last; value++)
        if (scan_word(&fields->rest, date_pattern_name(part, value)))
            return put(fields, part->letter, value);
    return false;
}

static bool read_offset(Fields *fields, bool has_colon, bool needs_minutes) {
    Text *rest = &fields->rest;
    int sign = scan_char(rest, '-') ? -1 : scan_char(rest, '+'), hours, minutes = 0;
    if (!sign || !take_digits(rest, 2, &hours))
        return false;
    if ((needs_minutes || (rest->length > 0 && is_ascii_digit(rest->data[0]))) &&
        ((has_colon && !scan_char(rest, ':')) || !take_digits(rest, 2, &minutes)))
        return false;
    return hours <= MAX_OFFSET_HOURS && minutes < MINUTES_PER_HOUR &&
           put(fields, 'Z', sign * (hours * SECONDS_PER_HOUR + minutes * SECONDS_PER_MINUTE));
}

// A name such as Asia/Tokyo. An abbreviation stands for its region too, so PST is seven hours west in July.
static bool read_region(Fields *fields) {
    static const char *const regions[][2] = {{"EST EDT", "America/New_York"},
                                             {"CST CDT", "America/Chicago"},
                                             {"MST MDT", "America/Denver"},
                                             {"PST PDT", "America/Los_Angeles"},
                                             {"CET CEST", "Europe/Paris"}};
    Text word = fields->rest;
    for (word.length = 0; word.length < fields->rest.length; word.length++) {
        char c = word.data[word.length];
        if (!isalpha((unsigned char)c) && c != '/' && c != '_')
            break;
    }
    Text region = memchr(word.data, '/', word.length) && zone_name_is_known(word) ? word : (Text){0};
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        if (word_set_has(regions[i][0], word))
            region = text_of(regions[i][1]);
    if (!region.data)
        return false;
    fields->region = region;
    fields->rest = text_from(fields->rest, word.length);
    return true;
}

static bool read_zone_name(Fields *fields, const DatePatternPart *part) {
    if (read_region(fields))
        return true;
    if (text_starts_with(fields->rest, TEXT("+")) || text_starts_with(fields->rest, TEXT("-")))
        return read_offset(fields, true, true);
    int offset = 0;
    return (scan_word(&fields->rest, TEXT("Z")) || date_pattern_scan_zone(&fields->rest, part, &offset)) &&
           put(fields, 'Z', offset);
}

static bool read_part(Fields *fields, const DatePatternPart *part, const DatePatternPart *end) {
    for (size_t blanks = 1; blanks < part->width && scan_char(&fields->rest, ' ');)
        blanks++;
    if (is_number(part))
        return read_number(fields, part, width_of(part, end, fields->rest));
    if (part->letter == 'X' && scan_word(&fields->rest, TEXT("Z")))
        return put(fields, 'Z', 0);
    switch (part->letter) {
    case '\0': return scan_word(&fields->rest, part->literal);
    case 'M': return read_name(fields, part, 1, MONTHS_PER_YEAR);
    case 'Q': return read_name(fields, part, 1, 4);
    case 'E': return read_name(fields, part, 1, DAYS_PER_WEEK);
    case 'G':
    case 'a': return read_name(fields, part, 0, 1);
    case 'B': return read_name(fields, part, DAY_MIDNIGHT, DAY_NIGHT);
    case 'V':
    case 'v':
    case 'z': return read_zone_name(fields, part);
    case 'X':
    case 'x': return read_offset(fields, part->count > 1 && part->count % 2 == 1, part->count > 1);
    default:
        fail(ERROR_UNSUPPORTED, "skep cannot read '%c' of this date pattern" HINT "cut that part off the text",
             part->letter);
    }
}

// Reads up to the `]` that ends this section, and moves `*part` there. An optional section that fails reads nothing.
static bool read_section(Fields *fields, const DatePatternPart **part, const DatePatternPart *end) {
    bool fits = true;
    for (; *part < end && (*part)->letter != ']'; ++*part) {
        if ((*part)->letter != '[') {
            fits = fits && read_part(fields, *part, end);
            continue;
        }
        Fields tried = *fields;
        ++*part;
        if (read_section(&tried, part, end))
            *fields = tried;
        if (*part == end)
            break;
    }
    return fits;
}

// A day up to 31 that the month lacks becomes its last.
static bool choose_date(Fields *fields, int64_t *date) {
    const bool *has = fields->has;
    int *values = fields->values;
    int year = has['u'] ? values['u'] : has['G'] && !values['G'] ? 1 - values['y'] : values['y'];
    if ((has['u'] || has['y']) && has['M'] && has['d']) {
        if (values['M'] < 1 || values['M'] > MONTHS_PER_YEAR || values['d'] > LONGEST_MONTH)
            return false;
        values['d'] = int_min(values['d'], calendar_days_in_month(year, values['M']));
        *date = date_from_civil((CivilDate){year, values['M'], values['d']});
        return true;
    }
    if (has['Y'] && has['w'] && (has['e'] || has['E'])) {
        *date = date_week_start(date_from_civil((CivilDate){values['Y'], 1, 1})) +
                ((int64_t)values['w'] - 1) * DAYS_PER_WEEK + (has['e'] ? values['e'] - 1 : values['E'] % DAYS_PER_WEEK);
        return true;
    }
    *date = date_from_civil((CivilDate){year, 1, values['D']});
    return (has['u'] || has['y']) && has['D'];
}

static bool resolve_date(Fields *fields, int64_t *date) {
    if (!choose_date(fields, date))
        return false;
    for (const char *letter = "yuYQMwWDdFEe"; *letter; letter++)
        if (fields->has[(size_t)*letter] && fields->values[(size_t)*letter] != date_pattern_field(*letter, *date))
            return false;
    return true;
}

static bool has_whole_time(const Fields *fields) {
    const bool *has = fields->has;
    bool has_hour = has['H'] || has['k'] || ((has['a'] || has['B']) && (has['h'] || has['K']));
    return has_hour && (has['m'] || !has['s']) && (has['s'] || !(has['S'] || has['n']));
}

// The fraction is left out: only whole seconds are wanted.
static bool resolve_time(const Fields *fields, TimeOfDay *time) {
    const int *values = fields->values;
    *time = (TimeOfDay){0};
    if (values['h'] > HALF_DAY || values['K'] >= HALF_DAY || values['k'] > HOURS_PER_DAY)
        return false;
    if (!has_whole_time(fields))
        return true;
    int hour = fields->has['H']   ? values['H']
               : fields->has['k'] ? values['k'] % HOURS_PER_DAY
                                  : values[fields->has['h'] ? 'h' : 'K'] % HALF_DAY + values['a'] * HALF_DAY;
    *time = (TimeOfDay){hour, values['m'], values['s'], 0};
    if (fields->has['B'] && !fields->has['H'] && (int)date_pattern_period(*time) != values['B'])
        time->hour += HALF_DAY;
    if (fields->has['a'] && (hour >= HALF_DAY) != values['a'])
        return false;
    return time_of_day_is_valid(*time) || (hour == HOURS_PER_DAY && time->minute == 0 && time->second == 0);
}

bool date_pattern_parse_modern(Arena *arena, const DatePattern *pattern, Text text, const TimeZone *zone,
                               int64_t *instant) {
    Fields fields = {.rest = text};
    const DatePatternPart *part = pattern->items;
    int64_t date;
    TimeOfDay time;
    if (pattern->count == 0 || !read_section(&fields, &part, part + pattern->count) || fields.rest.length > 0 ||
        !resolve_date(&fields, &date) || !resolve_time(&fields, &time))
        return false;
    int64_t wall = timestamp_seconds(timestamp_from_parts(date, time));
    if (fields.region.data && has_whole_time(&fields))
        zone = time_zone_load(arena, fields.region);
    *instant =
        fields.has['Z'] && has_whole_time(&fields) ? wall - fields.values['Z'] : time_zone_to_first_instant(zone, wall);
    return true;
}
