#include "remote/beeline.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/system/file.h"
#include "common/system/system.h"
#include "remote/credentials.h"

enum { READ_SIZE = 1 << 16, POLL_MILLISECONDS = 100, CANCEL_SECONDS = 20, EXIT_SECONDS = 5 };

// A file with no name on any disk, which a child of the same user opens through /proc.
typedef struct MemoryFile {
    int descriptor;
    const char *path;
} MemoryFile;

typedef struct Stream {
    int descriptor; // -1 once it has ended
    Buffer text;
} Stream;

struct Beeline {
    Arena *arena; // a tree of its own, which clean-ups can still use
    const char *success_marker, *end_marker;
    MemoryFile script, credentials;
    pid_t process;
    int input;
    Stream output, errors;
    bool is_busy; // its end marker is still to come
};

const char *beeline_random_name(Arena *arena) {
    uint64_t bits;
    system_random_bytes(&bits, sizeof bits);
    return string_format(arena, "%016" PRIx64, bits);
}

static int owned(Arena *arena, int descriptor) {
    if (descriptor < 0)
        fail(ERROR_IO, "cannot prepare to run Beeline: %s", strerror(errno));
    file_close_with(arena, descriptor);
    return descriptor;
}

static void memory_file_set(MemoryFile file, Text text) {
    if (ftruncate(file.descriptor, 0) != 0 ||
        pwrite(file.descriptor, text.data, text.length, 0) != (ssize_t)text.length)
        fail(ERROR_IO, "cannot write a file for Beeline: %s", strerror(errno));
}

static MemoryFile memory_file_new(Arena *arena, Text text) {
    int descriptor = owned(arena, memfd_create("beeline", MFD_CLOEXEC));
    MemoryFile file = {descriptor, string_format(arena, "/proc/%d/fd/%d", getpid(), descriptor)};
    memory_file_set(file, text);
    return file;
}

// Every option that ~/.beeline/beeline.properties could turn against us is spelt out.
static StringList arguments_of(Arena *arena, const BeelineOptions *options) {
    static const char *const fixed[] = {
        // Unless -u succeeds, Beeline logs in to the default server of its site files, even after --property-file.
        // With a driver that does not exist, -u succeeds and connects to nothing.
        "-u",
        "jdbc:skep:none",
        "-d",
        "skep.NoDriver",
        "--allowMultiLineCommand=false",
        "--entireLineAsCommand=true",
        "--incremental=true",
        "--silent=true",
        "--verbose=false",
        "--force=false",
        "--color=false",
        "--autosave=false",
        "--autoCommit=true",
        "--showWarnings=false",
        "--showDbInPrompt=false",
        "--escapeCRLF=false",
        "--nullemptystring=false",
        "--numberFormat=default",
    };
    StringList arguments = {0};
    LIST_PUSH(arena, arguments, options->program);
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        LIST_PUSH(arena, arguments, fixed[i]);
    LIST_PUSH(arena, arguments, string_format(arena, "--historyFile=%s", memory_file_new(arena, TEXT("")).path));
    LIST_PUSH(arena, arguments, NULL);
    return arguments;
}

// JAVA_TOOL_OPTIONS is the one way to Java that the launchers of Hive, Spark and Kyuubi all leave open.
static StringList environment_of(Arena *arena) {
    const char *inherited = getenv("JAVA_TOOL_OPTIONS");
    StringList environment = {0};
    for (char **entry = environ; *entry; entry++)
        if (!text_starts_with(text_of(*entry), TEXT("JAVA_TOOL_OPTIONS=")))
            LIST_PUSH(arena, environment, *entry);
    LIST_PUSH(arena, environment,
              string_format(arena,
                            "JAVA_TOOL_OPTIONS=%s -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 "
                            "-Dstderr.encoding=UTF-8 -Djline.terminal=jline.UnsupportedTerminal",
                            inherited ? inherited : ""));
    LIST_PUSH(arena, environment, NULL);
    return environment;
}

