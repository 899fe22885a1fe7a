#include "engine/bind/join/unique_join.h"

#include "engine/bind/expr/expr.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/from.h"

// One table, or several that are joined already.
typedef struct Side {
    Relation rows;
    ExprList keys;
    ExprList preserved; // for each PRESERVE table: true where it has a row, and else NULL
} Side;

static bool preserves(const AstTableRef *ast) {
    return ast->kind == AST_TABLE_JOIN ? preserves(ast->join.left) || preserves(ast->join.right)
                                       : ast->table.is_preserved;
}

static Side bind_table_side(Binder *binder, const AstTableRef *ast) {
    Arena *arena = binder->arena;
    Side side = {.rows = bind_from(binder, ast)};
    side.keys = bind_exprs(&(ExprContext){binder, "UNIQUEJOIN", .scope = side.rows.scope}, ast->table.unique_keys);
    if (ast->table.is_preserved) {
        Plan *marked = plan_new(arena, PLAN_PROJECT, ast->span, side.rows.plan);
        const Column *mark = plan_compute(arena, marked, "preserved", typed_boolean(binder, ast->span, true));
        LIST_PUSH(arena, side.preserved, expr_column(arena, ast->span, mark));
        side.rows.plan = marked;
    }
    return side;
}

static Side bind_sides(Binder *binder, const AstJoin *ast, JoinKind kind) {
    Arena *arena = binder->arena;
    Side left = ast->left->kind == AST_TABLE_JOIN ? bind_sides(binder, &ast->left->join, kind)
                                                  : bind_table_side(binder, ast->left);
    Side right = bind_table_side(binder, ast->right);
    if (left.keys.count != right.keys.count)
        fail_at(ast->right->span, ERROR_COLUMN_COUNT, "this table has %zu keys, but the first has %zu",
                right.keys.count, left.keys.count);
    ExprList equalities = {0};
    for (size_t i = 0; i < left.keys.count; i++) {
        const Expr *equal = typed_call(binder, ast->span, "=", EXPRS(left.keys.items[i], right.keys.items[i]));
        LIST_PUSH(arena, equalities, equal);
        if (expr_operator(equal) == OPERATOR_EQUAL) // whose operands are converted
            left.keys.items[i] = binder_reuse(binder, ast->span, typed_coalesce(binder, ast->span, equal->arguments));
    }
    Plan *join = plan_join(arena, kind, ast->span, left.rows.plan, right.rows.plan);
    join->join.condition = expr_and(arena, equalities);
    left.rows.plan = join;
    scope_add_all(arena, left.rows.scope, right.rows.scope, ast->right->span);
    LIST_PUSH_ALL(arena, left.preserved, right.preserved);
    return left;
}

Relation bind_unique_join(Binder *binder, const AstJoin *ast) {
    Side all = bind_sides(binder, ast, preserves(ast->left) || preserves(ast->right) ? JOIN_FULL : JOIN_INNER);
    if (all.preserved.count)
        all.rows.plan =
            plan_filter(binder->arena, all.rows.plan, EXPRS(typed_coalesce(binder, ast->span, all.preserved)));
    return all.rows;
}
