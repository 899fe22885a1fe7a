// Searching, sorting and combining arrays.
#include <stdlib.h>

#include "engine/functions/kernel.h"
#include "engine/functions/map_order.h"
#include "values/coercion.h"
#include "values/decimal.h"
#include "values/value_set.h"
#include "values/value_text.h"

static const Type *element_type(const Call *call) {
    return call->arguments[0].type->element;
}

// Searching

static _Noreturn void refuse_element(Arena *arena, const Call *call) {
    const char *name = type_name(arena, element_type(call));
    signature_refuse_argument(arena, call, 1, string_format(arena, "of type %s, like the elements", name));
}

static void bind_contains(Arena *arena, Call *call) {
    if (!type_equal(call->arguments[1].given, element_type(call)))
        refuse_element(arena, call);
    call_refuse_maps(arena, call, 1, element_type(call));
    call->prepared = value_set_of_constant(arena, call->arguments[0].constant, element_type(call), 1);
}

// The functions of Hive 4 also take a bare NULL, and one kind of text for another.
static void bind_element(Arena *arena, Call *call) {
    const Type *given = call->arguments[1].given, *element = element_type(call);
    bool is_alike = given->kind == element->kind || (type_is_string(given) && type_is_string(element));
    if (given->kind != TYPE_VOID && !(is_alike && coercion_is_implicit(given, element)))
        refuse_element(arena, call);
    call->arguments[1].type = element;
}

static Value array_position(Invocation *invocation, const Value *arguments) {
    Nested array = arguments[0].nested;
    for (size_t i = 0; i < array.count; i++)
        if (value_compare(element_type(invocation->call), array.items[i], arguments[1]) == 0)
            return value_integer((int64_t)i + 1);
    return value_integer(0);
}

static Value array_contains(Invocation *invocation, const Value *arguments) {
    const ValueSet *constants = invocation->call->prepared;
    if (arguments[0].is_null || arguments[1].is_null)
        return value_boolean(false);
    return value_boolean(constants ? value_set_has(constants, element_type(invocation->call), arguments[1])
                                   : array_position(invocation, arguments).integer != 0);
}

static void bind_extreme(Arena *arena, Call *call) {
    call->type = element_type(call);
    call_refuse_maps(arena, call, 0, call->type);
}

static Value extreme(const Type *type, Nested array, int direction) {
    Value best = value_null();
    for (size_t i = 0; i < array.count; i++)
        if (!array.items[i].is_null && (best.is_null || value_compare(type, array.items[i], best) * direction > 0))
            best = array.items[i];
    return best;
}

static Value array_min(Invocation *invocation, const Value *arguments) {
    return extreme(invocation->call->type, arguments->nested, -1);
}

static Value array_max(Invocation *invocation, const Value *arguments) {
    return extreme(invocation->call->type, arguments->nested, 1);
}

// Sorting

typedef struct Ordering {
    const Type *element;
    LIST(size_t) fields; // none: the whole element
    bool is_descending;
} Ordering;

static int compare_elements(const Ordering *ordering, Value a, Value b) {
    if (ordering->fields.count == 0 || a.is_null || b.is_null)
        return value_compare(ordering->element, a, b);
    LIST_EACH (field, ordering->fields) {
        const Type *type = ordering->element->fields.items[*field].type;
        int order = value_compare(type, a.nested.items[*field], b.nested.items[*field]);
        if (order != 0)
            return order;
    }
    return 0;
}

// Ties keep their places, which makes the sort stable.
static int compare_places(const void *left, const void *right, void *context) {
    const Ordering *ordering = context;
    const Value *a = *(const Value *const *)left, *b = *(const Value *const *)right;
    int order = ordering->is_descending ? compare_elements(ordering, *b, *a) : compare_elements(ordering, *a, *b);
    return order != 0 ? order : (a > b) - (a < b);
}

static Value sort_array(Invocation *invocation, const Value *arguments) {
    Nested array = arguments->nested;
    if (array.count < 2)
        return map_order_of_copy(invocation->call, invocation->arena, *arguments);
    const Value **places = (const Value **)arena_alloc(invocation->arena, array.count * sizeof *places);
    for (size_t i = 0; i < array.count; i++)
        places[i] = &array.items[i];
    qsort_r((void *)places, array.count, sizeof *places, compare_places, (void *)invocation->call->prepared);
    Value *sorted = arena_alloc(invocation->arena, array.count * sizeof *sorted);
    for (size_t i = 0; i < array.count; i++)
        sorted[i] = *places[i];
    return map_order_of_copy(invocation->call, invocation->arena, value_nested(sorted, array.count));
}

static void bind_sort_array(Arena *arena, Call *call) {
    call->prepared = MAKE(arena, Ordering, .element = element_type(call));
}

