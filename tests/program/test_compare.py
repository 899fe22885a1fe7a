"""`skep compare` on the data that it is given: plain, daily, --rerun and --shuffle."""

import json
import random
import re

from harness import ROOT, SkepTest

QUERIES = ROOT / "queries"
SETUP = """
    create table t (id int, ds string, n int);
    insert into t values (1, '2021-06-10', 5), (2, '2021-06-10', 5), (3, '2021-06-11', 7);
    create table totals (n bigint) partitioned by (ds string);
    create table log (ds string, n bigint);
"""
EMPTY = "create table t (n tinyint)"


class CompareTest(SkepTest):
    def compare(self, *scripts, flags=(), setup=SETUP, status):
        """What comparing the scripts prints, without the times."""
        self.write("setup.sql", setup)
        names = [self.write(f"{name}.sql", script).name for name, script in zip("abc", scripts, strict=False)]
        outcome = self.skep("compare", "--setup", "setup.sql", *flags, *names)
        self.assertEqual(outcome.status, status, outcome.stdout + outcome.stderr)
        return re.sub(r" +[\d.]+ m?s  ", " ", outcome.stderr if status == 2 else outcome.stdout)


class ResultsTest(CompareTest):
    def test_rows_are_bags(self):
        printed = self.compare("select n from t", "select n from (select * from t order by id desc) x", status=0)
        self.assertEqual(printed, "a.sql 3 rows\nb.sql 3 rows\nsame\n")
        self.assertIn("1 only in a.sql", self.compare("select n from t", "select distinct n from t", status=1))

    def test_shows_changed_cells_of_each_variant_that_differs(self):
        printed = self.compare(
            "select id, n from t", "select id, n * 1.0 from t", "select id, least(n, 6) from t", status=1
        )
        table = """\
a.sql -> c.sql: 1 changed
+---------+----+--------+
|         | id | n      |
+---------+----+--------+
| changed | 3  | 7 -> 6 |
+---------+----+--------+
"""
        self.assertEqual(printed, f"a.sql 3 rows\nb.sql 3 rows\nc.sql 3 rows\n\n{table}\ndifferent\n")

    def test_key_pairs_rows(self):
        scripts = "select id, ds, n, n as m from t", "select id, '', 0, 0 from t"
        self.assertIn("3 only in a.sql, 3 only in b.sql", self.compare(*scripts, status=1))
        self.assertIn("3 changed", self.compare(*scripts, flags=["--key", "ID"], status=1))
        self.assertIn("no column", self.compare(scripts[0], scripts[0], flags=["--key", "id,x"], status=2))

    def test_order_counts_as_far_as_both_decide_it(self):
        by_n = "select id from t order by n"
        self.compare(by_n, "select id from t order by n, id desc", status=0)
        self.compare(by_n + " limit 9", "select id from t order by ds, -id limit 9", status=0)
        self.assertIn("out of order", self.compare(by_n, "select id from t order by n desc", status=1))
        self.compare(by_n + " limit 9", "select id from t order by id desc limit 9", status=1)

    def test_a_lost_order_is_a_difference(self):
        for lost in "", "sort by id", "order by n":
            with self.subTest(lost):
                printed = self.compare("select id from t order by n, id", f"select id from t {lost}", status=1)
                self.assertIn("b.sql does not promise the order that the ORDER BY of a.sql", printed)

    def test_an_order_that_tells_no_rows_apart_is_not_lost(self):
        self.compare("select n from t where n = 5 order by id", "select n from t where n = 5", status=0)
        self.compare("select id from t where n = 5 order by n", "select id from t where n = 5", status=0)

    def test_an_order_that_is_gained_or_was_never_promised_is_noted(self):
        for a, b in ("", "order by id desc"), ("sort by id", ""):
            printed = self.compare(f"select id from t {a}", f"select id from t {b}", status=0)
            self.assertIn("note: one variant has an ORDER BY or a SORT BY that another lacks", printed)

    def test_sort_by_counts_where_it_contradicts(self):
        self.compare("select id from t sort by id desc", "select id from t sort by id", status=1)

    def test_every_query_counts(self):
        printed = self.compare("select n from t; select 1", "select id from t; select 1", status=1)
        self.assertIn("a.sql -> b.sql, in query 1: 3 only in a.sql", printed)
        self.assertIn("in query 2: only b.sql has it", self.compare("select 1", "select 1; select 1", status=1))

    def test_the_tolerance_is_mentioned_just_when_it_decides(self):
        self.assertIn("only within the tolerance", self.compare("select 0.1D + 0.2D", "select 0.3D", status=0))
        scripts = "select explode(array(0.3D, 0.1D + 0.2D))", "select explode(array(0.1D + 0.2D, 0.3D))"
        self.assertNotIn("tolerance", self.compare(*scripts, status=0))
        scripts, flags = ("select n * 0.1D * 3 from t", "select n * 0.3D from t"), ["--search", "--tries", "99"]
        self.assertIn("only within the tolerance", self.compare(*scripts, flags=flags, setup=EMPTY, status=0))

    def test_the_tolerance_never_makes_equal_bags_differ(self):
        rng = random.Random(1)
        rows = [(1 + rng.randrange(9) * 6e-7, rng.randrange(4) + 0.5) for _ in range(60)]

        def query(noise):
            values = ", ".join(f"{x + rng.random() * noise}D, {y}D" for x, y in rng.sample(rows, len(rows)))
            return f"select stack({len(rows)}, {values})"

        self.assertNotIn("tolerance", self.compare(query(0), query(0), status=0))
        rows = [(rng.randrange(3) + 0.3, y) for _, y in rows]
        self.assertIn("tolerance", self.compare(query(1e-13), query(1e-13), status=0))

    def test_equal_values(self):
        for a, b in [
            ("1", "1.00"),
            ("1Y", "1D"),
            ("9007199254740992", "9007199254740992D"),
            ("array(1, 2)", "array(1D, 2D)"),
            ("0.1D + 0.2D", "0.3"),
            ("cast(0.1 as float)", "0.1D"),
            ("date '2021-06-10'", "'2021-06-10'"),
            ("cast('a' as char(3))", "'a'"),
            ("null", "cast(null as int)"),
            ("map('a', 1, 'b', 2)", "map('b', 2.0, 'a', 1.0)"),
            ("cast('NaN' as double)", "cast('NaN' as double)"),
        ]:
            with self.subTest(a=a, b=b):
                self.compare(f"select {a}", f"select {b}", status=0)

    def test_unequal_values(self):
        for a, b in [
            ("null", "'NULL'"),
            ("''", "' '"),
            ("'1.0'", "'1'"),
            ("1000000000000000001", "1000000000000000002BD"),
            ("9007199254740993", "9007199254740992D"),
            ("array(9007199254740993BD)", "array(9007199254740992D)"),
            ("16777217", "cast(16777216 as float)"),
            ("1623283200000D", "1623283200001D"),
            ("1623283200000.5D", "1623283201000.5D"),
            ("12345678.91D", "12345678.92D"),
            ("0.3333", "1 / 3"),
            ("1e-7", "2e-7"),
            ("1D", "cast('NaN' as double)"),
            ("true", "1"),
            ("array(1, 2)", "array(2, 1)"),
        ]:
            with self.subTest(a=a, b=b):
                self.assertIn("1 changed", self.compare(f"select {a}", f"select {b}", status=1))

    def test_noise_is_not_shown_as_a_change(self):
        printed = self.compare("select 0.1D + 0.2D, 1", "select 0.3D, 2", status=1)
        self.assertIn("| 0.30000000000000004 | 1 -> 2 |", printed)

    def test_other_columns(self):
        self.assertIn("columns is 2 against 1", self.compare("select id, n from t", "select id from t", status=1))

    def test_all_see_one_moment(self):
        slower = "create temporary table x as select count(*) from t; select current_timestamp"
        self.compare("select current_timestamp", slower, status=0)


