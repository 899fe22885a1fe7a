#include "engine/statements/listing.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "storage/transaction.h"

enum { CELL_WIDTH = 20 };

RowSet *listing_new(const StatementRun *run, const char *headers) {
    FieldList fields = {0};
    for (Text rest = text_of(headers); rest.data;) {
        const char *name = text_to_string(run->arena, text_cut(&rest, ' '));
        LIST_PUSH(run->arena, fields, (Field){.name = name, .type = &type_string});
    }
    return row_set_new(run->arena, fields);
}

void listing_add(RowSet *listing, const char *const *cells, size_t count) {
    Value *row = row_set_add(listing);
    for (size_t i = 0; i < listing->fields.count; i++)
        row[i] = value_text(text_of(i < count ? cells[i] : " "));
}

void listing_add_lines(RowSet *listing, Text text) {
    for (Text rest = text; rest.data;)
        LISTING_ADD(listing, text_to_string(listing->arena, text_cut(&rest, '\n')));
}

void listing_send(const StatementRun *run, const RowSet *listing) {
    warehouse_admit_writers(run->environment->warehouse);
    BatchSink sink = run->result.begin(run->result.context, listing->fields);
    for (size_t start = 0; start < listing->rows.count; start += DEFAULT_BATCH_SIZE) {
        Batch batch = row_set_batch(run->arena, listing, start, DEFAULT_BATCH_SIZE);
        batch_deliver(run->arena, &batch, sink);
    }
}

static StringList globs_of(Arena *arena, const char *pattern, const char *wildcards, bool is_like) {
    StringList globs = {0};
    for (Text rest = text_trim(text_of(pattern)); rest.data;) {
        Text alternative = text_cut(&rest, strchr(wildcards, '|') ? '|' : '\0');
        Buffer glob = {.arena = arena};
        for (size_t i = 0; i < alternative.length; i++) {
            char c = alternative.data[i];
            const char *next = i + 1 < alternative.length ? &alternative.data[i + 1] : "";
            if (is_like && c == '\\' && *next == '_')
                buffer_add_char(&glob, alternative.data[++i]);
            else if (is_like && strchr("_.", c) && *next == '*' && strchr(wildcards, '*'))
                continue; // a regular expression's `.*`
            else if (strchr(wildcards, c))
                buffer_add_char(&glob, strchr("*%", c) ? '*' : '?');
            else
                buffer_format(&glob, strchr("*?[\\", c) ? "\\%c" : "%c", c);
        }
        LIST_PUSH(arena, globs, buffer_string(&glob));
    }
    return globs;
}

StringList listing_matches(const StatementRun *run, StringList names, const char *pattern, const char *new_wildcards) {
    if (!pattern)
        return names;
    bool is_like = environment_behaves(run->environment, BEHAVIOUR_SHOW_PATTERNS_ARE_LIKE);
    StringList globs = globs_of(run->arena, pattern, is_like ? new_wildcards : OLD_WILDCARDS, is_like), matches = {0};
    LIST_EACH (name, names)
        LIST_EACH (glob, globs)
            if (fnmatch(*glob, *name, FNM_CASEFOLD) == 0) {
                LIST_PUSH(run->arena, matches, *name);
                break;
            }
    return matches;
}

void listing_send_names(const StatementRun *run, const char *header, StringList names) {
    RowSet *listing = listing_new(run, header);
    LIST_EACH (name, names)
        LISTING_ADD(listing, *name);
    listing_send(run, listing);
}

const char *listing_pad(Arena *arena, const char *cell) {
    Buffer padded = {.arena = arena};
    buffer_add_string(&padded, cell ? cell : "");
    size_t characters = 0;
    for (size_t i = 0; i < padded.length; i++)
        characters += (padded.data[i] & 0xC0) != 0x80;
    buffer_add_repeated(&padded, ' ', characters < CELL_WIDTH ? CELL_WIDTH - characters : 0);
    return buffer_string(&padded);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const Property *)a)->key, ((const Property *)b)->key);
}

Properties listing_sorted(Arena *arena, Properties properties) {
    Properties sorted = {0};
    LIST_PUSH_ALL(arena, sorted, properties);
    if (sorted.count > 0)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_keys);
    return sorted;
}

Properties listing_table_properties(Arena *arena, const Table *table) {
    Properties properties = table->properties;
    if (table->kind == TABLE_EXTERNAL)
        properties_set(arena, &properties, "EXTERNAL", "TRUE");
    return listing_sorted(arena, properties);
}
