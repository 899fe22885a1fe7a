// From a leaf's plain values to those of the type that a table declares, as the chosen Hive reads them.
#pragma once

#include "storage/formats/format.h"
#include "storage/formats/parquet/decoder.h"
#include "storage/formats/parquet/footer.h"

// How one leaf of one file is read.
typedef struct LeafReading {
    const ParquetNode *node;
    const char *path;
    const Type *stored, *wanted; // what the values are decoded as, and then converted to
    bool wraps;                  // an integer that does not fit keeps its low bits, and is not NULL
    bool lacks_unsigned;         // one with its highest bit set is taken for negative: NULL, unless it wraps
    bool is_julian;              // days before October 1582 are named as in that calendar
    const TimeZone *zone;        // whose clocks a timestamp is read on; NULL is UTC
    bool knows_old_offsets;      // from before 1900
} LeafReading;

// Fails if Hive does not read the leaf as this type.
LeafReading leaf_reading(Arena *arena, const InputFile *input, const ParquetFooter *footer, const ParquetNode *leaf,
                         const Type *wanted);

// The vector may point into the values.
Vector leaf_values(const LeafReading *reading, Arena *arena, PlainValues values, size_t count);

// Fails unless the chosen Hive reads a leaf of the one type as the other.
void leaf_require_conversion(Arena *arena, const InputFile *input, const char *name, const Type *from, const Type *to);
