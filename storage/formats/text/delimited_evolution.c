// Delimited text has no types: what a value was written as is read as the new one.
#include "storage/formats/evolution.h"
#include "storage/formats/text/delimited.h"
#include "values/utf8.h"
#include "values/value_text.h"

static Text text_as_written(Arena *arena, const Delimited *format, Value value, const Type *type) {
    Buffer text = {.arena = arena};
    if (type_is_nested(type)) {
        Field field = {.type = evolution_text_type(arena, type)};
        delimited_write_line(format, &text, (FieldList){.items = &field, .count = 1}, &value);
        text.length--;
        return buffer_text(&text);
    }
    size_t length = utf8_length(value.text);
    if (type->kind != TYPE_CHAR || length >= (size_t)type->length)
        return value.text;
    buffer_add(&text, value.text);
    buffer_add_repeated(&text, ' ', (size_t)type->length - length);
    return buffer_text(&text);
}

static Value convert(Arena *arena, const InputFile *file, Value value, const Type *from, const Type *to) {
    const Delimited *format = delimited_new(arena, (Properties){0}, '\001');
    Text text = text_as_written(arena, format, value, from);
    bool is_unreadable;
    return type_is_string(to) ? value_parse(arena, to, text)
                              : delimited_read_field(format, file->rules.behaviours, arena, to, text, &is_unreadable);
}

const Evolution text_evolution = {.convert = convert, .is_text = true};
