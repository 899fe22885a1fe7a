#include "engine/bind/join/using.h"

#include "engine/bind/calcite.h"
#include "engine/bind/expr/typed.h"

// Hive takes the column of the last table that has one, where the standard takes what an earlier USING made of them.
static const ScopeEntry *using_column(Binder *binder, const Scope *side, const AstName *name) {
    const IndexList *namesakes = text_map_get(&side->by_name, text_of(name->text));
    if (!namesakes)
        scope_fail_unknown(binder->arena, side, NULL, name);
    const ScopeEntry *first = &side->entries.items[namesakes->items[0]];
    if (first->visibility == VISIBLE_AS_MERGED &&
        environment_behaves(binder->environment, BEHAVIOUR_MERGED_USING_COLUMNS))
        return first;
    return scope_find(side, side->entries.items[LIST_LAST(*namesakes)].table, name);
}

// Whether an outer join may have left this column NULL, beside a value in another of its name.
static bool is_optional_namesake(const Plan *left, const Scope *scope, const ScopeEntry *entry) {
    const IndexList *namesakes = text_map_get(&scope->by_name, text_of(entry->name));
    if (entry->visibility == VISIBLE_AS_MERGED || namesakes->count == 1 || left->kind != PLAN_JOIN)
        return false;
    return left->join.kind == JOIN_LEFT || left->join.kind == JOIN_FULL;
}

// Adds the equality for one name, and returns the column that stands for both sides.
static ScopeEntry join_on_name(Binder *binder, const AstName *name, const ScopeEntry *ours, const ScopeEntry *theirs,
                               Plan *join, Plan *merging, ExprList *equalities) {
    Arena *arena = binder->arena;
    ExprList pair = EXPRS(expr_column(arena, name->span, ours->column), expr_column(arena, name->span, theirs->column));
    LIST_PUSH(arena, *equalities, typed_call(binder, name->span, "=", pair));
    if (join->join.kind != JOIN_FULL || !environment_behaves(binder->environment, BEHAVIOUR_MERGED_USING_COLUMNS))
        return join->join.kind == JOIN_RIGHT ? *theirs : *ours;
    const Column *either = plan_compute(arena, merging, name->text, typed_coalesce(binder, name->span, pair));
    return (ScopeEntry){NULL, name->text, either, VISIBLE};
}

Relation join_using(Binder *binder, const AstJoin *ast, Plan *join, const Scope *left, const Scope *right,
                    const Scope *both) {
    Arena *arena = binder->arena;
    calcite_require(binder, "USING", ast->span);
    if (ast->left->kind == AST_TABLE_JOIN)
        binder_require(binder, BEHAVIOUR_USING_AFTER_JOIN, ast->span);
    if (join->join.kind == JOIN_SEMI)
        binder_require(binder, BEHAVIOUR_SEMI_JOIN_USING, ast->span);
    Plan *merging = plan_new(arena, PLAN_PROJECT, ast->span, join);
    Scope *scope = MAKE(arena, Scope, .tables = both->tables);
    ExprList equalities = {0};
    LIST_EACH (name, ast->using_columns) {
        const ScopeEntry *ours = using_column(binder, left, name), *theirs = using_column(binder, right, name);
        if (is_optional_namesake(join->inputs.items[0], left, ours))
            warn_at(binder->environment->reporter, name->span, "using-last-table",
                    "this joins on %s.%s, which is NULL where the outer join before it found no partner" HINT
                    "write ON, and name the table",
                    ours->table, name->text);
        ScopeEntry key = join_on_name(binder, name, ours, theirs, join, merging, &equalities);
        key.visibility = VISIBLE_AS_MERGED;
        scope_add(arena, scope, key);
        LIST_PUSH(arena, scope->using_keys, key);
    }
    LIST_EACH (entry, both->entries) {
        ScopeEntry kept = *entry;
        bool is_key = scope_using_key(scope, entry->name);
        if (is_key && entry->visibility == VISIBLE_AS_MERGED)
            continue;
        kept.visibility = is_key ? VISIBLE_IF_QUALIFIED : entry->visibility;
        scope_add(arena, scope, kept);
    }
    join->join.condition = expr_and(arena, equalities);
    return (Relation){merging->project.computed.count ? merging : join, scope};
}
