// Runs each kind of statement again and again, spoiling each of its file calls in turn. Whatever happens, the whole
// warehouse must then read as it did before the statement or as it does after it, and be clean after the next run.
#include "tests/support/unit.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/engine.h"
#include "storage/files/checksums.h"
#include "tests/unit/storage/faults.h"
#include "values/value_text.h"

// A fork is slow under AddressSanitizer, which has nothing to say of a process that crashes.
#ifdef __SANITIZE_ADDRESS__
enum { CRASH_STEP = 7 };
#else
enum { CRASH_STEP = 1 };
#endif

typedef struct Scenario {
    const char *setup, *statement;
    const char *probe;        // shows all that the statement changes, besides the trash
    const char *foreign_file; // is put in the warehouse after the setup; may be NULL
    bool lacks_checksums;     // as skep 0.1 left it
} Scenario;

#define PLAIN "create table t (k int, v string); insert into t values (1, 'a'), (2, 'b');"
#define PARTITIONED                                                                                                    \
    "create table p (k int) partitioned by (d string, h int); insert into p partition (d, h) values (1, 'a', 1), (2, " \
    "'b', 1);"
#define PROBE_PARTITIONED "show partitions p; select * from p;"

static const Scenario scenarios[] = {
    {"", "create table t as select 1 k", .probe = "show tables; select * from t"},
    {PLAIN, "insert into t select k + 2, v from t", .probe = "select * from t"},
    {PLAIN, "insert overwrite table t select k + 2, v from t", .probe = "select * from t"},
    {PARTITIONED, "insert overwrite table p partition (d, h) values (3, 'a', 1), (4, 'a', 2), (5, 'c', 1)",
     .probe = PROBE_PARTITIONED},
    {PLAIN PARTITIONED,
     "from t insert overwrite table t select k + 1, v insert into p partition (d, h) select k, v, 1 "
     "insert overwrite directory '/out' select v",
     .probe = "select * from t; dfs -cat /out/*;" PROBE_PARTITIONED},
    {PARTITIONED, "update p set k = k + 10", .probe = PROBE_PARTITIONED},
    {PLAIN "insert overwrite directory '/in' select 7, 'z'", "load data inpath '/in' overwrite into table t",
     .probe = "select * from t; dfs -cat /in/*"},
    {PLAIN, "alter table t rename to u", .probe = "show tables; select * from t; select * from u"},
    {"create table o stored as orc as select 1.50 d", "alter table o change d d string",
     .probe = "describe o; select * from o"},
    {PARTITIONED, "alter table p drop partition (h = 1)", .probe = PROBE_PARTITIONED},
    {PARTITIONED, "alter table p partition (d = 'a', h = 1) rename to partition (d = 'z', h = 9)",
     .probe = PROBE_PARTITIONED},
    {"create database d; create table d.t location '/t' as select 1 k", "drop database d cascade",
     .probe = "show databases; select * from d.t; dfs -cat /t/*"},
    {PLAIN, "insert overwrite table t select 3, 'c'", .probe = "select * from t",
     .foreign_file = "t/000000_0.skep.csv"},
    {PLAIN, "update t set v = 'c' where k = 1", .probe = "select * from t", .lacks_checksums = true},
    {PARTITIONED, "delete from p", .probe = PROBE_PARTITIONED, .foreign_file = "p/d=a/h=1/mine"},
    {PARTITIONED, "drop table p", .probe = PROBE_PARTITIONED, .foreign_file = "p/d=a/h=1/deep/mine"},
    {"create table t location '/t' as select 1 k; create external table e (k int) location '/t'", "truncate table t",
     .probe = "select * from e"},
    {PLAIN, "insert overwrite table t select 3, 'c'", .probe = "select * from t", .foreign_file = "t/mine",
     .lacks_checksums = true},
};

typedef struct Bench {
    Arena *arena;
    const char *root, *folder;
    size_t fault_count;
} Bench;

static void add_rows(void *context, const Batch *batch, void *prepared) {
    (void)prepared;
    for (size_t row = 0; row < batch->row_count; row++)
        for (size_t i = 0; i < batch->column_count; i++) {
            value_print(context, batch->columns[i].type, vector_get(&batch->columns[i], row));
            buffer_add_char(context, i + 1 < batch->column_count ? ',' : '\n');
        }
}

static BatchSink begin_result(void *context, Arena *arena, const ResultHeader *header) {
    (void)arena;
    (void)header;
    return (BatchSink){.consume = add_rows, .context = context};
}

static void add_error(void *context, const Diagnostic *diagnostic) {
    if (diagnostic->severity == SEVERITY_ERROR)
        buffer_format(context, "error: %s\n", diagnostic->message);
}

// Runs a script as a new process would, and returns its rows and errors.
static const char *run(const Bench *bench, const char *sql, bool is_scratch) {
    Buffer output = {.arena = bench->arena};
    Arena *arena = arena_new_root(0);
    Warehouse *warehouse = warehouse_open(arena, (WarehouseOptions){.folder = bench->folder});
    ConnectionOptions options = {.warehouse = is_scratch ? warehouse_overlay(arena, warehouse) : warehouse,
                                 .on_error = ERRORS_GO_ON};
    Listener listener = {.context = &output, .reporter = {add_error, &output}, .begin_result = begin_result};
    connection_run(connection_open(arena, &options, listener), source_new(arena, "<test>", text_of(sql)));
    arena_free(arena);
    return buffer_string(&output);
}

