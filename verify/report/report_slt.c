// A counterexample as a test file, which makes the tables and compares the user's own scripts on them.
#include <libgen.h>

#include "common/system/file.h"
#include "engine/session.h"
#include "values/time/timestamp.h"
#include "verify/head_word.h"
#include "verify/json_rows.h"
#include "verify/report/report.h"
#include "verify/report/report_tables.h"

typedef struct TestWriter {
    Buffer *out;
    Arena *arena;
    const Finding *finding;
    const ConnectionOptions *options;
    const char *folder; // of the test file, as an absolute path
} TestWriter;

static void add_option(const TestWriter *writer, const char *name, const char *value) {
    head_word_add(writer->out, name);
    head_word_add(writer->out, value);
}

static void add_pairs(const TestWriter *writer, const char *name, Properties pairs) {
    LIST_EACH (pair, pairs)
        add_option(writer, name, string_format(writer->arena, "%s=%s", pair->key, pair->value));
}

// A wrapper's arguments stand in one word with its path.
static void add_script(const TestWriter *writer, const Source *script) {
    Buffer word = {.arena = writer->arena};
    buffer_add_string(&word, file_relative_path(writer->arena, writer->folder, script->name));
    StringList arguments = script->driver ? script->driver->arguments : (StringList){0};
    LIST_EACH (argument, arguments)
        head_word_add(&word, *argument);
    head_word_add(writer->out, buffer_string(&word));
}

static void add_compare_line(const TestWriter *writer) {
    const ComparisonRequest *request = &writer->finding->replica->comparison->request;
    buffer_add_string(writer->out, "compare");
    LIST_EACH (script, request->scripts)
        add_script(writer, *script);
    switch (request->kind) {
    case COMPARE_VARIANTS: break;
    case COMPARE_RERUN: head_word_add(writer->out, "--rerun"); break;
    case COMPARE_SHUFFLE:
        buffer_format(writer->out, " --shuffle --seed %llu", (unsigned long long)request->seed);
        break;
    case COMPARE_VERSIONS:
        LIST_EACH (version, request->versions)
            buffer_format(writer->out, "%s%s", version == request->versions.items ? " --hive " : ",",
                          hive_version_name(*version));
        break;
    }
    LIST_EACH (part, request->schedule)
        add_option(writer, "--each",
                   each_names_file(part->argument) ? file_relative_path(writer->arena, writer->folder, part->argument)
                                                   : part->argument);
    LIST_EACH (table, request->tables)
        add_option(writer, "--table", *table);
    add_pairs(writer, "-d", writer->options->variables);
    add_pairs(writer, "--hiveconf", writer->options->settings);
    if (writer->options->database && !string_equal(writer->options->database, DEFAULT_DATABASE))
        add_option(writer, "--database", writer->options->database);
    buffer_add_char(writer->out, '\n');
}

static void add_tables(const TestWriter *writer) {
    const Replica *replica = writer->finding->replica;
    buffer_add_string(writer->out, "statement ok\n");
    report_definitions(writer->out, replica);
    for (size_t i = 0; i < replica->tables.count; i++) {
        TableId id = replica->tables.items[i].id;
        const RowSet *rows = writer->finding->dataset.tables[i];
        if (rows->rows.count == 0)
            continue;
        buffer_add_string(writer->out, "\ngiven");
        head_word_add(writer->out, id.sql);
        buffer_add_string(writer->out, " as json\n");
        json_rows_write(writer->out, rows);
    }
}

// A compared view may read it too.
static bool may_read_clock(const Replica *replica) {
    bool may = false;
    LIST_EACH (variant, replica->comparison->variants)
        may |= variant->usage.reads_clock;
    LIST_EACH (table, replica->tables)
        may |= table->table->kind == TABLE_VIEW;
    return may;
}

void report_as_test(Buffer *out, const Finding *finding, const char *path) {
    Arena *arena = out->arena;
    const ConnectionOptions *options = &finding->replica->comparison->request.options;
    TestWriter writer = {out, arena, finding, options, file_real_path(arena, dirname(string_copy(arena, path)))};
    buffer_add_string(out, "# A counterexample from `skep compare --search`. This fails until the results agree.\n");
    if (options->init_scripts.count)
        buffer_add_string(out, "# Give `skep test` the same -i files.\n");
    if (options->hive != HIVE_UNNAMED)
        buffer_format(out, "hive %s\n", hive_version_name(options->hive));
    if (may_read_clock(finding->replica)) {
        buffer_add_string(out, "now ");
        timestamp_print(out, *options->fixed_clock);
        buffer_add_char(out, '\n');
    }
    buffer_add_char(out, '\n');
    add_tables(&writer);
    buffer_add_char(out, '\n');
    add_compare_line(&writer);
}
