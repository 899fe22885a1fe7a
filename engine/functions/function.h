// A built-in function is one record in its family's table. Binding it to the types of some arguments gives a Call,
// which is read-only from then on and runs on any number of threads. Operators are functions too.
#pragma once

#include "common/diagnostic.h"
#include "values/batch.h"
#include "versions/behaviour.h"

typedef struct Environment Environment;
typedef struct Function Function;
typedef struct Call Call;

// One thread's use of a call.
typedef struct Invocation {
    const Call *call;
    Arena *arena;         // for results; lasts for the batch
    Arena *lasting_arena; // for `state`; lasts for the query
    void *state;          // the function's own, such as its last compiled pattern; NULL at first
} Invocation;

// Works out one row. Unless the function has FUNCTION_SEES_NULLS, it is not called when an argument is NULL.
// The result may share memory with the arguments, but not with `state` if a later row would change that.
typedef Value RowKernel(Invocation *invocation, const Value *arguments);

// Works out `count` rows at once, NULLs included. Any argument may be constant.
typedef Vector VectorKernel(Invocation *invocation, const Vector *arguments, size_t count);

// Appends the rows that one input row makes, value after value. It sees NULLs.
typedef void TableKernel(Invocation *invocation, const Value *arguments, ValueList *rows);

// Rows from `start` up to `end`.
typedef struct Extent {
    uint32_t start, end;
} Extent;

// A zeroed state has seen no rows. A state copies what it keeps into the arena that it is given, which is not always
// the same one: so it never resizes or releases its memory, but allocates anew.
typedef struct Aggregator {
    size_t state_size;
    // Adds row i to states[i], in order. It sees NULLs.
    void (*update)(const Call *call, Arena *arena, void *const *states, const Vector *arguments, size_t count);
    // Adds the rows of `later`, which stays as it is and may be freed afterwards.
    void (*merge)(const Call *call, Arena *arena, void *state, const void *later);
    // Leaves the state fit for more rows. The result may share memory with it, but later rows must not change that.
    Value (*finish)(const Call *call, Arena *arena, const void *state);
    // Optional: a quicker `update` for rows that all go to one state.
    void (*update_one)(const Call *call, void *state, const Vector *arguments, size_t count);
    // Optional: as a STRING, a total that the result has no room for, or the first text that could not be added.
    Value (*lost)(const Call *call, Arena *arena, const void *state);
    // Optional, for a state that grows with its rows: sets each row's result for its frame. No frame goes back.
    void (*over_frames)(const Call *call, Arena *arena, const Batch *arguments, const Extent *frames, Vector *results);
    // Optional, for sums and averages: makes the state one that takes its rows away when it is merged.
    void (*negate)(const Call *call, void *state);
    // Optional: forgets a sum that the argument's own type has no room for, and then returns false.
    bool (*narrow)(const Call *call, void *state);
    bool keeps_values;  // the state grows with its rows
    bool ignores_order; // of its rows
} Aggregator;

typedef enum FunctionKind {
    FUNCTION_SCALAR,
    FUNCTION_AGGREGATE, // also works over a window
    FUNCTION_WINDOW,
    FUNCTION_TABLE,
    FUNCTION_SYNTAX, // has help only: the binder makes its own nodes of it, as of `if` and `and`
} FunctionKind;

typedef enum WindowFunction {
    WINDOW_AGGREGATE,
    WINDOW_ROW_NUMBER,
    WINDOW_RANK,
    WINDOW_DENSE_RANK,
    WINDOW_PERCENT_RANK,
    WINDOW_CUME_DIST,
    WINDOW_NTILE,       // (buckets)
    WINDOW_LAG,         // (value [, constant offset [, default]])
    WINDOW_LEAD,        // likewise
    WINDOW_FIRST_VALUE, // (value [, constant: whether to skip NULLs])
    WINDOW_LAST_VALUE,  // likewise
} WindowFunction;

