"""Hands a lesson out: as a zip for an LMS, and through nbgrader's exchange."""

from __future__ import annotations

from pathlib import Path

from autograder.base.files import write_whole, zipped
from autograder.classroom.folder import Classroom
from autograder.distribution import kit
from autograder.lessons.course import ROOT
from autograder.lms import exchange
from mytorch.language import LANGUAGES

_README = """\
[한국어]
Python 3.11 이상이 필요합니다. 압축을 풀고, 이 폴더에서 터미널을 열어 아래 명령을 실행하세요.
Windows에서는 python3 대신 py를 씁니다.

    python3 run.py lab --lang ko        수업 열기 (00번 수업은 10분짜리 안내입니다)
    python3 run.py check {lesson:<14} 제출하기 전에 확인하기
    python3 run.py doctor --lang ko     잘 안 될 때

제출할 파일: my-lessons/ko/{lesson}/{lesson}.ipynb
모든 수업이 들어 있으니 강좌가 끝날 때까지 이 폴더를 계속 쓰세요.
Colab에서는 colab/ko의 노트북과 .whl 파일을 올린 뒤 처음 세 셀을 실행하세요.

[English]
You need Python 3.11 or later. Unpack this zip, open a terminal in this folder, and run these.
On Windows, write py for python3.

    python3 run.py lab --lang en        open the lessons (lesson 00 is a ten-minute tour)
    python3 run.py check {lesson:<14} look before you hand in
    python3 run.py doctor --lang en     if something is wrong

Hand in: my-lessons/en/{lesson}/{lesson}.ipynb
All the lessons are here, so keep to this folder for the whole course.
In Colab, upload the notebook from colab/en, and the .whl file. Then run its first three cells.
"""


def release(classroom: Classroom, lesson: str, language: str) -> Path:
    """Returns the zip. Its kit has all our lessons, and those of the instructor's that are released."""
    course = classroom.course.for_students([*classroom.facts.released, lesson])
    wheel = kit.kit(course, course.names())
    notebooks = {
        each: course.notebook_path("assignments", each, lesson).read_bytes() for each in LANGUAGES
    }
    handout = classroom.root / "handouts" / f"{lesson}.zip"
    files = {f"colab/{each}/{lesson}.ipynb": content for each, content in notebooks.items()}
    files["README.txt"] = _README.format(lesson=lesson).encode("utf-8-sig")
    files |= {"run.py": (ROOT / "run.py").read_bytes(), kit.NAME: wheel}
    write_whole(handout, zipped({f"{lesson}/{name}": content for name, content in files.items()}))
    folder = classroom.root / "release" / lesson
    classroom.store(folder / f"{lesson}.ipynb", notebooks[language])
    write_whole(folder / kit.NAME, wheel)
    if root := exchange.root_of(classroom):
        exchange.release(classroom, root, lesson)
    if lesson not in classroom.facts.released:
        classroom.decide("release", name=lesson)
    return handout
