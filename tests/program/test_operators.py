"""The executor's operators against their definitions, on seeded random rows and in several ways of running."""

import functools
import itertools
import operator
import random
import statistics

from harness import SkepTest

WAYS_TO_RUN = [
    ["--threads", "1"],
    ["--threads", "1", "--batch-size", "3", "--no-rewrites"],
    ["--threads", "4", "--batch-size", "5", "--morsel-size", "64"],
    ["--threads", "3", "--batch-size", "200", "--morsel-size", "1000"],
    ["--threads", "1", "--batch-size", "7", "--morsel-size", "200", "--spill-size", "3000"],
    ["--threads", "3", "--batch-size", "20", "--morsel-size", "300", "--spill-size", "20K"],
]


def shown(value):
    if isinstance(value, bool):
        return str(value).lower()
    return "NULL" if value is None else str(value)


def ordered(rows, *keys):
    """A stable sort by (position, is_descending, nulls_first)."""
    for position, is_descending, nulls_first in reversed(keys):
        nulls = [row for row in rows if row[position] is None]
        others = sorted(
            (row for row in rows if row[position] is not None), key=lambda row: row[position], reverse=is_descending
        )
        rows = nulls + others if nulls_first else others + nulls
    return rows


def known(*values):
    return None not in values


def total(values):
    values = [value for value in values if value is not None]
    return functools.reduce(lambda a, b: a + b, values) if values else None


