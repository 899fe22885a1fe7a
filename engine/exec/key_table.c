// Open addressing. A slot holds the high half of a key's hash over the key's number plus one, and its place comes
// from the top bits, so the table grows without looking at a key.
//
// A batch is looked up in passes, so that the cache misses of many rows overlap: each row takes the first slot with
// its hash as a guess, the guesses are checked a column at a time, and the few rows left over go one by one.
#include "engine/exec/key_table.h"

enum { FIRST_SLOT_BITS = 4, MOST_SLOT_BITS = 32, MOST_SPARSE_SLOT_BITS = 13, PREFETCH_DISTANCE = 16 };

#define HASH_HALF 0xFFFFFFFF00000000U
#define NULL_HASH 0x5851F42D4C957F2DU

static uint64_t mix(uint64_t hash, uint64_t bits) {
    UnsignedWide product = (UnsignedWide)(hash ^ bits ^ 0x2D358DCCAA6C78A5U) * 0x9E3779B97F4A7C15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Up to sixteen bytes as two words that may overlap. With the length, they tell any two texts apart.
typedef struct ShortText {
    uint64_t head, tail;
} ShortText;

static inline ShortText short_text(Text text) {
    const unsigned char *bytes = (const unsigned char *)text.data;
    ShortText words = {0};
    if (text.length >= sizeof(uint64_t)) {
        memcpy(&words.head, bytes, sizeof(uint64_t));
        memcpy(&words.tail, bytes + text.length - sizeof(uint64_t), sizeof(uint64_t));
    } else if (text.length >= sizeof(uint32_t)) {
        uint32_t head, tail;
        memcpy(&head, bytes, sizeof head);
        memcpy(&tail, bytes + text.length - sizeof tail, sizeof tail);
        words = (ShortText){head, tail};
    } else if (text.length) {
        words.head = (uint64_t)(bytes[0] | bytes[text.length / 2] << 8 | bytes[text.length - 1] << 16);
    }
    return words;
}

static inline uint64_t hash_text(Text text) {
    if (text.length > sizeof(ShortText))
        return text_hash(text);
    ShortText words = short_text(text);
    return mix((uint64_t)text.length << 56, words.head) ^ words.tail;
}

static inline bool texts_equal(Text a, Text b) {
    if (a.length != b.length)
        return false;
    if (a.length > sizeof(ShortText))
        return memcmp(a.data, b.data, a.length) == 0;
    ShortText x = short_text(a), y = short_text(b);
    return x.head == y.head && x.tail == y.tail;
}

static void hash_column(uint64_t *hashes, Vector column, size_t count) {
    const bool *nulls = column.nulls;
    if (column.type->layout == LAYOUT_INTEGER)
        for (size_t i = 0; i < count; i++)
            hashes[i] = mix(hashes[i], nulls && nulls[i] ? NULL_HASH : (uint64_t)column.integers[i]);
    else if (column.type->layout == LAYOUT_TEXT)
        for (size_t i = 0; i < count; i++)
            hashes[i] = mix(hashes[i], nulls && nulls[i] ? NULL_HASH : hash_text(column.texts[i]));
    else
        for (size_t i = 0; i < count; i++)
            hashes[i] = mix(hashes[i], value_hash(column.type, vector_get(&column, i)));
}

Keys keys_of(Arena *arena, const Batch *columns) {
    Batch rows = rows_flatten(arena, columns);
    uint64_t *hashes = NEW_ARRAY(arena, uint64_t, rows.row_count);
    for (size_t i = 0; i < rows.column_count; i++)
        hash_column(hashes, rows.columns[i], rows.row_count);
    return (Keys){rows, hashes};
}

static inline bool values_equal(const Vector *a, size_t a_row, const Vector *b, size_t b_row, Layout layout) {
    bool a_is_null = a->nulls && a->nulls[a_row], b_is_null = b->nulls && b->nulls[b_row];
    if (a_is_null || b_is_null)
        return a_is_null == b_is_null;
    if (layout == LAYOUT_INTEGER)
        return a->integers[a_row] == b->integers[b_row];
    if (layout == LAYOUT_TEXT)
        return texts_equal(a->texts[a_row], b->texts[b_row]);
    return value_compare(a->type, vector_get(a, a_row), vector_get(b, b_row)) == 0;
}

bool key_equal(const Vector *a, size_t a_row, const Vector *b, size_t b_row) {
    return values_equal(a, a_row, b, b_row, a->type->layout);
}

void key_mark_changes(const Vector *column, size_t count, bool *restrict changes) {
    for (size_t row = 1; row < count; row++)
        changes[row] |= !values_equal(column, row - 1, column, row, column->type->layout);
}

KeyTable key_table_new(RowBuffer keys) {
    return (KeyTable){keys, .slots = NEW_ARRAY(keys.arena, uint64_t, 1 << FIRST_SLOT_BITS),
                      .slot_bits = FIRST_SLOT_BITS};
}

static size_t slot_count(const KeyTable *table) {
    return (size_t)1 << table->slot_bits;
}

static size_t home_of(const KeyTable *table, uint64_t hash) {
    return (size_t)(hash >> (64 - table->slot_bits));
}

// The first slot from `place` on that is empty or has this hash.
static inline size_t next_candidate(const KeyTable *table, size_t place, uint64_t hash) {
    size_t mask = slot_count(table) - 1;
    for (place &= mask; table->slots[place] && ((table->slots[place] ^ hash) & HASH_HALF);)
        place = (place + 1) & mask;
    return place;
}

// NO_ROW for an empty slot.
static uint32_t number_in(uint64_t slot) {
    return (uint32_t)slot - 1;
}

// A table that fits in the cache is kept sparse, so that most keys are in their first slot. A large one saves memory.
static bool has_room(const KeyTable *table, size_t key_count) {
    size_t room = table->slot_bits < MOST_SPARSE_SLOT_BITS ? slot_count(table) / 4 : slot_count(table) * 2 / 3;
    return key_count <= room || table->slot_bits == MOST_SLOT_BITS;
}

static void make_slots_for(KeyTable *table, size_t key_count) {
    if (has_room(table, key_count))
        return;
    KeyTable old = *table;
    while (!has_room(table, key_count))
        table->slot_bits++;
    table->slots = NEW_ARRAY(table->keys.arena, uint64_t, slot_count(table));
    size_t mask = slot_count(table) - 1;
    for (const uint64_t *slot = old.slots; slot < old.slots + slot_count(&old); slot++) {
        if (!*slot)
            continue;
        size_t place = home_of(table, *slot);
        while (table->slots[place])
            place = (place + 1) & mask;
        table->slots[place] = *slot;
    }
    arena_release(table->keys.arena, old.slots, slot_count(&old) * sizeof *old.slots);
}

static void guess_numbers(const KeyTable *table, const Keys *keys, uint32_t *restrict numbers) {
    size_t count = keys->rows.row_count;
    for (size_t i = 0; i < size_min(count, PREFETCH_DISTANCE); i++)
        __builtin_prefetch(&table->slots[home_of(table, keys->hashes[i])]);
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(&table->slots[home_of(table, keys->hashes[i + PREFETCH_DISTANCE])]);
        numbers[i] = number_in(table->slots[next_candidate(table, home_of(table, keys->hashes[i]), keys->hashes[i])]);
    }
}

