#include "storage/formats/parquet/leaf_values.h"

#include <limits.h>

#include "storage/formats/columnar/conversion.h"
#include "values/decimal.h"
#include "values/time/timestamp.h"

enum { JULIAN_DAY_OF_1970 = 2440588, NANOS_PER_MICROSECOND = 1000 };

static bool is_stored_as_integer(const ParquetLeaf *leaf) {
    return leaf->physical == PHYSICAL_INT32 || leaf->physical == PHYSICAL_INT64;
}

// BEHAVIOUR_COUNT if every version has the conversion. False if none has.
static bool find_conversion(const Type *from, const Type *to, Behaviour *needed) {
    *needed = BEHAVIOUR_COUNT;
    if (from->kind == to->kind || (from->layout == LAYOUT_TEXT && type_is_string(to)))
        return from->kind != TYPE_BINARY || to->kind == TYPE_BINARY || to->kind == TYPE_STRING;
    if (type_is_string(to)) {
        *needed = BEHAVIOUR_PARQUET_CONVERSIONS;
        return from->kind != TYPE_DATE;
    }
    if (type_is_integer(from) && (to->kind == TYPE_DECIMAL || (from->kind == TYPE_BIGINT && type_is_integer(to))))
        *needed = BEHAVIOUR_PARQUET_CONVERSIONS;
    else if (!type_is_integer(from) && (from->kind != TYPE_FLOAT || to->kind != TYPE_DOUBLE))
        *needed = BEHAVIOUR_PARQUET_FRACTION_CONVERSIONS;
    return type_is_numeric(from) && type_is_numeric(to);
}

static void require_types(Arena *arena, const InputFile *input, const char *name, const Type *shown, const Type *from,
                          const Type *to) {
    Behaviour needed;
    if (!find_conversion(from, to, &needed))
        evolution_refuse(arena, input, name, shown, to, NULL);
    if (needed != BEHAVIOUR_COUNT)
        evolution_require(arena, input, name, shown, to, needed);
}

void leaf_require_conversion(Arena *arena, const InputFile *input, const char *name, const Type *from, const Type *to) {
    require_types(arena, input, name, from, from, to);
}

static void require_conversion(Arena *arena, const InputFile *input, const LeafReading *reading) {
    const ParquetNode *node = reading->node;
    require_types(arena, input, node->name, node->type, reading->stored, reading->wanted);
    if (reading->wanted->kind == TYPE_TIMESTAMP && node->leaf.physical != PHYSICAL_INT96)
        evolution_require(arena, input, node->name, node->type, reading->wanted, BEHAVIOUR_PARQUET_INT64_TIMESTAMPS);
}

// To Hive an annotated integer is a number like any other, unless it is a decimal, a date, or read as a timestamp.
static const Type *stored_type(const ParquetNode *node, const Type *wanted, bool is_declared) {
    const ParquetLeaf *leaf = &node->leaf;
    bool is_number = type_is_integer(node->type) || leaf->is_unsigned ||
                     (is_declared && node->type->kind == TYPE_TIMESTAMP && wanted->kind != TYPE_TIMESTAMP);
    if (!is_stored_as_integer(leaf) || !is_number || (leaf->is_unsigned && !is_declared))
        return node->type;
    return leaf->physical == PHYSICAL_INT32 ? &type_int : &type_bigint;
}

static bool property_is(const ParquetFooter *footer, const char *key, bool otherwise) {
    Text value = parquet_property(footer, key);
    return value.data ? text_equal_folded(value, TEXT("true")) : otherwise;
}

// Hive and Spark write an INT96 in UTC, and Impala as its clock showed it.
static void choose_int96_zone(Arena *arena, const InputFile *input, const ParquetFooter *footer, LeafReading *reading) {
    const Behaviours *behaviours = input->rules.behaviours;
    if (!text_starts_with(footer->writer, TEXT("parquet-mr")) &&
        !behaves(behaviours, BEHAVIOUR_PARQUET_INT96_IS_ALWAYS_UTC))
        return;
    reading->zone = input->rules.zone;
    if (!behaves(behaviours, BEHAVIOUR_PARQUET_KEEPS_WRITER_ZONE))
        return;
    Text name = parquet_property(footer, "writer.time.zone");
    if (name.data)
        reading->zone = conversion_writer_zone(arena, footer->path, name);
    reading->knows_old_offsets =
        !reading->is_julian || !property_is(footer, "writer.zone.conversion.legacy", !name.data);
}

