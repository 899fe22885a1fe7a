"""`complete`, the command behind the playground's editor."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import SKEP


class CompleteTest(unittest.TestCase):
    def complete(self, script, offset=None):
        """The cursor is at the `|`."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "sales.csv").write_text("day,amount\n2024-01-01,3\n", encoding="utf-8")
            Path(folder, "q.sql").write_text(script.replace("|", ""), encoding="utf-8")
            offset = offset or str(script.encode().index(b"|"))
            command = [SKEP.with_name("web-skep"), "complete", "--csv", "sales.csv", "q.sql", offset]
            return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)

    def test_it_offers_the_columns_of_an_attached_table(self):
        self.assertEqual(self.complete("select 'é', s.| from sales s").stdout, "amount\nday\n")

    def test_it_knows_what_the_script_has_made_so_far_despite_errors(self):
        done = self.complete("select nope; create table stock (k int); select * from st|; create table stale (k int)")
        self.assertEqual((done.stdout, done.stderr), ("stock\n", ""))

    def test_it_offers_the_columns_of_a_table_of_the_script(self):
        self.assertEqual(self.complete("create table t (total int); select t.| from t").stdout, "total\n")

    def test_a_wrong_offset_is_refused(self):
        for offset in ("99", "x"):
            done = self.complete("select", offset)
            self.assertEqual(done.returncode, 2)
            self.assertIn("offset", done.stderr)
