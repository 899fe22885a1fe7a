// EXPORT TABLE copies a table's definition and files to a folder, and IMPORT makes a table of them again:
//
//     _metadata          the definition
//     _contents          the table's name, and each partition's values
//     data/, or ds=.../  the files, and the definition of a partition that has columns of its own
#include "engine/statements/transfer.h"
#include "engine/statements/write.h"
#include "storage/definition.h"
#include "storage/files/records.h"
#include "storage/formats/format.h"
#include "storage/layout.h"
#include "storage/write/table_writer.h"

#define METADATA_FILE "_metadata"
#define CONTENTS_FILE "_contents"

// An export, as IMPORT finds it.
typedef struct Export {
    Path folder;
    Table *table;
    PartitionList partitions;
} Export;

static Path rows_folder(Warehouse *warehouse, Path export, const Partition *partition) {
    return paths_child(warehouse, export, partition->name[0] ? partition->name : "data");
}

static void export_files(Warehouse *warehouse, Arena *arena, const Table *table, DataFileList files, Path folder) {
    paths_make_folder(warehouse, folder);
    LIST_EACH (file, files) {
        if (file->storage && !file->is_own_csv && !definition_same_format(arena, *file->storage, table->storage))
            fail(ERROR_UNSUPPORTED,
                 "%s is not in the format of its table, and so cannot be exported" HINT
                 "write its partition again with INSERT OVERWRITE",
                 file->path);
        if (file->history && format_of(table).format->applies_deletes)
            fail(ERROR_UNSUPPORTED,
                 "%s is part of Hive's transactions, and so cannot be exported" HINT
                 "first write the table anew: INSERT OVERWRITE it with its own rows",
                 file->path);
        Path target = paths_child(warehouse, folder, path_name(file->path));
        if (target.entry.kind != ENTRY_ABSENT) // it has a namesake in another folder of the table
            target = paths_child(warehouse, folder,
                                 string_format(arena, "%td_%s", file - files.items, path_name(file->path)));
        paths_copy(warehouse, *file, target);
    }
}

void export_run(const StatementRun *run, const AstTransfer *export) {
    Warehouse *warehouse = run->environment->warehouse;
    const Table *table = transfer_table(run, export);
    if (table->kind == TABLE_FILE)
        fail_at(export->table.span, ERROR_UNSUPPORTED,
                "%s is a CSV file, which cannot be exported" HINT "make a table of it with CREATE TABLE AS",
                table->name);
    PartitionList partitions = subject_partitions(run, table, &export->partition);
    Path folder = paths_find(warehouse, export->path, false);
    if (folder.entry.kind == ENTRY_FILE || paths_list(warehouse, folder).count)
        fail_at(export->path_span, ERROR_INVALID, "%s is not an empty folder" HINT "remove it with dfs -rm -r",
                export->path);
    Buffer contents = {.arena = run->arena};
    records_add(&contents, WORDS("name", table->name));
    LIST_EACH (partition, partitions) {
        StringList record = WORDS("rows");
        LIST_PUSH_ALL(run->arena, record, partition->values);
        records_add(&contents, record);
        export_files(warehouse, run->arena, table, warehouse_data_files(warehouse, table, partition),
                     rows_folder(warehouse, folder, partition));
        FieldList own = layout_partition(warehouse, table, partition).columns;
        if (own.count)
            paths_write(warehouse, paths_child(warehouse, rows_folder(warehouse, folder, partition), PARTITION_FILE),
                        definition_of_partition(run->arena, (PartitionDefinition){.columns = own}));
    }
    paths_write(warehouse, paths_child(warehouse, folder, METADATA_FILE), definition_of_table(run->arena, table));
    paths_write(warehouse, paths_child(warehouse, folder, CONTENTS_FILE), records_finish(&contents));
}

static bool read_contents(Arena *arena, Text text, Export *export) {
    RecordList records = {0};
    if (!records_parse(arena, text, &records) || records.count == 0)
        return false;
    export->table->name = record_word(records.items[0], 1);
    for (size_t i = 1; i < records.count; i++) {
        StringList values = record_rest(records.items[i], 1);
        if (values.count != export->table->partition_columns.count)
            return false;
        LIST_PUSH(arena, export->partitions, partition_of(arena, export->table, values));
    }
    return export->table->name && export->table->kind != TABLE_VIEW;
}

