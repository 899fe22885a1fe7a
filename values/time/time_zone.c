// A zone is a list of the instants at which its offset changed, read from a TZif file (RFC 8536), and a rule for the
// times after the last of them.
#include "values/time/time_zone.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diagnostic.h"
#include "common/system/file.h"
#include "common/word_set.h"
#include "values/number_scan.h"
#include "values/time/timestamp.h"
#include "values/time/zone_names.h"
#include "values/time/zone_rule.h"

struct TimeZone {
    Text name;
    size_t change_count;
    int64_t *change_instants;
    ZonePeriod *periods; // one before each change
    ZoneRule rule;       // from the last change on
    bool has_mean_time;
    const TimeZone *with_mean_time; // NULL if that is this zone
};

static const TimeZone utc = {{"UTC", 3}, .rule.standard.abbreviation = {"UTC", 3}};
static const TimeZone gmt = {{"GMT", 3}, .rule.standard.abbreviation = {"GMT", 3}};

// Before this, Java gives a zone the standard offset that it has today.
#define START_OF_1900 INT64_C(-2208988800)

enum { TZIF_HEADER_SIZE = 44, TZIF_COUNTS_OFFSET = 20, TZIF_TYPE_SIZE = 6, TZIF_MAX_SIZE = 1 << 20 };

// The parts of one block of a TZif file.
typedef struct ZoneBlock {
    Text instants, type_indexes, types, abbreviations;
} ZoneBlock;

static int64_t read_big_endian(const char *bytes, size_t size) {
    uint64_t number = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)bytes[i];
    return (int64_t)number;
}

static bool take_bytes(Text *rest, size_t size, Text *part) {
    if (size > rest->length)
        return false;
    *part = text_slice(*rest, 0, size);
    *rest = text_from(*rest, size);
    return true;
}

static bool take_block(Text *rest, size_t instant_size, ZoneBlock *block) {
    enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, CHANGES, TYPES, CHARACTERS, COUNTS };
    Text header, unused;
    if (!text_starts_with(*rest, TEXT("TZif")) || !take_bytes(rest, TZIF_HEADER_SIZE, &header))
        return false;
    size_t counts[COUNTS];
    for (size_t i = 0; i < COUNTS; i++)
        counts[i] = (uint32_t)read_big_endian(header.data + TZIF_COUNTS_OFFSET + 4 * i, 4);
    return take_bytes(rest, counts[CHANGES] * instant_size, &block->instants) &&
           take_bytes(rest, counts[CHANGES], &block->type_indexes) &&
           take_bytes(rest, counts[TYPES] * TZIF_TYPE_SIZE, &block->types) &&
           take_bytes(rest, counts[CHARACTERS], &block->abbreviations) &&
           take_bytes(rest, counts[LEAP_SECONDS] * (instant_size + 4) + counts[STANDARD_FLAGS] + counts[UT_FLAGS],
                      &unused);
}

static bool read_period(const ZoneBlock *block, size_t type_index, ZonePeriod *period) {
    if (type_index >= block->types.length / TZIF_TYPE_SIZE)
        return false;
    const char *type = block->types.data + type_index * TZIF_TYPE_SIZE;
    size_t name_start = (unsigned char)type[TZIF_TYPE_SIZE - 1];
    if (name_start >= block->abbreviations.length)
        return false;
    Text names = text_from(block->abbreviations, name_start);
    *period = (ZonePeriod){(int)read_big_endian(type, 4), text_cut(&names, '\0')};
    return true;
}

// The file says everything twice: with 32-bit instants, which are skipped, and then with 64-bit ones.
static const TimeZone *parse_zone_file(Arena *arena, Text name, Text rest) {
    ZoneBlock block;
    if (!take_block(&rest, sizeof(int32_t), &block) || !take_block(&rest, sizeof(int64_t), &block))
        return NULL;
    size_t count = block.type_indexes.length;
    TimeZone *zone =
        MAKE(arena, TimeZone, text_copy(arena, name), .change_count = count,
             .change_instants = NEW_ARRAY(arena, int64_t, count), .periods = NEW_ARRAY(arena, ZonePeriod, count + 1));
    for (size_t i = 0; i < count; i++)
        zone->change_instants[i] = read_big_endian(block.instants.data + i * sizeof(int64_t), sizeof(int64_t));
    for (size_t i = 0; i <= count; i++)
        if (!read_period(&block, i == 0 ? 0 : (unsigned char)block.type_indexes.data[i - 1], &zone->periods[i]))
            return NULL;
    if (!zone_rule_parse(text_trim(rest), &zone->rule))
        zone->rule = (ZoneRule){.standard = zone->periods[count]};
    TimeZone *twin = arena_copy(arena, zone, sizeof *zone);
    twin->has_mean_time = true;
    zone->with_mean_time = twin;
    return zone;
}

static const TimeZone *load_file(Arena *arena, Text name, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > TZIF_MAX_SIZE)
        return NULL;
    return parse_zone_file(arena, name, file_read(arena, path));
}

