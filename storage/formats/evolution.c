#include "storage/formats/evolution.h"
#include "values/coercion.h"

static bool is_spelled_alike(Arena *arena, const Type *a, const Type *b) {
    return type_equal(a, b) && string_equal(type_declared_name(arena, a), type_declared_name(arena, b));
}

static bool have_same_shape(const Type *from, const Type *to) {
    return type_is_nested(to) && from->kind == to->kind &&
           (to->kind != TYPE_UNION || from->fields.count == to->fields.count);
}

static Conversion plan_field(Arena *arena, Conversion parent, FieldList written, const Field *wanted, size_t place);

static Conversion plan_type(Arena *arena, Conversion parent, const char *name, const Type *from, const Type *to) {
    const Evolution *evolution = parent.evolution;
    Conversion self = {evolution, parent.file, .from = from, .to = to};
    self.is_needless = is_spelled_alike(arena, from, to) && !(evolution->is_text && parent.to);
    if (self.is_needless)
        return self;
    if (!have_same_shape(from, to)) {
        if (evolution->require)
            evolution->require(arena, self.file, name, from, to);
        return self;
    }
    if (to->key)
        LIST_PUSH(arena, self.children, plan_type(arena, self, name, from->key, to->key));
    if (to->element)
        LIST_PUSH(arena, self.children, plan_type(arena, self, name, from->element, to->element));
    for (size_t i = 0; i < to->fields.count; i++)
        LIST_PUSH(arena, self.children, plan_field(arena, self, from->fields, &to->fields.items[i], i));
    return self;
}

// The parent of a column has no types.
static Conversion plan_field(Arena *arena, Conversion parent, FieldList written, const Field *wanted, size_t place) {
    bool is_by_position = !parent.evolution->find || (parent.to && parent.to->kind == TYPE_UNION);
    size_t source =
        is_by_position ? place : parent.evolution->find(parent.file, written, wanted, place, parent.to != NULL);
    if (source >= written.count)
        return (Conversion){parent.evolution, parent.file, .to = wanted->type};
    Conversion self = plan_type(arena, parent, wanted->name, written.items[source].type, wanted->type);
    self.source = source;
    return self;
}

