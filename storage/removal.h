// What a transaction removes, as ownership.c finds it and trash.c disposes of it.
#pragma once

#include <stdbool.h>

#include "common/list.h"

typedef struct RemovedFile {
    const char *path;
    const char *moved_with; // the outermost folder around it that holds only foreign files; or else `path`
    bool is_foreign;        // not as skep wrote it for the remover
    bool is_presumed;       // to be skep's, from its name alone
    bool is_replaced;       // by its own owner, in its own folder, so that whoever read it will read its successor
} RemovedFile;

typedef LIST(RemovedFile) RemovedFileList;

// Of one file or folder.
typedef struct Removal {
    const char *path;
    const char *staged; // where it waits to be erased
    const char *owner;  // for whom it is removed
    bool is_overwrite;
    bool has_hidden_values; // which its table does not show, and its successor lacks
    RemovedFileList files;  // those with something to lose: neither empty nor definitions
} Removal;

typedef LIST(Removal) RemovalList;
