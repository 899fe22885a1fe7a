#include "verify/insert_sql.h"

#include "lexer/lexeme.h"
#include "values/value_text.h"

enum { LONGEST_INSERT = 1 << 18 };

// VALUES takes only plain literals on older Hives, and a UNION costs a job for each row.
static size_t write_rows(Buffer *sql, const RowSet *rows, size_t start) {
    size_t end = start;
    buffer_add_string(sql, " select inline(array(");
    for (; end < rows->rows.count && (end == start || sql->length < LONGEST_INSERT); end++) {
        buffer_add_string(sql, end == start ? "struct(" : ", struct(");
        for (size_t i = 0; i < rows->fields.count; i++) {
            buffer_add_string(sql, i ? ", " : "");
            value_write_sql(sql, rows->fields.items[i].type, rows->rows.items[end][i]);
        }
        buffer_add_char(sql, ')');
    }
    buffer_add_string(sql, "))");
    return end;
}

static void write_target(Buffer *sql, const char *name, FieldList fields, size_t partition_count) {
    buffer_format(sql, "table %s", name);
    for (size_t i = fields.count - partition_count; i < fields.count; i++) {
        buffer_add_string(sql, i == fields.count - partition_count ? " partition (" : ", ");
        lexeme_write_name(sql, fields.items[i].name);
    }
    buffer_add_string(sql, partition_count ? ")" : "");
}

size_t insert_sql_write(Buffer *sql, const char *table, size_t partition_count, const RowSet *rows, size_t start) {
    write_target(sql, table, rows->fields, partition_count);
    return write_rows(sql, rows, start);
}

static bool is_cut_in_text(const Type *type, Value value) {
    if (value.is_null)
        return false;
    if (type_is_nested(type))
        for (size_t i = 0; i < value.nested.count; i++)
            if (is_cut_in_text(value_item_type(type, value.nested, i), value.nested.items[i]))
                return true;
    if (type_is_string(type))
        for (size_t i = 0; i < value.text.length; i++)
            if (value.text.data[i] != '\t' && (unsigned char)value.text.data[i] <= '\r')
                return true;
    return false;
}

bool insert_sql_needs_orc(const RowSet *rows) {
    LIST_EACH (row, rows->rows)
        for (size_t i = 0; i < rows->fields.count; i++)
            if (is_cut_in_text(rows->fields.items[i].type, (*row)[i]))
                return true;
    return false;
}
