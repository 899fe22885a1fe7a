"""Seeded probes: expressions over the rows or over constants, and the queries that hold them."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from grammar import CHOICES, CHOSEN_KINDS, CLASSES, COLUMNS, FORMS, LITERALS, WORDS

HOLE = re.compile(r"<(\w+)>")
OF_ROWS = "select id,\n{0}\nfrom t"
OF_CONSTANTS = "select 0,\n{0}"
OF_GROUPS = "select g,\n{0}\nfrom t group by g"
OF_NO_ROWS = "select count(*),\n{0}\nfrom t where id < 0"
OF_UNION = "select id,\n{0}\nfrom t union all select id + 100 as id,\n{1}\nfrom t"
FRAMES = ["", "rows between 1 preceding and current row", "rows between 2 preceding and 1 following",
          "rows between current row and unbounded following"]
DIRECTIONS = ["", "", "desc", "desc", "asc nulls last", "desc nulls first"]
ILL_TYPED = 0.03  # how often a hole takes any scalar, or a bare NULL


@dataclass(frozen=True)
class Probe:
    """One column of a query. Probes of one shape are asked together; the shape's own first column tells rows apart."""

    shape: str
    parts: tuple[str, ...]  # what stands for {0}, {1} and so on
    inner: tuple["Probe", ...] = field(default=(), compare=False)  # its arguments, to find the least that differs

    def with_parts(self) -> Iterator["Probe"]:
        yield self
        for argument in self.inner:
            yield from argument.with_parts()

    def is_set_operation(self) -> bool:
        """Such a probe's rows would depend on the columns beside it, and only Calcite can plan it."""
        return bool(re.search(" (union|intersect|except) select ", self.shape))

    def __str__(self) -> str:
        return " ".join(self.shape.format(*self.parts).split("\n"))


def query(probes: list[Probe]) -> str:
    """Probes of one shape as a query, with each on a line of its own."""
    lists = zip(*(probe.parts for probe in probes), strict=True)
    return probes[0].shape.format(*(",\n".join(f"{sql} as c{i}" for i, sql in enumerate(each)) for each in lists))


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def member(self, kind: str) -> str:
        while kind in CLASSES:
            kind = self.random.choice(CLASSES[kind])
        return kind

    def expression(self, kind: str, depth: int, shape: str = OF_ROWS) -> Probe:
        kind = self.member(kind)
        if kind in WORDS:
            return Probe(shape, (self.random.choice(WORDS[kind]),))
        if kind not in FORMS or (depth <= 0 and kind in LITERALS):
            is_column = shape != OF_CONSTANTS and kind in COLUMNS and self.random.random() < 0.65
            return Probe(shape, (self.random.choice((COLUMNS if is_column else LITERALS)[kind]),))
        is_choice = kind in CHOSEN_KINDS and self.random.random() < 0.15
        inner: list[Probe] = []

        def fill(hole: re.Match[str]) -> str:
            wanted = kind if hole[1] == "same" else hole[1]
            if wanted in CHOSEN_KINDS + list(CLASSES) and self.random.random() < ILL_TYPED:
                if self.random.random() < 0.25:
                    return "null"
                wanted = "scalar"
            argument = self.expression(wanted, depth - self.random.choice([1, 2]), shape)
            if wanted not in WORDS:
                inner.append(argument)
            return argument.parts[0]

        sql = HOLE.sub(fill, self.random.choice(CHOICES if is_choice else FORMS[kind]))
        return Probe(shape, (sql,), tuple(inner))

    def scalar(self) -> Probe:
        shape = OF_CONSTANTS if self.random.random() < 0.3 else OF_ROWS
        return self.expression("result", self.random.choice([1, 1, 2, 2, 3]), shape)

    def column(self, kind: str = "scalar") -> str:
        return self.random.choice(COLUMNS[self.member(kind)])

    def over(self, shape: str, form: str, kind: str) -> Probe:
        call = self.expression(kind, self.random.choice([1, 1, 2]))
        return Probe(shape, (form.format(call.parts[0]),), call.inner)

    def queries(self) -> Iterator[Probe]:
        """A few jobs' worth: a job costs Hive as much as some hundred expressions do."""
        choice = self.random.choice
        for _ in range(40):
            yield self.over(choice([OF_GROUPS, OF_GROUPS, OF_GROUPS, OF_NO_ROWS]), "{}", "aggregate")
        order = f"partition by {choice(['g', 'b'])} order by {self.column()} {choice(DIRECTIONS)}, id"
        windowed = f"{OF_ROWS} window w as ({order})"
        for _ in range(20):
            yield self.over(windowed, f"{{}} over (w {choice(FRAMES)})", "framed")
            yield self.over(windowed, "{} over w", "ranking")
        for _ in range(20):
            kind = choice(["number", "number", "text", "time", "scalar"])
            sides = self.expression(kind, 0), self.expression(kind, 0)
            yield Probe(OF_UNION, (sides[0].parts[0], sides[1].parts[0]), sides)
        for _ in range(10):
            condition = self.expression("boolean", choice([1, 2]))
            yield Probe(f"{OF_ROWS} where {escape(condition.parts[0])}", ("1",), (condition,))
        kind = choice(["operand", "text", "time"])
        join = f"{choice(['', 'left', 'full'])} join t y on x.{self.column(kind)} {choice(['=', '<=>'])}"
        yield Probe(f"select x.id,\n{{0}}\nfrom t x {join} y.{self.column(kind)}", ("y.id",))
        yield Probe(f"select 0,\n{{0}}\nfrom (select * from t order by {self.column()} {choice(DIRECTIONS)}, id "
                    f"limit {choice([3, 10])}) x", ("id",))
        operator = choice(["union", "intersect", "except"])
        yield Probe(f"select 0,\n{{0}}\nfrom t {operator} select 0,\n{{1}}\nfrom t where id > 15",
                    (self.column(kind), self.column(kind)))


def escape(sql: str) -> str:
    return sql.replace("{", "{{").replace("}", "}}")


def probes(seed: int, count: int) -> list[Probe]:
    """So many different expressions, and a round of queries for each 2,000 of them."""
    generator, found = Generator(seed), dict[Probe, None]()
    while len(found) < count:
        found[generator.scalar()] = None
    for _ in range(count // 2000):
        found.update(dict.fromkeys(generator.queries()))
    return list(found)
