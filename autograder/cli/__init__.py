"""The ``mytorch-course`` command. This is wiring only; each command imports what it needs."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder import paths
from autograder.errors import CourseError


def _build(options: argparse.Namespace) -> int:
    from autograder.authoring.build import build

    stale = build(paths.ROOT, options.lessons, write=not options.check, accepted=options.accept)
    for path in stale:
        print("stale:" if options.check else "wrote", path.relative_to(paths.ROOT))
    if stale and options.check:
        raise CourseError("Run mytorch-course build, and commit the result.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mytorch-course", description="Learn how tensors work, or teach it."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", help="make solutions/ and assignments/ from course/")
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all of them")
    build.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    build.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="KEY",
        help="a text cell that was rightly edited in one language only, or 'all'",
    )
    build.set_defaults(run=_build)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that lacks Hangul must not stop us
            stream.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except CourseError as error:
        print(f"mytorch-course: {error}", file=sys.stderr)
        return 2
