"""What the comparison leaves out on purpose, and why. A difference that one of these explains is counted apart.

An omission is tried only on the least subexpression that differs, and must explain each row in which it does.

The grammar also has nothing that changes from run to run (the clock, rand, a time alone, which 4 reads as today's), no
tab or line end in a value, and no exp, log or angle inside another call, since their last digit is the C library's.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from engines import Answer, Cluster
from generate import Probe


@dataclass(frozen=True)
class Omission:
    """All its patterns must be found. An answer is matched as its error, or its type and then a tab and each value."""

    reason: str
    expression: str = ""  # at its start
    query: str = ""
    key: str = ".*"  # the whole of the row's
    ours: str = ""
    theirs: str = ""
    part: str = ""  # in skep's answer for some subexpression
    column: str = ""  # the same, in any row
    apart_from: str = ""  # with this taken out, the two answers are the same
    cluster: str = ""  # at the start of a text like "2.3 Asia/Shanghai"


WIDE_DECIMAL = r"^decimal.*\t-?(\d{21}|\d+\.\d{18}\d*[1-9])"

OMISSIONS = [
    # Accidents of one plan, or of one format.
    Omission("a fetch, but no vectorised job, takes a DECIMAL column through decimal(38,18)",
             r"(cast|sqrt|exp|ln|log\d*|a?sin|cos|atan|degrees|sign)\(", part=WIDE_DECIMAL, cluster=r"3\.1|4"),
    Omission("a fetch, but no vectorised job, takes a DECIMAL column through decimal(38,18)", query=" union all ",
             theirs=r"^(float|double)\tNULL", part=WIDE_DECIMAL),
    Omission("2.3's nullif crashes on a raw value that an IF or the like has passed on",
             theirs=r"Error evaluating .*NULLIF", cluster=r"2\.3"),
    Omission("a CHAR that a function makes is padded only once a job writes it",
             r".*((upper|lower|concat|mask\w*)\(|\|\|)", part="^char", apart_from=" "),
    Omission("a fetch, but no job, garbles the seconds of a time outside the years 1 to 9999",
             theirs=r" \d\d:\d\d:\d{3}", apart_from=r"(?<= \d\d:\d\d:\d\d)[\d.:]+"),
    Omission("2.3 garbles a year after 9999 in a fetch, and makes it NULL in a job", ours=r"\t\+\d{5,}-",
             cluster=r"2\.3"),
    Omission("2.3 works an item of a constant array out only after it has typed the arithmetic around it",
             r"(pmod)?\(.*array\(([^a-z]|null)*\)\[\d\]", ours="^decimal", theirs="^decimal", cluster=r"2\.3"),
    Omission("the type of a bare NULL's call depends on the order in which the JVM lists its overloads",
             r".*\b(shift\w+|substr|floor)\((\(- |mask\w*\()?null\b", ours=r"^\S+(\tNULL)+$"),
    Omission("the type of a bare NULL's call depends on the order in which the JVM lists its overloads",
             r".*\bfloor\(null to", ours=r"^timestamp\t", theirs="^timestamp with local time zone"),
    Omission("a constant decimal keeps its zeros in a fetch if it is a struct's field", r"named_struct\(",
             ours="^decimal", apart_from=r"[.0]*$"),
    # Wrong by any reading, and seldom met by an ordinary job.
    Omission("2.3 and 3.1 print zero bytes where trunc's result has no room in its type", r"trunc\(",
             ours=r"^decimal.*\tNULL$", theirs=r"\t\x00+$"),
    Omission("3.1's count of days overflows in a year of eight digits or more", ours=r"^\S+\tNULL$",
             part=r"^string\t\d{8}-\d\d-\d\d", cluster=r"3\.1"),
    Omission("3.1's count of days overflows in a year of eight digits or more", ours=r"^\S+\t\+\d{8,}-\d\d-\d\d$",
             theirs=r"\t\+\d{1,7}-", cluster=r"3\.1"),
    Omission("in Shanghai, 2.3 starts two old days at an hour that changes from run to run",
             part=r"^date\t(1900-01-01|1949-05-01)\b", cluster=r"2\.3 Asia/Shanghai"),
    Omission("3.1 reads '7d' as a number everywhere but beside a DECIMAL column",
             r"\((d[ewz] \S+ '7d'|'7d' \S+ d[ewz])\)$", cluster=r"3\.1"),
    Omission("mask of the least integer overflows", r"mask\w*\(",
             part=r"\t-(128|32768|2147483648|9223372036854775808)$"),
    Omission("in a join, -0.0 is not 0.0", query=r" on x\.sn ", key="14|NULL"),
    Omission("in a join, -0.0 is not 0.0", query=r" y\.sn$", ours=r"\t14\b"),
    Omission("in a join, -0.0 is not 0.0", query=r" y\.sn$", key="NULL", theirs=r"\t14\b"),
    Omission("substr crashes where its numbers overflow", r"substr\(", theirs=r"execute method .*UDFSubstr\.evaluate",
             column=r"\t-?\d{10}"),
    # Where skep knowingly stops short.
    Omission("4's add_months names the Gregorian weekday of a day before 1582", r"add_months\(.*'EEE",
             ours=r"\t\w{3}, \d+ \w{3} 0\d{3} ", apart_from=r"(?<=\t)\w{3}(?=,)", cluster="4"),
    Omission("Hive prints a year before 1 as its year BC, and skep only if it comes of such text",
             ours=r"\t(0000|-\d{4,})-\d\d-\d\d", apart_from=r"-?\d{4,}(?=-\d\d-)|(?<=:\d\d:\d\d)[\d.]+"),
    Omission("Hive prints a year before 1 as its year BC, and skep only if it comes of such text",
             part=r"^(date|timestamp)\t(0000|-\d{4,})-\d\d-\d\d"),
    Omission("skep goes on from the year 2 that it made of '0000-00-00', and Hive from 2 BC", r".*'0000-00-00'",
             part=r"^(date|timestamp)\t000[12]-", cluster=r"2\.3|3\.1"),
]

# Hive's errors that are its own faults, or the reference's, and no refusal to copy.
CRASH = re.compile(r"NullPointer|ClassCast|IndexOutOfBounds|Assertion|NoClassDef|NoSuchMethod|IllegalState|MapRedTask"
                   r"|Unexpected exception|a tab or a line end")


def at_row(answer: Answer, key: str) -> str:
    """With the value of the row that has this key, or of all the rows if none has."""
    rows = [row for row in answer.rows if row.startswith(f"{key}\t")] or answer.rows
    return answer.error or answer.type + "".join(row[row.index("\t"):] for row in rows)


def excuse(cluster: Cluster, probe: Probe, key: str, ours: Answer, theirs: Answer,
           parts: Collection[Answer]) -> str | None:
    """Why the row with this key may differ."""
    our_row, their_row, part_rows = at_row(ours, key), at_row(theirs, key), [at_row(part, key) for part in parts]
    return next((each.reason for each in OMISSIONS
                 if re.match(each.cluster, f"{cluster.version} {cluster.zone}") and re.fullmatch(each.key, key)
                 and re.match(each.expression, probe.parts[0]) and re.search(each.query, str(probe))
                 and re.search(each.ours, our_row) and re.search(each.theirs, their_row)
                 and (not each.part or any(re.search(each.part, row) for row in part_rows))
                 and (not each.column or any(re.search(each.column, at_row(part, "")) for part in parts))
                 and (not each.apart_from
                      or re.sub(each.apart_from, "", our_row) == re.sub(each.apart_from, "", their_row))), None)
