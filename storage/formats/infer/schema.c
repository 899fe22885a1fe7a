#include "storage/formats/infer/schema.h"

#include "common/text_map.h"
#include "storage/formats/infer/column_type.h"
#include "storage/formats/infer/dialect.h"
#include "storage/formats/infer/findings.h"
#include "storage/formats/infer/header.h"
#include "storage/formats/infer/notation.h"
#include "storage/formats/typed_csv.h"

// How many cells of a text column are looked at for the sake of warnings: in the first segment, and in each other.
enum { FIRST_SAMPLE_SIZE = 500, LATER_SAMPLE_SIZE = 3 };

typedef struct Inference {
    Arena *arena;
    CsvSchema *schema;
    CsvHeader header;
    StringList nulls; // that the user names
    CsvFindings whole, slots[SEGMENT_SLOTS];
    Reporter reporter;
} Inference;

static bool is_in_box(const CsvSchema *schema, const Rows *rows, Row row) {
    bool is_header = row.cell_count == schema->header.count;
    for (size_t i = 0; i < row.cell_count && is_header; i++)
        is_header = text_equal(csv_cell_trim(rows_cell(rows, row, i)), text_of(schema->header.items[i]));
    return rows->text.data[row.start] == '|' && !is_header;
}

static void drop_filler(const CsvSchema *schema, RowReader *reader) {
    Rows *rows = &reader->rows;
    size_t kept = 0;
    switch (schema->filler) {
    case FILLER_EMPTY_ROWS:
    case FILLER_BLANK_LINES:
        csv_drop_empty_rows(rows, schema->file.dialect.delimiter, schema->filler == FILLER_BLANK_LINES);
        break;
    case FILLER_LAST_LINES:
        while (rows->count > 0 && reader->offset + rows->items[rows->count - 1].start > schema->last_row_offset)
            rows->count--;
        break;
    case FILLER_BOX:
        for (size_t i = 0; i < rows->count; i++)
            if (is_in_box(schema, rows, rows->items[i]))
                rows->items[kept++] = rows->items[i];
        rows->count = kept;
        break;
    }
}

static void drop_rows_without(Rows *rows, size_t position) {
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (position < rows->items[i].cell_count)
            rows->items[kept++] = rows->items[i];
    rows->count = kept;
}

static void start_findings(CsvFindings *findings, size_t width) {
    *findings = (CsvFindings){.profiles = findings->profiles};
    for (size_t position = 0; position < width; position++)
        findings->profiles[position] = column_profile_new();
}

static void infer_segment(void *context, size_t slot, RowReader *reader) {
    Inference *inference = context;
    CsvFindings *findings = &inference->slots[slot];
    size_t width = inference->header.names.count;
    Rows *rows = &reader->rows;
    bool is_first = row_reader_position(reader) < SCHEMA_SEGMENT_SIZE;
    Profiling profiling = {reader, &inference->nulls, is_first ? FIRST_SAMPLE_SIZE : LATER_SAMPLE_SIZE,
                           .is_thorough = is_first};
    start_findings(findings, width);
    while (row_reader_next(reader, DEFAULT_BATCH_SIZE)) {
        if (!rows->is_ascii)
            csv_require_utf8(rows->arena, reader->file, rows->text, reader->offset);
        size_t count = rows->count;
        drop_filler(inference->schema, reader);
        findings->has_filler |= rows->count < count;
        size_t narrowest = row_profile_add_rows(&findings->rows, reader, &inference->header, profiling.sample_size);
        for (size_t position = 0; position < width; position++) {
            if (position >= narrowest)
                drop_rows_without(rows, position);
            column_profile_add_rows(&findings->profiles[position], &profiling, position);
        }
    }
}

static void accept_segment(void *context, size_t slot) {
    Inference *inference = context;
    inference->whole.has_filler |= inference->slots[slot].has_filler;
    row_profile_merge(&inference->whole.rows, &inference->slots[slot].rows);
    for (size_t position = 0; position < inference->header.names.count; position++)
        column_profile_merge(&inference->whole.profiles[position], &inference->slots[slot].profiles[position]);
}

static void read_through(Inference *inference, Arena *arena, const CsvOptions *options) {
    CsvSchema *schema = inference->schema;
    const TextFile *file = &schema->file;
    size_t width = inference->header.names.count;
    inference->whole.profiles = NEW_ARRAY(inference->arena, ColumnProfile, width);
    const FileMemo *memo = csv_findings_memo(inference->arena, schema, options);
    if (csv_findings_recall(memo, arena, schema, &inference->whole))
        return;
    start_findings(&inference->whole, width);
    for (size_t slot = 0; slot < SEGMENT_SLOTS && slot * SCHEMA_SEGMENT_SIZE <= file->data.size; slot++)
        inference->slots[slot].profiles = NEW_ARRAY(inference->arena, ColumnProfile, width);
    schema->starts = segments_visit(arena, file, SCHEMA_SEGMENT_SIZE, options->pool,
                                    (SegmentVisitor){infer_segment, accept_segment, inference});
    csv_findings_keep(memo, inference->arena, schema, &inference->whole);
}

static const char *header_place(const Inference *inference) {
    return text_file_place(inference->arena, &inference->schema->file, inference->header.offset);
}