static inline bool check_column(Vector given, Vector stored, uint32_t *numbers, size_t count, Layout layout) {
    bool all_hold = true;
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != NO_ROW && !values_equal(&given, i, &stored, numbers[i], layout)) {
            numbers[i] = NO_ROW;
            all_hold = false;
        }
    return all_hold;
}

static void prefetch_guesses(Vector stored, const uint32_t *numbers, size_t count) {
    size_t width = layout_width(stored.type->layout);
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch((const char *)stored.data + (numbers[i] == NO_ROW ? 0 : numbers[i]) * width);
}

// Turns each wrong guess into NO_ROW. Returns whether there was none.
static bool check_guesses(const KeyTable *table, const Keys *keys, uint32_t *numbers) {
    bool all_hold = true;
    size_t count = keys->rows.row_count;
    for (size_t i = 0; i < keys->rows.column_count; i++) {
        Vector given = keys->rows.columns[i], stored = table->keys.rows.columns[i];
        if (table->slot_bits > MOST_SPARSE_SLOT_BITS && stored.data)
            prefetch_guesses(stored, numbers, count);
        // Naming the common layouts gives each a loop of its own.
        switch (stored.type->layout) {
        case LAYOUT_INTEGER: all_hold &= check_column(given, stored, numbers, count, LAYOUT_INTEGER); break;
        case LAYOUT_TEXT: all_hold &= check_column(given, stored, numbers, count, LAYOUT_TEXT); break;
        default: all_hold &= check_column(given, stored, numbers, count, stored.type->layout); break;
        }
    }
    return all_hold;
}

static bool rows_equal(const Batch *a, size_t a_row, const Batch *b, size_t b_row) {
    for (size_t i = 0; i < a->column_count; i++)
        if (!key_equal(&a->columns[i], a_row, &b->columns[i], b_row))
            return false;
    return true;
}

// The slot that holds the row's key, or else the empty one where it belongs. Keys that have a number but are not
// stored yet are the rows of `keys` that `unstored` lists.
static inline uint64_t *slot_for(const KeyTable *table, const Keys *keys, size_t row, const uint32_t *unstored) {
    uint64_t hash = keys->hashes[row];
    size_t stored_count = key_table_count(table);
    for (size_t place = home_of(table, hash);; place++) {
        place = next_candidate(table, place, hash);
        uint32_t number = number_in(table->slots[place]);
        if (number == NO_ROW || (unstored && number >= stored_count
                                     ? rows_equal(&keys->rows, unstored[number - stored_count], &keys->rows, row)
                                     : rows_equal(&table->keys.rows, number, &keys->rows, row)))
            return &table->slots[place];
    }
}

