#include "storage/formats/orc/stream.h"

#include "common/limits.h"
#include "common/min_max.h"

enum { CHUNK_HEADER_SIZE = 3, PLAIN_READ_SIZE = 64 << 10 };

OrcStream orc_stream_open(Arena *arena, const OpenFile *file, Compression compression, FileRange extent) {
    return (OrcStream){
        {TEXT(""), file->data.path}, file, compression, extent, extent.start, {.arena = arena}, {.arena = arena}};
}

static void read_stored(OrcStream *stream, size_t size, Buffer *out) {
    if (size > stream->extent.end - stream->next)
        fail_damaged(stream->bytes.path, "a chunk runs past the end of its stream");
    data_file_read_at(&stream->file->data, stream->file->descriptor, stream->next,
                      buffer_reserve(out, size + BYTES_PADDING), size);
    out->length += size;
    stream->next += size;
}

static void add_chunk(OrcStream *stream) {
    Buffer *packed = &stream->packed;
    packed->length = 0;
    read_stored(stream, CHUNK_HEADER_SIZE, packed);
    uint64_t header = load_le32(packed->data) % (1U << CHUNK_HEADER_SIZE * CHAR_BIT);
    bool is_as_it_was = header & 1;
    packed->length = 0;
    read_stored(stream, (size_t)(header >> 1), is_as_it_was ? &stream->unpacked : packed);
    if (!is_as_it_was && !codec_decompress(stream->compression.codec, stream->bytes.path, buffer_text(packed),
                                           stream->compression.chunk_size, &stream->unpacked))
        fail_damaged(stream->bytes.path, "a chunk of %s does not unpack", codec_name(stream->compression.codec));
}

void orc_stream_fill(OrcStream *stream, size_t size) {
    Buffer *unpacked = &stream->unpacked;
    Text rest = stream->bytes.rest;
    if (rest.length > 0)
        memmove(unpacked->data, rest.data, rest.length);
    unpacked->length = rest.length;
    while (unpacked->length < size && stream->next < stream->extent.end) {
        if (stream->compression.codec == CODEC_NONE)
            read_stored(stream, size_min(stream->extent.end - stream->next, PLAIN_READ_SIZE), unpacked);
        else
            add_chunk(stream);
    }
    buffer_reserve(unpacked, BYTES_PADDING);
    stream->bytes.rest = buffer_text(unpacked);
}

void orc_stream_skip(OrcStream *stream, size_t size) {
    while (size > 0) {
        Bytes *bytes = orc_stream_need(stream, 1);
        size -= bytes_take(bytes, size_max(size_min(size, bytes->rest.length), 1)).length;
    }
}

void orc_stream_seek(OrcStream *stream, const uint64_t *position) {
    if (position[0] > stream->extent.end - stream->extent.start)
        fail_damaged(stream->bytes.path, "its index points past the end of a stream");
    stream->next = stream->extent.start + (size_t)position[0];
    stream->bytes.rest.length = 0;
    if (stream->compression.codec != CODEC_NONE)
        orc_stream_skip(stream, size_clamp(position[1]));
}

Text orc_stream_read_whole(Arena *arena, const OpenFile *file, Compression compression, FileRange extent) {
    OrcStream stream = orc_stream_open(arena, file, compression, extent);
    Text whole = orc_stream_need(&stream, LIMIT_VALUE_SIZE)->rest;
    if (whole.length >= LIMIT_VALUE_SIZE)
        fail_damaged(file->data.path, "it has over %d MB of metadata in one piece", LIMIT_VALUE_SIZE >> 20);
    Text copy = text_copy(arena, whole);
    arena_release(arena, stream.unpacked.data, stream.unpacked.capacity);
    arena_release(arena, stream.packed.data, stream.packed.capacity);
    return copy;
}
