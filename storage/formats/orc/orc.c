// ORC, as apache/orc specifies it. A file is its stripes and then a footer (footer.h) with the types (schema.h). A
// stripe has a few streams (stream.h) for each column, most of them runs of integers (runs.h). column.h turns those
// into vectors, as reading.h has planned it, and events.h finds the rows that transactions have deleted.
#include "storage/formats/evolution.h"
#include "storage/formats/orc/column.h"
#include "storage/formats/orc/events.h"
#include "storage/formats/orc/statistics.h"

typedef struct OrcFile {
    ColumnarFile columnar;
    const OrcFooter *footer;
    const OrcReading *columns; // of the table
    const LastEvents *events;
    EncodedList statistics;
    const Stripe *stripe; // in the copy that open_group makes
} OrcFile;

static const ColumnarFile *open_stripe(const ColumnarFile *columnar, Arena *arena, const OpenFile *open, size_t group) {
    OrcFile *file = arena_copy(arena, columnar, sizeof *file);
    file->stripe = stripe_open(arena, open, file->footer, group);
    if (file->events)
        file->columnar.deleted_rows = orc_dead_rows(arena, file->events, file->stripe, columnar->first_rows[group]);
    return &file->columnar;
}

static ColumnReader *open_column(const ColumnarFile *columnar, Arena *arena, const OpenFile *open, size_t group,
                                 size_t column) {
    (void)open, (void)group;
    const OrcFile *file = (const OrcFile *)columnar;
    const OrcSchema *schema = &file->footer->schema;
    OrcColumn *reader = orc_column_within(&schema->row, orc_column_open(arena, file->stripe, &file->columns[column]));
    reader = schema->has_events ? orc_column_within(&schema->root, reader) : reader;
    return reader ? &reader->rows : NULL;
}

static ColumnStatistics stripe_statistics(const ColumnarFile *columnar, Arena *arena, size_t group, size_t column) {
    const OrcFile *file = (const OrcFile *)columnar;
    if (file->statistics.count == 0)
        return NO_STATISTICS;
    return orc_statistics_of_stripe(arena, file->footer, file->statistics.items[group], &file->columns[column]);
}

static const ColumnStatistics *part_statistics(const ColumnarFile *columnar, Arena *arena, size_t column) {
    const OrcFile *file = (const OrcFile *)columnar;
    return orc_statistics_of_parts(arena, file->stripe, &file->columns[column]);
}

static OffsetList cut_file(Arena *arena, InputFile *input, size_t size, ThreadPool *pool) {
    (void)size, (void)pool;
    OrcFooter *footer = NEW(arena, OrcFooter);
    *footer = orc_footer(arena, input->data);
    OrcFile *file = MAKE(arena, OrcFile,
                         {.open_group = open_stripe,
                          .open_column = open_column,
                          .statistics = stripe_statistics,
                          .part_size = footer->index_stride,
                          .part_statistics = part_statistics},
                         .footer = footer);
    if (footer->row_count > 0) { // Hive does not look at the columns of an empty file
        file->columns = orc_readings(arena, input, footer);
        file->events = orc_last_events(arena, input->data, footer);
    }
    if (input->ranges.count > 0)
        file->statistics = orc_stripe_statistics(arena, input->data, footer);
    LIST_EACH (stripe, footer->stripes)
        LIST_PUSH(arena, file->columnar.row_counts, stripe->row_count);
    return columnar_cut(arena, input, &file->columnar);
}

static FieldList read_schema(Arena *arena, DataFile data) {
    return data.size == 0 ? (FieldList){0} : orc_footer(arena, data).schema.row.type->fields;
}

static FileEditor *edit_file(Arena *arena, const InputFile *input) {
    OrcFooter footer = orc_footer(arena, input->data);
    const LastEvents *events = orc_last_events(arena, input->data, &footer);
    if (events && orc_file_affects_others(events, input->data))
        fail(ERROR_UNSUPPORTED,
             "skep cannot change the rows of %s, as Hive's own updates and deletes rest on it" HINT
             "first write the table anew: INSERT OVERWRITE it with its own rows",
             input->data.path);
    return columnar_edit(arena, input);
}

static MapOrder map_order(const Behaviours *behaviours) {
    return behaves(behaviours, BEHAVIOUR_ORC_MAPS_ARE_HASHED) ? MAP_ORDER_FITTED : MAP_ORDER_KEPT;
}

const Format orc_format = {COLUMNAR_READER,          .cut = cut_file,        .schema = read_schema,
                           .edit = edit_file,        .map_order = map_order, .evolution = &orc_evolution,
                           .has_fixed_layout = true, .keeps_spelling = true, .gives_parsed_values = true,
                           .applies_deletes = true};
