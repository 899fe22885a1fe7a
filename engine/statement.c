// The way of a statement: its variables are filled in, and then it is either a client's command, or is parsed, bound,
// rewritten and run in a transaction.
#include "common/word_set.h"
#include "engine/bind/bind.h"
#include "engine/connection.h"
#include "engine/exec/exec.h"
#include "engine/optimize/rewrite.h"
#include "engine/state/namespaces.h"
#include "engine/statements/dfs.h"
#include "engine/statements/dispatch.h"
#include "lexer/variables.h"
#include "parser/parser.h"
#include "storage/transaction.h"

Prepared *prepared_new(Arena *arena, const Environment *environment, Span written) {
    Prepared *prepared = MAKE(arena, Prepared, .arena = arena);
    Variables variables = environment_flag(environment, "hive.variable.substitute")
                              ? namespace_variables(arena, environment, &prepared->variables)
                              : (Variables){0};
    script_check_shell_command(written, environment->reporter);
    // A value may name a variable that is defined later, so SET gets no warning: its use will, if need be.
    bool is_set = script_command(&(Source){.text = span_text(written)}).kind == CLIENT_COMMAND_SET;
    prepared->text = variables_substitute(arena, written, variables, is_set ? (Reporter){0} : environment->reporter);
    prepared->command = script_command(prepared->text);
    return prepared;
}

Statement *statement_prepare(Arena *arena, Connection *connection, Span written) {
    Prepared *prepared = connection->cache
                             ? statement_cache_prepare(connection->cache, &connection->environment, written)
                             : prepared_new(arena, &connection->environment, written);
    return MAKE(arena, Statement, connection, arena, written, .prepared = prepared);
}

Connection *statement_connection(const Statement *statement) {
    return statement->connection;
}

Span statement_span(const Statement *statement) {
    return statement->written;
}

const Source *statement_text(const Statement *statement) {
    return statement->prepared->text;
}

bool statement_is_from_init(const Statement *statement) {
    return statement->connection->is_in_init;
}

void statement_replace_text(Statement *statement, const Source *text) {
    statement->prepared = MAKE(statement->arena, Prepared, statement->arena, text, statement->prepared->variables,
                               .command = script_command(text));
}

StringList statement_variables(const Statement *statement) {
    const Session *session = statement->connection->session;
    return session ? session->outer_variables : statement->prepared->variables;
}

const AstStatement *statement_syntax(Statement *statement) {
    Prepared *prepared = statement->prepared;
    if (!prepared->ast && prepared->command.kind == CLIENT_COMMAND_NONE)
        prepared->ast =
            parse_statement_as(prepared->arena, prepared->text, &statement->connection->environment.behaviours);
    return prepared->ast;
}

static void begin_transaction(Statement *statement, bool will_write) {
    if (statement->is_in_transaction)
        return;
    Environment *environment = &statement->connection->environment;
    warehouse_begin(environment->warehouse, statement->arena, will_write);
    environment->now = connection_clock(statement->connection);
    statement->is_in_transaction = true;
}

static bool has_current_binding(const Prepared *prepared, Warehouse *warehouse) {
    if (!prepared->bound || prepared->bound->depends_on_existence)
        return false;
    LIST_EACH (table, prepared->tables)
        if (!warehouse_has_definition(warehouse, *table))
            return false;
    return true;
}

// A cached binding must outlast this run, and so must its tables: it gets a transaction in the cache's memory.
static void bind_for_cache(Prepared *prepared, Connection *connection) {
    Warehouse *warehouse = connection->environment.warehouse;
    Transaction *running = warehouse->transaction;
    statement_cache_note_binding(connection->options.cache);
    prepared->bound = prepared->optimized = prepared->observed = NULL;
    warehouse_begin(warehouse, prepared->arena, false);
    prepared->bound = bind_statement(prepared->arena, &connection->environment, prepared->ast);
    prepared->tables = warehouse_found_tables(warehouse);
    warehouse->transaction = running;
}

const BoundStatement *statement_bind(Statement *statement) {
    Prepared *prepared = statement->prepared;
    Environment *environment = &statement->connection->environment;
    if (statement->is_bound || !statement_syntax(statement))
        return prepared->bound;
    if (statement->connection->options.supplied && !statement->is_in_transaction)
        statement_make_way(statement, statement->connection->options.supplied);
    begin_transaction(statement, dispatch_writes(prepared->ast));
    if (!statement_is_cached(statement))
        prepared->bound = bind_statement(prepared->arena, environment, prepared->ast);
    else if (!has_current_binding(prepared, environment->warehouse))
        bind_for_cache(prepared, statement->connection);
    statement->is_bound = true;
    return prepared->bound;
}

const BoundStatement *statement_bind_query(Statement *statement, AstQuery *query) {
    begin_transaction(statement, dispatch_writes(statement_syntax(statement)));
    AstStatement *ast = MAKE(statement->arena, AstStatement, AST_STATEMENT_QUERY, query->span, .query = query);
    return bind_statement(statement->arena, &statement->connection->environment, ast);
}

