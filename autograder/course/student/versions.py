"""Reads the student's work out of a notebook, as a version of each cell that they have typed in.

A notebook's metadata has a stamp for each such cell, with a version vector: its clock. So two files
tell which of them has the later answer, wherever they have been. The JupyterLab extension stamps a
cell whenever it is saved. An edit from another editor is stamped here, when it is first seen.

This file, `merging.py` and `lesson_folder.py` import neither NumPy nor mytorch: the site runs them
in a bare Python, before any kernel has started.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from autograder.base.notebooks import (
    METADATA_KEY,
    STUDENT_CELL,
    cell_digest,
    checksum,
    field_of,
    key_of,
    source_of,
    text_digest,
)

Cell = dict[str, Any]
Notebook = dict[str, Any]
Clock = Mapping[str, int]

_LIKE_OUR_KEYS = re.compile(r"[a-z]+(-[a-z]+)*|.*-code-\d+|text-\d+")
_LIKE_JUPYTERS_IDS = re.compile(r"[0-9a-f]{8}")
_VALID_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_CONTENT = ("cell_type", "source", "attachments")


@dataclass(frozen=True)
class Version:
    cell: Cell | None
    """None if the student has deleted the cell, or put our text back."""
    clock: Clock
    at: int
    """When it was saved, in milliseconds. This is only shown: the clock gives the order."""
    language: str
    is_shown: bool = True
    """False for one that waits in the metadata, until the student chooses."""

    def digest(self, key: str) -> str:
        return cell_digest(key, source_of(self.cell)) if self.cell else ""

    def comes_before(self, other: "Version") -> bool:
        is_seen = all(count <= other.clock.get(writer, 0) for writer, count in self.clock.items())
        return is_seen and self.clock != other.clock

    def stamp(self, key: str) -> dict[str, Any]:
        when = {"at": self.at, "language": self.language}
        return {"digest": self.digest(key), "clock": dict(self.clock), **when}

    def as_rival(self, key: str) -> dict[str, Any]:
        """The stamp of a version that is not shown, which has to hold its content too."""
        content = {name: value for name, value in (self.cell or {}).items() if name in _CONTENT}
        return self.stamp(key) | {"cell": content}


class Saved(NamedTuple):
    """A notebook, and when it was saved, in milliseconds."""

    notebook: Notebook
    at: int


def parse_notebook(content: bytes | str) -> Notebook | None:
    """Returns None for a damaged notebook, which may still be someone's work."""
    try:
        notebook: Notebook = json.loads(content)
        # These raise if a part that we rely on has the wrong form.
        for cell in notebook["cells"]:
            source_of(cell), cell["cell_type"], dict(cell.setdefault("metadata", {}))
        our_metadata(notebook)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return notebook


def our_metadata(notebook: Notebook) -> dict[str, Any]:
    """What the course keeps in a notebook's metadata. docs/formats.md lists it."""
    return dict(notebook.get("metadata", {}).get(METADATA_KEY, {}))


def stamps_of(notebook: Notebook) -> dict[str, dict[str, Any]]:
    """The stamps by their cells' keys, without any that an editor has damaged."""
    stamps = our_metadata(notebook).get("work")
    return {k: s for k, s in stamps.items() if _is_stamp(s)} if isinstance(stamps, dict) else {}


def _is_stamp(stamp: Any) -> bool:
    clock, rivals = field_of(stamp, "clock"), field_of(stamp, "rivals") or []
    return (
        isinstance(clock, dict)
        and all(isinstance(each, int) for each in (*clock.values(), stamp.get("at")))
        and all(isinstance(stamp.get(name), str) for name in ("digest", "language"))
        and isinstance(rivals, list)
        and all(
            _is_stamp(r) and parse_notebook(json.dumps({"cells": [r.get("cell")]})) for r in rivals
        )
    )


def is_answer(cell: Cell) -> bool:
    """Whether it is a cell for the student to fill in, which a blank must never replace."""
    is_solution = field_of(cell, "metadata", "nbgrader", "solution")
    return bool(is_solution) or key_of(cell) == STUDENT_CELL


