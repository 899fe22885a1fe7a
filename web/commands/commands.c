// The program that the page runs: those of skep's commands that make sense in a browser, and the page's own.
#include "cli/program.h"

extern const Command run_command, test_command, compare_command, trace_command, check_command;
extern const Command complete_command, rows_command, table_command;

static const Command *const commands[] = {
    &run_command,   &test_command,     &compare_command, &trace_command,
    &check_command, &complete_command, &rows_command,    &table_command,
};

int main(int argc, const char **argv) {
    return program_run(&(Program){.commands = commands, .command_count = COUNT_OF(commands)}, argc, argv);
}
