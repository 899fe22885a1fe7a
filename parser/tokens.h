// The state of one parse: the statement as the grammar's tokens, and how far it has been read.
#pragma once

#include "parser/grammar.h"
#include "versions/behaviour.h"

typedef grammar_token_kind_t TokenKind;

typedef struct Token {
    TokenKind kind;   // TOKEN_GRAMMAR_UNDEF stands for an invalid lexeme
    bool may_be_name; // a keyword that is not reserved
    Span span;
    Span hint; // as in Lexeme
} Token;

typedef LIST(Token) TokenList;

struct Parser {
    const Behaviours *behaviours; // NULL accepts what any version does
    TokenList tokens;             // the last is TOKEN_YYEOF or TOKEN_GRAMMAR_UNDEF
    size_t position;
    AstUnsupported unsupported; // the last such syntax that was met, if any
    union {
        AstStatement *statement;
        AstQuery *query;
        AstExpr *expr;
    };
};

TokenList tokens_read(Arena *arena, const Source *source);

// The token `distance` from the current one. Beyond either end it is a TOKEN_YYEOF.
static inline Token parser_peek(const Parser *parser, int distance) {
    size_t index = parser->position + (size_t)distance;
    return index < parser->tokens.count ? parser->tokens.items[index] : (Token){.kind = TOKEN_YYEOF};
}

static inline void parser_require(const Parser *parser, Behaviour feature, Span span) {
    if (parser->behaviours)
        behaviour_require(parser->behaviours, feature, span);
}

// Reports that the current token is not one of those expected.
_Noreturn void syntax_error_fail(Arena *arena, const Parser *parser, const TokenSet *expected);
