// All the leaves below a node agree on its levels, so the first leaf decides what comes next, and the others are
// checked against it as their entries are taken.
#include "storage/formats/parquet/nested.h"

#include "storage/formats/columnar/conversion.h"

static bool add_child(Arena *arena, ColumnReading *parent, ColumnReading child) {
    LIST_PUSH(arena, parent->children, child);
    return child.node != NULL;
}

static const ParquetNode *member_node(const ParquetNode *node, const Type *type, size_t member) {
    size_t found = conversion_find_field(node->type->fields, type->fields.items[member].name, member);
    return found < node->children.count ? &node->children.items[found] : NULL;
}

ColumnReading column_reading(Arena *arena, const InputFile *input, const ParquetFooter *footer, const ParquetNode *node,
                             const Type *type) {
    ColumnReading reading = {.type = type};
    if (!node || (node->type->kind == TYPE_VOID && type_is_nested(type)))
        return reading;
    if (type->kind != node->type->kind && (type_is_nested(type) || type_is_nested(node->type)))
        evolution_refuse(arena, input, node->name, node->type, type, NULL);
    bool has_leaf = !type_is_nested(type);
    if (has_leaf)
        reading.leaf = leaf_reading(arena, input, footer, node, type);
    if (type->key)
        has_leaf |= add_child(arena, &reading, column_reading(arena, input, footer, node->children.items, type->key));
    if (type->element)
        has_leaf |=
            add_child(arena, &reading, column_reading(arena, input, footer, &LIST_LAST(node->children), type->element));
    for (size_t i = 0; i < type->fields.count; i++)
        has_leaf |=
            add_child(arena, &reading,
                      column_reading(arena, input, footer, member_node(node, type, i), type->fields.items[i].type));
    reading.node = has_leaf ? node : NULL;
    return reading;
}

typedef struct LeafCursor {
    LeafReader *reader;
    LeafEntries entries;
    size_t next;
} LeafCursor;

// A ColumnReading, with its leaves.
typedef struct Part {
    const ParquetNode *node;
    const Type *type;
    LIST(struct Part) children;
    size_t first_leaf, end_leaf;
} Part;

typedef struct NestedReader {
    ColumnReader column;
    Arena *arena, *scratch;
    const char *path;
    Part root;
    LIST(LeafCursor) leaves;
    ValueList items; // of the lists that are being put together, the innermost last
    size_t rows_left, row_size;
} NestedReader;

static _Noreturn void fail_levels(const NestedReader *self) {
    fail_damaged(self->path, "the levels of %s do not fit together", self->root.node->name);
}

static bool has_entry(LeafCursor *leaf) {
    if (leaf->next == leaf->entries.count) {
        leaf->entries = leaf_reader_entries(leaf->reader);
        leaf->next = 0;
    }
    return leaf->entries.count > 0;
}

// The definition level of the leaf's next entry, which must have this repetition level.
static uint32_t peek(const NestedReader *self, LeafCursor *leaf, uint32_t repetition) {
    if (!has_entry(leaf) || leaf->entries.repetitions[leaf->next] != repetition)
        fail_levels(self);
    return leaf->entries.definitions[leaf->next];
}

// A NULL or an empty list has one entry in each leaf below it.
static void take_empty(const NestedReader *self, const Part *part, uint32_t repetition, uint32_t definition) {
    for (LeafCursor *leaf = self->leaves.items + part->first_leaf; leaf < self->leaves.items + part->end_leaf; leaf++) {
        if (peek(self, leaf, repetition) != definition)
            fail_levels(self);
        leaf->next++;
    }
}

static Value assemble(NestedReader *self, Arena *arena, const Part *part, uint32_t repetition, uint32_t least);

// A few bytes of levels can stand for any number of items.
static Value *new_items(NestedReader *self, Arena *arena, size_t count) {
    self->row_size += count * sizeof(Value);
    conversion_limit_size(self->path, self->root.node->name, self->row_size + self->items.count * sizeof(Value));
    return arena_alloc(arena, count * sizeof(Value));
}

