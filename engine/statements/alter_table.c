// ALTER TABLE and ALTER VIEW. Most changes edit a copy of the definition, which is then saved; no row is changed.
#include "engine/bind/bind.h"
#include "engine/bind/write/storage_clauses.h"
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"
#include "engine/statements/table_parts.h"
#include "storage/definition.h"
#include "storage/formats/avro_schema.h"
#include "storage/formats/format.h"
#include "storage/write/written_types.h"

static void unset_properties(const StatementRun *run, const AstAlter *ast, Table *table) {
    Properties before = table->properties;
    LIST_EACH (property, ast->properties) {
        if (string_equal(property->key, "EXTERNAL") && table->kind == TABLE_EXTERNAL)
            table->kind = TABLE_MANAGED;
        else if (!ast->if_exists && !properties_get(before, property->key))
            fail_at(ast->name.span, ERROR_NAME, "%s has no property %s" HINT "write UNSET TBLPROPERTIES IF EXISTS",
                    table->name, property->key);
        properties_set(run->arena, &table->properties, property->key, NULL);
    }
}

static void drop_constraint(const StatementRun *run, AstName name, Table *table) {
    Table old = *table;
    table->constraints.count = table->constraints.capacity = 0;
    LIST_EACH (constraint, old.constraints)
        if (!constraint->name || !string_equal(constraint->name, name.text))
            LIST_PUSH(run->arena, table->constraints, *constraint);
    if (table->constraints.count == old.constraints.count)
        fail_at(name.span, ERROR_NAME, "%s has no constraint named %s", table->name, name.text);
}

static void change_partition_column(const StatementRun *run, const AstColumn *column, Table *table) {
    size_t index = subject_partition_column(run, table, column->name);
    PartitionList partitions = warehouse_partitions(run->environment->warehouse, table, (Properties){0});
    LIST_EACH (partition, partitions)
        if (partition_value_is_lost(run->arena, column->type, partition->values.items[index]))
            fail_at(column->span, ERROR_TYPE,
                    "%s has the partition %s, whose value is no %s" HINT "rename or drop it first", table->name,
                    partition->name, type_name(run->arena, column->type));
    Field *field = &table->partition_columns.items[index];
    field->type = column->type;
    field->comment = column->comment;
}

static void change_format(const StatementRun *run, const AstAlter *ast, const Table *table, Storage *storage) {
    Table old = *table;
    old.storage = *storage;
    if (ast->kind == AST_ALTER_SET_FILE_FORMAT) {
        Storage declared = bind_storage(run->arena, &(AstRowFormat){0}, &ast->file_format);
        parts_set_file_format(storage, &declared);
    } else if (ast->text) {
        storage->serde = ast->text;
        storage->is_delimited = false;
    }
    LIST_EACH (property, ast->properties)
        properties_set(run->arena, &storage->serde_properties, property->key,
                       ast->kind == AST_ALTER_SET_SERDE ? property->value : NULL);
    Table new = *table;
    new.storage = *storage;
    if (alter_is_bound_to_format(run, &old) &&
        (new.storage.handler || !string_equal(format_of(&old).serde, format_of(&new).serde)))
        fail_at(ast->name.span, ERROR_INVALID,
                "the format of an ORC table cannot be changed" HINT
                "copy it with CREATE TABLE AS, or SET hive.exec.schema.evolution=false");
}

static bool changes_format(const AstAlter *ast) {
    return ast->kind == AST_ALTER_SET_FILE_FORMAT || ast->kind == AST_ALTER_SET_SERDE ||
           ast->kind == AST_ALTER_UNSET_SERDE_PROPERTIES;
}

// A copy whose lists may be changed.
static Table copy_of(Arena *arena, const Table *table) {
    Table copy = *table;
    copy.columns = copy.partition_columns = (FieldList){0};
    copy.constraints.count = copy.constraints.capacity = 0;
    LIST_PUSH_ALL(arena, copy.columns, table->columns);
    LIST_PUSH_ALL(arena, copy.partition_columns, table->partition_columns);
    LIST_PUSH_ALL(arena, copy.constraints, table->constraints);
    return copy;
}

