#include "engine/plan/origins.h"

#include "engine/plan/conditions.h"

typedef struct Search {
    void (*visit)(void *context, const Plan *scan, const Column *column);
    void *context;
} Search;

static void follow(const Search *search, const Plan *plan, const Column *column);

// The list's count if it lacks the column.
static size_t position_in(ColumnList columns, const Column *column) {
    size_t position = 0;
    while (position < columns.count && columns.items[position] != column)
        position++;
    return position;
}

static bool hands_on(const Plan *plan, const Column *column) {
    return position_in(plan->columns, column) < plan->columns.count;
}

static bool is_partition_index(const Table *table, size_t index) {
    return index >= table->columns.count && index < table_width(table);
}

bool scan_reads_partition_column(const ScanPlan *scan, const Column *column) {
    return is_partition_index(scan->table, scan->indexes.items[position_in(scan->read, column)]);
}

ColumnMap scan_partition_columns(Arena *arena, const ScanPlan *scan) {
    ColumnMap columns = {0};
    for (size_t i = 0; i < scan->read.count; i++)
        if (is_partition_index(scan->table, scan->indexes.items[i]))
            column_map_put(arena, &columns, scan->read.items[i], scan);
    return columns;
}

const Column *join_key_column(const JoinKey *key, size_t input) {
    if (key->nulls_match || !condition_is_movable(key->left) || !condition_is_movable(key->right))
        return NULL;
    return expr_only_column(input ? key->right : key->left);
}

bool join_key_has_twins(const JoinKey *key) {
    return key->left->kind == EXPR_COLUMN && key->right->kind == EXPR_COLUMN &&
           key->left->type->layout != LAYOUT_REAL && !type_is_nested(key->left->type);
}

static const Column *before_renaming(ComputedList computed, const Column *column) {
    LIST_EACH (item, computed)
        if (item->column == column && item->expr->kind == EXPR_COLUMN)
            return item->expr->column;
    return column;
}

static bool is_partition_key(const WindowPlan *window, const Column *column) {
    LIST_EACH (key, window->partition)
        if ((*key)->kind == EXPR_COLUMN && (*key)->column == column)
            return true;
    return false;
}

static void follow_join(const Search *search, const Plan *plan, const Column *column) {
    JoinKind kind = plan->join.kind;
    size_t input = !hands_on(plan->inputs.items[0], column);
    if (kind == JOIN_FULL || kind == JOIN_SINGLE || (kind != JOIN_INNER && input != (kind == JOIN_RIGHT)))
        return;
    follow(search, plan->inputs.items[input], column);
    LIST_EACH (key, plan->join.keys)
        if (join_key_has_twins(key) && (input ? key->right : key->left)->column == column) {
            follow(search, plan->inputs.items[!input], (input ? key->left : key->right)->column);
            return;
        }
}

// The column of its only input; NULL if a condition cannot pass the node.
static const Column *column_below(const Plan *plan, const Column *column) {
    switch (plan->kind) {
    case PLAN_PROJECT: return plan->project.is_shared ? NULL : before_renaming(plan->project.computed, column);
    case PLAN_AGGREGATE:
        return plan->aggregate.grouping_sets.count ? NULL : before_renaming(plan->aggregate.keys, column);
    case PLAN_WINDOW: return is_partition_key(&plan->window, column) ? column : NULL;
    case PLAN_SORT: return plan->sort.limit == NO_LIMIT ? column : NULL;
    case PLAN_FILTER:
    case PLAN_GENERATE:
    case PLAN_NAMED: return column;
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_JOIN:
    case PLAN_LIMIT:
    case PLAN_SET:
    case PLAN_TRANSFORM: break;
    }
    return NULL;
}

static void follow(const Search *search, const Plan *plan, const Column *column) {
    if (!hands_on(plan, column) || plan_node_is_volatile(plan))
        return;
    if (plan->kind == PLAN_SCAN)
        search->visit(search->context, plan, column);
    else if (plan->kind == PLAN_JOIN)
        follow_join(search, plan, column);
    else if (plan->kind == PLAN_SET)
        LIST_EACH (input, plan->inputs)
            follow(search, *input, (*input)->columns.items[position_in(plan->columns, column)]);
    else if (plan->inputs.count)
        follow(search, plan->inputs.items[0], column_below(plan, column));
}

void plan_visit_origins(const Plan *plan, const Column *column,
                        void (*visit)(void *context, const Plan *scan, const Column *column), void *context) {
    follow(&(Search){visit, context}, plan, column);
}
