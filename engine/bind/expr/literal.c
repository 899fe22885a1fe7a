#include "engine/bind/expr/literal.h"

#include "engine/bind/expr/typed.h"
#include "values/decimal.h"
#include "values/number_text.h"
#include "values/time/date_text.h"
#include "values/time/instant.h"
#include "values/time/interval.h"
#include "values/value_text.h"

#define TOO_LARGE "it is too large for its suffix"

// CAST falls back on midnight where the time of day is wrong, and drops a tenth decimal. A literal does neither.
static bool is_whole_timestamp(const Binder *binder, Text text) {
    Wide time;
    Text fraction = text_trim(text);
    text_cut(&fraction, '.');
    if (fraction.length > NANOS_DIGITS || !timestamp_parse(text, &time))
        return false;
    return timestamp_from_exact_text(text, &time) ||
           behaviour_value(&binder->environment->behaviours, BEHAVIOUR_DATE_TEXT) != CHOICE_STRICT;
}

static const Expr *parsed_as(Binder *binder, const AstExpr *ast, const Type *type, const char *form) {
    Text text = ast->literal.text;
    Value value = cast_value(binder->arena, value_text(text), &type_string, type, CAST_RULES(binder->environment));
    if (value.is_null || (type->kind == TYPE_TIMESTAMP && !is_whole_timestamp(binder, text)))
        fail_at(ast->span, ERROR_INVALID, "%.*s is not a %s" HINT "%s", TEXT_ARGS(ast->literal.text),
                type_name(binder->arena, type), form);
    return expr_constant(binder->arena, ast->span, type, value);
}

static const Expr *exact_number(Binder *binder, const AstExpr *ast) {
    Wide unscaled;
    const Type *type = decimal_parse_literal(binder->arena, ast->literal.text, &unscaled);
    return type ? expr_constant(binder->arena, ast->span, type, value_wide(unscaled)) : NULL;
}

// The first that holds it of INT, BIGINT, DECIMAL and DOUBLE. An exponent asks for DOUBLE.
static const Expr *plain_number(Binder *binder, const AstExpr *ast) {
    int64_t integer;
    if (number_parse_integer(ast->literal.text, &integer))
        return typed_integer(binder, ast->span, integer <= INT32_MAX ? &type_int : &type_bigint, integer);
    const Expr *exact = strpbrk(ast->literal.text.data, "eE") ? NULL : exact_number(binder, ast);
    return exact ? exact : parsed_as(binder, ast, &type_double, "write digits");
}

static const Expr *suffixed_integer(Binder *binder, const AstExpr *ast, const Type *type) {
    Expr *expr = arena_copy(binder->arena, parsed_as(binder, ast, type, TOO_LARGE), sizeof *expr);
    expr->has_suffix = true;
    return expr;
}

static const Expr *number(Binder *binder, const AstExpr *ast) {
    if (ast->literal.is_suffix_lower_case && ast->literal.suffix != AST_SUFFIX_DOUBLE)
        fail_at(ast->span, ERROR_INVALID, "Hive takes this suffix in capitals only" HINT "write 1Y, 1S, 1L or 1BD");
    switch (ast->literal.suffix) {
    case AST_SUFFIX_NONE: return plain_number(binder, ast);
    case AST_SUFFIX_TINYINT: return suffixed_integer(binder, ast, &type_tinyint);
    case AST_SUFFIX_SMALLINT: return suffixed_integer(binder, ast, &type_smallint);
    case AST_SUFFIX_BIGINT: return suffixed_integer(binder, ast, &type_bigint);
    case AST_SUFFIX_DOUBLE: return parsed_as(binder, ast, &type_double, TOO_LARGE);
    case AST_SUFFIX_FLOAT: return parsed_as(binder, ast, &type_float, TOO_LARGE);
    case AST_SUFFIX_DECIMAL: break;
    }
    const Expr *exact = exact_number(binder, ast);
    return exact ? exact : typed_null(binder, ast->span, type_decimal(binder->arena, 1, 0));
}

static const Expr *instant(Binder *binder, const AstExpr *ast) {
    Wide time;
    bool has_zone;
    if (!instant_parse(binder->arena, ast->literal.text, NULL, &time, &has_zone) || !has_zone)
        fail_at(ast->span, ERROR_INVALID,
                "%.*s is not a time with its zone" HINT "write it as 2021-06-10 08:00:00 Asia/Shanghai",
                TEXT_ARGS(ast->literal.text));
    return expr_constant(binder->arena, ast->span, &type_instant, value_wide(time));
}

const Expr *bind_literal(Binder *binder, const AstExpr *ast) {
    switch (ast->literal.kind) {
    case AST_LITERAL_NULL: break;
    case AST_LITERAL_BOOLEAN: return typed_boolean(binder, ast->span, text_equal(ast->literal.text, TEXT("true")));
    case AST_LITERAL_NUMBER: return number(binder, ast);
    case AST_LITERAL_STRING:
        return expr_constant(binder->arena, ast->span, &type_string, value_text(ast->literal.text));
    case AST_LITERAL_DATE:
        if (strchr(ast->literal.text.data, ':'))
            behaviour_require(&binder->environment->behaviours, BEHAVIOUR_DATE_LITERAL_WITH_TIME, ast->span);
        return parsed_as(binder, ast, &type_date, "write it as 2021-06-10");
    case AST_LITERAL_TIMESTAMP:
        if (!strchr(ast->literal.text.data, ':'))
            fail_at(ast->span, ERROR_INVALID, "this timestamp has no time of day" HINT "add 00:00:00, or use CAST");
        return parsed_as(binder, ast, &type_timestamp, "write it as 2021-06-10 08:00:00");
    case AST_LITERAL_INSTANT: return instant(binder, ast);
    }
    return typed_null(binder, ast->span, &type_void);
}

const Expr *bind_interval(Binder *binder, Span span, const Expr *amount, AstIntervalUnit unit) {
    static const IntervalUnit units[] = {
        [AST_INTERVAL_YEAR_TO_MONTH] = INTERVAL_YEAR_TO_MONTH,
        [AST_INTERVAL_DAY_TO_SECOND] = INTERVAL_DAY_TO_SECOND,
        [AST_INTERVAL_YEAR] = INTERVAL_YEAR,
        [AST_INTERVAL_MONTH] = INTERVAL_MONTH,
        [AST_INTERVAL_DAY] = INTERVAL_DAY,
        [AST_INTERVAL_HOUR] = INTERVAL_HOUR,
        [AST_INTERVAL_MINUTE] = INTERVAL_MINUTE,
        [AST_INTERVAL_SECOND] = INTERVAL_SECOND,
    };
    if (amount->kind != EXPR_CONSTANT || amount->constant.is_null)
        return typed_call(binder, span, "internal_interval",
                          EXPRS(typed_integer(binder, span, &type_int, units[unit]), amount));
    Text text = typed_cast(binder, amount->span, amount, &type_string)->constant.text;
    Value interval = interval_parse(text, units[unit]);
    if (interval.is_null)
        fail_at(amount->span, ERROR_INVALID, "%.*s is not an interval of this unit", TEXT_ARGS(text));
    return expr_constant(binder->arena, span, interval_type(units[unit]), interval);
}

bool literal_is_position(const AstExpr *ast, int64_t *position) {
    return ast->kind == AST_EXPR_LITERAL && ast->literal.kind == AST_LITERAL_NUMBER &&
           ast->literal.suffix == AST_SUFFIX_NONE && number_parse_integer(ast->literal.text, position);
}
