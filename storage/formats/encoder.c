#include "storage/formats/encoder.h"

Encoder *encoder_new(Arena *arena, const Format *format, const Table *table) {
    Encoder *encoder = MAKE(arena, Encoder, format_bind(arena, format, table, NULL), TEXT(""), TEXT(""), false);
    format->begin(arena, encoder);
    return encoder;
}

Encoder *encoder_for_table(Arena *arena, const Table *table) {
    const Format *format = format_for_writing(table);
    if (!format->write) {
        format_require_supported(table);
        fail(ERROR_INVALID, "%s is read with %s, which cannot write rows" HINT "use LOAD DATA", table->name,
             format_of(table).name);
    }
    return encoder_new(arena, format, table);
}

Encoder *encoder_as_hive(Arena *arena, const Table *table) {
    Table *text = arena_copy(arena, table, sizeof *table);
    properties_set(arena, &text->properties, HEADER_LINES, "0");
    properties_set(arena, &text->properties, FOOTER_LINES, "0");
    properties_set(arena, &text->properties, ESCAPES_AS_HIVE, "true");
    text->storage.is_delimited = true;
    return encoder_for_table(arena, text);
}

Encoder *encoder_for_directory(Arena *arena, const Storage *storage, FieldList fields) {
    Table *table = MAKE(arena, Table, .name = "the directory", .columns = fields, .storage = *storage);
    table->storage.is_delimited = true;
    Encoder *encoder = encoder_for_table(arena, table);
    encoder->is_for_directory = true;
    return encoder;
}

Flaws encoder_write_flawed(const Encoder *encoder, Buffer *out, const Batch *batch, const Selection *selection) {
    return encoder->bound.format->write(encoder, out, batch, selection);
}

bool encoder_write(const Encoder *encoder, Buffer *out, const Batch *batch, const Selection *selection) {
    return !(encoder_write_flawed(encoder, out, batch, selection) & UNREADABLE_FLAWS);
}
