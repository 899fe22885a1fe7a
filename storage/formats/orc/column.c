#include "storage/formats/orc/column.h"

#include "common/min_max.h"

enum { STEP = 1024 };

OrcRuns *orc_column_stream(const OrcColumn *self, StreamKind kind, RunEncoding encoding) {
    const Stripe *stripe = self->stripe;
    FileRange extent = stripe->columns[self->reading->node->id].streams[kind];
    return runs_open(self->arena, orc_stream_open(self->arena, stripe->file, stripe->footer->compression, extent),
                     encoding, false);
}

OrcRuns *orc_column_integers(const OrcColumn *self, StreamKind kind, bool is_signed) {
    bool is_newer = self->stripe->columns[self->reading->node->id].has_version_2_runs;
    OrcRuns *runs = orc_column_stream(self, kind, is_newer ? RUNS_VERSION_2 : RUNS_VERSION_1);
    runs->is_signed = is_signed;
    return runs;
}

size_t orc_column_lengths(const OrcColumn *self, OrcRuns *runs, size_t count, int64_t *lengths) {
    int64_t unkept[STEP];
    uint64_t sum = 0, all_bits = 0;
    for (size_t start = 0, step; start < count; start += step) {
        step = size_min(count - start, STEP);
        int64_t *read = lengths ? lengths + start : unkept;
        runs_read(runs, step, read);
        for (size_t i = 0; i < step; i++) {
            sum += (uint64_t)read[i];
            all_bits |= (uint64_t)read[i];
        }
        if (all_bits > INT32_MAX || sum > INT64_MAX)
            fail_damaged(self->stripe->footer->path, "%s has a length that is negative or too large",
                         self->reading->node->name);
    }
    return size_clamp(sum);
}

static Vector read_values(ColumnReader *reader, Arena *arena, size_t count, const Selection *selection) {
    OrcColumn *self = (OrcColumn *)reader;
    if (selection ? selection->count > 0 : count > 0)
        return self->read(self, arena, count, selection && selection->count < count ? selection : NULL);
    if (count > 0)
        self->skip(self, count);
    return (Vector){.type = self->reading->wanted};
}

static Vector read_rows(ColumnReader *reader, Arena *arena, size_t count, const Selection *selection) {
    OrcColumn *self = (OrcColumn *)reader;
    if (!self->present)
        return read_values(reader, arena, count, selection);
    const int64_t *is_present = runs_take(self->present, arena, count);
    ValuePlaces places = {arena_alloc(arena, count * sizeof(uint32_t)), count, 0};
    for (size_t i = 0; i < count; i++) {
        places.of_rows[i] = is_present[i] ? places.value_count : NO_ROW;
        places.value_count += (uint32_t)is_present[i];
    }
    return columnar_read_among_nulls(reader, read_values, arena, places, selection);
}

static void skip_rows(ColumnReader *reader, size_t count) {
    OrcColumn *self = (OrcColumn *)reader;
    count = self->present ? orc_column_lengths(self, self->present, count, NULL) : count;
    if (count > 0)
        self->skip(self, count);
}

// Writers have erred in how many positions they give, and such an index is not used.
static bool seek_part(ColumnReader *reader, size_t part) {
    OrcColumn *self = (OrcColumn *)reader;
    if (self->index.count == 0)
        self->index = stripe_index(self->arena, self->stripe, self->reading->node);
    if (self->index.count == 0)
        return false;
    Message entry = message_parse(self->stripe->footer->path, self->index.items[part]);
    VarintList positions = message_numbers(self->arena, &entry, INDEX_POSITIONS);
    OrcRuns *streams[] = {self->present, self->data, self->second};
    size_t starts[COUNT_OF(streams)], needed = 0;
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        starts[i] = needed;
        needed += streams[i] ? runs_position_count(streams[i]) : 0;
    }
    for (size_t i = 0; i < COUNT_OF(streams) && needed == positions.count; i++)
        if (streams[i])
            runs_seek(streams[i], positions.items + starts[i]);
    return needed == positions.count;
}

OrcColumn *orc_column_new(Arena *arena, const Stripe *stripe, const OrcReading *reading) {
    const OrcNode *node = reading->node;
    bool is_nested = type_is_nested(node->type);
    OrcColumn *self = MAKE(arena, OrcColumn, .rows = {read_rows, skip_rows, is_nested ? NULL : seek_part},
                           .arena = arena, .stripe = stripe, .reading = reading);
    const StripeColumn *column = node->id == NO_COLUMN ? &(StripeColumn){0} : &stripe->columns[node->id];
    if (column->has_dictionary && node->type->layout != LAYOUT_TEXT)
        fail_damaged(stripe->footer->path, "%s has an encoding that its type cannot have", node->name);
    if (column->streams[STREAM_PRESENT].end > column->streams[STREAM_PRESENT].start)
        self->present = orc_column_stream(self, STREAM_PRESENT, RUNS_OF_BITS);
    return self;
}

OrcColumn *orc_column_open(Arena *arena, const Stripe *stripe, const OrcReading *reading) {
    if (!reading->node)
        return NULL;
    OrcColumn *self = orc_column_new(arena, stripe, reading);
    (type_is_nested(reading->wanted) ? orc_open_nested : orc_open_primitive)(self);
    return self;
}