static size_t named_field(Arena *arena, const Call *call, size_t index) {
    const Value *name = call->arguments[index].constant;
    FieldList fields = element_type(call)->fields;
    for (size_t i = 0; !name->is_null && i < fields.count; i++)
        if (text_equal_folded(name->text, text_of(fields.items[i].name)))
            return i;
    signature_refuse_argument(arena, call, index,
                              string_format(arena, "a field of %s", type_name(arena, element_type(call))));
}

static bool is_word(const Value *value, Text word) {
    return !value->is_null && text_equal_folded(text_trim(value->text), word);
}

static void bind_sort_array_by(Arena *arena, Call *call) {
    if (element_type(call)->kind != TYPE_STRUCT)
        signature_refuse_argument(arena, call, 0, "an array of structs");
    Ordering *ordering = MAKE(arena, Ordering, .element = element_type(call));
    size_t end = call->argument_count;
    const Value *last = call->arguments[end - 1].constant;
    if (end > 2 && (is_word(last, TEXT("asc")) || is_word(last, TEXT("desc")))) {
        ordering->is_descending = is_word(last, TEXT("desc"));
        end--;
    }
    for (size_t i = 1; i < end; i++)
        LIST_PUSH(arena, ordering->fields, named_field(arena, call, i));
    call->prepared = ordering;
}

// Combining

static void bind_two_arrays(Arena *arena, Call *call) {
    const Type *a = element_type(call), *b = call->arguments[1].type->element;
    const Type *common =
        a->kind == b->kind ? coercion_for_branches(arena, a, b, &call->environment->behaviours, call->span) : NULL;
    if (!common)
        signature_refuse_argument(arena, call, 1, string_format(arena, "an array of %s", type_name(arena, a)));
    call->type = type_array(arena, common);
    call_convert_arguments(call, call->type);
}

static ValueSet with_elements(Invocation *invocation, ValueSet set, Nested array) {
    for (size_t i = 0; i < array.count; i++)
        value_set_add(invocation->arena, &set, element_type(invocation->call), array.items[i]);
    return set;
}

static Value array_union(Invocation *invocation, const Value *arguments) {
    ValueSet set = {0};
    for (size_t i = 0; i < invocation->call->argument_count; i++)
        set = with_elements(invocation, set, arguments[i].nested);
    return value_nested(set.items, set.count);
}

// The distinct elements of the first array that are, or are not, in the second.
static Value sift(Invocation *invocation, const Value *arguments, bool keeps_shared) {
    ValueSet first = with_elements(invocation, (ValueSet){0}, arguments[0].nested);
    ValueSet second = with_elements(invocation, (ValueSet){0}, arguments[1].nested);
    size_t kept = 0;
    for (size_t i = 0; i < first.count; i++)
        if (value_set_has(&second, element_type(invocation->call), first.items[i]) == keeps_shared)
            first.items[kept++] = first.items[i];
    return value_nested(first.items, kept);
}

static Value array_intersect(Invocation *invocation, const Value *arguments) {
    return sift(invocation, arguments, true);
}

static Value array_except(Invocation *invocation, const Value *arguments) {
    return sift(invocation, arguments, false);
}

static Value without(Invocation *invocation, Nested array, Value unwanted) {
    Value *items = arena_alloc(invocation->arena, array.count * sizeof *items);
    size_t kept = 0;
    for (size_t i = 0; i < array.count; i++)
        if (value_compare(element_type(invocation->call), array.items[i], unwanted) != 0)
            items[kept++] = array.items[i];
    return value_nested(items, kept);
}

static Value array_remove(Invocation *invocation, const Value *arguments) {
    return without(invocation, arguments[0].nested, arguments[1]);
}

static Value array_compact(Invocation *invocation, const Value *arguments) {
    return without(invocation, arguments[0].nested, value_null());
}

static Value array_append(Invocation *invocation, const Value *arguments) {
    Nested array = arguments[0].nested;
    if (arguments[0].is_null || array.count == 0)
        return arguments[0];
    Value *items = arena_alloc(invocation->arena, (array.count + 1) * sizeof *items);
    memcpy(items, array.items, array.count * sizeof *items);
    items[array.count] = arguments[1];
    return value_nested(items, array.count + 1);
}

static Value array_slice(Invocation *invocation, const Value *arguments) {
    Nested array = arguments[0].nested;
    int64_t start = arguments[1].integer, length = arguments[2].integer;
    if (array.count == 0 || start + length > (int64_t)array.count)
        return value_nested(NULL, 0);
    if (start < 0 || length < 0)
        fail_at(invocation->call->span, ERROR_ARGUMENT_VALUE, "array_slice needs a start and a length of zero or more");
    return value_nested(array.items + start, (size_t)length);
}

