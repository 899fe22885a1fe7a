// The hash codes by which Hive puts rows into buckets. All sums wrap at 32 bits, as Java's do.
#include "engine/functions/hash_codes.h"

#include <math.h>

#include "engine/functions/family.h"
#include "engine/functions/time/date_arguments.h"
#include "engine/state/environment.h"
#include "values/decimal.h"
#include "values/time/timestamp.h"
#include "values/utf16.h"
#include "values/utf8.h"

enum {
    MULTIPLIER = 31,
    INTERVAL_START = 17,
    INTERVAL_MULTIPLIER = 37,
    TIMESTAMP_NANOS_BITS = 30,
    INSTANT_FACTOR = 51,
    MURMUR_SEED = 104729
};

typedef uint32_t Hasher(const Type *type, Value value);

static uint32_t fold(uint64_t bits) {
    return (uint32_t)(bits ^ (bits >> 32));
}

static uint32_t float_bits(float real) {
    uint32_t bits;
    memcpy(&bits, &(float){isnan(real) ? NAN : real}, sizeof bits);
    return bits;
}

static uint64_t double_bits(double real) {
    uint64_t bits;
    memcpy(&bits, &(double){isnan(real) ? NAN : real}, sizeof bits);
    return bits;
}

static uint32_t hash_bytes(uint32_t hash, Text text) {
    for (size_t i = 0; i < text.length; i++)
        hash = (uint32_t)((int64_t)hash * MULTIPLIER + (int8_t)text.data[i]);
    return hash;
}

uint32_t hash_java_string(Text text) {
    uint32_t hash = 0;
    for (size_t offset = 0, start = 0; start < text.length; start = offset) {
        uint16_t units[4];
        utf8_decode(text, &offset);
        size_t count = utf16_encode(units, text_slice(text, start, offset));
        for (size_t i = 0; i < count; i++)
            hash = hash * MULTIPLIER + units[i];
    }
    return hash;
}

static uint32_t hash_decimal(Decimal decimal) {
    decimal = decimal_trim(decimal);
    UnsignedWide magnitude = (UnsignedWide)(decimal.unscaled < 0 ? -decimal.unscaled : decimal.unscaled);
    uint32_t hash = 0;
    for (int shift = 96; shift >= 0; shift -= 32)
        hash = hash * MULTIPLIER + (uint32_t)(magnitude >> shift);
    return (decimal.unscaled < 0 ? -hash : hash) * MULTIPLIER + (uint32_t)decimal.scale;
}

static uint32_t hash_day_time(Wide nanos) {
    uint32_t hash = INTERVAL_START * INTERVAL_MULTIPLIER + fold((uint64_t)(nanos / NANOS_PER_SECOND));
    return hash * INTERVAL_MULTIPLIER + (uint32_t)(nanos % NANOS_PER_SECOND);
}

static uint32_t hash_nested(Hasher *hasher, const Type *type, Nested nested) {
    if (type->kind == TYPE_UNION)
        return hasher(value_item_type(type, nested, 1), nested.items[1]);
    uint32_t hash = 0;
    for (size_t i = 0; i < nested.count; i++) {
        uint32_t item = hasher(value_item_type(type, nested, i), nested.items[i]);
        if (type->kind == TYPE_MAP)
            hash += item ^ hash_code(type->element, nested.items[++i]);
        else
            hash = hash * MULTIPLIER + item;
    }
    return hash;
}

