#include "verify/check/report/formats.h"

#include <ctype.h>

#include "common/grid.h"
#include "common/string_list.h"
#include "values/json.h"

// A script may hold bytes that are not UTF-8, and JSON may not.
static void add_string(Buffer *out, const char *string) {
    Buffer escaped = {.arena = out->arena};
    text_escape_controls(&escaped, text_of(string));
    json_write_string(out, buffer_text(&escaped));
}

static void add_member(Buffer *out, const char *key, const char *text) {
    buffer_format(out, ", \"%s\": ", key);
    add_string(out, text);
}

// Just past what is marked, on the line where that starts.
static size_t end_column(const Location *location) {
    size_t end = location->position.column;
    for (size_t i = location->mark_start; i < location->mark_end; i++)
        end += (location->excerpt[i] & 0xC0) != 0x80;
    return end;
}

void findings_json_add(FindingsDocument *document, const Diagnostic *finding) {
    Buffer *out = &document->results;
    const Location *location = &finding->location;
    buffer_format(out, "%s\n  {\"file\": ", out->length ? "," : "");
    add_string(out, location->file);
    buffer_format(out, ", \"line\": %zu, \"column\": %zu", location->position.line, location->position.column);
    buffer_format(out, ", \"end_column\": %zu", end_column(location));
    bool is_error = finding->severity == SEVERITY_ERROR;
    add_member(out, "severity", is_error ? "error" : "warning");
    add_member(out, "name", diagnostic_name(finding));
    add_member(out, "code", is_error ? error_codes[finding->code].name : "");
    add_member(out, "sqlstate", is_error ? error_codes[finding->code].sqlstate : "01000");
    add_member(out, "message", finding->message);
    add_member(out, "detail", finding->detail);
    add_member(out, "hint", finding->hint);
    buffer_add_char(out, '}');
}

Text findings_json_finish(FindingsDocument *document) {
    Buffer *results = &document->results;
    return text_of(string_format(results->arena, results->length ? "[%s\n]\n" : "[%s]\n", buffer_string(results)));
}

// In a message of SARIF's, braces mark an argument unless they are doubled, and `[text](target)` is a link.
static void add_message_part(Buffer *text, const char *label, const char *part) {
    buffer_add_string(text, *part ? label : "");
    for (const char *at = part; *at; at++) {
        if (*at == '{' || *at == '}')
            buffer_add_char(text, *at);
        buffer_add_char(text, *at);
        if (*at == ']' && at[1] == '(')
            buffer_add_char(text, ' ');
    }
}

static void add_location(Buffer *out, const Location *location) {
    buffer_format(out, ", \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"%s",
                  location->file[0] == '/' ? "file://" : "");
    for (const char *at = location->file; *at; at++) {
        if (isalnum((unsigned char)*at) || strchr("/._-~", *at))
            buffer_add_char(out, *at);
        else
            buffer_format(out, "%%%02X", (unsigned char)*at);
    }
    buffer_format(out, "\"}, \"region\": {\"startLine\": %zu, \"startColumn\": %zu, \"endColumn\": %zu}}}]",
                  location->position.line, location->position.column, end_column(location));
}

void findings_sarif_add(FindingsDocument *document, const Diagnostic *finding) {
    Buffer *out = &document->results, text = {.arena = out->arena};
    bool is_error = finding->severity == SEVERITY_ERROR;
    const char *rule = is_error ? error_codes[finding->code].name : diagnostic_name(finding);
    if (!string_list_has(document->rules, rule))
        LIST_PUSH(out->arena, document->rules, rule);
    add_message_part(&text, "", finding->message);
    add_message_part(&text, ". Detail: ", finding->detail);
    add_message_part(&text, ". Hint: ", finding->hint);
    buffer_format(out,
                  "%s\n      {\"ruleId\": \"%s\", \"level\": \"%s\", \"message\": {\"text\": ", out->length ? "," : "",
                  rule, is_error ? "error" : "warning");
    add_string(out, buffer_string(&text));
    buffer_add_char(out, '}');
    if (finding->location.position.line)
        add_location(out, &finding->location);
    buffer_add_char(out, '}');
}

Text findings_sarif_finish(FindingsDocument *document, const char *tool_version) {
    Buffer out = {.arena = document->results.arena};
    buffer_format(&out,
                  "{\n  \"$schema\": "
                  "\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json\",\n"
                  "  \"version\": \"2.1.0\",\n  \"runs\": [{\n"
                  "    \"tool\": {\"driver\": {\"name\": \"skep\", \"version\": \"%s\", \"rules\": [",
                  tool_version);
    LIST_EACH (rule, document->rules)
        buffer_format(&out, "%s{\"id\": \"%s\"}", rule == document->rules.items ? "" : ", ", *rule);
    buffer_format(&out, "]}},\n    \"columnKind\": \"unicodeCodePoints\",\n    \"results\": [%s\n    ]\n  }]\n}\n",
                  buffer_string(&document->results));
    return buffer_text(&out);
}
