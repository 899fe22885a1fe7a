"""What ALTER TABLE does to the files of a table, and what can be done with them afterwards."""

import shutil

from harness import ROOT, SkepTest

ANY_CHANGE = "set hive.metastore.disallow.incompatible.col.type.changes=false;"
ORC = """create table t (k int, d decimal(4,2)) stored as orc; insert into t values (1, 1.5), (2, 2.5), (3, 3.5);"""
TO_TEXT = "alter table t change d d string;"
PARTITIONED = """create table t (b boolean) partitioned by (p int) {}; insert into t partition (p=1) values (true);"""


class ChangedColumnsTest(SkepTest):
    def data(self, folder="warehouse/t"):
        return {name: contents for name, contents in self.files(folder).items() if name.endswith(".csv")}

    def test_a_file_gets_its_types_once_and_keeps_its_rows(self):
        self.sql(ORC + "alter table t add columns (n int)")
        self.assertEqual(self.data(), {"000000_0.skep.csv": b"k,d\n1,1.50\n2,2.50\n3,3.50\n"})
        self.sql(TO_TEXT + "insert into t values (4, 'x', 0); alter table t change k k bigint")
        self.assertEqual(self.data(), {
            "000000_0.typed.skep.csv": b'k AS int,"d AS decimal(4,2)"\n1,1.50\n2,2.50\n3,3.50\n',
            "000001_0.typed.skep.csv": b"k AS int,d AS string,n AS int\n4,x,0\n",
        })
        self.assertEqual(self.sql("select d from t"), "1.5\n2.5\n3.5\nx\n")
        self.assertFalse((self.warehouse / "_skep/trash").exists())

    def test_text_needs_no_types_for_a_wider_number_or_a_new_name(self):
        self.sql("create table t as select 1 k, 2 n; alter table t change k z bigint; alter table t change n n string")
        self.assertEqual(self.data(), {"000000_0.skep.csv": b"k,n\n1,2\n"})

    def test_the_reverse_change_gives_the_old_values_back(self):
        columns = "f double, s string, l array<struct<a:int,b:string>>"
        for stored in "", "stored as orc", "stored as parquet", "stored as sequencefile":
            with self.subTest(stored=stored):
                before = self.sql(f"""drop table if exists t; create table t ({columns}) {stored};
                    insert into t select 2.5, 'a,"b\\nc', array(named_struct('a', 1, 'b', 'x')); select * from t""")
                for other in "f int, s varchar(1), l array<struct<a:int>>", "x date, y char(1), z int", columns:
                    self.assertEqual(self.skep("-e", f"{ANY_CHANGE} alter table t replace columns ({other})").status, 0)
                self.assertEqual(self.sql("select * from t"), before)

    def test_rows_change_and_the_others_keep_their_type(self):
        self.sql(ORC + TO_TEXT + """update t set d = 'x' where k = 1; delete from t where k = 2;
            merge into t using (select 9 n) o on k = n when not matched then insert values (n, '9.00')""")
        self.assertEqual(self.rows("select * from t order by k"), [["1", "x"], ["3", "3.5"], ["9", "9.00"]])

    def test_types_follow_the_files(self):
        for stored, cascade in ("stored as orc", "cascade"), ("", ""):
            with self.subTest(stored=stored):
                shutil.rmtree(self.warehouse, ignore_errors=True)
                self.sql(ANY_CHANGE + PARTITIONED.format(stored) + f"""alter table t change b b int {cascade};
                    export table t to '/out'; import table i from '/out'; alter table t rename to u;
                    create table x like u; alter table x exchange partition (p=1) with table u;
                    alter table x partition (p=1) rename to partition (p=2)""")
                self.assertEqual(self.sql("select * from i; select * from x"), "1\t1\n1\t2\n")

    def test_an_overlay_converts_and_changes_no_file(self):
        self.sql(ORC)
        before = self.files()
        self.assertEqual(self.sql(TO_TEXT + "select max(d) from t", "--scratch"), "3.5\n")
        self.assertEqual(self.files(), before)
        temporary = ORC.replace("create", "create temporary")
        self.assertEqual(self.sql(temporary + TO_TEXT + "select max(d) from t"), "3.5\n")

    def test_partitions_may_share_a_folder(self):
        self.sql("""create external table t (d decimal(4,2)) partitioned by (p int) stored as orc;
            alter table t add partition (p=1) location '/d' partition (p=2) location '/d';
            insert into t partition (p=1) values (1.5)""")
        self.assertEqual(self.skep("-e", TO_TEXT).status, 0)
        self.assertEqual(self.sql("select d from t"), "1.5\n1.5\n")

    def test_a_table_of_the_first_release_is_converted(self):
        shutil.copytree(ROOT / "tests/fixtures/warehouse-1/warehouse", self.warehouse)
        self.assertEqual(self.sql("alter table shop.orders change price price string;"
                                  "select price from shop.orders where id = 1"), "9.5\n")

    def test_a_column_that_the_first_release_renamed_keeps_its_values(self):
        self.sql(ORC)
        self.write("warehouse/t/_table.txt", self.read("warehouse/t/_table.txt").replace("column k", "column z"))
        self.assertEqual(self.sql("select sum(z) from t;" + TO_TEXT + "select sum(z) from t"), "6\n6\n")

    def test_a_renaming_that_hides_values_warns(self):
        self.sql(ORC)
        self.assertIn("[renamed-column]", self.skep("-e", "alter table t change k z int").stderr)
        undone = "select sum(z) from t; alter table t change z k int; select sum(k) from t"
        self.assertEqual(self.sql(undone, "--strict"), "NULL\n6\n")
        renamed = "alter table t change k z int; select sum(z) from t"
        self.assertEqual(self.sql(renamed, "--strict", "--hive", "4"), "6\n")

    def test_hive_2_3_converts_as_its_own_orc_does(self):
        # ORC 1.3, which the reference lacks.
        script = """create table t (k int, f float, t timestamp) clustered by (k) into 1 buckets stored as orc
                tblproperties ('transactional'='true');
            insert into t values (1, 1.1, '2020-01-02 03:04:05');
            alter table t replace columns (z int, f double, t string); select * from t"""
        self.assertEqual(self.sql(script, "--hive", "2.3"), "1\t1.1\t2020-01-02 03:04:05.0\n")

    def test_a_damaged_header_is_named(self):
        self.sql(ORC + TO_TEXT)
        self.write("warehouse/t/000000_0.typed.skep.csv", "k AS int,d\n1,2\n")
        self.assertIn("gives no type for its column 2", self.error("select * from t"))

    def test_a_header_is_written_only_with_no_version_named(self):
        script = """drop table if exists t; create table t (k int) stored as textfile
            tblproperties ('skip.header.line.count'='1'); insert into t values (1), (2); select * from t"""
        self.assertEqual(self.sql(script), "1\n2\n")
        outcome = self.skep("--hive", "3.1", "-e", script)
        self.assertEqual((outcome.stdout, self.read("warehouse/t/000000_0")), ("2\n", "1\n2\n"))
        self.assertIn("[not-read-back]", outcome.stderr)
