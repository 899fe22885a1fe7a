#include "engine/exec/task_folder.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/system/private_folder.h"
#include "storage/paths.h"

// Replaces the archive $1 with a folder of the same name, as Hadoop does.
static const char unpack_script[] = "mv \"$1\" \"$1.packed\" && mkdir \"$1\" && cd \"$1\" && case $2 in "
                                    "*.zip | *.jar) unzip -q \"$1.packed\" ;; *) tar -xf \"$1.packed\" ;; esac";

typedef struct TaskFolder {
    Arena *arena;
    Warehouse *warehouse;
    const char *path; // NULL until it has something
    TextMap names;
} TaskFolder;

static void unpack(const char *copy, const char *original) {
    char *arguments[] = {"sh", "-c", (char *)unpack_script, "sh", (char *)copy, (char *)original, NULL};
    pid_t process;
    int status = -1;
    if (posix_spawn(&process, "/bin/sh", NULL, NULL, arguments, environ) == 0)
        while (waitpid(process, &status, 0) < 0 && errno == EINTR)
            continue;
    if (status != 0)
        fail(ERROR_IO, "cannot unpack the archive %s" HINT "that takes tar, or unzip", original);
}

// A path of the cluster's is seldom here, so a file of that name in the working folder stands in for it.
static Path find_resource(Warehouse *warehouse, const char *text) {
    Path path = paths_find(warehouse, text, !strstr(text, "://") || text_starts_with(text_of(text), TEXT("file:")));
    return path.entry.kind == ENTRY_ABSENT && *path_name(text) ? paths_find(warehouse, path_name(text), true) : path;
}

// What follows a # is the name that the task sees.
static void add_resource(TaskFolder *self, Text written, ResourceKind kind) {
    Arena *arena = self->arena;
    Path path = find_resource(self->warehouse, text_to_string(arena, text_cut(&written, '#')));
    const char *name = path_name(written.length ? text_to_string(arena, written) : path.text);
    bool is_local_folder = path.entry.kind == ENTRY_FOLDER && path.is_local;
    if ((path.entry.kind != ENTRY_FILE && !is_local_folder) || text_map_get(&self->names, text_of(name)))
        return;
    text_map_put(arena, &self->names, text_of(name), name);
    if (!self->path)
        self->path = private_folder_new(arena, "skep-task.");
    if (is_local_folder) {
        private_folder_link(arena, self->path, name, path.text);
        return;
    }
    private_folder_write(arena, self->path, name, paths_read(self->warehouse, path));
    if (kind == RESOURCE_ARCHIVE)
        unpack(string_format(arena, "%s/%s", self->path, name), path.text);
}

const char *task_folder_new(Arena *arena, const Environment *environment) {
    TaskFolder self = {arena, .warehouse = environment->warehouse};
    for (ResourceKind kind = 0; kind < RESOURCE_KIND_COUNT; kind++)
        LIST_EACH (entry, environment->resources[kind].entries)
            if (entry->value && kind != RESOURCE_JAR)
                add_resource(&self, entry->key, kind);
    return self.path;
}
