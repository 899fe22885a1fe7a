// The calls that each system makes in its own way: linux.c has Linux's, and web/engine/system.c a browser's. The rest
// of the engine keeps to POSIX.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { SYSTEM_ALIGNMENT = 16, HUGE_PAGE_SIZE = 2 << 20 };

// Once, before any other call.
void system_prepare(void);

size_t system_memory_size(void);

// The cores that this process may use.
size_t system_core_count(void);

// Like realloc, and aligned to SYSTEM_ALIGNMENT.
void *system_reallocate(void *memory, size_t old_size, size_t new_size);

// Zeroed memory for the largest blocks, on huge pages where there are any. NULL if there is no memory.
void *system_pages_new(size_t size);

// NULL if there is no memory, and the old memory then stays.
void *system_pages_grow(void *memory, size_t old_size, size_t new_size);

void system_pages_free(void *memory, size_t size);

// Fails if the system has none.
void system_random_bytes(void *bytes, size_t size);

// Gives each file the other's name, at once. False if the system cannot.
bool system_exchange_files(const char *path, const char *other_path);

// Only a hint: that the file's contents may start for the disk.
void system_start_sync(int descriptor);

// Like fsync, for the whole file system that holds the file.
int system_sync_all(int descriptor);

// Loads the library if need be. NULL if that or the function is missing.
void *system_library_function(const char *library_file, const char *name);
