#include "storage/definition.h"

#include <limits.h>
#include <stdlib.h>

#include "storage/files/records.h"

enum { DECIMAL_BASE = 10 };

static const char *const table_kinds[] = {
    [TABLE_MANAGED] = "managed", [TABLE_EXTERNAL] = "external", [TABLE_VIEW] = "view"};

static const char *const constraint_kinds[] = {
    [CONSTRAINT_PRIMARY_KEY] = "primary-key", [CONSTRAINT_UNIQUE] = "unique",
    [CONSTRAINT_FOREIGN_KEY] = "foreign-key", [CONSTRAINT_NOT_NULL] = "not-null",
    [CONSTRAINT_DEFAULT] = "default",         [CONSTRAINT_CHECK] = "check",
};

// A record that holds one optional string of a struct.
typedef struct StringMember {
    const char *keyword; // NULL ends a list of them
    size_t offset;
} StringMember;

static const StringMember table_strings[] = {
    {"location", offsetof(Table, location)},
    {"query", offsetof(Table, view_text)},
    {"original-query", offsetof(Table, view_original_text)},
    {0},
};

static const StringMember storage_strings[] = {
    {"stored-as", offsetof(Storage, stored_as)},         {"input-format", offsetof(Storage, input_format)},
    {"output-format", offsetof(Storage, output_format)}, {"serde", offsetof(Storage, serde)},
    {"stored-by", offsetof(Storage, handler)},           {0},
};

static const StringMember database_strings[] = {
    {"comment", offsetof(Database, comment)},
    {"location", offsetof(Database, location)},
    {"owner", offsetof(Database, owner)},
    {0},
};

static void write_strings(Buffer *out, const void *holder, const StringMember *members) {
    for (; members->keyword; members++) {
        const char *value = *(const char *const *)((const char *)holder + members->offset);
        if (value)
            records_add(out, WORDS(members->keyword, value));
    }
}

static void write_list(Buffer *out, const char *keyword, StringList words) {
    if (words.count == 0)
        return;
    buffer_format(out, "%s ", keyword);
    records_add(out, words);
}

static void write_properties(Buffer *out, const char *keyword, Properties properties) {
    LIST_EACH (property, properties)
        records_add(out, WORDS(keyword, property->key, property->value));
}

static void write_fields(Buffer *out, const char *keyword, FieldList fields) {
    LIST_EACH (field, fields) {
        const char *type = type_declared_name(out->arena, field->type);
        if (type_is_nested(field->type) && !type_parse(out->arena, text_of(type)))
            fail(ERROR_INVALID, "the type %s of column %s cannot be saved" HINT "give its fields plainer names", type,
                 field->name);
        records_add(out, WORDS(keyword, field->name, type, field->comment));
    }
}

// The records after the first belong to the latest constraint.
static void write_constraint(Buffer *out, const Constraint *constraint) {
    records_add(out,
                WORDS("constraint", constraint_kinds[constraint->kind],
                      constraint->is_enforced ? "enforced" : "unenforced", constraint->name, constraint->expression));
    write_list(out, "on", constraint->columns);
    if (constraint->parent_table)
        records_add(out, WORDS("references", constraint->parent_database, constraint->parent_table));
    write_list(out, "referenced-columns", constraint->parent_columns);
}

static void write_format(Buffer *out, const Storage *storage) {
    write_strings(out, storage, storage_strings);
    if (storage->is_delimited)
        records_add(out, WORDS("row-format", "delimited"));
    write_properties(out, "serde-property", storage->serde_properties);
}

bool definition_same_format(Arena *arena, Storage a, Storage b) {
    Buffer first = {.arena = arena}, second = {.arena = arena};
    write_format(&first, &a);
    write_format(&second, &b);
    return text_equal(buffer_text(&first), buffer_text(&second));
}

Text definition_of_partition(Arena *arena, PartitionDefinition partition) {
    Buffer out = {.arena = arena};
    records_add(&out, WORDS("partition"));
    if (partition.has_location)
        records_add(&out, WORDS("location", partition.location));
    write_fields(&out, partition.has_loose_columns ? "column" : "own-column", partition.columns);
    if (partition.storage) {
        records_add(&out, WORDS("own-format"));
        write_format(&out, partition.storage);
    }
    return records_finish(&out);
}

