#include "engine/exec/key_table.h"
#include "engine/exec/sort/row_sort.h"
#include "engine/exec/spill/block.h"
#include "engine/exec/spill/runs.h"

enum {
    // A range reads about one block of each run in vain, so a run has many more blocks than there are ranges.
    BLOCKS_PER_RUN = 2048,
    SMALLEST_BLOCK = 8 << 10, // else their first keys take too much memory
    // Not the bits that choose an aggregation's lane, nor those that a key table uses.
    HASH_SHIFT = 8,
    HASH_MASK = 0xFFFF,
};

Spill *spill_by_keys(Arena *arena, SortColumnList keys) {
    return MAKE(arena, Spill, arena_new(arena, NULL), .keys = keys);
}

Spill *spill_by_hash(Arena *arena, IndexList keys) {
    return MAKE(arena, Spill, arena_new(arena, NULL), .hashed = keys, .is_hashed = true);
}

size_t spill_row_count(const Spill *spill) {
    return spill ? spill->row_count : 0;
}

typedef struct RunWriter {
    Spill *spill;
    const Run *run;
    Batch rows;
    const uint32_t *order;
    size_t first_block, blocks_per_task;
} RunWriter;

static void hash_rows(void *context, size_t task, Worker *worker) {
    const RunWriter *writer = context;
    Arena *arena = worker->workspace.arena;
    size_t size = writer->run->batch_size, start = task * size;
    Batch rows = rows_slice(arena, &writer->rows, start, size_min(size, writer->rows.row_count - start));
    Batch columns = rows_pick(arena, &rows, writer->spill->hashed);
    const uint64_t *hashes = keys_of(arena, &columns).hashes;
    const Vector *added = rows.columns + rows.column_count - SPILL_ADDED_COLUMNS;
    for (size_t row = 0; row < rows.row_count; row++) {
        added[0].integers[row] = (int64_t)(writer->spill->row_count + start + row);
        added[1].integers[row] = (int64_t)(hashes[row] >> HASH_SHIFT & HASH_MASK);
    }
}

static void add_hashes(RunWriter *writer, Run *run, Arena *arena) {
    Batch *rows = &writer->rows;
    *rows = rows_widen(arena, rows, SPILL_ADDED_COLUMNS);
    for (size_t i = rows->column_count - SPILL_ADDED_COLUMNS; i < rows->column_count; i++)
        rows->columns[i] = vector_new_without_nulls(arena, &type_bigint, rows->row_count);
    run_tasks(run, piece_count(rows->row_count, run->batch_size), hash_rows, writer);
}

static void open_file(Spill *spill, const Run *run, Arena *scratch, const Batch *rows) {
    if (spill->is_hashed)
        LIST_PUSH(spill->arena, spill->keys, (SortColumn){.position = rows->column_count - 1});
    spill->file = temporary_file_new(spill->arena, run->environment->options.spill_folder);
    spill->shape = row_buffer_like(spill->arena, rows).rows;
    Batch keys = spill_keys_in(spill, scratch, rows);
    spill->first_keys = row_buffer_like(spill->arena, &keys);
}

static void plan_blocks(RunWriter *writer, Arena *scratch) {
    Spill *spill = writer->spill;
    size_t count = writer->rows.row_count, size = size_max(rows_size(&writer->rows), count);
    size_t block_size = size_min(size_max(size / BLOCKS_PER_RUN, SMALLEST_BLOCK), LARGEST_BLOCK);
    size_t block_rows = size_min(piece_count(block_size, size / count), writer->run->batch_size);
    writer->first_block = spill->blocks.count;
    writer->blocks_per_task = TRANSFER_SIZE / block_size;
    LIST(uint32_t) firsts = {0};
    for (size_t start = 0; start < count; start += block_rows) {
        LIST_PUSH(spill->arena, spill->blocks, (SpillBlock){.first_row = spill->row_count + start});
        LIST_PUSH(scratch, firsts, writer->order[start]);
    }
    Batch keys = spill_keys_in(spill, scratch, &writer->rows);
    keys = rows_gather(scratch, &keys, (Selection){firsts.items, firsts.count});
    rows_take_over(spill->arena, &keys);
    row_buffer_append(&spill->first_keys, &keys);
    LIST_PUSH(spill->arena, spill->run_ends, spill->blocks.count);
    spill->row_count += count;
}

static void write_blocks(void *context, size_t task, Worker *worker) {
    const RunWriter *writer = context;
    const Spill *spill = writer->spill;
    Arena *arena = worker->workspace.arena;
    run_check_interrupt(writer->run);
    size_t first = writer->first_block + task * writer->blocks_per_task;
    size_t end = size_min(first + writer->blocks_per_task, spill->blocks.count), start = row_at_block(spill, first);
    const uint32_t *order = writer->order + (start - row_at_block(spill, writer->first_block));
    Batch rows = rows_gather(arena, &writer->rows, (Selection){order, row_at_block(spill, end) - start});
    for (size_t i = 0; i < rows.column_count; i++)
        vector_prefetch_texts(rows.columns[i], rows.row_count);
    Buffer bytes = {.arena = arena};
    buffer_grow(&bytes, TRANSFER_SIZE);
    for (size_t i = first; i < end; i++) {
        SpillBlock *block = &spill->blocks.items[i];
        Batch slice = rows_slice(arena, &rows, block->first_row - start, row_at_block(spill, i + 1) - block->first_row);
        block->offset = bytes.length;
        block_encode(&bytes, &slice);
        block->size = bytes.length - (size_t)block->offset;
        block->memory = rows_size(&slice);
    }
    uint64_t offset = temporary_file_append(spill->file, buffer_text(&bytes));
    for (size_t i = first; i < end; i++)
        spill->blocks.items[i].offset += offset;
}

void spill_write(Spill *spill, Run *run, const Batch *rows) {
    if (!rows->row_count)
        return;
    Arena *scratch = arena_new(spill->arena, NULL);
    RunWriter writer = {spill, run, .rows = *rows};
    if (spill->is_hashed)
        add_hashes(&writer, run, scratch);
    if (!spill->file)
        open_file(spill, run, scratch, &writer.rows);
    writer.order = rows_sort(run, scratch, &writer.rows, spill->keys);
    plan_blocks(&writer, scratch);
    run_tasks(run, piece_count(spill->blocks.count - writer.first_block, writer.blocks_per_task), write_blocks,
              &writer);
    arena_free(scratch);
}
