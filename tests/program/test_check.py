"""skep check: errors, what it follows of a script, --syntax-only, and the output."""

import json

from harness import SkepTest

TABLES = "create table t (id int, name string, tags array<string>); create table p (a int) partitioned by (ds string);"


class CheckTest(SkepTest):
    def findings(self, script, *arguments):
        """(line, column, name) of each finding."""
        self.write("tables.sql", TABLES)
        self.write("job.sql", script)
        outcome = self.skep("check", "--format", "json", "-i", "tables.sql", *arguments, "job.sql")
        self.found = json.loads(outcome.stdout)
        self.assertEqual(outcome.status, any(one["severity"] == "error" for one in self.found), outcome.stderr)
        return [(one["line"], one["column"], one["name"]) for one in self.found]

    def lines(self, *statements):
        return [line for line, _, _ in self.findings(";\n".join(statements))]


class ErrorsTest(CheckTest):
    def test_an_error_is_not_dropped_for_the_words_in_its_message(self):
        script = "create table w (s struct<voided:int>);\nselect nope, s + 1 from w"
        self.assertEqual([(line, column) for line, column, _ in self.findings(script)], [(2, 8), (2, 14)])

    def test_a_column_that_is_made_from_a_mistake_gives_no_second_error(self):
        script = "select z.k from (select y z from (select nope y from (select 1) a) b) c"
        self.assertEqual([column for _, column, _ in self.findings(script)], [42])

    def test_reports_every_bad_statement(self):
        script = "selec 1;\nselect nope from t;\nselect 1;\nselect id + tags from t;\nset hivevar:gone;\nselect 'open"
        self.assertEqual(
            self.findings(script), [(1, 1, "syntax"), (2, 8, "name"), (4, 8, "type"), (5, 5, "name"), (6, 8, "syntax")]
        )

    def test_reports_independent_errors_of_one_statement_in_order(self):
        script = "select '名', nmae, upper(t.x),\n  lenght(name), id + tags\nfrom t where idd > 1 group by name"
        self.assertEqual(
            self.findings(script),
            [(1, 13, "name"), (1, 27, "name"), (2, 3, "name"), (2, 17, "type"), (3, 14, "name")],
        )

    def test_reports_errors_of_several_subqueries(self):
        script = "with c as (select nmae from t),\nd as (select idd from t)\nselect name, c.nmae, other from c join d"
        self.assertEqual(self.findings(script), [(1, 19, "name"), (2, 14, "name"), (3, 22, "name")])

    def test_reports_each_missing_table(self):
        self.assertEqual(
            self.findings("with c as (select 1) insert into x select * from c join y join t"),
            [(1, 34, "name"), (1, 57, "name")],
        )

    def test_one_mistake_is_one_error(self):
        for script in (
            "select name from (select nmae from t) s",
            "select size(tagz), 1 from t",
            "select tagz[0].x from t",
            "select x from t lateral view explode(tagz) v as x",
            "select x[0] from (select tagz as x from t) s",
            "select name, count(*) from t group by nmae",
            "with c as (select nope as x from t) select * from c a join c b",
            "insert into t select s.* from t",
            "select name from (select s.* from t) q",
            "create table n as select nope from t",
        ):
            with self.subTest(script):
                self.assertEqual(len(self.findings(script)), 1, self.found)

    def test_a_failed_definition_causes_no_further_errors(self):
        uses = ["select a from n", "insert into n values (1)", "create view v as select * from n", "select * from v"]
        uses += ["alter table n add columns (b int)", "describe n", "load data local inpath 'x' into table n"]
        for create in ("create table n (a integr)", "CREATE TABLE IF NOT EXISTS default.`N` AS SELECT nope FROM t"):
            with self.subTest(create):
                self.assertEqual(self.lines(create, *uses, "select nope from t"), [1, 9])
        self.assertEqual(self.lines("create temporary macro m(x int) y", "select m(id) from t"), [1])
        self.assertEqual(
            self.lines("alter table t add columns (c integr)", "select c from t", "select d from t"), [1, 3]
        )

    def test_a_definition_that_succeeds_later_counts(self):
        statements = ["create table n (a integr)", "create table n (a int)", "select b from n", "drop table n"]
        self.assertEqual(self.lines(*statements, "select a from n"), [1, 3, 5])

    def test_a_missing_database_is_reported_once(self):
        self.assertEqual(self.lines("use d", "create table n (a int)", "select a from d.n", "select b from n"), [1, 4])
        self.assertEqual(self.lines("create table d.n (a int)", "create table d.m like d.n"), [1])

    def test_an_error_inside_a_view_is_placed_in_the_script(self):
        self.assertEqual(self.lines("create view v as select id from t", "drop table t", "select * from v"), [3])
        self.assertEqual(self.found[0]["file"], "job.sql")

    def test_places_lead_back_through_variables(self):
        found = self.findings("select ${columns}, nope from ${table}", "-d", "columns=id, name, id", "-d", "table=t")
        self.assertEqual(found, [(1, 20, "name")])

    def test_makes_the_checks_of_writes(self):
        statements = [
            "insert into t values (1)",
            "load data inpath 'x' into table p partition (ds)",
            "alter table p drop partition (x=1)",
        ]
        statements += ["set hive.exec.dynamic.partition=false", "insert into p partition (ds) select 1, 'a'"]
        self.assertEqual(self.lines(*statements), [1, 2, 3, 5])


