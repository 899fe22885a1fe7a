// `skep compare`: runs variants on the same data, or on generated data, and prints where they disagree.
#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/setup.h"
#include "common/system/file_replace.h"
#include "remote/remote_compare.h"
#include "remote/remote_sandbox.h"
#include "verify/compare/given.h"
#include "verify/compare/likeness.h"
#include "verify/report/report.h"
#include "verify/report/report_json.h"
#include "verify/upgrade/upgrade.h"
#include "wrapper/wrapper.h"

typedef struct CompareFlags {
    SetupFlags setup;
    ClusterFlags cluster;
    StringList setup_files, each, tables, keys;
    const char *format, *seed, *save_path;
    size_t tries;
    bool searches, reruns, shuffles, is_like_for_like;
} CompareFlags;

static void *offer_options(OptionSet *set) {
    CompareFlags *flags = MAKE(set->arena, CompareFlags, .format = "text", .setup.takes_versions = true);
    OPTIONS_ADD(
        set, "Comparing", {"--setup", "FILE", "run this first, once, to make the tables", .texts = &flags->setup_files},
        {"--each", "RUNS", "run the scripts that use the variable once a\nvalue: ds=TABLE.COLUMN, ds=a,b,c or a range",
         .texts = &flags->each},
        {"--table", "NAME", "compare only this table; may be repeated", .texts = &flags->tables},
        {"--key", "COLUMNS", "pair the changed rows by these, as in ds,id", .texts = &flags->keys},
        {"--rerun", NULL, "compare one run of a job with two", .flag = &flags->reruns},
        {"--shuffle", NULL, "compare a script's answers on reordered rows", .flag = &flags->shuffles},
        {"--like-for-like", NULL, "the others must query and write what the first\ndoes, and change no other table",
         .flag = &flags->is_like_for_like},
        {"--format", "FORMAT", "text or json", .text = &flags->format});
    OPTIONS_ADD(set, "Searching",
                {"--search", NULL, "generate tables until the results differ", .flag = &flags->searches},
                {"--tries", "N", "databases to try (as many as take two seconds)", .count = &flags->tries},
                {"--seed", "N", "try other databases, or other orders (0)", .text = &flags->seed},
                {"--save", "FILE", "write the counterexample as a .slt test", .text = &flags->save_path});
    setup_offer_tables(set, &flags->setup);
    setup_offer_init(set, &flags->setup);
    setup_offer_scripts(set, &flags->setup);
    setup_offer_resources(set, &flags->setup);
    setup_offer_cluster(set, &flags->cluster);
    return flags;
}

static OutputFile saved_test(const char *path) {
    return (OutputFile){.path = path, .origin = "--save"};
}

static bool wants_json(const CompareFlags *flags) {
    return string_equal(flags->format, "json");
}

static void check_usage(const CompareFlags *flags, size_t script_count, bool has_versions) {
    if (!wants_json(flags) && !string_equal(flags->format, "text"))
        fail(ERROR_USAGE, "--format takes text or json, not '%s'", flags->format);
    bool is_remote = flags->cluster.url != NULL;
    if (flags->cluster.beeline && !is_remote)
        fail(ERROR_USAGE, "--beeline has no use without --connect");
    if (is_remote && (flags->searches || flags->reruns || flags->shuffles || flags->each.count || flags->setup.now))
        fail(ERROR_USAGE, "--connect cannot be used with --search, --rerun, --shuffle, --each or --now");
    if (has_versions && (is_remote || flags->reruns || flags->shuffles))
        fail(ERROR_USAGE, "--connect, --rerun and --shuffle take one version, not a list");
    if (has_versions && script_count != 1)
        fail(ERROR_USAGE, "a list of versions takes one script, to run as each" HINT
                          "to compare scripts with each other, give --hive one version");
    if (is_remote && script_count != 1)
        fail(ERROR_USAGE, "--connect takes one script, to run both here and on the cluster");
    if (flags->reruns && flags->shuffles)
        fail(ERROR_USAGE, "--rerun and --shuffle cannot be used together");
    if ((flags->reruns || flags->shuffles) && script_count != 1)
        fail(ERROR_USAGE, "%s takes one script", flags->reruns ? "--rerun" : "--shuffle");
    if (!is_remote && !flags->reruns && !flags->shuffles && !has_versions && script_count < 2)
        fail(ERROR_USAGE,
             "compare takes two scripts or more" HINT "to check one by itself, use --rerun, --shuffle or --hive 3.1,4");
    if (flags->is_like_for_like && script_count < 2)
        fail(ERROR_USAGE, "--like-for-like takes two scripts or more");
    if (!flags->searches && (flags->tries || flags->save_path))
        fail(ERROR_USAGE, "%s goes with --search", flags->tries ? "--tries" : "--save");
    if (flags->save_path && !text_ends_with(text_of(flags->save_path), TEXT(".slt")))
        fail(ERROR_USAGE, "--save takes a file whose name ends in .slt, not '%s'", flags->save_path);
}

