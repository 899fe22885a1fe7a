// The NULL masks of vector kernels, and the checks that several families make when they bind.
#include "engine/functions/kernel.h"

#include "values/coercion.h"
#include "values/decimal.h"

static bool may_be_null(const Vector *vector) {
    return vector->nulls && (!vector->is_constant || vector->nulls[0]);
}

static void add_nulls(bool *restrict nulls, const Vector *argument, size_t count) {
    if (argument->is_constant) {
        memset(nulls, true, count);
        return;
    }
    for (size_t row = 0; row < count; row++)
        nulls[row] |= argument->nulls[row];
}

Vector kernel_nullable_result(Arena *arena, const Type *type, const Vector *arguments, size_t argument_count,
                              size_t count) {
    Vector result = vector_new(arena, type, count);
    for (size_t i = 0; i < argument_count; i++)
        if (may_be_null(&arguments[i]))
            add_nulls(result.nulls, &arguments[i], count);
    return result;
}

Vector kernel_result(Arena *arena, const Type *type, const Vector *arguments, size_t argument_count, size_t count) {
    bool *shared = NULL;
    for (size_t i = 0; i < argument_count; i++) {
        if (!may_be_null(&arguments[i]))
            continue;
        if (shared || arguments[i].is_constant)
            return kernel_nullable_result(arena, type, arguments, argument_count, count);
        shared = arguments[i].nulls;
    }
    Vector result = vector_new_without_nulls(arena, type, count);
    result.nulls = shared;
    return result;
}

void call_convert_arguments(Call *call, const Type *type) {
    for (size_t i = 0; i < call->argument_count; i++)
        call->arguments[i].type = type;
}

void call_refuse_void(Arena *arena, const Call *call, size_t index) {
    if (call->arguments[index].given->kind == TYPE_VOID)
        signature_refuse_argument(arena, call, index, "a value with a type, such as cast(null as int)");
}

const Type *call_decimal_type(Arena *arena, const Call *call, const Argument *operand) {
    const Type *declared = decimal_type_for(arena, operand->given), *own = operand->literal_digits;
    if (!own || type_equal(own, declared))
        return declared;
    return type_is_integer(operand->given) || !call_behaves(call, BEHAVIOUR_CONSTANT_DECIMALS_KEEP_ZEROS) ? own
                                                                                                          : declared;
}

static bool holds_map(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return holds_map(type->element);
    LIST_EACH (field, type->fields)
        if (holds_map(field->type))
            return true;
    return type->kind == TYPE_MAP;
}

void call_refuse_maps(Arena *arena, const Call *call, size_t index, const Type *type) {
    if (holds_map(type))
        signature_refuse_argument(arena, call, index, "of a type that holds no map");
}

const Type *call_common_type(Arena *arena, const Call *call, size_t first, size_t stride) {
    const Type *common = &type_void;
    for (size_t i = first; i < call->argument_count; i += stride) {
        const Type *given = call->arguments[i].given;
        if (type_equal(common, given))
            continue;
        const Type *wider = coercion_for_branches(arena, common, given, &call->environment->behaviours, call->span);
        if (!wider)
            signature_refuse_argument(arena, call, i,
                                      string_format(arena, "of a type that goes with %s", type_name(arena, common)));
        common = wider;
    }
    return common;
}
