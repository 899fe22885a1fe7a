"""Run the test suites on programs that are already built, and count what passed. `make test` calls this."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CASES = [name for name in ("tests/conformance", "tests/sql", "queries/tests") if (ROOT / name).is_dir()]
TIMEOUT = 600  # seconds; only a hang takes so long

# The same cases must give the same rows however the plans are run.
SQL_SUITES = {
    "sql": [],
    "unoptimised": ["--no-rewrites", "--batch-size", "3"],
    "threads": ["--threads", "4", "--morsel-size", "16", "--batch-size", "5"],
    "spilling": ["--threads", "3", "--morsel-size", "16", "--batch-size", "2", "--spill-size", "1"],
}
VERSIONS = ["2.3", "3.1", "4"]
# As the cases were recorded.
LENIENT = [f"--hiveconf=hive.strict.checks.{check}=false" for check in ("cartesian.product", "type.safety")]
SUITES = ["unit", *SQL_SUITES, "versions", "program"]

Counts = tuple[int, int]  # passed, failed


@dataclass
class Job:
    name: str
    command: list[str]
    count: Callable[[str], Counts]


def count_cmocka(output: str) -> Counts:
    return len(re.findall(r"^\[ +OK \]", output, re.M)), len(set(re.findall(r"^\[  FAILED  \] (\w+)$", output, re.M)))


def count_cases(output: str) -> Counts:
    found = re.search(r"^(\d+) passed, (\d+) failed", output, re.M)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def count_unittest(output: str) -> Counts:
    ran = re.search(r"^Ran (\d+) test", output, re.M)
    failed = len(set(re.findall(r"^(?:FAIL|ERROR): (\w+ \(\S+\))", output, re.M)))
    skipped = re.search(r"skipped=(\d+)\)$", output, re.M)
    return (int(ran[1]) if ran else 0) - failed - (int(skipped[1]) if skipped else 0), failed


def unpinned_conformance(build: Path) -> str:
    """Copy the conformance cases without the `hive 2.3` that would win over --hive. Lines keep their numbers."""
    folder = build / "conformance"
    shutil.rmtree(folder, ignore_errors=True)
    for path in (ROOT / "tests/conformance").glob("*/*.slt"):
        copy = folder / path.parent.name / path.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes().replace(b"\nhive 2.3\n", b"\nhive default\n"))
    return str(folder)


def jobs_of(suite: str, build: Path) -> list[Job]:
    if suite == "unit":
        programs = [path.relative_to(ROOT).with_suffix("") for path in sorted(ROOT.glob("tests/unit/**/*_test.c"))]
        return [Job(str(program), [str(build / program)], count_cmocka) for program in programs]
    if suite == "program":
        discover = [sys.executable, "-B", "-m", "unittest", "discover", "-s", "tests/program", "-p"]
        names = [path.name for path in sorted(ROOT.glob("tests/program/test_*.py"))]
        return [Job(f"tests/program/{name}", [*discover, name], count_unittest) for name in names]
    data = f"data={ROOT}/tests/conformance/data"
    if suite == "versions":
        runs = [["test", "--hive", version, "-d", data, "tests/versions"] for version in VERSIONS]
        cases = unpinned_conformance(build)
        runs += [["test", "--hive", version, "--no-warnings", *LENIENT, "-d", data, cases] for version in VERSIONS[1:]]
        return [Job(" ".join(["skep", *words]), [str(build / "skep"), *words], count_cases) for words in runs]
    flags = SQL_SUITES[suite]
    command = [str(build / "skep"), "test", "--no-warnings", "-d", data, *flags, *CASES]
    return [Job(" ".join(["skep test", *flags]), command, count_cases)]


def run(job: Job, build: Path) -> tuple[Counts, str]:
    """Return the job's counts, and what to print of it: a line, or everything if it failed."""
    start = time.monotonic()
    environment = {**os.environ, "SKEP": str(build / "skep"), "TZ": "UTC", "SKEP_CHECK_INVARIANTS": "1"}
    environment.pop("SKEP_HIVE", None)
    try:
        done = subprocess.run(job.command, cwd=ROOT, env=environment, timeout=TIMEOUT, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except subprocess.TimeoutExpired:
        return (0, 1), f"FAILED {job.name} did not end in {TIMEOUT} s"
    output = done.stdout.decode(errors="replace")
    passed, failed = job.count(output)
    if done.returncode != 0:
        failed = max(failed, 1)  # a crash, or a sanitizer's report
    line = f"{'FAILED' if failed else 'ok':6} {passed:6} {time.monotonic() - start:6.1f} s  {job.name}"
    return (passed, failed), f"{output}{line} (status {done.returncode})" if failed else line


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the folder that holds skep")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; all by default")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no suite named {unknown.pop()}")
    build = args.build.resolve()
    jobs = [job for suite in args.suites or SUITES for job in jobs_of(suite, build)]
    passed = failed = 0
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for counts, report in pool.map(lambda job: run(job, build), jobs):
            print(report, flush=True)
            passed, failed = passed + counts[0], failed + counts[1]
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
