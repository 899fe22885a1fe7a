// Threads encode each batch into a piece for each partition that it touches; the pieces are then appended in order.
// A batch that the table's declared format cannot hold (a value with a newline or the delimiter in it) goes into a
// file of skep's own CSV instead, so that no value is corrupted, unless the write is to lose what Hive's does.
#include "storage/write/table_writer.h"

#include "common/system/file.h"
#include "storage/catalog.h"
#include "storage/file_tables.h"
#include "storage/formats/encoder.h"
#include "storage/formats/evolution.h"
#include "storage/formats/typed_csv.h"
#include "storage/layout.h"
#include "storage/table_files.h"
#include "storage/transactional.h"
#include "storage/write/partition_spellings.h"

enum {
    PENDING_BYTES = 1 << 20, // held in memory before they are written, and more for each partition
    PENDING_BYTES_PER_PARTITION = 8 << 10,
    MOST_PENDING_BYTES = 64 << 20,
    LARGEST_EXTENDED_FILE = 256 << 10, // an append rewrites a file this small, rather than add one more
};

typedef struct StagedFile {
    const char *path;
    Encoder *encoder;
    const char *ending;   // of its name
    const char *replaces; // the name of the file whose rows it starts with, or NULL
} StagedFile;

// A partition that is being written.
typedef struct Target {
    Partition partition;
    Place rows;
    const char *owner;
    LIST(StagedFile) files;
    Buffer pending;      // belongs at the end of the last file
    bool has_own_format; // of the partition, which differs from the one that its table writes now
    bool needs_types;    // its files of skep's CSV, as the partition is not read by the columns that they have
} Target;

// The rows of one batch that belong to one partition.
typedef struct Piece {
    Text key; // the dynamic values, each ended by a zero byte
    LIST(uint32_t) rows;
    bool has_all_rows; // of the batch, and so `rows` is not filled in
    Encoder *encoder;
    Buffer bytes;
} Piece;

typedef LIST(Piece *) PieceList;

typedef struct EncodedBatch {
    PieceList pieces;
    FlawedCells flawed;
} EncodedBatch;

struct TableWriter {
    size_t row_count;
    Warehouse *warehouse;
    Arena *arena, *pending_arena;
    TableWrite write;
    size_t dynamic_count;
    Encoder *encoder, *own_csv_encoder;
    Encoder *imitated; // whose losses the rows suffer, though they are written as CSV where they can be; or NULL
    MapOrder map_order;
    PartitionSpellings *spellings;
    TextMap targets; // by the partition's name
    TextMap by_key;  // the same by Piece.key, of which several may spell one partition
    size_t pending_size;
};

static Flaws encode_with(Encoder *encoder, Buffer *out, const Batch *batch, const Piece *piece) {
    Selection selection = {piece->rows.items, piece->rows.count};
    return encoder_write_flawed(encoder, out, batch, piece->has_all_rows ? NULL : &selection);
}

static Flaws encode(const TableWriter *writer, Encoder *encoder, const Batch *batch, Piece *piece) {
    piece->encoder = encoder;
    Flaws flaws = encode_with(piece->encoder, &piece->bytes, batch, piece);
    if (!(flaws & (writer->write.loses_as_hive ? FLAW_ENCODING : UNREADABLE_FLAWS)))
        return flaws;
    piece->encoder = writer->own_csv_encoder;
    piece->bytes.length = 0;
    encode_with(piece->encoder, &piece->bytes, batch, piece);
    return flaws;
}

static void add_partition_value(Buffer *key, const Vector *column, size_t row) {
    Value value = vector_get(column, row);
    size_t start = key->length;
    if (!value.is_null)
        partition_value_print(key, column->type, value);
    if (key->length == start)
        buffer_add_string(key, DEFAULT_PARTITION_NAME);
    if (memchr(key->data + start, '\0', key->length - start))
        fail(ERROR_DATA, "the value of a partition column cannot hold a zero byte");
    buffer_add_char(key, '\0');
}

static PieceList split_by_partition(const TableWriter *writer, const Batch *batch, Arena *arena) {
    PieceList pieces = {0};
    TextMap by_key = {0};
    Buffer key = {.arena = arena};
    for (size_t row = 0; row < batch->row_count; row++) {
        key.length = 0;
        for (size_t i = 0; i < writer->dynamic_count; i++)
            add_partition_value(&key, &batch->columns[writer->write.table->columns.count + i], row);
        TextMapEntry *entry = text_map_entry(arena, &by_key, buffer_text(&key));
        if (!entry->value) {
            entry->value = MAKE(arena, Piece, .key = entry->key, .bytes.arena = arena);
            LIST_PUSH(arena, pieces, entry->value);
        }
        LIST_PUSH(arena, ((Piece *)entry->value)->rows, (uint32_t)row);
    }
    return pieces;
}

