// The families are constant tables, searched in place: there is nothing to build at start-up.
#include "engine/functions/registry.h"

#include <ctype.h>
#include <stdio.h>

#include "common/invariant.h"
#include "common/string_list.h"
#include "common/word_set.h"
#include "engine/functions/family.h"
#include "engine/state/environment.h"
#include "values/cast.h"

#define FAMILY(name) extern const FunctionFamily name;
#include "engine/functions/families.inc"
#undef FAMILY

static const FunctionFamily *const families[] = {
#define FAMILY(name) &(name),
#include "engine/functions/families.inc"
#undef FAMILY
    NULL,
};

static const FunctionAbsence absences[] = {
    {"it needs a JVM", "reflect2"},
    {"it needs a cluster",
     "buildversion current_authorizer current_groups get_llap_splits get_splits get_sql_schema in_file surrogate_key"},
    {"it works on Hive's sketches and indexes",
     "bloom_filter compute_bit_vector* ds_* ewah_bitmap* in_bloom_filter ndv_compute_bit_vector"},
    {"it works on geometry", "st_*"},
    {"it is what Hive makes of a CAST; write that", "toarray tomap tostruct udfto*"},
    {"it is internal to Hive",
     "$sum0 assert_true_oom bucket_number cardinality_violation datetime_legacy_hybrid_calendar deserialize "
     "enforce_constraint exception_in_vertex* matchpath noop* restrict_information_schema split_map_privs "
     "sq_count_check validate_acid_sort_order windowingtablefunction"},
};

const FunctionAbsence *function_absence(size_t index) {
    return index < COUNT_OF(absences) ? &absences[index] : NULL;
}

const FunctionFamily *function_family(size_t index) {
    return index < COUNT_OF(families) ? families[index] : NULL;
}

static bool is_named(const Function *function, const char *name) {
    return function->name[0] == name[0] && string_equal(function->name, name);
}

static bool has_alias(const Function *function, const char *name) {
    return function->aliases && word_set_has(function->aliases, text_of(name));
}

static inline const Function *find_where(bool (*matches)(const Function *, const char *), const char *name) {
    for (const FunctionFamily *const *family = families; *family; family++)
        for (size_t i = 0; i < (*family)->count; i++)
            if (matches(&(*family)->functions[i], name))
                return &(*family)->functions[i];
    return NULL;
}

const Function *function_find(const char *name) {
    const Function *function = find_where(is_named, name);
    return function ? function : find_where(has_alias, name);
}

// As `RegExpExtract` spells regexp_extract.
static bool is_spelled(const Function *function, const char *words) {
    for (const char *name = function->name; *name; name++)
        if (*name != '_' && *name != tolower((unsigned char)*words++))
            return false;
    return *words == '\0';
}

const Function *function_of_class(const char *java_class) {
#define PACKAGE "org.apache.hadoop.hive.ql.udf."
    static const char *const prefixes[] = {PACKAGE "UDF", PACKAGE "UDAF", PACKAGE "generic.GenericUDF",
                                           PACKAGE "generic.GenericUDAF", PACKAGE "generic.GenericUDTF"};
#undef PACKAGE
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(text_of(java_class), text_of(prefixes[i]))) {
            const char *words = java_class + strlen(prefixes[i]);
            return find_where(is_spelled, string_equal(words, "Average") ? "avg" : words);
        }
    return NULL;
}

static bool fits_name(Text name, Text pattern) {
    return text_ends_with(pattern, TEXT("*")) ? text_starts_with(name, text_slice(pattern, 0, pattern.length - 1))
                                              : text_equal(name, pattern);
}

const char *function_why_absent(const char *name) {
    for (size_t i = 0; i < COUNT_OF(absences); i++)
        for (Text rest = text_of(absences[i].names); rest.data;)
            if (fits_name(text_of(name), text_cut(&rest, ' ')))
                return absences[i].reason;
    return NULL;
}

StringList function_names(Arena *arena) {
    StringList names = {0};
    for (const FunctionFamily *const *family = families; *family; family++)
        for (size_t i = 0; i < (*family)->count; i++) {
            const Function *function = &(*family)->functions[i];
            LIST_PUSH(arena, names, function->name);
            for (Text rest = function->aliases ? text_of(function->aliases) : (Text){0}; rest.data;)
                LIST_PUSH(arena, names, text_to_string(arena, text_cut(&rest, ' ')));
        }
    string_list_sort(names);
    return names;
}

static void convert_constant(Arena *arena, const Environment *environment, Argument *argument) {
    if (!argument->constant || argument->constant->is_null || type_equal(argument->given, argument->type))
        return;
    Value value = cast_value(arena, *argument->constant, argument->given, argument->type, CAST_RULES(environment));
    argument->constant = arena_copy(arena, &value, sizeof value);
}

