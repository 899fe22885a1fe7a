// One pass over Java's pattern. Whatever the two dialects read differently is spelled out: literals become escapes,
// line ends and word edges become look-arounds, and nested or intersected classes become groups.
#include "values/regex/regex_syntax.h"

#include <ctype.h>

#include "common/diagnostic.h"
#include "common/list.h"
#include "common/string_list.h"
#include "values/number_text.h"
#include "values/regex/regex.h"
#include "values/regex/regex_translator.h"
#include "values/utf16.h"
#include "values/utf8.h"

#define OTHER_LINE_ENDS "\\x{85}\\x{2028}\\x{2029}"
#define LINE_END "(?<!\\r)\\n|[\\r" OTHER_LINE_ENDS "]"
#define WORD "[\\p{L}\\p{Nd}_]"

enum { MAX_NESTING = 200, MAX_SPELLINGS = 100, MAX_SPELLED_LENGTH = 100 };

// The letters of (?idmsuxU), in the order of their bits.
static const char mode_letters[] = "idmsuxU";

static void write_character(Buffer *out, uint32_t character) {
    if (character <= INT8_MAX && isalnum((int)character))
        buffer_add_char(out, (char)character);
    else
        buffer_format(out, "\\x{%X}", character);
}

static void descend(Translator *translator) {
    if (++translator->depth > MAX_NESTING)
        fail(ERROR_LIMIT, "a regular expression nests more than %d levels deep", MAX_NESTING);
}

// Java folds the case of ASCII letters only, unless asked for more.
static bool keeps_case(const Translator *translator, uint32_t character) {
    return character > INT8_MAX && (translator->modes & MODE_IGNORE_CASE) &&
           !(translator->modes & (MODE_UNICODE_CASE | MODE_UNICODE_CLASSES));
}

// A character of a class, and the rest of the range if it starts one.
static void read_range(Translator *translator, uint32_t first, Buffer *out) {
    write_character(out, first);
    if (translator_peek(translator) != '-' || translator_peek_at(translator, 1) == ']' ||
        translator_peek_at(translator, 1) == '[')
        return;
    translator->offset++;
    translator_peek(translator);
    Atom last = translator_read_atom(translator);
    if (last.members || last.character < first)
        regex_refuse(translator->pattern, "a range of characters is out of order");
    buffer_add_char(out, '-');
    write_character(out, last.character);
}

static void read_class_member(Translator *translator, Buffer *members, Buffer *alternatives) {
    Atom first = translator_read_atom(translator);
    if (first.members) {
        buffer_format(first.is_negated ? alternatives : members, first.is_negated ? "|[^%s]" : "%s", first.members);
    } else if (keeps_case(translator, first.character)) {
        buffer_add_string(alternatives, "|(?-i:[");
        read_range(translator, first.character, alternatives);
        buffer_add_string(alternatives, "])");
    } else {
        read_range(translator, first.character, members);
    }
}

static const char *read_class(Translator *translator);

// Reads up to a && or ]. Java 8 applies a class's ^ to its own members only, and not to the classes nested in it.
static const char *read_class_union(Translator *translator, bool is_negated, bool is_first) {
    Buffer members = {.arena = translator->arena}, properties = members, nested = members, out = members;
    for (int c; (c = translator_peek(translator)) != ']' || is_first; is_first = false) {
        if (c == END)
            regex_refuse(translator->pattern, "a [ is not closed");
        if (c == '&' && translator_peek_at(translator, 1) == '&')
            break;
        if (c == '[')
            buffer_format(&nested, "|%s", read_class(translator));
        else
            read_class_member(translator, &members, &properties);
    }
    if (members.length && !properties.length && !nested.length)
        return string_format(translator->arena, is_negated ? "[^%s]" : "[%s]", buffer_string(&members));
    if (members.length)
        buffer_format(&properties, "|[%s]", buffer_string(&members));
    if (properties.length)
        buffer_format(&out, is_negated ? "|(?!%s)(?s:.)" : "|%s", buffer_string(&properties) + 1);
    buffer_add(&out, buffer_text(&nested));
    return out.length ? string_format(translator->arena, "(?>%s)", buffer_string(&out) + 1) : "";
}

