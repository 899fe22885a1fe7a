// Java's String.format. A specifier is %[index$][flags][width][.precision]conversion.
#include <ctype.h>
#include <math.h>

#include "common/min_max.h"
#include "engine/functions/family.h"
#include "engine/functions/hash_codes.h"
#include "engine/functions/text/digits.h"
#include "engine/functions/text/formatting.h"
#include "engine/functions/text/printf_time.h"
#include "engine/state/environment.h"
#include "values/letter_case.h"
#include "values/number_text.h"
#include "values/time/timestamp.h"
#include "values/utf16.h"
#include "values/utf8.h"
#include "values/value_text.h"

enum { ABSENT = -1, DEFAULT_PRECISION = 6, THOUSANDS = 3, SMALLEST_PLAIN_POINT = -3, LAST_CODE_POINT = 0x10FFFF };

typedef struct Specifier {
    const Call *call;
    Text source, flags;
    int index, width, precision;
    char conversion;  // in lower case
    char time_letter; // after a t
    bool is_upper;
} Specifier;

typedef struct Conversion {
    const char *flags;
    char letter;
    bool takes_precision;
} Conversion;

static const Conversion conversions[] = {
    {"-<", 's', true},      {"-<+ 0,(", 'd', false}, {"-<#+ 0,(", 'f', true}, {"-<#+ 0(", 'e', true},
    {"-<+ 0,(", 'g', true}, {"-<#+ 0", 'a', true},   {"-<#0", 'x', false},    {"-<#0", 'o', false},
    {"-<", 'b', true},      {"-<", 'h', true},       {"-<", 'c', false},      {"-", '%', false},
    {"", 'n', false},       {"-<", 't', false},
};

static _Noreturn void refuse(const Specifier *specifier, const char *reason) {
    fail_at(specifier->call->span, ERROR_PATTERN, "printf cannot use %.*s: %s", TEXT_ARGS(specifier->source), reason);
}

static bool has_flag(const Specifier *specifier, char flag) {
    return memchr(specifier->flags.data, flag, specifier->flags.length) != NULL;
}

static Text take_run(Text *rest, const char *characters) {
    size_t length = 0;
    while (length < rest->length && rest->data[length] && strchr(characters, rest->data[length]))
        length++;
    Text run = text_slice(*rest, 0, length);
    *rest = text_from(*rest, length);
    return run;
}

static int take_number(const Call *call, Text *rest) {
    Text digits = take_run(rest, "0123456789");
    int64_t number = ABSENT;
    if (digits.length)
        function_check_result_size(call,
                                   number_parse_integer(digits, &number) ? size_clamp((uint64_t)number) : SIZE_MAX, 1);
    return (int)number;
}

static void check_specifier(const Specifier *specifier) {
    const Conversion *conversion = conversions;
    while (conversion < conversions + COUNT_OF(conversions) && conversion->letter != specifier->conversion)
        conversion++;
    if (conversion == conversions + COUNT_OF(conversions) ||
        (specifier->is_upper && strchr("dfon", conversion->letter)))
        refuse(specifier, "there is no such conversion; a per cent sign is written %%");
    Text flags = specifier->flags;
    take_run(&flags, conversion->flags);
    if (flags.length || (has_flag(specifier, '-') && has_flag(specifier, '0')) ||
        (has_flag(specifier, '+') && has_flag(specifier, ' ')))
        refuse(specifier, "its flags do not go together, or with its conversion");
    if (specifier->width == ABSENT && (has_flag(specifier, '-') || has_flag(specifier, '0')))
        refuse(specifier, "its flags need a width");
    if (specifier->precision != ABSENT && !conversion->takes_precision)
        refuse(specifier, "its conversion takes no precision");
}

// `rest` starts after the per cent sign.
static Specifier take_specifier(const Call *call, Text *rest) {
    Specifier specifier = {.call = call, .source.data = rest->data - 1, .precision = ABSENT};
    Text after_index = *rest;
    specifier.index = take_number(call, &after_index);
    if (specifier.index != ABSENT && take_run(&after_index, "$").length == 1)
        *rest = after_index;
    else
        specifier.index = ABSENT;
    specifier.flags = take_run(rest, "-#+ 0,(<");
    specifier.width = take_number(call, rest);
    if (rest->length > 1 && rest->data[0] == '.' && is_ascii_digit(rest->data[1])) {
        *rest = text_from(*rest, 1);
        specifier.precision = take_number(call, rest);
    }
    if (rest->length) {
        specifier.conversion = (char)tolower((unsigned char)rest->data[0]);
        specifier.is_upper = specifier.conversion != rest->data[0];
        *rest = text_from(*rest, 1);
    }
    if (specifier.conversion == 't' && rest->length) {
        specifier.time_letter = rest->data[0];
        *rest = text_from(*rest, 1);
    }
    specifier.source.length = (size_t)(rest->data - specifier.source.data);
    check_specifier(&specifier);
    return specifier;
}

