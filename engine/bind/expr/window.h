// The window calls of one select, gathered by their PARTITION BY and ORDER BY.
#pragma once

#include "engine/bind/expr/expr.h"

typedef struct WindowGroup {
    WindowPlan plan;
    bool is_inner; // holds a bare lag or lead from the arguments of another call, so it must run first
} WindowGroup;

struct WindowSet {
    AstNamedWindowList named;
    LIST(WindowGroup) groups;
    size_t call_count;
    const TextMap *aliases; // the select list's names, where the calls may use them; else NULL
};

const Expr *bind_window_call(const ExprContext *context, const AstExpr *ast, const Function *function);

// Puts the windows over `input`, which has been through `grouping`.
const Plan *windows_apply(const Binder *binder, const WindowSet *windows, const Grouping *grouping, const Plan *input);

// Adds a column that numbers the rows from 1 within each value of `partition`, in the order that they come.
const Plan *window_number_rows(Binder *binder, Span span, const Plan *input, ExprList partition, const Column **number);
