#include "engine/bind/write/changes.h"

#include "engine/bind/bind.h"
#include "engine/bind/default_partition.h"
#include "engine/bind/expr/subquery.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/expr/window.h"
#include "engine/bind/from.h"
#include "engine/bind/query.h"
#include "engine/bind/table.h"
#include "engine/bind/write/target.h"
#include "engine/functions/syntax.h"
#include "engine/plan/conditions.h"

typedef struct Changes {
    Binder *binder;
    Span span;
    Target target;
    Relation old;
    ColumnList place;      // where each old row is stored
    ExprList choices;      // conditions and RowChanges in turn; the first that holds decides
    const Expr **updated;  // for each column, its new value or NULL
    const Expr **inserted; // for each column; NULL if nothing is inserted
    Subqueries subqueries;
} Changes;

static void scan_place(Changes *changes) {
    static const struct {
        VirtualColumn column;
        const char *name;
        const Type *type;
    } parts[] = {{VIRTUAL_ROW_FILE, "(file)", &type_string}, {VIRTUAL_ROW_OFFSET, "(offset)", &type_bigint}};
    Arena *arena = changes->binder->arena;
    Plan *scan = plan_copy(arena, changes->old.plan);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const Column *column = column_new(arena, parts[i].name, parts[i].type);
        LIST_PUSH(arena, changes->place, column);
        LIST_PUSH(arena, scan->columns, column);
        LIST_PUSH(arena, scan->scan.read, column);
        LIST_PUSH(arena, scan->scan.indexes, table_width(scan->scan.table) + parts[i].column);
    }
    changes->old.plan = scan;
}

static Changes open_changes(Binder *binder, Span span, const AstTableRef *ast) {
    Changes changes = {.binder = binder, .span = span, .target = target_find(binder, &ast->table.name, false)};
    const Table *table = changes.target.table = table_to_change(binder, changes.target.table);
    if (table->kind == TABLE_EXTERNAL)
        fail_at(ast->span, ERROR_INVALID, "%s is external, so Hive cannot change its rows" HINT "use INSERT OVERWRITE",
                table->name);
    if (!table_is_transactional(table))
        binder_require(binder, BEHAVIOUR_CHANGES_TO_PLAIN_TABLES, ast->span);
    else if (table_is_insert_only(table))
        binder_require(binder, BEHAVIOUR_CHANGES_TO_INSERT_ONLY, ast->span);
    changes.old = table_scan(binder, ast->span, table, ast->alias.text ? ast->alias.text : table->name);
    scan_place(&changes);
    changes.updated = NEW_ARRAY(binder->arena, const Expr *, table_width(table));
    return changes;
}

static const Expr *change_constant(const Changes *changes, RowChange change) {
    return typed_integer(changes->binder, changes->span, &type_int, change);
}

static void add_choice(Changes *changes, const Expr *condition, RowChange change) {
    LIST_PUSH(changes->binder->arena, changes->choices, condition);
    LIST_PUSH(changes->binder->arena, changes->choices, change_constant(changes, change));
}

static void bind_assignments(Changes *changes, const ExprContext *context, AstAssignmentList assignments) {
    const Table *table = changes->target.table;
    LIST_EACH (assignment, assignments) {
        size_t column = target_column(changes->binder->arena, &changes->target, &assignment->column);
        bool places_row = column >= table->columns.count;
        LIST_EACH (bucket_column, table->storage.bucket_columns)
            places_row |= string_equal(*bucket_column, assignment->column.text);
        if (places_row)
            fail_at(assignment->column.span, ERROR_INVALID,
                    "Hive cannot update a partition or bucket column" HINT "delete the row, and insert it anew");
        changes->updated[column] = target_bind_value(context, &changes->target, column, assignment->value);
    }
}

static const Expr *is_change(const Changes *changes, const Expr *change, RowChange wanted) {
    return typed_call(changes->binder, changes->span, "=", EXPRS(change, change_constant(changes, wanted)));
}

static const Expr *new_value(const Changes *changes, const Expr *change, size_t column) {
    Binder *binder = changes->binder;
    const Expr *value = expr_column(binder->arena, changes->span, changes->old.scope->entries.items[column].column);
    if (changes->updated[column])
        value = typed_case(binder, changes->span,
                           EXPRS(is_change(changes, change, ROW_UPDATED), changes->updated[column], value));
    if (changes->inserted)
        value = typed_case(binder, changes->span,
                           EXPRS(is_change(changes, change, ROW_INSERTED), changes->inserted[column], value));
    return value;
}

