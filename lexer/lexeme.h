// The scanner's view of a statement: words, literals and symbols. Which words are keywords is the parser's business.
#pragma once

#include "common/buffer.h"
#include "common/source.h"

typedef enum LexemeKind {
    LEXEME_END,
    LEXEME_WORD,
    LEXEME_QUOTED_NAME,
    LEXEME_STRING,
    LEXEME_NUMBER,
    LEXEME_TYPED_NUMBER, // 1L, 1.5BD
    LEXEME_BYTE_LENGTH,  // 100M
    LEXEME_SYMBOL,
    LEXEME_INVALID, // text that is no part of HiveQL: see lexeme_fail
} LexemeKind;

typedef struct Lexeme {
    LexemeKind kind;
    Span span;
    Span hint; // the comment before it that starts with a plus sign or is not balanced, if any
} Lexeme;

typedef LIST(Lexeme) LexemeList;

// All of the source, less its comments and hints. The last lexeme, and no other, is LEXEME_END or LEXEME_INVALID.
LexemeList lexer_scan(Arena *arena, const Source *source);

// Spaces, comments, backticks and the case of words make no difference.
bool lexer_same_spelling(Arena *arena, Span a, Span b);

// Of the block comment that starts the text, with those inside it if they are all closed, and otherwise up to its
// first end. 0 if there is none, or it has no end.
size_t lexer_comment_length(Text text);

// Hive refuses a comment that leaves another open inside it.
bool lexer_comment_is_balanced(Text comment);

// Says what is wrong with a LEXEME_INVALID.
_Noreturn void lexeme_fail(Lexeme lexeme);

// The value of a LEXEME_STRING, by Hive's rules for escapes. A NUL follows it.
Text lexeme_string(Arena *arena, Span span);

// The name that a LEXEME_QUOTED_NAME spells.
const char *lexeme_quoted_name(Arena *arena, Span span);

// The lexeme as it is written, less the backticks around a name.
Text lexeme_text(Lexeme lexeme);

// Any lexeme in lower case, and without backticks: for those who read a statement that may not parse.
const char *lexeme_folded(Arena *arena, Lexeme lexeme);

// The reverse of lexeme_quoted_name: writes a name between backticks, so that it stays one name whatever it holds.
void lexeme_write_name(Buffer *out, const char *name);
