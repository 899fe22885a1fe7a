// Casts of whole columns. The common ones have a loop of their own, and each gives just what cast_value does.
#include "values/cast.h"

#include "values/decimal.h"
#include "values/number_text.h"
#include "values/time/date_text.h"

// Whether every value of `from` is already held as that value of `to`.
static bool keeps_bits(const Type *from, const Type *to) {
    if (type_is_integer(to))
        return from->kind >= TYPE_BOOLEAN && from->kind <= to->kind;
    if (to->kind == TYPE_DECIMAL)
        return from->kind == TYPE_DECIMAL && from->scale == to->scale && from->precision <= to->precision;
    if (to->kind == TYPE_STRING)
        return from->layout == LAYOUT_TEXT;
    return (from->kind == TYPE_FLOAT && to->kind == TYPE_DOUBLE) || type_equal(from, to);
}

// The loops below fill `out`, whose `nulls` start as a copy of the input's.
typedef void CastLoop(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out);

static void integers_to_doubles(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)arena, (void)rules;
    for (size_t row = 0; row < count; row++)
        out.reals[row] = (double)in.integers[row];
}

static void integers_to_decimals(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)arena, (void)rules;
    Wide unit = decimal_powers_of_ten[out.type->scale];
    for (size_t row = 0; row < count; row++) {
        out.nulls[row] = out.nulls[row] || !decimal_fits(in.integers[row], out.type->precision - out.type->scale);
        out.wides[row] = out.nulls[row] ? 0 : in.integers[row] * unit;
    }
}

static void decimals_to_doubles(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)arena, (void)rules;
    for (size_t row = 0; row < count; row++)
        out.reals[row] = out.nulls[row] ? 0 : decimal_to_double(decimal_of(in.wides[row], in.type));
}

static void decimals_to_decimals(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)arena, (void)rules;
    for (size_t row = 0; row < count; row++)
        out.nulls[row] =
            out.nulls[row] || !decimal_to_type(decimal_of(in.wides[row], in.type), out.type, &out.wides[row]);
}

static void texts_to_integers(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)arena;
    if (rules && !behaves(rules->behaviours, BEHAVIOUR_INTEGER_TEXT_IS_TRIMMED))
        for (size_t row = 0; row < count; row++)
            out.nulls[row] = out.nulls[row] || text_trim(in.texts[row]).length < in.texts[row].length;
    for (size_t row = 0; row < count; row++)
        out.nulls[row] = out.nulls[row] || !number_parse_truncating(in.texts[row], &out.integers[row]) ||
                         type_wrap_integer(out.type, out.integers[row]) != out.integers[row];
}

static void texts_to_doubles(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)arena, (void)rules;
    for (size_t row = 0; row < count; row++)
        out.nulls[row] = out.nulls[row] || !number_parse_double(in.texts[row], &out.reals[row]);
}

static void texts_to_dates(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    Choice reading = behaviour_value(rules->behaviours, BEHAVIOUR_DATE_TEXT);
    for (size_t row = 0; row < count; row++)
        if (!out.nulls[row] &&
            (!date_from_text(reading, in.texts[row], &out.integers[row]) || out.integers[row] < FIRST_DAY_OF_ERA))
            vector_set(&out, row, cast_value(arena, value_text(in.texts[row]), in.type, out.type, rules));
}

static void integers_or_dates_to_texts(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)rules;
    _Static_assert((int)DATE_TEXT_SIZE <= NUMBER_TEXT_SIZE, "a number's room holds a date");
    size_t (*format)(char *, int64_t) = in.type->kind == TYPE_DATE ? date_format : number_format_integer;
    char *next = arena_alloc(arena, count * NUMBER_TEXT_SIZE);
    for (size_t row = 0; row < count; row++) {
        out.texts[row] = (Text){next, out.nulls[row] ? 0 : format(next, in.integers[row])};
        next += out.texts[row].length;
    }
}

static void timestamps_to_dates(Arena *arena, const CastRules *rules, Vector in, size_t count, Vector out) {
    (void)arena, (void)rules;
    for (size_t row = 0; row < count; row++)
        out.integers[row] = out.nulls[row] ? 0 : timestamp_date(in.wides[row]);
}

static CastLoop *loop_for(const Type *from, const Type *to, const CastRules *rules) {
    if (from->kind == TYPE_TIMESTAMP && to->kind == TYPE_DATE)
        return timestamps_to_dates;
    if (to->kind == TYPE_STRING && (type_is_integer(from) || from->kind == TYPE_DATE))
        return integers_or_dates_to_texts;
    if (type_is_integer(from))
        return to->kind == TYPE_DOUBLE ? integers_to_doubles : to->kind == TYPE_DECIMAL ? integers_to_decimals : NULL;
    if (from->kind == TYPE_DECIMAL)
        return to->kind == TYPE_DOUBLE ? decimals_to_doubles : to->kind == TYPE_DECIMAL ? decimals_to_decimals : NULL;
    if (!type_is_string(from))
        return NULL;
    if (type_is_integer(to))
        return texts_to_integers;
    return to->kind == TYPE_DOUBLE ? texts_to_doubles : to->kind == TYPE_DATE && rules ? texts_to_dates : NULL;
}

Vector cast_vector(Arena *arena, Vector vector, size_t count, const Type *to, const CastRules *rules) {
    if (keeps_bits(vector.type, to)) {
        vector.type = to;
        return vector;
    }
    if (vector.is_constant)
        return vector_constant(arena, to, cast_value(arena, vector_get(&vector, 0), vector.type, to, rules));
    Vector result = vector_new(arena, to, count);
    CastLoop *loop = loop_for(vector.type, to, rules);
    if (loop) {
        if (vector.nulls)
            memcpy(result.nulls, vector.nulls, count);
        loop(arena, rules, vector, count, result);
    } else {
        for (size_t row = 0; row < count; row++)
            vector_set(&result, row, cast_value(arena, vector_get(&vector, row), vector.type, to, rules));
    }
    if (!memchr(result.nulls, true, count))
        result.nulls = NULL;
    return result;
}

const Batch *cast_batch(Arena *arena, const Batch *batch, const Type *const *types, const CastRules *rules) {
    if (!types)
        return batch;
    Batch *cast = arena_copy(arena, batch, sizeof *batch);
    cast->columns = arena_copy(arena, batch->columns, batch->column_count * sizeof(Vector));
    for (size_t i = 0; i < batch->column_count; i++)
        if (!type_equal(batch->columns[i].type, types[i]))
            cast->columns[i] = cast_vector(arena, batch->columns[i], batch->row_count, types[i], rules);
    return cast;
}
