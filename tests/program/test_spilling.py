"""Operators that outgrow the memory limit use the disk, and give the same rows in the same order."""

import os
import random
import resource
import signal

from harness import SkepTest

ORDER = "order by k, id"
WINDOWS = [
    "row_number() over (), sum(x) over (), max(s) over (), last_value(k, true) over ()",
    f"rank() over (order by k), dense_rank() over (order by k), lag(s, 9) over ({ORDER}), lead(a, 4) over ({ORDER})",
    "dense_rank() over (order by k desc), lag(id, 5) over (order by k desc), sum(x) over (order by k desc)",
    "ntile(7) over (partition by g order by k), cume_dist() over (partition by g order by k), "
    "percent_rank() over (partition by g order by k)",
    f"stddev(x) over ({ORDER}), avg(d) over ({ORDER} rows between 3 preceding and 2 following)",
    f"min(s) over ({ORDER} rows between unbounded preceding and 4 preceding), "
    f"count(distinct g) over ({ORDER} rows between 2 following and 6 following)",
    "sum(id) over (order by k range between 20 preceding and 3 following), "
    "max(a) over (order by k range between unbounded preceding and 7 preceding)",
    "first_value(k) over (order by id), first_value(if(id > 300, k, null), true) over (order by id), "
    "last_value(if(id % 190 = 9, s, null), true) over (order by id)",
    "sum(x) over (order by id rows 50 preceding), percentile(k, 0.5) over (partition by g)",
    "sum(x) over (order by k range 9 preceding), avg(x) over (order by k range between 9 preceding and 2 preceding), "
    "avg(x) over (order by k range between unbounded preceding and 2 preceding), "
    "count(*) over (order by s range 1 preceding)",
    "first_value(if(id = 595, s, null), true) over (order by id rows between current row and 9 following), "
    "sum(if(id % 40 = 7, x, null)) over (order by id rows between 2 following and 5 following), "
    "sum(x) over (order by k nulls last range 2 preceding)",
    "sum(k) over (order by id rows between 1 following and unbounded following)",
]
QUERIES = [
    "select * from v order by s desc, k",
    "select id, m, u from v order by a, g",
    "select distinct k, g from v",
    "select k, count(*), sum(x), max(s), collect_list(id), percentile(id, 0.5) from v group by k",
    "select k, g, count(*), grouping__id from v group by k, g with cube",
    "select count(distinct s), sum(distinct x), collect_list(distinct k) from v",
    "select k % 40, count(distinct s), sum(distinct x), count(if(x > 0.5, 1, null)) from v group by k % 40",
    *(f"select a.id, b.id, b.a from v a {kind} join v b on a.k = b.id and a.x < b.x"
      for kind in ("inner", "left", "right", "full")),
    "select a.id, b.id from v a full join v b on a.g = b.g and b.k between a.k - 2 and a.k",
    "select a.id, b.id from v a left join v b on a.g = b.g and (a.k = b.k or a.id between b.k and b.id - 590)",
    "select a.id, b.id from v a join v b on a.k = b.k or (a.k is null and b.k is null)",
    "select id from v a where not exists (select 1 from v b where a.k = b.k and a.g <> b.g)",
    "select a.id, b.a from v a join v b on a.k = b.id where b.g = 1 and b.k between 9 and 300",
    "with w as (select k, max(a) a from v group by k) select * from w union all select * from w where k < 50",
    "select a.id, b.s from v a full join v b on a.k <=> b.k and a.g = b.g",
    "select id from v where k in (select k + 90 from v) and id not in (select id * 2 from v)",
    "select id, id in (select k from v), k in (select b.id from v b where b.g = a.g) from v a",
    "select id, (select b.s from v b where b.id = a.k) from v a",
    *(f"select id, {calls} from v" for calls in WINDOWS),
]
PAIRS = "(select a.id * 600 + b.id as n, a.s from t a, t b) pairs"


