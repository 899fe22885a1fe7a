// CREATE TABLE. The columns come from a list, from another table (LIKE) or from a query (AS).
#include "common/word_set.h"
#include "engine/bind/write/storage_clauses.h"
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"
#include "engine/statements/table_parts.h"
#include "engine/statements/transfer.h"
#include "engine/statements/write.h"
#include "engine/statements/write_warnings.h"
#include "storage/file_tables.h"
#include "storage/formats/format.h"

static void take_declared_columns(const StatementRun *run, const AstCreateTable *ast, Table *table) {
    LIST_EACH (column, ast->partitioned_by.columns)
        if (!column->type)
            fail_at(column->span, ERROR_SYNTAX, "the partition column %s has no type" HINT "write %s STRING",
                    column->name.text, column->name.text);
    parts_add_columns(run, &table->columns, ast->schema.columns);
    parts_add_columns(run, &table->partition_columns, ast->partitioned_by.columns);
}

// Neither the comment, the properties, the constraints nor the location are copied.
static void take_likeness(const StatementRun *run, const Table *model, Table *table) {
    if (model->kind == TABLE_VIEW || model->kind == TABLE_FILE) {
        table->columns = table_fields(run->arena, model);
        return;
    }
    LIST_PUSH_ALL(run->arena, table->columns, model->columns);
    if (table->is_temporary && model->partition_columns.count)
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_PARTITIONED_TEMPORARY_TABLES, (Span){0});
    table->partition_columns = model->partition_columns;
    table->declared_columns = model->declared_columns;
    table->lacks_member_case = model->lacks_member_case;
    table->storage = model->storage;
}

// Only the columns: the table's format is what the statement says, or the default.
static void take_file_columns(const StatementRun *run, const AstModelFile *model, Table *table) {
    bool is_orc = string_equal(model->format.text, "orc");
    if (!is_orc && !string_equal(model->format.text, "parquet"))
        fail_at(model->format.span, ERROR_INVALID, "LIKE FILE takes only ORC and PARQUET");
    PathList matches = paths_match(run->environment->warehouse, model->path, false);
    if (matches.count != 1 || matches.items[0].entry.kind == ENTRY_FOLDER)
        fail_at(model->path_span, ERROR_IO, "%s is not one file" HINT "map the cluster's folders with --map",
                model->path);
    DataFile file = transfer_data_files(run, matches).items[0];
    if (!word_is(format_of_file(run->arena, file), model->format.text))
        fail_at(model->path_span, ERROR_DATA, "%s is not stored as %s", model->path, model->format.written);
    FieldList fields = file_table_of(run->arena, file, (CsvOptions){0})->columns;
    LIST_EACH (field, fields)
        LIST_PUSH(run->arena, table->columns,
                  (Field){field->name, field->type,
                          .comment = is_orc ? "Inferred from Orc file." : "Inferred from Parquet file."});
}

// In the versions that allow it, a second k becomes k_1, unless it is another table's.
static FieldList numbered_fields(const StatementRun *run, const Plan *query) {
    FieldList fields = fields_respelled(run->arena, plan_fields(run->arena, query), false);
    TextMap taken = {0};
    for (size_t i = 0; i < fields.count; i++) {
        const Column *column = query->columns.items[i], *first = text_map_get(&taken, text_of(column->name));
        if (first && !columns_are_of_two_tables(first, column) &&
            environment_behaves(run->environment, BEHAVIOUR_REPEATED_COLUMN_NAMES))
            for (size_t number = 1; text_map_get(&taken, text_of(fields.items[i].name)); number++)
                fields.items[i].name = string_format(run->arena, "%s_%zu", column->name, number);
        text_map_put(run->arena, &taken, text_of(fields.items[i].name), column);
    }
    return fields;
}

// Returns the query with its partition columns last.
static const Plan *take_query_columns(const StatementRun *run, const AstCreateTable *ast, Table *table) {
    if (ast->schema.columns.count > 0)
        fail_at(ast->schema.columns.items[0].span, ERROR_INVALID,
                "CREATE TABLE AS cannot list its columns" HINT "name them in the query, with AS and CAST");
    if (ast->buckets.span.source)
        fail_at(ast->buckets.span, ERROR_INVALID,
                "CREATE TABLE AS cannot have buckets" HINT "create the table, then insert into it");
    const Plan *query = run->bound->query;
    FieldList fields = numbered_fields(run, query);
    bool *partitions = NEW_ARRAY(run->arena, bool, fields.count);
    ColumnList last = {0};
    LIST_EACH (column, ast->partitioned_by.columns) {
        if (column->type)
            fail_at(column->span, ERROR_INVALID,
                    "CREATE TABLE AS cannot declare a partition column" HINT
                    "name one of the query's columns, with no type; or create the table, then INSERT");
        size_t index = subject_column(run, fields, column->name);
        partitions[index] = true;
        LIST_PUSH(run->arena, table->partition_columns, fields.items[index]);
        LIST_PUSH(run->arena, last, query->columns.items[index]);
    }
    Plan *ordered = plan_new(run->arena, PLAN_PROJECT, query->span, query);
    ordered->as_bound = query->as_bound;
    ordered->columns = (ColumnList){0};
    for (size_t i = 0; i < fields.count; i++) {
        if (fields.items[i].type->kind == TYPE_VOID)
            fail_at(ast->query->span, ERROR_TYPE, "the column %s has no type" HINT "write CAST(NULL AS type)",
                    fields.items[i].name);
        if (!partitions[i]) {
            LIST_PUSH(run->arena, table->columns, fields.items[i]);
            LIST_PUSH(run->arena, ordered->columns, query->columns.items[i]);
        }
    }
    LIST_PUSH_ALL(run->arena, ordered->columns, last);
    return last.count > 0 ? ordered : query;
}

