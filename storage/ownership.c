#include "storage/ownership.h"

#include "storage/layout.h"

static const char *name_with_kind(Arena *arena, const Table *table) {
    const char *kind = table->kind == TABLE_EXTERNAL ? "external" : "managed";
    return path_join(arena, table->is_temporary ? "temporary" : kind,
                     layout_table(arena, table->database, table->name));
}

OwnedPlace ownership_of_rows(const Table *table, const Partition *partition, Place rows) {
    Arena *arena = rows.space->volume->arena;
    const Owners *owners = space_owners(rows.space);
    const char *name = name_with_kind(arena, table);
    return (OwnedPlace){rows, path_join(arena, owners ? owners_find(owners, name) : name, partition->name)};
}

void ownership_follow_table(Space *space, const Table *table, const Table *changed) {
    Arena *arena = space->volume->arena;
    const char *name = name_with_kind(arena, table), *new_name = name_with_kind(arena, changed);
    if (space->is_on_disk && table->kind != TABLE_VIEW && !string_equal(name, new_name))
        owners_swap(space_owners(space), space_changes(space), name, new_name);
}

OwnedPlace ownership_child(OwnedPlace folder, const char *name) {
    return (OwnedPlace){place_child(folder.place, name), folder.owner};
}

// NULL in memory.
static Checksums *checksums_of(Place place) {
    space_changes(place.space);
    return place.space->checksums;
}

const char *ownership_find(OwnedPlace file) {
    Checksums *checksums = checksums_of(file.place);
    return checksums ? checksums_verify(checksums, file.place.path).owner : file.owner;
}

bool ownership_holds(OwnedPlace file) {
    const char *owner = ownership_find(file);
    return owner && string_equal(owner, file.owner);
}

static void record(Place place, Provenance provenance) {
    if (place.space->checksums && provenance.owner)
        checksums_add(place.space->checksums, place.path, provenance);
}

static void put(OwnedPlace file, const char *staged) {
    Changes *changes = space_changes(file.place.space);
    if (volume_stat(changes_preview(changes), file.place.path).kind != ENTRY_FOLDER)
        ownership_remove(file, true);
    changes_put(changes, staged, file.place.path);
}

void ownership_put(OwnedPlace file, const char *staged) {
    put(file, staged);
    record(file.place, (Provenance){.owner = file.owner});
}

void ownership_put_keeping(OwnedPlace file, const char *staged) {
    RemovalList *removals = &file.place.space->removals;
    size_t count = removals->count;
    ownership_put(file, staged);
    if (removals->count > count)
        LIST_LAST(*removals).has_hidden_values = true;
}

void ownership_copy(OwnedPlace file, DataFile source) {
    const char *staged = changes_stage(space_changes(file.place.space));
    volume_append_file(file.place.space->volume, staged, source);
    put(file, staged);
    record(file.place, (Provenance){.owner = source.is_original ? NULL : file.owner});
}

// Of what is about to go elsewhere.
static Provenance release(Place place) {
    Checksums *checksums = checksums_of(place);
    if (layout_is_private(place))
        LIST_PUSH(place.space->volume->arena, place.space->moved, place.path);
    return checksums ? checksums_release(checksums, place.path) : (Provenance){0};
}

void ownership_move(Place from, Place to) {
    Provenance provenance = release(from);
    changes_move(space_changes(to.space), from.path, to.path);
    record(to, provenance);
}

DataFile ownership_take(Place place, DataFile file) {
    Provenance provenance = release(place);
    file.is_original = !provenance.owner || provenance.is_presumed;
    changes_remove(space_changes(place.space), place.path);
    return file;
}

void ownership_transfer(OwnedPlace from, OwnedPlace to) {
    if (to.place.space->is_on_disk && !string_equal(from.owner, to.owner))
        checksums_transfer(checksums_of(to.place), to.place.path, from.owner, to.owner);
}

// A walk over what one call removes.
typedef struct Walk {
    Space *space;
    Volume *preview;
    Removal removal;
} Walk;

static bool is_dfs(const char *owner) {
    return owner && string_equal(owner, OWNER_DFS);
}

// A table's files include its partitions'.
static bool may_erase(const Removal *removal, const char *owner) {
    return owner && removal->owner && (is_dfs(removal->owner) || path_within(owner, removal->owner));
}

static void add_file(Walk *walk, const char *path, Entry entry, bool is_beyond_owner) {
    RemovedFile file = {.path = path, .moved_with = path};
    Provenance provenance = {.owner = walk->removal.owner};
    if (walk->space->checksums)
        provenance = checksums_release(walk->space->checksums, path);
    file.is_foreign = walk->space->checksums && (is_beyond_owner || !may_erase(&walk->removal, provenance.owner));
    file.is_presumed = provenance.is_presumed;
    file.is_replaced = walk->removal.is_overwrite && path == walk->removal.path && !file.is_foreign &&
                       string_equal(provenance.owner, walk->removal.owner);
    if (entry.size || entry.is_link)
        LIST_PUSH(walk->preview->arena, walk->removal.files, file);
}

// No table writes into a hidden folder, and no overwrite into a folder below its own: what skep seems to have written
// there is a copy, or the output of another statement.
static bool lies_beyond_owner(const Removal *removal, const char *folder) {
    return !is_dfs(removal->owner) && (removal->is_overwrite || path_is_hidden(path_name(folder)));
}

// Returns whether all that is at the path is foreign, so that it can go to the trash as it is.
static bool add_files(Walk *walk, const char *path, bool is_beyond_owner) {
    RemovedFileList *files = &walk->removal.files;
    size_t first = files->count;
    Entry entry = volume_stat(walk->preview, path);
    if (entry.kind != ENTRY_FOLDER || entry.is_link) {
        if (!is_beyond_owner && !entry.is_link && layout_is_metadata(path))
            return false;
        add_file(walk, path, entry, is_beyond_owner);
        return files->count == first || LIST_LAST(*files).is_foreign;
    }
    is_beyond_owner |= lies_beyond_owner(&walk->removal, path);
    bool is_foreign = true;
    EntryList entries = volume_list(walk->preview, path);
    LIST_EACH (child, entries)
        is_foreign &= add_files(walk, path_join(walk->preview->arena, path, child->name), is_beyond_owner);
    for (size_t i = first; is_foreign && i < files->count; i++)
        files->items[i].moved_with = path;
    return is_foreign;
}

void ownership_remove(OwnedPlace removed, bool is_overwritten) {
    Space *space = removed.place.space;
    Changes *changes = space_changes(space);
    if (!volume_is_occupied(changes_preview(changes), removed.place.path))
        return;
    Walk walk = {space, changes_preview(changes),
                 .removal = {.path = removed.place.path, .owner = removed.owner, .is_overwrite = is_overwritten}};
    if (space->checksums || layout_is_private(removed.place)) {
        volume_refuse_links(walk.preview, path_parent(walk.preview->arena, removed.place.path));
        add_files(&walk, removed.place.path, false);
    }
    walk.removal.staged = changes_remove(changes, removed.place.path);
    if (walk.removal.files.count)
        LIST_PUSH(walk.preview->arena, space->removals, walk.removal);
}
