// Cuts a script into elements (a comment, a quoted run, or one character) just finely enough to see which semicolons
// end a statement. The text of a client command is not SQL: there `/*` is a glob, and an apostrophe may stand alone.
#include "lexer/script.h"

#include <ctype.h>

#include "common/jdbc_url.h"
#include "common/word_set.h"
#include "lexer/beeline_commands.h"
#include "lexer/lexeme.h"

typedef enum ElementKind { ELEMENT_SPACE, ELEMENT_COMMENT, ELEMENT_SEMICOLON, ELEMENT_OTHER } ElementKind;

typedef struct Element {
    ElementKind kind;
    size_t end;
} Element;

static bool is_space(char c) {
    return isspace((unsigned char)c);
}

static size_t line_end(Text text, size_t offset) {
    while (offset < text.length && text.data[offset] != '\n' && text.data[offset] != '\r')
        offset++;
    return offset;
}

// Just past the closing quote, or TEXT_NOT_FOUND.
static size_t quoted_end(Text text, size_t offset, bool within_line) {
    char quote = text.data[offset];
    for (size_t i = offset + 1; i < text.length && !(within_line && text.data[i] == '\n'); i++) {
        if (text.data[i] == quote)
            return i + 1;
        if (text.data[i] == '\\' && quote != '`')
            i++;
    }
    return TEXT_NOT_FOUND;
}

static Element element_at(Text text, size_t offset, ClientCommandKind command) {
    Text rest = text_from(text, offset);
    bool is_sql = command == CLIENT_COMMAND_NONE;
    char first = rest.data[0];
    if (first == ';')
        return (Element){ELEMENT_SEMICOLON, offset + 1};
    if (is_space(first))
        return (Element){ELEMENT_SPACE, offset + 1};
    if (first == '-' && text_starts_with(rest, TEXT("--")) &&
        (is_sql || (command != CLIENT_COMMAND_SHELL && is_space(text.data[offset - 1]))))
        return (Element){ELEMENT_COMMENT, line_end(text, offset)};
    if (first == '/' && is_sql && text_starts_with(rest, TEXT("/*"))) {
        size_t length = lexer_comment_length(rest);
        return length ? (Element){ELEMENT_COMMENT, offset + length} : (Element){ELEMENT_OTHER, text.length};
    }
    if (first == '\'' || first == '"' || first == '`') {
        size_t end = quoted_end(text, offset, !is_sql);
        if (end != TEXT_NOT_FOUND || is_sql)
            return (Element){ELEMENT_OTHER, end == TEXT_NOT_FOUND ? text.length : end};
    }
    bool escapes = first == '\\' && rest.length > 1 && !is_space(rest.data[1]);
    return (Element){ELEMENT_OTHER, offset + 1 + escapes};
}

static size_t skip_blanks(Text text, size_t offset) {
    while (offset < text.length) {
        Element element = element_at(text, offset, CLIENT_COMMAND_NONE);
        if (element.kind != ELEMENT_SPACE && element.kind != ELEMENT_COMMENT)
            break;
        offset = element.end;
    }
    return offset;
}

// Takes the word that `rest` starts with, and the space after it.
static Text take_word(Text *rest) {
    size_t length = 0;
    while (length < rest->length && !is_space(rest->data[length]) && rest->data[length] != ';')
        length++;
    Text word = text_slice(*rest, 0, length);
    while (length < rest->length && is_space(rest->data[length]))
        length++;
    *rest = text_from(*rest, length);
    return word;
}

// SET ROLE and its like are SQL, unless they set a variable of that name.
static bool is_sql_set(Text argument) {
    bool names_sql = word_set_has("role autocommit transaction", take_word(&argument));
    return names_sql && argument.length > 0 && argument.data[0] != '=' && argument.data[0] != ';';
}

// Moves `rest` from the statement's first word to the command's argument.
static ClientCommandKind take_command(Text *rest) {
    static const struct {
        const char *words;
        ClientCommandKind kind;
    } commands[] = {
        {"set", CLIENT_COMMAND_SET},       {"reset", CLIENT_COMMAND_RESET},    {"add", CLIENT_COMMAND_ADD},
        {"list", CLIENT_COMMAND_LIST},     {"reload", CLIENT_COMMAND_RELOAD},  {"dfs", CLIENT_COMMAND_DFS},
        {"source", CLIENT_COMMAND_SOURCE}, {"quit exit", CLIENT_COMMAND_QUIT},
    };
    if (text_starts_with(*rest, TEXT("!"))) {
        *rest = text_from(*rest, 1);
        return CLIENT_COMMAND_SHELL;
    }
    Text word = take_word(rest), argument = *rest;
    if (word_set_has("delete", word) && word_set_has("jar jars file files archive archives", take_word(&argument)))
        return CLIENT_COMMAND_DELETE;
    if (word_set_has("set", word) && is_sql_set(argument))
        return CLIENT_COMMAND_NONE;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (word_set_has(commands[i].words, word))
            return commands[i].kind;
    return CLIENT_COMMAND_NONE;
}

// Moves `rest` from the `!` to the command's argument. NULL if no command of Beeline's is there.
static const BeelineCommand *take_beeline_command(Text *rest, bool *may_be_program) {
    if (!text_starts_with(*rest, TEXT("!")))
        return NULL;
    *rest = text_from(*rest, 1);
    return beeline_command_find(take_word(rest), may_be_program);
}

// Just past the first semicolon of a shell command's text, or TEXT_NOT_FOUND.
static size_t shell_command_end(Text line) {
    for (size_t offset = 0; offset < line.length;) {
        Element element = element_at(line, offset, CLIENT_COMMAND_SHELL);
        if (element.kind == ELEMENT_SEMICOLON)
            return element.end;
        offset = element.end;
    }
    return TEXT_NOT_FOUND;
}

