#include "storage/write/written_types.h"

#include "storage/formats/evolution.h"
#include "storage/formats/typed_csv.h"
#include "storage/layout.h"
#include "storage/table_files.h"
#include "storage/write/staged_sink.h"

// The files of one partition, and the table as they are read.
typedef struct Folder {
    Warehouse *warehouse;
    Arena *arena;
    StoredRows rows;
    const Table *table;
    const char *owner, *table_owner;
} Folder;

static Folder folder_of(Warehouse *warehouse, const Table *table, const Partition *partition) {
    Arena *arena = transaction_arena(warehouse);
    StoredRows rows = layout_stored_rows(warehouse, table, partition);
    return (Folder){warehouse,
                    arena,
                    rows,
                    format_stored_table(arena, table, rows.storage, rows.columns),
                    ownership_of_rows(table, partition, rows.folder).owner,
                    ownership_of_rows(table, &(Partition){.name = ""}, rows.folder).owner};
}

// A mapped file is only read, and a file that is itself the location must keep its name. Partitions may share a folder,
// so a file may have been replaced already.
static bool can_be_replaced(const Folder *folder, DataFile file) {
    Place place = folder->rows.folder;
    return file.is_own_csv && !file.has_types && !place.space->mapped && !string_equal(file.volume_path, place.path) &&
           volume_has(space_preview(place.space), file.volume_path);
}

// Finds the columns that the file is to be given, if any, and the owner that it keeps. One that skep wrote for another
// table is read by that one's columns too, and so gets none.
static FieldList find_columns(const Folder *folder, DataFile file, OwnedPlace *stored) {
    if (!can_be_replaced(folder, file))
        return (FieldList){0};
    *stored = (OwnedPlace){{folder->rows.folder.space, file.volume_path}, folder->owner};
    const char *owner = ownership_find(*stored);
    if (owner && !path_within(owner, folder->table_owner) && !string_equal(owner, OWNER_DFS))
        return (FieldList){0};
    stored->owner = owner ? owner : folder->owner;
    return typed_csv_find_columns(folder->arena, file, folder->table);
}

static void add_types(const Folder *folder, DataFile file) {
    OwnedPlace stored;
    FieldList columns = find_columns(folder, file, &stored);
    if (columns.count == 0)
        return;
    Space *space = stored.place.space;
    Arena *arena = folder->arena, *while_open = arena_new(arena, NULL);
    const char *staged = changes_stage(space_changes(space));
    typed_csv_copy(while_open, file, columns, staged_sink(while_open, folder->warehouse, space->volume, staged));
    arena_free(while_open);
    ownership_remove(stored, true);
    const char *name = path_name(stored.place.path);
    name = string_format(arena, "%.*s" TYPED_CSV_SUFFIX, (int)(strlen(name) - strlen(OWN_CSV_SUFFIX)), name);
    OwnedPlace parent = {{space, path_parent(arena, stored.place.path)}, stored.owner};
    ownership_put(table_files_unused(parent, name), staged);
}

void written_types_keep(Warehouse *warehouse, const Table *table, const Partition *partition, const Table *changed,
                        FieldList own_columns) {
    Folder folder = folder_of(warehouse, table, partition);
    const Table *after = format_stored_table(folder.arena, changed, folder.rows.storage, own_columns);
    if (!evolution_needs_types(folder.arena, format_evolution(folder.table), folder.table->columns, after->columns))
        return;
    DataFileList files = warehouse_data_files(warehouse, table, partition);
    LIST_EACH (file, files)
        add_types(&folder, *file);
}

static bool has_by_name(const Folder *folder, DataFile file, const char *column) {
    if (!file.is_own_csv)
        return file.size > 0;
    FieldList written =
        file.has_types ? typed_csv_columns(folder->arena, file) : find_columns(folder, file, &(OwnedPlace){0});
    LIST_EACH (field, written)
        if (string_equal(field->name, column))
            return true;
    return false;
}

bool written_types_include(Warehouse *warehouse, const Table *table, const char *column) {
    PartitionList partitions = warehouse_partitions(warehouse, table, (Properties){0});
    LIST_EACH (partition, partitions) {
        Folder folder = folder_of(warehouse, table, partition);
        const Evolution *evolution = format_evolution(folder.table);
        if (!evolution || !evolution->find)
            continue;
        DataFileList files = warehouse_data_files(warehouse, table, partition);
        LIST_EACH (file, files)
            if (has_by_name(&folder, *file, column))
                return true;
    }
    return false;
}
