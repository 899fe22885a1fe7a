"""A statement erases only what skep wrote for its table or path. The rest goes to the trash, with a warning."""

import re
import shutil

from harness import ROOT, SkepTest

TEXT = "row format delimited fields terminated by ','"


class TrashTest(SkepTest):
    def start_afresh(self, script):
        shutil.rmtree(self.warehouse, ignore_errors=True)
        self.quietly(script)

    def kept(self, folder="trash"):
        """The files of all statements, by the paths that they had."""
        return {name.split("/", 1)[1]: text for name, text in self.files(f"warehouse/_skep/{folder}").items()}

    def quietly(self, script):
        before = self.kept()
        outcome = self.skep("-S", "--strict", "-e", script)
        self.assertEqual((outcome.status, outcome.stderr), (0, ""))
        self.assertEqual(self.kept(), before)
        return outcome.stdout

    def assert_keeps(self, script, paths, warning="foreign-files"):
        """--strict and --scratch change nothing. Otherwise just these files go to the folder that the warning names."""
        before = self.files()
        self.assertIn(f"[{warning}]", self.error(script, "--strict"))
        scratch = self.skep("--scratch", "-e", script)
        self.assertNotIn("trash", scratch.stderr)
        self.assertEqual(self.files(), before)
        outcome = self.skep("-e", script)
        self.assertEqual((outcome.status, outcome.stdout), (0, scratch.stdout), outcome.stderr)
        folder = re.search(rf"go to (\S+) \[{warning}\]", outcome.stderr)[1]
        kept = {path: text for path, text in self.files(folder).items() if not path.endswith("/.skep-checksums")}
        self.assertEqual(kept, {path: before[f"warehouse/{path}"] for path in paths})
        return outcome