// Java takes a name that it does not know for GMT, and so do the callers with NULL. That must not befall one it knows.
static const TimeZone *zone_without_file(Text name, const char *path) {
    if (!zone_name_is_known(name))
        return NULL;
    Text place = text_starts_with(name, TEXT("Etc/")) ? text_from(name, strlen("Etc/")) : name;
    if (word_set_has("UTC UCT Universal Zulu", place))
        return &utc;
    if (word_set_has("GMT GMT0 GMT+0 GMT-0 Greenwich", place))
        return &gmt;
    fail(ERROR_IO,
         "the file of the time zone %.*s is missing or damaged: %s" HINT
         "install tzdata (and tzdata-legacy for older names), or set TZDIR to its folder",
         TEXT_ARGS(name), path);
}

static const TimeZone *load_named(Arena *arena, Text name) {
    // A name comes from a query, so it must not lead out of the folder.
    if (memchr(name.data, '.', name.length) || memchr(name.data, '\0', name.length))
        return NULL;
    const char *folder = getenv("TZDIR");
    const char *path =
        string_format(arena, "%s/%.*s", folder && *folder ? folder : "/usr/share/zoneinfo", TEXT_ARGS(name));
    const TimeZone *zone = load_file(arena, name, path);
    return zone ? zone : zone_without_file(name, path);
}

// Such as /etc/localtime. The path, or the link that it is, may name a zone whose file is not there.
static const TimeZone *load_path(Arena *arena, const char *path) {
    char link[PATH_MAX];
    ssize_t length = readlink(path, link, sizeof link);
    Text target = length > 0 ? (Text){link, (size_t)length} : text_of(path);
    size_t at = text_find(target, TEXT("zoneinfo/"));
    Text name = at == TEXT_NOT_FOUND ? TEXT("LOCAL") : text_from(target, at + strlen("zoneinfo/"));
    const TimeZone *zone = load_file(arena, name, path);
    return zone || at == TEXT_NOT_FOUND ? zone : load_named(arena, name);
}

// Takes "+8", "-08:00" or "+0530" from the front of `rest`.
static bool scan_offset(Text *rest, int *offset) {
    bool is_negative = scan_char(rest, '-');
    if (!is_negative && !scan_char(rest, '+'))
        return false;
    size_t length = rest->length;
    int hours, minutes = 0;
    if (!scan_number(rest, 1, 4, &hours))
        return false;
    if (length - rest->length > 2) {
        minutes = hours % 100;
        hours /= 100;
    } else if (scan_char(rest, ':') && !scan_number(rest, 2, 2, &minutes)) {
        return false;
    }
    *offset = (is_negative ? -1 : 1) * (hours * SECONDS_PER_HOUR + minutes * SECONDS_PER_MINUTE);
    return hours < HOURS_PER_DAY && minutes < MINUTES_PER_HOUR;
}

static const TimeZone *fixed_zone(Arena *arena, Text prefix, Text text) {
    int offset;
    if (!scan_offset(&text, &offset) || text.length > 0)
        return NULL;
    int minutes = abs(offset) / SECONDS_PER_MINUTE;
    const char *name = string_format(arena, "%.*s%c%02d:%02d", TEXT_ARGS(prefix), offset < 0 ? '-' : '+',
                                     minutes / MINUTES_PER_HOUR, minutes % MINUTES_PER_HOUR);
    return MAKE(arena, TimeZone, text_of(name), .rule.standard = {offset, text_of(name)});
}

// Java's three-letter names. Several are not what they seem: BST is Bangladesh.
static Text without_java_alias(Text name) {
    static const char *const aliases[][2] = {
        {"ACT", "Australia/Darwin"},
        {"AET", "Australia/Sydney"},
        {"AGT", "America/Argentina/Buenos_Aires"},
        {"ART", "Africa/Cairo"},
        {"AST", "America/Anchorage"},
        {"BET", "America/Sao_Paulo"},
        {"BST", "Asia/Dhaka"},
        {"CAT", "Africa/Harare"},
        {"CNT", "America/St_Johns"},
        {"CST", "America/Chicago"},
        {"CTT", "Asia/Shanghai"},
        {"EAT", "Africa/Addis_Ababa"},
        {"ECT", "Europe/Paris"},
        {"IET", "America/Indiana/Indianapolis"},
        {"IST", "Asia/Kolkata"},
        {"JST", "Asia/Tokyo"},
        {"MIT", "Pacific/Apia"},
        {"NET", "Asia/Yerevan"},
        {"NST", "Pacific/Auckland"},
        {"PLT", "Asia/Karachi"},
        {"PNT", "America/Phoenix"},
        {"PRT", "America/Puerto_Rico"},
        {"PST", "America/Los_Angeles"},
        {"SST", "Pacific/Guadalcanal"},
        {"VST", "Asia/Ho_Chi_Minh"},
    };
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_equal(name, text_of(aliases[i][0])))
            return text_of(aliases[i][1]);
    return name;
}