class FollowingTest(CheckTest):
    def test_follows_definitions(self):
        statements = [
            "create database d",
            "use d",
            "set hivevar:name=n",
            "create table ${name} as select id as a from default.t",
            "alter table n change a b bigint",
            "alter table n rename to m",
            "create temporary macro twice(x bigint) x * 2",
            "create view v as select twice(b) as c from m",
            "select c from v",
        ]
        self.assertEqual(self.lines(*statements, "select a from m", "select b from n"), [10, 11])

    def test_runs_nothing_and_needs_no_files(self):
        self.sql("create table kept (a int); insert into kept values (1)")
        script = """
            select assert_true(a = 2) from kept;
            create table n as select assert_true(a = 2) is null as b from kept;
            create materialized view mv as select assert_true(a = 2) is null as b from kept;
            alter materialized view mv rebuild;
            explain analyze select assert_true(a = 2) from kept;
            insert overwrite local directory 'out' select * from kept;
            insert overwrite table kept select transform (a) using 'touch ran' as (a int) from kept;
            load data local inpath 'absent.csv' into table p partition (ds = '1');
            export table kept to '/exported';
            import table imported from '/absent';
            select anything from imported;
            dfs -rm /absent;
            !touch ran;
            drop table kept"""
        self.findings("")
        self.write("job.sql", script)
        before = self.files()
        self.assertEqual(self.findings(script, "--allow-shell"), [])
        self.assertEqual(self.files(), before)

    def test_takes_any_partition_to_exist(self):
        statements = [
            "insert into p partition (ds) select 1, '1'",
            "alter table p partition (ds='1') set location '/x'",
        ]
        statements += ["truncate table p partition (ds='1')", "describe p partition (ds='1')", "msck repair table p"]
        self.assertEqual(self.lines(*statements), [])

    def test_follows_source_and_goes_past_quit(self):
        self.write("other.sql", "create table n (a int);\nselect b from n;")
        self.assertEqual(self.lines("source other.sql", "select a from n", "quit", "select c from n"), [2, 4])
        self.assertEqual([one["file"] for one in self.found], ["other.sql", "job.sql"])

    def test_files_see_those_before_them_and_attached_tables(self):
        self.write("people.csv", "id,name\n1,a\n")
        self.write("a.sql", "create table n as select name from people")
        self.write("b.sql", "select name from n")
        self.assertEqual(self.ok("check", "--csv", "people.csv", "a.sql", "b.sql"), "")
        self.assertFalse(self.warehouse.exists())


