#include "storage/write/staged_sink.h"

#include "common/system/interrupt.h"

typedef struct StagedFile {
    const Warehouse *warehouse;
    Volume *volume;
    const char *path;
} StagedFile;

static void append_bytes(void *context, Text bytes, bool is_last) {
    (void)is_last;
    const StagedFile *staged = context;
    interrupt_check(staged->warehouse->options.interrupted);
    volume_append(staged->volume, staged->path, bytes);
}

ByteSink staged_sink(Arena *arena, const Warehouse *warehouse, Volume *volume, const char *path) {
    return (ByteSink){append_bytes, MAKE(arena, StagedFile, warehouse, volume, path)};
}
