#include "common/system/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "common/diagnostic.h"

// Has malloc keep the smaller blocks that are freed, which it would otherwise map and fault in again for every morsel.
void system_prepare(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE_SIZE);
    mallopt(M_TRIM_THRESHOLD, 4 * HUGE_PAGE_SIZE);
#endif
}

size_t system_memory_size(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

size_t system_core_count(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (size_t)CPU_COUNT(&cores);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

void *system_reallocate(void *memory, size_t old_size, size_t new_size) {
    _Static_assert(alignof(max_align_t) >= SYSTEM_ALIGNMENT, "realloc aligns well enough");
    (void)old_size;
    return realloc(memory, new_size);
}

// Hash tables and sorts reach all over their memory, and on small pages they spend much of their time translating
// addresses. This maps more than is asked for, and trims it to start on a huge page.
void *system_pages_new(size_t size) {
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size = (size + page_size - 1) / page_size * page_size;
    char *mapped = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t lead = -(uintptr_t)mapped % HUGE_PAGE_SIZE;
    if (lead)
        munmap(mapped, lead);
    munmap(mapped + lead + size, HUGE_PAGE_SIZE - lead);
    madvise(mapped + lead, size, MADV_HUGEPAGE); // a kernel without them refuses, which does no harm
    return mapped + lead;
}

void *system_pages_grow(void *memory, size_t old_size, size_t new_size) {
    void *place = system_pages_new(new_size);
    if (place && mremap(memory, old_size, new_size, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED) {
        system_pages_free(place, new_size);
        return NULL;
    }
    return place;
}

void system_pages_free(void *memory, size_t size) {
    munmap(memory, size);
}

void system_random_bytes(void *bytes, size_t size) {
    for (size_t filled = 0; filled < size;) {
        ssize_t got = getrandom((char *)bytes + filled, size - filled, 0);
        if (got < 0 && errno != EINTR)
            fail(ERROR_IO, "cannot get random bytes: %s", strerror(errno));
        filled += got > 0 ? (size_t)got : 0;
    }
}

bool system_exchange_files(const char *path, const char *other_path) {
    return renameat2(AT_FDCWD, path, AT_FDCWD, other_path, RENAME_EXCHANGE) == 0;
}

void system_start_sync(int descriptor) {
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

int system_sync_all(int descriptor) {
    return syncfs(descriptor);
}

void *system_library_function(const char *library_file, const char *name) {
    void *library = dlopen(library_file, RTLD_LAZY);
    return library ? dlsym(library, name) : NULL;
}
