#include "storage/formats/typed_csv.h"

#include "storage/formats/evolution.h"
#include "storage/formats/text/own_csv.h"

#define BEFORE_TYPE " AS " // which is in no name, as names are in lower case

// What `cut` keeps.
typedef struct TypedFile {
    TextFile text; // first, as the text reader takes the whole for that
    const Conversion *columns;
} TypedFile;

Text typed_csv_header(Arena *arena, FieldList columns) {
    FieldList cells = {0};
    LIST_EACH (column, columns)
        LIST_PUSH(arena, cells,
                  (Field){.name = string_format(arena, "%s" BEFORE_TYPE "%s", column->name,
                                                type_declared_name(arena, column->type))});
    return own_csv_header(arena, cells);
}

const char *typed_csv_name(Arena *arena, const char *cell) {
    const char *end = strstr(cell, BEFORE_TYPE);
    return text_to_string(arena, end ? (Text){cell, (size_t)(end - cell)} : text_of(cell));
}

// Leaves the reader after the header.
static RowReader *read_header(Arena *arena, DataFile data, StringList *cells) {
    const TextOptions *options = own_csv_bind(arena, (BoundFormat){0});
    RowReader *reader =
        row_reader_open(arena, MAKE(arena, TextFile, data, .dialect = options->file.dialect), 0, SIZE_MAX);
    Unquoter *unquoter = unquoter_new(arena);
    size_t count = row_reader_next(reader, 1) ? reader->rows.items[0].cell_count : 0;
    for (size_t i = 0; i < count; i++) {
        Text cell = csv_cell_unquote(unquoter, arena, rows_cell(&reader->rows, reader->rows.items[0], i));
        LIST_PUSH(arena, *cells, text_to_string(arena, cell));
    }
    return reader;
}

FieldList typed_csv_columns(Arena *arena, DataFile file) {
    Arena *while_open = arena_new(arena, NULL);
    StringList cells = {0};
    if (!row_reader_next(read_header(while_open, file, &cells), 1))
        cells.count = 0;
    FieldList columns = {0};
    LIST_EACH (cell, cells) {
        const char *end = strstr(*cell, BEFORE_TYPE);
        const Type *type = end ? type_parse(arena, text_of(end + strlen(BEFORE_TYPE))) : NULL;
        if (!type)
            fail(ERROR_DATA,
                 "the header of %s gives no type for its column %zu" HINT "write each as in `id" BEFORE_TYPE "int`",
                 file.path, columns.count + 1);
        LIST_PUSH(arena, columns, (Field){typed_csv_name(arena, *cell), .type = type});
    }
    arena_free(while_open);
    return columns;
}

static bool names_fit(StringList names, FieldList columns, const Evolution *evolution) {
    bool fit = evolution->is_text || names.count <= columns.count;
    for (size_t i = 0; fit && evolution->find && i < names.count; i++)
        fit = text_equal_folded(text_of(names.items[i]), text_of(columns.items[i].name));
    return fit;
}

// A reader of text takes a primitive cell as it stands, whatever its type.
static bool cells_fit(Arena *arena, const Rows *rows, FieldList columns, const Evolution *evolution) {
    Arena *scratch = arena_new(arena, NULL);
    Unquoter *unquoter = unquoter_new(scratch);
    bool fit = true;
    for (size_t i = 0; i < columns.count; i++) {
        const Type *type = columns.items[i].type;
        if (type->kind == TYPE_STRING || (evolution->is_text && !type_is_nested(type)))
            continue;
        for (size_t row = 0; fit && row < rows->count; row++)
            fit = i >= rows->items[row].cell_count ||
                  own_csv_cell_is_of_type(scratch, unquoter, rows_cell(rows, rows->items[row], i), type);
    }
    arena_free(scratch);
    return fit;
}

FieldList typed_csv_find_columns(Arena *arena, DataFile file, const Table *table) {
    const Evolution *evolution = format_evolution(table);
    Arena *while_open = arena_new(arena, NULL);
    StringList names = {0};
    RowReader *reader = read_header(while_open, file, &names);
    FieldList written = {0};
    for (size_t i = 0; i < names.count; i++) // the table may have had fewer columns, or more
        LIST_PUSH(arena, written,
                  i < table->columns.count
                      ? table->columns.items[i]
                      : (Field){string_lower(arena, text_of(names.items[i])), .type = &type_string});
    bool fit = names_fit(names, table->columns, evolution), has_rows = false;
    for (; fit && row_reader_next(reader, DEFAULT_BATCH_SIZE); has_rows = true)
        fit = cells_fit(while_open, &reader->rows, written, evolution);
    arena_free(while_open);
    return fit && has_rows ? written : (FieldList){0};
}

void typed_csv_copy(Arena *arena, DataFile file, FieldList columns, ByteSink sink) {
    RowReader *reader = read_header(arena, file, &(StringList){0});
    sink.write(sink.context, typed_csv_header(arena, columns), false);
    while (row_reader_next(reader, DEFAULT_BATCH_SIZE))
        sink.write(sink.context, reader->rows.text, false);
    sink.write(sink.context, TEXT(""), true);
}

bool typed_csv_hides_values(Arena *arena, const InputFile *file) {
    const Table *table = file->bound.table;
    const Evolution *evolution = format_evolution(table);
    if (evolution->is_text)
        return false;
    FieldList written = typed_csv_columns(arena, file->data);
    const Conversion *conversions = evolution_plan(arena, evolution, file, written, table->columns);
    return !evolution_shows_all(arena, conversions, table->columns.count, written.count);
}

static OffsetList cut_file(Arena *arena, InputFile *file, size_t size, ThreadPool *pool) {
    const Table *table = file->bound.table;
    FieldList written = typed_csv_columns(arena, file->data);
    OffsetList starts = text_format_cut(arena, file, size, pool);
    file->metadata = MAKE(arena, TypedFile, *(const TextFile *)file->metadata,
                          evolution_plan(arena, format_evolution(table), file, written, table->columns));
    return starts;
}

static Vector read_column(void *context, Arena *arena, size_t column, const Selection *selection) {
    const TextCursor *cursor = context;
    const Conversion *conversion = &((const TypedFile *)cursor->file->metadata)->columns[column];
    if (!conversion->from)
        return vector_constant(arena, conversion->to, value_null());
    const Type *type = conversion->is_needless          ? conversion->to
                       : conversion->evolution->is_text ? evolution_text_type(arena, conversion->from)
                                                        : conversion->from;
    return evolution_apply(arena, conversion, own_csv_cells(cursor, arena, column, conversion->source, type, selection),
                           selection ? selection->count : cursor->reader->rows.count);
}

const Format typed_csv_format = {
    .bind = own_csv_bind,
    .cut = cut_file,
    .open = text_format_open,
    TEXT_CHUNKS,
    .column = read_column,
    .edit = text_format_edit,
};