static const char *read_class(Translator *translator) {
    descend(translator);
    translator_accept(translator, "[");
    bool is_negated = translator_accept(translator, "^"), negates_all = is_negated && translator->has_wide_negation;
    const char *last = read_class_union(translator, is_negated && !negates_all, true);
    Buffer conditions = {.arena = translator->arena};
    while (translator_accept(translator, "&&")) {
        const char *next = read_class_union(translator, false, false);
        if (*last && *next)
            buffer_format(&conditions, "(?=%s)", last);
        last = *next ? next : last;
    }
    if (!*last)
        regex_refuse(translator->pattern, "a class is empty");
    translator_accept(translator, "]");
    translator->depth--;
    if (conditions.length)
        last = string_format(translator->arena, "(?:%s%s)", buffer_string(&conditions), last);
    return negates_all ? string_format(translator->arena, "(?:(?!%s)(?s:.))", last) : last;
}

static void write_syntax(Translator *translator, const char *syntax) {
    translator->is_plain = false;
    buffer_add_string(&translator->out, syntax);
}

static void translate_atom(Translator *translator) {
    Atom atom = translator_read_atom(translator);
    if (atom.members) {
        write_syntax(translator, string_format(translator->arena, atom.is_negated ? "[^%s]" : "[%s]", atom.members));
        return;
    }
    bool is_exact = keeps_case(translator, atom.character);
    buffer_add_string(&translator->out, is_exact ? "(?-i:" : "");
    write_character(&translator->out, atom.character);
    buffer_add_string(&translator->out, is_exact ? ")" : "");
    utf8_add(&translator->literal, atom.character);
    translator->is_plain &= !utf16_is_high(atom.character) && !utf16_is_low(atom.character);
}

static const char *line_start(unsigned modes) {
    if (!(modes & MODE_MULTILINE))
        return "(?:\\A)";
    return modes & MODE_UNIX_LINES ? "(?:(?<![^\\n])(?!\\z))"
                                   : "(?:(?:\\A|(?<=[\\n" OTHER_LINE_ENDS "])|(?<=\\r)(?!\\n))(?!\\z))";
}

static const char *line_end(unsigned modes) {
    if (modes & MODE_MULTILINE)
        return modes & MODE_UNIX_LINES ? "(?=\\z|\\n)" : "(?=\\z|" LINE_END ")";
    return modes & MODE_UNIX_LINES ? "(?=\\n?\\z)" : "(?=\\z|(?:\\r\\n|" LINE_END ")\\z)";
}

static const char *any_character(unsigned modes) {
    if (modes & MODE_DOT_ALL)
        return "(?s:.)";
    return modes & MODE_UNIX_LINES ? "[^\\n]" : "[^\\n\\r" OTHER_LINE_ENDS "]";
}

// Takes as many digits as name a group. One to a group that has not begun matches nothing.
static const char *read_back_reference(Translator *translator, unsigned group) {
    for (int c; isdigit(c = translator_peek_at(translator, 0)) &&
                group * 10 + (unsigned)(c - '0') <= translator->group_count;) {
        group = group * 10 + (unsigned)(c - '0');
        translator->offset++;
    }
    return group <= translator->group_count ? string_format(translator->arena, "\\g{%u}", group) : "(?!)";
}

static Text read_group_name(Translator *translator) {
    Text name = translator_read_until(translator, '>');
    bool is_valid = name.length > 0 && !is_ascii_digit(name.data[0]);
    for (size_t i = 0; i < name.length; i++)
        is_valid &= isalnum((unsigned char)name.data[i]) != 0;
    if (!is_valid)
        regex_refuse(translator->pattern, "a group's name must be a letter, then letters and digits");
    return name;
}

// The escapes that a class cannot hold. NULL, having read nothing, for any other.
static const char *read_assertion(Translator *translator) {
    static const struct {
        const char *java, *pcre;
    } assertions[] = {
        {"\\b", "(?:(?<=" WORD ")(?!" WORD ")|(?<!" WORD ")(?=" WORD "))"},
        {"\\B", "(?:(?<=" WORD ")(?=" WORD ")|(?<!" WORD ")(?!" WORD "))"},
        {"\\A", "(?:\\A)"},
        {"\\G", "(?:\\G)"},
        {"\\z", "(?:\\z)"},
        {"\\R", "\\R"},
    };
    for (size_t i = 0; i < COUNT_OF(assertions); i++)
        if (translator_accept(translator, assertions[i].java))
            return assertions[i].pcre;
    if (translator_accept(translator, "\\Z"))
        return line_end(translator->modes & MODE_UNIX_LINES);
    if (translator_accept(translator, "\\k<")) {
        Text name = read_group_name(translator);
        return string_format(translator->arena, "\\k<%.*s>", TEXT_ARGS(name));
    }
    int digit = translator_peek_at(translator, 1);
    if (digit < '1' || digit > '9')
        return NULL;
    translator->offset += 2;
    return read_back_reference(translator, (unsigned)(digit - '0'));
}

