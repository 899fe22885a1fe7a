// Percentiles and histograms. A state keeps every value in the order of the rows, and all the work is done at the end:
// so even the estimates do not depend on how the rows were divided among threads.
#include <stdlib.h>

#include "engine/functions/aggregate/aggregate.h"
#include "engine/functions/aggregate/histogram.h"
#include "engine/functions/aggregate/order_statistics.h"
#include "engine/state/environment.h"
#include "values/decimal.h"

enum { DEFAULT_BINS = 10000, MIN_BINS = 2 };

typedef struct Sample {
    double *values;
    size_t count, capacity;
    Value request; // the fraction, the fractions or the number of bins, from the first row that counts
} Sample;

// Only a call with WITHIN GROUP has its values second.
static size_t value_index(const Call *call) {
    return call->prepared ? *(const size_t *)call->prepared : 0;
}

static void add_to_sample(const Call *call, Arena *arena, Sample *sample, double value, Value request) {
    if (sample->count == 0)
        sample->request = value_copy(arena, call->arguments[1 - value_index(call)].type, request);
    sample->values = aggregate_make_room(arena, sample->values, sample->count, &sample->capacity, sizeof(double));
    sample->values[sample->count++] = value;
}

static void update_sample(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count) {
    const Vector *values = &arguments[value_index(call)], *requests = &arguments[1 - value_index(call)];
    for (size_t row = 0; row < count; row++)
        if (!vector_is_null(values, row) && !vector_is_null(requests, row))
            add_to_sample(call, arena, states[row], values->reals[vector_slot(values, row)], vector_get(requests, row));
}

static void merge_samples(const Call *call, Arena *arena, void *state, const void *later) {
    const Sample *other = later;
    for (size_t i = 0; i < other->count; i++)
        add_to_sample(call, arena, state, other->values[i], other->request);
}

typedef double Quantile(const void *summary, double fraction);

// Answers a request for one fraction with a double, and for an array of them with an array.
static Value answer(const Call *call, Arena *arena, Value request, const void *summary, Quantile *quantile) {
    bool is_array = call->type->kind == TYPE_ARRAY;
    Nested fractions = is_array ? request.nested : (Nested){&request, 1};
    Value *results = NEW_ARRAY(arena, Value, fractions.count);
    for (size_t i = 0; i < fractions.count; i++) {
        Value fraction = fractions.items[i];
        if (fraction.is_null || !(fraction.real >= 0 && fraction.real <= 1))
            fail_at(call->span, ERROR_ARGUMENT_VALUE, "%s needs fractions from 0 to 1" HINT "the median is 0.5, not 50",
                    call->function->name);
        results[i] = value_real(quantile(summary, fraction.real));
    }
    return is_array ? value_nested(results, fractions.count) : results[0];
}

static int ascending(const void *a, const void *b) {
    return real_compare(*(const double *)a, *(const double *)b);
}

// Values in order: those of an array, or else of a set.
typedef struct Ranking {
    const double *sorted;
    const OrderStatistics *set;
    size_t count;
    bool is_descending;
} Ranking;

static bool is_descending(const Call *call) {
    return call->argument_count == 3 && call->arguments[2].constant->integer;
}

static double ranked(const Ranking *ranking, double position) {
    size_t rank = ranking->is_descending ? ranking->count - 1 - (size_t)position : (size_t)position;
    return ranking->sorted ? ranking->sorted[rank] : order_statistics_at(ranking->set, rank);
}

static double interpolated(const void *summary, double fraction) {
    const Ranking *ranking = summary;
    double position = (double)(ranking->count - 1) * fraction, lower = floor(position), upper = ceil(position);
    double low = ranked(ranking, lower), high = ranked(ranking, upper);
    return low == high ? low : (upper - position) * low + (position - lower) * high;
}

static double next_present(const void *summary, double fraction) {
    const Ranking *ranking = summary;
    return ranked(ranking, ceil((double)(ranking->count - 1) * fraction));
}

static double estimated(const void *summary, double fraction) {
    return histogram_quantile(summary, fraction);
}

static Value answer_exactly(const Call *call, Arena *arena, const Sample *sample, Quantile *quantile) {
    if (sample->count == 0)
        return value_null();
    size_t size = sample->count * sizeof(double);
    double *sorted = arena_copy(arena, sample->values, size);
    qsort(sorted, sample->count, sizeof(double), ascending);
    Ranking ranking = {sorted, .count = sample->count, .is_descending = is_descending(call)};
    Value result = answer(call, arena, sample->request, &ranking, quantile);
    arena_release(arena, sorted, size);
    return result;
}

static Value finish_continuous(const Call *call, Arena *arena, const void *state) {
    return answer_exactly(call, arena, state, interpolated);
}

static Value finish_discrete(const Call *call, Arena *arena, const void *state) {
    return answer_exactly(call, arena, state, next_present);
}

