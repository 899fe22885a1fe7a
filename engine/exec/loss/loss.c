// Each kind of loss is three tests: of an expression's types; a quick one that clears most batches; and one of a row.
#include "engine/exec/loss/loss.h"

#include <float.h>

#include "engine/functions/time/date_arguments.h"
#include "storage/table.h"
#include "values/cast.h"
#include "values/decimal.h"
#include "values/number_text.h"
#include "values/utf8.h"
#include "values/value_text.h"

typedef struct BatchEvaluation {
    const Expr *expr;
    const Vector *operands, *result;
    size_t count;
} BatchEvaluation;

typedef struct Rule {
    bool (*applies)(const Expr *expr);
    bool (*may_occur)(const BatchEvaluation *batch); // may be NULL. Its result is not constant, and NULLs hold any bits
    bool (*occurs)(Arena *arena, const Evaluation *row); // no operand is NULL
} Rule;

static const Type *operand_type(const Expr *expr, size_t index) {
    return expr->arguments.items[index]->type;
}

static bool is_implicit_cast(const Expr *expr) {
    return expr->kind == EXPR_CAST && expr->is_implicit;
}

static bool is_arithmetic(const Expr *expr) {
    Operator op = expr_operator(expr);
    return op == OPERATOR_ADD || op == OPERATOR_SUBTRACT || op == OPERATOR_MULTIPLY || op == OPERATOR_DIVIDE;
}

// How many of its first operands it reads as yyyy-MM-dd, where they are text.
static size_t date_operand_count(const Expr *expr) {
    if (expr->kind == EXPR_CAST)
        return type_has_date(expr->type);
    return expr->kind == EXPR_CALL ? expr->call->function->date_count : 0;
}

static bool reads_text_as_date(const Expr *expr) {
    for (size_t i = 0; i < date_operand_count(expr); i++)
        if (type_is_string(operand_type(expr, i)))
            return true;
    return false;
}

// LOSS_NULL

// Whether a call converts the text of its first operand itself, and gives NULL if it cannot.
static bool parses_first(const Expr *expr) {
    if (expr->kind != EXPR_CALL || expr->arguments.count == 0 || !type_is_string(operand_type(expr, 0)))
        return false;
    if (expr_operator(expr) == OPERATOR_BETWEEN)
        return !type_is_string(operand_type(expr, 1)) || !type_is_string(operand_type(expr, 2));
    return expr->call->flags & FUNCTION_PARSES_TIME;
}

static bool may_become_null(const Expr *expr) {
    if (expr_is_aggregate(expr))
        return expr->call->aggregator->lost && type_is_string(operand_type(expr, 0));
    if (expr->kind == EXPR_CAST)
        return operand_type(expr, 0)->kind != TYPE_VOID;
    return (is_arithmetic(expr) && expr->type->kind == TYPE_DECIMAL) || reads_text_as_date(expr) || parses_first(expr);
}

static bool has_new_nulls(const BatchEvaluation *batch) {
    const bool *nulls = batch->result->nulls;
    if (!nulls || !memchr(nulls, true, batch->count))
        return false;
    for (const Vector *given = batch->operands; given < batch->operands + batch->expr->arguments.count; given++)
        if (given->nulls && !given->is_constant && memcmp(given->nulls, nulls, batch->count) == 0)
            return false;
    return true;
}

// As files and partitions spell it.
static bool stands_for_null(const Type *type, Value value) {
    return type_is_string(type) &&
           (text_trim(value.text).length == 0 || text_equal(value.text, TEXT(DEFAULT_PARTITION_NAME)));
}

static size_t unread_operand(const Evaluation *row) {
    const Expr *expr = row->expr;
    if (expr->kind == EXPR_CAST || expr_is_aggregate(expr) || parses_first(expr))
        return 0;
    int64_t date;
    for (size_t i = 0; i < date_operand_count(expr); i++)
        if (type_is_string(operand_type(expr, i)) && !date_of_text(expr->call, row->operands[i].text, &date))
            return i;
    return expr->arguments.count;
}

static bool became_null(Arena *arena, const Evaluation *row) {
    (void)arena;
    if (!row->result.is_null)
        return false;
    if (is_arithmetic(row->expr))
        return expr_operator(row->expr) != OPERATOR_DIVIDE || row->operands[1].wide != 0;
    size_t index = unread_operand(row);
    return index < row->expr->arguments.count && !stands_for_null(operand_type(row->expr, index), row->operands[index]);
}

