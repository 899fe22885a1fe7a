// Measuring, searching and cutting strings. Most count characters; substr counts as Java does, in UTF-16 units.
#include "engine/functions/family.h"
#include "engine/state/environment.h"
#include "values/utf16.h"
#include "values/utf8.h"

static Value count_bytes(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer((int64_t)arguments[0].text.length);
}

static Value count_characters(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer((int64_t)utf8_length(arguments[0].text));
}

static void bind_length(Arena *arena, Call *call) {
    (void)arena;
    if (call->arguments[0].type->kind == TYPE_BINARY)
        call->row = count_bytes;
}

static Value first_byte(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer(arguments[0].text.length ? (int8_t)arguments[0].text.data[0] : 0);
}

// Hive measures the buffer that holds a column's bytes, or fails.
static void bind_octet_length(Arena *arena, Call *call) {
    (void)arena;
    if (call->arguments[0].is_column && call->arguments[0].given->kind == TYPE_BINARY)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_OCTET_LENGTH_OF_BINARY, call->span);
}

static void bind_substr(Arena *arena, Call *call) {
    (void)arena;
    bool has_small = false;
    for (size_t i = 1; i < call->argument_count; i++) {
        TypeKind kind = call->arguments[i].given->kind;
        if (kind != TYPE_VOID && kind != TYPE_TINYINT && kind != TYPE_SMALLINT)
            return;
        has_small |= kind != TYPE_VOID;
    }
    if (has_small)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_SUBSTR_OF_SMALL_INTEGERS, call->span);
}

static Value substr(Invocation *invocation, const Value *arguments) {
    Text text = arguments[0].text;
    bool counts_bytes = invocation->call->type->kind == TYPE_BINARY || utf8_is_ascii(text);
    int64_t size = (int64_t)(counts_bytes ? text.length : utf16_length(text)), position = arguments[1].integer;
    int64_t length = invocation->call->argument_count > 2 ? arguments[2].integer : size;
    if (position != (int32_t)position || length != (int32_t)length)
        return value_null();
    int64_t start = position < 0 ? size + position : position - (position > 0);
    if (length <= 0 || start < 0 || start >= size)
        return value_text(TEXT(""));
    size_t end = (size_t)(length < size - start ? start + length : size);
    return value_text(counts_bytes ? text_slice(text, (size_t)start, end)
                                   : utf16_slice(invocation->arena, text, (size_t)start, end));
}

static Text before_occurrence(Text text, Text delimiter, int64_t count) {
    for (size_t start = 0;; start++) {
        size_t found = text_find(text_from(text, start), delimiter);
        if (found == TEXT_NOT_FOUND)
            return text;
        start += found;
        if (--count == 0)
            return text_slice(text, 0, start);
    }
}

// Hive drops just the first character of the delimiter.
static Text after_occurrence_from_end(Text text, Text delimiter, int64_t count) {
    for (size_t start = text.length; start-- > 0;)
        if (text_starts_with(text_from(text, start), delimiter) && --count == 0)
            return text_from(text, start + utf8_offset(delimiter, 1));
    return text;
}

// A constant CHAR keeps its padding, as it does in a cast to BINARY.
static void bind_substring_index(Arena *arena, Call *call) {
    (void)arena;
    Argument *delimiter = &call->arguments[1];
    if (delimiter->constant && delimiter->given->kind == TYPE_CHAR)
        delimiter->type = &type_binary;
}

static Value substring_index(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    // Hive looks at each argument only if those before it have not decided.
    for (size_t i = 0; i < 3; i++) {
        if (arguments[i].is_null)
            return value_null();
        if (i < 2 ? arguments[i].text.length == 0 : arguments[i].integer == 0)
            return value_text(TEXT(""));
    }
    Text text = arguments[0].text, delimiter = arguments[1].text;
    int64_t count = arguments[2].integer;
    return value_text(count > 0 ? before_occurrence(text, delimiter, count)
                                : after_occurrence_from_end(text, delimiter, -count));
}

static void bind_trim(Arena *arena, Call *call) {
    (void)arena;
    if (call->argument_count > 1)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_TRIM_FROM, call->span);
}

static Text trimmed_characters(const Invocation *invocation, const Value *arguments) {
    return invocation->call->argument_count > 1 ? arguments[1].text : TEXT(" ");
}

