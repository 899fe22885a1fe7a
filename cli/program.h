// Picks the command, and is the outermost place that a failure unwinds to.
#pragma once

#include "cli/command.h"

typedef struct Program {
    const Command *const *commands; // the first is what runs when no other is named
    size_t command_count;
    // Optional: skep's own arguments, from those of the program that it was called as.
    StringList (*translate)(Arena *arena, const char *path, StringList arguments);
} Program;

// Returns the exit status.
int program_run(const Program *program, int argc, const char **argv);