const TimeZone *time_zone_load(Arena *arena, Text name) {
    if (name.length == 0)
        return NULL;
    if (text_equal(name, TEXT("UTC")) || text_equal(name, TEXT("Etc/UTC")))
        return &utc;
    if (text_starts_with(name, TEXT("GMT+")) || text_starts_with(name, TEXT("GMT-")))
        return fixed_zone(arena, TEXT("GMT"), text_from(name, strlen("GMT")));
    return load_named(arena, without_java_alias(name));
}

const TimeZone *time_zone_load_id(Arena *arena, Text name) {
    if (text_equal(name, TEXT("UTC")) || text_equal(name, TEXT("Z")))
        return &utc;
    Text offset = name;
    if (text_starts_with(name, TEXT("GMT")) || text_starts_with(name, TEXT("UTC")))
        offset = text_from(name, strlen("GMT"));
    if (memchr(offset.data, ':', offset.length))
        return fixed_zone(arena, text_slice(name, 0, name.length - offset.length), offset);
    // Of the short names, java.time has only those that tzdata gives rules for.
    bool is_old = word_set_has("EST HST MST", name) || !text_equal(without_java_alias(name), name);
    return !is_old && zone_name_is_known(name) ? load_named(arena, name) : NULL;
}

const TimeZone *time_zone_load_either(Arena *arena, Text name) {
    Text offset = name;
    if (!scan_word(&offset, TEXT("GMT")) && !scan_word(&offset, TEXT("UTC")))
        scan_word(&offset, TEXT("UT"));
    const TimeZone *zone = fixed_zone(arena, text_slice(name, 0, name.length - offset.length), offset);
    if (!zone)
        return text_equal(name, TEXT("Z")) ? &utc : time_zone_load(arena, name);
    // java.time wants two digits for an hour that has minutes.
    Text digits = text_from(offset, 1);
    size_t count = scan_digits(&digits).length;
    return count % 2 == 0 || offset.length == strlen("+8") ? zone : NULL;
}

Text time_zone_name(const TimeZone *zone) {
    return (zone ? zone : &utc)->name;
}

bool time_zone_is_utc(const TimeZone *zone) {
    return !zone || (zone->change_count == 0 && zone->rule.standard.offset == 0 && !zone->rule.has_daylight);
}

static const TimeZone *load_from_variable(Arena *arena, const char *value) {
    if (value[0] == '/')
        return load_path(arena, value);
    const TimeZone *zone = time_zone_load(arena, text_of(value));
    ZoneRule rule;
    if (!zone && zone_rule_parse(text_copy(arena, text_of(value)), &rule))
        return MAKE(arena, TimeZone, text_copy(arena, text_of(value)), .rule = rule);
    return zone;
}

const TimeZone *time_zone_local(Arena *arena) {
    const char *value = getenv("TZ");
    const TimeZone *zone =
        value ? load_from_variable(arena, value + (value[0] == ':')) : load_path(arena, "/etc/localtime");
    return zone ? zone : &utc;
}

static ZonePeriod true_period(const TimeZone *zone, int64_t instant) {
    size_t low = 0, high = zone->change_count;
    if (high == 0 || instant >= zone->change_instants[high - 1])
        return zone_rule_period(&zone->rule, instant);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (instant >= zone->change_instants[middle])
            low = middle + 1;
        else
            high = middle;
    }
    return zone->periods[low];
}

ZonePeriod time_zone_period(const TimeZone *zone, int64_t instant) {
    if (!zone)
        zone = &utc;
    return instant < START_OF_1900 && !zone->has_mean_time ? zone->rule.standard : true_period(zone, instant);
}

const TimeZone *time_zone_with_mean_time(const TimeZone *zone) {
    return zone && zone->with_mean_time ? zone->with_mean_time : zone;
}

int64_t time_zone_to_wall(const TimeZone *zone, int64_t instant) {
    return instant + time_zone_period(zone, instant).offset;
}

// As in Java's Calendar, a time that occurs twice is the later one, and one that is skipped has the earlier offset.
int64_t time_zone_to_instant(const TimeZone *zone, int64_t wall) {
    int later = time_zone_period(zone, wall + SECONDS_PER_DAY).offset;
    if (time_zone_period(zone, wall - later).offset == later)
        return wall - later;
    return wall - time_zone_period(zone, wall - SECONDS_PER_DAY).offset;
}

int64_t time_zone_to_first_instant(const TimeZone *zone, int64_t wall) {
    int earlier = time_zone_period(zone, wall - SECONDS_PER_DAY).offset;
    return time_zone_period(zone, wall - earlier).offset == earlier ? wall - earlier : time_zone_to_instant(zone, wall);
}

Wide time_zone_timestamp_to_wall(const TimeZone *zone, Wide instant) {
    return instant + timestamp_from_seconds(time_zone_period(zone, timestamp_seconds(instant)).offset);
}

Wide time_zone_timestamp_to_instant(const TimeZone *zone, Wide wall) {
    int64_t seconds = timestamp_seconds(wall);
    return wall + timestamp_from_seconds(time_zone_to_instant(zone, seconds) - seconds);
}
