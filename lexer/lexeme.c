// What quoted lexemes mean, and why an invalid one is invalid.
#include "lexer/lexeme.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "common/diagnostic.h"
#include "values/utf16.h"
#include "values/utf8.h"

enum { UNICODE_ESCAPE_LENGTH = 6 };

// The UTF-16 unit of the \uXXXX that starts the text, or -1.
static int unicode_escape(Text text) {
    if (text.length < UNICODE_ESCAPE_LENGTH || !text_starts_with(text, TEXT("\\u")))
        return -1;
    char digits[5] = {0};
    memcpy(digits, text.data + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (int)strtol(digits, NULL, 16) : -1;
}

static size_t add_unicode_escape(Buffer *out, Text text) {
    uint32_t first = (uint32_t)unicode_escape(text);
    uint32_t second = (uint32_t)unicode_escape(text_from(text, UNICODE_ESCAPE_LENGTH));
    bool is_pair = utf16_is_high(first) && utf16_is_low(second);
    utf8_add(out, is_pair ? utf16_join(first, second) : first);
    return is_pair ? 2 * UNICODE_ESCAPE_LENGTH : UNICODE_ESCAPE_LENGTH;
}

static bool is_between(char c, char low, char high) {
    return c >= low && c <= high;
}

// Returns how much of the text, which starts with a backslash, the escape took.
static size_t add_escape(Buffer *out, Text text) {
    const char *c = text.data;
    if (unicode_escape(text) >= 0)
        return add_unicode_escape(out, text);
    if (text.length >= 4 && is_between(c[1], '0', '1') && is_between(c[2], '0', '7') && is_between(c[3], '0', '7')) {
        buffer_add_char(out, (char)((c[1] - '0') * 64 + (c[2] - '0') * 8 + (c[3] - '0')));
        return 4;
    }
    switch (c[1]) {
    case '0': buffer_add_char(out, '\0'); break;
    case 'b': buffer_add_char(out, '\b'); break;
    case 'n': buffer_add_char(out, '\n'); break;
    case 'r': buffer_add_char(out, '\r'); break;
    case 't': buffer_add_char(out, '\t'); break;
    case 'Z': buffer_add_char(out, '\x1a'); break;
    case '%':
    case '_': buffer_add(out, text_slice(text, 0, 2)); break; // kept for LIKE
    default: buffer_add_char(out, c[1]);
    }
    return 2;
}

static Text between_quotes(Span span) {
    return span_text((Span){span.source, span.start + 1, span.end - 1});
}

// _UTF-8 0xE4B8AD
static Text hexadecimal_string(Arena *arena, Text text) {
    Buffer out = {.arena = arena};
    for (size_t i = text_find(text, TEXT(" 0")) + strlen(" 0x"); i < text.length; i += 2)
        buffer_add_char(&out, (char)strtol((char[]){text.data[i], text.data[i + 1], '\0'}, NULL, 16));
    return (Text){buffer_string(&out), out.length};
}

Text lexeme_string(Arena *arena, Span span) {
    if (span_text(span).data[0] == '_')
        return hexadecimal_string(arena, span_text(span));
    Buffer out = {.arena = arena};
    char quote = span_text(span).data[0];
    for (Text rest = between_quotes(span); rest.length;) {
        // A script that was saved with CRLF means what it would with LF.
        if (text_starts_with(rest, TEXT("\r\n")))
            rest = text_from(rest, 1);
        if (rest.data[0] == '\\') {
            rest = text_from(rest, add_escape(&out, rest));
        } else if (rest.data[0] == quote) { // strings that touch are one
            quote = rest.data[1];
            rest = text_from(rest, 2);
        } else {
            buffer_add_char(&out, rest.data[0]);
            rest = text_from(rest, 1);
        }
    }
    return (Text){buffer_string(&out), out.length};
}

const char *lexeme_quoted_name(Arena *arena, Span span) {
    Text quoted = between_quotes(span);
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < quoted.length; i += quoted.data[i] == '`' ? 2 : 1)
        buffer_add_char(&out, quoted.data[i]);
    return buffer_string(&out);
}

Text lexeme_text(Lexeme lexeme) {
    Text text = span_text(lexeme.span);
    return lexeme.kind == LEXEME_QUOTED_NAME ? text_slice(text, 1, text.length - 1) : text;
}

const char *lexeme_folded(Arena *arena, Lexeme lexeme) {
    bool is_quoted = lexeme.kind == LEXEME_QUOTED_NAME;
    return string_lower(arena, is_quoted ? text_of(lexeme_quoted_name(arena, lexeme.span)) : span_text(lexeme.span));
}

void lexeme_write_name(Buffer *out, const char *name) {
    buffer_add_char(out, '`');
    for (; *name; name++)
        buffer_add_repeated(out, *name, *name == '`' ? 2 : 1);
    buffer_add_char(out, '`');
}

// What word processors and input methods put in place of ASCII.
static const struct {
    int code;
    const char *name, *remedy;
} lookalikes[] = {
    {0x00A0, "no-break space", "an ordinary space"},
    {0x2013, "en dash", "-"},
    {0x2014, "em dash", "--"},
    {0x2018, "curly quote", "'"},
    {0x2019, "curly quote", "'"},
    {0x201C, "curly double quote", "\""},
    {0x201D, "curly double quote", "\""},
    {0x200B, "zero-width space", "nothing"},
    {0x2212, "minus sign", "-"},
    {0x3000, "full-width space", "an ordinary space"},
    {0x3001, "ideographic comma", ","},
    {0x3002, "ideographic full stop", "."},
    {0xFEFF, "byte-order mark", "nothing"},
    {0xFF08, "full-width parenthesis", "("},
    {0xFF09, "full-width parenthesis", ")"},
    {0xFF0C, "full-width comma", ","},
    {0xFF1B, "full-width semicolon", ";"},
};

