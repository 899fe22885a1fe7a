#include "engine/statements/table_parts.h"

#include "common/word_set.h"
#include "engine/bind/bind.h"
#include "engine/statements/subject.h"
#include "storage/file_tables.h"
#include "storage/formats/format.h"

void parts_add_columns(const StatementRun *run, FieldList *fields, AstColumnList columns) {
    LIST_EACH (column, columns) {
        if (strpbrk(column->name.text, ".:"))
            fail_at(column->name.span, ERROR_INVALID, "a column's name cannot have a dot or a colon");
        LIST_PUSH(run->arena, *fields, (Field){column->name.text, column->type, .comment = column->comment});
    }
}

ColumnList parts_row_columns(Arena *arena, FieldList fields) {
    ColumnList columns = {0};
    LIST_EACH (field, fields)
        LIST_PUSH(arena, columns, column_new(arena, field->name, field->type));
    return columns;
}

static bool is_virtual_column(const char *name) {
    return string_equal(name, "input__file__name") || string_equal(name, "block__offset__inside__file") ||
           string_equal(name, "row__id");
}

void parts_check_columns(const StatementRun *run, const Table *table, Span span) {
    TextMap seen = {0};
    for (size_t i = 0; i < table_width(table); i++) {
        const Field *field = table_field(table, i);
        bool partitions = i >= table->columns.count;
        if (text_map_get(&seen, text_of(field->name)))
            fail_at(span, ERROR_DUPLICATE, "%s would have two columns named %s" HINT "%s", table->name, field->name,
                    partitions ? "a partition column is declared in PARTITIONED BY alone" : "give each its own name");
        text_map_put(run->arena, &seen, text_of(field->name), field);
        if (table->kind != TABLE_VIEW && is_virtual_column(field->name))
            fail_at(span, ERROR_DUPLICATE, "%s is the name of a virtual column" HINT "give the column another",
                    field->name);
        if (partitions && field->type->kind == TYPE_INSTANT)
            fail_at(span, ERROR_UNSUPPORTED,
                    "skep cannot partition by a timestamp with a time zone" HINT "make %s a TIMESTAMP or a STRING",
                    field->name);
        if (partitions && type_is_nested(field->type))
            fail_at(span, ERROR_TYPE, "the partition column %s cannot be of type %s", field->name,
                    type_name(run->arena, field->type));
    }
}

// A table that the version has made external already keeps the property by which it is purged.
static void make_external(const StatementRun *run, Table *table) {
    bool was_managed = table->kind == TABLE_MANAGED;
    table->properties = subject_as_listed(run, table)->properties;
    table->kind = TABLE_EXTERNAL;
    if (was_managed && subject_for_removal(run, table)->kind == TABLE_MANAGED)
        warn_at(run->environment->reporter, run->bound->ast->span, "still-purged",
                "%s is now external, but DROP and TRUNCATE will still remove its rows" DETAIL
                "Hive 4 gives a plain table 'external.table.purge'='TRUE'" HINT "set that property to 'false' too",
                table->name);
}

void parts_set_properties(const StatementRun *run, Table *table, Properties properties) {
    LIST_EACH (property, properties)
        properties_set(run->arena, &table->properties, property->key, property->value);
    const char *external = properties_get(properties, "EXTERNAL");
    if (external && subject_object_kind(table) == AST_OBJECT_TABLE) {
        if (word_is(external, "true"))
            make_external(run, table);
        else
            table->kind = TABLE_MANAGED;
        properties_set(run->arena, &table->properties, "EXTERNAL", NULL);
    }
}

void parts_set_file_format(Storage *storage, const Storage *declared) {
    storage->stored_as = declared->stored_as;
    storage->input_format = declared->input_format;
    storage->output_format = declared->output_format;
    storage->handler = declared->handler;
    if (declared->stored_as || declared->serde)
        storage->serde = declared->serde;
}

static StringList checked_names(const StatementRun *run, FieldList columns, AstNameList names) {
    StringList checked = {0};
    LIST_EACH (name, names)
        LIST_PUSH(run->arena, checked, columns.items[subject_column(run, columns, *name)].name);
    return checked;
}

void parts_set_buckets(const StatementRun *run, Table *table, const AstBuckets *buckets) {
    Storage *storage = &table->storage;
    storage->bucket_count = (int)buckets->count;
    if (buckets->count > 0 && buckets->columns.count == 0)
        return;
    storage->bucket_columns = checked_names(run, table->columns, buckets->columns);
    storage->sort_columns = (StringList){0};
    LIST_EACH (key, buckets->sorted_by) {
        if (key->expr->kind != AST_EXPR_NAME)
            fail_at(key->span, ERROR_SYNTAX, "SORTED BY takes columns, not expressions");
        subject_column(run, table->columns, key->expr->name);
        LIST_PUSH(run->arena, storage->sort_columns,
                  string_format(run->arena, "%s %s", key->expr->name.text, key->is_descending ? "DESC" : "ASC"));
    }
}

