// Each change becomes a move for the commit, and is tried out at once on the preview, an overlay of the volume.
// What goes into a folder that is itself new is put straight into that folder's staged copy. Most statements thus
// come down to a single move, which is atomic by itself and needs no journal.
#include "storage/files/changes.h"

#include <stdio.h>

#include "common/system/system.h"
#include "common/text_map.h"
#include "storage/files/journal.h"
#include "storage/files/records.h"
#include "storage/files/retention.h"

struct Changes {
    Arena *arena;
    Volume *volume, *preview;
    DiskAccess *access;
    MoveList moves;
    MoveList moves_ahead; // made first, and never undone
    StringList unsynced;  // the staged files and folders
    StringList pruned;
    size_t staged_count;
};

Changes *changes_new(Volume *volume, DiskAccess *access) {
    if (access) {
        disk_access_start_staging(access);
    } else {
        volume_erase(volume, OWN_FOLDER);
        volume_make_folder(volume, STAGING_FOLDER);
    }
    Arena *arena = volume->arena;
    Volume *preview = memory_volume(arena, memory_tree_new(arena), volume);
    return MAKE(arena, Changes, .arena = arena, .volume = volume, .preview = preview, .access = access);
}

Volume *changes_preview(const Changes *changes) {
    return changes->preview;
}

const char *changes_stage(Changes *changes) {
    const char *path;
    do
        path = string_format(changes->arena, STAGING_FOLDER "/%zu", ++changes->staged_count);
    while (changes->access && disk_access_has_leftovers(changes->access) && volume_is_occupied(changes->volume, path));
    return path;
}

static void add_move(Changes *changes, const char *from, const char *to) {
    volume_move(changes->preview, from, to);
    LIST_PUSH(changes->arena, changes->moves, (Move){from, to});
}

static void make_parent(Changes *changes, const char *path) {
    const char *parent = path_parent(changes->arena, path);
    volume_refuse_links(changes->preview, parent);
    changes_make_folder(changes, parent);
}

// Puts a staged file or folder at a path that is free.
static void install(Changes *changes, const char *staged, const char *path) {
    make_parent(changes, path);
    const char *origin = memory_volume_origin(changes->preview, path);
    if (origin && path_within(origin, STAGING_FOLDER)) {
        volume_move(changes->volume, staged, origin);
        staged = origin;
    } else {
        add_move(changes, staged, path);
    }
    LIST_PUSH(changes->arena, changes->unsynced, staged);
}

void changes_make_folder(Changes *changes, const char *path) {
    Entry entry = path[0] ? volume_stat(changes->preview, path) : (Entry){.kind = ENTRY_FOLDER};
    if (entry.is_link)
        volume_refuse_links(changes->preview, path);
    if (entry.kind == ENTRY_FOLDER)
        return;
    if (entry.kind == ENTRY_FILE)
        fail(ERROR_INVALID, "%s is a file, where a folder is needed", volume_describe(changes->volume, path));
    const char *staged = changes_stage(changes);
    volume_make_folder(changes->volume, staged);
    install(changes, staged, path);
}

void changes_put(Changes *changes, const char *staged, const char *path) {
    if (volume_stat(changes->preview, path).kind == ENTRY_FOLDER)
        fail(ERROR_INVALID, "%s is a folder, where a file is needed", volume_describe(changes->volume, path));
    changes_remove(changes, path);
    install(changes, staged, path);
}

void changes_write(Changes *changes, const char *path, Text contents) {
    const char *staged = changes_stage(changes);
    volume_append(changes->volume, staged, contents);
    changes_put(changes, staged, path);
}

// Whether the moves are those of one changes_put into a folder that exists.
static bool puts_one_file(const Changes *changes) {
    MoveList moves = changes->moves;
    if (moves.count == 0 || moves.count > 2)
        return false;
    Move put = LIST_LAST(moves), removal = moves.items[0];
    if (!path_within(put.from, STAGING_FOLDER) || volume_stat(changes->volume, put.from).kind != ENTRY_FILE)
        return false;
    return moves.count == 1 || (path_within(removal.to, STAGING_FOLDER) && string_equal(removal.from, put.to) &&
                                volume_stat(changes->volume, removal.from).kind == ENTRY_FILE);
}

void changes_write_ahead(Changes *changes, const char *path, Text contents) {
    const char *staged = changes_stage(changes);
    volume_append(changes->volume, staged, contents);
    if (puts_one_file(changes)) {
        LIST_PUSH(changes->arena, changes->moves_ahead, (Move){staged, path});
    } else {
        changes_put(changes, staged, path);
        changes->unsynced.count--;
    }
}

