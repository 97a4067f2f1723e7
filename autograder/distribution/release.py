"""Hands a lesson out: as a zip for an LMS, and through nbgrader's exchange."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from autograder import paths
from autograder.classroom import Classroom
from autograder.distribution import kit
from autograder.errors import CourseError
from autograder.files import write_whole, zipped
from mytorch._language import LANGUAGES, Text

_NBGRADERS_USUAL_EXCHANGE = Path("/usr/local/share/nbgrader/exchange")
_README = """\
You need Python 3.11 or later. Unpack this zip, open a terminal in this folder, and run the command below.
Python 3.11 이상이 필요합니다. 압축을 풀고, 이 폴더에서 터미널을 열어 아래 명령을 실행하세요.

    python3 run.py lab --lang en      (한국어: --lang ko)      (Windows: py run.py lab --lang en)

That opens all the lessons, in my-lessons, so keep to this folder for the whole course. Lesson 00 is a
ten-minute tour. Hand in the .ipynb file from my-lessons. If something is wrong: python3 run.py doctor
모든 수업이 my-lessons 폴더에 열리므로, 강좌가 끝날 때까지 이 폴더를 계속 쓰세요. 00번 수업은 10분짜리
안내입니다. 제출할 것은 my-lessons 안의 .ipynb 파일입니다. 문제가 생기면: python3 run.py doctor --lang ko

In Colab, upload the notebook from en or ko, and the .whl file. The notebook says how to go on.
Colab에서는 en이나 ko 폴더의 노트북과 .whl 파일을 올린 뒤, 노트북의 안내를 따르세요.
"""


def exchange_of(classroom: Classroom) -> Path | None:
    if classroom.settings.exchange:
        return Path(classroom.settings.exchange)
    return _NBGRADERS_USUAL_EXCHANGE if _NBGRADERS_USUAL_EXCHANGE.is_dir() else None


def _nbgrader(classroom: Classroom, *arguments: str) -> None:
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(
        command, cwd=classroom.root, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        causes = [
            line for line in done.stderr.splitlines() if "ERROR" in line or "CRITICAL" in line
        ]
        message = Text(
            "nbgrader {command} failed. {cause}", "nbgrader {command} 실행에 실패했습니다. {cause}"
        )
        raise CourseError(
            message(command=arguments[0], cause=" ".join(causes) or done.stderr[-300:])
        )


def release(classroom: Classroom, lesson: str, language: str) -> Path:
    """Returns the zip. Its kit has every lesson's checks, so students install it only once."""
    wheel = kit.kit(paths.lesson_names())
    notebooks = {
        each: paths.notebook_path("assignments", each, lesson).read_bytes() for each in LANGUAGES
    }
    handout = classroom.root / "handouts" / f"{lesson}.zip"
    files = {f"{each}/{lesson}.ipynb": content for each, content in notebooks.items()}
    files["README.txt"] = _README.encode("utf-8-sig")
    files |= {"run.py": (paths.ROOT / "run.py").read_bytes(), kit.NAME: wheel}
    write_whole(handout, zipped({f"{lesson}/{name}": content for name, content in files.items()}))
    folder = classroom.root / "release" / lesson
    classroom.store(folder / f"{lesson}.ipynb", notebooks[language])
    write_whole(folder / kit.NAME, wheel)
    if exchange_of(classroom):
        _nbgrader(classroom, "release_assignment", lesson, "--force")
    return handout


def collect(classroom: Classroom, lesson: str) -> Path | None:
    """The folder of what was submitted through the exchange, if this lesson went out that way.

    It is not submitted/, because nbgrader deletes an earlier attempt as it collects a later one.
    """
    exchange = exchange_of(classroom)
    if not exchange or not (exchange / classroom.settings.course_id / "outbound" / lesson).is_dir():
        return None
    folder = classroom.root / "collected" / lesson
    folder.mkdir(parents=True, exist_ok=True)
    _nbgrader(
        classroom,
        "collect",
        lesson,
        "--update",
        f"--CourseDirectory.submitted_directory=collected/{lesson}",
    )
    return folder
