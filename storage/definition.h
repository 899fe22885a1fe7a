// The definitions of databases, tables and partitions as text (see files/records.h). A definition does not hold its own
// name: the folder does.
#pragma once

#include "storage/catalog.h"

// How a partition differs from its table. Most do not, and have no definition.
typedef struct PartitionDefinition {
    bool has_location;
    const char *location;   // NULL with `has_location`: the partition's own folder, though the table has a location
    const Storage *storage; // NULL for the table's
    FieldList columns;      // empty for the table's
    bool has_loose_columns; // skep 0.1 wrote them, which gave way to the table's where a type was nested or had no cast
} PartitionDefinition;

// Whether files of the one are read as files of the other are.
bool definition_same_format(Arena *arena, Storage a, Storage b);

Text definition_of_partition(Arena *arena, PartitionDefinition partition);
Text definition_of_table(Arena *arena, const Table *table);
Text definition_of_database(Arena *arena, const Database *database);

// These fail, naming `path`, if the text is damaged.
PartitionDefinition definition_read_partition(Arena *arena, Text text, const char *path);
Table *definition_read_table(Arena *arena, Text text, const char *path);
Database *definition_read_database(Arena *arena, Text text, const char *path);
