// The patterns of Java's DecimalFormat: a prefix, digits such as #,##0.00 or 0.0E0, and a suffix; then, after a
// semicolon, the same for negative numbers, of which only the prefix and suffix count.
#include <math.h>
#include <stdlib.h>

#include "common/min_max.h"
#include "engine/functions/family.h"
#include "engine/functions/pattern_cache.h"
#include "engine/functions/text/digits.h"
#include "engine/functions/text/formatting.h"

enum { THOUSANDS = 3, DOUBLE_MOST_DECIMALS = 340 };

typedef struct Affixes {
    Text prefix, suffix;
} Affixes;

typedef struct NumberFormat {
    Affixes positive, negative;
    int fewest_whole, most_whole; // the latter matters only with an exponent
    int fewest_decimals, most_decimals;
    int group_size;
    int exponent_width; // 0 for no exponent
    int shift;          // 2 for per cent, 3 for per mille
    bool always_has_point;
} NumberFormat;

static _Noreturn void refuse_pattern(Text pattern) {
    fail(ERROR_PATTERN,
         "the number pattern '%.*s' is not valid" HINT "write it like #,##0.0#: zeros stand next to the point",
         TEXT_ARGS(pattern));
}

static bool take(Text *rest, Text expected) {
    bool found = text_starts_with(*rest, expected);
    *rest = text_from(*rest, found ? expected.length : 0);
    return found;
}

static bool starts_digits(Text rest) {
    return rest.length && rest.data[0] && strchr("#0,.", rest.data[0]);
}

static Text take_affix(Arena *arena, Text pattern, Text *rest, NumberFormat *format) {
    Buffer affix = {.arena = arena};
    bool is_quoted = false;
    while (rest->length && (is_quoted || (!starts_digits(*rest) && rest->data[0] != ';'))) {
        if (!is_quoted && (rest->data[0] == '%' || text_starts_with(*rest, TEXT("‰")))) {
            if (format->shift)
                refuse_pattern(pattern);
            format->shift = rest->data[0] == '%' ? 2 : 3;
        }
        if (take(rest, TEXT("''"))) {
            buffer_add_char(&affix, '\'');
        } else if (take(rest, TEXT("'"))) {
            is_quoted = !is_quoted;
        } else if (!is_quoted && take(rest, TEXT("¤"))) {
            buffer_add_string(&affix, take(rest, TEXT("¤")) ? "USD" : "$");
        } else {
            buffer_add_char(&affix, rest->data[0]);
            *rest = text_from(*rest, 1);
        }
    }
    if (is_quoted)
        refuse_pattern(pattern);
    return buffer_text(&affix);
}

// The digits of a pattern, as they are read: some #, then some 0, then some #, with the point among them.
typedef struct Places {
    int leading, zeros, trailing;
    int point, group; // the places before the point, and between the last comma and it; -1 if there is none
} Places;

static bool take_places(Text *rest, Places *places) {
    for (; starts_digits(*rest); *rest = text_from(*rest, 1)) {
        char c = rest->data[0];
        if ((c == '0' && places->trailing) || (c == '.' && places->point >= 0))
            return false;
        if (c == '.') {
            places->point = places->leading + places->zeros + places->trailing;
        } else if (c == ',') {
            places->group = 0;
        } else {
            ++*(c == '0' ? &places->zeros : places->zeros ? &places->trailing : &places->leading);
            places->group += places->group >= 0 && places->point < 0;
        }
    }
    return places->group != 0;
}

static bool apply_places(Places places, NumberFormat *format) {
    int total = places.leading + places.zeros + places.trailing, point = places.point < 0 ? total : places.point;
    if (places.zeros == 0 && places.leading && places.point >= 0) { // #.## means 0.##, and .## means .0#
        places.leading = point ? point - 1 : 0;
        places.zeros = 1;
    }
    format->fewest_whole = point - places.leading;
    format->most_whole = point;
    format->fewest_decimals = places.leading + places.zeros - point;
    format->most_decimals = total - point;
    format->group_size = places.group > 0 ? places.group : 0;
    format->always_has_point = places.point == 0 || places.point == total;
    return format->fewest_whole >= 0 && format->fewest_decimals >= 0;
}

// Up to a semicolon or the end. Like Java, this takes digits that stray into the suffix as more digits.
static NumberFormat take_subpattern(Arena *arena, Text pattern, Text *rest) {
    NumberFormat format = {0};
    Places places = {.point = -1, .group = -1};
    Buffer suffix = {.arena = arena};
    format.positive.prefix = take_affix(arena, pattern, rest, &format);
    while (starts_digits(*rest)) {
        if (!take_places(rest, &places))
            refuse_pattern(pattern);
        if (take(rest, TEXT("E"))) {
            while (take(rest, TEXT("0")))
                format.exponent_width++;
            if (format.exponent_width == 0)
                refuse_pattern(pattern);
        }
        buffer_add(&suffix, take_affix(arena, pattern, rest, &format));
    }
    format.positive.suffix = buffer_text(&suffix);
    if (!apply_places(places, &format))
        refuse_pattern(pattern);
    return format;
}

