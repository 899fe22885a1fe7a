"""The warnings of skep check: each fires on its trap, and not on what looks like it."""

import json
import re

from harness import ROOT, SkepTest

TABLES = """
create table a (k int, x int, ds string, id bigint);
create table b (k int, y int, sid string, sure int not null) partitioned by (ds string);
create table typed (d date, t timestamp, r double, m decimal(5,2), c char(3), ok boolean);
create table spans (start_day string, end_day string, n int);
create table headed (k int) tblproperties ('skip.header.line.count' = '1');
create table unheaded (k int) tblproperties ('skip.header.line.count' = '0');
"""


class TrapTest(SkepTest):
    def findings(self, script, *arguments):
        self.write("tables.sql", TABLES)
        return json.loads(self.skep("check", "--format", "json", *arguments, "-", stdin=script).stdout)

    def expect(self, name, traps, innocents, form="@"):
        """Each trap gets the warning once, with a reason and a fix. The innocents get nothing."""
        statements = [form.replace("@", part) for part in [*traps, *innocents]]
        found = self.findings(";\n".join(statements), "-i", "tables.sql")
        self.assertEqual(
            [(statements[one["line"] - 1], one["name"]) for one in found],
            [(statement, name) for statement in statements[: len(traps)]],
        )
        self.assertTrue(all(one["severity"] == "warning" and one["hint"] for one in found))


