#include "storage/trash.h"

#include <time.h>

#include "common/plural.h"
#include "storage/files/journal.h"
#include "storage/layout.h"
#include "storage/locations.h"

#define TRASH_FOLDER OWN_FOLDER "/trash"
#define PRESUMED_FOLDER OWN_FOLDER "/presumed"

#define TRASH_HINT HINT "skep never empties the trash; --strict stops such a statement with nothing changed"

// The files that are kept for one reason.
typedef struct Kept {
    size_t count;
    const char *path; // of the first
    const RowFolder *reader;
} Kept;

typedef LIST(const RowFolder *) RowFolderPointers;

typedef struct Disposal {
    Warehouse *warehouse;
    Arena *arena;
    Space *space;
    TextMap *readers;             // a folder's path to RowFolderPointers; NULL until it is needed
    const char *trash, *presumed; // this statement's folder in each; NULL until it is needed
    Kept foreign, shared, hidden;
} Disposal;

static TextMap *index_readers(Warehouse *warehouse) {
    Arena *arena = transaction_arena(warehouse);
    TextMap *readers = NEW(arena, TextMap);
    RowFolderList folders = locations_list(transaction_preview(warehouse));
    LIST_EACH (folder, folders) {
        TextMapEntry *entry = text_map_entry(arena, readers, text_of(folder->rows.place.path));
        if (!entry->value)
            entry->value = NEW(arena, RowFolderPointers);
        RowFolderPointers *list = entry->value;
        LIST_PUSH(arena, *list, folder);
    }
    return readers;
}

// A partition, other than the remover, that would have gone on reading the file; or NULL.
static const RowFolder *find_reader(Disposal *disposal, const Removal *removal, const char *path) {
    if (!path_within(path, PRIVATE_ROOT))
        return NULL;
    if (!disposal->readers)
        disposal->readers = index_readers(disposal->warehouse);
    for (; path[0]; path = path_parent(disposal->arena, path)) {
        const RowFolderPointers *readers = text_map_get(disposal->readers, text_of(path));
        for (size_t i = 0; readers && i < readers->count; i++)
            if (!removal->owner || !string_equal(readers->items[i]->rows.owner, removal->owner))
                return readers->items[i];
        if (path_is_hidden(path_name(path)))
            break;
    }
    return NULL;
}

// Each statement gets a new folder, so nothing that is kept is ever replaced.
static const char *new_folder(const Disposal *disposal, const char *parent) {
    char stamp[sizeof "2021-06-10T080000Z"];
    struct tm parts;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    const char *folder = path_join(disposal->arena, parent, stamp);
    for (size_t number = 2; volume_has(disposal->space->volume, folder); number++)
        folder = string_format(disposal->arena, "%s/%s-%zu", parent, stamp, number);
    return folder;
}

static void keep(Disposal *disposal, const Removal *removal, const char *path, const char *parent,
                 const char **folder) {
    if (!disposal->space->is_on_disk)
        return;
    if (!*folder)
        *folder = new_folder(disposal, parent);
    changes_rescue(disposal->space->changes,
                   path_join(disposal->arena, removal->staged, path_within(path, removal->path)),
                   path_join(disposal->arena, *folder, path));
}

static void dispose_of(Disposal *disposal, const Removal *removal) {
    const char *moved = NULL;
    LIST_EACH (file, removal->files) {
        const RowFolder *reader = file->is_replaced ? NULL : find_reader(disposal, removal, file->path);
        if (!reader && !file->is_foreign && !removal->has_hidden_values) {
            if (file->is_presumed)
                keep(disposal, removal, file->path, PRESUMED_FOLDER, &disposal->presumed);
            continue;
        }
        Kept *kept = reader ? &disposal->shared : file->is_foreign ? &disposal->foreign : &disposal->hidden;
        if (kept->count++ == 0)
            *kept = (Kept){1, file->path, reader};
        if (file->moved_with != moved)
            keep(disposal, removal, file->moved_with, TRASH_FOLDER, &disposal->trash);
        moved = file->moved_with;
    }
}