static void *compile_format(Arena *arena, Text pattern) {
    Text rest = pattern;
    NumberFormat format = take_subpattern(arena, pattern, &rest);
    if (pattern.length == 0)
        format = (NumberFormat){.most_decimals = DOUBLE_MOST_DECIMALS, .group_size = THOUSANDS};
    format.negative =
        take(&rest, TEXT(";")) && rest.length ? take_subpattern(arena, pattern, &rest).positive : format.positive;
    if (text_equal(format.negative.prefix, format.positive.prefix) &&
        text_equal(format.negative.suffix, format.positive.suffix)) {
        Buffer prefix = {.arena = arena};
        buffer_add_char(&prefix, '-');
        buffer_add(&prefix, format.positive.prefix);
        format.negative.prefix = buffer_text(&prefix);
    }
    return arena_copy(arena, &format, sizeof format);
}

static void write_fraction(Buffer *out, const NumberFormat *format, const Digits *digits, int width) {
    if (width > 0 || format->always_has_point)
        buffer_add_char(out, '.');
    digits_write_fraction(out, digits, width);
}

static void write_plain(Buffer *out, const NumberFormat *format, Digits digits) {
    int decimals = int_max(format->fewest_decimals, digits.count - digits.point);
    digits_write_whole(out, &digits, int_max(int_max(format->fewest_whole, digits.point), decimals == 0),
                       format->group_size);
    write_fraction(out, format, &digits, decimals);
}

// With more whole places than zeros, as in ##0.0E0, the exponent is a multiple of their number.
static void write_scientific(Buffer *out, const NumberFormat *format, Digits digits) {
    int whole = format->fewest_whole, step = format->most_whole;
    if (step > 1 && step > whole)
        whole = digits.count ? (((digits.point - 1) % step) + step) % step + 1 : 1;
    int exponent = digits.count ? digits.point - whole : 0;
    digits.point = whole;
    digits_write_whole(out, &digits, whole, 0);
    write_fraction(out, format, &digits, int_max(digits.count, format->fewest_whole + format->fewest_decimals) - whole);
    buffer_format(out, "E%s%0*d", exponent < 0 ? "-" : "", format->exponent_width, abs(exponent));
}

static int digits_to_keep(const NumberFormat *format, const Digits *digits) {
    return format->most_decimals + (format->exponent_width ? format->most_whole : digits->point);
}

// A double is rounded by its shortest digits, unless they end in a tie: then its exact value decides.
static Digits digits_to_round(const NumberFormat *format, const Type *type, Value value) {
    if (type->layout != LAYOUT_REAL) {
        Digits digits =
            digits_of_decimal(type->kind == TYPE_DECIMAL ? decimal_of(value.wide, type) : (Decimal){value.integer, 0});
        digits.point += digits.count ? format->shift : 0;
        return digits;
    }
    Digits digits = digits_of_double(value.real);
    bool is_tie =
        digits.count > 0 && digits.count == digits_to_keep(format, &digits) + 1 && digits.text[digits.count - 1] == '5';
    return is_tie ? digits_of_double_exactly(value.real) : digits;
}

static Text write_number(Arena *arena, const NumberFormat *format, const Type *type, Value value) {
    bool is_real = type->layout == LAYOUT_REAL;
    if (is_real && format->shift)
        value.real *= format->shift == 2 ? 100 : 1000;
    bool is_infinite = is_real && isinf(value.real);
    Digits digits = is_infinite ? (Digits){.is_negative = value.real < 0} : digits_to_round(format, type, value);
    digits_round(&digits, digits_to_keep(format, &digits), ROUND_HALF_EVEN);
    const Affixes *affixes = digits.is_negative ? &format->negative : &format->positive;
    Buffer out = {.arena = arena};
    buffer_add(&out, affixes->prefix);
    if (is_infinite)
        buffer_add_string(&out, "∞");
    else if (format->exponent_width)
        write_scientific(&out, format, digits);
    else
        write_plain(&out, format, digits);
    buffer_add(&out, affixes->suffix);
    return buffer_text(&out);
}

Value format_number_row(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    const Type *type = call->arguments[0].type;
    if (type->layout == LAYOUT_REAL && isnan(arguments[0].real))
        return value_text(call_behaves(call, BEHAVIOUR_FORMATS_SPELL_NAN) ? TEXT("NaN") : TEXT("\uFFFD"));
    if (call->arguments[1].type->kind == TYPE_STRING)
        return value_text(write_number(invocation->arena,
                                       pattern_cache_get(invocation, 1, arguments[1].text, compile_format), type,
                                       arguments[0]));
    int decimals = (int)arguments[1].integer;
    if (decimals < 0)
        fail_at(call->span, ERROR_ARGUMENT_VALUE, "format_number was asked for %d decimals" HINT "give 0 or more",
                decimals);
    function_check_result_size(call, (size_t)decimals, 1);
    if (type->kind != TYPE_DECIMAL && decimals > DOUBLE_MOST_DECIMALS)
        decimals = DOUBLE_MOST_DECIMALS;
    NumberFormat format = {.negative.prefix = TEXT("-"),
                           .fewest_whole = 1,
                           .fewest_decimals = decimals,
                           .most_decimals = decimals,
                           .group_size = THOUSANDS};
    return value_text(write_number(invocation->arena, &format, type, arguments[0]));
}
