"""ORC files that other programs wrote (tests/columnar), value by value; transactional tables; and damaged files."""

import json
import random
import shutil
import sys

from harness import ROOT, SkepTest
from test_parquet import ROWS, SELECT, SMALL_PIECES, sample

sys.path.append(str(ROOT / "tests/columnar"))
import handmade_orc as handmade  # noqa: E402
from handmade_orc import DELETE, INSERT, UPDATE, events, flat, integers, zigzag  # noqa: E402

FILES = ROOT / "tests/columnar/orc"
SAMPLES = sorted(FILES.glob("sample-*.orc"))
STRIPES = FILES / "sample-arrow-stripes-snappy.orc"
BUCKET = 1 << 29  # the first, as Hive 3 writes it


def declared(path, columns=sample.DECLARATION):
    return f"create table t ({columns}) stored as orc; load data local inpath '{path}' into table t;"


def rows_of(path):
    """Java's writer moves the last second before 1970 on by one, if it has milliseconds."""
    moved = {"1969-12-31 23:59:59.999": "1970-01-01 00:00:00.999"} if "hive" in path.name else {}
    return [[moved.get(cell, cell) for cell in row] for row in ROWS]


class ValuesTest(SkepTest):
    def test_every_value_of_every_writer(self):
        self.assertEqual(len(SAMPLES), 11)
        for path in SAMPLES:
            with self.subTest(path.name):
                self.assertEqual(self.rows(SELECT, "--attach", f"t={path}"), rows_of(path))
                self.assertEqual(self.rows(declared(path) + SELECT, "--scratch", *SMALL_PIECES), rows_of(path))

    def test_only_some_rows(self):
        for path in SAMPLES:
            wanted = [row for number, row in enumerate(rows_of(path)) if number % 47 in (3, 4, 20)]
            for pieces in ((), SMALL_PIECES):
                with self.subTest(path.name, pieces=pieces):
                    query = f"{SELECT} where id % 47 in (3, 4, 20)"
                    self.assertEqual(self.rows(query, "--attach", f"t={path}", *pieces), wanted)

    def test_unions_and_bounded_text(self):
        rows = [
            [f'{{1:"{row[11]}"}}' if id % 2 else f"{{0:{row[4].lower()}}}", row[11][:3].ljust(3), row[11][:3]]
            for id, row in enumerate(ROWS[:8])
        ]
        for version in ("2.3", "3.1", "4"):
            attach = ("--attach", f"t={FILES}/rare-hive{version}.orc")
            self.assertEqual(self.rows("select * from t", *attach), rows)
            self.assertEqual(self.rows("select * from t where v = 'zzz'", *attach, *SMALL_PIECES), rows[7:])

    def test_a_loose_file_has_its_own_types(self):
        self.write("warehouse/T.orc", STRIPES.read_bytes())
        described = [[cell.strip() for cell in row[:2]] for row in self.rows("describe t")]
        self.assertEqual(described, [[column.name, column.type] for column in sample.COLUMNS])

    def test_what_other_writers_made(self):
        for name, (contents, rows) in handmade.SOUND.items():
            with self.subTest(name):
                self.assertEqual(self.sql("select * from t", "--attach", self.write("t.orc", contents)), rows)

    def test_instants_and_files_without_a_zone_are_shown_in_the_local_one(self):
        unzoned = self.write("u.orc", flat(handmade.SUMMER, stripe={3: None}))
        options = ("--attach", f"t={FILES}/times-arrow-utc.orc", "--attach", unzoned)
        outcome = self.skep(*options, "-e", "select max(t) from t; select * from u", env={"TZ": "Europe/Berlin"})
        self.assertEqual(outcome.stdout, "1986-07-01 10:00:00.123456\n2015-07-01 01:00:00.5\n")

    def test_settings_choose_how_columns_are_matched(self):
        for setting, version, row in (
            ("orc.force.positional.evolution=true", "3.1", "1\t2\n"),
            ("orc.force.positional.evolution=false", "4", "2\tNULL\n"),
            ("orc.schema.evolution.case.sensitive=false", "3.1", "2\t1\n"),
        ):
            script = declared(FILES / "named.orc", "b int, a int") + f"set {setting}; select * from t"
            self.assertEqual(self.sql(script, "--scratch", "--hive", version), row)

    def test_matching_conversions_zones_and_old_dates_are_each_hives(self):
        for version in ("2.3", "3.1", "4"):
            for zone, answers in json.loads((FILES / f"answers-{version}.json").read_text()).items():
                for question, answer in answers.items():
                    if question in ("kinds.orc (l timestamp) l", "kinds.orc (d timestamp) d"):
                        continue  # each has a value far past the year 9999, which Hive garbles
                    name, rest = question.split(" (", 1)
                    columns, selection = rest.rsplit(") ", 1)
                    by_name = "set orc.force.positional.evolution=false;" if name == "kinds.orc" else ""
                    script = declared(FILES / name, columns) + f"{by_name} select {selection} from t"
                    with self.subTest(question, version=version, zone=zone):
                        outcome = self.skep("--scratch", "--hive", version, "-e", script, env={"TZ": zone})
                        self.assertEqual((outcome.status, outcome.stdout), (1, "") if answer is None else (0, answer))

    def test_empty_files_have_no_rows_whatever_their_columns(self):
        self.write("lake/a", b"")
        self.write("lake/b", flat(handmade.struct(), 0))
        self.write("lake/c", flat(integers(7)))
        script = "create external table t (a int) stored as orc location '/lake'; select * from t"
        self.assertEqual(self.sql(script, "--map", "/lake=lake"), "7\n")

    def test_so_have_those_without_columns(self):
        for contents in (b"", handmade.file(handmade.struct(), 0, postscript={4: [19, 99]})):
            self.assertEqual(self.sql("select count(*) from a", "--attach", self.write("t/a.orc", contents)), "0\n")
            self.write("t/b.orc", flat(integers(7)))
            self.assertEqual(self.sql("select * from t", "--attach", "t"), "7\n")

    def test_given(self):
        case = f"given t from {FILES}/changed\n\nquery\nselect count(*), max(word) from t\n----\n7\ttwice\n"
        self.assertEqual(self.skep("test", self.write("case.slt", case)).status, 0)

    def test_load(self):
        self.sql(f"create table t ({sample.DECLARATION})")
        self.assertEqual(self.skep("load", "t", STRIPES).status, 0)
        self.assertEqual(self.rows(SELECT), ROWS)