class ForeignFilesTest(TrashTest):
    SETUP = f"""create database d; create table d.p (k int) partitioned by (h int) {TEXT};
        insert into d.p values (1, 1); create table other like d.p"""
    REMOVALS = (
        "drop table d.p",
        "drop database d cascade",
        "alter table d.p drop partition (h = 1)",
        "truncate table d.p",
        "insert overwrite table d.p partition (h = 1) values (2)",
        "insert overwrite table d.p partition (h) values (2, 1)",
        "load data local inpath 'new.txt' overwrite into table d.p partition (h = 1)",
        "update d.p set k = 3",
        "delete from d.p",
        "merge into d.p using (select 1 h) s on p.h = s.h when matched then delete",
    )

    def test_each_removal_keeps_a_file_that_was_added_or_edited(self):
        self.write("new.txt", "9\n")
        for script in self.REMOVALS:
            for name in ("000001_0", "000000_0", "deep/mine.txt"):
                with self.subTest(script=script, name=name):
                    self.start_afresh(self.SETUP)
                    self.write(f"warehouse/d.db/p/h=1/{name}", "7\n")
                    self.assert_keeps(script, [f"d.db/p/h=1/{name}"])

    def test_each_removal_of_its_own_files_is_quiet(self):
        self.write("new.txt", "9\n")
        for script in self.REMOVALS:
            with self.subTest(script):
                self.start_afresh(self.SETUP)
                self.write("warehouse/d.db/p/h=1/_SUCCESS", "")
                self.quietly(script)

    def test_a_file_stays_foreign_wherever_it_is_moved(self):
        for move, script, path in (
            ("alter table other exchange partition (h = 1) with table d.p", "drop table other", "other/h=1/mine"),
            ("alter table d.p rename to q", "truncate table q", "q/h=1/mine"),
            ("alter table d.p partition (h = 1) rename to partition (h = 2)", "drop table d.p", "d.db/p/h=2/mine"),
        ):
            with self.subTest(move):
                self.start_afresh(self.SETUP)
                self.write("warehouse/d.db/p/h=1/mine", "7\n")
                self.quietly(move)
                self.assert_keeps(script, [path])

    def test_load_and_dfs_do_not_make_a_file_skeps_by_moving_it(self):
        self.write("warehouse/_files/in/mine", "7\n")
        self.quietly("dfs -mv /in/mine /in/yours; create table t (k int); load data inpath '/in' into table t")
        self.assert_keeps("drop table t", ["t/yours"])

    def test_an_insert_does_not_extend_an_edited_file(self):
        self.quietly("create table t as select 1 k")
        self.write("warehouse/t/000000_0.skep.csv", "k\n2\n")
        self.assertEqual(self.quietly("insert into t values (3); select * from t"), "2\n3\n")
        self.assert_keeps("truncate table t", ["t/000000_0.skep.csv"])

    def test_hidden_files_and_copies_are_kept(self):
        self.quietly("create table t as select 1 k")
        shutil.copytree(self.warehouse / "t", self.folder / "copy")
        shutil.move(self.folder / "copy", self.warehouse / "t/_backup")
        self.write("warehouse/t/.notes", "mine")
        self.quietly("insert overwrite table t select 2")
        self.assert_keeps("drop table t", ["t/.notes", "t/_backup/_table.txt", "t/_backup/000000_0.skep.csv"])

    def test_a_folder_that_was_moved_from_another_table_is_kept(self):
        self.quietly(self.SETUP)
        (self.warehouse / "d.db/p/h=1").rename(self.warehouse / "other/h=1")
        self.assert_keeps("drop table other", ["other/h=1/000000_0"])

    def test_a_link_is_kept_and_not_followed(self):
        self.quietly("create table t (k int)")
        (self.warehouse / "t/link").symlink_to(self.write("mine/data", "1\n").parent)
        (self.warehouse / "t/dangling").symlink_to("nowhere")
        self.sql("drop table t")
        self.assertEqual([path.is_symlink() for path in self.warehouse.glob("_skep/trash/*/t/*")], [True, True])
        self.assertEqual(self.read("mine/data"), "1\n")

    def test_a_table_over_a_folder_reads_it_and_does_not_own_it(self):
        self.write("warehouse/notes/todo.txt", "keep\n")
        self.quietly("create view notes as select 1; drop view notes")
        self.assertEqual(self.quietly("create external table notes (s string); select * from notes"), "keep\n")
        self.quietly("drop table notes; create table notes (s string)")
        self.assert_keeps("drop table notes", ["notes/todo.txt"])

    def test_the_rows_of_a_dropped_external_table_are_no_other_tables(self):
        for location, script, path in (
            ("", "create table d.e as select 2 k", "d.db/e"),
            ("", "drop database d", "d.db/e"),
            ("location '/e'", "insert overwrite directory '/e' select 2", "_files/e"),
        ):
            with self.subTest(script):
                self.start_afresh(f"create database d; create external table d.e (k int) {location}")
                self.quietly("insert into d.e values (1); drop table d.e")
                self.assert_keeps(script, [f"{path}/000000_0.skep.csv"])

    def test_a_database_goes_with_its_loose_files(self):
        self.write("warehouse/d.db/t.csv", "k\n1\n")
        outcome = self.assert_keeps("drop database d cascade; show databases", ["d.db/t.csv"])
        self.assertEqual(outcome.stdout, "default\n")

    def test_directories_and_dfs(self):
        self.write("new.txt", "9\n")
        for script in (
            "insert overwrite directory '/a/b' select 1",
            "dfs -rm -r -skipTrash /a",
            "dfs -rm /a/b/*",
            "dfs -put -f new.txt /a/b/000000_0",
        ):
            with self.subTest(script):
                self.start_afresh("dfs -mkdir /a")
                self.write("warehouse/_files/a/b/000000_0", "mine\n")
                self.assert_keeps(script, ["_files/a/b/000000_0"])

    def test_a_directory_does_not_own_those_below_it(self):
        self.quietly("insert overwrite directory '/a/b' select 1")
        self.assert_keeps("insert overwrite directory '/a' select 2", ["_files/a/b/000000_0"])

    def test_nothing_in_the_trash_is_replaced(self):
        self.quietly("create table t (k int)")
        for number in range(4):
            self.write("warehouse/t/mine", f"{number}\n")
            self.sql("truncate table t")
        self.assertEqual(sorted(self.files("warehouse/_skep/trash").values()), [b"0\n", b"1\n", b"2\n", b"3\n"])

    def test_damaged_checksums_prove_nothing(self):
        self.quietly("create table t as select 1 k")
        self.write("warehouse/t/.skep-checksums", "<<<<<<< HEAD\n")
        self.assert_keeps("insert overwrite table t select 2", ["t/000000_0.skep.csv"])
        self.quietly("insert overwrite table t select 3")

    def test_dfs_neither_shows_nor_writes_the_checksums(self):
        script = "insert overwrite directory '/a' select 1; dfs -cp /a /b; dfs -ls -C /b; dfs -rm /b/*; dfs -rmdir /b"
        self.assertEqual(self.quietly(script), "/b/000000_0\n")
        self.assertIn("skep's own", self.error("dfs -touchz /a/.skep-checksums"))