// The versions differ only on numbers and bare NULLs, among the first few arguments.
static void require_argument_types(const Call *call) {
    static const char commas[] = ",,";
    for (size_t i = 0; i < call->argument_count && i < sizeof commas; i++) {
        const Argument *argument = &call->arguments[i];
        bool is_number = type_is_numeric(argument->given);
        const char *kinds[] = {type_kind_name(argument->given->kind), "number"};
        for (size_t k = 0; k <= is_number && (is_number || argument->given->kind == TYPE_VOID); k++) {
            char word[64];
            snprintf(word, sizeof word, "%s(%.*s%s)", call->function->name, (int)i, commas, kinds[k]);
            behaviour_require_word(&call->environment->behaviours, ROW_ARGUMENTS, text_of(word), argument->span);
        }
    }
}

const Call *function_bind(Arena *arena, const Environment *environment, const Function *function, Span span,
                          Argument *arguments, size_t argument_count) {
    Call *call =
        MAKE(arena, Call, .function = function, .environment = environment, .span = span, .arguments = arguments,
             .argument_count = argument_count, .flags = function->flags, .row = function->row,
             .vector = function->vector, .aggregator = function->aggregator, .table = function->table);
    signature_match(arena, call);
    if (function->op == OPERATOR_NONE)
        require_argument_types(call);
    for (size_t i = 0; i < argument_count; i++)
        convert_constant(arena, environment, &arguments[i]);
    if (function->bind)
        function->bind(arena, call);
    if (!call->type)
        fail_at(span, ERROR_UNSUPPORTED, "%s has no result type for these arguments", function->name);
    for (size_t i = 0; i < argument_count; i++)
        arguments[i].type = type_in_zone(arena, arguments[i].type, environment->zone);
    return call;
}

bool call_behaves(const Call *call, Behaviour behaviour) {
    return behaves_at(&call->environment->behaviours, behaviour, call->span);
}

void function_check_result_size(const Call *call, size_t count, size_t size) {
    if (size && count > LIMIT_VALUE_SIZE / size)
        fail_at(call->span, ERROR_LIMIT, "the result of %s is too large" DETAIL "one value holds at most %d MB",
                call->function->name, LIMIT_VALUE_SIZE >> 20);
}

void function_bind_tuple(Arena *arena, Call *call) {
    FieldList columns = {0};
    for (size_t i = 0; i + 1 < call->argument_count; i++)
        LIST_PUSH(arena, columns, (Field){.name = string_format(arena, "c%zu", i), .type = &type_string});
    call->type = type_struct(arena, columns);
}

// Marks the rows in which some argument is NULL.
static void mark_null_rows(bool *nulls, const Vector *arguments, size_t argument_count, size_t count) {
    for (const Vector *argument = arguments; argument < arguments + argument_count; argument++) {
        if (argument->is_constant && vector_is_null(argument, 0))
            memset(nulls, true, count);
        else if (!argument->is_constant && argument->nulls)
            for (size_t row = 0; row < count; row++)
                nulls[row] |= argument->nulls[row];
    }
}

static Vector invoke_by_row(Invocation *invocation, const Vector *arguments, size_t count) {
    const Call *call = invocation->call;
    size_t width = call->argument_count;
    Vector result = vector_new(invocation->arena, call->type, count);
    if (!(call->flags & FUNCTION_SEES_NULLS))
        mark_null_rows(result.nulls, arguments, width, count);
    Value *values = arena_alloc(invocation->arena, width * sizeof(Value));
    size_t varying = 0; // the arguments from here on are constant, and are read once
    for (size_t i = 0; i < width; i++) {
        if (arguments[i].is_constant)
            values[i] = vector_get(&arguments[i], 0);
        else
            varying = i + 1;
    }
    for (size_t row = 0; row < count; row++) {
        if (result.nulls[row])
            continue;
        for (size_t i = 0; i < varying; i++)
            values[i] = vector_get(&arguments[i], row);
        vector_set(&result, row, call->row(invocation, values));
    }
    if (!memchr(result.nulls, true, count))
        result.nulls = NULL;
    return result;
}

// A nested result shares its arguments' memory, so array(v, v) could double at each step and never meet the memory
// limit.
static void check_shared_size(const Call *call, const Vector *arguments, size_t count) {
    size_t nested_count = 0;
    for (size_t i = 0; i < call->argument_count; i++)
        nested_count += type_is_nested(arguments[i].type);
    for (size_t row = 0; nested_count > 1 && row < count; row++) {
        size_t size = 0;
        for (size_t i = 0; i < call->argument_count; i++) {
            size += value_size(arguments[i].type, vector_get(&arguments[i], row));
            function_check_result_size(call, size, 1);
        }
    }
}

Vector function_invoke(Invocation *invocation, const Vector *arguments, size_t count) {
    const Call *call = invocation->call;
    bool is_constant = count > 0 && !(call->flags & (FUNCTION_VOLATILE | FUNCTION_SEQUENTIAL));
    for (size_t i = 0; i < call->argument_count && is_constant; i++)
        is_constant = arguments[i].is_constant;
    if (call->type->depth > 1)
        check_shared_size(call, arguments, is_constant ? 1 : count);
    VectorKernel *kernel = call->vector ? call->vector : invoke_by_row;
    Vector result = kernel(invocation, arguments, is_constant ? 1 : count);
    INVARIANT(type_equal(result.type, call->type));
    result.is_constant |= is_constant;
    return result;
}
