// The mask functions hide letters and digits. They differ only in which positions they hide.
#include <utf8proc.h>

#include "engine/functions/family.h"
#include "engine/functions/text/digests.h"
#include "engine/state/environment.h"
#include "values/cast.h"
#include "values/decimal.h"
#include "values/number_text.h"
#include "values/time/calendar.h"
#include "values/utf16.h"
#include "values/utf8.h"
#include "values/value_text.h"

typedef enum Reach { HIDE_FIRST, HIDE_LAST, SHOW_FIRST, SHOW_LAST } Reach;

// The optional arguments, in their order.
typedef enum Setting {
    SETTING_COUNT,
    SETTING_UPPER,
    SETTING_LOWER,
    SETTING_DIGIT,
    SETTING_OTHER,
    SETTING_NUMBER,
    SETTING_DAY,
    SETTING_MONTH,
    SETTING_YEAR,
    SETTING_END,
} Setting;

enum { KEEP = -1, FIRST_YEAR = 1900, LONGEST_MONTH = 31 };

static const int32_t defaults[SETTING_END] = {4, 'X', 'x', 'n', KEEP, 1, 1, 0, 0};

typedef struct Mask {
    Reach reach;
    int32_t settings[SETTING_END];
} Mask;

// As in Hive, an argument that is not constant counts as absent.
static int32_t read_setting(Arena *arena, const Call *call, size_t index, Setting setting) {
    const Argument *argument = &call->arguments[index];
    if (!argument->constant || argument->constant->is_null)
        return defaults[setting];
    if (type_is_integer(argument->type))
        return (int32_t)argument->constant->integer;
    Text text = value_to_text(arena, argument->type, *argument->constant);
    int64_t number = defaults[setting];
    if (text.length && setting >= SETTING_UPPER && setting <= SETTING_OTHER)
        number = utf8_decode(text, &(size_t){0});
    else if (text.length && !number_parse_integer(text, &number))
        signature_refuse_argument(arena, call, index, "a whole number");
    return (int32_t)number;
}

static void reset_unless_within(Mask *mask, Setting setting, int32_t lowest, int32_t highest) {
    int32_t value = mask->settings[setting];
    if ((value < lowest || value > highest) && (value != KEEP || setting == SETTING_NUMBER))
        mask->settings[setting] = defaults[setting];
}

static const Type *masked_type(Arena *arena, const Type *type) {
    if (type->kind == TYPE_CHAR)
        return type_char(arena, CHAR_MAX_LENGTH);
    if (type->kind == TYPE_DECIMAL)
        return type_decimal(arena, DECIMAL_MAX_PRECISION, DECIMAL_SYSTEM_SCALE);
    return type->kind == TYPE_VARCHAR ? type_varchar(arena, VARCHAR_MAX_LENGTH) : type;
}

static void bind_reach(Arena *arena, Call *call, Reach reach, Setting first) {
    Mask *mask = MAKE(arena, Mask, .reach = reach);
    memcpy(mask->settings, defaults, sizeof defaults);
    for (size_t i = 1; i < call->argument_count; i++)
        mask->settings[first + i - 1] = read_setting(arena, call, i, (Setting)(first + i - 1));
    if (first != SETTING_COUNT || mask->settings[SETTING_COUNT] < 0)
        mask->settings[SETTING_COUNT] = 0;
    reset_unless_within(mask, SETTING_NUMBER, 0, 9);
    reset_unless_within(mask, SETTING_DAY, 1, LONGEST_MONTH);
    reset_unless_within(mask, SETTING_MONTH, 0, MONTHS_PER_YEAR - 1);
    call->prepared = mask;
    call->type = masked_type(arena, call->arguments[0].type);
}

static void bind_mask(Arena *arena, Call *call) {
    bind_reach(arena, call, SHOW_FIRST, SETTING_UPPER);
}

static void bind_first(Arena *arena, Call *call) {
    bind_reach(arena, call, HIDE_FIRST, SETTING_COUNT);
}

