// A table's partitions are the folders in its home. Naming one costs a look at one folder, however many there are.
// The home of a table with a location has the folders too, as the record of which partitions were added.
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "storage/catalog.h"
#include "storage/file_tables.h"
#include "storage/folder_table.h"
#include "storage/layout.h"
#include "storage/locations.h"
#include "storage/table_files.h"
#include "values/number_text.h"
#include "values/value_text.h"

// A walk down the levels of partition folders.
typedef struct Search {
    const Table *table;
    Place root;
    Properties wanted;
    const char **values; // of the levels so far
    PartitionList found;
} Search;

static void search_level(Search *search, const char *name, size_t level);

static void search_folder(Search *search, const char *parent, const char *folder, const char *value, size_t level) {
    search->values[level] = value;
    search_level(search, parent[0] ? path_join(search->root.space->volume->arena, parent, folder) : folder, level + 1);
}

// Whether a folder that another program made may spell the value its own way, as in city=New%20York.
static bool may_be_escaped(const char *value) {
    while (isalnum((unsigned char)*value) || (*value && strchr("-_.", *value)))
        value++;
    return *value != '\0';
}

static void search_level(Search *search, const char *name, size_t level) {
    Volume *volume = search->root.space->volume;
    Arena *arena = volume->arena;
    if (level == search->table->partition_columns.count) {
        const char **values = (const char **)arena_copy(arena, (void *)search->values, level * sizeof *values);
        LIST_PUSH(arena, search->found, (Partition){name, {values, level, 0}});
        return;
    }
    Place place = place_child(search->root, name);
    const char *column = search->table->partition_columns.items[level].name;
    const char *wanted = properties_get(search->wanted, column);
    if (wanted) {
        const char *folder = layout_partition_level(arena, column, wanted);
        bool is_there =
            strlen(folder) <= NAME_MAX && volume_stat(volume, place_child(place, folder).path).kind == ENTRY_FOLDER;
        if (is_there)
            search_folder(search, name, folder, string_copy(arena, wanted), level);
        if (is_there || !may_be_escaped(wanted))
            return;
    }
    Text prefix = text_of(layout_partition_level(arena, column, ""));
    EntryList entries = volume_list_unordered(volume, place.path);
    LIST_EACH (entry, entries) {
        Text folder = text_of(entry->name);
        if (entry->kind != ENTRY_FOLDER || folder.length <= prefix.length || !text_starts_with(folder, prefix))
            continue;
        const char *value = layout_unescape(arena, text_from(folder, prefix.length));
        if (!wanted || string_equal(value, wanted))
            search_folder(search, name, entry->name, value, level);
    }
}

static int compare_partitions(const void *a, const void *b) {
    return strcmp(((const Partition *)a)->name, ((const Partition *)b)->name);
}

PartitionList partitions_sort(PartitionList partitions) {
    if (partitions.count > 1)
        qsort(partitions.items, partitions.count, sizeof(Partition), compare_partitions);
    return partitions;
}

static PartitionList search_under(Place root, const Table *table, Properties wanted) {
    size_t levels = table->partition_columns.count;
    Search search = {table, root, wanted, NEW_ARRAY(root.space->volume->arena, const char *, levels), {0}};
    search_level(&search, "", 0);
    return search.found;
}

PartitionList warehouse_partitions_unordered(Warehouse *warehouse, const Table *table, Properties values) {
    if (table->folder)
        return folder_table_partitions(transaction_arena(warehouse), table, values);
    if (table->partition_columns.count)
        return search_under(layout_home(warehouse, table), table, values);
    PartitionList whole = {0};
    LIST_PUSH(transaction_arena(warehouse), whole, (Partition){.name = ""});
    return whole;
}

PartitionList warehouse_partitions(Warehouse *warehouse, const Table *table, Properties values) {
    return partitions_sort(warehouse_partitions_unordered(warehouse, table, values));
}

Partition partition_of(Arena *arena, const Table *table, StringList values) {
    Partition partition = {.name = ""};
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        const char *column = table->partition_columns.items[i].name;
        const char *value = values.items[i] && values.items[i][0] ? values.items[i] : DEFAULT_PARTITION_NAME;
        const char *level = layout_partition_level(arena, column, value);
        if (strlen(level) > NAME_MAX)
            fail(ERROR_LIMIT,
                 "a value of the partition column %s is too long for the name of a folder" DETAIL "it starts %.40s" HINT
                 "a dynamic partition takes the last column of the query, whatever its name",
                 column, value);
        partition.name = path_join(arena, partition.name, level);
        LIST_PUSH(arena, partition.values, value);
    }
    return partition;
}

