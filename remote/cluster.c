#include "remote/cluster.h"

#include "common/system/file.h"
#include "remote/credentials.h"
#include "remote/server_error.h"
#include "remote/sql_line.h"
#include "remote/vertical_rows.h"
#include "remote/xml_rows.h"

struct Cluster {
    Arena *arena;
    BeelineOptions options;
    JdbcUrl url;
    Beeline *beeline;
    const atomic_bool *interrupted; // NULL while cleaning up
    ServerDialect dialect;
    bool escapes_ampersands;
    bool is_lost;
};

// One result on its way from Beeline to a sink.
typedef struct Delivery {
    Arena *arena;
    ServerDialect dialect;
    ResultHandler results;
    FieldList exact_fields; // of an exact query; otherwise the first row names the columns
    StringList labels;      // likewise
    BatchSink sink;
    RowSet *pending; // NULL until the result has begun
} Delivery;

static void begin_delivery(Delivery *delivery, FieldList fields) {
    delivery->sink = delivery->results.begin(delivery->results.context, fields);
    delivery->pending = row_set_new(delivery->arena, fields);
    delivery->pending->arena = arena_new(delivery->arena, NULL);
}

static void deliver_pending(Delivery *delivery) {
    RowSet *rows = delivery->pending;
    if (!rows || rows->rows.count == 0)
        return;
    Batch batch = row_set_batch(rows->arena, rows, 0, rows->rows.count);
    batch_deliver(rows->arena, &batch, delivery->sink);
    arena_reset(rows->arena);
    *rows = (RowSet){.arena = rows->arena, .fields = rows->fields};
}

static FieldList fields_of_row(Arena *arena, XmlRow row) {
    FieldList fields = {0};
    LIST_EACH (cell, row)
        LIST_PUSH(arena, fields, (Field){.name = text_to_string(arena, cell->name), .type = &type_string});
    return fields;
}

static Value *add_row(Delivery *delivery) {
    if (delivery->pending->rows.count == DEFAULT_BATCH_SIZE)
        deliver_pending(delivery);
    return row_set_add(delivery->pending);
}

static void take_plain_row(void *context, XmlRow row) {
    Delivery *delivery = context;
    if (!delivery->pending)
        begin_delivery(delivery, fields_of_row(delivery->arena, row));
    const RowSet *rows = delivery->pending;
    if (row.count != rows->fields.count)
        fail(ERROR_DATA, "Beeline gave a row of %zu values for %zu columns", row.count, rows->fields.count);
    Value *values = add_row(delivery);
    for (size_t i = 0; i < row.count; i++)
        if (!text_equal(row.items[i].value, TEXT("NULL")))
            values[i] = value_text(text_copy(rows->arena, row.items[i].value));
}

static void take_exact_row(void *context, const Text *cells) {
    Delivery *delivery = context;
    FieldList fields = delivery->exact_fields;
    if (!delivery->pending)
        begin_delivery(delivery, fields);
    Value *values = add_row(delivery);
    for (size_t i = 0; i < fields.count; i++)
        values[i] = exact_query_decode(delivery->pending->arena, delivery->dialect, &fields.items[i], cells[i]);
}

static BeelineReader reader_for(const Cluster *cluster, Delivery *delivery) {
    Arena *arena = delivery->arena;
    if (!delivery->results.begin)
        return (BeelineReader){0};
    if (delivery->labels.count == 0)
        return xml_rows_reader(
            MAKE(arena, XmlRows, arena_new(arena, NULL), cluster->escapes_ampersands, take_plain_row, delivery));
    Text *cells = NEW_ARRAY(arena, Text, delivery->exact_fields.count);
    return vertical_rows_reader(MAKE(arena, VerticalRows, delivery->labels, cells, take_exact_row, delivery));
}

// The only way by which Beeline's words reach a message.
static ServerError error_of(const Cluster *cluster, BeelineReply reply) {
    ServerError error = server_error_parse(reply.errors);
    StringList secrets = credentials_secrets(cluster->arena, &cluster->options);
    error.message = credentials_hide(cluster->arena, error.message, secrets);
    error.cause = credentials_hide(cluster->arena, error.cause, secrets);
    return error;
}

