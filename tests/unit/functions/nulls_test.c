// Holds every scalar function to what its record says of NULL, on which the rewrites rely.
#include "tests/support/unit.h"

#include "engine/bind/bind.h"
#include "engine/bind/expr/typed.h"
#include "engine/functions/registry.h"
#include "parser/parser.h"

// A function often has a kernel for each type, so these stand in for the first two arguments of its example.
static const char *const samples[] = {"true",
                                      "7",
                                      "7L",
                                      "1.5",
                                      "1.5D",
                                      "'7'",
                                      "'text'",
                                      "binary('a')",
                                      "date '2021-06-12'",
                                      "timestamp '2021-06-12 08:30:15'",
                                      "interval 1 day",
                                      "interval 1 month",
                                      "array(7)",
                                      "map(7, 7)"};

typedef struct Trial {
    Arena *arena;
    const Environment *environment;
    const Function *function;
    ExprList arguments; // constants, of which the one at `place` is tried as NULL
    size_t place;
    bool null_is_column, others_are_columns;
    const Call *call;
    bool gave_null;
} Trial;

typedef struct Tally {
    size_t calls, faults;
} Tally;

static void bind_trial(void *context) {
    Trial *trial = context;
    Arena *arena = trial->arena;
    ExprList arguments = {0};
    for (size_t i = 0; i < trial->arguments.count; i++) {
        const Expr *argument = trial->arguments.items[i];
        if (i == trial->place ? trial->null_is_column : trial->others_are_columns)
            argument = expr_column(arena, (Span){0}, column_new(arena, "c", argument->type));
        else if (i == trial->place)
            argument = expr_constant(arena, (Span){0}, argument->type, value_null());
        LIST_PUSH(arena, arguments, argument);
    }
    trial->call = typed_bound_call(binder_new(arena, trial->environment), (Span){0}, trial->function, &arguments);
}

static void run_trial(void *context) {
    Trial *trial = context;
    Arena *arena = trial->arena;
    Vector *vectors = NEW_ARRAY(arena, Vector, trial->arguments.count);
    for (size_t i = 0; i < trial->arguments.count; i++) {
        const Argument *argument = &trial->call->arguments[i];
        const Expr *given =
            typed_conversion(binder_new(arena, trial->environment), trial->arguments.items[i], argument->type);
        vectors[i] = vector_constant(arena, argument->type, i == trial->place ? value_null() : given->constant);
        vectors[i].is_constant = argument->constant != NULL;
    }
    Vector result = function_invoke(&(Invocation){trial->call, arena, arena, NULL}, vectors, 1);
    trial->gave_null = vector_is_null(&result, 0);
}

static void try_each_place(Trial trial, Tally *tally) {
    Diagnostic failure;
    for (unsigned way = 0; way < 4 * trial.arguments.count; way++) {
        trial.place = way / 4;
        trial.null_is_column = way & 1;
        trial.others_are_columns = way & 2;
        if (!attempt(bind_trial, &trial, &failure))
            continue;
        tally->calls++;
        if (attempt(run_trial, &trial, &failure) && trial.gave_null)
            continue;
        if (call_passes_null(trial.call, trial.place) && tally->faults++ == 0)
            print_error("%s does not pass on a NULL %s as argument %zu\n", trial.function->name,
                        type_name(trial.arena, trial.arguments.items[trial.place]->type), trial.place + 1);
    }
}

static const AstExpr *find_call(const AstExpr *expr, const Function *function) {
    if (expr->kind == AST_EXPR_CAST)
        return find_call(expr->cast.operand, function);
    if (expr->kind != AST_EXPR_CALL)
        return expr->kind == AST_EXPR_FIELD ? find_call(expr->field.base, function) : NULL;
    const AstExpr *found = function_find(expr->call.name.text) == function ? expr : NULL;
    for (size_t i = 0; !found && i < expr->call.arguments.count; i++)
        found = find_call(expr->call.arguments.items[i], function);
    return found;
}

static const AstExpr *parse(Arena *arena, const char *sql) {
    return parse_expression(arena, source_new(arena, "test", text_of(sql)));
}

static Tally try_function(Arena *arena, const Environment *environment, const Function *function, ExprList stand_ins) {
    const AstExpr *example = find_call(parse(arena, function->example), function);
    if (!example) // internal_interval has an example without its name
        example = find_call(parse(arena, "internal_interval(3, 2)"), function);
    if (!example)
        fail(ERROR_INVALID, "the example of %s does not call it", function->name);
    Trial trial = {arena, environment, function, .place = 0};
    LIST_EACH (argument, example->call.arguments)
        LIST_PUSH(arena, trial.arguments, bind_row_expr(arena, environment, *argument, (ColumnList){0}));
    Tally tally = {0};
    try_each_place(trial, &tally);
    for (size_t i = 0; i < stand_ins.count && trial.arguments.count; i++)
        for (size_t j = 0; j < (trial.arguments.count > 1 ? stand_ins.count : 1); j++) {
            trial.arguments.items[trial.arguments.count > 1] = stand_ins.items[j];
            trial.arguments.items[0] = stand_ins.items[i];
            trial.arena = arena_new(arena, NULL);
            try_each_place(trial, &tally);
            arena_free(trial.arena);
        }
    assert_true(tally.calls || !trial.arguments.count);
    return tally;
}

static void each_record_tells_the_truth_about_null(void **state) {
    (void)state;
    Arena *arena = arena_new_root(0);
    Environment environment = {
        .arena = arena, .database = "default", .user = "tester", .behaviours = behaviours_of(HIVE_UNNAMED)};
    ExprList stand_ins = {0};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        LIST_PUSH(arena, stand_ins, bind_row_expr(arena, &environment, parse(arena, samples[i]), (ColumnList){0}));
    size_t faults = 0;
    const FunctionFamily *family;
    for (size_t i = 0; (family = function_family(i)); i++)
        for (const Function *function = family->functions; function < family->functions + family->count; function++) {
            if (function->kind != FUNCTION_SCALAR)
                continue;
            faults += try_function(arena, &environment, function, stand_ins).faults;
        }
    assert_int_equal(faults, 0);
    arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_record_tells_the_truth_about_null)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