static ConstraintKind constraint_kind(AstConstraintKind kind) {
    switch (kind) {
    case AST_CONSTRAINT_PRIMARY_KEY: return CONSTRAINT_PRIMARY_KEY;
    case AST_CONSTRAINT_FOREIGN_KEY: return CONSTRAINT_FOREIGN_KEY;
    case AST_CONSTRAINT_UNIQUE: return CONSTRAINT_UNIQUE;
    case AST_CONSTRAINT_NOT_NULL: return CONSTRAINT_NOT_NULL;
    case AST_CONSTRAINT_DEFAULT: return CONSTRAINT_DEFAULT;
    case AST_CONSTRAINT_CHECK: break;
    }
    return CONSTRAINT_CHECK;
}

void parts_check_expression(const StatementRun *run, const Table *table, ConstraintKind kind, const AstExpr *expr) {
    FieldList visible = kind == CONSTRAINT_CHECK ? table_fields(run->arena, table) : (FieldList){0};
    const Expr *bound = bind_row_expr(run->arena, run->environment, expr, parts_row_columns(run->arena, visible));
    if (kind == CONSTRAINT_CHECK && bound->type->kind != TYPE_BOOLEAN)
        fail_at(expr->span, ERROR_TYPE, "a CHECK must be a boolean, not %s", type_name(run->arena, bound->type));
}

static const Table *parent_of(const StatementRun *run, const Table *table, const AstConstraint *key) {
    QualifiedName name = subject_name(run, key->parent);
    bool is_own = string_equal(name.database, table->database) && string_equal(name.name, table->name);
    return is_own ? table : subject_table(run, key->parent);
}

static void set_parent(const StatementRun *run, const Table *table, const AstConstraint *ast, Constraint *key) {
    const Table *parent = parent_of(run, table, ast);
    key->parent_database = parent->database;
    key->parent_table = parent->name;
    key->parent_columns = checked_names(run, table_fields(run->arena, parent), ast->parent_columns);
    if (key->parent_columns.count != key->columns.count)
        fail_at(ast->span, ERROR_COLUMN_COUNT, "a foreign key needs as many columns as it refers to");
}

static const Type *column_type(const Table *table, const char *name) {
    return table_field(table, table_column_number(table, name))->type;
}

static bool refers_to(const Table *table, const AstConstraint *ast, const Table *parent, const Constraint *key) {
    if ((key->kind != CONSTRAINT_PRIMARY_KEY && key->kind != CONSTRAINT_UNIQUE) ||
        key->columns.count != ast->columns.count)
        return false;
    bool is_itself = parent == table;
    for (size_t i = 0; i < key->columns.count; i++) {
        const char *own = ast->columns.items[i].text, *other = key->columns.items[i];
        if (!string_equal(other, ast->parent_columns.items[i].text) ||
            !type_equal(column_type(table, own), column_type(parent, other)))
            return false;
        is_itself &= string_equal(own, other);
    }
    return !is_itself;
}

static void check_foreign_key(const StatementRun *run, const Table *table, const AstConstraint *ast) {
    const Table *parent = parent_of(run, table, ast);
    LIST_EACH (key, parent->constraints)
        if (refers_to(table, ast, parent, key))
            return;
    behaviour_require(&run->environment->behaviours, BEHAVIOUR_FOREIGN_KEY_TO_ANY_COLUMNS, ast->span);
}

static bool has_constraint(const Table *table, const char *name) {
    LIST_EACH (constraint, table->constraints)
        if (constraint->name && string_equal(constraint->name, name))
            return true;
    return false;
}

static void check_constraint_name(const StatementRun *run, const Table *table, AstName name) {
    if (has_constraint(table, name.text))
        fail_at(name.span, ERROR_EXISTS, "%s has a constraint named %s already", table->name, name.text);
    if (environment_behaves(run->environment, BEHAVIOUR_SHARED_CONSTRAINT_NAMES)) // which spares the search
        return;
    Warehouse *warehouse = run->environment->warehouse;
    StringList databases = warehouse_database_names(warehouse);
    LIST_EACH (database, databases) {
        StringList tables = warehouse_table_names(warehouse, *database);
        LIST_EACH (table_name, tables) {
            const Table *other = catalog_read_table(warehouse, *database, *table_name, false);
            if (other && has_constraint(other, name.text))
                behaviour_require(&run->environment->behaviours, BEHAVIOUR_SHARED_CONSTRAINT_NAMES, name.span);
        }
    }
}

static void check_enforcement(const Table *table, const AstConstraint *ast, const Constraint *constraint, bool is_key) {
    if (ast->is_validated)
        fail_at(ast->span, ERROR_INVALID, "Hive cannot validate a constraint" HINT "write NOVALIDATE");
    if (is_key && ast->is_enabled)
        fail_at(ast->span, ERROR_INVALID, "Hive cannot enforce a key" HINT "write DISABLE NOVALIDATE");
    if (constraint->kind == CONSTRAINT_CHECK && table->kind == TABLE_EXTERNAL)
        fail_at(ast->span, ERROR_INVALID, "Hive allows no CHECK on an external table");
    if (constraint->is_enforced && table->kind == TABLE_EXTERNAL)
        fail_at(ast->span, ERROR_INVALID, "Hive cannot enforce a constraint on an external table" HINT "write DISABLE");
    LIST_EACH (other, table->constraints)
        if (other->kind == CONSTRAINT_PRIMARY_KEY && constraint->kind == CONSTRAINT_PRIMARY_KEY)
            fail_at(ast->span, ERROR_EXISTS, "%s has a primary key already" HINT "one key can list several columns",
                    table->name);
}

