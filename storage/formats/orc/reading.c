#include "storage/formats/orc/reading.h"

#include "common/word_set.h"
#include "storage/formats/columnar/conversion.h"

typedef struct Matcher {
    Arena *arena;
    const InputFile *input;
    const OrcFooter *footer;
    bool is_declared;
} Matcher;

static bool asks(const Matcher *matcher, Behaviour behaviour) {
    return behaves(matcher->input->rules.behaviours, behaviour);
}

static bool minds_case(const Table *table, bool is_member) {
    return table->kind != TABLE_FILE && !(is_member && table->lacks_member_case) &&
           !word_is(format_property(table, ORC_MINDS_CASE), "false");
}

static const OrcNode *member_named(const Matcher *matcher, const OrcNode *node, const char *name, size_t place) {
    size_t found = conversion_find_field(node->type->fields, name, place);
    bool is_exact = minds_case(matcher->input->bound.table, node != &matcher->footer->schema.row);
    while (is_exact && found < node->children.count && !string_equal(node->children.items[found].name, name))
        found++;
    return found < node->children.count ? &node->children.items[found] : NULL;
}

static bool is_number(const Type *type) {
    return type->kind == TYPE_BOOLEAN || type_is_numeric(type);
}

static bool has_conversion(const Type *from, const Type *to) {
    if (type_is_nested(from) || type_is_nested(to))
        return from->kind == to->kind && (to->kind != TYPE_UNION || from->fields.count == to->fields.count);
    if (from->kind == to->kind || type_is_string(from) || type_is_string(to))
        return !type_is_interval(to);
    if (type_has_date(from) && type_has_date(to))
        return true;
    return (is_number(from) || type_is_timestamp(from)) && (is_number(to) || type_is_timestamp(to));
}

static void require_conversion(Arena *arena, const InputFile *input, const char *name, const Type *from,
                               const Type *to) {
    if (!has_conversion(from, to))
        evolution_refuse(arena, input, name, from, to, NULL);
    if (input->bound.table->kind != TABLE_FILE && type_is_string(from) && to->kind == TYPE_BINARY)
        evolution_require(arena, input, name, from, to, BEHAVIOUR_ORC_TEXT_AS_BINARY);
}

// Hive 3.1 overlooks what a file says of its calendar, and the others take one that says nothing for Julian.
static bool is_julian(const Matcher *matcher) {
    OrcCalendar calendar = matcher->footer->calendar;
    return calendar != CALENDAR_GREGORIAN && ((calendar == CALENDAR_JULIAN && !matcher->is_declared) ||
                                              asks(matcher, BEHAVIOUR_ORC_OLD_DATES_ARE_JULIAN));
}

static bool has_older_conversion(const InputFile *input, const Type *from, const Type *to, Behaviour behaviour) {
    bool differs = from->kind != to->kind && (from->kind == TYPE_FLOAT || (is_number(from) && type_is_timestamp(to)) ||
                                              (type_is_timestamp(from) && type_is_string(to)));
    return differs && behaves(input->rules.behaviours, behaviour);
}

static OrcReading reading_of(const Matcher *matcher, const OrcNode *node, const Type *wanted) {
    OrcReading reading = {node, wanted, .rules = matcher->input->rules};
    if (!node)
        return reading;
    require_conversion(matcher->arena, matcher->input, node->name, node->type, wanted);
    bool keeps_instant = node->is_instant && wanted->kind == TYPE_INSTANT;
    reading.stored = keeps_instant || (node->is_unsized && wanted->kind == TYPE_DECIMAL) ? wanted : node->type;
    reading.is_julian = type_has_date(node->type) && is_julian(matcher);
    reading.has_older_conversions = matcher->is_declared && has_older_conversion(matcher->input, node->type, wanted,
                                                                                 BEHAVIOUR_ORC_OLDER_CONVERSIONS);
    if (wanted->key)
        LIST_PUSH(matcher->arena, reading.children, reading_of(matcher, node->children.items, wanted->key));
    if (wanted->element)
        LIST_PUSH(matcher->arena, reading.children, reading_of(matcher, &LIST_LAST(node->children), wanted->element));
    for (size_t i = 0; i < wanted->fields.count; i++) {
        const Field *field = &wanted->fields.items[i];
        const OrcNode *child = wanted->kind == TYPE_UNION ? &node->children.items[i]
                                                          : member_named(matcher, node, field_spelling(field), i);
        LIST_PUSH(matcher->arena, reading.children, reading_of(matcher, child, field->type));
    }
    return reading;
}