static Place folder_of(Warehouse *warehouse, const Table *table, const Partition *partition) {
    return place_child(layout_home(warehouse, table), partition->name);
}

static Place detached_root(Warehouse *warehouse, const Table *table) {
    return place_child(layout_home(warehouse, table), DETACHED_FOLDER);
}

bool catalog_has_partition(Warehouse *warehouse, const Table *table, const Partition *partition) {
    if (table->kind == TABLE_FILE)
        return warehouse_data_files(warehouse, table, partition).count > 0;
    Place folder = folder_of(warehouse, table, partition);
    return volume_stat(folder.space->volume, folder.path).kind == ENTRY_FOLDER;
}

const char *catalog_location(Warehouse *warehouse, const Table *table, const Partition *partition) {
    return partition ? layout_location(warehouse, table, partition) : table->location;
}

// Removes the folders between `root` and a partition that is gone from it, as far as they are empty.
static void prune_parents(Place root, const char *name) {
    while ((name = path_parent(root.space->volume->arena, name))[0])
        changes_prune(space_changes(root.space), place_child(root, name).path);
}

static PartitionDefinition staged_definition(Place folder) {
    return layout_read_partition(space_preview(folder.space), folder.path);
}

static void save_definition(Place folder, PartitionDefinition definition) {
    changes_write(space_changes(folder.space), place_child(folder, PARTITION_FILE).path,
                  definition_of_partition(folder.space->volume->arena, definition));
}

void catalog_relocate_partition(Warehouse *warehouse, const Table *table, const Partition *partition,
                                const char *location) {
    Place folder = folder_of(warehouse, table, partition);
    PartitionDefinition definition = staged_definition(folder);
    definition.has_location = true;
    definition.location = location;
    save_definition(folder, definition);
}

FieldList catalog_partition_columns(Warehouse *warehouse, const Table *table, const Partition *partition) {
    FieldList own = layout_partition(warehouse, table, partition).columns;
    return own.count ? own : table->columns;
}

void catalog_set_partition_columns(Warehouse *warehouse, const Table *table, const Partition *partition,
                                   FieldList columns) {
    Place folder = folder_of(warehouse, table, partition);
    PartitionDefinition definition = staged_definition(folder);
    if (definition.columns.count == 0 && columns.count == 0)
        return;
    definition.columns = columns;
    definition.has_loose_columns = false;
    save_definition(folder, definition);
}

const Storage *catalog_partition_format(Warehouse *warehouse, const Table *table, const Partition *partition) {
    const Storage *own = layout_partition(warehouse, table, partition).storage;
    return own ? own : &table->storage;
}

void catalog_reformat_partition(Warehouse *warehouse, const Table *table, const Partition *partition,
                                const Storage *storage) {
    Place folder = folder_of(warehouse, table, partition);
    PartitionDefinition definition = staged_definition(folder);
    definition.storage = storage;
    save_definition(folder, definition);
}

// A partition whose rows are elsewhere always has a definition, as git and zip would drop an empty folder.
void catalog_add_partition(Warehouse *warehouse, const Table *table, const Partition *partition, const char *location) {
    Place folder = folder_of(warehouse, table, partition);
    if (!partition->name[0] || volume_has(space_preview(folder.space), folder.path))
        return;
    Changes *changes = space_changes(folder.space);
    Place detached = place_child(detached_root(warehouse, table), partition->name);
    if (!location && !table->location && volume_has(folder.space->volume, detached.path))
        changes_move(changes, detached.path, folder.path);
    else
        changes_make_folder(changes, folder.path);
    if (!location && !table->location)
        return;
    save_definition(folder, (PartitionDefinition){.has_location = location != NULL, .location = location});
    if (table->is_temporary)
        return;
    Place rows = layout_resolve(warehouse, location ? location : layout_location(warehouse, table, partition));
    if (!rows.space->mapped)
        changes_make_folder(space_changes(rows.space), rows.path);
}

void catalog_drop_partition(Warehouse *warehouse, const Table *table, const Partition *partition) {
    Place home = layout_home(warehouse, table), folder = place_child(home, partition->name);
    Changes *changes = space_changes(home.space);
    if (!volume_has(changes_preview(changes), folder.path))
        return;
    if (table->kind != TABLE_EXTERNAL)
        locations_remove_partition(warehouse, table, partition);
    if (table->kind == TABLE_EXTERNAL && table_files_list(folder).count) {
        changes_remove(changes, place_child(folder, PARTITION_FILE).path);
        changes_move(changes, folder.path, place_child(detached_root(warehouse, table), partition->name).path);
    } else {
        ownership_remove(ownership_of_rows(table, partition, folder), false);
    }
    prune_parents(home, partition->name);
}

