// A file of skep's CSV is read as the columns of its partition, unless it names the types that it was written with.
// It is given them when ALTER TABLE is about to make the two differ in a way that matters.
#pragma once

#include "storage/warehouse.h"

// Stages that for the partition's files, which `changed` is to read with `own_columns` (empty for the table's).
// No row changes.
void written_types_keep(Warehouse *warehouse, const Table *table, const Partition *partition, const Table *changed,
                        FieldList own_columns);

// Whether one of the table's files may know one of its columns by this name. Call it before written_types_keep.
bool written_types_include(Warehouse *warehouse, const Table *table, const char *column);
