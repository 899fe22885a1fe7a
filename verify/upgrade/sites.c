#include "verify/upgrade/sites.h"

#include "verify/check/constants.h"
#include "verify/check/unknowns.h"
#include "verify/upgrade/rows.h"

// One that came with a span.
typedef struct Question {
    Behaviour behaviour;
    Span span;
} Question;

typedef struct Reader {
    Arena *arena, *scratch; // for the sites, and for the binding
    Statement *statement;
    Span written;
    const BehaviourSet *measured;
    PlanSites sites;
    PlanSite *tried;   // that is being run, or NULL
    TextMap questions; // a set
    TextMap calls;     // by span, to their sites
    SpanList constants;
    const Plan *node; // that is being read
    Span place;       // of the innermost thing around that stands in the script
} Reader;

Span place_within(Span span, Span outer) {
    return span.source && span_holds(outer, span_original(span)) ? span_original(span) : outer;
}

void ignore_refusal(void *context, const Diagnostic *refusal) {
    (void)context, (void)refusal;
}

static Text key_of(const Reader *reader, Span span, const char *role) {
    return text_of(string_format(reader->scratch, "%s:%u:%u:%s", span.source ? span.source->name : "", span.start,
                                 span.end, role));
}

static void note_question(void *context, Behaviour behaviour, Span span) {
    Reader *reader = context;
    reader->sites.asked.has[behaviour] = true;
    if (reader->tried && !span.source)
        reader->tried->asked.has[behaviour] = true;
    else if (span.source)
        text_map_put(reader->scratch, &reader->questions, key_of(reader, span, behaviour_row(behaviour)->name),
                     MAKE(reader->scratch, Question, behaviour, span));
}

static Span place_of(const Reader *reader, Span span) {
    Span place = place_within(span, reader->written);
    return span_holds(place, reader->written) ? reader->place : place;
}

// A WITH query is bound once for each use, so a site may be met again.
static PlanSite *site_at(Reader *reader, Span span, const char *role) {
    TextMapEntry *entry = text_map_entry(reader->arena, &reader->sites.by_key, key_of(reader, span, role));
    if (!entry->value)
        entry->value = MAKE(reader->arena, PlanSite, .place = place_of(reader, span));
    return entry->value;
}

static void add_fact(const Reader *reader, PlanSite *site, const char *subject, const char *value) {
    LIST_PUSH(reader->arena, site->facts, (Fact){subject, string_copy(reader->arena, value)});
}

static bool is_to_be_measured(const Reader *reader, const PlanSite *site, Span span) {
    for (Behaviour i = 0; reader->measured && i < BEHAVIOUR_COUNT; i++)
        if (reader->measured->has[i] &&
            (site->asked.has[i] || text_map_get(&reader->questions, key_of(reader, span, behaviour_row(i)->name))))
            return true;
    return false;
}

// `column` holds the values of a call that is no scalar one, and is otherwise NULL.
static void measure(const Reader *reader, PlanSite *site, const Expr *expr, const Column *column) {
    Arena *arena = reader->scratch;
    ExprList arguments = {0};
    LIST_EACH (argument, expr->arguments)
        LIST_PUSH(arena, arguments, unconverted(*argument));
    const Plan *input = rows_source(arena, reader->node, expr);
    site->is_measured = input && rows_hash(arena, reader->statement, input, arguments, &site->inputs) &&
                        rows_hash(arena, reader->statement, column ? reader->node : input,
                                  EXPRS(column ? expr_column(arena, expr->span, column) : expr), &site->outputs);
}

// A conversion for an insert or a union has the span of its whole clause. The select item says more.
static Span span_of(const Reader *reader, const Expr *expr) {
    const Plan *node = reader->node;
    const Expr *argument = unconverted(expr);
    if (argument == expr || argument->kind != EXPR_COLUMN || node->kind != PLAN_PROJECT ||
        !span_holds(expr->span, node->span))
        return expr->span;
    const Expr *item = rows_definition(node->inputs.items[0], argument->column);
    return item ? item->span : expr->span;
}

static void read_call_or_cast(Reader *reader, const Expr *expr, const Column *column) {
    bool is_call = expr->kind == EXPR_CALL;
    const char *role = is_call ? expr->call->function->name : expr->is_implicit ? "to" : "cast";
    PlanSite *site = site_at(reader, span_of(reader, expr), role);
    site->is_conversion = expr->is_implicit;
    add_fact(reader, site, "its type", type_name(reader->scratch, expr->type));
    reader->tried = site;
    site->is_sampled = samples_try(reader->arena, reader->statement, expr, &site->facts);
    reader->tried = NULL;
    if (is_call)
        text_map_put(reader->scratch, &reader->calls, key_of(reader, expr->call->span, ""), site);
    if (is_to_be_measured(reader, site, expr->span))
        measure(reader, site, expr, column);
}

