// `skep complete`: what the word at the editor's cursor may become.
#include <ctype.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/script_file.h"
#include "cli/setup.h"
#include "cli/shell/completion.h"
#include "lexer/script.h"
#include "values/number_text.h"

static void *offer_options(OptionSet *set) {
    SetupFlags *flags = MAKE(set->arena, SetupFlags, .is_scratch = true);
    setup_offer_init(set, flags);
    setup_offer_scripts(set, flags);
    setup_offer_tables(set, flags);
    return flags;
}

static void define_only(void *context, Arena *arena, Statement *statement) {
    (void)context, (void)arena;
    statement_run_without_rows(statement);
}

// The length of the statements that have ended.
static size_t finished_length(Arena *arena, Text text) {
    Script script = {.source = source_new(arena, "", text)};
    size_t last_start = 0;
    for (Span span; script_next(&script, &span);)
        last_start = span.start;
    return script_is_complete(text) ? text.length : last_start;
}

static size_t word_start(Text text, size_t end) {
    while (end && (isalnum((unsigned char)text.data[end - 1]) || text.data[end - 1] == '_'))
        end--;
    return end;
}

static ExitStatus run(Arena *arena, void *flags, StringList operands) {
    int64_t offset;
    if (operands.count != 2 || !number_parse_integer(text_of(operands.items[1]), &offset))
        fail(ERROR_USAGE, "complete takes a file, and an offset in bytes");
    const Source *script = script_file_read(arena, operands.items[0]);
    Text text = script->text;
    if (offset < 0 || offset > (int64_t)text.length)
        fail(ERROR_USAGE, "the offset is outside the file");
    size_t end = (size_t)offset, start = word_start(text, end);
    Text before = text_slice(text, 0, start);

    Setup *setup = setup_start(arena, flags);
    setup->options.on_error = ERRORS_GO_ON;
    Listener listener = {.handle = define_only};
    Connection *connection = setup_connect(setup->arena, setup, setup->runs.items[0], listener);
    if (!connection)
        return EXIT_STATUS_FAILURE;
    connection_run(connection, source_new(arena, script->name, text_slice(text, 0, finished_length(arena, before))));
    StringList names = completion_find(arena, connection, before, text_slice(text, start, end), text_from(text, end));
    LIST_EACH (name, names)
        console_write(text_of(string_format(arena, "%s\n", *name)));
    return EXIT_STATUS_SUCCESS;
}

const Command complete_command = {
    .name = "complete",
    .operands = "FILE OFFSET",
    .summary = "List what the word that ends at the offset may become.",
    .offer_options = offer_options,
    .run = run,
};
