// ADD, LIST and DELETE of files, jars and archives.
#include <ctype.h>
#include <unistd.h>

#include "engine/commands/command.h"
#include "storage/transaction.h"

// Reads the kind, singular or plural, and leaves the paths in `paths`.
static ResourceKind read_kind(Span argument, Text *paths) {
    static const char *const names[] = {
        [RESOURCE_FILE] = "file", [RESOURCE_JAR] = "jar", [RESOURCE_ARCHIVE] = "archive"};
    *paths = span_text(argument);
    Text word = text_next_word(paths);
    if (word.length && tolower((unsigned char)word.data[word.length - 1]) == 's')
        word.length--;
    for (ResourceKind kind = 0; kind < RESOURCE_KIND_COUNT; kind++)
        if (text_equal_folded(word, text_of(names[kind])))
            return kind;
    fail_at(argument, ERROR_SYNTAX, "expected FILE, JAR or ARCHIVE");
}

// As for TRANSFORM, a file of that name in the working folder will do. A URL or a server's client cannot be checked.
static bool is_missing(Arena *arena, const Warehouse *warehouse, Text written) {
    const char *path = text_to_string(arena, text_cut(&written, '#'));
    return !warehouse->is_confined && !strchr(path, ':') &&
           access(warehouse_local_path(arena, warehouse, path), F_OK) != 0 &&
           access(warehouse_local_path(arena, warehouse, path_name(path)), F_OK) != 0;
}

void command_add_resources(Arena *arena, Environment *environment, Span argument) {
    Text rest;
    ResourceKind kind = read_kind(argument, &rest);
    if (rest.length == 0)
        fail_at(argument, ERROR_SYNTAX, "expected a path to add");
    for (Text path; (path = text_next_word(&rest)).length;) {
        // No jar is ever loaded, so it need be only on the cluster.
        if (kind != RESOURCE_JAR && !environment_behaves(environment, BEHAVIOUR_MISSING_RESOURCES) &&
            is_missing(arena, environment->warehouse, path))
            fail_at(argument, ERROR_IO, "there is nothing at %.*s" HINT "%s", TEXT_ARGS(path),
                    behaviour_row(BEHAVIOUR_MISSING_RESOURCES)->advice);
        text_map_put(environment->arena, &environment->resources[kind], path, text_to_string(environment->arena, path));
    }
}

void command_delete_resources(Environment *environment, Span argument) {
    Text rest;
    TextMap *paths = &environment->resources[read_kind(argument, &rest)];
    if (rest.length == 0)
        *paths = (TextMap){0};
    for (Text path; (path = text_next_word(&rest)).length;)
        text_map_put(environment->arena, paths, path, NULL);
}

static bool has_word(Text words, Text wanted) {
    for (Text word; (word = text_next_word(&words)).length;)
        if (text_equal(word, wanted))
            return true;
    return false;
}

StringList command_list_resources(Arena *arena, const Environment *environment, Span argument) {
    Text wanted;
    const TextMap *paths = &environment->resources[read_kind(argument, &wanted)];
    StringList lines = {0};
    LIST_EACH (entry, paths->entries)
        if (entry->value && (wanted.length == 0 || has_word(wanted, entry->key)))
            LIST_PUSH(arena, lines, entry->value);
    return lines;
}