static StringList read_key(Arena *arena, StringList arguments) {
    StringList key = {0};
    LIST_EACH (argument, arguments)
        for (Text rest = text_of(*argument); rest.data;)
            LIST_PUSH(arena, key, text_to_string(arena, text_trim(text_cut(&rest, ','))));
    return key;
}

// Makes the database of --database too.
static void run_setup_files(const Setup *setup, SourceList scripts) {
    ConnectionOptions options = setup->options;
    if (scripts.count == 0)
        options.init_scripts = (SourceList){0};
    Connection *connection = connection_open(setup->arena, &options, (Listener){.reporter = setup->reporter});
    LIST_EACH (script, scripts)
        connection_run(connection, *script);
    connection_close(connection);
}

static SourceList read_scripts(Arena *arena, StringList paths) {
    SourceList scripts = {0};
    LIST_EACH (path, paths)
        LIST_PUSH(arena, scripts, script_read(arena, *path));
    return scripts;
}

static ComparisonRequest make_request(const Setup *setup, const CompareFlags *flags, SourceList scripts) {
    Arena *arena = setup->arena;
    CsvOptions csv = {.overrides = setup->csv, .reporter = setup->reporter};
    return (ComparisonRequest){.kind = setup->versions.count > 1 ? COMPARE_VERSIONS
                                       : flags->reruns           ? COMPARE_RERUN
                                       : flags->shuffles         ? COMPARE_SHUFFLE
                                                                 : COMPARE_VARIANTS,
                               .options = setup->options,
                               .reporter = setup->reporter,
                               .scripts = scripts,
                               .schedule = schedule_parse(arena, flags->each, setup->options.database, csv),
                               .tables = flags->tables,
                               .order_count = flags->searches ? ORDERS_IN_A_SEARCH : ORDERS_OF_GIVEN_DATA,
                               .seed = options_parse_seed(flags->seed),
                               .is_like_for_like = flags->is_like_for_like,
                               .versions = setup->versions};
}

static void check_key(Arena *arena, StringList key, const Trial *trial) {
    FieldList fields = {0};
    LIST_EACH (outcome, trial->outcomes)
        LIST_EACH (titled, outcome->results)
            LIST_PUSH_ALL(arena, fields, titled->result->rows->fields);
    if (fields.count)
        mismatch_require_key(arena, key, fields);
}

static ExitStatus report(Arena *arena, const CompareFlags *flags, const Trial *trial, ReportStyle *style) {
    const Comparison *comparison = trial->outcomes.items->side->comparison;
    style->causes = causes_find(arena, trial, &comparison->request.options);
    Buffer out = {.arena = arena};
    if (wants_json(flags))
        report_trial_json(&out, comparison, trial, style->causes);
    else
        report_trial(&out, comparison, trial, style);
    console_write(buffer_text(&out));
    return trial->verdict == TRIAL_DIFFERENT ? EXIT_STATUS_FAILURE : EXIT_STATUS_SUCCESS;
}

static void save(Arena *arena, const Finding *finding, const char *path) {
    Buffer test = {.arena = arena};
    report_as_test(&test, finding, path);
    file_replace(arena, saved_test(path), buffer_text(&test));
    console_flush();
    console_remark("saved as %s", path);
}

