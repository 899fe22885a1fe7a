// The functions that take a regular expression.
#include "common/text_map.h"
#include "engine/functions/family.h"
#include "engine/functions/map_order.h"
#include "engine/functions/pattern_cache.h"
#include "values/number_text.h"
#include "values/utf16.h"
#include "values/utf8.h"

// As in Java, a bad byte is a character that patterns can match.
static Text subject_of(const Invocation *invocation, const Value *arguments) {
    return utf8_repair(invocation->arena, arguments[0].text);
}

static void bind_rlike(Arena *arena, Call *call) {
    // Hive refuses a bad constant pattern even if no row reaches it.
    const Value *pattern = call->arguments[1].constant;
    if (pattern && !pattern->is_null)
        regex_compile(arena, pattern->text, 0);
}

static Value rlike(Invocation *invocation, const Value *arguments) {
    return value_boolean(
        arguments[1].text.length > 0 &&
        regex_find(pattern_cache_regex(invocation, 1, arguments[1].text), subject_of(invocation, arguments), 0));
}

static Text checked_group(const Invocation *invocation, const RegexMatcher *matcher, int64_t group) {
    size_t count = regex_group_count(regex_of(matcher));
    if (group < 0 || (uint64_t)group > count)
        fail_at(invocation->call->span, ERROR_PATTERN,
                "the regular expression has no group %lld" DETAIL "it has %zu in parentheses" HINT
                "group 0 is the whole match",
                (long long)group, count);
    return regex_group(matcher, (size_t)group);
}

static Value regexp_extract(Invocation *invocation, const Value *arguments) {
    RegexMatcher *matcher = pattern_cache_regex(invocation, 1, arguments[1].text);
    if (!regex_find(matcher, subject_of(invocation, arguments), 0))
        return value_text(TEXT(""));
    Text group = checked_group(invocation, matcher, invocation->call->argument_count > 2 ? arguments[2].integer : 1);
    return group.data ? value_text(group) : value_null();
}

static _Noreturn void refuse_replacement(const Invocation *invocation, const char *reason) {
    fail_at(invocation->call->span, ERROR_PATTERN,
            "the replacement %s" HINT
            "in the SQL string, write '\\\\$' for a dollar sign and '\\\\\\\\' for a backslash",
            reason);
}

// Takes the `1` or `{name}` that follows a $. Of several digits it takes as many as name a group.
static int64_t take_group_reference(const Invocation *invocation, const Regex *regex, Text *rest) {
    if (text_starts_with(*rest, TEXT("{"))) {
        size_t group = regex_group_named(regex, text_from(text_cut(rest, '}'), 1));
        if (group == 0 || !rest->data)
            refuse_replacement(invocation, "names a group that the regular expression lacks");
        return (int64_t)group;
    }
    size_t group = 0, length = 0;
    for (; length < rest->length && is_ascii_digit(rest->data[length]); length++) {
        size_t longer = group * 10 + (size_t)(rest->data[length] - '0');
        if (length > 0 && longer > regex_group_count(regex))
            break;
        group = longer;
    }
    if (length == 0)
        refuse_replacement(invocation, "has a $ with no group after it");
    *rest = text_from(*rest, length);
    return (int64_t)group;
}

static void add_replacement(const Invocation *invocation, Buffer *out, const RegexMatcher *matcher, Text rest) {
    while (rest.length) {
        char c = rest.data[0];
        rest = text_from(rest, 1);
        if (c == '$') {
            buffer_add(out,
                       checked_group(invocation, matcher, take_group_reference(invocation, regex_of(matcher), &rest)));
            function_check_result_size(invocation->call, out->length, 1);
        } else if (c != '\\') {
            buffer_add_char(out, c);
        } else if (rest.length) {
            buffer_add_char(out, rest.data[0]);
            rest = text_from(rest, 1);
        } else {
            refuse_replacement(invocation, "ends in a backslash");
        }
    }
    function_check_result_size(invocation->call, out->length, 1);
}

