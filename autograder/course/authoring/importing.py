"""Copies an assignment in another format into an instructor's folder of lessons."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from autograder.base.errors import CourseError
from autograder.base.files import digest, keep_written, set_aside, write_whole
from autograder.base.installation import command_line, program
from autograder.course.authoring.nbgrader_course import course_round, folders_with_notebooks
from autograder.imported.folders import paths_in
from autograder.imported.settings import SETTINGS, Settings, read_settings
from autograder.imported.source import Source, is_named_in, is_test_file
from mytorch.language import Text

_ORIGIN = ".imported.json"
"""Where a lesson came from, and a digest of each file as it was then."""

_NOTHING = Text(
    "{place} has no notebook with nbgrader's graded cells, and no pytest file such as test_ops.py.",
    "{place}: nbgrader의 채점 셀이 든 노트북도, test_ops.py 같은 pytest 파일도 없습니다.",
)
_NO_SOLUTIONS = Text(
    "{place}: No module has an answer between `### {begin}` and `### {end}`, so students would get the answers. "
    "Mark them, and import it again.",
    "{place}: `### {begin}`과 `### {end}` 사이에 답을 적은 모듈이 없어, 답이 그대로 학생에게 배포됩니다. "
    "답을 표시한 뒤 다시 가져오세요.",
)
_RELEASED = Text(
    "{place} is the students' version, with no model answers and no hidden tests. Import the one in source/.",
    "{place}: 모범 답안과 숨은 테스트가 없는 학생용 노트북입니다. source/ 폴더의 것을 가져오세요.",
)
_BAD_NAME = Text(
    "Name a lesson like ps1 or 20-images, not {name!r}.",
    "수업 이름은 ps1이나 20-images처럼 지으세요. 지금 이름: {name!r}",
)
_ONE_NAME = Text(
    "--name is for one assignment, and {place} has {n}.",
    "--name은 과제 하나에만 쓸 수 있습니다. {place}의 과제: {n}개",
)
_TAKEN = Text(
    "{folder} is another lesson. Choose a name with --name, or remove that folder.",
    "다른 수업의 폴더입니다: {folder}. --name으로 이름을 정하거나 그 폴더를 지우세요.",
)
_KEPT = Text("Your edited copy is kept as {path}", "수정한 사본을 보관했습니다: {path}")
_CHANGED = Text(
    "Warning: {place} has changed since it was imported. To use it as it is now: {command}",
    "경고: 가져온 뒤에 원본이 바뀌었습니다({place}). 바뀐 내용을 쓰려면: {command}",
)


class Original(NamedTuple):
    """An assignment where its author has kept it."""

    place: Path
    name: str
    files: dict[str, bytes]
    settings: Settings


def _named_by(notebook: Path) -> dict[str, Path]:
    """A notebook, with the files beside it that it names, and those that they name."""
    found, texts = (
        {notebook.name: notebook},
        [notebook.read_text("utf-8", "replace").replace('\\"', '"')],
    )
    named = (
        each for each in sorted(notebook.parent.iterdir()) if each.stem and each.stem in texts[0]
    )
    beside = {
        e.name: e for e in notebook.parent.iterdir() if e.is_file() and not e.name.startswith(".")
    }
    beside |= {
        f"{e.name}/{n}": p
        for e in named
        if e.is_dir() and e.name[0] != "."
        for n, p in paths_in(e).items()
    }
    for text in texts:
        for name, path in beside.items():
            if name not in found and not name.endswith(".ipynb") and is_named_in(name, text):
                found[name] = path
                texts += [path.read_text("utf-8", "replace")] if name.endswith(".py") else []
    return found


def _original(place: Path, root: Path) -> Original:
    course, title = course_round(place), place.stem if place.is_file() else place.name
    paths = _named_by(place) if place.is_file() else paths_in(place, [root, root / "course"])
    has_notebooks = any(name.endswith(".ipynb") for name in paths)
    paths = (course.shared_files() if has_notebooks else {}) | paths
    files = {name: path.read_bytes() for name, path in paths.items() if name != SETTINGS}
    settings = replace(course.settings_for(title, files), title=title)
    return Original(place, re.sub(r"[^\w-]+", "-", title).strip("-"), files, settings)


def _has_tests(original: Original) -> bool:
    source = Source(original.name, original.settings, original.files, {})
    try:
        return bool(source.graded_notebooks) or any(map(is_test_file, source.files))
    except CourseError as error:
        raise CourseError(f"{original.place}: {error}") from None


def _require_answers(original: Original) -> None:
    source, place = Source(original.name, original.settings, original.files, {}), original.place
    if not source.graded_notebooks and not source.wanted:
        begin, end = source.settings.solution_markers
        raise CourseError(_NO_SOLUTIONS(place=place, begin=begin, end=end))
    answers = [
        c
        for each in source.graded_notebooks
        for c in each.cells
        if c.role == "answer" and c.is_code
    ]
    is_checksummed = any(
        b'"checksum"' in original.files[each.path] for each in source.graded_notebooks
    )
    stub, marker = source.settings.code_stub.partition("\n")[0], source.settings.solution_markers[0]
    if (
        is_checksummed
        and answers
        and all(stub in c.source and marker not in c.source for c in answers)
    ):
        raise CourseError(_RELEASED(place=place))


def originals_at(place: Path, root: Path, name: str | None) -> list[Original]:
    """The assignment at a place or, if that is an nbgrader course, each of those in it."""
    course = course_round(place)
    if (place == course.root and place.is_dir() and (folders := course.assignments())) or (
        place.is_dir() and place.name == "source" and (folders := folders_with_notebooks(place))
    ):
        found = [each for folder in folders if _has_tests(each := _original(folder, root))]
    else:
        found = list(filter(_has_tests, [_original(place, root)]))
    if not found:
        raise CourseError(_NOTHING(place=place))
    if name and found[1:]:
        raise CourseError(_ONE_NAME(place=place, n=len(found)))
    found = [each._replace(name=name or each.name) for each in found]
    for each in found:
        _require_answers(each)
        if not re.fullmatch(r"\w[\w-]*", each.name):
            raise CourseError(_BAD_NAME(name=each.name))
    return found


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest(content)[:16] for name, content in files.items()}


def _origin_of(folder: Path) -> tuple[Path, dict[str, str]] | None:
    if not (folder / _ORIGIN).is_file():
        return None
    stored = json.loads((folder / _ORIGIN).read_bytes())
    return Path(stored["place"]), stored["files"]


def _language_of(original: Original) -> str:
    source = Source(original.name, original.settings, original.files, {})
    prose = [c.blank for each in source.graded_notebooks for c in each.cells if not c.is_code]
    words = " ".join(prose or [source.modules.get(each, "") for each in source.wanted]).split()
    return (
        "ko" if 10 * sum(bool(re.search("[가-힣]", each)) for each in words) > len(words) else "en"
    )


def copy_in(original: Original, root: Path) -> Iterator[str]:
    """Brings a lesson's folder up to date. An edit there stays, unless the original has changed too."""
    folder = root / "course" / original.name
    if folder == original.place:
        return
    place, before = _origin_of(folder) or (original.place, {})
    is_anothers = place != original.place and place.exists()
    if is_anothers or (
        folder.exists() and any(folder.iterdir()) and not (folder / _ORIGIN).exists()
    ):
        raise CourseError(_TAKEN(folder=folder))
    if not (folder / _ORIGIN).exists():  # first, so that an import that was cut short can go on
        write_whole(folder / _ORIGIN, json.dumps({"place": str(place), "files": {}}).encode())
    now = _digests(original.files)
    for name in sorted(before | now):
        if (path := folder / name).exists() and before.get(name) == now.get(name):
            continue
        if path.is_file():
            if _digests({name: path.read_bytes()})[name] not in (before.get(name), now.get(name)):
                yield _KEPT(path=set_aside(path, root / "replaced" / original.name))
            path.unlink(missing_ok=True)
        if name in now:
            write_whole(path, original.files[name])
    if (folder / SETTINGS).exists():
        read_settings((folder / SETTINGS).read_bytes(), folder / SETTINGS)
    else:
        write_whole(
            folder / SETTINGS, replace(original.settings, language=_language_of(original)).as_toml()
        )
    keep_written(
        folder / _ORIGIN, json.dumps({"place": str(original.place), "files": now}).encode()
    )


def change_in_the_original(folder: Path) -> str | None:
    """A warning, if the instructor has gone on editing what a lesson was imported from."""
    origin, root = _origin_of(folder), folder.parents[1]
    if (
        not origin
        or not origin[0].exists()
        or _digests(_original(origin[0], root).files) == origin[1]
    ):
        return None
    words = command_line(["import", origin[0], "--course", root, "--name", folder.name])
    return _CHANGED(place=origin[0], command=f"{program()} {words}")
