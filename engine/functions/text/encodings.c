// Bytes as text, and text as bytes.
#include "engine/functions/family.h"
#include "engine/functions/pattern_cache.h"
#include "storage/formats/charset.h"
#include "values/base64.h"
#include "values/utf16.h"
#include "values/utf8.h"

static const char hex_digits[] = "0123456789ABCDEF";

static Value hex(Invocation *invocation, const Value *arguments) {
    if (invocation->call->arguments[0].type->kind == TYPE_BIGINT)
        return value_text(text_of(string_format(invocation->arena, "%llX", (unsigned long long)arguments[0].integer)));
    Text bytes = arguments[0].text;
    function_check_result_size(invocation->call, bytes.length, 2);
    char *out = arena_alloc(invocation->arena, 2 * bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        out[2 * i] = hex_digits[(uint8_t)bytes.data[i] / 16];
        out[2 * i + 1] = hex_digits[(uint8_t)bytes.data[i] % 16];
    }
    return value_text((Text){out, 2 * bytes.length});
}

// Java reads each pair as a number, so its first character may be a sign.
static Value unhex(Invocation *invocation, const Value *arguments) {
    Text digits = arguments[0].text;
    size_t missing = digits.length % 2, length = digits.length / 2 + missing;
    uint8_t *out = arena_alloc(invocation->arena, length);
    for (size_t i = 0; i < length; i++) {
        int first = i < missing ? '0' : digits.data[2 * i - missing];
        int high = first == '-' || first == '+' ? 0 : hex_digit_value((char)first);
        int low = hex_digit_value(digits.data[2 * i + 1 - missing]);
        if (high < 0 || low < 0)
            return value_null();
        out[i] = (uint8_t)(first == '-' ? -low : high * 16 + low);
    }
    return value_text((Text){(const char *)out, length});
}

static Value base64(Invocation *invocation, const Value *arguments) {
    Buffer out = {.arena = invocation->arena};
    base64_print(&out, arguments[0].text);
    function_check_result_size(invocation->call, out.length, 1);
    return value_text(buffer_text(&out));
}

static Value unbase64(Invocation *invocation, const Value *arguments) {
    return value_text(base64_parse(invocation->arena, arguments[0].text));
}

static void *find_charset(Arena *arena, Text name) {
    Charset *charset = memchr(name.data, 0, name.length) ? NULL : charset_find(arena, text_to_string(arena, name));
    if (!charset)
        fail(ERROR_PATTERN,
             "no character set is named '%.*s'" HINT "use a name such as UTF-8, UTF-16, ISO-8859-1 or GBK",
             TEXT_ARGS(name));
    return charset;
}

static Value converted(const Invocation *invocation, const Buffer *out, bool is_valid, Text charset) {
    if (!is_valid)
        fail_at(invocation->call->span, ERROR_DATA, "%s met a character that is not valid in %.*s",
                invocation->call->function->name, TEXT_ARGS(charset));
    function_check_result_size(invocation->call, out->length, 1);
    return value_text(buffer_text(out));
}

static Value encode(Invocation *invocation, const Value *arguments) {
    Charset *charset = pattern_cache_get(invocation, 1, arguments[1].text, find_charset);
    Buffer out = {.arena = invocation->arena};
    if (arguments[0].text.length)
        buffer_add(&out, charset_mark(charset));
    Text lacking = charset_encode(charset, &out, utf8_repair(out.arena, arguments[0].text));
    return converted(invocation, &out, lacking.length == 0, arguments[1].text);
}

static Value decode(Invocation *invocation, const Value *arguments) {
    Charset *charset = pattern_cache_get(invocation, 1, arguments[1].text, find_charset);
    Buffer out = {.arena = invocation->arena};
    bool is_valid = charset_decode(charset, &out, arguments[0].text);
    return converted(invocation, &out, is_valid, arguments[1].text);
}

static const Function functions[] = {
    {.name = "base64",
     .signature = "binary bytes -> string",
     .help = "The bytes in Base64, on one line.",
     .example = "base64(cast('Hive' as binary))",
     .result = "SGl2ZQ==",
     .row = base64},
    {.name = "decode",
     .signature = "binary bytes, text charset -> string",
     .help = "The text that the bytes spell in a character set. Bytes that spell nothing are an error.",
     .example = "decode(unhex('E9'), 'ISO-8859-1')",
     .result = "é",
     .row = decode},
    {.name = "encode",
     .signature = "text input, text charset -> binary",
     .help = "The bytes of the text in a character set. A character that the set lacks is an error.",
     .example = "hex(encode('é', 'UTF-16BE'))",
     .result = "00E9",
     .row = encode},
    {.name = "hex",
     .signature = "bigint number -> string\nstring input -> string\nbinary bytes -> string",
     .help = "An integer in hexadecimal, or each byte of a string or binary as two digits.",
     .example = "hex(255)",
     .result = "FF",
     .row = hex},
    {.name = "unbase64",
     .signature = "string input -> binary",
     .help = "The bytes that Base64 text stands for. Other characters are passed over.",
     .example = "cast(unbase64('SGl2ZQ==') as string)",
     .result = "Hive",
     .row = unbase64},
    {.name = "unhex",
     .signature = "string digits -> binary",
     .help = "The bytes that pairs of hexadecimal digits stand for; NULL if there is any other character.",
     .example = "cast(unhex('4869') as string)",
     .result = "Hi",
     .row = unhex},
};

const FunctionFamily encoding_functions = {"Encodings", functions, COUNT_OF(functions)};
