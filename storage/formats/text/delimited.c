// The options of delimited text, and reading it.
#include "storage/formats/text/delimited.h"

#include "common/diagnostic.h"
#include "common/word_set.h"
#include "storage/formats/format.h"
#include "storage/formats/text/spelling.h"
#include "values/base64.h"
#include "values/number_text.h"
#include "values/time/date_text.h"
#include "values/utf8.h"
#include "values/value_text.h"

// The control characters but for tab, line ends, form feed and escape.
static const char default_separators[DELIMITED_LEVELS + 1] =
    "\1\2\3\4\5\6\7\10\13\16\17\20\21\22\23\24\25\26\27\30\31\32\34\35";

// Hive takes a number for the byte's code, and of anything else the low byte of the first character.
static char byte_named(const char *name, char otherwise) {
    if (!name || !*name)
        return otherwise;
    int64_t code;
    if (number_parse_integer(text_of(name), &code) && code >= INT8_MIN && code <= INT8_MAX)
        return (char)code;
    size_t offset = 0;
    uint32_t character = utf8_decode(text_of(name), &offset);
    return (char)(character == UTF8_REPLACEMENT ? (unsigned char)name[0] : character);
}

static const char *either(Properties properties, const char *key, const char *other_key) {
    const char *value = properties_get(properties, key);
    return value ? value : properties_get(properties, other_key);
}

Delimited *delimited_new(Arena *arena, Properties properties, char field_delimiter) {
    char *bytes = arena_copy(arena, default_separators, DELIMITED_LEVELS);
    bytes[0] = byte_named(either(properties, "field.delim", "serialization.format"), field_delimiter);
    // Hive 2 has the second spelling.
    bytes[1] = byte_named(either(properties, "collection.delim", "colelction.delim"), bytes[1]);
    bytes[2] = byte_named(properties_get(properties, "mapkey.delim"), bytes[2]);
    const char *marker = properties_get(properties, "serialization.null.format");
    const char *escape = properties_get(properties, "escape.delim");
    Delimited *format =
        MAKE(arena, Delimited, .null_marker = text_of(marker ? marker : "\\N"), .has_escape = escape != NULL,
             .escape = byte_named(escape, '\\'),
             .hive_escapes_line_ends = word_is(properties_get(properties, "serialization.escape.crlf"), "true"),
             .escapes_line_ends = !properties_get(properties, ESCAPES_AS_HIVE),
             .last_takes_rest = word_is(properties_get(properties, "serialization.last.column.takes.rest"), "true"),
             .has_short_booleans = word_is(properties_get(properties, DELIMITED_SHORT_BOOLEANS), "true"));
    format->timestamp_formats = timestamp_formats_compile(arena, properties_get(properties, "timestamp.formats"));
    for (size_t level = 0; level < DELIMITED_LEVELS; level++)
        format->separators[level] = (Text){bytes + level, 1};
    return format;
}

Text delimited_separator(const Delimited *format, size_t level) {
    if (level >= DELIMITED_LEVELS)
        fail(ERROR_LIMIT, "delimited text has separators for %d levels of nesting" HINT "store the table as ORC",
             DELIMITED_LEVELS);
    return format->separators[level];
}

typedef struct Reading {
    const Delimited *format;
    const Behaviours *behaviours; // may be NULL
    Arena *arena;
    bool is_unreadable;
} Reading;

static size_t find_unescaped(Text text, Text separator, char escape) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == separator.data[0] && text_starts_with(text_from(text, i), separator))
            return i;
        i += text.data[i] == escape;
    }
    return TEXT_NOT_FOUND;
}

// Like text_cut, at the separator of a level.
static Text cut(const Delimited *format, Text *rest, size_t level) {
    Text text = *rest, separator = delimited_separator(format, level);
    size_t at = format->has_escape ? find_unescaped(text, separator, format->escape) : text_find(text, separator);
    *rest = at == TEXT_NOT_FOUND ? (Text){0} : text_from(text, at + separator.length);
    return at == TEXT_NOT_FOUND ? text : text_slice(text, 0, at);
}

static Text unescape(Arena *arena, Text text, char escape) {
    if (!memchr(text.data, escape, text.length))
        return text;
    char *bytes = arena_alloc(arena, text.length);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == escape && i + 1 < text.length) {
            c = text.data[++i];
            c = (char)(c == 'n' ? '\n' : c == 'r' ? '\r' : c);
        }
        bytes[length++] = c;
    }
    return (Text){bytes, length};
}

// As skep writes it, which no version may read otherwise. Its first release put no plus before a year after 9999.
static bool is_plain(Arena *arena, const Type *type, Value value, Text text) {
    if (value.is_null)
        return false;
    Text written = value_to_text(arena, type, value);
    return text_equal(written, text) || (written.data[0] == '+' && text_equal(text_from(written, 1), text));
}

static Value read_datetime(const Reading *reading, const Type *type, Text text) {
    Value value = spelling_read(reading->arena, type, text);
    if (is_plain(reading->arena, type, value, text))
        return value;
    Choice choice = reading->behaviours ? behaviour_value(reading->behaviours, BEHAVIOUR_DATE_TEXT) : CHOICE_JDBC;
    value.is_null = !(type->kind == TYPE_DATE ? date_from_field(choice, text, &value.integer)
                                              : timestamp_from_field(choice, text, &value.wide));
    return value;
}

static Value read_timestamp(const Reading *reading, Text text) {
    Value value = timestamp_formats_read(reading->format->timestamp_formats, reading->behaviours, reading->arena, text);
    return value.is_null ? read_datetime(reading, &type_timestamp, text) : value;
}

