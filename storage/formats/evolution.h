// Reading values as other columns than they were written with. Each of Hive's readers has rules of its own for that, an
// Evolution, and a Conversion is those rules worked out for one column.
#pragma once

#include "storage/formats/format.h"

struct Evolution {
    // Which of the written fields the wanted one, at `place`, is read from; `written.count` for none. Members of
    // structs are sought with `is_member`. NULL matches by position, and then names do not matter.
    size_t (*find)(const InputFile *file, FieldList written, const Field *wanted, size_t place, bool is_member);
    // These two are for types that differ, unless both are arrays, maps, structs, or unions of as many types.
    // `require` is optional, and fails where the reader does. `convert` gets no NULL.
    void (*require)(Arena *arena, const InputFile *file, const char *name, const Type *from, const Type *to);
    Value (*convert)(Arena *arena, const InputFile *file, Value value, const Type *from, const Type *to);
    // Optional: fails where a partition's own type for a column keeps the reader from giving the table's.
    void (*require_of_partition)(Arena *arena, const InputFile *file, const char *name, const Type *own,
                                 const Type *wanted);
    bool is_text;                   // `convert` gets the value as evolution_text_type has it, even for an equal type
    bool requires_unread_columns;   // a column that cannot be read fails every query
    bool ignores_partition_columns; // every partition is read by its table's
};

extern const Evolution orc_evolution, parquet_evolution, avro_evolution, text_evolution, binary_serde_evolution;

// From a partition's own columns to its table's, in any format.
extern const Evolution partition_evolution;
bool partition_evolution_converts(const Type *from, const Type *to);

typedef struct Conversion {
    const Evolution *evolution;
    const InputFile *file;
    size_t source;                    // among the written columns, or members
    const Type *from, *to;            // `from` is NULL if nothing was written for it
    bool is_needless;                 // the value can be read as `to` at once
    LIST(struct Conversion) children; // as `to` has them
} Conversion;

// One for each of `columns`, of which only the file's wanted ones are filled in.
const Conversion *evolution_plan(Arena *arena, const Evolution *evolution, const InputFile *file, FieldList written,
                                 FieldList columns);

// `vector` is of the type `from`, or for a text reader of its evolution_text_type.
Vector evolution_apply(Arena *arena, const Conversion *conversion, Vector vector, size_t count);

// Whether `conversions`, which are for all of `count` columns, surely give all that each written field holds.
bool evolution_shows_all(Arena *arena, const Conversion *conversions, size_t count, size_t written_count);

// The type with STRING in place of each primitive.
const Type *evolution_text_type(Arena *arena, const Type *type);

// Whether skep's CSV must say what it was written with, to be read as `columns` by these rules. They may be NULL.
bool evolution_needs_types(Arena *arena, const Evolution *evolution, FieldList written, FieldList columns);

// As CAST, but that a timestamp's seconds are counted in the zone in which a number becomes a timestamp.
Value evolution_cast(Arena *arena, Value value, const Type *from, const Type *to, const CastRules *rules);

// An Evolution's `find` for a reader that minds case.
size_t evolution_find_spelling(const InputFile *file, FieldList written, const Field *wanted, size_t place,
                               bool is_member);

// Says that the file cannot be read so. `remedy` may be NULL.
_Noreturn void evolution_refuse(Arena *arena, const InputFile *file, const char *name, const Type *stored,
                                const Type *wanted, const char *remedy);

// Refuses in the same way, unless the chosen Hive has the feature.
void evolution_require(Arena *arena, const InputFile *file, const char *name, const Type *stored, const Type *wanted,
                       Behaviour feature);
