// How Hive's reader of Parquet would take the values that skep keeps as CSV for it.
#include "storage/formats/columnar/conversion.h"
#include "storage/formats/parquet/leaf_values.h"

static size_t find(const InputFile *file, FieldList written, const Field *wanted, size_t place, bool is_member) {
    return !is_member && format_flag(file->bound.table, PARQUET_BY_POSITION)
               ? place
               : conversion_find_field(written, wanted->name, place);
}

// The narrower integers are stored as INT32.
static const Type *as_stored(const Type *type) {
    return type_is_integer(type) && type->kind < TYPE_INT ? &type_int : type;
}

// A map is stored as a list of pairs, and so a list of structs can be read as one.
static bool is_list_as_map(const Type *from, const Type *to) {
    return to->kind == TYPE_MAP && from->kind == TYPE_ARRAY && from->element->kind == TYPE_STRUCT &&
           from->element->fields.count >= 2;
}

static void require(Arena *arena, const InputFile *file, const char *name, const Type *from, const Type *to) {
    if (is_list_as_map(from, to)) {
        require(arena, file, name, from->element->fields.items[0].type, to->key);
        require(arena, file, name, from->element->fields.items[1].type, to->element);
    } else if (type_is_nested(from) || type_is_nested(to)) {
        if (!type_equal(from, to))
            evolution_refuse(arena, file, name, from, to, NULL);
    } else {
        leaf_require_conversion(arena, file, name, as_stored(from), to);
    }
}

static Value convert(Arena *arena, const InputFile *file, Value value, const Type *from, const Type *to) {
    if (value.is_null || type_equal(from, to))
        return value;
    if (is_list_as_map(from, to)) {
        ValueList items = {0};
        for (const Value *pair = value.nested.items; pair < value.nested.items + value.nested.count; pair++)
            for (size_t i = 0; i < 2 && !pair->is_null; i++)
                LIST_PUSH(arena, items,
                          convert(arena, file, pair->nested.items[i], from->element->fields.items[i].type,
                                  i ? to->element : to->key));
        return value_nested(items.items, conversion_merge_keys(arena, to->key, items.items, items.count));
    }
    if (type_is_integer(from) && type_is_integer(to) && to->kind < from->kind &&
        behaves(file->rules.behaviours, BEHAVIOUR_PARQUET_INTEGERS_WRAP))
        return cast_value(arena, value, from, to, NULL);
    return conversion_of_value(arena, value, from, to);
}

// The reader widens the number for the table, and the partition's inspector then takes it for the old one.
static void require_of_partition(Arena *arena, const InputFile *file, const char *name, const Type *own,
                                 const Type *wanted) {
    bool is_widened = type_is_numeric(own) && own->kind != TYPE_DECIMAL && own->kind < wanted->kind &&
                      (wanted->kind == TYPE_BIGINT || wanted->layout == LAYOUT_REAL);
    if (is_widened && !behaves(file->rules.behaviours, BEHAVIOUR_PARQUET_WIDENING_WITHOUT_CASCADE))
        evolution_refuse(arena, file, name, own, wanted,
                         behaviour_row(BEHAVIOUR_PARQUET_WIDENING_WITHOUT_CASCADE)->advice);
}

const Evolution parquet_evolution = {find, require, convert, .require_of_partition = require_of_partition};
