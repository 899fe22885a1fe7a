#include "storage/formats/orc/footer.h"

#include "common/diagnostic.h"
#include "common/min_max.h"
#include "storage/formats/magic.h"

// Fields of PostScript, Footer, StripeInformation, StripeFooter, Stream, ColumnEncoding and RowIndex.
enum { SCRIPT_FOOTER_SIZE = 1, SCRIPT_CODEC, SCRIPT_CHUNK_SIZE, SCRIPT_VERSION, SCRIPT_STATISTICS_SIZE, SCRIPT_WRITER };
enum { FILE_STRIPES = 3, FILE_TYPES, FILE_ROW_COUNT = 6, FILE_STRIDE = 8, FILE_WRITER, FILE_ENCRYPTION, FILE_CALENDAR };
enum { STRIPE_OFFSET = 1, STRIPE_INDEX_SIZE, STRIPE_DATA_SIZE, STRIPE_FOOTER_SIZE, STRIPE_ROW_COUNT };
enum { FOOTER_STREAMS = 1, FOOTER_ENCODINGS, FOOTER_ZONE };
enum { FIELD_KIND = 1, FIELD_COLUMN, FIELD_SIZE };
enum { ENCODING_KIND = 1, ENCODING_DICTIONARY_SIZE };
enum { INDEX_ENTRIES = 1 };

enum { DIRECT, DICTIONARY, DIRECT_V2, DICTIONARY_V2 };
enum { DEFAULT_CHUNK_SIZE = 256 << 10, LARGEST_CHUNK_SIZE = 64 << 20, DRAFT_MINOR_VERSION = 9999 };

#define MARK TEXT("ORC")

static const Codec codecs[] = {CODEC_NONE, CODEC_DEFLATE, CODEC_SNAPPY, CODEC_LZO, CODEC_LZ4, CODEC_ZSTD, CODEC_BROTLI};

static _Noreturn void fail_cut_short(const char *path) {
    fail_damaged(path, "it does not end with a footer, and may have been cut short");
}

// Takes the last `size` bytes of what is still unaccounted for.
static FileRange take_from_end(const char *path, FileRange *rest, uint64_t size) {
    if (size > rest->end - rest->start)
        fail_cut_short(path);
    rest->end -= size;
    return (FileRange){rest->end, rest->end + (size_t)size};
}

// The last byte is its size. It ends in the mark too, but for that of Hive 0.11, which has only a few small numbers.
static Message read_postscript(Arena *arena, const OpenFile *file, FileRange *rest) {
    enum { FIRST_KEY = SCRIPT_FOOTER_SIZE << 3, LONGEST_UNMARKED = 24 };
    const char *path = file->data.path;
    Buffer buffer = {.arena = arena};
    Text head = open_file_read(file, 0, size_min(file->data.size, MAGIC_SIZE), &buffer);
    if (!text_starts_with(head, MARK))
        magic_refuse(path, head, "an ORC file");
    *rest = (FileRange){MARK.length, file->data.size};
    uint8_t size = (uint8_t)open_file_read(file, take_from_end(path, rest, 1).start, 1, &buffer).data[0];
    Text encoded = open_file_read(file, take_from_end(path, rest, size).start, size, &buffer);
    if (!text_ends_with(encoded, MARK) && (size == 0 || size > LONGEST_UNMARKED || encoded.data[0] != FIRST_KEY))
        fail_cut_short(path);
    return message_parse(path, encoded);
}

static Compression compression_of(const char *path, const Message *script) {
    uint64_t codec = script->numbers[SCRIPT_CODEC], size = script->numbers[SCRIPT_CHUNK_SIZE];
    if (codec >= COUNT_OF(codecs))
        fail(ERROR_UNSUPPORTED, "%s is compressed in a way that skep does not know", path);
    codec_require(codecs[codec], path);
    return (Compression){codecs[codec], size ? size_min(size_clamp(size), LARGEST_CHUNK_SIZE) : DEFAULT_CHUNK_SIZE};
}

static void read_version(Arena *arena, OrcFooter *footer, const Message *script) {
    VarintList version = message_numbers(arena, script, SCRIPT_VERSION);
    if (version.count < 2 || version.items[0] == 0 || footer->row_count == 0)
        return;
    footer->has_decimal_runs = version.items[0] == 1 && version.items[1] == DRAFT_MINOR_VERSION;
    if (!footer->has_decimal_runs)
        fail(ERROR_UNSUPPORTED, "%s is in version %zu.%zu of ORC, which skep cannot read" HINT "write it in 0.12",
             footer->path, (size_t)version.items[0], (size_t)version.items[1]);
}

// Takes the next `size` bytes.
static FileRange take_extent(const char *path, FileRange *rest, uint64_t size) {
    if (size > rest->end - rest->start)
        fail_damaged(path, "a stripe or a stream runs past its end");
    rest->start += size;
    return (FileRange){rest->start - (size_t)size, rest->start};
}

