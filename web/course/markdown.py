"""Cuts Markdown into headings, fenced blocks and other lines: as much of CommonMark as a lesson's layout needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"( *)(`{3,}(?!.*`)|~{3,})\s*(\S*)")
# The space after ## is often forgotten; but #1 is no heading.
HEADING = re.compile(r" {0,3}(#{2,6}|#(?!\S))(?!#)\s*(.*?)(?:\s+#+)?\s*$")
UNDERLINE = re.compile(r" {0,3}(=+|-+)\s*$")


class LessonError(Exception):
    def __init__(self, path: Path, line: int | None, cause: str) -> None:
        super().__init__(f"{path}:{line}: error: {cause}" if line else f"{path}: error: {cause}")


@dataclass(frozen=True)
class Piece:
    line: int  # its first
    source: str  # as it was written


@dataclass(frozen=True)
class Heading(Piece):
    level: int
    text: str


@dataclass(frozen=True)
class Block(Piece):
    language: str
    code: str


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LessonError(path, line, "this is not UTF-8; save the file in that encoding") from None
    except OSError as error:
        raise LessonError(path, None, str(error.strerror)) from None


def read_block(path: Path, lines: list[str], start: int, opening: re.Match[str]) -> Block:
    indent, fence, language = opening.groups()
    for end in range(start + 1, len(lines)):
        if re.fullmatch(rf"\s*{fence}{fence[0]}*\s*", lines[end]):
            code = [re.sub(rf"^ {{0,{len(indent)}}}", "", line) for line in lines[start + 1 : end]]
            return Block(start + 1, "\n".join(lines[start : end + 1]), language.lower(), "\n".join(code))
        if lines[end].lstrip().lower().startswith(fence + "sql"):
            break
    raise LessonError(path, start + 1, f"this block is not closed; end it with a line of {fence}")


def read_piece(path: Path, lines: list[str], index: int) -> Piece:
    line, following = lines[index], "".join(lines[index + 1 : index + 2])
    if opening := FENCE.match(line):
        return read_block(path, lines, index, opening)
    if heading := HEADING.match(line):
        return Heading(index + 1, line, len(heading[1]), heading[2])
    stands_alone = line.strip() and (index == 0 or not lines[index - 1].strip() or FENCE.match(lines[index - 1]))
    if stands_alone and UNDERLINE.match(following):
        return Heading(index + 1, f"{line}\n{following}", 1 if "=" in following else 2, line.strip())
    return Piece(index + 1, line)


def read_pieces(path: Path) -> Iterator[Piece]:
    lines = read_lines(path)
    index = 0
    while index < len(lines):
        piece = read_piece(path, lines, index)
        index += piece.source.count("\n") + 1
        yield piece
