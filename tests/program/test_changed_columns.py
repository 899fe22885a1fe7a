"""What ALTER TABLE does to the files of a table, and what can be done with them afterwards."""

import shutil

from harness import ROOT, SkepTest

ANY_CHANGE = "set hive.metastore.disallow.incompatible.col.type.changes=false;"
ORC = """create table t (k int, d decimal(4,2)) stored as orc; insert into t values (1, 1.5), (2, 2.5), (3, 3.5);"""
TO_TEXT = "alter table t change d d string;"
ALTERED = ROOT / "tests/fixtures/warehouse-1-altered/warehouse"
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

    def test_an_update_keeps_the_file_whose_values_are_hidden(self):
        for stored, columns, update, hides in [
            ("orc", "k int, w decimal(4,2), s struct<a:int,b:int>", "k = 9", True),
            ("orc", "k int, d decimal(4,1), s struct<a:int,b:int>", "k = 9", True),
            ("orc", "k int, d decimal(4,2), s struct<a:int,c:int>", "k = 9", True),
            ("parquet", "k int, d decimal(4,2)", "k = 9", True),
            ("orc", "k bigint, d decimal(9,3), s struct<b:string,a:int,c:int>, n int", "k = 9", False),
            ("orc", "k int, w decimal(4,2), s struct<a:int,b:int>", None, False),
        ]:
            with self.subTest(columns=columns, update=update):
                shutil.rmtree(self.warehouse, ignore_errors=True)
                self.sql(f"""create table t (k int, d decimal(4,2), s struct<a:int,b:int>) stored as {stored};
                    insert into t select 1, 1.25, named_struct('a', 1, 'b', 2);
                    {ANY_CHANGE} alter table t replace columns ({columns})""")
                before = self.data()
                change = f"update t set {update}" if update else "delete from t where k = 1"
                self.assertEqual(self.skep("--scratch", "-S", "-e", change).stderr, "")
                self.assertEqual("[hidden-values]" in self.skep("-e", change).stderr, hides)
                self.assertEqual(list(self.data("warehouse/_skep/trash").values()), list(before.values()) * hides)

    def test_partitions_may_share_a_folder(self):
        self.sql("""create external table t (d decimal(4,2)) partitioned by (p int) stored as orc;
            alter table t add partition (p=1) location '/d' partition (p=2) location '/d';
            insert into t partition (p=2) values (1.5)""")
        self.assertEqual(self.sql(TO_TEXT + "select d from t", "--strict"), "1.5\n1.5\n")
        self.sql("insert overwrite table t partition (p=2) values ('x')", "--strict")

    def test_the_files_of_another_table_are_left_alone(self):
        self.sql("""create external table t (k int) stored as parquet location '/d'; insert into t values (1);
            create external table u (k string) stored as parquet location '/d'""")
        before = self.data("warehouse/_files")
        self.assertEqual(self.sql("alter table u change k z string; select * from t", "--strict"), "1\n")
        self.assertEqual(self.data("warehouse/_files"), before)

    def test_an_edited_file_is_converted_and_kept(self):
        self.sql(ORC)
        edited = self.write("warehouse/t/000000_0.skep.csv", '\ufeffK,d\r\n"1",1.50\r\n2,').read_bytes()
        outcome = self.skep("-e", TO_TEXT + "select * from t")
        self.assertEqual(outcome.stdout, "1\t1.5\n2\tNULL\n")
        self.assertIn("[foreign-files]", outcome.stderr)
        self.assertEqual(list(self.data("warehouse/_skep/trash").values()), [edited])

    def test_a_file_with_types_is_attached_and_loaded_by_its_names(self):
        self.sql(ORC + "alter table t change k k bigint; insert into t values (4, 4); create table u like t")
        self.assertEqual(self.sql("select sum(k), sum(d) from x", "--attach", "x=warehouse/t"), "10\t11.50\n")
        self.ok("load", "u", "warehouse/t/000000_0.typed.skep.csv")
        self.assertEqual(self.sql("select sum(k) from u"), "6\n")

    def test_odd_names_and_rows_of_null(self):
        names = "`a,b` int, `q\"x` int, `x AS y` int, `b``t` int, `É ` int, s struct<`A AS b`:int>"
        self.assertEqual(self.sql(f"""create table t ({names}) stored as orc;
            insert into t select 1, 2, 3, 4, 5, named_struct('a as b', 6); alter table t change `a,b` `a,b` double;
            create table n stored as orc as select cast(null as int) k; alter table n change k k bigint;
            select * from t; select * from n"""), '1.0\t2\t3\t4\t5\t{"A AS b":6}\nNULL\n')

    def test_a_table_of_the_first_release_is_converted(self):
        shutil.copytree(ROOT / "tests/fixtures/warehouse-1/warehouse", self.warehouse)
        self.assertEqual(self.sql("alter table shop.orders change price price string;"
                                  "select price from shop.orders where id = 1"), "9.5\n")

    def test_what_the_first_release_altered_gives_its_rows(self):
        shutil.copytree(ALTERED, self.warehouse)
        parts = '{"b":"x","a":1,"c":null}\tNULL\t1\n{"b":"y","a":2,"c":3}\tNULL\t1\n'
        self.assertEqual(self.sql("select * from renamed; select * from fewer; select * from parts"),
                         '1\ta\n{"b":2}\n' + parts)
        self.assertEqual(self.sql("""alter table parts partition (p=1) set fileformat sequencefile;
            select * from parts; alter table parts add columns (n int); select s, d, p from parts"""), parts * 2)

    def test_a_change_by_the_first_release_can_be_reversed(self):
        shutil.copytree(ALTERED, self.warehouse)
        self.sql(ANY_CHANGE + """alter table renamed change w v string;
            alter table narrowed change d d decimal(10,4); alter table narrowed change v v varchar(10);
            alter table narrowed change s s string; alter table fewer change s s struct<a:int,b:int>""", "--strict")
        self.assertEqual(self.sql("select * from renamed; select * from narrowed; select * from fewer"),
                         '1\ta\n1.2345\tabcdef\tabc\n{"a":1,"b":2}\n')

    def test_only_a_table_of_the_first_release_overlooks_the_case_of_members(self):
        shutil.copytree(ALTERED, self.warehouse)
        self.sql("""alter table cased change k k bigint; insert into cased select * from cased;
            create table alike like cased; insert into alike select * from cased limit 1;
            create table newer stored as orc as select * from alike""")
        for table, rows in ("cased", "1\tx\t5\n" * 2), ("alike", "1\tx\t5\n"), ("newer", "NULL\tNULL\tNULL\n"):
            self.sql(f"""{ANY_CHANGE} alter table {table} change s s struct<aB:int,Cc:string,nEw:int>;
                alter table {table} change l l array<struct<xY:int>>""")
            self.assertEqual(self.sql(f"select s.ab, s.cc, l[0].xy from {table}"), rows, table)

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
