// Every text format is a run of records that the row reader can find without decoding them. Header and footer lines
// are records that no edit names.
#include <stdlib.h>

#include "storage/formats/charset.h"
#include "storage/formats/text/encoded_lines.h"
#include "storage/formats/text/text_format.h"

enum { WRITE_SIZE = 1 << 20 };

typedef struct Edit {
    size_t offset;
    Text record; // in UTF-8, without a line end; its data is NULL for a deletion
} Edit;

typedef struct TextEditor {
    FileEditor base;
    Arena *arena, *scratch;
    TextFile file;
    Encoder *encoder, *utf8_encoder; // NULL if the file takes no new rows
    LIST(Edit) edits;
    bool is_out_of_order;
} TextEditor;

// One call of write_file.
typedef struct Copy {
    const Edit *next, *end;
    EncodedLines *lines; // NULL for UTF-8
    Buffer out, replacement;
    bool ends_in_return;
} Copy;

// A file of skep's CSV has the columns that its table had when it was written.
static bool has_columns_of(Arena *arena, const TextFile *file, const Table *table) {
    if (file->data.columns.count || file->data.has_types)
        return false;
    if (!file->data.is_own_csv)
        return true;
    RowReader *reader = row_reader_open(arena, file, 0, SIZE_MAX);
    return row_reader_next(reader, 1) && reader->rows.items[0].cell_count == table->columns.count;
}

static bool change_row(FileEditor *base, size_t offset, const Batch *batch, uint32_t row) {
    TextEditor *editor = (TextEditor *)base;
    Edit edit = {.offset = offset};
    if (batch) {
        arena_reset(editor->scratch);
        Buffer line = {.arena = editor->scratch}, stored = line;
        Selection selection = {&row, 1};
        if (!editor->encoder || !encoder_write(editor->utf8_encoder, &line, batch, &selection) ||
            (!charset_is_utf8(editor->file.encoding) && !encoder_write(editor->encoder, &stored, batch, &selection)))
            return false;
        edit.record = text_slice(text_copy(editor->arena, buffer_text(&line)), 0, line.length - 1);
    }
    editor->is_out_of_order |= editor->edits.count && LIST_LAST(editor->edits).offset > offset;
    LIST_PUSH(editor->arena, editor->edits, edit);
    return true;
}

static int compare_edits(const void *first, const void *second) {
    const Edit *a = first, *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

// `stored` has the bytes of a record that is kept. Its data is NULL for a new one.
static void add_record(Copy *copy, Text record, Text stored) {
    // A blank line must not be taken for the end of a CRLF.
    if (copy->ends_in_return && record.data[0] == '\n') {
        copy->ends_in_return = false;
        add_record(copy, TEXT("\n"), (Text){0});
    }
    if (!stored.data)
        stored = copy->lines ? encoded_lines_encode(copy->lines, record) : record;
    if (copy->lines)
        encoded_lines_check(copy->lines, stored, record);
    buffer_add(&copy->out, stored);
    copy->ends_in_return = record.data[record.length - 1] == '\r';
}

static Text line_end_of(Text record) {
    return text_from(record, record.length - (text_ends_with(record, TEXT("\r\n")) ? 2 : 1));
}

static void copy_record(Copy *copy, Text record, size_t offset) {
    Text stored = copy->lines ? encoded_lines_next(copy->lines) : record;
    const Edit *edit = NULL;
    // Partitions that share a folder name a row once each.
    while (copy->next < copy->end && copy->next->offset == offset)
        edit = copy->next++;
    if (!edit) {
        add_record(copy, record, stored);
    } else if (edit->record.data) {
        copy->replacement.length = 0;
        buffer_add(&copy->replacement, edit->record);
        buffer_add(&copy->replacement, line_end_of(record));
        add_record(copy, buffer_text(&copy->replacement), (Text){0});
    }
}

static void copy_records(Copy *copy, const RowReader *reader) {
    const Rows *rows = &reader->rows;
    for (size_t i = 0; i < rows->count; i++) {
        size_t start = rows->items[i].start, end = i + 1 < rows->count ? rows->items[i + 1].start : rows->text.length;
        copy_record(copy, text_slice(rows->text, start, end), reader->offset + start);
    }
}

static void write_file(FileEditor *base, ByteSink sink) {
    TextEditor *editor = (TextEditor *)base;
    Edit *edits = editor->edits.items;
    if (editor->is_out_of_order)
        qsort(edits, editor->edits.count, sizeof *edits, compare_edits);
    Arena *arena = arena_new(editor->arena, NULL);
    Copy copy = {edits, edits + editor->edits.count, .out.arena = arena, .replacement.arena = arena};
    RowReader *reader = row_reader_open(arena, &editor->file, 0, SIZE_MAX);
    Codec codec = byte_stream_codec(reader->stream);
    if (codec != CODEC_NONE && codec != CODEC_GZIP && codec != CODEC_ZLIB)
        fail(ERROR_UNSUPPORTED,
             "skep cannot change the rows of %s, as it does not write %s" HINT
             "write the table anew with INSERT OVERWRITE",
             editor->file.data.path, codec_name(codec));
    sink = byte_sink_compressing(arena, codec, sink);
    if (!charset_is_utf8(editor->file.encoding))
        copy.lines = encoded_lines_open(arena, reader, &copy.out);
    else if (reader->offset > 0)
        buffer_add(&copy.out, TEXT("\uFEFF"));
    while (row_reader_next(reader, DEFAULT_BATCH_SIZE)) {
        copy_records(&copy, reader);
        if (copy.out.length < WRITE_SIZE)
            continue;
        sink.write(sink.context, buffer_text(&copy.out), false);
        copy.out.length = 0;
    }
    if (copy.next < copy.end)
        fail(ERROR_IO, "%s changed while it was read" HINT "run the statement again", editor->file.data.path);
    sink.write(sink.context, buffer_text(&copy.out), true);
    arena_free(arena);
}

FileEditor *text_format_edit(Arena *arena, const InputFile *file) {
    TextEditor *editor = MAKE(arena, TextEditor, .base = {change_row, write_file}, .arena = arena,
                              .scratch = arena_new(arena, NULL), .file = text_file_of(file));
    editor->file.header_rows = 0;
    if (file->bound.format->write && has_columns_of(editor->scratch, &editor->file, file->bound.table)) {
        editor->encoder = encoder_new(arena, file->bound.format, file->bound.table);
        TextOptions *in_utf8 = arena_copy(arena, file->bound.options, sizeof *in_utf8);
        in_utf8->file.encoding = NULL;
        editor->utf8_encoder = arena_copy(arena, editor->encoder, sizeof(Encoder));
        editor->utf8_encoder->bound.options = in_utf8;
    }
    arena_reset(editor->scratch);
    return &editor->base;
}
