// Java's regular expressions, translated to PCRE2's. A Regex is read-only once compiled, so threads share it; each
// thread matches through a RegexMatcher of its own. Subjects may hold any bytes, but only on valid UTF-8 do the
// interpreter and machine code agree: pass data through utf8_repair, as Java does.
#pragma once

#include "common/buffer.h"

typedef struct Regex Regex;
typedef struct RegexMatcher RegexMatcher;

typedef enum RegexFlag {
    REGEX_WHOLE = 1,         // must match all of the subject, as in Java's `matches`
    REGEX_IGNORE_CASE = 2,   // of ASCII letters
    REGEX_DOT_ALL = 4,       // a dot matches line ends too
    REGEX_WIDE_NEGATION = 8, // the ^ of a class covers nested and intersected classes too, as from Java 9
} RegexFlag;

// Lasts as long as the arena. Fails with ERROR_PATTERN on a pattern that Java refuses.
const Regex *regex_compile(Arena *arena, Text pattern, unsigned flags);

// Not counting group 0, the whole match.
size_t regex_group_count(const Regex *regex);

// The number of the group `(?<name>...)`, or 0 if there is none.
size_t regex_group_named(const Regex *regex, Text name);

// Lasts as long as the arena. Once it has seen enough text to repay the cost, it compiles the pattern to machine code.
RegexMatcher *regex_matcher(Arena *arena, const Regex *regex);

const Regex *regex_of(const RegexMatcher *matcher);

// Looks for the first match that starts at or after the byte `start`. Fails with ERROR_LIMIT on runaway backtracking.
bool regex_find(RegexMatcher *matcher, Text subject, size_t start);

// A group of the last match, as a slice of its subject. `data` is NULL if the group took no part.
Text regex_group(const RegexMatcher *matcher, size_t group);

// Looks for the match after the last one, which may not be the same empty match again.
bool regex_find_next(RegexMatcher *matcher);