static void bind_last(Arena *arena, Call *call) {
    bind_reach(arena, call, HIDE_LAST, SETTING_COUNT);
}

static void bind_show_first(Arena *arena, Call *call) {
    bind_reach(arena, call, SHOW_FIRST, SETTING_COUNT);
}

static void bind_show_last(Arena *arena, Call *call) {
    bind_reach(arena, call, SHOW_LAST, SETTING_COUNT);
}

static void bind_mask_hash(Arena *arena, Call *call) {
    call->type = masked_type(arena, call->arguments[0].type);
}

static bool hides(const Mask *mask, size_t position, size_t length) {
    size_t count = (size_t)mask->settings[SETTING_COUNT];
    bool is_counted =
        mask->reach == HIDE_FIRST || mask->reach == SHOW_FIRST ? position < count : position + count >= length;
    return is_counted == (mask->reach == HIDE_FIRST || mask->reach == HIDE_LAST);
}

static Setting setting_for(uint32_t character) {
    switch (utf8proc_category((int32_t)character)) {
    case UTF8PROC_CATEGORY_LU: return SETTING_UPPER;
    case UTF8PROC_CATEGORY_LL: return SETTING_LOWER;
    case UTF8PROC_CATEGORY_ND: return SETTING_DIGIT;
    default: return SETTING_OTHER;
    }
}

static Text mask_text(Arena *arena, const Mask *mask, Text text) {
    Buffer out = {.arena = arena};
    size_t length = utf16_length(text);
    for (size_t offset = 0, position = 0; offset < text.length;) {
        uint32_t character = utf8_decode(text, &offset);
        size_t units = character >= UTF16_FIRST_PAIRED ? 2 : 1;
        int32_t cover =
            hides(mask, position, length) ? mask->settings[units == 2 ? SETTING_OTHER : setting_for(character)] : KEEP;
        for (size_t i = 0; i < (cover == KEEP ? 1 : units); i++)
            utf8_add(&out, cover == KEEP ? character : (uint16_t)cover);
        position += units;
    }
    return buffer_text(&out);
}

static int64_t mask_integer(const Call *call, int64_t integer) {
    const Mask *mask = call->prepared;
    if (integer == 0 && !call_behaves(call, BEHAVIOUR_MASK_COVERS_ZERO))
        return 0;
    char text[NUMBER_TEXT_SIZE];
    size_t sign = integer < 0, length = number_format_integer(text, integer) - sign;
    uint64_t masked = 0;
    for (size_t i = 0; i < length; i++)
        masked =
            masked * 10 + (uint64_t)(hides(mask, i, length) ? mask->settings[SETTING_NUMBER] : text[sign + i] - '0');
    return (int64_t)(sign ? -masked : masked);
}

static int masked_year(const Call *call, int32_t setting) {
    enum { FARTHEST_YEAR = 1000 * 1000 };
    int year = setting % FARTHEST_YEAR;
    if (call_behaves(call, BEHAVIOUR_MASK_COUNTS_FROM_1900))
        return FIRST_YEAR + year;
    return year == 0 && !call_behaves(call, BEHAVIOUR_MASK_HAS_YEAR_ZERO) ? 1 : year;
}

static int64_t mask_date(const Call *call, int64_t date) {
    const Mask *mask = call->prepared;
    CivilDate civil = date_to_civil(date);
    const int32_t *settings = mask->settings;
    CivilDate masked = {
        .year = settings[SETTING_YEAR] == KEEP ? civil.year : masked_year(call, settings[SETTING_YEAR]),
        .month = settings[SETTING_MONTH] == KEEP ? civil.month : 1 + settings[SETTING_MONTH],
        .day = settings[SETTING_DAY] == KEEP ? civil.day : settings[SETTING_DAY],
    };
    int year = settings[SETTING_YEAR] == 0 ? 0 : masked.year; // a leap year, however it is printed
    if (masked.day > calendar_days_in_month(year, masked.month))
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_MASKS_CARRY_DAYS, call->span);
    return date_from_civil(masked);
}

