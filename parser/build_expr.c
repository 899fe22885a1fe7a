// The nodes of expressions.
#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/diagnostic.h"
#include "common/limits.h"
#include "parser/build.h"

Span ast_span(const Span *parts, int count) {
    Span whole = {0};
    for (int i = 0; i < count; i++)
        whole = span_join(whole, parts[i]);
    return whole;
}

AstName ast_name(Arena *arena, Span span) {
    bool is_quoted = span_text(span).data[0] == '`';
    const char *written = is_quoted ? lexeme_quoted_name(arena, span) : text_to_string(arena, span_text(span));
    return (AstName){string_lower(arena, text_of(written)), written, is_quoted, span};
}

AstName ast_qualified_name(Arena *arena, AstName database, AstName name) {
    return (AstName){.text = string_format(arena, "%s.%s", database.text, name.text),
                     .written = string_format(arena, "%s.%s", database.written, name.written),
                     .span = span_join(database.span, name.span)};
}

int64_t ast_count(Span span) {
    Text text = span_text(span);
    int64_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count = count * 10 + (text.data[i] - '0');
        if (!isdigit((unsigned char)text.data[i]) || count > INT32_MAX)
            fail_at(span, ERROR_SYNTAX, "expected a whole number up to %d", INT32_MAX);
    }
    return count;
}

double ast_amount(Arena *arena, Span span) {
    char *unit;
    double amount = strtod(string_lower(arena, span_text(span)), &unit);
    return amount * (*unit == 'k' ? 1 << 10 : *unit == 'm' ? 1 << 20 : *unit == 'g' ? 1 << 30 : 1);
}

Text ast_joined(Buffer *strings) {
    return (Text){buffer_string(strings), strings->length};
}

_Noreturn void ast_fail_nesting(Span span) {
    fail_at(span, ERROR_LIMIT, "the statement is nested more than %d deep" HINT "compute it in steps", LIMIT_NESTING);
}

int ast_depth(int deepest_child, Span span) {
    if (deepest_child >= LIMIT_NESTING)
        ast_fail_nesting(span);
    return deepest_child + 1;
}

int ast_deepest(int depth, AstExprList exprs) {
    LIST_EACH (expr, exprs)
        if (*expr)
            depth = MAX(depth, (*expr)->depth);
    return depth;
}

int ast_deepest_key(int depth, AstSortKeyList keys) {
    LIST_EACH (key, keys)
        depth = MAX(depth, key->expr->depth);
    return depth;
}

int ast_deepest_window(int depth, const AstWindow *window) {
    return window ? ast_deepest_key(ast_deepest(depth, window->partition_by), window->order_by) : depth;
}

static AstExpr *new_expr(Arena *arena, int deepest_child, Span span, AstExpr expr) {
    expr.depth = ast_depth(deepest_child, span);
    expr.span = span;
    return arena_copy(arena, &expr, sizeof expr);
}

AstExpr *ast_literal(Arena *arena, AstLiteralKind kind, Text text, Span span) {
    return new_expr(arena, 0, span, (AstExpr){AST_EXPR_LITERAL, .literal = {.kind = kind, .text = text}});
}

AstExpr *ast_number(Arena *arena, Span span) {
    static const struct {
        const char *letters;
        AstNumberSuffix suffix;
    } suffixes[] = {{"bd", AST_SUFFIX_DECIMAL}, {"d", AST_SUFFIX_DOUBLE}, {"y", AST_SUFFIX_TINYINT},
                    {"s", AST_SUFFIX_SMALLINT}, {"l", AST_SUFFIX_BIGINT}, {"", AST_SUFFIX_NONE}};
    char *digits = string_lower(arena, span_text(span));
    size_t i = 0;
    while (!text_ends_with(text_of(digits), text_of(suffixes[i].letters)))
        i++;
    size_t length = strlen(digits) - strlen(suffixes[i].letters);
    digits[length] = '\0';
    AstExpr *number = ast_literal(arena, AST_LITERAL_NUMBER, text_of(digits), span);
    number->literal.suffix = suffixes[i].suffix;
    number->literal.is_suffix_lower_case =
        strpbrk(text_to_string(arena, text_from(span_text(span), length)), suffixes[i].letters) != NULL;
    return number;
}