bool statement_is_cached(const Statement *statement) {
    return statement->prepared->arena != statement->arena;
}

FieldList statement_columns(Statement *statement) {
    const BoundStatement *bound = statement_bind(statement);
    return bound && bound->ast->kind == AST_STATEMENT_QUERY ? plan_fields(statement->arena, bound->query)
                                                            : (FieldList){0};
}

static BatchSink begin_result(Statement *statement, const ResultHeader *header) {
    const Listener *listener = &statement->connection->listener;
    statement->has_result = true;
    if (!listener->begin_result)
        return batch_sink_discarding();
    return listener->begin_result(listener->context, statement->arena, header);
}

static BatchSink begin_rows(void *context, FieldList fields) {
    Statement *statement = context;
    bool is_printed = environment_flag(&statement->connection->environment, "hive.cli.print.header");
    const Prepared *prepared = statement->prepared;
    // What goes to a cluster is not parsed.
    bool is_listing = prepared->ast ? prepared->ast->kind == AST_STATEMENT_SHOW
                                    : word_set_has("show describe desc", script_first_word(prepared->text));
    ResultHeader header = {fields, is_printed, .is_listing = is_listing};
    // A tool may run a plan of its own in the statement's place.
    const BoundStatement *bound = statement->is_bound ? prepared->bound : NULL;
    if (bound && bound->printed_types && bound->query->columns.count == fields.count)
        header.printed_types = bound->printed_types;
    bool shows_spelling = bound && bound->shows_spelling;
    if (!shows_spelling && !fields_hold(fields, TYPE_INSTANT))
        return begin_result(statement, &header);
    fields = fields_respelled(statement->arena, fields, shows_spelling);
    header.fields = fields_in_zone(statement->arena, fields, statement->connection->environment.zone);
    return batch_sink_retyping(statement->arena, header.fields, begin_result(statement, &header));
}

static BatchSink begin_lines(void *context, FieldList fields) {
    return begin_result(context, &(ResultHeader){.fields = fields, .is_plain_text = true});
}

static BatchSink drop_rows(void *context, FieldList fields) {
    (void)context, (void)fields;
    return batch_sink_discarding();
}

static void end_result(Statement *statement) {
    const Listener *listener = &statement->connection->listener;
    if (statement->has_result && listener->end_result)
        listener->end_result(listener->context);
    statement->has_result = false;
}

static void run_and_commit(Statement *statement, const BoundStatement *bound, bool is_dry) {
    Environment *environment = &statement->connection->environment;
    StatementRun run = {statement->arena,
                        environment,
                        bound,
                        {is_dry ? drop_rows : begin_rows, statement},
                        is_dry,
                        statement_is_from_init(statement)};
    const Veto *veto = &statement->connection->options.veto;
    if (veto->examine && !is_dry)
        veto->examine(veto->context, statement->arena, statement);
    if (is_dry)
        dry_run(&run);
    else
        dispatch_run(&run);
    environment_check_interrupt(environment);
    warehouse_commit(environment->warehouse);
    statement->is_in_transaction = false;
    end_result(statement);
}

static void show_to_observer(Statement *statement, const Observer *observer) {
    Prepared *prepared = statement->prepared;
    if (!prepared->observed)
        prepared->observed = observer->prepare(observer->context, prepared->arena, statement);
    observer->observe(observer->context, statement, prepared->observed);
}

const BoundStatement *statement_rewrite(Statement *statement) {
    Prepared *prepared = statement->prepared;
    const BoundStatement *bound = statement_bind(statement);
    if (!prepared->optimized)
        prepared->optimized = dispatch_optimize(prepared->arena, &statement->connection->environment, bound);
    if (statement->connection->environment.options.observer)
        show_to_observer(statement, statement->connection->environment.options.observer);
    return prepared->optimized;
}

void statement_run_bound(Statement *statement, const BoundStatement *bound) {
    run_and_commit(statement, dispatch_optimize(statement->arena, &statement->connection->environment, bound), false);
}

const Plan *statement_rewrite_plan(Arena *arena, const Statement *statement, const Plan *plan) {
    return plan_simplify(arena, &statement->connection->environment, plan);
}

void statement_run_rewritten(Statement *statement, const Plan *plan, BatchSink sink) {
    begin_transaction(statement, false);
    exec_run(statement->arena, &statement->connection->environment, plan, sink);
}

void statement_run_plan(Statement *statement, const Plan *plan, BatchSink sink) {
    begin_transaction(statement, false);
    // The copy has no `as_bound`: a piece of a statement lacks the conditions that say which lost values count.
    Plan *rewritten =
        plan_copy(statement->arena, plan_rewrite(statement->arena, &statement->connection->environment, plan));
    statement_run_rewritten(statement, rewritten, sink);
}

static const Plan *warn_of_losses(Arena *arena, const Environment *environment, const Plan *plan) {
    exec_warn_of_losses(arena, environment, plan_rewrite(arena, environment, plan));
    return plan;
}

