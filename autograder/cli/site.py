"""`site`: builds the web site on which the lessons run."""

import sys
from argparse import Namespace
from collections.abc import Collection
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.installation import command_line
from autograder.cli.options import UNCONFINED
from autograder.cli.session import say, working
from autograder.course.catalog import Course
from autograder.course.distribution.disclosure import lessons_out, our_files, released_files
from autograder.course.worked_answers import for_a_site
from autograder.record.editions import Files
from mytorch.language import Text


def _of_the_class(options: Namespace) -> Files:
    with working(options) as work:
        classroom, releases = work.classroom, work.classroom.facts.released
        exams = list(map(classroom.catalog.find, options.exam))
        out = lessons_out(releases, exams)
        for lesson in exams:
            if lesson not in out or not classroom.facts.is_exam(lesson):
                message = Text(
                    "{lesson} is not released as an exam. To do that: {command}",
                    "시험으로 배포한 수업이 아닙니다: {lesson}. 배포하려면: {command}",
                )
                raise CourseError(
                    message(lesson=lesson, command=work.command("release", lesson, "--exam"))
                )
        if left_out := sorted(set(lessons_out(releases, releases.keys())) - set(out)):
            message = Text(
                "Exams that stay off the site, unless --exam names them: {lessons}",
                "--exam으로 지정하지 않아 사이트에 넣지 않는 시험: {lessons}",
            )
            say(message(lessons=", ".join(left_out)))
        if imported := [
            n for n in out if n in releases and classroom.catalog.assignment(n).hand_in
        ]:
            message = Text(
                "Imported lessons, which run on packages of their own and stay off the site: {lessons}",
                "가져온 과제는 별도의 패키지로 실행하므로 사이트에 넣지 않습니다: {lessons}",
            )
            say(message(lessons=", ".join(imported)))
        files = released_files(classroom, releases, out)
        editions = classroom.facts.editions
        is_kept = {n for n in editions if editions[n].is_own or classroom.facts.is_exam(n)}
        return {**files, **_answers(options, set(out) - is_kept)}


def _answers(options: Namespace, lessons: Collection[str]) -> dict[str, bytes]:
    ours = (name for name in Course().names() if options.solutions and name in lessons)
    return {path: content for name in ours for path, content in for_a_site(name).items()}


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
        "--exam",
        action="append",
        default=[],
        metavar="LESSON",
        help=Text(
            "add this exam, which anyone can then read",
            "이 시험도 넣습니다. 누구나 읽을 수 있게 됩니다",
        ),
    ),
    Option(
        "--solutions",
        action="store_true",
        help=Text(
            "after the last hint, show the model answer; only in our lessons, and never in an exam",
            "마지막 힌트 다음에 모범 답안을 보여 줍니다. 기본 수업에만 적용되고, 시험에는 적용되지 않습니다",
        ),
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
    UNCONFINED,
    example="my-site --class my-class",
)
def site(options: Namespace) -> None:
    from autograder.course.distribution.site import build_site

    if options.exam and not options.classroom:
        raise CourseError(Text("--exam needs --class.", "--exam은 --class와 함께 쓰세요.")())
    lessons = (
        _of_the_class(options)
        if options.classroom
        else {**our_files(), **_answers(options, Course().names())}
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
