#include "engine/bind/transform.h"

#include "engine/bind/calcite.h"
#include "engine/bind/write/storage_clauses.h"

const Plan *bind_transform(Binder *binder, const AstTransform *ast, const Plan *input, ExprList arguments) {
    calcite_hinder(binder, BEHAVIOUR_CALCITE_WITH_ANY_FORM);
    static const Field default_fields[] = {{"key", .type = &type_string}, {"value", .type = &type_string}};
    Arena *arena = binder->arena;
    Plan *plan = plan_new(arena, PLAN_TRANSFORM, ast->span, input);
    plan->transform = (TransformPlan){.command = ast->command,
                                      .arguments = arguments,
                                      .last_takes_rest = ast->columns.count == 0,
                                      .sent = bind_storage(arena, &ast->input_format, NULL),
                                      .received = bind_storage(arena, &ast->output_format, NULL)};
    const Field *fields = ast->columns.count ? ast->columns.items : default_fields;
    size_t count = ast->columns.count ? ast->columns.count : COUNT_OF(default_fields);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, plan->transform.made,
                  column_new(arena, string_lower(arena, text_of(fields[i].name)), fields[i].type));
    plan->columns = plan->transform.made;
    return plan;
}
