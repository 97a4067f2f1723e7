"""An instructor's nbgrader notebook: each cell's role, and the version that students get."""

import copy
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from urllib.parse import unquote

from autograder.base.errors import CourseError
from autograder.base.notebooks import KERNEL, checksum, field_of, key_of, source_of
from autograder.base.text import decoded
from autograder.imported.markers import without_secrets
from autograder.imported.settings import Settings
from mytorch.language import Text

Role = Literal["plain", "locked", "answer", "test", "marked", "task"]
"""An "answer" is tested by other cells. A person gives the points for "marked" and for "task"."""

_DAMAGED = Text(
    "{place} is damaged, or is no notebook of format 4.",
    "손상되었거나 형식 4의 노트북이 아닙니다: {place}",
)
_NOT_PYTHON = Text(
    "{place} is in {language}. Only Python can be graded.",
    "파이썬만 채점할 수 있습니다. {place} 노트북의 언어: {language}",
)
_BAD_POINTS = Text(
    "{place}: Its points must be a number, 0 or more.", "{place}: 배점은 0 이상의 수여야 합니다."
)
_BAD_ID = Text(
    "{place}: It needs an id that no other cell has.",
    "{place}: 다른 셀과 겹치지 않는 ID가 필요합니다.",
)


@dataclass(frozen=True, eq=False)
class SourceCell:
    key: str
    role: Role
    is_code: bool
    source: str
    blank: str
    """Its text as students get it."""
    points: float
    is_frame: bool
    """Whether it is from the header or the footer."""
    as_given: dict[str, Any]

    @property
    def is_graded(self) -> bool:
        return self.role in ("test", "marked", "task")


@dataclass(frozen=True, eq=False)
class SourceNotebook:
    path: str
    cells: Sequence[SourceCell]
    frame: dict[str, Any]
    """Its JSON, without the cells."""

    @property
    def is_graded(self) -> bool:
        return any(each.is_graded for each in self.cells)

    @cached_property
    def blank(self) -> bytes:
        return self._with([each.as_given for each in self.cells])

    @cached_property
    def solved(self) -> bytes:
        return self._with([each.as_given | {"source": each.source} for each in self.cells])

    def _with(self, cells: list[dict[str, Any]]) -> bytes:
        text = json.dumps({"cells": cells} | self.frame, indent=1, ensure_ascii=False)
        return (text + "\n").encode(errors="replace")


def _parsed(content: bytes, place: str) -> dict[str, Any]:
    try:
        notebook = json.loads(decoded(content, ("utf_8", "utf_16", "cp949"))[0], strict=False)
        for cell in notebook["cells"]:
            cell["source"] = source_of(cell).replace("\r\n", "\n")
            cell["metadata"], cell["cell_type"] = (
                dict(cell.get("metadata", {})),
                str(cell["cell_type"]),
            )
    except (ValueError, LookupError, TypeError):
        raise CourseError(_DAMAGED(place=place)) from None
    return dict(notebook)


def _role(about: dict[str, Any], is_code: bool) -> Role:
    if about.get("task"):
        return "task"
    if about.get("grade"):
        return "test" if is_code and not about.get("solution") else "marked"
    return "answer" if about.get("solution") else "locked" if about.get("locked") else "plain"


def _points(about: dict[str, Any], place: str) -> float:
    try:
        points = float(about.get("points") or 0)  # the oldest metadata has them as text
    except (ValueError, TypeError):
        points = -1
    if not 0 <= points < math.inf:
        raise CourseError(_BAD_POINTS(place=place))
    return points


def _as_given(cell: dict[str, Any], role: Role, text: str, points: float) -> dict[str, Any]:
    """A cell as nbgrader would hand it out, so that its Validate button works too."""
    given: dict[str, Any] = copy.deepcopy(cell) | {"source": text}
    metadata = given["metadata"]
    if cell["cell_type"] == "code":
        given |= {"outputs": [], "execution_count": None}
    if shown := {n: a for n, a in given.pop("attachments", {}).items() if n in unquote(text)}:
        given["attachments"] = shown
    if role == "plain":
        metadata.pop("nbgrader", None)
        return given
    flags = {
        flag: bool(metadata["nbgrader"].get(flag))
        for flag in ("grade", "solution", "locked", "task")
    }
    about = flags | {"grade_id": key_of(cell), "schema_version": 3, "cell_type": cell["cell_type"]}
    metadata["nbgrader"] = about | ({"points": points} if flags["grade"] or flags["task"] else {})
    metadata["nbgrader"]["checksum"] = checksum(given)
    metadata |= {"deletable": False} | ({} if flags["solution"] else {"editable": False})
    return given


def _cell(cell: dict[str, Any], settings: Settings, place: str, is_frame: bool) -> SourceCell:
    about, is_code = field_of(cell, "metadata", "nbgrader") or {}, cell["cell_type"] == "code"
    role, source = _role(about, is_code), cell["source"]
    stub = settings.code_stub if is_code else settings.text_stub
    blank = without_secrets(source, settings, place, lambda _: stub)
    if about.get("solution") and settings.solution_markers[0] not in source:
        blank = stub
    if role == "plain" and settings.solution_markers[0] in source:  # its author forgot to label it
        return SourceCell(
            key_of(cell),
            "answer",
            is_code,
            source,
            blank,
            0,
            is_frame,
            _as_given(cell, role, blank, 0),
        )
    points = _points(about, place) if role in ("test", "marked", "task") else 0
    return SourceCell(
        key_of(cell),
        role,
        is_code,
        source,
        blank,
        points,
        is_frame,
        _as_given(cell, role, blank, points),
    )


def read_notebook(
    path: str, content: bytes, settings: Settings, header: bytes = b"", footer: bytes = b""
) -> SourceNotebook:
    notebook = _parsed(content, path)
    before, after = (_parsed(each or b'{"cells": []}', path)["cells"] for each in (header, footer))
    cells, keys = list[SourceCell](), set[str]()
    for at, cell in enumerate([*before, *notebook["cells"], *after], 1 - len(before)):
        place = Text("{path}, cell {at}", "{path} {at}번째 셀")(path=path, at=at)
        cells.append(found := _cell(cell, settings, place, not 1 <= at <= len(notebook["cells"])))
        if found.is_graded and (not found.key or found.key in keys):
            raise CourseError(_BAD_ID(place=place))
        keys.add(found.key)
    language = field_of(notebook, "metadata", "kernelspec", "language") or "python"
    if not str(language).lower().startswith("python") and any(each.is_graded for each in cells):
        raise CourseError(_NOT_PYTHON(place=path, language=language))
    # Other metadata, such as the state of widgets, can hold what the model answers have shown.
    kernel = field_of(notebook, "metadata", "kernelspec") or KERNEL
    minor = 5 if all("id" in each.as_given for each in cells) else 4
    for each in cells if minor < 5 else ():
        each.as_given.pop("id", None)
    frame = {"metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": minor}
    return SourceNotebook(path, cells, frame)