static void move_files(Place from, Place to) {
    EntryList entries = volume_list(from.space->volume, from.path);
    LIST_EACH (entry, entries)
        if (!string_equal(entry->name, CHECKSUMS_FILE))
            ownership_move(place_child(from, entry->name), place_child(to, entry->name));
}

// Rows at the location that the old name implied go to the one that the new name implies, unless they are external.
// Returns where they will be.
static Place move_rows(Warehouse *warehouse, const Table *table, const Partition *partition, const Table *target_table,
                       const Partition *target) {
    const char *location = layout_location(warehouse, table, partition);
    const char *implied = layout_location(warehouse, target_table, target);
    Place from = location ? layout_resolve(warehouse, location) : folder_of(warehouse, target_table, target);
    if ((!location && !implied) || layout_partition(warehouse, table, partition).has_location)
        return from;
    Place to = layout_rows(warehouse, target_table, target);
    bool stays = from.space->mapped || to.space->mapped || (table->kind == TABLE_EXTERNAL && table == target_table);
    if (stays || !location || from.space != to.space) {
        catalog_relocate_partition(warehouse, target_table, target, location);
        return from;
    }
    if (!implied) {
        move_files(from, to);
        ownership_remove(ownership_of_rows(table, partition, from), false);
    } else if (volume_has(from.space->volume, from.path)) {
        ownership_move(from, to);
    }
    return to;
}

void catalog_move_partition(Warehouse *warehouse, const Table *table, const Partition *partition,
                            const Table *target_table, const Partition *target) {
    if (table->is_temporary != target_table->is_temporary)
        fail(ERROR_INVALID, "a partition cannot move between a temporary table and a lasting one");
    if (catalog_has_partition(warehouse, target_table, target))
        fail(ERROR_EXISTS, "%s already has the partition %s", target_table->name, target->name);
    Place home = layout_home(warehouse, table);
    changes_move(space_changes(home.space), place_child(home, partition->name).path,
                 folder_of(warehouse, target_table, target).path);
    Place rows = move_rows(warehouse, table, partition, target_table, target);
    ownership_transfer(ownership_of_rows(table, partition, layout_rows(warehouse, table, partition)),
                       ownership_of_rows(target_table, target, rows));
    const Storage *format = catalog_partition_format(warehouse, table, partition);
    if (table != target_table && !definition_same_format(transaction_arena(warehouse), *format, target_table->storage))
        catalog_reformat_partition(warehouse, target_table, target, format);
    prune_parents(home, partition->name);
}

void catalog_truncate(Warehouse *warehouse, const Table *table, const Partition *partition) {
    file_table_refuse_change(table);
    table_files_clear(ownership_of_rows(table, partition, layout_rows(warehouse, table, partition)), false);
}

PartitionList catalog_unlisted_partitions(Warehouse *warehouse, const Table *table) {
    PartitionList unlisted = {0};
    if (table->partition_columns.count == 0)
        return unlisted;
    Arena *arena = transaction_arena(warehouse);
    Place root = table->location ? layout_resolve(warehouse, table->location) : detached_root(warehouse, table);
    PartitionList found = partitions_sort(search_under(root, table, (Properties){0}));
    LIST_EACH (partition, found)
        if (!catalog_has_partition(warehouse, table, partition))
            LIST_PUSH(arena, unlisted, *partition);
    return unlisted;
}

PartitionList catalog_missing_partitions(Warehouse *warehouse, const Table *table) {
    PartitionList missing = {0};
    if (table->partition_columns.count == 0)
        return missing;
    PartitionList listed = warehouse_partitions(warehouse, table, (Properties){0});
    LIST_EACH (partition, listed) {
        Place rows = layout_rows(warehouse, table, partition);
        if (!volume_has(rows.space->volume, rows.path))
            LIST_PUSH(transaction_arena(warehouse), missing, *partition);
    }
    return missing;
}

Value partition_value_read(Arena *arena, const Type *type, const char *text) {
    int64_t whole;
    bool is_null = type_is_integer(type) ? !number_parse_integer(text_of(text), &whole)
                                         : string_equal(text, DEFAULT_PARTITION_NAME) && !type_is_string(type);
    return is_null ? value_null() : value_parse(arena, type, text_of(text));
}

bool partition_value_is_lost(Arena *arena, const Type *type, const char *text) {
    return !string_equal(text, DEFAULT_PARTITION_NAME) && partition_value_read(arena, type, text).is_null;
}