uint32_t hash_code(const Type *type, Value value) {
    if (value.is_null)
        return 0;
    switch (type->kind) {
    case TYPE_BIGINT: return fold((uint64_t)value.integer);
    case TYPE_DECIMAL: return hash_decimal(decimal_of(value.wide, type));
    case TYPE_FLOAT: return float_bits((float)value.real);
    case TYPE_DOUBLE: return fold(double_bits(value.real));
    case TYPE_STRING: return hash_bytes(0, value.text);
    case TYPE_VARCHAR:
    case TYPE_CHAR:
    case TYPE_BINARY: return hash_bytes(1, value.text);
    case TYPE_INSTANT:
        return fold((uint64_t)timestamp_seconds(value.wide)) + INSTANT_FACTOR * (uint32_t)timestamp_nanos(value.wide);
    case TYPE_TIMESTAMP:
        return fold((uint64_t)timestamp_seconds(value.wide) << TIMESTAMP_NANOS_BITS |
                    (uint64_t)timestamp_nanos(value.wide));
    case TYPE_INTERVAL_DAY_TIME: return hash_day_time(value.wide);
    default: return type_is_nested(type) ? hash_nested(hash_code, type, value.nested) : (uint32_t)value.integer;
    }
}

static uint32_t rotate(uint32_t bits, int count) {
    return bits << count | bits >> (32 - count);
}

