"""The command lines of a lesson. They stand in lessons.json, so the page runs what the builder has proved."""

import re
from typing import TypedDict

from lesson import Lesson

# web/page/marking.js writes files of these names too.
SETUP, REFERENCE, ANSWER, RUNS = "tables.sql", "reference.sql", "answer.sql", "runs.csv"

# A job runs several times on each database.
TRIES_OF_A_QUERY, TRIES_OF_A_JOB = 6000, 1000

# Comments, strings and quoted names, in a pattern that Python and JavaScript read alike.
NOT_CODE = r"""--.*|/\*[\s\S]*?\*/|'(?:\\[\s\S]|[^'\\])*'|"(?:\\[\s\S]|[^"\\])*"|`[^`]*`"""


class Check(TypedDict):
    kind: str
    args: list[str]  # an answer passes if this ends with status 0
    trace: list[str]


class Commands(TypedDict):
    checks: list[Check]
    trace: list[str]


def version_flags(lesson: Lesson) -> list[str]:
    return ["--hive", lesson.setting("hive")] if lesson.setting("hive") else []


def compare_args(lesson: Lesson) -> list[str]:
    return ["compare", "--format", "json", "--threads", "1", *version_flags(lesson), "--setup", SETUP]


def daily_compare_args(lesson: Lesson) -> list[str]:
    return compare_args(lesson) + (["--each", lesson.setting("each")] if lesson.setting("each") else [])


def reruns(lesson: Lesson) -> bool:
    return lesson.setting("rerun").lower() in ("yes", "true")


def commands_of(lesson: Lesson) -> Commands:
    each = lesson.setting("each")
    compare = daily_compare_args(lesson)
    trace = ["trace", *version_flags(lesson), "-i", SETUP, *(["--each", RUNS] if each else [])]
    tries = int(lesson.setting("tries") or (TRIES_OF_A_JOB if each else TRIES_OF_A_QUERY))

    def check(kind: str, count: int, args: list[str], more_runs: list[str]) -> Check:
        search = ["--search", "--tries", str(max(count, 1))]
        return {"kind": kind, "args": [*compare, *search, *args, ANSWER], "trace": [*trace, *more_runs, ANSWER]}

    checks = [check("reference", tries, ["--like-for-like", REFERENCE], [])]
    if reruns(lesson):
        checks.append(check("rerun", tries // 4, ["--rerun"], ["--each", "attempt=1,2"]))
    # An answer may agree with the reference only because skep breaks its ties the same way each time.
    checks.append(check("shuffle", tries // 8, ["--shuffle"], []))
    return {"checks": checks, "trace": [*trace, ANSWER]}


def forbidden_pattern(lesson: Lesson) -> str | None:
    """Its first group, in any of its matches, is a word that an answer may not use."""
    words = re.findall(r"\w+", lesson.setting("without"))
    return rf"{NOT_CODE}|\b({'|'.join(words)})\b" if words else None
