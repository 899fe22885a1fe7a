// Feeds the grammar one token at a time, and so can choose how each unreserved keyword is read: as the keyword where
// only that fits, as a name where only that fits, and by the tokens around it in the few places where both do.
#include "parser/parser.h"

#include "common/diagnostic.h"
#include "parser/hint.h"
#include "parser/tokens.h"

static bool ends_alias(TokenKind kind) {
    switch (kind) {
    case TOKEN_COMMA:
    case TOKEN_CLOSE:
    case TOKEN_FROM:
    case TOKEN_JOIN:
    case TOKEN_ON:
    case TOKEN_WHERE:
    case TOKEN_YYEOF: return true;
    default: return false;
    }
}

// `1 day` and `(1) day` are intervals, but `(a) day` has an alias.
static bool follows_interval_value(const Parser *parser) {
    TokenKind inside = parser_peek(parser, -2).kind;
    return parser_peek(parser, -1).kind != TOKEN_CLOSE ||
           (parser_peek(parser, -3).kind == TOKEN_OPEN && (inside == TOKEN_NUMBER || inside == TOKEN_STRING_LITERAL));
}

static bool is_keyword_by_context(const Parser *parser, TokenKind keyword) {
    TokenKind next = parser_peek(parser, 1).kind;
    switch (keyword) {
    case TOKEN_SORT:
    case TOKEN_CLUSTER:
    case TOKEN_DISTRIBUTE: return next == TOKEN_BY;
    case TOKEN_ANY:
    case TOKEN_SOME:
    case TOKEN_TRIM:
    case TOKEN_UNIQUE: return next == TOKEN_OPEN;
    case TOKEN_CHECK: return next == TOKEN_OPEN || next == TOKEN_IDENTIFIER;
    case TOKEN_IGNORE:
    case TOKEN_RESPECT: return next == TOKEN_NULLS;
    case TOKEN_WITHIN: return next == TOKEN_GROUP;
    case TOKEN_TIMESTAMPLOCALTZ: return next == TOKEN_STRING_LITERAL;
    case TOKEN_FILE: return next == TOKEN_IDENTIFIER && parser_peek(parser, 2).kind == TOKEN_STRING_LITERAL;
    case TOKEN_ADMIN: return next == TOKEN_OPTION;
    case TOKEN_LEADING:
    case TOKEN_TRAILING: return next != TOKEN_CLOSE;
    case TOKEN_YEAR:
    case TOKEN_YEARS:
    case TOKEN_MONTH:
    case TOKEN_MONTHS:
    case TOKEN_DAY:
    case TOKEN_DAYS:
    case TOKEN_HOUR:
    case TOKEN_HOURS:
    case TOKEN_MINUTE:
    case TOKEN_MINUTES:
    case TOKEN_SECOND:
    case TOKEN_SECONDS: return follows_interval_value(parser);
    default: return !ends_alias(next) && next != TOKEN_DOT;
    }
}

static TokenKind read_as(const Parser *parser, grammar_pstate *state, Token token) {
    TokenKind next = parser_peek(parser, 1).kind;
    if (token.kind == TOKEN_MAP && next != TOKEN_OPEN && next != TOKEN_BELOW && next != TOKEN_KEYS)
        return TOKEN_REDUCE;
    // The first named argument of a partitioned table function follows a key or a table, with nothing between.
    if (token.kind == TOKEN_IDENTIFIER && next == TOKEN_OPEN &&
        text_equal_folded(span_text(token.span), TEXT("arg1")) && grammar_expects(state).has[TOKEN_ARGUMENT])
        return TOKEN_ARGUMENT;
    // After the condition of a CHECK, it could otherwise start NOT LIKE.
    if (token.kind == TOKEN_NOT && next == TOKEN_ENFORCED && grammar_expects(state).has[TOKEN_NOT_BEFORE_ENFORCED])
        return TOKEN_NOT_BEFORE_ENFORCED;
    if (!token.may_be_name)
        return token.kind;
    TokenSet expected = grammar_expects(state);
    if (!expected.has[TOKEN_IDENTIFIER] || (expected.has[token.kind] && is_keyword_by_context(parser, token.kind)))
        return token.kind;
    return TOKEN_IDENTIFIER;
}

static void delete_state(void *state) {
    grammar_pstate_delete(state);
}

static Parser parse(Arena *arena, const Source *source, TokenKind start, const Behaviours *behaviours) {
    Arena *scratch = arena_new(arena, "the parser");
    Parser parser = {.behaviours = behaviours, .tokens = tokens_read(scratch, source)};
    grammar_pstate *state = grammar_pstate_new();
    if (!state)
        fail(ERROR_MEMORY, "out of memory in the parser");
    arena_defer(scratch, delete_state, state);
    int status = grammar_push_parse(state, start, NULL, &(Span){0}, arena, &parser);
    for (; status == YYPUSH_MORE; parser.position++) {
        Token token = parser_peek(&parser, 0);
        if (token.kind == TOKEN_GRAMMAR_UNDEF)
            lexeme_fail((Lexeme){LEXEME_INVALID, .span = token.span});
        hint_check(scratch, &parser);
        TokenKind kind = read_as(&parser, state, token);
        status = grammar_push_parse(state, kind, NULL, &token.span, arena, &parser);
        if (kind == TOKEN_IDENTIFIER && behaviours)
            behaviour_require_word(behaviours, ROW_NAMES, span_text(token.span), token.span);
    }
    arena_free(scratch);
    return parser;
}

AstStatement *parse_statement(Arena *arena, const Source *source) {
    return parse_statement_as(arena, source, NULL);
}

AstStatement *parse_statement_as(Arena *arena, const Source *source, const Behaviours *behaviours) {
    Parser parser = parse(arena, source, TOKEN_START_STATEMENT, behaviours);
    if (!parser.unsupported.feature)
        return parser.statement;
    return MAKE(arena, AstStatement, .kind = AST_STATEMENT_UNSUPPORTED, .unsupported = parser.unsupported,
                .span = parser.statement->span);
}

static Parser parse_part(Arena *arena, const Source *source, TokenKind start) {
    Parser parser = parse(arena, source, start, NULL);
    if (parser.unsupported.feature)
        fail_at(parser.unsupported.span, ERROR_UNSUPPORTED, "%s is not supported" HINT "%s", parser.unsupported.feature,
                parser.unsupported.remedy);
    return parser;
}

AstQuery *parse_query(Arena *arena, const Source *source) {
    return parse_part(arena, source, TOKEN_START_QUERY).query;
}

AstExpr *parse_expression(Arena *arena, const Source *source) {
    return parse_part(arena, source, TOKEN_START_EXPRESSION).expr;
}

typedef struct Parsing {
    Arena *arena;
    const Source *source;
    const AstStatement *statement;
} Parsing;

static void parse_in_attempt(void *context) {
    Parsing *parsing = context;
    parsing->statement = parse_statement(parsing->arena, parsing->source);
}

const AstStatement *parse_statement_or_null(Arena *arena, const Source *source, Diagnostic *failure) {
    Parsing parsing = {arena, source, NULL};
    return attempt(parse_in_attempt, &parsing, failure) ? parsing.statement : NULL;
}