class SharedLocationTest(TrashTest):
    ROWS = "_files/data/logs/000000_0.skep.csv"

    def test_another_tables_rows_are_kept(self):
        self.write("new.txt", "9\n")
        for location in ("/data", "/data/logs"):
            table = f"create table t (k int) location '{location}'"
            days = f"""create table t (k int) partitioned by (h int);
                alter table t add partition (h = 1) location '{location}'"""
            for setup, script in (
                (table, "drop table t"),
                (table, "truncate table t"),
                (table, "insert overwrite table t select 2"),
                (table, "load data local inpath 'new.txt' overwrite into table t"),
                (days, "drop table t"),
                (days, "alter table t drop partition (h = 1)"),
                ("", f"insert overwrite directory '{location}' select 2"),
                ("", f"dfs -rm -r {location}"),
            ):
                with self.subTest(script=script, location=location):
                    self.start_afresh("create external table logs (k int) location '/data/logs'")
                    self.quietly(f"insert into logs values (1); {setup}")
                    outcome = self.assert_keeps(script, [self.ROWS], "shared-location")
                    self.assertIn("removes the rows of default.logs too", outcome.stderr)

    def test_create_table_as_refuses_a_folder_that_holds_rows(self):
        self.quietly("create external table logs (k int) location '/data/logs'; insert into logs values (1)")
        before = self.files()
        for location in ("/data", "/data/logs"):
            self.assertIn("holds files", self.error(f"create table t location '{location}' as select 2 k"))
            self.assertEqual(self.files(), before)

    def test_a_tables_own_rows_are_kept_while_another_reads_them(self):
        for reader in (
            "create external table r (k int) location '/data'",
            "create table r (k int) partitioned by (h int); alter table r add partition (h = 1) location '/data/logs'",
        ):
            for script in ("drop table t", "truncate table t"):
                with self.subTest(reader=reader, script=script):
                    self.start_afresh(f"create table t location '/data/logs' as select 1 k; {reader}")
                    self.assertEqual(self.quietly("insert overwrite table t select 2; select k from r"), "2\n")
                    self.assertIn("[shared-location]", self.error(script, "--scratch", "--strict"))
                    self.assert_keeps(script, [self.ROWS], "shared-location")

    def test_another_partitions_rows_are_kept(self):
        for script in (
            "alter table p drop partition (h = 1)",
            "alter table p drop partition (h = 2)",
            "insert overwrite table p partition (h = 2) values (2)",
        ):
            with self.subTest(script):
                self.start_afresh(
                    """create table p (k int) partitioned by (h int);
                    alter table p add partition (h = 1) location '/data/logs' partition (h = 2) location '/data/logs';
                    insert into p partition (h = 1) values (1)"""
                )
                self.assert_keeps(script, [self.ROWS], "shared-location")

    def test_moving_another_tables_rows_warns(self):
        setup = """create database d location '/d'; create table d.p (k int) partitioned by (h int);
            insert into d.p values (1, 1); create external table r (k int) location '/d/p/h=1';
            create table t (k int); create table q like d.p"""
        for script, rows in (
            ("load data inpath '/d/p/h=1' into table t", "select k from t"),
            ("dfs -mv /d/p /x", "create external table x (k int) location '/x'; select k from x"),
            ("alter table q exchange partition (h = 1) with table d.p", "select k from q"),
            ("alter table d.p rename to d.u", "select k from d.u"),
        ):
            with self.subTest(script):
                self.start_afresh(setup)
                for flags in ("--strict",), ("--strict", "--scratch"):
                    self.assertIn("[shared-location]", self.error(script, *flags))
                self.assertIn("this moves rows away from", self.skep("-e", script).stderr)
                self.assertEqual(self.quietly(f"select count(*) from r; {rows}"), "0\n1\n")
                self.assertEqual(self.kept(), {})

    def test_a_move_within_a_table_is_quiet(self):
        self.quietly(
            """create table t location '/t' as select 1 k; dfs -mv /t/000000_0.skep.csv /t/a.skep.csv;
            load data inpath '/t' overwrite into table t"""
        )

    def test_a_table_does_not_own_the_rows_of_one_that_had_its_name(self):
        create = "create external table logs (k int) location '/data/logs'"
        self.quietly(f"{create}; insert into logs values (1); alter table logs rename to old; {create}")
        self.assert_keeps("insert overwrite table logs select 2", [self.ROWS], "shared-location")

    def test_an_update_keeps_the_file_that_was_written_for_another_table(self):
        self.quietly(
            """create external table logs (k int, s string) location '/data/logs'; insert into logs values (1, 'a');
            create table t (k int) location '/data/logs'"""
        )
        self.assert_keeps("update t set k = 2", [self.ROWS], "shared-location")


