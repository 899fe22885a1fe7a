#include "values/batch.h"

RowSet *row_set_new(Arena *arena, FieldList fields) {
    RowSet *set = MAKE(arena, RowSet, .arena = arena);
    LIST_EACH (field, fields)
        LIST_PUSH(arena, set->fields,
                  (Field){.name = string_copy(arena, field->name), .type = type_copy(arena, field->type)});
    return set;
}

Value *row_set_add(RowSet *set) {
    Value *row = NEW_ARRAY(set->arena, Value, set->fields.count);
    for (size_t column = 0; column < set->fields.count; column++)
        row[column] = value_null();
    LIST_PUSH(set->arena, set->rows, row);
    return row;
}

static void collect_rows(void *context, const Batch *batch, void *prepared) {
    (void)prepared;
    RowSet *set = context;
    for (size_t row = 0; row < batch->row_count; row++) {
        Value *values = row_set_add(set);
        for (size_t column = 0; column < batch->column_count; column++) {
            const Vector *vector = &batch->columns[column];
            values[column] = value_copy(set->arena, vector->type, vector_get(vector, row));
        }
    }
}

BatchSink row_set_sink(RowSet *set) {
    return (BatchSink){.consume = collect_rows, .context = set};
}

Batch row_set_batch(Arena *arena, const RowSet *set, size_t start, size_t limit) {
    size_t count = set->rows.count - start < limit ? set->rows.count - start : limit;
    Batch batch = {NEW_ARRAY(arena, Vector, set->fields.count), set->fields.count, count};
    for (size_t column = 0; column < batch.column_count; column++) {
        batch.columns[column] = vector_new(arena, set->fields.items[column].type, count);
        for (size_t row = 0; row < count; row++)
            vector_set(&batch.columns[column], row, set->rows.items[start + row][column]);
    }
    return batch;
}

static void discard(void *context, const Batch *batch, void *prepared) {
    (void)context, (void)batch, (void)prepared;
}

BatchSink batch_sink_discarding(void) {
    return (BatchSink){.consume = discard};
}

typedef struct Mapping {
    BatchMap *map;
    const void *context;
    BatchSink sink;
} Mapping;

typedef struct Mapped {
    Arena *arena;
    void *prepared;
} Mapped;

static void *prepare_mapped(const void *context, const Batch *batch, Arena *arena) {
    const Mapping *self = context;
    if (!self->sink.prepare)
        return MAKE(arena, Mapped, arena, NULL);
    return MAKE(arena, Mapped, arena,
                self->sink.prepare(self->sink.context, self->map(self->context, arena, batch), arena));
}

static void consume_mapped(void *context, const Batch *batch, void *prepared) {
    const Mapping *self = context;
    const Mapped *mapped = prepared;
    self->sink.consume(self->sink.context, self->map(self->context, mapped->arena, batch), mapped->prepared);
}

BatchSink batch_sink_mapping(Arena *arena, BatchMap *map, const void *context, BatchSink sink) {
    return (BatchSink){prepare_mapped, consume_mapped, .context = MAKE(arena, Mapping, map, context, sink)};
}

static const Batch *retype(const void *context, Arena *arena, const Batch *batch) {
    const FieldList *fields = context;
    Batch *retyped = arena_copy(arena, batch, sizeof *batch);
    retyped->columns = arena_copy(arena, batch->columns, batch->column_count * sizeof(Vector));
    for (size_t i = 0; i < batch->column_count; i++)
        retyped->columns[i].type = fields->items[i].type;
    return retyped;
}

BatchSink batch_sink_retyping(Arena *arena, FieldList fields, BatchSink sink) {
    return batch_sink_mapping(arena, retype, arena_copy(arena, &fields, sizeof fields), sink);
}

void batch_deliver(Arena *arena, const Batch *batch, BatchSink sink) {
    sink.consume(sink.context, batch, sink.prepare ? sink.prepare(sink.context, batch, arena) : NULL);
}

void row_set_deliver(Arena *arena, const RowSet *set, BatchSink sink) {
    Arena *scratch = arena_new(arena, NULL);
    for (size_t start = 0; start < set->rows.count; start += DEFAULT_BATCH_SIZE, arena_reset(scratch)) {
        Batch batch = row_set_batch(scratch, set, start, DEFAULT_BATCH_SIZE);
        batch_deliver(scratch, &batch, sink);
    }
    arena_free(scratch);
}