// Removes the last match from `rest`, with what precedes it, and returns the latter.
static Text take_before_match(Text *rest, const RegexMatcher *matcher) {
    Text match = regex_group(matcher, 0);
    if (rest->length == 0)
        return TEXT("");
    Text before = {rest->data, (size_t)(match.data - rest->data)};
    *rest = text_from(*rest, before.length + match.length);
    return before;
}

// Java steps on from an empty match by half of an emoji, and so may find the next between the halves.
static bool cuts_pairs(RegexMatcher *matcher, Text text) {
    Text halves = TEXT("\uFFFD\uFFFD");
    size_t middle = halves.length / 2;
    if (utf8_is_ascii(text) || utf16_length(text) == utf8_length(text) || !regex_find(matcher, halves, middle))
        return false;
    Text match = regex_group(matcher, 0);
    return match.data == halves.data + middle && match.length == 0;
}

// For the last match.
static bool is_replacement_empty(const Invocation *invocation, const RegexMatcher *matcher, Text replacement) {
    Buffer out = {.arena = invocation->arena};
    add_replacement(invocation, &out, matcher, replacement);
    return out.length == 0;
}

static Value regexp_replace(Invocation *invocation, const Value *arguments) {
    RegexMatcher *matcher = pattern_cache_regex(invocation, 1, arguments[1].text);
    Text rest = subject_of(invocation, arguments);
    if (cuts_pairs(matcher, rest) && !is_replacement_empty(invocation, matcher, arguments[2].text))
        rest = utf16_cut_pairs(invocation->arena, rest);
    if (!regex_find(matcher, rest, 0))
        return value_text(rest);
    Buffer out = {.arena = invocation->arena};
    do {
        buffer_add(&out, take_before_match(&rest, matcher));
        add_replacement(invocation, &out, matcher, arguments[2].text);
    } while (regex_find_next(matcher));
    buffer_add(&out, rest);
    return value_text(buffer_text(&out));
}

// As in Java, an empty match at the very start does not cut.
static bool find_first_cut(RegexMatcher *matcher, Text text) {
    if (text.length == 0 || !regex_find(matcher, text, 0))
        return false;
    Text match = regex_group(matcher, 0);
    return match.data != text.data || match.length > 0 || regex_find_next(matcher);
}

static ValueList cut_at_matches(Invocation *invocation, RegexMatcher *matcher, Text rest) {
    if (cuts_pairs(matcher, rest))
        rest = utf16_cut_pairs(invocation->arena, rest);
    ValueList pieces = {0};
    for (bool found = find_first_cut(matcher, rest); found; found = regex_find_next(matcher)) {
        function_check_result_size(invocation->call, pieces.count, sizeof(Value));
        LIST_PUSH(invocation->arena, pieces, value_text(take_before_match(&rest, matcher)));
    }
    LIST_PUSH(invocation->arena, pieces, value_text(rest));
    return pieces;
}

static Value split(Invocation *invocation, const Value *arguments) {
    ValueList pieces = cut_at_matches(invocation, pattern_cache_regex(invocation, 1, arguments[1].text),
                                      subject_of(invocation, arguments));
    return value_nested(pieces.items, pieces.count);
}

typedef struct Separators {
    RegexMatcher *entry, *key;
} Separators;

static void *compile_default_separators(Arena *arena, Text unused) {
    (void)unused;
    return MAKE(arena, Separators, regex_matcher(arena, regex_compile(arena, TEXT(","), 0)),
                regex_matcher(arena, regex_compile(arena, TEXT(":"), 0)));
}

static Separators map_separators(Invocation *invocation, const Value *arguments) {
    Separators separators = *(Separators *)pattern_cache_get(invocation, 0, TEXT(""), compile_default_separators);
    if (invocation->call->argument_count > 1 && !arguments[1].is_null)
        separators.entry = pattern_cache_regex(invocation, 1, arguments[1].text);
    if (invocation->call->argument_count > 2 && !arguments[2].is_null)
        separators.key = pattern_cache_regex(invocation, 2, arguments[2].text);
    return separators;
}

