// What skep uses of glibc and Emscripten's C library may lack. It comes before every file.
#pragma once

#include <stddef.h>
#include <sys/stat.h>

#ifndef ALLPERMS
#define ALLPERMS 07777
#define ACCESSPERMS 0777
#define DEFFILEMODE 0666
#endif

// Only for the braces in the patterns of skep.yml, and the page has no project.
#define FNM_EXTMATCH 0

// NOLINTNEXTLINE(readability-redundant-declaration)
void qsort_r(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *), void *context);