// LOSS_WRAP and LOSS_TOTAL

static bool may_wrap(const Expr *expr) {
    if (!type_is_integer(expr->type))
        return expr->kind == EXPR_CALL && type_is_numeric(expr->type) &&
               string_equal(expr->call->function->name, "trunc");
    if (expr->kind != EXPR_CAST)
        return is_arithmetic(expr);
    const Type *from = operand_type(expr, 0);
    return from->layout == LAYOUT_REAL || (type_is_integer(from) && from->kind > expr->type->kind);
}

static bool may_be_lost_in_total(const Expr *expr) {
    return expr_is_aggregate(expr) && expr->call->aggregator->lost && !type_is_string(operand_type(expr, 0));
}

// No value's magnitude is above 2 to this power.
static int magnitude_bits(const Vector *vector, size_t count) {
    enum { STRIDE = 8 };
    const int64_t *integers = vector->integers;
    size_t end = vector->is_constant ? 1 : count, row = 0;
    int64_t bits = 0;
    for (; row + STRIDE <= end; row += STRIDE)
#pragma GCC unroll 8
        for (size_t i = 0; i < STRIDE; i++)
            bits |= integers[row + i];
    for (; row < end; row++)
        bits |= integers[row];
    if (bits < 0)
        for (row = 0, bits = 0; row < end; row++)
            bits |= integers[row] < 0 ? ~integers[row] : integers[row];
    return bits ? 64 - __builtin_clzll((uint64_t)bits) : 0;
}

static bool has_large_operands(const BatchEvaluation *batch) {
    if (batch->operands[0].type->layout == LAYOUT_REAL || !type_is_integer(batch->expr->type))
        return true;
    int room = 63 - integer_spare_bits(batch->expr->type), bits = magnitude_bits(batch->operands, batch->count);
    if (batch->expr->kind == EXPR_CAST)
        return bits > room;
    int other_bits = magnitude_bits(&batch->operands[1], batch->count);
    if (expr_operator(batch->expr) == OPERATOR_MULTIPLY)
        return bits + other_bits >= room;
    return bits >= room || other_bits >= room;
}

// trunc holds the digits that it keeps in a BIGINT.
static bool kept_too_many_digits(Arena *arena, const Evaluation *row) {
    double number = cast_value(arena, row->operands[0], operand_type(row->expr, 0), &type_double, NULL).real;
    int64_t digits = row->expr->arguments.count > 1 ? row->operands[1].integer : 0;
    return isfinite(number) && fabs(number) * pow(10, (double)digits) >= 0x1p63;
}

static bool wrapped(Arena *arena, const Evaluation *row) {
    if (!type_is_integer(row->expr->type))
        return kept_too_many_digits(arena, row);
    if (operand_type(row->expr, 0)->layout == LAYOUT_REAL)
        return !(fabs(row->operands[0].real - (double)row->result.integer) < 1);
    Wide exact = row->operands[0].integer;
    Operator op = expr_operator(row->expr);
    if (op == OPERATOR_MULTIPLY)
        exact *= row->operands[1].integer;
    else if (op != OPERATOR_NONE)
        exact += op == OPERATOR_ADD ? row->operands[1].integer : -(Wide)row->operands[1].integer;
    return exact != row->result.integer;
}

// LOSS_DIGITS

double loss_exact_limit(const Type *real) {
    return (double)(INT64_C(1) << (real->kind == TYPE_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG));
}

static bool may_lose_digits(const Expr *expr) {
    if (!is_implicit_cast(expr) || expr->type->layout != LAYOUT_REAL)
        return false;
    const Type *from = operand_type(expr, 0);
    if (from->kind == TYPE_DECIMAL)
        return from->precision - from->scale > (expr->type->kind == TYPE_FLOAT ? FLT_DIG : DBL_DIG);
    return type_is_string(from) || from->kind == TYPE_BIGINT ||
           (from->kind == TYPE_INT && expr->type->kind == TYPE_FLOAT);
}

static bool has_large_reals(const BatchEvaluation *batch) {
    double limit = loss_exact_limit(batch->expr->type);
    for (size_t row = 0; row < batch->count; row++)
        if (fabs(batch->result->reals[row]) >= limit && !vector_is_null(batch->result, row))
            return true;
    return false;
}

