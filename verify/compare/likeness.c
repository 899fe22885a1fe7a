#include "verify/compare/likeness.h"

static void require_same_targets(const Variant *first, const Variant *other) {
    LIST_EACH (use, other->usage.tables)
        if (use->changes && !use->is_new && !usage_of(&first->usage, use->id).changes)
            fail(ERROR_USAGE, "%s must not change %s", other->script->name, table_id_label(use->id));
    LIST_EACH (use, first->usage.tables)
        if (use->changes && !(use->is_new && (use->is_read_back || use->is_dropped)) &&
            !usage_of(&other->usage, use->id).changes)
            fail(ERROR_USAGE, "%s must write the table %s", other->script->name, table_id_label(use->id));
}

static void require_same_queries(const Variant *first, const Variant *other) {
    size_t wanted = first->usage.query_count, given = other->usage.query_count;
    if (given != wanted)
        fail(ERROR_USAGE, "%s must have %zu %s, and has %zu", other->script->name, wanted,
             wanted == 1 ? "query" : "queries", given);
}

static void require_same_runs(const Comparison *comparison, const Variant *first, const Variant *other) {
    if (first->is_daily == other->is_daily)
        return;
    const SchedulePart *part = comparison->request.schedule.items;
    fail(ERROR_USAGE, "%s must %suse ${%s}", other->script->name, first->is_daily ? "" : "not ",
         part->column ? part->variable : part->listed.items[0].items[0].key);
}

void likeness_require(const Comparison *comparison) {
    const Variant *first = comparison->variants.items;
    for (const Variant *other = first + 1; other < first + comparison->variants.count; other++) {
        require_same_targets(first, other);
        require_same_queries(first, other);
        require_same_runs(comparison, first, other);
    }
}