class OperatorTest(SkepTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(self.id())
        self.cases = []

    def sometimes_null(self, value):
        return None if self.random.random() < 0.1 else value

    def table(self, name, columns, count, *makers):
        """The first column, `id`, numbers the rows. The others are NULL now and then."""
        rows = [(number, *(self.sometimes_null(make()) for make in makers)) for number in range(count)]
        self.write(f"{name}/rows", "".join("\t".join(map(shown, row)) + "\n" for row in rows))
        self.sql(f"""create table {name} (id int, {columns})
                row format delimited fields terminated by '\\t' null defined as 'NULL';
                load data local inpath '{name}/rows' into table {name}""")
        return rows

    def below(self, limit):
        return lambda: self.random.randrange(limit)

    def expect(self, query, rows, in_order=False):
        lines = ["\t".join(map(shown, row)) for row in rows]
        self.cases.append((query, lines if in_order else sorted(lines), in_order))

    def check(self):
        script = "".join(f"{query}; select '----';\n" for query, _, _ in self.cases)
        for flags in WAYS_TO_RUN:
            results = self.sql(script, *flags).split("----\n")[:-1]
            for (query, expected, in_order), result in zip(self.cases, results, strict=True):
                lines = result.splitlines()
                self.assertTrue((lines if in_order else sorted(lines)) == expected, f"{query} with {flags}")


class JoinTest(OperatorTest):
    CONDITIONS = {
        "l.k = r.k": lambda a, b: known(a[1]) and a[1] == b[1],
        "l.k <=> r.k": lambda a, b: a[1] == b[1],
        "l.id = r.id + 20": lambda a, b: a[0] == b[0] + 20,
        "l.k = r.k and l.v < r.v": lambda a, b: known(a[1], a[2], b[2]) and a[1] == b[1] and a[2] < b[2],
        "l.v >= r.v": lambda a, b: known(a[2], b[2]) and a[2] >= b[2],
        "l.v > r.k and l.v <= r.v": lambda a, b: known(a[2], b[1], b[2]) and b[1] < a[2] <= b[2],
        "r.v < l.v and r.v >= l.k and l.id > r.k": lambda a, b: known(*a, *b) and a[1] <= b[2] < a[2] and a[0] > b[1],
        "l.k + r.k = 7": lambda a, b: known(a[1], b[1]) and a[1] + b[1] == 7,
        "l.v between r.k and r.v": lambda a, b: known(a[2], *b) and b[1] <= a[2] <= b[2],
        "r.v between l.k - 0.5 and l.v": lambda a, b: known(b[2], *a) and a[1] <= b[2] <= a[2],
        "l.k < r.v and r.k < l.v": lambda a, b: known(*a, *b) and a[1] < b[2] and b[1] < a[2],
        "l.k = r.k and r.v between l.v - 3 and l.v": lambda a, b: (
            known(*a, *b) and a[1] == b[1] and 0 <= a[2] - b[2] <= 3
        ),
        "l.k = r.k and l.v - r.v < 4 and l.v >= r.v": lambda a, b: (
            known(*a, *b) and a[1] == b[1] and 0 <= a[2] - b[2] < 4
        ),
        "abs(r.v - l.v) <= 1": lambda a, b: known(a[2], b[2]) and abs(a[2] - b[2]) <= 1,
        "l.k = r.k and l.id div 9 <> r.v div 9": lambda a, b: (
            known(a[1], b[2]) and a[1] == b[1] and a[0] // 9 != b[2] // 9
        ),
        "l.k = r.k and l.id >= r.id and (r.v is null or l.v < r.v)": lambda a, b: (
            known(a[1]) and a[1] == b[1] and a[0] >= b[0] and (b[2] is None or (known(a[2]) and a[2] < b[2]))
        ),
        "(l.k = r.k or l.v = r.v)": lambda a, b: any(known(a[i]) and a[i] == b[i] for i in (1, 2)),
        "(l.k = r.k or r.v is null or l.id = 3)": lambda a, b: (
            (known(a[1]) and a[1] == b[1]) or b[2] is None or a[0] == 3
        ),
        "l.k in (r.k, r.v, 4)": lambda a, b: known(a[1]) and a[1] in (b[1], b[2], 4),
        "(l.k = r.k or (l.k is null and r.k is null))": lambda a, b: a[1] == b[1],
        "if(l.k is null, r.k is null, l.k = r.k) and not l.v <> r.v": lambda a, b: known(a[2]) and a[1:] == b[1:],
        "coalesce(l.k = r.k, l.k is null)": lambda a, b: a[1] is None or a[1] == b[1],
        "not (l.v <= r.v or l.k > 5)": lambda a, b: known(*a, b[2]) and a[2] > b[2] and a[1] <= 5,
    }

    def test_every_kind_of_join_gives_what_nested_loops_do(self):
        left = self.table("l", "k int, v int", 60, self.below(12), self.below(30))
        right = self.table("r", "k int, v int", 170, self.below(10), self.below(30))
        for condition, holds in self.CONDITIONS.items():
            pairs = [(a[0], b[0]) for a in left for b in right if holds(a, b)]
            paired_left, paired_right = {a for a, _ in pairs}, {b for _, b in pairs}
            lone_left = [(a[0], None) for a in left if a[0] not in paired_left]
            lone_right = [(None, b[0]) for b in right if b[0] not in paired_right]
            for kind, lone in (
                ("inner", []),
                ("left", lone_left),
                ("right", lone_right),
                ("full", lone_left + lone_right),
            ):
                self.expect(f"select l.id, r.id from l {kind} join r on {condition}", pairs + lone)
            partner = f"exists (select 1 from r where {condition})"
            self.expect(f"select id from l where {partner}", [(a,) for a in paired_left])
            self.expect(f"select id from l where not {partner}", [(a,) for a, _ in lone_left])
        self.check()

    def test_indexes_keep_the_order_of_nested_loops(self):
        self.table("l", "k int, v int", 40, self.below(3), self.below(30))
        self.table("r", "k int, v int", 100, self.below(3), self.below(30))
        script = "".join(f"select l.id, r.id from l full join r on {condition};" for condition in self.CONDITIONS)
        self.assertTrue(self.sql(script, "--batch-size", "9999") == self.sql(script, "--batch-size", "16"))

    def test_large_inputs_take_candidates_in_the_order_of_the_index(self):
        left = self.table("l", "k int, v int", 60, self.below(3), self.below(9000))
        right = self.table("r", "k int, v int", 20_000, self.below(3), self.below(9000))
        for condition, holds in {
            "r.v between l.v and l.v + 70": lambda a, b: 0 <= b[2] - a[2] <= 70,
            "l.k = r.k and r.v > l.v and r.v - l.v < 9": lambda a, b: (
                known(a[1]) and a[1] == b[1] and 0 < b[2] - a[2] < 9
            ),
        }.items():
            partners = [(a[0], [b[0] for b in right if known(a[2], b[2]) and holds(a, b)]) for a in left]
            expected = [(number, len(ids), total(ids)) for number, ids in partners]
            query = f"select l.id, count(r.id), sum(r.id) from l left join r on {condition} group by l.id"
            self.expect(query, expected)
            exists = f"exists (select 1 from r where {condition})"
            self.expect(f"select id from l where {exists}", [(number,) for number, ids in partners if ids])
        self.check()

    def test_differences_of_dates_and_those_that_wrap(self):
        ends = [-(2**31), 1 - 2**31, 2**31 - 1, 2**31 - 2, -1, 0, 1, 5]
        rows = self.table("t", "n int, day int", 150, lambda: self.random.choice(ends), self.below(60))
        date = "date_add('2021-01-01', day)"
        self.sql(f"create view v as select *, {date} d, string({date}) s from t")
        for condition, position, holds in (
            ("a.n - b.n between 0 and 3", 1, lambda gap: 0 <= gap % 2**32 <= 3),
            ("abs(a.n - b.n) < 2", 1, lambda gap: gap % 2**32 in (0, 1, 2**31, 2**32 - 1)),
            ("datediff(a.d, b.s) between 1 and 7", 2, lambda gap: 1 <= gap <= 7),
            ("datediff(b.s, timestamp(a.d)) = 2", 2, lambda gap: gap == -2),
            ("b.s between date_sub(a.s, 6) and a.s", 2, lambda gap: 0 <= gap <= 6),
        ):
            present = [row for row in rows if known(row[position])]
            pairs = [(a[0], b[0]) for a in present for b in present if holds(a[position] - b[position])]
            self.expect(f"select a.id, b.id from v a join v b on {condition}", pairs)
        self.check()

    def test_bounds_order_doubles_as_the_operators_do(self):
        values = ["NaN", "-0.0", "0.0", "Infinity", "-Infinity", "1.5"]
        self.table("t", "x double", 60, lambda: self.random.choice(values))
        script = "".join(f"select a.id, b.id from t a join t b on a.x {op} -b.x;" for op in ("<", "<=", ">", ">="))
        self.assertTrue(self.sql(script) == self.sql(script, "--batch-size", "16"))

    def test_all_and_any_are_null_where_a_null_leaves_them_open(self):
        left = self.table("l", "k int, v int", 50, self.below(30), self.below(4))
        right = self.table("r", "k int, v int", 70, self.below(25), self.below(4))
        for sign, holds in {"<": operator.lt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}.items():
            for word, decisive in ("any", True), ("all", False):
                expected = []
                for a in left:
                    members = [b[2] for b in right if known(a[1]) and a[1] == b[1]]
                    truths = [holds(a[2], member) if known(a[2], member) else None for member in members]
                    otherwise = None if None in truths else not decisive
                    expected.append((a[0], decisive if decisive in truths else otherwise))
                self.expect(f"select id, v {sign} {word} (select r.v from r where r.k = l.k) from l", expected)
        self.check()

    def test_keys_that_lie_close_together_or_far_apart(self):
        left = self.table("l", "k bigint", 200, lambda: self.random.choice([-(2**63), 2**63 - 1, *range(-5, 60)]))
        right = self.table("r", "k int", 50, self.below(1))
        for key, value in ("r.id", lambda n: n), ("r.id div 3", lambda n: n // 3), ("r.id * 50", lambda n: n * 50):
            pairs = [(a[0], b[0]) for a in left for b in right if a[1] == value(b[0])]
            self.expect(f"select l.id, r.id from l join r on l.k = {key}", pairs)
        self.check()

    def test_a_small_left_input_is_built_and_still_keeps_its_lone_rows(self):
        left = self.table("l", "k int", 40, self.below(30_000))
        right = self.table("r", "k int", 15_000, self.below(30_000))
        keys = [row[1] for row in right if known(row[1])]
        counts = [(a[0], keys.count(a[1])) for a in left]
        self.expect("select l.id, count(r.id) from l left join r on l.k = r.k group by l.id", counts)
        self.expect("select l.id, count(r.id) from r right join l on l.k = r.k group by l.id", counts)
        remainders = {key % 1000 * 2 for key in keys}
        for test, wanted in ("exists", True), ("not exists", False):
            kept = [a[:1] for a in left if (known(a[1]) and a[1] % 9 in remainders) == wanted]
            self.expect(f"select id from l where {test} (select 1 from r where r.k % 1000 * 2 = l.k % 9)", kept)
        self.check()

    def test_in_is_null_where_a_null_leaves_it_open(self):
        left = self.table("l", "k int, v int", 80, self.below(25), self.below(6))
        right = self.table("r", "k int, v int", 60, self.below(20), self.below(6))

        def is_in(value, members):
            if known(value) and value in members:
                return True
            return None if members and not known(value, *members) else False

        answers = [(a[0], is_in(a[2], [b[2] for b in right if known(a[1]) and a[1] == b[1]])) for a in left]
        self.expect("select id, v in (select r.v from r where r.k = l.k) from l", answers)
        self.expect(
            "select id, k in (select k from r) from l", [(a[0], is_in(a[1], [b[1] for b in right])) for a in left]
        )
        self.check()


class SortTest(OperatorTest):
    def text(self):
        return self.random.choice(["a", "shared prefix of ", "é"]) + "".join(
            self.random.choices("ab", k=self.random.randrange(9))
        )

    def test_sorts_are_stable_on_every_layout_and_direction(self):
        makers = (
            lambda: self.random.randrange(-3, 3),
            lambda: self.random.randrange(-(2**63), 2**63),
            lambda: self.random.randrange(-40, 40) / 8,
            lambda: self.random.randrange(-5, 5) * 10**30 + self.random.randrange(3),
            self.text,
        )
        rows = self.table("t", "c1 int, c2 bigint, c3 double, c4 decimal(38,0), c5 string", 700, *makers)
        for _ in range(30):
            positions = self.random.sample(range(1, 6), self.random.randint(1, 3))
            keys = [(position, self.random.random() < 0.5, self.random.random() < 0.5) for position in positions]
            clause = ", ".join(
                f"c{p} {'desc' if down else 'asc'} nulls {'first' if first else 'last'}" for p, down, first in keys
            )
            ids = [row[:1] for row in ordered(rows, *keys)]
            limit = self.random.randint(1, 150)
            self.expect(f"select id from t order by {clause}", ids, in_order=True)
            self.expect(f"select id from t order by {clause} limit {limit}", ids[:limit], in_order=True)
        by_two = [row[:1] for row in ordered(rows, (1, False, True), (5, False, True), (3, True, False))]
        self.expect("select id from t order by struct(c1, c5), c3 desc", by_two, in_order=True)
        self.check()


class WindowTest(OperatorTest):
    BOUNDS = {
        "unbounded preceding": -(10**9),
        "45 preceding": -45,
        "2 preceding": -2,
        "current row": 0,
        "1 following": 1,
        "40 following": 40,
        "unbounded following": 10**9,
    }

    def partitions(self, rows, is_descending):
        rows = ordered(rows, (1, False, True), (2, is_descending, not is_descending))
        return [list(group) for _, group in itertools.groupby(rows, key=lambda row: row[1])]

    def test_frames_hold_the_rows_of_their_definition(self):
        rows = self.table("t", "p int, o int, v int", 200, self.below(2), self.below(70), self.below(20))
        frames = list(itertools.combinations_with_replacement(self.BOUNDS.items(), 2))[1:-1]
        for ((first, low), (last, high)), unit in itertools.product(frames, ["rows", "range"]):
            is_descending = self.random.random() < 0.5
            expected = []
            for partition in self.partitions(rows, is_descending):
                # NULL is far below every number, but still within reach of an unbounded frame.
                keys = [(-1 if is_descending else 1) * (row[2] if known(row[2]) else -(10**6)) for row in partition]
                places = keys if unit == "range" else range(len(partition))
                for row, here in zip(partition, places, strict=True):
                    reach = [low, high]
                    if unit == "range" and not known(row[2]):
                        reach = [bound if abs(bound) == 10**9 else 0 for bound in reach]
                    if unit == "range":  # Hive leaves out the nearer edge: see range_edges.slt
                        reach[0] += low > 0
                        reach[1] -= high < 0 and (known(row[2]) or not is_descending)
                    values = [
                        other[3]
                        for other, there in zip(partition, places, strict=True)
                        if reach[0] <= there - here <= reach[1]
                    ]
                    present = [value for value in values if known(value)]
                    latest = present
                    is_past_the_end = unit == "rows" and low < high and len(partition) - here <= high < 10**9
                    if is_past_the_end and values and not present:
                        # The last value outlasts the frame: see sliding_frames.slt
                        latest = [other[3] for other in partition[low - high :] if known(other[3])]
                    ends = (values or [None])[0], (latest or [None])[-1]
                    expected.append(
                        (row[0], total(values) or 0, min(present, default=None), *ends, str(present).replace(" ", ""))
                    )
            window = f"partition by p order by o {'desc' if is_descending else ''} {unit} between {first} and {last}"
            functions = "sum(v)", "min(v)", "first_value(v)", "last_value(v, true)", "collect_list(v)"
            added, *others = (f"{function} over w" for function in functions)
            calls = ", ".join([f"coalesce({added}, 0)", *others])  # sliding_frames.slt has the sums of only NULLs
            self.expect(f"select id, {calls} from t window w as ({window})", expected)
        self.check()

    def test_distinct_values_and_percentiles_of_frames(self):
        rows = self.table("t", "p int, o int, v int", 260, self.below(1), self.below(70), self.below(60))
        frames = list(itertools.combinations_with_replacement(self.BOUNDS.items(), 2))[1:-1]
        for (first, low), (last, high) in frames:
            expected = []
            for partition in self.partitions(rows, False):
                for here, row in enumerate(partition):
                    frame = partition[max(here + low, 0) : max(here + high + 1, 0)]
                    values = [other[3] for other in frame if known(other[3])]
                    median = float(statistics.median(values)) if values else None
                    latest = max(((other[3], other[0]) for other in frame if known(other[3])), default=[None] * 2)
                    expected.append((row[0], len(set(values)), total(set(values)), median, latest[1]))
            window = f"partition by p order by o rows between {first} and {last}"
            self.expect(
                f"""select id, n, s, median, latest.col2 from (
                    select id, count(distinct v) over w n, sum(distinct v) over w s, percentile(v, 0.5) over w median,
                        max(if(v is null, null, struct(v, id, space(v)))) over w latest
                    from t window w as ({window})) x""",
                expected,
            )
        self.check()

    def test_an_estimate_over_a_frame_is_that_of_its_rows(self):
        self.table("t", "v double", 300, self.random.random)
        for frame, reach in ("unbounded", 300), ("150", 150):
            window = f"over (order by id rows between {frame} preceding and current row)"
            self.assertEqual(
                self.sql(f"select id, percentile_approx(v, 0.3, 110) {window} from t"),
                self.sql(f"""select a, percentile_approx(v, 0.3, 110) from (
                    select a.id a, b.id b, b.v from t a join t b on b.id between a.id - {reach} and a.id order by a, b
                    limit 100000) x group by a"""),
            )

    def test_a_filter_on_a_rank_keeps_the_best_of_each_partition(self):
        rows = self.table("t", "p int, o int", 3000, self.below(7), self.below(150))
        ranks = {
            "row_number": lambda keys, place: place + 1,
            "rank": lambda keys, place: keys.index(keys[place]) + 1,
            "dense_rank": lambda keys, place: len(set(keys[: place + 1])),
        }
        for (function, rank), is_descending in itertools.product(ranks.items(), [False, True]):
            ranked = []
            for partition in self.partitions(rows, is_descending):
                keys = [row[2] for row in partition]
                ranked += [(row[0], rank(keys, place)) for place, row in enumerate(partition)]
            window = f"{function}() over (partition by p order by o {'desc' if is_descending else ''})"
            for condition, most in ("n <= 4", 4), ("n < 3", 2), ("n = 1", 1):
                kept = [row for row in ranked if row[1] <= most]
                self.expect(f"select * from (select id, {window} as n from t) r where {condition}", kept)
        self.check()


class AggregateTest(OperatorTest):
    def test_groups_see_their_rows_in_input_order(self):
        rows = self.table("t", "k int, s string, x double", 2000, self.below(40), self.below(5), self.random.random)
        for keys, width in ("k", 1), ("k, s", 2):
            groups = {}
            for row in ordered(rows, *((position, False, True) for position in range(1, width + 1))):
                groups.setdefault(row[1 : width + 1], []).append(row)
            expected = [
                (
                    *key,
                    total(row[3] for row in group),
                    len({row[2] for row in group} - {None}),
                    str([row[0] for row in group]).replace(" ", ""),
                )
                for key, group in groups.items()
            ]
            self.expect(
                f"select {keys}, sum(x), count(distinct s), collect_list(id) from t group by {keys}",
                expected,
                in_order=True,
            )
        self.expect("select sum(x) from t", [(total(row[3] for row in rows),)])
        self.check()

    def test_the_greatest_struct_takes_the_room_of_one(self):
        self.table("t", "k int", 300, self.below(10))
        query = "select max(struct(a.id * 300 + b.id, space(500))).col1 from t a, t b"
        self.assertEqual(self.sql(query, "--threads", "1", "--memory-limit", "12M"), "89999\n")


class ExpressionTest(OperatorTest):
    def test_a_long_case_does_not_keep_each_condition(self):
        self.table("t", "k int", 2000, self.below(10))
        whens = " ".join(f"when id + {n} = 3000 then {n}" for n in range(2000))
        self.assertEqual(self.sql(f"select sum(case {whens} end) from t", "--memory-limit", "24M"), "1498500\n")

    def test_constant_maps_and_arrays_answer_as_others_do(self):
        rows = self.table("t", "k int", 100, self.below(10))
        values = {1: "a", 7: "c", 3: None}
        expected = [(row[0], values.get(row[1]), row[1] in (2, 9)) for row in rows]
        lookups = "map(1, 'a', 7, 'b', 3, null, 7, 'c')[k], array_contains(array(2, null, 9, 2), k)"
        self.expect(f"select id, {lookups} from t", expected)
        self.check()


class ThreadTest(OperatorTest):
    def test_rows_and_their_order_do_not_depend_on_the_threads(self):
        self.table("t", "k int, x double", 30_000, self.below(10**6), self.random.random)
        script = """
            select k, sum(x) from t group by k;
            select a.id, b.id from t a full join t b on a.k = b.id;
            select id, rand(7) from t where k % 50 = 0;
            select id, n from t lateral view explode(array(1, k)) e as n where id % 9 = 0;
            select id from t where x < 0.1 union all select k from t where x > 0.9;
            select count(*), sum(a.x * b.x) from t a, t b where a.id < 3000 and b.id < 400;
            select id from t limit 20000, 10;
        """
        outputs = {self.sql(script, "--threads", threads, "--morsel-size", "10000") for threads in ("1", "2", "7")}
        self.assertEqual(len(outputs), 1)

    def test_a_limit_stops_before_a_later_row_can_fail(self):
        self.table("t", "k int", 5000, self.below(10))
        for flags in WAYS_TO_RUN:
            self.assertEqual(self.sql("select id, assert_true(id < 4000) from t limit 1", *flags), "0\tNULL\n")
            self.error("select id, assert_true(id < 4000) from t", *flags)