class TablesTest(CompareTest):
    def test_variants_see_neither_each_other_nor_the_disk(self):
        self.sql("create table kept (n int); insert into kept values (1)")
        before = self.files("warehouse")
        script = "insert into kept select n + 1 from kept; drop table t; select * from kept"
        self.assertIn("b.sql 2 rows", self.compare(script, script, status=0))
        self.assertEqual(self.files("warehouse"), before)

    def test_named_table_stands_in_for_the_last_query(self):
        scripts = [f"insert into log select ds, {n} from t; select 1" for n in ("n", "id")]
        self.assertIn("in log: 3 changed", self.compare(*scripts, status=1))
        self.assertIn("3 rows in log", self.compare(*scripts, flags=["--table", "LOG"], status=1))
        self.compare(scripts[0], "select ds, n from t", flags=["--table", "default.log"], status=0)
        self.assertIn("no variant writes", self.compare(*scripts, flags=["--table", "t"], status=2))

    def test_a_script_without_a_query_gives_the_table_that_it_fills_last(self):
        script = "create table x as select n from t; create table y as select sum(n) from x; drop table x"
        self.assertIn("1 row in y", self.compare(script, "select 17", status=0))

    FILL = "insert into log select ds, n from t;"

    def test_named_tables_narrow_it(self):
        a, b = (f"{self.FILL} insert into totals select {n}, ds from t; select {n} from t" for n in ("n", "id"))
        self.compare(a, b, flags=["--table", "log"], status=0)
        self.assertIn("in totals:", self.compare(a, b, flags=["--table", "log", "--table", "totals"], status=1))

    def test_what_only_one_variant_does_is_a_difference(self):
        setup = SETUP + "create database d; create table d.u (n int); create view v as select 1 n"
        for statement, said in [
            ("insert into totals select n, ds from t", "in totals: 3 only in"),
            ("delete from t where id = 1", "in t: 1 only in"),
            ("truncate table t", "in t: 3 only in"),
            ("drop table totals", "in totals: only"),
            ("drop view v", "in v: only"),
            ("drop database d cascade", "in d.u: only"),
            ("create table x as select 1", "in x: only"),
            ("alter table t rename to x", "in x: only"),
            ("alter table t change n m int", "in the definition of t:"),
            ("alter table t set tblproperties ('a' = 'b')", "in the definition of t:"),
            ("alter view v as select 2 n", "in v: 1 changed"),
            ("alter table totals add partition (ds = 'x')", "in the partitions of totals:"),
            ("insert overwrite directory '/out' select 1", "in the directory /out: only"),
        ]:
            with self.subTest(statement):
                scripts = self.FILL, self.FILL + statement
                self.assertIn(said, self.compare(*scripts, setup=setup, status=1))
                self.assertIn(said, self.compare(*reversed(scripts), setup=setup, status=1))
                self.compare(scripts[1], scripts[1], setup=setup, status=0)

    def test_the_same_rows_in_another_table_are_a_difference(self):
        self.compare("create table x as select 1", "create table y as select 1", status=1)

    def test_a_work_table_of_one_variant_is_left_out(self):
        staged = "create table x as select ds, n from t; insert into log select * from x"
        self.assertIn("note: x is not compared", self.compare(self.FILL, staged, status=0))
        self.assertIn("in x: ", self.compare(staged, staged.replace("from t", "from t limit 1"), status=1))

    def test_a_table_that_was_there_is_a_work_table_only_against_a_query(self):
        staged = "insert into totals select n, ds from t; insert into log select ds, n from totals"
        self.assertIn("in totals: ", self.compare(self.FILL, staged, status=1))
        self.assertIn("note: totals is not compared", self.compare("select ds, n from t", staged, status=0))
        self.compare("select ds, n from t", "insert into totals select n, ds from t;" + self.FILL, status=1)

    def test_directories(self):
        write = "insert overwrite directory '{}' {} select id from t {}".format
        plain = write("/out", "", "")
        self.compare(plain, write("/out", "", "limit 1") + ";" + write("hdfs://nn/out/", "", ""), status=0)
        self.assertIn("in the directory /out: 2 only", self.compare(plain, write("/out", "", "limit 1"), status=1))
        self.compare(plain, write("/other", "", ""), status=1)
        self.compare(write("/out", "", "order by id"), plain, status=1)
        commas = write("/out", "row format delimited fields terminated by ','", "")
        self.assertIn("in the format of /out", self.compare(plain, commas, status=1))
        local = plain.replace("directory '/", "local directory '")
        self.compare(local, local.replace("id", "n"), status=1)
        self.assertFalse((self.folder / "out").exists())

    def test_files_that_dfs_and_export_change(self):
        write = "insert overwrite directory '/out' select n from t;"
        self.compare(write, "dfs -rm -r -f /out; dfs -ls /;" + write, status=0)
        for other in "dfs -rm -r /out", "dfs -mv /out /done", "export table t to '/copy'":
            with self.subTest(other):
                self.assertIn("in the files: ", self.compare(write, write + other, status=1))
                self.compare(write + other, write + other, status=0)
        export = "create temporary table x as select {} a from t; export table x to '/copy'".format
        self.compare(export("n"), export("id"), status=1)

    def test_database_and_init_files(self):
        self.write("init.sql", "create temporary macro twice(x int) x * 2")
        flags = ["--database", "shop", "-i", "init.sql", "--search", "--tries", "50"]
        self.compare("select twice(n) from t", "select n + n from shop.t", flags=flags, status=0)


