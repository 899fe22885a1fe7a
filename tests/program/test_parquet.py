"""Parquet files that other programs wrote (tests/columnar), value by value; and damaged ones."""

import json
import random
import sys

from harness import ROOT, SkepTest

sys.path.append(str(ROOT / "tests/columnar"))
import handmade  # noqa: E402
import sample  # noqa: E402

FILES = ROOT / "tests/columnar/parquet"
SAMPLES = sorted(FILES.glob("sample-*.parquet"))
GROUPS = FILES / "sample-arrow-groups-snappy.parquet"
ROWS = sample.printed_rows()
SELECT = f"select {sample.SELECT_LIST} from t"
SMALL_PIECES = ("--threads", "3", "--morsel-size", "100", "--batch-size", "7")


def declared(path, columns=sample.DECLARATION):
    return f"create table t ({columns}) stored as parquet; load data local inpath '{path}' into table t;"


class ValuesTest(SkepTest):
    def test_every_value_of_every_writer(self):
        self.assertEqual(len(SAMPLES), 15)
        for path in SAMPLES:
            with self.subTest(path.name):
                self.assertEqual(self.rows(SELECT, "--attach", f"t={path}"), ROWS)
                self.assertEqual(self.rows(declared(path) + SELECT, "--scratch", *SMALL_PIECES), ROWS)

    def test_only_some_rows(self):
        wanted = [row for number, row in enumerate(ROWS) if number % 47 in (3, 4, 20)]
        for path in SAMPLES:
            for pieces in ((), SMALL_PIECES):
                with self.subTest(path.name, pieces=pieces):
                    query = f"{SELECT} where id % 47 in (3, 4, 20)"
                    self.assertEqual(self.rows(query, "--attach", f"t={path}", *pieces), wanted)

    def test_a_loose_file_has_its_own_types(self):
        self.write("warehouse/T.parquet", GROUPS.read_bytes())
        described = [[cell.strip() for cell in row[:2]] for row in self.rows("describe t")]
        self.assertEqual(described, [[column.name, column.type] for column in sample.COLUMNS])

    def test_types_that_hive_lacks(self):
        row = ["255", "4294967295", "18446744073709551615", "-1.5", "abc", "1969-12-31 23:59:59.999999999", "1500"]
        script = "select * from rare; select `odd name: 1.0` from rare"
        self.assertEqual(self.rows(script, "--attach", FILES / "rare.parquet"), [[*row, "NULL", "1"], ["1"]])

    def test_what_older_writers_made(self):
        for name, (contents, rows) in handmade.SOUND.items():
            with self.subTest(name):
                self.assertEqual(self.sql("select * from t", "--attach", self.write("t.parquet", contents)), rows)

    def test_columns_and_members_are_matched_by_name(self):
        script = declared(GROUPS, "Absent int, PAIR struct<b:string,c:int>, id bigint") + "select * from t where id = 1"
        self.assertEqual(self.sql(script), 'NULL\t{"b":"x","c":null}\t1\n')

    def test_a_setting_matches_them_by_position(self):
        script = declared(GROUPS, "x int, y boolean") + "set parquet.column.index.access=true; select * from t limit 1"
        self.assertEqual(self.sql(script), "0\ttrue\n")

    def test_conversions_zones_and_old_dates_are_each_hives(self):
        for version in ("2.3", "3.1", "4"):
            for zone, answers in json.loads((FILES / f"answers-{version}.json").read_text()).items():
                for question, answer in answers.items():
                    if question == "kinds.parquet (t bigint) t":  # Hive 4 takes the time of day, and drops the day
                        answer = None
                    name, rest = question.split(" (", 1)
                    columns, selection = rest.rsplit(") ", 1)
                    script = declared(FILES / name, columns) + f"select {selection} from t"
                    with self.subTest(question, version=version, zone=zone):
                        outcome = self.skep("--scratch", "--hive", version, "-e", script, env={"TZ": zone})
                        self.assertEqual((outcome.status, outcome.stdout), (1, "") if answer is None else (0, answer))