void changes_move(Changes *changes, const char *from, const char *to) {
    if (path_within(to, from))
        fail(ERROR_INVALID, "cannot move %s into itself", volume_describe(changes->volume, from));
    if (volume_has(changes->preview, to))
        fail(ERROR_INVALID, "%s exists already", volume_describe(changes->volume, to));
    volume_refuse_links(changes->preview, from);
    make_parent(changes, to);
    add_move(changes, from, to);
}

const char *changes_remove(Changes *changes, const char *path) {
    if (!volume_is_occupied(changes->preview, path))
        return NULL;
    volume_refuse_links(changes->preview, path_parent(changes->arena, path));
    const char *staged = changes_stage(changes);
    add_move(changes, path, staged);
    return staged;
}

void changes_rescue(Changes *changes, const char *removed, const char *to) {
    make_parent(changes, to);
    if (volume_has(changes->preview, to))
        fail(ERROR_INVALID, "%s exists already", volume_describe(changes->volume, to));
    add_move(changes, removed, to);
}

void changes_prune(Changes *changes, const char *path) {
    LIST_PUSH(changes->arena, changes->pruned, path);
}

// Each folder is listed once, at its last mention, when all that was to go from it has gone.
static void remove_pruned(Changes *changes) {
    TextMap last_mentions = {0};
    LIST_EACH (path, changes->pruned)
        text_map_put(changes->arena, &last_mentions, text_of(*path), (const void *)path);
    LIST_EACH (path, changes->pruned)
        if (text_map_get(&last_mentions, text_of(*path)) == path && volume_list(changes->preview, *path).count == 0)
            changes_remove(changes, *path);
}

// Removing a file and putting another in its place is one move.
static void merge_replacement(Changes *changes) {
    if (changes->moves.count == 2 && puts_one_file(changes))
        changes->moves = (MoveList){.items = &changes->moves.items[1], .count = 1};
}

static bool needs_journal(const Changes *changes) {
    return changes->access && changes->moves.count > 1;
}

// A rename over a file makes ext4 write the new one out first, which costs as much as a sync. An exchange does not,
// and leaves the old file to be erased with the staging folder.
static void move_ahead(Changes *changes, Move move) {
    Volume *volume = changes->volume;
    if (!changes->access || volume_stat(volume, move.to).kind != ENTRY_FILE ||
        !system_exchange_files(volume_describe(volume, move.from), volume_describe(volume, move.to)))
        volume_move(volume, move.from, move.to);
}

static void make_moves(void *context) {
    Changes *changes = context;
    LIST_EACH (move, changes->moves_ahead)
        move_ahead(changes, *move);
    if (needs_journal(changes))
        journal_write(changes->volume, changes->moves);
    LIST_EACH (move, changes->moves)
        volume_move(changes->volume, move->from, move->to);
    if (needs_journal(changes)) {
        journal_sync_moves(changes->volume, changes->moves);
        volume_erase(changes->volume, JOURNAL_FILE);
    }
}

static void undo_moves(void *context) {
    Changes *changes = context;
    if (changes->access)
        journal_recover(changes->volume);
    else
        journal_undo(changes->volume, changes->moves);
}

static void finish_commit(void *context) {
    Changes *changes = context;
    if (!changes->access)
        volume_erase(changes->volume, STAGING_FOLDER);
    else if (needs_journal(changes))
        volume_sync(changes->volume, WORDS(STAGING_FOLDER));
    else
        journal_sync_moves(changes->volume, changes->moves);
}

void changes_commit(Changes *changes, Reporter reporter) {
    if (changes->moves.count == 0)
        return;
    remove_pruned(changes);
    merge_replacement(changes);
    volume_sync(changes->volume, changes->unsynced);
    if (changes->access) {
        disk_access_start_commit(changes->access);
        retention_keep(changes->volume, changes->moves);
    }
    Diagnostic failure, ignored;
    if (!attempt(make_moves, changes, &failure)) {
        attempt(undo_moves, changes, &ignored); // if this fails too, the journal stays for the next run
        fail_again(&failure);
    }
    // The statement has taken effect. Calling it failed would invite a second run of it.
    if (!attempt(finish_commit, changes, &failure))
        note(reporter, "the change is made, but may not survive a power cut: %s", failure.message);
}