void statement_warn_of_losses(Statement *statement) {
    const BoundStatement *bound = statement_bind(statement);
    if (bound && bound->ast->kind != AST_STATEMENT_CREATE_VIEW && bound->ast->kind != AST_STATEMENT_EXPLAIN)
        bound_replace_plans(statement->arena, bound, warn_of_losses, &statement->connection->environment);
}

static void show_lines(Statement *statement, const char *column_name, StringList lines) {
    if (lines.count == 0)
        return;
    Arena *arena = statement->arena;
    FieldList fields = {0};
    LIST_PUSH(arena, fields, (Field){.name = column_name, .type = &type_string});
    Vector column = vector_new_without_nulls(arena, &type_string, lines.count);
    for (size_t i = 0; i < lines.count; i++)
        column.texts[i] = text_of(lines.items[i]);
    batch_deliver(arena, &(Batch){&column, 1, lines.count}, begin_lines(statement, fields));
    end_result(statement);
}

static void run_shell(Statement *statement, Span argument) {
    Connection *connection = statement->connection;
    const Session *session = connection->session;
    Text output;
    int status = session ? session->run_shell(session, statement->arena, span_text(argument), &output)
                         : command_shell(statement->arena, &connection->environment, argument, &output);
    StringList lines = {0};
    while (output.length)
        LIST_PUSH(statement->arena, lines, text_to_string(statement->arena, text_cut(&output, '\n')));
    show_lines(statement, "output", lines);
    environment_check_interrupt(&connection->environment);
    if (status != 0)
        fail_at(argument, ERROR_IO, "the command ended with status %d", status);
}

static void run_source(Statement *statement, Span argument) {
    Prepared *prepared = statement->prepared;
    if (argument.start == argument.end)
        fail(ERROR_SYNTAX, "expected the path of a script after SOURCE");
    if (!prepared->sourced)
        prepared->sourced = source_read(
            prepared->arena, warehouse_local_path(prepared->arena, statement->connection->environment.warehouse,
                                                  text_to_string(prepared->arena, span_text(argument))));
    connection_run_sourced(statement, prepared->sourced);
}

static void run_beeline(Statement *statement) {
    Prepared *prepared = statement->prepared;
    const Source *script = command_beeline(statement->arena, &statement->connection->environment, prepared->command);
    if (!prepared->sourced)
        prepared->sourced = source_new(prepared->arena, script->name, text_copy(prepared->arena, script->text));
    connection_run_sourced(statement, prepared->sourced);
}

static void run_here(Statement *statement) {
    Arena *arena = statement->arena;
    Connection *connection = statement->connection;
    Environment *environment = &connection->environment;
    Span argument = statement->prepared->command.argument;
    switch (statement->prepared->command.kind) {
    case CLIENT_COMMAND_NONE: run_and_commit(statement, statement_rewrite(statement), false); break;
    case CLIENT_COMMAND_EMPTY:
    case CLIENT_COMMAND_RELOAD: break;
    case CLIENT_COMMAND_SET: show_lines(statement, "set", command_set(arena, environment, argument)); break;
    case CLIENT_COMMAND_RESET: command_reset(arena, environment, connection->options.settings, argument); break;
    case CLIENT_COMMAND_ADD: command_add_resources(arena, environment, argument); break;
    case CLIENT_COMMAND_DELETE: command_delete_resources(environment, argument); break;
    case CLIENT_COMMAND_LIST:
        show_lines(statement, "resource", command_list_resources(arena, environment, argument));
        break;
    case CLIENT_COMMAND_DFS:
        dfs_run(arena, environment, span_text(argument), (ResultHandler){begin_lines, statement});
        break;
    case CLIENT_COMMAND_SOURCE: run_source(statement, argument); break;
    case CLIENT_COMMAND_SHELL: run_shell(statement, argument); break;
    case CLIENT_COMMAND_BEELINE: run_beeline(statement); break;
    case CLIENT_COMMAND_QUIT: connection->has_quit = true; break;
    }
}

void statement_run(Statement *statement) {
    const Connection *connection = statement->connection;
    const Delegate *delegate = &connection->options.delegate;
    if (!delegate->run || !delegate->run(delegate->context, statement->arena, statement,
                                         connection->environment.reporter, (ResultHandler){begin_rows, statement}))
        run_here(statement);
    end_result(statement);
}

void statement_run_without_rows(Statement *statement) {
    switch (statement->prepared->command.kind) {
    case CLIENT_COMMAND_NONE: run_and_commit(statement, statement_bind(statement), true); break;
    case CLIENT_COMMAND_SET:
    case CLIENT_COMMAND_RESET:
    case CLIENT_COMMAND_SOURCE:
    case CLIENT_COMMAND_BEELINE:
    case CLIENT_COMMAND_QUIT: run_here(statement); break;
    case CLIENT_COMMAND_EMPTY:
    case CLIENT_COMMAND_RELOAD:
    case CLIENT_COMMAND_ADD:
    case CLIENT_COMMAND_DELETE:
    case CLIENT_COMMAND_LIST:
    case CLIENT_COMMAND_DFS:
    case CLIENT_COMMAND_SHELL: break;
    }
}
