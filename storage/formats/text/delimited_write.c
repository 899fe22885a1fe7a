// Writing delimited text.
#include "storage/formats/text/delimited.h"

#include "values/base64.h"
#include "values/utf8.h"
#include "values/value_text.h"

typedef struct Writing {
    const Delimited *format;
    Buffer *out;
    Text in_force[DELIMITED_LEVELS]; // the separators at which a reader would cut the current value
    size_t depth;
    Flaws flaws;
} Writing;

static bool is_special(const Writing *writing, char c) {
    if (c == writing->format->escape)
        return true;
    for (size_t level = 0; level < DELIMITED_LEVELS; level++)
        if (c == writing->format->separators[level].data[0])
            return true;
    return false;
}

static void write_escaped(Writing *writing, Text text) {
    const Delimited *format = writing->format;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        bool is_line_end = c == '\n' || c == '\r';
        if (is_line_end && !format->hive_escapes_line_ends)
            writing->flaws |= FLAW_ESCAPED_LINE_END;
        if (is_line_end ? format->escapes_line_ends || format->hive_escapes_line_ends : is_special(writing, c)) {
            buffer_add_char(writing->out, format->escape);
            c = (char)(c == '\n' ? 'n' : c == '\r' ? 'r' : c);
        }
        buffer_add_char(writing->out, c);
    }
}

static Flaws flaws_of(const Writing *writing, Text text) {
    if (memchr(text.data, '\n', text.length) || memchr(text.data, '\r', text.length))
        return FLAW_LINE_END;
    for (size_t i = 0; i < writing->depth; i++) {
        Text separator = writing->in_force[i];
        // The end of a value may join a long separator into one that starts earlier.
        bool may_overlap = separator.length > 1 && text.length > 0 && text.data[text.length - 1] == separator.data[0];
        if (may_overlap || text_find(text, separator) != TEXT_NOT_FOUND)
            return FLAW_DELIMITER;
    }
    return 0;
}

// The value that was just written starts at `start`.
static inline void check_against_null(Writing *writing, size_t start) {
    Text marker = writing->format->null_marker;
    if (writing->out->length - start == marker.length && text_ends_with(buffer_text(writing->out), marker))
        writing->flaws |= FLAW_NULL_MARKER;
}

static void write_primitive(Writing *writing, const Type *type, Value value) {
    Buffer *out = writing->out;
    size_t start = out->length;
    if (writing->format->has_escape && type_is_string(type)) {
        write_escaped(writing, value.text);
        if (type->kind == TYPE_CHAR)
            buffer_add_repeated(out, ' ', (size_t)type->length - utf8_length(value.text));
        check_against_null(writing, start);
        return;
    }
    if (type->kind == TYPE_BINARY)
        base64_print(out, value.text);
    else
        value_print(out, type, value);
    writing->flaws |= flaws_of(writing, text_from(buffer_text(out), start));
    check_against_null(writing, start);
}

static void write_value(Writing *writing, const Type *type, Value value, size_t level);

static void write_nested(Writing *writing, const Type *type, Nested nested, size_t level) {
    bool is_map = type->kind == TYPE_MAP;
    Text between_items = delimited_separator(writing->format, level);
    Text after_key = delimited_separator(writing->format, level + is_map);
    size_t depth = writing->depth, start = writing->out->length;
    for (size_t i = 0; i < nested.count; i++) {
        bool is_key = is_map && i % 2 == 0;
        if (i > 0)
            buffer_add(writing->out, is_map && !is_key ? after_key : between_items);
        writing->depth = depth;
        writing->in_force[writing->depth++] = between_items;
        if (is_key)
            writing->in_force[writing->depth++] = after_key;
        if (is_key && nested.items[i].is_null)
            writing->flaws |= FLAW_NULL_KEY;
        write_value(writing, value_item_type(type, nested, i), nested.items[i], level + 1 + is_map);
    }
    writing->depth = depth;
    if (type->kind == TYPE_ARRAY && nested.count == 1 && writing->out->length == start)
        writing->flaws |= FLAW_EMPTY_ITEM;
    check_against_null(writing, start);
}

static void write_value(Writing *writing, const Type *type, Value value, size_t level) {
    if (value.is_null)
        buffer_add(writing->out, writing->format->null_marker);
    else if (writing->format->writes_json && (type_is_nested(type) || type->kind == TYPE_BINARY))
        value_print(writing->out, type, value);
    else if (type_is_nested(type))
        write_nested(writing, type, value.nested, level);
    else
        write_primitive(writing, type, value);
}

Flaws delimited_write_line(const void *delimited, Buffer *out, FieldList fields, const Value *values) {
    const Delimited *format = delimited;
    Writing writing;
    writing.format = format;
    writing.out = out;
    writing.in_force[0] = format->separators[0];
    writing.flaws = 0;
    for (size_t i = 0; i < fields.count; i++) {
        if (i > 0)
            buffer_add(out, format->separators[0]);
        writing.depth = format->last_takes_rest && i + 1 == fields.count ? 0 : 1;
        write_value(&writing, fields.items[i].type, values[i], 1);
    }
    buffer_add_char(out, '\n');
    return writing.flaws;
}
