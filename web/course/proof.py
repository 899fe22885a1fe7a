"""Runs a lesson's command lines on the native skep, and refuses a lesson that would mark wrongly."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commands import ANSWER, REFERENCE, SETUP, commands_of, compare_args, daily_compare_args, forbidden_pattern
from lesson import Lesson, Sql
from markdown import LessonError

Json = dict[str, Any]

SAME, DIFFERENT, TROUBLE, INCONCLUSIVE = range(4)
ERROR = re.compile(r"^(?:(\S+):(\d+):\d+: |skep: )?error: (.*)", re.M | re.S)
CAUSES = {
    "reference": "it differs from the answer",
    "rerun": "a second run changes its table",
    "shuffle": "its result depends on the order in which rows arrive; break its ties",
}


@dataclass(frozen=True)
class Refusal:
    kind: str  # of the check that found a difference; or "without", "error" or "inconclusive"
    line: int  # of the lesson's file
    cause: str
    args: list[str] | None = None  # that found the difference


@dataclass(frozen=True)
class Marker:
    skep: Path
    lesson: Lesson

    def run(self, args: list[str], answer: str) -> subprocess.CompletedProcess[str]:
        """In an empty folder and environment, as on the page."""
        with tempfile.TemporaryDirectory(prefix="skep-lesson-") as folder:
            for name, text in (SETUP, self.lesson.setup.text), (REFERENCE, self.lesson.answer.text), (ANSWER, answer):
                Path(folder, name).write_text(text, encoding="utf-8")
            return subprocess.run(
                [self.skep, *args],
                cwd=folder,
                env={"HOME": folder, "TZ": "UTC"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )

    def trouble(self, done: subprocess.CompletedProcess[str], answer: Sql) -> Refusal:
        found = ERROR.search(done.stderr)
        if not found:
            return Refusal("error", answer.line, f"skep ended with status {done.returncode}\n{done.stderr}".rstrip())
        file, line, message = found.groups()
        start = {SETUP: self.lesson.setup, REFERENCE: self.lesson.answer}.get(file, answer).line
        for name, setting in self.lesson.settings.items():
            if file == f"<--{name}>" or not file and f"--{name}" in message.split("\n")[0]:
                start, line = setting.line, 1
        return Refusal("error", start + int(line or 1) - 1, message.rstrip())

    def refusal(self, answer: Sql) -> Refusal | None:
        """Why the page would not call this answer right, if it would not."""
        pattern = forbidden_pattern(self.lesson)
        if word := pattern and next(filter(None, re.findall(pattern, answer.text, re.I)), None):
            return Refusal("without", answer.line, f"it uses {word.upper()}, which the lesson rules out")
        for check in commands_of(self.lesson)["checks"]:
            done = self.run(check["args"], answer.text)
            if done.returncode == DIFFERENT:
                return Refusal(check["kind"], answer.line, CAUSES[check["kind"]], check["args"])
            if done.returncode == INCONCLUSIVE:
                return Refusal("inconclusive", answer.line, "it gives no rows on any tables")
            if done.returncode != SAME:
                return self.trouble(done, answer)
        return None

    def report(self, args: list[str], script: Sql) -> Json:
        done = self.run(args, script.text)
        if done.returncode != SAME:
            trouble = self.trouble(done, script)
            raise LessonError(self.lesson.path, trouble.line, trouble.cause)
        return json.loads(done.stdout)


def table_of(result: Json) -> Json:
    return {key: result[key] for key in ("columns", "count", "rows")}


def given_tables(marker: Marker) -> list[Json]:
    lesson = marker.lesson
    listed = marker.run(["--scratch", "-i", SETUP, "-e", "set hive.cli.print.header=false; show tables"], "")
    if listed.returncode != 0:
        trouble = marker.trouble(listed, lesson.setup)
        raise LessonError(lesson.path, trouble.line, trouble.cause)
    names = listed.stdout.split()
    if not names:
        raise LessonError(lesson.path, lesson.setup.line, "this makes no table in the default database")
    queries = Sql("".join(f"select * from `{name}`;\n" for name in names), lesson.setup.line)
    results = marker.report([*compare_args(lesson), ANSWER, ANSWER], queries)["sides"][0]["results"]
    return [{"name": name, **table_of(result)} for name, result in zip(names, results, strict=True)]


def example_of(marker: Marker) -> Json:
    """The lesson's own tables and runs, and what the answer makes of them."""
    lesson = marker.lesson
    tables = given_tables(marker)
    report = marker.report([*daily_compare_args(lesson), REFERENCE, ANSWER], lesson.answer)
    results = [result for result in report["sides"][0]["results"] if result["kind"] in ("query", "table")]
    if not any(result["count"] for result in results):
        raise LessonError(lesson.path, lesson.answer.line, "the answer gives no rows on the lesson's tables")
    named = [{"name": result.get("name", "").removeprefix("default."), **table_of(result)} for result in results]
    return {"tables": tables, "runs": report["runs"], "expected": named}


def prove(marker: Marker) -> None:
    lesson = marker.lesson
    for answer in lesson.answer, *lesson.also_right:
        if refusal := marker.refusal(answer):
            shown = marker.run([*refusal.args, "--format", "text"], answer.text).stdout if refusal.args else ""
            cause = f"this right answer is refused: {refusal.cause}\n{shown}"
            raise LessonError(lesson.path, refusal.line, cause.rstrip())
    if lesson.starter and not marker.refusal(lesson.starter):
        raise LessonError(lesson.path, lesson.starter.line, "the starter is marked right as it stands")
    for answer in lesson.wrong:
        refusal = marker.refusal(answer)
        if not refusal:
            cause = "this wrong answer is marked right: a constraint may rule its mistake out, or it needs more tries"
            raise LessonError(lesson.path, answer.line, cause)
        if refusal.kind == "error":
            raise LessonError(lesson.path, refusal.line, f"a wrong answer must at least run: {refusal.cause}")