static void translate_count(Translator *translator) {
    Text count = translator_read_until(translator, '}'), most = count, fewest = text_cut(&most, ',');
    bool is_valid = fewest.length > 1;
    for (size_t i = 1; i < count.length; i++)
        is_valid &= is_ascii_digit(count.data[i]) || i == fewest.length;
    if (!is_valid)
        regex_refuse(translator->pattern, "a { must start a count, such as {2} or {2,5}");
    write_syntax(translator, string_format(translator->arena, "%.*s}", TEXT_ARGS(count)));
}

static void read_modes(Translator *translator) {
    for (bool turns_off = false;; translator->offset++) {
        int c = translator_peek_at(translator, 0);
        const char *letter = c > 0 ? strchr(mode_letters, c) : NULL;
        if (letter) {
            unsigned mode = 1U << (letter - mode_letters);
            translator->modes = turns_off ? translator->modes & ~mode : translator->modes | mode;
        } else if (c == '-' && !turns_off) {
            turns_off = true;
        } else {
            break;
        }
    }
    translator->wants_unicode |= (translator->modes & MODE_UNICODE_CLASSES) != 0;
    write_syntax(translator, translator->modes & MODE_IGNORE_CASE ? "(?i" : "(?-i");
}

// False if it is no group, but only sets modes for the rest of the group around it.
static bool translate_group_start(Translator *translator) {
    static const char *const openers[] = {"(?:", "(?=", "(?!", "(?>", "(?<=", "(?<!"};
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        if (translator_accept(translator, openers[i])) {
            write_syntax(translator, openers[i]);
            return true;
        }
    if (translator_accept(translator, "(?<")) {
        Text name = read_group_name(translator);
        write_syntax(translator, string_format(translator->arena, "(?<%.*s>", TEXT_ARGS(name)));
    } else if (translator_accept(translator, "(?")) {
        read_modes(translator);
        uint32_t closer = translator_read_character(translator);
        if (closer != ':' && closer != ')')
            regex_refuse(translator->pattern, "a (? is followed by something unknown");
        buffer_add_char(&translator->out, (char)closer);
        return closer == ':';
    } else {
        translator_accept(translator, "(");
        if (translator_peek(translator) == '*' || translator_peek(translator) == '?')
            regex_refuse(translator->pattern, "a quantifier has nothing to repeat");
        write_syntax(translator, "(");
    }
    translator->group_count++;
    return true;
}

static void translate_item(Translator *translator);

static bool ends_sequence(Translator *translator) {
    int c = translator_peek(translator);
    return c == END || c == ')';
}

static void translate_sequence(Translator *translator) {
    while (!ends_sequence(translator))
        translate_item(translator);
}

static const char *translated_item(Translator *translator) {
    Buffer outer = translator->out;
    translator->out = (Buffer){.arena = translator->arena};
    translate_item(translator);
    const char *item = buffer_string(&translator->out);
    translator->out = outer;
    return item;
}

// What comes first in a look-behind need only be there as often as its count demands.
static const char *least_count(Arena *arena, const char *count) {
    if (*count == '{')
        return string_format(arena, "{%.*s}", (int)strspn(count + 1, "0123456789"), count + 1);
    return *count == '*' || *count == '?' ? "{0}" : "";
}

