// `skep serve`: answers HiveServer2's clients.
#include <stdlib.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/setup.h"
#include "common/system/file.h"
#include "common/system/private_folder.h"
#include "common/system/system.h"
#include "server/server.h"
#include "storage/sharing.h"

enum { PASSWORD_BYTES = 16, LONGEST_PASSWORD = 1000, DECIMAL_BASE = 10 };

typedef struct ServeFlags {
    SetupFlags setup;
    const char *host, *port, *password_file;
    bool has_no_password;
} ServeFlags;

static void *offer_options(OptionSet *set) {
    ServeFlags *flags = MAKE(set->arena, ServeFlags, .host = "127.0.0.1", .port = "10000");
    OPTIONS_ADD(
        set, "Server", {"--port", "N", "listen here (10000); 0 picks a free one", .text = &flags->port},
        {"--host", "ADDRESS", "listen here (127.0.0.1); nothing is encrypted", .text = &flags->host},
        {"--password-file", "FILE", "holds the password (one is made up)", .text = &flags->password_file},
        {"--no-password", NULL, "let in any user of this machine, as NOSASL needs", .flag = &flags->has_no_password});
    setup_offer_tables(set, &flags->setup);
    OPTIONS_ADD(set, "Tables",
                {"--scratch", NULL, "work on a copy that is thrown away at the end", .flag = &flags->setup.is_scratch});
    setup_offer_init(set, &flags->setup);
    setup_offer_scripts(set, &flags->setup);
    setup_offer_resources(set, &flags->setup);
    return flags;
}

static uint16_t read_port(const char *text) {
    char *end;
    unsigned long port = strtoul(text, &end, DECIMAL_BASE);
    if (end == text || *end || port > UINT16_MAX)
        fail(ERROR_USAGE, "--port takes a number from 0 to %d, not '%s'", UINT16_MAX, text);
    return (uint16_t)port;
}

static const char *make_up_password(Arena *arena) {
    unsigned char bytes[PASSWORD_BYTES];
    system_random_bytes(bytes, sizeof bytes);
    Buffer password = {.arena = arena};
    for (size_t i = 0; i < sizeof bytes; i++)
        buffer_format(&password, "%02x", bytes[i]);
    return buffer_string(&password);
}

static const char *choose_password(Arena *arena, const ServeFlags *flags) {
    if (flags->has_no_password && flags->password_file)
        fail(ERROR_USAGE, "--no-password and --password-file cannot be given together");
    if (!flags->password_file)
        return flags->has_no_password ? NULL : make_up_password(arena);
    Text text = text_trim(text_without_byte_order_mark(file_read(arena, flags->password_file)));
    const char *password = text_to_string(arena, text);
    if (!text.length || text.length > LONGEST_PASSWORD || strcspn(password, "\r\n") != text.length)
        fail(ERROR_USAGE, "%s must hold a password: one line of UTF-8, of 1 to %d bytes", flags->password_file,
             LONGEST_PASSWORD);
    return password;
}

// Processes cannot share an overlay, so they get a folder.
static Warehouse *scratch_copy(Arena *arena, Warehouse *warehouse) {
    WarehouseOptions options = warehouse_options(warehouse);
    options.folder = private_folder_new(arena, "skep-serve-");
    warehouse_copy(arena, warehouse, options.folder);
    return warehouse_open(arena, options);
}

// What --database and the init scripts do to the tables is done once, here, where the user sees their errors.
static bool prepare_tables(Setup *setup, bool is_scratch) {
    if (is_scratch)
        setup->options.warehouse = scratch_copy(setup->arena, setup->options.warehouse);
    if (setup->project)
        LIST_PUSH_ALL(setup->arena, setup->options.ignored_warnings, setup->project->ignored);
    Connection *connection =
        setup_connect(setup->arena, setup, (Properties){0}, (Listener){.reporter = setup->reporter});
    if (connection)
        connection_close(connection);
    return connection != NULL;
}

static void print_url(Arena *arena, const Server *server, const char *database, const char *password) {
    console_write(text_of(string_format(arena, "jdbc:hive2://%s/%s%s%s\n", server_address(server),
                                        database ? database : DEFAULT_DATABASE, password ? ";user=skep;password=" : "",
                                        password ? password : "")));
    console_flush();
}

static ExitStatus run(Arena *arena, void *context, StringList operands) {
    ServeFlags *flags = context;
    if (operands.count)
        fail(ERROR_USAGE, "serve takes no file" HINT "to run %s first, give it with -i", operands.items[0]);
    if (flags->setup.allows_shell)
        fail(ERROR_USAGE, "--allow-shell cannot be given to serve: a client never runs a program");
    ServerOptions options = {flags->host, read_port(flags->port), .password = choose_password(arena, flags)};
    Server *server = server_open(arena, &options);
    size_t threads = flags->setup.threads;
    flags->setup.threads = 1; // threads do not survive a fork, so each client's process starts its own
    Setup *setup = setup_start(arena, &flags->setup);
    if (!prepare_tables(setup, flags->setup.is_scratch))
        return EXIT_STATUS_FAILURE;
    options.service = (ServiceOptions){setup->arena, setup->options, threads, flags->setup.is_strict};
    options.reporter = setup->reporter;
    server_catch_signals(server, arena);
    print_url(arena, server, setup->options.database, flags->password_file ? NULL : options.password);
    server_run(server);
    return EXIT_STATUS_SUCCESS;
}

const Command serve_command = {
    .name = "serve",
    .operands = "",
    .summary = "Be a HiveServer2, for DBeaver, Beeline, PyHive, impyla and dbt.",
    .offer_options = offer_options,
    .run = run,
};