static Value array_join(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    if (arguments[0].is_null || arguments[1].is_null || arguments[0].nested.count == 0)
        return value_null();
    Value for_null = call->argument_count == 3 ? arguments[2] : value_null();
    Buffer out = {.arena = invocation->arena};
    size_t written = 0;
    for (size_t i = 0; i < arguments[0].nested.count; i++) {
        Value item = arguments[0].nested.items[i];
        if (item.is_null && for_null.is_null)
            continue;
        if (written++)
            buffer_add(&out, arguments[1].text);
        if (item.is_null)
            buffer_add(&out, for_null.text);
        else if (element_type(call)->kind == TYPE_DECIMAL)
            decimal_print(&out, decimal_trim(decimal_of(item.wide, element_type(call))));
        else
            value_print(&out, element_type(call), item);
        function_check_result_size(call, out.length, 1);
    }
    return value_text(buffer_text(&out));
}

#define ONE_ARRAY "array items -> type of items"
#define TWO_ARRAYS "array a, array b -> array"

static const Function functions[] = {
    {"array_contains", .flags = FUNCTION_SEES_NULLS, .signature = "array items, any value -> boolean",
     .help = "Whether the array has the value, which must be of exactly the elements' type. Never NULL.",
     .example = "array_contains(array(1, 2), 2)", .result = "true", .bind = bind_contains, .row = array_contains},
    {"array_position", .signature = "array items, any value -> int",
     .help = "Where the value first stands, counted from 1, or 0 if nowhere.",
     .example = "array_position(array(7, 8), 8)", .result = "2", .bind = bind_element, .row = array_position},
    {"array_min", .signature = "array items -> its element", .help = "The least element that is not NULL.",
     .example = "array_min(array(3, null, 1))", .result = "1", .bind = bind_extreme, .row = array_min},
    {"array_max", .signature = "array items -> its element", .help = "The greatest element that is not NULL.",
     .example = "array_max(array(3, null, 1))", .result = "3", .bind = bind_extreme, .row = array_max},
    {"sort_array", .signature = ONE_ARRAY, .help = "The elements in ascending order, NULLs first.",
     .example = "sort_array(array(3, null, 1))", .result = "[null,1,3]", .bind = bind_sort_array, .row = sort_array},
    {"sort_array_by", .signature = "array structs, constant text field... -> type of structs",
     .help = "Sorts structs by the named fields. A last 'ASC' or 'DESC' sets the direction for them all.",
     .example = "sort_array_by(array(struct(1), struct(2)), 'col1', 'DESC')", .result = "[{\"col1\":2},{\"col1\":1}]",
     .bind = bind_sort_array_by, .row = sort_array},
    {"array_distinct", .signature = ONE_ARRAY, .help = "The elements without repeats.",
     .example = "array_distinct(array(2, 1, 2))", .result = "[2,1]", .row = array_union},
    {"array_union", .signature = TWO_ARRAYS, .help = "The elements of a and then of b, without repeats.",
     .example = "array_union(array(1, 2), array(2, 3))", .result = "[1,2,3]", .bind = bind_two_arrays,
     .row = array_union},
    {"array_intersect", .signature = TWO_ARRAYS, .help = "The elements of a that are in b, without repeats.",
     .example = "array_intersect(array(1, 2), array(2, 3))", .result = "[2]", .bind = bind_two_arrays,
     .row = array_intersect},
    {"array_except", .signature = TWO_ARRAYS, .help = "The elements of a that are not in b, without repeats.",
     .example = "array_except(array(1, 2), array(2, 3))", .result = "[1]", .bind = bind_two_arrays,
     .row = array_except},
    {"array_remove", .signature = "array items, any value -> type of items",
     .help = "The elements that differ from the value.", .example = "array_remove(array(1, 2, 1), 1)", .result = "[2]",
     .bind = bind_element, .row = array_remove},
    {"array_compact", .signature = ONE_ARRAY, .help = "The elements that are not NULL.",
     .example = "array_compact(array(1, null))", .result = "[1]", .row = array_compact},
    {"array_append", .flags = FUNCTION_SEES_NULLS, .signature = "array items, any value -> type of items",
     .help = "The array with the value at its end. As in Hive, an empty array stays empty.",
     .example = "array_append(array(1), 2)", .result = "[1,2]", .bind = bind_element, .row = array_append},
    {"array_slice", .signature = "array items, int start, int length -> type of items",
     .help = "This many elements from start, counted from 0. It is empty if there are not that many.",
     .example = "array_slice(array(1, 2, 3), 1, 2)", .result = "[2,3]", .row = array_slice},
    {"array_join", .flags = FUNCTION_SEES_NULLS,
     .signature = "array items, string separator, [string for_null] -> string",
     .help = "The elements as one string. NULLs are left out, unless for_null stands in for them.",
     .example = "array_join(array(1, null, 3), '-')", .result = "1-3", .row = array_join},
};

const FunctionFamily collection_of_array_functions = {"Arrays", functions, COUNT_OF(functions)};