static _Noreturn void fail_for(Cluster *cluster, BeelineReply reply, const SqlLine *line) {
    ServerError error = error_of(cluster, reply);
    cluster->is_lost |= reply.has_ended || error.is_lost;
    if (reply.has_ended || error.is_lost)
        fail(ERROR_CLUSTER,
             "the connection to the cluster was lost" DETAIL "%.*s" HINT "the statement may or may not have run",
             TEXT_ARGS(error.message));
    fail_at(line ? sql_line_place(line, error.character) : (Span){0}, ERROR_SERVER, "%.*s" DETAIL "%.*s",
            TEXT_ARGS(error.message), TEXT_ARGS(error.cause));
}

static BeelineReply exchange(Cluster *cluster, Text sql, Delivery *delivery) {
    Arena *arena = delivery->arena;
    const char *preparation = sql_line_preparation(sql);
    if (preparation) {
        BeelineReply reply = exchange(cluster, text_of(preparation), &(Delivery){.arena = arena});
        if (!reply.succeeded)
            return reply;
    }
    BeelineReply reply = beeline_run(cluster->beeline, sql, reader_for(cluster, delivery), cluster->interrupted);
    if (reply.succeeded)
        deliver_pending(delivery);
    return reply;
}

static void require_connection(const Cluster *cluster) {
    if (cluster->is_lost)
        fail(ERROR_CLUSTER, "the connection to the cluster was lost");
}

// `line` is where the SQL came from, if it is that line as it stands.
static void send_sql(Cluster *cluster, Text sql, const SqlLine *line, Delivery *delivery) {
    require_connection(cluster);
    BeelineReply reply = exchange(cluster, sql, delivery);
    if (!reply.succeeded)
        fail_for(cluster, reply, line);
}

static BatchSink collect(void *context, FieldList fields) {
    RowSet *rows = context;
    rows->fields = fields;
    return row_set_sink(rows);
}

static const RowSet *ask_line(Cluster *cluster, Arena *arena, const char *line) {
    RowSet *rows = row_set_new(arena, (FieldList){0});
    send_sql(cluster, text_of(line), NULL, &(Delivery){.arena = arena, .results = {collect, rows}});
    return rows;
}

const RowSet *cluster_ask(Cluster *cluster, Arena *arena, const char *sql) {
    const Source *source = source_new(arena, "", text_of(sql));
    SqlLine line = sql_line_of_statement(arena, (Span){source, 0, (uint32_t)source->text.length});
    return ask_line(cluster, arena, text_to_string(arena, line.text));
}

// DESCRIBE lists every column, and then under a heading the partition columns again.
static FieldList described_fields(const Cluster *cluster, Arena *arena, const RowSet *rows, size_t *partition_count) {
    FieldList fields = {0};
    bool is_past_columns = false;
    *partition_count = 0;
    LIST_EACH (row, rows->rows) {
        Text name = (*row)[0].is_null ? TEXT("NULL") : text_trim((*row)[0].text);
        Text type = rows->fields.count < 2 || (*row)[1].is_null ? TEXT("") : text_trim((*row)[1].text);
        if (type.length == 0 || text_equal(name, TEXT("# col_name")))
            is_past_columns = true;
        else if (is_past_columns)
            ++*partition_count;
        else
            LIST_PUSH(arena, fields,
                      (Field){text_to_string(arena, name), exact_query_type(arena, cluster->dialect, type),
                              .comment = text_to_string(arena, type)});
    }
    return fields;
}

FieldList cluster_describe(Cluster *cluster, Arena *arena, const char *table, size_t *partition_count) {
    const RowSet *rows = cluster_ask(cluster, arena, string_format(arena, "describe %s", table));
    return described_fields(cluster, arena, rows, partition_count);
}

typedef struct Inquiry {
    Cluster *cluster;
    Arena *arena;
    Text line;
    InnerQuery query;
    FieldList columns;
    ExactQuery exact;
} Inquiry;

// How many keys Hive's plan sorts by, in all: it shows each as + or -. Fails where Hive would refuse the query.
static size_t count_sort_keys(const Inquiry *inquiry, Text query) {
    Arena *arena = inquiry->arena;
    const Text key = TEXT("\"sort order:\":\"");
    const RowSet *plan =
        ask_line(inquiry->cluster, arena, string_format(arena, "explain formatted %.*s", TEXT_ARGS(query)));
    size_t count = 0;
    LIST_EACH (row, plan->rows) {
        Text rest = (*row)[0].is_null ? TEXT("") : (*row)[0].text;
        for (size_t at; rest.data && (at = text_find(rest, key)) != TEXT_NOT_FOUND;) {
            rest = text_from(rest, at + key.length);
            count += text_cut(&rest, '"').length;
        }
    }
    return count;
}

