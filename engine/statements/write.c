// Runs each write's plan into a writer. Every plan reads the tables as they were when the statement began.
#include "engine/statements/write.h"

#include <stdlib.h>

#include "common/word_set.h"
#include "engine/bind/write/storage_clauses.h"
#include "engine/exec/exec.h"
#include "engine/statements/write_warnings.h"
#include "storage/catalog.h"
#include "storage/write/directory_writer.h"
#include "storage/write/partition_spellings.h"
#include "storage/write/table_editor.h"
#include "storage/write/table_writer.h"
#include "values/cast.h"
#include "values/value_text.h"

enum { DECIMAL_BASE = 10 };

// 0 means none. Hive's defaults protect a cluster, so they count only where a version is named.
static size_t limit_set_by(const Environment *environment, const char *name) {
    if (!text_map_get(&environment->settings, text_of(name)) &&
        environment_behaves(environment, BEHAVIOUR_UNLIMITED_PARTITIONS))
        return 0;
    return strtoul(environment_setting(environment, name), NULL, DECIMAL_BASE);
}

// A node looks at its limit before it adds a partition, and so makes one more.
static size_t partition_limit(const Environment *environment) {
    size_t in_all = limit_set_by(environment, "hive.exec.max.dynamic.partitions");
    size_t on_node = limit_set_by(environment, "hive.exec.max.dynamic.partitions.pernode");
    return on_node && (!in_all || on_node < in_all) ? on_node + 1 : in_all;
}

static bool is_dynamic(const BoundWrite *write) {
    return write->partition_values.count < write->table->partition_columns.count;
}

static StringList static_values(Arena *arena, const BoundWrite *write) {
    StringList values = {0};
    LIST_EACH (value, write->partition_values)
        LIST_PUSH(arena, values, value->value);
    return values;
}

static void check_dynamic_insert(const Environment *environment, const BoundWrite *write) {
    if (!environment_flag(environment, "hive.exec.dynamic.partition"))
        fail_at(write->span, ERROR_INVALID,
                "dynamic partitions are turned off" HINT
                "give each partition column a value, or SET hive.exec.dynamic.partition=true");
    // Hive does not apply the mode where there is no PARTITION clause.
    if (write->partition_values.count == 0 && write->target && write->target->partition.values.count > 0)
        behaviour_require(&environment->behaviours, BEHAVIOUR_ONLY_DYNAMIC_PARTITIONS, write->span);
    if (write->if_not_exists)
        fail_at(write->span, ERROR_INVALID,
                "IF NOT EXISTS cannot be used with dynamic partitions" HINT "give each partition column a value");
}

static void check_immutable(Warehouse *warehouse, const BoundWrite *write) {
    if (write->kind != WRITE_APPEND || !word_is(properties_get(write->table->properties, "immutable"), "true"))
        return;
    PartitionList partitions = warehouse_partitions(warehouse, write->table, write->partition_values);
    LIST_EACH (partition, partitions)
        if (!is_dynamic(write) && warehouse_data_files(warehouse, write->table, partition).count)
            fail_at(write->span, ERROR_INVALID, "%s is immutable and has rows already" HINT "use INSERT OVERWRITE",
                    write->table->name);
}

// As in Hive, no other write of the statement may name it. NULL for dynamic partitions.
static const char *output_of(Arena *arena, const BoundWrite *write) {
    if (is_dynamic(write))
        return NULL;
    const char *partition = partition_of(arena, write->table, static_values(arena, write)).name;
    return string_format(arena, "%s.%s%s%s", write->table->database, write->table->name, partition[0] ? "/" : "",
                         partition);
}

static void check_writes(const StatementRun *run) {
    TextMap outputs = {0};
    LIST_EACH (write, run->bound->writes) {
        if (write->kind == WRITE_DIRECTORY)
            continue;
        const char *output = output_of(run->arena, write);
        if (output && text_map_get(&outputs, text_of(output)))
            fail_at(write->span, ERROR_INVALID,
                    "%s is written twice by one statement" HINT "join the two queries with UNION ALL", output);
        if (output)
            text_map_put(run->arena, &outputs, text_of(output), write);
        if (write->kind == WRITE_CHANGES && write->table->kind == TABLE_EXTERNAL)
            fail_at(write->span, ERROR_INVALID,
                    "the rows of the external table %s cannot be updated or deleted" HINT "use INSERT OVERWRITE",
                    write->table->name);
        if (write->kind != WRITE_CHANGES && is_dynamic(write))
            check_dynamic_insert(run->environment, write);
        check_immutable(run->environment->warehouse, write);
    }
}

static bool has_static_partition(const StatementRun *run, const BoundWrite *write) {
    Warehouse *warehouse = run->environment->warehouse;
    Partition partition =
        partition_spellings_find(partition_spellings_new(warehouse, write->table),
                                 partition_of(run->arena, write->table, static_values(run->arena, write)), true);
    return catalog_has_partition(warehouse, write->table, &partition);
}

static TableWrite request_for(const StatementRun *run, const Table *table, bool overwrites) {
    return (TableWrite){.table = table,
                        .overwrites = overwrites,
                        .loses_as_hive = !environment_behaves(run->environment, BEHAVIOUR_WHOLE_VALUES_IN_TEXT),
                        .behaviours = &run->environment->behaviours,
                        .partition_limit = partition_limit(run->environment),
                        .flaw_finder = write_flaw_finder(run, table)};
}

