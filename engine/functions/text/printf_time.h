// The conversions of printf that start with %t.
#pragma once

#include "values/time/time_zone.h"

// What `%t` and this letter write for a wall-clock time. `data` is NULL if there is no such letter.
Text printf_time(Arena *arena, char letter, Wide time, const TimeZone *zone);
