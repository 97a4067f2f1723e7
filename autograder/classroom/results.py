"""What grading found for one student. It is kept as JSON in the class folder."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from autograder.base.files import write_whole


class Mark(TypedDict):
    score: float
    max_score: float
    failure: str | None
    mistake: str | None


@dataclass
class Result:
    student: str
    max_score: float
    fingerprint: str = ""
    """Covers the hand-in, the checks and the seed. While it holds, nothing need run again."""
    handin: str = ""
    """The digest of the file as handed in."""
    timestamp: str | None = None
    """The hand-in time, where nbgrader collected one."""
    origin: dict[str, Any] = field(default_factory=dict)
    """From an LMS: its name as "system", its id for the student as "user", and "late"."""
    assigned: str | None = None
    """The file's key, if the instructor said whose it is."""
    language: str = "en"
    exercises: dict[str, Mark] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    """For each answer in words: "answered", "blank" or "missing"."""
    notes: list[str] = field(default_factory=list)
    problem: str | None = None
    """Why it could not be graded."""

    @property
    def score(self) -> float | None:
        return None if self.problem else sum(mark["score"] for mark in self.exercises.values())

    def public(self) -> dict[str, Any]:
        """The form that ``grade --json`` prints."""
        return {
            "status": "needs_attention" if self.problem else "graded",
            "score": self.score,
            "max_score": self.max_score,
            "notes": [self.problem, *self.notes] if self.problem else self.notes,
            "exercises": {
                name: {"score": m["score"], "max_score": m["max_score"], "failure": m["failure"]}
                for name, m in self.exercises.items()
            },
        }

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(vars(self)).encode())

    @classmethod
    def load(cls, path: Path) -> Result | None:
        """A result can always be made again, so one that cannot be read counts as none."""
        try:
            return cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
