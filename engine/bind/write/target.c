#include "engine/bind/write/target.h"

#include "common/suggest.h"
#include "engine/bind/bind.h"
#include "engine/bind/expr/typed.h"
#include "engine/functions/syntax.h"
#include "parser/parser.h"
#include "values/cast.h"

Target target_find(Binder *binder, const AstTableName *name, bool is_rebuild) {
    const Table *table =
        bind_table(binder->arena, binder->environment, name->span, name->database.text, name->name.text);
    if (table->kind == TABLE_VIEW || (table->view_text && !is_rebuild))
        fail_at(name->span, ERROR_INVALID, "%s is a view, so it cannot be written", table->name);
    if (table->kind == TABLE_EXTERNAL && !environment_flag(binder->environment, "hive.insert.into.external.tables"))
        fail_at(name->span, ERROR_INVALID, "%s is external, and hive.insert.into.external.tables is false",
                table->name);
    Target target = {.table = table, .span = name->span};
    for (size_t i = 0; i < table_width(table); i++)
        text_map_put(binder->arena, &target.indexes, text_of(table_field(table, i)->name),
                     MAKE(binder->arena, size_t, i));
    return target;
}

size_t target_column(Arena *arena, const Target *target, const AstName *name) {
    const size_t *index = text_map_get(&target->indexes, text_of(name->text));
    if (index)
        return *index;
    StringList names = {0};
    for (size_t i = 0; i < table_width(target->table); i++)
        LIST_PUSH(arena, names, table_field(target->table, i)->name);
    fail_at(name->span, ERROR_NO_COLUMN, "%s has no column named %s" HINT "%s", target->table->name, name->text,
            suggest_hint(arena, name->text, names, "DESCRIBE lists its columns"));
}

IndexList target_columns(Arena *arena, const Target *target, AstNameList names) {
    IndexList columns = {0};
    bool *is_named = NEW_ARRAY(arena, bool, table_width(target->table));
    LIST_EACH (name, names) {
        size_t column = target_column(arena, target, name);
        if (is_named[column])
            fail_at(name->span, ERROR_INVALID, "the column %s is named twice", name->text);
        is_named[column] = true;
        LIST_PUSH(arena, columns, column);
    }
    return columns;
}

const Expr *target_convert(Binder *binder, const Target *target, size_t column, const Expr *value) {
    const Field *field = table_field(target->table, column);
    if (value->type->kind == TYPE_VOID && type_is_nested(field->type))
        binder_require(binder, BEHAVIOUR_NULL_FOR_NESTED_COLUMN, value->span);
    if (field->type->kind == TYPE_STRING && (type_is_nested(value->type) || type_is_interval(value->type)) &&
        environment_behaves(binder->environment, BEHAVIOUR_STORES_NESTED_AS_STRING))
        return typed_cast(binder, value->span, value, field->type);
    if (typed_is_epoch_cast(value->type, field->type))
        binder_require(binder, BEHAVIOUR_EPOCH_CASTS, value->span);
    if (value->type->kind == TYPE_VOID || (!type_is_nested(field->type) && cast_is_allowed(value->type, field->type)))
        return typed_conversion(binder, value, field->type);
    const char *given = type_name(binder->arena, value->type), *wanted = type_name(binder->arena, field->type);
    if (!text_equal_folded(text_of(given), text_of(wanted)))
        fail_at(value->span, ERROR_TYPE, "cannot put %s into the column %s, which is %s" HINT "%s", given, field->name,
                wanted,
                type_is_nested(field->type)
                    ? "Hive converts nothing nested: give each member the column's name and type"
                    : "columns are matched by position, not by name");
    return typed_conversion(binder, value, field->type);
}

static const Expr *bind_stored_expr(Binder *binder, const Target *target, const Constraint *constraint,
                                    const Scope *scope) {
    Arena *arena = binder->arena;
    const char *label = string_format(arena, "<a constraint of %s>", target->table->name);
    ExprContext context = {.binder = binder, .clause = "a constraint", .scope = scope};
    return bind_expr(&context, parse_expression(arena, source_new(arena, label, text_of(constraint->expression))));
}

const Expr *target_default(Binder *binder, const Target *target, size_t column) {
    const Field *field = table_field(target->table, column);
    LIST_EACH (constraint, target->table->constraints)
        if (constraint->kind == CONSTRAINT_DEFAULT && constraint->is_enforced &&
            string_equal(constraint->columns.items[0], field->name))
            return target_convert(binder, target, column,
                                  bind_stored_expr(binder, target, constraint, NEW(binder->arena, Scope)));
    return typed_null(binder, target->span, field->type);
}

const Expr *target_bind_value(const ExprContext *context, const Target *target, size_t column, const AstExpr *ast) {
    if (ast->kind == AST_EXPR_NAME && !ast->name.is_quoted && string_equal(ast->name.text, "default"))
        return target_default(context->binder, target, column);
    return target_convert(context->binder, target, column, bind_expr(context, ast));
}

static const Expr *require(Binder *binder, Span span, const Expr *condition, const char *message) {
    return typed_function(binder, span, &constraint_function, EXPRS(condition, typed_string(binder, span, message)));
}

// What one constraint asks of a row, or NULL if it asks nothing that Hive enforces.
static const Expr *bind_constraint(Binder *binder, const Target *target, const Constraint *constraint,
                                   const Scope *row) {
    Span span = target->span;
    if (constraint->kind == CONSTRAINT_CHECK) {
        const Expr *check = typed_condition(binder, bind_stored_expr(binder, target, constraint, row), "CHECK");
        return require(
            binder, span, typed_call(binder, span, "isnotfalse", EXPRS(check)),
            string_format(binder->arena, "a row breaks CHECK (%s) of %s", constraint->expression, target->table->name));
    }
    const char *name = constraint->kind == CONSTRAINT_NOT_NULL ? constraint->columns.items[0] : NULL;
    const ScopeEntry *entry = name ? scope_find(row, NULL, &(AstName){.text = name, .span = span}) : NULL;
    if (!entry)
        return NULL;
    return require(
        binder, span, typed_call(binder, span, "isnotnull", EXPRS(expr_column(binder->arena, span, entry->column))),
        string_format(binder->arena, "a row has NULL in %s, which is NOT NULL in %s", name, target->table->name));
}

const Plan *target_enforce_constraints(Binder *binder, const Target *target, const Plan *rows, const Expr *is_exempt) {
    if (target->table->constraints.count == 0)
        return rows;
    const Scope *row = relation_of(binder->arena, rows, target->table->name).scope;
    ExprList requirements = {0};
    LIST_EACH (constraint, target->table->constraints) {
        const Expr *requirement = constraint->is_enforced ? bind_constraint(binder, target, constraint, row) : NULL;
        if (requirement)
            LIST_PUSH(binder->arena, requirements,
                      is_exempt ? typed_logic(binder, target->span, EXPR_OR, EXPRS(is_exempt, requirement))
                                : requirement);
    }
    return plan_filter(binder->arena, rows, requirements);
}
