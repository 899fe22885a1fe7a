// Words a syntax error: what was found, what could have stood there, and a hint for the slips that people often make.
#include <ctype.h>

#include "common/diagnostic.h"
#include "common/suggest.h"
#include "lexer/keywords.h"
#include "parser/tokens.h"

enum { MOST_ALTERNATIVES = 8, LONGEST_QUOTE = 40 };

// Stands for any token in the table of slips.
#define ANYTHING TOKEN_GRAMMAR_UNDEF

static bool expects_expression(const TokenSet *expected) {
    return expected->has[TOKEN_CASE];
}

static bool expects_type(const TokenSet *expected) {
    return expected->has[TOKEN_VARCHAR];
}

static StringList expected_names(Arena *arena, const TokenSet *expected) {
    StringList names = {0};
    for (int token = TOKEN_COUNT - 1; token >= 0; token--)
        if (expected->has[token])
            LIST_PUSH(arena, names, grammar_token_name((TokenKind)token));
    return names;
}

// Empty if there are too many alternatives to be of help.
static const char *describe_expected(Arena *arena, const TokenSet *expected) {
    if (expects_expression(expected))
        return "expected an expression";
    if (expects_type(expected))
        return expected->has[TOKEN_ARRAY] ? "expected a type" : "expected a type that is not an array, map or struct";
    if (expected->has[TOKEN_EXPLAIN])
        return "expected a statement";
    StringList names = expected_names(arena, expected);
    if (names.count > MOST_ALTERNATIVES)
        return "";
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < names.count; i++)
        buffer_format(&out, isalpha((unsigned char)names.items[i][0]) ? "%s%s" : "%s\"%s\"",
                      i == 0                ? "expected "
                      : i + 1 < names.count ? ", "
                                            : " or ",
                      names.items[i]);
    return buffer_string(&out);
}

static bool is_word(Token token, const char *word) {
    return text_equal_folded(span_text(token.span), text_of(word));
}

