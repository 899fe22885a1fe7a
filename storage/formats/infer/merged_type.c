#include "storage/formats/infer/merged_type.h"

#include "storage/formats/columnar/conversion.h"
#include "values/coercion.h"

FieldList merged_fields(Arena *arena, FieldList a, FieldList b) {
    FieldList merged = {0};
    LIST_PUSH_ALL(arena, merged, a);
    for (size_t i = 0; i < b.count; i++) {
        size_t found = conversion_find_field(merged, b.items[i].name, i);
        if (found >= merged.count)
            LIST_PUSH(arena, merged, b.items[i]);
        else
            merged.items[found].type = merged_type(arena, merged.items[found].type, b.items[i].type);
    }
    return merged;
}

const Type *merged_type(Arena *arena, const Type *a, const Type *b) {
    if (a->kind == TYPE_VOID || type_equal(a, b))
        return b;
    if (b->kind == TYPE_VOID)
        return a;
    if (a->kind == TYPE_STRUCT && b->kind == TYPE_STRUCT)
        return type_struct(arena, merged_fields(arena, a->fields, b->fields));
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
        return type_array(arena, merged_type(arena, a->element, b->element));
    if (a->kind == TYPE_MAP && b->kind == TYPE_MAP)
        return type_map(arena, merged_type(arena, a->key, b->key), merged_type(arena, a->element, b->element));
    bool are_alike = (type_is_numeric(a) && type_is_numeric(b)) || (type_has_date(a) && type_has_date(b));
    const Type *common = are_alike ? coercion_for_comparison(arena, a, b) : NULL;
    return !common ? &type_string : common->kind == TYPE_FLOAT ? &type_double : common;
}

static const Type *settled_type(Arena *arena, const Type *type) {
    if (!type_holds(type, TYPE_VOID))
        return type;
    if (type->kind == TYPE_ARRAY)
        return type_array(arena, settled_type(arena, type->element));
    if (type->kind == TYPE_MAP)
        return type_map(arena, settled_type(arena, type->key), settled_type(arena, type->element));
    return type->kind == TYPE_STRUCT ? type_struct(arena, settled_fields(arena, type->fields)) : &type_string;
}

FieldList settled_fields(Arena *arena, FieldList fields) {
    FieldList settled = {0};
    LIST_EACH (field, fields)
        LIST_PUSH(arena, settled, (Field){field->name, settled_type(arena, field->type), .comment = field->comment});
    return settled;
}
