"""Imported lessons on disk. Each is a folder with an assignment.toml, beside the lessons in our own format."""

import os
import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.imported.settings import SETTINGS
from autograder.imported.source import BUILT
from mytorch.language import Text

MOST_FILES, MOST_BYTES = 5000, 500 * 2**20
_CLUTTER = re.compile(
    r"(?i)[.~].*|.*(~|\.pyc|\.egg-info)|__pycache__|__MACOSX|node_modules|Thumbs\.db|desktop\.ini"
)
_NO_PART = ("pyvenv.cfg", "conda-meta", "class.json")  # marks an environment, or a class
_TOO_MUCH = Text(
    "{folder} has over {files:,} files, or over {megabytes} MB. Move out what the assignment does not need.",
    "{folder}: 파일이 {files:,}개를 넘거나 크기가 {megabytes} MB를 넘습니다. "
    "과제에 필요 없는 파일을 다른 곳으로 옮기세요.",
)


def paths_in(folder: Path, without: Collection[Path] = ()) -> dict[str, Path]:
    """The files below a folder, by their paths in it."""
    found, size = dict[str, Path](), 0
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        folders[:] = [
            name
            for name in folders
            if not _CLUTTER.fullmatch(name) and (here / name).resolve() not in without
            if not any((here / name / sign).exists() for sign in _NO_PART)
        ]
        for path in (here / name for name in files if not _CLUTTER.fullmatch(name)):
            if path.is_file():
                found[unicodedata.normalize("NFC", path.relative_to(folder).as_posix())] = path
                size += path.stat().st_size
        if len(found) > MOST_FILES or size > MOST_BYTES:
            raise CourseError(
                _TOO_MUCH(folder=folder, files=MOST_FILES, megabytes=MOST_BYTES >> 20)
            )
    return dict(sorted(found.items()))


def read_folder(folder: Path) -> dict[str, bytes]:
    """A lesson's files, with what was built of them."""
    paths = paths_in(folder) | ({BUILT: folder / BUILT} if (folder / BUILT).is_file() else {})
    return {name: path.read_bytes() for name, path in paths.items()}


def imported_files(edition: Mapping[str, bytes], lesson: str) -> dict[str, bytes] | None:
    """An edition's files by their paths in the lesson's folder, or None if it is in our own format."""
    top = f"course/{lesson}/"
    if top + SETTINGS not in edition or f"assignments/en/{lesson}/{lesson}.ipynb" in edition:
        return None
    return {name.removeprefix(top): content for name, content in edition.items()}
