#include "engine/bind/calcite.h"

bool calcite_is_on(const Environment *environment) {
    return environment_flag(environment, "hive.cbo.enable");
}

void calcite_require(const Binder *binder, const char *what, Span span) {
    if (!calcite_is_on(binder->environment) &&
        !environment_behaves(binder->environment, BEHAVIOUR_CALCITE_FORMS_WITHOUT_IT))
        fail_at(span, ERROR_INVALID,
                "Hive needs Calcite for %s, and the script has switched it off" HINT "SET hive.cbo.enable=true", what);
}

static bool is_operator(const AstExpr *ast, const char *name) {
    return ast->kind == AST_EXPR_CALL && ast->call.is_operator && string_equal(ast->call.name.text, name);
}

// The subqueries that are a whole condition of an AND, with or without NOT, are counted. Any other needs Calcite.
static void check_subqueries(const Binder *binder, const AstExpr *ast, size_t *conditions) {
    if (ast->kind == AST_EXPR_SUBQUERY) {
        AstSubqueryKind kind = ast->subquery.kind;
        if (!conditions || (kind != AST_SUBQUERY_IN && kind != AST_SUBQUERY_EXISTS))
            calcite_require(binder, "a subquery that is not a whole IN or EXISTS of WHERE or HAVING", ast->span);
        else if (++*conditions > 1)
            calcite_require(binder, "a second subquery in one clause", ast->span);
    } else if (ast->kind == AST_EXPR_CAST) {
        check_subqueries(binder, ast->cast.operand, NULL);
    } else if (ast->kind == AST_EXPR_CALL) {
        LIST_EACH (argument, ast->call.arguments)
            check_subqueries(binder, *argument, is_operator(ast, "and") || is_operator(ast, "not") ? conditions : NULL);
    }
}

void calcite_check_select(const Binder *binder, const AstSelect *select) {
    if (calcite_is_on(binder->environment))
        return;
    LIST_EACH (item, select->items)
        check_subqueries(binder, item->expr, NULL);
    if (select->where.expr)
        check_subqueries(binder, select->where.expr, &(size_t){0});
    if (select->having.expr)
        check_subqueries(binder, select->having.expr, &(size_t){0});
    if (select->having.expr && !select->group_by.span.source && !select->is_distinct)
        calcite_require(binder, "HAVING without GROUP BY", select->having.span);
    if (select->is_distinct && select->group_by.span.source)
        calcite_require(binder, "SELECT DISTINCT with GROUP BY", select->group_by.span);
    if (select->qualify.expr)
        calcite_require(binder, "QUALIFY", select->qualify.span);
}