static void start_afresh(const Bench *bench, const char *setup) {
    volume_erase(disk_volume(bench->arena, bench->folder), "");
    assert_string_equal(run(bench, setup, false), "");
}

static void set_up(const Bench *bench, const Scenario *scenario) {
    start_afresh(bench, scenario->setup);
    Volume *disk = disk_volume(bench->arena, bench->folder);
    if (scenario->foreign_file) {
        volume_make_folder(disk, path_parent(bench->arena, scenario->foreign_file));
        volume_append(disk, scenario->foreign_file, TEXT("9,mine\n"));
    }
    if (scenario->lacks_checksums) {
        volume_erase(disk, CHECKSUMS_MARK);
        volume_erase(disk, "t/" CHECKSUMS_FILE);
    }
}

static bool has_path(const Bench *bench, const char *path) {
    return volume_has(disk_volume(bench->arena, bench->folder), path);
}

// Returns whether the script got as far as the crash.
static bool crash_in(const Bench *bench, const char *sql, size_t calls_before) {
    pid_t child = fork();
    if (child == 0) {
        faults_arm(FAULT_CRASH, calls_before);
        run(bench, sql, false);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status) == CRASH_STATUS;
}

// Leaves out the names of the statements' folders, which hold the time.
static void show_trash(Volume *disk, const char *path, int depth, Buffer *out) {
    EntryList entries = volume_list(disk, path);
    LIST_EACH (entry, entries) {
        const char *child = path_join(disk->arena, path, entry->name);
        buffer_format(out, "trash: %s\n", depth ? entry->name : "");
        if (entry->kind == ENTRY_FOLDER)
            show_trash(disk, child, depth + 1, out);
        else
            buffer_add(out, volume_read(disk, child));
    }
}

// What the trash holds, and what the probe shows, which must be the same to a reader that may clear up and to one that
// may not.
static const char *observe(const Bench *bench, const Scenario *scenario) {
    const char *seen = run(bench, scenario->probe, true);
    assert_string_equal(run(bench, scenario->probe, false), seen);
    assert_int_equal(volume_list(disk_volume(bench->arena, bench->folder), STAGING_FOLDER).count, 0);
    Buffer out = {.arena = bench->arena};
    buffer_add_string(&out, seen);
    show_trash(disk_volume(bench->arena, bench->folder), OWN_FOLDER "/trash", 0, &out);
    return buffer_string(&out);
}

static void spoil_each_call(Bench *bench, const Scenario *scenario, FaultKind kind) {
    set_up(bench, scenario);
    const char *before = observe(bench, scenario);
    assert_string_equal(run(bench, scenario->statement, false), "");
    const char *after = observe(bench, scenario);
    assert_string_not_equal(before, after);
    assert_true(!scenario->foreign_file || strstr(after, "9,mine"));
    const char *seen = after;
    for (size_t call = 0;; call += kind == FAULT_CRASH ? CRASH_STEP : 1) {
        if (string_equal(seen, after))
            set_up(bench, scenario);
        const char *error = NULL;
        if (kind != FAULT_CRASH) {
            faults_arm(kind, call);
            error = run(bench, scenario->statement, false);
        }
        bool has_struck = error ? faults_disarm() : crash_in(bench, scenario->statement, call);
        seen = observe(bench, scenario);
        bool must_be_new = error ? !error[0] : !has_struck || !string_equal(seen, before);
        const char *expected = must_be_new ? after : before;
        if (!string_equal(seen, expected))
            print_error("%s\nwith a fault at call %zu said: %s\n", scenario->statement, call, error ? error : "");
        assert_string_equal(seen, expected);
        if (!has_struck)
            return;
        bench->fault_count++;
    }
}

static void spoil_each_scenario(Bench *bench, FaultKind kind) {
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        spoil_each_call(bench, &scenarios[i], kind);
    print_message("%zu faults injected\n", bench->fault_count);
}

static void a_failed_call_fails_the_whole_statement_or_none_of_it(void **state) {
    spoil_each_scenario(*state, FAULT_ONCE);
}

static void a_full_disk_fails_the_whole_statement_or_none_of_it(void **state) {
    spoil_each_scenario(*state, FAULT_DISK_FULL);
}

static void a_crash_leaves_the_old_warehouse_or_the_new(void **state) {
    spoil_each_scenario(*state, FAULT_CRASH);
}

static void crash_while_recovering(Bench *bench, const Scenario *scenario) {
    set_up(bench, scenario);
    const char *before = observe(bench, scenario);
    for (size_t first = 0; crash_in(bench, scenario->statement, first); first += CRASH_STEP) {
        bool has_journal = has_path(bench, JOURNAL_FILE);
        for (size_t second = 0; has_journal && crash_in(bench, scenario->probe, second); second += CRASH_STEP) {
            assert_string_equal(observe(bench, scenario), before);
            assert_true(crash_in(bench, scenario->statement, first));
            bench->fault_count++;
        }
        set_up(bench, scenario);
    }
    assert_true(bench->fault_count > 0);
    print_message("%zu faults injected\n", bench->fault_count);
    bench->fault_count = 0;
}

