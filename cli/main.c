#include "cli/client_names.h"
#include "cli/program.h"

extern const Command run_command, test_command, compare_command, trace_command, check_command, export_command;
extern const Command build_command, init_command, lineage_command, impact_command, load_command, serve_command;

static const Command *const commands[] = {
    &run_command,   &test_command,    &compare_command, &trace_command, &check_command,  &init_command,
    &build_command, &lineage_command, &impact_command,  &load_command,  &export_command, &serve_command,
};

static StringList translate(Arena *arena, const char *path, StringList arguments) {
    client_stand_in_if_asked(arena, arguments);
    return client_arguments(arena, basename(path), arguments);
}

int main(int argc, const char **argv) {
    return program_run(&(Program){commands, COUNT_OF(commands), translate}, argc, argv);
}
