// Rows travel in batches, a vector for each column, and end in a sink: the screen, a table or a comparison.
#pragma once

#include "values/vector.h"

enum { DEFAULT_BATCH_SIZE = 2048 };

typedef struct Batch {
    Vector *columns;
    size_t column_count;
    size_t row_count;
} Batch;

// A batch lasts only for the calls about it: a sink copies what it keeps. Either call may fail.
typedef struct BatchSink {
    // Optional: the costly part, such as turning rows into text. Runs on any thread, in any order, and must not change
    // the context. What it returns, allocated in `arena`, is handed to `consume`.
    void *(*prepare)(const void *context, const Batch *batch, Arena *arena);
    // Called in the order of the rows, by one thread at a time.
    void (*consume)(void *context, const Batch *batch, void *prepared);
    void *context;
    // `consume` reads only the row count and what `prepare` made, which shares no memory with the batch.
    // Rows that must wait their turn then need no copy.
    bool is_self_contained;
} BatchSink;

// Where a statement's rows go.
typedef struct ResultHandler {
    // Called once, before the rows of a statement that has a result, even an empty one. Returns the sink for them.
    BatchSink (*begin)(void *context, FieldList fields);
    void *context;
} ResultHandler;

// A whole result in memory, row by row, for small things: fixtures, SHOW, comparisons.
typedef struct RowSet {
    Arena *arena;
    FieldList fields;
    LIST(Value *) rows;
} RowSet;

// Copies the fields.
RowSet *row_set_new(Arena *arena, FieldList fields);

// Adds a row of NULLs, for the caller to fill in.
Value *row_set_add(RowSet *set);

// A sink that copies its rows into the set.
BatchSink row_set_sink(RowSet *set);

// Up to `limit` rows from `start` on.
Batch row_set_batch(Arena *arena, const RowSet *set, size_t start, size_t limit);

// A sink that drops its rows.
BatchSink batch_sink_discarding(void);

typedef const Batch *BatchMap(const void *context, Arena *arena, const Batch *batch);

// Hands on to `sink` what `map` makes of each batch. That may be called twice for one, and on any thread.
BatchSink batch_sink_mapping(Arena *arena, BatchMap *map, const void *context, BatchSink sink);

// Hands rows on to `sink` with the types of these fields, which equal their own: see type_in_zone.
BatchSink batch_sink_retyping(Arena *arena, FieldList fields, BatchSink sink);

// Gives a batch to a sink from the calling thread.
void batch_deliver(Arena *arena, const Batch *batch, BatchSink sink);

// The same for all the rows of a set, a batch at a time.
void row_set_deliver(Arena *arena, const RowSet *set, BatchSink sink);
