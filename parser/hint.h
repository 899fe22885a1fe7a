// A hint, as in `SELECT /*+ MAPJOIN(b) */`, changes no answer. But Hive parses it, and refuses those of other engines.
#pragma once

#include "parser/tokens.h"

// Fails if a version is named, and Hive would refuse the hint or the comment before the current token.
void hint_check(Arena *arena, const Parser *parser);
