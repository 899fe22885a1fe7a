// Opens connections, and takes them through scripts.
#include "engine/connection.h"

#include <stdlib.h>
#include <time.h>

#include "common/limits.h"
#include "common/string_list.h"
#include "engine/bind/expr/macro.h"
#include "engine/functions/registry.h"
#include "lexer/ignore.h"
#include "lexer/lexeme.h"
#include "storage/catalog.h"
#include "values/time/timestamp.h"

enum { DEFAULT_MORSEL_SIZE = 1 << 20 };

typedef struct ScriptRun {
    Connection *connection;
    const Source *script;
} ScriptRun;

typedef struct Step {
    Connection *connection;
    Arena *arena;
    Span written;
} Step;

static void run_step(void *context) {
    const Step *step = context;
    const Listener *listener = &step->connection->listener;
    environment_check_interrupt(&step->connection->environment);
    Statement *statement = statement_prepare(step->arena, step->connection, step->written);
    InitLog *init_log = step->connection->is_in_init ? step->connection->options.init_log : NULL;
    if (init_log && init_log_has(init_log, statement))
        return;
    if (step->connection->session)
        session_preview(step->connection, step->arena, step->written);
    if (listener->handle)
        listener->handle(listener->context, step->arena, statement);
    else
        statement_run(statement);
    if (init_log)
        init_log_note(init_log, statement);
}

static void report_to_listener(void *context, const Diagnostic *diagnostic) {
    const Connection *connection = context;
    Reporter reporter = connection->listener.reporter;
    bool is_ignored = diagnostic->severity == SEVERITY_WARNING && diagnostic->name &&
                      string_list_has(connection->options.ignored_warnings, diagnostic->name);
    if (reporter.report && !is_ignored && !statement_ignores(connection->running, diagnostic))
        reporter.report(reporter.context, diagnostic);
}

static void report_failure(Connection *connection, const Diagnostic *failure) {
    connection->failure_count++;
    report_to_listener(connection, failure);
}

static bool goes_on_after(const Connection *connection, const Diagnostic *failure) {
    // Going on at every level of a file that sources itself twice would never end.
    bool is_runaway = failure->code == ERROR_LIMIT && connection->source_depth > 0;
    ErrorHandling handling = connection->options.on_error;
    return handling != ERRORS_FAIL && failure->code != ERROR_INTERRUPTED && failure->code != ERROR_CLUSTER &&
           !is_runaway &&
           (handling == ERRORS_GO_ON || environment_flag(&connection->environment, "hive.cli.errors.ignore"));
}

static bool next_statement(const Connection *connection, Script *script, Span *span) {
    if (connection->has_quit)
        return false;
    return connection->cache ? statement_cache_next(connection->cache, script, span) : script_next(script, span);
}

static void run_statements(Connection *connection, Arena *arena, const Source *source) {
    ScriptFilter scripts = connection->options.scripts;
    Script script = {.source = scripts.filter ? scripts.filter(scripts.context, source) : source};
    for (Span span; next_statement(connection, &script, &span);) {
        Step step = {connection, arena_new(arena, "the statement"), span};
        Diagnostic failure;
        Span outer = connection->running;
        connection->running = span;
        bool succeeded = attempt(run_step, &step, &failure);
        arena_free(step.arena);
        connection->running = outer;
        if (succeeded)
            continue;
        connection->cache = NULL; // what it has was bound after this statement had succeeded
        diagnostic_locate(&failure, span);
        connection_name_accepting_versions(connection, span, &failure);
        if (!goes_on_after(connection, &failure))
            fail_again(&failure);
        report_failure(connection, &failure);
    }
}

static void leave_source(void *connection) {
    ((Connection *)connection)->source_depth--;
}

