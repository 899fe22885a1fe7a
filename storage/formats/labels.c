// Avro, RCFile and SequenceFile are labels on tables whose files are skep's own CSV.
#include "storage/formats/avro_schema.h"
#include "storage/formats/evolution.h"

static OffsetList refuse_file(Arena *arena, InputFile *file, size_t size, ThreadPool *pool) {
    (void)size, (void)pool;
    byte_stream_open(arena, file->data, 0); // which names a binary file for what it is
    const Table *table = file->bound.table;
    fail(ERROR_DATA,
         "%s is not a file that skep wrote, and %s is stored as %s" HINT
         "load the file into a text table, and INSERT its rows from there",
         file->data.path, table->name, format_of(table).name);
}

// An Avro table's schema overrides its columns, and Avro has no integer narrower than INT.
static void take_avro_columns(Arena *arena, Table *table) {
    const char *schema = format_property(table, AVRO_SCHEMA_PROPERTY);
    if (schema)
        table->columns = avro_schema_columns(arena, text_of(schema));
    LIST_EACH (column, table->columns)
        if (column->type->kind == TYPE_TINYINT || column->type->kind == TYPE_SMALLINT)
            column->type = &type_int;
}

static void lower_member_names(Arena *arena, Table *table) {
    table->columns = fields_respelled(arena, table->columns, false);
}

static Value cast_as_written(Arena *arena, const InputFile *file, Value value, const Type *from, const Type *to) {
    (void)file;
    return cast_value(arena, value, from, to, NULL);
}

static bool are_of_one_family(const Type *from, const Type *to) {
    return (from->layout == LAYOUT_TEXT && to->layout == LAYOUT_TEXT) ||
           (from->kind == TYPE_DECIMAL && to->kind == TYPE_DECIMAL);
}

// Avro's promotions.
static void require_promotion(Arena *arena, const InputFile *file, const char *name, const Type *from, const Type *to) {
    bool widens = type_is_numeric(from) && type_is_numeric(to) && from->kind < to->kind && from->kind != TYPE_DECIMAL &&
                  to->kind != TYPE_DECIMAL;
    if (!widens && !are_of_one_family(from, to))
        evolution_refuse(arena, file, name, from, to, NULL);
}

const Evolution avro_evolution = {evolution_find_spelling, require_promotion, cast_as_written,
                                  .requires_unread_columns = true, .ignores_partition_columns = true};

// Hive takes the old bytes for the new type, which gives nonsense unless the two are stored alike.
static void require_same_bytes(Arena *arena, const InputFile *file, const char *name, const Type *from,
                               const Type *to) {
    bool are_varints =
        (from->kind == TYPE_INT || from->kind == TYPE_BIGINT) && (to->kind == TYPE_INT || to->kind == TYPE_BIGINT);
    if (!are_varints && !are_of_one_family(from, to))
        evolution_refuse(arena, file, name, from, to,
                         "Hive would read nonsense; declare the type that the file has, and convert it in the query");
}

// A CHAR is stored with its padding.
static Value read_same_bytes(Arena *arena, const InputFile *file, Value value, const Type *from, const Type *to) {
    if (from->kind == TYPE_CHAR)
        return cast_value(arena, cast_value(arena, value, from, &type_binary, NULL), &type_string, to, NULL);
    return cast_as_written(arena, file, value, from, to);
}

const Evolution binary_serde_evolution = {.require = require_same_bytes, .convert = read_same_bytes};

static MapOrder avro_map_order(const Behaviours *behaviours) {
    (void)behaviours;
    return MAP_ORDER_JAVA_STRING;
}

#define LABEL .cut = refuse_file, .is_binary = true

const Format label_format = {LABEL, .evolution = &text_evolution};
const Format avro_format = {LABEL,
                            .create = take_avro_columns,
                            .settle = lower_member_names,
                            .refuses_replace_columns = true,
                            .map_order = avro_map_order,
                            .evolution = &avro_evolution};