class DailyTest(CompareTest):
    def test_a_variant_is_daily_however_it_spells_the_variable(self):
        setup = "create table o (ds string)"
        for spelling in "${hivevar:ds}", "{{ ds }}", "$<ds>", "${day}":
            with self.subTest(spelling):
                scripts = [f"insert into o values ('{variable}')" for variable in ("${ds}", spelling)]
                said = self.compare(*scripts, flags=["--each", "ds=a,b", "-d", "day=${ds}"], setup=setup, status=0)
                self.assertEqual(said.count("2 rows in o after 2 runs"), 2, said)

    def test_an_init_file_changes_tables_once_for_all_runs(self):
        self.write("init.sql", "create table o (ds string)")
        self.write("a.sql", "insert into o values ('${ds}')")
        self.write("b.sql", "insert overwrite table o values ('${ds}')")
        outcome = self.skep("compare", "-i", "init.sql", "--each", "ds=a,b", "a.sql", "b.sql")
        self.assertEqual(outcome.status, 1, outcome.stderr)
        self.assertIn("2 rows in o after 2 runs", outcome.stdout)

    DAYS = ("--each", "ds=t.ds")
    ONE_SHOT = "select sum(n), ds from t group by ds"

    def test_the_methods_agree_and_the_slip_does_not(self):
        flags = "compare", "--setup", QUERIES / "setup.sql", "--each", "ds=daily_counts.ds"
        self.ok(*flags, *(QUERIES / f"{name}.sql" for name in ("full_window", "full_self_join", "incremental")))
        outcome = self.skep(*flags, QUERIES / "full_window.sql", QUERIES / "incremental_slip.sql")
        self.assertEqual(outcome.status, 1)
        self.assertIn("| 370 -> 210 ", outcome.stdout)

    def test_a_daily_job_against_one_query(self):
        job = "insert overwrite table totals partition (ds = '${ds}') select sum(n) from t where ds = '${ds}'"
        self.assertIn("2 rows in totals after 2 runs", self.compare(self.ONE_SHOT, job, flags=self.DAYS, status=0))
        self.compare(self.ONE_SHOT, job, flags=["--each", "ds=2021-06-10..2021-06-12"], status=1)

    def test_strict_mode_does_not_stop_the_reading_of_a_table(self):
        job = "insert overwrite table totals partition (ds = '${ds}') select sum(n) from t where ds = '${ds}'"
        flags = [*self.DAYS, "--hiveconf", "hive.mapred.mode=strict", "--search", "--tries", "20"]
        self.compare(job, job, flags=flags, status=0)

    def test_daily_queries_are_put_together_or_compared_run_by_run(self):
        today = "select sum(n), '${hivevar:ds}' from t where ds = '${hivevar:ds}'"
        self.compare(self.ONE_SHOT, today, flags=self.DAYS, status=0)
        printed = self.compare(today, today.replace("ds =", "ds >="), flags=self.DAYS, status=1)
        self.assertIn("a.sql -> b.sql, on ds=2021-06-10: 1 changed", printed)

    def test_two_daily_jobs_are_compared_after_every_run(self):
        job = "insert overwrite table log select ds, {} from t where ds = '${{ds}}'".format
        scripts = job("n"), job("if(id = 1, 0, n)")
        self.assertIn("a.sql -> b.sql, after ds=2021-06-10: 1 ch", self.compare(*scripts, flags=self.DAYS, status=1))
        self.compare(*scripts, flags=[*self.DAYS, "--table", "log"], status=1)
        printed = self.compare(scripts[0], "select ds, n from t where id = 3", scripts[1], flags=self.DAYS, status=1)
        self.assertNotIn("-> b.sql", printed)

    def test_large_tables_are_not_held_for_every_run(self):
        setup = "create table big as select x n from (select posexplode(split(space(20000), ' ')) as (x, s)) e;"
        job = "insert overwrite table big select if(${{k}} = {}, n + 1, if(${{k}} = {}, n - 1, n)) from big".format
        flags = ["--each", "k=1..60", "--memory-limit", "64M"]
        self.compare(job(0, 0), job(0, 0), flags=flags, setup=setup, status=0)
        self.assertIn("after k=30: ", self.compare(job(0, 0), job(30, 31), flags=flags, setup=setup, status=1))

    def test_tables_that_are_named_after_the_run(self):
        setup = "create table t (k int, n int); insert into t values (1, 1)"
        job = "create table `t_${{k}}` as select {} n from t where k = ${{k}} and k > 0".format
        flags = ["--each", "k=t.k", "--search", "--tries", "200"]
        self.compare(job("n"), job("if(k = 1, n, 0)"), flags=flags, setup=setup, status=1)
        self.compare(job("n"), job("n + 0"), flags=flags, setup=setup, status=0)

    def test_refuses_a_value_that_would_leave_its_quotes(self):
        for value in r"x\' or \'1", r"x\\", "x\\n", '"':
            with self.subTest(value):
                setup = SETUP + f"insert into t values (4, '{value}', 0)"
                printed = self.compare("select '${ds}'", "select 1", flags=self.DAYS, setup=setup, status=2)
                self.assertIn("could break out of a string literal", printed)

    def test_mistakes(self):
        self.assertIn("no variant uses", self.compare("select 1", "select 1", flags=self.DAYS, status=2))
        for each, message in ("ds=t.day", "no column named day"), ("ds=u.ds", "no table"), ("ds=log.ds", "no values"):
            self.assertIn(message, self.compare("select '${ds}'", "select 1", flags=["--each", each], status=2))