class DailyJobTest(TrashTest):
    SETUP = f"""create table m (k int); create table p (k int) partitioned by (h int) {TEXT};
        create external table e (k int) partitioned by (h int) {TEXT} location '/e';
        create database d location '/d'; create table d.t (k int) partitioned by (h int);
        create external table viewer (k int) location '/out'; create table loaded (k int)"""
    JOB = """insert overwrite table m select {0}; insert into m values ({0});
        insert overwrite table p partition (h) values ({0}, 1), ({0}, 2); insert into p values ({0}, 2);
        insert overwrite table e partition (h = 1) values ({0}); insert overwrite table d.t values ({0}, 1);
        insert overwrite directory '/out' select {0};
        insert overwrite directory '/stage' select {0}; load data inpath '/stage' overwrite into table loaded;
        load data local inpath 'in.txt' overwrite into table p partition (h = 3);
        dfs -put -f in.txt /put; dfs -rm -r -f /export; export table m to '/export';
        drop table if exists i; import table i from '/export';
        drop table if exists x; create external table x (k int) location '/x'; insert overwrite table x select {0};
        create temporary table y location '/y' as select {0} k"""

    def run_days(self):
        for day in range(2):
            self.write("in.txt", f"{day}\n")
            self.quietly(self.JOB.format(day))

    def test_it_keeps_nothing_and_warns_of_nothing(self):
        self.quietly(self.SETUP)
        self.run_days()
        self.warehouse.rename(self.folder / "old")
        shutil.copytree(self.folder / "old", self.warehouse, copy_function=shutil.copyfile)
        self.run_days()
        self.assertEqual(list(self.files("warehouse/_skep")), ["checksums", "version"])

    def test_rows_stay_a_tables_own_through_its_changes(self):
        self.quietly(self.SETUP)
        self.run_days()
        self.quietly(
            f"""alter table m rename to m2; insert overwrite table m2 select 5;
            alter table e rename to e2; insert overwrite table e2 values (5, 1);
            alter table e2 partition (h = 1) rename to partition (h = 7); insert overwrite table e2 values (6, 7);
            alter table e2 set tblproperties ('EXTERNAL' = 'FALSE'); drop table e2;
            alter table d.t rename to d.u; insert overwrite table d.u values (5, 1);
            alter table d.u partition (h = 1) rename to partition (h = 2); insert overwrite table d.u values (6, 2);
            create table home like d.u; alter table home exchange partition (h = 2) with table d.u; drop table home;
            create external table away (k int) partitioned by (h int) {TEXT} location '/away';
            alter table away exchange partition (h = 1) with table p; insert overwrite table away values (5, 1);
            alter table p set tblproperties ('EXTERNAL' = 'TRUE'); alter table p drop partition (h = 2);
            alter table p add partition (h = 2); insert overwrite table p values (5, 2); drop database d cascade"""
        )

    def test_tables_trade_names_and_no_checksum_is_rewritten(self):
        self.quietly("create table t as select 1 k")
        for day in range(3):
            self.quietly(f"create table fresh as select {day} k")
            checksums = self.read("warehouse/fresh/.skep-checksums")
            self.quietly("alter table t rename to old; alter table fresh rename to t; drop table old")
            self.assertEqual(self.read("warehouse/t/.skep-checksums"), checksums)
        self.quietly("update t set k = 7; drop table t")


class MigrationTest(TrashTest):
    """On a warehouse that is older than checksums."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/fixtures/warehouse-1/warehouse", self.warehouse)

    def test_its_tables_and_directories_are_overwritten_quietly(self):
        self.write("warehouse/_files/out/000000_0", "1\n")
        job = """alter table shop.customers rename to shop.buyers; insert overwrite table shop.buyers select 3, 'c';
            alter table shop.buyers rename to shop.customers; insert overwrite table kept values (5, 1);
            insert overwrite table logs values (5, 'a', 1), (6, 'b', 2); insert overwrite directory '/out' select 2"""
        self.write("warehouse/shop.db/customers/000000_0.skep.csv", "id,name\n9,mine\n")
        self.quietly(job)
        presumed = self.files("warehouse/_skep/presumed")
        self.quietly(job)
        self.assertEqual(self.files("warehouse/_skep/presumed"), presumed)
        kept = self.kept("presumed")
        self.assertEqual(len(kept), 5)
        self.assertEqual(kept["shop.db/buyers/000000_0.skep.csv"], b"id,name\n9,mine\n")
        self.assertEqual(kept["_files/data/logs/h=1/000000_0"], b"1\tplain\n")

    def test_other_files_are_kept(self):
        paths = ["shop.db/customers/000000_0", "shop.db/customers/mine.txt"]
        for path in paths:
            self.write(f"warehouse/{path}", "9\n")
        self.assert_keeps("drop table shop.customers", paths)

    def test_files_that_were_there_before_their_table_are_kept(self):
        self.write("warehouse/notes/_table.txt", "table external\ncolumn k int\nrow-format delimited\nend\n")
        self.write("warehouse/notes/_guest.txt", "The files here were there before the table.\n")
        self.write("warehouse/notes/000000_0", "9\n")
        self.assert_keeps("insert overwrite table notes select 1", ["notes/000000_0"])

    def test_it_is_done_once(self):
        self.quietly("create table t (k int)")
        self.write("warehouse/t/000000_0.skep.csv", "k\n1\n")
        self.assert_keeps("drop table t", ["t/000000_0.skep.csv"])
