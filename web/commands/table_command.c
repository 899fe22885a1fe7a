// `table`: turns a table whose cells were typed into SQL. Each line of the file is a row, as a JSON object of strings
// under the columns' numbers: {"0": "2021-06-10", "1": null}. It prints one JSON object:
//
//     sql       that makes and fills the table, with NULL for a misfit
//     misfits   the [row, column] of each cell that its column's type cannot hold as typed, counting from 0
//     error     null, or why Hive would refuse such a table
#include "cli/command.h"
#include "cli/console.h"
#include "engine/engine.h"
#include "lexer/lexeme.h"
#include "storage/formats/infer/csv_file.h"
#include "storage/formats/infer/notation.h"
#include "verify/insert_sql.h"
#include "verify/json_rows.h"
#include "verify/json_writer.h"

typedef struct TableFlags {
    const char *name;
    StringList columns, types;
} TableFlags;

static void *offer_options(OptionSet *set) {
    TableFlags *flags = MAKE(set->arena, TableFlags, .name = "");
    OPTIONS_ADD(set, "Table", {"--name", "NAME", "of the table", .text = &flags->name},
                {"--column", "NAME", "of each column in turn", .texts = &flags->columns},
                {"--type", "TYPE", "likewise", .texts = &flags->types});
    return flags;
}

static FieldList read_fields(Arena *arena, const TableFlags *flags) {
    FieldList fields = {0};
    for (size_t i = 0; i < flags->columns.count; i++) {
        const Type *type = type_parse(arena, text_of(flags->types.items[i]));
        if (!type || type_is_nested(type))
            fail(ERROR_USAGE, "'%s' is no type for a column of plain cells", flags->types.items[i]);
        LIST_PUSH(arena, fields, (Field){.name = flags->columns.items[i], .type = type});
    }
    return fields;
}

static const RowSet *read_cells(Arena *arena, const char *path, size_t width) {
    FieldList numbered = {0};
    for (size_t i = 0; i < width; i++)
        LIST_PUSH(arena, numbered, (Field){.name = string_format(arena, "%zu", i), .type = &type_string});
    return json_rows_read(arena, source_read(arena, path), numbered);
}

// Whether reading the text would round it, or guess which number is the month.
static bool is_doubtful(const Type *type, Text text) {
    text = text_trim(text);
    if (type_is_datetime(type)) {
        WrittenTime day_first, month_first;
        return notation_time(text, false, &day_first) && notation_time(text, true, &month_first) &&
               day_first.timestamp != month_first.timestamp;
    }
    if (type->kind != TYPE_DECIMAL)
        return false;
    size_t point = text.length;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '.')
            point = i;
        else if (c == 'e' || c == 'E' || (i > point + (size_t)type->scale && c != '0'))
            return true;
    }
    return false;
}

static Value read_cell(Arena *arena, const Type *type, Value cell) {
    return cell.is_null || is_doubtful(type, cell.text) ? value_null() : csv_read_value(arena, type, cell.text);
}

static const RowSet *convert(Arena *arena, const RowSet *cells, FieldList fields, Buffer *misfits) {
    RowSet *rows = row_set_new(arena, fields);
    for (size_t row = 0; row < cells->rows.count; row++) {
        Value *values = row_set_add(rows);
        for (size_t i = 0; i < fields.count; i++) {
            Value cell = cells->rows.items[row][i];
            values[i] = read_cell(arena, fields.items[i].type, cell);
            if (values[i].is_null && !cell.is_null)
                json_add_raw(misfits, NULL, string_format(arena, "[%zu,%zu]", row, i));
        }
    }
    return rows;
}

static void write_definition(Buffer *sql, const char *name, FieldList fields, const RowSet *cells) {
    buffer_format(sql, "create table %s (", name);
    LIST_EACH (field, fields) {
        buffer_add_string(sql, field == fields.items ? "" : ", ");
        lexeme_write_name(sql, field->name);
        buffer_format(sql, " %s", type_name(sql->arena, field->type));
    }
    buffer_add_string(sql, insert_sql_needs_orc(cells) ? ") stored as orc;\n" : ");\n");
}

static void write_inserts(Buffer *sql, const char *name, const RowSet *rows) {
    for (size_t start = 0; start < rows->rows.count;) {
        Buffer rest = {.arena = sql->arena};
        start = insert_sql_write(&rest, name, 0, rows, start);
        buffer_format(sql, "insert into %s;\n", buffer_string(&rest));
    }
}

static void try_definition(void *context) {
    Buffer *sql = context;
    ConnectionOptions options = {.warehouse = warehouse_open(sql->arena, (WarehouseOptions){0}),
                                 .on_error = ERRORS_FAIL};
    Connection *connection = connection_open(sql->arena, &options, (Listener){0});
    connection_run(connection, source_new(sql->arena, "the table", buffer_text(sql)));
}

static const char *find_error(Buffer *definition) {
    Diagnostic failure;
    if (attempt(try_definition, definition, &failure))
        return NULL;
    return string_format(definition->arena, "%s%s%s", failure.message, *failure.hint ? ": " : "", failure.hint);
}

static ExitStatus run(Arena *arena, void *context, StringList operands) {
    const TableFlags *flags = context;
    if (operands.count != 1 || flags->columns.count != flags->types.count)
        fail(ERROR_USAGE, "table takes one file, and a --type for each --column");
    FieldList fields = read_fields(arena, flags);
    Buffer out = {.arena = arena}, name = {.arena = arena}, sql = {.arena = arena};
    lexeme_write_name(&name, flags->name);
    const RowSet *cells = read_cells(arena, operands.items[0], fields.count);
    write_definition(&sql, buffer_string(&name), fields, cells);
    buffer_add_char(&out, '{');
    json_add_string(&out, "error", find_error(&sql));
    json_add_raw(&out, "misfits", "[");
    const RowSet *rows = convert(arena, cells, fields, &out);
    buffer_add_char(&out, ']');
    write_inserts(&sql, buffer_string(&name), rows);
    json_add_text(&out, "sql", buffer_text(&sql));
    buffer_add_string(&out, "}\n");
    console_write(buffer_text(&out));
    return EXIT_STATUS_SUCCESS;
}

const Command table_command = {
    .name = "table",
    .operands = "FILE",
    .summary = "Print as JSON the SQL that makes a table of typed cells.",
    .offer_options = offer_options,
    .run = run,
};
