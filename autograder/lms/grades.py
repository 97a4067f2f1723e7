"""What every table of grades is made from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from autograder.classroom.standing import Standing
from autograder.lessons.assignment import Assignment

Lessons = Mapping[Assignment, Sequence[Standing]]
Roster = Mapping[str, Mapping[str, str]]
Rows = list[list[str | float]]


def by_student(lessons: Lessons) -> dict[str, list[Standing]]:
    names = {s.student: s.name for standings in lessons.values() for s in standings}
    tables = [{s.student: s for s in standings} for standings in lessons.values()]
    return {
        student: [
            table.get(student) or Standing(student, names[student], "missing") for table in tables
        ]
        for student in sorted(names)
    }


def final_or(standing: Standing, otherwise: str = "") -> str | float:
    return standing.final if standing.state == "graded" else otherwise


def id_in(system: str, standing: Standing) -> str:
    origin = standing.result.origin if standing.result else {}
    return str(origin["user"]) if origin.get("system") == system else ""