// A CHAR has its padding.
static Text first_text(const Invocation *invocation, const Value *arguments) {
    const Type *type = invocation->call->arguments[0].type;
    return cast_value(invocation->arena, arguments[0], type, &type_binary, NULL).text;
}

static Value mask_row(Invocation *invocation, const Value *arguments) {
    const Mask *mask = invocation->call->prepared;
    const Type *type = invocation->call->type;
    if (arguments[0].is_null)
        return value_null();
    if (type_is_string(type))
        return cast_value(invocation->arena,
                          value_text(mask_text(invocation->arena, mask, first_text(invocation, arguments))),
                          &type_string, type, NULL);
    if (type_is_integer(type))
        return cast_value(invocation->arena, value_integer(mask_integer(invocation->call, arguments[0].integer)),
                          &type_bigint, type, NULL);
    return type->kind == TYPE_DATE ? value_integer(mask_date(invocation->call, arguments[0].integer)) : value_null();
}

static Value mask_hash(Invocation *invocation, const Value *arguments) {
    if (!type_is_string(invocation->call->type))
        return value_null();
    bool is_sha256 = call_behaves(invocation->call, BEHAVIOUR_MASK_HASH_IS_SHA256);
    return value_text((is_sha256 ? digest_sha256 : digest_md5)(invocation->arena, first_text(invocation, arguments)));
}

#define COVERS                                                                                                         \
    "[any upper], [any lower], [any digit], [any other], [any number], [any day], [any month], [any year] -> type of " \
    "value"
#define PARTIAL_SIGNATURE "primitive value, [any count], " COVERS

static const Function functions[] = {
    {"mask", .flags = FUNCTION_SEES_NULLS, .signature = "primitive value, " COVERS,
     .help =
         "In a string, capitals become X, small letters x and digits n. In an integer, digits become 1. A date becomes "
         "0001-01-01, and any other type NULL. Constants may give other covers, and -1 leaves that kind as it is. "
         "Months count from 0.",
     .example = "mask('Ann-42')", .result = "Xxx-nn", .bind = bind_mask, .row = mask_row},
    {"mask_first_n", .flags = FUNCTION_SEES_NULLS, .signature = PARTIAL_SIGNATURE,
     .help = "Masks only the first characters or digits: 4, unless a count is given.",
     .example = "mask_first_n('1234-5678')", .result = "nnnn-5678", .bind = bind_first, .row = mask_row},
    {"mask_hash", .signature = "primitive value -> type of value",
     .help = "The SHA-256 digest of a string, so that masked columns can still be joined. NULL for any other type.",
     .example = "mask_hash('abc')", .result = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
     .bind = bind_mask_hash, .row = mask_hash},
    {"mask_last_n", .flags = FUNCTION_SEES_NULLS, .signature = PARTIAL_SIGNATURE,
     .help = "Masks only the last characters or digits: 4, unless a count is given.",
     .example = "mask_last_n('1234-5678')", .result = "1234-nnnn", .bind = bind_last, .row = mask_row},
    {"mask_show_first_n", .flags = FUNCTION_SEES_NULLS, .signature = PARTIAL_SIGNATURE,
     .help = "Masks all but the first characters or digits: 4, unless a count is given.",
     .example = "mask_show_first_n('Annabel', 1)", .result = "Axxxxxx", .bind = bind_show_first, .row = mask_row},
    {"mask_show_last_n", .flags = FUNCTION_SEES_NULLS, .signature = PARTIAL_SIGNATURE,
     .help = "Masks all but the last characters or digits: 4, unless a count is given.",
     .example = "mask_show_last_n('1234-5678', 2, '*', '*', '*')", .result = "****-**78", .bind = bind_show_last,
     .row = mask_row},
};

const FunctionFamily mask_functions = {"Masking", functions, COUNT_OF(functions)};
