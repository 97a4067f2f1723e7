"""`release`: makes what students get."""

from argparse import BooleanOptionalAction, Namespace
from collections.abc import Iterator

from autograder.assignment import Assignment
from autograder.base.commands import Option, command
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.installation import ROOT, command_line, program
from autograder.base.text import listed
from autograder.base.times import parse_time
from autograder.bridge import exchange
from autograder.classroom import deciding
from autograder.cli.deadline import show_deadline
from autograder.cli.options import CLASS, DUE, LATE_PENALTY, LESSON
from autograder.cli.session import say, working
from autograder.course import catalog
from autograder.course.catalog import Course
from autograder.course.distribution import release as handouts
from autograder.course.materials import files_in, materials_in
from autograder.record.decisions import CoreOnly
from mytorch.language import LANGUAGES, Text, get_language

_ON_THE_EXCHANGE = Text(
    "It is in nbgrader's exchange too, under the course {id}. For Assignment List, students need "
    "mytorch-course[instructor] in their JupyterLab, and these lines in /etc/jupyter/nbgrader_config.py "
    "or ~/.jupyter/nbgrader_config.py:",
    "nbgrader exchange에도 올렸습니다. 과목 ID: {id}. 학생이 Assignment List를 쓰려면 학생의 JupyterLab에 "
    "mytorch-course[instructor] 패키지를 설치하고, /etc/jupyter/nbgrader_config.py 또는 "
    "~/.jupyter/nbgrader_config.py에 아래 줄을 넣으세요:",
)
_SEALED = Text(
    "It is sealed as an exam: students get no specification, hint or slip, and `check` tries only the examples.",
    "시험으로 봉인했습니다. 학생은 명세, 힌트, 실수 안내를 받지 않고, `check`는 예제만 검사합니다.",
)
_OPEN = Text(
    "Students can read its specifications. For an exam, release it with --exam before you hand it out.",
    "학생이 명세를 읽을 수 있습니다. 시험이라면 나눠 주기 전에 --exam 옵션으로 다시 배포하세요.",
)
_WAS_OPEN = Text(
    "Warning: it was released unsealed before. "
    "Handouts and sites made since then hold its specifications; make them again.",
    "경고: 앞서 봉인하지 않고 배포한 수업입니다. 그 뒤에 만든 배포 파일과 사이트에는 명세가 들어 있으니 다시 만드세요.",
)
_PUBLIC = Text(
    "Warning: our own lesson {lesson} is public, with its answers, and is in every earlier kit.",
    "경고: 기본 수업은 답과 함께 공개되어 있고, 앞서 나눠 준 키트에도 들어 있습니다: {lesson}",
)
_UNGRADABLE = Text(
    "{lesson} could not be graded, since these model answers fail: {names}. This says why: {command}",
    "모범 답안이 검사를 통과하지 못해 채점할 수 없는 수업입니다({lesson}): {names}. 원인을 보려면: {command}",
)
_EDITED = Text(
    "Warning: its notebooks are from an earlier build. To hand out its present text, run this, "
    "and release again: {command}",
    "경고: 노트북이 예전에 빌드한 것입니다. 지금 내용을 배포하려면 다음을 실행한 뒤 다시 배포하세요: {command}",
)


def _refuse_if_ungradable(course: Course, assignment: Assignment, seed: str) -> None:
    """Refuses an own lesson whose model answers fail, as its checks may have been edited."""
    from autograder.course.authoring.build import is_as_built
    from autograder.course.authoring.rehearsal import failing_model_answers

    lesson, root = assignment.lesson, course.root_of(assignment.lesson)
    if root == ROOT:
        return
    again = f"{program()} {command_line(['build', lesson, '--course', root])}"
    if failing := failing_model_answers(course, assignment, seed):
        raise CourseError(_UNGRADABLE(lesson=lesson, names=", ".join(failing), command=again))
    if not is_as_built(root, lesson):
        tell(_EDITED(command=again))


