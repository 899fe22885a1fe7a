#include "values/base64.h"

#include <nettle/base64.h>

enum { BITS_PER_DIGIT = 6, NOT_A_DIGIT = -1 };

void base64_print(Buffer *out, Text bytes) {
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    base64_encode_raw(buffer_reserve(out, length), bytes.length, (const uint8_t *)bytes.data);
    out->length += length;
}

static int digit_value(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    if (c == '+' || c == '-')
        return 62;
    return c == '/' || c == '_' ? 63 : NOT_A_DIGIT;
}

bool base64_is_valid(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (digit_value(text.data[i]) == NOT_A_DIGIT && !(text.data[i] && strchr("= \t\r\n", text.data[i])))
            return false;
    return true;
}

bool base64_is_strict(Text text) {
    size_t count = 0;
    while (count < text.length && digit_value(text.data[count]) != NOT_A_DIGIT && !strchr("-_", text.data[count]))
        count++;
    Text padding = text_from(text, count);
    return count % 4 != 1 &&
           (padding.length == 0 || text_equal(padding, text_slice(TEXT("=="), 0, (4 - count % 4) % 4)));
}

// Nettle's decoder refuses the stray characters and missing padding that Hive accepts.
Text base64_parse(Arena *arena, Text text) {
    char *bytes = arena_alloc(arena, text.length);
    size_t length = 0;
    unsigned bits = 0, bit_count = 0;
    for (size_t i = 0; i < text.length && text.data[i] != '='; i++) {
        int digit = digit_value(text.data[i]);
        if (digit == NOT_A_DIGIT)
            continue;
        bits = bits << BITS_PER_DIGIT | (unsigned)digit;
        bit_count += BITS_PER_DIGIT;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[length++] = (char)(bits >> bit_count);
        }
    }
    return (Text){bytes, length};
}
