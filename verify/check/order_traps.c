// A sort that Hive drops, though what reads its rows depends on their order.
#include "verify/check/review.h"

// The sort that gives the plan's rows their order, if it stands in a subquery or a view, with no LIMIT of its own.
static const Plan *inner_sort(const Plan *plan, const Plan **named) {
    if (plan->kind == PLAN_SORT)
        return *named ? plan : NULL;
    if (plan->kind == PLAN_NAMED && (!*named || (*named)->named.kind != NAMED_VIEW))
        *named = plan;
    bool keeps_order = plan->kind == PLAN_NAMED || plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER ||
                       plan->kind == PLAN_GENERATE;
    return keeps_order ? inner_sort(plan->inputs.items[0], named) : NULL;
}

static bool collects_in_order(const Plan *plan) {
    LIST_EACH (call, plan->aggregate.calls)
        if (call->call->function->flags & FUNCTION_KEEPS_ORDER)
            return true;
    return false;
}

void traps_in_needed_order(const Review *review, const Plan *plan) {
    const Plan *named = NULL, *sort = inner_sort(plan, &named);
    if (!sort || !connection_behaves(review->connection, BEHAVIOUR_INNER_SORTS_ARE_DROPPED))
        return;
    Span span = named->named.kind == NAMED_VIEW ? named->span : sort->span;
    warn_at(reporter_for(review, span), span, "dropped-order",
            "Hive drops the sort of a subquery or a view that has no LIMIT" DETAIL
            "what reads these rows depends on their order, which a cluster from Hive 3 on does not keep" HINT
            "sort in the outer query, or SET hive.remove.orderby.in.subquery=false");
}

void traps_in_order(const Review *review, const Plan *plan) {
    if (plan->kind == PLAN_LIMIT || plan->kind == PLAN_TRANSFORM ||
        (plan->kind == PLAN_AGGREGATE && collects_in_order(plan)))
        traps_in_needed_order(review, plan->inputs.items[0]);
}