AstExpr *ast_interval(Arena *arena, AstExpr *value, AstIntervalUnit unit, Span span) {
    return new_expr(arena, value->depth, span, (AstExpr){AST_EXPR_INTERVAL, .interval = {value, unit}});
}

AstExpr *ast_lone_literal(AstExprList exprs, Span unit) {
    if (exprs.count != 1 || exprs.items[0]->kind != AST_EXPR_LITERAL)
        fail_at(unit, ERROR_SYNTAX, "unexpected %.*s" HINT "write INTERVAL before the parentheses",
                TEXT_ARGS(span_text(unit)));
    return exprs.items[0];
}

AstExpr *ast_reference(Arena *arena, AstName name) {
    return new_expr(arena, 0, name.span, (AstExpr){AST_EXPR_NAME, .name = name});
}

AstExpr *ast_field(Arena *arena, AstExpr *base, AstName name, Span span) {
    return new_expr(arena, base->depth, span, (AstExpr){AST_EXPR_FIELD, .field = {base, name}});
}

AstName ast_qualifier(const AstExpr *expr) {
    if (expr->kind != AST_EXPR_NAME || expr->is_parenthesized)
        fail_at(expr->span, ERROR_SYNTAX, "expected the name of a database or a table before the dot");
    return expr->name;
}

AstExpr *ast_star(Arena *arena, const AstExpr *qualifier, Span span) {
    AstExpr *star = new_expr(arena, 0, span, (AstExpr){.kind = AST_EXPR_STAR});
    if (qualifier && qualifier->kind == AST_EXPR_FIELD) {
        star->star.database = ast_qualifier(qualifier->field.base);
        star->star.table = qualifier->field.name;
    } else if (qualifier) {
        star->star.table = ast_qualifier(qualifier);
    }
    return star;
}

AstExpr *ast_cast(Arena *arena, AstExpr *operand, const Type *type, Span span) {
    return new_expr(arena, operand->depth, span, (AstExpr){AST_EXPR_CAST, .cast = {operand, type}});
}

AstExpr *ast_formatted_cast(Arena *arena, Span word, AstExpr *operand, const Type *type, AstExpr *pattern, Span span) {
    AstExpr *name = ast_literal(arena, AST_LITERAL_STRING, text_of(type_name(arena, type)), word);
    return ast_list_operator(arena, "cast_format", operand, word, ast_pair(arena, pattern, name), span);
}

AstExpr *ast_subquery(Arena *arena, AstSubquery subquery, Span span) {
    int deepest = MAX(subquery.query->depth, subquery.operand ? subquery.operand->depth : 0);
    return new_expr(arena, deepest, span, (AstExpr){AST_EXPR_SUBQUERY, .subquery = subquery});
}

AstExpr *ast_parentheses(Arena *arena, AstExprList exprs, Span span) {
    if (exprs.count > 1)
        return ast_operator(arena, "struct", span, exprs, span);
    exprs.items[0]->is_parenthesized = true;
    return exprs.items[0];
}

// The type that a call such as int(a) casts to, or NULL.
static const Type *type_called(Arena *arena, AstName name, const AstCall *call) {
    if (call->is_operator || call->arguments.count != 1 || call->is_distinct || call->over ||
        call->arguments.items[0]->kind == AST_EXPR_STAR)
        return NULL;
    static const Type *const types[] = {&type_boolean, &type_tinyint, &type_smallint, &type_int,
                                        &type_bigint,  &type_float,   &type_double,   &type_string,
                                        &type_binary,  &type_date,    &type_timestamp};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_equal(name.text, type_name(arena, types[i])))
            return types[i];
    return NULL;
}

AstExpr *ast_call(Arena *arena, AstName name, AstCall call, Span span) {
    const Type *type = type_called(arena, name, &call);
    if (type)
        return ast_cast(arena, call.arguments.items[0], type, span);
    call.name = name;
    const AstExpr *only = call.arguments.count == 1 ? call.arguments.items[0] : NULL;
    call.is_star = only && only->kind == AST_EXPR_STAR && !only->star.table.text && !call.is_distinct;
    if (call.is_star)
        call.arguments = (AstExprList){0};
    int deepest = ast_deepest_key(ast_deepest(0, call.arguments), call.within_group);
    return new_expr(arena, ast_deepest_window(deepest, call.over), span, (AstExpr){AST_EXPR_CALL, .call = call});
}

