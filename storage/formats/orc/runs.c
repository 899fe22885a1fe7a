#include "storage/formats/orc/runs.h"

#include "common/min_max.h"

enum { LEAST_REPEAT = 3, MOST_REPEATS = INT8_MAX + LEAST_REPEAT, LONGEST_VERSION_2 = 512, MOST_PATCHES = 31 };
enum { WORD_BITS = 64, LONGEST_HEADER = 32 };
enum { LARGEST_RUN_SIZE = LONGEST_HEADER + (LONGEST_VERSION_2 + MOST_PATCHES) * sizeof(uint64_t) };
enum { SHORT_REPEAT, DIRECT, PATCHED_BASE, DELTA };

// By the five bits that stand for them.
static const uint8_t widths[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64};

static size_t longest_run(RunEncoding encoding) {
    return encoding == RUNS_OF_BITS     ? MOST_REPEATS * CHAR_BIT
           : encoding == RUNS_VERSION_2 ? LONGEST_VERSION_2
                                        : MOST_REPEATS;
}

OrcRuns *runs_open(Arena *arena, OrcStream stream, RunEncoding encoding, bool is_signed) {
    int64_t *run = encoding == RUNS_NONE ? NULL : arena_alloc(arena, longest_run(encoding) * sizeof *run);
    return MAKE(arena, OrcRuns, stream, encoding, is_signed, .run = run);
}

// The decoders count without a sign, so that sums wrap as they do in Java. Each returns the length of its run.

static uint64_t with_sign(uint64_t number, bool is_signed) {
    return is_signed ? (uint64_t)zigzag_decode(number) : number;
}

static size_t fill_steps(uint64_t *out, size_t count, uint64_t first, uint64_t step) {
    for (size_t i = 0; i < count; i++, first += step)
        out[i] = first;
    return count;
}

static int64_t take_signed_byte(Bytes *bytes) {
    return (int8_t)bytes_take_byte(bytes);
}

static size_t decode_bytes(Bytes *bytes, uint64_t *out) {
    int64_t header = take_signed_byte(bytes);
    if (header >= 0)
        return fill_steps(out, (size_t)header + LEAST_REPEAT, (uint64_t)take_signed_byte(bytes), 0);
    for (int64_t i = 0; i < -header; i++)
        out[i] = (uint64_t)take_signed_byte(bytes);
    return (size_t)-header;
}

static size_t decode_bits(Bytes *bytes, uint64_t *out) {
    uint64_t packed[MOST_REPEATS];
    size_t count = decode_bytes(bytes, packed);
    for (size_t i = 0; i < count; i++)
        for (int bit = CHAR_BIT - 1; bit >= 0; bit--)
            *out++ = packed[i] >> bit & 1;
    return count * CHAR_BIT;
}

static size_t decode_version_1(Bytes *bytes, bool is_signed, uint64_t *out) {
    int64_t header = take_signed_byte(bytes);
    if (header >= 0) {
        uint64_t step = (uint64_t)take_signed_byte(bytes);
        return fill_steps(out, (size_t)header + LEAST_REPEAT, with_sign(bytes_take_varint(bytes), is_signed), step);
    }
    for (int64_t i = 0; i < -header; i++)
        out[i] = with_sign(bytes_take_varint(bytes), is_signed);
    return (size_t)-header;
}

static inline uint64_t load_be64(const char *bytes) {
    return __builtin_bswap64(load_le64(bytes));
}

// From the highest bit of each byte down. The widths past 32 are whole bytes, so one load holds any number.
static inline __attribute__((always_inline)) void unpack(Bytes *bytes, size_t width, size_t count, bool is_signed,
                                                         uint64_t *restrict out) {
    const char *packed = bytes_take(bytes, piece_count(count * width, CHAR_BIT)).data;
    for (size_t i = 0, bit = 0; i < count; i++, bit += width)
        out[i] = with_sign(load_be64(packed + bit / CHAR_BIT) << bit % CHAR_BIT >> (WORD_BITS - width), is_signed);
}

static uint64_t take_big_endian(Bytes *bytes, size_t size) {
    return load_be64(bytes_take(bytes, size).data) >> (WORD_BITS - size * CHAR_BIT);
}

static size_t bits_of(uint8_t byte, int lowest, int count) {
    return (size_t)(byte >> lowest) % (1U << count);
}

enum { WIDTH_BITS = 5, SIZE_BITS = 3, KIND_BITS = 2 };

// The few large numbers of a run keep their higher bits in a list of patches.
static void decode_patched(Bytes *bytes, size_t width, size_t count, uint64_t *out) {
    uint8_t third = bytes_take_byte(bytes), fourth = bytes_take_byte(bytes);
    size_t base_size = bits_of(third, WIDTH_BITS, SIZE_BITS) + 1, patch_width = widths[bits_of(third, 0, WIDTH_BITS)];
    size_t gap_width = bits_of(fourth, WIDTH_BITS, SIZE_BITS) + 1, patch_count = bits_of(fourth, 0, WIDTH_BITS);
    if (gap_width + patch_width > WORD_BITS || width == WORD_BITS)
        fail_damaged(bytes->path, "a run of integers has patches that are too wide");
    const uint8_t *entry_width = widths;
    while (*entry_width < gap_width + patch_width)
        entry_width++;
    uint64_t base = take_big_endian(bytes, base_size), sign = (uint64_t)1 << (base_size * CHAR_BIT - 1);
    base = base & sign ? sign - base : base;
    uint64_t patches[MOST_PATCHES];
    unpack(bytes, width, count, false, out);
    unpack(bytes, *entry_width, patch_count, false, patches);
    for (size_t i = 0, place = 0; i < patch_count; i++) {
        place += patches[i] >> patch_width;
        if (place >= count)
            fail_damaged(bytes->path, "a run of integers has a patch past its end");
        out[place] |= patches[i] % ((uint64_t)1 << patch_width) << width;
    }
    for (size_t i = 0; i < count; i++)
        out[i] += base;
}

