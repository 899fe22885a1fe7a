// DROP, TRUNCATE and MSCK, and the statements that only need their table to exist.
#include "common/word_set.h"
#include "engine/statements/ddl.h"
#include "engine/statements/listing.h"
#include "engine/statements/subject.h"
#include "engine/statements/write_warnings.h"
#include "storage/transaction.h"

void drop_run(const StatementRun *run, const AstTableCommand *ast) {
    Warehouse *warehouse = run->environment->warehouse;
    QualifiedName name = subject_name(run, ast->name);
    bool may_be_missing = ast->if_exists || environment_flag(run->environment, "hive.exec.drop.ignorenonexistent");
    const Table *table =
        may_be_missing ? warehouse_find_table(warehouse, name.database, name.name) : subject_table(run, ast->name);
    if (!table || (ast->if_exists && subject_object_kind(table) != ast->object))
        return;
    subject_check_object(table, ast->object, "DROP", name.span);
    table = subject_for_removal(run, table);
    old_rows_suspect(run, table);
    catalog_drop_table(warehouse, table);
}

void truncate_run(const StatementRun *run, const AstTableCommand *ast) {
    const Table *table = subject_for_removal(run, subject_table(run, ast->name));
    if (subject_object_kind(table) != AST_OBJECT_TABLE)
        fail_at(ast->name.span, ERROR_INVALID, "%s is a view, and cannot be truncated", table->name);
    if (table->kind == TABLE_EXTERNAL && ast->is_forced)
        table = subject_as_kind(run, table, TABLE_MANAGED);
    if (table->kind == TABLE_EXTERNAL)
        fail_at(ast->name.span, ERROR_INVALID,
                "%s is an external table, and cannot be truncated" HINT "INSERT OVERWRITE it with no rows",
                table->name);
    if (ast->columns.count > 0)
        fail_at(ast->columns.items[0].span, ERROR_UNSUPPORTED,
                "single columns cannot be truncated" HINT "UPDATE them to NULL");
    PartitionList partitions = subject_partitions(run, table, &ast->partition);
    LIST_EACH (partition, partitions)
        catalog_truncate(run->environment->warehouse, table, partition);
}

static PartitionList keep_matching(Arena *arena, const Table *table, PartitionList partitions, Properties values) {
    PartitionList kept = {0};
    LIST_EACH (partition, partitions) {
        bool matches = true;
        for (size_t i = 0; i < table->partition_columns.count; i++) {
            const char *wanted = properties_get(values, table->partition_columns.items[i].name);
            matches = matches && (!wanted || string_equal(wanted, partition->values.items[i]));
        }
        if (matches)
            LIST_PUSH(arena, kept, *partition);
    }
    return kept;
}

static void list_partitions(RowSet *listing, const char *title, const Table *table, PartitionList partitions) {
    if (partitions.count == 0)
        return;
    Buffer line = {.arena = listing->arena};
    buffer_add_string(&line, title);
    LIST_EACH (partition, partitions)
        buffer_format(&line, "\t%s:%s", table->name, partition->name);
    LISTING_ADD(listing, buffer_string(&line));
}

// Hive looks for a partition in the folder whose name it would write, so it finds no rows in one spelled otherwise.
static PartitionList keep_well_named(const StatementRun *run, const Table *table, PartitionList found) {
    PartitionList kept = {0};
    LIST_EACH (partition, found) {
        Partition named = partition_of(run->arena, table, partition->values);
        if (string_equal(named.name, partition->name))
            LIST_PUSH(run->arena, kept, *partition);
        else if (!catalog_has_partition(run->environment->warehouse, table, &named) &&
                 word_is(environment_setting(run->environment, "hive.msck.path.validation"), "throw"))
            fail(ERROR_INVALID,
                 "the folder %s of %s is not named as Hive names a partition" HINT
                 "rename it to '%s', or add it with ALTER TABLE ... ADD PARTITION ... LOCATION",
                 partition->name, table->name, named.name);
    }
    return kept;
}

void msck_run(const StatementRun *run, const AstTableCommand *ast) {
    Warehouse *warehouse = run->environment->warehouse;
    const Table *table = subject_table(run, ast->name);
    Properties values = subject_partition_values(run, table, &ast->partition);
    if (table->partition_columns.count == 0)
        return;
    PartitionList unlisted = keep_matching(run->arena, table, catalog_unlisted_partitions(warehouse, table), values);
    if (ast->repairs && ast->adds_partitions)
        unlisted = keep_well_named(run, table, unlisted);
    PartitionList missing = keep_matching(run->arena, table, catalog_missing_partitions(warehouse, table), values);
    RowSet *listing = listing_new(run, "result");
    list_partitions(listing, "Partitions not in metastore:", table, unlisted);
    list_partitions(listing, "Partitions missing from filesystem:", table, missing);
    if (ast->repairs && ast->adds_partitions)
        LIST_EACH (partition, unlisted) {
            catalog_add_partition(warehouse, table, partition, NULL);
            LISTING_ADD(listing, string_format(run->arena, "Repair: Added partition to metastore %s:%s", table->name,
                                               partition->name));
        }
    if (ast->repairs && ast->drops_partitions)
        LIST_EACH (partition, missing) {
            catalog_drop_partition(warehouse, table, partition);
            LISTING_ADD(listing, string_format(run->arena, "Repair: Dropped partition from metastore %s:%s",
                                               table->name, partition->name));
        }
    if (ast->repairs) // so that no lock is held while the output waits
        warehouse_commit(warehouse);
    if (listing->rows.count > 0)
        listing_send(run, listing);
}

void no_effect_run(const StatementRun *run, const AstTableCommand *ast) {
    if (!ast->name.name.text)
        return;
    const Table *table = subject_table(run, ast->name);
    subject_partition_values(run, table, &ast->partition);
    if (ast->is_analyze && table->kind == TABLE_VIEW)
        fail_at(ast->name.span, ERROR_INVALID, "%s is a view, and has no statistics", table->name);
    if (ast->counts_rows && table->partition_columns.count && ast->partition.values.count == 0)
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_ANALYZE_WITHOUT_PARTITION, ast->name.span);
    if (ast->is_analyze && !ast->counts_rows && !run->is_dry)
        subject_partitions(run, table, &ast->partition);
    FieldList fields = table_fields(run->arena, table);
    LIST_EACH (column, ast->columns)
        if (type_is_nested(fields.items[subject_column(run, fields, *column)].type) && ast->is_analyze)
            fail_at(column->span, ERROR_TYPE, "Hive keeps no statistics of a nested column" HINT "leave %s out",
                    column->text);
}
