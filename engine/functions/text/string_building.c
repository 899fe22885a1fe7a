// Making strings out of others.
#include "engine/functions/family.h"
#include "engine/state/environment.h"
#include "values/cast.h"
#include "values/decimal.h"
#include "values/utf16.h"
#include "values/utf8.h"
#include "values/value_text.h"

// CHARs give a CHAR, and with VARCHARs a VARCHAR, while the lengths add up to one that exists.
static const Type *concat_type(Arena *arena, const Call *call) {
    size_t binaries = 0, chars = 0, varchars = 0, length = 0, count = call->argument_count;
    for (size_t i = 0; i < count; i++) {
        const Type *type = call->arguments[i].type;
        binaries += type->kind == TYPE_BINARY;
        chars += type->kind == TYPE_CHAR;
        varchars += type->kind == TYPE_VARCHAR;
        length += (size_t)type->length;
    }
    if (count == 0)
        return &type_string;
    if (binaries == count)
        return call_behaves(call, BEHAVIOUR_CONCAT_OF_BINARY_IS_TEXT) ? &type_string : &type_binary;
    if (chars == count)
        return length <= CHAR_MAX_LENGTH ? type_char(arena, (int)length) : &type_string;
    return chars + varchars == count && length <= VARCHAR_MAX_LENGTH ? type_varchar(arena, (int)length) : &type_string;
}

static void bind_concat(Arena *arena, Call *call) {
    // Hive 4 checks all but the first.
    for (size_t i = 0; i < call->argument_count; i++) {
        if (i > 0 && type_is_nested(call->arguments[i].type))
            signature_refuse_argument(arena, call, i, "of a primitive type");
        if (type_is_nested(call->arguments[i].type))
            behaviour_require(&call->environment->behaviours, BEHAVIOUR_NESTED_AS_STRING, call->arguments[i].span);
    }
    call->type = concat_type(arena, call);
    // Where a cast would print a boolean or a decimal differently, it is printed here.
    for (Argument *argument = call->arguments; argument < call->arguments + call->argument_count; argument++)
        if (argument->type->layout != LAYOUT_TEXT &&
            (argument->type->kind != TYPE_BOOLEAN || call_behaves(call, BEHAVIOUR_CONCAT_CASTS_BOOLEANS)) &&
            (argument->type->kind != TYPE_DECIMAL || call_behaves(call, BEHAVIOUR_DECIMAL_TEXT_KEEPS_ZEROS)))
            argument->type = &type_string;
}

static Text concat_piece(Invocation *invocation, const Value *arguments, size_t index) {
    const Type *type = invocation->call->arguments[index].type;
    if (type->kind == TYPE_BINARY && invocation->call->type->kind != TYPE_BINARY &&
        call_behaves(invocation->call, BEHAVIOUR_CONCAT_OF_BINARY_IS_TEXT))
        return utf8_repair(invocation->arena, arguments[index].text);
    return type->layout == LAYOUT_TEXT ? arguments[index].text
                                       : value_to_text(invocation->arena, type, arguments[index]);
}

static char *append(char *out, Text text) {
    return text.length ? mempcpy(out, text.data, text.length) : out;
}

static Value concat(Invocation *invocation, const Value *arguments) {
    size_t count = invocation->call->argument_count, length = 0;
    for (size_t i = 0; i < count; i++)
        length += concat_piece(invocation, arguments, i).length;
    function_check_result_size(invocation->call, length, 1);
    char *start = arena_alloc(invocation->arena, length), *end = start;
    for (size_t i = 0; i < count; i++)
        end = append(end, concat_piece(invocation, arguments, i));
    return value_text((Text){start, length});
}

static void bind_concat_ws(Arena *arena, Call *call) {
    for (size_t i = 1; i < call->argument_count; i++) {
        const Type *element = call->arguments[i].type->element;
        if (element && !type_is_string(element) && element->kind != TYPE_VOID)
            signature_refuse_argument(arena, call, i, "a string or an array of strings");
    }
}

static void add_checked(const Invocation *invocation, Buffer *out, Text text) {
    function_check_result_size(invocation->call, out->length + text.length, 1);
    buffer_add(out, text);
}