class StatisticsTest(SkepTest):
    def test_conditions_keep_their_rows(self):
        conditions = """id = 50|id < 50|id <= 50|100 <= id|id between 49 and 50|id in (0, 149)|id > 99.5|id = '7'|
            word > 'z'|word = ''|money >= 9999999.99|huge < -1|day = '9999-12-31'|moment > '2100-01-01'|flag|
            wide > 1e300|big is not null|id not between 1 and 148|id > 133|day < '1970-01-09'|tiny > 100"""
        script = "".join(f"{SELECT} where {condition};" for condition in conditions.split("|"))
        for path in SAMPLES:
            with self.subTest(path.name):
                expected = self.sql(script, "--attach", f"t={path}", "--no-rewrites")
                self.assertEqual(self.sql(script, "--attach", f"t={path}"), expected)

    def test_a_stripe_that_is_ruled_out_is_not_read(self):
        column = handmade.Column(handmade.INT, statistics={2: {1: zigzag(5), 2: zigzag(9)}})
        path = self.write("t.orc", flat(column))
        self.assertEqual(self.sql("select * from t where a > 10; select * from t where a = 4", "--attach", path), "")
        self.assertIn("is damaged", self.error("select * from t where a = 5", "--attach", path))

    def test_nor_are_rows_that_its_index_rules_out(self):
        def entry(offset, value):
            return {1: [offset, 0], 2: {2: {1: zigzag(value), 2: zigzag(value)}}}

        index, garbage = handmade.encode({1: [entry(0, 1), entry(11, 7)]}), b"\xff" * 11
        streams = {handmade.ROW_INDEX: index, handmade.DATA: garbage + handmade.signed(7)}
        path = self.write("t.orc", flat(handmade.Column(handmade.INT, streams), 2, footer={8: 1}))
        self.assertEqual(self.sql("select * from t where a > 5", "--attach", path), "7\n")
        self.assertIn("is damaged", self.error("select * from t", "--attach", path))

    def test_bounds_that_older_writers_got_wrong_are_ignored(self):
        for value, column, version, bounds in (
            ("7", integers(7), 0, {2: {1: 0, 2: 0}}),
            ("7", handmade.decimals((7, 0), type={5: 9}), 6, {6: {1: "0", 2: "0"}}),
            ("'2015-07-01 00:00:00.5'", handmade.SUMMER, 5, {9: {3: 0, 4: 0}}),
            ("'\U0001f600'", handmade.texts("\U0001f600"), 9, {4: {1: "a", 2: "\ufffd"}}),
        ):
            lying = handmade.Column(column.kind, column.streams, type=column.type, statistics=bounds)
            path = self.write("t.orc", flat(lying, postscript={6: version}))
            self.assertEqual(self.sql(f"select count(*) from t where a = {value}", "--attach", path), "1\n")


