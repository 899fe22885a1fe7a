#include "engine/bind/bind.h"

#include "engine/bind/calcite.h"
#include "engine/bind/expr/epochs.h"
#include "engine/bind/expr/expr.h"
#include "engine/bind/expr/raw_values.h"
#include "engine/bind/fetched.h"
#include "engine/bind/query.h"
#include "engine/bind/strict.h"
#include "engine/bind/view_text.h"
#include "engine/bind/write/changes.h"
#include "engine/bind/write/insert.h"
#include "engine/plan/validate.h"
#include "storage/catalog.h"

BoundStatement *bound_replace_plans(Arena *arena, const BoundStatement *bound, PlanReplacer *replace,
                                    const Environment *environment) {
    BoundStatement *copy = arena_copy(arena, bound, sizeof *bound);
    if (bound->query)
        copy->query = replace(arena, environment, bound->query);
    copy->writes.items = arena_copy(arena, bound->writes.items, bound->writes.count * sizeof(BoundWrite));
    LIST_EACH (write, copy->writes)
        write->plan = replace(arena, environment, write->plan);
    return copy;
}

static void bind_view_query(Binder *binder, BoundStatement *bound, const AstQuery *query) {
    binder->view_source = query->span.source;
    binder->makes_columns = true;
    bound->query = plan_validated(binder->arena, bind_query(binder, query), "the binder");
    bound->view_text = view_text_finish(binder, query->span);
}

// Hive then never looks at the query, whose tables may be long gone.
static bool is_already_created(const Environment *environment, const AstCreateTable *ast) {
    const char *database = ast->name.database.text ? ast->name.database.text : environment->database;
    return ast->if_not_exists &&
           catalog_has_table(environment->warehouse, database, ast->name.name.text, ast->is_temporary);
}

static const AstTableRef *shared_source_of(const AstStatement *ast) {
    const AstQuery *first = ast->insert.targets.items[0].query;
    return ast->insert.targets.count > 1 && first->kind == AST_QUERY_SELECT ? first->select->from : NULL;
}

// Hive 2.3 notes INTO for a table, and not for one insert.
static void mix_modes(const Binder *binder, BoundStatement *bound) {
    LIST_EACH (write, bound->writes)
        LIST_EACH (other, bound->writes)
            if (write->kind == WRITE_OVERWRITE && other->kind == WRITE_APPEND && write->table == other->table &&
                behaves_at(&binder->environment->behaviours, BEHAVIOUR_INTO_SPREADS_TO_OVERWRITE, write->span)) {
                write->kind = WRITE_APPEND;
                warn_at(binder->environment->reporter, write->span, "overwrite-appends",
                        "this keeps the old rows, since another insert of the statement goes INTO %s" DETAIL
                        "Hive 2.3 takes INTO for all the partitions of a table" HINT "write two statements",
                        write->table->name);
            }
}

