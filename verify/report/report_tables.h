// A counterexample's tables as SQL.
#pragma once

#include "verify/search/search.h"

// The statements that create the databases, tables and views. They hold no blank line.
void report_definitions(Buffer *out, const Replica *replica);

// Those, and then the INSERTs that fill the tables.
void report_tables_script(Buffer *out, const Replica *replica, Dataset dataset);
