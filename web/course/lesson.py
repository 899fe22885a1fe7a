"""Reads a lesson's file, in the format of docs/lessons.md."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown import Block, Heading, LessonError, Piece, read_pieces

SECTIONS = ("question", "tables", "starter", "hint", "answer", "also right", "wrong", "marking")
SYNONYMS = {"table": "tables", "hints": "hint", "answers": "answer", "wrong answers": "wrong"}
SQL_LANGUAGES = ("", "hive", "hql")  # and any with "sql" in its name
SETTING = re.compile(r"\s*(?:[-*+]\s+)?([a-z]+)\s*:\s*(\S.*?)\s*", re.I)
# What each setting takes, as a pattern and in words.
SETTINGS = {
    "each": (r"\w+=\S.*", "a variable and its values, such as ds=2024-03-01..2024-03-05 or ds=rides.ds"),
    "rerun": (r"yes|no|true|false", "yes or no"),
    "without": (r"\w+([, ]+\w+)*", "words, such as over, distinct"),
    "hive": (r"[\d.]+", "one version, such as 3.1"),
    "tries": (r"[1-9]\d*", "a number above 0"),
}

Sections = dict[str, list[Piece]]  # each starts with its heading


@dataclass(frozen=True)
class Sql:
    text: str
    line: int  # of the lesson's file, at which the text starts


@dataclass(frozen=True)
class Setting:
    value: str
    line: int


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    question: str
    hint: str
    setup: Sql
    starter: Sql | None
    answer: Sql
    also_right: list[Sql]
    wrong: list[Sql]
    settings: dict[str, Setting]

    def setting(self, name: str) -> str:
        return self.settings[name].value if name in self.settings else ""


def section_name(heading: Heading) -> str | None:
    name = " ".join(heading.text.lower().strip("*_: ").split())
    name = SYNONYMS.get(name, name)
    return name if name in SECTIONS else None


def cut_into_sections(path: Path, title: Heading, pieces: list[Piece]) -> Sections:
    """An unknown heading is refused: under a misspelt `## Answer`, the answer would be part of the question."""
    sections: Sections = {"question": [title]}
    current = sections["question"]
    for piece in pieces:
        if not isinstance(piece, Heading):
            current.append(piece)
        elif name := section_name(piece):
            is_new = name not in sections
            current = sections.setdefault(name, [piece])
            if not is_new and name not in ("question", "also right", "wrong"):
                raise LessonError(path, piece.line, f"a second '{piece.text}'; the first is on line {current[0].line}")
        elif piece.level > 2:
            current.append(piece)
        else:
            known = ", ".join(name.capitalize() for name in SECTIONS)
            cause = f"no section is named '{piece.text}'; there are {known}. For a heading of your own, use ###"
            raise LessonError(path, piece.line, cause)
    return sections


def prose_of(section: list[Piece]) -> str:
    return "\n".join(piece.source for piece in section[1:]).strip()


def sql_of(path: Path, section: list[Piece]) -> list[Sql]:
    found = [
        Sql(piece.code.rstrip() + "\n", piece.line + 1)
        for piece in section
        if isinstance(piece, Block) and ("sql" in piece.language or piece.language in SQL_LANGUAGES)
    ]
    if section and not found:
        raise LessonError(path, section[0].line, "this section has no SQL; put it between lines of ```sql and ```")
    return found


def only_sql_of(path: Path, section: list[Piece]) -> Sql:
    first, *others = sql_of(path, section)
    if others:
        cause = "this section takes one block of SQL; other right answers go under '## Also right'"
        raise LessonError(path, others[0].line - 1, cause)
    return first


def joined(blocks: list[Sql]) -> Sql:
    """Blank lines stand for what is between the blocks, so that an error's line is still right."""
    text = ""
    for block in blocks:
        text += "\n" * (block.line - blocks[0].line - text.count("\n")) + block.text
    return Sql(text, blocks[0].line)


def settings_of(path: Path, section: list[Piece]) -> dict[str, Setting]:
    settings: dict[str, Setting] = {}
    for piece in section[1:]:
        if not piece.source.strip():
            continue
        found = SETTING.fullmatch(piece.source.replace("`", ""))
        if not found or found[1].lower() not in SETTINGS:
            cause = f"expected a setting such as '- rerun: yes'; there are {', '.join(SETTINGS)}"
            raise LessonError(path, piece.line, cause)
        name, value = found[1].lower(), found[2]
        pattern, description = SETTINGS[name]
        if not re.fullmatch(pattern, value, re.I):
            raise LessonError(path, piece.line, f"{name} takes {description}, not '{value}'")
        if name in settings:
            raise LessonError(path, piece.line, f"{name} is set already, on line {settings[name].line}")
        settings[name] = Setting(value, piece.line)
    return settings


def read_lesson(path: Path) -> Lesson:
    pieces = list(read_pieces(path))
    title = next((piece for piece in pieces if piece.source.strip()), None)
    if not isinstance(title, Heading) or not title.text or title.level > 1 and section_name(title):
        raise LessonError(path, title.line if title else 1, "a lesson starts with its title, such as '# Counting rows'")
    sections = cut_into_sections(path, title, pieces[pieces.index(title) + 1 :])
    for name in "tables", "answer":
        if name not in sections:
            raise LessonError(path, title.line, f"the lesson has no section '## {name.capitalize()}'")
    if not prose_of(sections["question"]):
        raise LessonError(path, title.line, "the lesson has no question; write it below the title")
    return Lesson(
        path,
        title.text,
        question=prose_of(sections["question"]),
        hint=prose_of(sections.get("hint", [])),
        setup=joined(sql_of(path, sections["tables"])),
        starter=only_sql_of(path, sections["starter"]) if "starter" in sections else None,
        answer=only_sql_of(path, sections["answer"]),
        also_right=sql_of(path, sections.get("also right", [])),
        wrong=sql_of(path, sections.get("wrong", [])),
        settings=settings_of(path, sections.get("marking", [])),
    )