static bool has_only_constants(const Call *call) {
    for (size_t i = 0; i < call->argument_count; i++)
        if (!call->arguments[i].constant)
            return false;
    return true;
}

static Value str_to_map(Invocation *invocation, const Value *arguments) {
    if (arguments[0].is_null)
        return value_nested(NULL, 0);
    Separators separators = map_separators(invocation, arguments);
    ValueList entries = cut_at_matches(invocation, separators.entry, subject_of(invocation, arguments));
    while (arguments[0].text.length && entries.count && LIST_LAST(entries).text.length == 0)
        entries.count--;
    Value *items = NEW_ARRAY(invocation->arena, Value, 2 * entries.count);
    size_t count = 0;
    TextMap places = {0}; // a key's value among the items
    LIST_EACH (entry, entries) {
        Text rest = entry->text;
        bool has_value = find_first_cut(separators.key, rest);
        Text key = has_value ? take_before_match(&rest, separators.key) : rest;
        TextMapEntry *place = text_map_entry(invocation->arena, &places, key);
        if (!place->value) {
            items[count++] = value_text(key);
            place->value = &items[count++];
        }
        *(Value *)place->value = has_value ? value_text(rest) : value_null();
    }
    Value map = value_nested(items, count);
    return has_only_constants(invocation->call) ? map_order_of_copy(invocation->call, invocation->arena, map) : map;
}

static const Function functions[] = {
    {"regexp_extract", .flags = FUNCTION_GIVES_RAW_VALUE, .takes_apart = TAKES_GROUP, .pattern = PATTERN_REGEX,
     .signature = "string input, string pattern, [int group] -> string",
     .help =
         "A group of the first match: group 1 unless another is given, and group 0 is the whole match. With no match "
         "it is an empty string.",
     .example = "regexp_extract('order-42', '([a-z]+)-(\\\\d+)', 2)", .result = "42", .row = regexp_extract},
    {"regexp_replace", .pattern = PATTERN_REGEX,
     .signature = "string input, string pattern, string replacement -> string",
     .help =
         "Replaces every match. In the replacement, `$1` is a group, and a backslash makes the next character plain.",
     .example = "regexp_replace('Lee, Ann', '(\\\\w+), (\\\\w+)', '$2 $1')", .result = "Ann Lee",
     .row = regexp_replace},
    {"rlike", "regexp", .pattern = PATTERN_REGEX, .signature = "text input, text pattern -> boolean",
     .help = "`input RLIKE pattern`: whether the pattern, in Java's syntax, matches anywhere. A SQL string needs each "
             "backslash twice. An empty pattern matches nothing.",
     .example = "'order-42' rlike '\\\\d+$'", .result = "true", .bind = bind_rlike, .row = rlike},
    {"split", .takes_apart = TAKES_PIECES, .pattern = PATTERN_REGEX,
     .signature = "primitive input as string, primitive pattern as string -> array<string>",
     .help = "The pieces between the matches of a regular expression, empty ones included.",
     .example = "split('a|b|', '\\\\|')", .result = "[\"a\",\"b\",\"\"]", .row = split},
    {"str_to_map", .takes_apart = TAKES_PAIRS, .flags = FUNCTION_SEES_NULLS,
     .signature = "text input, [text entry_pattern], [text key_pattern] -> map<string,string>",
     .help = "Cuts the text into entries at commas, and each entry at its first colon; or at the matches of the given "
             "regular expressions. The last of equal keys wins.",
     .example = "str_to_map('a=1&b=2', '&', '=')", .result = "{\"a\":\"1\",\"b\":\"2\"}", .row = str_to_map},
};

const FunctionFamily string_regexp_functions = {"Strings: regular expressions", functions, COUNT_OF(functions)};
