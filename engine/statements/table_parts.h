// The parts of a table's definition that CREATE and ALTER share.
#pragma once

#include "engine/statements/dispatch.h"

// Appends declared columns.
void parts_add_columns(const StatementRun *run, FieldList *fields, AstColumnList columns);

// Fails on a repeated name, one that Hive keeps for itself, or a partition column of a nested type.
void parts_check_columns(const StatementRun *run, const Table *table, Span span);

// Merges in TBLPROPERTIES. 'EXTERNAL' among them changes the table's kind.
void parts_set_properties(const StatementRun *run, Table *table, Properties properties);

// Takes over what STORED AS or STORED BY declared. A format's name brings its SerDe with it.
void parts_set_file_format(Storage *storage, const Storage *declared);

void parts_set_buckets(const StatementRun *run, Table *table, const AstBuckets *buckets);

// The table must have its columns by now.
void parts_add_constraints(const StatementRun *run, Table *table, AstConstraintList constraints);

// Fails unless the constraint's DEFAULT or CHECK suits the table's columns.
void parts_check_expression(const StatementRun *run, const Table *table, ConstraintKind kind, const AstExpr *expr);

// The last checks on a definition that is about to be saved.
void parts_settle(const StatementRun *run, Table *table, Span span);

// Fails if the table is declared transactional, and the version wants more of such a table.
void parts_check_transactional(const StatementRun *run, const Table *table, Span span);

// Whether CREATE should go on. Fails if the name is taken, unless `if_not_exists`.
bool parts_name_is_free(const StatementRun *run, const Table *table, bool if_not_exists, Span span);

// One column for each of the fields, for bind_row_expr.
ColumnList parts_row_columns(Arena *arena, FieldList fields);