class TransactionsTest(SkepTest):
    CREATE = "create table t (a int) stored as orc tblproperties ('transactional' = 'true')"

    def put(self, files, create=CREATE):
        self.sql(create)
        for name, contents in files.items():
            self.write(f"warehouse/t/{name}", contents)

    def values(self, script=""):
        return [int(row[0]) for row in self.rows(script + "select a from t order by a", *SMALL_PIECES)]

    def test_what_hive_changed(self):
        rows = (FILES / "changed/_rows.txt").read_text()
        query = "select * from t order by id"
        self.assertEqual(self.sql(query, "--attach", f"t={FILES}/changed"), rows)
        self.sql("create table t (id int, word string) stored as orc")
        shutil.copytree(FILES / "changed", self.folder / "warehouse/t", dirs_exist_ok=True)
        self.assertEqual(self.sql(query, *SMALL_PIECES), rows)
        self.assertEqual(self.sql("select count(*) from t"), f"{len(rows.splitlines())}\n")
        self.assertEqual(self.sql(f"insert overwrite table t select * from t; {query}"), rows)

    def test_covered_folders_are_not_read(self):
        names = """000000_0 base_0000002/0 delta_0000003_0000003_0000/0 base_0000004_v0000009/0 base_0000004_v0000011/0
            delta_0000005_0000005_0000/0 delta_0000005_0000006/0 delta_0000007_0000007_0000/0
            delta_0000007_0000007_0001/0 delta_0000008_0000008_0000/0 delta_0000008_0000008_v0000020/0""".split()
        self.put({name: flat(integers(number)) for number, name in enumerate(names)})
        self.write("warehouse/t/delete_delta_0000006_0000006_0000/bucket_00000", b"covered")
        self.write("warehouse/t/delta_0000005_0000006/bucket_00000_flush_length", bytes(8))
        self.assertEqual(self.values(), [4, 6, 7, 8, 10])
        (self.folder / "warehouse/t/base_0000008").mkdir()
        self.assertEqual(self.values(), [])

    def test_the_deltas_of_hive_2(self):
        self.put({
            "000001_0": flat(integers(1, 2, 3), 3),
            "delta_0000005_0000005_0000/bucket_00001": events(*((INSERT, 5, 1, n, 5, 10 + n) for n in range(3))),
            "delta_0000006_0000007/bucket_00001": events(
                (DELETE, 0, 1, 1, 6, None), (UPDATE, 5, 1, 0, 7, 21), (UPDATE, 5, 1, 0, 6, 20), (UPDATE, 5, 1, 1, 6, 22)
            ),
            "delta_0000008_0000008_0000/bucket_00001": events((UPDATE, 0, 1, 2, 8, 30), (DELETE, 5, 1, 1, 8, None)),
        })  # fmt: skip
        self.assertEqual(self.values(), [1, 12, 21, 30])
        self.assertIn("cannot change the rows", self.error("delete from t where a = 30"))
        self.assertIn("cannot change the rows", self.error("delete from t where a = 1"))
        self.assertIn("cannot be exported", self.error("export table t to '/out'"))

    def test_skeps_own_changes_join_hives(self):
        self.put({
            "delta_0000001_0000001_0000/bucket_00000": events((INSERT, 1, BUCKET, 0, 1, 99)),
            "base_0000002/bucket_00000": events(*((INSERT, 2, BUCKET, n, 2, n) for n in range(20))),
            "delete_delta_0000003_0000003_0000/bucket_00000": events(
                *((DELETE, 2, BUCKET, n, 3, None) for n in range(1, 17))
            ),
        })  # fmt: skip
        loaded = self.write("more.orc", flat(integers(50)))
        script = f"insert into t values (40); load data local inpath '{loaded}' into table t;"
        self.assertEqual(self.values(script), [0, 17, 18, 19, 40, 50])
        self.assertEqual(self.values("update t set a = -1 where a = 18;"), [-1, 0, 17, 19, 40, 50])

    def test_an_insert_only_table_of_text(self):
        files = {"delta_0000001_0000001_0000/000000_0": "1\n", "base_0000002/000000_0": "2\n"}
        self.put(files, "create table t (a int) stored as textfile")
        self.assertEqual(self.values("insert into t values (3);"), [2, 3])
        self.write("warehouse/t/delete_delta_0000009_0000009/bucket_00000", events((DELETE, 2, BUCKET, 0, 9, None)))
        self.assertIn("beside delete deltas", self.error("select * from t"))

    def test_folders_that_only_look_like_hives(self):
        self.put({"base_20240101/a": "1\n", "base_20240102/a": "2\n"}, "create table t (a int)")
        self.assertEqual(self.values(), [1, 2])

    def test_load_data_does_not_mix_them_up(self):
        self.assertIn("cannot be loaded together", self.error(declared(FILES / "changed", "id int")))


