// Hive reads a partition by its own columns, and then converts them to the table's by position, nearly as CAST does.
#include "storage/formats/evolution.h"

bool partition_evolution_converts(const Type *from, const Type *to) {
    if (from->kind == TYPE_DATE)
        return type_has_date(to) || type_is_string(to);
    if (to->kind == TYPE_BOOLEAN && type_is_string(from))
        return from->kind == TYPE_STRING;
    return cast_is_allowed(from, to);
}

static void require(Arena *arena, const InputFile *file, const char *name, const Type *from, const Type *to) {
    if (!partition_evolution_converts(from, to))
        evolution_refuse(
            arena, file, name, from, to,
            "its partition has columns of its own; change them too, with ALTER TABLE ... PARTITION (...) CHANGE");
}

static Value convert(Arena *arena, const InputFile *file, Value value, const Type *from, const Type *to) {
    if (to->kind == TYPE_BOOLEAN && type_is_numeric(from) && from->kind != TYPE_DECIMAL)
        return value_boolean(cast_value(arena, value, from, &type_int, NULL).integer != 0);
    return evolution_cast(arena, value, from, to, &file->rules);
}

const Evolution partition_evolution = {.require = require, .convert = convert};
