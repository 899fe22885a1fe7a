// Each command is a row of the table at the end. Unlike Hadoop's, a command that fails has changed nothing.
#include "engine/statements/dfs.h"

#include <time.h>

#include "common/string_list.h"
#include "common/suggest.h"
#include "engine/statements/transaction_control.h"
#include "storage/files/journal.h"
#include "storage/paths.h"
#include "storage/transaction.h"

enum { NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000, TIME_TEXT_SIZE = 32 };

typedef struct Dfs {
    Arena *arena;
    Warehouse *warehouse;
    const char *user;
    StringList options, operands;
    RowSet *output;
} Dfs;

static bool has_option(const Dfs *dfs, const char *option) {
    return string_list_has(dfs->options, option);
}

static void print_line(const Dfs *dfs, Text line) {
    row_set_add(dfs->output)[0] = value_text(text_copy(dfs->arena, line));
}

static PathList match_existing(const Dfs *dfs, const char *pattern, bool is_local) {
    PathList matches = paths_match(dfs->warehouse, pattern, is_local);
    if (matches.count == 0)
        fail(ERROR_IO, "no such file or directory: %s" HINT "%s", pattern,
             is_local ? "a relative path starts from the working folder"
                      : "dfs sees the warehouse's private root, and the folders given by --map");
    return matches;
}

// What the first `count` operands match.
static PathList match_operands(const Dfs *dfs, size_t count, bool is_local) {
    PathList paths = {0};
    for (size_t i = 0; i < count; i++) {
        PathList matches = match_existing(dfs, dfs->operands.items[i], is_local);
        LIST_PUSH_ALL(dfs->arena, paths, matches);
    }
    return paths;
}

static PathList match_all(const Dfs *dfs) {
    return match_operands(dfs, dfs->operands.count, false);
}

static void print_entry(const Dfs *dfs, Path path) {
    if (has_option(dfs, "-C")) {
        print_line(dfs, text_of(path.text));
        return;
    }
    time_t seconds = (time_t)(path.entry.modified / NANOSECONDS_PER_SECOND);
    struct tm parts;
    char time_text[TIME_TEXT_SIZE];
    strftime(time_text, sizeof time_text, "%Y-%m-%d %H:%M", gmtime_r(&seconds, &parts));
    bool is_folder = path.entry.kind == ENTRY_FOLDER;
    print_line(dfs, text_of(string_format(dfs->arena, "%s %s supergroup %10zu %s %s",
                                          is_folder ? "drwxr-xr-x   -" : "-rw-r--r--   1", dfs->user,
                                          is_folder ? 0 : path.entry.size, time_text, path.text)));
}

static void list_folder(const Dfs *dfs, Path folder, bool is_recursive) {
    PathList children = paths_list(dfs->warehouse, folder);
    if (!is_recursive && children.count && !has_option(dfs, "-C"))
        print_line(dfs, text_of(string_format(dfs->arena, "Found %zu items", children.count)));
    LIST_EACH (child, children) {
        print_entry(dfs, *child);
        if (is_recursive && child->entry.kind == ENTRY_FOLDER)
            list_folder(dfs, *child, true);
    }
}

static void run_ls(Dfs *dfs) {
    PathList paths = match_all(dfs);
    if (dfs->operands.count == 0)
        list_folder(dfs, paths_find(dfs->warehouse, ".", false), has_option(dfs, "-R"));
    LIST_EACH (path, paths) {
        if (path->entry.kind == ENTRY_FOLDER && !has_option(dfs, "-d"))
            list_folder(dfs, *path, has_option(dfs, "-R"));
        else
            print_entry(dfs, *path);
    }
}

static void run_cat(Dfs *dfs) {
    PathList paths = match_all(dfs);
    LIST_EACH (path, paths) {
        if (path->entry.kind == ENTRY_FOLDER)
            fail(ERROR_INVALID, "%s is a directory" HINT "name its files: %s/*", path->text, path->text);
        for (Text rest = paths_read(dfs->warehouse, *path); rest.data && rest.length;)
            print_line(dfs, text_cut(&rest, '\n'));
    }
}

