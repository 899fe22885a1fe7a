#include "engine/functions/xml/xml_library.h"

#include <pthread.h>

#include "common/system/system.h"

// The file that goes with the headers.
#if LIBXML_VERSION >= 21400
#define LIBRARY_FILE "libxml2.so.16"
#else
#define LIBRARY_FILE "libxml2.so.2"
#endif

// Written once, and read-only from then on.
static XmlLibrary library;
static bool is_loaded;

static void load(void) {
    is_loaded = true;
#define FIND(name) \
    is_loaded &= (library.name = (__typeof__(name) *)system_library_function(LIBRARY_FILE, #name)) != NULL;
    XML_FUNCTIONS(FIND)
#undef FIND
    if (is_loaded)
        library.xmlInitParser();
}

const XmlLibrary *xml_library(Span span) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!is_loaded)
        fail_at(span, ERROR_UNSUPPORTED, "the xpath functions need " LIBRARY_FILE HINT "install the package libxml2");
    return &library;
}
