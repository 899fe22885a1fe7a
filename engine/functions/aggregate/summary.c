// compute_stats: what ANALYZE keeps of a column. Distinct values are estimated by Flajolet and Martin's sketch, with
// Hive's hash functions, so that the estimates are the same.
#include "engine/functions/aggregate/aggregate.h"
#include "engine/functions/hash_codes.h"
#include "engine/functions/java_random.h"
#include "values/utf16.h"

enum { MOST_BITMAPS = 1024, BITMAP_WIDTH = 31, FACTOR_SEED = 99397, OFFSET_SEED = 9876413 };

static const double correction = 0.77351;

// A bitmap has a bit for each number of trailing zeros among the values' hashes, `factor * code + offset`.
typedef struct Hashes {
    size_t count;
    int64_t *factors, *offsets;
} Hashes;

typedef struct Summary {
    int64_t values, nulls;
    int64_t total;         // of the lengths, or of the booleans that are true
    Value least, greatest; // of the values, or of their lengths
    uint32_t *bitmaps;
} Summary;

static const Type *measure_type(const Call *call) {
    return call->arguments[0].type->layout == LAYOUT_TEXT ? &type_bigint : call->arguments[0].type;
}

static void add_summary(const Call *call, Arena *arena, Summary *summary, const Summary *more) {
    const Hashes *hashes = call->prepared;
    if (!summary->bitmaps)
        summary->bitmaps = NEW_ARRAY(arena, uint32_t, hashes->count);
    if (more->values && (!summary->values || value_compare(measure_type(call), more->least, summary->least) < 0))
        summary->least = more->least;
    if (more->values && (!summary->values || value_compare(measure_type(call), more->greatest, summary->greatest) > 0))
        summary->greatest = more->greatest;
    summary->values += more->values;
    summary->nulls += more->nulls;
    summary->total += more->total;
    for (size_t i = 0; more->bitmaps && i < hashes->count; i++)
        summary->bitmaps[i] |= more->bitmaps[i];
}

static void add_value(const Call *call, Arena *arena, Summary *summary, Value value) {
    const Hashes *hashes = call->prepared;
    const Type *type = call->arguments[0].type;
    Value measure = value;
    if (type->layout == LAYOUT_TEXT)
        measure = value_integer((int64_t)(type->kind == TYPE_BINARY ? value.text.length : utf16_length(value.text)));
    bool is_summed = type->layout == LAYOUT_TEXT || type->kind == TYPE_BOOLEAN;
    add_summary(call, arena, summary, &(Summary){1, 0, is_summed ? measure.integer : 0, measure, .greatest = measure});
    int64_t code = type->kind == TYPE_BIGINT
                       ? value.integer
                       : (int32_t)(type->kind == TYPE_STRING ? hash_java_string(value.text) : hash_code(type, value));
    for (size_t i = 0; i < hashes->count; i++) {
        int64_t hash =
            (int64_t)((uint64_t)hashes->factors[i] * (uint64_t)code + (uint64_t)hashes->offsets[i]) % INT32_MAX;
        uint32_t bits = (uint32_t)(hash < 0 ? hash + INT32_MAX : hash) | 1U << BITMAP_WIDTH;
        summary->bitmaps[i] |= bits & -bits;
    }
}

static void update(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    for (size_t row = 0; row < count; row++)
        if (vector_is_null(arguments, row))
            add_summary(call, arena, states[row], &(Summary){.nulls = 1});
        else
            add_value(call, arena, states[row], vector_get(arguments, row));
}

static void merge(const Call *call, Arena *arena, void *state, const void *later) {
    if (((const Summary *)later)->bitmaps)
        add_summary(call, arena, state, later);
}

static Value estimate(const uint32_t *bitmaps, size_t count) {
    double first_zeros = 0;
    for (size_t i = 0; i < count; i++)
        first_zeros += __builtin_ctzll(~(uint64_t)bitmaps[i]);
    return value_integer(count ? (int64_t)pow(2, first_zeros / (double)count - log(correction) / log(2)) : 0);
}

static Value list_bits(Arena *arena, const uint32_t *bitmaps, size_t count) {
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        buffer_add_char(&text, '{');
        for (uint32_t bits = bitmaps[i]; bits; bits &= bits - 1)
            buffer_format(&text, "%s%d", bits == bitmaps[i] ? "" : ", ", __builtin_ctz(bits));
        buffer_add_char(&text, '}');
    }
    return value_text(buffer_text(&text));
}