// A row for which no choice holds is no row of the table, and is dropped.
static BoundWrite close_changes(Changes *changes, const Plan *rows) {
    Binder *binder = changes->binder;
    Arena *arena = binder->arena;
    Span span = changes->span;
    const Table *table = changes->target.table;
    Plan *decided = plan_new(arena, PLAN_PROJECT, span, subqueries_apply(binder, &changes->subqueries, NULL, rows));
    const Expr *change =
        expr_column(arena, span, plan_compute(arena, decided, "change", typed_case(binder, span, changes->choices)));
    Plan *project = plan_project(
        arena, span, plan_filter(arena, decided, EXPRS(typed_call(binder, span, "isnotnull", EXPRS(change)))));
    for (size_t column = 0; column < table_width(table); column++)
        plan_compute(arena, project, table_field(table, column)->name, new_value(changes, change, column));
    LIST_PUSH_ALL(arena, project->columns, changes->place);
    change = expr_column(arena, span, plan_compute(arena, project, "(change)", change));
    // Rewrites take this down to the scan, which then converts no more of a kept row than the choices read.
    const Expr *differs = typed_call(binder, span, "!=", EXPRS(change, change_constant(changes, ROW_KEPT)));
    const Plan *plan = target_enforce_constraints(binder, &changes->target, plan_filter(arena, project, EXPRS(differs)),
                                                  is_change(changes, change, ROW_DELETED));
    return (BoundWrite){.kind = WRITE_CHANGES, .span = span, .plan = plan, .query = project, .table = table};
}

// Rows that are kept are not written, so a partition that WHERE rules out need not be read.
static const Plan *in_wanted_partitions(const Changes *changes, const Expr *where) {
    Arena *arena = changes->binder->arena;
    const Table *table = changes->target.table;
    ColumnList keys = {0};
    for (size_t i = table->columns.count; i < table_width(table); i++)
        LIST_PUSH(arena, keys, changes->old.scope->entries.items[i].column);
    ColumnMap partition_columns = column_map_of(arena, keys);
    ExprList conditions = {0};
    if (keys.count)
        conditions_add(arena, &conditions, where);
    return plan_filter(arena, changes->old.plan, conditions_take(arena, &conditions, &partition_columns, true));
}

BoundWrite bind_update(Binder *binder, Span span, const AstUpdate *ast) {
    Changes changes = open_changes(binder, span, ast->table);
    ExprContext in_where = {
        .binder = binder, .clause = "WHERE", .scope = changes.old.scope, .subqueries = &changes.subqueries};
    ExprContext in_set = context_in(&in_where, "SET");
    const Expr *always = typed_boolean(binder, span, true);
    const Expr *where = default_partition_prune(binder, bind_condition(&in_where, ast->where.expr), changes.old.plan);
    add_choice(&changes, where ? where : always, ast->assignments.count ? ROW_UPDATED : ROW_DELETED);
    add_choice(&changes, always, ROW_KEPT);
    bind_assignments(&changes, &in_set, ast->assignments);
    return close_changes(&changes, in_wanted_partitions(&changes, where));
}

static void check_merge_clauses(AstMergeClauseList clauses) {
    for (size_t later = 1; later < clauses.count; later++) {
        const AstMergeClause *clause = &clauses.items[later];
        for (size_t earlier = 0; earlier < later; earlier++) {
            const AstMergeClause *before = &clauses.items[earlier];
            if (before->action == clause->action)
                fail_at(clause->span, ERROR_INVALID, "MERGE takes one UPDATE, one DELETE and one INSERT at most");
            if (before->action == AST_MERGE_INSERT)
                fail_at(before->span, ERROR_INVALID, "WHEN NOT MATCHED must come last");
            if (clause->action != AST_MERGE_INSERT && !before->condition)
                fail_at(before->span, ERROR_INVALID, "the first of two WHEN MATCHED clauses needs AND and a condition");
        }
    }
}

