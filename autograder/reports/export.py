"""Final grades as a spreadsheet, or as the file that Canvas or Moodle takes back."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping, Sequence

from autograder.assignment import Assignment
from autograder.errors import CourseError
from autograder.standing import STATE_WORDS, Standing
from mytorch._language import Text

Lessons = Mapping[Assignment, Sequence[Standing]]
Roster = Mapping[str, Mapping[str, str]]
Rows = list[list[str | float]]


def _by_student(lessons: Lessons) -> dict[str, list[Standing]]:
    names = {s.student: s.name for standings in lessons.values() for s in standings}
    tables = [{s.student: s for s in standings} for standings in lessons.values()]
    return {
        student: [
            table.get(student) or Standing(student, names[student], "missing") for table in tables
        ]
        for student in sorted(names)
    }


def _table(lessons: Lessons) -> Rows:
    """A cell is a number only when the grade is final. Otherwise it says why not."""
    rows: Rows = [[Text("Student ID", "학번")(), Text("Name", "이름")()]]
    rows[0] += [f"{each.lesson} ({sum(each.all_points.values()):g})" for each in lessons]
    for student, standings in _by_student(lessons).items():
        rows.append(
            [student, standings[0].name, *(_final(s, STATE_WORDS[s.state]()) for s in standings)]
        )
    return rows


def _final(standing: Standing, otherwise: str = "") -> str | float:
    return standing.final if standing.state == "graded" else otherwise


def _id_in(system: str, standing: Standing) -> str:
    origin = standing.result.origin if standing.result else {}
    return str(origin["user"]) if origin.get("system") == system else ""


def _canvas(lessons: Lessons, roster: Roster) -> Rows:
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
    for student, standings in _by_student(lessons).items():
        known = roster.get(student, {})
        canvas_id = known.get("canvas_id") or next(
            filter(None, (_id_in("canvas", s) for s in standings)), ""
        )
        rows.append(
            [
                standings[0].name,
                canvas_id,
                student,
                known.get("login", ""),
                known.get("section", ""),
                *map(_final, standings),
            ]
        )
    return rows


def _moodle(lessons: Lessons, roster: Roster) -> Rows:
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
        if participant := _id_in("moodle", s):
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
                    _final(s),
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


def _as_csv(rows: Rows, encoding: str) -> bytes:
    def cell(value: str | float) -> str:
        if not isinstance(value, str):
            return f"{value:g}"
        is_formula = len(value) > 1 and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value

    text = io.StringIO()
    csv.writer(text).writerows([cell(value) for value in row] for row in rows)
    return text.getvalue().encode(encoding)


def _as_xlsx(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            cell = sheet.cell(
                down,
                across,
                ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value,
            )
            if isinstance(value, str):
                cell.data_type = "s"  # or a name that starts with = would be a formula
            sheet.column_dimensions[cell.column_letter].width = 20
    sheet.freeze_panes = "C2"
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def exported(format: str, lessons: Lessons, roster: Roster) -> bytes:
    if format == "xlsx":
        return _as_xlsx(_table(lessons))
    if format == "csv":
        return _as_csv(_table(lessons), "utf-8-sig")  # without the mark, Korean Excel reads CP949
    return _as_csv((_canvas if format == "canvas" else _moodle)(lessons, roster), "utf-8")
