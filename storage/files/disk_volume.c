// A volume that is a folder on disk. It holds no file open between calls.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diagnostic.h"
#include "common/system/system.h"
#include "storage/files/volume.h"

enum {
    LARGE_WRITE_SIZE = 512 << 10,
    MOST_SEPARATE_SYNCS = 64, // past this many, one sync of the whole file system is quicker
    FILE_MODE = 0666,
    FOLDER_MODE = 0777,
};

static _Noreturn void fail_to(const char *action, const char *path) {
    fail(ERROR_IO, "cannot %s %s: %s", action, path, strerror(errno));
}

static _Noreturn void close_and_fail_to(int descriptor, const char *action, const char *path) {
    int cause = errno;
    close(descriptor);
    errno = cause;
    fail_to(action, path);
}

static bool errno_says_absent(void) {
    return errno == ENOENT || errno == ENOTDIR;
}

static Entry disk_stat(Volume *volume, const char *path) {
    const char *full = volume_describe(volume, path);
    struct stat status;
    int outcome = lstat(full, &status);
    bool is_link = outcome == 0 && S_ISLNK(status.st_mode);
    if (is_link)
        outcome = stat(full, &status);
    if (outcome != 0 && !errno_says_absent())
        fail_to("look at", full);
    if (outcome != 0)
        return (Entry){.kind = ENTRY_ABSENT, .is_link = is_link};
    return (Entry){
        .kind = S_ISDIR(status.st_mode) ? ENTRY_FOLDER : ENTRY_FILE,
        .is_link = is_link,
        .size = (size_t)status.st_size,
        .modified = data_file_modified(&status),
        .inode = status.st_ino,
    };
}

static void close_folder(void *folder) {
    if (*(DIR **)folder)
        closedir(*(DIR **)folder);
    *(DIR **)folder = NULL;
}

static Entry entry_of(Volume *volume, const char *folder, const struct dirent *item) {
    Entry entry = {.kind = item->d_type == DT_DIR ? ENTRY_FOLDER : ENTRY_FILE};
    if (item->d_type != DT_DIR && item->d_type != DT_REG)
        entry = disk_stat(volume, path_join(volume->arena, folder, item->d_name));
    entry.name = string_copy(volume->arena, item->d_name);
    return entry;
}

static EntryList disk_list(Volume *volume, const char *path, bool only_files) {
    if (volume->refuses_links)
        volume_refuse_links(volume, path);
    const char *full = volume_describe(volume, path);
    EntryList entries = {0};
    DIR **folder = NEW(volume->arena, DIR *);
    arena_defer(volume->arena, close_folder, (void *)folder);
    *folder = opendir(full);
    if (!*folder && errno_says_absent())
        return entries;
    if (!*folder)
        fail_to("list", full);
    for (;;) {
        errno = 0;
        const struct dirent *item = readdir(*folder);
        if (!item)
            break;
        if (string_equal(item->d_name, ".") || string_equal(item->d_name, "..") ||
            (only_files && item->d_type == DT_DIR))
            continue;
        Entry entry = entry_of(volume, path, item);
        if (!only_files || entry.kind == ENTRY_FILE)
            LIST_PUSH(volume->arena, entries, entry);
    }
    if (errno)
        fail_to("list", full);
    close_folder((void *)folder);
    return entries;
}

static DataFile disk_file(Volume *volume, const char *path) {
    if (volume->refuses_links)
        volume_refuse_links(volume, path);
    Entry entry = disk_stat(volume, path);
    return (DataFile){.path = volume_describe(volume, path),
                      .size = entry.size,
                      .inode = entry.inode,
                      .modified = entry.modified,
                      .retained = volume->retained};
}

static void disk_make_folder(Volume *volume, const char *path) {
    const char *full = volume_describe(volume, path);
    // Outside the warehouse, another run may just have made it.
    if (mkdir(full, FOLDER_MODE) != 0 && (errno != EEXIST || disk_stat(volume, path).kind != ENTRY_FOLDER))
        fail_to("create the folder", full);
}

static void disk_append(Volume *volume, const char *path, Text bytes) {
    const char *full = volume_describe(volume, path);
    int descriptor = open(full, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, FILE_MODE);
    if (descriptor < 0)
        fail_to("write", full);
    bool is_large = bytes.length >= LARGE_WRITE_SIZE;
    while (bytes.length) {
        ssize_t size = write(descriptor, bytes.data, bytes.length);
        if (size >= 0)
            bytes = text_from(bytes, (size_t)size);
        else if (errno != EINTR)
            close_and_fail_to(descriptor, "write", full);
    }
    if (is_large) // the disk works while the query does, and the commit's sync is short
        system_start_sync(descriptor);
    if (close(descriptor) != 0)
        fail_to("write", full);
}

static void disk_move(Volume *volume, const char *from, const char *to) {
    const char *source = volume_describe(volume, from), *target = volume_describe(volume, to);
    if (rename(source, target) != 0)
        fail(ERROR_IO, "cannot move %s to %s: %s", source, target, strerror(errno));
}

// Unlinking comes first so that a symbolic link is removed, never followed.
static void disk_erase(Volume *volume, const char *path) {
    const char *full = volume_describe(volume, path);
    if (unlink(full) == 0 || errno_says_absent())
        return;
    if (errno != EISDIR)
        fail_to("remove", full);
    if (rmdir(full) == 0)
        return;
    chmod(full, S_IRWXU); // it may be read-only
    EntryList entries = disk_list(volume, path, false);
    LIST_EACH (entry, entries)
        disk_erase(volume, path_join(volume->arena, path, entry->name));
    if (rmdir(full) != 0)
        fail_to("remove", full);
}

// What has since been moved away needs no sync, and some file systems cannot sync a folder.
static void sync_with(int (*sync_call)(int descriptor), const char *full) {
    int descriptor = open(full, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 && errno_says_absent())
        return;
    if (descriptor < 0)
        fail_to("sync", full);
    if (sync_call(descriptor) != 0 && errno != EINVAL)
        close_and_fail_to(descriptor, "sync", full);
    close(descriptor);
}

static void disk_sync(Volume *volume, StringList paths) {
    if (paths.count > MOST_SEPARATE_SYNCS) {
        sync_with(system_sync_all, volume->root);
        return;
    }
    LIST_EACH (path, paths)
        sync_with(fsync, volume_describe(volume, *path));
}

Volume *disk_volume(Arena *arena, const char *folder) {
    static const VolumeMethods methods = {
        disk_stat, disk_list, disk_file, disk_make_folder, disk_append, disk_move, disk_erase, disk_sync,
    };
    return MAKE(arena, Volume, .methods = &methods, .arena = arena, .root = folder);
}
