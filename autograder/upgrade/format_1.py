"""Reads a class folder of format 1, and works out the grades that its program would export."""

import contextlib
import json
import math
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from autograder.base import database
from autograder.base.times import recorded_time
from autograder.bridge.tables import GRADEBOOK
from autograder.course.assignments import test_cell_of
from autograder.grades.scoring import Status, is_number
from autograder.record.results import FileResult, Loss
from autograder.record.settings import SETTINGS
from autograder.upgrade.editions import OLD_PROGRAM

_ROWS = """select s.student_id, n.id, c.name, {} from {} r
    join base_cell c on c.id = r.cell_id
    join submitted_notebook n on n.id = r.notebook_id
    join submitted_assignment s on s.id = n.assignment_id
    join assignment a on a.id = s.assignment_id where a.name = ?"""


class Row(NamedTuple):
    automatic: float | None
    marked: dict[str, Any]
    is_stale: bool
    """Whether the student handed in again after it was marked."""


def _loaded(path: Path, otherwise: Any) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return otherwise


class OldLesson:
    def __init__(self, root: Path, lesson: str) -> None:
        stored = _loaded(root / SETTINGS, {})
        self.deadline: dict[str, Any] = stored.get("deadlines", {}).get(lesson, {})
        self.assigned_files: dict[str, str] = stored.get("assigned_files", {})
        found = {
            path.stem: _loaded(path, None) for path in (root / "results" / lesson).glob("*.json")
        }
        self.results: dict[str, dict[str, Any]] = {s: each for s, each in found.items() if each}
        self.unmatched: list[dict[str, Any]] = _loaded(root / "unmatched" / f"{lesson}.json", [])
        self._waiting = {
            student
            for each in self.unmatched
            for student in (*each["students"], stored.get("assigned", {}).get(each["key"]))
        }
        self.handed_in = sorted(folder.parent.name for folder in root.glob(f"submitted/*/{lesson}"))
        self.rows: dict[str, dict[str, Row]] = {}
        self.notebooks: dict[str, str] = {}
        if database.is_whole(root / GRADEBOOK, "grade"):
            self._read_gradebook(root / GRADEBOOK, lesson)

    def _read_gradebook(self, path: Path, lesson: str) -> None:
        scores = _ROWS.format("auto_score, manual_score, extra_credit, needs_manual_grade", "grade")
        with contextlib.closing(database.connect(path)) as db:
            for student, notebook, cell, automatic, points, extra, flagged in db.execute(
                scores, [lesson]
            ):
                marked = {"points": points, "extra": extra or None}
                row = Row(automatic, marked, flagged and points is not None)
                self.rows.setdefault(student, {})[cell.removeprefix(test_cell_of(""))] = row
                self.notebooks[student] = notebook
            for student, _, cell, text in db.execute(
                _ROWS.format("manual_comment", "comment"), [lesson]
            ):
                if text and cell in self.rows.get(student, ()):
                    self.rows[student][cell].marked["comment"] = text

    def verdicts(self, digests: Collection[str]) -> dict[str, FileResult]:
        """The results that were stored for these files, by digest."""
        found = {}
        for each in self.results.values():
            if each.get("handin") in digests and not each.get("problem"):
                exercises = each["exercises"].items()
                found[each["handin"]] = FileResult(
                    score=sum(e["score"] for _, e in exercises),
                    lost={
                        n: Loss(e["failure"], e["mistake"], e["score"])
                        for n, e in exercises
                        if e["failure"]
                    },
                    written=each["written"],
                    language=each["language"],
                    program=OLD_PROGRAM,
                )
        return found

    def _days_late(self, student: str) -> int:
        due = self.deadline.get("extensions", {}).get(student, self.deadline.get("due"))
        given = self.deadline.get("handed_in", {}).get(student)
        time = recorded_time(given or self.results[student].get("timestamp"), "UTC")
        if not (due and time):
            return 0
        return max(math.ceil((time - datetime.fromisoformat(due)).total_seconds() / 86400), 0)

    def exported(self, student: str) -> float | Status:
        if student not in self.results:
            waits: Status = "needs_attention" if student in self._waiting else "missing"
            return "unmarked" if student in self.handed_in else waits
        if self.results[student].get("problem"):
            return "needs_attention"
        earned = 0.0
        for automatic, marked, _ in self.rows.get(student, {}).values():
            score = automatic if marked["points"] is None else marked["points"]
            if not is_number(score):
                return "unmarked"
            earned += (score or 0) + (marked["extra"] or 0)
        share = min(self._days_late(student) * self.deadline.get("percent_per_day", 0) / 100, 1)
        return round(earned - round(earned * share, 2), 2) if student in self.rows else "unmarked"
