// The nodes of queries and their tables.
#include <sys/param.h>

#include "common/diagnostic.h"
#include "parser/build.h"

AstFrame ast_short_frame(AstFrameKind kind, AstBound start, Span span) {
    if (start.kind > AST_BOUND_CURRENT_ROW)
        fail_at(start.span, ERROR_SYNTAX,
                "a frame with one bound cannot start after the current row" HINT "write BETWEEN CURRENT ROW AND %.*s",
                TEXT_ARGS(span_text(start.span)));
    return (AstFrame){kind, start, {.kind = AST_BOUND_CURRENT_ROW, .span = span}, span};
}

AstSortKeyList ast_clustered(Arena *arena, AstExprList exprs) {
    AstSortKeyList keys = ast_ascending(arena, exprs);
    LIST_EACH (key, keys)
        key->nulls = AST_NULLS_FIRST;
    return keys;
}

AstSortKeyList ast_ascending(Arena *arena, AstExprList exprs) {
    AstSortKeyList keys = {0};
    LIST_EACH (expr, exprs)
        LIST_PUSH(arena, keys, (AstSortKey){.expr = *expr, .span = (*expr)->span});
    return keys;
}

static bool is_tuple(const AstExpr *expr) {
    return ast_is_operator(expr, "struct");
}

void ast_check_skew(AstNameList columns, AstExprList values) {
    LIST_EACH (value, values)
        if ((is_tuple(*value) ? (*value)->call.arguments.count : 1) != columns.count)
            fail_at((*value)->span, ERROR_COLUMN_COUNT, "this does not have one value for each column of SKEWED BY");
}

AstExprList ast_unwrapped(AstExprList exprs) {
    return exprs.count == 1 && is_tuple(exprs.items[0]) ? exprs.items[0]->call.arguments : exprs;
}

AstSortKeyList ast_unwrapped_keys(Arena *arena, AstSortKeyList keys) {
    const AstSortKey *first = &keys.items[0];
    if (keys.count > 1 || !is_tuple(first->expr) || first->is_descending || first->nulls != AST_NULLS_UNSTATED)
        return keys;
    return ast_ascending(arena, first->expr->call.arguments);
}

bool ast_goes_past_parentheses(Arena *arena, Span keys) {
    if (span_text(keys).data[0] != '(')
        return false;
    LexemeList lexemes = lexer_scan(arena, &(Source){.text = span_text(keys)});
    size_t read = 0;
    int depth = 0;
    do {
        char first = span_text(keys).data[lexemes.items[read++].span.start];
        depth += (first == '(') - (first == ')');
    } while (depth > 0);
    return lexemes.items[read].kind != LEXEME_END;
}

static int deepest_condition(int depth, AstCondition condition) {
    return condition.expr ? MAX(depth, condition.expr->depth) : depth;
}

static int deepest_row(int depth, AstExprRows rows) {
    LIST_EACH (row, rows)
        depth = ast_deepest(depth, *row);
    return depth;
}

static int deepest_in_select(const AstSelect *select) {
    int depth = select->from ? select->from->depth : 0;
    LIST_EACH (item, select->items)
        depth = MAX(depth, item->expr->depth);
    LIST_EACH (window, select->windows)
        depth = ast_deepest_window(depth, window->window);
    depth = deepest_row(ast_deepest(depth, select->group_by.keys), select->group_by.sets);
    depth = deepest_condition(depth, select->where);
    depth = deepest_condition(depth, select->having);
    return deepest_condition(depth, select->qualify);
}

static AstQuery *new_query(Arena *arena, int deepest_child, Span span, AstQuery query) {
    query.depth = ast_depth(deepest_child, span);
    query.span = span;
    return arena_copy(arena, &query, sizeof query);
}

static void deepen(AstQuery *query, int child_depth) {
    query->depth = MAX(query->depth, ast_depth(child_depth, query->span));
}

AstQuery *ast_select(Arena *arena, const AstSelect *list, AstTableRef *from, AstSelect *clauses, Span span) {
    AstSelect *select = clauses;
    select->is_distinct = list->is_distinct;
    select->items = list->items;
    select->items_span = list->items_span;
    select->transform = list->transform;
    select->from = from;
    select->span = span;
    return new_query(arena, deepest_in_select(select), span, (AstQuery){AST_QUERY_SELECT, .select = select});
}

