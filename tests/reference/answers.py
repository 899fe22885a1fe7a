"""What a Hive answers to a case, and whether that is an accident of its plan."""

import dataclasses

import slt
from hive import Hive, Result

OPTIMISERS = ["hive.vectorized.execution.enabled", "hive.optimize.constant.propagation", "hive.optimize.ppd",
              "hive.cbo.enable"]
Answer = list[str] | None  # the rows, or a refusal


def ask(hive: Hive, case: slt.Record) -> Result:
    """A write cannot be tried twice, so it runs without the optimiser that most often changes values."""
    return hive.run_case(case.sql, OPTIMISERS[:1] if case.writes else [])


def answer_of(case: slt.Record, result: Result) -> Answer:
    return None if not result.ok else case.normalise(result.stdout) if case.is_query else []


def expected(case: slt.Record) -> Answer:
    return None if case.head == "statement error" else case.rows or []


def agree(case: slt.Record, a: Answer, b: Answer) -> bool:
    return a == b or (b is not None and dataclasses.replace(case, rows=a).matches(b))


def is_accident(hive: Hive, case: slt.Record, answer: Answer) -> bool:
    if case.writes:
        return False
    plain = answer_of(case, hive.run_case(case.sql, OPTIMISERS))
    if plain is None and answer is not None:  # some queries need Calcite
        plain = answer_of(case, hive.run_case(case.sql, OPTIMISERS[:-1]))
    return not agree(case, answer, plain)
