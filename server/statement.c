// Runs a client's statement, with its rows going to a spool and its warnings to its log.
#include <stdlib.h>

#include "common/word_set.h"
#include "engine/client.h"
#include "engine/inspect.h"
#include "lexer/lexeme.h"
#include "lexer/script.h"
#include "output/jdbc_text.h"
#include "server/limits.h"
#include "server/operation.h"

enum { REQUEST_STATEMENT = 2, REQUEST_SETTINGS = 3, REQUEST_TIMEOUT = 5 };

typedef struct Execution {
    Operation *operation;
    Arena *arena;
    Connection *connection;
    RowSet *listing;     // held back, to be sent as a server lays it out
    Properties replaced; // the settings that the request overlays, as they were; a value may be NULL
} Execution;

Properties operation_read_settings(Arena *arena, const WireValue *map) {
    Properties settings = {0};
    for (size_t i = 0; i < map->items.count; i += 2) {
        Property setting = {wire_string(arena, &map->items.items[i]), wire_string(arena, &map->items.items[i + 1])};
        if (!setting.key || !setting.value)
            fail(ERROR_DATA, "the names and values of settings must be strings");
        LIST_PUSH(arena, settings, setting);
    }
    return settings;
}

bool operation_text_gives_rows(Arena *arena, const Source *text) {
    ClientCommand command = script_command(text);
    if (command.kind == CLIENT_COMMAND_SET)
        return text_find(span_text(command.argument), TEXT("=")) == TEXT_NOT_FOUND;
    if (command.kind != CLIENT_COMMAND_NONE)
        return command.kind == CLIENT_COMMAND_LIST || command.kind == CLIENT_COMMAND_DFS;
    if (word_set_has("insert create", script_first_word(text))) // these can be long
        return false;
    LexemeList lexemes = lexer_scan(arena, text);
    Text first = span_text(lexemes.items[0].span);
    if (!word_set_has("with from", first))
        return word_set_has("select values ( show describe desc explain", first);
    LIST_EACH (lexeme, lexemes)
        if (word_set_has("insert", span_text(lexeme->span)))
            return false;
    return true;
}

static void log_diagnostic(void *context, const Diagnostic *diagnostic) {
    OperationLog *log = context;
    if (log->lines.count >= LIMIT_LOG_LINES)
        return;
    Buffer text = {.arena = log->arena};
    diagnostic_render(&text, diagnostic);
    pthread_mutex_lock(&log->lock);
    for (Text rest = buffer_text(&text); rest.length;)
        LIST_PUSH(log->arena, log->lines, text_to_string(log->arena, text_cut(&rest, '\n')));
    pthread_mutex_unlock(&log->lock);
}

static BatchSink begin_result(void *context, Arena *arena, const ResultHeader *header) {
    Execution *execution = context;
    Operation *operation = execution->operation;
    if (header->is_listing) {
        execution->listing = row_set_new(arena, header->fields);
        return row_set_sink(execution->listing);
    }
    operation->result = spool_new(arena_new(operation->arena, NULL), header->fields, operation->spooling);
    return spool_sink(operation->result);
}

static void end_result(void *context) {
    const Execution *execution = context;
    Operation *operation = execution->operation;
    if (execution->listing) {
        jdbc_rewrite_listing(execution->listing);
        operation->result = spool_of_rows(operation->arena, execution->listing, operation->spooling);
    }
}

static void run_statement(void *context, Arena *arena, Statement *statement) {
    Operation *operation = ((Execution *)context)->operation;
    switch (script_command(statement_text(statement)).kind) {
    case CLIENT_COMMAND_SOURCE:
    case CLIENT_COMMAND_SHELL:
    case CLIENT_COMMAND_BEELINE:
    case CLIENT_COMMAND_QUIT: fail(ERROR_FORBIDDEN, "this is a command of Hive's clients, which a server does not run");
    default: break;
    }
    operation->expects_result = operation_text_gives_rows(arena, statement_text(statement));
    statement_bind(statement);
    work_queue_note_compiled(operation->queue, &operation->work);
    statement_run(statement);
}

