"""Hands a lesson out: as a zip for an LMS, and through nbgrader's exchange."""

import json
import shutil
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from autograder.base.files import set_aside, write_whole, zipped
from autograder.base.installation import ROOT
from autograder.bridge import exchange
from autograder.checks.recorded import is_recorded
from autograder.classroom.folder import Classroom
from autograder.course.distribution import kit
from autograder.course.distribution.colab import for_colab
from autograder.course.distribution.disclosure import disclosure_in, lessons_out, released_files
from autograder.course.distribution.editions import imported_source, notebook_name
from autograder.course.materials import GIVEN, file_name
from autograder.record.decisions import Edition, Release
from autograder.record.store import WHOLE_CLASS
from mytorch.language import LANGUAGES

_README = """\
[한국어]
Python 3.11 이상이 필요합니다. 압축을 풀고, 이 폴더에서 터미널을 열어 아래 명령을 실행하세요.
Windows에서는 python3 대신 py를 씁니다.

    python3 run.py lab --lang ko        수업 열기 (00번 수업은 10분짜리 안내입니다)
    python3 run.py check {lesson:<14} 제출하기 전에 확인하기
    python3 run.py doctor --lang ko     잘 안 될 때

제출할 때는 노트북 위의 [제출]을 누르고, 내려받은 파일을 내세요.
작성한 노트북: my-lessons/ko/{lesson}/{lesson}.ipynb
강좌가 끝날 때까지 한 폴더를 계속 쓰세요. 이미 쓰던 폴더가 있다면, 이 폴더의 .whl 파일을
그 폴더에 덮어쓰고 거기서 lab을 실행하세요. 새 수업이 추가되고, 작성한 내용은 그대로 남습니다.
Colab에서는 colab/ko의 노트북과 .whl 파일을 올린 뒤 처음 세 셀을 실행하세요.

[English]
You need Python 3.11 or later. Unpack this zip, open a terminal in this folder, and run these.
On Windows, write py for python3.

    python3 run.py lab --lang en        open the lessons (lesson 00 is a ten-minute tour)
    python3 run.py check {lesson:<14} look before you hand in
    python3 run.py doctor --lang en     if something is wrong

To hand in, press "Hand in" above the notebook, and send the file that it gives you.
Your notebook: my-lessons/en/{lesson}/{lesson}.ipynb
Keep to one folder for the whole course. If you have one already, copy this folder's .whl file
over the one there, and run lab there. That adds the new lessons, and keeps your work.
In Colab, upload the notebook from colab/en, and the .whl file. Then run its first three cells.
"""


def _handout(classroom: Classroom, lesson: str) -> Path:
    return classroom.root / "handouts" / f"{lesson}.zip"


def _replace_kit(
    classroom: Classroom, lesson: str, replace_if_stale: Callable[[bytes], bytes | None]
) -> None:
    """Replaces a lesson's kit in its handout, in release/ and in the exchange, wherever it is stale."""
    for folder in (classroom.root / "release" / lesson, exchange.outbound_of(classroom, lesson)):
        if (
            folder
            and (path := folder / kit.NAME).is_file()
            and (new := replace_if_stale(path.read_bytes()))
        ):
            write_whole(path, new)
            path.chmod(0o644)
    if zipfile.is_zipfile(handout := _handout(classroom, lesson)):
        with zipfile.ZipFile(handout) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        if (name := f"{lesson}/{kit.NAME}") in files and (new := replace_if_stale(files[name])):
            write_whole(handout, zipped(files | {name: new}))


def _take_back_from_other_handouts(classroom: Classroom) -> None:
    """Rewrites the kits that hold more of a lesson than is out now, since students may yet fetch them."""
    releases = classroom.facts.released

    def is_too_much(lesson: str, checks: bytes) -> bool:
        is_open = lesson not in releases or disclosure_in(classroom, releases[lesson]) == "open"
        return not (is_open or is_recorded(checks))

    def without_secrets(own: str, wheel: bytes) -> bytes | None:
        held, out = kit.checks_in(wheel), set(lessons_out(releases, [own]))
        if held.keys() <= out and not any(is_too_much(*each) for each in held.items()):
            return None
        return kit.kit(released_files(classroom, releases, held.keys() & out))

    for lesson, each in releases.items():
        if each.edition:  # without one, the handout is all that is left of what was released
            _replace_kit(classroom, lesson, partial(without_secrets, lesson))


