// The catalog and its tables, on disk or overlaid in memory. Every statement is one transaction: it begins, reads,
// stages its changes, and commits them all or none. One thread uses a warehouse at a time, except where noted.
#pragma once

#include "common/system/file_memo.h"
#include "common/system/interrupt.h"
#include "common/system/thread_pool.h"
#include "storage/data_file.h"
#include "storage/formats/infer/overrides.h"
#include "storage/table.h"
#include "values/batch.h"

typedef struct Warehouse Warehouse;

typedef struct WarehouseOptions {
    const char *folder;  // NULL: an empty warehouse in memory
    Properties attached; // --attach: NAME (in the default database) or DATABASE.NAME, to path
    Properties mapped;   // --map: path prefix to folder
    CsvOverrides csv;    // --encoding, --csv-null and the like
    MemoFolder memos;    // of the types of large CSV files
    ThreadPool *pool;
    const atomic_bool *interrupted; // may be NULL; stops the reading of a file
    Reporter reporter;
} WarehouseOptions;

// Touches no file until a transaction needs one.
Warehouse *warehouse_open(Arena *arena, WarehouseOptions options);

// Reads fall through to `base`, and writes stay in memory. Cheap to make; overlays may be stacked, and overlays of one
// base may be used on different threads while nothing writes to the base. The base's temporary tables are overlaid too.
Warehouse *warehouse_overlay(Arena *arena, Warehouse *base);

// Another connection to the same tables as `shared`, which must outlive it. It has temporary tables of its own.
Warehouse *warehouse_connect(Arena *arena, Warehouse *shared, Reporter reporter);

// Where a connection's relative LOCAL paths start; NULL, as at first, for this process's working folder. A wrapper may
// call Hive from another, and threads cannot each have their own.
void warehouse_set_working_folder(Warehouse *warehouse, const char *folder);
const char *warehouse_working_folder(const Warehouse *warehouse);

// Such a path, as this process must spell it.
const char *warehouse_local_path(Arena *arena, const Warehouse *warehouse, const char *path);

// The rest needs a transaction, which only the engine begins. What the calls return lasts as long as that. They see the
// warehouse as it was at the beginning, not the staged changes.

// Names are in lower case, here and in catalog.h, which has the changes. Lists of names are sorted.
bool warehouse_has_database(Warehouse *warehouse, const char *name);
StringList warehouse_database_names(Warehouse *warehouse);
StringList warehouse_table_names(Warehouse *warehouse, const char *database);

// NULL if there is none. A temporary table hides an attached file, which hides a table of the warehouse.
const Table *warehouse_find_table(Warehouse *warehouse, const char *database, const char *name);

// Those that have the given values (column name to value; any subset of the columns), in order of name.
// An unpartitioned table has one.
PartitionList warehouse_partitions(Warehouse *warehouse, const Table *table, Properties values);

// The same in two steps, for those who keep a few of very many. The second sorts in place, and returns its argument.
PartitionList warehouse_partitions_unordered(Warehouse *warehouse, const Table *table, Properties values);
PartitionList partitions_sort(PartitionList partitions);

// Undoes Hive's escapes in the name of a folder, such as a partition's.
const char *layout_unescape(Arena *arena, Text name);

// What a partition column holds. As in Hive, the default partition is NULL unless the column is a string.
Value partition_value_read(Arena *arena, const Type *type, const char *text);

// Whether it reads as NULL, though it is not the default partition's.
bool partition_value_is_lost(Arena *arena, const Type *type, const char *text);

// In order of name.
DataFileList warehouse_data_files(Warehouse *warehouse, const Table *table, const Partition *partition);