// A query may take the counts alone, so they are checked against each other.
static void read_stripes(Arena *arena, OrcFooter *footer, const Message *file, FileRange rest) {
    const char *path = footer->path;
    EncodedList stripes = message_texts(arena, file, FILE_STRIPES);
    LIST_EACH (encoded, stripes) {
        Message stripe = message_parse(path, *encoded);
        StripePlace place = {.number = footer->stripe_count++,
                             .row_count = size_clamp(stripe.numbers[STRIPE_ROW_COUNT])};
        take_extent(path, &rest, stripe.numbers[STRIPE_OFFSET] - rest.start); // padding
        place.streams.start = take_extent(path, &rest, stripe.numbers[STRIPE_INDEX_SIZE]).start;
        place.streams.end = take_extent(path, &rest, stripe.numbers[STRIPE_DATA_SIZE]).end;
        place.footer = take_extent(path, &rest, stripe.numbers[STRIPE_FOOTER_SIZE]);
        if (place.row_count > UINT32_MAX)
            fail_damaged(path, "a stripe has too many rows");
        footer->row_count += place.row_count;
        if (place.row_count > 0)
            LIST_PUSH(arena, footer->stripes, place);
    }
    if (!message_has(file, FILE_ROW_COUNT) && stripes.count == 0 && rest.start < rest.end)
        fail_damaged(path, "it lists no stripes");
    if (message_has(file, FILE_ROW_COUNT) && file->numbers[FILE_ROW_COUNT] != footer->row_count)
        fail_damaged(path, "it has %zu rows, but its stripes have %zu", (size_t)file->numbers[FILE_ROW_COUNT],
                     footer->row_count);
}

OrcFooter orc_footer(Arena *arena, DataFile data) {
    Arena *while_open = arena_new(arena, NULL);
    OpenFile open = open_file(while_open, data);
    FileRange rest;
    Message script = read_postscript(while_open, &open, &rest);
    OrcFooter footer = {data.path, compression_of(data.path, &script), .writer_version = script.numbers[SCRIPT_WRITER]};
    FileRange encoded = take_from_end(data.path, &rest, script.numbers[SCRIPT_FOOTER_SIZE]);
    footer.statistics = take_from_end(data.path, &rest, script.numbers[SCRIPT_STATISTICS_SIZE]);
    Message file = message_parse(data.path, orc_stream_read_whole(while_open, &open, footer.compression, encoded));
    if (message_has(&file, FILE_ENCRYPTION))
        fail_encrypted(data.path);
    footer.schema = orc_schema(arena, data.path, message_texts(while_open, &file, FILE_TYPES));
    footer.index_stride = (uint32_t)file.numbers[FILE_STRIDE];
    footer.writer = file.numbers[FILE_WRITER];
    if (file.numbers[FILE_CALENDAR] <= CALENDAR_GREGORIAN)
        footer.calendar = (OrcCalendar)file.numbers[FILE_CALENDAR];
    read_stripes(arena, &footer, &file, rest);
    read_version(while_open, &footer, &script);
    arena_free(while_open);
    return footer;
}

static void read_encodings(const Stripe *stripe, EncodedList encodings) {
    const OrcFooter *footer = stripe->footer;
    if (encodings.count < footer->schema.column_count)
        fail_damaged(footer->path, "a stripe does not have the columns of its schema");
    for (size_t i = 0; i < footer->schema.column_count; i++) {
        Message encoding = message_parse(footer->path, encodings.items[i]);
        uint64_t kind = encoding.numbers[ENCODING_KIND];
        if (kind > DICTIONARY_V2)
            fail_damaged(footer->path, "a column has an unknown encoding");
        stripe->columns[i].has_dictionary = kind == DICTIONARY || kind == DICTIONARY_V2;
        stripe->columns[i].has_version_2_runs = kind >= DIRECT_V2;
        stripe->columns[i].dictionary_size = size_clamp(encoding.numbers[ENCODING_DICTIONARY_SIZE]);
    }
}

static void read_streams(const Stripe *stripe, EncodedList streams) {
    const char *path = stripe->footer->path;
    FileRange rest = stripe->place->streams;
    LIST_EACH (encoded, streams) {
        Message stream = message_parse(path, *encoded);
        uint64_t kind = stream.numbers[FIELD_KIND], column = stream.numbers[FIELD_COLUMN];
        FileRange extent = take_extent(path, &rest, stream.numbers[FIELD_SIZE]);
        if (column >= stripe->footer->schema.column_count)
            fail_damaged(path, "a stream belongs to no column");
        if (kind < STREAM_KIND_COUNT)
            stripe->columns[column].streams[kind] = extent;
    }
}

const Stripe *stripe_open(Arena *arena, const OpenFile *file, const OrcFooter *footer, size_t number) {
    const StripePlace *place = &footer->stripes.items[number];
    Message message =
        message_parse(footer->path, orc_stream_read_whole(arena, file, footer->compression, place->footer));
    Stripe *stripe = MAKE(arena, Stripe, footer, file, place,
                          NEW_ARRAY(arena, StripeColumn, footer->schema.column_count), message.texts[FOOTER_ZONE]);
    read_encodings(stripe, message_texts(arena, &message, FOOTER_ENCODINGS));
    read_streams(stripe, message_texts(arena, &message, FOOTER_STREAMS));
    return stripe;
}

EncodedList stripe_index(Arena *arena, const Stripe *stripe, const OrcNode *node) {
    const OrcFooter *footer = stripe->footer;
    if (footer->index_stride == 0)
        return (EncodedList){0};
    FileRange extent = stripe->columns[node->id].streams[STREAM_INDEX];
    Message index =
        message_parse(footer->path, orc_stream_read_whole(arena, stripe->file, footer->compression, extent));
    EncodedList entries = message_texts(arena, &index, INDEX_ENTRIES);
    return entries.count == piece_count(stripe->place->row_count, footer->index_stride) ? entries : (EncodedList){0};
}