static bool is_simple_default(const AstExpr *value) {
    while (value->kind == AST_EXPR_CAST)
        value = value->cast.operand;
    return value->kind == AST_EXPR_LITERAL ||
           (value->kind == AST_EXPR_CALL &&
            word_set_has("current_date current_timestamp current_user", text_of(value->call.name.text)));
}

static void check_default(const StatementRun *run, const Table *table, const AstConstraint *ast) {
    const Field *column = &table->columns.items[subject_column(run, table->columns, ast->columns.items[0])];
    if (!type_equal(bind_row_expr(run->arena, run->environment, ast->expr, (ColumnList){0})->type, column->type))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_DEFAULT_OF_OTHER_TYPE, ast->expr->span);
    if (!is_simple_default(ast->expr))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_COMPUTED_DEFAULTS, ast->expr->span);
}

void parts_add_constraints(const StatementRun *run, Table *table, AstConstraintList constraints) {
    FieldList all = table_fields(run->arena, table);
    LIST_EACH (ast, constraints) {
        ConstraintKind kind = constraint_kind(ast->kind);
        bool is_key = kind == CONSTRAINT_PRIMARY_KEY || kind == CONSTRAINT_UNIQUE || kind == CONSTRAINT_FOREIGN_KEY;
        Constraint constraint = {.kind = kind, .name = ast->name.text, .is_enforced = !is_key && !ast->is_disabled};
        constraint.columns = checked_names(run, all, ast->columns);
        bool is_label = is_key || (kind == CONSTRAINT_NOT_NULL && ast->is_disabled);
        LIST_EACH (column, ast->columns)
            if (!is_label && table_column_number(table, column->text) >= table->columns.count)
                fail_at(ast->span, ERROR_INVALID, "a partition column cannot have NOT NULL, DEFAULT or CHECK");
        if (ast->name.text)
            check_constraint_name(run, table, ast->name);
        check_enforcement(table, ast, &constraint, is_key);
        if (is_key && !ast->is_disabled)
            behaviour_require(&run->environment->behaviours, BEHAVIOUR_KEY_WITHOUT_DISABLE, ast->span);
        if (kind == CONSTRAINT_DEFAULT)
            check_default(run, table, ast);
        if (kind == CONSTRAINT_FOREIGN_KEY)
            set_parent(run, table, ast, &constraint);
        if (ast->expr) {
            parts_check_expression(run, table, kind, ast->expr);
            constraint.expression = string_format(run->arena, ast->expr->is_parenthesized ? "(%.*s)" : "%.*s",
                                                  TEXT_ARGS(span_text(ast->expr->span)));
        }
        LIST_PUSH(run->arena, table->constraints, constraint);
    }
    LIST_EACH (ast, constraints) // last, since it may refer to a key that follows it
        if (ast->kind == AST_CONSTRAINT_FOREIGN_KEY)
            check_foreign_key(run, table, ast);
}

void parts_settle(const StatementRun *run, Table *table, Span span) {
    parts_check_columns(run, table, span);
    const Format *format = format_of(table).format;
    if (!format->hides_declared_types)
        table->declared_columns = (FieldList){0};
    if (table->kind != TABLE_VIEW && format->settle)
        format->settle(run->arena, table);
}

void parts_check_transactional(const StatementRun *run, const Table *table, Span span) {
    if (!table_is_transactional(table))
        return;
    bool can_delete = format_of(table).format->applies_deletes;
    bool only_inserts = table_is_insert_only(table);
    if (table->storage.sort_columns.count && !only_inserts)
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_SORTED_ACID, span);
    if (table->kind == TABLE_EXTERNAL || !(can_delete || only_inserts))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_ACID_OF_ANY_TABLE, span);
    if (!can_delete || table->storage.bucket_count == 0)
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_ACID_WITHOUT_BUCKETS, span);
}

bool parts_name_is_free(const StatementRun *run, const Table *table, bool if_not_exists, Span span) {
    Warehouse *warehouse = run->environment->warehouse;
    if (!catalog_has_table(warehouse, table->database, table->name, table->is_temporary))
        return true;
    if (if_not_exists)
        return false;
    const char *file = table->is_temporary ? NULL : file_table_attached(warehouse, table->database, table->name);
    if (!file && !table->is_temporary)
        file = file_table_loose(warehouse, table->database, table->name);
    fail_at(span, ERROR_TABLE_EXISTS, "%s.%s exists already" HINT "%s", table->database, table->name,
            file ? string_format(run->arena, "it is the file %s; give that or the new table another name", file)
                 : "drop it first, or write IF NOT EXISTS");
}