static void bind_queries(Binder *binder, BoundStatement *bound, const AstStatement *ast) {
    Arena *arena = binder->arena;
    switch (ast->kind) {
    case AST_STATEMENT_QUERY: bound->query = bind_query(binder, ast->query); break;
    case AST_STATEMENT_INSERT:
        binder->shared_source = shared_source_of(ast);
        binder->inserts = ast->insert.targets.count == 1;
        LIST_EACH (target, ast->insert.targets)
            LIST_PUSH(arena, bound->writes, bind_insert(binder, target));
        mix_modes(binder, bound);
        break;
    case AST_STATEMENT_UPDATE:
    case AST_STATEMENT_DELETE: LIST_PUSH(arena, bound->writes, bind_update(binder, ast->span, &ast->update)); break;
    case AST_STATEMENT_MERGE: LIST_PUSH(arena, bound->writes, bind_merge(binder, ast->span, &ast->merge)); break;
    case AST_STATEMENT_EXPLAIN: bind_queries(binder, bound, ast->explain.statement); break;
    case AST_STATEMENT_CREATE_TABLE:
        bound->depends_on_existence = ast->create_table.query && ast->create_table.if_not_exists;
        binder->makes_columns = true;
        if (ast->create_table.query && !is_already_created(binder->environment, &ast->create_table))
            bound->query = bind_query(binder, ast->create_table.query);
        break;
    case AST_STATEMENT_CREATE_VIEW:
        if (ast->create_view.must_exist)
            calcite_hinder(binder, BEHAVIOUR_CALCITE_IN_ALTER_VIEW);
        bind_view_query(binder, bound, ast->create_view.query);
        break;
    case AST_STATEMENT_LOAD:
    case AST_STATEMENT_EXPORT:
    case AST_STATEMENT_IMPORT:
    case AST_STATEMENT_USE:
    case AST_STATEMENT_CREATE_DATABASE:
    case AST_STATEMENT_ALTER_DATABASE:
    case AST_STATEMENT_DROP_DATABASE:
    case AST_STATEMENT_ALTER:
    case AST_STATEMENT_DROP:
    case AST_STATEMENT_TRUNCATE:
    case AST_STATEMENT_MSCK:
    case AST_STATEMENT_CREATE_MACRO:
    case AST_STATEMENT_DROP_MACRO:
    case AST_STATEMENT_CREATE_FUNCTION:
    case AST_STATEMENT_DROP_FUNCTION:
    case AST_STATEMENT_SHOW:
    case AST_STATEMENT_NO_EFFECT:
    case AST_STATEMENT_TRANSACTION:
    case AST_STATEMENT_UNSUPPORTED: break;
    }
}

static void check_to_run(Arena *arena, const Environment *environment, const Plan *plan) {
    strict_check(arena, environment, plan);
    raw_values_check(arena, environment, plan);
}

const BoundStatement *bind_statement(Arena *arena, const Environment *environment, const AstStatement *statement) {
    BoundStatement *bound = MAKE(arena, BoundStatement, .ast = statement);
    Binder *binder = binder_new(arena, environment);
    bind_queries(binder, bound, statement);
    if (binder->unselected_distinct.source)
        binder_require(binder, BEHAVIOUR_DISTINCT_ONLY_IN_HAVING, binder->unselected_distinct);
    calcite_check_statement(binder);
    epochs_warn(binder);
    if (statement->kind == AST_STATEMENT_QUERY) {
        bound->printed_types = fetched_types(binder, bound->query);
        bound->passes_through_text = fetched_through_text(binder, bound->query);
        bound->shows_spelling = fetched_shows_spelling(binder, bound->query);
    }
    bound->reads_clock = binder->reads_clock;
    if (bound->query && !bound->view_text)
        check_to_run(arena, environment, bound->query);
    LIST_EACH (write, bound->writes)
        if (write->kind != WRITE_CHANGES)
            check_to_run(arena, environment, write->plan);
    return bound;
}

const Expr *bind_row_expr(Arena *arena, const Environment *environment, const AstExpr *expr, ColumnList columns) {
    Scope *scope = NEW(arena, Scope);
    LIST_EACH (column, columns) {
        const char *table = (*column)->qualifier;
        if (table && !scope_has_table(scope, table))
            scope_add_table(arena, scope, table, expr->span);
        scope_add(arena, scope, (ScopeEntry){table, (*column)->name, *column, VISIBLE});
    }
    ExprContext context = {.binder = binder_new(arena, environment), .clause = "this expression", .scope = scope};
    return bind_expr(&context, expr);
}

FieldList bind_result_fields(Arena *arena, const Environment *environment, const Plan *query) {
    FieldList fields = plan_fields(arena, query);
    if (environment_flag(environment, "hive.resultset.use.unique.column.names"))
        for (size_t i = 0; i < fields.count; i++)
            if (query->columns.items[i]->qualifier)
                fields.items[i].name =
                    string_format(arena, "%s.%s", query->columns.items[i]->qualifier, fields.items[i].name);
    return fields;
}
