"""Warnings of a write that its table will not hold as the script means."""

import re

from harness import SkepTest

COMMAS = "row format delimited fields terminated by ',' collection items terminated by '|' map keys terminated by ':'"
ESCAPED = r"row format delimited fields terminated by ',' escaped by '\\'"
OPEN_CSV = "row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
ESCAPED_LINE_ENDS = (
    "row format serde 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' "
    r"with serdeproperties ('escape.delim'='\\', 'serialization.escape.crlf'='true')"
)


class WriteWarningTest(SkepTest):
    def warnings(self, script, *options):
        outcome = self.skep(*options, stdin=script)
        self.assertEqual(outcome.status, 0, outcome.stderr)
        return re.findall("warning: (.*)", outcome.stderr)


class NotReadBackTest(WriteWarningTest):
    def insert(self, column_type, storage, value):
        script = f"create table t (id int, v {column_type}) {storage}; insert into t select 1, {value}"
        return self.warnings(script, "--scratch")

    def test_values_that_hive_changes(self):
        for column_type, storage, value, shown, cause in [
            ("string", "stored as textfile", r"'x\ny'", r"'x\ny'", "has a line end"),
            ("string", COMMAS, r"'x,\ry'", r"'x,\015y'", "has a line end"),
            ("string", ESCAPED, r"'x\ny'", r"'x\ny'", "has a line end"),
            ("string", OPEN_CSV, r"'x\ny'", r"'x\ny'", "has a line end"),
            ("string", COMMAS, "'a,b'", "'a,b'", "holds a delimiter"),
            ("array<string>", COMMAS, "array('a|b')", '["a|b"]', "holds a delimiter"),
            ("map<string,int>", COMMAS, "map('a:b', 1)", '{"a:b":1}', "holds a delimiter"),
            ("string", COMMAS, r"'\\N'", r"'\\N'", "is written as NULL is"),
            ("string", COMMAS + " null defined as 'NA'", "'NA'", "'NA'", "is written as NULL is"),
            ("string", COMMAS + " null defined as ''", "''", "''", "is written as NULL is"),
            ("int", COMMAS + " null defined as '-1'", "-1", "-1", "is written as NULL is"),
            ("struct<x:int>", COMMAS, "named_struct('x', int(null))", '{"x":null}', "is written as NULL is"),
            ("array<string>", COMMAS, "array('')", '[""]', "has an array of one empty item"),
            ("string", OPEN_CSV, "null", "NULL", "has no spelling in OpenCSVSerde"),
            ("string", OPEN_CSV, r"'a\\b'", r"'a\\b'", "has a backslash"),
        ]:
            with self.subTest(storage=storage, value=value):
                self.assertEqual(
                    self.insert(column_type, storage, value),
                    [f"{shown} will not read back from t.v: it {cause} [not-read-back]"],
                )

    def test_values_that_read_back(self):
        for column_type, storage, value in [
            ("string", "", r"'x\ny'"),
            ("string", "stored as orc", r"'x\ny'"),
            ("string", "row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'", r"'x\ny'"),
            ("string", COMMAS, "'a|b:c'"),
            ("string", COMMAS, "null"),
            ("string", COMMAS, "''"),
            ("string", ESCAPED, "'a,b'"),
            ("string", ESCAPED, r"'\\N'"),
            ("string", ESCAPED_LINE_ENDS, r"'x\ny'"),
            ("array<string>", COMMAS, "array('', null)"),
            ("map<string,string>", COMMAS, "map('a', 'b:c')"),
            ("string", OPEN_CSV, "'a,\"b'"),
        ]:
            with self.subTest(storage=storage, value=value):
                self.assertEqual(self.insert(column_type, storage, value), [])

    def test_a_table_with_no_format_loses_values_only_as_a_named_version(self):
        script = r"create table t as select array('') a, '\\N' s, array('x\ny') w; select * from t"
        self.assertEqual(self.sql(script, "--scratch"), '[""]\t\\N\t["x\\ny"]\n')
        outcome = self.skep("--hive", "4", stdin=script)
        self.assertEqual(outcome.stdout, '[]\tNULL\t["x"]\n["y"]\tNULL\tNULL\n')
        self.assertEqual(outcome.stderr.count("[not-read-back]"), 3)
        self.assertEqual(self.sql("select * from t"), outcome.stdout)

    def test_the_first_row_is_shown_on_any_threads(self):
        self.write("s.csv", "id,v\n" + "".join(f'{i},"{"a" if i < 700 else "a,"}{2000 - i}"\n' for i in range(1500)))
        script = f"create table t (v string) partitioned by (p int) {COMMAS}; insert into t select v, id % 3 from s"
        for options in ([], ["--threads", "4", "--morsel-size", "64", "--batch-size", "7"]):
            self.assertEqual(
                self.warnings(script, "--scratch", "--csv", "s.csv", *options),
                ["'a,1300' will not read back from t.v: it holds a delimiter [not-read-back]"],
            )

    def test_points_at_the_value_in_each_kind_of_write(self):
        self.sql(f"create table t (id int, v string) {COMMAS}; insert into t values (1, 'a')")
        for write in (
            "insert overwrite table t select id, concat(v, ',') from t",
            f"create table c {COMMAS} as select id, concat(v, ',') from t",
        ):
            self.assertIn(f":1:{write.index('concat') + 1}: error: 'a,' will not", self.error(write, "--strict"))
        self.assertIn("'a,' will not read back", self.error("update t set v = concat(v, ',')", "--strict"))
        self.assertEqual(self.sql("select * from t"), "1\ta\n")


