// Where things are. Every name is escaped and every path normalised here, so none can lead out of the warehouse:
//
//     sales/_table.txt                 a table of the default database
//     dw.db/_database.txt
//     dw.db/events/ds=2021-06-10/      a partition, which exists as long as this folder does
//     _files/a/b                       the path /a/b of a script
//
// A table's own folder is its home. Its rows are there too, unless it has a location.
#pragma once

#include "storage/definition.h"
#include "storage/transaction.h"

#define DATABASE_FILE "_database.txt"
#define DATABASE_SUFFIX ".db"
#define TABLE_FILE_NAME "_table.txt"
#define PARTITION_FILE "_partition.txt"
#define DETACHED_FOLDER "_detached" // in an external table's home: the partitions that were dropped
#define PRIVATE_ROOT "_files"

// Only skep 0.1 wrote these, in a table's home.
#define DROPPED_FILE "_dropped.txt"
#define GUEST_FILE "_guest.txt" // the files were there before the table

const char *layout_database(Arena *arena, const char *database);
const char *layout_table(Arena *arena, const char *database, const char *name);

// "ds=2021-06-10", escaped as Hive does.
const char *layout_partition_level(Arena *arena, const char *column, const char *value);

// Whether a file of the warehouse is one of skep's definitions or lists, by its path.
bool layout_is_metadata(const char *path);

// Whether it lies under the private root.
bool layout_is_private(Place place);

// Fails for a TABLE_FILE, which has none.
Place layout_home(Warehouse *warehouse, const Table *table);

// A script's path, such as "hdfs://host/a/../b", without its scheme, host and first slash: "b".
const char *layout_normalise(Arena *arena, const char *path);

// A LOCAL path, from the machine's root and without its first slash.
const char *layout_normalise_local(Arena *arena, const char *path);

// The file or folder that a script's path stands for: under a --map folder, or else under the private root.
Place layout_resolve(Warehouse *warehouse, const char *path);

// What the PARTITION_FILE in a partition's folder says; nothing if there is none.
PartitionDefinition layout_read_partition(Volume *volume, const char *folder);

PartitionDefinition layout_partition(Warehouse *warehouse, const Table *table, const Partition *partition);

// The location of a partition's rows; NULL if they are in its folder in the table's home.
const char *layout_location(Warehouse *warehouse, const Table *table, const Partition *partition);

typedef struct StoredRows {
    Place folder;
    const Storage *storage; // NULL for the table's
    FieldList columns;      // empty where the files are read by the table's
} StoredRows;

StoredRows layout_stored_rows(Warehouse *warehouse, const Table *table, const Partition *partition);

static inline Place layout_rows(Warehouse *warehouse, const Table *table, const Partition *partition) {
    return layout_stored_rows(warehouse, table, partition).folder;
}
