"""Wherever tests/versions records that two versions answer differently, `--hive A,B` must show it.

To stay quick, each such record is tried on one of its pairs, in turn. With $SKEP_ALL_PAIRS set, it is tried on all.
"""

import itertools
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness import ROOT, Outcome, SkepTest

VERSIONS = ["2.3", "3.1", "4"]
REFUSED = "refused"
# What these print is not compared.
LISTING = re.compile(r"(?ims).*^(show|desc|describe|explain)\b|set [^=]*\Z|set hive.cli.print.header")
# check writes no rows, so it cannot see how the files of these would be read.
OF_STORED_FILES = {"changed_columns.slt", "text_files.slt"}
RECORD = re.compile(
    r"(?:(?P<condition>onlyif|skipif) hive (?P<versions>.*)\n)?(?P<head>query|statement ok|statement error).*\n"
    r"(?P<sql>(?s:.*?))(?:\n----(?:\n(?P<rows>(?s:.*)))?)?"
)


@dataclass
class Case:
    sql: str
    earlier: list[tuple[str, list[str]]]  # the statements before it, each with the versions that run it
    answers: dict[str, str] = field(default_factory=dict)  # by version

    def setup(self, *versions: str) -> str:
        return "".join(sql + "\n;\n" for sql, running in self.earlier if set(versions) <= set(running))

    def pairs(self) -> list[tuple[str, str]]:
        if LISTING.match(self.sql) and REFUSED not in self.answers.values():
            return []
        return [(a, b) for a, b in itertools.permutations(self.answers, 2) if self.answers[a] != self.answers[b]]


def cases_of(path: Path) -> Iterator[Case]:
    """The records that stand together and have the same SQL are one case."""
    blocks = re.split(r"\n\n+", re.sub(r"(?m)^#.*\n", "", path.read_text()).strip("\n"))
    earlier: list[tuple[str, list[str]]] = []
    for sql, records in itertools.groupby(filter(None, map(RECORD.fullmatch, blocks)), lambda record: record["sql"]):
        case = Case(sql, list(earlier))
        for record in records:
            named = (record["versions"] or "").split()
            versions = [version for version in VERSIONS if (version in named) == (record["condition"] == "onlyif")]
            answer = REFUSED if record["head"] == "statement error" else record["rows"] or ""
            case.answers.update(dict.fromkeys(versions, answer))
            if record["head"] == "statement ok":
                earlier.append((sql, versions))
        yield case


def differences() -> Iterator[tuple[Case, str, str]]:
    paths = [path for path in sorted(ROOT.glob("tests/versions/**/*.slt")) if path.name not in OF_STORED_FILES]
    cases = [case for path in paths for case in cases_of(path) if case.pairs()]
    for number, case in enumerate(cases):
        pairs = case.pairs()
        for first, second in pairs if "SKEP_ALL_PAIRS" in os.environ else [pairs[number % len(pairs)]]:
            yield case, first, second


class UpgradeRecordsTest(SkepTest):
    def run_as(self, versions: str, *command: str) -> Outcome:
        return self.skep(*command, "--hive", versions, "-i", "setup.sql", "case.sql")

    def runs_differ(self, first: str, second: str) -> bool:
        """They need not, where the recorded answers come of statements that only one of the two runs."""
        ours, theirs = self.run_as(first, "--scratch"), self.run_as(second, "--scratch")
        return (ours.status, sorted(ours.stdout.split("\n"))) != (theirs.status, sorted(theirs.stdout.split("\n")))

    def assert_shown(self, first: str, second: str) -> None:
        compared = self.run_as(f"{first},{second}", "compare", "--format", "json")
        if compared.status != 1:
            self.assertFalse(self.runs_differ(first, second), compared.stdout + compared.stderr)
            return
        report = json.loads(compared.stdout)
        errors = [side["error"] for side in report["sides"] if side["error"]]
        named = {(place["file"], place["line"]) for place in errors or report["causes"] if place["line"]}
        self.assertTrue(errors or all(cause["hint"] for cause in report["causes"]), report["causes"])
        findings = json.loads(self.run_as(f"{first},{second}", "check", "--format", "json").stdout)
        self.assertTrue(named & {(finding["file"], finding["line"]) for finding in findings}, (named, findings))

    def test_each_recorded_difference_is_explained_by_compare_and_flagged_by_check(self) -> None:
        found = list(differences())
        self.assertGreater(len(found), 100)
        for case, first, second in found:
            self.write("setup.sql", case.setup(first, second))
            self.write("case.sql", case.sql)
            with self.subTest(first=first, second=second, sql=case.sql):
                self.assert_shown(first, second)
