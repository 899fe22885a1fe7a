// Changes to databases, tables and partitions, staged in the warehouse's current transaction. Callers make Hive's
// checks (IF EXISTS, table or view, an empty database) first. These calls refuse only what would clash with a name
// or harm a file: a loose or attached file cannot be changed or dropped, and a mapped folder is never written.
// What they remove goes to the trash unless it is the table's own (see trash.h).
#pragma once

#include "storage/warehouse.h"

typedef struct Database {
    const char *name;
    const char *comment, *location, *owner; // each may be NULL
    Properties properties;
} Database;

// NULL if there is none. The default database always exists.
const Database *catalog_find_database(Warehouse *warehouse, const char *name);

// Creates the database, or replaces its definition.
void catalog_save_database(Warehouse *warehouse, const Database *database);

// Drops its tables too.
void catalog_drop_database(Warehouse *warehouse, const char *name);

// Like warehouse_find_table, but reads no file. A temporary table counts only if `is_temporary`, and then alone.
bool catalog_has_table(Warehouse *warehouse, const char *database, const char *name, bool is_temporary);

// The stored or the temporary table or view of this name, whatever hides it; or NULL.
const Table *catalog_read_table(Warehouse *warehouse, const char *database, const char *name, bool is_temporary);

// Creates a table or view, and returns it as it was saved: a table writer can fill that in the same transaction.
const Table *catalog_create_table(Warehouse *warehouse, const Table *table);

// Replaces the definition of `table` with `changed`, whose database and name may differ. No file is rewritten: see
// write/written_types.h. As in Hive, the partitions that exist keep their location and their format.
void catalog_alter_table(Warehouse *warehouse, const Table *table, const Table *changed);

// An external table leaves its files.
void catalog_drop_table(Warehouse *warehouse, const Table *table);

// The partition with these values, one for each partition column, whether or not it exists. A NULL or empty value
// stands for DEFAULT_PARTITION_NAME.
Partition partition_of(Arena *arena, const Table *table, StringList values);

bool catalog_has_partition(Warehouse *warehouse, const Table *table, const Partition *partition);

// Where the partition's rows are, as a script would name it; a NULL partition stands for the whole table. NULL if
// they are in the table's own folder.
const char *catalog_location(Warehouse *warehouse, const Table *table, const Partition *partition);

// `location` may be NULL. Adding a partition that exists, or was added in this transaction, does nothing.
void catalog_add_partition(Warehouse *warehouse, const Table *table, const Partition *partition, const char *location);

void catalog_relocate_partition(Warehouse *warehouse, const Table *table, const Partition *partition,
                                const char *location);

// The format of a partition's files: its own, or else the table's.
const Storage *catalog_partition_format(Warehouse *warehouse, const Table *table, const Partition *partition);

// Gives a partition a format of its own, until it is next overwritten. NULL gives it the table's.
void catalog_reformat_partition(Warehouse *warehouse, const Table *table, const Partition *partition,
                                const Storage *storage);

// The columns that a partition's files are read as: its own, or else the table's.
FieldList catalog_partition_columns(Warehouse *warehouse, const Table *table, const Partition *partition);

// An empty list gives it the table's.
void catalog_set_partition_columns(Warehouse *warehouse, const Table *table, const Partition *partition,
                                   FieldList columns);

// A partition of an external table leaves its files. Dropping one twice in a transaction is harmless.
void catalog_drop_partition(Warehouse *warehouse, const Table *table, const Partition *partition);

// RENAME PARTITION, or with another table EXCHANGE PARTITION. Fails if the target exists.
void catalog_move_partition(Warehouse *warehouse, const Table *table, const Partition *partition,
                            const Table *target_table, const Partition *target);

// Removes the rows of one of warehouse_partitions, and keeps the partition.
void catalog_truncate(Warehouse *warehouse, const Table *table, const Partition *partition);

// For MSCK: the partitions that have a folder and are not in the table, and those in the table that have no folder.
PartitionList catalog_unlisted_partitions(Warehouse *warehouse, const Table *table);
PartitionList catalog_missing_partitions(Warehouse *warehouse, const Table *table);
