"""What the record's decisions come to: of two on one matter, the later counts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from autograder.checks.libraries import Name
from autograder.intake.directory import Directory
from autograder.intake.roster import Student
from autograder.record.store import Decision


@dataclass
class Facts:
    owners: dict[str, Decision] = field(default_factory=dict)
    """By the key of a file, or by an account."""

    newest: int = 0
    """The id of the last decision that was added."""

    def add(self, decisions: Iterable[Decision]) -> None:
        for each in decisions:
            self.newest = each.id
            if each.kind != "owner":
                self._add(each, each.student, each.about)
            elif each.about["students"] is None:
                self.owners.pop(each.about["subject"], None)
            else:
                self.owners[each.about["subject"]] = each

    def _add(self, decision: Decision, student: str, about: dict[str, Any]) -> None:
        raise NotImplementedError


@dataclass
class ClassFacts(Facts):
    roster: dict[str, Student] = field(default_factory=dict)
    left: set[str] = field(default_factory=set)
    lessons: dict[str, bool] = field(default_factory=dict)
    """For each, whether it is one of the instructor's own."""
    released: dict[str, dict[str, Any]] = field(default_factory=dict)
    libraries: dict[str, Name] = field(default_factory=dict)
    """What a lesson's hand-ins run on, where the instructor has chosen."""

    def _add(self, decision: Decision, student: str, about: dict[str, Any]) -> None:
        match decision.kind:
            case "enrol":
                self.roster[student] = Student(student, **about)
            case "leave":
                (self.left.discard if about["undo"] else self.left.add)(student)
            case "lesson":
                self.lessons[about["name"]] = about["own"]
            case "release":
                self.released[about["name"]] = about
            case "library":
                self.libraries[about["name"]] = about["library"]

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.roster)

    def name_of(self, student: str) -> str:
        return self.roster[student].name if student in self.roster else ""


@dataclass
class LessonFacts(Facts):
    due: datetime | None = None
    percent_per_day: float = 0
    core: bool = False
    """Whether the ★ exercises are left out of the grade."""
    extensions: dict[str, datetime] = field(default_factory=dict)
    handed_in: dict[int | str, datetime] = field(default_factory=dict)
    """By a file's id or, where the time was given before any file came, by student."""
    excused: set[str] = field(default_factory=set)
    picks: dict[str, Decision] = field(default_factory=dict)
    marks: dict[int, list[Decision]] = field(default_factory=lambda: defaultdict(list))
    """By the file that was marked."""
    rubric_changes: dict[str, list[dict[str, Any]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """By question: new points for an item, or a new item."""
    participants: dict[str, dict[str, str]] = field(default_factory=dict)
    """The name and e-mail address for each of Moodle's numbers, from its worksheet."""
    suspects: dict[int, list[str]] = field(default_factory=dict)
    """Whose a file may be, if format 1 listed it and did not keep it."""
    unplaced: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Marks that were found in a gradebook, and could not be given to an answer."""

    def _add(self, decision: Decision, student: str, about: dict[str, Any]) -> None:
        match decision.kind:
            case "deadline":
                self.due = about["due"] and datetime.fromisoformat(about["due"])
                self.percent_per_day = about["percent_per_day"]
            case "core":
                self.core = about["core"]
            case "extension" if about["due"]:
                self.extensions[student] = datetime.fromisoformat(about["due"])
            case "extension":
                self.extensions.pop(student, None)
            case "handed_in" if about["time"]:
                self.handed_in[about["file"] or student] = datetime.fromisoformat(about["time"])
            case "handed_in":
                self.handed_in.pop(about["file"] or student, None)
            case "excuse":
                (self.excused.discard if about["undo"] else self.excused.add)(student)
            case "pick" if about["file"]:
                self.picks[student] = decision
            case "pick":
                self.picks.pop(student, None)
            case "mark":
                self.marks[about["file"]].append(decision)
            case "rubric":
                self.rubric_changes[about["question"]].append(about)
            case "participant":
                self.participants[about["number"]] = about
            case "suspects":
                self.suspects[about["file"]] = about["students"]
            case "unplaced":
                self.unplaced.append((student, about))

    def due_for(self, student: str) -> datetime | None:
        """An extension never shortens."""
        return self.due and max(self.due, self.extensions.get(student, self.due))
