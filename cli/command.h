// A way to call skep: `skep test ...`, or the plain `skep ...` that runs scripts. Each is one file, and one line of the
// table in main.c. program.c parses its options, prints its help and reports what it fails with.
#pragma once

#include "cli/options.h"

typedef enum ExitStatus {
    EXIT_STATUS_SUCCESS,
    EXIT_STATUS_FAILURE,      // a statement or a test failed
    EXIT_STATUS_TROUBLE,      // a wrong command line, or the command could not do its work
    EXIT_STATUS_INCONCLUSIVE, // a search has shown nothing
} ExitStatus;

typedef struct Command {
    const char *name;
    const char *operands; // for the usage line, such as "[PATH...]"
    const char *summary;

    // Adds the command's options to the set, and returns the object that they fill.
    void *(*offer_options)(OptionSet *set);

    // To fail is to end with EXIT_STATUS_TROUBLE.
    ExitStatus (*run)(Arena *arena, void *flags, StringList operands);
} Command;