static void choose_time_rules(Arena *arena, const InputFile *input, const ParquetFooter *footer, LeafReading *reading) {
    const Behaviours *behaviours = input->rules.behaviours;
    const ParquetLeaf *leaf = &reading->node->leaf;
    bool has_julian_dates = behaves(behaviours, BEHAVIOUR_PARQUET_OLD_DATES_ARE_JULIAN);
    if (reading->stored->kind == TYPE_DATE) {
        reading->is_julian = has_julian_dates && !(behaves(behaviours, BEHAVIOUR_PARQUET_KEEPS_WRITER_ZONE) &&
                                                   property_is(footer, "writer.date.proleptic", false));
    } else if (leaf->physical == PHYSICAL_INT96) {
        reading->is_julian = has_julian_dates;
        choose_int96_zone(arena, input, footer, reading);
    } else if (leaf->is_utc) {
        reading->zone = input->rules.zone;
        reading->knows_old_offsets = true;
    }
}

LeafReading leaf_reading(Arena *arena, const InputFile *input, const ParquetFooter *footer, const ParquetNode *leaf,
                         const Type *wanted) {
    // A file that is a table of its own has the types that hold its values, and Hive has no say in them.
    bool is_declared = input->bound.table->kind != TABLE_FILE;
    LeafReading reading = {leaf,
                           footer->path,
                           stored_type(leaf, wanted, is_declared),
                           wanted,
                           .wraps = is_declared && behaves(input->rules.behaviours, BEHAVIOUR_PARQUET_INTEGERS_WRAP),
                           .lacks_unsigned = is_declared && leaf->leaf.is_unsigned};
    if (is_declared && leaf->type->kind != TYPE_VOID)
        require_conversion(arena, input, &reading);
    if (type_is_datetime(reading.stored))
        choose_time_rules(arena, input, footer, &reading);
    return reading;
}

static inline int64_t integer_at(const char *bytes, size_t width, size_t index) {
    return width == sizeof(int32_t) ? (int32_t)load_le32(bytes + index * width)
                                    : (int64_t)load_le64(bytes + index * width);
}

static void decode_integers(const LeafReading *reading, const char *bytes, size_t count, int64_t *restrict out) {
    const ParquetLeaf *leaf = &reading->node->leaf;
    if (leaf->physical == PHYSICAL_BOOLEAN)
        for (size_t i = 0; i < count; i++)
            out[i] = bytes[i] != 0;
    else if (leaf->physical == PHYSICAL_INT64)
        for (size_t i = 0; i < count; i++)
            out[i] = integer_at(bytes, sizeof(int64_t), i);
    else
        for (size_t i = 0; i < count; i++)
            out[i] = integer_at(bytes, sizeof(int32_t), i);
    if (leaf->is_unsigned && !reading->lacks_unsigned)
        for (size_t i = 0; i < count; i++)
            out[i] = type_wrap_integer(reading->stored, (uint32_t)out[i]);
    if (reading->is_julian)
        for (size_t i = 0; i < count; i++)
            out[i] = date_from_hybrid(out[i]);
}

static double half_to_double(unsigned half) {
    enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS, NOT_FINITE = 31, BIAS = 15, SIGN = 1 << 15 };
    int exponent = (int)(half >> FRACTION_BITS) & NOT_FINITE;
    unsigned fraction = half % ONE;
    if (exponent == NOT_FINITE && fraction != 0)
        return NAN;
    double magnitude = exponent == NOT_FINITE ? INFINITY
                       : exponent == 0        ? ldexp(fraction, 1 - BIAS - FRACTION_BITS)
                                              : ldexp(fraction + ONE, exponent - BIAS - FRACTION_BITS);
    return half & SIGN ? -magnitude : magnitude;
}

static void decode_reals(size_t width, const char *bytes, size_t count, double *restrict out) {
    for (size_t i = 0; i < count; i++, bytes += width)
        out[i] = width >= sizeof(float) ? load_real(bytes, width)
                                        : half_to_double((uint8_t)bytes[0] | (unsigned)(uint8_t)bytes[1] << CHAR_BIT);
}

static Wide big_endian_decimal(const LeafReading *reading, Text bytes) {
    Wide number = bytes.length > 0 && (int8_t)bytes.data[0] < 0 ? -1 : 0;
    bool overflows = false;
    for (size_t i = 0; i < bytes.length; i++) {
        Wide shifted = (Wide)((UnsignedWide)number << CHAR_BIT | (uint8_t)bytes.data[i]);
        overflows |= i >= sizeof number && shifted >> CHAR_BIT != number;
        number = shifted;
    }
    if (overflows || !decimal_fits(number, DECIMAL_MAX_PRECISION))
        conversion_fail_digits(reading->path, reading->node->name);
    return number;
}

// Returns a bound on their magnitudes.
static inline __attribute__((always_inline)) uint64_t widen(const char *bytes, size_t width, size_t count,
                                                            Wide *restrict out) {
    uint64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t integer = integer_at(bytes, width, i);
        out[i] = integer;
        largest |= (uint64_t)(integer ^ (integer >> (sizeof integer * CHAR_BIT - 1)));
    }
    return largest + 1;
}

