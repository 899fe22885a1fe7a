// What IN shares with `=`.
#pragma once

#include "values/type.h"

// Reads constant text that is compared with a column of numbers. False if Hive takes it for no number there.
bool comparison_reads_number(Text text, const Type *column, double *number);
