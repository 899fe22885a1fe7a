// The names that a FROM clause offers to the rest of its query.
#pragma once

#include "common/text_map.h"
#include "engine/bind/binder.h"

typedef enum Visibility {
    VISIBLE,
    VISIBLE_IF_NAMED,     // a virtual column: no star shows it
    VISIBLE_AS_MERGED,    // what the two sides of a USING column make together: only the bare name means it
    VISIBLE_IF_QUALIFIED, // one of those sides
} Visibility;

typedef struct ScopeEntry {
    const char *table; // NULL for a merged column that is worked out from both sides
    const char *name;
    const Column *column;
    Visibility visibility;
} ScopeEntry;

typedef LIST(ScopeEntry) ScopeEntryList;

static inline bool scope_entry_needs_table(const ScopeEntry *entry) {
    return entry->visibility == VISIBLE_IF_QUALIFIED;
}

struct Scope {
    ScopeEntryList entries; // in the order of `*`
    TextMap by_name;        // name to IndexList of entries
    StringList tables;
    ScopeEntryList using_keys; // of the last join. A star shows them first, in place of all columns of their names
};

// Rows, and the names for their columns.
typedef struct Relation {
    const Plan *plan;
    Scope *scope;
} Relation;

void scope_add(Arena *arena, Scope *scope, ScopeEntry entry);

// Fails if the scope already has a table of this name.
void scope_add_table(Arena *arena, Scope *scope, const char *table, Span span);

// Adds the tables and columns of `other`, which stands at `span`.
void scope_add_all(Arena *arena, Scope *scope, const Scope *other, Span span);

// The plan's columns under their own names, as the table `table`.
Relation relation_of(Arena *arena, const Plan *plan, const char *table);

bool scope_has_table(const Scope *scope, const char *table);

// NULL if the last join has no USING with this name.
const ScopeEntry *scope_using_key(const Scope *scope, const char *name);

// `table` may be NULL. Returns NULL if there is no such column, and fails if there are two.
const ScopeEntry *scope_find(const Scope *scope, const char *table, const AstName *name);

// The last of several columns with this name that one subquery took from different tables. NULL in any other case.
const ScopeEntry *scope_last_namesake(const Scope *scope, const char *table, const AstName *name);

// Fails with the nearest name as a hint.
_Noreturn void scope_fail_unknown(Arena *arena, const Scope *scope, const char *table, const AstName *name);
_Noreturn void scope_fail_unknown_table(Arena *arena, const Scope *scope, const AstName *table);
