// Hands each kind of statement to the file that carries it out.
#include "engine/statements/dispatch.h"

#include "engine/exec/exec.h"
#include "engine/optimize/rewrite.h"
#include "engine/statements/ddl.h"
#include "engine/statements/explain.h"
#include "engine/statements/transaction_control.h"
#include "engine/statements/write.h"
#include "storage/formats/text/delimited.h"

bool dispatch_writes(const AstStatement *statement) {
    switch (statement->kind) {
    case AST_STATEMENT_QUERY:
    case AST_STATEMENT_EXPLAIN:
    case AST_STATEMENT_USE:
    case AST_STATEMENT_CREATE_MACRO:
    case AST_STATEMENT_DROP_MACRO:
    case AST_STATEMENT_CREATE_FUNCTION:
    case AST_STATEMENT_DROP_FUNCTION:
    case AST_STATEMENT_SHOW:
    case AST_STATEMENT_NO_EFFECT:
    case AST_STATEMENT_TRANSACTION:
    case AST_STATEMENT_UNSUPPORTED: return false;
    case AST_STATEMENT_MSCK: return statement->table.repairs;
    case AST_STATEMENT_INSERT:
    case AST_STATEMENT_UPDATE:
    case AST_STATEMENT_DELETE:
    case AST_STATEMENT_MERGE:
    case AST_STATEMENT_LOAD:
    case AST_STATEMENT_EXPORT:
    case AST_STATEMENT_IMPORT:
    case AST_STATEMENT_CREATE_DATABASE:
    case AST_STATEMENT_ALTER_DATABASE:
    case AST_STATEMENT_DROP_DATABASE:
    case AST_STATEMENT_CREATE_TABLE:
    case AST_STATEMENT_CREATE_VIEW:
    case AST_STATEMENT_ALTER:
    case AST_STATEMENT_DROP:
    case AST_STATEMENT_TRUNCATE: break;
    }
    return true;
}

const BoundStatement *dispatch_rewrite(Arena *arena, const Environment *environment, const BoundStatement *bound) {
    BoundStatement *copy = arena_copy(arena, bound, sizeof *bound);
    if (bound->query)
        copy->query = plan_rewrite(arena, environment, bound->query);
    PlanList plans = {0};
    LIST_EACH (write, bound->writes)
        LIST_PUSH(arena, plans, write->plan);
    plans_rewrite(arena, environment, plans);
    copy->writes.items = arena_copy(arena, bound->writes.items, bound->writes.count * sizeof(BoundWrite));
    for (size_t i = 0; i < plans.count; i++)
        copy->writes.items[i].plan = plans.items[i];
    return copy;
}

// A view and EXPLAIN need the plans as they were bound.
const BoundStatement *dispatch_optimize(Arena *arena, const Environment *environment, const BoundStatement *bound) {
    AstStatementKind kind = bound->ast->kind;
    if (kind == AST_STATEMENT_CREATE_VIEW || kind == AST_STATEMENT_EXPLAIN)
        return bound;
    BoundStatement adapted = *bound;
    if (kind == AST_STATEMENT_QUERY && environment->options.adapt_query)
        adapted.query = environment->options.adapt_query(arena, bound->query);
    return dispatch_rewrite(arena, environment, &adapted);
}

static void run_query(const StatementRun *run) {
    FieldList fields = bind_result_fields(run->arena, run->environment, run->bound->query);
    BatchSink sink = run->result.begin(run->result.context, fields);
    exec_run_for_client(run->arena, run->environment, run->bound->query,
                        run->bound->passes_through_text ? delimited_result_sink(run->arena, sink) : sink);
}

void dispatch_run(const StatementRun *run) {
    const AstStatement *ast = run->bound->ast;
    if (dispatch_writes(ast))
        transaction_require_none(run->environment);
    switch (ast->kind) {
    case AST_STATEMENT_QUERY: run_query(run); break;
    case AST_STATEMENT_INSERT:
    case AST_STATEMENT_UPDATE:
    case AST_STATEMENT_DELETE:
    case AST_STATEMENT_MERGE: write_run(run); break;
    case AST_STATEMENT_LOAD: load_run(run, &ast->transfer); break;
    case AST_STATEMENT_EXPORT: export_run(run, &ast->transfer); break;
    case AST_STATEMENT_IMPORT: import_run(run, &ast->transfer); break;
    case AST_STATEMENT_EXPLAIN: statement_explain(run); break;
    case AST_STATEMENT_USE: database_use(run, &ast->database); break;
    case AST_STATEMENT_CREATE_DATABASE: database_create(run, &ast->database); break;
    case AST_STATEMENT_ALTER_DATABASE: database_alter(run, &ast->database); break;
    case AST_STATEMENT_DROP_DATABASE: database_drop(run, &ast->database); break;
    case AST_STATEMENT_CREATE_TABLE: create_table_run(run, &ast->create_table); break;
    case AST_STATEMENT_CREATE_VIEW: view_create(run, &ast->create_view); break;
    case AST_STATEMENT_ALTER: alter_run(run, &ast->alter); break;
    case AST_STATEMENT_DROP: drop_run(run, &ast->table); break;
    case AST_STATEMENT_TRUNCATE: truncate_run(run, &ast->table); break;
    case AST_STATEMENT_MSCK: msck_run(run, &ast->table); break;
    case AST_STATEMENT_CREATE_MACRO: macro_create(run, &ast->routine); break;
    case AST_STATEMENT_DROP_MACRO: macro_drop(run, &ast->routine); break;
    case AST_STATEMENT_CREATE_FUNCTION: java_function_create(run, &ast->routine); break;
    case AST_STATEMENT_DROP_FUNCTION: java_function_drop(run, &ast->routine); break;
    case AST_STATEMENT_SHOW: show_run(run, &ast->show); break;
    case AST_STATEMENT_NO_EFFECT: no_effect_run(run, &ast->table); break;
    case AST_STATEMENT_TRANSACTION: transaction_control_run(run->environment, ast); break;
    case AST_STATEMENT_UNSUPPORTED:
        fail_at(ast->unsupported.span, ERROR_UNSUPPORTED, "%s is not supported" HINT "%s", ast->unsupported.feature,
                ast->unsupported.remedy);
    }
}
