// Typed expressions. Every conversion is written out, so each node's arguments already have the types that it needs.
// Nodes are read-only once built, and may be shared.
#pragma once

#include "engine/functions/function.h"

// A value that flows through a plan. It is made by one node, and known everywhere by its address.
typedef struct Column {
    const char *name;
    const char *qualifier; // the table alias that it is shown with, as in a header; may be NULL
    const Type *type;
} Column;

typedef LIST(const Column *) ColumnList;

typedef struct Expr Expr;
typedef LIST(const Expr *) ExprList;

// A list of the given expressions, which lasts to the end of the enclosing block.
#define EXPRS(...) \
    ((ExprList){.items = (const Expr *[]){__VA_ARGS__}, .count = COUNT_OF(((const Expr *[]){__VA_ARGS__}))})

// The last four evaluate an argument only on the rows that the earlier ones left open.
typedef enum ExprKind {
    EXPR_CONSTANT,
    EXPR_COLUMN,
    EXPR_CAST,  // of its argument, to its type
    EXPR_FIELD, // of a struct, or of each struct in an array
    EXPR_CALL,
    EXPR_AND,
    EXPR_OR,
    EXPR_CASE, // condition, result, condition, result..., and always a last result for ELSE
    EXPR_COALESCE,
} ExprKind;

struct Expr {
    ExprKind kind;
    const Type *type;
    Span span;
    ExprList arguments;
    bool is_implicit;     // a cast that the binder added
    bool is_fitted;       // one that it added for Calcite's sake (bind/expr/fitted_type.h)
    bool has_suffix;      // a constant that was written as 1Y, 1S or 1L
    bool is_folded;       // a constant that was worked out, and is no literal
    const Expr *unfolded; // what a constant was worked out from, if a value was lost in that; otherwise NULL
    union {
        Value constant;
        const Column *column;
        const Expr *first_cast; // the node that a cast is, or is a copy of
        size_t field;
        const Call *call;
    };
};

const Column *column_new(Arena *arena, const char *name, const Type *type);
bool column_lists_equal(ColumnList a, ColumnList b);
ColumnList column_list_copy(Arena *arena, ColumnList columns);

const Expr *expr_constant(Arena *arena, Span span, const Type *type, Value value);
const Expr *expr_column(Arena *arena, Span span, const Column *column);

// All of the conditions, and any of them; NULL if there are none.
const Expr *expr_and(Arena *arena, ExprList conditions);
const Expr *expr_or(Arena *arena, ExprList conditions);

// Appends the conditions that `condition` (which may be NULL) joins with AND.
void expr_split_and(Arena *arena, const Expr *condition, ExprList *conditions);

// OPERATOR_NONE for anything but a call.
Operator expr_operator(const Expr *expr);

// Whether it is `a[i]` or `m[k]`.
static inline bool expr_takes_item(const Expr *expr) {
    return expr->kind == EXPR_CALL && expr->call->function->takes_apart == TAKES_ITEM;
}

// Whether some call in it has one of these FunctionFlags.
bool expr_has_flag(const Expr *expr, unsigned flags);

// How many nodes it has.
size_t expr_size(const Expr *expr);

// The one column that it reads; NULL if it reads none or several.
const Column *expr_only_column(const Expr *expr);

bool expr_equal(const Expr *a, const Expr *b);
bool expr_lists_equal(ExprList a, ExprList b);

// Visits every node, parents first.
void expr_visit(const Expr *expr, void (*visit)(void *context, const Expr *expr), void *context);

// A copy in which each node is what `replace` returns for it. Where that is NULL, the node's arguments are tried.
const Expr *expr_replace(Arena *arena, const Expr *expr, const Expr *(*replace)(void *context, const Expr *expr),
                         void *context);
