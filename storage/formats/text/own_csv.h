// The parts of own_csv_format that typed_csv_format shares.
#pragma once

#include "storage/formats/text/text_format.h"

const void *own_csv_bind(Arena *arena, BoundFormat bound);

// The line of their names.
Text own_csv_header(Arena *arena, FieldList fields);

// Whether a value of the type is written as this cell, but for its quotes.
bool own_csv_cell_is_of_type(Arena *arena, Unquoter *unquoter, Text cell, const Type *type);

// The cells at `position` as a type, for one of the table's columns.
Vector own_csv_cells(const TextCursor *cursor, Arena *arena, size_t column, size_t position, const Type *type,
                     const Selection *selection);
