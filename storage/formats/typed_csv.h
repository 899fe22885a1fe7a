// skep's CSV with a header such as `id AS int,name AS string`, which has the columns that the rows were written with.
// They are read as those, and converted as the reader of the table's declared format would do it.
#pragma once

#include "storage/formats/format.h"

Text typed_csv_header(Arena *arena, FieldList columns);

// The name in a cell of that header.
const char *typed_csv_name(Arena *arena, const char *cell);

// Those in the file's header. None if it has no rows, so that its types cannot fail a query.
FieldList typed_csv_columns(Arena *arena, DataFile file);

// Those that a file of own_csv_format was written with, taken from the table that reads it. None if it has no rows, or
// if its names or cells show that it was written with others, which would then be lost to every reader.
FieldList typed_csv_find_columns(Arena *arena, DataFile file, const Table *table);

// Copies a file of own_csv_format under a header that has these columns.
void typed_csv_copy(Arena *arena, DataFile file, FieldList columns, ByteSink sink);

// Whether a file of typed_csv_format may hold values that its table's columns do not show. False in a table of text,
// where an updated row is simply written anew, as in any file of text.
bool typed_csv_hides_values(Arena *arena, const InputFile *file);
