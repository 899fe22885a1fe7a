#include "engine/exec/sort/sort_words.h"

#include <endian.h>
#include <math.h>

// A text's word is seven bytes, padded with zeros, over how many there are; or over TEXT_GOES_ON if more follow.
enum { TEXT_BYTES_PER_WORD = 7, TEXT_GOES_ON = 8, PREFETCH_DISTANCE = 16 };

#define SIGN_BIT ((uint64_t)1 << 63)

static const Vector *vector_of(const SortKeys *keys, size_t key) {
    return &keys->rows->columns[keys->columns.items[key].position];
}

Level level_first(const SortKeys *keys, size_t key) {
    return (Level){(uint32_t)key, key < keys->columns.count && !vector_of(keys, key)->nulls};
}

Level level_after_all(const SortKeys *keys, Level level, uint64_t any_bits, uint64_t all_bits) {
    Layout layout = vector_of(keys, level.key)->type->layout;
    uint64_t ascending_bits = keys->columns.items[level.key].is_descending ? ~all_bits : any_bits;
    bool goes_on = level.depth == 0 || (layout == LAYOUT_WIDE && level.depth == 1) ||
                   (layout == LAYOUT_TEXT && (ascending_bits & TEXT_GOES_ON));
    return goes_on ? (Level){level.key, level.depth + 1} : level_first(keys, level.key + 1);
}

Level level_next(const SortKeys *keys, Level level, uint64_t word) {
    return level_after_all(keys, level, word, word);
}

bool level_has_words(const SortKeys *keys, Level level) {
    return level.depth == 0 || vector_of(keys, level.key)->type->layout != LAYOUT_NESTED;
}

// As value_compare has it: the two zeros are equal, and NaN is above everything.
static uint64_t real_word(double real) {
    if (isnan(real))
        return UINT64_MAX;
    uint64_t bits;
    real += 0.0;
    memcpy(&bits, &real, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static inline uint64_t text_word(Text text, size_t offset) {
    if (text.length <= offset)
        return 0;
    size_t left = text.length - offset;
    uint64_t word = 0;
    if (left > TEXT_BYTES_PER_WORD) {
        memcpy(&word, text.data + offset, sizeof word);
        return (be64toh(word) & ~(uint64_t)UINT8_MAX) | TEXT_GOES_ON;
    }
    if (text.length >= sizeof word) {
        memcpy(&word, text.data + text.length - sizeof word, sizeof word);
        return be64toh(word) << 8 * (sizeof word - left) | left;
    }
    for (size_t i = 0; i < left; i++)
        word |= (uint64_t)(unsigned char)text.data[offset + i] << 8 * (TEXT_BYTES_PER_WORD - i);
    return word | left;
}

static void load_texts(Vector column, size_t offset, Selection rows, uint64_t *words) {
    for (size_t i = 0; i < rows.count; i++) {
        if (i + PREFETCH_DISTANCE < rows.count)
            __builtin_prefetch(&column.texts[rows.rows[i + PREFETCH_DISTANCE]]);
        uint32_t row = rows.rows[i];
        words[i] = column.nulls && column.nulls[row] ? 0 : text_word(column.texts[row], offset);
    }
}

static void load_values(Vector column, uint32_t depth, Selection rows, uint64_t *words) {
    switch (column.type->layout) {
    case LAYOUT_INTEGER:
        for (size_t i = 0; i < rows.count; i++)
            words[i] = (uint64_t)column.integers[rows.rows[i]] ^ SIGN_BIT;
        break;
    case LAYOUT_REAL:
        for (size_t i = 0; i < rows.count; i++)
            words[i] = real_word(column.reals[rows.rows[i]]);
        break;
    case LAYOUT_WIDE:
        for (size_t i = 0; i < rows.count; i++) {
            Wide wide = column.wides[rows.rows[i]];
            words[i] = depth == 1 ? (uint64_t)(wide >> 64) ^ SIGN_BIT : (uint64_t)wide;
        }
        break;
    case LAYOUT_TEXT: load_texts(column, (depth - 1) * (size_t)TEXT_BYTES_PER_WORD, rows, words); return;
    case LAYOUT_NESTED: return;
    }
    // NULLs must tie. This is the word of 0, which is likely to be near the others and so keeps their range narrow.
    uint64_t null_word = column.type->layout == LAYOUT_WIDE && depth == 2 ? 0 : SIGN_BIT;
    for (size_t i = 0; column.nulls && i < rows.count; i++)
        if (column.nulls[rows.rows[i]])
            words[i] = null_word;
}

void level_load(const SortKeys *keys, Level level, Selection rows, uint64_t *words) {
    SortColumn order = keys->columns.items[level.key];
    Vector column = *vector_of(keys, level.key);
    if (level.depth == 0) {
        for (size_t i = 0; i < rows.count; i++)
            words[i] = column.nulls[rows.rows[i]] != order.nulls_first;
        return;
    }
    load_values(column, level.depth, rows, words);
    for (size_t i = 0; order.is_descending && i < rows.count; i++)
        words[i] = ~words[i];
}

static uint64_t summary_of(const Vector *column, size_t row) {
    switch (column->type->layout) {
    case LAYOUT_INTEGER: return (uint64_t)column->integers[row] ^ SIGN_BIT;
    case LAYOUT_REAL: return real_word(column->reals[row]);
    case LAYOUT_WIDE: {
        Wide wide = column->wides[row];
        return wide < INT64_MIN ? 0 : wide > INT64_MAX ? UINT64_MAX : (uint64_t)wide ^ SIGN_BIT;
    }
    case LAYOUT_TEXT: return text_word(column->texts[row], 0);
    case LAYOUT_NESTED: break;
    }
    return 0;
}

const uint64_t *sort_column_summarise(Arena *arena, SortColumn column, const Batch *batch) {
    Vector values = vector_flatten(arena, batch->columns[column.position], batch->row_count);
    uint64_t *words = arena_alloc(arena, batch->row_count * sizeof *words);
    uint64_t flip = column.is_descending ? UINT64_MAX : 0, null_word = column.nulls_first ? 0 : UINT64_MAX;
    for (size_t row = 0; row < batch->row_count; row++)
        words[row] = values.nulls && values.nulls[row] ? null_word : summary_of(&values, row) ^ flip;
    return words;
}

// The NULLs inside an array or a struct go where the column's own do.
static int compare_items(SortColumn column, const Type *type, Nested a, Nested b) {
    for (size_t i = 0; i < a.count && i < b.count; i++) {
        int order = sort_column_compare(column, value_item_type(type, a, i), a.items[i], b.items[i]);
        if (order != 0)
            return order;
    }
    int order = (a.count > b.count) - (a.count < b.count);
    return column.is_descending ? -order : order;
}

int sort_column_compare(SortColumn column, const Type *type, Value a, Value b) {
    if (a.is_null || b.is_null)
        return column.nulls_first ? b.is_null - a.is_null : a.is_null - b.is_null;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT)
        return compare_items(column, type, a.nested, b.nested);
    return column.is_descending ? value_compare(type, b, a) : value_compare(type, a, b);
}
