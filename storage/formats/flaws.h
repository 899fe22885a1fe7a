// Why a value that is written as text will not read back as it was.
#pragma once

typedef enum Flaw {
    // skep could not read these back either, so it may keep such rows in its own CSV.
    FLAW_LINE_END = 1,
    FLAW_DELIMITER = 2,
    FLAW_ENCODING = 4, // it reads back as other characters, or as a byte-order mark
    // These are written as they are.
    FLAW_ESCAPED_LINE_END = 8, // which Hive escapes only if the table asks for that
    FLAW_BACKSLASH = 16,       // which Hive's OpenCSVSerde does not escape
    FLAW_NULL_MARKER = 32,     // its text is that of NULL
    FLAW_NULL = 64,            // the format has none
    FLAW_EMPTY_ITEM = 128,     // the text of an array of one empty item is that of none
    FLAW_NULL_KEY = 256,       // a reader leaves such an entry of a map out
} Flaw;

typedef unsigned Flaws;

enum { CUTTING_FLAWS = FLAW_LINE_END | FLAW_DELIMITER, UNREADABLE_FLAWS = CUTTING_FLAWS | FLAW_ENCODING };
