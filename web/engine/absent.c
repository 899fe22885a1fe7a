// In place of the files and the system calls that need a terminal, a thread or another process.
#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>

#include "cli/mutation_modes.h"
#include "cli/shell/shell.h"
#include "wrapper/shell.h"

static _Noreturn void refuse(const char *what) {
    fail(ERROR_UNSUPPORTED, "a browser cannot run %s" HINT "install skep", what);
}

bool shell_run(const Setup *setup, Listener listener) {
    (void)setup, (void)listener;
    refuse("skep's prompt");
}

void mutation_offer_options(OptionSet *set, MutationFlags *flags) {
    (void)set, (void)flags;
}

void mutation_check_usage(const MutationFlags *flags, StringList operands, const char *other_mode) {
    (void)flags, (void)operands, (void)other_mode;
}

ExitStatus mutation_write_test(const MutationFlags *flags, const Setup *setup, const TestOptions *tests,
                               const Source *job, size_t jobs) {
    (void)flags, (void)setup, (void)tests, (void)job, (void)jobs;
    refuse("test --new");
}

ExitStatus mutation_score_tests(const MutationFlags *flags, const Setup *setup, const TestOptions *tests,
                                StringList paths, size_t jobs) {
    (void)flags, (void)setup, (void)tests, (void)paths, (void)jobs;
    refuse("test --mutate");
}

WrapperShell *wrapper_shell_start(Arena *arena, ShellRequest request) {
    (void)arena, (void)request;
    refuse("a shell script");
}

int wrapper_shell_next_call(WrapperShell *shell, const atomic_bool *interrupted) {
    (void)shell, (void)interrupted;
    refuse("a shell script");
}

int wrapper_shell_status(const WrapperShell *shell) {
    (void)shell;
    refuse("a shell script");
}

Text wrapper_shell_output(WrapperShell *shell) {
    (void)shell;
    refuse("a shell script");
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers have reserved names
int posix_spawnp(pid_t *process, const char *file, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
    return posix_spawn(process, file, actions, attributes, arguments, environment); // which refuses
}

int memfd_create(const char *name, unsigned flags) {
    (void)name, (void)flags;
    errno = ENOSYS;
    return -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
