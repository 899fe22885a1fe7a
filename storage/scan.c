// A piece is a range of one file that starts at a row. A morsel is a run of pieces: one of a large file, or several
// small files.
#include "storage/scan.h"

#include <pthread.h>

#include "common/min_max.h"
#include "storage/formats/evolution.h"
#include "storage/transaction.h"

// Opening a file costs about as much as reading this many bytes.
enum { FILE_COST = 4096 };

enum { TYPICAL_CELL_SIZE = 6 };

typedef struct Piece {
    const InputFile *file;
    Text file_key;
    size_t start, end;
    const Value *partition_values;
    const Conversion *conversions; // from the columns of a partition that has its own; otherwise NULL
} Piece;

struct Scan {
    Arena *arena;
    ScanRequest request;
    const atomic_bool *interrupted;
    LIST(Piece) pieces;
    IndexList morsels;  // the first piece of each
    size_t morsel_fill; // of the last
    size_t size, file_count;
    size_t counted_rows, uncounted_size; // of the files that say how many rows they have, and of the others
    pthread_mutex_t lock;
    Misreads misreads;
};

struct ScanChunk {
    const Scan *scan;
    const Piece *piece;
    void *cursor;
    size_t row_count;
};

static const Value *partition_values(Arena *arena, const Table *table, const Partition *partition) {
    Value *values = NEW_ARRAY(arena, Value, table->partition_columns.count);
    for (size_t i = 0; i < table->partition_columns.count; i++)
        values[i] = partition_value_read(arena, table->partition_columns.items[i].type, partition->values.items[i]);
    return values;
}

Text scan_file_key(Arena *arena, const Partition *partition, size_t index) {
    return text_of(string_format(arena, "%zu %s", index, partition->name));
}

Text scan_key_partition(Text key) {
    text_cut(&key, ' ');
    return key;
}

static void add_piece(Scan *scan, Piece piece) {
    size_t size = (piece.end == SIZE_MAX ? piece.file->data.size : piece.end) - piece.start + FILE_COST;
    if (scan->morsels.count == 0 || scan->morsel_fill + size > scan->request.morsel_size) {
        LIST_PUSH(scan->arena, scan->morsels, scan->pieces.count);
        scan->morsel_fill = 0;
    }
    scan->morsel_fill += size;
    LIST_PUSH(scan->arena, scan->pieces, piece);
}

static const Conversion *plan_conversions(Scan *scan, const InputFile *file) {
    FieldList own = file->bound.table->columns, columns = scan->request.table->columns;
    own.count = size_min(own.count, file->data.columns.count);
    const Evolution *evolution = format_evolution(file->bound.table);
    for (size_t i = 0; evolution && evolution->require_of_partition && i < own.count; i++)
        if (file->bound.is_wanted[i])
            evolution->require_of_partition(scan->arena, file, own.items[i].name, own.items[i].type,
                                            columns.items[i].type);
    return evolution_plan(scan->arena, &partition_evolution, file, own, columns);
}

static void add_file(Scan *scan, BoundFormat declared, DataFile data, Text key, const Value *values) {
    InputFile *file =
        MAKE(scan->arena, InputFile, .bound = format_for_file(scan->arena, declared, &data), .data = data,
             .number = scan->file_count++, .interrupted = scan->interrupted, .rules = scan->request.rules);
    Piece piece = {.file = file, .file_key = key, .partition_values = values};
    if (data.columns.count) // the file is not read as the types that the ranges are about
        piece.conversions = plan_conversions(scan, file);
    else
        file->ranges = scan->request.ranges;
    OffsetList starts = file->bound.format->cut(scan->arena, file, scan->request.morsel_size, scan->request.pool);
    for (size_t i = 0; i < starts.count; i++) {
        piece.start = starts.items[i];
        piece.end = i + 1 < starts.count ? starts.items[i + 1] : SIZE_MAX;
        add_piece(scan, piece);
    }
    scan->size += data.size;
    scan->counted_rows += file->row_count;
    scan->uncounted_size += file->knows_row_count ? 0 : data.size;
}

static const Table *table_in_zone(Arena *arena, const Table *table, const TimeZone *zone) {
    if (!fields_hold(table->columns, TYPE_INSTANT))
        return table;
    Table *zoned = arena_copy(arena, table, sizeof *table);
    zoned->columns = fields_in_zone(arena, table->columns, zone);
    return zoned;
}

