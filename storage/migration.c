#include "storage/migration.h"

#include <fcntl.h>
#include <unistd.h>

#include "storage/formats/format.h"
#include "storage/layout.h"
#include "storage/locations.h"
#include "storage/table_files.h"

static bool is_permitted(Place place, int mode) {
    return faccessat(AT_FDCWD, volume_describe(place.space->volume, place.path), mode, AT_EACCESS) == 0;
}

// A name proves nothing, as Hive too writes 000000_0 and any file may have been edited; so these are only presumed to
// be skep's. A file that gets no record counts as foreign.
static void record_files(OwnedPlace folder, bool may_be_text) {
    Space *space = folder.place.space;
    if (!is_permitted(folder.place, R_OK | W_OK | X_OK) ||
        volume_has(space->volume, place_child(folder.place, CHECKSUMS_FILE).path))
        return;
    EntryList entries = volume_list(space->volume, folder.place.path);
    LIST_EACH (entry, entries) {
        const char *ending = table_files_ending(entry->name);
        Place file = place_child(folder.place, entry->name);
        if (entry->kind == ENTRY_FILE && !entry->is_link && ending &&
            (string_equal(ending, OWN_CSV_SUFFIX) || (may_be_text && !ending[0])) && is_permitted(file, R_OK))
            checksums_add(space->checksums, file.path, (Provenance){folder.owner, .is_presumed = true});
    }
}

static bool may_have_written_text(Warehouse *warehouse, const RowFolder *folder) {
    Place home = layout_home(warehouse, folder->table);
    return !volume_has(home.space->volume, place_child(home, GUEST_FILE).path) &&
           (format_for_writing(folder->table) != &own_csv_format ||
            layout_partition(warehouse, folder->table, &folder->partition).storage);
}

// Who may have written the files of a folder that tables read.
typedef struct Writers {
    size_t count;
    bool may_be_text;
    OwnedPlace last;
} Writers;

// The file of INSERT OVERWRITE DIRECTORY is alone in its folder.
static void record_directories(Place folder, const TextMap *writers) {
    if (!is_permitted(folder, R_OK | X_OK))
        return;
    size_t visible = 0;
    EntryList entries = volume_list(folder.space->volume, folder.path);
    LIST_EACH (entry, entries) {
        visible += !path_is_hidden(entry->name);
        if (entry->kind == ENTRY_FOLDER && !entry->is_link)
            record_directories(place_child(folder, entry->name), writers);
    }
    const Writers *tables = text_map_get(writers, text_of(folder.path));
    Arena *arena = folder.space->volume->arena;
    if (visible == 1 && !(tables && tables->may_be_text) &&
        volume_has(folder.space->volume, place_child(folder, table_files_name(arena, 0, "")).path))
        record_files((OwnedPlace){folder, OWNER_DIRECTORY}, true);
}

void migration_add_checksums(Warehouse *warehouse) {
    Arena *arena = transaction_arena(warehouse);
    Space *space = transaction_tables(warehouse);
    TextMap writers = {0};
    RowFolderList folders = locations_list(warehouse);
    LIST_EACH (folder, folders) {
        TextMapEntry *entry = text_map_entry(arena, &writers, text_of(folder->rows.place.path));
        Writers *found = entry->value = entry->value ? entry->value : NEW(arena, Writers);
        *found =
            (Writers){found->count + 1, found->may_be_text || may_have_written_text(warehouse, folder), folder->rows};
    }
    LIST_EACH (entry, writers.entries) {
        const Writers *found = entry->value;
        if (found->count == 1)
            record_files(found->last, found->may_be_text);
    }
    Place root = {space, PRIVATE_ROOT};
    if (!volume_stat(space->volume, root.path).is_link)
        record_directories(root, &writers);
    checksums_save(space->checksums, changes_write);
    changes_write(space->changes, CHECKSUMS_MARK, TEXT(CHECKSUMS_MARK_TEXT));
}
