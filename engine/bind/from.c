#include "engine/bind/from.h"

#include "engine/bind/calcite.h"
#include "engine/bind/expr/call.h"
#include "engine/bind/expr/macro.h"
#include "engine/bind/join/join.h"
#include "engine/bind/query.h"
#include "engine/bind/table.h"

Plan *from_generate(Arena *arena, Span span, const Plan *input, const Call *call, ExprList arguments,
                    AstNameList names) {
    FieldList fields = call->type->fields;
    if (names.count && names.count != fields.count)
        fail_at(names.items[0].span, ERROR_COLUMN_COUNT, "%s makes %zu columns here, but AS names %zu",
                call->function->name, fields.count, names.count);
    Plan *generate = plan_new(arena, PLAN_GENERATE, span, input);
    generate->generate = (GeneratePlan){.call = call, .arguments = arguments};
    for (size_t i = 0; i < fields.count; i++) {
        const char *name = names.count ? names.items[i].text : string_lower(arena, text_of(fields.items[i].name));
        LIST_PUSH(arena, generate->generate.made, column_new(arena, name, fields.items[i].type));
        LIST_PUSH(arena, generate->columns, LIST_LAST(generate->generate.made));
    }
    return generate;
}

static Relation bind_lateral_view(Binder *binder, const AstTableRef *ast) {
    Arena *arena = binder->arena;
    Relation input = bind_from(binder, ast->lateral.input);
    const AstExpr *ast_call = ast->lateral.call;
    if (!call_makes_rows(binder, ast_call)) {
        if (ast_call->kind == AST_EXPR_CALL && !macro_find(binder->environment, ast_call->call.name.text))
            call_function(binder, &ast_call->call.name);
        fail_at(ast_call->span, ERROR_INVALID, "LATERAL VIEW needs a table function, such as explode");
    }
    ExprContext context = {.binder = binder, .clause = "LATERAL VIEW", .scope = input.scope};
    ExprList arguments;
    const Call *call = call_bind_table_function(&context, ast_call, &arguments);
    if (ast->lateral.is_outer)
        calcite_hinder(binder, BEHAVIOUR_CALCITE_WITH_ANY_FORM);
    else if (!string_equal(call->function->name, "inline") || ast_call->call.arguments.items[0]->kind != AST_EXPR_CALL)
        calcite_hinder(binder, BEHAVIOUR_CALCITE_WITH_LATERAL_VIEW);
    Plan *generate = from_generate(arena, ast->lateral.span, input.plan, call, arguments, ast->columns);
    generate->generate.is_outer = ast->lateral.is_outer;
    // Hive lets several lateral views share an alias.
    if (!scope_has_table(input.scope, ast->alias.text))
        scope_add_table(arena, input.scope, ast->alias.text, ast->alias.span);
    LIST_EACH (column, generate->generate.made)
        scope_add(arena, input.scope, (ScopeEntry){ast->alias.text, (*column)->name, *column, VISIBLE});
    return (Relation){generate, input.scope};
}

static Relation bind_derived_table(Binder *binder, const AstTableRef *ast) {
    bool is_shown_whole = ast == binder->shown_whole;
    Surroundings saved = binder->surroundings;
    binder->surroundings.is_in_from = true;
    const Plan *plan = bind_query(binder, ast->query);
    binder->surroundings = saved;
    plan = query_name(binder, ast->span, plan, (NamedPlan){NAMED_SUBQUERY, ast->alias.text, .alias = ast->alias.text},
                      ast->columns);
    return query_relation(binder, ast->span, plan, ast->alias.text, is_shown_whole);
}

static Relation one_empty_row(Arena *arena) {
    Plan *values = plan_new(arena, PLAN_VALUES, (Span){0}, NULL);
    LIST_PUSH(arena, values->values.rows, (ExprList){0});
    return relation_of(arena, values, NULL);
}

Relation bind_from(Binder *binder, const AstTableRef *ast) {
    if (!ast)
        return one_empty_row(binder->arena);
    binder_enter(binder, ast->span);
    Relation relation = {0};
    switch (ast->kind) {
    case AST_TABLE_NAMED: relation = bind_named_table(binder, ast); break;
    case AST_TABLE_SUBQUERY: relation = bind_derived_table(binder, ast); break;
    case AST_TABLE_JOIN: relation = bind_join(binder, &ast->join); break;
    case AST_TABLE_LATERAL_VIEW: relation = bind_lateral_view(binder, ast); break;
    }
    binder_leave(binder);
    if (ast == binder->shared_source && !relation.plan->definition) {
        Plan *source = plan_copy(binder->arena, relation.plan);
        source->definition = ast;
        relation.plan = source;
    }
    return relation;
}