class StatisticsTest(SkepTest):
    def test_conditions_keep_their_rows(self):
        conditions = """id = 50|id < 50|id <= 50|100 <= id|id between 49 and 50|id in (0, 149)|id > 99.5|id = '7'|
            word > 'z'|word = ''|money >= 9999999.99|huge < -1|day = '9999-12-31'|moment > '2100-01-01'|flag|
            wide > 1e300|big is not null|id not between 1 and 148|id = 3 or id = 140|cast(id as tinyint) < 0"""
        script = "".join(f"select count(*), sum(id) from t where {condition};" for condition in conditions.split("|"))
        expected = self.sql(script, "--attach", f"t={GROUPS}", "--no-rewrites")
        self.assertNotIn("NULL", expected)
        self.assertEqual(self.sql(script, "--attach", f"t={GROUPS}"), expected)

    def test_a_group_that_is_ruled_out_is_not_read(self):
        bounds = {12: {1: handmade.integers(9), 2: handmade.integers(5)}}
        path = self.write("t.parquet", handmade.flat(handmade.INT32, 1, b"no page", chunk=bounds))
        self.assertEqual(self.sql("select * from t where a > 10; select * from t where a = 4", "--attach", path), "")
        self.assertIn("is damaged", self.error("select * from t where a = 5", "--attach", path))

    def test_bounds_that_older_writers_got_wrong_are_ignored(self):
        def file(physical, values, converted, low, high):
            element = {6: converted, 7: 0, 8: 9}
            return handmade.flat(physical, 3, handmade.page(3, values), element, {12: {1: high, 2: low}})

        integers, texts = handmade.integers, handmade.texts
        signed_bytes = texts(b"\1\x80", b"\1\0", b"\1\x7f")
        cases = {
            "'é'": file(handmade.BYTE_ARRAY, texts(b"a", "é".encode(), b"z"), handmade.UTF8, b"a", b"z"),
            "256": file(handmade.BYTE_ARRAY, signed_bytes, handmade.DECIMAL, b"\1\x7f", b"\1\x80"),
            "4294967295": file(handmade.INT32, integers(1, -1, 2), 13, integers(1), integers(2)),
        }
        for value, contents in cases.items():
            path = self.write("t.parquet", contents)
            self.assertEqual(self.sql(f"select count(*) from t where a = {value}", "--attach", path), "1\n")


class BadFileTest(SkepTest):
    def read_bad(self, contents):
        path = self.write("t.parquet", contents)
        return self.skep("--attach", path, "--memory-limit", "50M", "-e", "select * from t")

    def assert_refused(self, contents, message):
        outcome = self.read_bad(contents)
        self.assertEqual((outcome.status, outcome.stdout), (1, ""))
        self.assertRegex(outcome.stderr, f"t.parquet .*{message}")

    def test_each_error_names_the_file_and_the_cause(self):
        for name, (contents, message) in handmade.UNREADABLE.items():
            with self.subTest(name):
                self.assert_refused(contents, message)
        self.assert_refused((FILES / "brotli.parquet").read_bytes(), "compressed with Brotli")
        self.assert_refused(b"a,b\n1,2\n", "not a Parquet file")

    def test_a_file_that_is_cut_short(self):
        contents = GROUPS.read_bytes()
        for size in (4, 11, 5000, len(contents) - 9, len(contents) - 1):
            self.assert_refused(contents[:size], "cut short")

    def test_a_changed_byte_gives_no_other_rows_where_pages_have_checksums(self):
        contents = (FILES / "sample-arrow-v2-zstd.parquet").read_bytes()
        rows, pages_end = self.read_bad(contents).stdout, len(contents) - int.from_bytes(contents[-8:-4], "little") - 8
        errors = ""
        for place in random.Random(1).sample(range(4, pages_end), 60):
            outcome = self.read_bad(contents[:place] + bytes([contents[place] ^ 0x10]) + contents[place + 1 :])
            self.assertIn((outcome.status, outcome.stdout), [(0, rows), (1, "")], place)
            errors += outcome.stderr
        self.assertIn("does not match its checksum", errors)

    def test_load_data_takes_only_parquet(self):
        self.assertIn("not a Parquet file", self.error(declared(self.write("rows.txt", "1\n"), "a int")))
        self.assertEqual(self.sql("select count(*) from t"), "0\n")


