"""Final grades as a spreadsheet, or as the files that an LMS takes back."""

from dataclasses import dataclass
from pathlib import Path

from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import STATUS_WORDS
from autograder.lms.grades import Column, Rows, Sheet, column_of
from autograder.lms.systems import SYSTEMS
from autograder.reports.spreadsheets import as_csv, as_xlsx
from autograder.reports.totals import Totalling
from mytorch.language import Text

FORMATS = ("csv", "xlsx", *(name for name, each in SYSTEMS.items() if each.takes_grades))

_MAXIMUM = Text(
    "{title} is written for a maximum of {most:g}. If the assignment's is another, give it with --out-of.",
    "{title} 성적은 {most:g}점 만점 기준입니다. 과제의 만점이 이와 다르면 --out-of로 지정하세요.",
)


def _table(sheet: Sheet, has_total: bool) -> Rows:
    rows: Rows = [[Text("Student ID", "학번")(), Text("Name", "이름")()]]
    rows[0] += [f"{each.title} ({each.most:g})" for each in sheet.columns]
    for s in sheet.students:
        grades = (column[s.id] for column in sheet.columns)
        rows.append(
            [s.id, s.name, *(STATUS_WORDS[g]() if isinstance(g, str) else g for g in grades)]
        )
    if any(s.section for s in sheet.students):
        sections = [Text("Section", "분반")(), *(s.section for s in sheet.students)]
        for row, section in zip(rows, sections, strict=True):
            row.insert(-1 if has_total else len(row), section)
    return rows


@dataclass
class Export:
    """What an `export` command asks for."""

    format: str
    output: Path
    out_of: float | None = None
    automatic_only: bool = False
    total: Totalling | None = None

    def column(self, state: LessonState) -> Column:
        column = column_of(state.automatic_only() if self.automatic_only else state)
        if lms := SYSTEMS.get(self.format):
            column.accounts = lms.accounts(state)
        return column

    def files(self, sheet: Sheet) -> tuple[dict[Path, bytes], list[str]]:
        """The files to write, and what the instructor should know of them."""
        columns = [each.scaled(self.out_of) if self.out_of else each for each in sheet.columns]
        if self.total:
            columns.append(self.total.column(sheet))
        sheet = Sheet(sheet.students, columns)
        if lms := SYSTEMS.get(self.format):
            tables, remarks = lms.grade_files(sheet, self.output, bool(self.out_of))
            maxima = [_MAXIMUM(title=each.title, most=each.most) for each in columns]
            return {path: as_csv(rows, "utf-8") for path, rows in tables.items()}, maxima + remarks
        rows = _table(sheet, bool(self.total))
        # Without the byte order mark, Korean Excel reads CP949.
        return {
            self.output: as_xlsx(rows) if self.format == "xlsx" else as_csv(rows, "utf-8-sig")
        }, []
