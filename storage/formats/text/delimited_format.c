// Tables of delimited text: LazySimpleSerDe, MultiDelimitSerDe, and any table that declares nothing.
#include "storage/formats/evolution.h"
#include "storage/formats/text/delimited.h"
#include "storage/formats/text/text_format.h"

static Value read_field(const TextCursor *cursor, Arena *arena, const Field *column, Text text) {
    const Delimited *format = cursor->options->syntax;
    bool is_unreadable;
    Value value =
        delimited_read_field(format, cursor->file->rules.behaviours, arena, column->type, text, &is_unreadable);
    if (text.length > 0 && text.data[0] == '"' && format->separators[0].data[0] != '\001')
        text_cursor_note(cursor, MISREAD_QUOTES, text, column);
    else if (is_unreadable)
        text_cursor_note(cursor, MISREAD_VALUE, text, column);
    return value;
}

static Value parse_cell(const CellColumn *column, Arena *arena, Text cell) {
    return read_field(column->cursor, arena, &column->cursor->columns.items[column->index], cell);
}

static void read_line(const TextCursor *cursor, Text line, Value *values) {
    for (size_t i = 0; i < cursor->columns.count; i++) {
        Text field = delimited_cut_field(cursor->options->syntax, &line, i + 1 == cursor->columns.count);
        if (cursor->file->bound.is_wanted[i])
            values[i] = read_field(cursor, cursor->arena, &cursor->columns.items[i], field);
    }
}

static Vector read_column(void *context, Arena *arena, size_t column, const Selection *selection) {
    const TextCursor *cursor = context;
    if (cursor->options->read_line)
        return text_format_line_column(context, arena, column, selection);
    const Delimited *format = cursor->options->syntax;
    CellColumn cells = text_cursor_cells(cursor, column, parse_cell);
    cells.null_marker = format->null_marker;
    cells.is_never_plain = cells.type->kind == TYPE_TIMESTAMP && format->timestamp_formats.count > 0;
    return cell_vector(arena, &cursor->reader->rows, selection, &cells);
}

static void check_delimiter(TextCursor *cursor) {
    const Rows *rows = &cursor->reader->rows;
    Text separator = ((const Delimited *)cursor->options->syntax)->separators[0],
         line = rows_cell(rows, rows->items[0], 0);
    if (rows->items[0].cell_count == 1 && misreads_likely_delimiter(line) &&
        text_find(rows->text, separator) == TEXT_NOT_FOUND)
        text_cursor_note(cursor, MISREAD_DELIMITER, line, NULL);
}

// `separator` replaces the one byte between fields, unless it is NULL.
static const TextOptions *bind_with(Arena *arena, const Table *table, const char *separator) {
    Properties properties = {0};
    LIST_PUSH_ALL(arena, properties, table->properties);
    LIST_PUSH_ALL(arena, properties, table->storage.serde_properties);
    Delimited *format = delimited_new(arena, properties, '\001');
    if (separator)
        format->separators[0] = text_of(separator);
    bool reads_lines = format->has_escape || format->last_takes_rest || format->separators[0].length > 1;
    TextOptions *options = text_options_new(arena, table, reads_lines ? read_line : NULL, delimited_write_line);
    options->syntax = format;
    options->check_rows = table->columns.count > 1 ? check_delimiter : NULL;
    if (!reads_lines)
        options->file.dialect.delimiter = format->separators[0].data[0];
    return options;
}

static const void *bind_delimited(Arena *arena, BoundFormat bound) {
    return bind_with(arena, bound.table, NULL);
}

static const void *bind_multi_delimited(Arena *arena, BoundFormat bound) {
    const char *delimiter = format_property(bound.table, "field.delim");
    if (!delimiter || !*delimiter)
        fail(ERROR_INVALID, "MultiDelimitSerDe needs a delimiter" HINT "set the SerDe property field.delim");
    return bind_with(arena, bound.table, delimiter);
}

const Format delimited_format = {.bind = bind_delimited,
                                 TEXT_READER,
                                 .column = read_column,
                                 TEXT_LINE_WRITER,
                                 .read_back = delimited_read_back,
                                 .evolution = &text_evolution};
const Format multi_delimited_format = {
    .bind = bind_multi_delimited, TEXT_READER, .column = read_column, TEXT_LINE_WRITER};
