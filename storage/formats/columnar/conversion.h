// From the columns of a file to those of a table. Each format decides which conversions it has.
#pragma once

#include "storage/formats/evolution.h"

// The field of a file, or of a struct in it, that has this name in any case: of several, the one at `place` or else
// the first. `fields.count` if there is none.
size_t conversion_find_field(FieldList fields, const char *name, size_t place);

// Between primitive types, as a cast does it, but for these: a number that an integer type cannot hold exactly is NULL,
// and a value becomes the text that a query would print for it.
Vector conversion_apply(Arena *arena, Vector vector, size_t count, const Type *to);
Value conversion_of_value(Arena *arena, Value value, const Type *from, const Type *to);

// Of a map's keys and values, keeps the last value of each key. Returns the items that are left.
size_t conversion_merge_keys(Arena *arena, const Type *key, Value *items, size_t count);

// These fail, naming the file, on what skep cannot hold or does not know.
const TimeZone *conversion_writer_zone(Arena *arena, const char *path, Text name);
void conversion_limit_size(const char *path, const char *column, size_t size);
_Noreturn void conversion_fail_digits(const char *path, const char *column);