static const char *describe_files(const Disposal *disposal, Kept kept) {
    const char *first = volume_describe(disposal->space->volume, kept.path);
    if (kept.count == 1)
        return first;
    return string_format(disposal->arena, "%s and %s", first,
                         plural_count(disposal->arena, kept.count - 1, "other file"));
}

static const char *describe_reader(Arena *arena, const RowFolder *reader) {
    const char *table = string_format(arena, "%s.%s", reader->table->database, reader->table->name);
    return path_join(arena, table, reader->partition.name);
}

static void warn_of_shared(const Disposal *disposal, const char *trash) {
    const char *loss = string_format(disposal->arena, "this removes the rows of %s too",
                                     describe_reader(disposal->arena, disposal->shared.reader));
    const char *files = describe_files(disposal, disposal->shared);
    Reporter reporter = disposal->warehouse->options.reporter;
    if (trash)
        warn_at(reporter, (Span){0}, "shared-location", "%s, so they go to %s" DETAIL "they are in %s" TRASH_HINT, loss,
                trash, files);
    else
        warn_at(reporter, (Span){0}, "shared-location",
                "%s" DETAIL "they are in %s" HINT "a table that only reads a location should be EXTERNAL", loss, files);
}

static size_t count_data_files(Volume *volume, const char *path) {
    Entry entry = volume_stat(volume, path);
    if (entry.kind != ENTRY_FOLDER || entry.is_link)
        return entry.size > 0;
    size_t count = 0;
    EntryList entries = volume_list_unordered(volume, path);
    LIST_EACH (child, entries)
        if (!path_is_hidden(child->name))
            count += count_data_files(volume, path_join(volume->arena, path, child->name));
    return count;
}

static bool overlaps_any(const char *folder, StringList paths) {
    LIST_EACH (path, paths)
        if (path_within(*path, folder) || path_within(folder, *path))
            return true;
    return false;
}

// Nothing is lost by a move, so nothing is kept; but a table that is left with fewer files gives other answers.
static void warn_of_moved(Warehouse *warehouse, const Space *space) {
    RowFolderList readers = locations_list(transaction_preview(warehouse));
    LIST_EACH (reader, readers) {
        const char *folder = reader->rows.place.path;
        if (!overlaps_any(folder, space->moved) ||
            count_data_files(space_preview(space), folder) >= count_data_files(space->volume, folder))
            continue;
        warn_at(warehouse->options.reporter, (Span){0}, "shared-location",
                "this moves rows away from %s" DETAIL "they were in %s" HINT
                "to leave them there too, copy them with INSERT or dfs -cp",
                describe_reader(transaction_arena(warehouse), reader), volume_describe(space->volume, folder));
        return;
    }
}

void trash_keep_files(Warehouse *warehouse) {
    Space *space = &warehouse->transaction->tables;
    Disposal disposal = {warehouse, transaction_arena(warehouse), .space = space};
    // Backwards, so that a folder is in the trash before what was taken out of it earlier.
    for (size_t i = space->removals.count; i-- > 0;)
        dispose_of(&disposal, &space->removals.items[i]);
    const char *trash = disposal.trash ? volume_describe(space->volume, disposal.trash) : NULL;
    if (disposal.shared.count)
        warn_of_shared(&disposal, trash);
    else if (space->moved.count)
        warn_of_moved(warehouse, space);
    if (disposal.foreign.count)
        warn_at(warehouse->options.reporter, (Span){0}, "foreign-files",
                "this removes files that skep did not write, so they go to %s" DETAIL
                "%s: put there, edited, or written for another table or path" TRASH_HINT,
                trash, describe_files(&disposal, disposal.foreign));
    if (disposal.hidden.count && trash)
        warn_at(warehouse->options.reporter, (Span){0}, "hidden-values",
                "updated rows lose the values that ALTER TABLE has hidden, so their old files go to %s" DETAIL
                "%s: written with columns that have since been renamed, dropped or narrowed" TRASH_HINT,
                trash, describe_files(&disposal, disposal.hidden));
}