// Each of the starts, followed by the next item as often as a `?` or a count after that allows.
static StringList spell_next_item(Translator *translator, StringList starts) {
    Arena *arena = translator->arena;
    unsigned groups = translator->group_count;
    const char *item = translated_item(translator), *count = "";
    int next = translator_peek(translator);
    if (next > 0 && strchr("?*+{", next)) {
        count = translated_item(translator);
        translator_accept(translator, "?");
    }
    if (!*starts.items[0] && translator->group_count == groups)
        count = least_count(arena, count);
    Text after_comma = text_of(*count == '?' ? "{0,1}" : count), before_comma = text_cut(&after_comma, ',');
    int64_t fewest = 0, most = 0;
    bool varies = after_comma.data && number_parse_integer(text_from(before_comma, 1), &fewest) &&
                  number_parse_integer(text_cut(&after_comma, '}'), &most) && fewest < most &&
                  most - fewest < MAX_SPELLINGS / (int64_t)starts.count;
    StringList spellings = {0};
    LIST_EACH (start, starts) {
        for (int64_t times = most; varies && times >= fewest; times--)
            LIST_PUSH(arena, spellings, string_format(arena, "%s%s{%lld}", *start, item, (long long)times));
        if (!varies)
            LIST_PUSH(arena, spellings, string_format(arena, "%s%s%s", *start, item, count));
    }
    return spellings;
}

// PCRE2 wants one length for each alternative, so `a{1,2}` becomes two of them. Groups cannot be written twice.
static void translate_look_behind(Translator *translator) {
    do {
        Translator start = *translator;
        StringList spellings = {0};
        LIST_PUSH(translator->arena, spellings, "");
        while (!ends_sequence(translator) && translator_peek(translator) != '|' &&
               translator->offset - start.offset <= MAX_SPELLED_LENGTH)
            spellings = spell_next_item(translator, spellings);
        if (translator->offset - start.offset > MAX_SPELLED_LENGTH ||
            (spellings.count > 1 && translator->group_count > start.group_count)) {
            *translator = start;
            translate_sequence(translator);
            return;
        }
        for (size_t i = 0; i < spellings.count; i++)
            buffer_format(&translator->out, "%s%s", i ? "|" : "", spellings.items[i]);
        buffer_add_string(&translator->out, translator_peek(translator) == '|' ? "|" : "");
    } while (translator_accept(translator, "|"));
}

static void translate_group(Translator *translator) {
    unsigned outer_modes = translator->modes;
    Text rest = text_from(translator->pattern, translator->offset);
    bool was_behind = translator->is_behind;
    bool looks_behind = text_starts_with(rest, TEXT("(?<=")) || text_starts_with(rest, TEXT("(?<!"));
    if (!translate_group_start(translator))
        return;
    descend(translator);
    translator->is_behind |= looks_behind;
    (looks_behind && !was_behind ? translate_look_behind : translate_sequence)(translator);
    translator->is_behind = was_behind;
    if (!translator_accept(translator, ")"))
        regex_refuse(translator->pattern, "a ( is not closed");
    write_syntax(translator, ")");
    translator->depth--;
    translator->modes = outer_modes;
}

static void translate_item(Translator *translator) {
    int c = translator_peek(translator);
    const char *assertion = c == '\\' ? read_assertion(translator) : NULL;
    if (assertion) {
        write_syntax(translator, assertion);
    } else if (c == '(') {
        translate_group(translator);
    } else if (c == '[') {
        write_syntax(translator, read_class(translator));
    } else if (c == '{') {
        translate_count(translator);
    } else if (c == '^' || c == '$' || c == '.') {
        translator->offset++;
        write_syntax(translator, (c == '^' ? line_start : c == '$' ? line_end : any_character)(translator->modes));
    } else if (c == '|' || c == '*' || c == '+' || c == '?') {
        translator->offset++;
        write_syntax(translator, (char[]){(char)c, '\0'});
    } else {
        translate_atom(translator);
    }
}

RegexTranslation regex_translate(Arena *arena, Text pattern, unsigned flags) {
    Translator translator = {
        .arena = arena,
        .pattern = pattern,
        .modes = (flags & REGEX_IGNORE_CASE ? MODE_IGNORE_CASE : 0U) | (flags & REGEX_DOT_ALL ? MODE_DOT_ALL : 0U),
        .is_plain = !(flags & (REGEX_IGNORE_CASE | REGEX_WHOLE)),
        .has_wide_negation = flags & REGEX_WIDE_NEGATION,
        .out = {.arena = arena},
        .literal = {.arena = arena},
    };
    translate_sequence(&translator);
    if (translator_peek(&translator) != END)
        regex_refuse(pattern, "a ) closes no group");
    return (RegexTranslation){
        .pattern = buffer_text(&translator.out),
        .literal = translator.is_plain ? buffer_text(&translator.literal) : (Text){0},
        .wants_unicode = translator.wants_unicode,
    };
}
