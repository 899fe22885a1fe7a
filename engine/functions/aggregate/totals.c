// count, sum and avg. Binding picks an aggregator for the layout of the argument.
#include "engine/functions/aggregate/aggregate.h"
#include "values/decimal.h"
#include "values/number_text.h"

enum { SUM_EXTRA_PRECISION = 10, AVERAGE_EXTRA_SCALE = 4 };

// count

static bool may_have_nulls(const Call *call, const Vector *arguments) {
    bool has_nulls = false;
    for (size_t i = 0; i < call->argument_count; i++)
        has_nulls |= arguments[i].nulls != NULL;
    return has_nulls;
}

static inline bool is_complete(const Call *call, const Vector *arguments, size_t row) {
    bool has_null = false;
    for (size_t i = 0; i < call->argument_count; i++)
        has_null |= vector_is_null(&arguments[i], row);
    return !has_null;
}

static void update_count(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    (void)arena;
    if (may_have_nulls(call, arguments))
        for (size_t row = 0; row < count; row++)
            *(int64_t *)states[row] += is_complete(call, arguments, row);
    else
        for (size_t row = 0; row < count; row++)
            ++*(int64_t *)states[row];
}

static void count_in_one(const Call *call, void *state, const Vector *arguments, size_t count) {
    size_t incomplete = 0;
    if (may_have_nulls(call, arguments))
        for (size_t row = 0; row < count; row++)
            incomplete += !is_complete(call, arguments, row);
    *(int64_t *)state += (int64_t)(count - incomplete);
}

static void merge_counts(const Call *call, Arena *arena, void *state, const void *later) {
    (void)call, (void)arena;
    *(int64_t *)state += *(const int64_t *)later;
}

static Value finish_count(const Call *call, Arena *arena, const void *state) {
    (void)call, (void)arena;
    return value_integer(*(const int64_t *)state);
}

const Aggregator count_aggregator = {
    sizeof(int64_t), update_count, merge_counts, finish_count, .update_one = count_in_one, .ignores_order = true};

// sum and avg

typedef struct IntegerTotal {
    int64_t sum;
    int32_t wraps; // the true sum is `sum` plus this many times 2^64
    bool has_value;
} IntegerTotal;

static inline void add_wrapping(IntegerTotal *total, int64_t addend) {
    if (__builtin_expect(__builtin_add_overflow(total->sum, addend, &total->sum), false))
        __builtin_add_overflow(total->wraps, addend < 0 ? -1 : 1, &total->wraps);
}

static void add_integer(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    (void)call, (void)arena;
    IntegerTotal *total = state;
    add_wrapping(total, values->integers[slot]);
    total->has_value = true;
}

static void add_integers(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, add_integer);
}

static void add_integers_to_one(const Call *call, void *state, const Vector *arguments, size_t count) {
    IntegerTotal total = *(IntegerTotal *)state;
    aggregate_into(call, &total, arguments, count, add_integer);
    *(IntegerTotal *)state = total;
}

static void merge_integer_totals(const Call *call, Arena *arena, void *state, const void *later) {
    (void)call, (void)arena;
    IntegerTotal *total = state;
    const IntegerTotal *other = later;
    add_wrapping(total, other->sum);
    __builtin_add_overflow(total->wraps, other->wraps, &total->wraps);
    total->has_value |= other->has_value;
}

static void negate_integer_total(const Call *call, void *state) {
    (void)call;
    IntegerTotal *total = state;
    bool has_wrapped = __builtin_sub_overflow(0, total->sum, &total->sum);
    __builtin_sub_overflow((int32_t)has_wrapped, total->wraps, &total->wraps);
}

static Value finish_integer_sum(const Call *call, Arena *arena, const void *state) {
    (void)call, (void)arena;
    const IntegerTotal *total = state;
    return total->has_value ? value_integer(total->sum) : value_null();
}

static Value lost_integer_sum(const Call *call, Arena *arena, const void *state) {
    (void)call;
    const IntegerTotal *total = state;
    if (total->wraps == 0)
        return value_null();
    Buffer text = {.arena = arena};
    decimal_print(&text, (Decimal){total->sum + total->wraps * ((Wide)1 << 64), 0});
    return value_text(buffer_text(&text));
}

typedef struct RealTotal {
    double sum;
    int64_t count;
} RealTotal;

static void add_real(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    (void)call, (void)arena;
    RealTotal *total = state;
    total->sum += values->reals[slot];
    total->count++;
}

static void add_reals(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, add_real);
}

static void add_reals_to_one(const Call *call, void *state, const Vector *arguments, size_t count) {
    RealTotal total = *(RealTotal *)state;
    aggregate_into(call, &total, arguments, count, add_real);
    *(RealTotal *)state = total;
}

typedef struct TextTotal {
    RealTotal numbers;
    Text first_unread; // that is not blank
} TextTotal;