// With no width, all the steps equal the first. Otherwise they only have its sign.
static void decode_deltas(Bytes *bytes, size_t width, size_t count, bool is_signed, uint64_t *out) {
    uint64_t first = with_sign(bytes_take_varint(bytes), is_signed);
    int64_t step = zigzag_decode(bytes_take_varint(bytes));
    fill_steps(out, width == 0 ? count : 2, first, (uint64_t)step);
    if (width == 0)
        return;
    if (count < 2)
        fail_damaged(bytes->path, "a run of integers has differences between one number");
    unpack(bytes, width, count - 2, false, out + 2);
    for (size_t i = 2; i < count; i++)
        out[i] = step < 0 ? out[i - 1] - out[i] : out[i - 1] + out[i];
}

static size_t decode_version_2(Bytes *bytes, bool is_signed, uint64_t *out) {
    uint8_t header = bytes_take_byte(bytes);
    size_t kind = bits_of(header, CHAR_BIT - KIND_BITS, KIND_BITS), width_code = bits_of(header, 1, WIDTH_BITS);
    if (kind == SHORT_REPEAT) {
        uint64_t repeated = take_big_endian(bytes, bits_of(header, SIZE_BITS, SIZE_BITS) + 1);
        return fill_steps(out, bits_of(header, 0, SIZE_BITS) + LEAST_REPEAT, with_sign(repeated, is_signed), 0);
    }
    size_t count = (bits_of(header, 0, 1) << CHAR_BIT | bytes_take_byte(bytes)) + 1;
    if (kind == PATCHED_BASE)
        decode_patched(bytes, widths[width_code], count, out);
    else if (kind == DELTA)
        decode_deltas(bytes, width_code ? widths[width_code] : 0, count, is_signed, out);
    else if (is_signed)
        unpack(bytes, widths[width_code], count, true, out);
    else
        unpack(bytes, widths[width_code], count, false, out);
    return count;
}

static size_t decode_run(OrcRuns *runs, int64_t *integers) {
    Bytes *bytes = orc_stream_need(&runs->stream, LARGEST_RUN_SIZE);
    uint64_t *out = (uint64_t *)integers;
    switch (runs->encoding) {
    case RUNS_OF_BITS: return decode_bits(bytes, out);
    case RUNS_OF_BYTES: return decode_bytes(bytes, out);
    case RUNS_VERSION_1: return decode_version_1(bytes, runs->is_signed, out);
    case RUNS_VERSION_2: return decode_version_2(bytes, runs->is_signed, out);
    case RUNS_NONE: break;
    }
    __builtin_unreachable();
}

// Takes at least one of the `wanted` integers.
static size_t take_from_run(OrcRuns *runs, size_t wanted) {
    if (runs->next == runs->count) {
        runs->count = decode_run(runs, runs->run);
        runs->next = 0;
    }
    size_t taken = size_min(wanted, runs->count - runs->next);
    runs->next += taken;
    return taken;
}

void runs_read(OrcRuns *runs, size_t count, int64_t *out) {
    size_t longest = longest_run(runs->encoding);
    for (size_t taken; count > 0; count -= taken, out += taken) {
        if (runs->next == runs->count && count >= longest) {
            taken = decode_run(runs, out);
        } else {
            taken = take_from_run(runs, count);
            memcpy(out, runs->run + runs->next - taken, taken * sizeof *out);
        }
    }
}

void runs_skip(OrcRuns *runs, size_t count) {
    while (count > 0)
        count -= take_from_run(runs, count);
}

int64_t *runs_take(OrcRuns *runs, Arena *arena, size_t count) {
    int64_t *integers = arena_alloc(arena, count * sizeof *integers);
    runs_read(runs, count, integers);
    return integers;
}

// After the start of a run come the values that precede the place. For bits, those are the bytes and then the bits.
size_t runs_position_count(const OrcRuns *runs) {
    return orc_stream_position_count(&runs->stream) + (runs->encoding != RUNS_NONE) + (runs->encoding == RUNS_OF_BITS);
}

void runs_seek(OrcRuns *runs, const uint64_t *position) {
    orc_stream_seek(&runs->stream, position);
    position += orc_stream_position_count(&runs->stream);
    runs->next = runs->count = 0;
    if (runs->encoding != RUNS_NONE)
        runs_skip(runs,
                  size_clamp(runs->encoding == RUNS_OF_BITS ? position[0] * CHAR_BIT + position[1] : position[0]));
}