AstSelect *ast_transform(Arena *arena, AstExprList inputs, AstTransform *transform, Span span) {
    AstSelect *select = MAKE(arena, AstSelect, .transform = transform, .items_span = span);
    LIST_EACH (input, inputs)
        LIST_PUSH(arena, select->items, (AstSelectItem){.expr = *input, .span = (*input)->span});
    return select;
}

AstQuery *ast_values(Arena *arena, AstSelectItemList first, AstExprRows further, Span span) {
    AstQuery values = {.kind = AST_QUERY_VALUES};
    LIST_PUSH(arena, values.rows, (AstExprList){0});
    LIST_EACH (item, first) {
        LIST_PUSH(arena, values.rows.items[0], item->expr);
        LIST_PUSH(arena, values.value_names, item->aliases.count ? item->aliases.items[0] : (AstName){0});
    }
    LIST_PUSH_ALL(arena, values.rows, further);
    return new_query(arena, deepest_row(0, values.rows), span, values);
}

AstQuery *ast_set_operation(Arena *arena, AstQuery *left, AstSetOperation set, AstQuery *right, Span span) {
    AstQuery *query = left;
    if (left->kind != AST_QUERY_SET_OPERATION || left->is_parenthesized || left->set.operation != set.operation ||
        left->set.is_all != set.is_all) {
        query = new_query(arena, left->depth, span, (AstQuery){AST_QUERY_SET_OPERATION, .set = set});
        LIST_PUSH(arena, query->set.operands, left);
    }
    LIST_PUSH(arena, query->set.operands, right);
    query->span = span;
    deepen(query, right->depth);
    return query;
}

// The query that a WITH or an ordering around `body` belongs to.
static AstQuery *enclose(Arena *arena, AstQuery *body, bool needs_own_level, Span span) {
    if (needs_own_level)
        return new_query(arena, body->depth, span, (AstQuery){AST_QUERY_NESTED, .nested = body});
    body->is_parenthesized = false;
    body->span = span;
    return body;
}

AstQuery *ast_with(Arena *arena, AstCteList with, AstQuery *body, Span span) {
    AstQuery *query = enclose(arena, body, body->with.count > 0, span);
    query->with = with;
    LIST_EACH (cte, with)
        deepen(query, cte->query->depth);
    return query;
}

// Where the last clause stands in ORDER BY, DISTRIBUTE BY, SORT BY, LIMIT, counting from 1. 0 if there is none.
static int last_clause(AstOrdering ordering) {
    const Span spans[] = {ordering.order_span, ordering.distribute_span, ordering.sort_span, ordering.limit.span};
    int last = COUNT_OF(spans);
    while (last > 0 && !spans[last - 1].source)
        last--;
    return last;
}

AstQuery *ast_ordered(Arena *arena, AstQuery *body, AstOrdering ordering, Span span) {
    AstQuery *query = enclose(arena, body, last_clause(body->ordering) > 0 || body->with.count > 0, span);
    query->ordering = ordering;
    int deepest = ast_deepest_key(ast_deepest(0, ordering.distribute_by), ordering.order_by);
    deepen(query, ast_deepest_key(deepest, ordering.sort_by));
    return query;
}

AstOrdering ast_ordering(AstOrdering ordering, AstOrdering clause, Span span) {
    if (last_clause(clause) <= last_clause(ordering) || (clause.distribute_by.count && ordering.distribute_by.count))
        fail_at(span, ERROR_SYNTAX,
                "this clause is repeated or out of order" HINT
                "a query ends with ORDER BY, or CLUSTER BY, or DISTRIBUTE BY and SORT BY; then comes LIMIT");
    if (ordering.order_by.count && !clause.limit.span.source)
        fail_at(span, ERROR_INVALID,
                "ORDER BY cannot be used with SORT BY, DISTRIBUTE BY or CLUSTER BY" HINT "keep one of them");
    if (clause.sort_by.count) {
        ordering.sort_by = clause.sort_by;
        ordering.sort_span = clause.sort_span;
    }
    ordering.limit = clause.limit;
    return ordering;
}

