// Writes rows into a table, in the warehouse's current transaction. Rows go to staged files, one run of them for each
// partition; nothing shows before the commit, so a statement may read the table that it writes.
#pragma once

#include "storage/warehouse.h"
#include "storage/write/flaw_finder.h"
#include "versions/behaviour.h"

typedef struct TableWrite {
    const Table *table;
    // Values of the first partition columns. The rest are dynamic: batches have them after the table's columns.
    StringList static_values;
    // Replaces the partitions that get rows, and the one that static values alone name even if it gets none.
    bool overwrites;
    bool needs_all_columns;       // refuses a partition that has columns of its own
    bool keeps_own_csv;           // whatever format the table declares
    bool loses_as_hive;           // as its text does, in a table with no format too
    const Behaviours *behaviours; // for the order of maps; NULL keeps it
    size_t partition_limit;       // of dynamic partitions; 0 means none
    FlawFinder *flaw_finder;      // may be NULL
} TableWrite;

typedef struct TableWriter TableWriter;

// The writer lasts as long as the transaction. Finish one writer before giving rows to the next.
TableWriter *table_writer_open(Warehouse *warehouse, TableWrite write);

// Takes batches whose columns have the table's types. Those of dynamic partitions may have any that is not nested.
BatchSink table_writer_sink(TableWriter *writer);

// Those that have got rows so far, and the one that static values alone name.
PartitionList table_writer_partitions(const TableWriter *writer);

size_t table_writer_row_count(const TableWriter *writer);

// Stages what was written, and returns to how many partitions. Without this call the rows are discarded.
size_t table_writer_finish(TableWriter *writer);

// Stages copies of files as rows of a partition, unread, and adds the partition if it is new.
void table_writer_load(Warehouse *warehouse, const Table *table, const Partition *partition, DataFileList files,
                       bool overwrites);