static void check_names_differ(const Inference *inference) {
    TextMap seen = {0};
    LIST_EACH (column, inference->schema->columns) {
        Text name = text_of(string_lower(inference->arena, text_of(column->name)));
        TextMapEntry *entry = text_map_entry(inference->arena, &seen, name);
        if (entry->value)
            fail(ERROR_DATA,
                 "%s: duplicate column name '%s' in the header, at cells %zu and %zu" HINT "rename one of them",
                 header_place(inference), column->name, ((CsvColumn *)entry->value)->position + 1,
                 column->position + 1);
        entry->value = column;
    }
}

// A first row with a number wherever the other rows have one is probably a row too.
static void warn_of_doubtful_header(const Inference *inference) {
    if (inference->header.doubtful_title)
        warn_at(inference->reporter, (Span){0}, "skipped-title",
                "%s: this line was taken for the header, and '%s' above it for a title" HINT
                "if that is right, give --csv-skip %zu; if not, --csv-skip 0, and quote cells that hold the delimiter",
                header_place(inference), inference->header.doubtful_title, inference->schema->file.title_lines);
    const char *value = NULL;
    LIST_EACH (column, inference->schema->columns) {
        if (column->type->kind == TYPE_STRING || column->type->kind == TYPE_BOOLEAN)
            continue;
        if (!notation_is_value(text_of(column->name)) || header_is_year(text_of(column->name)))
            return;
        value = column->name;
    }
    if (value)
        warn_at(inference->reporter, (Span){0}, "missing-header",
                "%s: this line was taken for the header, but '%s' looks like data" HINT
                "add a first line that names the columns, or if this one is a title, give --csv-skip",
                header_place(inference), value);
}

// A column with neither a name nor content is left out.
static void list_columns(Inference *inference, Arena *arena) {
    CsvSchema *schema = inference->schema;
    StringList names = header_column_names(arena, schema->header);
    for (size_t position = 0; position < names.count; position++) {
        const char *name = names.items[position];
        if (*name || column_profile_has_content(&inference->whole.profiles[position]))
            LIST_PUSH(arena, schema->columns,
                      (CsvColumn){.name = *name ? name : string_format(arena, "_c%zu", position),
                                  .written_name = schema->header.items[position],
                                  .position = position,
                                  .type = &type_string,
                                  .decimal_mark = '.',
                                  .nulls = inference->nulls,
                                  .text_markers = MARKER_NULL});
    }
}

static Filler filler_of(const CsvHeader *header, const CsvOptions *options, CsvUse use) {
    if (header->is_boxed)
        return FILLER_BOX;
    if (header->names.count == 1)
        return options->is_inline || use == CSV_AS_TEXT ? FILLER_BLANK_LINES : FILLER_LAST_LINES;
    return options->is_inline ? FILLER_BLANK_LINES : FILLER_EMPTY_ROWS;
}

static void find_header(Inference *inference, Arena *arena, const CsvOptions *options, CsvUse use) {
    CsvSchema *schema = inference->schema;
    inference->header = dialect_detect(inference->arena, &schema->file, options);
    bool has_types = text_ends_with(text_of(schema->file.data.path), TEXT(TYPED_CSV_SUFFIX));
    LIST_EACH (name, inference->header.names) {
        *name = has_types ? typed_csv_name(inference->arena, *name) : *name;
        LIST_PUSH(arena, schema->header, string_copy(arena, *name));
    }
    schema->header_offset = inference->header.offset;
    schema->filler = filler_of(&inference->header, options, use);
}

CsvSchema *schema_infer(Arena *arena, DataFile data, CsvOptions options, CsvUse use) {
    data.is_own_csv = false;
    const char *encoding = options.overrides.encoding ? string_copy(arena, options.overrides.encoding) : NULL;
    // The replacement is not UTF-8, so the check of the rows finds it and names its line.
    CsvSchema *schema = MAKE(arena, CsvSchema,
                             .file = {.data = data,
                                      .encoding = encoding,
                                      .replacement = TEXT("\xFF"),
                                      .lines_before = options.lines_before,
                                      .interrupted = options.interrupted},
                             .last_row_offset = SIZE_MAX);
    Inference inference = {.arena = arena_new(arena, "reading a CSV file"),
                           .schema = schema,
                           .nulls = options.overrides.nulls,
                           .reporter = options.reporter};
    find_header(&inference, arena, &options, use);
    read_through(&inference, arena, &options);
    const RowProfile *rows = &inference.whole.rows;
    schema->last_row_offset = rows->last_offset;
    schema->has_filler = inference.whole.has_filler || rows->blank_offset;
    list_columns(&inference, arena);
    // A misread row is the likely cause of what is odd in a column, so it is told first.
    if (!options.is_inline)
        row_profile_warn(rows, inference.arena, &schema->file, &inference.header,
                         LIST_LAST(schema->columns).position + 1, options.reporter);
    column_types_settle(arena, schema, inference.whole.profiles, &options, use);
    if (!options.is_inline)
        warn_of_doubtful_header(&inference);
    check_names_differ(&inference);
    arena_free(inference.arena);
    return schema;
}

bool schema_column_is_named(Arena *arena, const CsvColumn *column, const char *name) {
    return text_equal(csv_loose_name(arena, name), csv_loose_name(arena, column->name)) ||
           text_equal_folded(text_of(name), text_of(column->written_name));
}

void schema_keep_rows(const CsvSchema *schema, RowReader *reader) {
    if (schema->has_filler)
        drop_filler(schema, reader);
}