static bool is_among(Text character, Text characters) {
    return characters.length == 1 ? text_equal(character, characters)
                                  : text_find(characters, character) != TEXT_NOT_FOUND;
}

static Text trim_start(Text text, Text characters) {
    for (Text first; text.length && is_among(first = utf8_prefix(text, 1), characters);)
        text = text_from(text, first.length);
    return text;
}

// Of text that is not empty.
static Text last_character(Text text) {
    size_t start = text.length - 1;
    while (start > 0 && utf8_is_continuation(text.data[start]))
        start--;
    return text_from(text, start);
}

static Text trim_end(Text text, Text characters) {
    for (Text last; text.length && is_among(last = last_character(text), characters);)
        text.length -= last.length;
    return text;
}

static Value ltrim(Invocation *invocation, const Value *arguments) {
    return value_text(trim_start(arguments[0].text, trimmed_characters(invocation, arguments)));
}

static Value rtrim(Invocation *invocation, const Value *arguments) {
    return value_text(trim_end(arguments[0].text, trimmed_characters(invocation, arguments)));
}

static Value trim(Invocation *invocation, const Value *arguments) {
    Text characters = trimmed_characters(invocation, arguments);
    return value_text(trim_end(trim_start(arguments[0].text, characters), characters));
}

static Value reverse(Invocation *invocation, const Value *arguments) {
    Text rest = arguments[0].text;
    char *out = arena_alloc(invocation->arena, rest.length);
    for (char *at = out; rest.length;) {
        Text last = last_character(rest);
        at = mempcpy(at, last.data, last.length);
        rest.length -= last.length;
    }
    return value_text((Text){out, arguments[0].text.length});
}

// Positions count from 1, and 0 is nowhere.
static int64_t position_of(Text part, Text text, int64_t start) {
    if (part.length == 0) // here Hive measures the text in bytes
        return start >= 1 && (uint64_t)start - 1 <= text.length;
    if (start < 1 || (start > 1 && (uint64_t)start - 1 > utf8_length(text)))
        return 0;
    Text rest = start > 1 ? text_from(text, utf8_offset(text, (size_t)start - 1)) : text;
    size_t found = text_find(rest, part);
    return found == TEXT_NOT_FOUND ? 0 : start + (int64_t)utf8_length(text_slice(rest, 0, found));
}

// In UTF-16 units. A negative start counts from the end, and searches backwards.
static int64_t occurrence_of(Arena *arena, Text part, Text text, int64_t start, int64_t occurrence) {
    uint16_t *units = NEW_ARRAY(arena, uint16_t, text.length), *sought = NEW_ARRAY(arena, uint16_t, part.length);
    int64_t size = (int64_t)utf16_encode(units, text), length = (int64_t)utf16_encode(sought, part);
    for (int64_t at = start < 0 ? size + start : start - 1; at >= 0 && at < size; at += start < 0 ? -1 : 1)
        if (at + length <= size && memcmp(units + at, sought, (size_t)length * sizeof *units) == 0 && --occurrence == 0)
            return at + 1;
    return 0;
}

static void bind_instr(Arena *arena, Call *call) {
    (void)arena;
    if (call->argument_count > 2)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_INSTR_WITH_START, call->span);
}

static Value instr(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    Text text = arguments[0].text, part = arguments[1].text;
    if (call->argument_count > 2) {
        int64_t occurrence = call->argument_count > 3 ? arguments[3].integer : 1;
        if (occurrence < 1)
            fail_at(call->span, ERROR_ARGUMENT_VALUE, "instr counts occurrences from 1");
        // Hive looks for a start of 0 only where it is no constant.
        int64_t start = arguments[2].integer == 0 && call->arguments[2].constant ? -1 : arguments[2].integer;
        return value_integer(occurrence_of(invocation->arena, part, text, start, occurrence));
    }
    int64_t position = position_of(part, text, 1);
    if (position == 0 || (text.length > 0 && utf8_is_ascii(text)))
        return value_integer(position);
    int64_t in_units = occurrence_of(invocation->arena, part, text, 1, 1);
    return value_integer(in_units != position && call_behaves(call, BEHAVIOUR_INSTR_COUNTS_AS_JAVA) ? in_units
                                                                                                    : position);
}

