/* Cuts one statement into lexemes. As in Hive, a word may start with a digit, but not with an underscore. */

%top{
#include "common/diagnostic.h"
#include "lexer/lexeme.h"

#define YY_FATAL_ERROR(message) fail(ERROR_MEMORY, "%s", message)
}

%option reentrant 8bit batch never-interactive nodefault warn
%option noyywrap nounput noyyalloc noyyrealloc noyyfree
%option prefix="scanner_" extra-type="Arena *"

DIGITS  [0-9]+
NUMBER  {DIGITS}("."[0-9]*)?([eE][+-]?{DIGITS})?
QUOTED  '([^'\\]|\\(.|\n))*'|\"([^"\\]|\\(.|\n))*\"

%%

[ \t\r\n\f\v]+                  |
"--"[^\r\n]*                    ;

{NUMBER}                        return LEXEME_NUMBER;
{DIGITS}(?i:[ysl])              |
{NUMBER}(?i:bd|d)               return LEXEME_TYPED_NUMBER;
{DIGITS}(?i:[bkmg])             return LEXEME_BYTE_LENGTH;

[A-Za-z0-9][A-Za-z0-9_]*        |
"$"(?i:elem|key|value)"$"       return LEXEME_WORD;
`([^`\0]|``)+`                  return LEXEME_QUOTED_NAME;

{QUOTED}+                       |
(?i:_utf-?8" "+0x([0-9a-f]{2})+)  return LEXEME_STRING;

"<=>"|"<="|">="|"<>"|"!="|"=="  |
"||"|[-+*/%&|^~!=<>()\[\],.:]   return LEXEME_SYMBOL;

"/*"|"${"[^} \n]*"}"|_[A-Za-z0-9_]*|.   return LEXEME_INVALID;

%%

void *scanner_alloc(yy_size_t size, yyscan_t scanner) {
    return arena_alloc(scanner_get_extra(scanner), size);
}

// Flex grows only the buffers that it fills from a file, and the stack of them.
void *scanner_realloc(void *memory, yy_size_t size, yyscan_t scanner) {
    (void)memory, (void)size, (void)scanner;
    yy_fatal_error("the scanner's buffer cannot grow", scanner);
}

void scanner_free(void *memory, yyscan_t scanner) {
    (void)memory, (void)scanner;
}

// Comments nest, which no pattern can say. False unless a whole one starts at the lexeme just read.
static bool skip_comment(yyscan_t scanner, Span opening, Span *hint) {
    Text rest = text_from(opening.source->text, opening.start);
    size_t length = lexer_comment_length(rest);
    for (size_t i = strlen("/*"); i < length; i++)
        input(scanner);
    if (length && (rest.data[strlen("/*")] == '+' || !lexer_comment_is_balanced(text_slice(rest, 0, length))))
        *hint = (Span){opening.source, opening.start, opening.start + (uint32_t)length};
    return length > 0;
}

LexemeList lexer_scan(Arena *arena, const Source *source) {
    yyscan_t scanner;
    scanner_lex_init_extra(arena, &scanner);
    const char *text = scanner__scan_bytes(source->text.data, (int)source->text.length, scanner)->yy_ch_buf;
    LexemeList lexemes = {0};
    for (Lexeme next = {.span.source = source};;) {
        next.kind = (LexemeKind)scanner_lex(scanner);
        Span span = {source, next.span.end, next.span.end};
        if (next.kind != LEXEME_END) {
            span.start = (uint32_t)(scanner_get_text(scanner) - text);
            span.end = span.start + (uint32_t)scanner_get_leng(scanner);
        }
        if (next.kind == LEXEME_INVALID && skip_comment(scanner, span, &next.hint))
            continue;
        next.span = span;
        LIST_PUSH(arena, lexemes, next);
        if (next.kind == LEXEME_END || next.kind == LEXEME_INVALID)
            return lexemes;
        next.hint = (Span){0};
    }
}
