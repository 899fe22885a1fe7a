// Window frames that hold other rows than they seem to.
#include "verify/check/nulls.h"
#include "verify/check/review.h"

static bool skips_nulls(const WindowCall *call) {
    return call->ignores_nulls || (call->arguments.count > 1 && call->arguments.items[1]->constant.integer);
}

static void check_picked_value(const Review *review, const Plan *window, const WindowCall *call) {
    Reporter reporter = reporter_for(review, call->span);
    // Skipping NULLs up to the current row fills gaps forward, and is meant.
    if (call->call->function->window == WINDOW_LAST_VALUE && call->has_default_frame && window->window.order.count &&
        !skips_nulls(call))
        warn_at(reporter, call->span, "last-value-frame",
                "last_value gives the current row's value here, not the partition's last" DETAIL
                "with ORDER BY and no frame, the frame ends at the current row and its ties" HINT
                "add ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING");
    if (call->is_streamed && skips_nulls(call) && call->frame.start.kind != BOUND_UNBOUNDED &&
        call->frame.end.offset > 1)
        warn_at(reporter, call->span, "value-outlasts-frame",
                "in a partition's last rows, %s can give a value that is no longer in the frame" DETAIL
                "Hive does so where those rows are NULL" HINT
                "reverse the order, so that the frame ends at CURRENT ROW, or take lead(x, n) in a COALESCE",
                call->call->function->name);
}

static void check_distance(const Review *review, const Plan *window, const WindowCall *call) {
    Reporter reporter = reporter_for(review, call->span);
    const SortKey *key = &window->window.order.items[0];
    if (!type_has_distances(key->expr->type))
        warn_at(reporter, call->span, "range-over-text",
                "RANGE cannot measure a distance between values of type %s" DETAIL
                "Hive takes every other value for too far, and a NULL for near" HINT
                "order by a DATE or a number, as in cast(ds AS date), or count ROWS",
                type_name(review->arena, key->expr->type));
    else if (call->frame.start.offset > 0 || call->frame.end.offset < 0)
        warn_at(reporter, call->span, "range-leaves-out-edge",
                "this frame leaves out the rows at exactly its nearer distance" DETAIL
                "in Hive, RANGE BETWEEN 7 PRECEDING AND 1 PRECEDING ends before the rows that are 1 away" HINT
                "take the frame up to CURRENT ROW, and subtract what the row and its ties add");
    // Only an edge that is sought in the direction of the other keys reaches them.
    bool reaches_others = key->nulls_first ? call->frame.end.kind == BOUND_OFFSET || call->frame.start.offset > 0
                                           : call->frame.start.offset < 0 || call->frame.end.offset < 0;
    if (call->frame.misplaces_nulls && reaches_others &&
        nulls_may_reach(review->arena, key->expr, window->inputs.items[0], NULL))
        warn_at(reporter, call->span, "range-misplaces-nulls",
                "a NULL key makes this frame wrong, and sum or avg may then count rows twice" DETAIL
                "RANGE with a distance expects the NULLs at the other end of the partition" HINT
                "write NULLS %s, or leave those rows out",
                key->nulls_first ? "LAST" : "FIRST");
}

// Hive keeps a frame's sum in the type of the values. With more whole digits than this, that seldom matters.
enum { FEW_WHOLE_DIGITS = 3 };

static void check_aggregate(const Review *review, const WindowCall *call) {
    Reporter reporter = reporter_for(review, call->span);
    if (call->ignores_distinct && !(call->call->flags & FUNCTION_STREAMS))
        warn_at(reporter, call->span, "ignored-distinct",
                "DISTINCT has no effect on %s over a window" DETAIL "Hive heeds it only in count, sum and avg" HINT
                "use collect_set, or remove the repeats in a subquery",
                call->call->function->name);
    if (call->counts_below_zero)
        warn_at(reporter, call->span, "negative-count",
                "this count is negative where its frame lies outside the partition" DETAIL
                "Hive 4 takes the frame's end less its start" HINT "write count(1)");
    if (call->call->function->op != OPERATOR_AVERAGE || call->is_streamed || call->is_distinct ||
        frame_is_whole(call->frame))
        return;
    const Type *type = call->arguments.items[0]->type;
    if (type->kind == TYPE_DECIMAL && type->precision - type->scale <= FEW_WHOLE_DIGITS)
        warn_at(reporter, call->span, "average-overflows",
                "this average is NULL or too low once rows add up to more than %s holds" DETAIL
                "Hive keeps the sum of the rows that enter a frame together, as ties do, in their own type" HINT
                "cast the argument to a wider DECIMAL",
                type_name(review->arena, type));
}

void traps_in_frame(const Review *review, const Plan *window, const WindowCall *call) {
    check_aggregate(review, call);
    WindowFunction function = call->call->function->window;
    if (function == WINDOW_FIRST_VALUE || function == WINDOW_LAST_VALUE)
        check_picked_value(review, window, call);
    if (call->frame.is_range && frame_has_bound(call->frame, BOUND_OFFSET))
        check_distance(review, window, call);
}
