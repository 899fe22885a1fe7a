// A file that holds some of a table's rows: on disk, or in an overlay's memory.
#pragma once

#include <sys/stat.h>

#include "common/list.h"
#include "common/text.h"
#include "values/type.h"

#define OWN_CSV_SUFFIX ".skep.csv"
#define TYPED_CSV_SUFFIX ".typed" OWN_CSV_SUFFIX // see write/written_types.h

typedef struct DataFile {
    const char *path; // for messages; also what to open, unless the file is in memory
    size_t size;
    const char *volume_path;       // of a file in a table's folder: where a transaction finds it
    const char *bytes;             // NULL unless the file is in memory
    bool is_own_csv;               // skep wrote it in its own CSV; otherwise it is read as the table's format declares
    bool has_types;                // its header has the types that it was written with
    bool is_original;              // it is being moved, and is not as skep wrote it: its copy will be the only one
    const struct Storage *storage; // of its partition, if that has a format of its own; otherwise NULL
    FieldList columns;             // of its partition, if that has columns of its own; otherwise empty
    const struct Table *table;     // of a file in an attached folder: how that file is read; otherwise NULL
    struct WriteHistory *history;  // of a file among Hive's base and delta folders; otherwise NULL
    uint64_t inode;
    int64_t modified;
    const char *retained; // the folder where a writer that takes the file away keeps it (files/retention.h); or NULL
} DataFile;

typedef LIST(DataFile) DataFileList;

typedef enum WrittenKind { WRITTEN_ORIGINAL, WRITTEN_BASE, WRITTEN_DELTA, WRITTEN_DELETES } WrittenKind;

// A file of a transactional table (transactional.h), with what its name and its folder's say.
typedef struct WrittenFile {
    DataFile data;
    WrittenKind kind;
    int64_t write;             // the last in the folder; 0 for an original file
    int64_t statement, bucket; // -1 if the names have none
} WrittenFile;

// The current files of one such table or partition, with its delete deltas.
typedef struct WriteHistory {
    Arena *arena;
    LIST(WrittenFile) files;
    bool has_deletes;
    const struct LastEvents *last_events; // the ORC reader's, once it has read them
} WriteHistory;

// Nanoseconds since the epoch.
int64_t data_file_modified(const struct stat *status);

// Its name in the `retained` folder.
const char *data_file_identity(Arena *arena, DataFile file);

// Opens a file that is on disk, until the arena ends: the one that was listed, even if a commit has since replaced it.
int data_file_open(Arena *arena, DataFile file);

// Fills `out` from a part that lies within the file. `descriptor` is data_file_open's, unless the file is in memory.
void data_file_read_at(const DataFile *file, int descriptor, size_t offset, char *out, size_t size);

// Hands over all the bytes of a file, a piece at a time. The last piece may be empty.
void data_file_read(Arena *arena, DataFile file, void (*take)(void *context, Text piece), void *context);
