#include "engine/statements/subject.h"

#include <ctype.h>

#include "common/suggest.h"
#include "common/word_set.h"
#include "storage/formats/format.h"

#define PURGE_PROPERTY "external.table.purge"
#define SIGNS " -+$#@"

enum { LONGEST_NAME = 128 };

const Database *subject_database(const StatementRun *run, AstName name) {
    Warehouse *warehouse = run->environment->warehouse;
    const char *wanted = name.text ? name.text : run->environment->database;
    const Database *database = catalog_find_database(warehouse, wanted);
    if (!database)
        fail_at(name.span, ERROR_NO_DATABASE, "no database named %s" HINT "%s", wanted,
                suggest_hint(run->arena, wanted, warehouse_database_names(warehouse),
                             "create it with CREATE DATABASE, or with --database"));
    return database;
}

QualifiedName subject_name(const StatementRun *run, AstTableName name) {
    return (QualifiedName){name.database.text ? name.database.text : run->environment->database, name.name.text,
                           name.span};
}

static void check_name(const char *name, Span span, const char *what, const char *signs) {
    size_t length = 0;
    while (name[length] && (isalnum((unsigned char)name[length]) || strchr(signs, name[length])))
        length++;
    if (name[length] || length == 0 || length > LONGEST_NAME)
        fail_at(span, ERROR_INVALID,
                "%s cannot be the name of a %s" HINT "use up to %d letters, digits and underscores", name, what,
                LONGEST_NAME);
}

void subject_check_name(const char *name, Span span, const char *what) {
    check_name(name, span, what, "_");
}

void subject_check_written_name(const StatementRun *run, const char *name, Span span, const char *what) {
    check_name(name, span, what, "_" SIGNS);
    if (strpbrk(name, SIGNS))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_SIGNS_IN_TABLE_NAMES, span);
}

QualifiedName subject_new_name(const StatementRun *run, AstTableName name) {
    QualifiedName qualified = subject_name(run, name);
    subject_database(run, (AstName){.text = qualified.database, .span = name.span});
    subject_check_written_name(run, qualified.name, name.span, "table");
    return qualified;
}

const Table *subject_table(const StatementRun *run, AstTableName name) {
    QualifiedName qualified = subject_name(run, name);
    return bind_table(run->arena, run->environment, name.span, qualified.database, qualified.name);
}

AstObjectKind subject_object_kind(const Table *table) {
    if (table->kind == TABLE_VIEW)
        return AST_OBJECT_VIEW;
    return table->view_text ? AST_OBJECT_MATERIALIZED_VIEW : AST_OBJECT_TABLE;
}

void subject_check_object(const Table *table, AstObjectKind object, const char *verb, Span span) {
    static const char *const nouns[] = {"table", "view", "materialized view"};
    static const char *const keywords[] = {"TABLE", "VIEW", "MATERIALIZED VIEW"};
    AstObjectKind actual = subject_object_kind(table);
    if (actual != object)
        fail_at(span, ERROR_INVALID, "%s is a %s, not a %s" HINT "use %s %s", table->name, nouns[actual], nouns[object],
                verb, keywords[actual]);
}

static size_t find_field(const StatementRun *run, FieldList fields, AstName name, const char *what) {
    for (size_t i = 0; i < fields.count; i++)
        if (string_equal(fields.items[i].name, name.text))
            return i;
    StringList names = {0};
    LIST_EACH (field, fields)
        LIST_PUSH(run->arena, names, field->name);
    fail_at(name.span, ERROR_NO_COLUMN, "no %s named %s" HINT "%s", what, name.text,
            suggest_hint(run->arena, name.text, names, "DESCRIBE lists a table's columns"));
}

size_t subject_column(const StatementRun *run, FieldList columns, AstName name) {
    return find_field(run, columns, name, "column");
}

size_t subject_partition_column(const StatementRun *run, const Table *table, AstName name) {
    if (table->partition_columns.count == 0)
        fail_at(name.span, ERROR_INVALID, "%s is not partitioned" HINT "leave out the PARTITION clause", table->name);
    return find_field(run, table->partition_columns, name, "partition column");
}

