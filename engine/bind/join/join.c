#include "engine/bind/join/join.h"

#include "engine/bind/expr/expr.h"
#include "engine/bind/from.h"
#include "engine/bind/join/on_checks.h"
#include "engine/bind/join/unique_join.h"
#include "engine/bind/join/using.h"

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

static void refuse_lateral_view(const AstTableRef *side) {
    if (side->kind == AST_TABLE_LATERAL_VIEW)
        fail_at(side->lateral.span, ERROR_INVALID,
                "Hive cannot join a LATERAL VIEW" HINT "put the table and its lateral view in a subquery");
}

Relation bind_join(Binder *binder, const AstJoin *ast) {
    if (ast->is_unique)
        return bind_unique_join(binder, ast);
    Arena *arena = binder->arena;
    refuse_lateral_view(ast->left);
    refuse_lateral_view(ast->right);
    Relation left = bind_from(binder, ast->left), right = bind_from(binder, ast->right);
    left.scope->using_keys = (ScopeEntryList){0};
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
        joined = join_using(binder, ast, join, left.scope, right.scope, both);
    } else {
        ExprContext context = {.binder = binder, .clause = "ON", .scope = both, .place = PLACE_ON};
        join->join.condition = bind_condition(&context, ast->on.expr);
    }
    on_check(binder, join);
    return hides_right ? (Relation){join, left.scope} : joined;
}