static Value assemble_items(NestedReader *self, Arena *arena, const Part *part, uint32_t repetition) {
    LeafCursor *first = &self->leaves.items[part->first_leaf];
    size_t start = self->items.count;
    do {
        LIST_EACH (child, part->children)
            LIST_PUSH(self->arena, self->items, assemble(self, arena, child, repetition, part->node->definition + 1));
        new_items(self, arena, 0);
        repetition = part->node->repetition;
    } while (has_entry(first) && first->entries.repetitions[first->next] == repetition);
    size_t count = self->items.count - start;
    self->items.count = start;
    Value *items = memcpy(new_items(self, arena, count), self->items.items + start, count * sizeof *items);
    return value_nested(items, part->type->key ? conversion_merge_keys(arena, part->type->key, items, count) : count);
}

// `least` is the definition level at which its parent holds it.
static Value assemble(NestedReader *self, Arena *arena, const Part *part, uint32_t repetition, uint32_t least) {
    if (!part->node)
        return value_null();
    LeafCursor *first = &self->leaves.items[part->first_leaf];
    uint32_t definition = peek(self, first, repetition), own = part->node->definition;
    if (definition < least)
        fail_levels(self);
    if (!type_is_nested(part->type))
        return value_copy(arena, part->type, vector_get(&first->entries.values, first->next++));
    if (definition < own || (definition == own && part->type->kind != TYPE_STRUCT)) {
        take_empty(self, part, repetition, definition);
        return definition < own ? value_null() : value_nested(new_items(self, arena, 0), 0);
    }
    if (part->type->kind != TYPE_STRUCT)
        return assemble_items(self, arena, part, repetition);
    Value *members = new_items(self, arena, part->children.count);
    for (size_t i = 0; i < part->children.count; i++)
        members[i] = assemble(self, arena, &part->children.items[i], repetition, own);
    return value_nested(members, part->children.count);
}

static Value read_row(NestedReader *self, Arena *arena) {
    self->row_size = 0;
    Value row = assemble(self, arena, &self->root, 0, 0);
    if (--self->rows_left == 0)
        LIST_EACH (leaf, self->leaves)
            if (has_entry(leaf))
                fail_levels(self);
    return row;
}

static void skip_rows(ColumnReader *column, size_t count) {
    NestedReader *self = (NestedReader *)column;
    for (size_t row = 0; row < count; row++) {
        read_row(self, self->scratch);
        arena_reset(self->scratch);
    }
}

static Vector read_column(ColumnReader *column, Arena *arena, size_t count, const Selection *selection) {
    NestedReader *self = (NestedReader *)column;
    size_t wanted = selection ? selection->count : count, next = 0;
    Vector vector = vector_new(arena, self->root.type, wanted);
    for (size_t i = 0; i < wanted; i++, next++) {
        size_t row = selection ? selection->rows[i] : i;
        skip_rows(column, row - next);
        next = row;
        vector_set(&vector, i, read_row(self, arena));
    }
    skip_rows(column, count - next);
    return vector;
}

static Part open_part(NestedReader *self, const OpenFile *file, const ParquetFooter *footer, size_t group,
                      const ColumnReading *reading) {
    Part part = {reading->node, reading->type, .first_leaf = self->leaves.count};
    if (reading->leaf.node)
        LIST_PUSH(self->arena, self->leaves,
                  (LeafCursor){.reader = leaf_reader_open(self->arena, file, footer, group, &reading->leaf)});
    LIST_EACH (child, reading->children)
        LIST_PUSH(self->arena, part.children, open_part(self, file, footer, group, child));
    part.end_leaf = self->leaves.count;
    return part;
}

ColumnReader *nested_reader_open(Arena *arena, const OpenFile *file, const ParquetFooter *footer, size_t group,
                                 const ColumnReading *reading) {
    NestedReader *self = MAKE(arena, NestedReader, {.read = read_column, .skip = skip_rows}, arena,
                              arena_new(arena, NULL), footer->path, .rows_left = footer->groups.items[group].row_count);
    self->root = open_part(self, file, footer, group, reading);
    return &self->column;
}
