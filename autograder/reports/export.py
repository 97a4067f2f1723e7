"""Final grades as a spreadsheet, or as the files that an LMS takes back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.base.text import listed
from autograder.classroom.review import Review
from autograder.grades.scoring import STATUS_WORDS
from autograder.intake.roster import Student
from autograder.lms import brightspace, canvas, moodle
from autograder.lms.grades import Column, Rows, Sheet, column_of
from autograder.reports.spreadsheets import as_csv, as_xlsx
from autograder.reports.totals import Totalling
from mytorch.language import Text

FORMATS = ("csv", "xlsx", "canvas", "moodle", "brightspace")

_LEFT_OUT = Text(
    "Left out of {name}, as an empty cell would erase a grade: {students}",
    "빈 칸을 올리면 기존 성적이 지워지므로 {name} 파일에서 뺀 학생: {students}",
)
_EACH_LESSON = Text(
    "A file for each lesson lies beside it, with everyone whose grade in that lesson is final.",
    "수업마다 성적이 확정된 학생을 모두 담은 파일을 그 옆에 따로 만들었습니다.",
)
_NO_NUMBER = Text(
    "Left out, as Moodle's number for them is not known. Give grade the lesson's worksheet: {students}",
    "Moodle의 참가자 번호를 몰라 뺀 학생입니다. 이 수업의 워크시트를 grade에 넘기세요: {students}",
)
_MAXIMUM = Text(
    "{title} is written for a maximum of {most:g}. If the assignment's is another, give it with --out-of.",
    "{title} 성적은 {most:g}점 만점 기준입니다. 과제의 만점이 이와 다르면 --out-of로 지정하세요.",
)
_OVER = Text(
    "Moodle skips a grade above the assignment's maximum. Enter these by hand, or cap them with --out-of: {students}",
    "Moodle은 만점을 넘는 성적을 건너뜁니다. 직접 입력하거나 --out-of를 지정해 만점으로 맞추세요: {students}",
)
_CAPPED = Text(
    "Capped at the maximum, as Moodle would skip more: {students}",
    "Moodle이 만점을 넘는 성적을 건너뛰므로 만점으로 맞춘 학생: {students}",
)


@dataclass
class Export:
    format: str
    output: Path
    out_of: float | None = None
    automatic_only: bool = False
    total: Totalling | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def form(self) -> str:
        """What, beside the class, a `column` depends on."""
        return (
            self.format * (self.format in ("canvas", "moodle")) + " automatic" * self.automatic_only
        )

    def column(self, review: Review) -> Column:
        state = review.state
        if self.automatic_only:
            state = state.automatic_only()
        column = column_of(
            state, state.student_grades() if self.automatic_only else review.student_grades
        )
        if self.format in ("canvas", "moodle"):
            column.accounts = (canvas if self.format == "canvas" else moodle).accounts(state)
        return column

    def _sheet(self, columns: list[Column], roster: Mapping[str, Student]) -> Sheet:
        everyone = sorted(set(roster).union(*(column.grades for column in columns)))
        sheet = Sheet([roster.get(student) or Student(student) for student in everyone], columns)
        total = [self.total.column(sheet)] if self.total else []
        sheet.columns = [
            each.scaled(self.out_of) if self.out_of else each for each in columns
        ] + total
        return sheet

    def _table(self, sheet: Sheet) -> Rows:
        rows: Rows = [[Text("Student ID", "학번")(), Text("Name", "이름")()]]
        rows[0] += [f"{each.title} ({each.most:g})" for each in sheet.columns]
        for s in sheet.students:
            grades = (column[s.id] for column in sheet.columns)
            rows.append(
                [s.id, s.name, *(STATUS_WORDS[g]() if isinstance(g, str) else g for g in grades)]
            )
        if any(s.section for s in sheet.students):
            for row, section in zip(
                rows, [Text("Section", "분반")(), *(s.section for s in sheet.students)], strict=True
            ):
                row.insert(len(row) - bool(self.total), section)
        return rows

    def _whole_rows_only(self, sheet: Sheet) -> Iterator[tuple[Path, Rows]]:
        def table(columns: list[Column]) -> Rows:
            return (
                canvas.grades(sheet, columns)
                if self.format == "canvas"
                else brightspace.grades(Sheet(sheet.students, columns))
            )

        yield self.output, (rows := table(sheet.columns))
        inside = {str(row[2]) if self.format == "canvas" else str(row[0])[1:] for row in rows}
        left_out = [
            s.id for s in sheet.students if s.id not in inside and sheet.columns[0][s.id] != "left"
        ]
        if left_out:
            self.remarks.append(_LEFT_OUT(name=self.output.name, students=listed(left_out)))
        if len(sheet.columns) > 1:
            self.remarks += [_EACH_LESSON()] * bool(left_out)
            for column in sheet.columns:
                path = self.output.with_suffix(f".{column.title}.csv")
                if left_out or path.exists():  # an earlier one must not stay with earlier grades
                    yield path, table([column])

    def _for_moodle(self, sheet: Sheet) -> Rows:
        column = sheet.columns[0]
        final = {s: grade for s, grade in column.grades.items() if not isinstance(grade, str)}
        if over := [
            s for s, grade in final.items() if grade > column.most and s in column.accounts
        ]:
            self.remarks.append((_CAPPED if self.out_of else _OVER)(students=listed(over)))
            column.grades |= dict.fromkeys(over if self.out_of else (), column.most)
        if unknown := sorted(final.keys() - column.accounts.keys()):
            self.remarks.append(_NO_NUMBER(students=listed(unknown)))
        return moodle.grades(sheet)

    def files(self, columns: list[Column], roster: Mapping[str, Student]) -> dict[Path, bytes]:
        sheet = self._sheet(columns, roster)
        if self.format == "xlsx":
            return {self.output: as_xlsx(self._table(sheet))}
        if self.format == "csv":  # without the mark, Korean Excel reads CP949
            return {self.output: as_csv(self._table(sheet), "utf-8-sig")}
        self.remarks += [_MAXIMUM(title=each.title, most=each.most) for each in sheet.columns]
        tables = (
            [(self.output, self._for_moodle(sheet))]
            if self.format == "moodle"
            else self._whole_rows_only(sheet)
        )
        return {path: as_csv(rows, "utf-8") for path, rows in tables}