// Before version 2, Hive wrote `_col0`, `_col1` and so on.
static bool has_names(const OrcNode *row) {
    LIST_EACH (child, row->children) {
        if (!text_starts_with(text_of(child->name), TEXT("_col")))
            return true;
        const char *number = child->name + strlen("_col");
        if (!number[0] || number[strspn(number, "0123456789")])
            return true;
    }
    return false;
}

static bool holds_instant(const OrcNode *node) {
    LIST_EACH (child, node->children)
        if (holds_instant(child))
            return true;
    return node->is_instant;
}

static bool is_told_to_go_by_position(const InputFile *input) {
    return format_flag(input->bound.table, ORC_BY_POSITION) ||
           behaves(input->rules.behaviours, BEHAVIOUR_ORC_MATCHES_BY_POSITION);
}

const OrcReading *orc_readings(Arena *arena, const InputFile *input, const OrcFooter *footer) {
    const Table *table = input->bound.table;
    const OrcNode *row = &footer->schema.row;
    bool is_declared = table->kind != TABLE_FILE;
    Matcher matcher = {arena, input, footer, is_declared};
    if (is_declared && holds_instant(row) && !asks(&matcher, BEHAVIOUR_ORC_INSTANTS))
        fail(ERROR_DATA, "%s has a TIMESTAMP_INSTANT, and Hive refuses such a file" HINT "%s", footer->path,
             behaviour_row(BEHAVIOUR_ORC_INSTANTS)->advice);
    bool is_by_position = is_declared && (!has_names(row) || is_told_to_go_by_position(input));
    OrcReading *readings = NEW_ARRAY(arena, OrcReading, table->columns.count);
    for (size_t i = 0; i < table->columns.count; i++) {
        const Field *column = &table->columns.items[i];
        if (!input->bound.is_wanted[i] || (is_by_position && i >= row->children.count))
            continue;
        const OrcNode *node = is_by_position ? &row->children.items[i] : member_named(&matcher, row, column->name, i);
        readings[i] = reading_of(&matcher, node, column->type);
    }
    return readings;
}

// The same rules, for the values that skep keeps as CSV in an ORC table.

static size_t find_written(const InputFile *input, FieldList written, const Field *wanted, size_t place,
                           bool is_member) {
    const Table *table = input->bound.table;
    size_t found = minds_case(table, is_member) ? evolution_find_spelling(input, written, wanted, place, is_member)
                                                : conversion_find_field(written, wanted->name, place);
    if (is_member || found == place)
        return found;
    bool lacks_names = format_flag(table, "transactional") &&
                       behaves(input->rules.behaviours, BEHAVIOUR_TRANSACTIONAL_ORC_LACKS_NAMES);
    return lacks_names || is_told_to_go_by_position(input) ? place : found;
}

static Value convert_written(Arena *arena, const InputFile *input, Value value, const Type *from, const Type *to) {
    OrcReading reading = {.wanted = to,
                          .stored = from,
                          .rules = input->rules,
                          .has_older_conversions =
                              has_older_conversion(input, from, to, BEHAVIOUR_ALTERED_ORC_HAS_OLDER_CONVERSIONS)};
    return orc_convert_value(&reading, arena, value);
}

const Evolution orc_evolution = {find_written, require_conversion, convert_written, .ignores_partition_columns = true};
