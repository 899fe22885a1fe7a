"""skep check says of a script what a run would: of constants, of separate jobs, and of the project's own cases."""

import json
import re

from harness import ROOT
from test_check import TABLES, CheckTest

BAD_CALLS = [
    "from_unixtime(id, 'yyyy-MM-ddTHH')",
    "unix_timestamp(name, 'yyyy-MM-ddTHH')",
    "split(name, '*')",
    "str_to_map(name, ',', '(')",
    "regexp_extract(name, '(x)', 2)",
    "regexp_extract(name, 'x')",
    "regexp_replace(name, 'x', '$')",
    "regexp_replace(name, '[', name)",
    "percentile(id, 95)",
    "percentile_approx(id, array(0.5, 2)) over ()",
    "histogram_numeric(id, 1)",
    "ntile(0) over (order by id)",
    "printf('%d', name)",
    "printf('%s %s', id)",
    "format_number(id, -1)",
    "encode(name, 'UTF-9')",
    "width_bucket(id, 0, 10, 0)",
    "explode(split(name, '+'))",
    "split('a', '?')",
]
GOOD_CALLS = [
    "encode('a', concat('UTF-', id + 7))",
    "printf('%d %s', id, name)",
    "printf(name, 1)",
    "regexp_extract('x', concat('(', name, ')'), 1)",
    "regexp_extract(name, concat('(', name, ')'), 1)",
    "regexp_extract(name, '(y)|(x)', 2)",
    "width_bucket(id, id, id + 1, 3)",
    "interval (id) day",
    "ntile(id) over (order by id)",
    "percentile_cont(0.5) within group (order by id)",
    "stack(1, id, name)",
    "if(id = 1, 1, assert_true(false))",
    "if(false, split(name, '*'), null)",
]
ROW = "insert into t select 1, 'x', array('a');"


class ConstantsTest(CheckTest):
    def test_a_call_that_always_fails_is_the_error_of_a_run(self):
        for call in BAD_CALLS:
            with self.subTest(call):
                said = self.error(f"{TABLES}{ROW} select {call} from t", "--scratch")
                self.findings(f"select {call} from t")
                [error] = self.found
                self.assertEqual((error["severity"], error["line"]), ("error", 1))
                self.assertIn(error["message"], said)

    def test_a_call_that_can_succeed_is_none(self):
        script = "".join(f"select {call} from t;\n" for call in GOOD_CALLS)
        script += "select split(name, '*') from t where 1 = 0; select id from (select id, split(name, '*') from t) s"
        self.sql(TABLES + ROW + script, "--scratch")
        self.assertEqual(self.findings(script), [])

    def test_each_is_reported_and_the_table_is_still_defined(self):
        script = "create table n as select split(name, '*') a,\nsplit(name, '(') b from t;\nselect a, b from n"
        self.assertEqual([line for line, _, _ in self.findings(script)], [1, 2])

    def test_one_that_a_run_may_not_reach_is_a_warning(self):
        script = "select if(id > 9, split(name, '*'), null) from t;\ncreate view v as select split(name, '*') a from t;"
        self.findings(script + "\nselect a from v")
        self.assertEqual(
            [(one["file"], one["line"], one["name"]) for one in self.found],
            [("job.sql", 1, "always-fails"), ("job.sql", 2, "always-fails"), ("job.sql", 3, "invalid")],
        )

    def test_a_query_of_constants_fails_as_it_would(self):
        statements = ["create table n (a int not null)", "insert into n values (1)", "insert into n values (null)"]
        statements += ["select assert_true(1 = 2)", "select assert_true(rand() > 2)"]
        self.assertEqual(self.lines(*statements), [3, 4])


class JobsTest(CheckTest):
    def errors(self, first, second, *arguments):
        self.write("first.sql", first)
        self.write("second.sql", second)
        found = json.loads(self.skep("check", "--format", "json", *arguments, "second.sql").stdout)
        return [one["file"] for one in found if one["severity"] == "error"]

    def test_only_tables_last_unless_the_file_is_an_init_file(self):
        self.write("between.sql", "use default; set hivevar:n=; drop temporary macro if exists m")
        pairs = [
            ("create database d; use d; create table t (a int)", "select a from t"),
            ("set hivevar:n=1", "select ${n}"),
            ("set hive.support.quoted.identifiers=none", "select `a.*` from (select 1 ab) s"),
            ("create temporary macro m(x int) x", "select m(1)"),
            ("create temporary table t as select 1 a", "select a from t"),
        ]
        for first, second in pairs:
            with self.subTest(first):
                self.assertEqual(self.errors(first, second, "first.sql"), ["second.sql"])
                self.assertEqual(self.errors(first, second, "-i", "first.sql", "between.sql"), [])

    def test_an_init_file_is_reported_once_and_defines_its_tables_once(self):
        self.write("between.sql", "alter table t add columns (b int)")
        first = "selec 1; select nope; drop table if exists t; create table t (a int); set hivevar:gone"
        self.assertEqual(self.errors(first, "select b from t", "-i", "first.sql", "between.sql"), ["first.sql"] * 3)


class CasesTest(CheckTest):
    # What rows, files and partitions decide, what a check skips, and what only skep refuses.
    NEEDS_ROWS = re.compile(r"data|io|limit|cardinality|constraint|no-partition|exists|unsupported|forbidden")
    NOT_FOLLOWED = re.compile(
        r"^(dfs|add|list|import|export)\b|directory|\) (change|rename|select 8)|exchange|select 7|create_union\(n"
        r"|array_slice\(a|from one_group|into once|table keyed",
        re.M,
    )

    def errors_by_file(self, version, files):
        data = f"data={ROOT}/tests/conformance/data"
        outcome = self.skep("check", "--hive", version, "--format", "json", "-d", data, *files)
        return {int(one["file"]): one for one in json.loads(outcome.stdout) if one["severity"] == "error"}

    def test_a_case_has_an_error_just_if_its_run_fails(self):
        record = re.compile(r"^(statement ok|statement error|query).*\n((?:(?!----).+\n)+)(?:----\n(.*))?", re.M)
        count = 0
        for path in sorted([*ROOT.glob("tests/conformance/**/*.slt"), *ROOT.glob("tests/sql/**/*.slt")]):
            # A check goes on as if a missing database were there, and a run does not.
            own = re.sub(r"^onlyif .*\n(?:.+\n)+", "", path.read_text(errors="replace"), flags=re.M)
            parts = ["default", *re.split(r"^hive (\S+)$", own, flags=re.M)]
            sections = zip(parts[::2], parts[1::2], strict=True)
            records = [(version, *found) for version, text in sections for found in record.findall(text)]
            records = [found for found in records if found[3] != "no-database"]
            files = [self.write(str(number), found[2]).name for number, found in enumerate(records)]
            errors_as = {version: self.errors_by_file(version, files) for version in {found[0] for found in records}}
            for number, (version, head, sql, code) in enumerate(records):
                count += 1
                errors = errors_as[version]
                with self.subTest(path.name, sql=sql):
                    if head != "statement error":
                        self.assertIsNone(errors.get(number))
                    elif not self.NEEDS_ROWS.fullmatch(code) and not self.NOT_FOLLOWED.search(sql):
                        self.assertIn(number, errors)
        self.assertGreater(count, 3000)
