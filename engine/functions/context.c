// Functions that tell of the connection or the query, rather than of the data.
#include <nettle/base16.h>

#include "common/system/system.h"
#include "common/word_set.h"
#include "engine/functions/family.h"
#include "engine/state/environment.h"

static Value current_database(Invocation *invocation, const Value *arguments) {
    (void)arguments;
    const Environment *environment = invocation->call->environment;
    return value_text(
        text_of(word_is(environment->used, environment->database) ? environment->used : environment->database));
}

static Value current_user(Invocation *invocation, const Value *arguments) {
    (void)arguments;
    const char *user = invocation->call->environment->user;
    return user ? value_text(text_of(user)) : value_null();
}

static Value prepared_text(Invocation *invocation, const Value *arguments) {
    (void)arguments;
    const char *text = invocation->call->prepared;
    return text ? value_text(text_of(text)) : value_null();
}

static void bind_version(Arena *arena, Call *call) {
    call->prepared = string_format(arena, "%s skep", hive_version_release(call->environment->behaviours.version));
}

static void bind_catalog(Arena *arena, Call *call) {
    (void)arena;
    call->prepared = "hive";
}

static void bind_typeof(Arena *arena, Call *call) {
    call->prepared = type_name(arena, call->arguments[0].type);
}

static Value assert_true(Invocation *invocation, const Value *arguments) {
    if (arguments[0].is_null || !arguments[0].integer)
        fail_at(invocation->call->span, ERROR_DATA, "assertion failed" DETAIL "the condition of assert_true is %s",
                arguments[0].is_null ? "NULL" : "false");
    return value_null();
}

enum { UUID_BYTES = 16, UUID_LENGTH = 36, UUID_VERSION_BYTE = 6, UUID_VARIANT_BYTE = 8 };

static Text format_uuid(Arena *arena, uint8_t *bytes) {
    static const size_t group_sizes[] = {4, 2, 2, 2, 6};
    bytes[UUID_VERSION_BYTE] = (bytes[UUID_VERSION_BYTE] & 0x0F) | 0x40;
    bytes[UUID_VARIANT_BYTE] = (bytes[UUID_VARIANT_BYTE] & 0x3F) | 0x80;
    char *start = arena_alloc(arena, UUID_LENGTH + 1), *out = start;
    for (size_t i = 0; i < COUNT_OF(group_sizes); bytes += group_sizes[i++]) {
        base16_encode_update(out, group_sizes[i], bytes);
        out += BASE16_ENCODE_LENGTH(group_sizes[i]);
        *out++ = '-';
    }
    return (Text){start, UUID_LENGTH};
}

static Vector uuid(Invocation *invocation, const Vector *arguments, size_t count) {
    (void)arguments;
    size_t size = count * UUID_BYTES;
    uint8_t *bytes = arena_alloc(invocation->arena, size);
    system_random_bytes(bytes, size);
    Vector result = vector_new_without_nulls(invocation->arena, &type_string, count);
    for (size_t row = 0; row < count; row++)
        result.texts[row] = format_uuid(invocation->arena, bytes + row * UUID_BYTES);
    return result;
}

static const Function functions[] = {
    {"assert_true", .flags = FUNCTION_SEES_NULLS | FUNCTION_VOLATILE,
     .signature = "primitive condition as boolean -> void",
     .help = "NULL if the condition is true. Otherwise the statement fails.", .example = "assert_true(1 < 2)",
     .result = "NULL", .row = assert_true},
    {"current_catalog", .signature = "-> string", .help = "The name of the only catalog.",
     .example = "current_catalog()", .result = "hive", .bind = bind_catalog, .row = prepared_text},
    {"current_database", "current_schema", .signature = "-> string", .help = "The database that USE last chose.",
     .example = "current_database()", .result = "default", .row = current_database},
    {"current_user", .signature = "-> string", .help = "The name of the user who runs skep.",
     .example = "length(current_user()) > 0", .result = "true", .row = current_user},
    {"logged_in_user", .signature = "-> string",
     .help = "NULL, as in Hive's own command line: nobody logs in to a server.", .example = "logged_in_user()",
     .result = "NULL", .row = prepared_text},
    {"typeof", .flags = FUNCTION_SEES_NULLS, .signature = "any value -> string",
     .help = "The name of the value's type.", .example = "typeof(1.5)", .result = "decimal(2,1)", .bind = bind_typeof,
     .row = prepared_text},
    {"uuid", .flags = FUNCTION_VOLATILE, .signature = "-> string", .help = "A new random UUID for each row.",
     .example = "length(uuid())", .result = "36", .vector = uuid},
    {"version", .signature = "-> string",
     .help = "The version of Hive that skep follows, then `skep` where Hive gives its build.", .example = "version()",
     .result = "3.1.3 skep", .bind = bind_version, .row = prepared_text},
};

const FunctionFamily context_functions = {"The connection, and checks", functions, COUNT_OF(functions)};