def keyed_cells(notebook: Notebook) -> dict[str, Cell]:
    """Every cell, in order, under a key of its own. A student's copy of our cell goes by its id."""
    originals = {key_of(c) for c in notebook["cells"] if key_of(c) == c.get("id")}
    found: dict[str, Cell] = {}
    for cell in notebook["cells"]:
        text, own_id = (
            source_of(cell),
            str(cell.get("id") or field_of(cell, "metadata", "id") or ""),
        )
        key = key_of(cell) or own_id
        if key in found or (key in originals and key != own_id):
            key = own_id
        if text.startswith("student_name =") and STUDENT_CELL not in originals | found.keys():
            key = STUDENT_CELL  # some editors give every cell a new id
        while key in found or not _VALID_ID.fullmatch(key):
            key = f"own-{cell_digest(key, text)}"
        found[key] = cell
    return found


def _unedited_by_guess(notebook: Notebook, blank: Notebook) -> set[str]:
    """The keys of our unedited cells in a notebook from before they were listed in its metadata."""
    cells, ours = keyed_cells(notebook), keyed_cells(blank)
    in_slides = [key for key, cell in cells.items() if "slideshow" in cell["metadata"]]
    given = [
        key
        for key in in_slides or cells
        if key in ours or (_LIKE_OUR_KEYS.fullmatch(key) and not _LIKE_JUPYTERS_IDS.fullmatch(key))
    ]
    emptied = [ours.get(key, cells[key]) if is_answer(cells[key]) else cells[key] for key in given]
    only_answers = text_digest({"cells": emptied}) == our_metadata(notebook).get("edition")

    def is_unedited(key: str, cell: Cell) -> bool:
        if is_answer(cell):
            stored = field_of(cell, "metadata", "nbgrader", "checksum")
            return bool(stored) and stored == checksum(cell)
        if only_answers or key not in ours:
            return True
        # Texts change often and code seldom. The file itself is kept, should this be wrong.
        return cell["cell_type"] != "code" and source_of(ours[key]) not in source_of(cell)

    return {key for key in given if is_unedited(key, cells[key])}


def typed_cells(notebook: Notebook, blanks: Mapping[str, Notebook]) -> dict[str, Cell]:
    """The cells whose text is the student's: answers, their own cells, and ours that they edited."""
    listed = str(our_metadata(notebook).get("given", "")).split()
    given = {*listed, *(d for each in blanks.values() for d in our_metadata(each)["given"].split())}
    blank = blanks.get(str(our_metadata(notebook).get("language")), blanks["en"])
    unedited, ours = set() if listed else _unedited_by_guess(notebook, blank), keyed_cells(blank)
    # An editor that gives every cell a new id still leaves the text of ours as it was.
    our_texts = {source_of(cell) for each in blanks.values() for cell in each["cells"]}
    cells = keyed_cells(notebook)
    has_lost_ids = 2 * len(cells.keys() & ours.keys()) < len(ours) and len(cells) >= len(ours)

    def is_typed(key: str, cell: Cell) -> bool:
        text = source_of(cell)
        if field_of(ours.get(key, cell), "metadata", "nbgrader", "locked") or not text.strip():
            return False
        is_ours = key in unedited or cell_digest(key, text) in given
        return not is_ours and not (has_lost_ids and text in our_texts)

    return {key: cell for key, cell in cells.items() if is_typed(key, cell)}


def versions_in(saved: Saved, blanks: Mapping[str, Notebook]) -> Iterator[tuple[str, Version]]:
    """Each version that a notebook holds, with its cell's key."""
    typed, stamps = typed_cells(saved.notebook, blanks), stamps_of(saved.notebook)
    language = str(our_metadata(saved.notebook).get("language", "en"))
    for key in {**typed, **stamps}:
        version, stamp = Version(typed.get(key), {}, saved.at, language), stamps.get(key, {})
        if stamp.get("digest") == version.digest(key):
            yield key, Version(version.cell, stamp["clock"], stamp["at"], stamp["language"])
        else:
            # The writer is named after the edit, so that the same edit is always the same version.
            clock = stamp.get("clock", {})
            writer = cell_digest(json.dumps(clock, sort_keys=True), version.digest(key))
            yield key, replace(version, clock=clock | {writer: 1})
        for rival in stamp.get("rivals", ()):
            yield key, Version(rival["cell"], rival["clock"], rival["at"], rival["language"], False)