class RerunTest(CompareTest):
    def test_overwriting_is_safe(self):
        job = "insert overwrite table totals select sum(n), ds from t group by ds"
        self.assertIn("a second run changes nothing", self.compare(job, flags=["--rerun"], status=0))

    def test_checks_every_table_that_is_written(self):
        job = "insert into log select ds, n from t; insert overwrite table totals select n, ds from t; select 1"
        printed = self.compare(job, flags=["--rerun"], status=1)
        self.assertIn("one run -> two runs, in log: 3 only in two runs", printed)
        self.assertNotIn("in totals:", printed)

    def test_each_day_runs_twice(self):
        job = "insert overwrite table log select '${ds}', count(*) from log"
        self.compare(job, flags=["--rerun", "--each", "ds=a"], status=1)
        self.assertIn("after ds=a: 1 changed", self.compare(job, flags=["--rerun", "--each", "ds=a,b"], status=1))
        self.compare(job.replace("from log", "from t"), flags=["--rerun", "--each", "ds=a,b"], status=0)

    def test_failing_the_second_time_is_a_difference(self):
        printed = self.compare("create table x as select 1", flags=["--rerun"], status=1)
        self.assertIn("two runs: fails\na.sql:1:", printed)

    def test_needs_a_job(self):
        self.assertIn("writes no table", self.compare("select 1", flags=["--rerun"], status=2))


