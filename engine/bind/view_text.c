#include "engine/bind/view_text.h"

#include <stdlib.h>

#include "lexer/lexeme.h"

static void add_qualified(Buffer *out, const char *qualifier, const char *name) {
    if (qualifier) {
        lexeme_write_name(out, qualifier);
        buffer_add_char(out, '.');
    }
    lexeme_write_name(out, name);
}

void view_text_note_star(Binder *binder, Span star, ScopeEntryList columns) {
    if (star.source != binder->view_source)
        return;
    Buffer text = {.arena = binder->arena};
    LIST_EACH (entry, columns) {
        buffer_add_string(&text, text.length ? ", " : "");
        add_qualified(&text, entry->table, entry->name);
    }
    LIST_PUSH(binder->arena, binder->respellings, (Respelling){star, buffer_string(&text)});
}

void view_text_note_table(Binder *binder, Span name, const Table *table) {
    if (name.source != binder->view_source)
        return;
    if (table->is_temporary)
        fail_at(name, ERROR_INVALID, "a view cannot read the temporary table %s", table->name);
    Buffer text = {.arena = binder->arena};
    add_qualified(&text, table->database, table->name);
    LIST_PUSH(binder->arena, binder->respellings, (Respelling){name, buffer_string(&text)});
}

static int by_place(const void *a, const void *b) {
    uint32_t first = ((const Respelling *)a)->span.start, second = ((const Respelling *)b)->span.start;
    return (first > second) - (first < second);
}

const char *view_text_finish(Binder *binder, Span query) {
    if (binder->respellings.count)
        qsort(binder->respellings.items, binder->respellings.count, sizeof(Respelling), by_place);
    Buffer text = {.arena = binder->arena};
    size_t copied = query.start;
    LIST_EACH (respelling, binder->respellings) {
        if (respelling->span.start < copied)
            continue; // a WITH query is bound, and so noted, once for each use
        buffer_add(&text, text_slice(query.source->text, copied, respelling->span.start));
        buffer_add_string(&text, respelling->text);
        copied = respelling->span.end;
    }
    buffer_add(&text, text_slice(query.source->text, copied, query.end));
    return buffer_string(&text);
}
