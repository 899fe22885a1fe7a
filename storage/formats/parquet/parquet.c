// Parquet, as apache/parquet-format specifies it. A file is its row groups and then a footer (footer.h) with the schema
// (schema.h). A row group has a chunk for each leaf of the schema, and a chunk is a run of pages (pages.h).
// leaf_reader.h turns pages into vectors, and nested.h puts lists, maps and structs together from those.
#include "storage/formats/columnar/conversion.h"
#include "storage/formats/parquet/nested.h"
#include "storage/formats/parquet/statistics.h"

typedef struct ParquetFile {
    ColumnarFile columnar;
    ParquetFooter footer;
    ColumnReading *columns; // of the table; those that are not wanted have no node
} ParquetFile;

static ColumnReader *open_column(const ColumnarFile *columnar, Arena *arena, const OpenFile *open, size_t group,
                                 size_t column) {
    const ParquetFile *file = (const ParquetFile *)columnar;
    const ColumnReading *reading = &file->columns[column];
    if (reading->leaf.node)
        return leaf_reader_as_column(leaf_reader_open(arena, open, &file->footer, group, &reading->leaf));
    return reading->node ? nested_reader_open(arena, open, &file->footer, group, reading) : NULL;
}

static ColumnStatistics statistics(const ColumnarFile *columnar, Arena *arena, size_t group, size_t column) {
    const ParquetFile *file = (const ParquetFile *)columnar;
    const LeafReading *leaf = &file->columns[column].leaf;
    return leaf->node ? parquet_statistics(arena, &file->footer, group, leaf) : NO_STATISTICS;
}

static const ParquetNode *column_node(const ParquetSchema *schema, const Table *table, size_t column) {
    if (!format_flag(table, PARQUET_BY_POSITION))
        column = conversion_find_field(schema->columns, table->columns.items[column].name, column);
    return column < schema->columns.count ? &schema->root.children.items[column] : NULL;
}

static OffsetList cut_file(Arena *arena, InputFile *input, size_t size, ThreadPool *pool) {
    (void)size, (void)pool;
    const Table *table = input->bound.table;
    ParquetFile *file = MAKE(arena, ParquetFile, {.open_column = open_column, .statistics = statistics},
                             parquet_footer(arena, input->data), NEW_ARRAY(arena, ColumnReading, table->columns.count));
    for (size_t i = 0; i < table->columns.count; i++)
        if (input->bound.is_wanted[i])
            file->columns[i] = column_reading(arena, input, &file->footer, column_node(&file->footer.schema, table, i),
                                              table->columns.items[i].type);
    LIST_EACH (group, file->footer.groups)
        LIST_PUSH(arena, file->columnar.row_counts, group->row_count);
    return columnar_cut(arena, input, &file->columnar);
}

static FieldList read_schema(Arena *arena, DataFile data) {
    return parquet_footer(arena, data).schema.columns;
}

const Format parquet_format = {COLUMNAR_READER,
                               .cut = cut_file,
                               .schema = read_schema,
                               .edit = columnar_edit,
                               .evolution = &parquet_evolution,
                               .drops_only_in_cascade = true,
                               .keeps_spelling = true,
                               .gives_parsed_values = true};