static void write_padding(Buffer *out, const Specifier *specifier, char filler, size_t used) {
    if (specifier->width > 0 && (size_t)specifier->width > used)
        buffer_add_repeated(out, filler, (size_t)specifier->width - used);
}

static Text with_sign(Arena *arena, const Specifier *specifier, bool is_negative, const char *radix, Text magnitude) {
    Buffer out = {.arena = arena};
    bool has_brackets = is_negative && has_flag(specifier, '(');
    if (is_negative)
        buffer_add_char(&out, has_brackets ? '(' : '-');
    else if (has_flag(specifier, '+') || has_flag(specifier, ' '))
        buffer_add_char(&out, has_flag(specifier, '+') ? '+' : ' ');
    buffer_add_string(&out, radix);
    if (has_flag(specifier, '0') && !text_equal(magnitude, TEXT("Infinity")))
        write_padding(&out, specifier, '0', out.length + magnitude.length + has_brackets);
    buffer_add(&out, magnitude);
    buffer_add_repeated(&out, ')', has_brackets);
    return buffer_text(&out);
}

static void write_fixed(Buffer *out, const Specifier *specifier, const Digits *digits, int decimals) {
    digits_write_whole(out, digits, digits->point > 0 ? digits->point : 1, has_flag(specifier, ',') ? THOUSANDS : 0);
    if (decimals > 0 || has_flag(specifier, '#'))
        buffer_add_char(out, '.');
    digits_write_fraction(out, digits, decimals);
}

static Text format_integer(Arena *arena, const Specifier *specifier, const Type *type, int64_t integer) {
    Buffer out = {.arena = arena};
    if (specifier->conversion == 'd') {
        Digits digits = digits_of_decimal((Decimal){integer, 0});
        write_fixed(&out, specifier, &digits, 0);
        return with_sign(arena, specifier, integer < 0, "", buffer_text(&out));
    }
    int bits = 8 << (type->kind - TYPE_TINYINT);
    bool is_hex = specifier->conversion == 'x';
    buffer_format(&out, is_hex ? "%llx" : "%llo", (unsigned long long)integer & (UINT64_MAX >> (64 - bits)));
    return with_sign(arena, specifier, false, !has_flag(specifier, '#') ? "" : is_hex ? "0x" : "0", buffer_text(&out));
}

// Java's form of C's %a: always a fraction, and no plus sign in the exponent.
static Text format_hex_real(Arena *arena, const Specifier *specifier, double real) {
    Text rest = text_of(string_format(arena, "%.*a", specifier->precision ? specifier->precision : 1, fabs(real)));
    Text mantissa = text_from(text_cut(&rest, 'p'), strlen("0x"));
    const char *magnitude = string_format(arena, "%.*s%sp%s", TEXT_ARGS(mantissa), mantissa.length == 1 ? ".0" : "",
                                          rest.data + (rest.data[0] == '+'));
    return with_sign(arena, specifier, signbit(real) != 0, "0x", text_of(magnitude));
}

static Text format_real(Arena *arena, const Specifier *specifier, double real) {
    if (!isfinite(real))
        return isnan(real) ? TEXT("NaN") : with_sign(arena, specifier, real < 0, "", TEXT("Infinity"));
    if (specifier->conversion == 'a')
        return format_hex_real(arena, specifier, real);
    Digits digits = digits_of_double(real);
    int decimals = specifier->precision == ABSENT ? DEFAULT_PRECISION : specifier->precision;
    bool is_general = specifier->conversion == 'g', has_exponent = specifier->conversion != 'f';
    decimals -= is_general && decimals > 0;
    digits_round(&digits, decimals + (has_exponent ? 1 : digits.point), ROUND_HALF_UP);
    int exponent = digits.count ? digits.point - 1 : 0;
    if (is_general && digits.point >= SMALLEST_PLAIN_POINT && exponent <= decimals) {
        has_exponent = false;
        decimals -= exponent;
    }
    Buffer out = {.arena = arena};
    digits.point = has_exponent ? 1 : digits.point;
    write_fixed(&out, specifier, &digits, decimals);
    if (has_exponent)
        buffer_format(&out, "e%+03d", exponent);
    return with_sign(arena, specifier, digits.is_negative, "", buffer_text(&out));
}