static Export read_export(const StatementRun *run, const AstTransfer *import) {
    Warehouse *warehouse = run->environment->warehouse;
    Export export = {.folder = paths_find(warehouse, import->path, false)};
    Path metadata = paths_child(warehouse, export.folder, METADATA_FILE);
    Path contents = paths_child(warehouse, export.folder, CONTENTS_FILE);
    if (metadata.entry.kind != ENTRY_FILE || contents.entry.kind != ENTRY_FILE)
        fail_at(import->path_span, ERROR_IO, "%s holds no table that skep exported", import->path);
    export.table = definition_read_table(run->arena, paths_read(warehouse, metadata), metadata.text);
    if (!read_contents(run->arena, paths_read(warehouse, contents), &export))
        fail_at(import->path_span, ERROR_DATA, "%s is damaged" HINT "export the table again", contents.text);
    return export;
}

static PartitionList chosen_partitions(const StatementRun *run, const AstTransfer *import, const Export *export) {
    if (import->partition.values.count == 0)
        return export->partitions;
    Partition wanted = subject_partition(run, export->table, &import->partition);
    LIST_EACH (partition, export->partitions)
        if (string_equal(partition->name, wanted.name))
            return (PartitionList){.items = partition, .count = 1};
    fail_at(import->partition.span, ERROR_NO_PARTITION, "the export has no partition %s", wanted.name);
}

static void check_existing(const StatementRun *run, const AstTransfer *import, const Table *table,
                           const Table *exported) {
    const char *difference = NULL;
    if (table->kind == TABLE_VIEW || table->kind == TABLE_FILE)
        difference = "it is a view or a CSV file";
    else if (!fields_equal(table->columns, exported->columns))
        difference = "its columns differ";
    else if (!fields_equal(table->partition_columns, exported->partition_columns))
        difference = "its partition columns differ";
    else if (!definition_same_format(run->arena, table->storage, exported->storage))
        difference = "it is stored differently";
    else if (import->is_external && (table->kind != TABLE_EXTERNAL || table->partition_columns.count == 0))
        difference = "IMPORT EXTERNAL can only add partitions to an external table";
    else if (import->location && table->partition_columns.count == 0 &&
             !(table->location && string_equal(table->location, import->location)))
        difference = "its location differs";
    if (difference)
        fail_at(import->path_span, ERROR_INVALID,
                "the export does not fit the table %s: %s" HINT "import it under another name", table->name,
                difference);
}

static const Table *create_imported(const StatementRun *run, const AstTransfer *import, Table table) {
    Warehouse *warehouse = run->environment->warehouse;
    table.kind = import->is_external ? TABLE_EXTERNAL : TABLE_MANAGED;
    table.location = import->location;
    properties_set(run->arena, &table.properties, "EXTERNAL", NULL);
    return catalog_create_table(warehouse, &table);
}

static void require_no_rows(Warehouse *warehouse, const Table *table, const Partition *partition) {
    if (partition->name[0] && catalog_has_partition(warehouse, table, partition))
        fail(ERROR_INVALID, "%s already has the partition %s", table->name, partition->name);
    if (warehouse_data_files(warehouse, table, partition).count)
        fail(ERROR_INVALID, "the folder of %s already holds rows" HINT "import into a new or empty table", table->name);
}

void import_run(const StatementRun *run, const AstTransfer *import) {
    Warehouse *warehouse = run->environment->warehouse;
    Export export = read_export(run, import);
    PartitionList partitions = chosen_partitions(run, import, &export);
    AstTableName given = import->table.name.text ? import->table : (AstTableName){.name.text = export.table->name};
    QualifiedName name = subject_new_name(run, given);
    export.table->database = name.database;
    export.table->name = name.name;
    const Table *table = warehouse_find_table(warehouse, export.table->database, export.table->name);
    if (table)
        check_existing(run, import, table, export.table);
    else
        table = create_imported(run, import, *export.table);
    LIST_EACH (partition, partitions) {
        require_no_rows(warehouse, table, partition);
        PathList files = {0};
        transfer_add_files(run, rows_folder(warehouse, export.folder, partition), &files);
        table_writer_load(warehouse, table, partition, transfer_data_files(run, files), false);
        Path own = paths_child(warehouse, rows_folder(warehouse, export.folder, partition), PARTITION_FILE);
        if (partition->name[0] && own.entry.kind == ENTRY_FILE)
            catalog_set_partition_columns(
                warehouse, table, partition,
                definition_read_partition(run->arena, paths_read(warehouse, own), own.text).columns);
    }
}
