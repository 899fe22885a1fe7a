// How a file's columns are read as a table's: which is which, and how each is converted. These are Hive's rules, unless
// the file is a table of its own.
#pragma once

#include "storage/formats/format.h"
#include "storage/formats/orc/footer.h"

typedef struct OrcReading {
    const OrcNode *node; // NULL if the file lacks it, or it is not wanted
    const Type *wanted;
    const Type *stored; // what its streams are decoded as
    CastRules rules;
    bool is_julian; // its days before 1582-10-15
    bool has_older_conversions;
    LIST(struct OrcReading) children; // as `wanted` has them
} OrcReading;

// One for each column of the table. Fails where Hive has no conversion.
const OrcReading *orc_readings(Arena *arena, const InputFile *input, const OrcFooter *footer);

// Of a column that is read as it is stored.
static inline OrcReading orc_reading_as_stored(const OrcNode *node) {
    return (OrcReading){.node = node, .wanted = node->type, .stored = node->type};
}

// From `stored` to `wanted`, which are not nested.
Vector orc_convert(const OrcReading *reading, Arena *arena, Vector vector, size_t count);
Value orc_convert_value(const OrcReading *reading, Arena *arena, Value value);