static void run_text(Dfs *dfs) {
    PathList paths = match_all(dfs);
    LIST_EACH (path, paths)
        if (text_ends_with(text_of(path->text), TEXT(".gz")))
            fail(ERROR_UNSUPPORTED, "dfs -text cannot unpack %s" HINT "read it through an external table", path->text);
    run_cat(dfs);
}

typedef struct Usage {
    size_t folders, files, bytes;
} Usage;

static Usage measure(const Dfs *dfs, Path path) {
    if (path.entry.kind != ENTRY_FOLDER)
        return (Usage){.files = 1, .bytes = path.entry.size};
    Usage total = {.folders = 1};
    PathList children = paths_list(dfs->warehouse, path);
    LIST_EACH (child, children) {
        Usage usage = measure(dfs, *child);
        total = (Usage){total.folders + usage.folders, total.files + usage.files, total.bytes + usage.bytes};
    }
    return total;
}

static void print_size(const Dfs *dfs, Path path) {
    print_line(dfs, text_of(string_format(dfs->arena, "%zu  %s", measure(dfs, path).bytes, path.text)));
}

static void run_du(Dfs *dfs) {
    PathList paths = match_all(dfs);
    LIST_EACH (path, paths) {
        if (path->entry.kind != ENTRY_FOLDER || has_option(dfs, "-s")) {
            print_size(dfs, *path);
            continue;
        }
        PathList children = paths_list(dfs->warehouse, *path);
        LIST_EACH (child, children)
            print_size(dfs, *child);
    }
}

static void run_count(Dfs *dfs) {
    PathList paths = match_all(dfs);
    LIST_EACH (path, paths) {
        Usage usage = measure(dfs, *path);
        print_line(dfs, text_of(string_format(dfs->arena, "%12zu %12zu %18zu %s", usage.folders, usage.files,
                                              usage.bytes, path->text)));
    }
}

static void run_test(Dfs *dfs) {
    Entry entry = match_all(dfs).items[0].entry;
    if ((has_option(dfs, "-d") && entry.kind != ENTRY_FOLDER) || (has_option(dfs, "-f") && entry.kind != ENTRY_FILE) ||
        (has_option(dfs, "-z") && entry.size) || (has_option(dfs, "-s") && !entry.size))
        fail(ERROR_DATA, "%s fails the test", dfs->operands.items[0]);
}

// Missing parents are made even without -p: a script may count on folders that every cluster has.
static void run_mkdir(Dfs *dfs) {
    LIST_EACH (operand, dfs->operands) {
        Path path = paths_find(dfs->warehouse, *operand, false);
        if (path.entry.kind != ENTRY_FOLDER)
            paths_make_folder(dfs->warehouse, path);
        else if (!has_option(dfs, "-p"))
            fail(ERROR_INVALID, "%s exists already" HINT "add -p to accept that", *operand);
    }
}

static void run_touchz(Dfs *dfs) {
    LIST_EACH (operand, dfs->operands) {
        Path path = paths_find(dfs->warehouse, *operand, false);
        if (path.entry.kind == ENTRY_FILE && path.entry.size)
            fail(ERROR_INVALID, "%s exists and is not empty", *operand);
        paths_write(dfs->warehouse, path, TEXT(""));
    }
}

