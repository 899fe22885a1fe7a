// Text as a date or a timestamp in a query, in each of the ways that BEHAVIOUR_DATE_TEXT names; docs/versions.md has
// examples. Partition names and most files are read by date_parse and timestamp_parse, whatever the version.
#pragma once

#include "values/time/timestamp.h"
#include "versions/behaviour.h"

bool date_from_text(Choice reading, Text text, int64_t *date);
bool timestamp_from_text(Choice reading, Text text, Wide *timestamp);

// The same for a field of delimited text, which takes other endings than a cast.
bool date_from_field(Choice reading, Text text, int64_t *date);
bool timestamp_from_field(Choice reading, Text text, Wide *timestamp);

// A day that exists and a valid time after a space or a T, with nothing else.
bool timestamp_from_exact_text(Text text, Wide *timestamp);
