"""Moodle: the names in its download, the grades that it imports, and feedback to upload in bulk."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.base.times import now
from autograder.grades.lesson_state import LessonState
from autograder.grades.matching import Traits
from autograder.grades.scoring import STATUS_WORDS
from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.lms.grades import Rows, Sheet
from autograder.lms.system import GradeFiles, Label, Lms
from autograder.record.from_lms import WorksheetWords
from mytorch.language import Text

SERVICE = "moodle-service"
"""The system of the files that Moodle's web service gave, whose ids are not those of its zips."""

_LABEL = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_ENGLISH = WorksheetWords(
    "Participant ",
    {
        "identifier": "Identifier",
        "name": "Full name",
        "email": "Email address",
        "status": "Status",
        "grade": "Grade",
        "maximum": "Maximum Grade",
        "marked": "Last modified (grade)",
    },
)


_ONE_LESSON = Text(
    "Moodle takes one lesson at a time, and no total. Add --lesson.",
    "Moodle에는 총점 없이 수업을 하나씩 올립니다. --lesson으로 지정하세요.",
)
_NO_NUMBERS = Text(
    "Moodle's numbers for the students are not known. Give grade the lesson's grading worksheet.",
    "Moodle의 참가자 번호를 모릅니다. 이 수업의 채점 워크시트를 grade에 함께 넘기세요.",
)
_NO_NUMBER = Text(
    "Left out, as Moodle's number for them is not known. Give grade the lesson's worksheet: {students}",
    "Moodle의 참가자 번호를 몰라 뺀 학생입니다. 이 수업의 워크시트를 grade에 넘기세요: {students}",
)
_CAPPED = Text(
    "Capped at the maximum, as Moodle would skip more: {students}",
    "Moodle이 만점을 넘는 성적을 건너뛰므로 만점으로 맞춘 학생: {students}",
)


class Moodle(Lms):
    name, feedback_form = "moodle", "page"
    traits = Traits(has_worksheet=True, renumbers_users=True)
    how_to_state_maximum = Text(
        "Give grade the lesson's grading worksheet.",
        "이 수업의 채점 워크시트를 grade에 함께 넘기세요.",
    )

    def labels(self, names: Collection[str], directory: Directory) -> Iterator[Label]:
        for each in filter(None, map(_LABEL.fullmatch, names)):
            origin = Origin(self.name, each["user"], each["name"], each["file"])
            yield Label(each.string, each.end("user"), origin)

    def accounts(self, state: LessonState) -> dict[str, str]:
        """Each student's participant number in this assignment, from its worksheet or else its files."""
        numbers = filter(str.isdecimal, state.facts.participants)  # the others are the service's
        found = super().accounts(state) | state.worksheets.accounts(numbers)
        uses = Counter(found.values())
        return {student: number for student, number in found.items() if uses[number] == 1}

    def words(self, state: LessonState) -> WorksheetWords:
        return state.facts.standing(WorksheetWords).get("", _ENGLISH)

    def feedback_names(self, state: LessonState) -> dict[str, str]:
        if not self.accounts(state) and state.facts.participants:
            raise CourseError(_NO_NUMBERS())
        # Moodle does not read the person's name. Before 4.1 it needs the last underscore.
        return {
            student: f"feedback_{number}_assignsubmission_file_/{state.lesson}-feedback.html"
            for student, number in self.accounts(state).items()
        }

    def require_room(self, columns: int) -> None:
        if columns != 1:
            raise CourseError(_ONE_LESSON())

    def grade_files(self, sheet: Sheet, output: Path) -> GradeFiles:
        """The worksheet. Moodle leaves an empty grade alone, and skips a row older than its own."""
        (column,) = sheet.columns
        if not column.accounts:
            raise CourseError(_NO_NUMBERS())
        final = {s: grade for s in column.grades if not isinstance(grade := column[s], str)}
        remarks = []
        if over := [
            s for s, grade in final.items() if grade > column.most and s in column.accounts
        ]:
            remarks.append(_CAPPED(students=listed(over, None)))
            final |= dict.fromkeys(over, column.most)
        if unknown := sorted(final.keys() - column.accounts.keys()):
            remarks.append(_NO_NUMBER(students=listed(unknown)))
        # Not the column of comments, which would undo those that were made since the download.
        words = column.words or _ENGLISH
        rows: Rows = [[words.headers.get(role, name) for role, name in _ENGLISH.headers.items()]]
        for s in (s for s in sheet.students if s.id in column.accounts):
            grade, who = column[s.id], [words.prefix + column.accounts[s.id], s.name, s.email]
            status = STATUS_WORDS[grade if isinstance(grade, str) else "graded"]()
            rows.append([*who, status, final.get(s.id, ""), column.most, now().isoformat()])
        return GradeFiles({output: rows}, remarks)


MOODLE = Moodle()
