// Table functions, which make any number of rows from one.
#include "common/min_max.h"
#include "engine/functions/kernel.h"

static void add_column(Arena *arena, FieldList *columns, const char *name, const Type *type) {
    LIST_PUSH(arena, *columns, (Field){.name = name, .type = type});
}

static void add_numbered_column(Arena *arena, FieldList *columns, const Type *type) {
    add_column(arena, columns, string_format(arena, "col%zu", columns->count), type);
}

static void add_values(Invocation *invocation, ValueList *rows, const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(invocation->arena, *rows, values[i]);
}

static void add_nulls(Invocation *invocation, ValueList *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(invocation->arena, *rows, value_null());
}

static size_t column_count(const Invocation *invocation) {
    return invocation->call->type->fields.count;
}

static void bind_explode(Arena *arena, Call *call) {
    const Type *type = call->arguments[0].type;
    FieldList columns = {0};
    if (type->kind == TYPE_MAP)
        add_column(arena, &columns, "key", type->key);
    add_column(arena, &columns, type->kind == TYPE_MAP ? "value" : "col", type->element);
    call->type = type_struct(arena, columns);
}

// A map's items are already its rows, one after another.
static void explode(Invocation *invocation, const Value *arguments, ValueList *rows) {
    if (!arguments->is_null)
        add_values(invocation, rows, arguments->nested.items, arguments->nested.count);
}

static void bind_posexplode(Arena *arena, Call *call) {
    FieldList columns = {0};
    add_column(arena, &columns, "pos", &type_int);
    add_column(arena, &columns, "val", call->arguments[0].type->element);
    call->type = type_struct(arena, columns);
}

static void posexplode(Invocation *invocation, const Value *arguments, ValueList *rows) {
    for (size_t i = 0; !arguments->is_null && i < arguments->nested.count; i++)
        add_values(invocation, rows, (Value[]){value_integer((int64_t)i), arguments->nested.items[i]}, 2);
}

static void bind_inline(Arena *arena, Call *call) {
    call->type = call->arguments[0].type->element;
    if (call->type->kind != TYPE_STRUCT || call->type->fields.count == 0)
        signature_refuse_argument(arena, call, 0, "an array of structs");
}

static void inline_structs(Invocation *invocation, const Value *arguments, ValueList *rows) {
    for (size_t i = 0; !arguments->is_null && i < arguments->nested.count; i++) {
        Value row = arguments->nested.items[i];
        if (row.is_null)
            add_nulls(invocation, rows, column_count(invocation));
        else
            add_values(invocation, rows, row.nested.items, row.nested.count);
    }
}

// The values of a column must be of one type, or bare NULLs.
static const Type *bind_stacked_column(Arena *arena, Call *call, size_t first, size_t width) {
    const Type *type = &type_void;
    for (size_t i = first; i < call->argument_count; i += width) {
        const Type *given = call->arguments[i].given;
        if (type->kind == TYPE_VOID)
            type = given;
        else if (given->kind != TYPE_VOID && !type_equal(given, type))
            signature_refuse_argument(
                arena, call, i,
                string_format(arena, "of type %s, like the rest of its column", type_name(arena, type)));
    }
    for (size_t i = first; i < call->argument_count; i += width)
        call->arguments[i].type = type;
    return type;
}

static void stack(Invocation *invocation, const Value *arguments, ValueList *rows) {
    size_t given = invocation->call->argument_count - 1;
    add_values(invocation, rows, arguments + 1, given);
    add_nulls(invocation, rows, (size_t)arguments[0].integer * column_count(invocation) - given);
}

// The missing values stay those of the row above, and the NULL goes to the column that has the row's number.
static void stack_without_padding(Invocation *invocation, const Value *arguments, ValueList *rows) {
    size_t given = invocation->call->argument_count - 1, width = column_count(invocation);
    size_t height = (size_t)arguments[0].integer;
    add_values(invocation, rows, arguments + 1, given);
    add_values(invocation, rows, arguments + 1 + given - width, height * width - given);
    rows->items[rows->count - width + height - 1] = value_null();
}

