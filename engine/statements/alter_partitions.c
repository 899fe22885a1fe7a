// ALTER TABLE's changes to the set of partitions.
#include "engine/bind/bind.h"
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"
#include "parser/build.h"
#include "values/value_text.h"

static Partition new_partition(const StatementRun *run, const Table *table, const AstPartition *clause) {
    Partition partition = subject_partition(run, table, clause);
    LIST_EACH (value, partition.values)
        if (strstr(*value, DEFAULT_PARTITION_NAME))
            fail_at(clause->span, ERROR_INVALID, "a partition cannot be given a NULL value, or its reserved name");
    return partition;
}

void alter_check_new_partitions(const StatementRun *run, const AstAlter *ast, const Table *table) {
    TextMap listed = {0};
    LIST_EACH (clause, ast->partitions) {
        Partition partition = new_partition(run, table, clause);
        if (text_map_get(&listed, text_of(partition.name)))
            fail_at(clause->span, ERROR_INVALID, "the partition %s is listed twice", partition.name);
        text_map_put(run->arena, &listed, text_of(partition.name), clause);
    }
}

void alter_add_partitions(const StatementRun *run, const AstAlter *ast, const Table *table) {
    Warehouse *warehouse = run->environment->warehouse;
    alter_check_new_partitions(run, ast, table);
    LIST_EACH (clause, ast->partitions) {
        Partition partition = subject_partition(run, table, clause);
        if (!catalog_has_partition(warehouse, table, &partition))
            catalog_add_partition(warehouse, table, &partition, clause->location);
        else if (!ast->if_not_exists)
            fail_at(clause->span, ERROR_EXISTS, "%s has the partition %s already" HINT "write ADD IF NOT EXISTS",
                    table->name, partition.name);
    }
}

// One comparison of DROP PARTITION, made in the column's type.
typedef struct PartitionTest {
    size_t column;
    const char *comparison, *value;
    AstExpr *pattern; // of LIKE, which has no value
} PartitionTest;

// The binder works out a call of constants.
static bool is_like(const StatementRun *run, const char *value, AstExpr *pattern) {
    AstExpr *text = ast_literal(run->arena, AST_LITERAL_STRING, text_of(value), pattern->span);
    const AstExpr *like = ast_binary(run->arena, "like", text, pattern->span, pattern, pattern->span);
    return bind_row_expr(run->arena, run->environment, like, (ColumnList){0})->constant.integer;
}

static bool passes(const StatementRun *run, const Table *table, PartitionTest test, const Partition *partition) {
    Arena *arena = run->arena;
    const char *value = partition->values.items[test.column];
    if (test.pattern)
        return is_like(run, value, test.pattern);
    bool is_unequal = string_equal(test.comparison, "<>");
    if (string_equal(test.value, DEFAULT_PARTITION_NAME))
        return string_equal(value, DEFAULT_PARTITION_NAME) != is_unequal;
    const Type *type = table->partition_columns.items[test.column].type;
    Value left = value_parse(arena, type, text_of(value)), right = value_parse(arena, type, text_of(test.value));
    if (left.is_null || right.is_null)
        return false;
    int order = value_compare(type, left, right);
    return strchr(test.comparison, order < 0 ? '<' : order > 0 ? '>' : '=') != NULL;
}

static PartitionTest test_of(const StatementRun *run, const Table *table, AstPartitionValue *ast) {
    if (ast->value->kind == AST_EXPR_LITERAL && ast->value->literal.kind == AST_LITERAL_NULL)
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_COMPUTED_PARTITION_VALUES, ast->span);
    size_t column = subject_partition_column(run, table, ast->column);
    if (string_equal(ast->comparison, "like")) {
        if (!type_is_string(table->partition_columns.items[column].type))
            fail_at(ast->span, ERROR_TYPE, "LIKE needs a partition column of text" HINT "compare with >= and <");
        return (PartitionTest){column, .pattern = ast->value};
    }
    AstPartition alone = {.values = {.items = ast, .count = 1}, .span = ast->span};
    const char *value = subject_partition_values(run, table, &alone).items[0].value;
    if (string_equal(value, DEFAULT_PARTITION_NAME) && !string_equal(ast->comparison, "=") &&
        !string_equal(ast->comparison, "<>"))
        fail_at(ast->span, ERROR_INVALID, "the default partition has no order" HINT "compare it with = or <>");
    return (PartitionTest){column, ast->comparison, .value = value};
}

