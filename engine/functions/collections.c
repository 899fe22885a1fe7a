// Making arrays, maps, structs and unions, and taking them apart.
#include "engine/functions/kernel.h"
#include "values/cast.h"
#include "values/coercion.h"
#include "values/value_set.h"

// Converts every `stride`th argument to their common type, which for none or only NULLs is STRING.
static const Type *bind_members(Arena *arena, Call *call, size_t first, size_t stride) {
    const Type *type = call_common_type(arena, call, first, stride);
    if (type->kind == TYPE_VOID)
        type = &type_string;
    for (size_t i = first; i < call->argument_count; i += stride)
        call->arguments[i].type = type;
    return type;
}

static void require_pairs(const Call *call, const char *pair) {
    if (call->argument_count % 2 != 0)
        fail_at(call->span, ERROR_ARGUMENT_COUNT, "%s takes an even number of arguments" HINT "give %s",
                call->function->name, pair);
}

// Every `stride`th of these values, from `first` on.
static Value pick(Arena *arena, Nested values, size_t first, size_t stride) {
    size_t count = values.count / stride;
    Value *items = arena_alloc(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = values.items[first + i * stride];
    return value_nested(items, count);
}

static Value pack_arguments(Invocation *invocation, const Value *arguments) {
    return pick(invocation->arena, (Nested){arguments, invocation->call->argument_count}, 0, 1);
}

static void bind_array(Arena *arena, Call *call) {
    call->type = type_array(arena, bind_members(arena, call, 0, 1));
}

static void bind_map(Arena *arena, Call *call) {
    require_pairs(call, "a key and a value for each entry");
    const Type *key = bind_members(arena, call, 0, 2);
    if (type_is_nested(key))
        signature_refuse_argument(arena, call, 0, "of a primitive type");
    call->type = type_map(arena, key, bind_members(arena, call, 1, 2));
}

static Value make_map(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    Value *entries = arena_alloc(invocation->arena, call->argument_count * sizeof *entries);
    ValueSet keys = {0};
    for (size_t i = 0; i < call->argument_count; i += 2) {
        Value *entry = &entries[2 * value_set_add(invocation->arena, &keys, call->type->key, arguments[i])];
        entry[0] = arguments[i];
        entry[1] = arguments[i + 1];
    }
    return value_nested(entries, 2 * (size_t)keys.count);
}

static void bind_struct(Arena *arena, Call *call) {
    FieldList fields = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        LIST_PUSH(arena, fields, (Field){string_format(arena, "col%zu", i + 1), .type = call->arguments[i].type});
    call->type = type_struct(arena, fields);
}

static void bind_named_struct(Arena *arena, Call *call) {
    require_pairs(call, "a name and a value for each field");
    FieldList fields = {0};
    for (size_t i = 0; i < call->argument_count; i += 2) {
        const Argument *name = &call->arguments[i];
        if (!name->constant || name->constant->is_null || type_is_nested(name->type))
            signature_refuse_argument(arena, call, i, "a constant name");
        Text text = cast_value(arena, *name->constant, name->type, &type_string, CAST_RULES(call->environment)).text;
        LIST_PUSH(arena, fields, (Field){string_lower(arena, text), .type = call->arguments[i + 1].type});
    }
    call->type = type_struct(arena, fields);
}

static Value make_named_struct(Invocation *invocation, const Value *arguments) {
    return pick(invocation->arena, (Nested){arguments, invocation->call->argument_count}, 1, 2);
}

static void bind_create_union(Arena *arena, Call *call) {
    FieldList alternatives = {0};
    for (size_t i = 1; i < call->argument_count; i++)
        LIST_PUSH(arena, alternatives, (Field){string_format(arena, "%zu", i - 1), .type = call->arguments[i].type});
    call->type = type_union(arena, alternatives);
}

static bool is_tag_of(const Type *type, Value tag) {
    return !tag.is_null && tag.integer >= 0 && (uint64_t)tag.integer < type->fields.count;
}

static Value create_union(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    if (!is_tag_of(call->type, arguments[0]))
        fail_at(call->span, ERROR_ARGUMENT_VALUE, "the tag of create_union must be from 0 to %zu",
                call->type->fields.count - 1);
    return pick(invocation->arena, (Nested){(Value[]){arguments[0], arguments[1 + arguments[0].integer]}, 2}, 0, 1);
}

// The type with a struct in place of each union.
static const Type *without_unions(Arena *arena, const Type *type) {
    if (!type_is_nested(type))
        return type;
    if (type->kind == TYPE_ARRAY)
        return type_array(arena, without_unions(arena, type->element));
    if (type->kind == TYPE_MAP)
        return type_map(arena, type->key, without_unions(arena, type->element));
    FieldList fields = {0};
    LIST_EACH (field, type->fields) {
        const char *name = type->kind == TYPE_UNION ? string_format(arena, "tag_%zu", fields.count) : field->name;
        LIST_PUSH(arena, fields, (Field){name, .type = without_unions(arena, field->type)});
    }
    return type_struct(arena, fields);
}

static Value spread_unions(Arena *arena, const Type *type, Value value) {
    if (value.is_null || !type_is_nested(type))
        return value;
    Nested nested = value.nested;
    size_t count = type->kind == TYPE_UNION ? type->fields.count : nested.count;
    Value *items = arena_alloc(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        if (type->kind != TYPE_UNION)
            items[i] = spread_unions(arena, value_item_type(type, nested, i), nested.items[i]);
        else if (i == (size_t)nested.items[0].integer)
            items[i] = spread_unions(arena, type->fields.items[i].type, nested.items[1]);
        else
            items[i] = value_null();
    }
    return value_nested(items, count);
}

static void bind_extract_union(Arena *arena, Call *call) {
    const Type *type = call->arguments[0].type;
    if (call->argument_count == 1) {
        call->type = without_unions(arena, type);
        if (type_equal(call->type, type))
            signature_refuse_argument(arena, call, 0, "a union, or a value that holds one");
        return;
    }
    Value tag = *call->arguments[1].constant;
    if (!is_tag_of(type, tag))
        signature_refuse_argument(arena, call, 1, string_format(arena, "from 0 to %zu", type->fields.count - 1));
    call->type = type->fields.items[tag.integer].type;
}

static Value extract_union(Invocation *invocation, const Value *arguments) {
    if (invocation->call->argument_count == 1)
        return spread_unions(invocation->arena, invocation->call->arguments[0].type, arguments[0]);
    const Value *tagged = arguments[0].nested.items;
    return tagged[0].integer == arguments[1].integer ? tagged[1] : value_null();
}

static Value array_element(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    Nested array = arguments[0].nested;
    return (uint64_t)arguments[1].integer < array.count ? array.items[arguments[1].integer] : value_null();
}

static Value map_value(Invocation *invocation, const Value *arguments) {
    const Type *key = invocation->call->arguments[1].type;
    Nested map = arguments[0].nested;
    for (size_t i = 0; i < map.count; i += 2)
        if (value_compare(key, map.items[i], arguments[1]) == 0)
            return map.items[i + 1];
    return value_null();
}

static Value constant_map_value(Invocation *invocation, const Value *arguments) {
    size_t index = value_set_find(invocation->call->prepared, invocation->call->arguments[1].type, arguments[1]);
    return index == VALUE_NOT_FOUND ? value_null() : arguments[0].nested.items[2 * index + 1];
}

static void bind_index(Arena *arena, Call *call) {
    const Type *type = call->arguments[0].type;
    call->type = type->element;
    if (type->kind == TYPE_ARRAY)
        return;
    if (!coercion_is_implicit(call->arguments[1].given, type->key))
        signature_refuse_argument(
            arena, call, 1, string_format(arena, "of type %s, like the keys of the map", type_name(arena, type->key)));
    call->arguments[1].type = type->key;
    call->prepared = value_set_of_constant(arena, call->arguments[0].constant, type->key, 2);
    call->row = call->prepared ? constant_map_value : map_value;
}

static Value size(Invocation *invocation, const Value *arguments) {
    if (arguments->is_null)
        return value_integer(-1);
    bool is_map = invocation->call->arguments[0].type->kind == TYPE_MAP;
    return value_integer((int64_t)(is_map ? arguments->nested.count / 2 : arguments->nested.count));
}

static void bind_map_keys(Arena *arena, Call *call) {
    call->type = type_array(arena, call->arguments[0].type->key);
}

static void bind_map_values(Arena *arena, Call *call) {
    call->type = type_array(arena, call->arguments[0].type->element);
}

static Value map_keys(Invocation *invocation, const Value *arguments) {
    return pick(invocation->arena, arguments->is_null ? (Nested){0} : arguments->nested, 0, 2);
}

static Value map_values(Invocation *invocation, const Value *arguments) {
    return pick(invocation->arena, arguments->is_null ? (Nested){0} : arguments->nested, 1, 2);
}

static const Function functions[] = {
    {"array", .flags = FUNCTION_SEES_NULLS | FUNCTION_HOLDS_ARGUMENTS, .signature = "[any element...] -> array",
     .help = "An array of the arguments, converted to their common type.", .example = "array(1, 'a')",
     .result = "[\"1\",\"a\"]", .bind = bind_array, .row = pack_arguments},
    {"map", .flags = FUNCTION_SEES_NULLS | FUNCTION_HOLDS_ARGUMENTS, .signature = "[any key_or_value...] -> map",
     .help = "A map of a key, its value, the next key and so on. The last value of a repeated key wins.",
     .example = "map('a', 1, 'b', 2)", .result = "{\"a\":1,\"b\":2}", .bind = bind_map, .row = make_map},
    {"struct", .op = OPERATOR_STRUCT, .flags = FUNCTION_SEES_NULLS | FUNCTION_HOLDS_ARGUMENTS,
     .signature = "[any field...] -> struct", .help = "A struct whose fields are named col1, col2 and so on.",
     .example = "struct(1, 'a')", .result = "{\"col1\":1,\"col2\":\"a\"}", .bind = bind_struct, .row = pack_arguments},
    {"named_struct", .op = OPERATOR_STRUCT, .flags = FUNCTION_SEES_NULLS | FUNCTION_HOLDS_ARGUMENTS,
     .signature = "[any name_or_value...] -> struct",
     .help = "A struct of a constant name, its value, the next name and so on. Names become lower case.",
     .example = "named_struct('Id', 7)", .result = "{\"id\":7}", .bind = bind_named_struct, .row = make_named_struct},
    {"create_union", .flags = FUNCTION_SEES_NULLS | FUNCTION_TAKES_FORMAT,
     .signature = "int tag, any alternative... -> uniontype",
     .help = "A union that holds the alternative at this tag, counted from 0.", .example = "create_union(1, 7, 'a')",
     .result = "{1:\"a\"}", .bind = bind_create_union, .row = create_union},
    {"extract_union",
     .signature = "any value -> the value with structs for its unions\n"
                  "uniontype value, constant int tag -> that alternative",
     .help = "Turns each union into a struct with a field for each tag. With a tag, it gives that alternative, or NULL "
             "if the union holds another.",
     .example = "extract_union(create_union(1, 7, 'a'))", .result = "{\"tag_0\":null,\"tag_1\":\"a\"}",
     .bind = bind_extract_union, .row = extract_union},
    {"index", .takes_apart = TAKES_ITEM,
     .signature = "array items, int position -> its element\n"
                  "map entries, primitive key -> its value",
     .help = "Written items[position], counted from 0, or entries[key]. What is not there is NULL.",
     .example = "array('a', 'b')[1]", .result = "b", .bind = bind_index, .row = array_element},
    {"size", .flags = FUNCTION_SEES_NULLS, .signature = "array|map|void collection -> int",
     .help = "The number of elements or entries, and -1 for NULL.", .example = "size(array(7, 8))", .result = "2",
     .row = size},
    {"map_keys", .flags = FUNCTION_SEES_NULLS, .signature = "map entries -> array",
     .help = "The keys, in the map's order. A NULL map has none.", .example = "map_keys(map('b', 1, 'a', 2))",
     .result = "[\"b\",\"a\"]", .bind = bind_map_keys, .row = map_keys},
    {"map_values", .flags = FUNCTION_SEES_NULLS, .signature = "map entries -> array",
     .help = "The values, in the order of map_keys.", .example = "map_values(map('b', 1, 'a', 2))", .result = "[1,2]",
     .bind = bind_map_values, .row = map_values},
};

const FunctionFamily collection_functions = {"Collections", functions, COUNT_OF(functions)};
