// Rows as an INSERT that skep and every Hive run.
#pragma once

#include "common/buffer.h"
#include "values/batch.h"

// Writes what follows INSERT INTO or INSERT OVERWRITE, for the rows from `start` on. The last columns are the table's
// partitions. A statement has a limited length, so it returns the number of the first row that is left.
size_t insert_sql_write(Buffer *sql, const char *table, size_t partition_count, const RowSet *rows, size_t start);

// Whether a value has a line end or a default delimiter, at which a table of text would cut it.
bool insert_sql_needs_orc(const RowSet *rows);