def _contents(course: Course, assignment: Assignment, exam: bool, was_open: bool) -> Iterator[str]:
    """Says what students get of a lesson, and what stays with the instructor."""
    folder = course.checks_path(assignment.lesson).parent
    if given := list(materials_in(folder)):
        yield Text("Files that students get: ", "학생에게 가는 파일: ")() + ", ".join(given)
    if kept := [name for name in files_in(folder) if name not in given]:
        yield Text("Files that stay with you: ", "학생에게 가지 않는 파일: ")() + listed(kept)
    if not exam:
        if course.is_own(assignment.lesson):
            yield _OPEN()
        return
    yield _SEALED()
    if unchecked := [
        name for name, each in course.exercises(assignment.lesson).items() if not each.examples
    ]:
        yield Text("Checked for their form only: ", "형식만 검사하는 문제: ")() + ", ".join(
            unchecked
        )
    if assignment.lesson in catalog.Course().names():
        yield _PUBLIC(lesson=assignment.lesson)
    elif was_open:
        yield _WAS_OPEN()


@command(
    Text(
        "make what students get: the notebooks and the kit", "학생에게 줄 노트북과 키트를 만듭니다"
    ),
    CLASS,
    LESSON,
    DUE,
    LATE_PENALTY,
    Option(
        "--lang",
        choices=LANGUAGES,
        help=Text("of the notebook in the exchange", "exchange에 올릴 노트북의 언어"),
    ),
    Option(
        "--core",
        action=BooleanOptionalAction,
        help=Text("leave the ★ exercises out of the grade", "★ 문제를 성적에서 뺍니다"),
    ),
    Option(
        "--exam",
        action=BooleanOptionalAction,
        help=Text(
            "seal it: students can check only the examples; kept for this lesson",
            "시험으로 봉인합니다. 학생은 예제만 검사할 수 있고, 이 수업에 계속 적용됩니다",
        ),
    ),
    example='06 --class my-class --due "2027-03-01 23:59 KST"',
)
def release(options: Namespace) -> None:
    with working(options) as work:
        classroom = work.classroom
        assignment = work.course.assignment(options.lesson)
        due = options.due and parse_time(options.due, classroom.settings.timezone, deadline=True)
        lesson, before = assignment.lesson, classroom.facts.released.get(assignment.lesson)
        exam = bool(before and before.exam) if options.exam is None else options.exam
        _refuse_if_ungradable(work.course, assignment, classroom.settings.seed)
        handout = handouts.release(
            classroom, work.course, lesson, options.lang or get_language(), exam
        )
        deciding.set_deadline(classroom, assignment.lesson, due, options.late_penalty)
        if options.core is not None:
            classroom.decide(lesson, CoreOnly(options.core))
        show_deadline(classroom, assignment.lesson)
        for line in _contents(
            work.course, assignment, exam, was_open=bool(before and not before.exam)
        ):
            say(line)
        if assignment.is_graded:
            state = work.grade(assignment)
            most = Text(
                "The lesson is out of {most:g} points.", "이 수업의 만점은 {most:g}점입니다."
            )(most=state.most)
            starred = Text(" The ★ exercises count.", " ★ 문제도 성적에 들어갑니다.")
            if state.uncounted:
                starred = Text(
                    " The ★ exercises do not count.", " ★ 문제는 성적에 들어가지 않습니다."
                )
            say(most + starred() if assignment.starred else most)
        say(Text("Give your students: {path}", "학생에게 줄 파일: {path}")(path=handout))
        if root := exchange.root_of(classroom):
            course_id = classroom.settings.course_id
            lines = (
                "c = get_config()",
                f"c.Exchange.root = {str(root)!r}",
                f"c.CourseDirectory.course_id = {course_id!r}",
            )
            say(_ON_THE_EXCHANGE(id=course_id), *(f"  {line}" for line in lines))
