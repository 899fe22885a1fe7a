// Base64 as Hive reads and writes it.
#pragma once

#include "common/buffer.h"

// Padded, on one line.
void base64_print(Buffer *out, Text bytes);

// Whether the text has only white space, padding, and digits of the standard or the URL-safe alphabet.
bool base64_is_valid(Text text);

// Whether it is whole bytes in the standard alphabet, with the right padding or none.
bool base64_is_strict(Text text);

// Skips what is not a digit, and stops at the first padding.
Text base64_parse(Arena *arena, Text text);