// Those that the clause's equalities leave, so that a long list of partitions does not read them all for each.
static PartitionList candidates(const StatementRun *run, const Table *table, const AstPartition *clause) {
    AstPartition equalities = {.span = clause->span};
    LIST_EACH (value, clause->values)
        if (string_equal(value->comparison, "="))
            LIST_PUSH(run->arena, equalities.values, *value);
    Warehouse *warehouse = run->environment->warehouse;
    PartitionList found = warehouse_partitions(warehouse, table, subject_partition_values(run, table, &equalities));
    // A number may have another spelling in a folder that MSCK found, such as hr=07.
    LIST_EACH (value, equalities.values) {
        const Field *column = &table->partition_columns.items[subject_partition_column(run, table, value->column)];
        if (found.count == 0 && type_is_numeric(column->type))
            return warehouse_partitions(warehouse, table, (Properties){0});
    }
    return found;
}

static size_t drop_matching(const StatementRun *run, const Table *table, const AstPartition *clause) {
    LIST(PartitionTest) tests = {0};
    LIST_EACH (value, clause->values)
        LIST_PUSH(run->arena, tests, test_of(run, table, value));
    PartitionList partitions = candidates(run, table, clause);
    size_t dropped = 0;
    LIST_EACH (partition, partitions) {
        bool matches = true;
        LIST_EACH (test, tests)
            matches = matches && passes(run, table, *test, partition);
        if (matches)
            catalog_drop_partition(run->environment->warehouse, subject_for_removal(run, table), partition);
        dropped += matches;
    }
    return dropped;
}

void alter_drop_partitions(const StatementRun *run, const AstAlter *ast, const Table *table) {
    bool may_be_missing = ast->if_exists || environment_flag(run->environment, "hive.exec.drop.ignorenonexistent");
    LIST_EACH (clause, ast->partitions)
        if (drop_matching(run, table, clause) == 0 && !may_be_missing)
            fail_at(clause->span, ERROR_NO_PARTITION, "%s has no such partition" HINT "write DROP IF EXISTS",
                    table->name);
}

static void move_partition(const StatementRun *run, const Table *from_table, const Partition *from,
                           const Table *to_table, const Partition *to) {
    Warehouse *warehouse = run->environment->warehouse;
    if (catalog_has_partition(warehouse, to_table, to))
        fail(ERROR_EXISTS, "%s has the partition %s already" HINT "drop it first", to_table->name, to->name);
    catalog_move_partition(warehouse, from_table, from, to_table, to);
}

void alter_rename_partition(const StatementRun *run, const AstAlter *ast, const Table *table) {
    if (ast->partition.values.count == 0)
        fail_at(ast->name.span, ERROR_SYNTAX,
                "no partition is named to be renamed" HINT "write PARTITION (...) RENAME TO PARTITION (...)");
    Partition from = subject_existing_partition(run, table, &ast->partition);
    Partition to = new_partition(run, table, &ast->partitions.items[0]);
    move_partition(run, table, &from, table, &to);
}

// The partitions move from the other table to the one that is altered.
void alter_exchange_partitions(const StatementRun *run, const AstAlter *ast, const Table *table) {
    const Table *source = subject_table(run, ast->other);
    const AstPartition *clause = &ast->partitions.items[0];
    if (!fields_equal(table->columns, source->columns) ||
        !fields_equal(table->partition_columns, source->partition_columns))
        fail_at(ast->other.span, ERROR_INVALID, "%s and %s have different columns", table->name, source->name);
    LIST_EACH (value, clause->values)
        if (subject_partition_column(run, source, value->column) >= clause->values.count)
            fail_at(value->span, ERROR_INVALID, "%s has a value, but a partition column before it has none",
                    value->column.text);
    PartitionList partitions = subject_partitions(run, source, clause);
    if (partitions.count == 0)
        fail_at(clause->span, ERROR_NO_PARTITION, "%s has no such partition", source->name);
    LIST_EACH (partition, partitions)
        move_partition(run, source, partition, table, partition);
}
