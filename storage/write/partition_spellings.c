#include "storage/write/partition_spellings.h"

#include "storage/catalog.h"
#include "storage/layout.h"
#include "values/cast.h"
#include "values/value_text.h"

struct PartitionSpellings {
    Arena *arena;
    const Table *table;
    Place home;
    TextMap listed; // the folders that have been looked through
    TextMap odd; // the path that skep would give a folder, to a StringList of the other values that it is found under
};

PartitionSpellings *partition_spellings_new(Warehouse *warehouse, const Table *table) {
    Arena *arena = transaction_arena(warehouse);
    return MAKE(arena, PartitionSpellings, .arena = arena, .table = table, .home = layout_home(warehouse, table));
}

void partition_value_print(Buffer *out, const Type *type, Value value) {
    if (type->kind == TYPE_DECIMAL)
        buffer_add(out, cast_value(out->arena, value, type, &type_string, NULL).text);
    else
        value_print(out, type, value);
}

static const char *child_path(Arena *arena, const char *parent, const Field *column, const char *value) {
    return path_join(arena, parent, layout_partition_level(arena, column->name, value));
}

static const char *usual_spelling(Arena *arena, const Field *column, const char *spelled) {
    Value value = type_is_string(column->type) ? value_null() : partition_value_read(arena, column->type, spelled);
    if (value.is_null)
        return spelled;
    Buffer usual = {.arena = arena};
    partition_value_print(&usual, column->type, value);
    return buffer_string(&usual);
}

static void note_odd_spellings(PartitionSpellings *spellings, const char *parent, const Field *column) {
    Arena *arena = spellings->arena;
    if (type_is_string(column->type) || text_map_get(&spellings->listed, text_of(parent)))
        return;
    text_map_put(arena, &spellings->listed, text_of(parent), parent);
    Text prefix = text_of(layout_partition_level(arena, column->name, ""));
    EntryList entries = volume_list_unordered(spellings->home.space->volume, parent);
    LIST_EACH (entry, entries) {
        if (entry->kind != ENTRY_FOLDER || !text_starts_with(text_of(entry->name), prefix))
            continue;
        const char *spelled = layout_unescape(arena, text_from(text_of(entry->name), prefix.length));
        const char *usual = usual_spelling(arena, column, spelled);
        if (string_equal(usual, spelled))
            continue;
        TextMapEntry *odd = text_map_entry(arena, &spellings->odd, text_of(child_path(arena, parent, column, usual)));
        StringList *values = odd->value = odd->value ? odd->value : NEW(arena, StringList);
        LIST_PUSH(arena, *values, spelled);
    }
}

// A walk down the folders that spell the wanted values.
typedef struct Search {
    PartitionSpellings *spellings;
    StringList wanted, values;
    PartitionList found;
} Search;

static void search_level(Search *search, const char *parent, size_t level);

static void search_folder(Search *search, const char *parent, size_t level, const char *value) {
    const PartitionSpellings *spellings = search->spellings;
    const char *path = child_path(spellings->arena, parent, &spellings->table->partition_columns.items[level], value);
    search->values.items[level] = value;
    if (volume_stat(spellings->home.space->volume, path).kind == ENTRY_FOLDER)
        search_level(search, path, level + 1);
}

static void search_level(Search *search, const char *parent, size_t level) {
    PartitionSpellings *spellings = search->spellings;
    Arena *arena = spellings->arena;
    if (level == search->wanted.count) {
        LIST_PUSH(arena, search->found, partition_of(arena, spellings->table, search->values));
        return;
    }
    const Field *column = &spellings->table->partition_columns.items[level];
    const char *wanted = usual_spelling(arena, column, search->wanted.items[level]);
    note_odd_spellings(spellings, parent, column);
    search_folder(search, parent, level, wanted);
    const StringList *odd = text_map_get(&spellings->odd, text_of(child_path(arena, parent, column, wanted)));
    for (size_t i = 0; odd && i < odd->count; i++)
        search_folder(search, parent, level, odd->items[i]);
}

static bool has_only_strings(FieldList columns) {
    LIST_EACH (column, columns)
        if (!type_is_string(column->type))
            return false;
    return true;
}

Partition partition_spellings_find(PartitionSpellings *spellings, Partition partition, bool overwrites) {
    if (has_only_strings(spellings->table->partition_columns) ||
        (!overwrites && volume_has(spellings->home.space->volume, place_child(spellings->home, partition.name).path)))
        return partition;
    Search search = {spellings, .wanted = partition.values};
    LIST_PUSH_ALL(spellings->arena, search.values, partition.values);
    search_level(&search, spellings->home.path, 0);
    PartitionList found = partitions_sort(search.found);
    if (overwrites && found.count > 1)
        fail(ERROR_DATA,
             "the partitions %s and %s of %s have the same values, so it is unclear which to replace" HINT
             "drop them with ALTER TABLE ... DROP PARTITION, or move the files of one into the other",
             found.items[0].name, found.items[1].name, spellings->table->name);
    return found.count ? found.items[0] : partition;
}
