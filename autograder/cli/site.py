"""`site`: builds the web site on which the lessons run."""

import sys
from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.console import tell
from autograder.base.installation import command_line
from autograder.cli.session import say, working
from autograder.course import catalog
from autograder.course.distribution.class_course import for_students
from mytorch.language import Text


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
            lessons = for_students(work.course, work.classroom.facts)
    tell(Text("Running the demonstrations ...", "예제를 실행합니다 ...")())
    build_site(options.folder, lessons, options.pyodide)
    message = Text(
        "The site: {page}\nTo try it here, run this and open http://localhost:8000: {command}",
        "사이트: {page}\n이 컴퓨터에서 보려면 다음을 실행하고 localhost:8000에 접속하세요: {command}",
    )
    serving = command_line(
        [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", options.folder]
    )
    say(message(page=options.folder / "index.html", command=serving))