void connection_run_sourced(Statement *statement, const Source *script) {
    Connection *connection = statement->connection;
    if (connection->source_depth == LIMIT_SOURCE_DEPTH)
        fail(ERROR_LIMIT, "files are sourced more than %d deep" HINT "does a file source itself?", LIMIT_SOURCE_DEPTH);
    arena_defer(statement->arena, leave_source, connection);
    connection->source_depth++;
    run_statements(connection, statement->arena, script);
}

static void run_script(void *context) {
    const ScriptRun *run = context;
    const Driver *driver = run->script->driver;
    if (!driver)
        run_statements(run->connection, run->connection->own, run->script);
    else if (!run->connection->has_quit)
        driver->run(driver->context, run->connection->own, run->connection);
}

bool connection_run(Connection *connection, const Source *script) {
    size_t earlier_failures = connection->failure_count;
    ScriptRun run = {connection, script};
    Diagnostic failure;
    if (connection->options.on_error == ERRORS_FAIL)
        run_script(&run);
    else if (!attempt(run_script, &run, &failure))
        report_failure(connection, &failure);
    return connection->failure_count == earlier_failures;
}

bool connection_run_init(Connection *connection, const Source *script) {
    if (script->driver)
        fail(ERROR_USAGE, "%s is a shell script, and an init file must be SQL", script->name);
    LIST_PUSH(connection->own, connection->init_scripts, script);
    if (!connection->options.init_log) // so that a session does not repeat what the script does to the tables
        connection->options.init_log = init_log_new(connection->own);
    connection->is_in_init = true;
    bool succeeded = connection_run(connection, script);
    connection->is_in_init = false;
    return succeeded;
}

bool connection_run_on_overlay(Connection *connection, const Source *script) {
    Environment *environment = &connection->environment, before = *environment;
    Arena *tables = arena_new(connection->own, NULL);
    environment->warehouse = warehouse_overlay(tables, before.warehouse);
    bool succeeded = connection_run(connection, script);
    environment->warehouse = before.warehouse;
    environment->database = before.database;
    arena_free(tables);
    return succeeded;
}

// USE comes first, so that a database that exists is entered without writing.
bool connection_enter_database(Connection *connection, const char *name) {
    Arena *arena = connection->own;
    Buffer quoted = {.arena = arena};
    lexeme_write_name(&quoted, name);
    const char *use = string_format(arena, "use %s", buffer_string(&quoted));
    const char *create = string_format(arena, "create database if not exists %s; %s", quoted.data, use);
    Listener listener = connection_listen(connection, (Listener){0});
    ErrorHandling handling = connection->options.on_error;
    connection->options.on_error = ERRORS_STOP;
    bool succeeded = connection_run(connection, source_new(arena, "<--database>", text_of(use)));
    connection->options.on_error = handling;
    connection_listen(connection, (Listener){.reporter = listener.reporter});
    succeeded = succeeded || connection_run(connection, source_new(arena, "<--database>", text_of(create)));
    connection_listen(connection, listener);
    return succeeded;
}

static bool initialize(Connection *connection) {
    const ConnectionOptions *options = &connection->options;
    if (options->delegate.begin)
        options->delegate.begin(options->delegate.context, connection->own, options->settings);
    bool succeeded = !options->database || connection_enter_database(connection, options->database);
    connection->cache = options->cache;
    if (options->init_log)
        init_log_next_connection(options->init_log);
    LIST_EACH (script, options->init_scripts)
        succeeded = succeeded && connection_run_init(connection, *script);
    return succeeded;
}

