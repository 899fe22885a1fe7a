// `rows`: runs a script on an overlay, and prints one JSON object:
//
//     results      the last MOST_RESULTS, each with its `run` and `line`
//     omitted      how many came before those
//     tables       that the script made or changed, as it left them, each with its `name`
//     findings     errors and warnings, as `check --format json` gives them
//     failed_run   null, or the variables of the run that failed
//
// A result or a table has `columns`, `types`, its first MOST_ROWS `rows`, the `total` number, and
// `is_listing` if its cells are padded, as those of DESCRIBE are.
#include "cli/command.h"
#include "cli/console.h"
#include "cli/setup.h"
#include "common/min_max.h"
#include "engine/tables.h"
#include "lexer/lexeme.h"
#include "verify/check/report/formats.h"
#include "verify/json_writer.h"
#include "verify/report/report_json.h"

enum { MOST_ROWS = 1000, MOST_RESULTS = 400, MOST_FINDINGS = 100 };

typedef struct FirstRows {
    RowSet *rows; // in an arena of its own
    size_t total, line;
    const char *run;
    bool is_listing;
} FirstRows;

typedef struct Gathering {
    Arena *arena;
    const char *run;
    Statement *statement;    // that is running
    FirstRows result;        // that is coming in
    LIST(FirstRows) results; // those before the last MOST_RESULTS have been freed
    LIST(TableEffect) tables;
    FindingsDocument findings;
    size_t finding_count;
} Gathering;

static void *offer_options(OptionSet *set) {
    SetupFlags *flags = MAKE(set->arena, SetupFlags, .is_scratch = true);
    setup_offer_tables(set, flags);
    setup_offer_init(set, flags);
    setup_offer_each(set, flags);
    setup_offer_scripts(set, flags);
    return flags;
}

static void add_finding(void *context, const Diagnostic *finding) {
    Gathering *gathering = context;
    if (finding->severity == SEVERITY_ERROR ||
        (finding->severity == SEVERITY_WARNING && gathering->finding_count++ < MOST_FINDINGS))
        findings_json_add(&gathering->findings, finding);
}

static void note_change(Gathering *gathering, TableEffect effect) {
    LIST_EACH (table, gathering->tables)
        if (string_equal(table->database, effect.database) && string_equal(table->name, effect.name))
            return;
    effect.database = string_copy(gathering->arena, effect.database);
    effect.name = string_copy(gathering->arena, effect.name);
    LIST_PUSH(gathering->arena, gathering->tables, effect);
}

static void run_statement(void *context, Arena *arena, Statement *statement) {
    (void)arena;
    Gathering *gathering = context;
    gathering->statement = statement;
    Effects effects = statement_is_from_init(statement) ? (Effects){0} : statement_effects(statement);
    LIST_EACH (effect, effects.tables)
        if ((effect->actions & TABLE_IS_CHANGED) && effect->name && !effect->is_view && !effect->is_temporary)
            note_change(gathering, *effect);
    statement_run(statement);
}

static void take_rows(void *context, const Batch *batch, void *prepared) {
    (void)prepared;
    FirstRows *result = context;
    Batch kept = *batch;
    kept.row_count = size_min(batch->row_count, MOST_ROWS - result->rows->rows.count);
    batch_deliver(result->rows->arena, &kept, row_set_sink(result->rows));
    result->total += batch->row_count;
}

static BatchSink begin_result(void *context, Arena *arena, const ResultHeader *header) {
    (void)arena;
    Gathering *gathering = context;
    FieldList bare = statement_columns(gathering->statement);
    RowSet *rows = row_set_new(arena_new(gathering->arena, "the results"), bare.count ? bare : header->fields);
    size_t line = span_position(statement_span(gathering->statement)).line;
    gathering->result = (FirstRows){rows, .line = line, .run = gathering->run, .is_listing = header->is_listing};
    return (BatchSink){.consume = take_rows, .context = &gathering->result};
}

static void keep_result(void *context) {
    Gathering *gathering = context;
    LIST_PUSH(gathering->arena, gathering->results, gathering->result);
    if (gathering->results.count > MOST_RESULTS)
        arena_free(gathering->results.items[gathering->results.count - MOST_RESULTS - 1].rows->arena);
}