class ShuffleTest(CompareTest):
    def test_exposes_what_a_cluster_does_not_promise(self):
        for query in (
            "select id from t limit 1",
            "select id from t order by n limit 1",
            "select id, row_number() over (order by n) from t",
            "select collect_list(id) from t",
            "select collect_list(id) from (select id from t order by id) x",
            "select id, row_number() over (order by n) from (select * from t order by id) x",
            "insert into log select ds, id from t limit 1",
            "insert into log select ds, id from t limit 1; select 1",
            "select id from t limit 1; select 1",
            "select id, count(*) c from t group by id order by c limit 1",
            "select collect_list(n) from (select distinct n from t) x",
            "select x.k from (select explode(array(1, 2)) k) x join (select 1) y limit 1",
            "select n from (select n from t intersect select n from t) x limit 1",
            "select n from (select 1 n union all select 2) x limit 1",
            "select id from (select id, rank() over (partition by id order by n) r from t) x where r = 1 limit 1",
        ):
            with self.subTest(query):
                self.assertIn("depends on the order", self.compare(query, flags=["--shuffle"], status=1))

    def test_passes_what_it_does(self):
        for query in (
            "select id from t order by n",
            "select sum(n / 7) from t",
            "select rank() over (order by n) from t",
            "select n, count(*) from t group by n order by n desc limit 1",
            "select a.id, b.id from t a join t b on a.n = b.n order by 1, 2 limit 3",
            "select id, (select max(n) from t) from t where n in (select n from t) order by id limit 2",
            "select collect_list(n) from (select distinct n from t sort by n) x",
            "select collect_list(id) from (select id from t order by id limit 9) x",
            "set hive.remove.orderby.in.subquery=false; select collect_list(id) from (select id from t order by id) x",
            "select id, sum(n) over (order by id), lag(n) over (order by id desc) from t",
            "merge into t using (select max(id) m from t) s on id = m when matched then update set n = 0",
        ):
            with self.subTest(query):
                self.assertIn("same in 10 orders", self.compare(query, flags=["--shuffle"], status=0))

    def test_an_attached_file(self):
        self.write("f.csv", "id\n1\n2\n")
        self.compare("select * from f limit 1", flags=["--shuffle", "--csv", "f.csv"], status=1)


