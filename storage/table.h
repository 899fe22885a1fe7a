// What the catalog knows of a table or view. A Table that the warehouse hands out is read-only: to alter one, change
// a copy and save it.
#pragma once

#include "common/properties.h"
#include "values/type.h"

typedef enum TableKind {
    TABLE_MANAGED,
    TABLE_EXTERNAL,
    TABLE_VIEW,
    TABLE_FILE, // a loose or attached file or folder, whose columns are its own or inferred
} TableKind;

// The storage clauses as the script declared them; whatever it left out is NULL. formats/format.h says what they mean.
typedef struct Storage {
    const char *stored_as; // "textfile", "orc"...
    const char *input_format, *output_format;
    const char *serde;   // a class name
    const char *handler; // of STORED BY
    bool is_delimited;   // ROW FORMAT DELIMITED, whose parts are SerDe properties under Hive's names
    Properties serde_properties;
    StringList bucket_columns, sort_columns; // a sort column ends in " ASC" or " DESC"
    int bucket_count;
} Storage;

typedef enum ConstraintKind {
    CONSTRAINT_PRIMARY_KEY,
    CONSTRAINT_UNIQUE,
    CONSTRAINT_FOREIGN_KEY,
    CONSTRAINT_NOT_NULL,
    CONSTRAINT_DEFAULT,
    CONSTRAINT_CHECK,
} ConstraintKind;

typedef struct Constraint {
    ConstraintKind kind;
    const char *name; // may be NULL
    StringList columns;
    const char *expression; // of DEFAULT and CHECK, as SQL
    const char *parent_database, *parent_table;
    StringList parent_columns;
    bool is_enforced;
} Constraint;

typedef struct Table {
    const char *database, *name;
    TableKind kind;
    bool is_temporary;
    bool lacks_member_case; // skep 0.1 defined it, which put the members of structs in lower case
    FieldList columns;
    FieldList partition_columns;
    FieldList declared_columns; // those that the SerDe has made strings, with the types that they were given
    LIST(Constraint) constraints;
    Storage storage;
    Properties properties;                      // the table's comment is the property "comment"
    const char *location;                       // as declared; NULL for the table's own folder
    const char *view_text, *view_original_text; // with and without `*` and table names written out
    const struct DataFile *file;                // of a TABLE_FILE
    const struct CsvSchema *schema;             // of a TABLE_FILE in CSV: how its file is laid out
    const struct TextMap *folder;               // of a TABLE_FILE that is a folder: see folder_table.h
    Text definition;                            // the stored text that it was read from, if it was
} Table;

typedef LIST(const Table *) TableList;

#define DEFAULT_DATABASE "default"
#define DEFAULT_PARTITION_NAME "__HIVE_DEFAULT_PARTITION__"

typedef struct Partition {
    const char *name;  // "ds=2021-06-10/hr=08", escaped as Hive does; "" for the rows of an unpartitioned table
    StringList values; // one for each partition column
} Partition;

typedef LIST(Partition) PartitionList;

// Numbered from table_width(table) on.
typedef enum VirtualColumn {
    VIRTUAL_FILE_NAME,
    VIRTUAL_OFFSET,
    // No query can name these two, which tell a TableEditor where a row is stored.
    VIRTUAL_ROW_FILE, // a scan_file_key
    VIRTUAL_ROW_OFFSET,
} VirtualColumn;

// Columns are numbered from 0, with the partition columns last.
static inline size_t table_width(const Table *table) {
    return table->columns.count + table->partition_columns.count;
}

static inline const Field *table_field(const Table *table, size_t index) {
    size_t stored = table->columns.count;
    return index < stored ? &table->columns.items[index] : &table->partition_columns.items[index - stored];
}

// The number of the column with this name, or table_width if there is none.
static inline size_t table_column_number(const Table *table, const char *name) {
    size_t number = 0;
    while (number < table_width(table) && !string_equal(table_field(table, number)->name, name))
        number++;
    return number;
}

static inline const Type *table_declared_type(const Table *table, const Field *column) {
    LIST_EACH (declared, table->declared_columns)
        if (string_equal(declared->name, column->name))
            return declared->type;
    return column->type;
}

// Every column, in a new list.
static inline FieldList table_fields(Arena *arena, const Table *table) {
    FieldList fields = {0};
    LIST_PUSH_ALL(arena, fields, table->columns);
    LIST_PUSH_ALL(arena, fields, table->partition_columns);
    return fields;
}