static void store_keys(KeyTable *table, Arena *scratch, const Keys *keys, Selection rows) {
    Batch added = rows_gather(scratch, &keys->rows, rows);
    if (!table->borrows_keys)
        rows_take_over(table->keys.arena, &added);
    row_buffer_append(&table->keys, &added);
}

const uint32_t *key_table_add(KeyTable *table, Arena *scratch, const Keys *keys) {
    size_t count = keys->rows.row_count, open_count = 0, added_count = 0;
    uint32_t *numbers = NEW_UNFILLED(scratch, uint32_t, count), *rows = NEW_UNFILLED(scratch, uint32_t, count);
    guess_numbers(table, keys, numbers);
    check_guesses(table, keys, numbers);
    for (uint32_t row = 0; row < count; row++) {
        rows[open_count] = row;
        open_count += numbers[row] == NO_ROW;
    }
    make_slots_for(table, key_table_count(table) + open_count);
    for (size_t i = 0; i < open_count; i++) {
        uint32_t row = rows[i];
        uint64_t *slot = slot_for(table, keys, row, rows);
        if (!*slot) {
            rows[added_count++] = row;
            *slot = (keys->hashes[row] & HASH_HALF) | (key_table_count(table) + added_count);
        }
        numbers[row] = number_in(*slot);
    }
    if (added_count)
        store_keys(table, scratch, keys, (Selection){rows, added_count});
    return numbers;
}

typedef struct Filling {
    const Run *run;
    KeyTable *table;
    uint32_t *numbers;
    atomic_bool has_repeats;
} Filling;

static uint32_t claim_slot(const KeyTable *table, uint64_t hash, uint32_t row) {
    const Batch *rows = &table->keys.rows;
    for (size_t place = home_of(table, hash);; place = (place + 1) & (slot_count(table) - 1)) {
        uint64_t *slot = &table->slots[place], held = __atomic_load_n(slot, __ATOMIC_RELAXED);
        if (!held && __atomic_compare_exchange_n(slot, &held, (hash & HASH_HALF) | (row + 1), false, __ATOMIC_RELAXED,
                                                 __ATOMIC_RELAXED))
            return row;
        if (!((held ^ hash) & HASH_HALF) && rows_equal(rows, number_in(held), rows, row))
            return number_in(held);
    }
}

static void fill_morsel(void *context, size_t morsel, Worker *worker) {
    Filling *filling = context;
    const KeyTable *table = filling->table;
    size_t start = morsel * filling->run->morsel_rows;
    size_t count = size_min(filling->run->morsel_rows, key_table_count(table) - start);
    run_check_interrupt(filling->run);
    Batch rows = rows_slice(worker->workspace.arena, &table->keys.rows, start, count);
    const uint64_t *hashes = keys_of(worker->workspace.arena, &rows).hashes;
    bool has_repeats = false;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(&table->slots[home_of(table, hashes[i + PREFETCH_DISTANCE])]);
        filling->numbers[start + i] = claim_slot(table, hashes[i], (uint32_t)(start + i));
        has_repeats |= filling->numbers[start + i] != start + i;
    }
    if (has_repeats)
        filling->has_repeats = true;
}

bool key_table_of_rows(KeyTable *table, Run *run, Arena *arena, const Batch *rows, uint32_t *numbers) {
    *table = key_table_new((RowBuffer){.arena = arena, .rows = *rows});
    make_slots_for(table, rows->row_count);
    Filling filling = {run, table, numbers, false};
    run_tasks(run, piece_count(rows->row_count, run->morsel_rows), fill_morsel, &filling);
    return filling.has_repeats;
}

uint32_t *key_table_find(const KeyTable *table, Arena *scratch, const Keys *keys) {
    uint32_t *numbers = NEW_UNFILLED(scratch, uint32_t, keys->rows.row_count);
    guess_numbers(table, keys, numbers);
    if (!check_guesses(table, keys, numbers))
        for (size_t row = 0; row < keys->rows.row_count; row++)
            if (numbers[row] == NO_ROW)
                numbers[row] = number_in(*slot_for(table, keys, row, NULL));
    return numbers;
}

Selection key_rows_where(Arena *arena, const uint32_t *numbers, size_t count, bool are_found) {
    uint32_t *rows = NEW_UNFILLED(arena, uint32_t, count);
    size_t kept = 0;
    for (uint32_t row = 0; row < count; row++) {
        rows[kept] = row;
        kept += (numbers[row] != NO_ROW) == are_found;
    }
    return (Selection){rows, kept};
}