static void read_constant(Reader *reader, const Expr *expr) {
    PlanSite *site = site_at(reader, expr->span, "constant");
    add_fact(reader, site, "its value", sample_spelling(reader->scratch, expr->type, expr->constant));
    add_fact(reader, site, "its type", type_name(reader->scratch, expr->type));
    LIST_PUSH(reader->scratch, reader->constants, expr->span);
}

static void read_expr(void *context, const Expr *expr) {
    Reader *reader = context;
    Span outer = reader->place;
    reader->place = place_of(reader, expr->span);
    LIST_EACH (argument, expr->arguments)
        read_expr(reader, *argument);
    if (expr->kind == EXPR_CONSTANT)
        read_constant(reader, expr);
    else if (expr->kind == EXPR_CALL || expr->kind == EXPR_CAST)
        read_call_or_cast(reader, expr, NULL);
    else if (expr->kind == EXPR_COLUMN)
        add_fact(reader, site_at(reader, expr->span, "column"), "the column that it names", expr->column->name);
    else
        add_fact(reader, site_at(reader, expr->span, "form"), "its type", type_name(reader->scratch, expr->type));
    reader->place = outer;
}

// The plan may hand a constant over in a column, but the call was bound for that one value.
static void read_call(Reader *reader, const Call *call, ExprList given, const Column *column) {
    ExprList arguments = {0};
    for (size_t i = 0; i < given.count; i++) {
        const Value *constant = i < call->argument_count ? call->arguments[i].constant : NULL;
        const Expr *argument = given.items[i];
        LIST_PUSH(reader->scratch, arguments,
                  constant ? expr_constant(reader->scratch, argument->span, argument->type, *constant) : argument);
    }
    read_call_or_cast(reader, &(Expr){EXPR_CALL, call->type, call->span, arguments, .call = call}, column);
}

static void read_sort_keys(Reader *reader, SortKeyList keys) {
    const Plan *input = reader->node->inputs.items[0];
    LIST_EACH (key, keys) {
        bool may_hold_nulls = type_is_nested(key->expr->type);
        if (!may_hold_nulls && rows_lack_nulls(reader->scratch, input, key->expr))
            continue;
        PlanSite *site = site_at(reader, key->span, "order");
        add_fact(reader, site, "the place of NULLs", key->nulls_first ? "first" : "last");
        site->is_measured = reader->measured != NULL && !may_hold_nulls;
        if (site->is_measured && rows_have_null(reader->scratch, reader->statement, input, key->expr))
            site->outputs = key->nulls_first;
    }
}

static void read_frame(Reader *reader, const WindowPlan *window, const WindowCall *call) {
    const Plan *input = reader->node->inputs.items[0];
    if (call->sums_nulls_to_zero && !rows_lack_nulls(reader->scratch, input, call->arguments.items[0]))
        add_fact(reader, site_at(reader, call->span, "frame"), "the sum of only NULLs", "0");
    if (call->frame.misplaces_nulls && !rows_lack_nulls(reader->scratch, input, window->order.items[0].expr))
        add_fact(reader, site_at(reader, call->span, "frame"), "the frame of a NULL key", "too wide");
}

static void read_operator(Reader *reader, const Plan *plan) {
    reader->tried = site_at(reader, plan->span, "operator");
    rows_run_on_none(reader->scratch, reader->statement, plan);
    reader->tried = NULL;
}

// A sort that is dropped gets the warning `dropped-order`, and only where its order is needed.
static const Plan *as_written(Arena *arena, const Plan *plan) {
    if (plan->kind != PLAN_SORT || plan->sort.dropped.count == 0)
        return plan;
    Plan *sort = plan_copy(arena, plan);
    sort->sort.keys = plan->sort.dropped;
    return sort;
}

