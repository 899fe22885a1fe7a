#include "engine/statements/write_warnings.h"

#include "engine/exec/loss/lineage.h"
#include "storage/catalog.h"
#include "storage/formats/format.h"

#define OTHER_FORMAT "store the table as ORC or PARQUET"

typedef struct FlawWords {
    const char *cause, *effect, *hint;
} FlawWords;

static FlawWords words_for(Flaw flaw) {
    switch (flaw) {
    case FLAW_LINE_END:
        return (FlawWords){"has a line end", "Hive splits the row in two",
                           "remove it with regexp_replace, or " OTHER_FORMAT};
    case FLAW_ESCAPED_LINE_END:
        return (FlawWords){"has a line end", "Hive splits the row in two",
                           "set the SerDe property serialization.escape.crlf to true"};
    case FLAW_DELIMITER:
        return (FlawWords){"holds a delimiter", "Hive cuts it there, and shifts what follows",
                           "add ESCAPED BY to the ROW FORMAT, choose another delimiter, or " OTHER_FORMAT};
    case FLAW_ENCODING:
        return (FlawWords){"has a character that reads back as another, or as a byte-order mark",
                           "a text file cannot hold it", "remove the character, or " OTHER_FORMAT};
    case FLAW_BACKSLASH:
        return (FlawWords){"has a backslash", "Hive's OpenCSVSerde drops it",
                           "give the SerDe an escapeChar, or " OTHER_FORMAT};
    case FLAW_NULL_MARKER:
        return (FlawWords){"is written as NULL is", "it reads back as NULL",
                           "choose another NULL DEFINED AS, write NULL if that is meant, or " OTHER_FORMAT};
    case FLAW_NULL:
        return (FlawWords){"has no spelling in OpenCSVSerde", "it reads back as ''",
                           "write coalesce(value, '') if that is meant, or use ROW FORMAT DELIMITED"};
    case FLAW_NULL_KEY:
        return (FlawWords){"has a map with a NULL key", "that entry is left out",
                           "give the key a value, with coalesce"};
    case FLAW_EMPTY_ITEM:
        return (FlawWords){"has an array of one empty item", "that reads back as an empty array", OTHER_FORMAT};
    }
    __builtin_unreachable();
}

FlawFinder *write_flaw_finder(const StatementRun *run, const Table *table) {
    return run->environment->reporter.report ? MAKE(run->arena, FlawFinder, .arena = run->arena, .table = table) : NULL;
}

static bool stays_whole(const StatementRun *run, Flaw flaw) {
    return flaw == FLAW_ENCODING || (flaw & (CUTTING_FLAWS | FLAW_ESCAPED_LINE_END | FLAW_BACKSLASH) &&
                                     environment_behaves(run->environment, BEHAVIOUR_WHOLE_VALUES_IN_TEXT));
}

void write_warn_of_flaws(const StatementRun *run, const FlawFinder *finder, const Plan *plan, Span insert) {
    if (!finder || finder->cells.count == 0)
        return;
    ColumnMap definitions = lineage_definitions(run->arena, plan->as_bound ? plan->as_bound : plan);
    LIST_EACH (cell, finder->cells) {
        FlawWords words = words_for(cell->flaw);
        Span span =
            lineage_span(&definitions, expr_column(run->arena, insert, plan->columns.items[cell->column]), insert);
        warn_at(run->environment->reporter, span.source ? span : run->bound->ast->span, "not-read-back",
                "%s will not read back from %s.%s: it %s" DETAIL "%s%s" HINT "%s", cell->excerpt, finder->table->name,
                finder->table->columns.items[cell->column].name, words.cause, words.effect,
                stays_whole(run, cell->flaw) ? "; skep keeps it whole, so a test would not show that" : "", words.hint);
    }
}

void write_warn_of_skipped_lines(const StatementRun *run, TableWrite write, const TableWriter *writer, Span insert) {
    if (write.loses_as_hive && table_writer_row_count(writer) > 0 && format_skips_lines(write.table))
        warn_at(run->environment->reporter, insert, "not-read-back",
                "some rows will not read back from %s, which skips lines of each file" DETAIL
                "Hive writes no header or footer, so it skips rows in their place; they stay in the file" HINT
                "write to a table that has neither " HEADER_LINES " nor " FOOTER_LINES,
                write.table->name);
}

void write_warn_of_partitions(const StatementRun *run, const Table *table, const TableWriter *writer, Span insert) {
    PartitionList written = table_writer_partitions(writer);
    LIST_EACH (partition, written)
        for (size_t i = 0; i < partition->values.count; i++) {
            const Field *column = &table->partition_columns.items[i];
            if (!partition_value_is_lost(run->arena, column->type, partition->values.items[i]))
                continue;
            warn_at(run->environment->reporter, insert, "not-read-back",
                    "%s will be NULL in the partition %s of %s" DETAIL
                    "before 4, Hive names a dynamic partition by the value as it is, and this is no %s" HINT
                    "cast the value",
                    column->name, partition->name, table->name, type_name(run->arena, column->type));
            return;
        }
}

static Text key_of(const StatementRun *run, const Table *table) {
    return text_of(string_format(run->arena, "%s.%s", table->database, table->name));
}

void old_rows_suspect(const StatementRun *run, const Table *table) {
    Environment *environment = run->environment;
    if (table->kind == TABLE_EXTERNAL && environment->reporter.report)
        text_map_put(environment->arena, &environment->old_rows, key_of(run, table), environment);
}

static bool is_suspected(const StatementRun *run, const Table *table) {
    return table->kind == TABLE_EXTERNAL && text_map_get(&run->environment->old_rows, key_of(run, table));
}

void old_rows_forget(const StatementRun *run, const Table *table) {
    if (is_suspected(run, table))
        text_map_put(run->environment->arena, &run->environment->old_rows, key_of(run, table), NULL);
}

// A partition that the table does not list yet gets its old folder back.
static bool adds_to_files(const StatementRun *run, const Table *table, PartitionList written) {
    Warehouse *warehouse = run->environment->warehouse;
    TextMap names = {0};
    LIST_EACH (partition, written) {
        if (warehouse_data_files(warehouse, table, partition).count)
            return true;
        text_map_put(run->arena, &names, text_of(partition->name), partition);
    }
    PartitionList unlisted =
        table->partition_columns.count ? catalog_unlisted_partitions(warehouse, table) : (PartitionList){0};
    LIST_EACH (partition, unlisted)
        if (text_map_get(&names, text_of(partition->name)))
            return true;
    return false;
}

void old_rows_check_insert(const StatementRun *run, const BoundWrite *write, const TableWriter *writer) {
    const Table *table = write->table;
    if (write->kind == WRITE_APPEND && is_suspected(run, table) &&
        adds_to_files(run, table, table_writer_partitions(writer)))
        warn_at(run->environment->reporter, write->span, "old-rows",
                "%s still has the rows of the table that was dropped, and this adds to them" DETAIL
                "DROP leaves the files of an external table" HINT "use INSERT OVERWRITE, or leave out EXTERNAL",
                table->name);
    old_rows_forget(run, table);
}
