// Runs a table function on each row, and pairs the row with each one that it makes.
#include "engine/exec/operators.h"
#include "engine/exec/project.h"
#include "engine/exec/rows.h"

enum { TYPICAL_ROWS_MADE = 4 };

typedef struct Generate {
    Stream stream;
    const Stream *input; // the columns that are handed on, then any further arguments
    const GeneratePlan *plan;
    size_t kept_count;
    IndexList arguments;
    void **states; // of the function, by worker
} Generate;

typedef struct GenerateStep {
    const Generate *generate;
    Receiver next;
} GenerateStep;

typedef struct Generated {
    ValueList values;       // row after row
    LIST(uint32_t) sources; // the input row of each
} Generated;

static void generate_row(const Generate *self, Invocation *invocation, const Value *arguments, size_t row,
                         Generated *generated) {
    const GeneratePlan *plan = self->plan;
    size_t before = generated->values.count;
    plan->call->table(invocation, arguments, &generated->values);
    if (plan->is_outer && generated->values.count == before)
        for (size_t i = 0; i < plan->made.count; i++)
            LIST_PUSH(invocation->arena, generated->values, value_null());
    while (generated->sources.count * plan->made.count < generated->values.count)
        LIST_PUSH(invocation->arena, generated->sources, (uint32_t)row);
}

static Batch pair_up(const Generate *self, Arena *arena, const Batch *input, const Generated *generated) {
    ColumnList made = self->plan->made;
    Selection sources = {generated->sources.items, generated->sources.count};
    Batch result = rows_new(arena, self->stream.columns.count, sources.count);
    for (size_t i = 0; i < self->kept_count; i++)
        result.columns[i] = vector_gather(arena, input->columns[i], sources);
    for (size_t i = 0; i < made.count; i++) {
        Vector *column = &result.columns[self->kept_count + i];
        *column = vector_new(arena, made.items[i]->type, sources.count);
        for (size_t row = 0; row < sources.count; row++)
            vector_set(column, row, generated->values.items[row * made.count + i]);
    }
    return result;
}

static bool generate_batch(void *context, Worker *worker, const Batch *batch) {
    const GenerateStep *step = context;
    const Generate *self = step->generate;
    void **state = &self->states[worker->workspace.worker];
    Value *arguments = NEW_UNFILLED(worker->workspace.arena, Value, self->arguments.count);
    bool wants_more = true;
    for (size_t row = 0; row < batch->row_count && wants_more;) {
        Arena *scratch = arena_new(worker_push_scratch(worker), "the table function");
        Invocation invocation = {self->plan->call, scratch, worker->workspace.lasting_arena, *state};
        Generated generated = {0};
        for (; row < batch->row_count && generated.sources.count < self->stream.run->batch_size; row++) {
            for (size_t i = 0; i < self->arguments.count; i++)
                arguments[i] = vector_get(&batch->columns[self->arguments.items[i]], row);
            generate_row(self, &invocation, arguments, row, &generated);
        }
        *state = invocation.state;
        wants_more = receiver_send(step->next, self->stream.run, worker, pair_up(self, scratch, batch, &generated));
        worker_pop_scratch(worker);
    }
    return wants_more;
}

static bool read_generate(const Stream *stream, Worker *worker, size_t morsel, Receiver receiver) {
    const Generate *self = (const Generate *)stream;
    return self->input->read(self->input, worker, morsel, (Receiver){generate_batch, &(GenerateStep){self, receiver}});
}

Stream *open_generate(Run *run, Arena *arena, const Plan *plan) {
    Projection projection = projection_new(arena, stream_open_input(run, arena, plan, 0));
    projection_keep_available(&projection, plan->columns);
    ColumnList columns = {0};
    LIST_PUSH_ALL(arena, columns, projection.columns);
    Generate *self = MAKE(arena, Generate, .plan = &plan->generate, .kept_count = columns.count,
                          .states = NEW_ARRAY(arena, void *, run->worker_count));
    LIST_PUSH_ALL(arena, columns, plan->generate.made);
    self->arguments = projection_add_all(&projection, plan->generate.arguments);
    self->input = projection_stream(&projection);
    self->stream = stream_over(self->input, read_generate, columns);
    self->stream.estimated_rows = estimate_product(self->input->estimated_rows, TYPICAL_ROWS_MADE);
    return &self->stream;
}
