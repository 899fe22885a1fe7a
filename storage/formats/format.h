// A file format is one record, and a table's storage clauses choose one for the files that others put in it. skep
// writes either that format or, where nothing was declared or the format is binary, its own CSV.
#pragma once

#include "common/system/interrupt.h"
#include "common/system/thread_pool.h"
#include "storage/formats/byte_sink.h"
#include "storage/formats/column_range.h"
#include "storage/formats/flaws.h"
#include "storage/formats/misreads.h"
#include "values/cast.h"
#include "values/map_order.h"

typedef struct Format Format;
typedef struct Encoder Encoder;
typedef struct Evolution Evolution;

// A format with a table's columns and properties. Read-only, so threads share it.
typedef struct BoundFormat {
    const Format *format;
    const Table *table;
    const bool *is_wanted; // for each of table->columns; NULL for writing
    const void *options;   // from `bind`
} BoundFormat;

typedef struct InputFile {
    BoundFormat bound;
    DataFile data;
    size_t number;                  // its place in the scan
    const atomic_bool *interrupted; // may be NULL
    CastRules rules;                // for a binary format, which Hive's versions read differently
    ColumnRangeList ranges;         // rows outside them need not be read
    const void *metadata;           // what `cut` keeps for the other callbacks
    bool knows_row_count;           // `cut` has set `row_count`
    size_t row_count;
} InputFile;

// Makes a new version of a file. All that is not changed is copied as it is stored, whatever the table makes of it.
typedef struct FileEditor {
    // Puts a row of the batch in place of the one at `offset`, or deletes that if `batch` is NULL. In any order.
    // False, and no change, if the file cannot hold the new row.
    bool (*change)(struct FileEditor *editor, size_t offset, const Batch *batch, uint32_t row);
    void (*write)(struct FileEditor *editor, ByteSink sink);
} FileEditor;

struct Format {
    // Optional: reads the table's properties, once for all its files.
    const void *(*bind)(Arena *arena, BoundFormat bound);
    // Only for a format whose files name their own columns. A column of no type is VOID. Fails, naming the file, if it
    // is not of the format.
    FieldList (*schema)(Arena *arena, DataFile file);

    // The offsets, in order, of pieces of about `size` bytes that can be read apart. They do not depend on the pool.
    OffsetList (*cut)(Arena *arena, InputFile *file, size_t size, ThreadPool *pool);
    // One thread's cursor over a piece, open until the arena ends. The last piece's `end` is SIZE_MAX.
    void *(*open)(Arena *arena, const InputFile *file, size_t start, size_t end, Misreads *misreads);
    // Moves to a chunk of 1 to `limit` rows, and returns how many; 0 at the end.
    size_t (*next)(void *cursor, size_t limit);
    // A wanted column of the chunk, for the selected rows or, with NULL, for all. It may point into the chunk.
    Vector (*column)(void *cursor, Arena *arena, size_t column, const Selection *selection);
    // Likewise, a BIGINT that tells each row from the file's others, however the file is cut.
    Vector (*offsets)(void *cursor, Arena *arena, const Selection *selection);
    // For a format that notes misreads: names the file and an offset in it, as "path:line" does.
    const char *(*place)(Arena *arena, const InputFile *file, size_t offset);

    // Both NULL if it cannot be written. `begin` sets the header and the footer; `write` is encoder_write_flawed.
    void (*begin)(Arena *arena, Encoder *encoder);
    Flaws (*write)(const Encoder *encoder, Buffer *out, const Batch *batch, const Selection *selection);
    // Optional: what the batch's first `column_count` columns would read back as, with the default properties. Adds to
    // `*flaws` why some values differ. One that would be cut stays whole.
    const Batch *(*read_back)(Arena *arena, const Batch *batch, size_t column_count, Flaws *flaws);
    // Optional, for UPDATE, DELETE and MERGE. The changes are held in the arena. A binary format's editor writes skep's
    // own CSV.
    FileEditor *(*edit)(Arena *arena, const InputFile *file);