class SpillTest(SkepTest):
    def setUp(self):
        super().setUp()
        rng = random.Random(19)
        rows = (
            f"{n},{rng.choice(['', *[rng.randrange(400)] * 20])},{min(rng.randrange(6), 2)},{rng.random()},"
            f"{'w' * rng.choice([1, 1, 1, 300 * (n % 50 == 0)])}{rng.randrange(500)}x\n"
            for n in range(600)
        )
        self.write("warehouse/t.csv", "id,k,g,x,s\n" + "".join(rows))
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        self.env["TMPDIR"] = str(self.temporary)

    def test_rows_and_their_order_are_those_of_a_run_in_memory(self):
        script = """create view v as select id, k, g, double(x) x, s, cast(x as decimal(30, 9)) d, array(k, g) a,
            map(s, named_struct('k', k, 'l', array(s, null))) m, create_union(int(g % 2), k, s) u from t;"""
        self.sql(script)
        script = "".join(f"{query}; select '----';" for query in QUERIES)
        sizes = "--batch-size", "16", "--morsel-size", "500"
        expected = self.sql(script, *sizes).split("----")
        for threads, size in ("1", "1"), ("3", "6K"), ("2", "25K"):
            got = self.sql(script, *sizes, "--threads", threads, "--spill-size", size).split("----")
            for query, ours, theirs in zip(QUERIES, got, expected, strict=False):
                self.assertTrue(ours == theirs, f"{query} on {threads} threads, past {size}")

    def test_many_groups_keep_their_order(self):
        query = "select a.id, b.id, count(*) from t a, t b where b.id < 40 group by a.id, b.id"
        self.assertTrue(self.sql(query) == self.sql(query, "--spill-size", "400K"))

    def test_each_operator_finishes_under_a_limit_that_its_rows_exceed(self):
        for query, answer in (
            (f"select count(s), max(n) from (select n, s from {PAIRS} order by s, n limit 999999) x", "360000 359999"),
            (f"select count(*), max(c) from (select n, s, count(*) c from {PAIRS} group by n, s) x", "360000 1"),
            (f"select count(distinct n, s) from {PAIRS}", "360000"),
            (f"select max(r) from (select row_number() over (order by s, n) r from {PAIRS}) x", "360000"),
            (f"select count(y.s) from (select * from {PAIRS}) x left join (select * from {PAIRS}) y on x.n = y.n + 1",
             "359999"),
        ):
            with self.subTest(query):
                self.assertEqual(self.sql(query, "--threads", "2", "--memory-limit", "18M").split(), answer.split())

    def test_what_cannot_spill_is_named(self):
        query = f"select size(collect_list(s)) from {PAIRS}"
        self.assertIn("out of memory in the aggregation", self.error(query, "--memory-limit", "12M"))

    def test_a_folder_that_is_missing_or_full_is_named(self):
        query, flags = "select * from t order by s", ("--spill-size", "1K", "--morsel-size", "500")
        message = self.error(query, *flags, env={"TMPDIR": str(self.folder / "none")})
        self.assertIn(f"cannot make a temporary file in {self.folder}/none", message)

        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        message = self.error(query, *flags, preexec_fn=fill_the_disk)
        self.assertIn(f"cannot write a temporary file in {self.temporary}", message)

    def test_the_file_is_private_and_outlives_no_crash(self):
        process = self.start("--spill-size", "100K", "-e", f"select * from {PAIRS} order by s")
        process.stdout.read(1)  # it is now giving rows, and waits for them to be taken
        links = [f"/proc/{process.pid}/fd/{name}" for name in os.listdir(f"/proc/{process.pid}/fd")]
        modes = [os.stat(link).st_mode & 0o777 for link in links if str(self.temporary) in os.readlink(link)]
        self.assertEqual(modes, [0o600])
        process.kill()
        process.wait()
        self.assertEqual(list(self.temporary.iterdir()), [])
