"""Hands a lesson out: as a zip for an LMS, and through nbgrader's exchange."""

from dataclasses import replace
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import write_whole, zipped
from autograder.base.installation import ROOT
from autograder.bridge import exchange
from autograder.classroom.folder import Classroom
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.distribution.class_course import for_students
from autograder.course.materials import line_that_reads_private
from autograder.record.decisions import Release
from autograder.record.store import WHOLE_CLASS
from mytorch.language import LANGUAGES, Text

_README = """\
[한국어]
Python 3.11 이상이 필요합니다. 압축을 풀고, 이 폴더에서 터미널을 열어 아래 명령을 실행하세요.
Windows에서는 python3 대신 py를 씁니다.

    python3 run.py lab --lang ko        수업 열기 (00번 수업은 10분짜리 안내입니다)
    python3 run.py check {lesson:<14} 제출하기 전에 확인하기
    python3 run.py doctor --lang ko     잘 안 될 때

제출할 파일: my-lessons/ko/{lesson}/{lesson}.ipynb
강좌가 끝날 때까지 한 폴더를 계속 쓰세요. 이미 쓰던 폴더가 있다면, 이 폴더의 .whl 파일을
그 폴더에 덮어쓰고 거기서 lab을 실행하세요. 새 수업이 추가되고, 작성한 내용은 그대로 남습니다.
Colab에서는 colab/ko의 노트북과 .whl 파일을 올린 뒤 처음 세 셀을 실행하세요.

[English]
You need Python 3.11 or later. Unpack this zip, open a terminal in this folder, and run these.
On Windows, write py for python3.

    python3 run.py lab --lang en        open the lessons (lesson 00 is a ten-minute tour)
    python3 run.py check {lesson:<14} look before you hand in
    python3 run.py doctor --lang en     if something is wrong

Hand in: my-lessons/en/{lesson}/{lesson}.ipynb
Keep to one folder for the whole course. If you have one already, copy this folder's .whl file
over the one there, and run lab there. That adds the new lessons, and keeps your work.
In Colab, upload the notebook from colab/en, and the .whl file. Then run its first three cells.
"""
_READS_PRIVATE = Text(
    "{path}:{line}: These checks read private/, which students do not get. Move the file out of there, "
    "or release with --exam.",
    "{path}:{line}: 검사가 학생에게 주지 않는 private/ 폴더를 읽습니다. 파일을 그 폴더 밖으로 옮기거나, "
    "--exam 옵션으로 배포하세요.",
)


def _with_this_release(classroom: Classroom, course: Course, lesson: str, exam: bool) -> Course:
    before = for_students(course, classroom.facts)
    if not exam and (line := line_that_reads_private(path := course.checks_path(lesson))):
        raise CourseError(_READS_PRIVATE(path=path, line=line))
    sealed = before.sealed | {lesson} if exam else before.sealed - {lesson}
    return replace(before, withheld=before.withheld - {lesson}, sealed=sealed)


def release(
    classroom: Classroom, course: Course, lesson: str, language: str, exam: bool = False
) -> Path:
    """Hands a lesson out, and returns the zip. Its kit has our lessons, and the released own ones."""
    course = _with_this_release(classroom, course, lesson, exam)
    wheel, materials = kit.kit(course, course.names()), course.materials(lesson)
    notebooks = {
        each: course.notebook_path("assignments", each, lesson).read_bytes() for each in LANGUAGES
    }
    files = {f"colab/{each}/{lesson}.ipynb": content for each, content in notebooks.items()}
    files |= {f"colab/{each}/{n}": materials[n] for each in LANGUAGES for n in materials}
    files["README.txt"] = _README.format(lesson=lesson).encode("utf-8-sig")
    files |= {"run.py": (ROOT / "run.py").read_bytes(), kit.NAME: wheel}
    handout = classroom.root / "handouts" / f"{lesson}.zip"
    write_whole(handout, zipped({f"{lesson}/{name}": content for name, content in files.items()}))
    folder, before = classroom.root / "release" / lesson, classroom.facts.released.get(lesson)
    for name in set(before.files if before else ()) - materials.keys():
        (folder / name).unlink(missing_ok=True)
    classroom.store(folder / f"{lesson}.ipynb", notebooks[language])
    for name, content in (materials | {kit.NAME: wheel}).items():
        write_whole(folder / name, content)
    if root := exchange.root_of(classroom):
        exchange.release(classroom, root, lesson)
    classroom.decide(WHOLE_CLASS, Release(lesson, exam, tuple(materials)))
    return handout