static void bind_merged_insert(Changes *changes, const ExprContext *context, const AstMergeClause *clause) {
    Arena *arena = changes->binder->arena;
    size_t width = table_width(changes->target.table);
    IndexList listed = target_columns(arena, &changes->target, clause->columns);
    size_t wanted = listed.count ? listed.count : width;
    if (clause->values.count != wanted)
        fail_at(clause->span, ERROR_COLUMN_COUNT, "this INSERT takes %zu values, but is given %zu", wanted,
                clause->values.count);
    changes->inserted = NEW_ARRAY(arena, const Expr *, width);
    for (size_t i = 0; i < wanted; i++) {
        size_t column = listed.count ? listed.items[i] : i;
        changes->inserted[column] = target_bind_value(context, &changes->target, column, clause->values.items[i]);
    }
    for (size_t column = 0; column < width; column++)
        if (!changes->inserted[column])
            changes->inserted[column] = target_default(changes->binder, &changes->target, column);
}

static void bind_merge_clause(Changes *changes, const ExprContext *context, const AstMergeClause *clause,
                              const Expr *applies) {
    static const RowChange results[] = {
        [AST_MERGE_UPDATE] = ROW_UPDATED, [AST_MERGE_DELETE] = ROW_DELETED, [AST_MERGE_INSERT] = ROW_INSERTED};
    if (clause->condition)
        applies = typed_logic(changes->binder, clause->span, EXPR_AND,
                              EXPRS(applies, bind_condition(context, clause->condition)));
    add_choice(changes, applies, results[clause->action]);
    bind_assignments(changes, context, clause->assignments);
    if (clause->action == AST_MERGE_INSERT)
        bind_merged_insert(changes, context, clause);
}

// A row of the table that several source rows match is joined several times. That is an error if it may change;
// otherwise one copy stays.
static const Plan *keep_one_copy(Binder *binder, const AstMerge *ast, const Plan *joined, ExprList place,
                                 const Expr *is_new) {
    Span span = ast->on.span;
    const Column *copy;
    const Plan *numbered = window_number_rows(binder, span, joined, place, &copy);
    const Expr *is_first = typed_call(
        binder, span, "=", EXPRS(expr_column(binder->arena, span, copy), typed_integer(binder, span, &type_int, 1)));
    const Expr *stays = typed_logic(binder, span, EXPR_OR, EXPRS(is_new, is_first));
    if (ast->clauses.items[0].action != AST_MERGE_INSERT)
        stays = typed_function(binder, span, &cardinality_function,
                               EXPRS(stays, typed_string(binder, span,
                                                         "several rows of the source match one row of the target" HINT
                                                         "make the source unique on the columns of ON")));
    return plan_filter(binder->arena, numbered, EXPRS(stays));
}

BoundWrite bind_merge(Binder *binder, Span span, const AstMerge *ast) {
    Arena *arena = binder->arena;
    if (ast->clauses.count == 0)
        fail_at(span, ERROR_INVALID, "MERGE needs a WHEN clause");
    check_merge_clauses(ast->clauses);
    query_open_ctes(binder, ast->with);
    Changes changes = open_changes(binder, span, ast->target);
    Relation source = bind_from(binder, ast->source);
    Scope *both = NEW(arena, Scope);
    scope_add_all(arena, both, changes.old.scope, ast->target->span);
    scope_add_all(arena, both, source.scope, ast->source->span);

    Plan *marked = plan_new(arena, PLAN_PROJECT, span, source.plan);
    const Expr *in_source =
        expr_column(arena, span, plan_compute(arena, marked, "found", typed_boolean(binder, span, true)));
    Plan *join = plan_join(arena, JOIN_FULL, ast->on.span, changes.old.plan, marked);
    join->join.is_merge = true;
    ExprContext in_on = {.binder = binder, .clause = "ON", .scope = both};
    join->join.condition = bind_condition(&in_on, ast->on.expr);

    const Expr *file = expr_column(arena, span, changes.place.items[0]),
               *row = expr_column(arena, span, changes.place.items[1]);
    const Expr *is_new = typed_call(binder, span, "isnull", EXPRS(row)),
               *is_old = typed_call(binder, span, "isnotnull", EXPRS(row));
    const Expr *is_matched = typed_logic(binder, span, EXPR_AND, EXPRS(is_old, in_source));
    ExprContext in_when = {.binder = binder, .clause = "WHEN", .scope = both, .subqueries = &changes.subqueries};
    LIST_EACH (clause, ast->clauses)
        bind_merge_clause(&changes, &in_when, clause, clause->action == AST_MERGE_INSERT ? is_new : is_matched);
    add_choice(&changes, is_old, ROW_KEPT);
    return close_changes(&changes, keep_one_copy(binder, ast, join, EXPRS(row, file), is_new));
}