// How much of the text is a statement that starts with a word of Beeline's; 0 if it starts with none.
static size_t beeline_command_length(Text text) {
    Text rest = text;
    bool may_be_program;
    if (!take_beeline_command(&rest, &may_be_program))
        return 0;
    Text line = text_trim(text_slice(text, 0, line_end(text, 0)));
    size_t end = may_be_program ? shell_command_end(line) : TEXT_NOT_FOUND;
    return end == TEXT_NOT_FOUND ? line.length : end;
}

// Reads the statement that starts at the script's offset. Returns whether it is ended.
static bool read_statement(Script *script, Span *statement) {
    Text text = script->source->text, rest = text_from(text, script->offset);
    size_t length = beeline_command_length(rest);
    *statement = (Span){script->source, (uint32_t)script->offset, (uint32_t)(script->offset + length)};
    script->offset += length;
    if (length)
        return true;
    ClientCommandKind command = take_command(&rest);
    while (script->offset < text.length) {
        Element element = element_at(text, script->offset, command);
        script->offset = element.end;
        if (element.kind == ELEMENT_SEMICOLON)
            return true;
        if (element.kind == ELEMENT_OTHER)
            statement->end = (uint32_t)element.end;
    }
    return false;
}

static bool has_more(Script *script) {
    script->offset = skip_blanks(script->source->text, script->offset);
    return script->offset < script->source->text.length;
}

bool script_next(Script *script, Span *statement) {
    while (has_more(script)) {
        read_statement(script, statement);
        if (statement->end > statement->start)
            return true;
    }
    return false;
}

bool script_is_complete(Text text) {
    Script script = {.source = &(Source){.text = text}};
    Span statement;
    while (has_more(&script))
        if (!read_statement(&script, &statement))
            return false;
    return true;
}

bool script_is_in_comment(Text statement, size_t offset, size_t *cursor) {
    for (;;) {
        Element element = element_at(statement, *cursor, CLIENT_COMMAND_NONE);
        if (element.end > offset)
            return element.kind == ELEMENT_COMMENT;
        *cursor = element.end;
    }
}

char script_quote_at(Text statement, size_t offset, size_t *cursor) {
    if (script_is_in_comment(statement, offset, cursor))
        return 0;
    char first = statement.data[*cursor];
    return (char)(first == '\'' || first == '"' || first == '`' ? first : 0);
}

static Span span_within(const Source *source, Text part) {
    uint32_t start = (uint32_t)(part.data - source->text.data);
    return (Span){source, start, start + (uint32_t)part.length};
}

// Scripts often end one with a semicolon, as they do SQL. After a space it is a word: `!set delimiter ;`.
static ClientCommand beeline_command_of(const Source *statement, const BeelineCommand *command, Text argument) {
    if (text_ends_with(argument, TEXT(";")) && (argument.length == 1 || !is_space(argument.data[argument.length - 2])))
        argument.length--;
    if (command->kind == CLIENT_COMMAND_SOURCE)
        argument = beeline_unquote(argument);
    return (ClientCommand){command->kind, span_within(statement, argument), command->name};
}

ClientCommand script_command(const Source *statement) {
    Text text = statement->text, rest = text_trim(text_from(text, skip_blanks(text, 0))), argument = rest;
    if (rest.length == 0)
        return (ClientCommand){.kind = CLIENT_COMMAND_EMPTY};
    bool may_be_program;
    const BeelineCommand *command = take_beeline_command(&argument, &may_be_program);
    bool only_quits = command && command->kind == CLIENT_COMMAND_QUIT && text_equal(argument, TEXT(";"));
    if (command && (only_quits || !may_be_program || !text_ends_with(rest, TEXT(";"))))
        return beeline_command_of(statement, command, argument);
    ClientCommandKind kind = take_command(&rest);
    return (ClientCommand){.kind = kind, .argument = span_within(statement, text_trim(rest))};
}

Text script_first_word(const Source *statement) {
    Text rest = text_from(statement->text, skip_blanks(statement->text, 0));
    return take_word(&rest);
}

void script_check_shell_command(Span statement, Reporter reporter) {
    Text rest = span_text(statement);
    if (!text_starts_with(rest, TEXT("!")))
        return;
    for (Text line = text_cut(&rest, '\n'); rest.data; line = text_cut(&rest, '\n')) {
        if (text_ends_with(text_trim(line), TEXT("\\")))
            continue;
        warn_at(reporter, span_within(statement.source, text_trim(line)), "unended-command",
                "this shell command goes on to the next semicolon, and takes in the lines below" HINT
                "end it with ; or, if it does go on, end the line with \\");
        return;
    }
}

bool script_beeline_truth(const char *value) {
    return word_set_has("true 1 on yes", text_of(value));
}

bool script_beeline_option(Arena *arena, ClientCommand command, Property *option) {
    bool is_set = word_is(command.name, "set");
    if (!is_set && !word_is(command.name, "outputformat"))
        return false;
    Text rest = span_text(command.argument);
    Text key = is_set ? text_next_word(&rest) : text_of(command.name), value = text_next_word(&rest);
    if (value.length == 0 || text_trim(rest).length)
        fail(ERROR_SYNTAX, "expected %s after !%s, and then the end of the line",
             is_set ? "an option and its value" : "a format", command.name);
    *option = (Property){text_to_string(arena, beeline_unquote(key)), text_to_string(arena, beeline_unquote(value))};
    return true;
}
