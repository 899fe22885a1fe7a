// The files in one folder of rows. Those that skep writes are numbered, `000000_0`, `000001_0` and so on, and end in
// `.skep.csv` if they are in its own CSV. That ending alone decides how a file is read, wherever it is moved.
#pragma once

#include "storage/ownership.h"

// The file at a place, which its name marks as skep's own CSV or not.
DataFile table_files_at(Place place);

// Those in folders below it too, less the hidden ones.
DataFileList table_files_list(Place folder);

// The same, but each folder is first offered to `lister`, which returns true if it has added that one's files itself.
typedef bool FolderLister(const void *context, Place folder, EntryList entries, DataFileList *files);
DataFileList table_files_list_with(Place folder, FolderLister *lister, const void *context);

// Adds those that one entry of a folder stands for. `lister` may be NULL.
void table_files_add_entry(Place folder, const Entry *entry, FolderLister *lister, const void *context,
                           DataFileList *files);

// Call once for each output of a statement, before its files are staged. Fails if the rows of one output would be
// removed by another, which overwrites the same folder or one around it.
void table_files_reserve(Place folder, bool overwrites);

// Stages the removal of all that table_files_list would give, and of what has been staged there.
// `is_overwritten`: other rows will take their place.
void table_files_clear(OwnedPlace folder, bool is_overwritten);

// The name of the highest numbered file there will be, or NULL; and the number after it.
const char *table_files_last(Place folder, size_t *next_number);

// What follows the number in the name of a numbered file, such as ".skep.csv" or ""; NULL for any other name.
const char *table_files_ending(const char *name);

const char *table_files_name(Arena *arena, size_t number, const char *ending);

// The place for a new file: under this name or, if that is taken, as Hive does it: `a_copy_1.txt`.
OwnedPlace table_files_unused(OwnedPlace folder, const char *name);
