#pragma once

#include "storage/formats/byte_sink.h"
#include "storage/transaction.h"

// Appends to a staged file of the volume, and stops if the statement is interrupted. Lasts as long as the arena.
ByteSink staged_sink(Arena *arena, const Warehouse *warehouse, Volume *volume, const char *path);
