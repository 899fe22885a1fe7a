#include "storage/write/local_output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "storage/files/records.h"
#include "storage/layout.h"
#include "storage/table_files.h"

// A line with the size and hash of each file that skep wrote in the folder, which is how it knows its own. Where skep
// 0.1 wrote the file, the line has its time in place of the hash.
#define RECEIPT_FILE ".skep-output"
#define RECEIPT_DRAFT RECEIPT_FILE ".new"
#define UNFINISHED_PREFIX ".skep-unfinished-"

enum { NO_LOCK = -1 };

struct LocalOutput {
    Warehouse *warehouse;
    Arena *arena;
    Volume *volume;
    Place folder;
    const char *real_folder, *name;
    const char *existing_folder; // the nearest that was there already
    const char *staged;          // NULL once it is in place
    int folder_lock, staged_lock;
    StringList outdated; // skep's files under other names
};

// The path with its symbolic links resolved, as far as it exists.
static const char *real_path(Arena *arena, const char *normal) {
    char resolved[PATH_MAX];
    if (!normal[0] || realpath(path_join(arena, "/", normal), resolved))
        return normal[0] ? path_normalise(arena, resolved) : "";
    return path_join(arena, real_path(arena, path_parent(arena, normal)), path_name(normal));
}

static const char *real_option(Arena *arena, const char *path) {
    return real_path(arena, layout_normalise_local(arena, path));
}

static void refuse_guarded_folder(Warehouse *warehouse, const char *normal) {
    Arena *arena = transaction_arena(warehouse);
    const WarehouseOptions *options = &warehouse->options;
    const char *folder = real_path(arena, normal);
    if (options->folder && path_within(folder, real_option(arena, options->folder)))
        fail(ERROR_FORBIDDEN, "the local directory /%s is in the warehouse" HINT "write to a folder outside it",
             normal);
    LIST_EACH (mapping, options->mapped)
        if (path_within(folder, real_option(arena, mapping->value)))
            fail(ERROR_FORBIDDEN,
                 "the local directory /%s is in %s, which is mapped and so only read" HINT
                 "write to a folder outside it",
                 normal, mapping->value);
}

static const char *receipt_line(const LocalOutput *output, const char *path) {
    DataFile file = volume_file(output->volume, path);
    return string_format(output->arena, "[%zu %s]\n", file.size, checksums_hash(output->arena, file));
}

static bool is_attached(Warehouse *warehouse, const char *normal) {
    Arena *arena = transaction_arena(warehouse);
    LIST_EACH (attached, warehouse->options.attached)
        if (path_within(real_path(arena, normal), real_option(arena, attached->value)))
            return true;
    return false;
}

static const char *path_in(const LocalOutput *output, const char *name) {
    return place_child(output->folder, name).path;
}

// The receipt's line for the file, if skep wrote it; otherwise NULL.
static const char *find_receipt(const LocalOutput *output, const char *name) {
    const char *path = path_in(output, name), *receipt = path_in(output, RECEIPT_FILE);
    Entry entry = volume_stat(output->volume, path);
    if (entry.kind != ENTRY_FILE || entry.is_link || !volume_has(output->volume, receipt) ||
        is_attached(output->warehouse, path))
        return NULL;
    Text lines = volume_read(output->volume, receipt);
    const char *line = string_format(output->arena, "[%zu %" PRId64 "]\n", entry.size, entry.modified);
    if (text_find(lines, text_of(line)) == TEXT_NOT_FOUND)
        line = receipt_line(output, path);
    return text_find(lines, text_of(line)) == TEXT_NOT_FOUND ? NULL : line;
}

static void refuse_foreign_output(const LocalOutput *output) {
    if (volume_is_occupied(output->volume, path_in(output, output->name)) && !find_receipt(output, output->name))
        fail(ERROR_FORBIDDEN,
             "/%s is not as skep wrote it, so it will not be overwritten" HINT
             "move or remove it, or name another folder",
             path_in(output, output->name));
}

static bool is_on_disk(const LocalOutput *output) {
    return output->warehouse->layer->folder != NULL;
}

static void unlock(int *lock) {
    if (*lock != NO_LOCK)
        close(*lock);
    *lock = NO_LOCK;
}

