#include "storage/formats/format.h"

#include <strings.h>

#include "common/diagnostic.h"
#include "common/min_max.h"
#include "common/word_set.h"
#include "storage/formats/evolution.h"
#include "storage/formats/magic.h"
#include "values/number_text.h"

#define SERDE2 "org.apache.hadoop.hive.serde2."
#define QL_IO "org.apache.hadoop.hive.ql.io."
#define LAZY_SIMPLE SERDE2 "lazy.LazySimpleSerDe"
#define TEXT_CLASSES "org.apache.hadoop.mapred.TextInputFormat", QL_IO "HiveIgnoreKeyTextOutputFormat"
#define PARQUET_CLASSES                                                               \
    QL_IO "parquet.serde.ParquetHiveSerDe", QL_IO "parquet.MapredParquetInputFormat", \
        QL_IO "parquet.MapredParquetOutputFormat"

typedef struct FileFormat {
    const char *word; // STORED AS takes it with or without "file" after it
    const char *mark; // is in the name of every input format class of this kind
    DeclaredFormat declared;
} FileFormat;

static const FileFormat file_formats[] = {
    {"textfile", "TextInputFormat", {&delimited_format, "delimited text", LAZY_SIMPLE, TEXT_CLASSES}},
    {"jsonfile", "TextInputFormat", {&json_format, "JsonSerDe", SERDE2 "JsonSerDe", TEXT_CLASSES}},
    {"orc", "Orc", {&orc_format, "ORC", QL_IO "orc.OrcSerde", QL_IO "orc.OrcInputFormat", QL_IO "orc.OrcOutputFormat"}},
    {"parquet", "Parquet", {&parquet_format, "Parquet", PARQUET_CLASSES}},
    {"avro",
     "Avro",
     {&avro_format, "Avro", SERDE2 "avro.AvroSerDe", QL_IO "avro.AvroContainerInputFormat",
      QL_IO "avro.AvroContainerOutputFormat"}},
    {"rcfile",
     "RCFile",
     {&label_format, "RCFile", SERDE2 "columnar.LazyBinaryColumnarSerDe", QL_IO "RCFileInputFormat",
      QL_IO "RCFileOutputFormat"}},
    {"sequencefile",
     "SequenceFile",
     {&label_format, "SequenceFile", LAZY_SIMPLE, "org.apache.hadoop.mapred.SequenceFileInputFormat",
      QL_IO "HiveSequenceFileOutputFormat"}},
};

// Known by the last part of the class name, since most have moved between packages.
static const struct {
    const char *name;
    const Format *format;
} serdes[] = {
    {"LazySimpleSerDe", &delimited_format},
    {"MultiDelimitSerDe", &multi_delimited_format},
    {"MetadataTypedColumnsetSerDe", &delimited_format},
    {"OpenCSVSerde", &open_csv_format},
    {"CSVSerde", &open_csv_format},
    {"JsonSerDe", &json_format},
    {"RegexSerDe", &regex_format},
    {"OrcSerde", &orc_format},
    {"ParquetHiveSerDe", &parquet_format},
    {"AvroSerDe", &avro_format},
    {"ColumnarSerDe", &label_format},
    {"LazyBinaryColumnarSerDe", &label_format},
    {"LazyBinarySerDe", &label_format},
    {"LazyBinarySerDe2", &label_format},
    {"BinarySortableSerDe", &label_format},
};

static const FileFormat *file_format_named(const char *word) {
    for (const FileFormat *known = file_formats; known < file_formats + COUNT_OF(file_formats); known++) {
        size_t length = strlen(known->word);
        bool may_add_file = !text_ends_with(text_of(known->word), TEXT("file"));
        if (strncasecmp(word, known->word, length) == 0 &&
            (!word[length] || (may_add_file && word_is(word + length, "file"))))
            return known;
    }
    return NULL;
}

static const FileFormat *file_format_of_class(const char *input_format) {
    for (const FileFormat *known = file_formats; known < file_formats + COUNT_OF(file_formats); known++)
        if (strstr(input_format, known->mark) && !strstr(input_format, "Base64") && !strstr(input_format, "Symlink"))
            return known;
    return NULL;
}

bool format_is_known(const char *stored_as) {
    return file_format_named(stored_as) != NULL;
}

const char *format_of_file(Arena *arena, DataFile file) {
    Arena *while_open = arena_new(arena, NULL);
    char head[MAGIC_SIZE];
    size_t size = size_min(file.size, sizeof head);
    data_file_read_at(&file, file.bytes ? -1 : data_file_open(while_open, file), 0, head, size);
    arena_free(while_open);
    const char *word = magic_stored_as((Text){head, size}), *dot = strrchr(file.path, '.');
    const FileFormat *known = file_format_named(word ? word : dot ? dot + 1 : "");
    return known && known->declared.format->schema ? known->word : NULL;
}

// STORED BY, or a SerDe or input format that skep does not know.
static const Format unsupported_format;

static DeclaredFormat unsupported(DeclaredFormat declared, const char *name) {
    declared.format = &unsupported_format;
    declared.name = name;
    return declared;
}