static bool changes_columns(const AstAlter *ast) {
    return ast->kind == AST_ALTER_ADD_COLUMNS || ast->kind == AST_ALTER_REPLACE_COLUMNS ||
           ast->kind == AST_ALTER_CHANGE_COLUMN || ast->kind == AST_ALTER_DROP_COLUMN;
}

static bool are_described_alike(Arena *arena, FieldList a, FieldList b) {
    Text first = definition_of_partition(arena, (PartitionDefinition){.columns = a});
    return text_equal(first, definition_of_partition(arena, (PartitionDefinition){.columns = b}));
}

// Makes them the columns of a partition of `changed`, or those of its rows if it has no partitions.
static void give_columns(const StatementRun *run, const Table *table, const Table *changed, const Partition *partition,
                         FieldList columns) {
    Warehouse *warehouse = run->environment->warehouse;
    if (are_described_alike(run->arena, columns, changed->columns))
        columns = (FieldList){0};
    if (partition->name[0])
        catalog_set_partition_columns(warehouse, table, partition, columns);
    if (!run->is_dry)
        written_types_keep(warehouse, table, partition, changed, columns);
}

// The partitions that exist keep the columns that they had, unless the change cascades.
static void settle_columns(const StatementRun *run, const AstAlter *ast, const Table *table, const Table *changed) {
    alter_warn_of_renaming(run, ast, table, changed);
    Warehouse *warehouse = run->environment->warehouse;
    PartitionList partitions = warehouse_partitions(warehouse, table, (Properties){0});
    bool cascades = ast->cascades && (!are_described_alike(run->arena, table->columns, changed->columns) ||
                                      environment_behaves(run->environment, BEHAVIOUR_CASCADE_WITHOUT_CHANGE));
    LIST_EACH (partition, partitions)
        give_columns(run, table, changed, partition,
                     cascades || !partition->name[0] ? changed->columns
                                                     : catalog_partition_columns(warehouse, table, partition));
}

// Whether the change names only columns that the table has, with their types there.
static bool restates_table(const AstAlter *ast, const Table *table) {
    size_t found = 0;
    LIST_EACH (column, ast->schema.columns)
        LIST_EACH (field, table->columns)
            found += string_equal(field->name, column->name.text) && type_equal(field->type, column->type);
    return found > 0 && found == ast->schema.columns.count;
}

static void alter_partition_columns(const StatementRun *run, const AstAlter *ast, const Table *table,
                                    const Partition *partition) {
    Table own = *table;
    own.columns = catalog_partition_columns(run->environment->warehouse, table, partition);
    // A partition that needed no columns of its own has caught up with the table already.
    if (own.columns.items == table->columns.items && ast->kind != AST_ALTER_REPLACE_COLUMNS &&
        restates_table(ast, table))
        return;
    own = copy_of(run->arena, &own);
    alter_columns(run, ast, &own);
    give_columns(run, table, table, partition, own.columns);
}

static void alter_partition(const StatementRun *run, const AstAlter *ast, const Table *table) {
    Warehouse *warehouse = run->environment->warehouse;
    PartitionList partitions = subject_partitions(run, table, &ast->partition);
    if (ast->kind == AST_ALTER_SET_LOCATION) {
        Partition partition = subject_partition(run, table, &ast->partition);
        catalog_relocate_partition(warehouse, table, &partition, ast->text);
    } else if (changes_format(ast)) {
        LIST_EACH (partition, partitions) {
            Storage storage = *catalog_partition_format(warehouse, table, partition);
            change_format(run, ast, table, &storage);
            catalog_reformat_partition(warehouse, table, partition, &storage);
        }
    } else if (changes_columns(ast)) {
        LIST_EACH (partition, partitions)
            alter_partition_columns(run, ast, table, partition);
    } else if (ast->kind != AST_ALTER_NO_EFFECT && ast->kind != AST_ALTER_SET_BUCKETS &&
               ast->kind != AST_ALTER_NOT_SORTED) {
        fail_at(ast->partition.span, ERROR_SYNTAX, "this change is for a whole table" HINT "leave out the PARTITION");
    }
}

