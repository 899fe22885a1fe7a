// DESCRIBE, in the layout of the Hive CLI, which scripts cut up with grep and awk. What only a metastore knows, such as
// times and statistics, is left out.
#include "engine/statements/ddl.h"
#include "engine/statements/listing.h"
#include "engine/statements/subject.h"
#include "storage/formats/format.h"
#include "storage/layout.h"

#define FROM_SERDE "from deserializer"

static void add_padded(RowSet *listing, const char *first, const char *second, const char *third) {
    Arena *arena = listing->arena;
    LISTING_ADD(listing, listing_pad(arena, first), listing_pad(arena, second), listing_pad(arena, third));
}

static void add_heading(RowSet *listing, const char *title) {
    LISTING_ADD(listing, "");
    LISTING_ADD(listing, title);
}

static void add_column_titles(const StatementRun *run, RowSet *listing) {
    LISTING_ADD(listing, "# col_name            ", listing_pad(listing->arena, "data_type"),
                listing_pad(listing->arena, "comment"));
    if (environment_behaves(run->environment, BEHAVIOUR_DESCRIBE_SPACES_TITLES))
        LISTING_ADD(listing, "");
}

// `comment` replaces the fields' own, unless it is NULL.
static void add_fields(RowSet *listing, FieldList fields, const char *comment) {
    LIST_EACH (field, fields)
        add_padded(listing, field_spelling(field), type_declared_name(listing->arena, field->type),
                   comment ? comment : field->comment);
}

static void add_fact(RowSet *listing, const char *label, const char *value) {
    if (value)
        LISTING_ADD(listing, listing_pad(listing->arena, label), listing_pad(listing->arena, value));
}

// Control characters, such as delimiters, are shown as escapes.
static const char *visible(Arena *arena, const char *text) {
    Buffer out = {.arena = arena};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c == '\t' || *c == '\n')
            buffer_add_string(&out, *c == '\t' ? "\\t" : "\\n");
        else
            buffer_format(&out, *c < ' ' ? "\\u%04X" : "%c", *c);
    return buffer_string(&out);
}

static void add_properties(RowSet *listing, const char *label, Properties properties) {
    Arena *arena = listing->arena;
    LISTING_ADD(listing, label);
    LIST_EACH (property, properties)
        LISTING_ADD(listing, "", listing_pad(arena, property->key),
                    listing_pad(arena, visible(arena, property->value)));
}

static const char *bracketed(Arena *arena, StringList items) {
    Buffer out = {.arena = arena};
    LIST_EACH (item, items)
        buffer_format(&out, "%s%s", item == items.items ? "" : ", ", *item);
    return string_format(arena, "[%s]", buffer_string(&out));
}

static const char *braced(Arena *arena, Properties properties) {
    Buffer out = {.arena = arena};
    LIST_EACH (property, properties)
        buffer_format(&out, "%s%s=%s", out.length ? ", " : "", property->key, visible(arena, property->value));
    return string_format(arena, "{%s}", buffer_string(&out));
}

// NULL for a view or a lone file. `partition` may be NULL.
static const char *location_of(const StatementRun *run, const Table *table, const Partition *partition) {
    if (table->kind == TABLE_VIEW || table->kind == TABLE_FILE)
        return NULL;
    Warehouse *warehouse = run->environment->warehouse;
    const char *declared = catalog_location(warehouse, table, partition);
    Place rows = layout_rows(warehouse, table, partition ? partition : &(Partition){.name = ""});
    return declared ? declared : volume_describe(rows.space->volume, rows.path);
}

static void add_storage(RowSet *listing, const Table *table) {
    Arena *arena = listing->arena;
    const Storage *storage = &table->storage;
    DeclaredFormat format = format_of(table);
    add_heading(listing, "# Storage Information");
    add_fact(listing, "SerDe Library:", format.serde);
    add_fact(listing, "InputFormat:", format.input_format);
    add_fact(listing, "OutputFormat:", format.output_format);
    add_fact(listing, "Storage Handler:", storage->handler);
    add_fact(listing, "Compressed:", "No");
    add_fact(listing, "Num Buckets:", string_format(arena, "%d", storage->bucket_count ? storage->bucket_count : -1));
    add_fact(listing, "Bucket Columns:", bracketed(arena, storage->bucket_columns));
    add_fact(listing, "Sort Columns:", bracketed(arena, storage->sort_columns));
    add_properties(listing, "Storage Desc Params:", listing_sorted(arena, storage->serde_properties));
}

