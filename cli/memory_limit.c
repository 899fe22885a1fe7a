#include "cli/memory_limit.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/min_max.h"
#include "common/system/file.h"
#include "common/system/system.h"

// The rest is for the page cache, the stacks and other processes.
enum { PERCENT_USED = 80, LINE_SIZE = 32 };

// SIZE_MAX if the file is missing or says "max".
static size_t read_limit(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    char line[LINE_SIZE];
    size_t limit = fgets(line, sizeof line, file) ? strtoul(line, NULL, 10) : 0;
    fclose(file);
    return limit ? limit : SIZE_MAX;
}

// The least limit of a group and its ancestors. A container may have its own group mounted as the root, and then that
// is the only one of them to be found.
static size_t least_limit(Arena *arena, const char *mount, Text group, const char *file_name) {
    size_t least = SIZE_MAX;
    for (size_t end = 0; end <= group.length; end++)
        if (end == group.length || group.data[end] == '/')
            least =
                size_min(least, read_limit(string_format(arena, "%s%.*s/%s", mount, (int)end, group.data, file_name)));
    return least;
}

// A line is NUMBER:CONTROLLERS:GROUP. That of version 2 names no controllers.
static size_t limit_of_line(Arena *arena, const char *mounts, Text line) {
    text_cut(&line, ':');
    Text controllers = line.data ? text_cut(&line, ':') : line;
    if (!line.data)
        return SIZE_MAX;
    if (controllers.length == 0)
        return least_limit(arena, mounts, line, "memory.max");
    while (controllers.data)
        if (text_equal(text_cut(&controllers, ','), TEXT("memory")))
            return least_limit(arena, string_format(arena, "%s/memory", mounts), line, "memory.limit_in_bytes");
    return SIZE_MAX;
}

size_t memory_limit_of_cgroups(Arena *arena, Text membership, const char *mounts) {
    size_t least = SIZE_MAX;
    while (membership.data)
        least = size_min(least, limit_of_line(arena, mounts, text_cut(&membership, '\n')));
    return least;
}

size_t memory_limit_default(Arena *arena) {
    const char *path = "/proc/self/cgroup";
    Text membership = access(path, R_OK) == 0 ? file_read(arena, path) : TEXT("0::/\n1:memory:/");
    size_t machine = system_memory_size();
    return size_min(machine, memory_limit_of_cgroups(arena, membership, "/sys/fs/cgroup")) / 100 * PERCENT_USED;
}
