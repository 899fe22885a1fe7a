#include "storage/formats/avro_schema.h"

#include "common/diagnostic.h"
#include "values/json.h"

typedef LIST(JsonToken) JsonTokenList;

static _Noreturn void fail_schema(const char *problem) {
    fail(ERROR_INVALID, "cannot read " AVRO_SCHEMA_PROPERTY ": %s" HINT "correct it, or list the columns instead",
         problem);
}

static JsonToken member(Arena *arena, JsonToken object, const char *name) {
    if (object.kind != JSON_OBJECT)
        return (JsonToken){.kind = JSON_ERROR};
    return json_member(arena, object.text, text_of(name), 0);
}

static const char *word_of(Arena *arena, JsonToken token, const char *otherwise) {
    bool is_word = token.kind == JSON_STRING || token.kind == JSON_INTEGER;
    return is_word ? text_to_string(arena, json_unescape(arena, token)) : otherwise;
}

static JsonTokenList items_of(Arena *arena, JsonToken array) {
    if (array.kind != JSON_ARRAY)
        fail_schema("it is broken JSON, or a record has no list of fields");
    JsonTokenList items = {0};
    JsonScanner scanner = json_scanner(array.text, 0);
    json_next(&scanner);
    for (JsonToken item; (item = json_skip(&scanner, json_next(&scanner))).kind > JSON_CLOSE;)
        LIST_PUSH(arena, items, item);
    return items;
}

static const Type *type_of(Arena *arena, JsonToken schema);

static FieldList fields_of(Arena *arena, JsonToken record) {
    FieldList fields = {0};
    JsonTokenList items = items_of(arena, member(arena, record, "fields"));
    LIST_EACH (item, items) {
        const char *name = word_of(arena, member(arena, *item, "name"), NULL);
        if (!name)
            fail_schema("a field has no name");
        LIST_PUSH(arena, fields,
                  (Field){string_lower(arena, text_of(name)), .type = type_of(arena, member(arena, *item, "type")),
                          word_of(arena, member(arena, *item, "doc"), NULL)});
    }
    return fields;
}

// "null" in a union only says that the value may be NULL.
static const Type *union_of(Arena *arena, JsonToken choices) {
    FieldList kept = {0};
    JsonTokenList items = items_of(arena, choices);
    LIST_EACH (item, items) {
        Field choice = {.name = string_format(arena, "%zu", kept.count)};
        if (string_equal(word_of(arena, *item, ""), "null"))
            continue;
        choice.type = type_of(arena, *item);
        LIST_PUSH(arena, kept, choice);
    }
    if (kept.count == 0)
        fail_schema("a union has no type but null");
    return kept.count == 1 ? kept.items[0].type : type_union(arena, kept);
}

// As HiveQL spells it. NULL if the schema has no logical type that Hive knows.
static const char *logical_type(Arena *arena, JsonToken schema) {
    const char *name = word_of(arena, member(arena, schema, "logicalType"), "");
    if (string_equal(name, "decimal"))
        return string_format(arena, "decimal(%s,%s)", word_of(arena, member(arena, schema, "precision"), ""),
                             word_of(arena, member(arena, schema, "scale"), "0"));
    if (string_equal(name, "char") || string_equal(name, "varchar"))
        return string_format(arena, "%s(%s)", name, word_of(arena, member(arena, schema, "maxLength"), ""));
    return string_equal(name, "date") ? "date" : string_equal(name, "timestamp-millis") ? "timestamp" : NULL;
}

static const Type *plain_type(Arena *arena, const char *name) {
    static const struct {
        const char *name;
        const Type *type;
    } types[] = {{"boolean", &type_boolean}, {"int", &type_int},       {"long", &type_bigint},
                 {"float", &type_float},     {"double", &type_double}, {"string", &type_string},
                 {"enum", &type_string},     {"bytes", &type_binary},  {"fixed", &type_binary}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_equal(types[i].name, name))
            return types[i].type;
    fail_schema(string_format(arena, "skep knows no type '%s'", name));
}

static const Type *type_of(Arena *arena, JsonToken schema) {
    if (schema.kind == JSON_ARRAY)
        return union_of(arena, schema);
    if (schema.kind != JSON_OBJECT)
        return plain_type(arena, word_of(arena, schema, ""));
    const char *logical = logical_type(arena, schema);
    if (logical) {
        const Type *type = type_parse(arena, text_of(logical));
        if (!type)
            fail_schema(string_format(arena, "there is no type %s", logical));
        return type;
    }
    const char *kind = word_of(arena, member(arena, schema, "type"), "");
    if (string_equal(kind, "record"))
        return type_struct(arena, fields_of(arena, schema));
    if (string_equal(kind, "array"))
        return type_array(arena, type_of(arena, member(arena, schema, "items")));
    if (string_equal(kind, "map"))
        return type_map(arena, &type_string, type_of(arena, member(arena, schema, "values")));
    return type_of(arena, member(arena, schema, "type"));
}

FieldList avro_schema_columns(Arena *arena, Text json) {
    JsonScanner scanner = json_scanner(json, 0);
    return fields_of(arena, json_skip(&scanner, json_next(&scanner)));
}
