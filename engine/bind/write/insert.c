#include "engine/bind/write/insert.h"

#include "engine/bind/bind.h"
#include "engine/bind/expr/literal.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/query.h"
#include "engine/bind/write/target.h"
#include "storage/write/partition_spellings.h"
#include "values/cast.h"

const char *bind_partition_value(Arena *arena, const Environment *environment, const Field *column,
                                 const AstExpr *value) {
    const Expr *given = bind_row_expr(arena, environment, value, (ColumnList){0});
    if (given->kind != EXPR_CONSTANT)
        fail_at(value->span, ERROR_INVALID, "a partition's value must be a constant");
    if (value->kind == AST_EXPR_CALL && value->call.arguments.count == 0)
        behaviour_require(&environment->behaviours, BEHAVIOUR_COMPUTED_PARTITION_VALUES, value->span);
    if (given->type->kind == TYPE_VOID)
        fail_at(value->span, ERROR_TYPE,
                "a partition's value cannot be NULL" HINT "write '" DEFAULT_PARTITION_NAME "'");
    if (given->constant.is_null ||
        (type_is_string(given->type) && text_equal(given->constant.text, TEXT(DEFAULT_PARTITION_NAME))))
        return DEFAULT_PARTITION_NAME;
    if (given->type->kind == TYPE_BOOLEAN && column->type->kind == TYPE_STRING &&
        !behaves_at(&environment->behaviours, BEHAVIOUR_BOOLEAN_PARTITIONS_IN_CAPITALS, value->span))
        return given->constant.integer ? "true" : "false";
    Value typed = cast_is_allowed(given->type, column->type)
                      ? cast_value(arena, given->constant, given->type, column->type,
                                   column->type->kind == TYPE_DATE ? CAST_RULES(environment) : NULL)
                      : value_null();
    if (typed.is_null)
        fail_at(value->span, ERROR_TYPE, "this is no value for the partition column %s, which is %s", column->name,
                type_name(arena, column->type));
    Buffer text = {.arena = arena};
    partition_value_print(&text, column->type, typed);
    if (text.length == 0)
        fail_at(value->span, ERROR_INVALID,
                "the partition column %s is given an empty value" HINT "is a variable empty?", column->name);
    if (memchr(text.data, '\0', text.length))
        fail_at(value->span, ERROR_INVALID, "a partition's value cannot hold a NUL character");
    return buffer_string(&text);
}

// The clause's part for each of the table's partition columns, in their order.
static const AstPartitionValue **match_partition_columns(Arena *arena, const Target *target, const AstPartition *ast) {
    const Table *table = target->table;
    if (table->partition_columns.count == 0)
        fail_at(ast->span, ERROR_INVALID, "%s has no partitions" HINT "leave PARTITION out", table->name);
    const AstPartitionValue **parts = NEW_ARRAY(arena, const AstPartitionValue *, table->partition_columns.count);
    LIST_EACH (part, ast->values) {
        size_t column = target_column(arena, target, &part->column);
        if (column < table->columns.count)
            fail_at(part->column.span, ERROR_INVALID, "%s is not a partition column of %s", part->column.text,
                    table->name);
        if (parts[column - table->columns.count])
            fail_at(part->column.span, ERROR_INVALID, "the column %s is named twice", part->column.text);
        parts[column - table->columns.count] = part;
    }
    return parts;
}

// With no PARTITION clause, every partition column is dynamic.
static Properties bind_static_partition(Binder *binder, const Target *target, const AstPartition *ast) {
    Properties values = {0};
    if (ast->values.count == 0)
        return values;
    const AstPartitionValue **parts = match_partition_columns(binder->arena, target, ast);
    FieldList columns = target->table->partition_columns;
    for (size_t i = 0; i < columns.count; i++) {
        if (!parts[i])
            fail_at(ast->span, ERROR_INVALID,
                    "PARTITION leaves out the column %s" HINT
                    "give it a value, or name it alone to take its values from the query",
                    columns.items[i].name);
        if (!parts[i]->value)
            continue;
        if (values.count < i)
            fail_at(parts[i]->span, ERROR_INVALID, "%s has a value, but the partition column %s before it has none",
                    columns.items[i].name, columns.items[values.count].name);
        const char *value =
            bind_partition_value(binder->arena, binder->environment, &columns.items[i], parts[i]->value);
        LIST_PUSH(binder->arena, values, (Property){columns.items[i].name, value});
    }
    return values;
}

