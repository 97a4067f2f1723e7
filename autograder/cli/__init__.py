"""The ``mytorch-course`` command: its arguments. What each does is in commands.py."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

import mytorch
from autograder.cli import commands
from autograder.errors import CourseError

_EXTRAS = {"jupyterlab": "notebook"} | dict.fromkeys(
    ("nbgrader", "nbformat", "jupytext", "filelock", "rich", "sqlalchemy", "markdown_it"),
    "instructor",
)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mytorch-course", description="Learn how tensors work, or teach it."
    )
    parser.add_argument("--version", action="version", version=mytorch.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str, example: str) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(
            name,
            help=purpose,
            description=purpose,
            epilog=f"example: mytorch-course {name} {example}",
        )
        sub.set_defaults(run=getattr(commands, name))
        return sub

    lab = command(
        "lab", "copy the missing lessons to DIR/<lang>, and open JupyterLab there", "--lang ko"
    )
    lab.add_argument("folder", nargs="?", type=Path, default=Path("my-lessons"), metavar="DIR")
    lab.add_argument("--lang", choices=("ko", "en"), help="default: the system's language")
    lab.add_argument(
        "--reset", metavar="LESSON", help="start a lesson afresh; the old notebook is kept"
    )
    lab.add_argument("--no-browser", action="store_true", help="only print JupyterLab's address")
    lab.add_argument("--port", type=_positive)

    check = command("check", "run the visible checks on a notebook or a folder", "my-lessons/en")
    check.add_argument(
        "path", nargs="?", type=Path, metavar="PATH", help="default: my-lessons, or else here"
    )

    demo = command("demo", "grade a small made-up class", "")
    demo.add_argument("folder", nargs="?", type=Path, default=Path("demo-class"), metavar="DIR")

    grade = command(
        "grade", "grade hand-ins into nbgrader's gradebook", "06-indexing hand-ins --class my-class"
    )
    grade.add_argument("lesson", metavar="LESSON")
    grade.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a folder of <student>/<any name>.ipynb; default: what the class already holds",
    )
    grade.add_argument(
        "--class",
        dest="classroom",
        type=Path,
        required=True,
        metavar="CLASS",
        help="the class folder; made if missing",
    )
    grade.add_argument("--student", help="grade only this student")
    grade.add_argument("--json", action="store_true", help="print the results as JSON")
    grade.add_argument("--jobs", type=_positive, metavar="N", help="default: one for each core")
    grade.add_argument(
        "--force", action="store_true", help="also run hand-ins that have not changed"
    )

    build = command("build", "make solutions/ and assignments/ from course/", "06")
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all of them")
    build.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    build.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="KEY",
        help="a text cell that was rightly edited in one language only, or 'all'",
    )

    command("doctor", "say what is installed, and how hand-ins are confined here", "")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that lacks Hangul must not stop us
            unset = stream.encoding.lower() in ("ascii", "ansi_x3.4-1968")
            stream.reconfigure(encoding="utf-8" if unset else None, errors="backslashreplace")
    # jsonschema would spend two seconds on this optional grammar of URLs, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except CourseError as error:
        problem = str(error)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        problem = f'This needs {error.name}. In the course\'s folder, run: pip install ".[{_EXTRAS[error.name]}]"'
    except BrokenPipeError:  # as in: mytorch-course check | head
        sys.stdout = io.StringIO()
        return 1
    except OSError as error:
        problem = f"{error.strerror or error}: {error.filename or 'while writing'}. Fix that, and run this again."
    except KeyboardInterrupt:
        print("\nStopped. Nothing is lost: run this again to finish.", file=sys.stderr)
        return 130
    print(f"mytorch-course: {problem}", file=sys.stderr)
    return 2
