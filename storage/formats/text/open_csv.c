// OpenCSVSerde: quoted strings, one row to a line. It has no NULL but a missing cell.
#include "storage/formats/text/spelling.h"
#include "storage/formats/text/text_format.h"
#include "values/utf8.h"
#include "values/value_text.h"

// Up to this character of a line, opencsv takes no quote for data.
enum { LAST_UNSEEN_QUOTE = 2 };

// Each is one character, of any number of bytes.
typedef struct OpenCsv {
    Text separator, quote, escape;
    bool has_default_escape;
    bool doubles_escape; // as Hive does not with the default one
} OpenCsv;

INLINE bool is_at(Text text, size_t at, Text character) {
    return at < text.length && text.data[at] == character.data[0] &&
           (character.length == 1 || text_starts_with(text_from(text, at), character));
}

static bool is_inside_cell(const OpenCsv *format, Text line, size_t quote) {
    size_t next = quote + format->quote.length;
    return next < line.length && !is_at(line, next, format->separator) &&
           !text_ends_with(text_slice(line, 0, quote), format->separator) &&
           quote > utf8_offset(line, LAST_UNSEEN_QUOTE);
}

static size_t append(char *bytes, size_t count, Text character) {
    memcpy(bytes + count, character.data, character.length);
    return count + character.length;
}

// What the escape before `at` makes data of. It may be nothing.
static Text escaped_at(const TextCursor *cursor, Text line, size_t at, bool is_in_cell) {
    const OpenCsv *format = cursor->options->syntax;
    const Behaviours *behaviours = cursor->file->rules.behaviours;
    bool is_separator = is_at(line, at, format->separator);
    Text next = is_separator ? format->separator : is_at(line, at, format->quote) ? format->quote : format->escape;
    bool counts = is_at(line, at, next) && ((is_in_cell && !is_separator) ||
                                            (behaviours && behaves(behaviours, BEHAVIOUR_OPEN_CSV_ESCAPES_ANYWHERE)));
    return counts ? next : TEXT("");
}

// Reads from `*at` to just past the cell's separator or the line's end. False if a quote is left open.
static bool read_cell(const TextCursor *cursor, Text line, size_t *at, char *bytes, size_t *length) {
    const OpenCsv *format = cursor->options->syntax;
    bool is_quoted = false, has_begun = false;
    size_t i = *at, count = 0;
    Text quote = format->quote, escape = format->escape;
    while (i < line.length && (is_quoted || !is_at(line, i, format->separator))) {
        bool may_pair = is_quoted || has_begun;
        if (is_at(line, i, escape)) {
            Text escaped = escaped_at(cursor, line, i + escape.length, may_pair);
            count = append(bytes, count, escaped);
            i += escape.length + escaped.length;
        } else if (!is_at(line, i, quote)) {
            bytes[count++] = line.data[i++];
            has_begun = true;
        } else if (may_pair && is_at(line, i + quote.length, quote)) {
            count = append(bytes, count, quote);
            i += 2 * quote.length;
            has_begun = !has_begun;
        } else {
            if (is_inside_cell(format, line, i))
                count = count > 0 && text_trim((Text){bytes, count}).length == 0 ? 0 : append(bytes, count, quote);
            i += quote.length;
            is_quoted = !is_quoted;
            has_begun = !has_begun;
        }
    }
    *at = i + format->separator.length;
    *length = count;
    return !is_quoted;
}

static void check_open_quote(const TextCursor *cursor, Text line) {
    const InputFile *file = cursor->file;
    if (file->rules.behaviours && !behaves(file->rules.behaviours, BEHAVIOUR_UNCLOSED_QUOTES))
        fail(ERROR_DATA, "%s: a quote in '%s' is not closed on its line" DETAIL "%s" HINT "%s", file->data.path,
             cell_excerpt(cursor->arena, line), behaviour_acceptance(BEHAVIOUR_UNCLOSED_QUOTES).text,
             behaviour_row(BEHAVIOUR_UNCLOSED_QUOTES)->advice);
}

