#include "engine/bind/star.h"

#include <ctype.h>

#include "common/word_set.h"
#include "engine/bind/view_text.h"
#include "values/regex/regex.h"

static const AstName *last_name(const AstExpr *ast) {
    if (ast->kind == AST_EXPR_FIELD && ast->field.base->kind == AST_EXPR_NAME)
        return &ast->field.name;
    return ast->kind == AST_EXPR_NAME ? &ast->name : NULL;
}

static bool is_plain_word(const char *name) {
    while (isalnum((unsigned char)*name) || *name == '_')
        name++;
    return *name == '\0';
}

bool star_is_pattern(const Binder *binder, const AstExpr *ast) {
    const AstName *name = last_name(ast);
    if (!name || !name->is_quoted || is_plain_word(name->text))
        return ast->kind == AST_EXPR_STAR;
    const char *quoting = environment_setting(binder->environment, "hive.support.quoted.identifiers");
    return word_is(quoting, "none");
}

static const AstName *table_of(const AstExpr *ast) {
    if (ast->kind == AST_EXPR_FIELD)
        return &ast->field.base->name;
    return ast->kind == AST_EXPR_STAR && ast->star.table.text ? &ast->star.table : NULL;
}

static bool belongs_to(const ScopeEntry *entry, const AstName *table) {
    return !table || (entry->table && string_equal(entry->table, table->text));
}

static ScopeEntryList shown_entries(Arena *arena, const Scope *scope, const AstName *table) {
    ScopeEntryList shown = {0};
    LIST_EACH (key, scope->using_keys)
        if (belongs_to(key, table))
            LIST_PUSH(arena, shown, *key);
    LIST_EACH (entry, scope->entries) {
        const ScopeEntry *key = scope_using_key(scope, entry->name);
        bool is_replaced = key && (key->table || !table);
        if ((entry->visibility == VISIBLE || entry->visibility == VISIBLE_IF_QUALIFIED) && !is_replaced &&
            belongs_to(entry, table))
            LIST_PUSH(arena, shown, *entry);
    }
    return shown;
}

static ScopeEntryList matching_entries(Binder *binder, const Scope *scope, const AstExpr *ast) {
    Arena *arena = binder->arena;
    const AstName *table = table_of(ast), *pattern = last_name(ast);
    if (table && !scope_has_table(scope, table->text))
        scope_fail_unknown_table(arena, scope, table);
    if (ast->kind == AST_EXPR_STAR && ast->star.database.text)
        binder_require(binder, BEHAVIOUR_STAR_WITH_DATABASE, ast->span);
    RegexMatcher *matcher =
        pattern ? regex_matcher(arena, regex_compile(arena, text_of(pattern->written), REGEX_WHOLE | REGEX_IGNORE_CASE))
                : NULL;
    ScopeEntryList candidates = shown_entries(arena, scope, table), shown = {0};
    LIST_EACH (entry, candidates)
        if (!matcher || regex_find(matcher, text_of(entry->name), 0))
            LIST_PUSH(arena, shown, *entry);
    if (shown.count == 0)
        fail_at(ast->span, ERROR_NO_COLUMN, "no column matches %s", pattern ? pattern->written : "*");
    binder_count(binder, ast->span, shown.count);
    return shown;
}

static ScopeEntryList noted_for_view(Binder *binder, const AstExpr *ast, ScopeEntryList entries) {
    if (ast->span.source)
        view_text_note_star(binder, ast->span, entries);
    return entries;
}

ScopeEntryList star_expand(Binder *binder, const Scope *scope, const AstExpr *ast) {
    return noted_for_view(binder, ast, matching_entries(binder, scope, ast));
}

ExprList star_arguments(Binder *binder, const Scope *scope, const AstExpr *ast) {
    ScopeEntryList entries = matching_entries(binder, scope, ast), kept = {0};
    ExprList arguments = {0};
    LIST_EACH (entry, entries)
        if (!column_map_get(&binder->partition_keys, entry->column)) {
            LIST_PUSH(binder->arena, kept, *entry);
            LIST_PUSH(binder->arena, arguments, expr_column(binder->arena, ast->span, entry->column));
        }
    noted_for_view(binder, ast, kept);
    return arguments;
}

void star_note_copy(Binder *binder, const Column *original, const Column *copy) {
    const void *table = column_map_get(&binder->partition_keys, original);
    if (table)
        column_map_put(binder->arena, &binder->partition_keys, copy, table);
}
