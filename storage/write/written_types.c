#include "storage/write/written_types.h"

#include "storage/formats/evolution.h"
#include "storage/layout.h"
#include "storage/table_files.h"
#include "storage/write/staged_sink.h"

static void add_types(Warehouse *warehouse, OwnedPlace file, DataFile data, FieldList columns) {
    Space *space = file.place.space;
    Arena *arena = transaction_arena(warehouse), *while_open = arena_new(arena, NULL);
    const char *staged = changes_stage(space_changes(space));
    own_csv_copy_with_types(while_open, data, columns, staged_sink(while_open, warehouse, space->volume, staged));
    arena_free(while_open);
    ownership_remove(file, true);
    const char *name = path_name(file.place.path);
    name = string_format(arena, "%.*s" TYPED_CSV_SUFFIX, (int)(strlen(name) - strlen(OWN_CSV_SUFFIX)), name);
    OwnedPlace folder = {{space, path_parent(arena, file.place.path)}, file.owner};
    ownership_put(table_files_unused(folder, name), staged);
}

void written_types_keep(Warehouse *warehouse, const Table *table, const Partition *partition, const Table *changed,
                        FieldList own_columns) {
    Arena *arena = transaction_arena(warehouse);
    StoredRows rows = layout_stored_rows(warehouse, table, partition);
    const Table *before = format_stored_table(arena, table, rows.storage, rows.columns),
                *after = format_stored_table(arena, changed, rows.storage, own_columns);
    if (!evolution_needs_types(arena, format_evolution(before), before->columns, after->columns))
        return;
    OwnedPlace folder = ownership_of_rows(table, partition, rows.folder);
    DataFileList files = warehouse_data_files(warehouse, table, partition);
    LIST_EACH (file, files) {
        // A mapped file is only read, and a file that is itself the location must keep its name.
        if (!file->is_own_csv || file->has_types || file->size == 0 || folder.place.space->mapped ||
            string_equal(file->volume_path, folder.place.path))
            continue;
        if (volume_has(space_preview(folder.place.space), file->volume_path)) // partitions may share a folder
            add_types(warehouse, (OwnedPlace){{folder.place.space, file->volume_path}, folder.owner}, *file,
                      before->columns);
    }
}

static bool may_include(Arena *arena, DataFile file, const char *column) {
    if (!file.has_types)
        return file.size > 0;
    FieldList written = typed_csv_columns(arena, file);
    LIST_EACH (field, written)
        if (string_equal(field->name, column))
            return true;
    return false;
}

bool written_types_include(Warehouse *warehouse, const Table *table, const char *column) {
    PartitionList partitions = warehouse_partitions(warehouse, table, (Properties){0});
    LIST_EACH (partition, partitions) {
        DataFileList files = warehouse_data_files(warehouse, table, partition);
        LIST_EACH (file, files)
            if (may_include(transaction_arena(warehouse), *file, column))
                return true;
    }
    return false;
}
