// Checksums, cryptographic digests and AES, from zlib and nettle.
#include "engine/functions/text/digests.h"

#include <nettle/aes.h>
#include <nettle/base16.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <zlib.h>

#include "engine/functions/family.h"

static Text digest(Arena *arena, const struct nettle_hash *algorithm, Text input) {
    struct sha512_ctx context; // the largest of those in use
    uint8_t bytes[SHA512_DIGEST_SIZE];
    algorithm->init(&context);
    algorithm->update(&context, input.length, (const uint8_t *)input.data);
#if NETTLE_VERSION_MAJOR >= 4
    algorithm->digest(&context, bytes);
#else
    algorithm->digest(&context, algorithm->digest_size, bytes);
#endif
    size_t length = BASE16_ENCODE_LENGTH((size_t)algorithm->digest_size);
    char *out = arena_alloc(arena, length);
    base16_encode_update(out, algorithm->digest_size, bytes);
    return (Text){out, length};
}

Text digest_md5(Arena *arena, Text input) {
    return digest(arena, &nettle_md5, input);
}

Text digest_sha256(Arena *arena, Text input) {
    return digest(arena, &nettle_sha256, input);
}

static Value md5(Invocation *invocation, const Value *arguments) {
    return value_text(digest_md5(invocation->arena, arguments[0].text));
}

static Value sha1(Invocation *invocation, const Value *arguments) {
    return value_text(digest(invocation->arena, &nettle_sha1, arguments[0].text));
}

static Value sha2(Invocation *invocation, const Value *arguments) {
    static const struct nettle_hash *const algorithms[] = {&nettle_sha224, &nettle_sha256, &nettle_sha384,
                                                           &nettle_sha512};
    if (arguments[1].integer == 1) // Hive asks Java for "SHA-" and the number
        return sha1(invocation, arguments);
    int64_t bits = arguments[1].integer ? arguments[1].integer : (int64_t)SHA256_DIGEST_SIZE * CHAR_BIT;
    for (size_t i = 0; i < COUNT_OF(algorithms); i++)
        if ((int64_t)algorithms[i]->digest_size * CHAR_BIT == bits)
            return value_text(digest(invocation->arena, algorithms[i], arguments[0].text));
    return value_null();
}

static Value checksum(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_integer((int64_t)crc32_z(0, (const Bytef *)arguments[0].text.data, arguments[0].text.length));
}

// NULL if the key has no AES size.
static const struct nettle_cipher *cipher_for(Text key) {
    static const struct nettle_cipher *const ciphers[] = {&nettle_aes128, &nettle_aes192, &nettle_aes256};
    for (size_t i = 0; i < COUNT_OF(ciphers); i++)
        if (ciphers[i]->key_size == key.length)
            return ciphers[i];
    return NULL;
}

// Each block on its own (ECB). The last is filled with bytes that give their own count (PKCS #5).
static Value encrypt_blocks(Invocation *invocation, const Value *arguments) {
    const struct nettle_cipher *cipher = cipher_for(arguments[1].text);
    if (!cipher)
        return value_null();
    Buffer blocks = {.arena = invocation->arena};
    size_t padding = AES_BLOCK_SIZE - arguments[0].text.length % AES_BLOCK_SIZE;
    buffer_add(&blocks, arguments[0].text);
    buffer_add_repeated(&blocks, (char)padding, padding);
    struct aes256_ctx context;
    cipher->set_encrypt_key(&context, (const uint8_t *)arguments[1].text.data);
    cipher->encrypt(&context, blocks.length, (uint8_t *)blocks.data, (const uint8_t *)blocks.data);
    return value_text(buffer_text(&blocks));
}

static Value decrypt_blocks(Invocation *invocation, const Value *arguments) {
    const struct nettle_cipher *cipher = cipher_for(arguments[1].text);
    size_t length = arguments[0].text.length;
    if (!cipher || length % AES_BLOCK_SIZE)
        return value_null();
    if (length == 0)
        return arguments[0];
    uint8_t *plain = arena_alloc(invocation->arena, length);
    struct aes256_ctx context;
    cipher->set_decrypt_key(&context, (const uint8_t *)arguments[1].text.data);
    cipher->decrypt(&context, length, plain, (const uint8_t *)arguments[0].text.data);
    size_t padding = plain[length - 1];
    bool is_padded = padding >= 1 && padding <= AES_BLOCK_SIZE;
    for (size_t i = 1; is_padded && i <= padding; i++)
        is_padded = plain[length - i] == padding;
    return is_padded ? value_text((Text){(const char *)plain, length - padding}) : value_null();
}

static const Function functions[] = {
    {"aes_decrypt", .signature = "binary input, text|binary key -> binary",
     .help = "Undoes aes_encrypt. NULL if the key does not fit.",
     .example = "cast(aes_decrypt(aes_encrypt('secret', 'sixteen byte key'), 'sixteen byte key') as string)",
     .result = "secret", .row = decrypt_blocks},
    {"aes_encrypt", .signature = "text|binary input, text|binary key -> binary",
     .help = "Encrypts with AES in ECB mode, so equal inputs give equal outputs. NULL unless the key has 16, 24 or 32 "
             "bytes.",
     .example = "length(aes_encrypt('secret', 'sixteen byte key'))", .result = "16", .row = encrypt_blocks},
    {"crc32", .flags = FUNCTION_GIVES_HASH, .signature = "string input -> bigint\nbinary input -> bigint",
     .help = "The CRC-32 checksum.", .example = "crc32('abc')", .result = "891568578", .row = checksum},
    {"md5", .signature = "string input -> string\nbinary input -> string", .help = "The MD5 digest, in hexadecimal.",
     .example = "md5('abc')", .result = "900150983cd24fb0d6963f7d28e17f72", .row = md5},
    {"sha1", "sha", .signature = "string input -> string\nbinary input -> string",
     .help = "The SHA-1 digest, in hexadecimal.", .example = "sha1('abc')",
     .result = "a9993e364706816aba3e25717850c26c9cd0d89d", .row = sha1},
    {"sha2", .signature = "text|binary input, constant int bits -> string",
     .help = "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal. 0 means 256 and 1 SHA-1; any other size "
             "gives NULL.",
     .example = "substr(sha2('abc', 256), 1, 16)", .result = "ba7816bf8f01cfea", .row = sha2},
};

const FunctionFamily digest_functions = {"Digests and encryption", functions, COUNT_OF(functions)};
