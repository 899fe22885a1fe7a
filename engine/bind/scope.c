#include "engine/bind/scope.h"

#include "common/string_list.h"
#include "common/suggest.h"
#include "engine/bind/bind.h"

enum { NAMES_IN_A_HINT = 12 };

void scope_add(Arena *arena, Scope *scope, ScopeEntry entry) {
    TextMapEntry *named = text_map_entry(arena, &scope->by_name, text_of(entry.name));
    if (!named->value)
        named->value = NEW(arena, IndexList);
    IndexList *namesakes = named->value;
    LIST_PUSH(arena, *namesakes, scope->entries.count);
    LIST_PUSH(arena, scope->entries, entry);
}

void scope_add_table(Arena *arena, Scope *scope, const char *table, Span span) {
    if (scope_has_table(scope, table))
        fail_at(span, ERROR_DUPLICATE, "two tables in this FROM are called %s" HINT "give each its own alias", table);
    LIST_PUSH(arena, scope->tables, table);
}

void scope_add_all(Arena *arena, Scope *scope, const Scope *other, Span span) {
    LIST_EACH (table, other->tables)
        scope_add_table(arena, scope, *table, span);
    LIST_EACH (entry, other->entries)
        scope_add(arena, scope, *entry);
}

Relation relation_of(Arena *arena, const Plan *plan, const char *table) {
    Scope *scope = NEW(arena, Scope);
    if (table)
        LIST_PUSH(arena, scope->tables, table);
    LIST_EACH (column, plan->columns)
        scope_add(arena, scope, (ScopeEntry){table, (*column)->name, *column, VISIBLE});
    return (Relation){plan, scope};
}

bool scope_has_table(const Scope *scope, const char *table) {
    return string_list_has(scope->tables, table);
}

const ScopeEntry *scope_using_key(const Scope *scope, const char *name) {
    LIST_EACH (key, scope->using_keys)
        if (string_equal(key->name, name))
            return key;
    return NULL;
}

static bool answers_to(const ScopeEntry *entry, const char *table) {
    if (!table)
        return !scope_entry_needs_table(entry);
    return entry->table && entry->visibility != VISIBLE_AS_MERGED && string_equal(entry->table, table);
}

const ScopeEntry *scope_find(const Scope *scope, const char *table, const AstName *name) {
    const IndexList *namesakes = text_map_get(&scope->by_name, text_of(name->text));
    const ScopeEntry *found = NULL;
    for (size_t i = 0; namesakes && i < namesakes->count; i++) {
        const ScopeEntry *entry = &scope->entries.items[namesakes->items[i]];
        if (!answers_to(entry, table))
            continue;
        if (found && entry->table && found->table && string_equal(entry->table, found->table))
            fail_at(name->span, ERROR_DUPLICATE, "%s has two columns called %s" HINT "rename one with AS", entry->table,
                    name->text);
        if (found && entry->table)
            fail_at(name->span, ERROR_AMBIGUOUS, "more than one column is called %s" HINT "name its table, as in %s.%s",
                    name->text, entry->table, name->text);
        if (found)
            fail_at(name->span, ERROR_AMBIGUOUS, "more than one column is called %s", name->text);
        found = entry;
    }
    return found;
}

const ScopeEntry *scope_last_namesake(const Scope *scope, const char *table, const AstName *name) {
    const IndexList *namesakes = text_map_get(&scope->by_name, text_of(name->text));
    const ScopeEntry *last = NULL;
    size_t count = 0;
    for (size_t i = 0; namesakes && i < namesakes->count; i++) {
        const ScopeEntry *entry = &scope->entries.items[namesakes->items[i]];
        if (!answers_to(entry, table))
            continue;
        if (!entry->table || (last && !(string_equal(entry->table, last->table) &&
                                        columns_are_of_two_tables(entry->column, last->column))))
            return NULL;
        last = entry;
        count++;
    }
    return count > 1 ? last : NULL;
}

static const char *list_names(Arena *arena, const char *what, StringList names) {
    Buffer list = {.arena = arena};
    buffer_format(&list, names.count ? "the %s here are " : "there are no %s here", what);
    for (size_t i = 0; i < names.count && i < NAMES_IN_A_HINT; i++)
        buffer_format(&list, "%s%s", i ? ", " : "", names.items[i]);
    if (names.count > NAMES_IN_A_HINT)
        buffer_format(&list, " and %zu more", names.count - NAMES_IN_A_HINT);
    return buffer_string(&list);
}

_Noreturn void scope_fail_unknown(Arena *arena, const Scope *scope, const char *table, const AstName *name) {
    StringList names = {0};
    LIST_EACH (entry, scope->entries)
        if (answers_to(entry, table) && entry->visibility != VISIBLE_IF_NAMED)
            LIST_PUSH(arena, names, entry->name);
    const char *hint = suggest_hint(arena, name->text, names, list_names(arena, "columns", names));
    if (table)
        fail_at(name->span, ERROR_NO_COLUMN, "%s has no column named %s" HINT "%s", table, name->text, hint);
    fail_at(name->span, ERROR_NO_COLUMN, "no column named %s" HINT "%s", name->text, hint);
}

_Noreturn void scope_fail_unknown_table(Arena *arena, const Scope *scope, const AstName *table) {
    fail_at(table->span, ERROR_NO_COLUMN, "no table or alias named %s" HINT "%s", table->text,
            suggest_hint(arena, table->text, scope->tables, list_names(arena, "tables", scope->tables)));
}
