#include "verify/compare/trial.h"

#include "verify/compare/lockstep.h"
#include "verify/compare/random.h"

enum { ORDERS_CHECKED = 8 };

static void add_outcome(Arena *arena, Trial *trial, Outcome outcome) {
    LIST_PUSH(arena, trial->outcomes, outcome);
    if (trial->verdict == TRIAL_SAME && trial->outcomes.count > 1 &&
        !outcomes_agree(arena, trial->outcomes.items, &outcome)) {
        trial->verdict = TRIAL_DIFFERENT;
        trial->odd_side = trial->outcomes.count - 1;
    }
}

Trial trial_on_given(Arena *arena, const Comparison *comparison) {
    Trial trial = {comparison->given_runs.count ? TRIAL_SAME : TRIAL_VOID, .runs = comparison->given_runs};
    Outcomes outcomes = lockstep_run(arena, comparison);
    LIST_EACH (outcome, outcomes)
        add_outcome(arena, &trial, *outcome);
    return trial;
}

ConnectionOptions trial_options(Arena *arena, const Replica *replica, Dataset dataset) {
    return dataset_load(arena, replica, NULL, dataset, ORDER_GIVEN);
}

static bool meets_a_limit(const Outcome *outcome) {
    return outcome->failure && (outcome->failure->code == ERROR_LIMIT || outcome->failure->code == ERROR_MEMORY);
}

static Outcome outcome_with_wrapping(Arena *arena, const Replica *replica, const Side *side, Dataset dataset,
                                     EachRuns runs) {
    ConnectionOptions options = dataset_load(arena, replica, NULL, dataset, side->order);
    options.engine.refuses_overflow = false;
    return outcome_of_side(arena, side, runs, &options, (Reporter){0});
}

// Of two sides, one met a limit. If that was an overflow, its real answer is the one in which integers wrap.
static void judge_overflow(Arena *arena, const Replica *replica, Dataset dataset, Trial *trial) {
    size_t last = trial->outcomes.count - 1, side = meets_a_limit(trial->outcomes.items) ? 0 : last;
    Outcome *outcomes = trial->outcomes.items;
    trial->verdict = TRIAL_VOID;
    if (outcomes[last - side].failure || outcomes[side].failure->code != ERROR_LIMIT)
        return;
    Outcome wrapped =
        outcome_with_wrapping(arena, replica, &replica->comparison->sides.items[side], dataset, trial->runs);
    if (meets_a_limit(&wrapped))
        return;
    const Diagnostic *overflow = outcomes[side].failure;
    outcomes[side] = wrapped;
    if (outcomes_agree(arena, outcomes, &outcomes[last]))
        return;
    trial->verdict = TRIAL_DIFFERENT;
    trial->odd_side = last;
    trial->overflow = overflow;
    trial->overflowing_side = side;
}

// Runs of a job on its history alone, to see whether they change it and then come to rest.
typedef struct Settling {
    Arena *arena;
    ConnectionOptions options;
    const Source *script;
    Properties run;
    TableId table;
    const RowSet *rows;
    bool is_corrected;
} Settling;

// The same for the same rows in any order.
static uint64_t hash_of_rows(const RowSet *set) {
    uint64_t total = 0;
    LIST_EACH (row, set->rows) {
        Random mixer = {0};
        for (size_t i = 0; i < set->fields.count; i++)
            mixer.state = random_next(&mixer) ^ value_hash(set->fields.items[i].type, (*row)[i]);
        total += random_next(&mixer);
    }
    return total;
}

static void settle(void *context) {
    Settling *self = context;
    const RowSet *before = self->rows;
    for (size_t runs = 0; runs <= self->rows->rows.count; runs++) {
        outcome_of_script(self->arena, self->options, self->script, self->run, (Reporter){0});
        const RowSet *after = replica_read(self->arena, &self->options, self->table, NO_LIMIT);
        if (after->rows.count != before->rows.count)
            return;
        if (hash_of_rows(after) == hash_of_rows(before)) {
            self->is_corrected = runs > 0;
            return;
        }
        before = after;
    }
}

