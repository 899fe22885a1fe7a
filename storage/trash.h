// The one place that decides what a transaction may erase. A removed file is kept if skep did not write it for the
// remover, if it has hidden values, or if a table or partition will still read its folder after the commit. One that is
// only presumed to be skep's is kept too, but apart and without a warning.
#pragma once

#include "storage/transaction.h"

// Call when all else is staged. Warns of the files that are kept, and stages their moves to the trash. Warns too of
// rows that are moved away from a table. In memory, where no file is lost, it only warns of another table's rows.
void trash_keep_files(Warehouse *warehouse);