static void take_properties(const StatementRun *run, const AstCreateTable *ast, Table *table) {
    if (ast->comment)
        properties_set(run->arena, &table->properties, "comment", ast->comment);
    if (ast->is_transactional)
        properties_set(run->arena, &table->properties, "transactional", "true");
    if (ast->is_external && environment_flag(run->environment, "hive.external.table.purge.default"))
        properties_set(run->arena, &table->properties, "external.table.purge", "true");
    parts_set_properties(run, table, ast->properties);
    if (ast->is_external)
        table->kind = TABLE_EXTERNAL;
    if (properties_get(ast->properties, "transactional_properties") &&
        !properties_get(ast->properties, "transactional"))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_STRAY_TRANSACTIONAL_PROPERTIES, ast->name.span);
}

// NULL for text, which a table is stored as without saying so.
static const char *default_file_format(const StatementRun *run, const Table *table) {
    const char *managed = environment_setting(run->environment, "hive.default.fileformat.managed");
    const char *format = string_lower(run->arena, text_of(managed));
    if (table->kind != TABLE_MANAGED || string_equal(format, "none"))
        format = string_lower(run->arena, text_of(environment_setting(run->environment, "hive.default.fileformat")));
    return string_equal(format, "textfile") ? NULL : format;
}

static void take_storage(const StatementRun *run, const AstCreateTable *ast, Table *table) {
    Storage declared = bind_storage(run->arena, &ast->row_format, &ast->file_format);
    if (ast->file_format.span.source)
        parts_set_file_format(&table->storage, &declared);
    if (ast->row_format.span.source || declared.handler) {
        table->storage.serde = declared.serde;
        table->storage.is_delimited = declared.is_delimited;
        table->storage.serde_properties = declared.serde_properties;
    }
    if (!ast->like.name.text && !ast->file_format.span.source && !table->storage.serde)
        table->storage.stored_as = default_file_format(run, table);
    if (ast->buckets.span.source)
        parts_set_buckets(run, table, &ast->buckets);
    LIST_EACH (name, ast->skewed_by)
        subject_column(run, table->columns, *name);
}

// A temporary table's files outlast it here, though not in Hive, so the next run must be able to replace them.
static void refuse_used_location(const StatementRun *run, const Table *table, Span span) {
    if (table->location && !table->is_temporary &&
        warehouse_data_files(run->environment->warehouse, table, &(Partition){.name = ""}).count)
        fail_at(span, ERROR_EXISTS,
                "%s holds files, which CREATE TABLE AS would replace" HINT
                "create the table without AS, then INSERT OVERWRITE it",
                table->location);
}

void create_table_run(const StatementRun *run, const AstCreateTable *ast) {
    QualifiedName name = subject_new_name(run, ast->name);
    Table table = {.database = name.database,
                   .name = name.name,
                   .kind = ast->is_external ? TABLE_EXTERNAL : TABLE_MANAGED,
                   .is_temporary = ast->is_temporary,
                   .location = ast->location};
    if (!parts_name_is_free(run, &table, ast->if_not_exists, name.span))
        return;
    const Plan *rows = NULL;
    if (ast->query)
        rows = take_query_columns(run, ast, &table);
    else if (ast->like.name.text)
        take_likeness(run, subject_table(run, ast->like), &table);
    else
        take_declared_columns(run, ast, &table);
    if (ast->like_file.path)
        take_file_columns(run, &ast->like_file, &table);
    take_properties(run, ast, &table);
    take_storage(run, ast, &table);
    // The rows of a query are written with the types that they have.
    const Format *format = format_of(&table).format;
    if (!rows && format->create)
        format->create(run->arena, &table);
    parts_settle(run, &table, name.span);
    if (!ast->is_transactional) // which leaves the format to Hive
        parts_check_transactional(run, &table, name.span);
    // Some SerDes bring their own columns, as Avro's does from a URL. Such a table fails where it is used.
    if (table.columns.count == 0 && !table.storage.serde && !table.storage.handler &&
        !(table.storage.stored_as && string_equal(table.storage.stored_as, "avro")))
        fail_at(name.span, ERROR_INVALID, "%s would have no columns" HINT "list them, or add LIKE or AS SELECT",
                name.name);
    parts_add_constraints(run, &table, ast->schema.constraints);
    parts_add_constraints(run, &table, ast->partitioned_by.constraints);
    const Table *created = catalog_create_table(run->environment->warehouse, &table);
    if (rows) {
        refuse_used_location(run, created, name.span);
        old_rows_forget(run, created);
        write_new_table(run, created, rows);
    } else if (!created->location) { // so only an earlier table can have left files there
        old_rows_suspect(run, created);
    }
}