// The columns that the rows hold: all but the static partition columns.
static IndexList open_columns(Arena *arena, const BoundWrite *write) {
    IndexList columns = {0};
    size_t stored = write->table->columns.count;
    for (size_t i = 0; i < table_width(write->table); i++)
        if (i < stored || i >= stored + write->partition_values.count)
            LIST_PUSH(arena, columns, i);
    return columns;
}

static IndexList listed_columns(const Binder *binder, const Target *target, const BoundWrite *write) {
    AstNameList names = write->target->columns;
    LIST_EACH (name, names) {
        if (properties_get(write->partition_values, name->text))
            fail_at(name->span, ERROR_INVALID, "%s already has a value in PARTITION", name->text);
        if (!string_equal(name->written, name->text))
            binder_require(binder, BEHAVIOUR_INSERT_COLUMNS_IN_CAPITALS, name->span);
    }
    return target_columns(binder->arena, target, names);
}

static void check_width(const BoundWrite *write, Span span, size_t given, size_t wanted) {
    if (given == wanted)
        return;
    const char *hint = "values go to the columns by position";
    if (write->table->partition_columns.count && !write->has_column_list)
        hint = "partition columns that PARTITION gives no value come last, and the others are left out";
    fail_at(span, ERROR_COLUMN_COUNT, "%s takes %zu columns here, but is given %zu" HINT "%s", write->table->name,
            wanted, given, hint);
}

static const AstExpr *without_minus(const AstExpr *ast) {
    bool is_negative =
        ast->kind == AST_EXPR_CALL && string_equal(ast->call.name.text, "negative") && ast->call.arguments.count == 1;
    return is_negative ? ast->call.arguments.items[0] : ast;
}

static bool is_literal(const AstExpr *ast, AstLiteralKind kind) {
    return ast->kind == AST_EXPR_LITERAL && ast->literal.kind == kind;
}

// NULL if no row has a literal of that kind at this place.
static const AstExpr *find_literal(AstExprRows rows, size_t place, AstLiteralKind kind) {
    LIST_EACH (row, rows)
        if (place < row->count && is_literal(without_minus(row->items[place]), kind))
            return row->items[place];
    return NULL;
}

// The type that Hive gives to the numbers at this place in the rows; NULL if there is anything else among them.
static const Type *shared_number_type(Binder *binder, AstExprRows rows, size_t place) {
    const AstExpr *boolean = find_literal(rows, place, AST_LITERAL_BOOLEAN);
    if (boolean && find_literal(rows, place, AST_LITERAL_NUMBER))
        binder_require(binder, BEHAVIOUR_NUMBERS_BESIDE_BOOLEANS, boolean->span);
    if (boolean && find_literal(rows, place, AST_LITERAL_STRING))
        binder_require(binder, BEHAVIOUR_TEXT_BESIDE_BOOLEANS, boolean->span);
    const Type *type = &type_void;
    LIST_EACH (row, rows) {
        const AstExpr *ast = place < row->count ? without_minus(row->items[place]) : NULL;
        if (!ast || !(is_literal(ast, AST_LITERAL_NUMBER) || is_literal(ast, AST_LITERAL_NULL)))
            return NULL;
        type = typed_branch_type(binder, type, bind_literal(binder, ast));
    }
    bool matters = type_is_numeric(type) && !type_is_integer(type) && rows.count > 1;
    return matters && environment_behaves(binder->environment, BEHAVIOUR_VALUES_SHARE_A_TYPE) ? type : NULL;
}

