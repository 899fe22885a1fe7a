#include "storage/formats/columnar/conversion.h"

#include "common/limits.h"
#include "common/word_set.h"
#include "values/value_set.h"
#include "values/value_text.h"

size_t conversion_find_field(FieldList fields, const char *name, size_t place) {
    if (place < fields.count && word_is(fields.items[place].name, name))
        return place;
    size_t found = 0;
    while (found < fields.count && !word_is(fields.items[found].name, name))
        found++;
    return found;
}

static bool narrows(const Type *from, const Type *to) {
    return type_is_integer(to) && type_is_numeric(from) && from->kind > to->kind;
}

static bool is_as_cast(const Type *from, const Type *to) {
    return !narrows(from, to) && (!type_is_string(to) || from->layout == LAYOUT_TEXT);
}

Value conversion_of_value(Arena *arena, Value value, const Type *from, const Type *to) {
    if (value.is_null || is_as_cast(from, to))
        return cast_value(arena, value, from, to, NULL);
    if (type_is_string(to))
        return value_parse(arena, to, value_to_text(arena, from, value));
    Value integer = cast_value(arena, value, from, to, NULL);
    return value_compare(from, cast_value(arena, integer, to, from, NULL), value) == 0 ? integer : value_null();
}

static bool integers_fit(Vector vector, size_t count, const Type *to) {
    bool fit = type_is_integer(vector.type) && !vector.is_constant;
    for (size_t row = 0; fit && row < count; row++)
        fit = vector_is_null(&vector, row) || type_wrap_integer(to, vector.integers[row]) == vector.integers[row];
    return fit;
}

Vector conversion_apply(Arena *arena, Vector vector, size_t count, const Type *to) {
    const Type *from = vector.type;
    if (narrows(from, to) && integers_fit(vector, count, to)) {
        vector.type = to;
        return vector;
    }
    if (is_as_cast(from, to))
        return cast_vector(arena, vector, count, to, NULL);
    Vector converted = vector_new(arena, to, count);
    for (size_t row = 0; row < count; row++)
        vector_set(&converted, row, conversion_of_value(arena, vector_get(&vector, row), from, to));
    return converted;
}

size_t conversion_merge_keys(Arena *arena, const Type *key, Value *items, size_t count) {
    ValueSet keys = {0};
    for (size_t i = 0; i < count; i += 2)
        memmove(&items[2 * value_set_add(arena, &keys, key, items[i])], &items[i], 2 * sizeof *items);
    return 2 * (size_t)keys.count;
}

const TimeZone *conversion_writer_zone(Arena *arena, const char *path, Text name) {
    const TimeZone *zone = time_zone_load(arena, name);
    if (!zone)
        fail(ERROR_DATA, "%s was written in the time zone %.*s, which is unknown", path, TEXT_ARGS(name));
    return zone;
}

void conversion_limit_size(const char *path, const char *column, size_t size) {
    if (size > LIMIT_VALUE_SIZE)
        fail(ERROR_LIMIT, "%s has a value of more than %d MB in %s", path, LIMIT_VALUE_SIZE >> 20, column);
}

void conversion_fail_digits(const char *path, const char *column) {
    fail(ERROR_DATA, "%s has a value of more than %d digits in %s", path, DECIMAL_MAX_PRECISION, column);
}
