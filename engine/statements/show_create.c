// SHOW CREATE TABLE and DATABASE. The statement says what the script declared and no more, so that running it again, on
// skep or on Hive, gives the same table there.
#include "engine/statements/ddl.h"
#include "engine/statements/listing.h"
#include "engine/statements/subject.h"
#include "lexer/lexeme.h"
#include "lexer/type_sql.h"
#include "storage/formats/format.h"
#include "values/value_text.h"

static void write_string(Buffer *out, const char *before, const char *string) {
    if (!string)
        return;
    buffer_add_string(out, before);
    value_write_sql_string(out, text_of(string));
}

static void write_properties(Buffer *out, const char *keywords, Properties properties) {
    if (properties.count == 0)
        return;
    buffer_format(out, "\n%s (", keywords);
    properties = listing_sorted(out->arena, properties);
    LIST_EACH (property, properties) {
        write_string(out, property == properties.items ? "\n  " : ",\n  ", property->key);
        write_string(out, "=", property->value);
    }
    buffer_add_char(out, ')');
}

static void write_names(Buffer *out, const char *before, StringList names) {
    buffer_format(out, "%s (", before);
    LIST_EACH (name, names) {
        buffer_add_string(out, name == names.items ? "" : ", ");
        lexeme_write_name(out, *name);
    }
    buffer_add_char(out, ')');
}

static bool is_written_on_column(const Constraint *constraint) {
    return constraint->kind == CONSTRAINT_NOT_NULL || constraint->kind == CONSTRAINT_DEFAULT;
}

static void write_constraint(Buffer *out, const Constraint *constraint) {
    if (constraint->name) {
        buffer_add_string(out, "CONSTRAINT ");
        lexeme_write_name(out, constraint->name);
        buffer_add_char(out, ' ');
    }
    switch (constraint->kind) {
    case CONSTRAINT_NOT_NULL: buffer_add_string(out, "NOT NULL"); break;
    case CONSTRAINT_DEFAULT: buffer_format(out, "DEFAULT %s", constraint->expression); break;
    case CONSTRAINT_CHECK: buffer_format(out, "CHECK (%s)", constraint->expression); break;
    case CONSTRAINT_PRIMARY_KEY: write_names(out, "PRIMARY KEY", constraint->columns); break;
    case CONSTRAINT_UNIQUE: write_names(out, "UNIQUE", constraint->columns); break;
    case CONSTRAINT_FOREIGN_KEY:
        write_names(out, "FOREIGN KEY", constraint->columns);
        buffer_format(out, " REFERENCES `%s`.`%s`", constraint->parent_database, constraint->parent_table);
        write_names(out, "", constraint->parent_columns);
        break;
    }
    if (!constraint->is_enforced)
        buffer_add_string(out, " DISABLE NOVALIDATE");
}

// A column takes one constraint, so only its last is written.
static const Constraint *column_constraint(const Table *table, const Field *field) {
    const Constraint *last = NULL;
    LIST_EACH (constraint, table->constraints)
        if (is_written_on_column(constraint) && string_equal(constraint->columns.items[0], field->name))
            last = constraint;
    return last;
}

static void write_columns(Buffer *out, const Table *table, FieldList fields) {
    LIST_EACH (field, fields) {
        buffer_add_string(out, field == fields.items ? "(\n  " : ",\n  ");
        lexeme_write_name(out, field->name);
        if (table->kind != TABLE_VIEW) {
            buffer_add_char(out, ' ');
            type_write_sql(out, type_respelled(out->arena, field->type, true));
        }
        const Constraint *constraint = column_constraint(table, field);
        if (constraint) {
            buffer_add_char(out, ' ');
            write_constraint(out, constraint);
        }
        write_string(out, " COMMENT ", field->comment);
    }
}

static void write_schema(Buffer *out, const Table *table) {
    if (table->columns.count == 0)
        return;
    write_columns(out, table, table->columns);
    LIST_EACH (constraint, table->constraints)
        if (!is_written_on_column(constraint)) {
            buffer_add_string(out, ",\n  ");
            write_constraint(out, constraint);
        }
    buffer_add_char(out, ')');
}

static void write_buckets(Buffer *out, const Storage *storage) {
    if (storage->bucket_columns.count == 0)
        return;
    write_names(out, "\nCLUSTERED BY", storage->bucket_columns);
    LIST_EACH (column, storage->sort_columns) {
        const char *direction = strrchr(*column, ' ');
        buffer_add_string(out, column == storage->sort_columns.items ? " SORTED BY (" : ", ");
        lexeme_write_name(out, text_to_string(out->arena, (Text){*column, (size_t)(direction - *column)}));
        buffer_add_string(out, direction);
    }
    buffer_format(out, "%s INTO %d BUCKETS", storage->sort_columns.count > 0 ? ")" : "", storage->bucket_count);
}

