#include "engine/exec/key_filter.h"

#include "common/min_max.h"
#include "engine/exec/drain.h"
#include "engine/exec/key_table.h"

enum {
    WORD_BITS = 64,
    KEYS_PER_WORD = 4,
    MOST_WORDS = 1 << 17,
    LEAST_EXACT_WORDS = 1 << 12, // so many are always worth an exact set
};

// All of a key's bits are in one word, which the low bits of its hash choose.
static uint64_t bloom_bits(uint64_t hash) {
    return UINT64_C(1) << (hash >> 58) | UINT64_C(1) << (hash >> 52 & 63) | UINT64_C(1) << (hash >> 46 & 63);
}

static uint64_t *bloom_word(const KeySet *set, uint64_t hash) {
    return &set->words[hash >> 20 & (set->word_count - 1)];
}

static bool widen_range(void *context, Worker *worker, size_t lane, const void *parcel) {
    (void)worker, (void)lane;
    KeySet *set = context;
    const Batch *batch = parcel;
    for (size_t row = 0; row < batch->row_count; row++) {
        Value key = vector_get(batch->columns, row);
        set->least = !key.is_null && key.integer < set->least ? key.integer : set->least;
        set->most = !key.is_null && key.integer > set->most ? key.integer : set->most;
    }
    return true;
}

static bool add_keys(void *context, Worker *worker, size_t lane, const void *parcel) {
    (void)lane;
    KeySet *set = context;
    Keys keys = keys_of(worker->workspace.arena, parcel);
    const Vector *column = keys.rows.columns;
    for (size_t row = 0; row < keys.rows.row_count; row++) {
        if (vector_is_null(column, row))
            continue;
        if (set->is_exact) {
            uint64_t place = (uint64_t)column->integers[row] - (uint64_t)set->least;
            set->words[place / WORD_BITS] |= UINT64_C(1) << place % WORD_BITS;
        } else {
            *bloom_word(set, keys.hashes[row]) |= bloom_bits(keys.hashes[row]);
        }
    }
    return true;
}

const KeySet *key_set_new(Arena *arena, const Stream *keys) {
    KeySet *set = MAKE(arena, KeySet, .word_count = 1, .least = INT64_MAX, .most = INT64_MIN);
    while (set->word_count < MOST_WORDS && set->word_count * KEYS_PER_WORD < keys->estimated_rows)
        set->word_count *= 2;
    if (keys->columns.items[0]->type->layout == LAYOUT_INTEGER)
        stream_drain(arena, keys, (Drain){.consume = widen_range, .context = set});
    size_t exact_words = size_clamp(((uint64_t)set->most - (uint64_t)set->least) / WORD_BITS + 1);
    set->is_exact = set->least <= set->most &&
                    exact_words <= size_min(MOST_WORDS, size_max(keys->estimated_rows, LEAST_EXACT_WORDS));
    set->word_count = set->is_exact ? exact_words : set->word_count;
    set->words = NEW_ARRAY(arena, uint64_t, set->word_count);
    stream_drain(arena, keys, (Drain){.consume = add_keys, .context = set});
    return set;
}

Selection key_set_select(const KeySet *set, Arena *arena, Vector values, size_t count) {
    uint32_t *rows = NEW_UNFILLED(arena, uint32_t, count);
    values = vector_flatten(arena, values, count);
    const uint64_t *hashes = set->is_exact ? NULL : keys_of(arena, &(Batch){&values, 1, count}).hashes;
    size_t kept = 0;
    for (uint32_t row = 0; row < count; row++) {
        rows[kept] = row;
        if (values.nulls && values.nulls[row])
            continue;
        if (hashes) {
            kept += !(bloom_bits(hashes[row]) & ~*bloom_word(set, hashes[row]));
        } else {
            uint64_t place = (uint64_t)values.integers[row] - (uint64_t)set->least;
            kept += place / WORD_BITS < set->word_count && set->words[place / WORD_BITS] >> place % WORD_BITS & 1;
        }
    }
    return (Selection){rows, kept};
}
