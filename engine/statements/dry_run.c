// Runs the part of a statement that later statements depend on.
#include "engine/statements/ddl.h"
#include "engine/statements/transfer.h"
#include "engine/statements/write.h"

static const Plan *without_rows(Arena *arena, const Environment *environment, const Plan *plan) {
    (void)environment;
    Plan *empty = plan_new(arena, PLAN_VALUES, plan->span, NULL);
    empty->columns = empty->values.made = plan->columns;
    return empty;
}

static void run_without_rows(const StatementRun *run) {
    BoundStatement *emptied = bound_replace_plans(run->arena, run->bound, without_rows, run->environment);
    size_t kept = 0;
    LIST_EACH (write, emptied->writes)
        if (write->kind != WRITE_DIRECTORY)
            emptied->writes.items[kept++] = *write;
    emptied->writes.count = kept;
    StatementRun dry = *run;
    dry.bound = emptied;
    dispatch_run(&dry);
}

static void check_names(const StatementRun *run, AstTableName table, AstPartition partition) {
    no_effect_run(run, &(AstTableCommand){.name = table, .partition = partition});
}

static void dry_run_alter(const StatementRun *run, const AstAlter *alter) {
    bool names_partitions = alter->partition.values.count || alter->partitions.count;
    if (alter->kind != AST_ALTER_REBUILD && (!names_partitions || alter->object == AST_OBJECT_VIEW)) {
        dispatch_run(run);
        return;
    }
    check_names(run, alter->name, alter->partition);
    alter_check(run, alter, subject_table(run, alter->name));
    if (alter->kind == AST_ALTER_ADD_PARTITIONS)
        alter_check_new_partitions(run, alter, subject_table(run, alter->name));
    else
        LIST_EACH (partition, alter->partitions)
            check_names(run, alter->name, *partition);
}

// Runs it unless it names a partition.
static void dry_run_on_table(const StatementRun *run, AstTableName table, AstPartition partition) {
    if (partition.values.count)
        check_names(run, table, partition);
    else
        dispatch_run(run);
}

void dry_run(const StatementRun *run) {
    const AstStatement *ast = run->bound->ast;
    switch (ast->kind) {
    case AST_STATEMENT_QUERY:
    case AST_STATEMENT_EXPLAIN:
    case AST_STATEMENT_IMPORT: break;
    case AST_STATEMENT_INSERT:
    case AST_STATEMENT_UPDATE:
    case AST_STATEMENT_DELETE:
    case AST_STATEMENT_MERGE:
    case AST_STATEMENT_CREATE_TABLE: run_without_rows(run); break;
    case AST_STATEMENT_CREATE_VIEW:
        if (ast->create_view.is_materialized)
            run_without_rows(run);
        else
            dispatch_run(run);
        break;
    case AST_STATEMENT_LOAD: load_partition(run, transfer_table(run, &ast->transfer), &ast->transfer); break;
    case AST_STATEMENT_EXPORT: check_names(run, ast->transfer.table, ast->transfer.partition); break;
    case AST_STATEMENT_MSCK: check_names(run, ast->table.name, ast->table.partition); break;
    case AST_STATEMENT_ALTER: dry_run_alter(run, &ast->alter); break;
    case AST_STATEMENT_TRUNCATE: dry_run_on_table(run, ast->table.name, ast->table.partition); break;
    case AST_STATEMENT_SHOW: dry_run_on_table(run, ast->show.table, ast->show.partition); break;
    case AST_STATEMENT_USE:
    case AST_STATEMENT_CREATE_DATABASE:
    case AST_STATEMENT_ALTER_DATABASE:
    case AST_STATEMENT_DROP_DATABASE:
    case AST_STATEMENT_DROP:
    case AST_STATEMENT_CREATE_MACRO:
    case AST_STATEMENT_DROP_MACRO:
    case AST_STATEMENT_CREATE_FUNCTION:
    case AST_STATEMENT_DROP_FUNCTION:
    case AST_STATEMENT_NO_EFFECT:
    case AST_STATEMENT_TRANSACTION:
    case AST_STATEMENT_UNSUPPORTED: dispatch_run(run); break;
    }
}