static const char *hint_for_pair(TokenKind before, TokenKind found) {
    static const struct {
        TokenKind before, found;
        const char *hint;
    } slips[] = {
        {TOKEN_COMMA, TOKEN_FROM, "remove the comma before FROM"},
        {TOKEN_COMMA, TOKEN_CLOSE, "remove the last comma"},
        {TOKEN_COMMA, TOKEN_SELECT, "remove the comma, or put the subquery in parentheses"},
        {TOKEN_AS, TOKEN_STRING_LITERAL, "quotes make a string; put a name in backticks"},
        {TOKEN_AMPERSAND, TOKEN_AMPERSAND, "write AND"},
        {TOKEN_OVERWRITE, TOKEN_IDENTIFIER, "write INSERT OVERWRITE TABLE"},
        {TOKEN_OVERWRITE, TOKEN_INTO, "write INSERT OVERWRITE TABLE, or INSERT INTO"},
        {TOKEN_ADD, TOKEN_COLUMN, "write ADD COLUMNS (name type)"},
        {TOKEN_INTERVAL, TOKEN_DASH, "put a negative amount in quotes: INTERVAL '-1' DAY"},
        {TOKEN_INTERVAL, TOKEN_IDENTIFIER, "put the amount in parentheses: INTERVAL (n) DAY"},
        {TOKEN_LIMIT, ANYTHING, "LIMIT takes a whole number, not an expression"},
        {TOKEN_VARCHAR, ANYTHING, "give a length, as in VARCHAR(100), or use STRING"},
        {TOKEN_CHAR, ANYTHING, "give a length, as in CHAR(10), or use STRING"},
        {ANYTHING, TOKEN_COLON, "to convert a value, write CAST(value AS type)"},
        {ANYTHING, TOKEN_FETCH, "write LIMIT"},
        {ANYTHING, TOKEN_LATERAL, "LATERAL VIEW comes right after its table, before any ON or WHERE"},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if ((slips[i].before == before || slips[i].before == ANYTHING) &&
            (slips[i].found == found || slips[i].found == ANYTHING))
            return slips[i].hint;
    return NULL;
}

// For a keyword that has no place where a clause could end.
static const char *hint_for_clause(const Parser *parser, TokenKind found) {
    bool creates = parser->tokens.items[0].kind == TOKEN_CREATE;
    switch (found) {
    case TOKEN_UNION:
    case TOKEN_INTERSECT:
    case TOKEN_EXCEPT: return "put a branch with its own ORDER BY or LIMIT in parentheses";
    case TOKEN_WHERE:
    case TOKEN_GROUP:
    case TOKEN_HAVING:
    case TOKEN_WINDOW:
    case TOKEN_JOIN: return "the order is FROM, JOIN, WHERE, GROUP BY, HAVING, WINDOW, QUALIFY, ORDER BY, LIMIT";
    case TOKEN_COMMENT:
    case TOKEN_PARTITIONED:
    case TOKEN_CLUSTERED:
    case TOKEN_ROW:
    case TOKEN_STORED:
    case TOKEN_LOCATION:
        return creates ? "the order is COMMENT, PARTITIONED BY, CLUSTERED BY, ROW FORMAT, STORED AS, LOCATION, "
                         "TBLPROPERTIES"
                       : NULL;
    case TOKEN_SELECT:
    case TOKEN_INSERT:
    case TOKEN_CREATE:
    case TOKEN_DROP:
    case TOKEN_ALTER:
    case TOKEN_WITH:
    case TOKEN_SET: return "is a semicolon missing before it?";
    default: return NULL;
    }
}

static const char *upper_word(Arena *arena, Token token) {
    char *word = text_to_string(arena, span_text(token.span));
    for (char *c = word; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return word;
}

static const char *hint_for_spelling(Arena *arena, const Parser *parser, const TokenSet *expected) {
    Token found = parser_peek(parser, 0), before = parser_peek(parser, -1);
    const char *nearest = NULL;
    if (found.kind == TOKEN_IDENTIFIER)
        nearest = suggest_nearest(upper_word(arena, found), expected_names(arena, expected));
    // A misspelt clause is read as an alias, and what follows it is then the surprise.
    static const char *clauses[] = {"FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION", "JOIN"};
    if (!nearest && before.kind == TOKEN_IDENTIFIER && before.span.end - before.span.start > 3)
        nearest =
            suggest_nearest(upper_word(arena, before), (StringList){.items = clauses, .count = COUNT_OF(clauses)});
    return nearest && isupper((unsigned char)nearest[0]) ? string_format(arena, "did you mean %s?", nearest) : NULL;
}

static const char *hint_for(Arena *arena, const Parser *parser, const TokenSet *expected) {
    Token found = parser_peek(parser, 0), before = parser_peek(parser, -1);
    const char *hint = hint_for_pair(before.kind, found.kind);
    if (hint)
        return hint;
    if (is_word(before, "top"))
        return "write LIMIT at the end of the query";
    if (is_word(found, "ilike") || is_word(before, "ilike"))
        return "write lower(a) LIKE lower(b)";
    if (before.kind == TOKEN_CLOSE && expected->has[TOKEN_AS] && expected->has[TOKEN_IDENTIFIER] &&
        !expected->has[TOKEN_COMMA])
        return "a subquery or a lateral view needs an alias: (SELECT ...) t";
    if (found.kind == TOKEN_WITH && parser->tokens.items[0].kind == TOKEN_INSERT && expected->has[TOKEN_SELECT])
        return "put WITH before INSERT";
    if (found.kind == TOKEN_DOT && expects_expression(expected))
        return "a number starts with a digit: 0.5";
    if (expected->has[TOKEN_YYEOF] && (hint = hint_for_clause(parser, found.kind)))
        return hint;
    if ((expected->has[TOKEN_IDENTIFIER] && keyword_is_reserved(span_text(found.span))) ||
        found.kind == TOKEN_BYTE_LENGTH)
        return string_format(arena, "to use it as a name, write `%.*s`", TEXT_ARGS(span_text(found.span)));
    if ((before.kind == TOKEN_DATE || before.kind == TOKEN_TIMESTAMP) && expected->has[TOKEN_STRING_LITERAL])
        return string_format(arena, "to use it as a name, write `%.*s`", TEXT_ARGS(span_text(before.span)));
    if ((hint = hint_for_spelling(arena, parser, expected)))
        return hint;
    if (expects_type(expected))
        return "the usual types are STRING, INT, BIGINT, DOUBLE, DECIMAL(p,s), BOOLEAN, DATE and TIMESTAMP";
    if (expected->has[TOKEN_END])
        return "a CASE is still open; close it with END";
    if (expected->has[TOKEN_CLOSE] && (found.kind == TOKEN_YYEOF || found.kind == TOKEN_FROM))
        return "a parenthesis is still open";
    return expected->has[TOKEN_COMMA] && found.kind == TOKEN_IDENTIFIER ? "is a comma missing?" : "";
}

_Noreturn void syntax_error_fail(Arena *arena, const Parser *parser, const TokenSet *expected) {
    Token found = parser_peek(parser, 0);
    Text text = span_text(found.span);
    const char *what;
    if (found.kind == TOKEN_YYEOF)
        what = "end of the statement";
    else if (text.length > LONGEST_QUOTE || memchr(text.data, '\n', text.length))
        what = found.kind == TOKEN_STRING_LITERAL ? "string" : "word";
    else if (keyword_is_reserved(text) && expected->has[TOKEN_IDENTIFIER])
        what = string_format(arena, "reserved word %.*s", TEXT_ARGS(text));
    else
        what = string_format(arena, text.length == 1 && ispunct((unsigned char)text.data[0]) ? "\"%.*s\"" : "%.*s",
                             TEXT_ARGS(text));
    fail_at(found.span, ERROR_SYNTAX, "unexpected %s" DETAIL "%s" HINT "%s", what, describe_expected(arena, expected),
            hint_for(arena, parser, expected));
}
