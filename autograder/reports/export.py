"""Final grades as a spreadsheet, or as the files that an LMS takes back."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import STATUS_WORDS
from autograder.intake.roster import Student
from autograder.lms.grades import Column, Rows, Sheet, column_of, sheet_of
from autograder.lms.maxima import fitted
from autograder.lms.system import Filling
from autograder.lms.systems import SYSTEMS
from autograder.reports.spreadsheets import as_csv, as_xlsx
from autograder.reports.totals import Totalling
from mytorch.language import Text

FORMATS = ("csv", "xlsx", *SYSTEMS)
FILLED_FORMATS = ", ".join(name for name, each in SYSTEMS.items() if each.how_to_get_sheet)

_NEEDS_SHEET = Text(
    "This format fills the grades into a sheet that you download. {how}",
    "이 형식은 내려받은 파일에 성적을 채워 넣습니다. {how}",
)
_TAKES_NO_SHEET = Text(
    "--into and --column are only for --format {formats}.",
    "--into와 --column은 다음 형식에서만 씁니다: --format {formats}",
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
    into: Path | None = None
    """The sheet from an LMS to fill the grades into."""
    column_title: str | None = None
    lessons: Collection[str] = ()
    """All that the course has."""

    def __post_init__(self) -> None:
        self.lms = SYSTEMS.get(self.format)
        how = self.lms.how_to_get_sheet if self.lms else None
        if how and not self.into:
            raise CourseError(_NEEDS_SHEET(how=how()))
        if not how and (self.into or self.column_title):
            raise CourseError(_TAKES_NO_SHEET(formats=FILLED_FORMATS))

    def require_room(self, lessons: int) -> None:
        """Refuses more lessons than the format takes."""
        if self.lms:
            self.lms.require_room(lessons + bool(self.total))

    def _column(self, state: LessonState) -> tuple[Column, list[str]]:
        """A lesson's grades on the scale that they go out in, and what to say of that scale."""
        column = column_of(state.automatic_only() if self.automatic_only else state)
        if not self.lms:
            return column.scaled(self.out_of) if self.out_of and column.most else column, []
        if self.into:  # the sheet has the maximum
            return column, []
        column.accounts, column.words = self.lms.accounts(state), self.lms.words(state)
        column, remark = fitted(column, self.lms, state, self.lessons, self.out_of)
        return column, [remark]

    def files(
        self, states: Iterable[LessonState], roster: Mapping[str, Student]
    ) -> tuple[dict[Path, bytes], list[str]]:
        """The files to write, and what the instructor should know of them."""
        columns = list(map(self._column, states))
        sheet = sheet_of([column for column, _ in columns], roster)
        if self.lms and self.into:
            job = Filling(self.into, self.column_title, self.out_of, bool(self.total), self.lessons)
            content, remarks = self.lms.fill(sheet, job)
            return {self.output: content}, remarks
        if self.total:
            sheet.columns.append(self.total.column(sheet))
        if self.lms:
            tables, remarks = self.lms.grade_files(sheet, self.output)
            scales = [line for _, lines in columns for line in lines]
            return {path: as_csv(rows, "utf-8") for path, rows in tables.items()}, scales + remarks
        rows = _table(sheet, bool(self.total))
        # Without the byte order mark, Korean Excel reads CP949.
        return {
            self.output: as_xlsx(rows) if self.format == "xlsx" else as_csv(rows, "utf-8-sig")
        }, []
