// What Hive refuses of an ALTER TABLE by the table's definition alone, though skep could carry it out.
#include "common/word_set.h"
#include "engine/bind/bind.h"
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"
#include "storage/formats/format.h"

static void check_concatenate(const StatementRun *run, const AstAlter *ast, const Table *table) {
    const Behaviours *behaviours = &run->environment->behaviours;
    if (table->partition_columns.count && ast->partition.values.count == 0)
        fail_at(ast->name.span, ERROR_INVALID,
                "%s is partitioned, and Hive concatenates one partition at a time" HINT "add PARTITION (...)",
                table->name);
    if (table_is_transactional(table)) // which is compacted instead
        return;
    if (table->storage.bucket_count || !word_set_has("orc rcfile", text_of(format_of(table).name)))
        behaviour_require(behaviours, BEHAVIOUR_CONCATENATE_OF_ANY_TABLE, ast->name.span);
    if (subject_as_listed(run, table)->kind == TABLE_EXTERNAL)
        behaviour_require(behaviours, BEHAVIOUR_CONCATENATE_OF_EXTERNAL, ast->name.span);
}

static void check_column_constraints(const StatementRun *run, const AstAlter *ast, const Table *table) {
    LIST_EACH (constraint, ast->schema.constraints)
        if (constraint->kind == AST_CONSTRAINT_NOT_NULL && !constraint->is_disabled &&
            subject_as_listed(run, table)->kind == TABLE_EXTERNAL)
            fail_at(constraint->span, ERROR_INVALID,
                    "Hive cannot enforce a constraint on %s, which it holds as external" HINT
                    "write DISABLE, or declare it in CREATE TABLE",
                    table->name);
}

void alter_check(const StatementRun *run, const AstAlter *ast, const Table *table) {
    if (ast->kind == AST_ALTER_CHANGE_COLUMN)
        check_column_constraints(run, ast, table);
    if (ast->concatenates)
        check_concatenate(run, ast, table);
    if (ast->kind == AST_ALTER_EXCHANGE_PARTITION &&
        (table_is_transactional(table) || table_is_transactional(subject_table(run, ast->other))))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_EXCHANGE_OF_ACID, ast->name.span);
    if (ast->compacts && !table_is_transactional(table))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_CHANGES_TO_PLAIN_TABLES, ast->name.span);
}
