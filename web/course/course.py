"""Turns a folder of lessons into lessons.json, once each is proved. web/page/lesson.d.ts describes the result."""

import argparse
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import commands_of, forbidden_pattern
from lesson import Lesson, read_lesson
from markdown import Heading, LessonError, read_pieces
from proof import Json, Marker, example_of, prove


def natural_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def markdown_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise LessonError(folder, None, "there is no such folder")
    files = [path for path in folder.iterdir() if path.suffix.lower() in (".md", ".markdown") and path.name[0] != "."]
    return sorted(files, key=natural_order)


def is_readme(path: Path) -> bool:
    return path.stem.lower() == "readme"


def lesson_files(folder: Path) -> list[Path]:
    files = [path for path in markdown_files(folder) if not is_readme(path)]
    if not files:
        raise LessonError(folder, None, "the folder has no lessons, which are files whose names end in .md")
    first_named: dict[str, Path] = {}
    for path in files:
        if first_named.setdefault(path.stem, path) != path:
            raise LessonError(path, None, f"{first_named[path.stem].name} has the same name")
    return files


def course_title(folder: Path) -> str:
    pieces = (piece for path in markdown_files(folder) if is_readme(path) for piece in read_pieces(path))
    return next((piece.text for piece in pieces if isinstance(piece, Heading)), folder.resolve().name)


def entry_of(lesson: Lesson, example: Json) -> Json:
    optional = {
        "hint": lesson.hint,
        "each": lesson.setting("each"),
        "hive": lesson.setting("hive"),
        "forbidden": forbidden_pattern(lesson),
    }
    return {
        "id": lesson.path.stem,
        "title": lesson.title,
        "question": lesson.question,
        "setup": lesson.setup.text,
        "starter": lesson.starter.text if lesson.starter else "",
        "answer": lesson.answer.text,
        **{name: value for name, value in optional.items() if value},
        **example,
        "commands": commands_of(lesson),
    }


def build_lesson(skep: Path, path: Path) -> Json | LessonError:
    try:
        marker = Marker(skep, read_lesson(path))
        example = example_of(marker)
        prove(marker)
        return entry_of(marker.lesson, example)
    except LessonError as error:
        return error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skep", type=Path, required=True, help="the native program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    try:
        files, title = lesson_files(options.folder), course_title(options.folder)
    except LessonError as error:
        sys.exit(str(error))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        entries = list(pool.map(lambda path: build_lesson(options.skep.resolve(), path), files))
    if errors := [str(entry) for entry in entries if isinstance(entry, LessonError)]:
        sys.exit("\n".join(errors))
    options.output.parent.mkdir(parents=True, exist_ok=True)
    options.output.write_text(json.dumps({"title": title, "lessons": entries}) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
