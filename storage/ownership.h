// Whom each file was written for. Rows, and the files that scripts name by path, are put, moved and removed through
// these calls alone, which tell the trash (trash.h) what may be erased. In memory all files count as their remover's.
#pragma once

#include "storage/transaction.h"

// The owners that are not tables. A dfs command names what it removes, so it may remove any owner's files.
#define OWNER_DIRECTORY "directory"
#define OWNER_DFS "dfs"

// A place, and for whom it is written or removed.
typedef struct OwnedPlace {
    Place place;
    const char *owner; // NULL for nobody, who owns no file
} OwnedPlace;

// The folder of a partition's rows or, with a partition that has no name, of the whole table's. The owner is a path
// such as "external/dw.db/events/ds=1".
OwnedPlace ownership_of_rows(const Table *table, const Partition *partition, Place rows);

OwnedPlace ownership_child(OwnedPlace folder, const char *name);

// For whom the file was written; NULL if it is not as skep wrote it.
const char *ownership_find(OwnedPlace file);

// Whether the file is as skep wrote it for this owner.
bool ownership_holds(OwnedPlace file);

// Puts a staged file in its place, and replaces a file that is there.
void ownership_put(OwnedPlace file, const char *staged);

// The same, but the file that is there goes to the trash, as it holds values that the staged one lacks.
void ownership_put_keeping(OwnedPlace file, const char *staged);

// Puts a copy there. One of an original does not become the owner's.
void ownership_copy(OwnedPlace file, DataFile source);

void ownership_move(Place from, Place to);

// Removes a file, or a folder with all that is in it. `is_overwritten`: the owner puts other rows in the same folder.
void ownership_remove(OwnedPlace removed, bool is_overwritten);

// Removes a file that the caller will copy elsewhere, and returns it as it stays until the commit.
DataFile ownership_take(Place place, DataFile file);

// Leaves a table the files that it has in the space, under its new name or as its new kind of table.
void ownership_follow_table(Space *space, const Table *table, const Table *changed);

// Follows a partition whose name or table has changed, and whose rows are now at `to`.
void ownership_transfer(OwnedPlace from, OwnedPlace to);