static FieldList columns_on_spark(const Inquiry *inquiry) {
    Arena *arena = inquiry->arena;
    size_t partition_count;
    const char *sql = string_format(arena, "describe query %.*s", TEXT_ARGS(inquiry->line));
    return described_fields(inquiry->cluster, arena, ask_line(inquiry->cluster, arena, sql), &partition_count);
}

// Hive describes only tables, so it gets an empty one that no other session sees.
static FieldList columns_on_hive(const Inquiry *inquiry) {
    Cluster *cluster = inquiry->cluster;
    Arena *arena = inquiry->arena;
    size_t partition_count;
    const char *table = string_format(arena, "skep_columns_%s", beeline_random_name(arena));
    ask_line(cluster, arena,
             string_format(arena, "create temporary table %s as %.*s select * from (%.*s) q limit 0", table,
                           TEXT_ARGS(inquiry->query.with), TEXT_ARGS(inquiry->query.body)));
    FieldList columns = cluster_describe(cluster, arena, table, &partition_count);
    ask_line(cluster, arena, string_format(arena, "drop table %s", table));
    return columns;
}

// Hive's checks and its optimiser look at a query's shape, which the exact query changes: Hive 3 drops the ORDER BY of
// a subquery, but not of a subquery's subquery. So both must pass the checks, and sort by as many keys.
static void inquire(void *context) {
    Inquiry *inquiry = context;
    ServerDialect dialect = inquiry->cluster->dialect;
    inquiry->query = inner_query_cut(inquiry->arena, dialect, inquiry->line);
    size_t sort_keys = dialect == DIALECT_HIVE ? count_sort_keys(inquiry, inquiry->line) : 0;
    inquiry->columns = dialect == DIALECT_HIVE ? columns_on_hive(inquiry) : columns_on_spark(inquiry);
    inquiry->exact = exact_query_write(inquiry->arena, dialect, inquiry->query, inquiry->columns);
    if (dialect == DIALECT_HIVE && sort_keys != count_sort_keys(inquiry, text_of(inquiry->exact.sql)))
        fail(ERROR_INVALID, "inside another query, Hive would sort this one's rows differently");
}

void cluster_run(Cluster *cluster, Arena *arena, Span statement, ResultHandler results, Reporter reporter) {
    SqlLine line = sql_line_of_statement(arena, statement);
    Inquiry inquiry = {.cluster = cluster, .arena = arena, .line = line.text};
    Delivery delivery = {.arena = arena, .dialect = cluster->dialect, .results = results};
    Diagnostic failure = {.code = ERROR_INVALID};
    if (inner_query_may_be(line.text) && attempt(inquire, &inquiry, &failure) && inquiry.columns.count) {
        delivery.exact_fields = inquiry.columns;
        delivery.labels = inquiry.exact.labels;
        send_sql(cluster, text_of(inquiry.exact.sql), NULL, &delivery);
        if (!delivery.pending)
            begin_delivery(&delivery, inquiry.columns);
        return;
    }
    if (error_codes[failure.code].general != ERROR_INVALID)
        fail_again(&failure);
    // It is no query, or has a fault, which the server will now name in the user's own text.
    send_sql(cluster, line.text, &line, &delivery);
    if (failure.message[0] && delivery.pending)
        warn_at(reporter, statement, "untyped-result",
                "these rows came as plain text, in which 'NULL' passes for NULL, and '&lt;' may for '<'" DETAIL
                "%s" HINT "give each column a name of its own, cast a bare NULL, and sort only in the outermost query",
                failure.message);
}

void cluster_run_command(Cluster *cluster, Arena *arena, Span command, ResultHandler results) {
    SqlLine line = sql_line_of_command(arena, command);
    send_sql(cluster, line.text, NULL, &(Delivery){.arena = arena, .results = results});
}