static const Batch *with_maps_in_order(const TableWriter *writer, const Batch *batch, Arena *arena) {
    Batch *copy = arena_copy(arena, batch, sizeof *batch);
    copy->columns = arena_copy(arena, batch->columns, batch->column_count * sizeof(Vector));
    for (size_t i = 0; i < batch->column_count; i++) {
        const Vector *given = &batch->columns[i];
        if (!type_holds(given->type, TYPE_MAP))
            continue;
        copy->columns[i] = vector_new(arena, given->type, batch->row_count);
        for (size_t row = 0; row < batch->row_count; row++)
            vector_set(&copy->columns[i], row,
                       map_order_apply(arena, writer->map_order, given->type, vector_get(given, row)));
    }
    return copy;
}

static void *prepare_batch(const void *context, const Batch *batch, Arena *arena) {
    const TableWriter *writer = context;
    EncodedBatch *encoded = NEW(arena, EncodedBatch);
    PieceList *pieces = &encoded->pieces;
    if (writer->dynamic_count)
        *pieces = split_by_partition(writer, batch, arena);
    else if (batch->row_count)
        LIST_PUSH(arena, *pieces, MAKE(arena, Piece, .key = TEXT(""), .has_all_rows = true, .bytes.arena = arena));
    Flaws flaws = 0;
    const Batch *stored = batch;
    if (writer->imitated)
        stored = writer->imitated->bound.format->read_back(arena, batch, writer->write.table->columns.count, &flaws);
    // Hive's own bytes are cut as Hive cuts them, and yet hold all of the value.
    Encoder *encoder = flaws & CUTTING_FLAWS ? writer->imitated : writer->encoder;
    if (writer->map_order != MAP_ORDER_KEPT)
        stored = with_maps_in_order(writer, stored, arena);
    LIST_EACH (piece, *pieces)
        flaws |= encode(writer, encoder, stored, *piece);
    if (flaws && writer->write.flaw_finder)
        encoded->flawed = flaw_finder_examine(writer->write.flaw_finder, arena, batch, NULL, flaws);
    return encoded;
}

static Target *target_new(TableWriter *writer, Partition partition) {
    Arena *arena = writer->arena;
    const TableWrite *write = &writer->write;
    if (write->partition_limit && writer->targets.entries.count > write->partition_limit)
        fail(ERROR_LIMIT,
             "the insert into %s makes more than %zu dynamic partitions" HINT
             "raise hive.exec.max.dynamic.partitions and hive.exec.max.dynamic.partitions.pernode",
             write->table->name, write->partition_limit);
    StoredRows rows = layout_stored_rows(writer->warehouse, write->table, &partition);
    if (write->needs_all_columns && rows.columns.count)
        fail(ERROR_UNSUPPORTED,
             "the partition %s has other columns than %s, so its new rows could lose values" HINT
             "give it the table's, with ALTER TABLE ... PARTITION (...) REPLACE COLUMNS, and use CASCADE for later "
             "changes",
             partition.name, write->table->name);
    space_changes(rows.folder.space); // fails now if the place is read-only
    const Table *stored =
        format_stored_table(arena, write->table, write->overwrites ? NULL : rows.storage, rows.columns);
    return MAKE(arena, Target, .partition = partition, .rows = rows.folder,
                .needs_types = rows.columns.count && evolution_needs_types(arena, format_evolution(stored),
                                                                           write->table->columns, stored->columns),
                .owner = ownership_of_rows(write->table, &partition, rows.folder).owner,
                .has_own_format = rows.storage != NULL, .pending.arena = writer->pending_arena);
}

static Target *target_for(TableWriter *writer, Text key) {
    Arena *arena = writer->arena;
    TextMapEntry *entry = text_map_entry(arena, &writer->by_key, key);
    if (entry->value)
        return entry->value;
    const TableWrite *write = &writer->write;
    StringList values = {0};
    LIST_PUSH_ALL(arena, values, write->static_values);
    for (size_t offset = 0; offset < key.length; offset += strlen(entry->key.data + offset) + 1)
        LIST_PUSH(arena, values, entry->key.data + offset);
    Partition partition =
        partition_spellings_find(writer->spellings, partition_of(arena, write->table, values), write->overwrites);
    TextMapEntry *named = text_map_entry(arena, &writer->targets, text_of(partition.name));
    if (!named->value)
        named->value = target_new(writer, partition);
    return entry->value = named->value;
}

