// The window functions. These records only check and type the calls: the window operator works them out.
#include "engine/functions/kernel.h"
#include "values/cast.h"
#include "values/coercion.h"

// Calcite may take a literal such as 2L for an INT, but nothing else.
static void require_int(Arena *arena, const Call *call, size_t index) {
    const Argument *number = &call->arguments[index];
    if (number->given->kind != TYPE_INT && (!number->constant || number->is_folded))
        signature_refuse_argument(arena, call, index, "of type int");
}

static void bind_ntile(Arena *arena, Call *call) {
    require_int(arena, call, 0);
}

// The default takes the type of the value, even where that loses something.
static void bind_neighbour(Arena *arena, Call *call) {
    if (call->argument_count > 1) {
        const Value *offset = call->arguments[1].constant;
        if (offset->is_null || offset->integer < 0)
            signature_refuse_argument(arena, call, 1, "zero or more");
        require_int(arena, call, 1);
    }
    if (call->argument_count < 3)
        return;
    Argument *fallback = &call->arguments[2];
    if (!cast_is_allowed(fallback->given, call->type) && !coercion_is_implicit(fallback->given, call->type))
        signature_refuse_argument(arena, call, 2, string_format(arena, "of type %s", type_name(arena, call->type)));
    fallback->type = call->type;
}

#define NEIGHBOUR "any value, [constant integer offset], [any default] -> type of value"
#define FRAME_END "any value, [constant boolean skip_nulls] -> type of value"

static const Function functions[] = {
    {"row_number", .kind = FUNCTION_WINDOW, .flags = FUNCTION_STREAMS, .signature = "-> int",
     .help = "The row's place in its partition, from 1.",
     .example = "row_number() over (order by x) from (select explode(array(5, 5, 8)) x) t", .result = "1\n2\n3",
     .window = WINDOW_ROW_NUMBER},
    {"rank", .kind = FUNCTION_WINDOW, .flags = FUNCTION_STREAMS, .signature = "-> int",
     .help = "One more than the number of rows that sort before this one: ties share a rank, and leave a gap.",
     .example = "rank() over (order by x) from (select explode(array(5, 5, 8)) x) t", .result = "1\n1\n3",
     .window = WINDOW_RANK},
    {"dense_rank", .kind = FUNCTION_WINDOW, .flags = FUNCTION_STREAMS, .signature = "-> int",
     .help = "Like rank, but ties leave no gap.",
     .example = "dense_rank() over (order by x) from (select explode(array(5, 5, 8)) x) t", .result = "1\n1\n2",
     .window = WINDOW_DENSE_RANK},
    {"percent_rank", .kind = FUNCTION_WINDOW, .signature = "-> double",
     .help = "The rank on a scale from 0 to 1: (rank - 1) / (rows - 1).",
     .example = "percent_rank() over (order by x) from (select explode(array(5, 6, 8)) x) t", .result = "0.0\n0.5\n1.0",
     .window = WINDOW_PERCENT_RANK},
    {"cume_dist", .kind = FUNCTION_WINDOW, .signature = "-> double",
     .help = "The share of the partition that sorts before this row or ties with it.",
     .example = "cume_dist() over (order by x) from (select explode(array(5, 8)) x) t", .result = "0.5\n1.0",
     .window = WINDOW_CUME_DIST},
    {"ntile", .kind = FUNCTION_WINDOW, .signature = "integer buckets -> int",
     .help = "Cuts the partition into buckets of nearly equal size, the larger ones first, and numbers them from 1.",
     .example = "ntile(2) over (order by x) from (select explode(array(5, 6, 8)) x) t", .result = "1\n1\n2",
     .bind = bind_ntile, .window = WINDOW_NTILE},
    {"lag", .kind = FUNCTION_WINDOW, .flags = FUNCTION_STREAMS, .signature = NEIGHBOUR,
     .help = "The value offset rows earlier (1 unless given). The default stands in for a missing row, not for a NULL.",
     .example = "lag(x, 1, 0) over (order by x) from (select explode(array(5, 8)) x) t", .result = "0\n5",
     .bind = bind_neighbour, .window = WINDOW_LAG},
    {"lead", .kind = FUNCTION_WINDOW, .flags = FUNCTION_STREAMS, .signature = NEIGHBOUR,
     .help = "Like lag, but looks at later rows.",
     .example = "lead(x) over (order by x) from (select explode(array(5, 8)) x) t", .result = "8\nNULL",
     .bind = bind_neighbour, .window = WINDOW_LEAD},
    {"first_value", .kind = FUNCTION_WINDOW, .flags = FUNCTION_STREAMS, .signature = FRAME_END,
     .help = "The value in the first row of the frame or, with skip_nulls, the first that is not NULL.",
     .example = "first_value(x) over (order by x) from (select explode(array(5, 8)) x) t", .result = "5\n5",
     .window = WINDOW_FIRST_VALUE},
    {"last_value", .kind = FUNCTION_WINDOW, .flags = FUNCTION_STREAMS, .signature = FRAME_END,
     .help = "Like first_value, from the end of the frame. The default frame ends at the current row and its ties.",
     .example = "last_value(x) over (order by x) from (select explode(array(5, 8)) x) t", .result = "5\n8",
     .window = WINDOW_LAST_VALUE},
};

const FunctionFamily window_functions = {"Window functions", functions, COUNT_OF(functions)};
