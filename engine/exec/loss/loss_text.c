#include "engine/exec/loss/loss_text.h"

#include "values/decimal.h"
#include "values/number_text.h"
#include "values/time/calendar.h"
#include "values/utf8.h"
#include "values/value_text.h"

#include "engine/functions/time/date_arguments.h"

typedef struct Words {
    const char *name, *message, *detail, *hint;
} Words;

static const char *shown(Arena *arena, const Type *type, Value value) {
    if (value.is_null)
        return "NULL";
    const char *text = cell_excerpt(arena, value_to_text(arena, type, value));
    return type_is_string(type) ? string_format(arena, "'%s'", text) : text;
}

static const Type *operand_type(const FoundLoss *loss, size_t index) {
    return loss->site->expr->arguments.items[index]->type;
}

static const char *operand(Arena *arena, const FoundLoss *loss, size_t index) {
    const Expr *expr = loss->site->expr->arguments.items[index];
    Value value = loss->evaluation.operands[index];
    // The binder keeps the numbers of VALUES as text.
    if (expr->kind == EXPR_CONSTANT && type_is_string(expr->type) && text_equal(span_text(expr->span), value.text))
        return cell_excerpt(arena, value.text);
    return shown(arena, expr->type, value);
}

static const char *result(Arena *arena, const FoundLoss *loss) {
    return shown(arena, loss->site->expr->type, loss->evaluation.result);
}

// The operand of a cast, or the operation.
static const char *subject(Arena *arena, const FoundLoss *loss) {
    const Expr *expr = loss->site->expr;
    if (expr->kind == EXPR_CAST)
        return operand(arena, loss, 0);
    return string_format(arena, "%s %s %s", operand(arena, loss, 0), expr->call->function->name,
                         operand(arena, loss, 1));
}

static const char *widening(Arena *arena, const FoundLoss *loss, const char *otherwise) {
    if (!loss->target)
        return otherwise;
    return string_format(arena, "give the column %s a type that holds it", loss->target->name);
}

static Words did_not_fit(Arena *arena, const FoundLoss *loss, const char *name, const char *hint) {
    return (Words){name,
                   string_format(arena, "%s does not fit %s, and became %s", subject(arena, loss),
                                 type_name(arena, loss->site->expr->type), result(arena, loss)),
                   .hint = hint};
}

// What text was to be read as.
static const char *wanted_type(Arena *arena, const Expr *expr) {
    if (expr->kind == EXPR_CAST)
        return type_name(arena, expr->type);
    if (expr_is_aggregate(expr))
        return "double";
    if (expr_operator(expr) != OPERATOR_BETWEEN)
        return expr->call->function->date_count ? "date" : "timestamp";
    return type_name(arena, expr->arguments.items[type_is_string(expr->arguments.items[1]->type) ? 2 : 1]->type);
}

static Words of_cell(Arena *arena, const FoundLoss *loss) {
    FoundCell cell = loss->cell;
    return (Words){"cell-becomes-null",
                   string_format(arena, "%s: %s in column %s is not of type %s, and became NULL", cell.place,
                                 cell.excerpt, cell.column->name, wanted_type(arena, loss->site->expr)),
                   .hint = type_is_string(cell.column->type)
                               ? "correct the cell, clean it in the query with regexp_replace, or if it stands for "
                                 "NULL, name it with --csv-null"
                               : "correct the cell, or cast it to a type that holds it"};
}

static const char *hint_for_unread(Arena *arena, const FoundLoss *loss) {
    const Expr *expr = loss->site->expr, *parent = loss_site_parent(loss->site);
    if (expr_is_comparison(expr) || (expr->is_implicit && parent && expr_is_comparison(parent)))
        return "Hive converts text to compare it with a number or a date: compare it with text, or leave such rows out";
    if (loss->target)
        return string_format(arena, "clean the value, or give the column %s a type that holds it", loss->target->name);
    if (expr->kind == EXPR_CALL && (expr->call->flags & FUNCTION_PARSES_TIME) &&
        (expr->call->function->pattern == PATTERN_DATE || expr->arguments.count > 1))
        return "give a pattern that fits the text, or if NULL is meant, test for it with COALESCE or IS NULL";
    if (type_has_date(expr->type) || (expr->kind == EXPR_CALL && !expr_is_aggregate(expr)))
        return "Hive reads yyyy-MM-dd HH:mm:ss; convert other forms with from_unixtime(unix_timestamp(text, pattern))";
    return "clean the value or leave its row out; or if NULL is meant, test the cast with COALESCE or IS NULL";
}