static void add_constraints(RowSet *listing, const Table *table) {
    static const char *const labels[] = {
        [CONSTRAINT_PRIMARY_KEY] = "Primary Key:", [CONSTRAINT_UNIQUE] = "Unique:",
        [CONSTRAINT_FOREIGN_KEY] = "Foreign Key:", [CONSTRAINT_NOT_NULL] = "Not Null:",
        [CONSTRAINT_DEFAULT] = "Default:",         [CONSTRAINT_CHECK] = "Check:",
    };
    if (table->constraints.count > 0)
        add_heading(listing, "# Constraints");
    LIST_EACH (constraint, table->constraints) {
        const char *expression = constraint->expression ? visible(listing->arena, constraint->expression) : "";
        add_padded(listing, labels[constraint->kind],
                   string_format(listing->arena, "%s %s", bracketed(listing->arena, constraint->columns), expression),
                   constraint->name);
    }
}

static void add_formatted(const StatementRun *run, RowSet *listing, const Table *table, const Partition *partition) {
    add_heading(listing, partition ? "# Detailed Partition Information" : "# Detailed Table Information");
    add_fact(listing, "Partition Value:", partition ? bracketed(run->arena, partition->values) : NULL);
    add_fact(listing, "Database:", table->database);
    add_fact(listing, "Table:", partition ? table->name : NULL);
    // A server's clients look for an owner. Elsewhere it would make a test's rows depend on who runs it.
    add_fact(listing, "Owner:", !partition && run->environment->warehouse->is_confined ? run->environment->user : NULL);
    add_fact(listing, "Location:", location_of(run, table, partition));
    if (!partition) {
        add_fact(listing, "Table Type:", table_type(table));
        add_properties(listing, "Table Parameters:", listing_table_properties(run->arena, table));
    }
    if (table->kind != TABLE_VIEW)
        add_storage(listing, table);
    add_constraints(listing, table);
    if (table->view_text) {
        add_heading(listing, "# View Information");
        add_fact(listing, "View Original Text:",
                 table->view_original_text ? visible(run->arena, table->view_original_text) : NULL);
        add_fact(listing, "View Expanded Text:", visible(run->arena, table->view_text));
    }
}

static void add_extended(const StatementRun *run, RowSet *listing, const Table *table, const Partition *partition) {
    DeclaredFormat format = format_of(table);
    const Property facts[] = {
        {"values", partition ? bracketed(run->arena, partition->values) : NULL},
        {"tableName", table->name},
        {"dbName", table->database},
        {"location", location_of(run, table, partition)},
        {"inputFormat", format.input_format},
        {"outputFormat", format.output_format},
        {"serializationLib", format.serde},
        {"parameters", braced(run->arena, listing_table_properties(run->arena, table))},
        {"viewExpandedText", table->view_text ? visible(run->arena, table->view_text) : NULL},
        {"tableType", table_type(table)},
    };
    Buffer out = {.arena = run->arena};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].value)
            buffer_format(&out, "%s%s:%s", out.length ? ", " : "", facts[i].key, facts[i].value);
    LISTING_ADD(listing, "");
    LISTING_ADD(listing, partition ? "Detailed Partition Information" : "Detailed Table Information",
                string_format(run->arena, "%s(%s)", partition ? "Partition" : "Table", buffer_string(&out)), "");
}

// What the next name of a column's path can be.
static FieldList members_of(Arena *arena, const Type *type) {
    FieldList members = {0};
    if (type->kind == TYPE_MAP)
        LIST_PUSH(arena, members, (Field){.name = "$key$", .type = type->key});
    if (type->element)
        LIST_PUSH(arena, members,
                  (Field){.name = type->kind == TYPE_MAP ? "$value$" : "$elem$", .type = type->element});
    return type->kind == TYPE_STRUCT ? type->fields : members;
}

// A struct is described by its members, and anything else by itself.
static FieldList fields_at(const StatementRun *run, const Table *table, AstNameList path) {
    FieldList choices = fields_respelled(run->arena, table->columns, format_of(table).format->keeps_spelling);
    Field *field = NULL;
    LIST_EACH (name, path) {
        field = &choices.items[subject_column(run, choices, *name)];
        choices = members_of(run->arena, field->type);
    }
    return !field || field->type->kind == TYPE_STRUCT ? choices : (FieldList){.items = field, .count = 1};
}

static void add_table(const StatementRun *run, RowSet *listing, AstDetail detail, const Table *table,
                      const Partition *partition) {
    if (detail == AST_DETAIL_FORMATTED)
        add_column_titles(run, listing);
    Table shown = *table;
    bool is_from_serde = !subject_take_declared_types(run, &shown) && format_of(table).format->has_columns_from_serde;
    add_fields(listing, shown.columns, is_from_serde ? FROM_SERDE : NULL);
    bool is_apart = environment_flag(run->environment, "hive.display.partition.cols.separately");
    if (detail != AST_DETAIL_FORMATTED || !is_apart)
        add_fields(listing, table->partition_columns, NULL);
    if (table->partition_columns.count > 0 && is_apart) {
        add_heading(listing, "# Partition Information");
        add_column_titles(run, listing);
        add_fields(listing, table->partition_columns, NULL);
    }
    if (detail == AST_DETAIL_FORMATTED)
        add_formatted(run, listing, table, partition);
    else if (detail == AST_DETAIL_EXTENDED)
        add_extended(run, listing, table, partition);
}

