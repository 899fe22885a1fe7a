#include "engine/bind/from.h"

#include "engine/bind/calcite.h"
#include "engine/bind/expr/call.h"
#include "engine/bind/expr/macro.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/query.h"
#include "engine/bind/table.h"
#include "engine/bind/unique_join.h"

static JoinKind join_kind(AstJoinKind kind) {
    switch (kind) {
    case AST_JOIN_INNER:
    case AST_JOIN_CROSS: break;
    case AST_JOIN_LEFT: return JOIN_LEFT;
    case AST_JOIN_RIGHT: return JOIN_RIGHT;
    case AST_JOIN_FULL: return JOIN_FULL;
    case AST_JOIN_SEMI: return JOIN_SEMI;
    case AST_JOIN_ANTI: return JOIN_ANTI;
    }
    return JOIN_INNER;
}

static const ScopeEntry *using_column(Binder *binder, const Scope *side, const AstName *name) {
    const ScopeEntry *entry = scope_find(side, NULL, name);
    if (!entry)
        scope_fail_unknown(binder->arena, side, NULL, name);
    return entry;
}

// USING joins on columns of one name, which `*` then shows once, and first.
static Relation join_using(Binder *binder, const AstJoin *ast, Plan *join, Relation left, Relation right,
                           const Scope *both) {
    Arena *arena = binder->arena;
    Plan *merging = plan_new(arena, PLAN_PROJECT, ast->span, join);
    Scope *scope = MAKE(arena, Scope, .tables = both->tables);
    ExprList equalities = {0};
    ColumnMap merged = {0};
    LIST_EACH (name, ast->using_columns) {
        const Column *ours = using_column(binder, left.scope, name)->column,
                     *theirs = using_column(binder, right.scope, name)->column;
        ExprList pair = EXPRS(expr_column(arena, name->span, ours), expr_column(arena, name->span, theirs));
        LIST_PUSH(arena, equalities, typed_call(binder, name->span, "=", pair));
        const Column *leading = join->join.kind == JOIN_RIGHT ? theirs : ours, *shown = leading;
        if (join->join.kind == JOIN_FULL && environment_behaves(binder->environment, BEHAVIOUR_MERGED_USING_COLUMNS))
            shown = plan_compute(arena, merging, name->text, typed_coalesce(binder, name->span, pair));
        scope_add(arena, scope, (ScopeEntry){NULL, name->text, shown, VISIBLE_AS_MERGED});
        column_map_put(arena, &merged, ours, leading);
        column_map_put(arena, &merged, theirs, leading);
    }
    LIST_EACH (entry, both->entries) {
        ScopeEntry kept = *entry;
        const Column *leading = column_map_get(&merged, entry->column);
        if (leading)
            kept.visibility = leading == entry->column ? VISIBLE_IF_QUALIFIED : VISIBLE_IF_SPELLED;
        scope_add(arena, scope, kept);
    }
    join->join.condition = expr_and(arena, equalities);
    return (Relation){merging->project.computed.count ? merging : join, scope};
}

static void refuse_lateral_view(const AstTableRef *side) {
    if (side->kind == AST_TABLE_LATERAL_VIEW)
        fail_at(side->lateral.span, ERROR_INVALID,
                "Hive cannot join a LATERAL VIEW" HINT "put the table and its lateral view in a subquery");
}

static void check_semi_join(const Binder *binder, const Plan *join) {
    Arena *arena = binder->arena;
    ColumnMap left = column_map_of(arena, join->inputs.items[0]->columns);
    ColumnMap right = column_map_of(arena, join->inputs.items[1]->columns);
    ExprList parts = {0};
    expr_split_and(arena, join->join.condition, &parts);
    LIST_EACH (part, parts) {
        Operator op = expr_operator(*part);
        if (operator_compares(op) && op != OPERATOR_EQUAL && op != OPERATOR_NULL_SAFE_EQUAL &&
            expr_uses_any(*part, &left) && expr_uses_any(*part, &right))
            binder_require(binder, BEHAVIOUR_SEMI_JOIN_INEQUALITY, (*part)->span);
    }
}

static Relation bind_join(Binder *binder, const AstJoin *ast) {
    Arena *arena = binder->arena;
    refuse_lateral_view(ast->left);
    refuse_lateral_view(ast->right);
    Relation left = bind_from(binder, ast->left), right = bind_from(binder, ast->right);
    Plan *join = plan_join(arena, join_kind(ast->kind), ast->span, left.plan, right.plan);
    bool hides_right = join->join.kind == JOIN_SEMI || join->join.kind == JOIN_ANTI;
    Scope *both = left.scope;
    if (hides_right || ast->using_columns.count) {
        both = NEW(arena, Scope);
        scope_add_all(arena, both, left.scope, ast->left->span);
    }
    scope_add_all(arena, both, right.scope, ast->right->span);
    Relation joined = {join, both};
    if (ast->using_columns.count) {
        calcite_require(binder, "USING", ast->span);
        joined = join_using(binder, ast, join, left, right, both);
    } else {
        ExprContext context = {.binder = binder, .clause = "ON", .scope = both, .place = PLACE_ON};
        join->join.condition = bind_condition(&context, ast->on.expr);
    }
    if (join->join.kind == JOIN_SEMI)
        check_semi_join(binder, join);
    return hides_right ? (Relation){join, left.scope} : joined;
}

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
    case AST_TABLE_JOIN: relation = (ast->join.is_unique ? bind_unique_join : bind_join)(binder, &ast->join); break;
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
