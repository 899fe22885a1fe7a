"""The `console` blocks of the README and the docs print what they show, and the docs' links lead somewhere.

A block's commands start with `$ ` and run in a copy of queries/. A line of `...` stands for any lines, and a time
for any time.
"""

import re
import shutil
import subprocess

from harness import ROOT, SKEP, TIMEOUT, SkepTest

BLOCK = re.compile(r"^```console\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
TIME = re.compile(r"\d+\.\d+ m?s\b")
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)")
FENCED = re.compile(r"^(```+).*?^\1$", re.M | re.S)


def links_of(page):
    return LINK.findall(re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text())))


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def pattern_of(shown):
    lines = TIME.sub("TIME", shown).splitlines(keepends=True)
    return r"\A" + "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in lines) + r"\n*\Z"


class DocsTest(SkepTest):
    def check_page(self, name, folder=".", fewest=6, is_tracked=False):
        queries = shutil.copytree(ROOT / "queries", self.folder / "queries", ignore=shutil.ignore_patterns("warehouse"))
        env = {**self.env, "PATH": f"{SKEP.parent}:{self.env['PATH']}"}
        commands = [found for block in BLOCK.findall((ROOT / name).read_text()) for found in COMMAND.findall(block)]
        self.assertGreaterEqual(len(commands), fewest)
        if is_tracked:
            self.commit()
        for command, shown in commands:
            done = subprocess.run(
                ["sh", "-c", f"exec 2>&1; {command}"],
                cwd=queries / folder,
                env=env,
                capture_output=True,
                timeout=TIMEOUT,
            )
            self.assertRegex(TIME.sub("TIME", done.stdout.decode()), pattern_of(shown), command)
            self.assertIn(done.returncode, (0, 1) if shown else (0,), command)

    def test_readme(self):
        self.check_page("README.md")

    def test_tutorial(self):
        self.check_page("docs/tutorial.md")

    def test_project(self):
        self.check_page("docs/project.md", "shop")

    def test_lineage(self):
        self.check_page("docs/lineage.md", "shop", fewest=3)

    def test_impact(self):
        self.check_page("docs/impact.md", "shop", fewest=5, is_tracked=True)

    def test_links(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("*/*.md")]:
            for path, anchor in links_of(page):
                target = page.parent / path if path else page
                with self.subTest(f"{page.name} links to {path}#{anchor}"):
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors_of(target)))

    def test_the_index_has_every_page(self):
        listed = {path for path, _ in links_of(ROOT / "docs/README.md")}
        self.assertEqual({page.name for page in ROOT.glob("docs/*.md")} - listed, {"README.md"})
