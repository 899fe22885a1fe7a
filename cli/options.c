#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "common/diagnostic.h"
#include "common/suggest.h"
#include "common/word_set.h"
#include "values/number_text.h"

enum { HELP_COLUMN = 30, SHORT_NAME_LENGTH = 2, BITS_PER_SUFFIX = 10 };

void options_add(OptionSet *set, const char *title, const Option *options, size_t count) {
    size_t group = 0;
    while (group < set->groups.count && !string_equal(set->groups.items[group].title, title))
        group++;
    if (group == set->groups.count)
        LIST_PUSH(set->arena, set->groups, (OptionGroup){.title = title});
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(set->arena, set->groups.items[group].options, options[i]);
}

static bool is_spelling_of(Text written, Text name) {
    if (name.length == SHORT_NAME_LENGTH)
        return text_equal(written, name);
    return text_equal_folded(written, name) || text_equal_folded(written, text_from(name, 1));
}

static const Option *find_option(const OptionSet *set, Text written) {
    LIST_EACH (group, set->groups)
        LIST_EACH (option, group->options)
            for (Text names = text_of(option->names); names.data;)
                if (is_spelling_of(written, text_cut(&names, ' ')))
                    return option;
    return NULL;
}

static _Noreturn void fail_unknown(const OptionSet *set, const char *written) {
    StringList known = {0};
    LIST_EACH (group, set->groups)
        LIST_EACH (option, group->options)
            for (Text names = text_of(option->names); names.data;)
                LIST_PUSH(set->arena, known, text_to_string(set->arena, text_cut(&names, ' ')));
    if (strlen(written) == SHORT_NAME_LENGTH)
        known.count = 0; // one letter is near to every other
    fail(ERROR_USAGE, "unknown option %s" HINT "%s", written,
         suggest_hint(set->arena, written, known, "--help lists the options"));
}

bool options_parse_truth(const char *name, const char *value) {
    bool is_true = word_is(value, "true");
    if (!is_true && !word_is(value, "false"))
        fail(ERROR_USAGE, "%s takes true or false, not '%s'", name, value);
    return is_true;
}

// Returns 0 for anything but a positive number, which `suffixes` may scale by 1024 each.
static size_t parse_number(const char *value, const char *suffixes) {
    char *end;
    errno = 0;
    size_t number = strtoul(value, &end, 10);
    if (!isdigit((unsigned char)*value) || errno)
        return 0;
    const char *suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    if (!suffix)
        return *end ? 0 : number;
    int shift = BITS_PER_SUFFIX * (int)(suffix - suffixes + 1);
    bool is_whole = !end[1] || word_is(end + 1, "b");
    return is_whole && number <= SIZE_MAX >> shift ? number << shift : 0;
}

static void store_pair(Arena *arena, const Option *option, const char *name, const char *pair) {
    Text value = text_of(pair);
    Text key = text_cut(&value, '=');
    if (!value.data || key.length == 0)
        fail(ERROR_USAGE, "%s takes %s, not '%s'", name, option->argument, pair);
    properties_set(arena, option->pairs, text_to_string(arena, key), value.data);
}

static void store(Arena *arena, const Option *option, const char *name, const char *value) {
    if (option->flag) {
        *option->flag = !value || options_parse_truth(name, value);
    } else if (option->text) {
        *option->text = value ? value : "true";
    } else if (!value) {
        return;
    } else if (option->texts) {
        LIST_PUSH(arena, *option->texts, value);
    } else if (option->pairs) {
        store_pair(arena, option, name, value);
    } else if (option->count) {
        *option->count = parse_number(value, "");
        if (*option->count == 0)
            fail(ERROR_USAGE, "%s takes a whole number from 1 on, not '%s'", name, value);
    } else if (option->bytes) {
        *option->bytes = parse_number(value, "KMGT");
        if (*option->bytes == 0)
            fail(ERROR_USAGE, "%s takes a size such as 500M or 2G, not '%s'", name, value);
    }
}

// Reads the option at `index`, and returns the index of the last argument that it used.
static size_t parse_option(const OptionSet *set, StringList arguments, size_t index) {
    const char *argument = arguments.items[index];
    Text after_equals = text_of(argument);
    Text written = text_cut(&after_equals, '=');
    const char *value = after_equals.data;
    const Option *option = find_option(set, written);
    if (!option) {
        // -dNAME=VALUE
        const Option *joined = find_option(set, (Text){argument, SHORT_NAME_LENGTH});
        if (!joined || !joined->pairs || !value)
            fail_unknown(set, text_to_string(set->arena, written));
        option = joined;
        written.length = SHORT_NAME_LENGTH;
        value = argument + SHORT_NAME_LENGTH;
    }
    const char *name = text_to_string(set->arena, written);
    if (!value && option->argument) {
        const char *next = index + 1 < arguments.count ? arguments.items[index + 1] : NULL;
        bool is_optional = option->argument[0] == '[';
        if (!next && !is_optional)
            fail(ERROR_USAGE, "%s needs a value: %s", name, option->argument);
        if (next && !(is_optional && next[0] == '-'))
            value = arguments.items[++index];
    }
    store(set->arena, option, name, value);
    return index;
}

StringList options_parse(const OptionSet *set, StringList arguments) {
    StringList operands = {0};
    bool takes_options = true;
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i];
        if (!takes_options || argument[0] != '-' || !argument[1])
            LIST_PUSH(set->arena, operands, argument);
        else if (string_equal(argument, "--"))
            takes_options = false;
        else
            i = parse_option(set, arguments, i);
    }
    return operands;
}

static void describe_option(Buffer *out, const Option *option) {
    size_t start = out->length;
    buffer_add_string(out, "  ");
    for (Text names = text_of(option->names); names.data;) {
        buffer_add(out, text_cut(&names, ' '));
        buffer_add_string(out, names.data ? ", " : "");
    }
    if (option->argument)
        buffer_format(out, " %s", option->argument);
    for (Text help = text_of(option->help); help.data; start = out->length) {
        size_t used = out->length - start;
        buffer_add_repeated(out, ' ', used + 2 > HELP_COLUMN ? 2 : HELP_COLUMN - used);
        buffer_add(out, text_cut(&help, '\n'));
        buffer_add_char(out, '\n');
    }
}

void options_describe(Buffer *out, const OptionSet *set) {
    LIST_EACH (group, set->groups) {
        buffer_format(out, "\n%s:\n", group->title);
        LIST_EACH (option, group->options)
            if (option->help)
                describe_option(out, option);
    }
}

uint64_t options_parse_seed(const char *text) {
    int64_t seed = 0;
    if (text && (!number_parse_integer(text_of(text), &seed) || seed < 0))
        fail(ERROR_USAGE, "--seed takes a whole number from 0 on, not '%s'", text);
    return (uint64_t)seed;
}