static _Noreturn void fail_to_connect(const Cluster *cluster, BeelineReply reply) {
    ServerError error = error_of(cluster, reply);
    if (text_find(reply.errors, TEXT("Connection refused")) != TEXT_NOT_FOUND)
        fail(ERROR_CLUSTER,
             "the connection was refused" DETAIL "%.*s" HINT
             "check the URL's host and port, and that the server is running",
             TEXT_ARGS(error.message));
    if (text_find(reply.errors, TEXT("(state=")) != TEXT_NOT_FOUND)
        fail(ERROR_CLUSTER, "cannot connect to the cluster" DETAIL "%.*s", TEXT_ARGS(error.message));
    if (text_starts_with(reply.errors, TEXT("skep: ")))
        fail(ERROR_CLUSTER, "%s is skep itself" HINT "name a real Beeline with --beeline PATH",
             cluster->options.program);
    fail(ERROR_CLUSTER, "Beeline ended before it had connected" DETAIL "%.*s" HINT "check that %s works by itself",
         TEXT_ARGS(error.message), cluster->options.program);
}

static void open_session(Cluster *cluster) {
    bool was_lost = cluster->is_lost;
    cluster->is_lost = true; // until it is certain where statements go, as Ctrl-C may come between
    BeelineReply reply = beeline_connect(cluster->beeline, cluster->interrupted);
    if (!reply.succeeded)
        fail_to_connect(cluster, reply);
    cluster->is_lost = was_lost;
}

// Setting a variable and asking for it starts no job. Hive answers in one column and Spark in two, and the value comes
// back as this Beeline escapes it.
static void connect_and_probe(Cluster *cluster) {
    cluster->beeline = beeline_start(cluster->arena, &cluster->options);
    open_session(cluster);
    cluster->escapes_ampersands = false;
    RowSet *rows = row_set_new(cluster->arena, (FieldList){0});
    BeelineReply reply = exchange(cluster, TEXT("set hivevar:skep_probe=&\nset hivevar:skep_probe"),
                                  &(Delivery){.arena = cluster->arena, .results = {collect, rows}});
    if (!reply.succeeded || rows->rows.count == 0)
        fail_to_connect(cluster, reply);
    cluster->dialect = rows->fields.count > 1 ? DIALECT_SPARK : DIALECT_HIVE;
    Value echo = rows->rows.items[0][rows->fields.count - 1];
    cluster->escapes_ampersands = !echo.is_null && text_ends_with(echo.text, TEXT("&amp;"));
}

static const char *read_password(Arena *arena, const char *path) {
    Text contents = text_without_byte_order_mark(file_read(arena, path));
    Text line = text_cut(&contents, '\n');
    return text_to_string(arena, text_cut(&line, '\r'));
}

Cluster *cluster_open(Arena *arena, const ClusterFlags *flags) {
    if (flags->beeline && !flags->url)
        fail(ERROR_USAGE, "--beeline has no use without --connect");
    if (!flags->url)
        return NULL;
    Cluster *cluster = MAKE(arena, Cluster, .arena = arena, .url = jdbc_url_parse(arena, flags->url));
    cluster->options = (BeelineOptions){.program = flags->beeline ? flags->beeline : "beeline",
                                        .url = cluster->url.text,
                                        .user = flags->user,
                                        .password = flags->password_file ? read_password(arena, flags->password_file)
                                                                         : flags->password};
    cluster->interrupted = flags->catch_interrupt();
    connect_and_probe(cluster);
    return cluster;
}

const JdbcUrl *cluster_url(const Cluster *cluster) {
    return &cluster->url;
}

void cluster_reconnect(Cluster *cluster) {
    require_connection(cluster);
    open_session(cluster);
}

bool cluster_is_lost(const Cluster *cluster) {
    return cluster && cluster->is_lost;
}

void cluster_clean_up(Cluster *cluster, Arena *arena, const char *sql) {
    const atomic_bool *interrupted = cluster->interrupted;
    cluster->interrupted = NULL;
    Delivery delivery = {.arena = arena};
    BeelineReply reply = {.has_ended = true};
    if (!cluster->is_lost)
        reply = exchange(cluster, text_of(sql), &delivery);
    if (!reply.succeeded && (reply.has_ended || error_of(cluster, reply).is_lost)) {
        cluster->is_lost = true; // the new session has none of the old one's state, so it serves only this
        connect_and_probe(cluster);
        reply = exchange(cluster, text_of(sql), &delivery);
    }
    cluster->interrupted = interrupted;
    if (!reply.succeeded)
        fail_for(cluster, reply, NULL);
}