// Writes nothing and returns false if DELIMITED cannot say all of the properties.
static bool write_delimited(Buffer *out, Properties properties) {
    static const Property clauses[] = {
        {"field.delim", "\n  FIELDS TERMINATED BY "},
        {"escape.delim", " ESCAPED BY "},
        {"collection.delim", "\n  COLLECTION ITEMS TERMINATED BY "},
        {"mapkey.delim", "\n  MAP KEYS TERMINATED BY "},
        {"line.delim", "\n  LINES TERMINATED BY "},
        {"serialization.null.format", "\n  NULL DEFINED AS "},
    };
    const char *field = properties_get(properties, "field.delim");
    size_t known = field && properties_get(properties, "serialization.format"); // FIELDS sets both
    for (size_t i = 0; i < COUNT_OF(clauses); i++)
        known += properties_get(properties, clauses[i].key) != NULL;
    if (known < properties.count || (properties_get(properties, "escape.delim") && !field))
        return false;
    buffer_add_string(out, "\nROW FORMAT DELIMITED");
    for (size_t i = 0; i < COUNT_OF(clauses); i++)
        write_string(out, clauses[i].value, properties_get(properties, clauses[i].key));
    return true;
}

static void write_format(Buffer *out, const Table *table) {
    const Storage *storage = &table->storage;
    bool has_row_format = storage->serde || storage->is_delimited || storage->serde_properties.count > 0;
    if (storage->handler) {
        write_string(out, "\nROW FORMAT SERDE ", storage->serde);
        write_string(out, "\nSTORED BY ", storage->handler);
        write_properties(out, "WITH SERDEPROPERTIES", storage->serde_properties);
    } else if (has_row_format && (storage->serde || !write_delimited(out, storage->serde_properties))) {
        write_string(out, "\nROW FORMAT SERDE ", storage->serde ? storage->serde : format_of(table).serde);
        write_properties(out, "WITH SERDEPROPERTIES", storage->serde_properties);
    }
    if (storage->stored_as)
        buffer_format(out, "\nSTORED AS %s", storage->stored_as);
    write_string(out, "\nSTORED AS INPUTFORMAT ", storage->input_format);
    write_string(out, "\nOUTPUTFORMAT ", storage->output_format);
}

static const char *keywords_of(const Table *table) {
    if (table->view_text)
        return table->kind == TABLE_VIEW ? "VIEW" : "MATERIALIZED VIEW";
    return table->kind == TABLE_EXTERNAL ? "EXTERNAL TABLE" : "TABLE";
}

static void send_statement(const StatementRun *run, const char *header, const Buffer *statement) {
    RowSet *listing = listing_new(run, header);
    listing_add_lines(listing, buffer_text(statement));
    listing_send(run, listing);
}

void show_create_table(const StatementRun *run, const AstShow *ast) {
    Table *table = arena_copy(run->arena, subject_table(run, ast->table), sizeof *table);
    subject_take_declared_types(run, table);
    Buffer out = {.arena = run->arena};
    buffer_format(&out, "CREATE %s%s ", table->is_temporary ? "TEMPORARY " : "", keywords_of(table));
    if (ast->table.database.text)
        buffer_format(&out, "`%s`.", table->database);
    lexeme_write_name(&out, table->name);
    if (subject_object_kind(table) != AST_OBJECT_MATERIALIZED_VIEW)
        write_schema(&out, table);
    write_string(&out, "\nCOMMENT ", properties_get(table->properties, "comment"));
    if (table->partition_columns.count > 0) {
        buffer_add_string(&out, "\nPARTITIONED BY ");
        write_columns(&out, table, table->partition_columns);
        buffer_add_char(&out, ')');
    }
    write_buckets(&out, &table->storage);
    write_format(&out, table);
    write_string(&out, "\nLOCATION ", table->location);
    Properties properties = table->properties;
    properties_set(run->arena, &properties, "comment", NULL);
    write_properties(&out, "TBLPROPERTIES", properties);
    if (table->view_text)
        buffer_format(&out, "\nAS %s", table->view_text);
    send_statement(run, "createtab_stmt", &out);
}

void show_create_database(const StatementRun *run, const AstShow *ast) {
    const Database *database = subject_database(run, ast->database);
    Buffer out = {.arena = run->arena};
    buffer_format(&out, "CREATE DATABASE `%s`", database->name);
    write_string(&out, "\nCOMMENT ", database->comment);
    write_string(&out, "\nLOCATION ", database->location);
    write_properties(&out, "WITH DBPROPERTIES", database->properties);
    send_statement(run, "createdb_stmt", &out);
}
