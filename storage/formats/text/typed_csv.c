// skep's CSV with a header such as `id AS int,name AS string`, which has the columns that the rows were written with.
// They are read as those, and converted as the reader of the table's declared format would do it.
#include "storage/formats/evolution.h"
#include "storage/formats/text/own_csv.h"

#define BEFORE_TYPE " AS " // which is in no name, as names are in lower case

// What `cut` keeps.
typedef struct TypedFile {
    TextFile text; // first, as the text reader takes the whole for that
    const Conversion *columns;
} TypedFile;

static Text typed_header(Arena *arena, FieldList columns) {
    FieldList cells = {0};
    LIST_EACH (column, columns)
        LIST_PUSH(arena, cells,
                  (Field){.name = string_format(arena, "%s" BEFORE_TYPE "%s", column->name,
                                                type_declared_name(arena, column->type))});
    return own_csv_header(arena, cells);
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

// The file may be from a time when the table had fewer columns, or more.
void own_csv_copy_with_types(Arena *arena, DataFile file, FieldList columns, ByteSink sink) {
    StringList names = {0};
    RowReader *reader = read_header(arena, file, &names);
    FieldList written = {0};
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(arena, written,
                  i < columns.count ? columns.items[i]
                                    : (Field){string_lower(arena, text_of(names.items[i])), .type = &type_string});
    sink.write(sink.context, typed_header(arena, written), false);
    while (row_reader_next(reader, DEFAULT_BATCH_SIZE))
        sink.write(sink.context, reader->rows.text, false);
    sink.write(sink.context, TEXT(""), true);
}

FieldList typed_csv_columns(Arena *arena, DataFile data) {
    Arena *while_open = arena_new(arena, NULL);
    StringList cells = {0};
    if (!row_reader_next(read_header(while_open, data, &cells), 1))
        cells.count = 0;
    FieldList columns = {0};
    LIST_EACH (cell, cells) {
        const char *end = strstr(*cell, BEFORE_TYPE);
        const Type *type = end ? type_parse(arena, text_of(end + strlen(BEFORE_TYPE))) : NULL;
        if (!type)
            fail(ERROR_DATA,
                 "the header of %s gives no type for its column %zu" HINT "write each as in `id" BEFORE_TYPE "int`",
                 data.path, columns.count + 1);
        LIST_PUSH(arena, columns, (Field){text_to_string(arena, (Text){*cell, (size_t)(end - *cell)}), .type = type});
    }
    arena_free(while_open);
    return columns;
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

static void begin_file(Arena *arena, Encoder *encoder) {
    encoder->header = typed_header(arena, encoder->bound.table->columns);
}

const Format typed_csv_format = {
    .bind = own_csv_bind,
    .cut = cut_file,
    .open = text_format_open,
    TEXT_CHUNKS,
    .column = read_column,
    .begin = begin_file,
    .write = own_csv_write,
    .edit = text_format_edit,
};
