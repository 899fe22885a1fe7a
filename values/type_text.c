// Types as Hive writes them, and back.
#include <ctype.h>

#include "common/limits.h"
#include "values/number_scan.h"
#include "values/number_text.h"
#include "values/type.h"

enum { DECIMAL_DEFAULT_PRECISION = 10 };

static void print_type(Buffer *out, const Type *type);

static void print_members(Buffer *out, const Type *type) {
    if (type->key) {
        print_type(out, type->key);
        buffer_add_char(out, ',');
    }
    if (type->element)
        print_type(out, type->element);
    LIST_EACH (field, type->fields) {
        if (field != type->fields.items)
            buffer_add_char(out, ',');
        if (type->kind == TYPE_STRUCT)
            buffer_format(out, "%s:", field->name);
        print_type(out, field->type);
    }
}

static void print_type(Buffer *out, const Type *type) {
    buffer_add_string(out, type_kind_name(type->kind));
    if (type->kind == TYPE_DECIMAL) {
        buffer_format(out, "(%d,%d)", type->precision, type->scale);
    } else if (type->length) {
        buffer_format(out, "(%d)", type->length);
    } else if (type_is_nested(type)) {
        buffer_add_char(out, '<');
        print_members(out, type);
        buffer_add_char(out, '>');
    }
}

const char *type_name(Arena *arena, const Type *type) {
    if (type_of_kind(type->kind))
        return type_kind_name(type->kind);
    Buffer name = {.arena = arena};
    print_type(&name, type);
    return buffer_string(&name);
}

const char *type_declared_name(Arena *arena, const Type *type) {
    return type_name(arena, type_respelled(arena, type, true));
}

typedef struct TypeReader {
    Arena *arena;
    Text rest;
} TypeReader;

static bool take(TypeReader *reader, char mark) {
    reader->rest = text_trim(reader->rest);
    return scan_char(&reader->rest, mark);
}

static Text take_word(TypeReader *reader) {
    Text rest = text_trim(reader->rest);
    size_t end = 0;
    while (end < rest.length && (isalnum((unsigned char)rest.data[end]) || rest.data[end] == '_'))
        end++;
    reader->rest = text_from(rest, end);
    return text_slice(rest, 0, end);
}

static bool take_number(TypeReader *reader, int min, int max, int *result) {
    int64_t number;
    if (!number_parse_integer(take_word(reader), &number) || number < min || number > max)
        return false;
    *result = (int)number;
    return true;
}

static const Type *read_decimal(TypeReader *reader) {
    int precision = DECIMAL_DEFAULT_PRECISION, scale = 0;
    if (take(reader, '(')) {
        if (!take_number(reader, 1, DECIMAL_MAX_PRECISION, &precision))
            return NULL;
        if ((take(reader, ',') && !take_number(reader, 0, precision, &scale)) || !take(reader, ')'))
            return NULL;
    }
    return type_decimal(reader->arena, precision, scale);
}

static bool take_length(TypeReader *reader, int max, int *length) {
    return take(reader, '(') && take_number(reader, 1, max, length) && take(reader, ')');
}

static const Type *read_type(TypeReader *reader, int depth);

// Reads `<a, b>`, or `<name: a, name: b>`. Members without names are given their positions.
static bool read_members(TypeReader *reader, bool are_named, int depth, FieldList *members) {
    if (depth >= LIMIT_TYPE_NESTING || !take(reader, '<'))
        return false;
    if (are_named && take(reader, '>'))
        return true;
    do {
        Field member = {0};
        if (are_named) {
            member = type_member(reader->arena, text_to_string(reader->arena, text_trim(text_cut(&reader->rest, ':'))),
                                 NULL);
            if (!reader->rest.data)
                return false;
        } else {
            member.name = string_format(reader->arena, "%zu", members->count);
        }
        member.type = read_type(reader, depth + 1);
        if (!member.type)
            return false;
        LIST_PUSH(reader->arena, *members, member);
    } while (take(reader, ','));
    return take(reader, '>');
}

static const Type *read_nested(TypeReader *reader, TypeKind kind, int depth) {
    FieldList members = {0};
    if (!read_members(reader, kind == TYPE_STRUCT, depth, &members))
        return NULL;
    if (kind == TYPE_STRUCT)
        return type_struct(reader->arena, members);
    if (kind == TYPE_UNION)
        return type_union(reader->arena, members);
    if (kind == TYPE_ARRAY && members.count == 1)
        return type_array(reader->arena, members.items[0].type);
    if (kind == TYPE_MAP && members.count == 2 && !type_is_nested(members.items[0].type))
        return type_map(reader->arena, members.items[0].type, members.items[1].type);
    return NULL;
}

static const Type *read_parameters(TypeReader *reader, TypeKind kind, int depth) {
    int length;
    if (kind == TYPE_DECIMAL)
        return read_decimal(reader);
    if (kind == TYPE_VARCHAR)
        return take_length(reader, VARCHAR_MAX_LENGTH, &length) ? type_varchar(reader->arena, length) : NULL;
    if (kind == TYPE_CHAR)
        return take_length(reader, CHAR_MAX_LENGTH, &length) ? type_char(reader->arena, length) : NULL;
    return read_nested(reader, kind, depth);
}

static const Type *read_type(TypeReader *reader, int depth) {
    reader->rest = text_trim(reader->rest);
    if (scan_word(&reader->rest, text_of(type_kind_name(TYPE_INSTANT))))
        return &type_instant;
    Text word = take_word(reader);
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_UNION; kind++)
        if (text_equal_folded(word, text_of(type_kind_name(kind))))
            return type_of_kind(kind) ? type_of_kind(kind) : read_parameters(reader, kind, depth);
    return NULL;
}

const Type *type_parse(Arena *arena, Text name) {
    TypeReader reader = {arena, name};
    const Type *type = read_type(&reader, 0);
    return type && text_trim(reader.rest).length == 0 ? type : NULL;
}
