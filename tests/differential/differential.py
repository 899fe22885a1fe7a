"""Compares skep with real Hive on generated expressions and queries, and prints the least ones that differ."""

import argparse
import math
import re
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from enum import Enum
from pathlib import Path

import generate
from engines import Answer, Answers, Cluster, Reference, ask_skep
from generate import Probe
from hive import VERSIONS
from left_out import CRASH, excuse

# Their last digits depend on the C library, or on the order of the rows.
INEXACT = re.compile(r"(exp|ln|log\d*|cbrt|pow|a?sin|cos|atan|degrees|sum|avg|var_\w+|stddev\w*|covar_\w+|corr"
                     r"|regr_\w+)\(")
REFUSALS_ASKED = 300  # each costs Hive a query of its own


class Verdict(Enum):
    SAME = "agree"
    SILENT = "differ silently"
    FALSE_PASS = "run only in skep"
    REFUSED = "run only in Hive"
    UNSETTLED = "depend on Hive's plan, or crash it"
    LEFT_OUT = "differ as left_out.py explains"


def same_row(probe: Probe, answer: Answer, a: str, b: str) -> bool:
    (a_key, a_value), (b_key, b_value) = a.split("\t", 1), b.split("\t", 1)
    return a == b or (answer.type == "double" and bool(INEXACT.match(probe.parts[0])) and a_key == b_key
                      and "NULL" not in (a_value, b_value)
                      and math.isclose(float(a_value), float(b_value), rel_tol=1e-9, abs_tol=1e-12))


def same(probe: Probe, a: Answer, b: Answer) -> bool:
    if a.error or b.error:
        return bool(a.error and b.error)
    return a == b or (a.type == b.type and len(a.rows) == len(b.rows)
                      and all(same_row(probe, a, *rows) for rows in zip(a.rows, b.rows, strict=True)))


def verdict(probe: Probe, ours: Answer, optimised: Answer, plain: Answer) -> Verdict:
    """Of a probe on which skep and the optimised Hive differ."""
    if not same(probe, optimised, plain) or CRASH.search(optimised.error):
        return Verdict.UNSETTLED
    return Verdict.REFUSED if ours.error else Verdict.FALSE_PASS if optimised.error else Verdict.SILENT


def describe(ours: Answer, theirs: Answer) -> str:
    if ours.error or theirs.error:
        return f"skep: {ours.error}" if ours.error else f"Hive: {theirs.error}"
    if ours.type != theirs.type:
        return f"skep gives {ours.type}, and Hive {theirs.type}"
    only_ours, only_theirs = ([row.replace("\t", ": ") for row in a.rows if row not in b.rows][:3]
                              for a, b in ((ours, theirs), (theirs, ours)))
    return f"skep {only_ours}, Hive {only_theirs}"


