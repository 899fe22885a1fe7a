// USE, and CREATE, ALTER and DROP DATABASE.
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"

void database_use(const StatementRun *run, const AstDatabase *ast) {
    run->environment->database = string_copy(run->environment->arena, subject_database(run, ast->name)->name);
    run->environment->used = string_copy(run->environment->arena, ast->name.written);
}

static void save_with_changes(const StatementRun *run, Database database, const AstDatabase *ast) {
    if (ast->location)
        database.location = ast->location;
    if (ast->owner)
        database.owner = ast->owner;
    LIST_EACH (property, ast->properties)
        properties_set(run->arena, &database.properties, property->key, property->value);
    catalog_save_database(run->environment->warehouse, &database);
}

void database_create(const StatementRun *run, const AstDatabase *ast) {
    subject_check_written_name(run, ast->name.text, ast->name.span, "database");
    if (!warehouse_has_database(run->environment->warehouse, ast->name.text))
        save_with_changes(run, (Database){.name = ast->name.text, .comment = ast->comment}, ast);
    else if (!ast->if_not_exists)
        fail_at(ast->name.span, ERROR_EXISTS,
                "the database %s exists already" HINT "write CREATE DATABASE IF NOT EXISTS", ast->name.text);
}

void database_alter(const StatementRun *run, const AstDatabase *ast) {
    save_with_changes(run, *subject_database(run, ast->name), ast);
}

void database_drop(const StatementRun *run, const AstDatabase *ast) {
    Warehouse *warehouse = run->environment->warehouse;
    if (ast->if_exists && !warehouse_has_database(warehouse, ast->name.text))
        return;
    const char *name = subject_database(run, ast->name)->name;
    if (string_equal(name, DEFAULT_DATABASE))
        fail_at(ast->name.span, ERROR_INVALID, "the default database cannot be dropped");
    if (!ast->cascades && warehouse_table_names(warehouse, name).count > 0)
        fail_at(ast->name.span, ERROR_INVALID, "the database %s is not empty" HINT "add CASCADE to drop its tables too",
                name);
    catalog_drop_database(warehouse, name);
}
