"""`rows` and `table`, the commands behind the playground's results and its tables."""

import json
import subprocess

from harness import SKEP, SkepTest


class WebCommandTest(SkepTest):
    def call(self, *arguments):
        command = [SKEP.with_name("web-skep"), *arguments]
        done = subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True, check=False)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def rows(self, sql, *flags):
        return self.call("rows", *flags, self.write("q.sql", sql).name)

    def table(self, types, rows, name="t"):
        flags = [flag for column, kind in types for flag in (f"--column={column}", f"--type={kind}")]
        lines = self.write("rows.jsonl", "\n".join(json.dumps(dict(enumerate(row))) for row in rows))
        return self.call("table", f"--name={name}", *flags, lines)

    def test_a_result_has_its_types_its_first_rows_and_its_total(self):
        sql = "\nselect t.n, null x, 'NULL' y from (select posexplode(split(space(4999), ' ')) as (n, s)) t"
        (result,) = self.rows(sql)["results"]
        self.assertEqual((result["columns"], result["types"]), (["n", "x", "y"], ["int", "void", "string"]))
        self.assertEqual((result["line"], result["total"], len(result["rows"])), (2, 5000, 1000))
        self.assertEqual(result["rows"][-1], ["999", None, "NULL"])

    def test_only_the_last_results_are_kept(self):
        report = self.rows("select ${n}", "--each", "n=1..450")
        self.assertEqual((report["omitted"], len(report["results"])), (50, 400))
        self.assertEqual((report["results"][0]["run"], report["results"][0]["rows"]), ("n=51", [["51"]]))

    def test_the_tables_are_those_that_the_script_changed_and_left(self):
        self.write("init.sql", "create table given (n int); create table log (n int) partitioned by (p int)")
        sql = "insert into log partition (p=1) select ${n}; create table gone (n int); drop table gone"
        sql += "; create database if not exists d; create temporary table mine (n int)"
        report = self.rows(sql, "-i", "init.sql", "--each", "n=1,2", "--hive", "2.3")
        self.assertEqual([(one["name"], one["rows"]) for one in report["tables"]], [("log", [["1", "1"], ["2", "1"]])])

    def test_a_failure_names_its_run_and_its_place(self):
        report = self.rows("select 1;\nselect ${n}", "--each", "n=1,nope,3")
        self.assertEqual(report["failed_run"], "n=nope")
        self.assertEqual([(one["severity"], one["line"]) for one in report["findings"]], [("error", 2)])

    def test_typed_cells_come_back_as_they_were_on_every_version(self):
        types = [("a `b", "string"), ("n", "decimal(18,2)"), ("ok", "boolean"), ("day", "date")]
        rows = [["it's; ${x}\n北京\\", "-1.50", "false", "2024-02-29"], ["", None, None, None], [None] * 4]
        made = self.table(types, rows)
        self.assertEqual((made["error"], made["misfits"]), (None, []))
        for version in ("2.3", "3.1", "4"):
            self.assertEqual(self.rows(made["sql"], "--hive", version)["tables"][0]["rows"], rows)

    def test_misfits_and_refused_names_are_told(self):
        made = self.table([("n", "int"), ("day", "date")], [["1", "2023-02-29"], ["3000000000", None]])
        self.assertEqual(made["misfits"], [[0, 1], [1, 0]])
        self.assertIn("dot", self.table([("a.b", "int")], [])["error"])

    def test_a_cell_is_not_rounded_and_its_month_is_not_guessed(self):
        for kind, fitting, misfitting in [
            ("decimal(18,2)", ["1.25", " 1.2500 ", "1,000", ".5"], ["1.255", "0.001", "1e-3"]),
            ("decimal(5,0)", ["7.0"], ["7.5"]),
            ("date", ["13/04/2021", "04/04/2021", "09.06.2021", "2021/3/4"], ["03/04/2021"]),
            ("timestamp", ["2021-03-04 08:05"], ["03/04/2021 08:05"]),
        ]:
            cells = fitting + misfitting
            made = self.table([("c", kind)], [[cell] for cell in cells])
            self.assertEqual([cells[row] for row, _ in made["misfits"]], misfitting)