static const Partition *described_partition(const StatementRun *run, const AstShow *ast, const Table *table) {
    if (ast->partition.values.count == 0)
        return NULL;
    Partition partition = subject_existing_partition(run, table, &ast->partition);
    return arena_copy(run->arena, &partition, sizeof partition);
}

void describe_table(const StatementRun *run, const AstShow *ast) {
    const Table *table = subject_table(run, ast->table);
    const Partition *partition = described_partition(run, ast, table);
    Table shown = *subject_as_listed(run, table);
    if (partition) {
        shown.storage = *catalog_partition_format(run->environment->warehouse, table, partition);
        shown.columns = catalog_partition_columns(run->environment->warehouse, table, partition);
    }
    RowSet *listing = listing_new(run, "col_name data_type comment");
    if (ast->column_path.count > 0)
        add_fields(listing, fields_at(run, table, ast->column_path), FROM_SERDE);
    else
        add_table(run, listing, ast->detail, &shown, partition);
    listing_send(run, listing);
}

void describe_database(const StatementRun *run, const AstShow *ast) {
    const Database *database = subject_database(run, ast->database);
    bool shows_properties = ast->detail != AST_DETAIL_PLAIN && database->properties.count > 0;
    RowSet *listing = listing_new(run, "db_name comment location owner_name owner_type parameters");
    LISTING_ADD(listing, database->name, database->comment ? database->comment : "",
                database->location ? database->location : "",
                database->owner ? database->owner : run->environment->user, "USER",
                shows_properties ? braced(run->arena, listing_sorted(run->arena, database->properties)) : "");
    listing_send(run, listing);
}

// As Thrift's schemas spell it, such as list<i32>.
static void write_thrift_type(Buffer *out, const Type *type) {
    static const char *const names[TYPE_UNION + 1] = {
        [TYPE_BOOLEAN] = "bool", [TYPE_TINYINT] = "byte", [TYPE_SMALLINT] = "i16",
        [TYPE_INT] = "i32",      [TYPE_BIGINT] = "i64",   [TYPE_ARRAY] = "list"};
    const char *name = names[type->kind];
    if (!type_is_nested(type)) {
        buffer_add_string(out, name ? name : type_name(out->arena, type));
        return;
    }
    buffer_format(out, "%s<", name ? name : type_kind_name(type->kind));
    FieldList members = type->kind == TYPE_UNION ? type->fields : members_of(out->arena, type);
    LIST_EACH (member, members) {
        buffer_add_string(out, member == members.items ? "" : ",");
        if (type->kind == TYPE_STRUCT)
            buffer_format(out, "%s:", member->name);
        write_thrift_type(out, member->type);
    }
    buffer_add_char(out, '>');
}

static const char *thrift_struct(Arena *arena, const char *name, FieldList fields) {
    Buffer out = {.arena = arena};
    LIST_EACH (field, fields) {
        buffer_add_string(&out, out.length ? ", " : "");
        write_thrift_type(&out, field->type);
        buffer_format(&out, " %s", field->name);
    }
    return fields.count ? string_format(arena, "struct %s { %s}", name, buffer_string(&out)) : "";
}

static const char *or_null(const char *text) {
    return text ? text : "null";
}

static void write_file_totals(const StatementRun *run, Buffer *out, const Table *table, PartitionList partitions) {
    size_t count = 0, size = 0;
    LIST_EACH (partition, partitions) {
        DataFileList files = warehouse_data_files(run->environment->warehouse, table, partition);
        count += files.count;
        LIST_EACH (file, files)
            size += file->size;
    }
    buffer_format(out, "totalNumberFiles:%zu\ntotalFileSize:%zu\n", count, size);
}

void describe_files(const StatementRun *run, const AstShow *ast, const char *database, StringList names) {
    RowSet *listing = listing_new(run, "tab_name");
    LIST_EACH (name, names) {
        const Table *table = warehouse_find_table(run->environment->warehouse, database, *name);
        const Partition *partition = described_partition(run, ast, table);
        DeclaredFormat format = format_of(table);
        Buffer out = {.arena = run->arena};
        buffer_format(&out, "tableName:%s\nowner:%s\nlocation:%s\ninputformat:%s\noutputformat:%s\n", table->name,
                      run->environment->user, or_null(location_of(run, table, partition)), or_null(format.input_format),
                      or_null(format.output_format));
        buffer_format(&out, "columns:%s\npartitioned:%s\npartitionColumns:%s\n",
                      thrift_struct(run->arena, "columns", table->columns),
                      table->partition_columns.count ? "true" : "false",
                      thrift_struct(run->arena, "partition_columns", table->partition_columns));
        if (table->kind != TABLE_VIEW)
            write_file_totals(run, &out, table, subject_partitions(run, table, &ast->partition));
        listing_add_lines(listing, buffer_text(&out));
    }
    listing_send(run, listing);
}