AstQuery *ast_from_first(AstQuery *query, AstTableRef *from) {
    AstTableRef **slot = &query->select->from;
    for (; *slot; slot = &(*slot)->lateral.input)
        (*slot)->depth += from->depth;
    *slot = from;
    deepen(query, query->select->from->depth);
    return query;
}

AstTableName ast_table_name(Arena *arena, AstName name) {
    const char *dot = strchr(name.text, '.');
    if (!dot || dot == name.text || !dot[1])
        return (AstTableName){.name = name, .span = name.span};
    AstName database = name, table = name;
    database.text = database.written = text_to_string(arena, (Text){name.text, (size_t)(dot - name.text)});
    table.text = table.written = dot + 1;
    return (AstTableName){database, table, name.span};
}

AstTableRef *ast_named_table(Arena *arena, AstTableName name, AstSample *sample, AstName alias, Span span) {
    int depth = ast_depth(sample ? ast_deepest(0, sample->on) : 0, span);
    return MAKE(arena, AstTableRef, AST_TABLE_NAMED, depth, alias, .table = {.name = name, .sample = sample},
                .span = span);
}

AstTableRef *ast_derived_table(Arena *arena, AstQuery *query, AstName alias, AstNameList columns, Span span) {
    // A subquery in FROM is one level of nesting, which its query has counted.
    return MAKE(arena, AstTableRef, AST_TABLE_SUBQUERY, query->depth, alias, columns, .query = query, .span = span);
}

AstTableRef *ast_sorted_table(Arena *arena, AstTableRef *input, AstWindow keys, AstName alias, Span span) {
    AstSelect list = {.items_span = span};
    LIST_PUSH(arena, list.items, (AstSelectItem){.expr = ast_star(arena, NULL, span), .span = span});
    AstOrdering ordering = {.sort_by = ast_ascending(arena, keys.partition_by), .sort_span = span};
    LIST_PUSH_ALL(arena, ordering.sort_by, keys.order_by);
    AstQuery *query = ast_select(arena, &list, input, NEW(arena, AstSelect), span);
    if (!alias.text)
        alias = input->alias.text ? input->alias : input->table.name.name;
    return ast_derived_table(arena, ast_ordered(arena, query, ordering, span), alias, (AstNameList){0}, span);
}

AstTableRef *ast_join(Arena *arena, AstJoinKind kind, AstTableRef *left, Span keywords, AstTableRef *right,
                      AstJoin condition, Span span) {
    AstJoin join = {
        kind, left, right, condition.on, condition.using_columns, span_join(keywords, span), condition.is_unique};
    int depth = ast_depth(deepest_condition(MAX(left->depth, right->depth), join.on), join.span);
    return MAKE(arena, AstTableRef, AST_TABLE_JOIN, depth, .join = join, .span = span);
}

AstTableRef *ast_lateral_view(Arena *arena, AstExpr *call, bool is_outer, AstName alias, AstNameList columns,
                              Span span) {
    if (call->kind != AST_EXPR_CALL)
        fail_at(call->span, ERROR_INVALID, "a lateral view needs a table function, such as explode");
    return MAKE(arena, AstTableRef, AST_TABLE_LATERAL_VIEW, ast_depth(call->depth, span), alias, columns,
                .lateral = {NULL, call, is_outer, span}, .span = span);
}

AstTableRef *ast_lateral_input(AstTableRef *view, AstTableRef *input) {
    view->lateral.input = input;
    if (input) {
        view->depth = MAX(view->depth, ast_depth(input->depth, view->span));
        view->span = span_join(input->span, view->span);
    }
    return view;
}

AstExpr *ast_inline(Arena *arena, AstExprRows rows, Span span) {
    AstExprList structs = {0};
    LIST_EACH (row, rows)
        LIST_PUSH(arena, structs, ast_operator(arena, "struct", span, *row, span));
    return ast_unary(arena, "inline", span, ast_operator(arena, "array", span, structs, span), span);
}
