#include "storage/table_files.h"

#include <stdlib.h>

enum { NUMBER_DIGITS = 6, MOST_NUMBER_DIGITS = 15, DECIMAL_BASE = 10 };

DataFile table_files_at(Place place) {
    DataFile file = volume_file(place.space->volume, place.path);
    file.volume_path = place.path;
    file.is_own_csv = text_ends_with(text_of(place.path), TEXT(OWN_CSV_SUFFIX));
    file.has_types = text_ends_with(text_of(place.path), TEXT(TYPED_CSV_SUFFIX));
    return file;
}

static void add_folder(Place folder, FolderLister *lister, const void *context, DataFileList *files) {
    EntryList entries = volume_list(folder.space->volume, folder.path);
    if (lister && lister(context, folder, entries, files))
        return;
    LIST_EACH (entry, entries)
        table_files_add_entry(folder, entry, lister, context, files);
}

void table_files_add_entry(Place folder, const Entry *entry, FolderLister *lister, const void *context,
                           DataFileList *files) {
    if (path_is_hidden(entry->name))
        return;
    Place place = place_child(folder, entry->name);
    if (entry->is_link && !folder.space->mapped)
        volume_refuse_links(place.space->volume, place.path);
    if (entry->kind == ENTRY_FOLDER)
        add_folder(place, lister, context, files);
    else if (entry->kind == ENTRY_FILE)
        LIST_PUSH(place.space->volume->arena, *files, table_files_at(place));
}

DataFileList table_files_list_with(Place folder, FolderLister *lister, const void *context) {
    DataFileList files = {0};
    add_folder(folder, lister, context, &files);
    if (files.count == 0 && volume_stat(folder.space->volume, folder.path).kind == ENTRY_FILE)
        LIST_PUSH(folder.space->volume->arena, files, table_files_at(folder));
    return files;
}

DataFileList table_files_list(Place folder) {
    return table_files_list_with(folder, NULL, NULL);
}

static _Noreturn void fail_written_twice(const Space *space, const char *folder) {
    fail(ERROR_INVALID,
         "%s is written twice by one statement, which would lose rows" HINT
         "join the two queries with UNION ALL, or give each a partition or folder that lies outside the other's",
         volume_describe(space->volume, folder));
}

void table_files_reserve(Place folder, bool overwrites) {
    Space *space = folder.space;
    Arena *arena = space->volume->arena;
    if (overwrites && text_map_get(&space->written_in, text_of(folder.path)))
        fail_written_twice(space, folder.path);
    for (const char *path = folder.path; path[0]; path = path_parent(arena, path)) {
        if (text_map_get(&space->overwritten, text_of(path)))
            fail_written_twice(space, path);
        text_map_put(arena, &space->written_in, text_of(path), path);
    }
    if (overwrites)
        text_map_put(arena, &space->overwritten, text_of(folder.path), folder.path);
}

void table_files_clear(OwnedPlace folder, bool is_overwritten) {
    EntryList entries = volume_list(changes_preview(space_changes(folder.place.space)), folder.place.path);
    LIST_EACH (entry, entries)
        if (!path_is_hidden(entry->name))
            ownership_remove(ownership_child(folder, entry->name), is_overwritten);
}

const char *table_files_ending(const char *name) {
    size_t digits = strspn(name, "0123456789");
    if (digits < NUMBER_DIGITS || digits > MOST_NUMBER_DIGITS || strncmp(name + digits, "_0", 2) != 0)
        return NULL;
    return name + digits + 2;
}

const char *table_files_last(Place folder, size_t *next_number) {
    const char *last = NULL;
    *next_number = 0;
    EntryList entries = volume_list(space_preview(folder.space), folder.path);
    LIST_EACH (entry, entries) {
        if (!table_files_ending(entry->name))
            continue;
        size_t number = strtoul(entry->name, NULL, DECIMAL_BASE);
        if (number >= *next_number) {
            *next_number = number + 1;
            last = entry->name;
        }
    }
    return last;
}

const char *table_files_name(Arena *arena, size_t number, const char *ending) {
    return string_format(arena, "%0*zu_0%s", NUMBER_DIGITS, number, ending);
}

OwnedPlace table_files_unused(OwnedPlace folder, const char *name) {
    Volume *preview = changes_preview(space_changes(folder.place.space));
    int stem = (int)strcspn(name, ".");
    OwnedPlace file = ownership_child(folder, name);
    for (size_t number = 1; volume_has(preview, file.place.path); number++)
        file =
            ownership_child(folder, string_format(preview->arena, "%.*s_copy_%zu%s", stem, name, number, name + stem));
    return file;
}
