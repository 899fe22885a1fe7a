#include "remote/remote_sandbox.h"

#include <stdio.h>

#include "lexer/lexeme.h"
#include "lexer/type_sql.h"
#include "remote/beeline.h"
#include "remote/delegate.h"
#include "remote/guard.h"
#include "storage/warehouse.h"
#include "values/value_text.h"
#include "verify/each.h"
#include "verify/insert_sql.h"

enum { DATABASE_NAME_SIZE = 32 };

// The one sandbox that is open, and what lasts from one to the next.
typedef struct Remote {
    Cluster *cluster;
    ConnectionOptions options;
    Reporter reporter;
    Delegate unguarded;
    char database[DATABASE_NAME_SIZE];
} Remote;

static void begin_guarded(void *context, Arena *arena, Properties settings) {
    const Remote *remote = context;
    remote->unguarded.begin(remote->unguarded.context, arena, settings);
}

static bool run_guarded(void *context, Arena *arena, const Statement *statement, Reporter reporter,
                        ResultHandler results) {
    const Remote *remote = context;
    guard_check(arena, statement_text(statement));
    return remote->unguarded.run(remote->unguarded.context, arena, statement, reporter, results);
}

static void run(void *context, Arena *arena, const SqlJob *job) {
    Remote *remote = context;
    if (job->clock)
        fail(ERROR_CLUSTER, "a cluster's clock cannot be stopped" HINT "pass the time to the script as a variable");
    const JdbcUrl *url = cluster_url(remote->cluster);
    ConnectionOptions options = remote->options;
    options.delegate = (Delegate){remote, begin_guarded, run_guarded};
    SqlJob with_url = *job;
    with_url.variables = each_variables(arena, url->variables, job->variables);
    with_url.settings = each_variables(arena, url->settings, job->settings);
    sql_job_run(arena, &with_url, options);
}

// The table's full name, in a session that holds no temporary table of that name.
static const char *reach_table(Remote *remote, Arena *arena, TableName table) {
    if (!string_equal(table.database, DEFAULT_DATABASE))
        guard_refuse((Span){0},
                     string_format(arena, "rows for %s.%s, in another database", table.database, table.name));
    begin_guarded(remote, arena, (Properties){0});
    Buffer name = {.arena = arena};
    buffer_format(&name, "%s.", remote->database);
    lexeme_write_name(&name, table.name);
    return buffer_string(&name);
}

// Hive lists only the names, and Spark has them in its second column.
static bool has_table(const Remote *remote, Arena *arena, const char *name) {
    const RowSet *tables =
        cluster_ask(remote->cluster, arena, string_format(arena, "show tables in %s", remote->database));
    LIST_EACH (row, tables->rows) {
        Value listed = (*row)[tables->fields.count > 1];
        if (!listed.is_null && text_equal_folded(listed.text, text_of(name)))
            return true;
    }
    return false;
}

static FieldList columns(void *context, Arena *arena, TableName table) {
    Remote *remote = context;
    const char *name = reach_table(remote, arena, table);
    if (!has_table(remote, arena, table.name))
        return (FieldList){0};
    size_t partition_count;
    FieldList fields = cluster_describe(remote->cluster, arena, name, &partition_count);
    LIST_EACH (field, fields) {
        const Type *declared = type_parse(arena, text_of(field->comment));
        *field = (Field){.name = field->name, .type = declared ? declared : field->type};
    }
    return fields;
}

// ORC, because a text file cannot hold a line end.
static void create_table(const Remote *remote, Arena *arena, const char *name, FieldList fields) {
    Buffer sql = {.arena = arena};
    buffer_format(&sql, "create table %s (", name);
    LIST_EACH (field, fields) {
        buffer_add_string(&sql, field == fields.items ? "" : ", ");
        lexeme_write_name(&sql, field->name);
        buffer_add_char(&sql, ' ');
        type_write_sql(&sql, field->type);
    }
    buffer_add_string(&sql, ") stored as orc");
    cluster_ask(remote->cluster, arena, buffer_string(&sql));
}

