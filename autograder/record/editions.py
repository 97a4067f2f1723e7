"""The class's own copies of its lessons: a zip for each edition, and a second in backups/."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import digest, write_whole, zipped
from autograder.record.settings import BACKUPS
from mytorch.language import Text

Files = Mapping[str, bytes]
"""A lesson's files, by their paths in a folder of lessons."""


def digest_of(files: Files) -> str:
    return digest(*(part for name in sorted(files) for part in (name.encode(), files[name])))[:16]


def _places(root: Path, key: str) -> list[Path]:
    return [top / "editions" / f"{key}.zip" for top in (root, root / BACKUPS)]


def _read(path: Path, key: str) -> Files | None:
    try:
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error, EOFError):
        return None
    return files if digest_of(files) == key else None


def keep_edition(root: Path, files: Files) -> None:
    for path in _places(root, key := digest_of(files)):
        if not _read(path, key):
            write_whole(path, zipped(files))


def read_edition(root: Path, lesson: str, key: str) -> Files:
    path, backup = _places(root, key)
    if files := _read(path, key):
        return files
    if files := _read(backup, key):
        keep_edition(root, files)
        return files
    message = Text(
        "The class's copy of {lesson} is missing or damaged, and so is its backup. Restore {path} from your own.",
        "반에 보관한 {lesson} 수업과 그 백업이 모두 없거나 손상되었습니다. 따로 보관한 백업에서 복원하세요: {path}",
    )
    raise CourseError(message(lesson=lesson, path=path))