class Comparison:
    def __init__(self, program: str, reference: Reference) -> None:
        self.program, self.reference = program, reference
        self.verdicts: dict[Probe, Verdict] = {}
        self.ours: Answers = {}
        self.theirs: Answers = {}

    def ask_skep(self, probes: list[Probe]) -> Answers:
        return ask_skep(self.program, self.reference.cluster, self.reference.folder, list(dict.fromkeys(probes)))

    def judge(self, probes: list[Probe]) -> None:
        reference = self.reference
        ours = self.ask_skep(probes)
        running = [probe for probe in probes if not ours[probe].error]
        theirs = reference.ask(probe for probe in running if not probe.is_set_operation())
        theirs |= reference.ask(filter(Probe.is_set_operation, running), batch=1)
        theirs |= reference.ask([probe for probe in probes if ours[probe].error][:REFUSALS_ASKED], batch=1)
        differing = [probe for probe in theirs if not same(probe, ours[probe], theirs[probe])]
        doubtful = [probe for probe in differing if not probe.is_set_operation()]
        plain = theirs | reference.ask((probe for probe in doubtful if not theirs[probe].error), optimised=False)
        plain |= reference.ask((probe for probe in doubtful if theirs[probe].error), optimised=False, batch=1)
        self.ours |= ours
        self.theirs |= theirs
        self.verdicts |= dict.fromkeys(theirs, Verdict.SAME)
        for probe in differing:
            self.verdicts[probe] = verdict(probe, ours[probe], theirs[probe], plain[probe])
        # One expression that Calcite cannot plan turns it off for all that share the query.
        for probe, alone in reference.ask(filter(self.is_fault, differing), batch=1).items():
            if not same(probe, alone, theirs[probe]):
                self.verdicts[probe] = Verdict.UNSETTLED

    def is_fault(self, probe: Probe) -> bool:
        return self.verdicts.get(probe) in (Verdict.SILENT, Verdict.FALSE_PASS, Verdict.REFUSED)

    def judge_with_parts(self, probes: list[Probe]) -> None:
        """Judges the probes, then the arguments of those that differ, and so on down."""
        while probes:
            self.judge(probes)
            inner = (part for probe in filter(self.is_fault, probes) for part in probe.inner if part.inner)
            probes = [part for part in dict.fromkeys(inner) if part not in self.verdicts]

    def causes(self, fault: Probe) -> list[Probe]:
        """Its least subexpressions that differ, or else itself."""
        return [cause for part in fault.inner if self.is_fault(part) for cause in self.causes(part)] or [fault]

    def excuse(self, cause: Probe) -> str | None:
        ours, theirs = self.ours[cause], self.theirs[cause]
        pairs = zip(ours.rows, theirs.rows, strict=False)
        close = {row for pair in pairs if same_row(cause, ours, *pair) for row in pair}
        keys = {row.split("\t")[0] for row in (set(ours.rows) ^ set(theirs.rows)) - close}
        if ours.type != theirs.type or not keys:
            keys = {""}
        parts = self.ask_skep([part for argument in cause.inner for part in argument.with_parts()]).values()
        reasons = [excuse(self.reference.cluster, cause, key, ours, theirs, parts) for key in sorted(keys)]
        return reasons[0] if all(reasons) else None


def compare(program: str, cluster: Cluster, probes: list[Probe], shows_left_out: bool) -> bool:
    """Print what differs, and the totals. True if skep gave no wrong answer, and passed nothing that Hive refuses."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        comparison = Comparison(program, Reference(cluster, folder, stack))
        comparison.judge_with_parts(probes)
        causes = {probe: comparison.causes(probe) for probe in filter(comparison.is_fault, probes)}
        reasons = {cause: comparison.excuse(cause) for cause in set().union(*causes.values())}
    verdicts = {probe: comparison.verdicts[probe] for probe in probes if probe in comparison.verdicts}
    left_out = [probe for probe in causes if all(map(reasons.get, causes[probe]))]
    totals = Counter((verdicts | dict.fromkeys(left_out, Verdict.LEFT_OUT)).values())
    for label, cause in sorted(((reason or comparison.verdicts[cause].name, cause) for cause, reason in reasons.items()
                                if shows_left_out or not reason), key=str):
        print(f"{label}: {cause}\n    {describe(comparison.ours[cause], comparison.theirs[cause])}")
    for reason, count in Counter(reasons[causes[probe][0]] for probe in left_out).most_common():
        print(f"{count:5} left out: {reason}")
    print(f"Hive {cluster.version} in {cluster.zone}: of {totals.total()} asked,",
          ", ".join(f"{totals[each]} {each.value}" for each in Verdict), flush=True)
    return totals[Verdict.SILENT] + totals[Verdict.FALSE_PASS] == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skep", help="the program")
    parser.add_argument("--hive", nargs="+", choices=VERSIONS, default=list(VERSIONS))
    parser.add_argument("--zone", nargs="+", default=["UTC", "Asia/Shanghai"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10000, help="of expressions")
    parser.add_argument("--only", default="", metavar="REGEX", help="ask only the queries in which this is found")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting, for both")
    parser.add_argument("--left-out", action="store_true", help="also print the differences that left_out.py explains")
    args = parser.parse_args()
    probes = [probe for probe in generate.probes(args.seed, args.count) if re.search(args.only, str(probe))]
    return not all([compare(args.skep, Cluster(version, zone, tuple(args.set)), probes, args.left_out)
                    for version in args.hive for zone in args.zone])


if __name__ == "__main__":
    sys.exit(main())