static void drop_partitions(const Remote *remote, Arena *arena, const char *name) {
    const RowSet *partitions = cluster_ask(remote->cluster, arena, string_format(arena, "show partitions %s", name));
    LIST_EACH (row, partitions->rows) {
        Buffer clause = {.arena = arena};
        for (Text rest = (*row)[0].text; rest.data;) {
            Text value = text_cut(&rest, '/');
            buffer_add_string(&clause, clause.length ? ", " : "partition (");
            lexeme_write_name(&clause, layout_unescape(arena, text_cut(&value, '=')));
            buffer_add_char(&clause, '=');
            value_write_sql_string(&clause, text_of(layout_unescape(arena, value)));
        }
        cluster_ask(remote->cluster, arena,
                    string_format(arena, "alter table %s drop %s)", name, buffer_string(&clause)));
    }
}

static void fill(void *context, Arena *arena, TableName table, const RowSet *rows, bool appends) {
    Remote *remote = context;
    const char *name = reach_table(remote, arena, table);
    size_t partition_count = 0;
    if (has_table(remote, arena, table.name))
        cluster_describe(remote->cluster, arena, name, &partition_count);
    else
        create_table(remote, arena, name, rows->fields);
    if (partition_count) {
        Properties dynamic = {0};
        properties_set(arena, &dynamic, "hive.exec.dynamic.partition.mode", "nonstrict");
        begin_guarded(remote, arena, dynamic);
        if (!appends)
            drop_partitions(remote, arena, name);
    } else if (rows->rows.count == 0 && !appends) {
        cluster_ask(remote->cluster, arena, string_format(arena, "truncate table %s", name));
    }
    for (size_t start = 0; start < rows->rows.count;) {
        Arena *brief = arena_new(arena, NULL);
        Buffer sql = {.arena = brief};
        buffer_add_string(&sql, start == 0 && !appends ? "insert overwrite " : "insert into ");
        start = insert_sql_write(&sql, name, partition_count, rows, start);
        cluster_ask(remote->cluster, brief, buffer_string(&sql));
        arena_free(brief);
    }
}

typedef struct Ending {
    Remote *remote;
    Arena *arena;
    Diagnostic failure;
} Ending;

static void drop_database(void *context) {
    Ending *ending = context;
    ending->arena = arena_new_root(0);
    const char *sql = string_format(ending->arena, "drop database if exists %s cascade", ending->remote->database);
    cluster_clean_up(ending->remote->cluster, ending->arena, sql);
}

static void report_leftover(void *context) {
    const Ending *ending = context;
    note(ending->remote->reporter, "the database %s could not be dropped" DETAIL "%s" HINT "drop it with CASCADE",
         ending->remote->database, ending->failure.message);
}

static void close_sandbox(void *remote) {
    Ending ending = {.remote = remote};
    Diagnostic ignored;
    if (!attempt(drop_database, &ending, &ending.failure))
        attempt(report_leftover, &ending, &ignored);
    if (ending.arena)
        arena_free(ending.arena);
}

static Sandbox open_sandbox(const void *context, Arena *arena) {
    Remote *remote = (Remote *)context;
    snprintf(remote->database, sizeof remote->database, "skep_test_%s", beeline_random_name(arena));
    // Deferred first, as Ctrl-C may come after the server has made it and before we hear so.
    if (!cluster_is_lost(remote->cluster))
        arena_defer(arena, close_sandbox, remote);
    cluster_ask(remote->cluster, arena, string_format(arena, "create database %s", remote->database));
    return (Sandbox){remote, run, columns, fill, NULL};
}

SandboxMaker sandbox_maker_remote(Arena *arena, Cluster *cluster, const ConnectionOptions *options, Reporter reporter) {
    Remote *remote = MAKE(arena, Remote, .cluster = cluster, .options = *options, .reporter = reporter);
    remote->options.warehouse = warehouse_open(arena, (WarehouseOptions){.pool = options->engine.pool});
    remote->unguarded = cluster_delegate(arena, cluster, remote->database);
    return (SandboxMaker){remote, open_sandbox};
}