Scan *scan_open(Arena *arena, Warehouse *warehouse, ScanRequest request) {
    const Table *table = request.table;
    Scan *scan = MAKE(arena, Scan, .arena = arena, .request = request, .interrupted = warehouse->options.interrupted,
                      .lock = PTHREAD_MUTEX_INITIALIZER);
    bool *is_wanted = NEW_ARRAY(arena, bool, table->columns.count);
    bool wants_keys = false;
    LIST_EACH (column, request.columns) {
        if (*column < table->columns.count)
            is_wanted[*column] = true;
        wants_keys |= *column == table_width(table) + VIRTUAL_ROW_FILE;
    }
    BoundFormat declared =
        format_bind(arena, format_require_supported(table), table_in_zone(arena, table, request.zone), is_wanted);
    LIST_EACH (partition, request.partitions) {
        const Value *values = partition_values(arena, table, partition);
        DataFileList files = request.files.count ? request.files : warehouse_data_files(warehouse, table, partition);
        LIST_EACH (file, files)
            if (file->size > 0)
                add_file(scan, declared, *file,
                         wants_keys ? scan_file_key(arena, partition, (size_t)(file - files.items)) : (Text){0},
                         values);
    }
    return scan;
}

size_t scan_morsel_count(const Scan *scan) {
    return scan->morsels.count;
}

size_t scan_size(const Scan *scan) {
    return scan->size;
}

size_t scan_rows_in(const Table *table, size_t size) {
    return piece_count(size, TYPICAL_CELL_SIZE * size_max(table->columns.count, 1));
}

size_t scan_row_estimate(const Scan *scan) {
    return scan->counted_rows + scan_rows_in(scan->request.table, scan->uncounted_size);
}

static bool read_piece(const Scan *scan, const Piece *piece, Arena *arena, Misreads *misreads, ChunkReader *reader,
                       void *context) {
    const Format *format = piece->file->bound.format;
    ScanChunk chunk = {scan, piece, .cursor = format->open(arena, piece->file, piece->start, piece->end, misreads)};
    while ((chunk.row_count = format->next(chunk.cursor, scan->request.batch_size)) > 0)
        if (!reader(context, &chunk, chunk.row_count))
            return false;
    return true;
}

void scan_read_morsel(Scan *scan, size_t morsel, Arena *arena, ChunkReader *reader, void *context) {
    size_t end = morsel + 1 < scan->morsels.count ? scan->morsels.items[morsel + 1] : scan->pieces.count;
    Misreads misreads = {0};
    Arena *while_open = arena_new(arena, "the scan");
    for (size_t i = scan->morsels.items[morsel]; i < end; i++) {
        if (!read_piece(scan, &scan->pieces.items[i], while_open, &misreads, reader, context))
            break;
        arena_reset(while_open);
    }
    arena_free(while_open);
    pthread_mutex_lock(&scan->lock);
    misreads_merge(&scan->misreads, &misreads);
    pthread_mutex_unlock(&scan->lock);
}

static Vector stored_column(ScanChunk *chunk, Arena *arena, size_t index, const Selection *selection) {
    const Type *type = chunk->scan->request.table->columns.items[index].type;
    const Conversion *conversion = chunk->piece->conversions ? &chunk->piece->conversions[index] : NULL;
    if (conversion && !conversion->from)
        return vector_constant(arena, type, value_null());
    Vector stored = chunk->piece->file->bound.format->column(chunk->cursor, arena, index, selection);
    if (conversion)
        return evolution_apply(arena, conversion, stored, selection ? selection->count : chunk->row_count);
    stored.type = type; // without the zone in which it was read
    return stored;
}

static Vector virtual_column(const ScanChunk *chunk, Arena *arena, VirtualColumn column, const Selection *selection) {
    switch (column) {
    case VIRTUAL_FILE_NAME:
        return vector_constant(arena, &type_string, value_text(text_of(chunk->piece->file->data.path)));
    case VIRTUAL_ROW_FILE: return vector_constant(arena, &type_string, value_text(chunk->piece->file_key));
    case VIRTUAL_OFFSET:
    case VIRTUAL_ROW_OFFSET: return chunk->piece->file->bound.format->offsets(chunk->cursor, arena, selection);
    }
    __builtin_unreachable();
}

Vector scan_chunk_column(ScanChunk *chunk, Arena *arena, size_t column, const Selection *selection) {
    const Table *table = chunk->scan->request.table;
    size_t index = chunk->scan->request.columns.items[column];
    if (index < table->columns.count)
        return stored_column(chunk, arena, index, selection);
    if (index < table_width(table))
        return vector_constant(arena, table_field(table, index)->type,
                               chunk->piece->partition_values[index - table->columns.count]);
    return virtual_column(chunk, arena, (VirtualColumn)(index - table_width(table)), selection);
}

void scan_finish(Scan *scan) {
    Misreads misreads = scan->misreads;
    scan->misreads = (Misreads){0};
    misreads_report(&misreads, scan->arena, scan->request.table, scan->request.reporter);
}