static void bind_stack(Arena *arena, Call *call) {
    const Value *height = call->arguments[0].constant;
    if (height->is_null || height->integer < 1)
        signature_refuse_argument(arena, call, 0, "1 or more");
    size_t row_count = (size_t)height->integer, width = (call->argument_count - 1 + row_count - 1) / row_count;
    function_check_result_size(call, row_count, width * sizeof(Value));
    FieldList columns = {0};
    for (size_t column = 0; column < width; column++)
        add_numbered_column(arena, &columns, bind_stacked_column(arena, call, 1 + column, width));
    call->type = type_struct(arena, columns);
    // With more rows than columns, the older versions crash. The last value of a square is NULL either way.
    size_t missing = row_count * width - (call->argument_count - 1);
    bool matters = missing > 0 && row_count <= width && (missing > 1 || row_count < width);
    call->garbles_last_row = matters && !call_behaves(call, BEHAVIOUR_STACK_PADS_WITH_NULLS);
    if (call->garbles_last_row)
        call->table = stack_without_padding;
}

static void bind_replicate_rows(Arena *arena, Call *call) {
    if (call->arguments[0].given->kind != TYPE_BIGINT)
        signature_refuse_argument(arena, call, 0, "a bigint, such as 2L");
    FieldList columns = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        add_numbered_column(arena, &columns, call->arguments[i].type);
    call->type = type_struct(arena, columns);
}

static void replicate_rows(Invocation *invocation, const Value *arguments, ValueList *rows) {
    if (arguments[0].is_null || arguments[0].integer < 1)
        return;
    size_t copies = size_clamp((uint64_t)arguments[0].integer);
    function_check_result_size(invocation->call, copies, column_count(invocation) * sizeof(Value));
    for (size_t i = 0; i < copies; i++)
        add_values(invocation, rows, arguments, column_count(invocation));
}

static const Function functions[] = {
    {"explode", .kind = FUNCTION_TABLE,
     .signature = "array items -> rows of (col)\n"
                  "map entries -> rows of (key, value)",
     .help = "A row for each element or entry. A NULL or empty collection gives no row.",
     .example = "explode(array(7, 8))", .result = "7\n8", .bind = bind_explode, .table = explode},
    {"posexplode", .kind = FUNCTION_TABLE, .signature = "array items -> rows of (pos, val)",
     .help = "A row for each element, with its position from 0.", .example = "posexplode(array('a', 'b'))",
     .result = "0\ta\n1\tb", .bind = bind_posexplode, .table = posexplode},
    {"inline", .kind = FUNCTION_TABLE, .signature = "array structs -> rows of their fields",
     .help = "A row for each struct, with a column for each field.",
     .example = "inline(array(struct(1, 'a'), struct(2, 'b')))", .result = "1\ta\n2\tb", .bind = bind_inline,
     .table = inline_structs},
    {"stack", .kind = FUNCTION_TABLE, .signature = "constant int rows, any value... -> rows of (col0, col1, ...)",
     .help = "Lays the values out in this many rows, from left to right. Hive 4 fills what is left with NULLs.",
     .example = "stack(2, 'a', 1, 'b', 2)", .result = "a\t1\nb\t2", .bind = bind_stack, .table = stack},
    {"replicate_rows", .kind = FUNCTION_TABLE, .signature = "bigint copies, any value... -> rows of (col0, col1, ...)",
     .help = "Repeats a row of all its arguments, the first included.", .example = "replicate_rows(2L, 'a')",
     .result = "2\ta\n2\ta", .bind = bind_replicate_rows, .table = replicate_rows},
};

const FunctionFamily table_functions = {"Table functions", functions, COUNT_OF(functions)};