enum { FULL_WIDTH_FIRST = 0xFF01, FULL_WIDTH_LAST = 0xFF5E };

static _Noreturn void fail_character(Span span) {
    Text rest = text_from(span.source->text, span.start);
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)rest.data, (utf8proc_ssize_t)rest.length, &code);
    if (length < 0 || code == 0)
        fail_at(span, ERROR_SYNTAX, "the byte 0x%02X is not UTF-8 text" HINT "save the file as UTF-8",
                (unsigned char)rest.data[0]);
    span.end = span.start + (uint32_t)length;
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
        if (lookalikes[i].code == code)
            fail_at(span, ERROR_SYNTAX, "unexpected %s (U+%04X)" HINT "replace it with %s", lookalikes[i].name, code,
                    lookalikes[i].remedy);
    if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST)
        fail_at(span, ERROR_SYNTAX, "unexpected full-width %.*s (U+%04X)" HINT "replace it with %c",
                TEXT_ARGS(span_text(span)), code, '!' + code - FULL_WIDTH_FIRST);
    utf8proc_category_t category = utf8proc_category(code);
    if (category >= UTF8PROC_CATEGORY_ZS)
        fail_at(span, ERROR_SYNTAX, "unexpected invisible character (U+%04X)" HINT "replace it with an ordinary space",
                code);
    fail_at(span, ERROR_SYNTAX,
            "unexpected character %.*s (U+%04X)" HINT "put text in quotes, and an unusual name in backticks",
            TEXT_ARGS(span_text(span)), code);
}

// 0 if one is left open. Past the first end, the search stops with the statement.
static size_t nested_length(Text text, size_t first_end) {
    size_t depth = 0, length = 0;
    do {
        Text rest = text_from(text, length);
        if (rest.length == 0 || (length >= first_end && rest.data[0] == ';'))
            return 0;
        bool opens = text_starts_with(rest, TEXT("/*")), closes = text_starts_with(rest, TEXT("*/"));
        depth = depth + opens - closes;
        length += opens || closes ? strlen("/*") : 1;
    } while (depth);
    return length;
}

size_t lexer_comment_length(Text text) {
    size_t inside = text_starts_with(text, TEXT("/*")) ? text_find(text_from(text, 2), TEXT("*/")) : TEXT_NOT_FOUND;
    if (inside == TEXT_NOT_FOUND)
        return 0;
    size_t first_end = inside + strlen("/**/"), nested = nested_length(text, first_end);
    return nested ? nested : first_end;
}

bool lexer_comment_is_balanced(Text comment) {
    return nested_length(comment, comment.length) > 0;
}

_Noreturn void lexeme_fail(Lexeme lexeme) {
    Span span = lexeme.span;
    Text text = span_text(span), rest = text_from(span.source->text, span.start);
    if (text_starts_with(rest, TEXT("${")) || text_starts_with(rest, TEXT("$<")) || text_starts_with(rest, TEXT("{{")))
        fail_at(span, ERROR_SYNTAX, "a variable was not filled in" HINT "define it with -d NAME=VALUE");
    switch (text.data[0]) {
    case '\'':
    case '"':
        fail_at(span, ERROR_SYNTAX, "the string is never closed" HINT "end it with %c; inside it, write \\%c",
                text.data[0], text.data[0]);
    case '`': fail_at(span, ERROR_SYNTAX, "the quoted name is empty or never closed" HINT "end it with a backtick");
    case '/': fail_at(span, ERROR_SYNTAX, "the comment is never closed" HINT "end it with */");
    case '#': fail_at(span, ERROR_SYNTAX, "unexpected #" HINT "a comment starts with --");
    case ';': fail_at(span, ERROR_SYNTAX, "unexpected ;" HINT "only one statement can stand here");
    case '_':
        fail_at(span, ERROR_SYNTAX, "a bare name cannot start with an underscore" HINT "write `%.*s`", TEXT_ARGS(text));
    default: fail_character(span);
    }
}

bool lexer_same_spelling(Arena *arena, Span a, Span b) {
    // Most pairs start differently, and need no scanner.
    int a_start = a.end > a.start ? tolower((unsigned char)span_text(a).data[0]) : 0;
    int b_start = b.end > b.start ? tolower((unsigned char)span_text(b).data[0]) : 0;
    if (a_start != b_start && a_start != '`' && b_start != '`')
        return false;
    Arena *scratch = arena_new(arena, NULL);
    LexemeList x = lexer_scan(scratch, &(Source){.text = span_text(a)});
    LexemeList y = lexer_scan(scratch, &(Source){.text = span_text(b)});
    bool is_same = x.count == y.count;
    for (size_t i = 0; is_same && i < x.count; i++)
        is_same = x.items[i].kind == LEXEME_STRING
                      ? text_equal(lexeme_text(x.items[i]), lexeme_text(y.items[i]))
                      : text_equal_folded(lexeme_text(x.items[i]), lexeme_text(y.items[i]));
    arena_free(scratch);
    return is_same;
}
