// Hive's delimited text, a line at a time: what LazySimpleSerDe reads and writes. It knows nothing of quotes; each
// level of nesting has its own separator.
#pragma once

#include "common/properties.h"
#include "storage/formats/flaws.h"
#include "storage/formats/text/timestamp_formats.h"
#include "storage/table.h"
#include "values/batch.h"
#include "values/value.h"
#include "versions/behaviour.h"

enum { DELIMITED_LEVELS = 24 };

typedef struct Delimited {
    Text separators[DELIMITED_LEVELS]; // of fields, then of each level inside them; only the first may be longer than a
                                       // byte
    Text null_marker;
    bool has_escape;
    char escape;
    bool hive_escapes_line_ends;
    bool escapes_line_ends;  // even where Hive does not
    bool last_takes_rest;    // the last field keeps any further separators
    bool has_short_booleans; // T, F, 1 and 0
    bool writes_json;        // nested values as the CLI prints them, and binary ones bare, as a script is sent them
    TimestampFormats timestamp_formats;
} Delimited;

// From SerDe properties under Hive's names ("field.delim", "escape.delim"...). `field_delimiter` applies where they
// give none: '\001' for tables, '\t' for TRANSFORM.
Delimited *delimited_new(Arena *arena, Properties properties, char field_delimiter);

// Fails past the last level.
Text delimited_separator(const Delimited *format, size_t level);

// Cuts the next field from a line, still escaped. A missing one has no `data`.
Text delimited_cut_field(const Delimited *format, Text *rest, bool is_last);

// The value of a field that has been cut from its line. `*is_unreadable` is set if something in it became NULL.
// `behaviours` decide only on spellings that are never written, and may be NULL.
Value delimited_read_field(const Delimited *format, const Behaviours *behaviours, Arena *arena, const Type *type,
                           Text text, bool *is_unreadable);

// Fills in a value for each field from a line without its line end. Missing and unreadable fields are NULL, and
// text may point into the line.
void delimited_read_line(const Delimited *format, Arena *arena, Text line, FieldList fields, Value *values);

// Appends the values and a line end, in a Delimited.
Flaws delimited_write_line(const void *delimited, Buffer *out, FieldList fields, const Value *values);

// Format.read_back.
const Batch *delimited_read_back(Arena *arena, const Batch *batch, size_t column_count, Flaws *flaws);

// Hands rows on to `sink` as they would come back from the escaped text in which Hive keeps the result of a job.
BatchSink delimited_result_sink(Arena *arena, BatchSink sink);
