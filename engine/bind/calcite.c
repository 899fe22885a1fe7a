#include "engine/bind/calcite.h"

bool calcite_is_on(const Environment *environment) {
    return environment_flag(environment, "hive.cbo.enable");
}

void calcite_require(Binder *binder, const char *what, Span span) {
    if (!calcite_is_on(binder->environment) &&
        !environment_behaves(binder->environment, BEHAVIOUR_CALCITE_FORMS_WITHOUT_IT))
        fail_at(span, ERROR_INVALID,
                "Hive needs Calcite for %s, and the script has switched it off" HINT "SET hive.cbo.enable=true", what);
    if (!binder->calcite.needed_at.source)
        binder->calcite.needed_at = span;
}

void calcite_check_select(Binder *binder, const AstSelect *select) {
    if (select->having.expr && !select->group_by.span.source && !select->is_distinct)
        calcite_require(binder, "HAVING without GROUP BY", select->having.span);
    if (select->is_distinct && select->group_by.span.source)
        calcite_require(binder, "SELECT DISTINCT with GROUP BY", select->group_by.span);
    if (select->qualify.expr)
        calcite_require(binder, "QUALIFY", select->qualify.span);
}

void calcite_hinder(Binder *binder, Behaviour feature) {
    if (calcite_plans(binder)) {
        binder->calcite.is_hindered = true;
        binder->calcite.hindrance = feature;
    }
}

void calcite_note_ordering(Binder *binder, const AstOrdering *ast) {
    bool is_cluster_by = ast->distribute_by.count && ast->sort_span.start == ast->distribute_span.start;
    binder->calcite.has_sort_by |= ast->sort_by.count && !is_cluster_by;
    binder->calcite.has_limit |= ast->limit.span.source != NULL;
    if (ast->sort_by.count || ast->distribute_by.count)
        calcite_hinder(binder, BEHAVIOUR_CALCITE_WITH_LATERAL_VIEW);
    if (binder->calcite.has_sort_by && binder->calcite.has_limit)
        calcite_hinder(binder, BEHAVIOUR_CALCITE_WITH_ANY_FORM);
}

bool calcite_plans(const Binder *binder) {
    return calcite_is_on(binder->environment) &&
           (!binder->calcite.is_hindered || environment_behaves(binder->environment, binder->calcite.hindrance));
}

bool calcite_plans_in_all(const Binder *binder) {
    return calcite_is_on(binder->environment) && !binder->calcite.is_hindered;
}

void calcite_check_statement(const Binder *binder) {
    if (binder->calcite.needed_at.source && binder->calcite.is_hindered)
        binder_require(binder, binder->calcite.hindrance, binder->calcite.needed_at);
}