static Histogram *histogram_of(Arena *arena, const Sample *sample, size_t bins) {
    Histogram *histogram = histogram_new(arena, sample->count, bins);
    for (size_t i = 0; i < sample->count; i++)
        histogram_add(histogram, sample->values[i]);
    return histogram;
}

static size_t bins_for_estimate(const Call *call) {
    return call->argument_count == 3 ? (size_t)call->arguments[2].constant->integer : DEFAULT_BINS;
}

static Value finish_approximate(const Call *call, Arena *arena, const void *state) {
    const Sample *sample = state;
    if (sample->count == 0)
        return value_null();
    return answer(call, arena, sample->request, histogram_of(arena, sample, bins_for_estimate(call)), estimated);
}

static Value finish_histogram(const Call *call, Arena *arena, const void *state) {
    const Sample *sample = state;
    if (sample->count == 0)
        return value_null();
    if (sample->request.integer < MIN_BINS)
        fail_at(call->span, ERROR_ARGUMENT_VALUE, "histogram_numeric needs at least %d bins", MIN_BINS);
    BinList bins = histogram_bins(arena, histogram_of(arena, sample, (size_t)sample->request.integer));
    Value *items = NEW_ARRAY(arena, Value, bins.count);
    for (size_t i = 0; i < bins.count; i++) {
        Value fields[] = {value_real(bins.items[i].centre), value_real(bins.items[i].height)};
        items[i] = value_nested(arena_copy(arena, fields, sizeof fields), COUNT_OF(fields));
    }
    return value_nested(items, bins.count);
}

// The rows of a window that count, side by side, so that each frame is a stretch of them.
typedef struct WindowSample {
    double *values;
    Value *requests;
    uint32_t *before; // for each row and the end: how many of them come before it
    size_t count;
} WindowSample;

static WindowSample sample_window(const Call *call, Arena *arena, const Batch *arguments) {
    const Vector *values = &arguments->columns[value_index(call)],
                 *requests = &arguments->columns[1 - value_index(call)];
    size_t rows = arguments->row_count;
    WindowSample sample = {NEW_ARRAY(arena, double, rows), NEW_ARRAY(arena, Value, rows),
                           .before = NEW_ARRAY(arena, uint32_t, rows + 1)};
    for (size_t row = 0; row < rows; row++) {
        if (!vector_is_null(values, row) && !vector_is_null(requests, row)) {
            sample.values[sample.count] = values->reals[vector_slot(values, row)];
            sample.requests[sample.count++] = vector_get(requests, row);
        }
        sample.before[row + 1] = (uint32_t)sample.count;
    }
    return sample;
}

static void slide_exactly(const Call *call, Arena *arena, const Batch *arguments, const Extent *frames, Vector *results,
                          Quantile *quantile) {
    WindowSample sample = sample_window(call, arena, arguments);
    OrderStatistics *set = order_statistics_new(arena, sample.values, sample.count);
    Extent held = {0};
    for (size_t row = 0; row < arguments->row_count; row++) {
        while (held.end < sample.before[frames[row].end])
            order_statistics_change(set, held.end++, 1);
        while (held.start < sample.before[frames[row].start])
            order_statistics_change(set, held.start++, -1);
        Ranking ranking = {.set = set, .count = held.end - held.start, .is_descending = is_descending(call)};
        vector_set(results, row,
                   ranking.count ? answer(call, arena, sample.requests[held.start], &ranking, quantile) : value_null());
    }
}

static void slide_continuous(const Call *call, Arena *arena, const Batch *arguments, const Extent *frames,
                             Vector *results) {
    slide_exactly(call, arena, arguments, frames, results, interpolated);
}

static void slide_discrete(const Call *call, Arena *arena, const Batch *arguments, const Extent *frames,
                           Vector *results) {
    slide_exactly(call, arena, arguments, frames, results, next_present);
}

// A histogram cannot give a value back, so it starts anew whenever one leaves the frame.
static void slide_approximate(const Call *call, Arena *arena, const Batch *arguments, const Extent *frames,
                              Vector *results) {
    WindowSample sample = sample_window(call, arena, arguments);
    Histogram *histogram = histogram_new(arena, sample.count, bins_for_estimate(call));
    Extent held = {0};
    for (size_t row = 0; row < arguments->row_count; row++) {
        environment_check_interrupt(call->environment);
        if (held.start < sample.before[frames[row].start]) {
            histogram_empty(histogram);
            held.start = held.end = sample.before[frames[row].start];
        }
        while (held.end < sample.before[frames[row].end])
            histogram_add(histogram, sample.values[held.end++]);
        vector_set(results, row,
                   held.end > held.start ? answer(call, arena, sample.requests[held.start], histogram, estimated)
                                         : value_null());
    }
}

static const Aggregator continuous = {
    sizeof(Sample),      update_sample, merge_samples, finish_continuous, .over_frames = slide_continuous,
    .keeps_values = true};
static const Aggregator discrete = {
    sizeof(Sample), update_sample, merge_samples, finish_discrete, .over_frames = slide_discrete, .keeps_values = true};
