// Binds expressions, always over the columns of FROM. An aggregate, a window call or a subquery is handed to the
// part of the query that will work it out, and the expression reads the column that this part will make.
#pragma once

#include "engine/bind/scope.h"

typedef struct WindowSet WindowSet;
typedef struct Subqueries Subqueries;

typedef enum ExprPlace { PLACE_ELSEWHERE, PLACE_ON, PLACE_WHERE, PLACE_HAVING } ExprPlace;

// What the place of an expression allows. A part that is NULL is not allowed there.
typedef struct ExprContext {
    Binder *binder;
    const char *clause; // for messages: "WHERE", "an aggregate"
    const Scope *scope;
    const AstSelect *select; // that the expression is part of, for hints; may be NULL
    const TextMap *aliases;  // name to Expr, hiding columns: the select list's names, or a macro's parameters
    bool keys_hide_aliases;  // in HAVING
    ExprPlace place;
    Grouping *grouping;
    WindowSet *windows;
    const AstWindow *enclosing_window; // among the arguments of a window call
    Subqueries *subqueries;
} ExprContext;

const Expr *bind_expr(const ExprContext *context, const AstExpr *ast);

// A star among them stands for its columns.
ExprList bind_exprs(const ExprContext *context, AstExprList asts);

// WHERE, ON and the like. NULL if the clause is absent.
const Expr *bind_condition(const ExprContext *context, const AstExpr *ast);

SortKey sort_key_of(const Binder *binder, const AstSortKey *ast, const Expr *expr);

// The same context, in another clause.
ExprContext context_in(const ExprContext *context, const char *clause);
