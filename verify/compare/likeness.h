// `--like-for-like`: a query never stands in for a job, nor one run for many, and no variant touches another's inputs.
#pragma once

#include "verify/compare/comparison.h"

// Fails unless each variant has as many queries as the first, changes the same tables but for those that it makes for
// itself, and is daily if the first is.
void likeness_require(const Comparison *comparison);
