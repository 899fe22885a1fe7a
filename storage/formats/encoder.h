// Turns rows into the bytes of a data file: the header, any number of batches in order, then the footer.
#pragma once

#include "storage/formats/format.h"

struct Encoder {
    BoundFormat bound;
    Text header, footer;   // either may be empty
    bool is_for_directory; // which has no other format to turn to, and takes Hive's bytes for a character
};

// Writes table->columns in the format, which must have a writer.
Encoder *encoder_new(Arena *arena, const Format *format, const Table *table);

// In the table's format_for_writing. Fails if that cannot be written.
Encoder *encoder_for_table(Arena *arena, const Table *table);

// For a table that is text in Hive, whether or not it declares so. It writes no lines for the reader to skip, and
// escapes no more than Hive does.
Encoder *encoder_as_hive(Arena *arena, const Table *table);

// For INSERT OVERWRITE DIRECTORY: Hive's delimited text unless `storage` says otherwise.
Encoder *encoder_for_directory(Arena *arena, const Storage *storage, FieldList fields);

// Appends the selected rows, or all if `selection` is NULL. The batch's first columns have the encoder's types, and
// any further ones are ignored. Any number of threads may call this at once; it allocates from out->arena.
// Returns false if a value will not read back, such as a line end in delimited text; it is then written as Hive would.
bool encoder_write(const Encoder *encoder, Buffer *out, const Batch *batch, const Selection *selection);

// The same, and tells all that would not read back on Hive.
Flaws encoder_write_flawed(const Encoder *encoder, Buffer *out, const Batch *batch, const Selection *selection);