static void alter_table(const StatementRun *run, const AstAlter *ast, const Table *table) {
    Table changed = copy_of(run->arena, table);
    switch (ast->kind) {
    case AST_ALTER_ADD_PARTITIONS: alter_add_partitions(run, ast, table); return;
    case AST_ALTER_DROP_PARTITIONS: alter_drop_partitions(run, ast, table); return;
    case AST_ALTER_RENAME_PARTITION: alter_rename_partition(run, ast, table); return;
    case AST_ALTER_EXCHANGE_PARTITION: alter_exchange_partitions(run, ast, table); return;
    case AST_ALTER_REBUILD: view_rebuild(run, table); return;
    case AST_ALTER_SET_OWNER: return;
    case AST_ALTER_NO_EFFECT:
        LIST_EACH (touched, ast->partitions)
            subject_existing_partition(run, table, touched);
        return;
    case AST_ALTER_RENAME: {
        QualifiedName name = subject_new_name(run, ast->other);
        changed.database = name.database;
        changed.name = name.name;
        break;
    }
    case AST_ALTER_SET_PROPERTIES: parts_set_properties(run, &changed, ast->properties); break;
    case AST_ALTER_UNSET_PROPERTIES: unset_properties(run, ast, &changed); break;
    case AST_ALTER_ADD_COLUMNS:
    case AST_ALTER_REPLACE_COLUMNS:
    case AST_ALTER_CHANGE_COLUMN:
    case AST_ALTER_DROP_COLUMN: alter_columns(run, ast, &changed); break;
    case AST_ALTER_PARTITION_COLUMN: change_partition_column(run, ast->schema.columns.items, &changed); break;
    case AST_ALTER_ADD_CONSTRAINT: parts_add_constraints(run, &changed, ast->schema.constraints); break;
    case AST_ALTER_DROP_CONSTRAINT: drop_constraint(run, ast->column, &changed); break;
    case AST_ALTER_SET_LOCATION: changed.location = ast->text; break;
    case AST_ALTER_SET_FILE_FORMAT:
    case AST_ALTER_SET_SERDE:
    case AST_ALTER_UNSET_SERDE_PROPERTIES: change_format(run, ast, table, &changed.storage); break;
    case AST_ALTER_SET_BUCKETS: parts_set_buckets(run, &changed, &ast->buckets); break;
    case AST_ALTER_NOT_SORTED: changed.storage.sort_columns = (StringList){0}; break;
    }
    parts_settle(run, &changed, ast->name.span);
    if (table_is_transactional(table) && !table_is_transactional(&changed))
        fail_at(ast->name.span, ERROR_INVALID,
                "%s is transactional, and Hive cannot undo that" HINT "copy it with CREATE TABLE AS", table->name);
    if (!table_is_transactional(table))
        parts_check_transactional(run, &changed, ast->name.span);
    if (changes_columns(ast))
        settle_columns(run, ast, table, &changed);
    catalog_alter_table(run->environment->warehouse, table, &changed);
}

void alter_run(const StatementRun *run, const AstAlter *ast) {
    const Table *table = subject_table(run, ast->name);
    if (properties_get(ast->properties, AVRO_SCHEMA_PROPERTY))
        fail_at(ast->name.span, ERROR_UNSUPPORTED,
                "an Avro table's schema cannot be changed" HINT "create the table again");
    subject_check_object(table, ast->object, "ALTER", ast->name.span);
    if (ast->cascades && table->partition_columns.count == 0)
        fail_at(ast->name.span, ERROR_INVALID, "%s has no partitions" HINT "leave CASCADE out", table->name);
    alter_check(run, ast, table);
    // A view's partitions are only labels.
    if (table->kind == TABLE_VIEW && ast->partitions.count > 0)
        return;
    if (ast->partition.values.count > 0 && ast->kind != AST_ALTER_RENAME_PARTITION)
        alter_partition(run, ast, table);
    else
        alter_table(run, ast, table);
}