// A local folder may hold the warehouse, whose own folder grows with each file that is copied.
static void copy_tree(const Dfs *dfs, Path source, Path target) {
    if (source.entry.kind == ENTRY_FILE) {
        if (target.entry.kind != ENTRY_ABSENT && !has_option(dfs, "-f"))
            fail(ERROR_INVALID, "%s exists already" HINT "add -f to replace it", target.text);
        paths_copy(dfs->warehouse, paths_file(dfs->warehouse, source), target);
        return;
    }
    if (!source.is_local && path_within(target.text + 1, source.text + 1))
        fail(ERROR_INVALID, "cannot copy %s into itself", source.text);
    PathList children = paths_list(dfs->warehouse, source);
    paths_make_folder(dfs->warehouse, target);
    LIST_EACH (child, children)
        if (child->entry.kind != ENTRY_ABSENT && !string_equal(path_name(child->text), OWN_FOLDER))
            copy_tree(dfs, *child, paths_child(dfs->warehouse, target, path_name(child->text)));
}

static void move_tree(const Dfs *dfs, Path source, Path target) {
    paths_move(dfs->warehouse, source, target);
}

// The last operand is where the others go: a folder to put them in, or the new name of the only one.
static void transfer(Dfs *dfs, bool is_local, void (*send)(const Dfs *dfs, Path source, Path target)) {
    PathList sources = match_operands(dfs, dfs->operands.count - 1, is_local);
    const char *destination = LIST_LAST(dfs->operands);
    Path target = paths_find(dfs->warehouse, destination, false);
    bool is_folder = target.entry.kind == ENTRY_FOLDER || text_ends_with(text_of(destination), TEXT("/"));
    if (!is_folder && sources.count > 1)
        fail(ERROR_INVALID, "%s is not a directory" HINT "make it with dfs -mkdir", destination);
    LIST_EACH (source, sources)
        send(dfs, *source, is_folder ? paths_child(dfs->warehouse, target, path_name(source->text)) : target);
}

static void run_put(Dfs *dfs) {
    if (dfs->operands.count == 1)
        LIST_PUSH(dfs->arena, dfs->operands, "./");
    transfer(dfs, true, copy_tree);
}

static void run_cp(Dfs *dfs) {
    transfer(dfs, false, copy_tree);
}

static void run_mv(Dfs *dfs) {
    transfer(dfs, false, move_tree);
}

static void run_rm(Dfs *dfs) {
    PathList paths = {0};
    LIST_EACH (operand, dfs->operands) {
        PathList matches =
            has_option(dfs, "-f") ? paths_match(dfs->warehouse, *operand, false) : match_existing(dfs, *operand, false);
        LIST_PUSH_ALL(dfs->arena, paths, matches);
    }
    LIST_EACH (path, paths) {
        if (path->entry.kind == ENTRY_FOLDER && !has_option(dfs, "-r") && !has_option(dfs, "-R"))
            fail(ERROR_INVALID, "%s is a directory" HINT "add -r to remove it with all that is in it", path->text);
        paths_remove(dfs->warehouse, *path);
    }
}

static void run_rmdir(Dfs *dfs) {
    PathList paths = match_all(dfs);
    LIST_EACH (path, paths) {
        if (path->entry.kind == ENTRY_FOLDER && paths_list(dfs->warehouse, *path).count == 0)
            paths_remove(dfs->warehouse, *path);
        else if (!has_option(dfs, "--ignore-fail-on-non-empty"))
            fail(ERROR_INVALID, "%s is not an empty directory", path->text);
    }
}

// Permissions, owners and replicas have no meaning here, but the paths must exist.
static void run_without_effect(Dfs *dfs) {
    for (size_t i = 1; i < dfs->operands.count; i++)
        match_existing(dfs, dfs->operands.items[i], false);
}

typedef struct DfsCommand {
    const char *name;
    void (*run)(Dfs *dfs);
    size_t fewest_operands;
    const char *options; // each between spaces
    const char *implied; // an option, or NULL
    bool writes;
} DfsCommand;

