// What delimited text would make of values, for tables that are such text in Hive and CSV here, and for results.
#include "storage/formats/text/delimited.h"

static bool is_plain(const Delimited *format, Text text) {
    bool has_control = false;
    for (size_t i = 0; i < text.length; i++)
        has_control |= (unsigned char)text.data[i] <= '\r';
    return !has_control && !text_equal(text, format->null_marker);
}

// Returns why the value would not read back, or 0.
static Flaws read_back_value(const Delimited *format, Buffer *line, const Type *type, Value *value) {
    if (value->is_null || (!type_is_nested(type) && is_plain(format, value->text)))
        return 0;
    line->length = 0;
    Field field = {.type = type};
    FieldList fields = {.items = &field, .count = 1};
    Flaws flaws = delimited_write_line(format, line, fields, value);
    if (!flaws || flaws & CUTTING_FLAWS)
        return flaws;
    Text without_end = text_copy(line->arena, text_slice(buffer_text(line), 0, line->length - 1));
    delimited_read_line(format, line->arena, without_end, fields, value);
    return flaws;
}

static Flaws read_back_vector(Arena *arena, const Delimited *format, Vector *vector, size_t count) {
    Buffer line = {.arena = arena};
    Flaws all = 0;
    for (size_t row = 0; row < count; row++) {
        Value value = vector_get(vector, row);
        Flaws flaws = read_back_value(format, &line, vector->type, &value);
        if (!flaws)
            continue;
        if (!all) {
            Vector given = *vector;
            *vector = vector_new(arena, given.type, count);
            for (size_t i = 0; i < count; i++)
                vector_set(vector, i, vector_get(&given, i));
        }
        vector_set(vector, row, value);
        all |= flaws;
    }
    return all;
}

static const Batch *read_back(Arena *arena, const Delimited *format, const Batch *batch, size_t column_count,
                              Flaws *flaws) {
    Batch *copy = arena_copy(arena, batch, sizeof *batch);
    copy->columns = arena_copy(arena, batch->columns, batch->column_count * sizeof(Vector));
    for (Vector *column = copy->columns; column < copy->columns + column_count; column++)
        if (type_is_string(column->type) || type_is_nested(column->type))
            *flaws |= read_back_vector(arena, format, column, batch->row_count);
    return copy;
}

const Batch *delimited_read_back(Arena *arena, const Batch *batch, size_t column_count, Flaws *flaws) {
    return read_back(arena, delimited_new(arena, (Properties){0}, '\001'), batch, column_count, flaws);
}

static const Batch *read_back_result(const void *format, Arena *arena, const Batch *batch) {
    return read_back(arena, format, batch, batch->column_count, &(Flaws){0});
}

BatchSink delimited_result_sink(Arena *arena, BatchSink sink) {
    Delimited *format = delimited_new(arena, (Properties){0}, '\001');
    format->has_escape = true;
    format->escape = '\\';
    return batch_sink_mapping(arena, read_back_result, format, sink);
}