class _Contents(NamedTuple):
    """What goes out of a lesson, by each file's path."""

    in_zip: Mapping[str, bytes]
    in_exchange: Mapping[str, bytes]
    listed: Sequence[str]
    """The files that the record names as having gone out."""


def _with_kit(classroom: Classroom, wanted: Release, language: str) -> _Contents:
    """A lesson in our own format. Its kit has the other lessons that are out too."""
    lesson, releases = wanted.name, classroom.facts.released | {wanted.name: wanted}
    lessons = released_files(classroom, releases, lessons_out(releases, [lesson]))
    wheel, top = kit.kit(lessons), f"course/{lesson}/"
    materials = {name: lessons[top + name] for name in json.loads(lessons.get(top + GIVEN, b"[]"))}
    notebooks = {each: lessons[notebook_name("assignments", each, lesson)] for each in LANGUAGES}
    files = {f"colab/{each}/{lesson}.ipynb": for_colab(notebooks[each]) for each in LANGUAGES}
    files |= {f"colab/{each}/{n}": materials[n] for each in LANGUAGES for n in materials}
    files["README.txt"] = _README.format(lesson=lesson).encode("utf-8-sig")
    files |= {"run.py": (ROOT / "run.py").read_bytes(), kit.NAME: wheel}
    gone_out = (name.removeprefix(top) for name in lessons if name.startswith(top))
    return _Contents(
        files,
        materials | {kit.NAME: wheel, f"{lesson}.ipynb": notebooks[language]},
        [name for name in gone_out if name not in (GIVEN, "checks.py")],
    )


def release(classroom: Classroom, edition: Edition, wanted: Release, language: str) -> Path:
    """Hands a lesson's edition out, and returns the zip."""
    lesson, before = wanted.name, classroom.facts.released.get(wanted.name)
    classroom.adopt(edition)
    if source := imported_source(classroom.catalog.files_of(lesson, edition.digest), lesson):
        contents = _Contents(source.handout, source.handout, list(source.handout))
    else:
        contents = _with_kit(classroom, wanted, language)
    handout, folder = _handout(classroom, lesson), classroom.root / "release" / lesson
    write_whole(
        handout, zipped({f"{lesson}/{name}": each for name, each in contents.in_zip.items()})
    )
    # nbgrader hands out the whole folder, so nothing else may lie in it.
    for path in [each for each in folder.rglob("*") if not each.is_dir()]:
        if (name := file_name(path.relative_to(folder).as_posix())) not in contents.in_exchange:
            if before and name in before.files:
                path.unlink()
            else:
                set_aside(path, classroom.root / "replaced" / "release" / lesson)
    for name, content in contents.in_exchange.items():
        (classroom.store if name.endswith(".ipynb") else write_whole)(folder / name, content)
    if root := exchange.root_of(classroom):
        exchange.release(classroom, root, lesson)
    classroom.decide(WHOLE_CLASS, replace(wanted, files=tuple(contents.listed)))
    _take_back_from_other_handouts(classroom)
    return handout


def withdraw(classroom: Classroom, lesson: str) -> None:
    """Takes a lesson out of the class's handouts and the exchange. Its hand-ins and grades stay."""
    before = classroom.facts.released.get(lesson, Release(lesson))
    classroom.decide(WHOLE_CLASS, replace(before, is_withdrawn=True, who=""))
    for path in (_handout(classroom, lesson), classroom.root / "release" / lesson):
        if path.exists():
            set_aside(path, classroom.root / "replaced" / "withdrawn")
    if outbound := exchange.outbound_of(classroom, lesson):
        shutil.rmtree(outbound)
    _take_back_from_other_handouts(classroom)