// NO_LOCK in memory, and where the file system has no locks. Each file is still replaced whole.
static int lock(const LocalOutput *output, const char *path, int kind) {
    const char *full = volume_describe(output->volume, path);
    int descriptor = is_on_disk(output) ? open(full, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : NO_LOCK;
    if (descriptor == NO_LOCK || flock(descriptor, kind) == 0)
        return descriptor;
    bool is_interrupted = errno == EINTR;
    close(descriptor);
    if (is_interrupted)
        fail(ERROR_INTERRUPTED, "interrupted while waiting for the lock on %s", full);
    return NO_LOCK;
}

// A run keeps its unfinished file locked, so one that is not locked was left by a run that died.
static void erase_abandoned(const LocalOutput *output) {
    EntryList entries = volume_list_unordered(output->volume, output->folder.path);
    LIST_EACH (entry, entries) {
        if (!text_starts_with(text_of(entry->name), TEXT(UNFINISHED_PREFIX)))
            continue;
        const char *path = path_in(output, entry->name), *full = volume_describe(output->volume, path);
        int abandoned = lock(output, path, LOCK_EX | LOCK_NB);
        if (abandoned != NO_LOCK)
            unlink(full);
        unlock(&abandoned);
    }
}

static void erase_unfinished(void *context) {
    const LocalOutput *output = context;
    volume_erase(output->volume, output->staged);
    if (output->folder_lock != NO_LOCK)
        volume_erase(output->volume, path_in(output, RECEIPT_DRAFT));
    for (const char *made = output->folder.path; !string_equal(made, output->existing_folder);
         made = path_parent(output->arena, made))
        rmdir(volume_describe(output->volume, made));
}

static void end_output(void *context) {
    LocalOutput *output = context;
    Diagnostic ignored;
    if (output->staged && is_on_disk(output))
        attempt(erase_unfinished, output, &ignored);
    unlock(&output->staged_lock);
    unlock(&output->folder_lock);
}

static void create_staged(LocalOutput *output) {
    const char *path = NULL;
    for (size_t number = 1; !path || volume_has(output->volume, path); number++)
        path = path_in(output, string_format(output->arena, UNFINISHED_PREFIX "%d-%zu", getpid(), number));
    output->staged = path;
    volume_append(output->volume, path, TEXT(""));
    output->staged_lock = lock(output, path, LOCK_EX);
}

LocalOutput *local_output_open(Warehouse *warehouse, const char *folder, const char *name) {
    Arena *arena = transaction_arena(warehouse);
    Place place = {transaction_local(warehouse),
                   layout_normalise_local(arena, warehouse_local_path(arena, warehouse, folder))};
    refuse_guarded_folder(warehouse, place.path);
    LocalOutput *output = MAKE(arena, LocalOutput, warehouse, arena, place.space->volume, place,
                               .real_folder = real_path(arena, place.path), .name = name, .existing_folder = place.path,
                               .folder_lock = NO_LOCK, .staged_lock = NO_LOCK);
    arena_defer(arena, end_output, output);
    while (!volume_has(output->volume, output->existing_folder))
        output->existing_folder = path_parent(arena, output->existing_folder);
    volume_make_folder(output->volume, place.path);
    output->folder_lock = lock(output, place.path, LOCK_EX);
    refuse_foreign_output(output);
    erase_abandoned(output);
    create_staged(output);
    unlock(&output->folder_lock);
    return output;
}

Place local_output_staged(const LocalOutput *output) {
    return (Place){output->folder.space, output->staged};
}

void local_output_finish(LocalOutput *output) {
    Transaction *transaction = output->warehouse->transaction;
    LIST_EACH (other, transaction->local_outputs)
        if (string_equal((*other)->real_folder, output->real_folder))
            fail(ERROR_INVALID,
                 "the local directory /%s is written twice by one statement" HINT "join the two queries with UNION ALL",
                 output->real_folder);
    LIST_PUSH(output->arena, transaction->local_outputs, output);
}

// The receipt covers the old files and the new one, so a crash on either side of the switch leaves none unaccounted
// for.
static void draft_receipt(LocalOutput *output) {
    Buffer receipt = {.arena = output->arena};
    buffer_add_string(&receipt, receipt_line(output, output->staged));
    const char *foreign = NULL, *draft = path_in(output, RECEIPT_DRAFT);
    EntryList entries = volume_list(output->volume, output->folder.path);
    LIST_EACH (entry, entries) {
        bool may_be_own = string_equal(entry->name, table_files_name(output->arena, 0, OWN_CSV_SUFFIX)) ||
                          string_equal(entry->name, table_files_name(output->arena, 0, ""));
        const char *line = may_be_own ? find_receipt(output, entry->name) : NULL;
        if (line)
            buffer_add_string(&receipt, line);
        if (line && !string_equal(entry->name, output->name))
            LIST_PUSH(output->arena, output->outdated, path_in(output, entry->name));
        if (!line && !path_is_hidden(entry->name))
            foreign = entry->name;
    }
    if (foreign)
        note(output->warehouse->options.reporter, "/%s keeps its other files, such as %s; Hive would delete them",
             output->folder.path, foreign);
    volume_erase(output->volume, draft);
    volume_append(output->volume, draft, buffer_text(&receipt));
    volume_sync(output->volume, WORDS(output->staged, draft));
}

static int compare_folders(const void *a, const void *b) {
    return strcmp((*(LocalOutput *const *)a)->real_folder, (*(LocalOutput *const *)b)->real_folder);
}

// All runs lock folders in one order, so no two wait for each other.
void local_outputs_prepare(Warehouse *warehouse) {
    LocalOutputList outputs = warehouse->transaction->local_outputs;
    if (outputs.count > 1)
        qsort((void *)outputs.items, outputs.count, sizeof(LocalOutput *), compare_folders);
    LIST_EACH (output, outputs) {
        (*output)->folder_lock = lock(*output, (*output)->folder.path, LOCK_EX);
        refuse_foreign_output(*output);
        draft_receipt(*output);
    }
}

static void install(void *context) {
    LocalOutput *output = context;
    volume_move(output->volume, path_in(output, RECEIPT_DRAFT), path_in(output, RECEIPT_FILE));
    volume_move(output->volume, output->staged, path_in(output, output->name));
    output->staged = NULL;
    LIST_EACH (path, output->outdated)
        volume_erase(output->volume, *path);
    end_output(output);
}

void local_outputs_install(Warehouse *warehouse) {
    const Transaction *transaction = warehouse->transaction;
    LIST_EACH (output, transaction->local_outputs) {
        Diagnostic failure;
        if (attempt(install, *output, &failure))
            continue;
        if (output == transaction->local_outputs.items && !transaction->tables.changes &&
            !transaction->temporary.changes)
            fail_again(&failure);
        fail(failure.code,
             "%s" DETAIL "the statement has committed, and its other outputs may be written" HINT
             "run only the insert into this directory again",
             failure.message);
    }
}