Text definition_of_table(Arena *arena, const Table *table) {
    Buffer out = {.arena = arena};
    const Storage *storage = &table->storage;
    records_add(&out, WORDS("table", table_kinds[table->kind]));
    write_fields(&out, "column", table->columns);
    if (table->kind != TABLE_VIEW && fields_hold(table->columns, TYPE_STRUCT) && !table->lacks_member_case)
        records_add(&out, WORDS("members-as-declared"));
    write_fields(&out, "declared-column", table->declared_columns);
    write_fields(&out, "partition-column", table->partition_columns);
    LIST_EACH (constraint, table->constraints)
        write_constraint(&out, constraint);
    write_strings(&out, table, table_strings);
    write_format(&out, storage);
    write_list(&out, "clustered-by", storage->bucket_columns);
    write_list(&out, "sorted-by", storage->sort_columns);
    if (storage->bucket_count)
        records_add(&out, WORDS("buckets", string_format(arena, "%d", storage->bucket_count)));
    write_properties(&out, "property", table->properties);
    return records_finish(&out);
}

Text definition_of_database(Arena *arena, const Database *database) {
    Buffer out = {.arena = arena};
    records_add(&out, WORDS("database"));
    write_strings(&out, database, database_strings);
    write_properties(&out, "property", database->properties);
    return records_finish(&out);
}

// Each function below returns whether the record was one of its own, and sound.

static bool is_record(StringList record, const char *keyword, size_t fewest_words, size_t most_words) {
    return string_equal(record.items[0], keyword) && record.count >= fewest_words && record.count <= most_words;
}

static bool find_word(const char *word, const char *const *words, size_t count, size_t *index) {
    for (*index = 0; word && *index < count; ++*index)
        if (string_equal(word, words[*index]))
            return true;
    return false;
}

static bool read_string(StringList record, void *holder, const StringMember *members) {
    for (; members->keyword; members++)
        if (is_record(record, members->keyword, 2, 2)) {
            *(const char **)((char *)holder + members->offset) = record.items[1];
            return true;
        }
    return false;
}

static bool read_list(StringList record, const char *keyword, StringList *list) {
    if (!is_record(record, keyword, 2, SIZE_MAX))
        return false;
    *list = record_rest(record, 1);
    LIST_EACH (word, *list)
        if (!*word)
            return false;
    return true;
}

static bool read_property(Arena *arena, StringList record, const char *keyword, Properties *properties) {
    if (!is_record(record, keyword, 3, 3) || !record.items[1] || !record.items[2])
        return false;
    LIST_PUSH(arena, *properties, (Property){record.items[1], record.items[2]});
    return true;
}

static bool read_field(Arena *arena, StringList record, const char *keyword, FieldList *fields) {
    if (!is_record(record, keyword, 3, 4) || !record.items[1] || !record.items[2])
        return false;
    const Type *type = type_parse(arena, text_of(record.items[2]));
    LIST_PUSH(arena, *fields, (Field){record.items[1], type, .comment = record_word(record, 3)});
    return type != NULL;
}

static bool read_constraint(Arena *arena, StringList record, Table *table) {
    size_t kind = 0, enforcement = 0;
    if (!is_record(record, "constraint", 3, 5) ||
        !find_word(record.items[1], constraint_kinds, COUNT_OF(constraint_kinds), &kind) ||
        !find_word(record.items[2], (const char *[]){"unenforced", "enforced"}, 2, &enforcement))
        return false;
    Constraint constraint = {.kind = (ConstraintKind)kind,
                             .is_enforced = enforcement == 1,
                             .name = record_word(record, 3),
                             .expression = record_word(record, 4)};
    LIST_PUSH(arena, table->constraints, constraint);
    return constraint.expression || (kind != CONSTRAINT_DEFAULT && kind != CONSTRAINT_CHECK);
}

static bool read_constraint_part(StringList record, Table *table) {
    if (table->constraints.count == 0)
        return false;
    Constraint *constraint = &LIST_LAST(table->constraints);
    if (is_record(record, "references", 3, 3)) {
        constraint->parent_database = record.items[1];
        constraint->parent_table = record.items[2];
        return constraint->parent_table != NULL;
    }
    return read_list(record, "on", &constraint->columns) ||
           read_list(record, "referenced-columns", &constraint->parent_columns);
}

