// A statement whose queries have been bound.
#pragma once

#include "engine/plan/plan.h"
#include "parser/ast_statement.h"
#include "storage/write/row_change.h"

typedef enum WriteKind {
    WRITE_APPEND,
    WRITE_OVERWRITE,
    WRITE_DIRECTORY,
    WRITE_CHANGES, // UPDATE, DELETE or MERGE
} WriteKind;

// For a table, the plan's columns have the table's types: its columns, then the partition columns that
// `partition_values` leaves open. The plan checks the table's constraints itself.
// For WRITE_CHANGES it gives the rows that change, as table_editor.h takes them; `query` has the kept ones too.
typedef struct BoundWrite {
    WriteKind kind;
    Span span;
    const Plan *plan;
    const Plan *query; // the part of `plan` that the user wrote, with the select list's names
    const Table *table;
    Properties partition_values; // the static ones, in the order of the table's partition columns
    bool if_not_exists;
    bool has_column_list;
    const AstInsertTarget *target; // NULL for WRITE_CHANGES
} BoundWrite;

typedef struct BoundStatement {
    const AstStatement *ast; // for EXPLAIN, the rest describes the statement that it explains
    const Plan *query;       // of a query, a view, or a CREATE TABLE AS that will create; otherwise NULL
    const char *view_text;   // of a view: its query with `*` and table names written out
    LIST(BoundWrite) writes;
    bool depends_on_existence; // of a table that it does not read: CREATE TABLE IF NOT EXISTS ... AS
    bool reads_clock;
    const Type *const *printed_types; // as in ResultHeader
    bool passes_through_text;         // which changes some nested values
    bool shows_spelling;              // the result names the members of structs as they were declared
} BoundStatement;
