// Integers as bits, and as digits in other bases.
#include "engine/functions/kernel.h"
#include "engine/state/environment.h"
#include "values/number_text.h"

enum { MIN_BASE = 2, MAX_BASE = 36, MAX_DIGITS = 64 };

static uint64_t both_bits(uint64_t a, uint64_t b) {
    return a & b;
}

static uint64_t either_bits(uint64_t a, uint64_t b) {
    return a | b;
}

static uint64_t differing_bits(uint64_t a, uint64_t b) {
    return a ^ b;
}

static Vector bit_and(Invocation *invocation, const Vector *arguments, size_t count) {
    return kernel_integers(invocation, arguments, count, both_bits);
}

static Vector bit_or(Invocation *invocation, const Vector *arguments, size_t count) {
    return kernel_integers(invocation, arguments, count, either_bits);
}

static Vector bit_xor(Invocation *invocation, const Vector *arguments, size_t count) {
    return kernel_integers(invocation, arguments, count, differing_bits);
}

static Value bit_not(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer(~arguments[0].integer);
}

static void bind_widest(Arena *arena, Call *call) {
    (void)arena;
    call->type = &type_void;
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].given->kind > call->type->kind)
            call->type = call->arguments[i].given;
    if (call->type->kind == TYPE_VOID)
        call->type = &type_int;
}

// Java takes the distance modulo the width.
static int shift_distance(const Invocation *invocation, const Value *arguments) {
    return (int)(arguments[1].integer & (63 - integer_spare_bits(invocation->call->type)));
}

static Value shift_left(Invocation *invocation, const Value *arguments) {
    uint64_t bits = (uint64_t)arguments[0].integer << shift_distance(invocation, arguments);
    return value_integer(integer_wrap(bits, integer_spare_bits(invocation->call->type)));
}

static Value shift_right(Invocation *invocation, const Value *arguments) {
    return value_integer(arguments[0].integer >> shift_distance(invocation, arguments));
}

static Value shift_right_unsigned(Invocation *invocation, const Value *arguments) {
    int spare_bits = integer_spare_bits(invocation->call->type);
    uint64_t bits = (uint64_t)arguments[0].integer & (UINT64_MAX >> spare_bits);
    return value_integer(integer_wrap(bits >> shift_distance(invocation, arguments), spare_bits));
}

static Value digits_in_base(Arena *arena, uint64_t number, uint64_t base, bool is_negative) {
    char digits[MAX_DIGITS + 1];
    size_t start = sizeof digits;
    do {
        digits[--start] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % base];
        number /= base;
    } while (number != 0);
    if (is_negative)
        digits[--start] = '-';
    return value_text(text_copy(arena, (Text){digits + start, sizeof digits - start}));
}

static Value bin(Invocation *invocation, const Value *arguments) {
    return digits_in_base(invocation->arena, (uint64_t)arguments[0].integer, 2, false);
}

// MAX_BASE for what is no digit in any base.
static uint64_t digit_value(char c) {
    if (is_ascii_digit(c))
        return (uint64_t)(c - '0');
    if (c >= 'a' && c <= 'z')
        return (uint64_t)(c - 'a') + 10;
    return c >= 'A' && c <= 'Z' ? (uint64_t)(c - 'A') + 10 : MAX_BASE;
}

// Reads up to the first character that is no digit. An overflow gives all ones; but Hive tests for it as if the number
// were signed, so once the top bit is set it wraps around instead.
static uint64_t read_in_base(Text text, uint64_t base) {
    uint64_t number = 0;
    for (size_t i = 0; i < text.length && digit_value(text.data[i]) < base; i++) {
        uint64_t digit = digit_value(text.data[i]);
        if ((int64_t)number > (int64_t)((UINT64_MAX - digit) / base))
            return UINT64_MAX;
        number = number * base + digit;
    }
    return number;
}

static void bind_conv(Arena *arena, Call *call) {
    (void)arena;
    const Value *text = call->arguments[0].constant;
    if (text && !text->is_null && text->text.length == 0)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_CONV_OF_NOTHING, call->span);
}

static Value conv(Invocation *invocation, const Value *arguments) {
    Text text = arguments[0].text;
    int64_t from = arguments[1].integer, to = arguments[2].integer;
    bool is_signed = to < 0;
    to = is_signed ? -to : to;
    // Hive reads past the end of '', which goes well only where a column had text before it.
    if ((text.length == 0 && !invocation->call->arguments[0].is_column) || from < MIN_BASE || from > MAX_BASE ||
        to < MIN_BASE || to > MAX_BASE)
        return value_null();
    bool has_minus = text.length > 0 && text.data[0] == '-';
    uint64_t number = read_in_base(text_from(text, has_minus), (uint64_t)from);
    bool has_top_bit = (int64_t)number < 0;
    if (is_signed)
        return digits_in_base(invocation->arena, has_top_bit ? 0 - number : number, (uint64_t)to,
                              has_minus || has_top_bit);
    if (has_minus)
        number = has_top_bit ? UINT64_MAX : 0 - number;
    return digits_in_base(invocation->arena, number, (uint64_t)to, false);
}

#define TWO_INTEGERS "integer a, integer b -> the wider type"
#define SHIFT "int a, int distance -> int\nbigint a, int distance -> bigint"

static const Function functions[] = {
    {"&", .flags = FUNCTION_TAKES_LOW_BITS, .signature = TWO_INTEGERS, .help = "The bits that are set in both.",
     .example = "12 & 10", .result = "8", .bind = bind_widest, .vector = bit_and},
    {"|", .signature = TWO_INTEGERS, .help = "The bits that are set in either.", .example = "12 | 10", .result = "14",
     .bind = bind_widest, .vector = bit_or},
    {"^", .flags = FUNCTION_GIVES_HASH | FUNCTION_TAKES_LOW_BITS, .signature = TWO_INTEGERS,
     .help = "The bits that are set in just one. It binds tighter than *.", .example = "12 ^ 10", .result = "6",
     .bind = bind_widest, .vector = bit_xor},
    {"~", .signature = "integer a -> type of a", .help = "Flips every bit.", .example = "~5", .result = "-6",
     .bind = bind_widest, .row = bit_not},
    {"shiftleft", .signature = SHIFT, .help = "Moves the bits left. The distance is taken modulo the width.",
     .example = "shiftleft(3, 2)", .result = "12", .row = shift_left},
    {"shiftright", .signature = SHIFT, .help = "Moves the bits right, and keeps the sign.",
     .example = "shiftright(-8, 1)", .result = "-4", .row = shift_right},
    {"shiftrightunsigned", .flags = FUNCTION_TAKES_LOW_BITS, .signature = SHIFT,
     .help = "Moves the bits right, and fills with zeros.", .example = "shiftrightunsigned(-8, 28)", .result = "15",
     .row = shift_right_unsigned},
    {"bin", .signature = "bigint a -> string", .help = "The binary digits; all 64 of them for a negative number.",
     .example = "bin(10)", .result = "1010", .row = bin},
    {"conv", .signature = "string digits, int from_base, int to_base -> string",
     .help = "Rewrites a 64-bit number in another base, from 2 to 36. Reading stops at the first character that is no "
             "digit. The result is unsigned, unless to_base is negative.",
     .example = "conv('ff', 16, 10)", .result = "255", .bind = bind_conv, .row = conv},
};

const FunctionFamily bit_functions = {"Bits and bases", functions, COUNT_OF(functions)};
