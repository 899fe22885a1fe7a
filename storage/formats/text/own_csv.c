// The CSV that skep writes, which gives back every value whole. NULL is an empty cell and the empty string is "";
// binary is Base64, and nested values are JSON. The header is for people: cells are read by position, as the column's
// present type. typed_csv.c has the files that were written with other columns.
#include "storage/formats/text/own_csv.h"

#include "storage/formats/text/fast_print.h"
#include "storage/formats/text/json_value.h"
#include "storage/formats/text/spelling.h"
#include "values/base64.h"
#include "values/value_text.h"

Text own_csv_header(Arena *arena, FieldList fields) {
    Buffer header = {.arena = arena};
    for (size_t i = 0; i < fields.count; i++) {
        if (i > 0)
            buffer_add_char(&header, ',');
        csv_cell_write(&header, text_of(fields.items[i].name));
    }
    buffer_add_char(&header, '\n');
    return buffer_text(&header);
}

static void begin_file(Arena *arena, Encoder *encoder) {
    encoder->header = own_csv_header(arena, encoder->bound.table->columns);
}

static void write_encoded(Buffer *out, Buffer *scratch, const Type *type, Value value) {
    scratch->length = 0;
    if (type->kind == TYPE_BINARY)
        base64_print(scratch, value.text);
    else
        json_value_write(scratch, type, value);
    csv_cell_write(out, buffer_text(scratch));
}

INLINE void write_cell(Buffer *out, Buffer *scratch, const Vector *vector, size_t row) {
    const Type *type = vector->type;
    size_t slot = vector_slot(vector, row);
    if (vector_is_null(vector, row))
        return;
    char *end = buffer_reserve(out, FAST_PRINT_SIZE);
    if (type_is_integer(type))
        out->length += fast_print_integer(end, vector->integers[slot]);
    else if (type_is_string(type))
        csv_cell_write(out, vector->texts[slot]);
    else if (type->kind == TYPE_DECIMAL)
        out->length += fast_print_decimal(end, decimal_of(vector->wides[slot], type));
    else if (type->kind == TYPE_DATE)
        out->length += fast_print_date(end, vector->integers[slot]);
    else if (type->kind == TYPE_BINARY || type_is_nested(type))
        write_encoded(out, scratch, type, vector_get(vector, row));
    else
        value_print(out, type, vector_get(vector, row));
}

static Flaws write_rows(const Encoder *encoder, Buffer *out, const Batch *batch, const Selection *selection) {
    Buffer scratch = {.arena = out->arena};
    size_t count = selection ? selection->count : batch->row_count, column_count = encoder->bound.table->columns.count;
    for (size_t i = 0; i < count; i++) {
        size_t row = selection ? selection->rows[i] : i;
        for (size_t column = 0; column < column_count; column++) {
            write_cell(out, &scratch, &batch->columns[column], row);
            buffer_add_char(out, column + 1 < column_count ? ',' : '\n');
        }
    }
    arena_release(scratch.arena, scratch.data, scratch.capacity);
    return 0;
}

static Value parse_text(Arena *arena, const Type *type, Text text, bool *is_mismatched) {
    if (!type_is_nested(type))
        return spelling_read(arena, type, text);
    Value value;
    return json_value_read(arena, type, text, JSON_BY_NAME_OR_PLACE, &value, is_mismatched) ? value : value_null();
}

bool own_csv_cell_is_of_type(Arena *arena, Unquoter *unquoter, Text cell, const Type *type) {
    if (cell.length == 0)
        return true;
    Text text = csv_cell_unquote(unquoter, arena, cell);
    Vector value = vector_constant(arena, type, parse_text(arena, type, text, &(bool){false}));
    Buffer written = {.arena = arena};
    write_cell(&written, &(Buffer){.arena = arena}, &value, 0);
    return written.length > 0 && text_equal(csv_cell_unquote(unquoter, arena, buffer_text(&written)), text);
}

static Value parse_cell(const CellColumn *column, Arena *arena, Text cell) {
    if (cell.length == 0)
        return value_null();
    Text text = csv_cell_unquote(column->cursor->unquoter, arena, cell);
    bool is_mismatched = false;
    Value value = parse_text(arena, column->type, text, &is_mismatched);
    if (is_mismatched || (value.is_null && text.length > 0))
        text_cursor_note(column->cursor, MISREAD_VALUE, cell, &column->cursor->columns.items[column->index]);
    return value;
}

Vector own_csv_cells(const TextCursor *cursor, Arena *arena, size_t column, size_t position, const Type *type,
                     const Selection *selection) {
    CellColumn cells = text_cursor_cells(cursor, column, parse_cell);
    cells.position = position;
    cells.type = type;
    return cell_vector(arena, &cursor->reader->rows, selection, &cells);
}

static Vector read_column(void *context, Arena *arena, size_t column, const Selection *selection) {
    const TextCursor *cursor = context;
    return own_csv_cells(cursor, arena, column, column, cursor->columns.items[column].type, selection);
}

const void *own_csv_bind(Arena *arena, BoundFormat bound) {
    (void)arena, (void)bound;
    static const TextOptions options = {.file = {.dialect = {',', true}, .header_rows = 1}};
    return &options;
}

const Format own_csv_format = {
    .bind = own_csv_bind,
    TEXT_READER,
    .column = read_column,
    .begin = begin_file,
    .write = write_rows,
    .edit = text_format_edit,
};