static void write_table(const StatementRun *run, const BoundWrite *write, SharedRows *shared) {
    const Environment *environment = run->environment;
    TableWrite request = request_for(run, write->table, write->kind != WRITE_APPEND);
    request.static_values = static_values(run->arena, write);
    if (write->if_not_exists && write->partition_values.count && has_static_partition(run, write))
        return;
    TableWriter *writer = table_writer_open(environment->warehouse, request);
    exec_run_sharing(run->arena, run->environment, write->plan, table_writer_sink(writer), shared);
    write_warn_of_flaws(run, request.flaw_finder, write->plan, write->span);
    write_warn_of_skipped_lines(run, request, writer, write->span);
    write_warn_of_partitions(run, write->table, writer, write->span);
    old_rows_check_insert(run, write, writer);
    run->environment->written_rows += table_writer_row_count(writer);
    if (table_writer_finish(writer) == 0 && !run->is_dry &&
        environment_flag(environment, "hive.error.on.empty.partition"))
        fail_at(write->span, ERROR_DATA, "the insert makes no partition, and hive.error.on.empty.partition is set");
}

static void edit_table(const StatementRun *run, const BoundWrite *write) {
    FlawFinder *finder = write_flaw_finder(run, write->table);
    CastRules rules = {.behaviours = &run->environment->behaviours, .zone = run->environment->local_zone};
    TableEditor *editor = table_editor_open(run->environment->warehouse, write->table, rules, finder);
    exec_run(run->arena, run->environment, write->plan, table_editor_sink(editor));
    write_warn_of_flaws(run, finder, write->plan, write->span);
    table_editor_finish(editor);
}

static void write_directory(const StatementRun *run, const BoundWrite *write, SharedRows *shared) {
    const AstInsertTarget *target = write->target;
    DirectoryWrite request = {.path = target->directory,
                              .is_local = target->is_local,
                              .storage = bind_storage(run->arena, &target->row_format, &target->file_format)};
    LIST_EACH (column, write->plan->columns)
        LIST_PUSH(run->arena, request.fields, (Field){.name = (*column)->name, .type = (*column)->type});
    DirectoryWriter *writer = directory_writer_open(run->environment->warehouse, request);
    exec_run_sharing(run->arena, run->environment, write->plan, directory_writer_sink(writer), shared);
    directory_writer_finish(writer);
}

void write_run(const StatementRun *run) {
    check_writes(run);
    SharedRows *shared = run->bound->writes.count > 1 ? shared_rows_new(run->arena) : NULL;
    LIST_EACH (write, run->bound->writes) {
        if (write->kind == WRITE_DIRECTORY)
            write_directory(run, write, shared);
        else if (write->kind == WRITE_CHANGES)
            edit_table(run, write);
        else
            write_table(run, write, shared);
    }
}

// Casts batches to a table's types on their way to its writer.
typedef struct CastingSink {
    const Table *table;
    CastRules rules;
    BatchSink writer;
    bool holds_java_text;
} CastingSink;

// Only a SerDe whose columns are all strings gives a new table other types than its query has.
static bool has_java_text(const Type *given, const Type *stored) {
    return stored->kind == TYPE_STRING && (given->kind == TYPE_BOOLEAN || given->kind == TYPE_DECIMAL);
}

static Vector cast_for_new_table(const CastingSink *sink, Arena *arena, Vector vector, size_t count, const Type *type) {
    if (!sink->holds_java_text || !has_java_text(vector.type, type))
        return cast_vector(arena, vector, count, type, &sink->rules);
    Vector texts = vector_new(arena, type, count);
    for (size_t row = 0; row < count; row++) {
        Value value = vector_get(&vector, row);
        vector_set(&texts, row, value.is_null ? value : value_text(value_to_text(arena, vector.type, value)));
    }
    return texts;
}

static void *cast_and_prepare(const void *context, const Batch *batch, Arena *arena) {
    const CastingSink *sink = context;
    Batch cast = *batch;
    cast.columns = arena_copy(arena, batch->columns, batch->column_count * sizeof(Vector));
    for (size_t i = 0; i < cast.column_count; i++) {
        const Type *type = table_field(sink->table, i)->type;
        if (!type_equal(type, cast.columns[i].type))
            cast.columns[i] = cast_for_new_table(sink, arena, cast.columns[i], cast.row_count, type);
    }
    return sink->writer.prepare(sink->writer.context, &cast, arena);
}

static void consume_prepared(void *context, const Batch *batch, void *prepared) {
    const CastingSink *sink = context;
    sink->writer.consume(sink->writer.context, batch, prepared);
}

void write_new_table(const StatementRun *run, const Table *table, const Plan *plan) {
    TableWrite request = request_for(run, table, true);
    TableWriter *writer = table_writer_open(run->environment->warehouse, request);
    CastingSink sink = {table, *CAST_RULES(run->environment), .writer = table_writer_sink(writer)};
    for (size_t i = 0; i < plan->columns.count; i++)
        if (has_java_text(plan->columns.items[i]->type, table_field(table, i)->type))
            sink.holds_java_text = environment_behaves(run->environment, BEHAVIOUR_NEW_CSV_HOLDS_JAVA_TEXT);
    exec_run(run->arena, run->environment, plan,
             (BatchSink){.prepare = cast_and_prepare,
                         .consume = consume_prepared,
                         .context = &sink,
                         .is_self_contained = sink.writer.is_self_contained});
    write_warn_of_flaws(run, request.flaw_finder, plan, (Span){0});
    run->environment->written_rows += table_writer_row_count(writer);
    table_writer_finish(writer);
}
