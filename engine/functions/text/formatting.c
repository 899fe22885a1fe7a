// Numbers and other values as text for people.
#include "engine/functions/text/formatting.h"

#include "engine/functions/family.h"
#include "engine/state/environment.h"

static void bind_format_number(Arena *arena, Call *call) {
    (void)arena;
    const Argument *form = &call->arguments[1];
    if (form->type->kind == TYPE_STRING && !form->constant)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_VARYING_NUMBER_PATTERN, form->span);
}

static const Function functions[] = {
    {"format_number",
     .signature = "number value, integer decimals as int -> string\n"
                  "number value, string pattern as string -> string",
     .help =
         "The number with commas between its thousands and so many decimals, or by a pattern of Java's DecimalFormat "
         "such as `#,##0.00` or `0.0%`. Halves round to even.",
     .example = "format_number(1234567.891, 2)", .result = "1,234,567.89", .bind = bind_format_number,
     .row = format_number_row},
    {"printf", .flags = FUNCTION_SEES_NULLS | FUNCTION_TAKES_FORMAT,
     .signature = "text format, [primitive value...] -> string",
     .help = "Fills in a format as Java's String.format does. `%d` needs an integer, `%f` a fraction, and `%tF` or the "
             "like "
             "milliseconds since 1970. Halves round up.",
     .example = "printf('%s: %06.2f', 'total', 3.14159)", .result = "total: 003.14", .row = printf_row},
};

const FunctionFamily formatting_functions = {"Formatting", functions, COUNT_OF(functions)};
