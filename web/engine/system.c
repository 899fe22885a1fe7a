// common/system/system.h for WebAssembly: one thread, files in memory, and every library linked in.
#include "common/system/system.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/min_max.h"
#include "engine/functions/xml/xml_library.h"

// Half of what the module may grow to, since a block that grows is there twice for a moment.
enum { MEMORY_SIZE = 1 << 30 };

enum { MOST_RANDOM_BYTES = 256 }; // of one call of getentropy

void system_prepare(void) {
}

size_t system_memory_size(void) {
    return MEMORY_SIZE;
}

size_t system_core_count(void) {
    return 1;
}

// Emscripten's realloc aligns only to 8.
void *system_reallocate(void *memory, size_t old_size, size_t new_size) {
    void *moved;
    if (posix_memalign(&moved, SYSTEM_ALIGNMENT, new_size) != 0)
        return NULL;
    if (memory)
        memcpy(moved, memory, size_min(old_size, new_size));
    free(memory);
    return moved;
}

void *system_pages_new(size_t size) {
    void *memory = system_reallocate(NULL, 0, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *system_pages_grow(void *memory, size_t old_size, size_t new_size) {
    return system_reallocate(memory, old_size, new_size);
}

void system_pages_free(void *memory, size_t size) {
    (void)size;
    free(memory);
}

void system_random_bytes(void *bytes, size_t size) {
    for (size_t filled = 0; filled < size; filled += MOST_RANDOM_BYTES)
        if (getentropy((char *)bytes + filled, size_min(size - filled, MOST_RANDOM_BYTES)) != 0)
            fail(ERROR_IO, "cannot get random bytes: %s", strerror(errno));
}

bool system_exchange_files(const char *path, const char *other_path) {
    (void)path, (void)other_path;
    return false;
}

void system_start_sync(int descriptor) {
    (void)descriptor;
}

int system_sync_all(int descriptor) {
    return fsync(descriptor);
}

// The codecs' libraries are left out, for their size.
void *system_library_function(const char *library_file, const char *name) {
    (void)library_file;
#define FIND(function)                 \
    if (string_equal(name, #function)) \
        return (void *)(function);
    XML_FUNCTIONS(FIND)
#undef FIND
    return NULL;
}