// Text that is no number adds nothing, but may make the sum 0 rather than NULL.
static void add_text(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    TextTotal *total = state;
    double number;
    bool is_number = number_parse_double(values->texts[slot], &number);
    if (is_number)
        total->numbers.sum += number;
    else if (!total->first_unread.length && text_trim(values->texts[slot]).length)
        total->first_unread = text_copy(arena, values->texts[slot]);
    total->numbers.count += is_number || !call_behaves(call, BEHAVIOUR_SUM_OF_WORDS_IS_NULL);
}

static void add_texts(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, add_text);
}

static void merge_real_totals(const Call *call, Arena *arena, void *state, const void *later) {
    (void)call, (void)arena;
    RealTotal *total = state;
    const RealTotal *other = later;
    total->sum += other->sum;
    total->count += other->count;
}

// A sum's count only says that it has seen a value, which it has even once that is taken away.
static int64_t negated_count(const Call *call, int64_t count) {
    return call->function->op == OPERATOR_AVERAGE ? -count : count;
}

static void negate_real_total(const Call *call, void *state) {
    RealTotal *total = state;
    *total = (RealTotal){-total->sum, negated_count(call, total->count)};
}

static void merge_text_totals(const Call *call, Arena *arena, void *state, const void *later) {
    TextTotal *total = state;
    const TextTotal *other = later;
    merge_real_totals(call, arena, &total->numbers, &other->numbers);
    if (!total->first_unread.length && other->first_unread.length)
        total->first_unread = text_copy(arena, other->first_unread);
}

static Value lost_text(const Call *call, Arena *arena, const void *state) {
    (void)call, (void)arena;
    const TextTotal *total = state;
    return total->first_unread.length ? value_text(total->first_unread) : value_null();
}

static Value finish_real_sum(const Call *call, Arena *arena, const void *state) {
    (void)call, (void)arena;
    const RealTotal *total = state;
    return total->count ? value_real(total->sum) : value_null();
}

static Value finish_real_average(const Call *call, Arena *arena, const void *state) {
    (void)call, (void)arena;
    const RealTotal *total = state;
    return total->count ? value_real(total->sum / (double)total->count) : value_null();
}

// The sum is exact, so that it does not depend on how the rows were divided among states.
typedef struct DecimalTotal {
    Wide sum;
    int64_t wraps; // the true sum is `sum` plus this many times 2^128
    int64_t count;
} DecimalTotal;

static void add_wide(DecimalTotal *total, Wide addend) {
    if (__builtin_add_overflow(total->sum, addend, &total->sum))
        total->wraps += addend < 0 ? -1 : 1;
}

static void add_decimal(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    (void)call, (void)arena;
    DecimalTotal *total = state;
    add_wide(total, values->wides[slot]);
    total->count++;
}

static void add_decimals(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, add_decimal);
}

static void add_decimals_to_one(const Call *call, void *state, const Vector *arguments, size_t count) {
    DecimalTotal total = *(DecimalTotal *)state;
    aggregate_into(call, &total, arguments, count, add_decimal);
    *(DecimalTotal *)state = total;
}

static void merge_decimal_totals(const Call *call, Arena *arena, void *state, const void *later) {
    (void)call, (void)arena;
    DecimalTotal *total = state;
    const DecimalTotal *other = later;
    add_wide(total, other->sum);
    total->wraps += other->wraps;
    total->count += other->count;
}

static void negate_decimal_total(const Call *call, void *state) {
    DecimalTotal *total = state;
    total->wraps = __builtin_sub_overflow(0, total->sum, &total->sum) - total->wraps;
    total->count = negated_count(call, total->count);
}

static bool narrow_decimal_total(const Call *call, void *state) {
    DecimalTotal *total = state;
    const Type *summed = call->prepared;
    if (total->wraps == 0 && decimal_fits(total->sum, summed->precision))
        return true;
    *total = (DecimalTotal){.count = total->count};
    return false;
}

static bool has_sum(const DecimalTotal *total, int precision) {
    return total->count != 0 && total->wraps == 0 && decimal_fits(total->sum, precision);
}

static Value finish_decimal_sum(const Call *call, Arena *arena, const void *state) {
    (void)arena;
    const DecimalTotal *total = state;
    return has_sum(total, call->type->precision) ? value_wide(total->sum) : value_null();
}

static Value lost_decimal_sum(const Call *call, Arena *arena, const void *state) {
    const DecimalTotal *total = state;
    if (total->count == 0 || has_sum(total, DECIMAL_MAX_PRECISION))
        return value_null();
    Buffer text = {.arena = arena};
    number_print_double(&text, ((double)total->sum + (double)total->wraps * 0x1p128) /
                                   (double)decimal_powers_of_ten[call->arguments[0].type->scale]);
    return value_text(buffer_text(&text));
}

static Value finish_decimal_average(const Call *call, Arena *arena, const void *state) {
    (void)arena;
    const DecimalTotal *total = state;
    const Type *summed = call->prepared;
    Wide average;
    if (!has_sum(total, DECIMAL_MAX_PRECISION) ||
        !decimal_divide(decimal_of(total->sum, summed), (Decimal){total->count, 0}, call->type, &average))
        return value_null();
    return value_wide(average);
}

