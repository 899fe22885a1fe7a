// Warns where a table will not hold what a statement meant to put there.
#pragma once

#include "engine/statements/dispatch.h"
#include "storage/write/table_writer.h"

// For a writer of the table. NULL if nobody listens.
FlawFinder *write_flaw_finder(const StatementRun *run, const Table *table);

// `finder` may be NULL. `plan` gave the rows, and `insert` is the clause that wrote them, or nowhere.
void write_warn_of_flaws(const StatementRun *run, const FlawFinder *finder, const Plan *plan, Span insert);
void write_warn_of_skipped_lines(const StatementRun *run, TableWrite write, const TableWriter *writer, Span insert);
void write_warn_of_partitions(const StatementRun *run, const Table *table, const TableWriter *writer, Span insert);

// DROP leaves an external table's files, and a new table of that name and place has their rows. The script may not know
// that until it has written to the table.
void old_rows_suspect(const StatementRun *run, const Table *table);
void old_rows_forget(const StatementRun *run, const Table *table);

// Call before the writer is finished.
void old_rows_check_insert(const StatementRun *run, const BoundWrite *write, const TableWriter *writer);