class BadFileTest(SkepTest):
    def read_bad(self, contents):
        path = self.write("t.orc", contents)
        return self.skep("--attach", path, "--memory-limit", "50M", "-e", "select * from t")

    def assert_refused(self, contents, message):
        outcome = self.read_bad(contents)
        self.assertEqual((outcome.status, outcome.stdout), (1, ""))
        self.assertRegex(outcome.stderr, f"t.orc .*{message}")

    def test_each_error_names_the_file_and_the_cause(self):
        for name, (contents, message) in handmade.UNREADABLE.items():
            with self.subTest(name):
                self.assert_refused(contents, message)
        self.assert_refused(b"a,b\n1,2\n", "not an ORC file")

    def test_a_file_that_is_cut_short(self):
        contents = STRIPES.read_bytes()
        for size in (3, 4, len(contents) - 1, *random.Random(1).sample(range(len(contents)), 30)):
            self.assert_refused(contents[:size], "is damaged")

    def test_load_data_takes_only_orc(self):
        self.assertIn("not an ORC file", self.error(declared(self.write("rows.txt", "1\n"), "a int")))
        self.assertEqual(self.sql("select count(*) from t"), "0\n")


class TableTest(SkepTest):
    def test_changes_keep_the_other_rows(self):
        changes = "insert into t select * from t where id = 0; delete from t where id between 10 and 99;"
        rows = self.rows(declared(STRIPES) + changes + SELECT + " order by id")
        self.assertEqual(rows, [ROWS[0], *ROWS[:10], *ROWS[100:]])
