// ALTER TABLE's changes to columns. They change what the stored fields are taken for (storage/formats/evolution.h).

#include "common/word_set.h"
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"
#include "engine/statements/table_parts.h"
#include "parser/parser.h"
#include "storage/formats/evolution.h"
#include "storage/write/written_types.h"
#include "values/coercion.h"

#define TYPE_CHECK_SETTING "hive.metastore.disallow.incompatible.col.type.changes"

static void remove_field(FieldList *fields, size_t index) {
    fields->count--;
    memmove(&fields->items[index], &fields->items[index + 1], (fields->count - index) * sizeof(Field));
}

static void insert_field(Arena *arena, FieldList *fields, size_t index, Field field) {
    LIST_PUSH(arena, *fields, field);
    memmove(&fields->items[index + 1], &fields->items[index], (fields->count - 1 - index) * sizeof(Field));
    fields->items[index] = field;
}

// Each name is `old`, or that and a space and a direction.
static StringList renamed(Arena *arena, StringList names, const char *old, const char *new) {
    StringList result = {0};
    LIST_EACH (name, names) {
        const char *rest = text_starts_with(text_of(*name), text_of(old)) ? *name + strlen(old) : NULL;
        bool matches = rest && (!*rest || string_equal(rest, " ASC") || string_equal(rest, " DESC"));
        LIST_PUSH(arena, result, matches ? string_format(arena, "%s%s", new, rest) : *name);
    }
    return result;
}

static void change_column(const StatementRun *run, const AstAlter *ast, Table *table) {
    FieldList declared = {0};
    parts_add_columns(run, &declared, ast->schema.columns);
    Field field = declared.items[0];
    size_t index = subject_column(run, table->columns, ast->column);
    if (!field.comment)
        field.comment = table->columns.items[index].comment;
    remove_field(&table->columns, index);
    if (ast->moves_first || ast->after.text)
        index = ast->moves_first ? 0 : subject_column(run, table->columns, ast->after) + 1;
    insert_field(run->arena, &table->columns, index, field);
    LIST_PUSH_ALL(run->arena, declared, table->declared_columns); // the first of a name counts
    table->declared_columns = declared;
    Storage *storage = &table->storage;
    storage->bucket_columns = renamed(run->arena, storage->bucket_columns, ast->column.text, field.name);
    storage->sort_columns = renamed(run->arena, storage->sort_columns, ast->column.text, field.name);
    LIST_EACH (constraint, table->constraints)
        constraint->columns = renamed(run->arena, constraint->columns, ast->column.text, field.name);
}

static bool has_all(FieldList fields, StringList names) {
    size_t found = 0;
    LIST_EACH (name, names)
        LIST_EACH (field, fields)
            found += string_equal(field->name, *name);
    return found >= names.count;
}

// A constraint goes with its column. A CHECK that stays must still make sense.
static void review_constraints(const StatementRun *run, Table *table) {
    FieldList fields = table_fields(run->arena, table);
    size_t kept = 0;
    for (size_t i = 0; i < table->constraints.count; i++) {
        Constraint constraint = table->constraints.items[i];
        if (!has_all(fields, constraint.columns))
            continue;
        table->constraints.items[kept++] = constraint;
        if (constraint.kind == CONSTRAINT_CHECK) {
            const Source *text = source_new(run->arena, "<check>", text_of(constraint.expression));
            parts_check_expression(run, table, constraint.kind, parse_expression(run->arena, text));
        }
    }
    table->constraints.count = kept;
}

static bool is_compatible(const StatementRun *run, const Type *old, const Type *new, Span span) {
    const Behaviours *behaviours = &run->environment->behaviours;
    if (old->kind == new->kind && type_is_nested(old) && !type_equal(old, new))
        behaviour_require(behaviours, BEHAVIOUR_NESTED_TYPE_CHANGE, span);
    if (type_is_string(old) && type_is_numeric(new) && coercion_is_implicit(old, new))
        behaviour_require(behaviours, BEHAVIOUR_TEXT_COLUMN_TO_NUMBER, span);
    return old->kind == new->kind || coercion_is_implicit(old, new);
}