static const char *partition_value(const StatementRun *run, const Field *column, const AstPartitionValue *value) {
    if (value->text && string_equal(value->text, DEFAULT_PARTITION_NAME))
        return value->text;
    return bind_partition_value(run->arena, run->environment, column, value->value);
}

Properties subject_partition_values(const StatementRun *run, const Table *table, const AstPartition *clause) {
    Properties values = {0};
    LIST_EACH (value, clause->values) {
        const Field *column = &table->partition_columns.items[subject_partition_column(run, table, value->column)];
        if (value->value && !properties_get(values, column->name))
            LIST_PUSH(run->arena, values, (Property){column->name, partition_value(run, column, value)});
    }
    return values;
}

Partition subject_partition(const StatementRun *run, const Table *table, const AstPartition *clause) {
    Properties given = subject_partition_values(run, table, clause);
    StringList values = {0};
    LIST_EACH (column, table->partition_columns) {
        const char *value = properties_get(given, column->name);
        if (!value || !*value)
            fail_at(clause->span, ERROR_INVALID,
                    "the partition column %s has no value" HINT "give one for each partition column", column->name);
        LIST_PUSH(run->arena, values, value);
    }
    return partition_of(run->arena, table, values);
}

Partition subject_existing_partition(const StatementRun *run, const Table *table, const AstPartition *clause) {
    Partition partition = subject_partition(run, table, clause);
    if (!catalog_has_partition(run->environment->warehouse, table, &partition))
        fail_at(clause->span, ERROR_NO_PARTITION,
                "%s has no partition %s" HINT "SHOW PARTITIONS lists those that it has", table->name, partition.name);
    return partition;
}

PartitionList subject_partitions(const StatementRun *run, const Table *table, const AstPartition *clause) {
    Properties values = subject_partition_values(run, table, clause);
    if (values.count > 0 && values.count == table->partition_columns.count)
        subject_existing_partition(run, table, clause);
    return warehouse_partitions(run->environment->warehouse, table, values);
}

const Table *subject_as_kind(const StatementRun *run, const Table *table, TableKind kind) {
    Table *copy = arena_copy(run->arena, table, sizeof *table);
    copy->kind = kind;
    return copy;
}

const Table *subject_as_listed(const StatementRun *run, const Table *table) {
    if (table->kind != TABLE_MANAGED || table->is_temporary || table->view_text || table_is_transactional(table) ||
        !environment_behaves(run->environment, BEHAVIOUR_PLAIN_TABLES_ARE_EXTERNAL))
        return table;
    Table listed = *table;
    properties_set(run->arena, &listed.properties, "TRANSLATED_TO_EXTERNAL", "TRUE");
    if (!properties_get(table->properties, PURGE_PROPERTY))
        properties_set(run->arena, &listed.properties, PURGE_PROPERTY, "TRUE");
    return subject_as_kind(run, &listed, TABLE_EXTERNAL);
}

bool subject_take_declared_types(const StatementRun *run, Table *table) {
    if (!format_of(table).format->hides_declared_types ||
        !environment_behaves(run->environment, BEHAVIOUR_DESCRIBE_ASKS_NO_SERDE))
        return false;
    FieldList declared = {0};
    LIST_EACH (column, table->columns)
        LIST_PUSH(run->arena, declared,
                  (Field){column->name, table_declared_type(table, column), .comment = column->comment});
    table->columns = declared;
    return true;
}

const Table *subject_for_removal(const StatementRun *run, const Table *table) {
    const Table *listed = subject_as_listed(run, table);
    if (listed->kind != TABLE_EXTERNAL || !environment_behaves(run->environment, BEHAVIOUR_EXTERNAL_TABLES_CAN_PURGE))
        return table;
    bool purges = word_is(properties_get(listed->properties, PURGE_PROPERTY), "true");
    return subject_as_kind(run, table, purges ? TABLE_MANAGED : TABLE_EXTERNAL);
}

const char *table_type(const Table *table) {
    if (table->view_text)
        return table->kind == TABLE_VIEW ? "VIRTUAL_VIEW" : "MATERIALIZED_VIEW";
    return table->kind == TABLE_MANAGED ? "MANAGED_TABLE" : "EXTERNAL_TABLE";
}
