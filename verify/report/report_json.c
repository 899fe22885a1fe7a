#include "verify/report/report_json.h"

#include "values/time/timestamp.h"
#include "values/value_text.h"
#include "verify/json_writer.h"
#include "verify/report/discrepancy.h"
#include "verify/report/report_coverage.h"
#include "verify/report/report_tables.h"

enum { ROWS_LISTED = 1000 };

static void add_seconds(Buffer *out, uint64_t nanos) {
    json_add_raw(out, "seconds", string_format(out->arena, "%.6f", (double)nanos / NANOS_PER_SECOND));
}

// Cells are text, as JSON's numbers do not hold every BIGINT or decimal.
static void add_row(Buffer *out, FieldList fields, const Value *row) {
    json_add_raw(out, NULL, "[");
    for (size_t i = 0; i < fields.count; i++) {
        Buffer cell = {.arena = out->arena};
        value_print(&cell, fields.items[i].type, row[i]);
        if (row[i].is_null)
            json_add_raw(out, NULL, "null");
        else
            json_add_text(out, NULL, buffer_text(&cell));
    }
    buffer_add_char(out, ']');
}

void report_rows_json(Buffer *out, const RowSet *set, const IndexList *chosen) {
    json_add_raw(out, "columns", "[");
    LIST_EACH (field, set->fields)
        json_add_text(out, NULL, text_of(field->name));
    buffer_add_char(out, ']');
    size_t count = chosen ? chosen->count : set->rows.count;
    json_add_count(out, "count", count);
    json_add_raw(out, "rows", "[");
    for (size_t i = 0; i < count && i < ROWS_LISTED; i++)
        add_row(out, set->fields, set->rows.items[chosen ? chosen->items[i] : i]);
    buffer_add_char(out, ']');
}

static const char *const subject_names[] = {[SUBJECT_QUERY] = "query",
                                            [SUBJECT_TABLE] = "table",
                                            [SUBJECT_DEFINITION] = "definition",
                                            [SUBJECT_PARTITIONS] = "partitions",
                                            [SUBJECT_DIRECTORY] = "directory",
                                            [SUBJECT_FORMAT] = "format",
                                            [SUBJECT_FILES] = "files"};

static const char *const problem_names[] = {[MISMATCH_NONE] = "missing",
                                            [MISMATCH_WIDTH] = "columns",
                                            [MISMATCH_ROWS] = "rows",
                                            [MISMATCH_ORDER] = "order",
                                            [MISMATCH_LOST_ORDER] = "lost-order"};

// The whole result, and which of its rows the chosen ones are.
static void add_whole(Buffer *out, const RowSet *rows, const IndexList *chosen) {
    json_add_raw(out, "whole", "{");
    report_rows_json(out, rows, NULL);
    json_add_raw(out, "unpaired", "[");
    LIST_EACH (index, *chosen)
        if (*index < ROWS_LISTED)
            json_add_count(out, NULL, *index);
    buffer_add_string(out, "]}");
}

static void add_result(Buffer *out, const char *key, const TitledResult *titled, const IndexList *chosen) {
    json_add_raw(out, key, titled ? "{" : "null");
    if (!titled)
        return;
    const Subject *subject = &titled->subject;
    json_add_string(out, "kind", subject_names[subject->kind]);
    if (subject->kind == SUBJECT_QUERY)
        json_add_count(out, "number", subject->number);
    else
        json_add_string(out, "name", subject->path ? subject->path : subject->table.sql);
    report_rows_json(out, titled->result->rows, chosen);
    if (chosen)
        add_whole(out, titled->result->rows, chosen);
    buffer_add_char(out, '}');
}

static void add_discrepancy(Buffer *out, size_t side, const Discrepancy *found) {
    const Mismatch *mismatch = &found->mismatch;
    bool has_unpaired = mismatch->kind == MISMATCH_ROWS;
    json_add_raw(out, NULL, "{");
    json_add_count(out, "side", side);
    json_add_string(out, "problem", problem_names[mismatch->kind]);
    json_add_properties(out, "run", found->pair.is_of_one_run ? pair_title(&found->pair)->run : (Properties){0});
    add_result(out, "first", found->pair.left, has_unpaired ? &mismatch->left.unpaired : NULL);
    add_result(out, "other", found->pair.right, has_unpaired ? &mismatch->right.unpaired : NULL);
    buffer_add_char(out, '}');
}

static void add_failure(Buffer *out, const Outcome *outcome) {
    const Diagnostic *failure = outcome->failure;
    json_add_raw(out, "error", failure ? "{" : "null");
    if (!failure)
        return;
    json_add_string(out, "name", diagnostic_name(failure));
    json_add_string(out, "message", failure->message);
    json_add_string(out, "file", failure->location.file);
    json_add_count(out, "line", failure->location.position.line);
    json_add_count(out, "column", failure->location.position.column);
    json_add_properties(out, "run", outcome->failed_run);
    buffer_add_char(out, '}');
}

static void add_results(Buffer *out, const Outcome *outcome) {
    json_add_raw(out, "results", "[");
    LIST_EACH (titled, outcome->results)
        if (titled->is_final && outcome_owns(outcome, titled))
            add_result(out, NULL, titled, NULL);
    buffer_add_char(out, ']');
}