static Value locate(Invocation *invocation, const Value *arguments) {
    if (arguments[0].is_null || arguments[1].is_null)
        return value_null();
    Value start = invocation->call->argument_count > 2 ? arguments[2] : value_integer(1);
    return value_integer(start.is_null ? 0 : position_of(arguments[0].text, arguments[1].text, start.integer));
}

static Value find_in_set(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    Text rest = arguments[1].text.length ? arguments[1].text : TEXT("");
    for (int64_t position = 1; rest.data; position++)
        if (text_equal(text_cut(&rest, ','), arguments[0].text))
            return value_integer(position);
    return value_integer(0);
}

#define TRIM_SIGNATURE "text input as string, [text characters as string] -> string"

static const Function functions[] = {
    {"ascii", .signature = "string input -> int",
     .help = "The first byte as a signed number, or 0 for an empty string.", .example = "ascii('A')", .result = "65",
     .row = first_byte},
    {"character_length", "char_length", .signature = "text|binary input -> int",
     .help = "The number of characters. A binary is read as UTF-8.", .example = "character_length('café')",
     .result = "4", .row = count_characters},
    {"find_in_set", .takes_apart = TAKES_LIST_MEMBER, .signature = "string item, string list -> int",
     .help = "The position of the item in a comma-separated list, from 1; or 0.",
     .example = "find_in_set('b', 'a,b,c')", .result = "2", .row = find_in_set},
    {"instr", .signature = "primitive input as string, primitive part as string, [int start], [int occurrence] -> int",
     .help = "Where the part first occurs, from 1; or 0. A negative start searches backwards from the end.",
     .example = "instr('banana', 'na')", .result = "3", .bind = bind_instr, .row = instr},
    {"length", .signature = "text|binary input -> int",
     .help = "The number of characters in a string, or of bytes in a binary.", .example = "length('café')",
     .result = "4", .bind = bind_length, .row = count_characters},
    {"locate", "position", .flags = FUNCTION_SEES_NULLS,
     .signature = "primitive part as string, primitive input as string, [primitive start as int] -> int",
     .help = "Where the part first occurs at or after the start, from 1; or 0.", .example = "locate('na', 'banana', 4)",
     .result = "5", .row = locate},
    {"ltrim", .signature = TRIM_SIGNATURE, .help = "Removes spaces, or any of the given characters, from the start.",
     .example = "ltrim('0042', '0')", .result = "42", .bind = bind_trim, .row = ltrim},
    {"octet_length", .signature = "text|binary input -> int", .help = "The number of bytes.",
     .example = "octet_length('café')", .result = "5", .bind = bind_octet_length, .row = count_bytes},
    {"reverse", .signature = "string input -> string", .help = "The characters in the opposite order.",
     .example = "reverse('stressed')", .result = "desserts", .row = reverse},
    {"rtrim", .signature = TRIM_SIGNATURE, .help = "Removes spaces, or any of the given characters, from the end.",
     .example = "rtrim('1.500', '0')", .result = "1.5", .bind = bind_trim, .row = rtrim},
    {"substr", "substring mid", .takes_apart = TAKES_SLICE,
     .signature = "string input, bigint start, [bigint length] -> string\n"
                  "binary input, bigint start, [bigint length] -> binary",
     .help = "The part from the start, which counts from 1, or back from the end if it is negative. A character past "
             "U+FFFF, such as an emoji, counts as two.",
     .example = "substr('warehouse', 5, 3)", .result = "hou", .bind = bind_substr, .row = substr},
    {"substring_index", .flags = FUNCTION_SEES_NULLS | FUNCTION_PASSES_FIRST_NULL, .takes_apart = TAKES_END_PIECES,
     .signature = "text input as string, text delimiter as string, int count -> string",
     .help = "What precedes the count-th delimiter. A negative count gives what follows it, counting from the end.",
     .example = "substring_index('a.b.c', '.', -2)", .result = "b.c", .bind = bind_substring_index,
     .row = substring_index},
    {"trim", .flags = FUNCTION_IDEMPOTENT, .signature = TRIM_SIGNATURE,
     .help = "Removes spaces, or any of the given characters, from both ends. Tabs and line ends stay.",
     .example = "trim('  hive ')", .result = "hive", .bind = bind_trim, .row = trim},
};

const FunctionFamily string_part_functions = {"Strings: measuring, searching and cutting", functions,
                                              COUNT_OF(functions)};
