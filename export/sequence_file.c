#include "export/sequence_file.h"

#include "common/diagnostic.h"
#include "common/system/system.h"
#include "export/lazy_binary.h"

enum { INT_SIZE = 4 };

SequenceFile *sequence_file_begin(Arena *arena, NewFile *file, FieldList fields) {
    SequenceFile *sequence = MAKE(arena, SequenceFile, .file = file, .fields = fields);
    system_random_bytes(sequence->sync_marker, sizeof sequence->sync_marker);
    const Text class_name = TEXT("org.apache.hadoop.io.BytesWritable");
    Buffer header = {.arena = arena};
    buffer_add(&header, TEXT("SEQ\x06"));
    for (int i = 0; i < 2; i++) { // of the keys, and of the values
        hadoop_write_varying(&header, (int64_t)class_name.length);
        buffer_add(&header, class_name);
    }
    buffer_add(&header, TEXT("\0\0"));        // neither values nor blocks are compressed
    hadoop_write_fixed(&header, 0, INT_SIZE); // no metadata
    buffer_add(&header, (Text){sequence->sync_marker, sizeof sequence->sync_marker});
    new_file_write(file, buffer_text(&header));
    return sequence;
}

// The key is empty. Each of the two starts with its own length.
static void write_record(Buffer *out, Text value) {
    hadoop_write_fixed(out, INT_SIZE + INT_SIZE + value.length, INT_SIZE);
    hadoop_write_fixed(out, INT_SIZE, INT_SIZE);
    hadoop_write_fixed(out, 0, INT_SIZE);
    hadoop_write_fixed(out, value.length, INT_SIZE);
    buffer_add(out, value);
}

static void *encode(const void *context, const Batch *batch, Arena *arena) {
    const SequenceFile *sequence = context;
    Buffer *out = MAKE(arena, Buffer, .arena = arena), record = {.arena = arena};
    Value *row = NEW_ARRAY(arena, Value, batch->column_count);
    for (size_t i = 0; i < batch->row_count; i++) {
        for (size_t column = 0; column < batch->column_count; column++)
            row[column] = vector_get(&batch->columns[column], i);
        record.length = 0;
        lazy_binary_write_row(&record, sequence->fields, row);
        write_record(out, buffer_text(&record));
    }
    return out;
}

static void append(void *context, const Batch *batch, void *records) {
    SequenceFile *sequence = context;
    if (sequence->row_count && batch->row_count) {
        new_file_write(sequence->file, TEXT("\xFF\xFF\xFF\xFF")); // a length that no record has
        new_file_write(sequence->file, (Text){sequence->sync_marker, sizeof sequence->sync_marker});
    }
    new_file_write(sequence->file, buffer_text(records));
    sequence->row_count += batch->row_count;
}

BatchSink sequence_file_sink(SequenceFile *file) {
    return (BatchSink){.prepare = encode, .consume = append, .context = file};
}