// MurmurHash3, 32 bits, but Hive takes the bytes of a last, short block as signed.
static uint32_t murmur_bytes(Text text) {
    uint32_t hash = MURMUR_SEED;
    for (size_t start = 0; start < text.length; start += 4) {
        bool is_whole = start + 4 <= text.length;
        uint32_t block = 0;
        for (size_t i = start; i < start + 4 && i < text.length; i++)
            block ^= (uint32_t)(is_whole ? (uint8_t)text.data[i] : (int8_t)text.data[i]) << (8 * (i - start));
        hash ^= rotate(block * 0xCC9E2D51, 15) * 0x1B873593;
        if (is_whole)
            hash = rotate(hash, 13) * 5 + 0xE6546B64;
    }
    hash ^= (uint32_t)text.length;
    hash = (hash ^ hash >> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35;
    return hash ^ hash >> 16;
}

static uint32_t murmur_number(UnsignedWide bits, size_t size) {
    char bytes[sizeof bits];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(bits >> (8 * (size - 1 - i)));
    return murmur_bytes((Text){bytes, size});
}

// Of its digits without trailing zeros, in the fewest bytes that hold them with their sign.
static uint32_t murmur_decimal(Decimal decimal) {
    Wide digits = decimal_trim(decimal).unscaled;
    size_t size = 1;
    for (Wide rest = digits < 0 ? ~digits : digits; rest > INT8_MAX; rest >>= 8)
        size++;
    return murmur_number((UnsignedWide)digits, size);
}

// Bytes, highest first, as murmur_number takes them.
typedef struct Packed {
    UnsignedWide bits;
    size_t size;
} Packed;

static void pack(Packed *packed, uint64_t bits, size_t size) {
    packed->bits = packed->bits << 8 * size | bits;
    packed->size += size;
}

// Hadoop's VLong: a small number alone, or else a byte for its sign and size, and then its own.
static void pack_variable(Packed *packed, int64_t number) {
    enum { LEAST_ALONE = -112, NEGATIVE_BASE = -120 };
    if (number >= LEAST_ALONE && number <= INT8_MAX) {
        pack(packed, (uint8_t)number, 1);
        return;
    }
    uint64_t magnitude = (uint64_t)(number < 0 ? ~number : number);
    int size = 8 - __builtin_clzll(magnitude) / 8;
    pack(packed, (uint8_t)((number < 0 ? NEGATIVE_BASE : LEAST_ALONE) - size), 1);
    pack(packed, magnitude, (size_t)size);
}

// Of its stored form: 31 bits of seconds, then any fraction with its digits reversed, then any more bits of seconds.
static uint32_t murmur_timestamp(Wide timestamp) {
    int64_t seconds = timestamp_seconds(timestamp), high = seconds >> 31, reversed = 0;
    for (int64_t nanos = timestamp_nanos(timestamp), i = 0; i < NANOS_DIGITS; i++, nanos /= 10)
        reversed = reversed * 10 + nanos % 10;
    bool has_more = high || reversed;
    Packed packed = {((uint32_t)seconds & INT32_MAX) | (uint32_t)has_more << 31, sizeof(int32_t)};
    if (has_more)
        pack_variable(&packed, high ? ~reversed : reversed);
    if (high)
        pack_variable(&packed, high);
    return murmur_number(packed.bits, packed.size < sizeof packed.bits ? packed.size : sizeof packed.bits);
}

static uint32_t murmur_hash(const Type *type, Value value) {
    if (value.is_null)
        return 0;
    if (type->layout == LAYOUT_TEXT)
        return murmur_bytes(value.text);
    if (type_is_nested(type))
        return hash_nested(murmur_hash, type, value.nested);
    switch (type->kind) {
    case TYPE_BOOLEAN:
    case TYPE_TINYINT: return (uint32_t)value.integer;
    case TYPE_SMALLINT: return murmur_number((uint64_t)value.integer, sizeof(int16_t));
    case TYPE_BIGINT: return murmur_number((uint64_t)value.integer, sizeof(int64_t));
    // Hive hashes the bits of the number that a real's bits make.
    case TYPE_FLOAT: return murmur_number(float_bits((float)(int32_t)float_bits((float)value.real)), sizeof(float));
    case TYPE_DOUBLE: return murmur_number(double_bits((double)(int64_t)double_bits(value.real)), sizeof(double));
    case TYPE_DECIMAL: return murmur_decimal(decimal_of(value.wide, type));
    case TYPE_TIMESTAMP:
    case TYPE_INSTANT: return murmur_timestamp(value.wide);
    default: return murmur_number(hash_code(type, value), sizeof(int32_t));
    }
}

static inline Value hash_arguments(Hasher *hasher, const Call *call, const Value *arguments) {
    uint32_t hash = 0;
    for (size_t i = 0; i < call->argument_count; i++)
        hash = hash * MULTIPLIER + hasher(call->arguments[i].type, arguments[i]);
    return value_integer((int32_t)hash);
}

static Value hash_row(Invocation *invocation, const Value *arguments) {
    return hash_arguments(hash_code, invocation->call, arguments);
}

// Every version hashes a timestamp as an instant, in the zone of the machine, and a date as its count of days.
static Value hash_row_of_times(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    Value *moved = arena_copy(invocation->arena, arguments, call->argument_count * sizeof(Value));
    for (size_t i = 0; i < call->argument_count; i++) {
        TypeKind kind = moved[i].is_null ? TYPE_VOID : call->arguments[i].type->kind;
        if (kind == TYPE_TIMESTAMP)
            moved[i].wide = time_zone_timestamp_to_instant(call->environment->local_zone, moved[i].wide);
        else if (kind == TYPE_DATE)
            moved[i].integer = date_to_days(call, moved[i].integer);
    }
    return hash_row(invocation, moved);
}

static void bind_hash(Arena *arena, Call *call) {
    (void)arena;
    for (size_t i = 0; i < call->argument_count; i++)
        if (type_is_datetime(call->arguments[i].type))
            call->row = hash_row_of_times;
}

static Value murmur_hash_row(Invocation *invocation, const Value *arguments) {
    return hash_arguments(murmur_hash, invocation->call, arguments);
}

static const Function functions[] = {
    {"hash", .flags = FUNCTION_SEES_NULLS | FUNCTION_GIVES_HASH, .signature = "[any value...] -> int",
     .help = "The hash code by which Hive 2 chooses a bucket. An INT is its own code, and that of NULL is 0.",
     .example = "hash('abc')", .result = "96354", .bind = bind_hash, .row = hash_row},
    {"murmur_hash", .flags = FUNCTION_SEES_NULLS | FUNCTION_GIVES_HASH, .signature = "[any value...] -> int",
     .help = "The hash code by which Hive 3 chooses a bucket.", .example = "murmur_hash(1)", .result = "1321152925",
     .row = murmur_hash_row},
};

const FunctionFamily hash_functions = {"Hash codes", functions, COUNT_OF(functions)};