// As the toString of the Java object that Hive passes.
static Text format_object(Arena *arena, const Call *call, const Type *type, Value value) {
    Buffer out = {.arena = arena};
    if (type->kind == TYPE_BINARY) {
        for (size_t i = 0; i < value.text.length; i++)
            buffer_format(&out, "%s%02x", i ? " " : "", (uint8_t)value.text.data[i]);
        return buffer_text(&out);
    }
    value_print(&out, type, value);
    if (type->kind == TYPE_TIMESTAMP && !memchr(out.data, '.', out.length) &&
        call_behaves(call, BEHAVIOUR_PRINTF_ADDS_FRACTION))
        buffer_add_string(&out, ".0");
    return buffer_text(&out);
}

static Text format_character(Arena *arena, const Specifier *specifier, int64_t code) {
    if (code < 0 || code > LAST_CODE_POINT)
        refuse(specifier, "no character has that code");
    Buffer out = {.arena = arena};
    utf8_add(&out, (uint32_t)code);
    return buffer_text(&out);
}

static Text format_time(Arena *arena, const Specifier *specifier, const Type *type, Value value) {
    const Environment *environment = specifier->call->environment;
    if (type->kind == TYPE_TIMESTAMP)
        behaviour_require(&environment->behaviours, BEHAVIOUR_PRINTF_OF_TIMESTAMPS, specifier->call->span);
    else if (type->kind == TYPE_BIGINT)
        value.wide = time_zone_timestamp_to_wall(environment->local_zone, (Wide)value.integer * NANOS_PER_MILLISECOND);
    else
        refuse(specifier, "it takes a BIGINT of milliseconds; use date_format");
    Text text = printf_time(arena, specifier->time_letter, value.wide, environment->local_zone);
    if (!text.data)
        refuse(specifier, "there is no such part of a time");
    return text;
}

static Text format_value(Arena *arena, const Call *call, const Specifier *specifier, const Type *type, Value value) {
    char conversion = specifier->conversion;
    bool is_real = strchr("efga", conversion) != NULL;
    if (type->kind == TYPE_DECIMAL && !value.is_null) {
        value = value_real(decimal_to_double(decimal_of(value.wide, type)));
        type = &type_double;
    }
    Text text;
    if (conversion == 'b')
        text = value.is_null || (type->kind == TYPE_BOOLEAN && !value.integer) ? TEXT("false") : TEXT("true");
    else if (value.is_null)
        text = TEXT("null");
    else if (conversion == 's')
        text = format_object(arena, call, type, value);
    else if (conversion == 't')
        text = format_time(arena, specifier, type, value);
    else if (conversion == 'h')
        text = text_of(string_format(arena, "%x", hash_code(type, value)));
    else if (is_real && type->layout == LAYOUT_REAL)
        return format_real(arena, specifier, value.real);
    else if (is_real || !type_is_integer(type) || (conversion == 'c' && type->kind == TYPE_BIGINT))
        refuse(specifier, string_format(arena, "its value has the type %s", type_name(arena, type)));
    else
        return conversion == 'c' ? format_character(arena, specifier, value.integer)
                                 : format_integer(arena, specifier, type, value.integer);
    return specifier->precision == ABSENT ? text : utf16_slice(arena, text, 0, (size_t)specifier->precision);
}

static void write_justified(Buffer *out, const Specifier *specifier, Text text) {
    if (specifier->is_upper)
        text = utf8_upper(out->arena, text);
    if (!has_flag(specifier, '-'))
        write_padding(out, specifier, ' ', utf16_length(text));
    buffer_add(out, text);
    if (has_flag(specifier, '-'))
        write_padding(out, specifier, ' ', utf16_length(text));
}

Value printf_row(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    if (arguments[0].is_null)
        return value_null();
    Buffer out = {.arena = invocation->arena};
    size_t next = 1, index = 0;
    Text rest = arguments[0].text;
    for (buffer_add(&out, text_cut(&rest, '%')); rest.data; buffer_add(&out, text_cut(&rest, '%'))) {
        Specifier specifier = take_specifier(call, &rest);
        if (specifier.conversion == '%' || specifier.conversion == 'n') {
            if (specifier.width > 1 && !call_behaves(call, BEHAVIOUR_PRINTF_PADS_PER_CENT))
                specifier.width = ABSENT;
            write_justified(&out, &specifier, specifier.conversion == 'n' ? TEXT("\n") : TEXT("%"));
            continue;
        }
        if (!has_flag(&specifier, '<'))
            index = specifier.index > 0 ? (size_t)specifier.index : next++;
        if (index == 0 || index >= call->argument_count)
            refuse(&specifier, "there is no value for it");
        write_justified(&out, &specifier,
                        format_value(out.arena, call, &specifier, call->arguments[index].type, arguments[index]));
        function_check_result_size(call, out.length, 1);
    }
    return value_text(buffer_text(&out));
}
