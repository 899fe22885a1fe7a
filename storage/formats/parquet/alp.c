#include "storage/formats/parquet/alp.h"

#include <limits.h>

#include "common/diagnostic.h"
#include "common/min_max.h"

enum { LEAST_LOG_SIZE = 3, MOST_LOG_SIZE = 15, MOST_FLOAT_EXPONENT = 10, MOST_EXPONENT = 18 };

// The specification asks for the literals, and for two multiplications in the value's own precision.
static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
static const double inverses[] = {1e0,   1e-1,  1e-2,  1e-3,  1e-4,  1e-5,  1e-6,  1e-7,  1e-8, 1e-9,
                                  1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15, 1e-16, 1e-17, 1e-18};

static uint64_t take_little_endian(Bytes *bytes, size_t size) {
    return load_packed(bytes_take(bytes, size).data, 0, size * CHAR_BIT);
}

static _Noreturn void fail_malformed(const Bytes *bytes) {
    fail_damaged(bytes->path, "a page in the encoding ALP is malformed");
}

AlpVectors alp_open(Arena *arena, Bytes bytes, size_t width) {
    if (take_little_endian(&bytes, 2) != 0)
        fail(ERROR_UNSUPPORTED, "%s uses a variant of the encoding ALP that skep does not know", bytes.path);
    size_t log_size = bytes_take_byte(&bytes), count = (size_t)take_little_endian(&bytes, sizeof(uint32_t));
    if (log_size < LEAST_LOG_SIZE || log_size > MOST_LOG_SIZE)
        fail_malformed(&bytes);
    size_t size = (size_t)1 << log_size;
    bytes_take(&bytes, (count + size - 1) / size * sizeof(uint32_t)); // the offsets of vectors that follow each other
    return (AlpVectors){bytes, width, size, count, .plain.arena = arena};
}

static void add_value(AlpVectors *vectors, uint64_t integer, size_t exponent, size_t factor) {
    union {
        float single;
        double wide;
        uint32_t single_bits;
        uint64_t wide_bits;
    } value;
    if (vectors->width == sizeof(float)) {
        value.single = (float)(int32_t)integer * (float)powers[factor] * (float)inverses[exponent];
        value.single_bits = htole32(value.single_bits);
    } else {
        value.wide = (double)(int64_t)integer * powers[factor] * inverses[exponent];
        value.wide_bits = htole64(value.wide_bits);
    }
    buffer_add(&vectors->plain, (Text){(const char *)&value, vectors->width});
}

static void read_vector(AlpVectors *vectors) {
    Bytes *bytes = &vectors->bytes;
    size_t width = vectors->width, count = size_min(vectors->unstarted, vectors->vector_size);
    size_t exponent = bytes_take_byte(bytes), factor = bytes_take_byte(bytes);
    size_t exception_count = (size_t)take_little_endian(bytes, sizeof(uint16_t));
    uint64_t least = take_little_endian(bytes, width);
    size_t bits = bytes_take_byte(bytes);
    if (count == 0 || exponent > (width == sizeof(float) ? MOST_FLOAT_EXPONENT : MOST_EXPONENT) || factor > exponent ||
        bits > width * CHAR_BIT)
        fail_malformed(bytes);
    const char *packed = bytes_take(bytes, (count * bits + CHAR_BIT - 1) / CHAR_BIT).data;
    vectors->unstarted -= count;
    vectors->plain.length = vectors->taken = 0;
    for (size_t i = 0; i < count; i++)
        add_value(vectors, least + load_packed(packed, i * bits, bits), exponent, factor);
    for (Bytes places = {bytes_take(bytes, exception_count * sizeof(uint16_t)), bytes->path}; places.rest.length;) {
        size_t place = (size_t)take_little_endian(&places, sizeof(uint16_t));
        if (place >= count)
            fail_malformed(bytes);
        memcpy(vectors->plain.data + place * width, bytes_take(bytes, width).data, width);
    }
}

const char *alp_next(AlpVectors *vectors) {
    if (vectors->taken == vectors->plain.length)
        read_vector(vectors);
    vectors->taken += vectors->width;
    return vectors->plain.data + vectors->taken - vectors->width;
}
