// charset.c is compiled to call these in place of Emscripten's iconv. That one writes `*` for a character that an
// encoding lacks, and can read GBK, Big5 and EUC-KR but not write them.
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "common/text.h"

#define FAILED ((size_t)-1)

enum { CODE_COUNT = 1 << 16, BYTE_COUNT = 1 << 8 };

typedef struct Converter {
    iconv_t own; // NULL if it cannot write the encoding
    bool is_encoder;
    uint16_t codes[]; // then the one or two bytes of each character, or 0
} Converter;

iconv_t web_iconv_open(const char *to, const char *from);
int web_iconv_close(iconv_t converter);
size_t web_iconv(iconv_t opened, char **in, size_t *in_left, char **out, size_t *out_left);

static size_t spell(unsigned code, char *bytes) {
    size_t length = 0;
    if (code >= BYTE_COUNT)
        bytes[length++] = (char)(code / BYTE_COUNT);
    bytes[length++] = (char)code;
    return length;
}

// Reads every code. Of two for one character, the lower stays.
static void invert(iconv_t decoder, uint16_t *codes) {
    for (unsigned code = CODE_COUNT - 1; code > 0; code--) {
        char bytes[2], *in = bytes;
        wchar_t character;
        char *out = (char *)&character;
        size_t in_left = spell(code, bytes), out_left = sizeof character;
        if (iconv(decoder, &in, &in_left, &out, &out_left) == 0 && character < CODE_COUNT)
            codes[character] = (uint16_t)code;
    }
}

static iconv_t open_or_null(const char *to, const char *from) {
    iconv_t converter = iconv_open(to, from);
    return (intptr_t)converter == -1 ? NULL : converter;
}

iconv_t web_iconv_open(const char *to, const char *from) {
    bool is_encoder = string_equal(from, "UTF-8");
    iconv_t own = open_or_null(to, from), decoder = !own && is_encoder ? open_or_null("WCHAR_T", to) : NULL;
    if (!own && !decoder)
        return iconv_open(to, from); // for its failure
    Converter *converter = calloc(1, sizeof *converter + (own ? 0 : CODE_COUNT * sizeof(uint16_t)));
    if (!converter)
        abort();
    *converter = (Converter){own, is_encoder};
    if (decoder) {
        invert(decoder, converter->codes);
        iconv_close(decoder);
    }
    return converter;
}

int web_iconv_close(iconv_t converter) {
    iconv_t own = ((Converter *)converter)->own;
    free(converter);
    return own ? iconv_close(own) : 0;
}

// The bytes that it takes, or 0 if the encoding lacks it.
static size_t encode(const Converter *converter, Text text, int32_t character, char *bytes, size_t room) {
    if (!converter->own) {
        bool has_code = character == 0 || (character < CODE_COUNT && converter->codes[character]);
        return has_code ? spell(converter->codes[character], bytes) : 0;
    }
    size_t left = room;
    size_t inexact = iconv(converter->own, &(char *){(char *)text.data}, &text.length, &(char *){bytes}, &left);
    return inexact == FAILED || (inexact && bytes[0] == '*') ? 0 : room - left;
}

size_t web_iconv(iconv_t opened, char **in, size_t *in_left, char **out, size_t *out_left) {
    const Converter *converter = opened;
    if (!converter->is_encoder)
        return iconv(converter->own, in, in_left, out, out_left);
    while (in && *in && *in_left) {
        char bytes[16];
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*in, (utf8proc_ssize_t)*in_left, &character);
        size_t size = length > 0 ? encode(converter, (Text){*in, (size_t)length}, character, bytes, sizeof bytes) : 0;
        if (size == 0 || size > *out_left) {
            errno = size ? E2BIG : EILSEQ;
            return FAILED;
        }
        memcpy(*out, bytes, size);
        *out += size, *out_left -= size;
        *in += length, *in_left -= (size_t)length;
    }
    return 0;
}