static const Expr *bind_listed_value(const ExprContext *context, const Target *target, size_t column,
                                     const AstExpr *ast, const Type *shared) {
    Binder *binder = context->binder;
    const AstExpr *magnitude = without_minus(ast);
    bool is_number = is_literal(magnitude, AST_LITERAL_NUMBER) && magnitude->literal.suffix == AST_SUFFIX_NONE;
    if (!is_number && !is_literal(magnitude, AST_LITERAL_STRING) && !is_literal(ast, AST_LITERAL_BOOLEAN) &&
        !is_literal(ast, AST_LITERAL_NULL))
        binder_require(binder, BEHAVIOUR_EXPRESSIONS_IN_VALUES, ast->span);
    if (shared)
        return target_convert(binder, target, column, typed_conversion(binder, bind_expr(context, ast), shared));
    if (!(is_number || is_literal(ast, AST_LITERAL_BOOLEAN)) ||
        !environment_behaves(binder->environment, BEHAVIOUR_VALUES_KEEP_NUMBERS_AS_TEXT))
        return target_bind_value(context, target, column, ast);
    const char *text = text_equal(magnitude->literal.text, TEXT("true")) ? "TRUE" : "";
    if (is_number)
        text = string_format(binder->arena, "%s%s", magnitude == ast ? "" : "-", magnitude->literal.text.data);
    return target_convert(binder, target, column, typed_string(binder, ast->span, text));
}

// Text for a dynamic partition stays text in VALUES, as it would in a query.
static const Target *with_text_partitions(Arena *arena, const Target *target, AstExprRows rows, IndexList columns) {
    Table *table = arena_copy(arena, target->table, sizeof *table);
    Field *fields = arena_copy(arena, table->partition_columns.items, table->partition_columns.count * sizeof(Field));
    table->partition_columns.items = fields;
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i] >= table->columns.count && find_literal(rows, i, AST_LITERAL_STRING))
            fields[columns.items[i] - table->columns.count].type = &type_string;
    return MAKE(arena, Target, .table = table, .span = target->span, .indexes = target->indexes);
}