static Words of_null(Arena *arena, const FoundLoss *loss) {
    const Expr *expr = loss->site->expr;
    size_t index = loss_operand(LOSS_NULL, &loss->evaluation);
    if (loss->cell.column)
        return of_cell(arena, loss);
    if (index == expr->arguments.count)
        return did_not_fit(arena, loss, "becomes-null",
                           "cast the operands to decimals of a smaller scale, or to DOUBLE");
    const Type *from = operand_type(loss, index);
    Decimal number;
    if (expr->kind == EXPR_CAST && type_is_numeric(expr->type) &&
        (type_is_numeric(from) ||
         (type_is_string(from) && decimal_parse_exact(loss->evaluation.operands[0].text, &number))))
        return did_not_fit(arena, loss, "becomes-null", widening(arena, loss, "cast it to a type that holds it"));
    return (Words){"becomes-null",
                   string_format(arena, "%s is not of type %s, and %s", operand(arena, loss, index),
                                 wanted_type(arena, expr), expr_is_aggregate(expr) ? "was left out" : "became NULL"),
                   .hint = hint_for_unread(arena, loss)};
}

static Words of_wrap(Arena *arena, const FoundLoss *loss) {
    const Expr *expr = loss->site->expr;
    if (!type_is_integer(expr->type))
        return (Words){"overflow",
                       string_format(arena, "trunc of %s would keep over 18 digits, and became %s",
                                     operand(arena, loss, 0), result(arena, loss)),
                       .hint = "keep fewer digits, or use round"};
    const char *hint = expr->type->kind == TYPE_BIGINT ? "cast an operand to DECIMAL(38,0)"
                                                       : "cast an operand to BIGINT, or write a number as 1000L";
    if (expr->kind == EXPR_CAST)
        hint = widening(arena, loss, "cast it to a type that holds it");
    return did_not_fit(arena, loss, "overflow", hint);
}

static Words of_total(Arena *arena, const FoundLoss *loss) {
    const Type *type = loss->site->expr->type;
    bool wraps = type_is_integer(type);
    return (Words){"overflow",
                   string_format(arena, "the total %.*s does not fit %s, and %s",
                                 TEXT_ARGS(loss->evaluation.operands[0].text), type_name(arena, type),
                                 wraps ? "wrapped around" : "became NULL"),
                   .hint = wraps ? "cast the values to DECIMAL(38,0)"
                                 : "cast the values to a decimal of a smaller scale, or to DOUBLE"};
}

static Words of_digits(Arena *arena, const FoundLoss *loss) {
    Words words = did_not_fit(arena, loss, "loses-digits",
                              widening(arena, loss, "cast both sides to one type: STRING, BIGINT or DECIMAL(38,0)"));
    words.detail = "different ids of this length count as equal";
    return words;
}

static Words of_fraction(Arena *arena, const FoundLoss *loss) {
    const char *hint = widening(arena, loss, "use a type that holds it");
    Words words =
        did_not_fit(arena, loss, "loses-digits", string_format(arena, "%s, or CAST it if that is meant", hint));
    const Type *type = loss->site->expr->type;
    if (type->kind == TYPE_DECIMAL && type->scale == 0)
        words.detail = "a DECIMAL has no digits after the point unless it is given a scale, as in DECIMAL(10,2)";
    return words;
}

static Words of_length(Arena *arena, const FoundLoss *loss) {
    const char *hint = widening(arena, loss, "use a type that holds it");
    return did_not_fit(arena, loss, "truncated-text", string_format(arena, "%s, or CAST it if that is meant", hint));
}

static Words of_date(Arena *arena, const FoundLoss *loss) {
    size_t index = loss_operand(LOSS_DATE, &loss->evaluation);
    const Evaluation *row = &loss->evaluation;
    int64_t date = 0;
    if (row->expr->kind == EXPR_CAST)
        date = row->expr->type->kind == TYPE_DATE ? row->result.integer : timestamp_date(row->result.wide);
    else
        date_of_text(row->expr->call, text_trim(row->operands[index].text), &date);
    return (Words){"misread-date",
                   string_format(arena, "%s was read as %s", operand(arena, loss, index),
                                 shown(arena, &type_date, value_integer(date))),
                   "Hive takes the year first, and before version 4 carries over a month or a day that is too high",
                   "write yyyy-MM-dd; convert other forms with from_unixtime(unix_timestamp(text, pattern))"};
}

void loss_warn(Arena *arena, Reporter reporter, const FoundLoss *loss) {
    static Words (*const describers[LOSS_KINDS])(Arena *, const FoundLoss *) = {
        [LOSS_NULL] = of_null,         [LOSS_WRAP] = of_wrap,     [LOSS_TOTAL] = of_total, [LOSS_DIGITS] = of_digits,
        [LOSS_FRACTION] = of_fraction, [LOSS_LENGTH] = of_length, [LOSS_DATE] = of_date};
    Words words = describers[loss->site->kind](arena, loss);
    warn_at(reporter, loss->span, words.name, "%s" DETAIL "%s" HINT "%s", words.message,
            words.detail ? words.detail : "", words.hint);
}
