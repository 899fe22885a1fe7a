// The binder gives names their meaning and expressions their types, and refuses what Hive refuses. It turns syntax
// trees into plans that have not been rewritten, and needs a transaction to have begun.
#pragma once

#include "common/word_set.h"
#include "engine/bind/bound.h"
#include "engine/state/environment.h"

// Binds the queries in a statement. One that has none, such as DROP TABLE, gets only its `ast`.
const BoundStatement *bind_statement(Arena *arena, const Environment *environment, const AstStatement *statement);

typedef const Plan *PlanReplacer(Arena *arena, const Environment *environment, const Plan *plan);

// A copy with other plans for its query and its writes.
BoundStatement *bound_replace_plans(Arena *arena, const BoundStatement *bound, PlanReplacer *replace,
                                    const Environment *environment);

// Binds an expression over one row of `columns`: a CHECK, a DEFAULT, a macro's body, a partition's value.
const Expr *bind_row_expr(Arena *arena, const Environment *environment, const AstExpr *expr, ColumnList columns);

// A table or view, or a failure that suggests the nearest name. A NULL database is the current one.
const Table *bind_table(Arena *arena, const Environment *environment, Span span, const char *database,
                        const char *name);

// The text under which Hive files a constant as a value of this partition column, such as "7" for 07 in an INT.
const char *bind_partition_value(Arena *arena, const Environment *environment, const Field *column,
                                 const AstExpr *value);

// The Hive CLI's headers for a query's columns, such as "t.ds" or "_c1". plan_fields gives the bare names.
FieldList bind_result_fields(Arena *arena, const Environment *environment, const Plan *query);

static inline bool columns_are_of_two_tables(const Column *a, const Column *b) {
    return a->qualifier && b->qualifier && !string_equal(a->qualifier, b->qualifier);
}

static inline bool table_is_transactional(const Table *table) {
    const char *value = properties_get(table->properties, "transactional");
    return word_is(value ? value : properties_get(table->properties, "TRANSACTIONAL"), "true");
}

static inline bool table_is_insert_only(const Table *table) {
    return word_is(properties_get(table->properties, "transactional_properties"), "insert_only");
}
