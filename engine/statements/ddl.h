// The statements that define, change and describe what is in the catalog. Each makes Hive's checks, and then stages
// its changes in the current transaction.
#pragma once

#include "engine/statements/dispatch.h"

// database.c
void database_use(const StatementRun *run, const AstDatabase *ast);
void database_create(const StatementRun *run, const AstDatabase *ast);
void database_alter(const StatementRun *run, const AstDatabase *ast);
void database_drop(const StatementRun *run, const AstDatabase *ast);

// create_table.c and view.c
void create_table_run(const StatementRun *run, const AstCreateTable *ast);
void view_create(const StatementRun *run, const AstCreateView *ast);
void view_rebuild(const StatementRun *run, const Table *view);

// table_commands.c
void drop_run(const StatementRun *run, const AstTableCommand *ast);
void truncate_run(const StatementRun *run, const AstTableCommand *ast);
void msck_run(const StatementRun *run, const AstTableCommand *ast);
// For a statement with no local meaning: checks the names in it.
void no_effect_run(const StatementRun *run, const AstTableCommand *ast);

// alter_table.c, which calls on the other alter_ files
void alter_run(const StatementRun *run, const AstAlter *ast);
void alter_check(const StatementRun *run, const AstAlter *ast, const Table *table);
// ADD, REPLACE, CHANGE and DROP, on a copy of the table.
void alter_columns(const StatementRun *run, const AstAlter *ast, Table *table);
// Whether the table's format keeps its columns from being moved or dropped, and itself from being changed.
bool alter_is_bound_to_format(const StatementRun *run, const Table *table);
// Warns if the format goes by names, and the files have a renamed column under its old one.
void alter_warn_of_renaming(const StatementRun *run, const AstAlter *ast, const Table *table, const Table *changed);
void alter_check_new_partitions(const StatementRun *run, const AstAlter *ast, const Table *table);
void alter_add_partitions(const StatementRun *run, const AstAlter *ast, const Table *table);
void alter_drop_partitions(const StatementRun *run, const AstAlter *ast, const Table *table);
void alter_rename_partition(const StatementRun *run, const AstAlter *ast, const Table *table);
void alter_exchange_partitions(const StatementRun *run, const AstAlter *ast, const Table *table);

// routines.c
void macro_create(const StatementRun *run, const AstRoutine *ast);
void macro_drop(const StatementRun *run, const AstRoutine *ast);
void java_function_create(const StatementRun *run, const AstRoutine *ast);
void java_function_drop(const StatementRun *run, const AstRoutine *ast);

// show.c, which calls on the files named after the others
void show_run(const StatementRun *run, const AstShow *ast);
void show_partitions(const StatementRun *run, const AstShow *ast);
void show_functions(const StatementRun *run, const AstShow *ast);
void show_function_help(const StatementRun *run, const AstShow *ast);
void show_create_table(const StatementRun *run, const AstShow *ast);
void show_create_database(const StatementRun *run, const AstShow *ast);
void describe_table(const StatementRun *run, const AstShow *ast);
void describe_database(const StatementRun *run, const AstShow *ast);
// SHOW TABLE EXTENDED, of these tables.
void describe_files(const StatementRun *run, const AstShow *ast, const char *database, StringList names);