// What a function is to the code that reasons about calls, which never goes by a name. Most functions are none of
// these.
typedef enum Operator {
    OPERATOR_NONE,
    // A comparison is the outcomes that make it true, one bit each.
    OPERATOR_LESS = 1,
    OPERATOR_EQUAL = 2,
    OPERATOR_GREATER = 4,
    OPERATOR_AT_MOST = OPERATOR_LESS | OPERATOR_EQUAL,
    OPERATOR_UNEQUAL = OPERATOR_LESS | OPERATOR_GREATER,
    OPERATOR_AT_LEAST = OPERATOR_GREATER | OPERATOR_EQUAL,
    OPERATOR_NULL_SAFE_EQUAL,
    OPERATOR_IN,
    OPERATOR_BETWEEN,
    OPERATOR_NOT,
    OPERATOR_IS_NULL,
    OPERATOR_IS_NOT_NULL,
    OPERATOR_IS_TRUE,
    OPERATOR_IS_FALSE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_DIVIDE_WHOLE,
    OPERATOR_CONCAT,
    OPERATOR_NULLIF,
    OPERATOR_STRUCT,
    OPERATOR_COUNT,
    OPERATOR_MAX,
    OPERATOR_SUM,
    OPERATOR_AVERAGE,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_IF,
    OPERATOR_WHEN,
    OPERATOR_CASE,
    OPERATOR_COALESCE,
    OPERATOR_NVL,
    OPERATOR_LIKE_ANY,
    OPERATOR_LIKE_ALL,
    OPERATOR_GROUPING,
} Operator;

// Whether it is one of = <> < <= > >= and <=>.
static inline bool operator_compares(Operator op) {
    return op >= OPERATOR_LESS && op <= OPERATOR_NULL_SAFE_EQUAL;
}

// Whether it compares its first argument with the others: one of those, IN or BETWEEN.
static inline bool operator_tests_values(Operator op) {
    return operator_compares(op) || op == OPERATOR_IN || op == OPERATOR_BETWEEN;
}

// Without FUNCTION_SEES_NULLS, a scalar function gives NULL wherever an argument is NULL. Rewrites rely on that.
typedef enum FunctionFlag {
    FUNCTION_SEES_NULLS = 1, // may give a value for a NULL argument
    FUNCTION_VOLATILE = 2,   // equal arguments may give different results, or it exists to fail: never folded or moved
    FUNCTION_SEQUENTIAL = 4, // each result depends on the calls before it, as in rand(seed): one thread, rows in order
    FUNCTION_PASSES_FIRST_NULL = 8,   // though it sees NULLs, it gives NULL where its first argument is
    FUNCTION_READS_CLOCK = 16,        // when it has no argument
    FUNCTION_GIVES_HASH = 32,         // so that arithmetic on the result is meant to wrap
    FUNCTION_TAKES_LOW_BITS = 64,     // so that arithmetic in the arguments is
    FUNCTION_PARSES_TIME = 128,       // gives NULL where its first argument is text that is no time
    FUNCTION_TAKES_FORMAT = 256,      // its first argument says what to do with the others
    FUNCTION_IDEMPOTENT = 512,        // gives its own results back unchanged, as upper does
    FUNCTION_READS_BARE_DATES = 1024, // see BEHAVIOUR_BARE_DATES_REFUSE_ISO_TIME
    FUNCTION_TAKES_EPOCH = 2048,      // the time zone decides which time its first argument stands for
    FUNCTION_GIVES_EPOCH = 4096,      // or which number its first argument becomes
    FUNCTION_READS_XML = 8192,        // and fails where its first argument is other text
    FUNCTION_KEEPS_ORDER = 16384,     // an aggregate that lists its values as they come
    FUNCTION_SUBTRACTS = 32768,       // some measure of its second argument from the same of its first
    FUNCTION_DROPS_SIGN = 65536,
    FUNCTION_NARROWS_DECIMALS = 131072, // see BEHAVIOUR_DECIMAL_CASTS_NARROW
    FUNCTION_STREAMS = 1 << 18,         // over a window, Hive can work it out as the rows pass
    FUNCTION_HOLDS_ARGUMENTS = 1 << 20, // its result is made of them, as an array is
    FUNCTION_PICKS_ARGUMENT = 1 << 21,  // its result is one of them
    FUNCTION_TESTS_INT = 1 << 22,       // takes a BIGINT, FLOAT or DOUBLE as an INT, so that 0.5 is false
    FUNCTION_GIVES_RAW_VALUE = 1 << 23, // see BEHAVIOUR_NULLIF_OF_RAW_VALUES
} FunctionFlag;

