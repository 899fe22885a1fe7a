#include "parser/hint.h"

#include "common/word_set.h"

// Moves past the next lexeme if it is this symbol.
static bool take(const Lexeme **next, Text symbol) {
    bool is_there = (*next)->kind == LEXEME_SYMBOL && text_equal(span_text((*next)->span), symbol);
    *next += is_there;
    return is_there;
}

static bool take_arguments(const Lexeme **next) {
    do {
        LexemeKind kind = (*next)->kind;
        if (kind != LEXEME_WORD && kind != LEXEME_QUOTED_NAME && kind != LEXEME_NUMBER)
            return false;
        ++*next;
    } while (take(next, TEXT(",")));
    return take(next, TEXT(")"));
}

static bool is_hives(Arena *arena, Span hint) {
    Text text = span_text(hint), inside = text_slice(text, strlen("/*+"), text.length - strlen("*/"));
    const Lexeme *next = lexer_scan(arena, source_new(arena, "", inside)).items;
    do {
        if (!word_set_has("mapjoin streamtable semi pkfk_join", text_of(lexeme_folded(arena, *next))))
            return false;
        next++;
        if (take(&next, TEXT("(")) && !take_arguments(&next))
            return false;
    } while (take(&next, TEXT(",")));
    return next->kind == LEXEME_END;
}

void hint_check(Arena *arena, const Parser *parser) {
    Span hint = parser_peek(parser, 0).hint;
    if (!hint.source || !parser->behaviours)
        return;
    if (!lexer_comment_is_balanced(span_text(hint)))
        parser_require(parser, BEHAVIOUR_UNBALANCED_COMMENTS, hint);
    else if (parser_peek(parser, -1).kind != TOKEN_SELECT || !is_hives(arena, hint))
        parser_require(parser, BEHAVIOUR_FOREIGN_HINTS, hint);
}
