#include "engine/bind/table.h"

#include "common/string_list.h"
#include "common/suggest.h"
#include "engine/bind/bind.h"
#include "engine/bind/query.h"
#include "engine/bind/sample.h"
#include "engine/bind/view_text.h"
#include "lexer/lexeme.h"
#include "parser/parser.h"
#include "storage/formats/format.h"

// Finding a table costs about as much as binding this many expression nodes.
enum { SIZE_OF_A_SCAN = 40 };

// Of a WITH query. See bind_cte.
enum { LARGEST_BOUND_AGAIN = 2000 };

// NULL if no database has a table of this name.
static const char *hint_of_other_database(Arena *arena, Warehouse *warehouse, const char *name) {
    StringList databases = warehouse_database_names(warehouse);
    LIST_EACH (database, databases)
        if (string_list_has(warehouse_table_names(warehouse, *database), name))
            return string_format(arena, "the database %s has one: write %s.%s", *database, *database, name);
    return NULL;
}

const Table *bind_table(Arena *arena, const Environment *environment, Span span, const char *database,
                        const char *name) {
    Warehouse *warehouse = environment->warehouse;
    if (!database)
        database = environment->database;
    const Table *table = warehouse_find_table(warehouse, database, name);
    if (table)
        return table;
    if (!warehouse_has_database(warehouse, database))
        fail_at(span, ERROR_NO_DATABASE, "no database named %s" HINT "%s", database,
                suggest_hint(arena, database, warehouse_database_names(warehouse), "CREATE DATABASE makes one"));
    const char *remedy = string_format(arena, "create it, or attach a file with --csv %s=PATH", name);
    const char *elsewhere = hint_of_other_database(arena, warehouse, name);
    fail_at(span, ERROR_NO_TABLE, "no table named %s in the database %s" HINT "%s", name, database,
            elsewhere ? elsewhere : suggest_hint(arena, name, warehouse_table_names(warehouse, database), remedy));
}

static void add_scanned(Arena *arena, Plan *scan, Scope *scope, const char *alias, size_t index, const Field *field,
                        Visibility visibility) {
    const Column *column = MAKE(arena, Column, .name = field->name, .qualifier = alias, .type = field->type);
    LIST_PUSH(arena, scan->columns, column);
    LIST_PUSH(arena, scan->scan.read, column);
    LIST_PUSH(arena, scan->scan.indexes, index);
    scope_add(arena, scope, (ScopeEntry){alias, field->name, column, visibility});
}

static const Field virtual_columns[] = {
    [VIRTUAL_FILE_NAME] = {.name = "input__file__name", .type = &type_string},
    [VIRTUAL_OFFSET] = {.name = "block__offset__inside__file", .type = &type_bigint},
};

// Virtual columns would clutter every plan, so a scan has them only where its statement or view has such a name.
static bool names_virtual_columns(Binder *binder, const Source *source) {
    if (source == binder->scanned_source)
        return binder->names_virtual_columns;
    binder->scanned_source = source;
    binder->names_virtual_columns = false;
    if (text_find(source->text, TEXT("__")) == TEXT_NOT_FOUND) // only saves the scanner's time
        return false;
    Arena *scratch = arena_new(binder->arena, NULL);
    LexemeList lexemes = lexer_scan(scratch, source);
    LIST_EACH (lexeme, lexemes)
        for (size_t i = 0; i < COUNT_OF(virtual_columns); i++)
            binder->names_virtual_columns |= text_equal_folded(lexeme_text(*lexeme), text_of(virtual_columns[i].name));
    arena_free(scratch);
    return binder->names_virtual_columns;
}

Relation table_scan(Binder *binder, Span span, const Table *table, const char *alias) {
    Arena *arena = binder->arena;
    Plan *scan = plan_new(arena, PLAN_SCAN, span, NULL);
    scan->scan.table = table;
    Scope *scope = NEW(arena, Scope);
    scope_add_table(arena, scope, alias, span);
    size_t width = table_width(table);
    binder_count(binder, span, SIZE_OF_A_SCAN + width);
    // Only the rows will tell, but `check --hive A,B` reads none, and lists what asks.
    if (binder->environment->behaviours.watch && format_for_writing(table)->ends_quotes_with_line)
        behaves_at(&binder->environment->behaviours, BEHAVIOUR_UNCLOSED_QUOTES, span);
    for (size_t i = 0; i < width; i++)
        add_scanned(arena, scan, scope, alias, i, table_field(table, i), VISIBLE);
    for (size_t i = table->columns.count; i < width; i++)
        column_map_put(arena, &binder->partition_keys, scan->columns.items[i], table);
    if (names_virtual_columns(binder, span.source))
        for (size_t i = 0; i < COUNT_OF(virtual_columns); i++)
            add_scanned(arena, scan, scope, alias, width + i, &virtual_columns[i], VISIBLE_IF_NAMED);
    return (Relation){scan, scope};
}

#define ROW_END_SETTING "textinputformat.record.delimiter" // or property