class WarningsTest(TrapTest):
    def test_where_undoes_a_left_join(self):
        traps = ["b.y > 1", "b.ds = '1' and a.x = 1", "b.y in (1, 2)", "b.y not in (1, 2)", "b.y <> a.x"]
        traps += ["b.y = 1 or b.y = 2", "upper(b.sid) like 'A%'", "b.y not between 1 and 2"]
        innocents = ["b.k is null", "a.x > 1", "coalesce(b.y, 0) > 1", "b.y > 1 or b.k is null", "b.y = 1 or a.x = 1"]
        innocents += ["b.k is not null", "b.k is not null and b.y > 1", "if(b.y > 1, 0, 1) = 1", "not (b.y <=> 1)"]
        innocents += ["nvl(b.y, 0) = 0", "concat_ws('-', b.sid, a.ds) = 'x'", "a.x in (b.y, 1)"]
        self.expect("where-undoes-join", traps, innocents, "select 1 from a left join b on a.k = b.k where @")

    def test_where_undoes_other_joins(self):
        traps = [
            "a full join b on a.k = b.k where a.ds = '1'",
            "a full join b using (k) where b.ds = '1'",
            "a right join b on a.k = b.k where a.x = 1",
            "a left join (select * from b) c on a.k = c.k join a d on a.k = d.k where c.y = 1",
        ]
        innocents = [
            "a join b on a.k = b.k where b.y = 1",
            "a left join b on a.k = b.k and b.y = 1",
            "a right join b on a.k = b.k where b.y = 1",
            "a full join b using (k) where k = 1",
            "a full join b on a.k = b.k where a.k is null or b.k is null or a.x <> b.y",
            "(select a.k, b.y from a left join b on a.k = b.k) s where y > 1",
            "a where x > (select max(y) from b where b.k = a.k)",
            "a where x > (select max(y) from b where b.k < a.k)",
        ]
        self.expect("where-undoes-join", traps, innocents, "select 1 from @")

    def test_not_in_nullable(self):
        traps = ["select k from b", "select distinct k + 1 from b where y > 1", "select max(k) from b group by y"]
        traps += ["select b.sure from a left join b on a.k = b.k", "1, null"]
        traps += ["select k from (select sure as k from b union all select k from b) u"]
        innocents = [
            "select k from b where k is not null",
            "select k from b where not (k is null)",
            "select k from b where k > 0 group by k",
            "select z from (select k as z from b where k is not null) s",
            "select z from (select k as z from b) s where z is not null",
            "select sure from b",
            "select ds from b",
            "select coalesce(k, -1) from b",
            "select if(k is null, -1, k) from b",
            "select count(k) from b group by y",
            "select b.k from b join a c on b.k = c.k",
            "select b.k from b where b.k = a.x",
            "1, 2",
        ]
        self.expect("not-in-nullable", traps, innocents, "select 1 from a where k not in (@)")
        others = ["k in (select k from b)", "not exists (select 1 from b where b.k = a.k)"]
        self.expect("not-in-nullable", [], others, "select 1 from a where @")

    def test_not_in_over_many_layers_takes_no_long_search(self):
        query = "select sure as k from b"
        for _ in range(100):
            query = f"select k + k as k from ({query}) s"
        self.expect("not-in-nullable", [], [f"select 1 from a where k not in ({query})"])

    def test_bigint_string(self):
        traps = ["id = sid", "sid <> id", "id in (select sid from b)", "sid = 9007199254740993"]
        traps += ["id + 0 = '9007199254740993'"]
        innocents = ["cast(id as string) = sid", "id = cast(sid as bigint)", "x = sid", "id = '9007199254740993'"]
        innocents += ["sid = 20210610080000", "id + 0 = '5'", "cast(id as double) = sid", "id = y"]
        innocents += ["sid in (9007199254740993, 1)"]  # IN compares as text
        self.expect("bigint-string", traps, innocents, "select 1 from a join b where @")

    def test_insert_column_order(self):
        traps = ["spans select end_day, start_day, n from spans", "spans (n, end_day) select end_day, n from spans"]
        traps += ["b partition (ds) select ds, k, y, sid, sure from b"]
        innocents = ["spans select * from spans", "spans (end_day, start_day) select end_day, start_day from spans"]
        innocents += ["spans select end_day, '9999', n from spans", "spans select start_day, start_day, n from spans"]
        innocents += ["spans select end_day as start_day, start_day as end_day, n from spans"]
        innocents += ["b partition (ds = '1') select k, y, sid, sure from b"]
        self.expect("insert-column-order", traps, innocents, "insert into @")

    def test_insert_skip_header(self):
        traps = ["insert into headed values (1)", "insert overwrite table headed select k from a"]
        innocents = ["insert into unheaded select k from headed", "load data local inpath 'x' into table headed"]
        self.expect("insert-skip-header", traps, innocents)

    def test_unquoted_date(self):
        traps = ["ds = 2021-06-10", "ds >= 2021-6-1", "ds in (2021/06/10)", "ds = (2021-06-10)"]
        innocents = ["ds = '2021-06-10'", "x = 2021 - 6 - 10", "x = 2021-60-10", "x = 100-1-1", "x = 1024/8/x"]
        innocents += ["x = 1024/8/2", "x = 3600/12/30"]
        self.expect("unquoted-date", traps, innocents, "select 1 from a where @")

    def test_undefined_variable(self):
        innocents = ["set hivevar:ds=1", "select '${ds}' /* ${other} */"]
        self.expect("undefined-variable", ["select '${ds}'"], innocents)

    def test_equals_null(self):
        traps = ["x = null", "null <> x", "x != NULL", "case x when null then 1 end"]
        innocents = ["x is null", "x <=> null", "x = 'null'", "case x when 1 then null else null end"]
        self.expect("equals-null", traps, innocents, "select @ from a")
        self.expect("equals-null", [], ["update a set x = null"])

    def test_date_pattern(self):
        traps = ["YYYY-MM-dd", "yyyy-MM-DD", "yyyy-mm-dd", "yyyymm", "dd/mm/yyyy", "HH:MM:ss", "yyyy-MM-dd hh:mm"]
        innocents = ["yyyy-MM-dd HH:mm:ss", "yyyyMMddHHmm", "YYYY-ww", "yyyyDDD", "D", "mm:ss", "mm", "HH:mm dd"]
        innocents += ["yyyy-MM-dd hh:mm a", "'YYYY' yyyy", "HH MM/dd"]
        self.expect("date-pattern", traps, innocents, 'select date_format(ds, "@") from a')
        calls = ["from_unixtime(id, 'YYYY')", "unix_timestamp(ds, 'YYYY')"]
        self.expect("date-pattern", calls, ["concat(ds, 'YYYY')", "trunc(ds, 'YYYY')"], "select @ from a")

    def test_compact_date(self):
        names = ["last_day", "to_date", "year", "quarter", "month", "day", "dayofmonth", "dayofweek", "weekofyear"]
        traps = [f"{name}('20210610')" for name in names]
        traps += [f"{name}('20210610', 1)" for name in ("date_add", "date_sub", "add_months")]
        traps += [f"{name}('2021-06-10', '20210610')" for name in ("datediff", "months_between")]
        traps += ["next_day('20210610', 'MO')", "trunc('20210610', 'MM')", "date_format('20210610', 'y')"]
        innocents = ["date_add('2021-06-10', 1)", "unix_timestamp('20210610', 'yyyyMMdd')", "concat('20210610')"]
        self.expect("compact-date", traps, innocents, "select @")
        self.assertEqual(self.rows("select " + ", ".join(traps)), [["NULL"] * len(traps)])

    def test_last_value_frame(self):
        traps = ["last_value(x) over (partition by k order by ds)", "last_value(x) over w"]
        innocents = ["last_value(x) over (partition by k)", "first_value(x) over w", "last_value(x, true) over w"]
        innocents += ["last_value(x) over (order by ds rows between unbounded preceding and unbounded following)"]
        self.expect("last-value-frame", traps, innocents, "select @ from a window w as (order by ds)")

    def test_a_range_that_stops_short_of_the_row(self):
        traps = ["range between 7 preceding and 1 preceding", "range between 1 following and unbounded following"]
        innocents = ["rows between 7 preceding and 1 preceding", "range between 7 preceding and 1 following"]
        self.expect("range-leaves-out-edge", traps, innocents, "select sum(x) over (order by k @) from a")

    def test_a_range_that_cannot_measure_its_key(self):
        form = "select sum(x) over (order by @) from a"
        innocents = ["ds", "ds rows 6 preceding", "date(ds) range 6 preceding"]
        self.expect("range-over-text", ["ds range 6 preceding"], innocents, form)
        traps = ["k nulls last range 1 preceding", "k desc nulls first range between current row and 1 following"]
        innocents = ["k desc nulls first range 1 preceding", "nvl(k, 0) nulls last range 1 preceding", "k nulls last"]
        self.expect("range-misplaces-nulls", traps, innocents, form)

    def test_window_calls_that_hive_gets_wrong(self):
        traps = ["first_value(x, true) over (order by k rows between current row and 2 following)"]
        innocents = [traps[0].replace("2 f", "unbounded f"), traps[0].replace(", true", "")]
        self.expect("value-outlasts-frame", traps, innocents, "select @ from a")
        traps = ["avg(cast(x as decimal(3,1))) over (order by k)"]
        innocents = [traps[0].replace("3,", "9,"), traps[0].replace("order", "partition")]
        self.expect("average-overflows", traps, innocents, "select @ from a")
        frame = "order by k rows between 5 preceding and 3 preceding"
        script = "".join(f"select count({argument}) over ({frame}) from a;\n" for argument in "*1")
        found = self.findings(script, "-i", "tables.sql", "--hive", "4")
        self.assertEqual([(one["line"], one["name"]) for one in found], [(1, "negative-count")])
        self.expect("ignored-distinct", ["collect_list"], ["sum", "max"], "select @(distinct x) over () from a")

    def test_a_stack_whose_last_row_is_short(self):
        self.expect("short-last-row", ["1, 2, 3, 4, 5"], ["1, 2, 3, 4, 5, null", "1, 2, 3"], "select stack(2, @)")

    def test_a_trap_is_reported_where_it_is_written_and_once(self):
        trap = "select a.k from a join b on id = sid"
        traps = [f"with c as ({trap}) select * from c union all select * from c", f"create view v as {trap}"]
        self.expect("bigint-string", traps, ["select * from v"])

    def test_a_comment_silences_one_warning_on_one_statement(self):
        script = """
            -- skep: ignore equals-null
            -- because
            select 1 = null;
            select 4 = null;
            select 1 = null; -- skep: ignore equals-null
            select 6 = null;
            select 1 = null, /* skep: ignore unquoted-date, undefined-variable as planned */
                   2021-06-10, '${x}';
            select nope; -- skep: ignore name"""
        found = [(one["line"], one["name"]) for one in self.findings(script)]
        self.assertEqual(found, [(5, "equals-null"), (7, "equals-null"), (8, "equals-null"), (10, "name")])

    def test_the_manual_lists_every_warning(self):
        sources = "".join(path.read_text() for path in (ROOT / "verify/check").glob("*.c"))
        of_the_binder = {"sample-is-whole-table", "ignored-position", "shared-name", "tuple-never-matches"}
        of_the_binder |= {"using-last-table", "correlated-limit", "unmatched-subquery", "unparsed-map-key"}
        of_the_binder |= {"not-in-keeps-null", "overwrite-appends"}
        names = {"undefined-variable", *of_the_binder, *re.findall(r'"([a-z]{2,}(?:-[a-z]+)+)"[,;]', sources)}
        self.assertEqual(
            set(re.findall(r"^\| `([a-z]+-[a-z-]+)` \|", (ROOT / "docs/check.md").read_text(), re.M)), names
        )

    def test_the_queries_get_none(self):
        setup = ROOT / "queries/setup.sql"
        others = sorted(set((ROOT / "queries").glob("*.sql")) - {setup})
        outcome = self.skep("check", "-d", "ds=2021-06-11", setup, *others)
        self.assertEqual((outcome.status, outcome.stderr), (0, ""))

    def test_the_warehouse_scripts_get_none(self):
        paths = sorted((ROOT / "tests/conformance/warehouse").glob("*.slt"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                own = re.sub(r"^onlyif .*\n(?:.+\n)+", "", path.read_text(), flags=re.M)
                records = re.findall(r"^(?:statement ok|query).*\n((?:(?!----).+\n)+)", own, re.M)
                self.assertGreater(len(records), 5)
                self.assertEqual(self.findings("\n;\nuse default;\n".join(records), "-d", "data=."), [])
