"""`pick`: chooses the attempt that counts."""

from argparse import Namespace
from itertools import groupby

from autograder.base import database
from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.classroom import assigning, dating, deciding
from autograder.cli.options import CLASS, FILE, REASON, UNCONFINED, UNDO
from autograder.cli.session import Session, working
from mytorch.language import Text


def _say_latest(work: Session, options: Namespace) -> None:
    found = assigning.files_named(work.classroom, options.file)
    if not assigning.is_whole_place(found, options.file):
        found = [assigning.only_one(found, options.file)]
    if options.student:
        student = deciding.find_student(work.classroom, options.student)
        found = [each for each in found if student in each.state.owners[each.file.id].students]
    for state, together in groupby(found, lambda each: each.state):
        files = [each.file for each in together]
        dating.say_latest(work.classroom, state, files, options.undo, options.reason)
        work.show_grades(
            state.assignment, state.owners[files[0].id].students if len(files) == 1 else ()
        )


@command(
    Text(
        "choose which of a student's attempts counts",
        "한 학생의 제출물 중 성적에 반영할 것을 고릅니다",
    ),
    CLASS,
    FILE,
    Option(
        "--student", help=Text("of a group, only this member", "조원 중 이 학생에게만 적용합니다")
    ),
    Option(
        "--latest",
        action="store_true",
        help=Text(
            "say only that it was handed in last; FILE may then be a whole zip or folder",
            "마지막에 제출한 파일이라는 것만 기록합니다. 이때 FILE에 zip이나 폴더를 적어도 됩니다",
        ),
    ),
    UNDO,
    REASON,
    UNCONFINED,
    example="file-12 --class my-class",
)
def pick(options: Namespace) -> None:
    with working(options) as work:
        if options.latest:
            _say_latest(work, options)
            return
        classroom = work.classroom
        state, file = assigning.only_one(
            assigning.files_named(classroom, options.file), options.file
        )
        students = state.owners[file.id].students
        if not students:
            message = Text(
                "{file} belongs to nobody. Assign it first.",
                "주인이 없는 파일입니다. 먼저 assign으로 지정하세요: {file}",
            )
            raise CourseError(message(file=file.handle))
        students = (
            (deciding.find_student(classroom, options.student),) if options.student else students
        )
        with database.transaction(classroom.record.db):
            for student in students:
                deciding.pick(
                    classroom, state, student, None if options.undo else file, options.reason
                )
        work.show_grades(state.assignment, students)