// Each value is cast to its column, so the rows need not agree on a type.
static const Plan *bind_inserted_values(Binder *binder, const Target *target, const BoundWrite *write,
                                        IndexList columns) {
    Arena *arena = binder->arena;
    const AstQuery *ast = write->target->query;
    target = with_text_partitions(arena, target, ast->rows, columns);
    ExprContext context = {.binder = binder, .clause = "VALUES", .scope = NEW(arena, Scope)};
    Plan *plan = plan_new(arena, PLAN_VALUES, ast->span, NULL);
    const Type **shared = NEW_ARRAY(arena, const Type *, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        shared[i] = shared_number_type(binder, ast->rows, i);
    LIST_EACH (row, ast->rows) {
        Span span = span_join(row->items[0]->span, LIST_LAST(*row)->span);
        if (row > ast->rows.items && row->count < columns.count)
            binder_require(binder, BEHAVIOUR_SHORT_ROWS_IN_VALUES, span);
        else
            check_width(write, span, row->count, columns.count);
        ExprList values = {0};
        for (size_t i = 0; i < columns.count; i++)
            LIST_PUSH(arena, values,
                      i < row->count ? bind_listed_value(&context, target, columns.items[i], row->items[i], shared[i])
                                     : typed_null(binder, span, table_field(target->table, columns.items[i])->type));
        LIST_PUSH(arena, plan->values.rows, values);
    }
    LIST_EACH (column, columns) {
        const Field *field = table_field(target->table, *column);
        LIST_PUSH(arena, plan->values.made, column_new(arena, field->name, field->type));
    }
    plan->columns = plan->values.made;
    return plan;
}

static bool is_bare_values(const AstQuery *query) {
    return query->kind == AST_QUERY_VALUES && query->ordering.order_by.count == 0 && !query->ordering.limit.span.source;
}

// The writer gives NULL and '' to the default partition, so one that a script has renamed is filled in before that.
static const Expr *name_default_partition(Binder *binder, const Expr *value) {
    const char *name = environment_setting(binder->environment, "hive.exec.default.partition.name");
    if (string_equal(name, DEFAULT_PARTITION_NAME))
        return value;
    Span span = value->span;
    if (value->type->kind != TYPE_STRING)
        fail_at(span, ERROR_UNSUPPORTED,
                "skep honours hive.exec.default.partition.name only for STRING partition columns" HINT
                "leave that SET out");
    const Expr *is_given = typed_call(binder, span, "<>", EXPRS(value, typed_string(binder, span, "")));
    return typed_case(binder, span, EXPRS(is_given, value, typed_string(binder, span, name)));
}

// Whether a dynamic partition is named by the value as it is, where a cast could give another name.
static bool is_named_as_given(const Binder *binder, const Field *column, const Expr *value) {
    const Type *from = value->type, *to = column->type;
    bool are_alike = type_equal(from, to) || (type_is_integer(from) && type_is_integer(to)) ||
                     (to->kind == TYPE_STRING && from->kind != TYPE_BOOLEAN && from->kind != TYPE_CHAR);
    return !are_alike && from->kind != TYPE_VOID && !type_is_nested(from) &&
           !behaves_at(&binder->environment->behaviours, BEHAVIOUR_DYNAMIC_PARTITIONS_ARE_CAST, value->span);
}

static const Expr *fit_value(Binder *binder, const Target *target, size_t column, const Expr *value) {
    if (column < target->table->columns.count)
        return value ? target_convert(binder, target, column, value) : target_default(binder, target, column);
    if (!value)
        value = target_default(binder, target, column);
    else if (!is_named_as_given(binder, table_field(target->table, column), value))
        value = target_convert(binder, target, column, value);
    return name_default_partition(binder, value);
}

static const Plan *fit_to_table(Binder *binder, const Target *target, const BoundWrite *write, IndexList given,
                                IndexList open) {
    Arena *arena = binder->arena;
    const Expr **values = NEW_ARRAY(arena, const Expr *, table_width(target->table));
    for (size_t i = 0; i < given.count; i++)
        values[given.items[i]] = expr_column(arena, write->span, write->query->columns.items[i]);
    Plan *project = plan_project(arena, write->span, write->query);
    LIST_EACH (column, open)
        plan_compute(arena, project, table_field(target->table, *column)->name,
                     fit_value(binder, target, *column, values[*column]));
    return target_enforce_constraints(binder, target, project, NULL);
}

BoundWrite bind_insert(Binder *binder, const AstInsertTarget *ast) {
    BoundWrite write = {.kind = ast->is_overwrite ? WRITE_OVERWRITE : WRITE_APPEND,
                        .span = ast->span,
                        .if_not_exists = ast->if_not_exists,
                        .has_column_list = ast->columns.count > 0,
                        .target = ast};
    if (ast->directory) {
        write.kind = WRITE_DIRECTORY;
        write.plan = write.query = bind_query(binder, ast->query);
        return write;
    }
    Target target = target_find(binder, &ast->table, ast->is_rebuild);
    write.table = target.table;
    if (target.table->partition_columns.count > 0 && ast->partition.values.count == 0)
        binder_require(binder, BEHAVIOUR_INSERT_WITHOUT_PARTITION, ast->table.span);
    if (ast->is_overwrite && !ast->is_rebuild && table_is_transactional(target.table))
        binder_require(binder, BEHAVIOUR_OVERWRITE_OF_ACID, ast->table.span);
    write.partition_values = bind_static_partition(binder, &target, &ast->partition);
    IndexList open = open_columns(binder->arena, &write);
    IndexList given = write.has_column_list ? listed_columns(binder, &target, &write) : open;
    write.query = is_bare_values(ast->query) ? bind_inserted_values(binder, &target, &write, given)
                                             : bind_query(binder, ast->query);
    check_width(&write, ast->table.span, write.query->columns.count, given.count);
    write.plan = fit_to_table(binder, &target, &write, given, open);
    return write;
}
