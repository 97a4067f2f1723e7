"""Reads a lesson.md: MyST Markdown in which English and Korean cells stand side by side."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupytext.myst import MystMetadataParsingError, myst_to_notebook

from autograder.base.errors import CourseError
from mytorch.language import Text


@dataclass(frozen=True)
class Block:
    """One cell of the lesson. `place` says where it is, for error messages."""

    key: str
    place: str


@dataclass(frozen=True)
class Prose(Block):
    text: Text


@dataclass(frozen=True)
class Demo(Block):
    code: str
    needs_mytorch: bool


@dataclass(frozen=True)
class Answer(Block):
    """The solution of the exercise named `key`. Empty for one of the seven classics."""

    code: str
    points: float


@dataclass(frozen=True)
class Written(Block):
    """A model answer in words, with its rubric."""

    text: str
    points: float


def fault(block: Block, problem: str) -> CourseError:
    return CourseError(f"{block.place}, cell '{block.key}': {problem}")


def _raw_cells(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        notebook = myst_to_notebook(path.read_text(encoding="utf-8-sig"), add_source_map=True)
    except (MystMetadataParsingError, OSError, UnicodeError) as error:
        raise CourseError(f"{path}: {error}") from None
    for line, cell in zip(notebook.metadata["source_map"], notebook.cells, strict=True):
        yield f"{path}:{line + 1}", cell


def _options(block: Block, cell: Any, *allowed: str) -> Any:
    for name in sorted(cell.metadata.keys() - set(allowed)):
        raise fault(block, f"unknown option '{name}'; this kind of cell takes {', '.join(allowed)}")
    return cell.metadata


def _points(block: Block, cell: Any, kind: str) -> float:
    points = _options(block, cell, kind, "points").get("points")
    if isinstance(points, bool) or not isinstance(points, (int, float)) or not points > 0:
        raise fault(block, f"points must be a positive number, not {points!r}")
    return points


def read_lesson(path: Path) -> list[Block]:
    blocks: list[Block] = []
    cells = _raw_cells(path)
    topic, demos = "start", 0
    for place, cell in cells:
        options = cell.metadata
        named = next(
            (options[k] for k in ("en", "ko", "exercise", "written") if k in options), None
        )
        here = Block(str(named or f"{topic}-code-{demos + 1}"), place)
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,47}", here.key):
            raise fault(here, "a key is up to 48 letters, digits, - and _")
        if any(block.key == here.key for block in blocks):
            raise fault(here, "this key is already used in the lesson")
        if cell.cell_type == "code" and "exercise" in options:
            blocks.append(
                Answer(here.key, place, cell.source.strip(), _points(here, cell, "exercise"))
            )
        elif cell.cell_type == "code":
            needs = _options(here, cell, "needs").get("needs")
            if needs not in (None, "mytorch"):
                raise fault(here, f"the only thing that a cell can need is mytorch, not {needs!r}")
            blocks.append(Demo(here.key, place, cell.source.strip(), needs is not None))
            demos += 1
        elif "written" in options:
            blocks.append(
                Written(here.key, place, cell.source.strip(), _points(here, cell, "written"))
            )
        elif "en" in options:
            _options(here, cell, "en")
            _, korean = next(cells, (place, None))
            if korean is None or korean.metadata != {"ko": here.key}:
                raise fault(here, f'its Korean must come next, under +++ {{"ko": "{here.key}"}}')
            blocks.append(Prose(here.key, place, Text(cell.source.strip(), korean.source.strip())))
            topic, demos = here.key, 0
        else:
            opening = cell.source.strip()[:30]
            raise CourseError(
                f'{place}: the text "{opening}" needs +++ {{"en": "a-key"}} before it'
            )
    if not blocks or not isinstance(blocks[0], Prose) or not blocks[0].text.en.startswith("# "):
        raise CourseError(f"{path}: a lesson opens with a text cell that starts with its # title")
    return blocks
