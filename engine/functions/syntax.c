// Records for what is written as a call or an operator but has no kernel, because it evaluates its arguments lazily
// or reads the grouping. bind/syntax_form.c builds these.
#include "engine/functions/syntax.h"

#include "engine/functions/family.h"
#include "engine/state/environment.h"

static Value require(Invocation *invocation, const Value *arguments) {
    ErrorCode code = invocation->call->function == &constraint_function ? ERROR_CONSTRAINT : ERROR_CARDINALITY;
    if (arguments[0].is_null || !arguments[0].integer)
        fail_at(invocation->call->span, code, "%.*s", TEXT_ARGS(arguments[1].text));
    return value_boolean(true);
}

#define REQUIREMENT                                              \
    "require", .flags = FUNCTION_SEES_NULLS | FUNCTION_VOLATILE, \
               .signature = "boolean condition, string message -> boolean", .row = require
const Function constraint_function = {REQUIREMENT}, cardinality_function = {REQUIREMENT};

static Value require_days(Invocation *invocation, const Value *days) {
    if (days->is_null)
        behaviour_require(&invocation->call->environment->behaviours, BEHAVIOUR_DATE_PLUS_NULL, invocation->call->span);
    return *days;
}

const Function required_days_function = {"require", .flags = FUNCTION_SEES_NULLS, .signature = "int days -> int",
                                         .row = require_days};

static const Function functions[] = {
    {"and", .kind = FUNCTION_SYNTAX, .op = OPERATOR_AND, .signature = "a and b",
     .help = "False if either side is false; otherwise NULL if either is NULL; otherwise true.",
     .example = "1 > 2 and null", .result = "false"},
    {"or", .kind = FUNCTION_SYNTAX, .op = OPERATOR_OR, .signature = "a or b",
     .help = "True if either side is true; otherwise NULL if either is NULL; otherwise false.",
     .example = "2 > 1 or null", .result = "true"},
    {"if", .kind = FUNCTION_SYNTAX, .op = OPERATOR_IF, .signature = "if(condition, when_true, otherwise)",
     .help = "The second argument where the condition is true, and the third where it is false or NULL.",
     .example = "if(null, 'yes', 'no')", .result = "no"},
    {"when", .kind = FUNCTION_SYNTAX, .op = OPERATOR_WHEN,
     .signature = "case when condition then result [when ...] [else result] end",
     .help = "The result of the first condition that is true. With none, and no ELSE, it is NULL.",
     .example = "case when 1 > 2 then 'big' when 1 > 0 then 'small' end", .result = "small"},
    {"case", .kind = FUNCTION_SYNTAX, .op = OPERATOR_CASE,
     .signature = "case value when candidate then result [when ...] [else result] end",
     .help = "The result of the first candidate that equals the value. NULL equals nothing.",
     .example = "case 2 when 1 then 'one' when 2 then 'two' end", .result = "two"},
    {"coalesce", .kind = FUNCTION_SYNTAX, .op = OPERATOR_COALESCE, .signature = "coalesce(value...)",
     .help = "The first argument that is not NULL.", .example = "coalesce(null, 7, 8)", .result = "7"},
    {"nvl", .kind = FUNCTION_SYNTAX, .op = OPERATOR_NVL, .signature = "nvl(value, fallback)",
     .help = "The value, or the fallback where the value is NULL.", .example = "nvl(null, 0)", .result = "0"},
    {"likeany", .kind = FUNCTION_SYNTAX, .op = OPERATOR_LIKE_ANY, .signature = "text like any (pattern...)",
     .help = "Whether the text is LIKE at least one of the patterns. NULL if any of them is.",
     .example = "'hive' like any ('b%', 'h%')", .result = "true"},
    {"likeall", .kind = FUNCTION_SYNTAX, .op = OPERATOR_LIKE_ALL, .signature = "text like all (pattern...)",
     .help = "Whether the text is LIKE every one of the patterns. NULL if any of them is.",
     .example = "'hive' like all ('h%', '%x')", .result = "false"},
    {"grouping", .kind = FUNCTION_SYNTAX, .op = OPERATOR_GROUPING, .signature = "grouping(key...)",
     .help = "Under ROLLUP, CUBE or GROUPING SETS: 1 where the row totals over the key, else 0. Several keys give a "
             "bit each, the first highest.",
     .example = "grouping(k) from (select 1 as k) t group by k with rollup having k is null", .result = "1"},
};

const FunctionFamily syntax_functions = {"Logic and choices", functions, COUNT_OF(functions)};