static bool lost_digits(Arena *arena, const Evaluation *row) {
    static const Type whole = {.kind = TYPE_DECIMAL, .layout = LAYOUT_WIDE, .precision = DECIMAL_MAX_PRECISION};
    if (row->result.is_null || !(fabs(row->result.real) >= loss_exact_limit(row->expr->type)))
        return false;
    Text digits = text_trim(value_to_text(arena, operand_type(row->expr, 0), row->operands[0]));
    for (size_t i = 1; i < digits.length; i++)
        if (!is_ascii_digit(digits.data[i]))
            return false;
    Value given = value_parse(arena, &whole, digits);
    return given.is_null || value_compare(&whole, given, cast_value(arena, row->result, row->expr->type, &whole, NULL));
}

// LOSS_FRACTION

static bool may_lose_fraction(const Expr *expr) {
    if (!is_implicit_cast(expr) || (!type_is_integer(expr->type) && expr->type->kind != TYPE_DECIMAL))
        return false;
    const Type *from = operand_type(expr, 0);
    return type_is_string(from) || from->layout == LAYOUT_REAL ||
           (from->kind == TYPE_DECIMAL && from->scale > expr->type->scale);
}

static bool is_surely_whole_at(int scale, const Type *from, Value given, const Type *to, Value result) {
    if (from->kind == TYPE_DECIMAL)
        return given.wide % decimal_powers_of_ten[from->scale - scale] == 0;
    if (from->layout == LAYOUT_REAL)
        return given.real ==
               (type_is_integer(to) ? (double)result.integer : decimal_to_double(decimal_of(result.wide, to)));
    const char *point = memchr(given.text.data, '.', given.text.length);
    return !point || given.text.data + given.text.length - point <= scale + 1;
}

// Differences in the last digits of a FLOAT or a DOUBLE are the noise of its arithmetic.
static bool lost_fraction(Arena *arena, const Evaluation *row) {
    const Type *from = operand_type(row->expr, 0), *to = row->expr->type;
    if (row->result.is_null || is_surely_whole_at(to->scale, from, row->operands[0], to, row->result))
        return false;
    Value given = cast_value(arena, row->operands[0], from, &type_double, NULL);
    double lost = fabs(given.real - cast_value(arena, row->result, to, &type_double, NULL).real);
    return !given.is_null && lost < 1 && lost > fabs(given.real) * (from->kind == TYPE_FLOAT ? 1e-6 : 1e-12);
}

static bool has_points(const BatchEvaluation *batch) {
    const Vector *given = batch->operands;
    if (given->type->layout != LAYOUT_TEXT)
        return true;
    for (size_t row = 0; row < batch->count; row++)
        if (!vector_is_null(batch->result, row) && memchr(given->texts[row].data, '.', given->texts[row].length))
            return true;
    return false;
}

// LOSS_LENGTH

static bool may_cut(const Expr *expr) {
    if (!is_implicit_cast(expr) || (expr->type->kind != TYPE_VARCHAR && expr->type->kind != TYPE_CHAR))
        return false;
    const Type *from = operand_type(expr, 0);
    return from->length == 0 || from->length > expr->type->length;
}

static bool has_long_texts(const BatchEvaluation *batch) {
    const Vector *given = batch->operands;
    if (given->type->layout != LAYOUT_TEXT)
        return true;
    for (size_t row = 0; row < batch->count; row++)
        if (given->texts[row].length > (size_t)batch->expr->type->length && !vector_is_null(given, row))
            return true;
    return false;
}

static bool was_cut(Arena *arena, const Evaluation *row) {
    Text given = value_to_text(arena, operand_type(row->expr, 0), row->operands[0]);
    return text_trim(text_from(given, utf8_prefix(given, (size_t)row->expr->type->length).length)).length > 0;
}

// LOSS_DATE

static bool names_a_day(Text text) {
    CivilDate civil;
    text = text_trim(text);
    return date_scan(&text, &civil) && civil.day <= calendar_days_in_month(civil.year, civil.month);
}

#define TWO_BYTES(text) ((unsigned)(unsigned char)(text)[0] << 8 | (unsigned char)(text)[1])

