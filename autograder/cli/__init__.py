"""The ``mytorch-course`` command. Each command's module is imported only when it is used."""

from __future__ import annotations

import io
import sys
from collections.abc import Sequence
from importlib import import_module

import mytorch
from autograder.cli import console
from autograder.cli.arguments import parser
from autograder.errors import CourseError
from autograder.installation import needs, pip
from autograder.workspace import system_language
from mytorch._language import Text

_EXTRAS = {"jupyterlab": "notebook", "distributed": "cluster"} | dict.fromkeys(
    (
        "nbgrader",
        "nbformat",
        "jupytext",
        "filelock",
        "rich",
        "sqlalchemy",
        "markdown_it",
        "jinja2",
        "openpyxl",
    ),
    "instructor",
)


def _why_missing(module: str) -> str | None:
    if module in _EXTRAS:
        message = Text(
            "{package} is missing. Run: {command}",
            "{package} 패키지가 없습니다. 실행하세요: {command}",
        )
        lacking = [need for need in needs(_EXTRAS[module]) if not need.is_met()]
        command = pip("install", *lacking) if lacking else pip("install", module)
        return message(package=module, command=command)
    if module.startswith("autograder.cli."):
        return Text(
            "The student's kit has only lab, check and doctor.",
            "학생용 키트에는 lab, check, doctor만 있습니다.",
        )()
    return None


def main(arguments: Sequence[str] | None = None) -> int:
    console.prepare()
    # jsonschema would spend two seconds on this optional grammar of URLs, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    mytorch.set_language(system_language())
    options = parser().parse_args(arguments)
    try:
        return int(
            getattr(import_module(f"autograder.cli.{options.module}"), options.command)(options)
            or 0
        )
    except CourseError as error:
        problem = str(error)
    except ModuleNotFoundError as error:
        if not (problem := _why_missing(error.name or "") or ""):
            raise
    except BrokenPipeError:  # as in: mytorch-course check | head
        sys.stdout = io.StringIO()
        return 1
    except OSError as error:
        again = Text("Fix that, and run this again.", "문제를 해결한 뒤 다시 실행하세요.")()
        problem = (
            f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}. {again}"
        )
    except UnicodeEncodeError as error:
        if sys.getfilesystemencoding() == "utf-8":
            raise
        problem = Text(
            "File names here are {encoding}, which cannot spell {name}. Set PYTHONUTF8=1, and run this again.",
            "{encoding} 인코딩으로 쓸 수 없는 파일 이름입니다: {name}. PYTHONUTF8=1로 다시 실행하세요.",
        )(encoding=error.encoding, name=error.object)
    except KeyboardInterrupt:
        stopped = Text(
            "Stopped. Nothing is lost: run this again to finish.",
            "중단했습니다. 잃은 것은 없습니다. 다시 실행하면 이어서 합니다.",
        )
        print(f"\n{stopped()}", file=sys.stderr)
        return 130
    print(f"mytorch-course: {problem}", file=sys.stderr)
    return 2
