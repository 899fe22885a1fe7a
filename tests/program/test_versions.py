"""--hive, $SKEP_HIVE and the `hive` line. Each version's answers are in tests/versions."""

from harness import SkepTest

SHANGHAI = {"TZ": "Asia/Shanghai"}
VERSIONS = ["2.3", "3.1", "4"]


class VersionsTest(SkepTest):
    def answer(self, version, sql, **options):
        return self.ok("--hive", version, "-S", "-e", sql, **options)

    def test_timestamps_move_as_instants_in_the_oldest(self):
        summer = "timestamp '1988-07-01 00:30:00'"
        sql = f"select {summer} + interval '1' month, {summer} - timestamp '2024-11-03 01:30:00'"
        self.assertEqual(self.answer("2.3", sql, env=SHANGHAI), "1988-07-31 00:30:00\t-13274 02:00:00.000000000\n")
        self.assertEqual(self.answer("3.1", sql, env=SHANGHAI), "1988-08-01 00:30:00\t-13274 01:00:00.000000000\n")

    def test_a_timestamp_is_hashed_as_an_instant(self):
        for version in VERSIONS:
            self.assertEqual(self.answer(version, "select hash(timestamp '2021-06-12 08:30:15')", env=SHANGHAI),
                             "-667877371\n")

    def test_the_flag_wins_over_the_variable(self):
        query = ["-S", "-e", "select version()"]
        self.assertEqual(self.ok(*query), "3.1.3 skep\n")
        self.assertEqual(self.ok(*query, env={"SKEP_HIVE": "4"}), "4.1.0 skep\n")
        self.assertEqual(self.ok("--hive", "2.3", *query, env={"SKEP_HIVE": "4"}), "2.3.9 skep\n")

    def test_a_timestamp_is_hashed_in_the_machines_zone(self):
        for version in VERSIONS:
            hashed = self.answer(version, "select hash(timestamp '2011-01-01 01:01:01')", env=SHANGHAI)
            self.assertEqual(hashed, "1397195539\n")

    def test_every_command_takes_known_versions(self):
        self.write("a.sql", "select 1")
        self.write("a.slt", "statement ok\nselect 1\n")
        commands = [["a.sql"], ["check", "a.sql"], ["trace", "a.sql"], ["test", "a.slt"], ["export", "out"],
                    ["compare", "a.sql", "a.sql"]]
        for command in commands:
            too_many = "names 4 twice" if command[0] in ("check", "compare", "test") else "takes one version"
            for version, message in [("3.1,4,4", too_many), ("3", "takes 2.3, 3.1 or 4, not '3'")]:
                with self.subTest(command=command, version=version):
                    outcome = self.skep(*command, "--hive", version)
                    self.assertEqual(outcome.status, 2)
                    self.assertIn(message, outcome.stderr)

    def test_a_refusal_names_the_versions_that_accept(self):
        for version, sql, message in [
            ("3.1", "select 1 as time", "Hive 2.3 accepts it as a name"),
            ("3.1", "select 1 as application", "Hive 2.3 and 4 accept it as a name"),
            ("2.3", "select 1 is distinct from 2", "Hive 3.1 and 4 accept it"),
            ("3.1", "select array_distinct(array(1))", "Hive 4 accepts it"),
            ("3.1", "set hive.default.nulls.last=true", "Hive 4 accepts it"),
            ("4", "select cast(1 as timestamp)", "SET hive.strict.timestamp.conversion=false"),
        ]:
            with self.subTest(sql):
                outcome = self.skep("--hive", version, "-e", sql)
                self.assertEqual(outcome.status, 1)
                self.assertIn(message, outcome.stderr)
                self.ok("-S", "-e", sql)

    def test_reset_brings_back_the_versions_own_behaviour(self):
        query = "select x from (select explode(array(1, null)) x) t order by x limit 1;"
        script = f"{query} set hive.default.nulls.last=false; {query} reset; {query} set hive.default.nulls.last"
        self.assertEqual(self.answer("4", script), "1\nNULL\n1\nhive.default.nulls.last=true\n")

    def test_type_safety_is_on_in_each_version(self):
        self.sql("create table t (b bigint, s string)")
        self.assertEqual(self.sql("select * from t where b = s"), "")
        for version in VERSIONS:
            self.assertIn("to compare a bigint with a string",
                          self.skep("--hive", version, "-e", "select * from t where b = s").stderr)

    def test_epochs_in_another_zone(self):
        query = ("select from_unixtime(1700000000), unix_timestamp('2024-07-05 08:00:00'),"
                 "cast(1700000000000 as timestamp), cast(timestamp '2024-07-05 08:00:00' as bigint)")
        for version, setting, row in [
            ("2.3", "", "2023-11-15 06:13:20\t1720137600\t2023-11-15 06:13:20\t1720137600\n"),
            ("3.1", "", "2023-11-14 22:13:20\t1720166400\t2023-11-14 22:13:20\t1720166400\n"),
            ("4", "set hive.strict.timestamp.conversion=false;",
             "2023-11-15 06:13:20\t1720137600\t2023-11-14 22:13:20\t1720137600\n"),
        ]:
            outcome = self.skep("--hive", version, "-S", "-e", setting + query, env=SHANGHAI)
            self.assertEqual((outcome.stdout, outcome.stderr), (row, ""))

    def test_an_epoch_in_utc_warns_once_where_it_decides_a_value(self):
        def warnings(sql, env=SHANGHAI):
            outcome = self.skep("--each", "n=1,2", "-e", sql, env=env)
            self.assertEqual(outcome.status, 0, outcome.stderr)
            return outcome.stderr.count("converts an epoch in UTC")

        time = "unix_timestamp('2024-07-05 08:00:00')"
        self.assertEqual(warnings(f"select from_unixtime(0), {time}; select {time}"), 1)
        self.assertEqual(warnings("select cast(0 as timestamp)"), 1)
        self.assertEqual(warnings("select from_unixtime(unix_timestamp())"), 1)
        self.assertEqual(warnings(f"select {time}", {"TZ": "UTC"}), 0)
        self.assertEqual(warnings(f"select from_unixtime({time} + 60), {time} - {time}, unix_timestamp()"), 0)
        self.assertEqual(warnings("select unix_timestamp('2024 +0800', 'yyyy Z')"), 0)

    def test_only_the_hive_cli_trims_a_constant_decimal(self):
        query = "select cast(30 as decimal(6,2))"
        self.assertEqual(self.sql(query), "30\n")
        self.assertEqual(self.sql(query, "--outputformat=csv2", "--showHeader=false"), "30.00\n")

    def test_only_a_named_version_refuses_these_forms(self):
        self.sql("create table t (n int); insert into t values (1)")
        queries = ["select /* logs/*.txt */ n from t", "select n from t where n like any (1, 2)",
                   "select x from t, lateral view outer explode(array(n)) l as x"]
        for query in queries:
            with self.subTest(query=query):
                self.assertEqual(self.sql(f"create or replace view v as {query}; select * from v"), "1\n")
                self.assertIn("Hive 4 refuses", self.error(query, "--hive", "4"))

    def test_only_a_named_version_passes_a_result_through_text(self):
        self.sql("create table t (s string); insert into t values ('')")
        query = "select s, array(s), array(cast(null as int)) from t order by s"
        self.assertEqual(self.sql(query), '\t[""]\t[null]\n')
        self.assertEqual(self.answer("3.1", query), "\t[]\tNULL\n")

    def test_a_comment_left_open_hides_no_later_statement(self):
        self.assertEqual(self.sql("select /* logs/*.txt */ 1; select '*/'"), "1\n*/\n")

    def test_check_warns_of_a_sort_that_is_dropped(self):
        self.sql("create table t (n int); create view v as select n from t order by n")

        def warns(sql, *flags):
            outcome = self.skep("check", *flags, self.write("a.sql", sql))
            self.assertNotIn("error:", outcome.stdout + outcome.stderr)
            return "[dropped-order]" in outcome.stdout + outcome.stderr

        collected = "select collect_list(n) from (select n from t order by n desc) s"
        for sql in [collected, "select n from v limit 1",
                    "from (select n from t distribute by n sort by n) s select transform (n) using 'cat' as n"]:
            self.assertTrue(warns(sql), sql)
            self.assertFalse(warns(sql, "--hive", "2.3"), sql)
        for sql in ["select sum(n) from v", "select n from v order by n limit 1", collected.replace("desc", "limit 5"),
                    "set hive.remove.orderby.in.subquery=false;" + collected]:
            self.assertFalse(warns(sql, "--hive", "4"), sql)

    def test_a_warehouse_reads_the_same_under_each_version(self):
        self.sql("create table t (d date, time timestamp, b boolean) partitioned by (p boolean)"
                 "row format delimited fields terminated by ',';"
                 "insert into t partition (p='false') select cast('2024-04-31' as date), '2024-07-05T10:11:12', false;"
                 "insert into t partition (p='false') select date_add('9999-12-31', 1), null, null;"
                 "create view v as select d, time, b, p from t where d is distinct from null or true")
        self.write("warehouse/t/p=false/000002_0", "10000-01-02,\\N,\\N\n")  # as the first release wrote it
        for version in VERSIONS:
            self.assertEqual(self.answer(version, "select * from v"),
                             "2024-05-01\t2024-07-05 10:11:12\tfalse\tfalse\n+10000-01-01\tNULL\tNULL\tfalse\n"
                             "+10000-01-02\tNULL\tNULL\tfalse\n")

    def test_only_hive_4_purges_an_external_table(self):
        create = "create external table t (k int) tblproperties ('external.table.purge'='true');"
        script = f"{create} insert into t values (1); drop table t; {create} select count(*) from t"
        self.assertEqual(self.ok("--scratch", "-S", "-e", script), "1\n")
        self.assertEqual(self.answer("4", script), "0\n")
        self.assertEqual(self.answer("4", "insert into t values (1); truncate table t; select count(*) from t"), "0\n")

    def test_a_test_file_names_versions(self):
        self.write("a.slt", "\n\n".join([
            "onlyif hive 4\nquery\nselect version()\n----\n4.1.0 skep",
            "hive 2.3",
            "query\nselect version()\n----\n2.3.9 skep",
            "onlyif hive 3.1 4\nstatement ok\nwrong",
            "skipif hive 2.3 # a remark\nstatement ok\nwrong",
            "hive default",
            "skipif hive 4\nquery\nselect version()\n----\n3.1.3 skep\n",
        ]))
        self.assertIn("2 passed, 0 failed", self.ok("test", "a.slt"))
        self.assertIn("2 passed, 0 failed", self.ok("test", "--hive", "4", "a.slt"))
        for text in ["hive 5\n", "onlyif hive 3\nstatement ok\nselect 1\n"]:
            self.write("b.slt", text)
            outcome = self.skep("test", "b.slt")
            self.assertNotEqual(outcome.status, 0)
            self.assertIn("expected a version of Hive", outcome.stdout + outcome.stderr)
