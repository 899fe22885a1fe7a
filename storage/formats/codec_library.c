#include "storage/formats/codec_library.h"

#include <pthread.h>

#include "common/diagnostic.h"
#include "common/system/system.h"

typedef struct SharedObject {
    const char *file, *package;
    bool is_loaded;
} SharedObject;

// Each entry is written once, under the lock.
static SharedObject objects[CODEC_COUNT] = {
    [CODEC_SNAPPY] = {.file = "libsnappy.so.1", .package = "libsnappy1v5"},
    [CODEC_LZ4] = {.file = "liblz4.so.1", .package = "liblz4-1"},
    [CODEC_ZSTD] = {.file = "libzstd.so.1", .package = "libzstd1"},
    [CODEC_BZIP2] = {.file = "libbz2.so.1", .package = "libbz2-1.0"},
};
static CodecLibrary library;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool load(Codec codec) {
    bool has_all = true;
#define FIND(owner, name)            \
    if (has_all && codec == (owner)) \
        has_all = (library.name = (__typeof__(name) *)system_library_function(objects[codec].file, #name)) != NULL;
    CODEC_FUNCTIONS(FIND)
#undef FIND
    return has_all;
}

const CodecLibrary *codec_library(Codec codec, const char *path) {
    if (codec == CODEC_LZO || codec == CODEC_BROTLI)
        fail(ERROR_UNSUPPORTED,
             "%s is compressed with %s, which skep cannot read" HINT "write it again with Snappy, gzip or zstd", path,
             codec_name(codec));
    SharedObject *object = &objects[codec];
    if (!object->file)
        return &library;
    pthread_mutex_lock(&lock);
    bool is_loaded = object->is_loaded = object->is_loaded || load(codec);
    pthread_mutex_unlock(&lock);
    if (!is_loaded)
        fail(ERROR_UNSUPPORTED, "%s is compressed with %s, which needs %s" HINT "install the package %s", path,
             codec_name(codec), object->file, object->package);
    return &library;
}
