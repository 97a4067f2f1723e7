"""Moodle's grading worksheet."""

from __future__ import annotations

from autograder.base.errors import CourseError
from autograder.classroom.standing import STATE_WORDS
from autograder.lms.grades import Lessons, Roster, Rows, final_or, id_in
from mytorch.language import Text


def grades(lessons: Lessons, roster: Roster) -> Rows:
    """Moodle numbers the participants afresh for each assignment, and says so only in file names."""
    if len(lessons) != 1:
        raise CourseError(
            Text(
                "Moodle takes one lesson at a time. Add --lesson.",
                "Moodle에는 수업을 하나씩 올립니다. --lesson으로 지정하세요.",
            )()
        )
    ((assignment, standings),) = lessons.items()
    rows: Rows = [
        [
            "Identifier",
            "Full name",
            "Email address",
            "Status",
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
        ]
    ]
    for s in standings:
        if participant := id_in("moodle", s):
            email, most = (
                roster.get(s.student, {}).get("email", ""),
                sum(assignment.all_points.values()),
            )
            rows.append(
                [
                    f"Participant {participant}",
                    s.name,
                    email,
                    STATE_WORDS[s.state].en,
                    final_or(s),
                    most,
                    "-",
                ]
            )
    if len(rows) == 1:
        raise CourseError(
            Text(
                "None of this lesson's hand-ins came from a Moodle download.",
                "이 수업에는 Moodle에서 내려받은 제출물이 없습니다.",
            )()
        )
    return rows
