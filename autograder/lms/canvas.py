"""Canvas's gradebook file."""

from __future__ import annotations

from autograder.lms.grades import Lessons, Roster, Rows, by_student, final_or, id_in


def grades(lessons: Lessons, roster: Roster) -> Rows:
    rows: Rows = [
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            *(each.lesson for each in lessons),
        ]
    ]
    rows.append(
        ["Points Possible", "", "", "", "", *(sum(each.all_points.values()) for each in lessons)]
    )
    for student, standings in by_student(lessons).items():
        known = roster.get(student, {})
        canvas_id = known.get("canvas_id") or next(
            filter(None, (id_in("canvas", s) for s in standings)), ""
        )
        rows.append(
            [
                standings[0].name,
                canvas_id,
                student,
                known.get("login", ""),
                known.get("section", ""),
                *map(final_or, standings),
            ]
        )
    return rows
