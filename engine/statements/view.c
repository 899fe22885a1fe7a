// Views. A view keeps its query as text, with `*` and the names of tables written out. A materialized view is a managed
// table that also keeps such a text, to be rebuilt from.
#include "engine/optimize/rewrite.h"
#include "engine/statements/ddl.h"
#include "engine/statements/subject.h"
#include "engine/statements/table_parts.h"
#include "engine/statements/write.h"
#include "lexer/lexeme.h"
#include "parser/parser.h"

// A view may read neither itself nor anything that ends with the connection.
static void check_sources(const Plan *plan, const Table *view, Span span) {
    if (plan->kind == PLAN_SCAN && plan->scan.table->is_temporary)
        fail_at(span, ERROR_INVALID, "a view cannot read the temporary table %s", plan->scan.table->name);
    const Table *used = plan->kind == PLAN_NAMED ? plan->named.view : NULL;
    if (used && string_equal(used->database, view->database) && string_equal(used->name, view->name))
        fail_at(span, ERROR_INVALID, "the view %s would read itself", view->name);
    LIST_EACH (input, plan->inputs)
        check_sources(*input, view, span);
}

static FieldList view_columns(const StatementRun *run, const AstCreateView *ast) {
    FieldList fields = fields_respelled(run->arena, plan_fields(run->arena, run->bound->query), false);
    if (ast->columns.count > 0 && ast->columns.count != fields.count)
        fail_at(ast->name.span, ERROR_COLUMN_COUNT, "the view names %zu columns, and its query gives %zu",
                ast->columns.count, fields.count);
    // Hive wants the query's own names to differ, even if the view replaces them.
    parts_check_columns(run, &(Table){.name = ast->name.name.text, .kind = TABLE_VIEW, .columns = fields},
                        ast->name.span);
    for (size_t i = 0; i < ast->columns.count; i++) {
        fields.items[i].name = ast->columns.items[i].name.text;
        fields.items[i].comment = ast->columns.items[i].comment;
    }
    if (ast->partitioned_on.count == fields.count)
        fail_at(ast->name.span, ERROR_INVALID, "a view needs a column that is not in PARTITIONED ON");
    size_t first = fields.count - ast->partitioned_on.count;
    for (size_t i = 0; i < ast->partitioned_on.count; i++) {
        AstName name = ast->partitioned_on.items[i];
        if (subject_column(run, fields, name) != first + i && !ast->is_materialized)
            fail_at(name.span, ERROR_INVALID, "PARTITIONED ON must name the view's last columns, in their order");
    }
    return fields;
}

static bool is_among(AstNameList names, const char *name) {
    LIST_EACH (each, names)
        if (string_equal(each->text, name))
            return true;
    return false;
}

// Moves the columns of PARTITIONED ON last: in the table, in its text, and in the plan that is returned.
static const Plan *partitions_last(const StatementRun *run, AstNameList partitioned_on, Table *view) {
    IndexList order = {0};
    for (size_t i = 0; i < view->columns.count; i++)
        if (!is_among(partitioned_on, view->columns.items[i].name))
            LIST_PUSH(run->arena, order, i);
    LIST_EACH (name, partitioned_on)
        LIST_PUSH(run->arena, order, subject_column(run, view->columns, *name));
    const Plan *query = run->bound->query;
    Plan *ordered = plan_project(run->arena, query->span, query);
    FieldList fields = {0};
    Buffer text = {.arena = run->arena};
    LIST_EACH (index, order) {
        LIST_PUSH(run->arena, fields, view->columns.items[*index]);
        LIST_PUSH(run->arena, ordered->columns, query->columns.items[*index]);
        buffer_add_string(&text, text.length ? ", " : "SELECT ");
        lexeme_write_name(&text, LIST_LAST(fields).name);
    }
    buffer_format(&text, " FROM (%s) q", view->view_text);
    view->columns = fields;
    view->view_text = buffer_string(&text);
    return ordered;
}

static void replace_view(const StatementRun *run, const AstCreateView *ast, Table *view) {
    const Table *old = subject_table(run, ast->name);
    if (old->kind != TABLE_VIEW)
        fail_at(ast->name.span, ERROR_INVALID, "%s exists already, and is not a view" HINT "drop it first", old->name);
    Properties changes = view->properties;
    view->properties = old->properties;
    LIST_EACH (property, changes)
        properties_set(run->arena, &view->properties, property->key, property->value);
    catalog_alter_table(run->environment->warehouse, old, view);
}

void view_create(const StatementRun *run, const AstCreateView *ast) {
    Warehouse *warehouse = run->environment->warehouse;
    if (ast->or_replace && ast->if_not_exists)
        fail_at(ast->name.span, ERROR_INVALID, "OR REPLACE and IF NOT EXISTS contradict each other");
    if (ast->query->kind == AST_QUERY_SELECT && !ast->query->select->from)
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_VIEW_WITHOUT_FROM, ast->query->span);
    QualifiedName name = subject_new_name(run, ast->name);
    Table view = {.database = name.database,
                  .name = name.name,
                  .kind = ast->is_materialized ? TABLE_MANAGED : TABLE_VIEW,
                  .columns = view_columns(run, ast),
                  .view_text = run->bound->view_text,
                  .view_original_text = text_to_string(run->arena, span_text(ast->query->span))};
    bool is_new = parts_name_is_free(run, &view, ast->if_not_exists || ast->or_replace, name.span);
    if (!is_new && !ast->or_replace) {
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_VIEW_IF_NOT_EXISTS, name.span);
        return;
    }
    const Plan *rows = ast->is_materialized && ast->partitioned_on.count
                           ? partitions_last(run, ast->partitioned_on, &view)
                           : run->bound->query;
    if (ast->comment)
        properties_set(run->arena, &view.properties, "comment", ast->comment);
    parts_set_properties(run, &view, ast->properties);
    parts_settle(run, &view, name.span);
    check_sources(run->bound->query, &view, ast->query->span);
    if (!is_new || ast->must_exist)
        replace_view(run, ast, &view);
    else if (ast->is_materialized)
        write_new_table(run, catalog_create_table(warehouse, &view), plan_rewrite(run->arena, run->environment, rows));
    else
        catalog_create_table(warehouse, &view);
}

void view_rebuild(const StatementRun *run, const Table *view) {
    const char *label = string_format(run->arena, "<view %s.%s>", view->database, view->name);
    AstInsertTarget target = {
        .is_overwrite = true,
        .is_rebuild = true,
        .table = {.database.text = view->database, .name.text = view->name},
        .query = parse_query(run->arena, source_new(run->arena, label, text_of(view->view_text))),
    };
    AstStatement insert = {.kind = AST_STATEMENT_INSERT, .insert.targets = {.items = &target, .count = 1}};
    StatementRun rebuild = *run;
    rebuild.bound =
        dispatch_optimize(run->arena, run->environment, bind_statement(run->arena, run->environment, &insert));
    write_run(&rebuild);
}