static const DfsCommand commands[] = {
    {"-ls", run_ls, 0, " -R -d -h -C ", NULL, false},
    {"-lsr", run_ls, 0, "", "-R", false},
    {"-cat", run_cat, 1, " -ignoreCrc ", NULL, false},
    {"-text", run_text, 1, " -ignoreCrc ", NULL, false},
    {"-du", run_du, 1, " -s -h ", NULL, false},
    {"-count", run_count, 1, " -h ", NULL, false},
    {"-test", run_test, 1, " -e -d -f -z -s ", NULL, false},
    {"-mkdir", run_mkdir, 1, " -p ", NULL, true},
    {"-touchz", run_touchz, 1, "", NULL, true},
    {"-put", run_put, 1, " -f -p -l -d ", NULL, true},
    {"-copyFromLocal", run_put, 1, " -f -p -l -d ", NULL, true},
    {"-cp", run_cp, 2, " -f -p ", NULL, true},
    {"-mv", run_mv, 2, "", NULL, true},
    {"-rm", run_rm, 1, " -r -R -f -skipTrash -safely ", NULL, true},
    {"-rmr", run_rm, 1, " -f -skipTrash ", "-r", true},
    {"-rmdir", run_rmdir, 1, " --ignore-fail-on-non-empty ", NULL, true},
    {"-chmod", run_without_effect, 2, " -R ", NULL, false},
    {"-chown", run_without_effect, 2, " -R ", NULL, false},
    {"-chgrp", run_without_effect, 2, " -R ", NULL, false},
    {"-setrep", run_without_effect, 2, " -R -w ", NULL, false},
};

static const DfsCommand *find_command(Arena *arena, const char *name) {
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (string_equal(commands[i].name, name))
            return &commands[i];
        LIST_PUSH(arena, names, commands[i].name);
    }
    fail(
        ERROR_UNSUPPORTED, "dfs has no command %s" HINT "%s", name,
        suggest_hint(arena, name, names, "it has -ls, -cat, -mkdir, -put, -cp, -mv and -rm, and writes no local file"));
}

// Hadoop's settings, -Dname=value, may come before the command.
static const DfsCommand *parse_command(Dfs *dfs, StringList words) {
    size_t next = 0;
    while (next < words.count && text_starts_with(text_of(words.items[next]), TEXT("-D")))
        next += string_equal(words.items[next], "-D") ? 2 : 1;
    if (next >= words.count)
        fail(ERROR_SYNTAX, "dfs needs a command" HINT "for example: dfs -ls /");
    const DfsCommand *command = find_command(dfs->arena, words.items[next]);
    if (command->implied)
        LIST_PUSH(dfs->arena, dfs->options, command->implied);
    while (++next < words.count) {
        const char *word = words.items[next];
        if (word[0] != '-' || dfs->operands.count)
            LIST_PUSH(dfs->arena, dfs->operands, word);
        else if (strstr(command->options, string_format(dfs->arena, " %s ", word)))
            LIST_PUSH(dfs->arena, dfs->options, word);
        else
            fail(ERROR_INVALID, "dfs %s has no option %s", command->name, word);
    }
    if (dfs->operands.count < command->fewest_operands)
        fail(ERROR_INVALID, "dfs %s needs %s", command->name,
             command->fewest_operands == 1 ? "a path" : "two arguments");
    return command;
}

void dfs_run(Arena *arena, Environment *environment, Text arguments, ResultHandler result) {
    FieldList fields = {0};
    LIST_PUSH(arena, fields, (Field){.name = "DFS Output", .type = &type_string});
    Dfs dfs = {.arena = arena,
               .warehouse = environment->warehouse,
               .user = environment->user,
               .output = row_set_new(arena, fields)};
    const DfsCommand *command = parse_command(&dfs, string_list_split(arena, arguments, "dfs"));
    if (command->writes)
        transaction_require_none(environment);
    warehouse_begin(dfs.warehouse, arena, command->writes);
    command->run(&dfs);
    warehouse_commit(dfs.warehouse);
    if (dfs.output->rows.count == 0)
        return;
    Batch batch = row_set_batch(arena, dfs.output, 0, dfs.output->rows.count);
    batch_deliver(arena, &batch, result.begin(result.context, fields));
}
