// Follows a column down to the scans in which a condition on it could be tested instead.
#pragma once

#include "engine/plan/column_map.h"
#include "engine/plan/plan.h"

// Visits each such scan, with its own column of the same values.
void plan_visit_origins(const Plan *plan, const Column *column,
                        void (*visit)(void *context, const Plan *scan, const Column *column), void *context);

bool scan_reads_partition_column(const ScanPlan *scan, const Column *column);
ColumnMap scan_partition_columns(Arena *arena, const ScanPlan *scan);

// The one column that this input's side of the key reads. NULL if there are more, or if no condition on it follows from
// the other side's values.
const Column *join_key_column(const JoinKey *key, size_t input);

// Whether the key is two columns whose values no condition tells apart where they match.
bool join_key_has_twins(const JoinKey *key);
