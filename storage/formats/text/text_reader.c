#include "common/min_max.h"
#include "storage/formats/text/segments.h"
#include "storage/formats/text/text_format.h"
#include "values/number_text.h"

static size_t line_count(const Table *table, const char *key) {
    const char *value = format_property(table, key);
    int64_t count = 0;
    if (value && (!number_parse_integer(text_of(value), &count) || count > INT32_MAX))
        fail(ERROR_INVALID, "%s of %s is '%s', which is not a number of lines" HINT "correct it with ALTER TABLE", key,
             table->name, value);
    return count > 0 ? size_clamp((uint64_t)count) : 0;
}

TextOptions *text_options_new(Arena *arena, const Table *table, LineReader *read_line, LineWriter *write_line) {
    return MAKE(arena, TextOptions, .read_line = read_line, .write_line = write_line,
                .footer_rows = line_count(table, FOOTER_LINES),
                .file = {.dialect = {'\n', false},
                         .row_end = format_property(table, RECORD_DELIMITER),
                         .encoding = format_property(table, "serialization.encoding"),
                         .replacement = TEXT("\uFFFD"),
                         .header_rows = line_count(table, HEADER_LINES)});
}

TextFile text_file_of(const InputFile *file) {
    TextFile text = ((const TextOptions *)file->bound.options)->file;
    text.data = file->data;
    text.interrupted = file->interrupted;
    return text;
}

OffsetList text_format_cut(Arena *arena, InputFile *file, size_t size, ThreadPool *pool) {
    const TextOptions *options = file->bound.options;
    TextFile text = text_file_of(file);
    file->metadata = arena_copy(arena, &text, sizeof text);
    return segments_find(arena, &text, options->footer_rows ? SIZE_MAX : size, pool);
}

static size_t rows_above_footer(Arena *arena, const TextFile *file, size_t footer_rows) {
    size_t count = 0;
    for (RowReader *reader = row_reader_open(arena, file, 0, SIZE_MAX); row_reader_next(reader, DEFAULT_BATCH_SIZE);)
        count += reader->rows.count;
    return count > footer_rows ? count - footer_rows : 0;
}

void *text_format_open(Arena *arena, const InputFile *file, size_t start, size_t end, Misreads *misreads) {
    const TextOptions *options = file->bound.options;
    return MAKE(arena, TextCursor, .file = file, .options = options, .columns = file->bound.table->columns,
                .reader = row_reader_open(arena, file->metadata, start, end), .misreads = misreads,
                .rows_left =
                    options->footer_rows ? rows_above_footer(arena, file->metadata, options->footer_rows) : SIZE_MAX,
                .unquoter = options->file.dialect.has_quotes ? unquoter_new(arena) : NULL,
                .arena = options->read_line ? arena_new(arena, NULL) : NULL);
}

size_t text_format_next(void *context, size_t limit) {
    TextCursor *cursor = context;
    if (cursor->lines)
        arena_reset(cursor->arena);
    cursor->lines = NULL;
    size_t count = 0;
    while (count == 0 && cursor->rows_left > 0 && row_reader_next(cursor->reader, size_min(limit, cursor->rows_left))) {
        if (cursor->options->check_rows)
            cursor->options->check_rows(cursor);
        count = cursor->reader->rows.count;
    }
    cursor->rows_left -= count;
    return count;
}

Vector text_format_line_column(void *context, Arena *arena, size_t column, const Selection *selection) {
    TextCursor *cursor = context;
    const Rows *rows = &cursor->reader->rows;
    size_t width = cursor->columns.count, count = selection ? selection->count : rows->count;
    if (!cursor->lines) {
        cursor->lines = NEW_ARRAY(cursor->arena, Value, rows->count * width);
        for (size_t i = 0; i < rows->count * width; i++)
            cursor->lines[i] = value_null();
        for (size_t row = 0; row < rows->count; row++)
            cursor->options->read_line(cursor, rows_cell(rows, rows->items[row], 0), cursor->lines + row * width);
    }
    Vector vector = vector_new(arena, cursor->columns.items[column].type, count);
    for (size_t i = 0; i < count; i++)
        vector_set(&vector, i, cursor->lines[(selection ? selection->rows[i] : i) * width + column]);
    return vector;
}

Vector text_format_offsets(void *context, Arena *arena, const Selection *selection) {
    const RowReader *reader = ((TextCursor *)context)->reader;
    size_t count = selection ? selection->count : reader->rows.count;
    Vector offsets = vector_new_without_nulls(arena, &type_bigint, count);
    for (size_t i = 0; i < count; i++)
        offsets.integers[i] = (int64_t)(reader->offset + reader->rows.items[selection ? selection->rows[i] : i].start);
    return offsets;
}

const char *text_format_place(Arena *arena, const InputFile *file, size_t offset) {
    return text_file_place(arena, file->metadata, offset);
}

CellColumn text_cursor_cells(const TextCursor *cursor, size_t column, CellParser *parse) {
    const Type *type = cursor->columns.items[column].type;
    return (CellColumn){type, column, .decimal_mark = '.', .parse = parse, .cursor = cursor, .index = column};
}

void text_cursor_note(const TextCursor *cursor, MisreadKind kind, Text text, const Field *column) {
    misreads_note(cursor->misreads, kind, cursor->file, row_reader_offset_of(cursor->reader, text.data), text, column);
}