class PartitionValueTest(WriteWarningTest):
    def test_a_value_that_reads_as_null(self):
        self.assertEqual(
            self.warnings("create table t (k int) partitioned by (n int); insert into t select 1, 2.5"),
            ["n will be NULL in the partition n=2.5 of t [not-read-back]"],
        )

    def test_every_spelling_of_a_value_goes_to_the_partition_that_has_it(self):
        self.sql("create table t (k int) partitioned by (n int); insert into t values (0, '07'), (0, '8')")
        self.sql("insert overwrite table t values (1, '7'), (2, '07'), (3, '08'), (4, '8')")
        self.assertEqual(self.sql("show partitions t; select k from t order by k"), "n=07\nn=8\n1\n2\n3\n4\n")


class StillPurgedTest(WriteWarningTest):
    def test_a_table_that_is_made_external_to_keep_its_rows(self):
        script = "create table t as select 1 k; alter table t set tblproperties ('EXTERNAL'='TRUE'%s); drop table t;"
        script += "create external table t (k int); select count(*) from t"
        for version, more, rows in [("3.1", "", 1), ("4", "", 0), ("4", ", 'external.table.purge'='false'", 1)]:
            outcome = self.skep("--scratch", "--hive", version, stdin=script % more)
            self.assertEqual((outcome.stdout, "[still-purged]" in outcome.stderr), (f"{rows}\n", not rows))


class OldRowsTest(WriteWarningTest):
    WARNING = "x still has the rows of the table that was dropped, and this adds to them [old-rows]"

    def test_a_script_that_starts_an_external_table_anew(self):
        for number, (clause, partition) in enumerate(
            [("", ""), ("location '/data/x'", ""), ("partitioned by (p int)", "partition (p=1)")]
        ):
            script = f"drop table if exists x; create external table x (k int) {clause};"
            script += f"insert into x {partition} values (1);\n" * 2
            self.assertEqual(self.warnings(script, "--database", f"d{number}"), [])
            self.assertEqual(self.warnings(script, "--database", f"d{number}"), [self.WARNING])

    def test_only_a_partition_that_has_old_rows(self):
        script = "drop table if exists x; create external table x (k int) partitioned by (p int);"
        found = [self.warnings(script + f"insert into x select 0, {day}") for day in (1, 2, 1)]
        self.assertEqual(found, [[], [], [self.WARNING]])

    def test_a_drop_in_an_earlier_run(self):
        script = "create external table x (k int); insert into x values (1); drop table x"
        self.assertEqual([self.warnings(script), self.warnings(script)], [[], [self.WARNING]])

    def test_scripts_that_know_of_the_rows(self):
        self.write("rows.txt", "3\n")
        anew = "drop table if exists x; create external table x (k int) location '/data/x';"
        for script in (
            anew + "insert overwrite table x values (1); insert into x values (2)",
            anew + "select * from x",
            anew + "load data local inpath 'rows.txt' overwrite into table x; insert into x values (2)",
            "insert into x values (4)",
            "create external table if not exists y (k int) location '/data/x'; insert into y values (5)",
            "drop table if exists m; create table m (k int); insert into m values (1)",
        ):
            self.assertEqual([self.warnings(script), self.warnings(script)], [[], []], script)
