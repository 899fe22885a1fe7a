#include "cli/program.h"

#include "cli/console.h"
#include "cli/signals.h"
#include "cli/version.h"
#include "common/system/system.h"

typedef struct Invocation {
    const Program *program;
    Arena *arena;
    const char *path; // that the program was called by
    StringList arguments;
    ExitStatus status;
} Invocation;

// Takes the command's name, if there is one, off the arguments.
static const Command *take_command(const Program *program, StringList *arguments) {
    for (size_t i = 1; i < program->command_count && arguments->count; i++) {
        if (string_equal(arguments->items[0], program->commands[i]->name)) {
            *arguments = (StringList){.items = arguments->items + 1, .count = arguments->count - 1};
            return program->commands[i];
        }
    }
    return program->commands[0];
}

static void print_help(const Program *program, const Command *command, const OptionSet *options) {
    Buffer out = {.arena = options->arena};
    bool is_default = command == program->commands[0];
    buffer_format(&out, "Usage: skep %s%s[OPTION...] %s\n%s\n", command->name, is_default ? "" : " ", command->operands,
                  command->summary);
    if (is_default) {
        buffer_add_string(&out, "\nOther commands, each with its own --help:\n");
        for (size_t i = 1; i < program->command_count; i++)
            buffer_format(&out, "  skep %-9s%s\n", program->commands[i]->name, program->commands[i]->summary);
    }
    options_describe(&out, options);
    console_write(buffer_text(&out));
}

static void invoke(void *context) {
    Invocation *invocation = context;
    const Program *program = invocation->program;
    if (program->translate)
        invocation->arguments = program->translate(invocation->arena, invocation->path, invocation->arguments);
    const Command *command = take_command(program, &invocation->arguments);
    OptionSet options = {.arena = invocation->arena};
    void *flags = command->offer_options(&options);
    bool wants_help = false, wants_version = false;
    OPTIONS_ADD(&options, "About", {"-h -H --help", NULL, "show this help", .flag = &wants_help},
                {"--version", NULL, "show the version", .flag = &wants_version});
    StringList operands = options_parse(&options, invocation->arguments);
    if (wants_help)
        print_help(program, command, &options);
    else if (wants_version)
        console_write(TEXT("skep " SKEP_VERSION "\n"));
    else
        invocation->status = command->run(invocation->arena, flags, operands);
}

static void flush(void *context) {
    (void)context;
    console_flush();
}

int program_run(const Program *program, int argc, const char **argv) {
    system_prepare();
    console_prepare();
    signals_prepare();
    Invocation invocation = {.program = program, .arena = arena_new_root(0), .path = argc ? argv[0] : ""};
    if (argc > 1)
        invocation.arguments = (StringList){.items = argv + 1, .count = (size_t)argc - 1};
    Diagnostic failure;
    if (!attempt(invoke, &invocation, &failure)) {
        console_report(&failure);
        invocation.status = EXIT_STATUS_TROUBLE;
    }
    if (!attempt(flush, NULL, &failure) && invocation.status == EXIT_STATUS_SUCCESS) {
        console_report(&failure);
        invocation.status = EXIT_STATUS_FAILURE;
    }
    arena_free(invocation.arena);
    signals_finish();
    return (int)invocation.status;
}
