#include "values/regex/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "common/diagnostic.h"
#include "values/regex/regex_syntax.h"
#include "values/utf8.h"

enum {
    BYTES_BEFORE_JIT = 8 << 10,
    BYTES_COUNTED_PER_SEARCH = 32, // what a search costs however short its subject is
    BACKTRACKING_STEPS = 50 * 1000 * 1000,
    BACKTRACKING_BYTES = 128 << 20,
    JIT_FIRST_STACK_BYTES = 32 << 10,
};

// A plain text is searched for without PCRE2, and has no `code`.
struct Regex {
    Text source, literal;
    pcre2_code *code;
    size_t group_count;
};

struct RegexMatcher {
    const Regex *regex;
    Text subject;
    size_t *offsets; // the start and end of each group of the last match
    size_t bytes_seen;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_code *jit_code; // a copy, since compiling changes it
    pcre2_jit_stack *jit_stack;
};

static void *require_memory(void *memory) {
    if (!memory)
        fail(ERROR_MEMORY, "out of memory in a regular expression");
    return memory;
}

static void free_code(void *code) {
    pcre2_code_free(code);
}

static _Noreturn void refuse_pattern(Text pattern, int error) {
    char reason[256];
    pcre2_get_error_message(error, (PCRE2_UCHAR *)reason, sizeof reason);
    if (error == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH)
        fail(ERROR_UNSUPPORTED,
             "the regular expression '%.*s' looks behind by a varying length" HINT
             "write each length as an alternative: (?<=ac|bbc) for (?<=(?:a|bb)c)",
             TEXT_ARGS(pattern));
    regex_refuse(pattern, reason);
}

const Regex *regex_compile(Arena *arena, Text pattern, unsigned flags) {
    RegexTranslation translation = regex_translate(arena, pattern, flags);
    Regex *regex = MAKE(arena, Regex, .source = text_copy(arena, pattern), .literal = translation.literal);
    if (regex->literal.data)
        return regex;
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (translation.wants_unicode ? PCRE2_UCP : 0) |
                       (flags & REGEX_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0) |
                       (flags & REGEX_IGNORE_CASE ? PCRE2_CASELESS : 0);
    pcre2_compile_context *context = require_memory(pcre2_compile_context_create(NULL));
    pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    int error;
    size_t error_offset;
    regex->code = pcre2_compile((PCRE2_SPTR)translation.pattern.data, translation.pattern.length, options, &error,
                                &error_offset, context);
    pcre2_compile_context_free(context);
    if (!regex->code)
        refuse_pattern(pattern, error);
    arena_defer(arena, free_code, regex->code);
    uint32_t group_count;
    pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &group_count);
    regex->group_count = group_count;
    return regex;
}

size_t regex_group_count(const Regex *regex) {
    return regex->group_count;
}

size_t regex_group_named(const Regex *regex, Text name) {
    char terminated[256] = {0};
    if (!regex->code || name.length >= sizeof terminated)
        return 0;
    memcpy(terminated, name.data, name.length);
    int group = pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)terminated);
    return group > 0 ? (size_t)group : 0;
}

static void free_matcher(void *resource) {
    RegexMatcher *matcher = resource;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_code_free(matcher->jit_code);
    pcre2_jit_stack_free(matcher->jit_stack);
}

RegexMatcher *regex_matcher(Arena *arena, const Regex *regex) {
    RegexMatcher *matcher = MAKE(arena, RegexMatcher, .regex = regex);
    if (!regex->code) {
        matcher->offsets = NEW_ARRAY(arena, size_t, 2);
        return matcher;
    }
    arena_defer(arena, free_matcher, matcher);
    matcher->data = require_memory(pcre2_match_data_create_from_pattern(regex->code, NULL));
    matcher->offsets = pcre2_get_ovector_pointer(matcher->data);
    matcher->context = require_memory(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(matcher->context, BACKTRACKING_STEPS);
    pcre2_set_heap_limit(matcher->context, BACKTRACKING_BYTES >> 10);
    return matcher;
}

const Regex *regex_of(const RegexMatcher *matcher) {
    return matcher->regex;
}

// Where the system allows no machine code, `jit_stack` stays NULL and the pattern is interpreted.
static void compile_to_machine_code(RegexMatcher *matcher) {
    matcher->jit_code = require_memory(pcre2_code_copy(matcher->regex->code));
    if (pcre2_jit_compile(matcher->jit_code, PCRE2_JIT_COMPLETE) != 0)
        return;
    matcher->jit_stack = require_memory(pcre2_jit_stack_create(JIT_FIRST_STACK_BYTES, BACKTRACKING_BYTES, NULL));
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->jit_stack);
}

static bool find_literal(RegexMatcher *matcher, size_t start) {
    Text literal = matcher->regex->literal;
    size_t found = literal.length ? text_find(text_from(matcher->subject, start), literal) : 0;
    if (found == TEXT_NOT_FOUND)
        return false;
    matcher->offsets[0] = start + found;
    matcher->offsets[1] = start + found + literal.length;
    return true;
}

bool regex_find(RegexMatcher *matcher, Text subject, size_t start) {
    matcher->subject = subject = subject.data ? subject : TEXT("");
    if (!matcher->regex->code)
        return find_literal(matcher, start);
    if (!matcher->jit_code) {
        matcher->bytes_seen += subject.length - start + BYTES_COUNTED_PER_SEARCH;
        if (matcher->bytes_seen > BYTES_BEFORE_JIT)
            compile_to_machine_code(matcher);
    }
    PCRE2_SPTR bytes = (PCRE2_SPTR)subject.data;
    int status =
        matcher->jit_stack
            ? pcre2_jit_match(matcher->jit_code, bytes, subject.length, start, 0, matcher->data, matcher->context)
            : pcre2_match(matcher->regex->code, bytes, subject.length, start, 0, matcher->data, matcher->context);
    if (status < 0 && status != PCRE2_ERROR_NOMATCH)
        fail(ERROR_LIMIT,
             "the regular expression '%.*s' backtracks too much" DETAIL "the text has %zu bytes" HINT
             "avoid a repeat inside a repeat, such as (a+)+, or make it possessive: (a++)+",
             TEXT_ARGS(utf8_prefix(matcher->regex->source, 200)), subject.length);
    // Machine code leaves the offsets of trailing unused groups as they were.
    for (size_t group = (size_t)status; status > 0 && group <= matcher->regex->group_count; group++)
        matcher->offsets[2 * group] = PCRE2_UNSET;
    return status > 0;
}

Text regex_group(const RegexMatcher *matcher, size_t group) {
    size_t start = matcher->offsets[2 * group];
    return start == PCRE2_UNSET ? (Text){0} : text_slice(matcher->subject, start, matcher->offsets[2 * group + 1]);
}

bool regex_find_next(RegexMatcher *matcher) {
    size_t start = matcher->offsets[1];
    if (start == matcher->offsets[0]) {
        if (start == matcher->subject.length)
            return false;
        utf8_decode(matcher->subject, &start);
    }
    return regex_find(matcher, matcher->subject, start);
}