// As in Hive, an empty array takes a place. Inside an array, a NULL is spelled out, and a CHAR is padded.
static Value concat_ws(Invocation *invocation, const Value *arguments) {
    if (arguments[0].is_null)
        return value_null();
    Buffer out = {.arena = invocation->arena};
    Text separator = arguments[0].text;
    for (size_t i = 1, taken = 0; i < invocation->call->argument_count; i++) {
        if (arguments[i].is_null)
            continue;
        if (taken++)
            add_checked(invocation, &out, separator);
        const Type *element = invocation->call->arguments[i].type->element;
        Nested pieces = element ? arguments[i].nested : (Nested){&arguments[i], 1};
        for (size_t j = 0; j < pieces.count; j++) {
            if (j)
                add_checked(invocation, &out, separator);
            Value piece = pieces.items[j];
            if (element && element->kind == TYPE_CHAR)
                piece = cast_value(invocation->arena, piece, element, &type_binary, NULL);
            add_checked(invocation, &out, piece.is_null ? TEXT("null") : piece.text);
        }
    }
    return value_text(buffer_text(&out));
}

static Text repeated(Invocation *invocation, Text text, int64_t times) {
    if (times <= 0 || text.length == 0)
        return TEXT("");
    function_check_result_size(invocation->call, (size_t)times, text.length);
    size_t length = (size_t)times * text.length;
    char *out = arena_alloc(invocation->arena, length);
    memcpy(out, text.data, text.length);
    for (size_t filled = text.length; filled < length; filled *= 2)
        memcpy(out + filled, out, filled < length - filled ? filled : length - filled);
    return (Text){out, length};
}

static Value repeat(Invocation *invocation, const Value *arguments) {
    return value_text(repeated(invocation, arguments[0].text, arguments[1].integer));
}

static Value space(Invocation *invocation, const Value *arguments) {
    return value_text(repeated(invocation, TEXT(" "), arguments[0].integer));
}

static Value pad(Invocation *invocation, const Value *arguments, bool on_left) {
    Text text = arguments[0].text, filler = arguments[2].text;
    size_t filler_length = utf16_length(filler), length = utf16_length(text), wanted = (size_t)arguments[1].integer;
    if (filler_length == 0)
        return value_null();
    if (arguments[1].integer < 0)
        fail_at(invocation->call->span, ERROR_ARGUMENT_VALUE,
                "%s was given a negative length" HINT "guard it: greatest(length, 0)",
                invocation->call->function->name);
    if (wanted <= length)
        return value_text(utf16_slice(invocation->arena, text, 0, wanted));
    Text whole = repeated(invocation, filler, (int64_t)((wanted - length) / filler_length));
    Text part = utf16_slice(invocation->arena, filler, 0, (wanted - length) % filler_length);
    size_t size = text.length + whole.length + part.length;
    char *out = arena_alloc(invocation->arena, size);
    if (on_left)
        append(append(append(out, whole), part), text);
    else
        append(append(append(out, text), whole), part);
    return value_text((Text){out, size});
}

static Value lpad(Invocation *invocation, const Value *arguments) {
    return pad(invocation, arguments, true);
}

static Value rpad(Invocation *invocation, const Value *arguments) {
    return pad(invocation, arguments, false);
}

// An empty target is found before each of Java's characters, and at the end.
static Value replace(Invocation *invocation, const Value *arguments) {
    Text rest = arguments[0].text, target = arguments[1].text, replacement = arguments[2].text;
    Buffer out = {.arena = invocation->arena};
    if (target.length == 0 && replacement.length > 0) {
        rest = utf16_cut_pairs(invocation->arena, rest);
        buffer_add(&out, replacement);
    }
    while (rest.length) {
        size_t found = target.length ? text_find(rest, target) : utf8_offset(rest, 1);
        if (found == TEXT_NOT_FOUND)
            break;
        buffer_add(&out, text_slice(rest, 0, found));
        add_checked(invocation, &out, replacement);
        rest = text_from(rest, found + target.length);
    }
    if (out.length == 0)
        return value_text(rest);
    buffer_add(&out, rest);
    return value_text(buffer_text(&out));
}

static Value translate(Invocation *invocation, const Value *arguments) {
    Text from = arguments[1].text, to = arguments[2].text;
    Buffer out = {.arena = invocation->arena};
    for (Text rest = arguments[0].text; rest.length;) {
        Text character = utf8_prefix(rest, 1);
        rest = text_from(rest, character.length);
        size_t found = text_find(from, character);
        if (found != TEXT_NOT_FOUND)
            character = utf8_prefix(text_from(to, utf8_offset(to, utf8_length(text_slice(from, 0, found)))), 1);
        buffer_add(&out, character);
    }
    return value_text(buffer_text(&out));
}

static Value chr(Invocation *invocation, const Value *arguments) {
    int64_t code = arguments[0].integer;
    if (invocation->call->arguments[0].type->kind == TYPE_DOUBLE) {
        double real = arguments[0].real;
        code = real < 0 ? -1 : real < INT32_MAX ? (int64_t)real : INT32_MAX;
    }
    char *out = arena_alloc(invocation->arena, UTF8_MAX_BYTES);
    return value_text((Text){out, code < 0 ? 0 : utf8_encode(out, (uint8_t)code)});
}