// Bytes that are no Base64, or too few for it, stand for themselves.
static Value read_binary(const Reading *reading, Text text) {
    if (reading->behaviours && !base64_is_strict(text) &&
        behaves(reading->behaviours, BEHAVIOUR_BINARY_FIELDS_ARE_STRICT))
        return value_text(text);
    Value value = spelling_read(reading->arena, &type_binary, text);
    return value.text.length > 0 ? value : value_text(text);
}

// Stricter than CAST: an integer or a boolean may not be padded, and a date is no timestamp.
static Value read_primitive(const Reading *reading, const Type *type, Text text) {
    bool is_padded = text_trim(text).length < text.length;
    if (type->kind == TYPE_BOOLEAN && reading->format->has_short_booleans && text.length == 1 && text.data[0] &&
        strchr("tT1fF0", text.data[0]))
        return value_boolean(strchr("tT1", text.data[0]) != NULL);
    switch (type->kind) {
    case TYPE_STRING:
    case TYPE_VARCHAR:
    case TYPE_CHAR:
        text = reading->format->has_escape ? unescape(reading->arena, text, reading->format->escape) : text;
        break;
    case TYPE_BINARY: return read_binary(reading, text);
    case TYPE_FLOAT:
    case TYPE_DOUBLE: break;
    case TYPE_DECIMAL:
        if (is_padded && !(reading->behaviours && behaves(reading->behaviours, BEHAVIOUR_DECIMAL_FIELDS_ARE_TRIMMED)))
            return value_null();
        break;
    case TYPE_DATE: return read_datetime(reading, type, text);
    case TYPE_TIMESTAMP: return read_timestamp(reading, text);
    default:
        if (is_padded)
            return value_null();
    }
    return spelling_read(reading->arena, type, text);
}

static Value read_value(Reading *reading, const Type *type, Text text, size_t level);

static Value read_array(Reading *reading, const Type *type, Text text, size_t level) {
    ValueList items = {0};
    for (Text rest = text; rest.data && text.length > 0;)
        LIST_PUSH(reading->arena, items,
                  read_value(reading, type->element, cut(reading->format, &rest, level), level + 1));
    return value_nested(items.items, items.count);
}

// The first of equal keys counts, and a NULL key does not.
static Value read_map(Reading *reading, const Type *type, Text text, size_t level) {
    ValueList items = {0};
    for (Text rest = text; rest.data && text.length > 0;) {
        Text entry = cut(reading->format, &rest, level);
        Value key = read_value(reading, type->key, cut(reading->format, &entry, level + 1), level + 2);
        bool is_new = !key.is_null;
        for (size_t i = 0; i < items.count && is_new; i += 2)
            is_new = value_compare(type->key, items.items[i], key) != 0;
        if (is_new) {
            LIST_PUSH(reading->arena, items, key);
            LIST_PUSH(reading->arena, items, read_value(reading, type->element, entry, level + 2));
        }
    }
    return value_nested(items.items, items.count);
}

static Value read_struct(Reading *reading, const Type *type, Text rest, size_t level) {
    Value *members = NEW_ARRAY(reading->arena, Value, type->fields.count);
    for (size_t i = 0; i < type->fields.count; i++) {
        Text text = rest.data ? cut(reading->format, &rest, level) : rest;
        members[i] = read_value(reading, type->fields.items[i].type, text, level + 1);
    }
    return value_nested(members, type->fields.count);
}

static Value read_union(Reading *reading, const Type *type, Text rest, size_t level) {
    int64_t tag;
    if (!number_parse_integer(cut(reading->format, &rest, level), &tag) || (uint64_t)tag >= type->fields.count)
        return value_null();
    Value pair[] = {value_integer(tag), read_value(reading, type->fields.items[tag].type, rest, level + 1)};
    return value_nested(arena_copy(reading->arena, pair, sizeof pair), COUNT_OF(pair));
}

// `text.data` is NULL for a missing member. `level` is that of the separator between the value's own members.
static Value read_value(Reading *reading, const Type *type, Text text, size_t level) {
    if (!text.data || text_equal(text, reading->format->null_marker))
        return value_null();
    Value value;
    switch (type->kind) {
    case TYPE_ARRAY: value = read_array(reading, type, text, level); break;
    case TYPE_MAP: value = read_map(reading, type, text, level); break;
    case TYPE_STRUCT: value = read_struct(reading, type, text, level); break;
    case TYPE_UNION: value = read_union(reading, type, text, level); break;
    default: value = read_primitive(reading, type, text);
    }
    reading->is_unreadable |= value.is_null && text.length > 0 && !spelling_is_null_word(text);
    return value;
}

Value delimited_read_field(const Delimited *format, const Behaviours *behaviours, Arena *arena, const Type *type,
                           Text text, bool *is_unreadable) {
    Reading reading = {format, behaviours, .arena = arena};
    Value value = read_value(&reading, type, text, 1);
    *is_unreadable = reading.is_unreadable;
    return value;
}

Text delimited_cut_field(const Delimited *format, Text *rest, bool is_last) {
    return !rest->data || (format->last_takes_rest && is_last) ? *rest : cut(format, rest, 0);
}

void delimited_read_line(const Delimited *format, Arena *arena, Text line, FieldList fields, Value *values) {
    Reading reading = {.format = format, .arena = arena};
    for (size_t i = 0; i < fields.count; i++)
        values[i] =
            read_value(&reading, fields.items[i].type, delimited_cut_field(format, &line, i + 1 == fields.count), 1);
}