class SyntaxOnlyTest(CheckTest):
    def test_a_variable_may_stand_for_anything(self):
        statements = [
            "use @",
            "select @, a_@_b, @_c, @@, `@`, '@', @.x, x.@, @(1), -@, 1.@ from @.t_@ @ where ds = @ limit @",
            "select * from t where @ and a in (@) and b in @ and c @ 1 and d between @ and @ order by a @",
            "select * from t @ group by @",
            "select * from t where a = 1 @ limit @, @",
            "select cast(a as @), cast(a as decimal(@, @)), date @, d + interval @ day from (@) s",
            "select sum(a) over (order by a rows @ preceding) from t tablesample (bucket @ out of @ on a)",
            "select * from t tablesample (@ percent)",
            "select transform (a) using @ as (@) from t",
            "create table t (@) partitioned by (@ @) clustered by (@) into @ buckets stored as @ location @",
            "create table t (a @ comment @, @) row format delimited fields terminated by @ tblproperties (@)",
            "create table t as @",
            "insert overwrite table t partition (ds = @, @ = 1) @",
            "insert @ table t partition (@) select 1",
            "insert overwrite local directory @ select 1",
            "load data local inpath @ into table @ partition (ds = @)",
            "alter table t add partition (@) location @",
            "alter table t drop if exists partition (ds < @)",
            "set mapred.reduce.tasks = @",
            "set hivevar:x = @",
            "add jar @/udf.jar",
            "source @/other.sql",
            "@",
        ]
        spellings = ["${x}", "${hiveconf:x}", "${a${b}}", "${yyyy-MM-dd -1}", "{{ x }}", "{{ macros.ds_add(ds, -1) }}"]
        for spelling in [*spellings, "$<x>", "$[yyyymmdd-1]", "$x", "{x}"]:
            with self.subTest(spelling):
                self.assertEqual(self.findings(";\n".join(statements).replace("@", spelling), "--syntax-only"), [])

    def test_reports_errors_beside_variables(self):
        script = "select ${a} from ${t} where;\nselect a from ${t} where ${n} = = a;\nselect $ from t;\nselect ${a"
        self.assertEqual(
            self.findings(script, "--syntax-only"),
            [(1, 28, "syntax"), (2, 33, "syntax"), (3, 8, "syntax"), (4, 8, "syntax")],
        )

    def test_uses_the_values_that_it_is_given(self):
        found = self.findings("select 1 from nowhere where ds = ${ds}", "--syntax-only", "-d", "ds=2021-06-10")
        self.assertEqual(found, [(1, 34, "unquoted-date")])


class OutputTest(CheckTest):
    def test_text_starts_with_the_place(self):
        self.write("job.sql", "select 1 = null;\nselect nope;\n")
        outcome = self.skep("check", "job.sql")
        self.assertEqual((outcome.status, outcome.stdout), (1, ""))
        self.assertEqual(
            [line for line in outcome.stderr.splitlines() if not line.startswith(" ")],
            [
                "job.sql:1:8: warning: a comparison with NULL is never true [equals-null]",
                "job.sql:2:8: error: no column named nope",
            ],
        )

    def test_json_has_every_part(self):
        self.findings('select `名"` from t')
        finding = {"file": "job.sql", "line": 1, "column": 8, "severity": "error", "name": "name", "detail": ""}
        finding.update(end_column=12, code="no-column", sqlstate="42S22")
        finding.update(message='no column named 名"', hint="the columns here are id, name, tags")
        self.assertEqual(self.found, [finding])

    def test_json_stays_valid_for_a_script_that_is_not_utf8(self):
        self.findings(b"select `\xb3\xc7` from t")
        self.assertEqual(self.found[0]["message"], r"no column named \xB3\xC7")

    def test_warnings_fail_only_under_strict(self):
        self.assertEqual(self.skep("check", "-", stdin="select 1 = null").status, 0)
        self.assertIn("<stdin>:1:8: warning", self.fails("check", "--strict", "-", stdin="select 1 = null"))

    def test_a_wrong_command_line_is_status_2(self):
        self.assertIn("absent.sql", self.fails("check", "absent.sql", status=2))
        self.assertIn("no file", self.fails("check", status=2))
        self.assertIn("text or json", self.fails("check", "--format", "xml", "-", status=2))