    // Optional: `create` is for CREATE TABLE, and `settle` for ALTER TABLE too. They fail where Hive refuses the
    // columns or properties, and make the changes that Hive does.
    void (*create)(Arena *arena, Table *table);
    void (*settle)(Arena *arena, Table *table);

    // Optional: the order in which Hive's reader gives the entries of a map.
    MapOrder (*map_order)(const Behaviours *behaviours);

    const Evolution *evolution;   // optional: how skep's CSV in such a table is read after ALTER TABLE
    const char *row_hint;         // why a row may have become NULLs
    bool is_binary;               // its tables are written in skep's own CSV, and a SerDe does not replace it
    bool has_fixed_layout;        // its columns cannot be moved or dropped, nor the format be changed
    bool drops_only_in_cascade;   // a column of a partitioned table, but for BEHAVIOUR_PARQUET_DROP_WITHOUT_CASCADE
    bool keeps_spelling;          // its reader names the members of structs in the case of their declaration
    bool gives_parsed_values;     // its reader does in Hive; see BEHAVIOUR_NULLIF_OF_RAW_VALUES
    bool applies_deletes;         // those of a file's `history`
    bool ends_quotes_with_line;   // what an open one does is BEHAVIOUR_UNCLOSED_QUOTES
    bool refuses_replace_columns; // ALTER TABLE ... REPLACE COLUMNS
    bool hides_declared_types;    // it has them as the table's declared_columns
    bool has_columns_from_serde;  // as DESCRIBE says
};

extern const Format delimited_format, multi_delimited_format, open_csv_format, json_format, regex_format,
    own_csv_format, typed_csv_format, inferred_csv_format, parquet_format, label_format, orc_format, avro_format;

typedef struct DeclaredFormat {
    const Format *format;
    const char *name;                                 // for messages: "ORC", "OpenCSVSerde", or the unknown class
    const char *serde, *input_format, *output_format; // Hive's class names; NULL where STORED BY leaves them open
} DeclaredFormat;

// Never fails: an unsupported format fails where it is read or written.
DeclaredFormat format_of(const Table *table);

// The format of the files that a write adds to the table. Never fails.
const Format *format_for_writing(const Table *table);

BoundFormat format_bind(Arena *arena, const Format *format, const Table *table, const bool *is_wanted);

// May be NULL.
const Evolution *format_evolution(const Table *table);

// The table as the files of one partition are read, given that one's own format (or NULL) and columns (or none).
const Table *format_stored_table(Arena *arena, const Table *table, const Storage *storage, FieldList own_columns);

// How to read one of the files of a table, given the table's declared format.
BoundFormat format_for_file(Arena *arena, BoundFormat declared, const DataFile *file);

// Whether `STORED AS word` names a format, in any case.
bool format_is_known(const char *stored_as);

// The word of STORED AS for a file of a format that has a `schema`, by its first bytes or else its name. Otherwise
// NULL.
const char *format_of_file(Arena *arena, DataFile file);

// The declared format. Fails, naming it, if skep can neither read nor write the table.
const Format *format_require_supported(const Table *table);

// A SerDe sees its own properties and the table's, which win. NULL if neither has the key.
const char *format_property(const Table *table, const char *key);

// Whether the property is "true".
bool format_flag(const Table *table, const char *key);

// Whether its declared format is text, of whose files the first or the last lines are skipped.
bool format_skips_lines(const Table *table);

// Each is both a setting and a property of a table.
#define DELIMITED_SHORT_BOOLEANS "hive.lazysimple.extended_boolean_literal"
#define PARQUET_BY_POSITION "parquet.column.index.access"
#define ORC_BY_POSITION "orc.force.positional.evolution"
#define ORC_MINDS_CASE "orc.schema.evolution.case.sensitive"

// No declaration has this property: a query's copy of a table gets it from textinputformat.record.delimiter.
#define RECORD_DELIMITER "\001record.delimiter"
// Nor this, which encoder_as_hive gives to its copy.
#define ESCAPES_AS_HIVE "\001escapes.as.hive"

#define HEADER_LINES "skip.header.line.count"
#define FOOTER_LINES "skip.footer.line.count"