// The table as this query reads it: with the properties given in FROM, and the settings that act as such.
static const Table *with_read_properties(Binder *binder, const Table *table, Properties given) {
    bool has_short_booleans = environment_flag(binder->environment, DELIMITED_SHORT_BOOLEANS);
    bool is_by_position = environment_flag(binder->environment, PARQUET_BY_POSITION);
    bool ignores_case = !environment_flag(binder->environment, ORC_MINDS_CASE);
    const char *row_end = properties_get(table->properties, ROW_END_SETTING);
    if (!row_end)
        row_end = environment_setting(binder->environment, ROW_END_SETTING);
    bool has_row_end = row_end && *row_end;
    if (given.count == 0 && !has_short_booleans && !is_by_position && !ignores_case && !has_row_end)
        return table;
    Arena *arena = binder->arena;
    Table *changed = arena_copy(arena, table, sizeof *table);
    changed->properties = changed->storage.serde_properties = (Properties){0};
    LIST_PUSH_ALL(arena, changed->properties, table->properties);
    LIST_EACH (property, table->storage.serde_properties)
        if (!properties_get(given, property->key))
            LIST_PUSH(arena, changed->storage.serde_properties, *property);
    LIST_EACH (property, given)
        properties_set(arena, &changed->properties, property->key, property->value);
    if (has_short_booleans)
        properties_set(arena, &changed->properties, DELIMITED_SHORT_BOOLEANS, "true");
    if (is_by_position)
        properties_set(arena, &changed->properties, PARQUET_BY_POSITION, "true");
    if (ignores_case)
        properties_set(arena, &changed->properties, ORC_MINDS_CASE, "false");
    if (has_row_end)
        properties_set(arena, &changed->properties, RECORD_DELIMITER, string_copy(arena, row_end));
    return changed;
}

const Table *table_to_change(Binder *binder, const Table *table) {
    Table *changed = arena_copy(binder->arena, with_read_properties(binder, table, (Properties){0}), sizeof *table);
    properties_set(binder->arena, &changed->properties, RECORD_DELIMITER, NULL);
    return changed;
}

static const Plan *bind_view(Binder *binder, Span span, const Table *view, const char *alias) {
    Arena *arena = binder->arena;
    Surroundings saved = binder_enter_expansion(binder, span, view->database);
    const char *label = string_format(arena, "<view %s.%s>", view->database, view->name);
    const Plan *plan = bind_query(binder, parse_query(arena, source_new(arena, label, text_of(view->view_text))));
    binder_leave_expansion(binder, saved);
    AstNameList names = {0};
    for (size_t i = 0; i < table_width(view); i++)
        LIST_PUSH(arena, names, (AstName){.text = table_field(view, i)->name, .span = span});
    return query_name(binder, span, plan, (NamedPlan){NAMED_VIEW, view->name, view, alias}, names);
}

static const Plan *share_cte(Binder *binder, const AstName *name, const CteState *state, const char *alias) {
    Arena *arena = binder->arena;
    const Plan *shared = state->shared;
    binder_count(binder, name->span, shared->columns.count);
    binder_count_shared(binder, name->span, state->written_size);
    ColumnList columns = {0};
    LIST_EACH (column, shared->columns)
        LIST_PUSH(arena, columns, arena_copy(arena, *column, sizeof **column));
    return query_name(binder, shared->span, plan_share(arena, shared, columns),
                      (NamedPlan){NAMED_CTE, name->text, .alias = alias}, (AstNameList){0});
}

// A WITH query sees its neighbours, but not the query that uses it. A small one is bound afresh for each use, so that
// each can be reasoned about, and prune partitions, by itself. So is a volatile one, which Hive runs for each use.
static const Plan *bind_cte(Binder *binder, const AstName *name, const CteScope *scope, size_t index,
                            const char *alias) {
    const AstCte *cte = &scope->ctes.items[index];
    CteState *state = &scope->states[index];
    if (state->shared)
        return share_cte(binder, name, state, alias);
    if (state->is_open)
        fail_at(name->span, ERROR_INVALID,
                "the WITH query %s uses itself" HINT
                "Hive has no recursion; to read a table of this name, put its database before it",
                name->text);
    Surroundings saved = binder->surroundings;
    binder->surroundings = (Surroundings){.database = saved.database, .ctes = scope};
    size_t size_before = binder->written_size;
    state->is_open = true;
    const Plan *plan = bind_query(binder, cte->query);
    state->is_open = false;
    binder->surroundings = saved;
    Plan *named = query_name(binder, cte->span, plan, (NamedPlan){NAMED_CTE, name->text, .alias = alias}, cte->columns);
    named->definition = cte->query;
    state->written_size = binder->written_size - size_before;
    if (state->written_size > LARGEST_BOUND_AGAIN && !plan_is_volatile(named))
        state->shared = named;
    return named;
}

static const Plan *find_cte(Binder *binder, const AstTableName *name, const char *alias) {
    for (const CteScope *scope = binder->surroundings.ctes; scope && !name->database.text; scope = scope->outer)
        for (size_t i = 0; i < scope->ctes.count; i++)
            if (string_equal(scope->ctes.items[i].name.text, name->name.text))
                return bind_cte(binder, &name->name, scope, i, alias);
    return NULL;
}

Relation bind_named_table(Binder *binder, const AstTableRef *ast) {
    const AstTableName *name = &ast->table.name;
    const char *alias = ast->alias.text ? ast->alias.text : name->name.text;
    bool is_shown_whole = ast == binder->shown_whole;
    const Plan *query = find_cte(binder, name, alias);
    if (!query) {
        const char *database = name->database.text ? name->database.text : binder->surroundings.database;
        const Table *table = bind_table(binder->arena, binder->environment, name->span, database, name->name.text);
        view_text_note_table(binder, name->span, table);
        if (table->kind != TABLE_VIEW) {
            Relation rows =
                table_scan(binder, ast->span, with_read_properties(binder, table, ast->table.properties), alias);
            return ast->table.sample ? bind_sample(binder, ast->table.sample, table, rows) : rows;
        }
        query = bind_view(binder, name->span, table, alias);
    }
    if (ast->table.sample)
        fail_at(ast->table.sample->span, ERROR_INVALID, "only a table can be sampled, and %s is not one",
                name->name.text);
    return query_relation(binder, ast->span, query, alias, is_shown_whole);
}