static ExitStatus search(Arena *arena, const CompareFlags *flags, const Comparison *comparison, const Trial *given,
                         ReportStyle *style) {
    Finding finding = search_run(arena, comparison, flags->tries);
    ConnectionOptions data = finding.has_counterexample ? trial_options(arena, finding.replica, finding.dataset)
                                                        : comparison->request.options;
    style->causes = causes_find(arena, finding.has_counterexample ? &finding.trial : given, &data);
    Buffer out = {.arena = arena};
    if (wants_json(flags))
        report_finding_json(&out, &finding, given, style->causes);
    else
        report_finding(&out, &finding, style);
    bool only_given_differ = !finding.has_counterexample && given->verdict == TRIAL_DIFFERENT;
    if (only_given_differ && !wants_json(flags)) {
        buffer_add_string(
            &out, "but the given rows differ: they may break a constraint, overflow, or be too many to shrink\n\n");
        report_trial(&out, comparison, given, style);
    }
    console_write(buffer_text(&out));
    if (finding.has_counterexample && flags->save_path)
        save(arena, &finding, flags->save_path);
    if (finding.has_counterexample || only_given_differ)
        return EXIT_STATUS_FAILURE;
    return finding.is_inconclusive ? EXIT_STATUS_INCONCLUSIVE : EXIT_STATUS_SUCCESS;
}

static Trial run_on_cluster(const Setup *setup, const CompareFlags *flags, const ComparisonRequest *request) {
    Arena *arena = setup->arena;
    const LocalRun *local = remote_compare_run_here(arena, request);
    SandboxMaker sandboxes =
        sandbox_maker_remote(arena, cluster_open(arena, &flags->cluster), &setup->options, setup->reporter);
    return remote_compare_run_there(arena, local, sandboxes);
}

static void warn_of_new_traps(Arena *arena, const Comparison *comparison) {
    const ComparisonRequest *request = &comparison->request;
    ConnectionOptions options = request->options;
    options.variables = each_variables(arena, options.variables, comparison_sample_run(arena, comparison));
    upgrade_warn_of_traps(arena, options, request->versions, request->scripts, request->reporter);
}

static ExitStatus run(Arena *outer, void *context, StringList paths) {
    CompareFlags *flags = context;
    bool has_versions = setup_read_versions(outer, &flags->setup).count > 1;
    check_usage(flags, paths.count, has_versions);
    if (flags->save_path)
        file_require_replaceable(outer, saved_test(flags->save_path));
    SourceList scripts = read_scripts(outer, paths), setup_files = read_scripts(outer, flags->setup_files);
    flags->setup.is_scratch = true;
    flags->setup.scripts = scripts;
    Setup *setup = setup_start(outer, &flags->setup);
    Arena *arena = setup->arena;
    if (!setup->options.fixed_clock)
        setup->options.fixed_clock = given_clock(arena, setup->options.zone);
    if (has_versions)
        setup->options.hive = HIVE_UNNAMED;
    setup->options.on_error = ERRORS_FAIL;
    setup->options.init_log = NULL;
    run_setup_files(setup, setup_files);
    ComparisonRequest request = make_request(setup, flags, scripts);
    ReportStyle style = {read_key(arena, flags->keys), .has_colour = console_has_colour(STDOUT_FILENO)};
    const Comparison *comparison = flags->cluster.url ? NULL : comparison_prepare(arena, &request);
    Trial trial = comparison ? given_begin(arena, comparison) : run_on_cluster(setup, flags, &request);
    check_key(arena, style.key, &trial);
    if (comparison && flags->is_like_for_like)
        likeness_require(comparison);
    if (comparison && has_versions)
        warn_of_new_traps(arena, comparison);
    if (flags->searches)
        return search(arena, flags, comparison, &trial, &style);
    if (comparison)
        trial = given_finish(arena, comparison, trial);
    return report(arena, flags, &trial, &style);
}

const Command compare_command = {
    .name = "compare",
    .operands = "A.sql B.sql...",
    .summary = "Run variants of a script on the same data, and find the rows on which they disagree.",
    .offer_options = offer_options,
    .run = run,
};