// Clients cut a script at its semicolons. HiveServer2 does not: one is a syntax error, or part of a command's text.
static void check_semicolon(Arena *arena, Span statement, Connection *connection, Reporter reporter) {
    const Source rest = {.text = text_from(statement.source->text, statement.end)};
    if (lexer_scan(arena, &rest).items[0].kind == LEXEME_END)
        return;
    if (!connection_behaves(connection, BEHAVIOUR_SEMICOLON_FROM_CLIENT))
        fail_at(statement, ERROR_SYNTAX, "HiveServer2 expects a statement without its semicolon" HINT "%s",
                behaviour_row(BEHAVIOUR_SEMICOLON_FROM_CLIENT)->advice);
    note(reporter, "HiveServer2 expects a statement without its semicolon");
}

static void require_one_statement(Arena *arena, const Source *source, Connection *connection, Reporter reporter) {
    Script script = {.source = source};
    Span first, second;
    if (!script_next(&script, &first))
        fail(ERROR_SYNTAX, "expected a statement");
    if (script_next(&script, &second))
        fail_at(second, ERROR_SYNTAX, "a server takes one statement at a time" HINT "send each on its own");
    check_semicolon(arena, first, connection, reporter);
}

// Nothing that could be set has a value which cannot be set again, so this does not fail.
static void finish(void *resource) {
    const Execution *execution = resource;
    for (size_t i = execution->replaced.count; i-- > 0;)
        connection_set(execution->connection, execution->replaced.items[i].key, execution->replaced.items[i].value);
    connection_listen(execution->connection, (Listener){0});
}

static void overlay_settings(Execution *execution) {
    Arena *arena = execution->arena;
    Properties overlay =
        operation_read_settings(arena, wire_field(execution->operation->request, REQUEST_SETTINGS, WIRE_MAP));
    LIST_EACH (setting, overlay) {
        Property old = {setting->key, connection_setting(execution->connection, setting->key)};
        connection_set(execution->connection, string_format(arena, "hiveconf:%s", setting->key), setting->value);
        LIST_PUSH(arena, execution->replaced, old);
    }
}

// Of a time such as 30, 30s or 5min.
static double seconds_of(const char *setting) {
    static const struct {
        const char *names;
        double seconds;
    } units[] = {{"ms msec msecs", 0.001}, {"m min mins minutes", 60}, {"h hour hours", 3600}, {"d day days", 86400}};
    char *rest;
    double count = strtod(setting, &rest);
    Text unit = text_trim(text_of(rest));
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (word_set_has(units[i].names, unit))
            return count * units[i].seconds;
    return count;
}

static void limit_time(const Operation *operation, const Connection *connection) {
    const char *setting = connection_setting(connection, "hive.query.timeout.seconds");
    work_queue_limit_time(operation->queue, setting ? seconds_of(setting) : 0);
    work_queue_limit_time(operation->queue, (double)wire_field(operation->request, REQUEST_TIMEOUT, WIRE_I64)->integer);
}

void operation_execute(Operation *operation, Arena *arena) {
    Connection *connection = operation->session->connection;
    Execution *execution = MAKE(arena, Execution, operation, arena, .connection = connection);
    Reporter reporter = {log_diagnostic, &operation->log};
    if (operation->is_strict)
        reporter = reporter_strict(arena, reporter);
    Text text = text_without_byte_order_mark(wire_field(operation->request, REQUEST_STATEMENT, WIRE_STRING)->text);
    const Source *source = source_new(arena, "<statement>", text);
    require_one_statement(arena, source, connection, reporter);
    arena_defer(arena, finish, execution);
    connection_listen(connection, (Listener){execution, reporter, run_statement, begin_result, end_result});
    overlay_settings(execution);
    limit_time(operation, connection);
    operation->spooling.has_jdbc_timestamps =
        behaviour_value(connection_behaviours(connection), BEHAVIOUR_DATE_TEXT) == CHOICE_JDBC;
    connection_run(connection, source);
}