// Whether text, if it is a date at all, surely names a day: yyyy-MM-dd, and no later in the month than most have.
static inline bool has_plain_day(Text text) {
    enum { MONTH = 5, DAY = 8, LENGTH = 10 };
    if (text.length < LENGTH || text.data[MONTH - 1] != '-')
        return false;
    unsigned month = TWO_BYTES(text.data + MONTH), day = TWO_BYTES(text.data + DAY), first = TWO_BYTES("01");
    return month - first <= TWO_BYTES("12") - first &&
           (day - first <= TWO_BYTES("28") - first ||
            (day - first <= TWO_BYTES("30") - first && month != TWO_BYTES("02")));
}

static bool has_odd_dates(const BatchEvaluation *batch) {
    for (const Vector *given = batch->operands; given < batch->operands + date_operand_count(batch->expr); given++) {
        size_t count = given->type->layout != LAYOUT_TEXT ? 0 : given->is_constant ? 1 : batch->count;
        const bool *nulls = given->nulls;
        const Text *texts = given->texts;
        for (size_t row = 0; !nulls && row < count; row++)
            if (!has_plain_day(texts[row]) && !names_a_day(texts[row]))
                return true;
        for (size_t row = 0; nulls && row < count; row++)
            if (!nulls[row] && !has_plain_day(texts[row]) && !names_a_day(texts[row]))
                return true;
    }
    return false;
}

static size_t misread_operand(const Evaluation *row) {
    for (size_t i = 0; i < date_operand_count(row->expr); i++)
        if (type_is_string(operand_type(row->expr, i)) && !names_a_day(row->operands[i].text))
            return i;
    return row->expr->arguments.count;
}

static bool misread_date(Arena *arena, const Evaluation *row) {
    (void)arena;
    return !row->result.is_null && misread_operand(row) < row->expr->arguments.count;
}

static const Rule rules[LOSS_KINDS] = {
    [LOSS_NULL] = {may_become_null, has_new_nulls, became_null},
    [LOSS_WRAP] = {may_wrap, has_large_operands, wrapped},
    [LOSS_TOTAL] = {.applies = may_be_lost_in_total},
    [LOSS_DIGITS] = {may_lose_digits, has_large_reals, lost_digits},
    [LOSS_FRACTION] = {may_lose_fraction, has_points, lost_fraction},
    [LOSS_LENGTH] = {may_cut, has_long_texts, was_cut},
    [LOSS_DATE] = {reads_text_as_date, has_odd_dates, misread_date},
};

LossKinds loss_kinds_of(const Expr *expr) {
    LossKinds kinds = 0;
    for (LossKind kind = 0; kind < LOSS_KINDS && (expr->kind == EXPR_CAST || expr->kind == EXPR_CALL); kind++)
        kinds |= (LossKinds)rules[kind].applies(expr) << kind;
    return kinds;
}

bool loss_in_row(Arena *arena, LossKind kind, const Evaluation *evaluation) {
    for (size_t i = 0; i < evaluation->expr->arguments.count; i++)
        if (evaluation->operands[i].is_null)
            return false;
    return rules[kind].occurs(arena, evaluation);
}

bool loss_in_batch(Arena *arena, LossKind kind, const Expr *expr, const Vector *operands, const Vector *result,
                   size_t count) {
    if (result->is_constant)
        count = 1;
    else if (!rules[kind].may_occur(&(BatchEvaluation){expr, operands, result, count}))
        return false;
    Value *values = NEW_ARRAY(arena, Value, expr->arguments.count);
    for (size_t row = 0; row < count; row++) {
        if (vector_is_null(result, row) != (kind == LOSS_NULL))
            continue;
        for (size_t i = 0; i < expr->arguments.count; i++)
            values[i] = vector_get(&operands[i], row);
        if (loss_in_row(arena, kind, &(Evaluation){expr, values, vector_get(result, row)}))
            return true;
    }
    return false;
}

LossKinds loss_kinds_in_constants(Arena *arena, const Expr *expr, Value result) {
    LossKinds kinds = loss_kinds_of(expr);
    if (!kinds)
        return 0;
    Value *operands = NEW_ARRAY(arena, Value, expr->arguments.count);
    for (size_t i = 0; i < expr->arguments.count; i++)
        operands[i] = expr->arguments.items[i]->constant;
    for (LossKind kind = 0; kinds >> kind; kind++)
        if (kinds >> kind & 1 && !loss_in_row(arena, kind, &(Evaluation){expr, operands, result}))
            kinds &= ~(1U << kind);
    return kinds;
}

size_t loss_operand(LossKind kind, const Evaluation *evaluation) {
    return kind == LOSS_DATE ? misread_operand(evaluation) : unread_operand(evaluation);
}