static const char *title_of(const Type *type) {
    switch (type->kind) {
    case TYPE_BOOLEAN: return "Boolean";
    case TYPE_BINARY: return "Binary";
    case TYPE_STRING: return "String";
    case TYPE_DOUBLE: return "Double";
    case TYPE_DECIMAL: return "Decimal";
    case TYPE_DATE: return "Date";
    default: return "Long";
    }
}

static Value finish(const Call *call, Arena *arena, const void *state) {
    const Summary *summary = state;
    const Type *type = call->arguments[0].type;
    size_t count = summary->bitmaps ? ((const Hashes *)call->prepared)->count : 0;
    Value first = summary->values ? summary->least : value_null();
    Value second = summary->values ? summary->greatest : value_null();
    if (type->kind == TYPE_BOOLEAN) {
        first = value_integer(summary->total);
        second = value_integer(summary->values - summary->total);
    } else if (type->layout == LAYOUT_TEXT) {
        first = value_integer(summary->greatest.integer);
        second = value_real(summary->total ? (double)summary->total / (double)(summary->values + summary->nulls) : 0);
    }
    Value fields[] = {value_text(text_of(title_of(type))),
                      first,
                      second,
                      value_integer(summary->nulls),
                      estimate(summary->bitmaps, count),
                      list_bits(arena, summary->bitmaps, count)};
    return value_nested(arena_copy(arena, fields, sizeof fields), call->type->fields.count);
}

static const Aggregator summarizer = {sizeof(Summary), update, merge, .finish = finish};

static int64_t *odd_numbers(Arena *arena, int64_t seed, size_t count) {
    JavaRandom random = java_random_new(seed);
    int64_t *numbers = NEW_ARRAY(arena, int64_t, count);
    for (size_t i = 0; i < count;) {
        int32_t number = (int32_t)java_random_bits(&random, 32);
        if (number % 2)
            numbers[i++] = number < 0 ? number + (1 << (BITMAP_WIDTH - 1)) : number;
    }
    return numbers;
}

#define LENGTHS "maxlength:bigint,avglength:double,countnulls:bigint"
#define SKETCH ",numdistinctvalues:bigint,ndvbitvector:string"

static const char *fields_for(Arena *arena, const Type *type) {
    if (type->kind == TYPE_BOOLEAN)
        return "counttrues:bigint,countfalses:bigint,countnulls:bigint";
    if (type->layout == LAYOUT_TEXT)
        return type->kind == TYPE_BINARY ? LENGTHS : LENGTHS SKETCH;
    const char *name = type_name(arena, type);
    return string_format(arena, "min:%s,max:%s,countnulls:bigint" SKETCH, name, name);
}

static void bind_summary(Arena *arena, Call *call) {
    const Value *wanted = call->arguments[1].constant;
    if (wanted->is_null || wanted->integer < 1 || wanted->integer > MOST_BITMAPS)
        signature_refuse_argument(arena, call, 1, "from 1 to 1024");
    call_refuse_void(arena, call, 0);
    size_t count = (size_t)wanted->integer;
    call->prepared =
        MAKE(arena, Hashes, count, odd_numbers(arena, FACTOR_SEED, count), odd_numbers(arena, OFFSET_SEED, count));
    const char *fields = fields_for(arena, call->arguments[0].type);
    call->type = type_parse(arena, text_of(string_format(arena, "struct<columntype:string,%s>", fields)));
}

#define BITMAPS ", constant int bitmaps -> struct"

static const Function functions[] = {
    {"compute_stats", .kind = FUNCTION_AGGREGATE,
     .signature = "integer|timestamp value as bigint" BITMAPS "\n"
                  "float|double value as double" BITMAPS "\n"
                  "text value as string" BITMAPS "\n"
                  "decimal|date|boolean|binary value" BITMAPS,
     .help = "A column's statistics, as Hive 2.3 gives them. More bitmaps estimate the distinct values better.",
     .example = "compute_stats(true, 16)",
     .result = "{\"columntype\":\"Boolean\",\"counttrues\":1,\"countfalses\":0,\"countnulls\":0}", .bind = bind_summary,
     .aggregator = &summarizer},
};

const FunctionFamily aggregate_summary_functions = {"Aggregates: a column's statistics", functions,
                                                    COUNT_OF(functions)};