const Conversion *evolution_plan(Arena *arena, const Evolution *evolution, const InputFile *file, FieldList written,
                                 FieldList columns) {
    Conversion *conversions = NEW_ARRAY(arena, Conversion, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        if (!file->bound.is_wanted || file->bound.is_wanted[i] || evolution->requires_unread_columns)
            conversions[i] = plan_field(arena, (Conversion){evolution, .file = file}, written, &columns.items[i], i);
    return conversions;
}

static Value convert(Arena *arena, const Conversion *self, Value value);

static Value convert_struct(Arena *arena, const Conversion *self, Nested written) {
    Value *members = NEW_ARRAY(arena, Value, self->children.count);
    for (size_t i = 0; i < self->children.count; i++) {
        const Conversion *member = &self->children.items[i];
        members[i] = member->from ? convert(arena, member, written.items[member->source]) : value_null();
    }
    return value_nested(members, self->children.count);
}

static Value convert(Arena *arena, const Conversion *self, Value value) {
    if (value.is_null || self->is_needless)
        return value;
    if (self->children.count == 0)
        return self->evolution->convert(arena, self->file, value, self->from, self->to);
    if (self->to->kind == TYPE_STRUCT)
        return convert_struct(arena, self, value.nested);
    Value *items = arena_copy(arena, value.nested.items, value.nested.count * sizeof *items);
    if (self->to->kind == TYPE_UNION)
        items[1] = convert(arena, &self->children.items[items[0].integer], items[1]);
    else
        for (size_t i = 0; i < value.nested.count; i++)
            items[i] = convert(arena, &self->children.items[i % self->children.count], items[i]);
    return value_nested(items, value.nested.count);
}

Vector evolution_apply(Arena *arena, const Conversion *conversion, Vector vector, size_t count) {
    if (conversion->is_needless) {
        vector.type = conversion->to;
        return vector;
    }
    Vector converted = vector_new(arena, conversion->to, count);
    for (size_t row = 0; row < count; row++)
        vector_set(&converted, row, convert(arena, conversion, vector_get(&vector, row)));
    return converted;
}

static bool holds_every_value(Arena *arena, const Type *from, const Type *to) {
    if (type_equal(from, to) || (to->kind == TYPE_STRING && !type_is_nested(from)))
        return true;
    if (type_is_string(from))
        return from->kind != TYPE_STRING && type_is_string(to) && from->length <= to->length;
    const Type *common = coercion_for_comparison(arena, from, to);
    return common && type_equal(common, to);
}

static bool is_lossless(Arena *arena, const Conversion *self) {
    if (self->is_needless || self->children.count == 0)
        return holds_every_value(arena, self->from, self->to);
    if (self->from->fields.count)
        return evolution_shows_all(arena, self->children.items, self->children.count, self->from->fields.count);
    return is_lossless(arena, self->children.items) && is_lossless(arena, &LIST_LAST(self->children));
}

bool evolution_shows_all(Arena *arena, const Conversion *conversions, size_t count, size_t written_count) {
    size_t shown = 0;
    for (size_t i = 0; i < count; i++)
        shown += conversions[i].from && is_lossless(arena, &conversions[i]);
    return shown == written_count;
}

const Type *evolution_text_type(Arena *arena, const Type *type) {
    if (!type || !type_is_nested(type))
        return type ? &type_string : NULL;
    Type *text = arena_copy(arena, type, sizeof *type);
    text->key = evolution_text_type(arena, type->key);
    text->element = evolution_text_type(arena, type->element);
    text->fields = (FieldList){0};
    LIST_EACH (member, type->fields)
        LIST_PUSH(arena, text->fields, (Field){member->name, .type = evolution_text_type(arena, member->type)});
    return text;
}

// skep's CSV spells it as delimited text does.
static bool is_plain(const Type *type) {
    return !type_is_nested(type) && type->kind != TYPE_CHAR;
}

// Both formats make the same of such a cell.
static bool is_read_alike(const Type *from, const Type *to) {
    return is_plain(from) && is_plain(to) && (type_is_string(to) || (type_is_numeric(from) && type_is_numeric(to)));
}

bool evolution_needs_types(Arena *arena, const Evolution *evolution, FieldList written, FieldList columns) {
    for (size_t i = 0; evolution && i < written.count; i++) {
        const Field *old = &written.items[i], *now = i < columns.count ? &columns.items[i] : NULL;
        bool is_same = now && is_spelled_alike(arena, old->type, now->type) &&
                       (!evolution->find || string_equal(old->name, now->name));
        if (!is_same && !(evolution->is_text && is_read_alike(old->type, now ? now->type : &type_string)))
            return true;
    }
    return false;
}

Value evolution_cast(Arena *arena, Value value, const Type *from, const Type *to, const CastRules *rules) {
    bool is_in_utc = from->kind == TYPE_TIMESTAMP && type_is_numeric(to) && rules &&
                     behaves(rules->behaviours, BEHAVIOUR_EPOCH_CASTS_IN_UTC);
    return cast_value(arena, value, from, to, is_in_utc ? NULL : rules);
}

size_t evolution_find_spelling(const InputFile *file, FieldList written, const Field *wanted, size_t place,
                               bool is_member) {
    (void)file, (void)place, (void)is_member;
    size_t found = 0;
    while (found < written.count && !string_equal(field_spelling(&written.items[found]), field_spelling(wanted)))
        found++;
    return found;
}

void evolution_refuse(Arena *arena, const InputFile *file, const char *name, const Type *stored, const Type *wanted,
                      const char *remedy) {
    fail(ERROR_DATA, "%s stores %s as %s, which cannot be read as the %s of %s" HINT "%s", file->data.path, name,
         type_name(arena, stored), type_name(arena, wanted), file->bound.table->name,
         remedy ? remedy : "declare the type that the file has, and convert it in the query");
}

void evolution_require(Arena *arena, const InputFile *file, const char *name, const Type *stored, const Type *wanted,
                       Behaviour feature) {
    if (!behaves(file->rules.behaviours, feature))
        evolution_refuse(arena, file, name, stored, wanted,
                         string_format(arena, "this version of Hive refuses %s", behaviour_row(feature)->text));
}
