// Functions that know about letters and words.
#include <ctype.h>
#include <utf8proc.h>

#include "engine/functions/family.h"
#include "engine/functions/pattern_cache.h"
#include "values/letter_case.h"
#include "values/utf16.h"
#include "values/utf8.h"

enum {
    SHARP_S = 0xDF,
    NO_BREAK_SPACE = 0xA0,
    FIGURE_SPACE = 0x2007,
    NARROW_NO_BREAK_SPACE = 0x202F,
};

static int32_t next_character(Text text, size_t *offset) {
    return (int32_t)utf8_decode(text, offset);
}

static void bind_case(Arena *arena, Call *call) {
    (void)arena;
    call->type = type_is_string(call->arguments[0].given) ? call->arguments[0].given : &type_string;
}

static Value within_length(const Type *type, Text text) {
    return value_text(type->kind == TYPE_STRING ? text : utf8_prefix(text, (size_t)type->length));
}

static Value upper(Invocation *invocation, const Value *arguments) {
    return within_length(invocation->call->type, utf8_upper(invocation->arena, arguments[0].text));
}

static Value lower(Invocation *invocation, const Value *arguments) {
    return within_length(invocation->call->type, utf8_lower(invocation->arena, arguments[0].text));
}

static bool ends_word(const Call *call, int32_t character) {
    if (character <= ' ')
        return isspace(character) || character >= '\x1c';
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP && character != NO_BREAK_SPACE &&
           character != FIGURE_SPACE && character != NARROW_NO_BREAK_SPACE &&
           !call_behaves(call, BEHAVIOUR_WORDS_END_AT_ASCII_SPACE);
}

static Value initcap(Invocation *invocation, const Value *arguments) {
    Text text = utf8_lower(invocation->arena, arguments[0].text);
    Buffer out = {.arena = invocation->arena};
    bool starts_word = true;
    for (size_t offset = 0; offset < text.length;) {
        int32_t character = next_character(text, &offset);
        utf8_add(&out, (uint32_t)(starts_word && character != SHARP_S ? utf8proc_totitle(character) : character));
        starts_word = ends_word(invocation->call, character);
    }
    return value_text(buffer_text(&out));
}

static Value soundex(Invocation *invocation, const Value *arguments) {
    static const char sounds[] = "01230120022455012623010202"; // of A to Z
    Text text = utf8_upper(invocation->arena, arguments[0].text), code = text_copy(invocation->arena, TEXT("0000"));
    char *out = (char *)code.data, last_sound = '0';
    size_t length = 0;
    for (size_t offset = 0; offset < text.length && length < code.length;) {
        int32_t letter = next_character(text, &offset);
        if (utf8proc_category(letter) < UTF8PROC_CATEGORY_LU || utf8proc_category(letter) > UTF8PROC_CATEGORY_LO)
            continue;
        if (letter > 'Z')
            return value_null();
        char sound = sounds[letter - 'A'];
        if (length == 0)
            out[length++] = (char)letter;
        else if (letter == 'H' || letter == 'W')
            continue;
        else if (sound != '0' && sound != last_sound)
            out[length++] = sound;
        last_sound = sound;
    }
    return value_text(length ? code : TEXT(""));
}

static Value levenshtein(Invocation *invocation, const Value *arguments) {
    uint16_t *a = NEW_ARRAY(invocation->arena, uint16_t, arguments[0].text.length);
    uint16_t *b = NEW_ARRAY(invocation->arena, uint16_t, arguments[1].text.length);
    size_t a_length = utf16_encode(a, arguments[0].text), b_length = utf16_encode(b, arguments[1].text);
    uint32_t *edits = NEW_ARRAY(invocation->arena, uint32_t, b_length + 1); // from a prefix of a to each prefix of b
    for (size_t j = 0; j <= b_length; j++)
        edits[j] = (uint32_t)j;
    for (size_t i = 0; i < a_length; i++) {
        uint32_t diagonal = edits[0]++;
        for (size_t j = 0; j < b_length; j++) {
            uint32_t by_swap = diagonal + (a[i] != b[j]);
            uint32_t by_gap = (edits[j] < edits[j + 1] ? edits[j] : edits[j + 1]) + 1;
            diagonal = edits[j + 1];
            edits[j + 1] = by_swap < by_gap ? by_swap : by_gap;
        }
    }
    return value_integer(edits[b_length]);
}

