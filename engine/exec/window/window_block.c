#include "engine/exec/key_table.h"
#include "engine/exec/window/window.h"

// Marks where these columns change, on top of the marks that `starts` has, and gives each row its run between marks.
static const Extent *find_runs(Arena *arena, const Batch *rows, SortColumnList columns, bool *starts) {
    uint32_t count = (uint32_t)rows->row_count;
    LIST_EACH (column, columns)
        key_mark_changes(&rows->columns[column->position], count, starts);
    Extent *runs = NEW_UNFILLED(arena, Extent, count);
    for (uint32_t row = 0, start = 0; row < count; row++)
        runs[row].start = start = starts[row] ? row : start;
    for (uint32_t row = count, end = count; row-- > 0;) {
        runs[row].end = end;
        end = starts[row] ? row : end;
    }
    return runs;
}

WindowBlock window_block_new(const Run *run, Arena *arena, const WindowLayout *layout, Batch rows) {
    WindowBlock block = {run, arena, rows, {0, (uint32_t)rows.row_count}, .order = layout->order};
    bool *starts = NEW_ARRAY(arena, bool, rows.row_count);
    block.partitions = find_runs(arena, &rows, layout->partition, starts);
    block.peers = find_runs(arena, &rows, layout->order, starts);
    return block;
}

Batch window_block_work_out(WindowBlock block, const WindowLayout *layout, const WindowCarry *carries) {
    Batch kept = {block.rows.columns, layout->kept_count, block.rows.row_count};
    Batch result = rows_widen(block.arena, &kept, layout->call_count);
    for (size_t i = 0; i < layout->call_count; i++) {
        run_check_interrupt(block.run);
        Batch arguments = rows_pick(block.arena, &block.rows, layout->arguments[i]);
        block.watched = layout->watched[i];
        block.carry = carries ? carries[i] : (WindowCarry){0};
        result.columns[layout->kept_count + i] = window_function(&block, &layout->calls[i], &arguments);
    }
    return result;
}
