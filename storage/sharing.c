#include "storage/sharing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/system/file.h"
#include "common/word_set.h"
#include "storage/layout.h"
#include "storage/transaction.h"
#include "values/time/timestamp.h"

enum { LARGEST_COPIED = 4 << 20 };

WarehouseOptions warehouse_options(const Warehouse *warehouse) {
    return warehouse->options;
}

// No statement changes a file in place, but people do: to small ones, and to those that they put beside the tables.
static bool may_be_shared(Arena *arena, DataFile file, const char *path) {
    const char *folder = path_parent(arena, path);
    bool is_loose = !folder[0] || text_ends_with(text_of(folder), TEXT(DATABASE_SUFFIX));
    return !file.bytes && file.size > LARGEST_COPIED && !is_loose;
}

static void copy_file(Volume *from, Volume *to, const char *path) {
    DataFile file = volume_file(from, path);
    const char *copy = volume_describe(to, path);
    if (may_be_shared(from->arena, file, path) && link(file.path, copy) == 0)
        return;
    volume_append_file(to, path, file);
    struct timespec modified = {(time_t)(file.modified / NANOS_PER_SECOND), file.modified % NANOS_PER_SECOND};
    if (!file.bytes) // for dfs -ls
        utimensat(AT_FDCWD, copy, (struct timespec[]){modified, modified}, 0);
}

static void copy_link(Volume *from, Volume *to, const char *path) {
    if (symlink(file_real_path(from->arena, volume_describe(from, path)), volume_describe(to, path)) != 0)
        fail(ERROR_IO, "cannot make %s: %s", volume_describe(to, path), strerror(errno));
}

// The copy itself is among them if $TMPDIR lies in the warehouse.
static bool is_left_out(Volume *to, const char *path) {
    return word_set_has(STAGING_FOLDER " " OWN_FOLDER "/trash " OWN_FOLDER "/presumed .git", text_of(path)) ||
           string_equal(path_name(path), path_name(to->root));
}

static void copy_folder(Volume *from, Volume *to, const char *folder) {
    EntryList entries = volume_list_unordered(from, folder);
    LIST_EACH (entry, entries) {
        const char *path = path_join(from->arena, folder, entry->name);
        if (entry->kind == ENTRY_ABSENT || is_left_out(to, path))
            continue;
        if (entry->is_link) {
            copy_link(from, to, path);
        } else if (entry->kind == ENTRY_FILE) {
            copy_file(from, to, path);
        } else {
            volume_make_folder(to, path);
            copy_folder(from, to, path);
        }
    }
}

void warehouse_copy(Arena *arena, Warehouse *warehouse, const char *folder) {
    Arena *own = arena_new(arena, NULL);
    warehouse = warehouse_overlay(own, warehouse);
    warehouse_begin(warehouse, own, false);
    copy_folder(transaction_tables(warehouse)->volume, disk_volume(own, folder), "");
    arena_free(own);
}

void warehouse_confine(Warehouse *warehouse) {
    warehouse->is_confined = true;
}
