// The parts of traps_in_plans, and what they share.
#pragma once

#include "engine/inspect.h"
#include "engine/plan/column_map.h"
#include "parser/ast_parts.h"

typedef struct Review {
    Arena *arena;
    Connection *connection;
    Reporter reporter;
    const Source *statement;
    ColumnMap negated; // each column that stands under a NOT, to that NOT
} Review;

// Drops the warnings about what the binder made up, or took from a macro.
static inline Reporter reporter_for(const Review *review, Span span) {
    return span.source == review->statement ? review->reporter : (Reporter){0};
}

static inline bool is_comparison(const Expr *expr) {
    return operator_tests_values(expr_operator(expr));
}

// quote_traps.c
void traps_in_quotes(const Review *review, const BoundStatement *bound, const StatementParts *parts);

// condition_traps.c. Looks at this one node of an expression.
void traps_in_condition(const Review *review, const Expr *expr);

// order_traps.c. The first looks at this one node of a plan, and the second at rows whose order matters.
void traps_in_order(const Review *review, const Plan *plan);
void traps_in_needed_order(const Review *review, const Plan *plan);

// frame_traps.c. Looks at one call of a window node.
void traps_in_frame(const Review *review, const Plan *window, const WindowCall *call);