static void flush_target(Target *target) {
    volume_append(target->rows.space->volume, LIST_LAST(target->files).path, buffer_text(&target->pending));
    target->pending.length = 0;
}

static void flush_all(TableWriter *writer) {
    LIST_EACH (entry, writer->targets.entries) {
        Target *target = entry->value;
        if (target->pending.length)
            flush_target(target);
        target->pending = (Buffer){.arena = writer->pending_arena};
    }
    arena_reset(writer->pending_arena);
    writer->pending_size = 0;
}

static void end_file(Target *target) {
    buffer_add(&target->pending, LIST_LAST(target->files).encoder->footer);
    flush_target(target);
}

// Starts with the partition's last file if that is its own, small, and has the same columns, so that a table that grows
// by a few rows a day stays one file. Returns that file's name, or NULL.
static const char *extend_last_file(Target *target, const char *ending, Text header) {
    size_t next_number = 0;
    const char *name = table_files_last(target->rows, &next_number);
    if (!name || !string_equal(table_files_ending(name), ending))
        return NULL;
    Volume *volume = space_preview(target->rows.space);
    const char *path = place_child(target->rows, name).path;
    Entry entry = volume_stat(volume, path);
    if (entry.kind != ENTRY_FILE || entry.is_link || entry.size > LARGEST_EXTENDED_FILE ||
        !ownership_holds((OwnedPlace){{target->rows.space, path}, target->owner}))
        return NULL;
    DataFile file = volume_file(volume, path);
    Text rows = file.bytes ? (Text){file.bytes, file.size} : file_read(target->pending.arena, file.path);
    if (!text_starts_with(rows, header) || !text_ends_with(rows, TEXT("\n")))
        return NULL;
    buffer_add(&target->pending, rows);
    return name;
}

static void start_file(TableWriter *writer, Target *target, Encoder *encoder) {
    StagedFile file = {.path = changes_stage(space_changes(target->rows.space)), .encoder = encoder, .ending = ""};
    Text header = encoder->header;
    if (encoder == writer->own_csv_encoder) {
        file.ending = target->needs_types ? TYPED_CSV_SUFFIX : OWN_CSV_SUFFIX;
        if (target->needs_types)
            header = typed_csv_header(writer->arena, writer->write.table->columns);
    }
    if (target->files.count)
        end_file(target);
    else if (!writer->write.overwrites && encoder == writer->own_csv_encoder)
        file.replaces = extend_last_file(target, file.ending, header);
    if (!file.replaces)
        buffer_add(&target->pending, header);
    LIST_PUSH(writer->arena, target->files, file);
}

// Files of two declared formats cannot share a partition, but skep's own CSV goes with any.
static void add_piece(TableWriter *writer, const Batch *batch, const Piece *piece) {
    Target *target = target_for(writer, piece->key);
    Encoder *encoder = target->has_own_format && !writer->write.overwrites ? writer->own_csv_encoder : piece->encoder;
    size_t length = target->pending.length;
    if (target->files.count == 0 || LIST_LAST(target->files).encoder != encoder) {
        start_file(writer, target, encoder);
        length = 0;
    }
    if (encoder == piece->encoder)
        buffer_add(&target->pending, buffer_text(&piece->bytes));
    else
        encode_with(encoder, &target->pending, batch, piece);
    writer->pending_size += target->pending.length - length;
}

static void consume_batch(void *context, const Batch *batch, void *prepared) {
    TableWriter *writer = context;
    const EncodedBatch *encoded = prepared;
    writer->row_count += batch->row_count;
    if (encoded->flawed.count)
        flaw_finder_keep(writer->write.flaw_finder, encoded->flawed);
    LIST_EACH (piece, encoded->pieces) {
        add_piece(writer, batch, *piece);
        if (writer->pending_size > MOST_PENDING_BYTES ||
            writer->pending_size > PENDING_BYTES + writer->targets.entries.count * PENDING_BYTES_PER_PARTITION)
            flush_all(writer);
    }
}

