#include "storage/formats/parquet/delta.h"

#include <limits.h>

#include "common/min_max.h"

enum { WIDEST = 64 };

DeltaRuns delta_open(Bytes bytes) {
    size_t block_size = size_clamp(bytes_take_varint(&bytes)), miniblock_count = size_clamp(bytes_take_varint(&bytes));
    size_t count = size_clamp(bytes_take_varint(&bytes));
    uint64_t first = (uint64_t)zigzag_decode(bytes_take_varint(&bytes));
    if (miniblock_count == 0 || block_size < miniblock_count || block_size > INT32_MAX ||
        block_size % (miniblock_count * CHAR_BIT) != 0)
        fail_damaged(bytes.path, "a page has blocks of an impossible size");
    return (DeltaRuns){
        bytes,         miniblock_count,       block_size / miniblock_count, .unstarted = count ? count - 1 : 0,
        .last = first, .has_first = count > 0};
}

// Some writers do not fill up the last miniblock.
static void start_miniblock(DeltaRuns *runs) {
    if (runs->unstarted == 0)
        fail_damaged(runs->bytes.path, "a page has fewer values than its header says");
    if (runs->widths.length == 0) {
        runs->least = (uint64_t)zigzag_decode(bytes_take_varint(&runs->bytes));
        runs->widths = bytes_take(&runs->bytes, runs->miniblock_count);
    }
    runs->width = (uint8_t)runs->widths.data[0];
    runs->widths = text_from(runs->widths, 1);
    if (runs->width > WIDEST)
        fail_damaged(runs->bytes.path, "a page has numbers of %zu bits", runs->width);
    runs->left = size_min(runs->unstarted, runs->miniblock_size);
    runs->unstarted -= runs->left;
    runs->bit = 0;
    size_t needed = (runs->left * runs->width + CHAR_BIT - 1) / CHAR_BIT;
    size_t whole = size_min(runs->miniblock_size * runs->width / CHAR_BIT, runs->bytes.rest.length);
    runs->packed = bytes_take(&runs->bytes, size_max(needed, whole)).data;
}

uint64_t delta_next(DeltaRuns *runs) {
    if (runs->has_first) {
        runs->has_first = false;
        return runs->last;
    }
    if (runs->left == 0)
        start_miniblock(runs);
    runs->last += runs->least + load_packed(runs->packed, runs->bit, runs->width);
    runs->bit += runs->width;
    runs->left--;
    return runs->last;
}

Bytes delta_end(DeltaRuns runs) {
    while (runs.unstarted > 0)
        start_miniblock(&runs);
    return runs.bytes;
}
