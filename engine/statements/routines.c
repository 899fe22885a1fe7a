// Macros and Java functions. Both last for the connection. A Java function is only noted, so that a call can find the
// built-in function of its class, or say why it fails.
#include "engine/bind/expr/macro.h"
#include "engine/bind/expr/typed.h"
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"
#include "engine/statements/table_parts.h"

static void put(TextMap *map, const StatementRun *run, const char *name, const void *value) {
    text_map_put(run->environment->arena, map, text_of(name), value);
}

static void require_existing(const StatementRun *run, const TextMap *map, const char *name, const AstRoutine *ast) {
    if (!text_map_get(map, text_of(name)) && !ast->if_exists &&
        !environment_flag(run->environment, "hive.exec.drop.ignorenonexistent"))
        fail_at(ast->name.span, ERROR_NO_FUNCTION, "no function or macro named %s" HINT "write IF EXISTS", name);
}

static bool mentions(const AstExpr *expr, const char *name) {
    switch (expr->kind) {
    case AST_EXPR_NAME: return string_equal(expr->name.text, name);
    case AST_EXPR_INTERVAL: return mentions(expr->interval.value, name);
    case AST_EXPR_FIELD: return mentions(expr->field.base, name);
    case AST_EXPR_CAST: return mentions(expr->cast.operand, name);
    case AST_EXPR_CALL:
        LIST_EACH (argument, expr->call.arguments)
            if (mentions(*argument, name))
                return true;
        break;
    case AST_EXPR_LITERAL:
    case AST_EXPR_STAR:
    case AST_EXPR_SUBQUERY: break;
    }
    return false;
}

static const bool *find_ignored(Arena *arena, const AstRoutine *ast, bool is_stand_in) {
    bool *is_ignored = NEW_ARRAY(arena, bool, ast->parameters.count);
    for (size_t i = 0; i < ast->parameters.count; i++) {
        const AstColumn *parameter = &ast->parameters.items[i];
        is_ignored[i] = !mentions(ast->body, parameter->name.text);
        if (is_ignored[i] && !is_stand_in)
            fail_at(parameter->span, ERROR_INVALID,
                    "the macro does not use its parameter %s" HINT
                    "Hive wants each to be used; a stand-in in an init script, or after its CREATE FUNCTION, need not",
                    parameter->name.text);
    }
    return is_ignored;
}

// Returns whether it is the call of a table function, which must be a built-in one.
static bool check_body(const StatementRun *run, const AstExpr *body, FieldList parameters) {
    ColumnList columns = parts_row_columns(run->arena, parameters);
    const Function *function = body->kind == AST_EXPR_CALL ? function_find(body->call.name.text) : NULL;
    if (!function || function->kind != FUNCTION_TABLE) {
        bind_row_expr(run->arena, run->environment, body, columns);
        return false;
    }
    ExprList arguments = {0};
    LIST_EACH (argument, body->call.arguments)
        LIST_PUSH(run->arena, arguments, bind_row_expr(run->arena, run->environment, *argument, columns));
    typed_bound_call(binder_new(run->arena, run->environment), body->span, function, &arguments);
    return true;
}

void macro_create(const StatementRun *run, const AstRoutine *ast) {
    FieldList parameters = {0};
    parts_add_columns(run, &parameters, ast->parameters);
    for (size_t i = 0; i < parameters.count; i++)
        if (subject_column(run, parameters, ast->parameters.items[i].name) != i)
            fail_at(ast->parameters.items[i].span, ERROR_DUPLICATE, "two parameters are named %s",
                    parameters.items[i].name);
    Arena *lasting = run->environment->arena;
    Macro *macro = MAKE(lasting, Macro, .body = text_to_string(lasting, span_text(ast->body->span)),
                        .makes_rows = check_body(run, ast->body, parameters),
                        .is_stand_in = run->is_init || macro_java_class(run->arena, run->environment,
                                                                        run->environment->database, ast->name.text),
                        .earlier = text_map_get(&run->environment->macros, text_of(ast->name.text)));
    macro->is_ignored = find_ignored(lasting, ast, macro->is_stand_in);
    LIST_EACH (parameter, parameters)
        LIST_PUSH(lasting, macro->parameters,
                  (Field){.name = string_copy(lasting, parameter->name), .type = type_copy(lasting, parameter->type)});
    put(&run->environment->macros, run, ast->name.text, macro);
}

void macro_drop(const StatementRun *run, const AstRoutine *ast) {
    require_existing(run, &run->environment->macros, ast->name.text, ast);
    put(&run->environment->macros, run, ast->name.text, NULL);
}

// A permanent function belongs to a database.
static const char *java_function_name(const StatementRun *run, const AstRoutine *ast) {
    bool is_qualified = strchr(ast->name.text, '.') != NULL;
    if (ast->is_temporary && is_qualified)
        fail_at(ast->name.span, ERROR_INVALID, "a temporary function belongs to no database");
    if (ast->is_temporary || is_qualified)
        return ast->name.text;
    return string_format(run->arena, "%s.%s", run->environment->database, ast->name.text);
}

void java_function_create(const StatementRun *run, const AstRoutine *ast) {
    const char *name = java_function_name(run, ast);
    Text rest = text_of(name), database = text_cut(&rest, '.');
    if (rest.data)
        subject_database(run, (AstName){.text = text_to_string(run->arena, database), .span = ast->name.span});
    put(&run->environment->java_functions, run, name, string_copy(run->environment->arena, ast->class_name));
}

// A permanent function may have been created by an earlier run, so its absence is no error.
void java_function_drop(const StatementRun *run, const AstRoutine *ast) {
    TextMap *functions = &run->environment->java_functions;
    const char *name = java_function_name(run, ast);
    if (function_find(ast->name.text) && !text_map_get(functions, text_of(name)))
        fail_at(ast->name.span, ERROR_INVALID, "%s is built in, and cannot be dropped", ast->name.text);
    if (ast->is_temporary)
        require_existing(run, functions, name, ast);
    put(functions, run, name, NULL);
}
