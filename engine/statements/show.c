// SHOW and DESCRIBE: the plain lists are here, and the longer reports have files of their own.
#include "common/string_list.h"
#include "engine/state/settings.h"
#include "engine/statements/ddl.h"
#include "engine/statements/listing.h"
#include "engine/statements/subject.h"

static void show_databases(const StatementRun *run, const AstShow *ast) {
    StringList names = warehouse_database_names(run->environment->warehouse);
    listing_send_names(run, "database_name", listing_matches(run, names, ast->pattern, "%_"));
}

static const char *listed_type(const StatementRun *run, const char *database, const char *name) {
    return table_type(subject_as_listed(run, warehouse_find_table(run->environment->warehouse, database, name)));
}

static void show_types(const StatementRun *run, const char *database, StringList names) {
    RowSet *listing = listing_new(run, "tab_name table_type");
    if (names.count)
        LISTING_ADD(listing, listing_pad(run->arena, "# Table Name"), listing_pad(run->arena, "Table Type"));
    LIST_EACH (name, names)
        LISTING_ADD(listing, listing_pad(run->arena, *name),
                    listing_pad(run->arena, listed_type(run, database, *name)));
    listing_send(run, listing);
}

static void show_tables(const StatementRun *run, const AstShow *ast) {
    Warehouse *warehouse = run->environment->warehouse;
    const char *database = subject_database(run, ast->database)->name;
    StringList names = listing_matches(run, warehouse_table_names(warehouse, database), ast->pattern, "*.|%_");
    if (ast->kind == AST_SHOW_TABLE_EXTENDED) {
        describe_files(run, ast, database, names);
        return;
    }
    const char *wanted = ast->kind == AST_SHOW_VIEWS                ? "VIRTUAL_VIEW"
                         : ast->kind == AST_SHOW_MATERIALIZED_VIEWS ? "MATERIALIZED_VIEW"
                                                                    : ast->table_type;
    StringList shown = {0};
    LIST_EACH (name, names)
        if (!wanted || string_equal(listed_type(run, database, *name), wanted))
            LIST_PUSH(run->arena, shown, *name);
    if (ast->detail == AST_DETAIL_EXTENDED)
        show_types(run, database, shown);
    else
        listing_send_names(run, "tab_name", shown);
}

static void show_columns(const StatementRun *run, const AstShow *ast) {
    AstTableName name = ast->table;
    if (ast->database.text && name.database.text)
        fail_at(ast->database.span, ERROR_INVALID, "the database is named twice");
    if (ast->database.text)
        name.database = ast->database;
    FieldList fields = table_fields(run->arena, subject_table(run, name));
    StringList names = {0};
    LIST_EACH (field, fields)
        LIST_PUSH(run->arena, names, field->name);
    names = listing_matches(run, names, ast->pattern, OLD_WILDCARDS);
    if (ast->is_sorted || environment_behaves(run->environment, BEHAVIOUR_SHOW_COLUMNS_SORTS))
        string_list_sort(names);
    RowSet *listing = listing_new(run, "field");
    LIST_EACH (column, names)
        LISTING_ADD(listing, listing_pad(run->arena, *column));
    listing_send(run, listing);
}

static void show_properties(const StatementRun *run, const AstShow *ast) {
    const Table *table = subject_as_listed(run, subject_table(run, ast->table));
    Properties properties = listing_table_properties(run->arena, table);
    RowSet *listing = listing_new(run, "prpt_name prpt_value");
    if (ast->pattern) {
        const char *value = properties_get(properties, ast->pattern);
        if (!value)
            LISTING_ADD(listing, string_format(run->arena, "Table %s.%s does not have property: %s", table->database,
                                               table->name, ast->pattern));
        else if (environment_behaves(run->environment, BEHAVIOUR_PROPERTY_IS_SHOWN_WITH_NAME))
            LISTING_ADD(listing, ast->pattern, value);
        else
            LISTING_ADD(listing, value);
    } else {
        LIST_EACH (property, properties)
            LISTING_ADD(listing, property->key, property->value);
    }
    listing_send(run, listing);
}

static void show_setting(const StatementRun *run, const AstShow *ast) {
    const Setting *setting = setting_find(ast->pattern);
    const char *value = environment_default(run->environment, ast->pattern);
    RowSet *listing = listing_new(run, "default type desc");
    if (!setting)
        LISTING_ADD(listing, "", "STRING", "This setting has no effect in skep.");
    else
        LISTING_ADD(listing, value ? value : "",
                    setting->kind == SETTING_FLAG     ? "BOOLEAN"
                    : setting->kind == SETTING_NUMBER ? "INT"
                                                      : "STRING",
                    "");
    listing_send(run, listing);
}

static void show_nothing(const StatementRun *run, const AstShow *ast) {
    if (ast->table.name.text)
        subject_table(run, ast->table);
    listing_send(run, listing_new(run, "result"));
}

void show_run(const StatementRun *run, const AstShow *ast) {
    switch (ast->kind) {
    case AST_SHOW_DATABASES: show_databases(run, ast); break;
    case AST_SHOW_TABLES:
    case AST_SHOW_VIEWS:
    case AST_SHOW_MATERIALIZED_VIEWS:
    case AST_SHOW_TABLE_EXTENDED: show_tables(run, ast); break;
    case AST_SHOW_COLUMNS: show_columns(run, ast); break;
    case AST_SHOW_PARTITIONS: show_partitions(run, ast); break;
    case AST_SHOW_PROPERTIES: show_properties(run, ast); break;
    case AST_SHOW_CREATE_TABLE: show_create_table(run, ast); break;
    case AST_SHOW_CREATE_DATABASE: show_create_database(run, ast); break;
    case AST_SHOW_FUNCTIONS: show_functions(run, ast); break;
    case AST_SHOW_CONF: show_setting(run, ast); break;
    case AST_SHOW_NOTHING: show_nothing(run, ast); break;
    case AST_DESCRIBE_TABLE: describe_table(run, ast); break;
    case AST_DESCRIBE_DATABASE: describe_database(run, ast); break;
    case AST_DESCRIBE_FUNCTION: show_function_help(run, ast); break;
    }
}