class TableTest(SkepTest):
    def test_files_lie_beside_skeps_own(self):
        script = declared(GROUPS, "id int") + "insert into t values (1000); select count(*), max(id) from t"
        self.assertEqual(self.sql(script), "151\t1000\n")

    def test_a_mapped_location(self):
        for day, path in enumerate(SAMPLES[:2]):
            self.write(f"lake/t/ds={day}/part-0", path.read_bytes())
        self.write("lake/t/ds=0/_SUCCESS", "")
        script = """create external table t (id int) partitioned by (ds int) stored as parquet location 'hdfs://nn/dw/t';
            msck repair table t; select ds, count(id) from t group by ds"""
        self.assertEqual(self.rows(script, "--map", "/dw=lake")[-2:], [["0", "150"], ["1", "150"]])

    def test_changes_keep_the_other_rows_and_the_file(self):
        changes = f"""insert into t select * from t where id = 0;
            delete from t where id between 10 and 99; update t set word = 'new' where id = 3;
            merge into t using (select 149 id) s on t.id = s.id when matched then delete; {SELECT} order by id"""
        wanted = [ROWS[0], *ROWS[:3], [*ROWS[3][:11], "new", *ROWS[3][12:]], *ROWS[4:10], *ROWS[100:149]]
        self.assertEqual(self.rows(declared(GROUPS) + changes), wanted)
        self.assertIn(GROUPS.read_bytes(), self.files().values())

    def test_changes_match_columns_as_queries_do(self):
        script = "set parquet.column.index.access=true; delete from t where x > 1; select * from t"
        self.assertEqual(self.sql(declared(GROUPS, "x int, y boolean") + script), "0\ttrue\n1\ttrue\n")

    def test_a_changed_file_takes_no_other_files_name(self):
        script = declared(self.write("000000_0", GROUPS.read_bytes()), "id int")
        script = script.replace("load", "insert into t values (1000); load", 1)
        self.assertEqual(self.sql(script + "update t set id = -1 where id = 0; select count(*) from t"), "151\n")

    def test_a_file_in_which_no_row_changes_stays(self):
        self.sql(declared(GROUPS, "id int") + "insert into t values (1000); delete from t where id = 1000")
        self.assertEqual(self.files("warehouse/t")[GROUPS.name], GROUPS.read_bytes())

    def test_export_and_import_keep_the_rows(self):
        script = declared(GROUPS) + "export table t to '/out'; drop table t; import table t from '/out';"
        self.assertEqual(self.rows(script + SELECT), ROWS)


class CompressedTextTest(SkepTest):
    FILES = sorted((ROOT / "tests/columnar/text").iterdir())
    ROWS = "".join(f"{n}\t{'x' * (2000 if n == 7 else 1)}\n" for n in range(200))

    def load(self, name, contents, query="select * from t"):
        self.write(name, contents)
        script = f"create table t (n int, s string); load data local inpath '{name}' into table t;"
        return self.skep("--scratch", "-e", script + query)

    def test_each_of_hadoops_codecs(self):
        self.assertEqual(len(self.FILES), 5)
        for path in self.FILES:
            with self.subTest(path.name):
                self.assertEqual(self.load(path.name, path.read_bytes()).stdout, self.ROWS)
                self.assertEqual(self.load(path.name, path.read_bytes() * 2).stdout, self.ROWS * 2)

    def test_a_file_that_is_cut_short(self):
        for path in self.FILES:
            with self.subTest(path.name):
                outcome = self.load(path.name, path.read_bytes()[:-9], "select count(*) from t")
                self.assertEqual((outcome.status, outcome.stdout), (1, ""))
                self.assertIn(f"{path.name} is a damaged", outcome.stderr)

    def test_rows_change_only_where_skep_writes_the_codec(self):
        for path in self.FILES:
            outcome = self.load(path.name, path.read_bytes(), "delete from t where n > 0; select n from t")
            self.assertEqual((outcome.status, outcome.stdout), (0, "0\n") if path.suffix == ".deflate" else (1, ""))