// It gets a session of its own, so that Ctrl-C reaches it only through us. Returns an errno.
static int spawn(pid_t *process, StringList arguments, StringList environment, const int streams[3]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawnp(process, arguments.items[0], &actions, &attributes, (char *const *)arguments.items,
                             (char *const *)environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// Returns our end, which lasts as long as Beeline. The child's end lasts as long as `brief`.
static int open_pipe(Beeline *beeline, Arena *brief, int *child_end, bool child_writes) {
    int ends[2] = {-1, -1};
    (void)!pipe2(ends, O_CLOEXEC);
    *child_end = owned(brief, ends[child_writes]);
    return owned(beeline->arena, ends[!child_writes]);
}

static void receive(Stream *stream) {
    ssize_t count = read(stream->descriptor, buffer_reserve(&stream->text, READ_SIZE), READ_SIZE);
    if (count > 0)
        stream->text.length += (size_t)count;
    else if (count == 0 || errno != EINTR)
        stream->descriptor = -1;
}

// Waits for either stream, and returns whether anything happened.
static bool pump(Beeline *beeline, BeelineReader reader, int milliseconds) {
    struct pollfd streams[] = {{.fd = beeline->output.descriptor, .events = POLLIN},
                               {.fd = beeline->errors.descriptor, .events = POLLIN}};
    int ready = poll(streams, COUNT_OF(streams), milliseconds);
    if (streams[1].revents)
        receive(&beeline->errors);
    if (streams[0].revents) {
        Buffer *output = &beeline->output.text;
        receive(&beeline->output);
        size_t taken = reader.read ? reader.read(reader.context, buffer_text(output)) : output->length;
        output->length -= taken;
        memmove(output->data, output->data + taken, output->length);
    }
    return ready != 0;
}

static bool has_said(const Beeline *beeline, const char *marker) {
    return text_find(buffer_text(&beeline->errors.text), text_of(marker)) != TEXT_NOT_FOUND;
}

static bool has_ended(const Beeline *beeline) {
    return beeline->errors.descriptor < 0;
}

static bool is_working(const Beeline *beeline) {
    return beeline->is_busy && !has_ended(beeline) && !has_said(beeline, beeline->end_marker);
}

// On SIGINT Beeline cancels its statement, or exits if it has none.
static void cancel(Beeline *beeline) {
    if (is_working(beeline))
        kill(-beeline->process, SIGINT);
    for (time_t deadline = time(NULL) + CANCEL_SECONDS; is_working(beeline);) {
        pump(beeline, (BeelineReader){0}, POLL_MILLISECONDS);
        if (time(NULL) > deadline)
            beeline->errors.descriptor = -1;
    }
    while (beeline->is_busy && !has_ended(beeline) && pump(beeline, (BeelineReader){0}, 0)) {
    }
    beeline->is_busy = false;
}

static void ask_to_quit(void *context) {
    Beeline *beeline = context;
    cancel(beeline);
    dprintf(beeline->input, "!quit\n");
    for (time_t deadline = time(NULL) + EXIT_SECONDS; !has_ended(beeline) && time(NULL) <= deadline;)
        pump(beeline, (BeelineReader){0}, POLL_MILLISECONDS);
}

static void stop(void *context) {
    Beeline *beeline = context;
    if (beeline->process) {
        Diagnostic ignored;
        attempt(ask_to_quit, beeline, &ignored);
        kill(-beeline->process, SIGKILL);
        while (waitpid(beeline->process, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    arena_free(beeline->arena);
}

Beeline *beeline_start(Arena *arena, const BeelineOptions *options) {
    Arena *own = arena_new_root(0);
    Beeline *beeline = MAKE(own, Beeline, .arena = own, .output.text.arena = own, .errors.text.arena = own);
    arena_defer(arena, stop, beeline);
    beeline->success_marker = string_format(own, "skep-%s", beeline_random_name(own));
    beeline->end_marker = string_format(own, "skep-%s", beeline_random_name(own));
    beeline->script = memory_file_new(own, TEXT(""));
    beeline->credentials = memory_file_new(own, credentials_as_properties(own, options));

    Arena *brief = arena_new(own, NULL);
    int streams[3];
    beeline->input = open_pipe(beeline, brief, &streams[STDIN_FILENO], false);
    beeline->output.descriptor = open_pipe(beeline, brief, &streams[STDOUT_FILENO], true);
    beeline->errors.descriptor = open_pipe(beeline, brief, &streams[STDERR_FILENO], true);
    pid_t process;
    int error = spawn(&process, arguments_of(own, options), environment_of(own), streams);
    arena_free(brief);
    if (error == ENOENT && !strchr(options->program, '/'))
        fail(ERROR_CLUSTER,
             "Beeline was not found: there is no %s on PATH" HINT
             "it comes with Hive, Spark and Kyuubi; name it with --beeline PATH",
             options->program);
    if (error)
        fail(ERROR_CLUSTER, "cannot run Beeline at %s: %s", options->program, strerror(error));
    beeline->process = process;
    return beeline;
}

BeelineReply beeline_run(Beeline *beeline, Text lines, BeelineReader reader, const atomic_bool *interrupted) {
    cancel(beeline);
    if (interrupted && atomic_load(interrupted))
        fail(ERROR_INTERRUPTED, "interrupted");
    Buffer *errors = &beeline->errors.text;
    beeline->output.text.length = errors->length = 0;
    // A script stops at its first failure, so its last line is reached only after success.
    Buffer script = {.arena = arena_new(beeline->arena, NULL)};
    if (reader.format)
        buffer_format(&script, "!set outputformat %s\n", reader.format);
    buffer_add(&script, lines);
    buffer_format(&script, "\n!%s\n", beeline->success_marker);
    memory_file_set(beeline->script, buffer_text(&script));
    arena_free(script.arena);
    if (!has_ended(beeline))
        dprintf(beeline->input, "!run %s\n!%s\n", beeline->script.path, beeline->end_marker);

    for (beeline->is_busy = true; is_working(beeline); pump(beeline, reader, POLL_MILLISECONDS)) {
        if (interrupted && atomic_load(interrupted)) {
            cancel(beeline);
            fail(ERROR_INTERRUPTED, "interrupted");
        }
    }
    // The rows were written before the marker, so the last of them are in the pipe by now.
    while (pump(beeline, reader, 0)) {
    }
    beeline->is_busy = false;

    return (BeelineReply){has_said(beeline, beeline->success_marker), has_ended(beeline), buffer_text(errors)};
}

// A connection that fails leaves the one before it current, and a launcher may have opened one of its own.
BeelineReply beeline_connect(Beeline *beeline, const atomic_bool *interrupted) {
    BeelineReply closing = beeline_run(beeline, TEXT("!closeall"), (BeelineReader){0}, interrupted);
    if (closing.has_ended)
        return (BeelineReply){.has_ended = true, .errors = closing.errors};
    const char *command = string_format(beeline->arena, "!properties %s", beeline->credentials.path);
    return beeline_run(beeline, text_of(command), (BeelineReader){0}, interrupted);
}
