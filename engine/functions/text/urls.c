// URLs are cut up as java.net.URL does it: little is checked, and nothing is decoded.
#include <ctype.h>

#include "engine/functions/family.h"
#include "engine/functions/pattern_cache.h"
#include "values/number_text.h"
#include "values/utf8.h"

typedef enum UrlPart {
    URL_PROTOCOL,
    URL_AUTHORITY,
    URL_USERINFO,
    URL_HOST,
    URL_FILE,
    URL_PATH,
    URL_QUERY,
    URL_REF,
    URL_PART_COUNT,
} UrlPart;

static const char *const part_names[URL_PART_COUNT] = {"PROTOCOL", "AUTHORITY", "USERINFO", "HOST",
                                                       "FILE",     "PATH",      "QUERY",    "REF"};

// A part that the URL lacks has NULL `data`. What is not a URL lacks them all.
typedef struct Url {
    Text parts[URL_PART_COUNT];
} Url;

static Text known_protocol(const Call *call, Text name) {
    static const char *const protocols[] = {"http", "https", "ftp", "file", "jar", "mailto"};
    for (size_t i = 0; i < COUNT_OF(protocols); i++)
        if (text_equal_folded(name, text_of(protocols[i])))
            return text_of(protocols[i]);
    bool is_netdoc = text_equal_folded(name, TEXT("netdoc")) && call_behaves(call, BEHAVIOUR_NETDOC_IS_A_PROTOCOL);
    return is_netdoc ? TEXT("netdoc") : (Text){0};
}

static bool is_port(Text text) {
    int64_t port;
    return text.length == 0 || (number_parse_integer(text, &port) && port >= -1 && port <= INT32_MAX);
}

// Takes an address such as [::1] from the front of `rest`. Empty if there is none.
static Text take_ipv6_address(Text *rest) {
    size_t length = 1;
    while (length < rest->length &&
           (isxdigit((unsigned char)rest->data[length]) || rest->data[length] == ':' || rest->data[length] == '.'))
        length++;
    if (length <= 2 || !text_starts_with(text_from(*rest, length), TEXT("]")) || !memchr(rest->data, ':', length))
        return TEXT("");
    Text address = text_slice(*rest, 0, length + 1);
    *rest = text_from(*rest, address.length);
    return address;
}

// `user@host:port`
static bool read_authority(Url *url, Text authority) {
    url->parts[URL_AUTHORITY] = authority;
    Text rest = authority, user = text_cut(&rest, '@');
    if (rest.data && memchr(rest.data, '@', rest.length))
        return true;
    if (rest.data)
        url->parts[URL_USERINFO] = user;
    else
        rest = authority;
    bool is_address = text_starts_with(rest, TEXT("["));
    Text address = is_address ? take_ipv6_address(&rest) : TEXT(""), name = text_cut(&rest, ':');
    url->parts[URL_HOST] = is_address ? address : name;
    return !(is_address && name.length) && is_port(rest);
}

static Url parse(const Call *call, Text text) {
    Url url = {0};
    Text rest = text_trim(text);
    if (rest.length >= strlen("url:") && text_equal_folded(text_slice(rest, 0, strlen("url:")), TEXT("url:")))
        rest = text_from(rest, strlen("url:"));
    Text protocol = known_protocol(call, text_cut(&rest, ':'));
    if (!protocol.data || !rest.data)
        return url;
    Text file = text_cut(&rest, '#'), query = file, path = text_cut(&query, '?');
    url = (Url){{[URL_PROTOCOL] = protocol, [URL_HOST] = TEXT(""), [URL_QUERY] = query, [URL_REF] = rest}};
    if (text_equal(protocol, TEXT("jar")) ? text_find(file, TEXT("!/")) == TEXT_NOT_FOUND
                                          : text_equal(protocol, TEXT("mailto")) && file.length == 0)
        return (Url){0};
    if (text_starts_with(path, TEXT("//")) && !text_starts_with(path, TEXT("////"))) {
        Text authority = text_cut(&(Text){path.data + 2, path.length - 2}, '/');
        if (!read_authority(&url, authority))
            return (Url){0};
        path = text_from(path, 2 + authority.length);
        file = text_from(file, 2 + authority.length);
    }
    url.parts[URL_PATH] = path;
    url.parts[URL_FILE] = file;
    return url;
}

