// The state of a translation, and the steps that read the characters and escapes of Java's pattern.
// Private to regex_syntax.c.
#pragma once

#include "common/buffer.h"

// The modes of (?idmsuxU), in that order.
typedef enum Mode {
    MODE_IGNORE_CASE = 1,
    MODE_UNIX_LINES = 2,
    MODE_MULTILINE = 4,
    MODE_DOT_ALL = 8,
    MODE_UNICODE_CASE = 16,
    MODE_COMMENTS = 32,
    MODE_UNICODE_CLASSES = 64,
} Mode;

enum { END = -1 };

typedef struct Translator {
    Arena *arena;
    Text pattern;
    size_t offset, depth;
    unsigned modes, group_count;
    bool is_quoting; // between \Q and \E
    bool is_behind;  // inside a look-behind
    bool is_plain, wants_unicode, has_wide_negation;
    Buffer out, literal;
} Translator;

// One character, or else the members of a class such as \d.
typedef struct Atom {
    uint32_t character;
    const char *members;
    bool is_negated;
} Atom;

// The byte that lies `ahead` of the place, or END.
int translator_peek_at(const Translator *translator, size_t ahead);

// Passes quoting marks, and under (?x) blanks and comments. Returns the next byte; 0 if it is quoted.
int translator_peek(Translator *translator);

// Steps past `expected`, if it comes next.
bool translator_accept(Translator *translator, const char *expected);

// These three fail if the pattern ends first. The closer is read, but is no part of the result.
uint32_t translator_read_character(Translator *translator);
Text translator_read_until(Translator *translator, char closer);
Atom translator_read_atom(Translator *translator);