static const Aggregator approximate = {
    sizeof(Sample),      update_sample, merge_samples, finish_approximate, .over_frames = slide_approximate,
    .keeps_values = true};
static const Aggregator histogram_numeric = {sizeof(Sample), update_sample, merge_samples, .finish = finish_histogram,
                                             .keeps_values = true};

static void bind_fractions(Arena *arena, Call *call) {
    size_t index = 1 - value_index(call);
    Argument *fractions = &call->arguments[index];
    if (fractions->type->kind != TYPE_ARRAY)
        return;
    if (!type_is_numeric(fractions->type->element) && !type_is_string(fractions->type->element))
        signature_refuse_argument(arena, call, index, "a number or an array of numbers");
    fractions->type = call->type;
}

static void bind_within_group(Arena *arena, Call *call) {
    call->prepared = MAKE(arena, size_t, call->argument_count == 3);
    bind_fractions(arena, call);
}

static bool is_proper_fraction(const Type *type, Value value) {
    if (value.is_null || !type_is_numeric(type) || type_is_integer(type))
        return false;
    double fraction = type->kind == TYPE_DECIMAL ? decimal_to_double(decimal_of(value.wide, type)) : value.real;
    return fraction > 0 && fraction < 1;
}

static void bind_approximate(Arena *arena, Call *call) {
    call_refuse_void(arena, call, 0);
    const Argument *request = &call->arguments[1];
    bool is_array = request->type->kind == TYPE_ARRAY && !request->constant->is_null;
    Nested fractions = is_array ? request->constant->nested : (Nested){request->constant, 1};
    for (size_t i = 0; i < fractions.count; i++)
        if (!is_proper_fraction(is_array ? request->type->element : request->type, fractions.items[i]))
            signature_refuse_argument(arena, call, 1, "above 0 and below 1");
    const Value *bins = call->argument_count == 3 ? call->arguments[2].constant : NULL;
    if (bins && (bins->is_null || bins->integer < 1))
        signature_refuse_argument(arena, call, 2, "1 or more");
    bind_fractions(arena, call);
}

#define WITHIN_GROUP                                                                         \
    "number x as double, number fraction as double -> double\n"                              \
    "number x as double, array fractions -> array<double>\n"                                 \
    "number fraction as double, number x as double, constant boolean descending -> double\n" \
    "array fractions, number x as double, constant boolean descending -> array<double>"
#define OVER_VALUES " from (select explode(array(1, 2, 4, 10)) x) t"

static const Function functions[] = {
    {"percentile", .kind = FUNCTION_AGGREGATE,
     .signature = "integer x as double, double fraction -> double\n"
                  "integer x as double, array fractions -> array<double>",
     .help = "The exact percentile of integers, interpolated between the two nearest. The median is at 0.5.",
     .example = "percentile(x, 0.5)" OVER_VALUES, .result = "3.0", .bind = bind_fractions, .aggregator = &continuous},
    {"percentile_cont", .kind = FUNCTION_AGGREGATE, .signature = WITHIN_GROUP,
     .help =
         "Like percentile, for any number. Also written percentile_cont(fraction) WITHIN GROUP (ORDER BY x [DESC]).",
     .example = "percentile_cont(0.5) within group (order by x)" OVER_VALUES, .result = "3.0",
     .bind = bind_within_group, .aggregator = &continuous},
    {"percentile_disc", .kind = FUNCTION_AGGREGATE, .signature = WITHIN_GROUP,
     .help = "Written like percentile_cont. Between two values it takes the later one, as Hive does.",
     .example = "percentile_disc(0.5) within group (order by x)" OVER_VALUES, .result = "4.0",
     .bind = bind_within_group, .aggregator = &discrete},
    {"percentile_approx", .kind = FUNCTION_AGGREGATE,
     .signature =
         "number|timestamp x as double, constant number fraction as double, [constant integer bins] -> double\n"
         "number|timestamp x as double, constant array fractions, [constant integer bins] -> array<double>",
     .help = "A percentile estimated from a histogram, of 10,000 bins unless given. Even for a few values it is not "
             "what percentile gives.",
     .example = "percentile_approx(x, 0.5)" OVER_VALUES, .result = "2.0", .bind = bind_approximate,
     .aggregator = &approximate},
    {"histogram_numeric", .kind = FUNCTION_AGGREGATE,
     .signature = "number|timestamp x as double, int bins -> array<struct<x:double,y:double>>",
     .help = "A histogram with bins of uneven width: the centre x and the height y of each.",
     .example = "histogram_numeric(x, 2)" OVER_VALUES,
     .result = "[{\"x\":2.333333333333333,\"y\":3.0},{\"x\":10.0,\"y\":1.0}]", .aggregator = &histogram_numeric},
};

const FunctionFamily aggregate_percentile_functions = {"Aggregates: percentiles", functions, COUNT_OF(functions)};