static Value text_or_null(Text text) {
    return text.data ? value_text(text) : value_null();
}

// URL_PART_COUNT if there is none.
static size_t part_number(Text name) {
    size_t part = 0;
    while (part < URL_PART_COUNT && !text_equal(name, text_of(part_names[part])))
        part++;
    return part;
}

static Value part_named(const Url *url, Text name) {
    size_t part = part_number(name);
    return part < URL_PART_COUNT ? text_or_null(url->parts[part]) : value_null();
}

static void bind_part(Arena *arena, Call *call) {
    (void)arena;
    const Text *name = call_option(call);
    if (name && part_number(*name) == URL_PART_COUNT)
        call->unknown_option = GIVES_ONLY_NULL;
}

// Hive puts the key into a regular expression as it is.
static void *compile_query_key(Arena *arena, Text key) {
    return regex_matcher(arena,
                         regex_compile(arena, text_of(string_format(arena, "(&|^)%.*s=([^&]*)", TEXT_ARGS(key))), 0));
}

// The key comes from the argument at `index`.
static Value query_value(Invocation *invocation, const Url *url, size_t index, Text key) {
    if (!url->parts[URL_QUERY].data)
        return value_null();
    RegexMatcher *matcher = pattern_cache_get(invocation, index, key, compile_query_key);
    Text query = utf8_repair(invocation->arena, url->parts[URL_QUERY]);
    bool found = regex_find(matcher, query, 0) && regex_group_count(regex_of(matcher)) >= 2;
    return found ? text_or_null(regex_group(matcher, 2)) : value_null();
}

static Value parse_url(Invocation *invocation, const Value *arguments) {
    Url url = parse(invocation->call, arguments[0].text);
    if (invocation->call->argument_count == 2)
        return part_named(&url, arguments[1].text);
    return text_equal(arguments[1].text, TEXT("QUERY")) ? query_value(invocation, &url, 2, arguments[2].text)
                                                        : value_null();
}

static void parse_url_tuple(Invocation *invocation, const Value *arguments, ValueList *rows) {
    Url url = arguments[0].is_null ? (Url){0} : parse(invocation->call, arguments[0].text);
    for (size_t i = 1; i < invocation->call->argument_count; i++) {
        Text name = arguments[i].is_null ? TEXT("") : arguments[i].text, prefix = TEXT("QUERY:");
        bool has_key = name.length > prefix.length && text_starts_with(name, prefix);
        LIST_PUSH(invocation->arena, *rows,
                  has_key ? query_value(invocation, &url, i, text_from(name, prefix.length)) : part_named(&url, name));
    }
}

static const Function functions[] = {
    {"parse_url", .flags = FUNCTION_GIVES_RAW_VALUE, .takes_apart = TAKES_URL_PART,
     .signature = "string url, string part, [string key] -> string",
     .help = "The PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF of a URL; with QUERY and a key, that "
             "key's first value. Nothing is decoded. NULL for an unknown protocol.",
     .example = "parse_url('https://example.com/find?q=hive', 'QUERY', 'q')", .result = "hive", .bind = bind_part,
     .row = parse_url},
    {"parse_url_tuple", .takes_apart = TAKES_URL_PART, .kind = FUNCTION_TABLE,
     .signature = "string url as string, string part as string... -> a string column for each part",
     .help = "One row with several parts of a URL, in columns c0, c1 and so on. `QUERY:key` is the value of a key.",
     .example = "parse_url_tuple('https://example.com/find?q=hive', 'PATH', 'QUERY:q')", .result = "/find\thive",
     .bind = function_bind_tuple, .table = parse_url_tuple},
};

const FunctionFamily url_functions = {"URLs", functions, COUNT_OF(functions)};
