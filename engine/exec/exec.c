// Opens the plan from the top, and drains the root's stream into the sink.
#include "common/system/clock.h"
#include "engine/exec/collect.h"
#include "engine/exec/drain.h"
#include "engine/exec/loss/report.h"
#include "engine/exec/operators.h"
#include "engine/exec/profile.h"
#include "engine/exec/project.h"
#include "engine/exec/rows.h"
#include "storage/transaction.h"

typedef struct Delivery {
    Batch batch;
    void *prepared;
} Delivery;

// An operator that holds rows gets an arena of its own, so that running out of memory names it.
static Stream *open_operator(Run *run, Arena *arena, const Plan *plan) {
    switch (plan->kind) {
    case PLAN_SCAN: return open_scan(run, arena, plan);
    case PLAN_VALUES: return open_values(run, arena, plan);
    case PLAN_FILTER: return open_filter(run, arena, plan);
    case PLAN_PROJECT: return open_project(run, arena, plan);
    case PLAN_JOIN: return open_join(run, arena_new(arena, "the join"), plan);
    case PLAN_AGGREGATE: return open_aggregate(run, arena_new(arena, "the aggregation"), plan);
    case PLAN_WINDOW: return open_window(run, arena_new(arena, "the window"), plan);
    case PLAN_SORT: return open_sort(run, arena_new(arena, "the sort"), plan);
    case PLAN_LIMIT: return open_limit(run, arena_new(arena, "the LIMIT"), plan);
    case PLAN_SET:
        return plan->set.kind == SET_UNION
                   ? open_union(run, arena, plan)
                   : open_intersect_or_except(run, arena_new(arena, "the INTERSECT or EXCEPT"), plan);
    case PLAN_GENERATE: return open_generate(run, arena, plan);
    case PLAN_TRANSFORM: return open_transform(run, arena_new(arena, "the TRANSFORM"), plan);
    case PLAN_NAMED: return stream_open_input(run, arena, plan, 0);
    }
    __builtin_unreachable();
}

static bool leaves_order_open(const Plan *plan) {
    return plan->kind == PLAN_JOIN || plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_WINDOW ||
           plan->kind == PLAN_SET;
}

static Stream *reorder(Run *run, Arena *arena, const Plan *plan, const Stream *stream) {
    const EngineOptions *options = &run->environment->options;
    Batch rows = stream_collect(stream, arena);
    uint32_t *order = NEW_UNFILLED(arena, uint32_t, rows.row_count);
    for (uint32_t row = 0; row < rows.row_count; row++)
        order[row] = row;
    options->reorder(options->reorder_context, plan, order, rows.row_count);
    return stream_of_rows(run, arena, plan->columns, rows, order, run->morsel_rows);
}

static Stream *open_node(Run *run, Arena *arena, const Plan *plan, PlanProfile *profile) {
    run_check_interrupt(run);
    PlanProfile *parent = run->profile;
    uint64_t started = profile ? clock_nanos() : 0;
    run->profile = profile;
    Stream *stream = stream_select(arena, open_operator(run, arena, plan), plan->columns);
    if (run->environment->options.reorder && leaves_order_open(plan))
        stream = reorder(run, arena_new(arena, "the rows to reorder"), plan, stream);
    run->profile = parent;
    if (plan->kind == PLAN_SCAN && run->scans_before_writers && --run->scans_before_writers == 0)
        warehouse_admit_writers(run->environment->warehouse);
    return profile ? profile_stream(arena, stream, profile, started) : stream;
}

// Whether the rows owe their order to an ORDER BY that has no LIMIT.
static bool comes_sorted(const Plan *plan) {
    while (plan->kind == PLAN_NAMED || plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER ||
           plan->kind == PLAN_GENERATE)
        plan = plan->inputs.items[0];
    return plan->kind == PLAN_SORT && plan->sort.is_total;
}

// A sort below a window or an aggregation is a subquery's.
static bool reads_a_dropped_sort(const Run *run, const Plan *plan) {
    return (plan->kind == PLAN_WINDOW || plan->kind == PLAN_AGGREGATE) && comes_sorted(plan->inputs.items[0]) &&
           environment_behaves(run->environment, BEHAVIOUR_INNER_SORTS_ARE_DROPPED);
}

Stream *stream_open_input(Run *run, Arena *arena, const Plan *plan, size_t input) {
    const Plan *source = plan->inputs.items[input];
    Stream *stream = open_node(run, arena, source, run->profile ? &run->profile->inputs[input] : NULL);
    if (run->environment->options.reorder && reads_a_dropped_sort(run, plan))
        stream = reorder(run, arena_new(arena, "the rows to reorder"), source, stream);
    return stream;
}