AstExpr *ast_plain_call(Arena *arena, Span name, AstExprList arguments, Span span) {
    return ast_call(arena, ast_name(arena, name), (AstCall){.arguments = arguments}, span);
}

AstExpr *ast_operator(Arena *arena, const char *name, Span symbol, AstExprList operands, Span span) {
    AstName spelling = {.text = name, .written = name, .span = symbol};
    return ast_call(arena, spelling, (AstCall){.arguments = operands, .is_operator = true}, span);
}

AstExprList ast_pair(Arena *arena, AstExpr *first, AstExpr *second) {
    AstExpr *pair[] = {first, second};
    return (AstExprList){.items = arena_copy(arena, pair, sizeof pair), .count = second ? 2 : 1};
}

AstExpr *ast_unary(Arena *arena, const char *name, Span symbol, AstExpr *operand, Span span) {
    return ast_operator(arena, name, symbol, ast_pair(arena, operand, NULL), span);
}

AstExpr *ast_binary(Arena *arena, const char *name, AstExpr *left, Span symbol, AstExpr *right, Span span) {
    return ast_operator(arena, name, symbol, ast_pair(arena, left, right), span);
}

AstExpr *ast_list_operator(Arena *arena, const char *name, AstExpr *first, Span symbol, AstExprList rest, Span span) {
    AstExprList operands = ast_pair(arena, first, NULL);
    LIST_PUSH_ALL(arena, operands, rest);
    return ast_operator(arena, name, symbol, operands, span);
}

static AstExpr *adopt(AstExpr *parent, const AstExpr *child, Span span) {
    parent->depth = MAX(parent->depth, ast_depth(child->depth, span));
    parent->span = span;
    return parent;
}

AstExpr *ast_chain(Arena *arena, const char *name, AstExpr *left, Span symbol, AstExpr *right, Span span) {
    if (!ast_is_operator(left, name))
        return ast_binary(arena, name, left, symbol, right, span);
    LIST_PUSH(arena, left->call.arguments, right);
    left->is_parenthesized = false;
    return adopt(left, right, span);
}

AstExpr *ast_predicate(AstExpr *predicate, AstExpr *operand, Span span) {
    if (predicate->kind == AST_EXPR_SUBQUERY)
        predicate->subquery.operand = operand;
    else
        predicate->call.arguments.items[0] = operand;
    return adopt(predicate, operand, span);
}

typedef struct TimeUnit {
    const char *singular, *plural;
    const char *extract, *floor;
} TimeUnit;

static const TimeUnit *find_time_unit(AstName name, bool for_floor) {
    static const TimeUnit units[] = {
        {"year", "years", "year", "floor_year"},
        {"quarter", "quarter", "quarter", "floor_quarter"},
        {"month", "months", "month", "floor_month"},
        {"week", "weeks", "weekofyear", "floor_week"},
        {"day", "days", "day", "floor_day"},
        {"dow", "dayofweek", "dayofweek", NULL},
        {"hour", "hours", "hour", "floor_hour"},
        {"minute", "minutes", "minute", "floor_minute"},
        {"second", "seconds", "second", "floor_second"},
    };
    for (const TimeUnit *unit = units; unit < units + COUNT_OF(units); unit++)
        if ((string_equal(name.text, unit->singular) || string_equal(name.text, unit->plural)) &&
            (unit->floor || !for_floor))
            return unit;
    fail_at(name.span, ERROR_SYNTAX,
            "%s is not a unit of time here" HINT "use YEAR, QUARTER, MONTH, WEEK, DAY,%s HOUR, MINUTE or SECOND",
            name.written, for_floor ? "" : " DAYOFWEEK,");
}

const char *ast_extract_function(AstName unit) {
    return find_time_unit(unit, false)->extract;
}

const char *ast_floor_function(AstName unit) {
    return find_time_unit(unit, true)->floor;
}
