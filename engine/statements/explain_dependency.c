#include "common/string_list.h"
#include "engine/exec/exec.h"
#include "engine/optimize/rewrite.h"
#include "engine/statements/explain.h"
#include "engine/statements/subject.h"
#include "values/json.h"

typedef struct InputTable {
    const char *name, *kind;
    StringList parents; // the views that name it
} InputTable;

typedef struct Inputs {
    Arena *arena;
    const StatementRun *run;
    LIST(InputTable) tables;
    TextMap partitions; // a set of names
} Inputs;

static const char *name_of(Arena *arena, const Table *table) {
    return string_format(arena, "%s@%s", table->database, table->name);
}

static void add_table(Inputs *inputs, const char *name, const char *kind, const char *parent) {
    size_t index = 0;
    while (index < inputs->tables.count && !string_equal(inputs->tables.items[index].name, name))
        index++;
    if (index == inputs->tables.count)
        LIST_PUSH(inputs->arena, inputs->tables, (InputTable){name, .kind = kind});
    InputTable *table = &inputs->tables.items[index];
    if (parent && !string_list_has(table->parents, parent))
        LIST_PUSH(inputs->arena, table->parents, parent);
}

static void add_tables(Inputs *inputs, const Plan *plan, const char *view) {
    if (plan->kind == PLAN_SCAN)
        add_table(inputs, name_of(inputs->arena, plan->scan.table),
                  table_type(subject_as_listed(inputs->run, plan->scan.table)), view);
    if (plan->kind == PLAN_VALUES)
        add_table(inputs, "_dummy_database@_dummy_table", "MANAGED_TABLE", view);
    if (plan->kind == PLAN_NAMED && plan->named.view) {
        const char *name = name_of(inputs->arena, plan->named.view);
        add_table(inputs, name, table_type(plan->named.view), view);
        view = name;
    }
    LIST_EACH (input, plan->inputs)
        add_tables(inputs, *input, view);
}

static void add_partitions(Inputs *inputs, const Plan *plan) {
    Arena *arena = inputs->arena;
    LIST_EACH (input, plan->inputs)
        add_partitions(inputs, *input);
    if (plan->kind != PLAN_SCAN || plan->scan.table->partition_columns.count == 0)
        return;
    PartitionList partitions = exec_scanned_partitions(arena, inputs->run->environment, &plan->scan);
    LIST_EACH (partition, partitions) {
        const char *name = string_format(arena, "%s@%s", name_of(arena, plan->scan.table), partition->name);
        text_map_put(arena, &inputs->partitions, text_of(name), name);
    }
}

// Only the rewrites find which partitions are needed.
static void add_inputs(Inputs *inputs, const Plan *plan) {
    Environment rewriting = *inputs->run->environment;
    rewriting.options.skips_rewrites = false;
    add_tables(inputs, plan, NULL);
    add_partitions(inputs, plan_simplify(inputs->arena, &rewriting, plan));
}

static void write_table(Buffer *json, const InputTable *table) {
    buffer_add_string(json, "{\"tablename\":");
    json_write_string(json, text_of(table->name));
    buffer_format(json, ",\"tabletype\":\"%s\"", table->kind);
    if (table->parents.count) {
        buffer_add_string(json, ",\"tableParents\":");
        Buffer parents = {.arena = json->arena};
        LIST_EACH (parent, table->parents)
            buffer_format(&parents, "%s%s", parents.length ? ", " : "[", *parent);
        buffer_add_char(&parents, ']');
        json_write_string(json, buffer_text(&parents));
    }
    buffer_add_char(json, '}');
}

Text explain_dependency(const StatementRun *run) {
    const BoundStatement *bound = run->bound;
    if (!bound->query && bound->writes.count == 0)
        fail(ERROR_UNSUPPORTED, "EXPLAIN DEPENDENCY is supported only for a statement that has a query");
    Inputs inputs = {run->arena, .run = run};
    if (bound->query)
        add_inputs(&inputs, bound->query);
    LIST_EACH (write, bound->writes)
        add_inputs(&inputs, write->plan);
    Buffer json = {.arena = run->arena};
    buffer_add_string(&json, "{\"input_tables\":[");
    LIST_EACH (table, inputs.tables) {
        buffer_add_string(&json, table > inputs.tables.items ? "," : "");
        write_table(&json, table);
    }
    buffer_add_string(&json, "],\"input_partitions\":[");
    LIST_EACH (entry, inputs.partitions.entries) {
        buffer_format(&json, "%s{\"partitionName\":", entry > inputs.partitions.entries.items ? "," : "");
        json_write_string(&json, entry->key);
        buffer_add_char(&json, '}');
    }
    buffer_add_string(&json, "]}");
    return buffer_text(&json);
}