static Value quote(Invocation *invocation, const Value *arguments) {
    Value escaped = replace(invocation, (Value[]){arguments[0], value_text(TEXT("'")), value_text(TEXT("\\'"))});
    Buffer out = {.arena = invocation->arena};
    buffer_add_char(&out, '\'');
    buffer_add(&out, escaped.text);
    buffer_add_char(&out, '\'');
    return value_text(buffer_text(&out));
}

static Value elt(Invocation *invocation, const Value *arguments) {
    int64_t position = arguments[0].is_null ? 0 : arguments[0].integer;
    return position >= 1 && (uint64_t)position < invocation->call->argument_count ? arguments[position] : value_null();
}

static bool is_same(const Type *a_type, Value a, const Type *b_type, Value b) {
    if (a.is_null || b.is_null || a_type->kind != b_type->kind)
        return false;
    if (a_type->kind == TYPE_DECIMAL)
        return decimal_compare(decimal_of(a.wide, a_type), decimal_of(b.wide, b_type)) == 0;
    return value_compare(a_type, a, b) == 0;
}

static Value field(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    for (size_t i = 1; i < call->argument_count; i++)
        if (is_same(call->arguments[0].type, arguments[0], call->arguments[i].type, arguments[i]))
            return value_integer((int64_t)i);
    return value_integer(0);
}

#define PAD_SIGNATURE "primitive input as string, int length, primitive filler as string -> string"

static const Function functions[] = {
    {"chr", .signature = "bigint code -> string\ndouble code -> string",
     .help = "The character whose code is the number modulo 256. A negative number gives an empty string.",
     .example = "chr(65)", .result = "A", .row = chr},
    {"concat", .op = OPERATOR_CONCAT, .signature = "[any piece...] -> text or binary",
     .help = "The pieces joined, or NULL if any is NULL. `a || b` is the same.", .example = "concat('v', 2, '.', 0)",
     .result = "v2.0", .bind = bind_concat, .row = concat},
    {"concat_ws", .op = OPERATOR_CONCAT, .flags = FUNCTION_SEES_NULLS,
     .signature = "text separator, text|array piece... -> string",
     .help = "The strings, and the items of arrays of strings, with the separator between. NULL arguments are skipped.",
     .example = "concat_ws('-', 'a', null, array('b', 'c'))", .result = "a-b-c", .bind = bind_concat_ws,
     .row = concat_ws},
    {"elt", .flags = FUNCTION_SEES_NULLS,
     .signature = "primitive position as int, primitive choice as string... -> string",
     .help = "The choice at the position, from 1; or NULL.", .example = "elt(2, 'low', 'high')", .result = "high",
     .row = elt},
    {"field", .flags = FUNCTION_SEES_NULLS, .signature = "primitive value, primitive choice... -> int",
     .help = "The position of the first choice that equals the value and has its type, from 1; or 0.",
     .example = "field('high', 'low', 'high')", .result = "2", .row = field},
    {"lpad", .signature = PAD_SIGNATURE,
     .help = "Fills on the left up to the length, or cuts down to it. An empty filler gives NULL.",
     .example = "lpad(7, 3, '0')", .result = "007", .row = lpad},
    {"quote", .signature = "text input as string -> string",
     .help = "The string in single quotes, with a backslash before each one inside it.", .example = "quote(\"it's\")",
     .result = "'it\\'s'", .row = quote},
    {"repeat", .signature = "string input, int times -> string", .help = "The string so many times over.",
     .example = "repeat('ab', 3)", .result = "ababab", .row = repeat},
    {"replace", .signature = "string input, string target, string replacement -> string",
     .help = "Replaces each occurrence of the target, which is plain text.",
     .example = "replace('2021-06-12', '-', '')", .result = "20210612", .row = replace},
    {"rpad", .signature = PAD_SIGNATURE,
     .help = "Fills on the right up to the length, or cuts down to it. An empty filler gives NULL.",
     .example = "rpad('ab', 5, '.')", .result = "ab...", .row = rpad},
    {"space", .signature = "int count -> string", .help = "So many spaces.", .example = "concat('[', space(2), ']')",
     .result = "[  ]", .row = space},
    {"translate", .signature = "text input, text from, text to -> string",
     .help = "Swaps each character of `from` for the one at its place in `to`, or removes it if `to` is too short.",
     .example = "translate('1,234.5', '.,', ',')", .result = "1234,5", .row = translate},
};

const FunctionFamily string_building_functions = {"Strings: joining, padding and replacing", functions,
                                                  COUNT_OF(functions)};