static void a_crash_while_recovering_loses_nothing(void **state) {
    crash_while_recovering(*state, &scenarios[3]);
    crash_while_recovering(*state, &scenarios[COUNT_OF(scenarios) - 4]);
}

static void a_crash_never_makes_skeps_own_file_foreign(void **state) {
    const char *job = "insert overwrite table t select k + 1, v from t";
    bool has_crashed = true;
    for (size_t call = 0; has_crashed; call += CRASH_STEP) {
        start_afresh(*state, PLAIN);
        has_crashed = crash_in(*state, job, call);
        assert_string_equal(run(*state, "drop table t", false), "");
        assert_false(has_path(*state, OWN_FOLDER "/trash"));
    }
}

static void a_local_file_is_whole_and_new_only_if_its_statement_committed(void **state) {
    const Bench *bench = *state;
    const char *export = string_format(bench->arena, "insert overwrite local directory '%s/out' select", bench->root);
    const char *old = string_format(bench->arena, PLAIN "%s 'old'", export);
    const char *job = string_format(bench->arena, "from t %s v insert overwrite table t select 0, v", export);
    bool has_crashed = true;
    for (size_t call = 0; has_crashed; call += CRASH_STEP) {
        start_afresh(bench, old); // which also shows that skep still knows its file
        has_crashed = crash_in(bench, job, call);
        const char *file =
            text_to_string(bench->arena, volume_read(disk_volume(bench->arena, bench->root), "out/000000_0"));
        if (has_crashed && string_equal(file, "old\n"))
            continue;
        assert_string_equal(file, "a\nb\n");
        assert_string_equal(run(bench, "select * from t", false), "0,a\n0,b\n");
    }
}

static size_t calls_for(const Bench *bench, const char *sql) {
    faults_arm(FAULT_NONE, 0);
    assert_null(strstr(run(bench, sql, false), "error"));
    return faults_call_count();
}

static void a_simple_write_syncs_its_file_and_its_folder_only(void **state) {
    start_afresh(*state, PLAIN);
    calls_for(*state, "insert overwrite table t select * from t");
    assert_int_equal(faults_sync_count(), 2);
    calls_for(*state, "insert into t select * from t");
    assert_int_equal(faults_sync_count(), 2);
}

static const char *days_table(const Bench *bench, int days) {
    return string_format(bench->arena,
                         "create table p (k int) partitioned by (d string); insert into p partition (d) "
                         "select 1, i from (select posexplode(split(space(%d), ' ')) as (i, s)) x",
                         days - 1);
}

static void a_daily_job_makes_the_same_calls_however_many_partitions_there_are(void **state) {
    const char *job = "insert overwrite table p partition (d = 'new') select k + 1 from p where d = '9'";
    start_afresh(*state, days_table(*state, 10));
    size_t calls = calls_for(*state, job);
    start_afresh(*state, days_table(*state, 200));
    assert_int_equal(calls_for(*state, job), calls);
}

static void calls_grow_in_proportion_to_the_partitions_written(void **state) {
    size_t calls[2];
    for (int i = 0; i < 2; i++) {
        start_afresh(*state, "");
        calls[i] = calls_for(*state, days_table(*state, 100 << i));
        calls[i] += calls_for(*state, "insert overwrite table p partition (d) select * from p; drop table p");
    }
    assert_true(calls[1] <= 2 * calls[0]);
}

static int make_bench(void **state) {
    Arena *arena = arena_new_root(0);
    const char *temporary = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp"; // memory is much the quicker
    const char *root = mkdtemp(string_format(arena, "%s/skep-durability-XXXXXX", temporary));
    if (root)
        *state = MAKE(arena, Bench, .arena = arena, .root = root, .folder = path_join(arena, root, "warehouse"));
    return root ? 0 : -1;
}

static int remove_bench(void **state) {
    const Bench *bench = *state;
    faults_disarm();
    volume_erase(disk_volume(bench->arena, bench->root), "");
    arena_free(bench->arena);
    return 0;
}

#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, make_bench, remove_bench)

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_failed_call_fails_the_whole_statement_or_none_of_it),
        BENCH_TEST(a_full_disk_fails_the_whole_statement_or_none_of_it),
        BENCH_TEST(a_crash_leaves_the_old_warehouse_or_the_new),
        BENCH_TEST(a_crash_while_recovering_loses_nothing),
        BENCH_TEST(a_crash_never_makes_skeps_own_file_foreign),
        BENCH_TEST(a_local_file_is_whole_and_new_only_if_its_statement_committed),
        BENCH_TEST(a_simple_write_syncs_its_file_and_its_folder_only),
        BENCH_TEST(a_daily_job_makes_the_same_calls_however_many_partitions_there_are),
        BENCH_TEST(calls_grow_in_proportion_to_the_partitions_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