static const Aggregator integer_sum = {sizeof(IntegerTotal),          add_integers,
                                       merge_integer_totals,          finish_integer_sum,
                                       add_integers_to_one,           .lost = lost_integer_sum,
                                       .negate = negate_integer_total};
static const Aggregator real_sum = {
    sizeof(RealTotal),          add_reals, merge_real_totals, finish_real_sum, .update_one = add_reals_to_one,
    .negate = negate_real_total};
static const Aggregator text_sum = {sizeof(TextTotal), add_texts,         merge_text_totals,
                                    finish_real_sum,   .lost = lost_text, .negate = negate_real_total};
static const Aggregator decimal_sum = {sizeof(DecimalTotal),          add_decimals,
                                       merge_decimal_totals,          finish_decimal_sum,
                                       add_decimals_to_one,           .lost = lost_decimal_sum,
                                       .negate = negate_decimal_total};
static const Aggregator real_average = {
    sizeof(RealTotal),          add_reals, merge_real_totals, finish_real_average, .update_one = add_reals_to_one,
    .negate = negate_real_total};
static const Aggregator decimal_average = {sizeof(DecimalTotal),
                                           add_decimals,
                                           merge_decimal_totals,
                                           finish_decimal_average,
                                           add_decimals_to_one,
                                           .lost = lost_decimal_sum,
                                           .negate = negate_decimal_total,
                                           .narrow = narrow_decimal_total};

// The digits that a decimal type gains when it is given `extra`.
static int digits_gained(const Type *type, int extra) {
    int room = DECIMAL_MAX_PRECISION - type->precision;
    return extra < room ? extra : room;
}

static void bind_sum(Arena *arena, Call *call) {
    call_refuse_void(arena, call, 0);
    if (call->arguments[0].type->kind == TYPE_DECIMAL)
        call->arguments[0].type = call_decimal_type(arena, call, &call->arguments[0]);
    const Type *type = call->arguments[0].type;
    if (type->kind == TYPE_DECIMAL) {
        call->type = type_decimal(arena, type->precision + digits_gained(type, SUM_EXTRA_PRECISION), type->scale);
        call->aggregator = &decimal_sum;
    } else if (type_is_integer(type)) {
        call->aggregator = &integer_sum;
    } else {
        call->aggregator = type_is_string(type) ? &text_sum : &real_sum;
    }
}

void aggregate_bind_average(Arena *arena, Call *call, size_t index) {
    call_refuse_void(arena, call, index);
    Argument *argument = &call->arguments[index];
    const Type *type = argument->given;
    if (type->kind == TYPE_DECIMAL && argument->literal_digits &&
        call_behaves(call, BEHAVIOUR_AVERAGE_OF_CONSTANT_IS_NARROW))
        type = argument->type = argument->literal_digits;
    if (type->kind == TYPE_DECIMAL) {
        int gained = digits_gained(type, AVERAGE_EXTRA_SCALE);
        call->type = type_decimal(arena, type->precision + gained, type->scale + gained);
        call->aggregator = &decimal_average;
        call->prepared = type;
    } else {
        call->type = argument->type = &type_double;
        call->aggregator = &real_average;
    }
}

static void bind_average(Arena *arena, Call *call) {
    aggregate_bind_average(arena, call, 0);
}

static const Function functions[] = {
    {"count", .kind = FUNCTION_AGGREGATE, .op = OPERATOR_COUNT, .signature = "[any value...] -> bigint",
     .help = "count(*) counts rows, and count(value) those where it is not NULL. count(DISTINCT a, b) counts the "
             "different combinations that have no NULL.",
     .example = "count(x) from (select explode(array(1, null, 3)) x) t", .result = "2",
     .aggregator = &count_aggregator},
    {"sum", .op = OPERATOR_SUM, .kind = FUNCTION_AGGREGATE, .flags = FUNCTION_STREAMS,
     .signature = "integer value -> bigint\n"
                  "decimal value -> decimal\n"
                  "float|double|timestamp value as double -> double\n"
                  "text value -> double",
     .help =
         "The total, or NULL if there are no values. Integers wrap around at 64 bits. A decimal gains ten digits of "
         "precision, and is NULL if it does not fit.",
     .example = "sum(x) from (select explode(array(1, null, 3)) x) t", .result = "4", .bind = bind_sum},
    {"avg", .op = OPERATOR_AVERAGE, .kind = FUNCTION_AGGREGATE, .flags = FUNCTION_STREAMS,
     .signature = "number|text|timestamp value -> double or decimal",
     .help = "The mean of the values that are not NULL. A decimal gains four digits of scale.",
     .example = "avg(x) from (select explode(array(1, null, 4)) x) t", .result = "2.5", .bind = bind_average},
};

const FunctionFamily aggregate_count_functions = {"Aggregates: totals", functions, COUNT_OF(functions)};
