// min and max. The two share their aggregators, and differ in the direction that the call has prepared.
#include "engine/functions/aggregate/aggregate.h"

// For integers and reals, whose state is half the size of any other.
typedef struct NarrowExtreme {
    union {
        int64_t integer;
        double real;
    };
    bool has_value;
} NarrowExtreme;

static bool wants_greatest(const Call *call) {
    return *(const bool *)call->prepared;
}

static inline bool beats(const Call *call, int order) {
    return wants_greatest(call) ? order > 0 : order < 0;
}

static inline void offer_integer(const Call *call, NarrowExtreme *best, int64_t integer) {
    if (!best->has_value || (wants_greatest(call) ? integer > best->integer : integer < best->integer))
        *best = (NarrowExtreme){.integer = integer, .has_value = true};
}

static inline void offer_real(const Call *call, NarrowExtreme *best, double real) {
    if (!best->has_value || beats(call, real_compare(real, best->real)))
        *best = (NarrowExtreme){.real = real, .has_value = true};
}

static void take_integer(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    (void)arena;
    offer_integer(call, state, values->integers[slot]);
}

static void take_real(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    (void)arena;
    offer_real(call, state, values->reals[slot]);
}

static void take_integers(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, take_integer);
}

static void take_reals(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, take_real);
}

static void take_narrow_into_one(const Call *call, void *state, const Vector *arguments, size_t count) {
    NarrowExtreme best = *(NarrowExtreme *)state;
    if (arguments->is_constant && count > 1)
        count = 1;
    if (call->type->layout == LAYOUT_REAL)
        aggregate_into(call, &best, arguments, count, take_real);
    else
        aggregate_into(call, &best, arguments, count, take_integer);
    *(NarrowExtreme *)state = best;
}

static void merge_narrow(const Call *call, Arena *arena, void *state, const void *later) {
    (void)arena;
    const NarrowExtreme *other = later;
    if (!other->has_value)
        return;
    if (call->type->layout == LAYOUT_REAL)
        offer_real(call, state, other->real);
    else
        offer_integer(call, state, other->integer);
}

static Value finish_narrow(const Call *call, Arena *arena, const void *state) {
    (void)arena;
    const NarrowExtreme *best = state;
    if (!best->has_value)
        return value_null();
    return call->type->layout == LAYOUT_REAL ? value_real(best->real) : value_integer(best->integer);
}

// Text is overwritten in place, so that ascending input does not leave a copy of every row behind.
typedef struct TextExtreme {
    char *data; // NULL until there is a value
    size_t length, capacity;
} TextExtreme;

static void offer_text(const Call *call, Arena *arena, TextExtreme *best, Text text) {
    if (best->data && !beats(call, text_compare(text, (Text){best->data, best->length})))
        return;
    if (!best->data || text.length > best->capacity) {
        best->capacity += text.length + 1;
        best->data = arena_alloc(arena, best->capacity);
    }
    if (text.length)
        memcpy(best->data, text.data, text.length);
    best->length = text.length;
}

static void take_text(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    offer_text(call, arena, state, values->texts[slot]);
}

static void take_texts(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, take_text);
}

static void merge_texts(const Call *call, Arena *arena, void *state, const void *later) {
    const TextExtreme *other = later;
    if (other->data)
        offer_text(call, arena, state, (Text){other->data, other->length});
}

static Value finish_text(const Call *call, Arena *arena, const void *state) {
    (void)call;
    const TextExtreme *best = state;
    return best->data ? value_text(text_copy(arena, (Text){best->data, best->length})) : value_null();
}

// Likewise. The value's parts lie in `memory`.
typedef struct Extreme {
    Value value;
    void *memory;
    size_t capacity;
    bool has_value;
} Extreme;

// To min, a NULL member is greater than any other, so it loses there as it does in max.
static int compare_nulls_last(const Type *type, Value a, Value b) {
    if (a.is_null || b.is_null)
        return a.is_null - b.is_null;
    if (!type_is_nested(type))
        return value_compare(type, a, b);
    for (size_t i = 0; i < a.nested.count && i < b.nested.count; i++) {
        int order = compare_nulls_last(value_item_type(type, a.nested, i), a.nested.items[i], b.nested.items[i]);
        if (order)
            return order;
    }
    return (a.nested.count > b.nested.count) - (a.nested.count < b.nested.count);
}

static void offer_value(const Call *call, Arena *arena, Extreme *best, Value value) {
    if (best->has_value &&
        !beats(call, (wants_greatest(call) ? value_compare : compare_nulls_last)(call->type, value, best->value)))
        return;
    size_t size = value_size(call->type, value);
    if (size > best->capacity) {
        best->capacity += size;
        best->memory = arena_alloc(arena, best->capacity);
    }
    best->value = size ? value_copy_into(best->memory, size, call->type, value) : value;
    best->has_value = true;
}

static void take_value(const Call *call, Arena *arena, void *state, const Vector *values, size_t slot) {
    offer_value(call, arena, state, vector_get(values, slot));
}

static void take_values(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    aggregate_each(call, arena, states, arguments, count, take_value);
}

static void merge_values(const Call *call, Arena *arena, void *state, const void *later) {
    const Extreme *other = later;
    if (other->has_value)
        offer_value(call, arena, state, other->value);
}

static Value finish_value(const Call *call, Arena *arena, const void *state) {
    const Extreme *best = state;
    return best->has_value ? value_copy(arena, call->type, best->value) : value_null();
}

static const Aggregator by_layout[] = {
    [LAYOUT_INTEGER] = {sizeof(NarrowExtreme), take_integers, merge_narrow, finish_narrow,
                        .update_one = take_narrow_into_one},
    [LAYOUT_REAL] = {sizeof(NarrowExtreme), take_reals, merge_narrow, finish_narrow,
                     .update_one = take_narrow_into_one},
    [LAYOUT_WIDE] = {sizeof(Extreme), take_values, merge_values, .finish = finish_value},
    [LAYOUT_TEXT] = {sizeof(TextExtreme), take_texts, merge_texts, .finish = finish_text},
    [LAYOUT_NESTED] = {sizeof(Extreme), take_values, merge_values, .finish = finish_value},
};

static void bind_extreme(Arena *arena, Call *call) {
    call_refuse_maps(arena, call, 0, call->type);
    call->aggregator = &by_layout[call->type->layout];
    call->prepared = MAKE(arena, bool, call->function->op == OPERATOR_MAX);
}

static const Function functions[] = {
    {"min", .kind = FUNCTION_AGGREGATE, .flags = FUNCTION_STREAMS, .signature = "any value -> type of value",
     .help = "The least value that is not NULL. Arrays and structs are compared member by member.",
     .example = "min(x) from (select explode(array('10', '9')) x) t", .result = "10", .bind = bind_extreme},
    {"max", .kind = FUNCTION_AGGREGATE, .flags = FUNCTION_STREAMS, .op = OPERATOR_MAX,
     .signature = "any value -> type of value",
     .help = "The greatest value. The max of a struct finds the other fields of the row with the greatest first one.",
     .example = "max(x) from (select explode(array(10, 9)) x) t", .result = "10", .bind = bind_extreme},
};

const FunctionFamily aggregate_extreme_functions = {"Aggregates: extremes", functions, COUNT_OF(functions)};
