"""`pick`: chooses the attempt that counts."""

from argparse import Namespace

from autograder.base import database
from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.classroom import assigning, deciding
from autograder.cli.options import CLASS, FILE, REASON, UNDO
from autograder.cli.session import working
from mytorch.language import Text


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
    UNDO,
    REASON,
    example="file-12 --class my-class",
)
def pick(options: Namespace) -> None:
    with working(options) as work:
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
