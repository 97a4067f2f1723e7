"""The commands that give lessons to students."""

from __future__ import annotations

import secrets
import sys
from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base.commands import Option, command, positive
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.installation import ROOT, command_line, program
from autograder.base.text import listed
from autograder.base.times import parse_time
from autograder.bridge import exchange
from autograder.classroom import deciding
from autograder.cli.deciding import show_deadline
from autograder.cli.options import CLASS, DUE, LATE_PENALTY, LESSON, OUTPUT
from autograder.cli.session import say, working
from autograder.course import catalog
from autograder.course.catalog import Course
from autograder.course.distribution import bundle, release as handouts
from autograder.course.materials import files_in, materials_in
from mytorch.language import LANGUAGES, Text, get_language, speaking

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
_NOT_SEALED = Text(
    "Gradescope will show students the visible checks at once. If {lesson} is an exam, release it with --exam, "
    "and run this again.",
    "Gradescope는 공개된 검사의 결과를 학생에게 바로 보여 줍니다. 시험이라면 --exam 옵션으로 배포한 뒤 이 명령을 "
    "다시 실행하세요: {lesson}",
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
    """Its checks may have been edited since the build."""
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
    folder = course.checks_path(assignment.lesson).parent
    if given := list(materials_in(folder)):
        yield Text("Files that students get: ", "학생에게 가는 파일: ")() + ", ".join(given)
    if kept := [name for name in files_in(folder) if name not in given]:
        yield Text("Files that stay with you: ", "학생에게 가지 않는 파일: ")() + listed(kept)
    if not exam:
        yield from [_OPEN()] * (not folder.is_relative_to(ROOT / "course"))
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
        assignment = classroom.course.assignment(options.lesson)
        due = options.due and parse_time(options.due, classroom.settings.timezone, deadline=True)
        lesson, before = assignment.lesson, classroom.facts.released.get(assignment.lesson)
        exam = bool(before and before.get("exam")) if options.exam is None else options.exam
        _refuse_if_ungradable(classroom.course, assignment, classroom.settings.seed)
        handout = handouts.release(classroom, lesson, options.lang or get_language(), exam)
        deciding.set_deadline(classroom, assignment.lesson, due, options.late_penalty)
        if options.core is not None:
            deciding.set_core(classroom, assignment.lesson, options.core)
        show_deadline(classroom, assignment.lesson)
        for line in _contents(
            classroom.course, assignment, exam, was_open=bool(before and not before.get("exam"))
        ):
            say(line)
        if assignment.is_graded:
            state = work.review(assignment).state
            most = Text(
                "The lesson is out of {most:g} points.", "이 수업의 만점은 {most:g}점입니다."
            )(most=state.most)
            starred = Text(" The ★ exercises count.", " ★ 문제도 성적에 들어갑니다.")
            if state.uncounted:
                starred = Text(
                    " The ★ exercises do not count.", " ★ 문제는 성적에 들어가지 않습니다."
                )
            say(most + starred() * bool(assignment.starred))
        say(Text("Give your students: {path}", "학생에게 줄 파일: {path}")(path=handout))
        if root := exchange.root_of(classroom):
            course_id = classroom.settings.course_id
            lines = (
                "c = get_config()",
                f"c.Exchange.root = {str(root)!r}",
                f"c.CourseDirectory.course_id = {course_id!r}",
            )
            say(_ON_THE_EXCHANGE(id=course_id), *(f"  {line}" for line in lines))


@command(
    Text(
        "build a web site on which the lessons run in the browser",
        "브라우저에서 바로 수업을 실행하는 웹 사이트를 만듭니다",
    ),
    Option("folder", type=Path, metavar="DIR"),
    Option(
        "--class",
        dest="classroom",
        type=Path,
        metavar="CLASS",
        help=Text("add this class's released lessons", "이 반에 배포한 수업도 넣습니다"),
    ),
    Option(
        "--pyodide",
        type=Path,
        metavar="DIR",
        help=Text(
            "serve this unpacked Pyodide, for a closed network",
            "폐쇄망용. 압축을 푼 Pyodide를 사이트에 넣습니다",
        ),
    ),
    example="my-site --class my-class",
)
def site(options: Namespace) -> None:
    from autograder.course.distribution.site import build_site

    lessons = catalog.Course()
    if options.classroom:
        with working(options) as work:
            lessons = work.classroom.course_for_students
    tell(
        Text(
            "Running the demonstrations ...",
            "예제를 실행합니다 ...",
        )()
    )
    build_site(options.folder, lessons, options.pyodide)
    message = Text(
        "The site: {page}\nTo try it here, run this and open http://localhost:8000: {command}",
        "사이트: {page}\n이 컴퓨터에서 보려면 다음을 실행하고 localhost:8000에 접속하세요: {command}",
    )
    serving = command_line(
        [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", options.folder]
    )
    say(message(page=options.folder / "index.html", command=serving))


@command(
    Text("make a Gradescope autograder", "Gradescope 자동 채점기를 만듭니다"),
    CLASS,
    LESSON,
    OUTPUT,
    example="06 --class my-class -o autograder.zip",
)
def gradescope(options: Namespace) -> None:
    with working(options) as work:
        classroom = work.classroom
        lesson, seed = classroom.course.graded(options.lesson).lesson, classroom.settings.seed
        core = classroom.lesson_facts(lesson).core
        exam, library = (
            lesson in classroom.course_for_students.sealed,
            classroom.library_for(lesson),
        )
        write_whole(
            options.output, bundle.bundle(classroom.course, lesson, seed, core, library, exam)
        )
        if lesson not in classroom.facts.released and classroom.course.root_of(lesson) != ROOT:
            say(_NOT_SEALED(lesson=lesson))
    message = Text(
        "Upload {path} to Gradescope. It holds the class's seed, so keep it from students.",
        "Gradescope에 올릴 파일: {path}. 반의 시드가 들어 있으니 학생에게 주지 마세요.",
    )
    print(message(path=options.output))


def _up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if positive(text) > most:
            raise ArgumentTypeError(f"{text!r}: {Text('at most {n}', '최대 {n}')(n=most)}")
        return int(text)

    return number


@command(
    Text(
        "print fresh questions as papers for a class, with a key",
        "새 문제로 유형별 시험지와 정답표를 만듭니다",
    ),
    Option(
        "lessons", nargs="+", metavar="LESSON", help=Text("any of 02 to 11", "02번부터 11번 중에서")
    ),
    Option("-o", "--output", type=Path, required=True, metavar="DIR"),
    Option(
        "--versions", type=_up_to(500), default=2, metavar="N", help=Text("default: 2", "기본값: 2")
    ),
    Option(
        "--questions",
        type=_up_to(60),
        default=10,
        metavar="N",
        help=Text("default: 10, which fill a page", "기본값: 한 쪽 분량인 10"),
    ),
    Option(
        "--seed",
        help=Text(
            "gives the same papers again; default: a new one",
            "같은 시험지를 다시 만듭니다. 기본값: 새 시드",
        ),
    ),
    Option("--lang", choices=LANGUAGES, help=Text("of the papers", "시험지의 언어")),
    example="02 03 05 --versions 4 -o quiz",
)
def quiz(options: Namespace) -> None:
    from autograder.course.distribution.quiz import KEY, write_quiz
    from autograder.course.questions import kinds_for

    kinds, seed = kinds_for(options.lessons), options.seed or secrets.token_hex(5)
    with speaking(options.lang or get_language()):
        kept = write_quiz(options.output, kinds, options.versions, options.questions, seed)
    if kept:
        say(
            Text("The earlier quiz is now in {path}", "이전 퀴즈를 옮겨 두었습니다: {path}")(
                path=kept
            )
        )
    message = Text(
        "Versions: {n}, in {folder}. Print them from a browser.\nThe key, which is for you alone: {key}\n"
        "For the same papers again, add: {seed}",
        "시험지 {n}종을 만들었습니다. 브라우저에서 열어 인쇄하세요: {folder}\n정답표(학생에게 주지 마세요): {key}\n"
        "같은 시험지를 다시 만들려면 붙일 옵션: {seed}",
    )
    again = command_line(["--seed", seed])
    say(message(n=options.versions, folder=options.output, key=options.output / KEY, seed=again))
