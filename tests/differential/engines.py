"""Asking skep and Hive for the answers to probes."""

import hashlib
import json
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import rows
from answers import OPTIMISERS
from generate import Probe, query
from hive import CACHE, Hive

BATCH = 100
MARK = "-- next --"


@dataclass(frozen=True)
class Answer:
    type: str = ""
    rows: tuple[str, ...] = ()  # sorted; each is its key, a tab and the value
    error: str = ""


Answers = dict[Probe, Answer]


@dataclass(frozen=True)
class Cluster:
    version: str
    zone: str
    settings: tuple[str, ...]  # each like name=value

    def script(self) -> str:
        return "".join(f"set {setting};\n" for setting in self.settings)


def ask_skep(program: str, cluster: Cluster, folder: Path, probes: list[Probe]) -> Answers:
    """One run, with a line for each probe. A view gives its type."""
    opening = "set hive.strict.checks.type.safety=false;\n" + cluster.script() + rows.set_up(folder)
    script = folder / "probes.sql"
    script.write_text(opening + "".join(
        f"select '{MARK}'; drop view if exists v; create view v as select * from ({sql}) q; describe v; "
        f"select '{MARK}'; {sql};\n"
        for sql in (query([probe]).replace("\n", " ") for probe in probes)))
    run = subprocess.run([program, "--hive", cluster.version, "--scratch", "--force", "--warehouse", folder / "none",
                          script], env=os.environ | {"TZ": cluster.zone}, capture_output=True, check=False)
    pieces = run.stdout.decode(errors="replace").split(f"{MARK}\n")[1:]
    if len(pieces) != 2 * len(probes):
        raise SystemExit(f"skep stopped with status {run.returncode} at: {probes[(len(pieces) - 1) // 2]}")
    errors = {int(line) - opening.count("\n") - 1: error
              for line, error in re.findall(r"probes\.sql:(\d+):\d+: error: (.*)", run.stderr.decode(errors="replace"))}
    return {probe: Answer(error=errors[i]) if i in errors else skep_answer(*pieces[2 * i : 2 * i + 2])
            for i, probe in enumerate(probes)}


def skep_answer(description: str, output: str) -> Answer:
    return Answer(description.split("\n")[1].split("\t")[1].strip(), tuple(sorted(output.split("\n")[:-1])))


class Reference:
    """Real Hive, which is started only for answers that are not yet on disk."""

    def __init__(self, cluster: Cluster, folder: Path, stack: ExitStack) -> None:
        self.cluster, self.folder, self.stack = cluster, folder, stack
        self.hive: Hive | None = None
        self.restore = ""
        digest = hashlib.sha256(repr((cluster, rows.COLUMNS)).encode()).hexdigest()[:16]
        path = CACHE / cluster.version / f"answers-{digest}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        self.log = stack.enter_context(path.open("a+"))
        self.log.seek(0)
        self.known = {key: Answer(kind, tuple(lines), error) for key, kind, lines, error in map(json.loads, self.log)}

    def started(self) -> Hive:
        if not self.hive:
            self.hive = hive = self.stack.enter_context(Hive(self.cluster.version, self.cluster.zone))
            result = hive.run(rows.set_up(self.folder) + self.cluster.script()
                              + "set hive.fetch.task.conversion=more; set hive.exec.post.hooks=ResultTypes")
            if not result.ok:
                raise SystemExit(result.error)
            self.restore = "".join(f"set {hive.run(f'set {name}').stdout.strip()};" for name in OPTIMISERS)
        return self.hive

    def ask(self, probes: Iterable[Probe], optimised: bool = True, batch: int = BATCH) -> Answers:
        keys = {probe: f"{'on' if optimised else 'off'}{' alone' * (batch == 1)} {probe}" for probe in probes}
        shapes = defaultdict(list)
        for probe, key in keys.items():
            if key not in self.known:
                shapes[probe.shape].append(probe)
        if shapes:
            self.started().run("".join(f"set {name}=false;" for name in OPTIMISERS) * (not optimised) or self.restore)
        for group in shapes.values():
            for start in range(0, len(group), batch):
                for probe, answer in self.run(group[start : start + batch]).items():
                    self.known[keys[probe]] = answer
                    print(json.dumps([keys[probe], answer.type, answer.rows, answer.error]), file=self.log, flush=True)
        return {probe: self.known[key] for probe, key in keys.items()}

    def run(self, probes: list[Probe]) -> Answers:
        """After an error, the probe whose line it names is asked alone; with no such line, each half is."""
        result = self.started().run(query(probes))
        cells = [line.split("\t") for line in result.stdout.split("\n")[:-1]]
        if result.ok and all(len(row) == len(probes) + 1 for row in cells):
            return {probe: Answer(cells[0][i], tuple(sorted(f"{row[0]}\t{row[i]}" for row in cells[1:])))
                    for i, probe in enumerate(probes, 1)}
        if len(probes) == 1:
            return {probes[0]: Answer(error=result.error[:300] or "a value holds a tab or a line end")}
        line = re.search(r"[Ll]ine (\d+):", result.error)
        blamed = int(line[1]) - 2 if line else -1
        if 0 <= blamed < len(probes):
            return self.run([probes[blamed]]) | self.run(probes[:blamed] + probes[blamed + 1 :])
        return self.run(probes[: len(probes) // 2]) | self.run(probes[len(probes) // 2 :])