static void *prepare_delivery(void *context, Worker *worker, const Batch *batch, Arena *arena, bool must_copy) {
    (void)worker;
    const BatchSink *sink = context;
    if (sink->is_self_contained)
        return MAKE(arena, Delivery, {.row_count = batch->row_count}, sink->prepare(sink->context, batch, arena));
    Delivery *delivery = MAKE(arena, Delivery, .batch = must_copy ? rows_copy(arena, batch) : *batch);
    if (sink->prepare)
        delivery->prepared = sink->prepare(sink->context, &delivery->batch, arena);
    return delivery;
}

static bool deliver(void *context, Worker *worker, size_t lane, const void *parcel) {
    (void)worker, (void)lane;
    const BatchSink *sink = context;
    const Delivery *delivery = parcel;
    sink->consume(sink->context, &delivery->batch, delivery->prepared);
    return true;
}

static size_t count_scans(const Plan *plan) {
    size_t count = plan->kind == PLAN_SCAN;
    LIST_EACH (input, plan->inputs)
        count += count_scans(*input);
    return count;
}

// How a plan is run. Any of the pointers may be NULL.
typedef struct Manner {
    PlanProfile *profile;
    bool admits_writers;
    SharedRows *shared;
} Manner;

SharedRows *shared_rows_new(Arena *arena) {
    return MAKE(arena, SharedRows, arena, .watch.arena = arena);
}

static void run_watched(Arena *parent, const Environment *environment, const Plan *plan, BatchSink sink, Manner manner,
                        LossWatch *watch) {
    Arena *arena = arena_new(parent, "the query");
    Run *run = run_new(arena, environment);
    run->watch = watch;
    run->shared = manner.shared ? manner.shared : shared_rows_new(arena);
    run->scans_before_writers = manner.admits_writers ? count_scans(plan) : 0;
    const Stream *stream = open_node(run, arena, plan, manner.profile);
    if (manner.admits_writers) // there may be no scan, or one that was not needed
        warehouse_admit_writers(environment->warehouse);
    stream_drain(arena, stream, (Drain){.pack = prepare_delivery, .consume = deliver, .context = &sink});
    arena_free(arena);
}

static void run_plan(Arena *arena, const Environment *environment, const Plan *plan, BatchSink sink, Manner manner) {
    LossWatch own = {.arena = arena}, *watch = NULL;
    if (plan->as_bound && environment->reporter.report)
        watch = manner.shared ? &manner.shared->watch : &own;
    run_watched(arena, environment, plan, sink, manner, watch);
    if (watch)
        losses_report(arena, environment, plan->as_bound, watch,
                      manner.admits_writers ? exec_run_for_client : exec_run);
}

typedef struct QuietRun {
    Environment environment;
    const Plan *plan;
    LossWatch watch;
} QuietRun;

static void run_quietly(void *context) {
    QuietRun *run = context;
    run_watched(run->watch.arena, &run->environment, run->plan, batch_sink_discarding(), (Manner){0}, &run->watch);
}

void exec_warn_of_losses(Arena *arena, const Environment *environment, const Plan *plan) {
    if (!plan->as_bound || plan_has_node(plan, PLAN_TRANSFORM))
        return;
    Arena *own = arena_new(arena, NULL);
    QuietRun run = {*environment, plan, .watch.arena = own};
    run.environment.reporter = (Reporter){0};
    Diagnostic failure;
    if (attempt(run_quietly, &run, &failure))
        losses_report(own, environment, plan->as_bound, &run.watch, exec_run);
    arena_free(own);
}

void exec_run(Arena *arena, const Environment *environment, const Plan *plan, BatchSink sink) {
    run_plan(arena, environment, plan, sink, (Manner){0});
}

void exec_run_sharing(Arena *arena, const Environment *environment, const Plan *plan, BatchSink sink,
                      SharedRows *shared) {
    run_plan(arena, environment, plan, sink, (Manner){.shared = shared});
}

void exec_run_for_client(Arena *arena, const Environment *environment, const Plan *plan, BatchSink sink) {
    run_plan(arena, environment, plan, sink, (Manner){.admits_writers = true});
}

const PlanProfile *exec_profile(Arena *arena, const Environment *environment, const Plan *plan, BatchSink sink) {
    PlanProfile *profile = profile_new(arena, plan);
    run_plan(arena, environment, plan, sink, (Manner){.profile = profile});
    return profile;
}