// Where Java's BreakIterator ends a sentence, and what it takes for a word. Group 1 is a price or the like, and no
// word.
#define CLOSERS "\\p{Pe}\\p{Pf}\"'"
#define OPENERS "[\\p{Ps}\\p{Pi}\"']"
#define SENTENCE_END                                                     \
    "[!?。！？][!?.。！？" CLOSERS "]*\\s*|\\u2029|[.．][." CLOSERS "]*" \
    "(?:\\s{2,}(?=\\p{L})|\\s+(?=" OPENERS "+\\p{L}|[\\p{L}&&[^\\p{Ll}]]))"
#define LETTERS "[\\p{L}\\p{M}&&[^\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}]]++"
#define NUMBER "\\p{N}++(?:[\"',.]\\p{N}++)*+"
#define WORD_PART "(?:" LETTERS "(?:[\\p{Pd}\\p{Pc}\"'.]" LETTERS ")*+|" NUMBER "(?![%&¢‰]))"
#define WORD                                                                                                         \
    "([\\p{Sc}#.](?=\\p{N}))?(?:" WORD_PART "*+" NUMBER "[%&¢‰]|" WORD_PART "++)|\\p{IsHan}+|[\\p{IsHiragana}ー]+|" \
    "[\\p{IsKatakana}ー]+"

typedef struct Breakers {
    RegexMatcher *sentence_end, *word;
} Breakers;

static void *compile_breakers(Arena *arena, Text language) {
    (void)language;
    return MAKE(arena, Breakers, regex_matcher(arena, regex_compile(arena, TEXT(SENTENCE_END), 0)),
                regex_matcher(arena, regex_compile(arena, TEXT(WORD), 0)));
}

static Value words_of(Arena *arena, RegexMatcher *word, Text sentence) {
    ValueList words = {0};
    for (bool found = regex_find(word, sentence, 0); found; found = regex_find_next(word))
        if (!regex_group(word, 1).data)
            LIST_PUSH(arena, words, value_text(regex_group(word, 0)));
    return value_nested(words.items, words.count);
}

static Value sentences(Invocation *invocation, const Value *arguments) {
    if (arguments[0].is_null)
        return value_null();
    const Breakers *breakers = pattern_cache_get(invocation, 0, TEXT(""), compile_breakers);
    ValueList found = {0};
    for (Text rest = utf8_repair(invocation->arena, arguments[0].text); rest.length;) {
        Text end = regex_find(breakers->sentence_end, rest, 0) ? regex_group(breakers->sentence_end, 0) : rest;
        Text sentence = {rest.data, (size_t)(end.data - rest.data) + end.length};
        LIST_PUSH(invocation->arena, found, words_of(invocation->arena, breakers->word, sentence));
        rest = text_from(rest, sentence.length);
    }
    return value_nested(found.items, found.count);
}

static const Function functions[] = {
    {"initcap", .signature = "text input -> string",
     .help = "Starts each word with a capital and lowers the rest. Only white space parts words.",
     .example = "initcap('ada LOVELACE-king')", .result = "Ada Lovelace-king", .row = initcap},
    {"levenshtein", .signature = "text a, text b -> int",
     .help = "The fewest characters to insert, remove or swap to turn one string into the other.",
     .example = "levenshtein('flaw', 'lawn')", .result = "2", .row = levenshtein},
    {"lower", "lcase", .flags = FUNCTION_IDEMPOTENT, .signature = "primitive input as string -> text",
     .help = "In small letters. A CHAR or VARCHAR keeps its type.", .example = "lower('HiveQL')", .result = "hiveql",
     .bind = bind_case, .row = lower},
    {"sentences", .flags = FUNCTION_SEES_NULLS,
     .signature = "primitive input as string, [primitive language], [primitive country] -> array<array<string>>",
     .help = "The words of each sentence. The language and country make no difference.",
     .example = "sentences('It works. Ship it!')", .result = "[[\"It\",\"works\"],[\"Ship\",\"it\"]]",
     .row = sentences},
    {"soundex", .signature = "text name -> string",
     .help = "A letter and three digits that English names share if they sound alike. NULL for letters outside A to Z.",
     .example = "soundex('Smythe')", .result = "S530", .row = soundex},
    {"upper", "ucase", .flags = FUNCTION_IDEMPOTENT, .signature = "primitive input as string -> text",
     .help = "In capitals. A CHAR or VARCHAR keeps its type.", .example = "upper('straße')", .result = "STRASSE",
     .bind = bind_case, .row = upper},
};

const FunctionFamily string_word_functions = {"Strings: letters and words", functions, COUNT_OF(functions)};
