#include "verify/report/report_tables.h"

#include "engine/tables.h"
#include "verify/insert_sql.h"

static BatchSink collect_lines(void *context, Arena *arena, const ResultHeader *header) {
    (void)arena;
    RowSet *lines = context;
    lines->fields = row_set_new(lines->arena, header->fields)->fields;
    return row_set_sink(lines);
}

static void add_definition(Buffer *out, const Replica *replica, TableId id) {
    Arena *arena = out->arena;
    RowSet lines = {.arena = arena_new(arena, NULL)};
    Listener listener = {&lines, .begin_result = collect_lines};
    ConnectionOptions options = replica->options;
    options.init_scripts = (SourceList){0};
    Connection *connection = connection_open(arena, &options, listener);
    const char *sql = string_format(arena, "show create table %s", id.sql);
    connection_run(connection, source_new(arena, "<compare>", text_of(sql)));
    LIST_EACH (line, lines.rows)
        if (text_trim((*line)[0].text).length)
            buffer_format(out, "%.*s\n", TEXT_ARGS((*line)[0].text));
    out->length--;
    buffer_add_string(out, ";\n");
}

void report_definitions(Buffer *out, const Replica *replica) {
    StringList databases = tables_databases(out->arena, replica->options.warehouse);
    LIST_EACH (name, databases)
        if (!string_equal(*name, DEFAULT_DATABASE))
            buffer_format(out, "create database if not exists %s;\n", sql_name(out->arena, *name));
    LIST_EACH (table, replica->tables)
        add_definition(out, replica, table->id);
}

static void add_inserts(Buffer *out, const ReplicaTable *table, const RowSet *rows) {
    size_t partition_count = table->table->partition_columns.count;
    if (partition_count && rows->rows.count)
        buffer_add_string(out, "set hive.exec.dynamic.partition.mode=nonstrict;\n");
    for (size_t start = 0; start < rows->rows.count;) {
        Buffer sql = {.arena = out->arena};
        start = insert_sql_write(&sql, table->id.sql, partition_count, rows, start);
        buffer_format(out, "insert into %s;\n", buffer_string(&sql));
    }
}

void report_tables_script(Buffer *out, const Replica *replica, Dataset dataset) {
    bool needs_orc = false;
    for (size_t i = 0; i < replica->tables.count; i++)
        needs_orc |= insert_sql_needs_orc(dataset.tables[i]);
    buffer_add_string(out, needs_orc ? "set hive.default.fileformat=orc;\n" : "");
    report_definitions(out, replica);
    buffer_add_string(out, needs_orc ? "set hive.default.fileformat=textfile;\n" : "");
    for (size_t i = 0; i < replica->tables.count; i++)
        add_inserts(out, &replica->tables.items[i], dataset.tables[i]);
}