Wide connection_clock(const Connection *connection) {
    const Wide *fixed = connection->options.fixed_clock;
    if (fixed) {
        int64_t seconds = time_zone_to_instant(connection->environment.zone, timestamp_seconds(*fixed));
        return timestamp_from_seconds(seconds) + timestamp_nanos(*fixed);
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    // Hive's clock counts milliseconds.
    return timestamp_from_seconds(now.tv_sec) + now.tv_nsec - now.tv_nsec % NANOS_PER_MILLISECOND;
}

static const char *user_name(void) {
    const char *name = getenv("USER");
    if (!name)
        name = getenv("LOGNAME");
    return name ? name : "anonymous";
}

Connection *connection_open(Arena *parent, const ConnectionOptions *options, Listener listener) {
    Arena *own = arena_new(parent, "the connection");
    Connection *connection = options->cache ? statement_cache_connect(options->cache, own, options)
                                            : MAKE(own, Connection, .environment.arena = own);
    Arena *arena = connection->environment.arena;
    *connection = (Connection){.own = own, .options = *options};
    Reporter reporter = {report_to_listener, connection};
    Environment *environment = &connection->environment;
    *environment =
        (Environment){.arena = arena,
                      .options = options->engine,
                      .warehouse = warehouse_connect(own, options->warehouse, reporter),
                      .database = DEFAULT_DATABASE,
                      .user = user_name(),
                      .behaviours = options->behaviours ? *options->behaviours : behaviours_of(options->hive),
                      .owes_epoch_warning = NEW(arena, bool),
                      .zone = options->zone,
                      .local_zone = options->zone};
    connection_listen(connection, listener);
    if (!environment->options.batch_size)
        environment->options.batch_size = DEFAULT_BATCH_SIZE;
    if (!environment->options.morsel_size)
        environment->options.morsel_size = DEFAULT_MORSEL_SIZE;
    *environment->owes_epoch_warning = options->hive == HIVE_UNNAMED;
    environment->now = connection_clock(connection);
    LIST_EACH (setting, options->settings)
        environment_set(environment, setting->key, setting->value);
    LIST_EACH (variable, options->variables)
        text_map_put(arena, &environment->variables, text_of(variable->key), string_copy(arena, variable->value));
    return initialize(connection) ? connection : NULL;
}

void connection_close(Connection *connection) {
    arena_free(connection->own);
}

Listener connection_listen(Connection *connection, Listener listener) {
    Listener old = connection->listener;
    connection->listener = listener;
    // Where nobody listens, nothing looks for what to warn of.
    connection->environment.reporter = (Reporter){listener.reporter.report ? report_to_listener : NULL, connection};
    return old;
}

Reporter connection_reporter(const Connection *connection) {
    return connection->environment.reporter;
}

bool connection_has_quit(const Connection *connection) {
    return connection->has_quit;
}

const char *connection_database(const Connection *connection) {
    return connection->environment.database;
}

const char *connection_setting(const Connection *connection, const char *name) {
    return text_map_get(&connection->environment.settings, text_of(name));
}

bool connection_behaves(const Connection *connection, Behaviour behaviour) {
    return environment_behaves(&connection->environment, behaviour);
}

Behaviours *connection_behaviours(Connection *connection) {
    return &connection->environment.behaviours;
}

StringList connection_function_names(Arena *arena, const Connection *connection) {
    StringList names = function_names(arena);
    LIST_EACH (macro, connection->environment.macros.entries)
        if (macro->value)
            LIST_PUSH(arena, names, text_to_string(arena, macro->key));
    return names;
}

FunctionOrigin connection_find_function(Arena *arena, const Connection *connection, const char *name) {
    const Environment *environment = &connection->environment;
    if (macro_find_built_in(arena, environment, environment->database, name) || macro_find(environment, name))
        return FUNCTION_CAN_RUN;
    return macro_java_class(arena, environment, environment->database, name) ? FUNCTION_IS_JAVA : FUNCTION_IS_UNKNOWN;
}

bool function_is_aggregate(const char *name) {
    const Function *function = function_find(name);
    return function && function->kind == FUNCTION_AGGREGATE;
}

bool function_is_left_out(const char *name) {
    return function_why_absent(name) != NULL;
}

size_t connection_written_rows(const Connection *connection) {
    return connection->environment.written_rows;
}

Warehouse *connection_warehouse(const Connection *connection) {
    return connection->environment.warehouse;
}