static DeclaredFormat with_serde(DeclaredFormat declared, const char *serde) {
    const char *dot = strrchr(serde, '.');
    declared.serde = serde;
    for (size_t i = 0; i < COUNT_OF(serdes); i++) {
        if (strcasecmp(dot ? dot + 1 : serde, serdes[i].name) != 0)
            continue;
        if (!declared.format->is_binary && declared.format != &unsupported_format) {
            declared.format = serdes[i].format;
            declared.name = serdes[i].name;
        }
        return declared;
    }
    return unsupported(declared, serde);
}

// A NULL marker alone counts, since it decides which strings come back as NULL.
static bool declares_format(const Table *table) {
    const Storage *storage = &table->storage;
    return storage->stored_as || storage->input_format || storage->serde || storage->handler || storage->is_delimited ||
           format_property(table, "field.delim") || format_property(table, "serialization.null.format");
}

DeclaredFormat format_of(const Table *table) {
    const Storage *storage = &table->storage;
    if (storage->handler)
        return unsupported((DeclaredFormat){.serde = storage->serde}, storage->handler);
    const FileFormat *known = file_formats;
    if (storage->input_format)
        known = file_format_of_class(storage->input_format);
    else if (storage->stored_as)
        known = file_format_named(storage->stored_as);
    const char *name = storage->input_format ? storage->input_format : storage->stored_as;
    DeclaredFormat declared = known ? known->declared : unsupported(file_formats[0].declared, name);
    if (storage->input_format) {
        declared.serde = LAZY_SIMPLE;
        declared.input_format = storage->input_format;
        declared.output_format = storage->output_format ? storage->output_format : declared.output_format;
    }
    if (table->schema) {
        declared.format = &inferred_csv_format;
        declared.name = "CSV";
    }
    return storage->serde ? with_serde(declared, storage->serde) : declared;
}

const Format *format_for_writing(const Table *table) {
    const Format *format = format_of(table).format;
    return format->is_binary || !declares_format(table) ? &own_csv_format : format;
}

const char *format_property(const Table *table, const char *key) {
    const char *value = properties_get(table->properties, key);
    return value ? value : properties_get(table->storage.serde_properties, key);
}

const Format *format_require_supported(const Table *table) {
    DeclaredFormat declared = format_of(table);
    if (declared.format == &unsupported_format)
        fail(ERROR_UNSUPPORTED,
             "%s is stored %s %s, which skep cannot read or write" HINT
             "declare it as delimited text, OpenCSVSerde, JsonSerDe or RegexSerDe, or with no format",
             table->name, table->storage.handler ? "by" : "with", declared.name);
    return declared.format;
}

BoundFormat format_bind(Arena *arena, const Format *format, const Table *table, const bool *is_wanted) {
    BoundFormat bound = {format, table, is_wanted, NULL};
    bound.options = format->bind ? format->bind(arena, bound) : NULL;
    return bound;
}

// RCFile and SequenceFile hold rows as their SerDe writes them.
const Evolution *format_evolution(const Table *table) {
    DeclaredFormat declared = format_of(table);
    bool is_binary_serde = declared.format == &label_format && strstr(declared.serde, "Binary");
    return is_binary_serde ? &binary_serde_evolution : declared.format->evolution;
}

// A reader that goes by names takes them from the table, those of members too.
const Table *format_stored_table(Arena *arena, const Table *table, const Storage *storage, FieldList own_columns) {
    if (!storage && own_columns.count == 0)
        return table;
    Table *stored = arena_copy(arena, table, sizeof *table);
    stored->storage = storage ? *storage : table->storage;
    const Evolution *evolution = format_evolution(stored);
    if (evolution && evolution->ignores_partition_columns)
        return stored;
    stored->columns = (FieldList){0};
    LIST_PUSH_ALL(arena, stored->columns, table->columns);
    for (size_t i = 0; i < table->columns.count && i < own_columns.count; i++)
        if (!evolution || !evolution->find || !type_is_nested(table->columns.items[i].type))
            stored->columns.items[i].type = own_columns.items[i].type;
    return stored;
}

// A partition keeps the format and the columns that it was made with, and skep's own CSV goes with any format.
BoundFormat format_for_file(Arena *arena, BoundFormat declared, const DataFile *file) {
    const Table *table =
        format_stored_table(arena, file->table ? file->table : declared.table, file->storage, file->columns);
    if (file->is_own_csv)
        return format_bind(arena, file->has_types && format_evolution(table) ? &typed_csv_format : &own_csv_format,
                           table, declared.is_wanted);
    if (file->history && file->history->has_deletes && !format_of(table).format->applies_deletes)
        fail(ERROR_UNSUPPORTED, "%s lies beside delete deltas, which only ORC can have" HINT "declare %s STORED AS ORC",
             file->path, declared.table->name);
    if (table == declared.table)
        return declared;
    return format_bind(arena, format_require_supported(table), table, declared.is_wanted);
}

bool format_flag(const Table *table, const char *key) {
    return word_is(format_property(table, key), "true");
}

static bool is_positive(const char *value) {
    int64_t count;
    return value && number_parse_integer(text_of(value), &count) && count > 0;
}

bool format_skips_lines(const Table *table) {
    return (is_positive(format_property(table, HEADER_LINES)) || is_positive(format_property(table, FOOTER_LINES))) &&
           format_of(table).format->write;
}