// Hive looks only at changes that keep a stored field and give it another type.
static void check_types(const StatementRun *run, FieldList old, FieldList new, Span span) {
    if (word_is(environment_setting(run->environment, TYPE_CHECK_SETTING), "false"))
        return;
    if (word_is(environment_setting(run->environment, "metaconf:" TYPE_CHECK_SETTING), "false")) {
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_TYPE_CHECK_IN_METACONF, span);
        return;
    }
    for (size_t i = 0; i < old.count && i < new.count; i++)
        if (!is_compatible(run, old.items[i].type, new.items[i].type, span))
            fail_at(span, ERROR_TYPE,
                    "column %zu holds %s, which cannot be read as the %s of %s" HINT
                    "to insist, SET " TYPE_CHECK_SETTING "=false",
                    i + 1, type_name(run->arena, old.items[i].type), type_name(run->arena, new.items[i].type),
                    new.items[i].name);
}

static bool evolves_schemas(const StatementRun *run, const Table *table) {
    return format_flag(table, "transactional") ||
           !word_is(environment_setting(run->environment, "hive.exec.schema.evolution"), "false");
}

bool alter_is_bound_to_format(const StatementRun *run, const Table *table) {
    return format_of(table).format->has_fixed_layout && evolves_schemas(run, table);
}

void alter_warn_of_renaming(const StatementRun *run, const AstAlter *ast, const Table *table, const Table *changed) {
    const Evolution *evolution = format_evolution(changed);
    if (ast->kind != AST_ALTER_CHANGE_COLUMN || !evolution || !evolution->find)
        return;
    size_t place = table_column_number(changed, ast->schema.columns.items[0].name.text);
    const Field *column = &changed->columns.items[place];
    InputFile file = {.bound.table = changed, .rules.behaviours = &run->environment->behaviours};
    if (evolution->find(&file, table->columns, column, place, false) >= table->columns.count &&
        written_types_include(run->environment->warehouse, table, ast->column.text))
        warn_at(run->environment->reporter, ast->column.span, "renamed-column",
                "%s is now NULL in the rows that were written as %s" DETAIL
                "%s finds a column by its name; the values stay in the files, and come back with the old name" HINT
                "to rename it with its values, copy the table with CREATE TABLE AS",
                column->name, ast->column.text, format_of(changed).name);
}

static void check_format_allows(const StatementRun *run, const AstAlter *ast, const Table *table, size_t old_count) {
    DeclaredFormat declared = format_of(table);
    if (alter_is_bound_to_format(run, table) &&
        (ast->moves_first || ast->after.text || table->columns.count < old_count))
        fail_at(ast->name.span, ERROR_INVALID,
                "the columns of an ORC table cannot be moved or dropped" HINT "copy it with CREATE TABLE AS");
    if (declared.format->drops_only_in_cascade && table->columns.count < old_count && table->partition_columns.count &&
        !ast->cascades && evolves_schemas(run, table))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_PARQUET_DROP_WITHOUT_CASCADE, ast->name.span);
    if (ast->kind == AST_ALTER_REPLACE_COLUMNS && declared.format->refuses_replace_columns)
        fail_at(ast->name.span, ERROR_INVALID, "%s does not allow REPLACE COLUMNS" HINT "use ADD COLUMNS or CHANGE",
                declared.name);
}

void alter_columns(const StatementRun *run, const AstAlter *ast, Table *table) {
    FieldList old = {0};
    LIST_PUSH_ALL(run->arena, old, table->columns);
    if (ast->kind == AST_ALTER_CHANGE_COLUMN) {
        change_column(run, ast, table);
    } else if (ast->kind == AST_ALTER_DROP_COLUMN) {
        if (!ast->if_exists || has_all(old, (StringList){.items = (const char *[]){ast->column.text}, .count = 1}))
            remove_field(&table->columns, subject_column(run, old, ast->column));
    } else {
        if (ast->kind == AST_ALTER_REPLACE_COLUMNS)
            table->columns.count = 0;
        parts_add_columns(run, &table->columns, ast->schema.columns);
    }
    if (table->columns.count == 0)
        fail_at(ast->name.span, ERROR_INVALID, "%s would have no columns", table->name);
    parts_check_columns(run, table, ast->name.span);
    check_format_allows(run, ast, table, old.count);
    if (ast->partition.values.count == 0) // Hive gives a partition any types
        check_types(run, old, table->columns, ast->name.span);
    review_constraints(run, table);
    parts_add_constraints(run, table, ast->schema.constraints);
}
