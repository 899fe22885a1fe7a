#include "engine/exec/join/join_index.h"
#include "common/min_max.h"

// A table with a place for every integer may have this many for each row, and still be smaller than a hash table.
enum { MOST_PLACES_PER_ROW = 6 };

// Whether the key is one column of integers that lie close together, as ids and dates do. If so, sets the range.
static bool is_dense(DenseKeys *dense, const Batch *columns) {
    Vector key = columns->columns[0];
    if (columns->column_count != 1 || key.type->layout != LAYOUT_INTEGER || key.nulls || !columns->row_count)
        return false;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t row = 0; row < columns->row_count; row++) {
        least = key.integers[row] < least ? key.integers[row] : least;
        most = key.integers[row] > most ? key.integers[row] : most;
    }
    uint64_t range = (uint64_t)most - (uint64_t)least;
    *dense = (DenseKeys){.least = (uint64_t)least, .count = (size_t)range + 1};
    return range < MOST_PLACES_PER_ROW * columns->row_count;
}

static size_t number_densely(Arena *arena, DenseKeys *dense, const int64_t *keys, size_t count, uint32_t *numbers) {
    dense->numbers = NEW_ARRAY(arena, uint32_t, dense->count + 1);
    uint32_t key_count = 0;
    for (size_t row = 0; row < count; row++) {
        uint32_t *place = &dense->numbers[(uint64_t)keys[row] - dense->least];
        if (!*place)
            *place = ++key_count;
        numbers[row] = *place - 1;
    }
    return key_count;
}

// A counting sort, so the rows of one key stay in order.
static void group_rows(JoinIndex *index, Arena *arena, const uint32_t *numbers, size_t key_count) {
    uint32_t *starts = NEW_ARRAY(arena, uint32_t, key_count + 1), *rows = NEW_UNFILLED(arena, uint32_t, index->count);
    for (size_t i = 0; i < index->count; i++)
        starts[numbers[i]]++;
    for (size_t key = 0; key < key_count; key++)
        starts[key + 1] += starts[key];
    for (size_t i = index->count; i-- > 0;)
        rows[--starts[numbers[i]]] = index->rows ? index->rows[i] : (uint32_t)i;
    index->key_starts = starts;
    index->rows = rows;
}

JoinIndex join_index_by_keys(Run *run, Arena *arena, const Batch *built, const Selection *selection,
                             IndexKeyList keys) {
    JoinIndex index = {selection ? selection->count : built->row_count, selection ? selection->rows : NULL,
                       .lookup.keys = keys};
    if (!keys.count)
        return index;
    Arena *scratch = arena_new(arena, NULL);
    Batch columns = rows_new(arena, keys.count, built->row_count);
    for (size_t i = 0; i < keys.count; i++)
        columns.columns[i] = built->columns[keys.items[i].built];
    if (selection)
        columns = rows_gather(arena, &columns, *selection);
    uint32_t *numbers = NEW_UNFILLED(scratch, uint32_t, index.count);
    if (is_dense(&index.dense, &columns)) {
        size_t key_count = number_densely(arena, &index.dense, columns.columns[0].integers, index.count, numbers);
        if (key_count < index.count)
            group_rows(&index, arena, numbers, key_count);
    } else if (key_table_of_rows(&index.table, run, arena, &columns, numbers)) {
        group_rows(&index, arena, numbers, index.count);
    }
    arena_free(scratch);
    return index;
}

static const uint32_t *find_densely(const DenseKeys *dense, Arena *arena, Vector key, size_t count) {
    uint32_t *numbers = NEW_UNFILLED(arena, uint32_t, count);
    key = vector_flatten(arena, key, count);
    for (size_t row = 0; row < count; row++) {
        size_t place =
            key.nulls && key.nulls[row] ? dense->count : size_clamp((uint64_t)key.integers[row] - dense->least);
        numbers[row] = dense->numbers[size_min(place, dense->count)] - 1;
    }
    return numbers;
}

static const uint32_t *find_by_hash(const JoinIndex *index, Arena *arena, const Batch *probing) {
    Batch columns = rows_new(arena, index->lookup.keys.count, probing->row_count);
    for (size_t i = 0; i < columns.column_count; i++)
        columns.columns[i] = probing->columns[index->lookup.keys.items[i].probing];
    Keys keys = keys_of(arena, &columns);
    uint32_t *numbers = key_table_find(&index->table, arena, &keys);
    for (size_t i = 0; i < columns.column_count; i++) {
        const bool *nulls = index->lookup.keys.items[i].nulls_match ? NULL : keys.rows.columns[i].nulls;
        for (size_t row = 0; nulls && row < columns.row_count; row++)
            numbers[row] = nulls[row] ? NO_ROW : numbers[row];
    }
    return numbers;
}

static void find_by_keys(const JoinIndex *index, Arena *arena, const Batch *probing, Candidates *found) {
    size_t count = probing->row_count;
    const uint32_t *numbers =
        index->dense.numbers
            ? find_densely(&index->dense, arena, probing->columns[index->lookup.keys.items[0].probing], count)
            : find_by_hash(index, arena, probing);
    const uint32_t *starts = index->key_starts;
    for (size_t row = 0; row < count; row++) {
        uint32_t number = numbers[row];
        if (number == NO_ROW)
            found[row] = (Candidates){0};
        else
            found[row] = starts ? (Candidates){starts[number], starts[number + 1]} : (Candidates){number, number + 1};
    }
}

Candidates *join_index_find_keys(const JoinIndex *index, Arena *arena, const Batch *probing) {
    Candidates *found = NEW_UNFILLED(arena, Candidates, probing->row_count);
    if (index->lookup.keys.count)
        find_by_keys(index, arena, probing, found);
    else
        for (size_t row = 0; row < probing->row_count; row++)
            found[row] = (Candidates){0, (uint32_t)index->count};
    return found;
}
