// A correlated subquery reads columns of the query around it. To run it once rather than once a row, the conditions
// that read them are pulled out of its plan and become the condition of a join.
#pragma once

#include "engine/plan/column_map.h"
#include "engine/plan/plan.h"

typedef struct Decorrelated {
    const Plan *plan;    // reads no outer column, and hands on what the conditions need
    ExprList conditions; // over its columns and the outer ones
} Decorrelated;

// Whether any node reads one of the columns.
bool plan_is_correlated(const Plan *plan, const ColumnMap *outer);

// Fails where a condition cannot be pulled out without changing the answer, as from under a LIMIT.
Decorrelated decorrelate(Arena *arena, const Plan *plan, const ColumnMap *outer);

// The inner sides of the conditions, but for those that a NULL can meet. Fails on one that is no equality.
ExprList decorrelate_keys(Arena *arena, Decorrelated rows, const ColumnMap *outer);

// Aggregates `input` separately for each value of the inner side of its conditions.
// False if one of them is not an equality between an inner and an outer expression.
bool decorrelate_aggregate(Arena *arena, const Plan *aggregate, Decorrelated input, const ColumnMap *outer,
                           Decorrelated *result);
