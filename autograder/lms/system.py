"""What the rest of the program may ask of a learning management system."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.base.text import listed
from autograder.grades.lesson_state import LessonState
from autograder.grades.matching import Traits
from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.intake.tables import Table
from autograder.lms.grades import Column, Rows, Sheet
from autograder.record.from_lms import WorksheetWords
from mytorch.language import Text

_LEFT_OUT = Text(
    "Left out of {name}, as an empty cell would erase a grade: {students}",
    "빈 칸을 올리면 기존 성적이 지워지므로 {name} 파일에서 뺀 학생: {students}",
)
_EACH_LESSON = Text(
    "A file for each lesson lies beside it, with everyone whose grade in that lesson is final.",
    "수업마다 성적이 확정된 학생을 모두 담은 파일을 그 옆에 따로 만들었습니다.",
)


class Label(NamedTuple):
    """What a system says in the name of a file or a folder."""

    name: str
    end: int
    """Where in the name it has said who the user is."""
    origin: Origin


class GradeFiles(NamedTuple):
    """Tables to upload, and what the instructor should know of them."""

    tables: dict[Path, Rows]
    remarks: list[str]


class Filling(NamedTuple):
    """How to fill grades into a sheet that was downloaded from a system."""

    path: Path
    column: str | None
    """The instructor's word on which column it is."""
    out_of: float | None
    has_total: bool
    lessons: Collection[str]
    """All that the course has, whose columns are not this lesson's."""


class Lms:
    """One system: the names in its downloads, and the files that it takes back."""

    name: str
    traits = Traits()
    how_to_state_maximum = Text(
        "Export the gradebook from there, with the lesson's name in the assignment's title, "
        "and give it to init --roster.",
        "과제 제목에 수업 이름을 넣고 성적부를 내보낸 뒤 init --roster에 넘기세요.",
    )
    how_to_get_sheet: Text | None = None
    """Only for a system that takes grades in a sheet that was downloaded from it."""
    feedback_form: Literal["page", "notebook"] | None = None
    """In which it takes feedback in bulk, if it does."""

    def labels(self, names: Collection[str], directory: Directory) -> Iterator[Label]:
        """Reads those of a download's names that this system gave."""
        raise NotImplementedError

    def accounts(self, state: LessonState) -> dict[str, str]:
        """This system's id for each student, where a file from their own account shows it."""
        found = {}
        for student in state.students():
            ids = {
                file.origin.user
                for file in state.files_of(student)
                if file.origin and file.origin.system == self.name
                if state.matcher.is_own_account(file, student)
            }
            if len(ids) == 1:
                found[student] = ids.pop()
        return found

    def words(self, state: LessonState) -> WorksheetWords | None:
        """Those that this system needs in a table of grades, if they follow the user's language."""
        return None

    def feedback_names(self, state: LessonState) -> dict[str, str]:
        """By student, the name in the zip under which feedback reaches them."""
        return {}

    def maxima(self, table: Table) -> dict[str, float]:
        """By title, what each assignment is out of, if a table is this system's gradebook."""
        return {}

    def bare_title(self, title: str) -> str:
        """A title from `maxima`, without what the system has added to it."""
        return title

    def fill(self, sheet: Sheet, job: Filling) -> tuple[bytes, list[str]]:
        """A downloaded sheet with the grades in it, and what the instructor should know of it."""
        raise NotImplementedError

    def require_room(self, columns: int) -> None:
        """Refuses more columns of grades than this system takes at once."""

    def table(self, sheet: Sheet, columns: list[Column]) -> tuple[Rows, set[str]]:
        """Some columns of a sheet as this system imports them, and the students who are in it."""
        raise NotImplementedError

    def grade_files(self, sheet: Sheet, output: Path) -> GradeFiles:
        """One table and, if that must leave a student out, one more for each lesson."""
        rows, inside = self.table(sheet, sheet.columns)
        files, first = GradeFiles({output: rows}, []), sheet.columns[0]
        left_out = [s.id for s in sheet.students if s.id not in inside and first[s.id] != "left"]
        if left_out:
            files.remarks.append(_LEFT_OUT(name=output.name, students=listed(left_out)))
        if len(sheet.columns) > 1:
            if left_out:
                files.remarks.append(_EACH_LESSON())
            for column in sheet.columns:
                path = output.with_suffix(f".{column.title}.csv")
                if left_out or path.exists():  # an earlier one must not stay with earlier grades
                    files.tables[path] = self.table(sheet, [column])[0]
        return files