class JsonTest(CompareTest):
    def report(self, *scripts, flags=(), status):
        return json.loads(self.compare(*scripts, flags=["--format", "json", *flags], status=status))

    def test_a_difference(self):
        report = self.report("select id, 'NULL' s from t", "select id, if(id = 3, null, 'NULL') s from t", status=1)
        self.assertEqual(report["verdict"], "different")
        self.assertEqual([(side["label"], side["rows"]) for side in report["sides"]], [("a.sql", 3), ("b.sql", 3)])
        half = {"kind": "query", "number": 1, "columns": ["id", "s"], "count": 1}
        first, other = {**half, "rows": [["3", "NULL"]]}, {**half, "rows": [["3", None]]}
        for result, last in (first, "NULL"), (other, None):
            rows = [["1", "NULL"], ["2", "NULL"], ["3", last]]
            result["whole"] = {"columns": ["id", "s"], "count": 3, "rows": rows, "unpaired": [2]}
        self.assertEqual(
            report["differences"], [{"side": 1, "problem": "rows", "run": {}, "first": first, "other": other}]
        )
        self.assertEqual(report["sides"][1]["results"], [{**half, "count": 3, "rows": other["whole"]["rows"]}])

    def test_notes(self):
        report = self.report("select 0.1D + 0.2D", "select 0.3", status=0)
        self.assertEqual((report["verdict"], report["differences"], len(report["notes"])), ("same", [], 1))

    def test_a_missing_table_and_a_run(self):
        job = "insert into log select '${ds}', 1"
        report = self.report(job, job + "; drop table if exists t", flags=["--each", "ds=a,b"], status=1)
        (found,) = report["differences"]
        self.assertEqual((found["problem"], found["run"], found["other"]), ("missing", {"ds": "a"}, None))
        self.assertEqual(found["first"]["name"], "default.t")
        self.assertEqual(report["runs"], [{"ds": "a"}, {"ds": "b"}])

    def test_rerun_and_shuffle(self):
        report = self.report("create table x as select 1", flags=["--rerun"], status=1)
        self.assertEqual([side["error"] and side["error"]["line"] for side in report["sides"]], [None, 1])
        report = self.report("select unhex('ff0a22'), id from t limit 1", flags=["--shuffle"], status=1)
        self.assertEqual(report["differences"][0]["first"]["rows"], [['\ufffd\n"', "1"]])

    def test_search(self):
        flags = ["--search", "--tries", "300"]
        found = self.report("select n > 9 from t", "select n >= 9 from t", flags=flags, status=1)
        self.assertEqual([row[2] for row in found["search"]["counterexample"][0]["rows"]], ["9"])
        same = self.report("select n from t", "select n + 0 from t", flags=flags, status=0)
        self.assertEqual((same["verdict"], same["search"]["databases"]), ("same", 300))
        self.assertIsNone(same["search"]["counterexample"])
        empty = self.report(*["select n from t where n > n"] * 2, flags=flags, status=3)
        self.assertEqual((empty["verdict"], empty["search"]["with_rows"]), ("inconclusive", 0))
        self.assertIn("n > n", [gap["text"] for gap in empty["search"]["gaps"]])

    def test_the_script_of_a_counterexample_makes_its_tables(self):
        setup = "create database d; create table d.p (s string, a array<int>) partitioned by (ds string)"
        odd = "select * from d.p where s = concat('it\\'s; $', '{x}\\n') and a[0] = 7"
        flags = ["--format", "json", "--search", "--tries", "3000", "--hive", "3.1"]
        found = json.loads(self.compare(odd, odd + " limit 0", flags=flags, setup=setup, status=1))["search"]
        ((_, numbers, ds),) = found["counterexample"][0]["rows"]
        again = self.sql(found["sql"] + odd, "--scratch", "--hive", "3.1", "-d", "x=1")
        self.assertEqual(again, f"it's; ${{x}}\n\t{numbers}\t{ds}\n")


