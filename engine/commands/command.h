// The client's own commands, which are not SQL and need no transaction. Each takes the text after its first word, and
// returns the lines that it has to show.
#pragma once

#include "engine/state/environment.h"
#include "lexer/script.h"

// SET, SET -v, SET name, and SET name=value.
StringList command_set(Arena *arena, Environment *environment, Span argument);

// RESET [name...]: back to the `initial` settings, or else the defaults.
void command_reset(Arena *arena, Environment *environment, Properties initial, Span argument);

void command_add_resources(Arena *arena, Environment *environment, Span argument);
void command_delete_resources(Environment *environment, Span argument);
StringList command_list_resources(Arena *arena, const Environment *environment, Span argument);

// `!command`. Returns its status. Fails unless the environment allows a shell.
int command_shell(Arena *arena, const Environment *environment, Span argument, Text *output);

// A CLIENT_COMMAND_BEELINE. Returns the statements that it stands for, if any. Options for the output are only checked.
const Source *command_beeline(Arena *arena, Environment *environment, ClientCommand command);