static void read_plan(Reader *reader, const Plan *plan) {
    plan = as_written(reader->scratch, plan);
    Span outer = reader->place;
    reader->place = place_of(reader, plan->span);
    LIST_EACH (input, plan->inputs)
        read_plan(reader, *input);
    reader->node = plan;
    plan_visit_exprs(plan, read_expr, reader);
    switch (plan->kind) {
    case PLAN_AGGREGATE:
        LIST_EACH (call, plan->aggregate.calls)
            read_call(reader, call->call, call->arguments, call->column);
        read_operator(reader, plan);
        break;
    case PLAN_WINDOW:
        LIST_EACH (call, plan->window.calls) {
            read_call(reader, call->call, call->arguments, call->column);
            read_frame(reader, &plan->window, call);
        }
        read_sort_keys(reader, plan->window.order);
        read_operator(reader, plan);
        break;
    case PLAN_GENERATE:
        read_call(reader, plan->generate.call, plan->generate.arguments, plan->generate.made.items[0]);
        break;
    case PLAN_SORT: read_sort_keys(reader, plan->sort.keys); break;
    case PLAN_JOIN:
    case PLAN_SET: read_operator(reader, plan); break;
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_LIMIT:
    case PLAN_TRANSFORM:
    case PLAN_NAMED: break;
    }
    reader->place = outer;
}

// How a format is read is asked as a file is opened. The plan is rewritten, so its scans read only what they must.
static void read_scans(Reader *reader, const Plan *plan) {
    LIST_EACH (input, plan->inputs)
        read_scans(reader, *input);
    if (plan->kind != PLAN_SCAN)
        return;
    reader->tried = site_at(reader, plan->span, "scan");
    rows_read_first(reader->scratch, reader->statement, plan);
    reader->tried = NULL;
}

static void read_whole_plan(Reader *reader, const Plan *plan) {
    read_plan(reader, plan);
    const Plan *rewritten = rows_rewrite(reader->scratch, reader->statement, plan);
    if (rewritten)
        read_scans(reader, rewritten);
}

static void read_printed_types(Reader *reader, const BoundStatement *bound) {
    ColumnList columns = bound->query->columns;
    for (size_t i = 0; i < columns.count; i++) {
        const Type *type = bound->printed_types ? bound->printed_types[i] : columns.items[i]->type;
        const Expr *expr = rows_definition(bound->query, columns.items[i]);
        if (expr && (expr->kind == EXPR_CONSTANT || expr->kind == EXPR_COLUMN) && type->kind == TYPE_DECIMAL)
            add_fact(reader, site_at(reader, expr->span, "printed"), "the number of decimals that it prints",
                     string_format(reader->scratch, "%d", type->scale));
    }
}

// A call that is in no plan was worked out to a constant, which speaks for itself, or is written twice, as in a select
// list and its GROUP BY.
static bool is_accounted_for(const Reader *reader, const Question *question) {
    LIST_EACH (constant, reader->constants)
        if (span_holds(*constant, question->span))
            return true;
    LIST_EACH (call, reader->calls.entries)
        if (((const PlanSite *)call->value)->asked.has[question->behaviour])
            return true;
    return false;
}

static void give_questions_to_sites(Reader *reader) {
    LIST_EACH (entry, reader->questions.entries) {
        const Question *question = entry->value;
        PlanSite *site = text_map_get(&reader->calls, key_of(reader, question->span, ""));
        if (site)
            site->asked.has[question->behaviour] = true;
    }
    LIST_EACH (entry, reader->questions.entries) {
        const Question *question = entry->value;
        if (!is_accounted_for(reader, question))
            site_at(reader, question->span, "question")->asked.has[question->behaviour] = true;
    }
}

static void read_statement(void *context) {
    Reader *reader = context;
    reader->statement = statement_prepare(reader->scratch, statement_connection(reader->statement), reader->written);
    const AstStatement *ast = statement_syntax(reader->statement);
    if (!ast)
        return;
    StatementParts parts = statement_parts(reader->scratch, ast);
    Amendment amendment = {reader->scratch, &(Unknowns){.is_quiet = true}, .statement = reader->statement};
    unknowns_amend_calls(&amendment, &parts);
    reader->sites.has_unknowns = amendment.has_unknowns;
    const BoundStatement *bound = statement_bind(reader->statement);
    if (bound->query) {
        read_whole_plan(reader, bound->query);
        read_printed_types(reader, bound);
    }
    LIST_EACH (write, bound->writes)
        read_whole_plan(reader, write->plan);
    give_questions_to_sites(reader);
    reader->sites.is_bound = true;
}

PlanSites sites_read(Arena *arena, Statement *statement, Behaviours behaviours, const BehaviourSet *measured) {
    Connection *connection = statement_connection(statement);
    Span written = statement_span(statement);
    Reader reader = {arena, arena_new(arena, NULL), statement, written, measured, .place = written};
    Behaviours *in_force = connection_behaviours(connection), before = *in_force;
    behaviours.watch = &(BehaviourWatch){&reader, note_question, ignore_refusal};
    *in_force = behaviours;
    Diagnostic failure;
    attempt_quietly(connection, read_statement, &reader, &failure);
    *in_force = before;
    arena_free(reader.scratch);
    return reader.sites;
}