class LikeForLikeTest(CompareTest):
    QUERY = "select 'a', id from t"
    JOB = "insert overwrite table log select 'a', id from t"

    def test_what_would_otherwise_be_the_same(self):
        daily = self.JOB + " where '${ds}' = 'x'"
        for first, other, flags, message in [
            (self.JOB, self.QUERY, [], "b.sql must write the table log"),
            (self.QUERY, self.JOB, [], "b.sql must not change log"),
            (self.QUERY, "create table own as " + self.QUERY, [], "b.sql must have 1 query, and has 0"),
            (self.QUERY, "insert overwrite table t select * from t;" + self.QUERY, [], "b.sql must not change t"),
            (daily, self.JOB, ["--each", "ds=x"], "b.sql must use ${ds}"),
            (self.JOB, daily, ["--each", "ds=x"], "b.sql must not use ${ds}"),
        ]:
            with self.subTest(message):
                self.compare(first, other, flags=flags, status=0)
                self.assertIn(message, self.compare(first, other, flags=[*flags, "--like-for-like"], status=2))

    def test_history_is_not_passed_over_for_a_job_that_spoils_it(self):
        keeps = "insert overwrite table log select * from log union all select '${ds}', id from t"
        spoils = keeps.replace("select * from log", "select ds, 0 from log")
        flags = ["--search", "--tries", "300", "--each", "ds=2021-06-10"]
        self.compare(keeps, spoils, flags=[*flags, "--like-for-like"], status=1)

    def test_a_job_that_ignores_its_history_does_not_correct_it(self):
        keeps = "insert overwrite table log select * from log union all select '${ds}', count(*) from t"
        ignores = keeps.replace("select * from log union all", "")
        self.compare(keeps, ignores, flags=["--search", "--tries", "300", "--each", "ds=2021-06-10"], status=1)

    def test_either_may_have_work_tables(self):
        staged = f"create table own as {self.QUERY}; select * from own"
        self.compare(self.QUERY, staged, flags=["--like-for-like"], status=0)
        self.compare(staged, self.QUERY, flags=["--like-for-like"], status=0)


class TroubleTest(CompareTest):
    def test_a_failing_script(self):
        self.assertIn("b.sql:1:8: error", self.compare("select 1", "select x from t", status=2))
        self.assertIn("b.sql:1:", self.compare("select 1", "selec 1", flags=["--search"], status=2))
        self.assertIn("setup.sql:1:", self.compare("select 1", "select 1", setup="drop it", status=2))
        self.assertIn("nothing to compare", self.compare("select 1", "-- empty", status=2))

    def test_wrong_command_lines(self):
        for flags in ["--rerun"], ["--shuffle"], ["--tries", "5"], ["--seed", "x"], ["--search", "--save", "a.sql"]:
            with self.subTest(flags):
                self.compare("select n from t", "select n from t", flags=flags, status=2)
        self.assertIn("text or json", self.compare("select 1", "select 1", flags=["--format", "xml"], status=2))
        self.assertIn("two scripts", self.compare("select 1", status=2))
        self.fails("compare", "none.sql", "a.sql", status=2)
