"""The one merge, cell by cell. A change of language, a newer text and a backup all go through it.

A version gives way only to one that was made from it. Where two were made apart, both stay: each
notebook goes on showing its own, and holds the other in its metadata until the student chooses.
"""

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from autograder.base.notebooks import METADATA_KEY, cell_digest, source_of, text_digest
from autograder.course.student.versions import (
    Cell,
    Clock,
    Notebook,
    Saved,
    Version,
    is_answer,
    keyed_cells,
    our_metadata,
    typed_cells,
    versions_in,
)

_OUR_TEXT = "-text"
"""Ends the id of our text, where it stands above the student's edit of another text of that cell."""


def _joined(versions: Iterable[Version]) -> Clock:
    """The earliest clock that comes before none of theirs."""
    clock: dict[str, int] = {}
    for version in versions:
        clock |= {writer: max(n, clock.get(writer, 0)) for writer, n in version.clock.items()}
    return clock


def _latest(key: str, versions: Sequence[Version]) -> list[Version]:
    """Those that no other was made from, with the one saved last first. Equal texts count as one."""
    latest = [v for v in versions if not any(v.comes_before(other) for other in versions)]
    deletions = [each for each in latest if not each.cell]
    by_text = defaultdict(list)
    for version in sorted([each for each in latest if each.cell] or latest, key=lambda v: -v.at):
        by_text[version.digest(key)].append(version)
    return [replace(same[0], clock=_joined(same + deletions)) for same in by_text.values()]


def _is_only_a_copy(notebook: Notebook) -> bool:
    """Whether version 0.1.0 copied answers into it, and the student has not typed in it since."""
    return our_metadata(notebook).get("offered") == text_digest(notebook)


class Work:
    """All that the student has typed into some notebooks of one lesson."""

    def __init__(self, blanks: Mapping[str, Notebook], files: Sequence[Saved]) -> None:
        self._blanks, self._ours = blanks, keyed_cells(blanks["en"])
        self._notebooks = [each.notebook for each in sorted(files, key=lambda each: -each.at)]
        found: dict[str, list[Version]] = defaultdict(list)
        for saved in sorted(files, key=lambda each: _is_only_a_copy(each.notebook)):
            known, present = set(found), keyed_cells(saved.notebook).keys()
            for key, version in versions_in(saved, blanks):
                is_blank = not version.cell and key in self._ours and is_answer(self._ours[key])
                is_spare = key in known and _is_only_a_copy(saved.notebook)
                if not (is_blank or is_spare or self._is_renamed(key, version, found, present)):
                    found[key].append(version)
        self.versions = {key: _latest(key, each) for key, each in found.items()}
        """By each cell's key. More than one is a conflict."""

    def _is_renamed(
        self, key: str, new: Version, found: Mapping[str, list[Version]], present: Iterable[str]
    ) -> bool:
        """Whether it is a student's own cell that another notebook has under another id."""
        if key in self._ours or key in found or not new.cell:
            return False
        elsewhere = found.keys() - self._ours.keys() - set(present)
        return any(each.digest(key) == new.digest(key) for k in elsewhere for each in found[k])

    @property
    def conflicts(self) -> dict[str, list[Version]]:
        return {key: each for key, each in self.versions.items() if len(each) > 1}

    @property
    def last_typed(self) -> Version | None:
        typed = (each for versions in self.versions.values() for each in versions if each.cell)
        return max(typed, key=lambda each: each.at, default=None)

    def holds(self, notebook: Notebook) -> bool:
        """Whether each text that the student has typed into the notebook is among the versions."""
        texts = {source_of(v.cell) for each in self.versions.values() for v in each if v.cell}
        return all(
            source_of(cell) in texts for cell in typed_cells(notebook, self._blanks).values()
        )

    def choose(self, key: str, digest: str) -> None:
        """Ends a conflict in favour of the version with this digest, if that is still one of them."""
        rivals = self.versions.get(key, [])
        for chosen in [each for each in rivals if each.digest(key) == digest]:
            clock = _joined(rivals)
            writer = cell_digest(str(sorted(clock.items())), digest)
            self.versions[key] = [replace(chosen, clock={**clock, writer: 1})]

    def notebook(self, language: str, present: Notebook | None) -> Notebook:
        """The lesson's notebook with this work in it. Of `present`, it changes no more than it must."""
        blank = self._blanks[language]
        typed = typed_cells(present, self._blanks) if present else {}
        own = {key: cell_digest(key, source_of(cell)) for key, cell in typed.items()}
        ordered = {
            key: sorted(versions, key=lambda each: each.digest(key) != own.get(key))
            for key, versions in self.versions.items()
        }
        shown = {key: each[0].cell for key, each in ordered.items() if each[0].cell}
        wanted = {key: cell_digest(key, source_of(cell)) for key, cell in shown.items()}
        if present and own == wanted and is_same_text(present, blank):
            new = present | {"metadata": copy.deepcopy(present["metadata"])}
        else:
            new = self._rebuilt(blank, shown, [present] if present else [])
        new["metadata"][METADATA_KEY].pop("work", None)
        if ordered:
            new["metadata"][METADATA_KEY]["work"] = {k: _stamp(k, v) for k, v in ordered.items()}
        return new

    def _rebuilt(self, blank: Notebook, shown: Mapping[str, Cell], own: list[Notebook]) -> Notebook:
        new = copy.deepcopy(blank)
        sources = list(map(keyed_cells, own + self._notebooks))
        cells = keyed_cells(new)
        order = _in_order(list(cells), shown, sources)
        for key, cell in shown.items():
            content: Cell = {name: cell[name] for name in ("source", "attachments") if name in cell}
            if key not in cells:
                cells[key] = {"id": key, "metadata": {}}
            elif _hides_our_text(cells[key], cell):
                _put_our_text_above(new, key, cells, order)
            if cells[key].get("cell_type") != cell["cell_type"] and not is_answer(cells[key]):
                cells[key] = {n: cells[key][n] for n in ("id", "metadata")}
                cells[key]["cell_type"] = cell["cell_type"]
            cells[key] |= content
        new["cells"] = [cells[key] for key in order]
        _copy_outputs(new, sources, len(own))
        return new