static void add_runs(Buffer *out, EachRuns runs) {
    json_add_raw(out, "runs", "[");
    LIST_EACH (run, runs)
        json_add_properties(out, NULL, *run);
    buffer_add_char(out, ']');
}

static void add_sides(Buffer *out, const Trial *trial) {
    json_add_raw(out, "sides", "[");
    LIST_EACH (outcome, trial->outcomes) {
        const Side *side = outcome->side;
        json_add_raw(out, NULL, "{");
        json_add_string(out, "label", side->label);
        json_add_count(out, "runs", (side->variant->is_daily ? trial->runs.count : 1) * side->repeats);
        json_add_count(out, "rows", outcome_row_count(outcome));
        add_seconds(out, outcome->nanos);
        add_failure(out, outcome);
        add_results(out, outcome);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void add_differences(Buffer *out, const Trial *trial) {
    json_add_raw(out, "differences", "[");
    const Outcome *first = trial->outcomes.items;
    for (size_t side = trial->odd_side; side > 0 && side < trial->outcomes.count; side++) {
        if (first->failure || first[side].failure)
            continue;
        Discrepancies found = discrepancies_of(out->arena, first, first + side);
        LIST_EACH (discrepancy, found)
            add_discrepancy(out, side, discrepancy);
    }
    buffer_add_char(out, ']');
}

static void add_causes(Buffer *out, Causes causes) {
    json_add_raw(out, "causes", "[");
    LIST_EACH (cause, causes) {
        const Diagnostic *warning = &cause->warning;
        json_add_raw(out, NULL, "{");
        json_add_count(out, "side", cause->side);
        json_add_string(out, "name", warning->name);
        json_add_string(out, "file", warning->location.file);
        json_add_count(out, "line", warning->location.position.line);
        json_add_count(out, "column", warning->location.position.column);
        json_add_string(out, "message", warning->message);
        json_add_string(out, "detail", warning->detail);
        json_add_string(out, "hint", warning->hint);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

// Leaves the object open.
static void add_trial(Buffer *out, const Comparison *comparison, const Trial *trial, const char *verdict,
                      Causes causes) {
    buffer_add_char(out, '{');
    json_add_string(out, "verdict", verdict);
    add_runs(out, trial->runs);
    add_sides(out, trial);
    add_differences(out, trial);
    if (comparison->request.kind == COMPARE_VERSIONS)
        add_causes(out, causes);
    json_add_raw(out, "notes", "[");
    StringList notes = comparison_notes(out->arena, comparison);
    LIST_EACH (note, notes)
        json_add_text(out, NULL, text_of(*note));
    buffer_add_char(out, ']');
}

static const char *verdict_of(const Trial *trial) {
    return trial->verdict == TRIAL_DIFFERENT ? "different" : "same";
}

void report_trial_json(Buffer *out, const Comparison *comparison, const Trial *trial, Causes causes) {
    add_trial(out, comparison, trial, verdict_of(trial), causes);
    buffer_add_string(out, "}\n");
}

static void add_counterexample(Buffer *out, const Finding *finding) {
    json_add_raw(out, "counterexample", finding->has_counterexample ? "[" : "null");
    if (!finding->has_counterexample)
        return;
    for (size_t i = 0; i < finding->replica->tables.count; i++) {
        const ReplicaTable *table = &finding->replica->tables.items[i];
        if (!table->is_input)
            continue;
        json_add_raw(out, NULL, "{");
        json_add_string(out, "name", table->id.sql);
        report_rows_json(out, finding->dataset.tables[i], NULL);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void add_script(Buffer *out, const Finding *finding) {
    Buffer sql = {.arena = out->arena};
    if (finding->has_counterexample)
        report_tables_script(&sql, finding->replica, finding->dataset);
    json_add_string(out, "sql", finding->has_counterexample ? buffer_string(&sql) : NULL);
}

static void add_gaps(Buffer *out, GapList gaps) {
    json_add_raw(out, "gaps", "[");
    LIST_EACH (gap, gaps) {
        Position position = span_position(gap->span);
        json_add_raw(out, NULL, "{");
        json_add_string(out, "kind", report_gap_name(gap->kind));
        json_add_string(out, "file", gap->span.source->name);
        json_add_count(out, "line", position.line);
        json_add_count(out, "column", position.column);
        json_add_string(out, "text", report_excerpt(out->arena, gap->span));
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

void report_finding_json(Buffer *out, const Finding *finding, const Trial *given, Causes causes) {
    const Comparison *comparison = finding->replica->comparison;
    const Trial *trial = finding->has_counterexample ? &finding->trial : given;
    bool is_inconclusive = finding->is_inconclusive && trial->verdict != TRIAL_DIFFERENT;
    add_trial(out, comparison, trial, is_inconclusive ? "inconclusive" : verdict_of(trial), causes);
    json_add_raw(out, "search", "{");
    json_add_count(out, "seed", comparison->request.seed);
    json_add_count(out, "databases", finding->tried);
    json_add_count(out, "passed_over", finding->void_count);
    json_add_count(out, "with_rows", finding->with_rows_count);
    add_seconds(out, finding->nanos);
    add_gaps(out, finding->gaps);
    add_counterexample(out, finding);
    add_script(out, finding);
    buffer_add_string(out, "}}\n");
}