// What a function takes out of its first argument, by the arguments that follow. A table function takes a part for each
// of its columns.
typedef enum TakesApart {
    TAKES_NOTHING,
    TAKES_JSON_PATH,   // (path)
    TAKES_JSON_KEY,    // (key)
    TAKES_URL_PART,    // (part [, key of the query])
    TAKES_PAIRS,       // ([pattern between entries [, pattern after a key]])
    TAKES_PIECES,      // (pattern between them)
    TAKES_END_PIECES,  // (delimiter, how many from the start, or if negative from the end)
    TAKES_LIST_MEMBER, // the other way round: it seeks its first argument in the second, between commas
    TAKES_GROUP,       // (pattern [, group])
    TAKES_SLICE,       // (start [, length])
    TAKES_TIME,        // ([date pattern]), in whole seconds
    TAKES_ITEM,        // (position or key) of an array or a map
} TakesApart;

struct Function {
    const char *name;
    const char *aliases; // separated by spaces
    FunctionKind kind;
    Operator op;
    unsigned flags;
    unsigned date_count; // so many of its first arguments are read as dates, which as text must be yyyy-MM-dd
    enum { PATTERN_NONE, PATTERN_LIKE, PATTERN_REGEX, PATTERN_DATE } pattern; // what its second argument is
    TakesApart takes_apart;
    // One line for each form, such as "string text, int start, [int length] -> string". It is both the manual's
    // synopsis and the rule that checks and converts the arguments; signature.h has the notation.
    const char *signature;
    const char *help;
    const char *example, *result; // what follows SELECT, and what that prints; run as a test
    // Optional. Runs after the signature has matched, and may check more, set types, choose a kernel and prepare.
    void (*bind)(Arena *arena, Call *call);
    RowKernel *row;
    VectorKernel *vector;
    TableKernel *table;
    const Aggregator *aggregator;
    WindowFunction window;
};

typedef struct Argument {
    const Type *given;     // the expression's own type
    const Type *type;      // what the binder must convert it to; starts as `given`
    const Value *constant; // its value, if it is constant; a function's `bind` sees it converted to `type`
    // For an exact constant, the decimal type of its own digits, which decimal arithmetic counts. Otherwise NULL.
    const Type *literal_digits;
    bool is_column; // a bare column, to whose type Hive narrows a constant that it is compared with
    bool is_folded; // a constant that was worked out, and is no literal
    Span span;
} Argument;

struct Call {
    const Function *function;
    const Environment *environment;
    Span span;
    Argument *arguments;
    size_t argument_count;
    const Type *type; // of the result; for a table function, a struct of its columns
    // These start as the function's. A scalar call uses `vector` if it has one, and else `row`.
    unsigned flags;
    RowKernel *row;
    VectorKernel *vector;
    const Aggregator *aggregator;
    TableKernel *table;
    const void *prepared; // what `bind` worked out once, such as a compiled pattern
    // `bind` sets this if the second argument is a constant that means nothing to the function: what it silently does.
    const char *unknown_option;
    bool garbles_last_row; // `bind` sets this for a table function that was given too few values
};

#define GIVES_ONLY_NULL "so it gives NULL for every row"

// The second argument, if it is constant text. Otherwise NULL.
static inline const Text *call_option(const Call *call) {
    const Argument *option = call->argument_count > 1 ? &call->arguments[1] : NULL;
    bool is_text = option && option->constant && !option->constant->is_null && type_is_string(option->given);
    return is_text ? &option->constant->text : NULL;
}

// Best asked in `bind`, to choose a kernel.
bool call_behaves(const Call *call, Behaviour behaviour);

// Whether a scalar call gives NULL wherever this argument is NULL.
static inline bool call_passes_null(const Call *call, size_t index) {
    return !(call->flags & FUNCTION_SEES_NULLS) || (index == 0 && (call->flags & FUNCTION_PASSES_FIRST_NULL));
}

typedef struct FunctionFamily {
    const char *title;
    const Function *functions;
    size_t count;
} FunctionFamily;

// By lower-case name or alias. NULL if there is none.
const Function *function_find(const char *name);