def is_same_text(notebook: Notebook, blank: Notebook) -> bool:
    """Whether the notebook was made from this text of the lesson."""
    ours, theirs = our_metadata(blank), our_metadata(notebook)
    return "given" in theirs and all(theirs.get(n) == ours[n] for n in ("edition", "language"))


def _stamp(key: str, versions: Sequence[Version]) -> dict[str, Any]:
    shown, *rivals = versions
    return shown.stamp(key) | (
        {"rivals": [each.as_rival(key) for each in rivals]} if rivals else {}
    )


def _in_order(
    ours: list[str], shown: Iterable[str], sources: Sequence[Mapping[str, Cell]]
) -> list[str]:
    """Our keys, with each of the student's after the cell that it followed."""
    order, waiting = list(ours), [key for key in shown if key not in ours]
    for cells in sources:
        place = 0
        for key in cells:
            if key in waiting:
                waiting.remove(key)
                order.insert(place, key)
            if key in order:
                place = order.index(key) + 1
    return order + waiting


def _hides_our_text(ours: Cell, edited: Cell) -> bool:
    """Whether an edited paragraph would hide its translation, or a correction."""
    is_prose = ours["cell_type"] == "markdown" and not is_answer(ours)
    return is_prose and source_of(ours) not in source_of(edited)


def _put_our_text_above(new: Notebook, key: str, cells: dict[str, Cell], order: list[str]) -> None:
    above = key[: 64 - len(_OUR_TEXT)] + _OUR_TEXT
    if above not in order:
        cells[above] = cells[key] | {"id": above}
        order.insert(order.index(key), above)
        new["metadata"][METADATA_KEY]["given"] += " " + cell_digest(above, source_of(cells[key]))


def _copy_outputs(new: Notebook, sources: Sequence[Mapping[str, Cell]], own: int) -> None:
    """Gives each code cell what it showed before. The first `own` sources are this very notebook.

    A check shows what it said of the very answer that is now above it, in whichever notebook.
    """
    answer = None
    for cell in new["cells"]:
        if cell["cell_type"] != "code":
            continue
        cell.pop("attachments", None)
        is_check = answer and cell["metadata"].get("nbgrader", {}).get("grade")
        same = [cell, answer] if is_check else [cell]
        ran = (
            cells[cell["id"]]
            for cells in (sources if is_check else sources[:own])
            if all(source_of(cells.get(c["id"], {"source": ""})) == source_of(c) for c in same)
        )
        before: Cell = next((each for each in ran if each.get("outputs")), {"outputs": []})
        cell |= {"outputs": before["outputs"], "execution_count": before.get("execution_count")}
        answer = cell if is_answer(cell) else answer
