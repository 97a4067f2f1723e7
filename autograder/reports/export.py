"""Final grades as a spreadsheet, or as the file that Canvas or Moodle takes back."""

from __future__ import annotations

import csv
import io

from autograder.classroom.standing import STATE_WORDS
from autograder.lms import canvas, moodle
from autograder.lms.grades import Lessons, Roster, Rows, by_student, final_or
from mytorch.language import Text


def _table(lessons: Lessons) -> Rows:
    """A cell is a number only when the grade is final. Otherwise it says why not."""
    rows: Rows = [[Text("Student ID", "학번")(), Text("Name", "이름")()]]
    rows[0] += [f"{each.lesson} ({sum(each.all_points.values()):g})" for each in lessons]
    for student, standings in by_student(lessons).items():
        rows.append(
            [student, standings[0].name, *(final_or(s, STATE_WORDS[s.state]()) for s in standings)]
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
    return _as_csv((canvas if format == "canvas" else moodle).grades(lessons, roster), "utf-8")
