#include "values/type.h"

#include "common/diagnostic.h"
#include "common/limits.h"

const Type type_void = {.kind = TYPE_VOID, .layout = LAYOUT_INTEGER};
const Type type_boolean = {.kind = TYPE_BOOLEAN, .layout = LAYOUT_INTEGER};
const Type type_tinyint = {.kind = TYPE_TINYINT, .layout = LAYOUT_INTEGER};
const Type type_smallint = {.kind = TYPE_SMALLINT, .layout = LAYOUT_INTEGER};
const Type type_int = {.kind = TYPE_INT, .layout = LAYOUT_INTEGER};
const Type type_bigint = {.kind = TYPE_BIGINT, .layout = LAYOUT_INTEGER};
const Type type_float = {.kind = TYPE_FLOAT, .layout = LAYOUT_REAL};
const Type type_double = {.kind = TYPE_DOUBLE, .layout = LAYOUT_REAL};
const Type type_string = {.kind = TYPE_STRING, .layout = LAYOUT_TEXT};
const Type type_binary = {.kind = TYPE_BINARY, .layout = LAYOUT_TEXT};
const Type type_date = {.kind = TYPE_DATE, .layout = LAYOUT_INTEGER};
const Type type_timestamp = {.kind = TYPE_TIMESTAMP, .layout = LAYOUT_WIDE};
const Type type_instant = {.kind = TYPE_INSTANT, .layout = LAYOUT_WIDE};
const Type type_interval_year_month = {.kind = TYPE_INTERVAL_YEAR_MONTH, .layout = LAYOUT_INTEGER};
const Type type_interval_day_time = {.kind = TYPE_INTERVAL_DAY_TIME, .layout = LAYOUT_WIDE};

const Type *type_decimal(Arena *arena, int precision, int scale) {
    if (precision < 1 || precision > DECIMAL_MAX_PRECISION)
        fail(ERROR_TYPE, "a decimal cannot have %d digits" HINT "give a precision from 1 to %d", precision,
             DECIMAL_MAX_PRECISION);
    if (scale < 0 || scale > precision)
        fail(ERROR_TYPE, "a decimal of %d digits cannot have %d after the point" HINT "give a scale from 0 to %d",
             precision, scale, precision);
    return MAKE(arena, Type, .kind = TYPE_DECIMAL, .layout = LAYOUT_WIDE, .precision = precision, .scale = scale);
}

static const Type *bounded_text_type(Arena *arena, TypeKind kind, int length, int max_length) {
    if (length < 1 || length > max_length)
        fail(ERROR_TYPE, "a %s cannot have length %d" HINT "give a length from 1 to %d, or use STRING",
             type_kind_name(kind), length, max_length);
    return MAKE(arena, Type, .kind = kind, .layout = LAYOUT_TEXT, .length = length);
}

const Type *type_varchar(Arena *arena, int length) {
    return bounded_text_type(arena, TYPE_VARCHAR, length, VARCHAR_MAX_LENGTH);
}

const Type *type_char(Arena *arena, int length) {
    return bounded_text_type(arena, TYPE_CHAR, length, CHAR_MAX_LENGTH);
}

static void contain(Type *outer, const Type *inner) {
    if (inner->depth >= LIMIT_TYPE_NESTING)
        fail(ERROR_LIMIT, "a type is nested more than %d deep" HINT "flatten the value", LIMIT_TYPE_NESTING);
    if (inner->depth >= outer->depth)
        outer->depth = inner->depth + 1;
    outer->member_count += inner->member_count + 1;
    if (outer->member_count > LIMIT_TYPE_SIZE)
        fail(ERROR_LIMIT, "a type has more than %d members" HINT "keep the values in an array or a map",
             LIMIT_TYPE_SIZE);
}

static const Type *nested_type(Arena *arena, Type type) {
    type.layout = LAYOUT_NESTED;
    if (type.key)
        contain(&type, type.key);
    if (type.element)
        contain(&type, type.element);
    LIST_EACH (field, type.fields)
        contain(&type, field->type);
    return arena_copy(arena, &type, sizeof type);
}

const Type *type_array(Arena *arena, const Type *element) {
    return nested_type(arena, (Type){.kind = TYPE_ARRAY, .element = element});
}

const Type *type_map(Arena *arena, const Type *key, const Type *element) {
    if (type_is_nested(key))
        fail(ERROR_TYPE, "a map's key cannot be of type %s" HINT "use a primitive type, such as STRING",
             type_name(arena, key));
    return nested_type(arena, (Type){.kind = TYPE_MAP, .key = key, .element = element});
}

const Type *type_struct(Arena *arena, FieldList fields) {
    return nested_type(arena, (Type){.kind = TYPE_STRUCT, .fields = fields});
}

const Type *type_union(Arena *arena, FieldList alternatives) {
    return nested_type(arena, (Type){.kind = TYPE_UNION, .fields = alternatives});
}

bool type_holds(const Type *type, TypeKind kind) {
    return type->kind == kind || (type->key && type_holds(type->key, kind)) ||
           (type->element && type_holds(type->element, kind)) || fields_hold(type->fields, kind);
}

