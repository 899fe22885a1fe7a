#include "storage/write/directory_writer.h"

#include "storage/formats/encoder.h"
#include "storage/layout.h"
#include "storage/table_files.h"
#include "storage/write/local_output.h"

struct DirectoryWriter {
    Warehouse *warehouse;
    Arena *arena;
    Encoder *encoder;
    Place folder;
    LocalOutput *local; // NULL unless the folder is LOCAL
    bool has_clashes;
    const char *staged;
};

static const char *output_name(const DirectoryWriter *writer) {
    return table_files_name(writer->arena, 0, writer->encoder->bound.format == &own_csv_format ? OWN_CSV_SUFFIX : "");
}

DirectoryWriter *directory_writer_open(Warehouse *warehouse, DirectoryWrite write) {
    Arena *arena = transaction_arena(warehouse);
    if (!write.path[0])
        fail(ERROR_INVALID, "the path of a directory cannot be empty");
    const Storage *storage = arena_copy(arena, &write.storage, sizeof write.storage);
    DirectoryWriter *writer = MAKE(arena, DirectoryWriter, .warehouse = warehouse, .arena = arena,
                                   .encoder = encoder_for_directory(arena, storage, write.fields));
    if (write.is_local) {
        writer->local = local_output_open(warehouse, write.path, output_name(writer));
        Place staged = local_output_staged(writer->local);
        writer->folder = (Place){staged.space, path_parent(arena, staged.path)};
        writer->staged = staged.path;
    } else {
        writer->folder = layout_resolve(warehouse, write.path);
        writer->staged = changes_stage(space_changes(writer->folder.space));
    }
    volume_append(writer->folder.space->volume, writer->staged, writer->encoder->header);
    return writer;
}

typedef struct EncodedBatch {
    Buffer bytes;
    bool is_faithful;
} EncodedBatch;

static void *encode_batch(const void *context, const Batch *batch, Arena *arena) {
    EncodedBatch *encoded = MAKE(arena, EncodedBatch, .bytes.arena = arena);
    encoded->is_faithful = encoder_write(((const DirectoryWriter *)context)->encoder, &encoded->bytes, batch, NULL);
    return encoded;
}

static void append_batch(void *context, const Batch *batch, void *prepared) {
    (void)batch;
    DirectoryWriter *writer = context;
    const EncodedBatch *encoded = prepared;
    writer->has_clashes |= !encoded->is_faithful;
    volume_append(writer->folder.space->volume, writer->staged, buffer_text(&encoded->bytes));
}

BatchSink directory_writer_sink(DirectoryWriter *writer) {
    return (BatchSink){.prepare = encode_batch, .consume = append_batch, .context = writer, .is_self_contained = true};
}

void directory_writer_finish(DirectoryWriter *writer) {
    Space *space = writer->folder.space;
    volume_append(space->volume, writer->staged, writer->encoder->footer);
    if (writer->has_clashes)
        warn_at(writer->warehouse->options.reporter, (Span){0}, "delimiter-in-value",
                "a value written to %s holds a delimiter or a line end, and will not read back as it was" HINT
                "add ESCAPED BY to the ROW FORMAT, or choose another delimiter",
                volume_describe(space->volume, writer->folder.path));
    if (writer->local) {
        local_output_finish(writer->local);
        return;
    }
    OwnedPlace folder = {writer->folder, OWNER_DIRECTORY};
    table_files_reserve(writer->folder, true);
    table_files_clear(folder, true);
    ownership_put(ownership_child(folder, output_name(writer)), writer->staged);
}
