"""Includes point one way: a folder includes only from those above it in the table of docs/architecture.md."""

import os
import re
import subprocess
import unittest
from graphlib import TopologicalSorter
from pathlib import Path

from harness import SKEP

ROOT = Path(__file__).resolve().parents[2]
SOURCE_SUFFIXES = {".c", ".h", ".l", ".y"}
BASICS = ("common/", "versions/", "values/", "lexer/")
ENGINE = ("parser/", "storage/", "engine/")


def documented_layers():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = page.split("## Folders")[1].split("\n## ")[0]
    return re.findall(r"^\| `([a-z/]+/)` \|", table, re.M)


LAYERS = documented_layers()


def public_headers():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*?) \|", page.split("## The public face")[1].split("\n## ")[0], re.M)
    patterns = re.findall(r"`(\S+\.h)`", " ".join(rows))
    return {path.relative_to(ROOT).as_posix() for pattern in patterns for path in ROOT.glob(pattern)}


def layer_of(path):
    """The innermost listed folder that holds the path."""
    return max((layer for layer in LAYERS if path.startswith(layer)), key=len)


def includes():
    """Each source file with each header of ours that it includes."""
    for top in {layer.split("/")[0] for layer in LAYERS}:
        for file in (ROOT / top).rglob("*"):
            if file.suffix in SOURCE_SUFFIXES:
                for header in re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.M):
                    yield file.relative_to(ROOT).as_posix(), header


class LayersTest(unittest.TestCase):
    def setUp(self):
        self.includes = list(includes())
        self.assertIn(("common/arena.c", "common/arena.h"), self.includes)

    def test_no_file_includes_from_a_later_layer(self):
        wrong = [
            (file, header)
            for file, header in self.includes
            if LAYERS.index(layer_of(header)) > LAYERS.index(layer_of(file))
        ]
        self.assertEqual(wrong, [])

    def test_the_folders_of_verify_include_one_way(self):
        needs = {}
        for file, header in self.includes:
            if file.startswith("verify/") and Path(file).parent != Path(header).parent:
                needs.setdefault(Path(file).parent, set()).add(Path(header).parent)
        order = list(TopologicalSorter(needs).static_order())
        self.assertLess(order.index(Path("verify/compare")), order.index(Path("verify/search")))

    def test_storage_knows_no_syntax_tree(self):
        wrong = [
            (file, header)
            for file, header in self.includes
            if file.startswith("storage/") and header.startswith(("lexer/", "parser/"))
        ]
        self.assertEqual(wrong, [])

    def test_only_formats_know_their_insides(self):
        found = {
            (file, header)
            for file, header in self.includes
            if file.startswith(ENGINE)
            and not file.startswith("storage/formats/")
            and re.match(r"storage/formats/\w+/", header)
        }
        allowed = {
            # The options of inference, and the inferring of a loose file's columns: both public headers.
            ("storage/warehouse.h", "storage/formats/infer/overrides.h"),
            ("storage/file_tables.h", "storage/formats/infer/csv_file.h"),
            ("storage/file_tables.c", "storage/formats/infer/json_file.h"),
            ("storage/file_tables.c", "storage/formats/infer/merged_type.h"),
            ("storage/folder_table.c", "storage/formats/infer/csv_file.h"),
            ("storage/folder_table.c", "storage/formats/infer/merged_type.h"),
            ("storage/file_rows.h", "storage/formats/infer/csv_file.h"),
            # TRANSFORM's lines go through pipes: it has no file and no table.
            ("engine/exec/transform.c", "storage/formats/text/delimited.h"),
            # Nor has the result of a query, which Hive keeps as such text.
            ("engine/statements/dispatch.c", "storage/formats/text/delimited.h"),
        }
        self.assertEqual(found, allowed)

    def test_the_format_record_knows_no_format(self):
        headers = [header for file, header in self.includes if re.fullmatch(r"storage/formats/\w+\.[ch]", file)]
        self.assertIn("storage/formats/format.h", headers)
        self.assertEqual([header for header in headers if re.match(r"storage/formats/\w+/", header)], [])

    def test_tools_include_only_the_public_headers(self):
        public = public_headers()
        wrong = [
            (file, header)
            for file, header in self.includes
            if (file in public or not file.startswith(ENGINE + BASICS))
            and header.startswith(ENGINE)
            and header not in public
        ]
        self.assertEqual(wrong, [])

    def test_only_the_engine_begins_a_transaction(self):
        files = {file for file, _ in self.includes if "warehouse_begin(" in (ROOT / file).read_text(encoding="utf-8")}
        self.assertIn("engine/statement.c", files)
        self.assertEqual([file for file in files if not file.startswith(ENGINE)], [])

    def test_no_folder_holds_more_than_forty_files(self):
        folders = {(ROOT / file).parent for file, _ in self.includes}
        crowded = [folder for folder in folders if sum(path.is_file() for path in folder.iterdir()) > 40]
        self.assertEqual(crowded, [])

    def test_all_headers_can_be_included_together(self):
        headers = sorted({header for _, header in self.includes if header.endswith(".h") and (ROOT / header).exists()})
        source = "".join(f'#include "{header}"\n' for header in headers)
        compiler = [*os.environ.get("CC", "cc").split(), "-std=gnu11", "-D_GNU_SOURCE", "-I.", f"-I{SKEP.parent}"]
        xml = subprocess.check_output(["xml2-config", "--cflags"], text=True).split()
        command = [*compiler, *xml, "-fsyntax-only", "-xc", "-"]
        done = subprocess.run(command, cwd=ROOT, input=source, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