static bool read_storage(Arena *arena, StringList record, Storage *storage) {
    if (is_record(record, "row-format", 2, 2)) {
        storage->is_delimited = record.items[1] && string_equal(record.items[1], "delimited");
        return storage->is_delimited;
    }
    if (is_record(record, "buckets", 2, 2) && record.items[1]) {
        char *end = NULL;
        long count = strtol(record.items[1], &end, DECIMAL_BASE);
        storage->bucket_count = (int)count;
        return !*end && count >= INT_MIN && count <= INT_MAX;
    }
    return read_string(record, storage, storage_strings) ||
           read_property(arena, record, "serde-property", &storage->serde_properties) ||
           read_list(record, "clustered-by", &storage->bucket_columns) ||
           read_list(record, "sorted-by", &storage->sort_columns);
}

static bool read_table_record(Arena *arena, StringList record, Table *table) {
    return read_field(arena, record, "column", &table->columns) ||
           read_field(arena, record, "declared-column", &table->declared_columns) ||
           read_field(arena, record, "partition-column", &table->partition_columns) ||
           read_property(arena, record, "property", &table->properties) || read_string(record, table, table_strings) ||
           read_storage(arena, record, &table->storage) || read_constraint(arena, record, table) ||
           read_constraint_part(record, table);
}

static _Noreturn void fail_damaged(const char *path, const char *cause) {
    fail(ERROR_DATA,
         "the definition in %s is damaged" DETAIL "%s" HINT "restore or correct that file; no row is touched", path,
         cause);
}

static _Noreturn void fail_record(Arena *arena, const char *path, StringList record) {
    Buffer cause = {.arena = arena};
    buffer_add_string(&cause, "this line cannot be read: ");
    records_add(&cause, record);
    cause.length--;
    fail_damaged(path, buffer_string(&cause));
}

static RecordList read_records(Arena *arena, Text text, const char *path) {
    RecordList records = {0};
    if (!records_parse(arena, text, &records) || records.count == 0)
        fail_damaged(path, "it is malformed, or its last line is not `end`");
    return records;
}

static bool has_column(const Table *table, const char *name) {
    return table_column_number(table, name) < table_width(table);
}

static void check_table(const Table *table, const char *path) {
    if (table->kind == TABLE_VIEW && !table->view_text)
        fail_damaged(path, "the view has no query");
    LIST_EACH (constraint, table->constraints)
        LIST_EACH (column, constraint->columns)
            if (!has_column(table, *column))
                fail_damaged(path, "a constraint names a column that the table lacks");
}

Table *definition_read_table(Arena *arena, Text text, const char *path) {
    RecordList records = read_records(arena, text, path);
    StringList first = records.items[0];
    size_t kind = 0;
    if (!is_record(first, "table", 2, 2) || !find_word(first.items[1], table_kinds, COUNT_OF(table_kinds), &kind))
        fail_record(arena, path, first);
    Table *table = MAKE(arena, Table, .kind = (TableKind)kind);
    bool has_member_case = false;
    for (size_t i = 1; i < records.count; i++) {
        if (is_record(records.items[i], "members-as-declared", 1, 1))
            has_member_case = true;
        else if (!read_table_record(arena, records.items[i], table))
            fail_record(arena, path, records.items[i]);
    }
    table->lacks_member_case = !has_member_case && fields_hold(table->columns, TYPE_STRUCT);
    check_table(table, path);
    return table;
}

PartitionDefinition definition_read_partition(Arena *arena, Text text, const char *path) {
    RecordList records = read_records(arena, text, path);
    if (!is_record(records.items[0], "partition", 1, 1))
        fail_record(arena, path, records.items[0]);
    PartitionDefinition partition = {0};
    Storage *storage = NULL;
    for (size_t i = 1; i < records.count; i++) {
        StringList record = records.items[i];
        if (is_record(record, "location", 1, 2)) {
            partition.has_location = true;
            partition.location = record_word(record, 1);
        } else if (is_record(record, "own-format", 1, 1)) {
            partition.storage = storage = NEW(arena, Storage);
        } else if (read_field(arena, record, "column", &partition.columns)) {
            partition.has_loose_columns = true;
        } else if (!read_field(arena, record, "own-column", &partition.columns) &&
                   (!storage || !read_storage(arena, record, storage))) {
            fail_record(arena, path, record);
        }
    }
    return partition;
}

Database *definition_read_database(Arena *arena, Text text, const char *path) {
    RecordList records = read_records(arena, text, path);
    if (!is_record(records.items[0], "database", 1, 1))
        fail_record(arena, path, records.items[0]);
    Database *database = NEW(arena, Database);
    for (size_t i = 1; i < records.count; i++)
        if (!read_string(records.items[i], database, database_strings) &&
            !read_property(arena, records.items[i], "property", &database->properties))
            fail_record(arena, path, records.items[i]);
    return database;
}
