#include "remote/sql_line.h"

#include <ctype.h>

#include "lexer/lexeme.h"
#include "values/utf8.h"

// Where no escape can be written, the server puts a dash or a line end back from a variable.
#define DASH_VARIABLE "hivevar:skep_dash"
#define LINE_END_VARIABLE "system:line.separator"

typedef struct LineWriter {
    Arena *arena;
    Text source; // up to the end of the origin
    size_t at;
    Buffer out;
    SqlLine line;
} LineWriter;

// Writes the text in place of the next `length` bytes.
static void replace(LineWriter *writer, size_t length, Text text) {
    buffer_add(&writer->out, text);
    for (size_t i = 0; i < text.length; i++)
        LIST_PUSH(writer->arena, writer->line.offsets, (uint32_t)writer->at);
    writer->at += length;
}

static void copy_byte(LineWriter *writer) {
    replace(writer, 1, text_slice(writer->source, writer->at, writer->at + 1));
}

static Text rest_of(const LineWriter *writer) {
    return text_from(writer->source, writer->at);
}

static char last_written(const LineWriter *writer) {
    if (writer->out.length == 0)
        return ' ';
    return writer->out.data[writer->out.length - 1];
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static void copy_verbatim(LineWriter *writer, size_t length) {
    for (size_t end = writer->at + length; writer->at < end;) {
        char c = writer->source.data[writer->at];
        if (c == '-' && last_written(writer) == '-')
            replace(writer, 1, TEXT("${" DASH_VARIABLE "}"));
        else if (is_line_end(c))
            replace(writer, 1, c == '\n' ? TEXT("${" LINE_END_VARIABLE "}") : TEXT(""));
        else
            copy_byte(writer);
    }
}

// How far it is to the end of `closer`, which is looked for after `skip` bytes; to the end of the text without one.
static size_t length_through(Text text, size_t skip, Text closer) {
    size_t found = text_find(text_from(text, skip), closer);
    return found == TEXT_NOT_FOUND ? text.length : skip + found + closer.length;
}

static void copy_string(LineWriter *writer) {
    char quote = writer->source.data[writer->at];
    copy_byte(writer);
    for (bool is_escaped = false; writer->at < writer->source.length;) {
        char c = writer->source.data[writer->at];
        if (is_line_end(c) || (c == '-' && last_written(writer) == '-'))
            replace(writer, 1, text_of(string_format(writer->arena, "%s%03o", is_escaped ? "" : "\\", c)));
        else
            copy_byte(writer);
        if (c == quote && !is_escaped)
            break;
        is_escaped = c == '\\' && !is_escaped;
    }
}

static void write_blank(LineWriter *writer, size_t length) {
    replace(writer, length, last_written(writer) == ' ' ? TEXT("") : TEXT(" "));
}

static size_t line_length(Text text) {
    size_t length = 0;
    while (length < text.length && !is_line_end(text.data[length]))
        length++;
    return length;
}

// Spark's r'...', in which a backslash is itself.
static bool follows_raw_prefix(const LineWriter *writer) {
    Text before = buffer_text(&writer->out);
    return tolower((unsigned char)last_written(writer)) == 'r' && before.length > 1 &&
           !isalnum((unsigned char)before.data[before.length - 2]) && before.data[before.length - 2] != '_';
}

static void write_next(LineWriter *writer) {
    Text rest = rest_of(writer);
    char c = rest.data[0];
    bool is_quote = c == '\'' || c == '"';
    size_t comment = text_starts_with(rest, TEXT("/*+")) ? 0 : lexer_comment_length(rest);
    if (isspace((unsigned char)c))
        write_blank(writer, 1);
    else if (text_starts_with(rest, TEXT("--")))
        write_blank(writer, line_length(rest));
    else if (comment)
        write_blank(writer, comment);
    else if (c == '`' || (is_quote && follows_raw_prefix(writer)))
        copy_verbatim(writer, length_through(rest, 1, text_slice(rest, 0, 1)));
    else if (is_quote)
        copy_string(writer);
    else
        copy_byte(writer);
}

static LineWriter writer_for(Arena *arena, Span origin) {
    return (LineWriter){.arena = arena,
                        .source = text_slice(origin.source->text, 0, origin.end),
                        .at = origin.start,
                        .out.arena = arena,
                        .line.origin = origin};
}

static SqlLine finish(LineWriter *writer) {
    writer->line.text = buffer_text(&writer->out);
    if (!text_equal(utf8_repair(writer->arena, writer->line.text), writer->line.text))
        fail_at(writer->line.origin, ERROR_DATA, "the statement is not UTF-8 text" HINT "save the script as UTF-8");
    return writer->line;
}

SqlLine sql_line_of_statement(Arena *arena, Span statement) {
    LineWriter writer = writer_for(arena, statement);
    while (writer.at < writer.source.length)
        write_next(&writer);
    SqlLine line = finish(&writer);
    Text words = line.text;
    bool starts_well = words.length && (isalpha((unsigned char)words.data[0]) || words.data[0] == '(');
    if (!starts_well || text_starts_with(words, TEXT("sql")) || text_equal_folded(text_trim(words), TEXT("help")) ||
        text_equal_folded(text_cut(&words, ' '), TEXT("source")))
        fail_at(sql_line_place(&line, 0), ERROR_SYNTAX, "no statement starts like this");
    return line;
}

SqlLine sql_line_of_command(Arena *arena, Span command) {
    LineWriter writer = writer_for(arena, command);
    copy_verbatim(&writer, command.end - command.start);
    return finish(&writer);
}

const char *sql_line_preparation(Text sql) {
    return text_find(sql, TEXT("${" DASH_VARIABLE "}")) != TEXT_NOT_FOUND ? "set " DASH_VARIABLE "=-" : NULL;
}

Span sql_line_place(const SqlLine *line, size_t character) {
    size_t offset = utf8_offset(line->text, character);
    if (offset >= line->offsets.count)
        return line->origin;
    const char *text = line->origin.source->text.data;
    Span word = {line->origin.source, line->offsets.items[offset], line->offsets.items[offset] + 1};
    while (word.end < line->origin.end && (isalnum((unsigned char)text[word.end]) || text[word.end] == '_'))
        word.end++;
    return word;
}