// Returns false if some may have more digits than the file declares.
static bool decode_decimals(const LeafReading *reading, PlainValues values, size_t count, Wide *out) {
    const ParquetLeaf *leaf = &reading->node->leaf;
    size_t width = leaf->width;
    int precision = reading->stored->precision;
    if (leaf->is_unsigned) {
        for (size_t i = 0; i < count; i++)
            out[i] = load_le64(values.bytes + i * width);
    } else if (is_stored_as_integer(leaf)) {
        if (decimal_fits(width == sizeof(int32_t) ? widen(values.bytes, sizeof(int32_t), count, out)
                                                  : widen(values.bytes, sizeof(int64_t), count, out),
                         precision))
            return true;
    } else {
        for (size_t i = 0; i < count; i++)
            out[i] = big_endian_decimal(reading, width ? (Text){values.bytes + i * width, width} : values.texts[i]);
    }
    bool fit = true;
    for (size_t i = 0; i < count; i++)
        fit &= decimal_fits(out[i], precision);
    return fit;
}

// Spark works out the day from microseconds in 64 bits, which wrap for the last years that it has. This undoes that.
static Wide int96_timestamp(const char *bytes) {
    int64_t nanos = (int64_t)load_le64(bytes);
    int64_t day = (int64_t)(int32_t)load_le32(bytes + sizeof nanos) - JULIAN_DAY_OF_1970;
    uint64_t micros =
        (uint64_t)day * (NANOS_PER_DAY / NANOS_PER_MICROSECOND) + (uint64_t)(nanos / NANOS_PER_MICROSECOND);
    return (Wide)(int64_t)micros * NANOS_PER_MICROSECOND + nanos % NANOS_PER_MICROSECOND;
}

static Wide stored_timestamp(const LeafReading *reading, const char *bytes) {
    const ParquetLeaf *leaf = &reading->node->leaf;
    if (leaf->physical == PHYSICAL_INT96)
        return int96_timestamp(bytes);
    if (leaf->physical == PHYSICAL_INT64)
        return (Wide)(int64_t)load_le64(bytes) * leaf->nanos_per_unit;
    Wide high = (int32_t)load_le32(bytes + sizeof(uint64_t));
    Wide timestamp = (high * ((Wide)UINT64_MAX + 1) + load_le64(bytes)) * leaf->nanos_per_unit;
    if (!wide_fits_int64(timestamp / NANOS_PER_MILLISECOND))
        fail(ERROR_DATA, "%s has a timestamp out of all range in %s", reading->path, reading->node->name);
    return timestamp;
}

static void decode_timestamps(const LeafReading *reading, const char *bytes, size_t count, Wide *out) {
    for (size_t i = 0; i < count; i++) {
        Wide timestamp = stored_timestamp(reading, bytes + i * reading->node->leaf.width);
        if (reading->zone && reading->knows_old_offsets)
            timestamp += timestamp_from_seconds(
                time_zone_period(time_zone_with_mean_time(reading->zone), timestamp_seconds(timestamp)).offset);
        else if (reading->zone)
            timestamp = time_zone_timestamp_to_wall(reading->zone, timestamp);
        out[i] = reading->is_julian ? timestamp_from_hybrid(timestamp) : timestamp;
    }
}

static Vector decode(const LeafReading *reading, Arena *arena, PlainValues values, size_t count) {
    const Type *type = reading->stored;
    size_t width = reading->node->leaf.width;
    if (type->layout == LAYOUT_TEXT && width == 0)
        return (Vector){type, .texts = values.texts};
    Vector vector = vector_new_without_nulls(arena, type, count);
    if (type->layout == LAYOUT_INTEGER)
        decode_integers(reading, values.bytes, count, vector.integers);
    else if (type->layout == LAYOUT_REAL)
        decode_reals(width, values.bytes, count, vector.reals);
    else if (type->layout == LAYOUT_TEXT)
        for (size_t i = 0; i < count; i++)
            vector.texts[i] = (Text){values.bytes + i * width, width};
    else if (type->kind == TYPE_TIMESTAMP)
        decode_timestamps(reading, values.bytes, count, vector.wides);
    else if (!decode_decimals(reading, values, count, vector.wides))
        vector.type = type_decimal(arena, DECIMAL_MAX_PRECISION, type->scale);
    return vector;
}

Vector leaf_values(const LeafReading *reading, Arena *arena, PlainValues values, size_t count) {
    if (reading->stored->kind == TYPE_VOID)
        return vector_flatten(arena, vector_constant(arena, reading->wanted, value_null()), count);
    Vector vector = decode(reading, arena, values, count);
    if (reading->wraps && type_is_integer(vector.type) && type_is_integer(reading->wanted))
        return cast_vector(arena, vector, count, reading->wanted, NULL);
    if (reading->lacks_unsigned && !reading->wraps) {
        vector.nulls = arena_alloc(arena, count);
        for (size_t i = 0; i < count; i++)
            vector.nulls[i] = vector.integers[i] < 0;
    }
    return conversion_apply(arena, vector, count, reading->wanted);
}