static Listener listener_of(Gathering *gathering, void (*end_result)(void *context)) {
    return (Listener){gathering, {add_finding, gathering}, run_statement, begin_result, end_result};
}

static bool run_once(const Setup *setup, Gathering *gathering, Properties variables, const Source *script) {
    Arena *arena = arena_new(setup->arena, NULL);
    gathering->run = each_describe(setup->arena, variables);
    Connection *connection = setup_connect(arena, setup, variables, listener_of(gathering, keep_result));
    bool succeeded = connection && connection_run(connection, script);
    arena_free(arena);
    return succeeded;
}

// Closes the object.
static void add_rows(Buffer *out, const FirstRows *result) {
    report_rows_json(out, result->rows, NULL);
    json_add_count(out, "total", result->total);
    json_add_truth(out, "is_listing", result->is_listing);
    json_add_raw(out, "types", "[");
    LIST_EACH (field, result->rows->fields)
        json_add_string(out, NULL, type_name(out->arena, field->type));
    buffer_add_string(out, "]}");
}

static void add_results(Buffer *out, const Gathering *gathering) {
    size_t omitted = gathering->results.count - size_min(gathering->results.count, MOST_RESULTS);
    json_add_count(out, "omitted", omitted);
    json_add_raw(out, "results", "[");
    for (size_t i = omitted; i < gathering->results.count; i++) {
        const FirstRows *result = &gathering->results.items[i];
        json_add_raw(out, NULL, "{");
        json_add_string(out, "run", result->run);
        json_add_count(out, "line", result->line);
        add_rows(out, result);
    }
    buffer_add_char(out, ']');
}

static const Source *query_of(Arena *arena, const TableEffect *table) {
    Buffer sql = {.arena = arena};
    buffer_add_string(&sql, "select * from ");
    lexeme_write_name(&sql, table->database);
    buffer_add_char(&sql, '.');
    lexeme_write_name(&sql, table->name);
    return source_new(arena, table->name, buffer_text(&sql));
}

// They are read as no version in particular, which refuses no scan of a whole table.
static void add_tables(Buffer *out, const Setup *setup, Gathering *gathering) {
    Arena *arena = setup->arena;
    ConnectionOptions options = setup->options;
    options.init_scripts = (SourceList){0};
    options.hive = HIVE_UNNAMED;
    Connection *connection = connection_open(arena, &options, listener_of(gathering, NULL));
    json_add_raw(out, "tables", "[");
    LIST_EACH (table, gathering->tables) {
        if (!tables_has(arena, options.warehouse, table->database, table->name) ||
            !connection_run(connection, query_of(arena, table)))
            continue;
        bool is_default = string_equal(table->database, DEFAULT_DATABASE);
        json_add_raw(out, NULL, "{");
        json_add_string(out, "name",
                        is_default ? table->name : string_format(arena, "%s.%s", table->database, table->name));
        add_rows(out, &gathering->result);
    }
    buffer_add_char(out, ']');
    connection_close(connection);
}

static ExitStatus run(Arena *arena, void *flags, StringList operands) {
    if (operands.count != 1)
        fail(ERROR_USAGE, "rows takes one script");
    const Source *script = source_read(arena, operands.items[0]);
    Setup *setup = setup_start(arena, flags);
    Gathering gathering = {.arena = setup->arena, .findings.results.arena = arena};
    bool succeeded = true;
    for (size_t i = 0; i < setup->runs.count && succeeded; i++)
        succeeded = run_once(setup, &gathering, setup->runs.items[i], script);
    Buffer out = {.arena = setup->arena};
    buffer_add_char(&out, '{');
    add_results(&out, &gathering);
    add_tables(&out, setup, &gathering);
    json_add_string(&out, "failed_run", succeeded ? NULL : gathering.run);
    json_add_raw(&out, "findings", text_to_string(arena, findings_json_finish(&gathering.findings)));
    buffer_add_string(&out, "}\n");
    console_write(buffer_text(&out));
    return succeeded ? EXIT_STATUS_SUCCESS : EXIT_STATUS_FAILURE;
}

const Command rows_command = {
    .name = "rows",
    .operands = "FILE",
    .summary = "Run a script, and print as JSON its results and the tables that it leaves.",
    .offer_options = offer_options,
    .run = run,
};