const Type *type_in_zone(Arena *arena, const Type *type, const TimeZone *zone) {
    if (!type || !type_holds(type, TYPE_INSTANT))
        return type;
    Type *zoned = arena_copy(arena, type, sizeof *type);
    zoned->zone = zone;
    zoned->key = type_in_zone(arena, type->key, zone);
    zoned->element = type_in_zone(arena, type->element, zone);
    zoned->fields = fields_in_zone(arena, type->fields, zone);
    return zoned;
}

FieldList fields_in_zone(Arena *arena, FieldList fields, const TimeZone *zone) {
    FieldList zoned = {0};
    LIST_EACH (field, fields)
        LIST_PUSH(arena, zoned,
                  (Field){field->name, type_in_zone(arena, field->type, zone), field->comment, field->spelling});
    return zoned;
}

bool fields_hold(FieldList fields, TypeKind kind) {
    LIST_EACH (field, fields)
        if (type_holds(field->type, kind))
            return true;
    return false;
}

static const char *copy_unless_null(Arena *arena, const char *string) {
    return string ? string_copy(arena, string) : NULL;
}

const Type *type_copy(Arena *arena, const Type *type) {
    const Type *shared = type_of_kind(type->kind);
    if (shared)
        return shared;
    Type *copy = arena_copy(arena, type, sizeof *type);
    if (type->key)
        copy->key = type_copy(arena, type->key);
    if (type->element)
        copy->element = type_copy(arena, type->element);
    copy->fields = (FieldList){0};
    LIST_EACH (field, type->fields)
        LIST_PUSH(arena, copy->fields,
                  (Field){copy_unless_null(arena, field->name), type_copy(arena, field->type),
                          copy_unless_null(arena, field->comment), copy_unless_null(arena, field->spelling)});
    return copy;
}

const Type *type_respelled(Arena *arena, const Type *type, bool as_declared) {
    if (!type || !type_holds(type, TYPE_STRUCT))
        return type;
    Type *copy = arena_copy(arena, type, sizeof *type);
    copy->element = type_respelled(arena, type->element, as_declared);
    copy->fields = fields_respelled(arena, type->fields, as_declared);
    return copy;
}

FieldList fields_respelled(Arena *arena, FieldList fields, bool as_declared) {
    FieldList copy = {0};
    LIST_EACH (field, fields)
        LIST_PUSH(arena, copy,
                  (Field){as_declared ? field_spelling(field) : field->name,
                          type_respelled(arena, field->type, as_declared), .comment = field->comment});
    return copy;
}

Field type_member(Arena *arena, const char *declared, const Type *type) {
    const char *name = string_lower(arena, text_of(declared));
    return (Field){name, type, .spelling = string_equal(name, declared) ? NULL : declared};
}

static bool members_equal(const Type *a, const Type *b) {
    if (a->fields.count != b->fields.count)
        return false;
    for (size_t i = 0; i < a->fields.count; i++) {
        const Field *left = &a->fields.items[i], *right = &b->fields.items[i];
        if (a->kind == TYPE_STRUCT && !text_equal_folded(text_of(left->name), text_of(right->name)))
            return false;
        if (!type_equal(left->type, right->type))
            return false;
    }
    return true;
}

bool type_equal(const Type *a, const Type *b) {
    if (a == b)
        return true;
    return a->kind == b->kind && a->precision == b->precision && a->scale == b->scale && a->length == b->length &&
           (!a->key || type_equal(a->key, b->key)) && (!a->element || type_equal(a->element, b->element)) &&
           members_equal(a, b);
}

bool fields_equal(FieldList a, FieldList b) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (!string_equal(a.items[i].name, b.items[i].name) || !type_equal(a.items[i].type, b.items[i].type))
            return false;
    return a.count == b.count;
}

static const struct {
    const char *name;
    const Type *type; // NULL if it takes parameters
} kinds[] = {
    [TYPE_VOID] = {"void", &type_void},
    [TYPE_BOOLEAN] = {"boolean", &type_boolean},
    [TYPE_TINYINT] = {"tinyint", &type_tinyint},
    [TYPE_SMALLINT] = {"smallint", &type_smallint},
    [TYPE_INT] = {"int", &type_int},
    [TYPE_BIGINT] = {"bigint", &type_bigint},
    [TYPE_DECIMAL] = {"decimal", NULL},
    [TYPE_FLOAT] = {"float", &type_float},
    [TYPE_DOUBLE] = {"double", &type_double},
    [TYPE_STRING] = {"string", &type_string},
    [TYPE_VARCHAR] = {"varchar", NULL},
    [TYPE_CHAR] = {"char", NULL},
    [TYPE_BINARY] = {"binary", &type_binary},
    [TYPE_DATE] = {"date", &type_date},
    [TYPE_TIMESTAMP] = {"timestamp", &type_timestamp},
    [TYPE_INSTANT] = {"timestamp with local time zone", &type_instant},
    [TYPE_INTERVAL_YEAR_MONTH] = {"interval_year_month", &type_interval_year_month},
    [TYPE_INTERVAL_DAY_TIME] = {"interval_day_time", &type_interval_day_time},
    [TYPE_ARRAY] = {"array", NULL},
    [TYPE_MAP] = {"map", NULL},
    [TYPE_STRUCT] = {"struct", NULL},
    [TYPE_UNION] = {"uniontype", NULL},
};

const char *type_kind_name(TypeKind kind) {
    return kinds[kind].name;
}

const Type *type_of_kind(TypeKind kind) {
    return kinds[kind].type;
}
