"""`assign`: says whose a file is."""

from argparse import Namespace

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.classroom import assigning, deciding
from autograder.cli.options import CLASS, FILE, REASON, UNCONFINED, UNDO
from autograder.cli.session import say, working
from mytorch.language import Text


@command(
    Text(
        "say whose a file is, or correct that; name several students for a group",
        "파일의 주인을 지정하거나 고칩니다. 조별 제출물이면 조원을 모두 적으세요",
    ),
    CLASS,
    FILE,
    Option("students", nargs="*", default=[], metavar="STUDENT"),
    Option(
        "--nobody",
        action="store_true",
        help=Text("set the file aside: it counts for nobody", "누구의 성적에도 반영하지 않습니다"),
    ),
    Option(
        "--as-signed",
        action="store_true",
        help=Text(
            "give each unmatched file in a zip or folder to the one student whom it names",
            "zip이나 폴더의 주인 없는 파일 중 학생이 한 명만 적힌 것을 그 학생의 파일로 지정합니다",
        ),
    ),
    UNDO,
    REASON,
    UNCONFINED,
    example="file-12 20260007 --class my-class",
)
def assign(options: Namespace) -> None:
    if bool(options.students) + options.nobody + options.as_signed + options.undo != 1:
        message = Text(
            "Name a student, or give --nobody, --as-signed or --undo.",
            "학번을 적거나, --nobody, --as-signed, --undo 중 하나를 쓰세요.",
        )
        raise CourseError(message())
    with working(options) as work:
        classroom = work.classroom
        students = sorted({deciding.owner_named(classroom, each) for each in options.students})
        found = assigning.meant_by(classroom, options.file, several=not students)
        earlier = {each: classroom.state_of(each).owners for each in classroom.assignments()}
        if options.as_signed:
            found = assigning.assign_as_signed(classroom, found, options.reason)
        else:
            assigning.assign(classroom, found, None if options.undo else students, options.reason)
        for assignment, owners in earlier.items():  # an account's other files may have moved too
            now, touched = classroom.state_of(assignment), set[str]()
            for number, file in now.files.items():
                was, owned = owners[number].students, now.owners[number].students
                if was != owned or any(each.file.id == number for each in found):
                    say(
                        f"{file.handle}  {file.label} → {', '.join(owned) or Text('nobody', '주인 없음')()}"
                    )
                    touched.update(was, owned)
            work.show_grades(assignment, sorted(touched))