static Encoder *first_encoder(Arena *arena, const TableWrite *write) {
    const Table *table = write->table;
    if (write->keeps_own_csv)
        return encoder_new(arena, &own_csv_format, table);
    bool is_text = format_for_writing(table) != &own_csv_format || format_skips_lines(table);
    return write->loses_as_hive && is_text ? encoder_as_hive(arena, table) : encoder_for_table(arena, table);
}

TableWriter *table_writer_open(Warehouse *warehouse, TableWrite write) {
    const Table *table = write.table;
    file_table_refuse_change(table);
    Arena *arena = arena_new(transaction_arena(warehouse), "writing a table");
    TableWriter *writer =
        MAKE(arena, TableWriter, .warehouse = warehouse, .arena = arena, .write = write,
             .pending_arena = arena_new(arena, NULL), .spellings = partition_spellings_new(warehouse, table),
             .dynamic_count = table->partition_columns.count - write.static_values.count);
    writer->encoder = first_encoder(arena, &write);
    writer->own_csv_encoder =
        writer->encoder->bound.format == &own_csv_format ? writer->encoder : encoder_new(arena, &own_csv_format, table);
    const Format *declared = format_of(table).format;
    if (write.loses_as_hive && declared->read_back && writer->encoder == writer->own_csv_encoder)
        writer->imitated = encoder_as_hive(arena, table);
    if (write.behaviours && declared->map_order && fields_hold(table->columns, TYPE_MAP))
        writer->map_order = declared->map_order(write.behaviours);
    if (write.flaw_finder)
        write.flaw_finder->imitated = write.loses_as_hive && declared->read_back ? declared : NULL;
    if (writer->dynamic_count == 0)
        target_for(writer, TEXT(""));
    return writer;
}

BatchSink table_writer_sink(TableWriter *writer) {
    // Rows that are added to a partition with a format of its own are encoded again, from the batch.
    bool may_encode_again =
        !writer->write.overwrites && (writer->encoder != writer->own_csv_encoder || writer->imitated);
    return (BatchSink){prepare_batch, consume_batch, writer, .is_self_contained = !may_encode_again};
}

PartitionList table_writer_partitions(const TableWriter *writer) {
    PartitionList partitions = {0};
    LIST_EACH (entry, writer->targets.entries)
        LIST_PUSH(writer->arena, partitions, ((const Target *)entry->value)->partition);
    return partitions;
}

size_t table_writer_row_count(const TableWriter *writer) {
    return writer->row_count;
}

static void finish_target(TableWriter *writer, Target *target) {
    table_files_reserve(target->rows, writer->write.overwrites);
    catalog_add_partition(writer->warehouse, writer->write.table, &target->partition, NULL);
    if (target->has_own_format && writer->write.overwrites)
        catalog_reformat_partition(writer->warehouse, writer->write.table, &target->partition, NULL);
    OwnedPlace folder = {target->rows, target->owner};
    size_t number = 0;
    if (writer->write.overwrites)
        table_files_clear(folder, true);
    else
        table_files_last(target->rows, &number);
    if (target->files.count)
        end_file(target);
    OwnedPlace delta = transactional_next_folder(folder, writer->write.table);
    LIST_EACH (file, target->files) {
        const char *name = file->replaces;
        if (!name)
            name = table_files_name(writer->arena, number++, file->ending);
        ownership_put(ownership_child(file->encoder == writer->own_csv_encoder ? folder : delta, name), file->path);
    }
}

size_t table_writer_finish(TableWriter *writer) {
    LIST_EACH (entry, writer->targets.entries) {
        Target *target = entry->value;
        if (target->files.count == 0 && writer->write.overwrites)
            start_file(writer, target, writer->encoder);
        finish_target(writer, target);
    }
    arena_reset(writer->pending_arena);
    return writer->targets.entries.count;
}

void table_writer_load(Warehouse *warehouse, const Table *table, const Partition *partition, DataFileList files,
                       bool overwrites) {
    file_table_refuse_change(table);
    Partition spelled = partition_spellings_find(partition_spellings_new(warehouse, table), *partition, overwrites);
    partition = &spelled;
    catalog_add_partition(warehouse, table, partition, NULL);
    StoredRows rows = layout_stored_rows(warehouse, table, partition);
    OwnedPlace folder = ownership_of_rows(table, partition, rows.folder);
    if (overwrites)
        table_files_clear(folder, true);
    if (overwrites && rows.storage)
        catalog_reformat_partition(warehouse, table, partition, NULL);
    folder = transactional_next_folder(folder, table);
    LIST_EACH (file, files)
        ownership_copy(table_files_unused(folder, path_name(file->path)), *file);
}
