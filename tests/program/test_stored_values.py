"""What INSERT has stored reads the same under each version of Hive, whichever wrote it."""

import shutil

from harness import SkepTest

VERSIONS = [[], ["--hive", "2.3"], ["--hive", "3.1"], ["--hive", "4"]]
DELIMITED = "row format delimited fields terminated by ','"
FORMATS = {
    "plain": "",
    "delimited": DELIMITED,
    "escaped": DELIMITED + " escaped by '\\\\' null defined as ''",
    "headed": DELIMITED + " tblproperties ('skip.header.line.count'='1', 'skip.footer.line.count'='1')",
    "multi": "row format serde 'org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe'"
             " with serdeproperties ('field.delim'='||')",
    "json": "row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'",
    "quoted": "row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    **{name: f"stored as {name}" for name in ("orc", "parquet", "avro", "rcfile", "sequencefile")},
}

# Each column's type, and cells of skep's CSV that reach it through no cast.
PRIMITIVES = {
    "boolean": ["true", "false"],
    "tinyint": ["-128", "127"],
    "smallint": ["-32768"],
    "int": ["-2147483648", "0"],
    "bigint": ["-9223372036854775808", "9223372036854775807"],
    "float": ["1.1", "-0.0", "NaN", "1.4E-45", "3.4028235E38"],
    "double": ["0.1", "1.0E10", "-Infinity", "4.9E-324"],
    "decimal(38,18)": ["-99999999999999999999.999999999999999999", "0.000000000000000001"],
    "decimal(5,2)": ["30.00", "0.00", "-0.50"],
    "string": ['""', '" a "', '"NULL"', '"\\N"', "é😀", "2024-13-05"],
    "char(5)": ["ab", '" a"', '""'],
    "varchar(3)": ['"a  "', "abc"],
    "binary": ['""', "AA==", "YWJjZA==", "//4="],
    "date": ["0001-01-01", "0000-01-01", "1582-10-04", "1582-10-10", "1582-10-15", "9999-12-31", "+10000-01-01",
             "-0001-12-31"],
    "timestamp": ["0001-01-01 00:00:00", "1582-10-10 12:00:00.1", "1969-12-31 23:59:59.999999999",
                  "1900-01-01 00:00:00.000000001", "2021-03-14 02:30:00", "2021-11-07 01:30:00.12",
                  "9999-12-31 23:59:59.999", "+10000-01-01 00:00:00"],
}
NESTED = {
    "array<date>": ["[]", '"[""1582-10-10"",null,""0001-01-01""]"'],
    "map<string,int>": ["{}", '"{""k2"":2,""k1"":1,""zz"":3,""a"":null,""foo"":5}"'],
    "struct<t:timestamp,d:decimal(5,2),m:map<int,char(3)>>": [
        '"{""t"":""0001-01-01 00:00:00.5"",""d"":1.50,""m"":{""17"":""a"",""1"":""b""}}"'],
}
COLUMNS = PRIMITIVES | NESTED
ROW_COUNT = 1 + max(map(len, COLUMNS.values()))


def declared(count: int) -> str:
    return ", ".join(f"c{i} {type_}" for i, type_ in enumerate(list(COLUMNS)[:count]))


class StoredValuesTest(SkepTest):
    def setUp(self):
        super().setUp()
        self.env["TZ"] = "America/New_York"
        columns = [[f"c{i}", *cells] + [""] * (ROW_COUNT - len(cells)) for i, cells in enumerate(COLUMNS.values())]
        rows = zip(*columns, strict=True)
        self.write("source.skep.csv", "".join(",".join(row) + "\n" for row in rows))

    def fill(self, version):
        shutil.rmtree(self.warehouse, ignore_errors=True)
        counts = {name: len(PRIMITIVES if name == "quoted" else COLUMNS) for name in FORMATS}
        self.sql(f"create table source ({declared(len(COLUMNS))}) stored as orc;"
                 "load data local inpath 'source.skep.csv' into table source;" +
                 "".join(f"create table t_{name} ({declared(counts[name])}) {FORMATS[name]};" for name in FORMATS))
        self.sql("".join(f"insert into t_{name} select {', '.join(f'c{i}' for i in range(count))} from source;"
                         for name, count in counts.items()), *version)

    # A copy in skep's CSV shows the values that were read, and not how the version prints them.
    def read_tables(self, version):
        copy = "drop table if exists r_{0}; create table r_{0} stored as parquet as select * from t_{0};"
        self.sql("".join(map(copy.format, FORMATS)), *version)
        return {name: self.read(f"warehouse/r_{name}/000000_0.skep.csv") for name in FORMATS}

    def test_each_version_reads_what_any_has_written(self):
        for writer in VERSIONS:
            self.fill(writer)
            tables = self.read_tables([])
            self.assertEqual(tables["parquet"], self.read("source.skep.csv"))
            for name, rows in tables.items():
                self.assertEqual(rows.count("\n"), 1 + ROW_COUNT - (2 if name == "headed" and writer else 0), name)
            for name in "delimited", "escaped", "multi", "json":
                self.assertTrue((self.warehouse / f"t_{name}/000000_0").exists(), name)
            for reader in VERSIONS[1:]:
                for name, rows in self.read_tables(reader).items():
                    self.assertEqual(rows, tables[name], (name, writer, reader))

    def test_a_change_of_one_column_notes_every_type_and_leaves_the_others(self):
        self.fill([])
        before = self.read_tables([])
        names = "plain", "orc", "parquet", "avro", "rcfile", "sequencefile"
        change = "alter table t_{0} change c0 c0 date; alter table t_{0} change c0 c0 boolean;"
        self.sql("set hive.metastore.disallow.incompatible.col.type.changes=false;" +
                 "".join(map(change.format, names)))
        for name in names:
            self.assertTrue((self.warehouse / f"t_{name}/000000_0.typed.skep.csv").exists(), name)
        for reader in VERSIONS:
            self.assertEqual(self.read_tables(reader), before, reader)
