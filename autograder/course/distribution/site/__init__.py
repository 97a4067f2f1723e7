"""A static site: the lessons to read, and JupyterLite to work them in, with nothing to install."""

import os
import tempfile
from pathlib import Path

from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.files import keep_written, supply, write_whole
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.distribution.site import lite, pages
from autograder.record.editions import Files
from mytorch.language import Text

_MADE = ".mytorch-site"
"""Lists what a build has put at the top of the folder. All else there is left alone."""


def _refuse_other_files(folder: Path) -> None:
    if folder.is_file() or (not (folder / _MADE).exists() and any(folder.glob("[!.]*"))):
        message = Text(
            "{folder} holds other files. Name a new or empty folder for the site.",
            "다른 파일이 있는 폴더입니다. 새 폴더나 빈 폴더를 지정하세요: {folder}",
        )
        raise CourseError(message(folder=folder))


def _replace(folder: Path, new: Path) -> None:
    """Puts a build in the last one's place, so that a visitor meanwhile misses no file."""
    made = folder / _MADE
    earlier = made.read_text(encoding="utf-8").split() if made.exists() else []
    tops = {Path(name).name for name in earlier if name.strip(".")} | set(os.listdir(new))
    write_whole(made, "\n".join(sorted(tops)).encode())
    files = [path for path in new.rglob("*") if path.is_file()]
    # What names other files goes after them.
    for path in sorted(files, key=lambda path: path.suffix in (".html", ".json")):
        keep_written(folder / path.relative_to(new), path.read_bytes())
    for old in sorted((path for top in tops for path in (folder / top).rglob("*")), reverse=True):
        if not (new / old.relative_to(folder)).exists():
            old.rmdir() if old.is_dir() and not old.is_symlink() else old.unlink()


def build_site(folder: Path, lessons: Files, pyodide: Path | None = None) -> None:
    """Builds the site from what students get of these lessons, so that it can show no more."""
    _refuse_other_files(folder)
    with tempfile.TemporaryDirectory() as scratch:
        supply(given := Path(scratch, "lessons"), lessons)
        new, course = Path(scratch, "site"), Course((given,))
        tell(Text("Building JupyterLite ...", "JupyterLite를 만듭니다 ...")())
        scripts = lite.build(new, course, kit.kit(lessons), pyodide, Path(scratch, "lite"))
        pages.write_pages(new, course, scripts, earlier=folder)
        (new / ".nojekyll").touch()  # or GitHub Pages would leave some of the files out
        _replace(folder, new)