// A job that does not read the table loses its rows rather than corrects them. Beside a reference, no other job has a
// say.
static bool vouches_for_history(const Comparison *comparison, const Variant *variant, TableId table) {
    return usage_of(&variant->usage, table).is_read &&
           (variant == comparison->variants.items || !comparison->request.is_like_for_like);
}

// A job that works its old rows out again, as a running total may, would never have left rows that it goes on to
// correct when it has nothing new to read.
static bool has_impossible_history(Arena *arena, const Replica *replica, StatementCache *cache, Dataset dataset,
                                   Properties run) {
    Dataset history = dataset_share(arena, replica, dataset);
    for (size_t i = 0; i < replica->tables.count; i++)
        if (!replica->tables.items[i].is_history)
            dataset_renew(arena, history, i, NULL, 0);
    for (size_t i = 0; i < replica->tables.count; i++) {
        if (!replica->tables.items[i].starts_runs || history.tables[i]->rows.count == 0)
            continue;
        LIST_EACH (variant, replica->comparison->variants) {
            if (!vouches_for_history(replica->comparison, variant, replica->tables.items[i].id))
                continue;
            Settling settling = {arena,
                                 dataset_load(arena, replica, cache, history, ORDER_GIVEN),
                                 variant->script,
                                 run,
                                 replica->tables.items[i].id,
                                 .rows = history.tables[i]};
            Diagnostic failure;
            if (attempt(settle, &settling, &failure) && settling.is_corrected)
                return true;
        }
    }
    return false;
}

Trial trial_on_dataset(Arena *arena, const Replica *replica, StatementCache *cache, Dataset dataset) {
    Trial trial = {.runs = dataset_runs(arena, replica, dataset)};
    trial.verdict = trial.runs.count ? TRIAL_SAME : TRIAL_VOID;
    const Side *sides = replica->comparison->sides.items;
    ConnectionOptions options;
    for (size_t i = 0; i < replica->comparison->sides.count && trial.verdict == TRIAL_SAME; i++) {
        if (i == 0 || sides[i].order != sides[i - 1].order)
            options = dataset_load(arena, replica, cache, dataset, sides[i].order);
        add_outcome(arena, &trial, outcome_of_side(arena, &sides[i], trial.runs, &options, (Reporter){0}));
        if (i > 0 && (meets_a_limit(trial.outcomes.items) || meets_a_limit(&LIST_LAST(trial.outcomes))))
            judge_overflow(arena, replica, dataset, &trial);
    }
    if (trial.verdict == TRIAL_SAME && trial.outcomes.count && trial.outcomes.items[0].failure)
        trial.verdict = TRIAL_VOID;
    if (trial.verdict == TRIAL_DIFFERENT && has_impossible_history(arena, replica, cache, dataset, trial.runs.items[0]))
        trial.verdict = TRIAL_VOID;
    return trial;
}

bool trial_depends_on_order(Arena *arena, const Replica *replica, const Side *side, Dataset dataset) {
    EachRuns runs = dataset_runs(arena, replica, dataset);
    StatementCache *cache = statement_cache_new(arena);
    ConnectionOptions options = dataset_load(arena, replica, cache, dataset, side->order);
    Outcome given = outcome_of_side(arena, side, runs, &options, (Reporter){0});
    for (size_t order = ORDER_REVERSED; order <= ORDERS_CHECKED; order++) {
        options = dataset_load(arena, replica, cache, dataset, order);
        Side reordered = *side;
        reordered.order = order;
        Outcome outcome = outcome_of_side(arena, &reordered, runs, &options, (Reporter){0});
        if (!outcomes_agree(arena, &given, &outcome))
            return true;
    }
    return false;
}
