"""The conformance cases, through PyHive. Each file has a server, and each record a session."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import slt
from pyhive import hive
from serving import ServerTest

HEADER = "hive.cli.print.header"


def java_text(number: float) -> str:
    """As Java's toString writes it, which the cases hold."""
    if not math.isfinite(number):
        return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}[str(number)]
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    texts = (f"{number:.{digits}e}" for digits in range(1, 17))
    digits, exponent = next(text for text in texts if float(text) == number).split("e")
    return f"{digits}E{int(exponent)}"


def printed(value: Any, type_code: str) -> str:
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "true", False: "false"}[value]
    if type_code == "TIMESTAMP_TYPE":
        return value.removesuffix(".0")
    if isinstance(value, float):
        return java_text(value)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def as_the_cli_lists(rows: list[list[str]]) -> Iterator[list[str]]:
    """A server gives NULL for a cell that a row of SHOW or DESCRIBE lacks, and no empty row under titles."""
    for row in rows:
        yield [row[0], *("" if cell == "NULL" else cell for cell in row[1:])]
        if row[0] == "# col_name":
            yield [""] * len(row)


def respelled(rows: list[str]) -> list[str]:
    """Java 8 gives some doubles more digits than they need, and only the CLI trims a DECIMAL(38,18)."""
    rows = [re.sub(r"\b\d\.\d+E-?\d+\b", lambda number: java_text(float(number[0])), row) for row in rows]
    return [re.sub(r"\.\d{18}\b", lambda fraction: fraction[0].rstrip("0").rstrip("."), row) for row in rows]


def rows_of(cursor: hive.Cursor, statement: str, has_header: bool) -> list[list[str]]:
    cursor.execute(statement)
    if not cursor.description:
        return []
    names, types, *_ = zip(*cursor.description, strict=True)
    rows = [list(map(printed, row, types)) for row in cursor.fetchall()]
    if re.match("desc|show", statement, re.I):
        rows = list(as_the_cli_lists(rows))
    return [list(names), *rows] if has_header and names != ("set",) else rows


class ConformanceTest(ServerTest):
    def answer(self, record: slt.Record) -> str:
        """What the Hive CLI would print."""
        script = re.sub(r"local (inpath )", r"\1", record.sql, flags=re.I).replace("${data}", "/data")
        rows = []
        with hive.connect("127.0.0.1", self.address.port, username="tester", auth="NOSASL") as connection:
            cursor = connection.cursor()
            for statement in slt.split_statements(script):
                has_header = HEADER in script and rows_of(cursor, f"set {HEADER}", False)[0][0].lower().endswith("true")
                rows += rows_of(cursor, statement, has_header)
        return "".join("\t".join(row) + "\n" for row in rows)

    def check(self, record: slt.Record) -> None:
        if record.head == "statement error":
            self.assertRaises(hive.OperationalError, self.answer, record)
            return
        rows = record.normalise(self.answer(record))
        if record.is_query and not record.matches(rows):
            if not re.search(r"\bfrom\b", record.sql, re.I):  # only the CLI trims a constant DECIMAL
                rows = [re.sub(r"(\.\d*[1-9])0+\b", r"\1", row) for row in rows]
            self.assertEqual(respelled(rows), respelled(record.rows or []))

    def check_file(self, path: Path) -> int:
        """Returns how many records it ran. The server starts again where the file changes its version."""
        served, count = None, 0
        for record in slt.read(path):
            version = record.hive
            if not record.head or not record.runs_in(version):
                continue
            if version != served:
                self.serve("--warehouse", path.relative_to(slt.TESTS), "--no-password", "--map", f"/data={slt.DATA}",
                           *([] if version == "default" else ["--hive", version]))
                served = version
            with self.subTest(f"{path.name}:{record.line}"):
                self.check(record)
            count += 1
        return count

    def test_cases(self):
        self.addCleanup(hive.TYPES_CONVERTER.update, dict(hive.TYPES_CONVERTER))
        hive.TYPES_CONVERTER.clear()  # decimals and timestamps stay as the server wrote them
        count = sum(map(self.check_file, sorted((slt.TESTS / "conformance").rglob("*.slt"))))
        self.assertGreater(count, 1000)
        print(f"{count} records", end=" ", flush=True)
