// The nodes of statements that take more than an initializer.
#include "common/diagnostic.h"
#include "common/word_set.h"
#include "parser/build.h"

AstInsert ast_insert(Arena *arena, AstInsert earlier, AstInsertTarget *target, AstQuery *query) {
    target->query = query;
    LIST_PUSH(arena, earlier.targets, *target);
    return earlier;
}

AstInsert ast_insert_from(AstInsert insert, AstTableRef *from) {
    LIST_EACH (target, insert.targets)
        target->query = ast_from_first(target->query, from);
    return insert;
}

AstInsert ast_insert_with(Arena *arena, AstCteList with, AstInsert insert) {
    LIST_EACH (target, insert.targets)
        target->query = ast_with(arena, with, target->query, target->query->span);
    return insert;
}

AstPartitionValue ast_partition_value(AstName column, const char *comparison, AstExpr *value, Span span) {
    const char *text = NULL;
    if (value && value->kind == AST_EXPR_LITERAL)
        text = value->literal.kind == AST_LITERAL_NULL ? "__HIVE_DEFAULT_PARTITION__" : value->literal.text.data;
    return (AstPartitionValue){column, comparison, value, text, span};
}

AstSchema ast_column(Arena *arena, AstColumn column, AstConstraint *constraint) {
    AstSchema schema = {0};
    LIST_PUSH(arena, schema.columns, column);
    if (constraint) {
        LIST_PUSH(arena, constraint->columns, column.name);
        LIST_PUSH(arena, schema.constraints, *constraint);
    }
    return schema;
}

AstConstraint *ast_constraint(AstName name, AstConstraint *rule, AstConstraint enforcement, Span span) {
    rule->name = name;
    rule->is_enabled = enforcement.is_enabled;
    rule->is_disabled = enforcement.is_disabled;
    rule->is_validated = enforcement.is_validated;
    rule->is_relied_on = enforcement.is_relied_on;
    rule->span = span;
    return rule;
}

AstStatement *ast_alter(Arena *arena, AstObjectKind object, AstTableName name, AstAlter *change) {
    change->object = object;
    change->name = name;
    return MAKE(arena, AstStatement, .kind = AST_STATEMENT_ALTER, .alter = *change);
}

const char *ast_handler(AstName name) {
    if (!string_equal(name.text, "iceberg"))
        fail_at(name.span, ERROR_NAME, "no storage handler named %s" HINT "a file format follows STORED AS",
                name.written);
    return name.written;
}

bool ast_is_looser_than_sum(const AstExpr *expr) {
    if (expr->is_parenthesized)
        return false;
    if (expr->kind == AST_EXPR_SUBQUERY)
        return expr->subquery.kind != AST_SUBQUERY_SCALAR;
    return expr->kind == AST_EXPR_CALL && expr->call.is_operator &&
           word_set_has("concat & | = <> < <= > >= <=> like rlike likeany likeall in between not and or",
                        text_of(expr->call.name.text));
}

const char *ast_table_type(AstName column, const char *type, Span span) {
    static const char *const types[] = {"MANAGED_TABLE", "EXTERNAL_TABLE", "VIRTUAL_VIEW", "MATERIALIZED_VIEW"};
    if (!string_equal(column.text, "table_type"))
        fail_at(column.span, ERROR_INVALID, "SHOW TABLES filters only on table_type" HINT "for names, write LIKE");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_equal(type, types[i]))
            return type;
    fail_at(span, ERROR_INVALID,
            "no type of table named %s" HINT
            "they are MANAGED_TABLE, EXTERNAL_TABLE, VIRTUAL_VIEW and MATERIALIZED_VIEW",
            type);
}
