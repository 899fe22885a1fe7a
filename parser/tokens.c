// From the scanner's lexemes to the grammar's tokens.
#include "parser/tokens.h"

#include "lexer/keywords.h"

static Token word_token(Span span) {
    static const Token keywords[] = {
#define KEYWORD(word) {.kind = TOKEN_##word, .may_be_name = true},
#define RESERVED(word) {.kind = TOKEN_##word},
#include "lexer/keywords.def"
    };
    int index = keyword_find(span_text(span));
    Token token = index < 0 ? (Token){.kind = TOKEN_IDENTIFIER} : keywords[index];
    token.span = span;
    return token;
}

static TokenKind symbol_kind(Text text) {
    static const struct {
        char spelling[4];
        TokenKind kind;
    } symbols[] = {
        {",", TOKEN_COMMA},        {"(", TOKEN_OPEN},          {")", TOKEN_CLOSE},        {".", TOKEN_DOT},
        {"=", TOKEN_EQUAL},        {"==", TOKEN_EQUAL},        {"<>", TOKEN_NOT_EQUAL},   {"!=", TOKEN_NOT_EQUAL},
        {"<", TOKEN_BELOW},        {"<=", TOKEN_AT_MOST},      {">", TOKEN_ABOVE},        {">=", TOKEN_AT_LEAST},
        {"+", TOKEN_PLUS},         {"-", TOKEN_DASH},          {"*", TOKEN_STAR},         {"/", TOKEN_SLASH},
        {"%", TOKEN_MODULO},       {"&", TOKEN_AMPERSAND},     {"|", TOKEN_BAR},          {"||", TOKEN_BARS},
        {"^", TOKEN_CARET},        {"~", TOKEN_TILDE},         {"!", TOKEN_NOT},          {":", TOKEN_COLON},
        {"[", TOKEN_OPEN_BRACKET}, {"]", TOKEN_CLOSE_BRACKET}, {"<=>", TOKEN_SAFE_EQUAL},
    };
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (text_equal(text, text_of(symbols[i].spelling)))
            return symbols[i].kind;
    return TOKEN_GRAMMAR_UNDEF;
}

static Token token_of(Lexeme lexeme) {
    Token token = {.span = lexeme.span};
    switch (lexeme.kind) {
    case LEXEME_WORD: return word_token(lexeme.span);
    case LEXEME_END: token.kind = TOKEN_YYEOF; break;
    case LEXEME_QUOTED_NAME: token.kind = TOKEN_IDENTIFIER; break;
    case LEXEME_STRING: token.kind = TOKEN_STRING_LITERAL; break;
    case LEXEME_NUMBER: token.kind = TOKEN_NUMBER; break;
    case LEXEME_TYPED_NUMBER: token.kind = TOKEN_TYPED_NUMBER; break;
    case LEXEME_BYTE_LENGTH: token.kind = TOKEN_BYTE_LENGTH; break;
    case LEXEME_SYMBOL: token.kind = symbol_kind(span_text(lexeme.span)); break;
    case LEXEME_INVALID: token.kind = TOKEN_GRAMMAR_UNDEF; break;
    }
    return token;
}

// Makes one token of a phrase that the list ends with.
static void join_phrase(TokenList *tokens) {
    static const struct {
        TokenKind whole;
        size_t length;
        TokenKind parts[3];
    } phrases[] = {
        {TOKEN_IS_DISTINCT, 2, {TOKEN_IS, TOKEN_DISTINCT}},
        {TOKEN_IS_NOT_DISTINCT, 3, {TOKEN_IS, TOKEN_NOT, TOKEN_DISTINCT}},
        {TOKEN_STORED_AS_DIRECTORIES, 3, {TOKEN_STORED, TOKEN_AS, TOKEN_DIRECTORIES}},
        {TOKEN_COMMA_LATERAL, 2, {TOKEN_COMMA, TOKEN_LATERAL}},
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        size_t length = phrases[i].length, matched = 0;
        if (tokens->count < length)
            continue;
        Token *first = &tokens->items[tokens->count - length];
        while (matched < length && first[matched].kind == phrases[i].parts[matched])
            matched++;
        if (matched == length) {
            *first = (Token){.kind = phrases[i].whole, .span = span_join(first->span, LIST_LAST(*tokens).span)};
            tokens->count -= length - 1;
        }
    }
}

// In DESCRIBE FUNCTION, any operator or keyword is the name of a function.
static void name_described_function(TokenList tokens) {
    Token *token = tokens.items;
    if (tokens.count < 4 || (token[0].kind != TOKEN_DESCRIBE && token[0].kind != TOKEN_DESC) ||
        token[1].kind != TOKEN_FUNCTION)
        return;
    Token *name = &token[token[2].kind == TOKEN_EXTENDED ? 3 : 2];
    if (name->kind != TOKEN_STRING_LITERAL && name->kind != TOKEN_YYEOF && name->kind != TOKEN_GRAMMAR_UNDEF)
        *name = (Token){.kind = TOKEN_IDENTIFIER, .span = name->span};
}

TokenList tokens_read(Arena *arena, const Source *source) {
    LexemeList lexemes = lexer_scan(arena, source);
    TokenList tokens = {0};
    LIST_EACH (lexeme, lexemes) {
        LIST_PUSH(arena, tokens, token_of(*lexeme));
        LIST_LAST(tokens).hint = lexeme->hint;
        join_phrase(&tokens);
    }
    name_described_function(tokens);
    return tokens;
}