// A quote that is left open loses its cell, or else is an error even past the last column. The columns are strings,
// unless the SerDe was set on a table that already had others.
static void read_line(const TextCursor *cursor, Text line, Value *values) {
    char *bytes = arena_alloc(cursor->arena, line.length);
    for (size_t i = 0, at = 0, length; line.length > 0 && at <= line.length; i++) {
        bool is_column = i < cursor->columns.count;
        if (!read_cell(cursor, line, &at, bytes, &length)) {
            check_open_quote(cursor, line);
            if (is_column)
                text_cursor_note(cursor, MISREAD_OPEN_QUOTE, line, NULL);
            return;
        }
        if (!is_column)
            continue;
        const Type *type = cursor->columns.items[i].type;
        Text text = {bytes, length};
        values[i] = type->kind == TYPE_STRING ? value_text(text) : spelling_read(cursor->arena, type, text);
        bytes += length;
    }
}

static Flaws write_cell(const OpenCsv *format, Buffer *out, Text text) {
    Flaws flaws = 0;
    buffer_add(out, format->quote);
    for (size_t i = 0; i < text.length; i++) {
        if (is_at(text, i, format->quote))
            buffer_add(out, text_equal(format->escape, TEXT("\\")) ? format->quote : format->escape);
        else if (format->doubles_escape && is_at(text, i, format->escape))
            buffer_add(out, format->escape);
        flaws |= format->has_default_escape && text.data[i] == '\\' ? FLAW_BACKSLASH : 0;
        buffer_add_char(out, text.data[i]);
    }
    buffer_add(out, format->quote);
    return memchr(text.data, '\n', text.length) || memchr(text.data, '\r', text.length) ? flaws | FLAW_LINE_END : flaws;
}

static Flaws write_line(const void *syntax, Buffer *out, FieldList fields, const Value *values) {
    const OpenCsv *format = syntax;
    Flaws flaws = 0;
    for (size_t i = 0; i < fields.count; i++) {
        if (i > 0)
            buffer_add(out, format->separator);
        if (!values[i].is_null)
            flaws |= write_cell(format, out, value_to_text(out->arena, fields.items[i].type, values[i]));
        else if (fields.count > 1) // an empty line has no cell
            flaws |= FLAW_NULL;
    }
    buffer_add_char(out, '\n');
    return flaws;
}

static Text character_property(const Table *table, const char *key, const char *otherwise) {
    const char *value = format_property(table, key);
    return utf8_prefix(text_of(value && *value ? value : otherwise), 1);
}

static const void *bind_open_csv(Arena *arena, BoundFormat bound) {
    TextOptions *options = text_options_new(arena, bound.table, read_line, write_line);
    Text escape = character_property(bound.table, "escapeChar", "\"");
    bool is_default = text_equal(escape, TEXT("\""));
    // Hive's default escape stands for opencsv's own, the backslash.
    options->syntax = MAKE(arena, OpenCsv, character_property(bound.table, "separatorChar", ","),
                           character_property(bound.table, "quoteChar", "\""), is_default ? TEXT("\\") : escape,
                           is_default, !is_default || !format_flag(bound.table, ESCAPES_AS_HIVE));
    return options;
}

static void make_columns_strings(Arena *arena, Table *table) {
    FieldList strings = {0}, declared = {0};
    LIST_EACH (column, table->columns) {
        LIST_PUSH(arena, strings, (Field){column->name, &type_string, .comment = column->comment});
        const Type *type = table_declared_type(table, column);
        if (type->kind != TYPE_STRING)
            LIST_PUSH(arena, declared, (Field){column->name, .type = type});
    }
    table->columns = strings;
    table->declared_columns = declared;
}

const Format open_csv_format = {
    .bind = bind_open_csv,
    TEXT_READER,
    .column = text_format_line_column,
    TEXT_LINE_WRITER,
    .settle = make_columns_strings,
    .ends_quotes_with_line = true,
    .refuses_replace_columns = true,
    .hides_declared_types = true,
    .has_columns_from_serde = true,
};
