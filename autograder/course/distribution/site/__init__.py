"""A static site: the lessons to read, and JupyterLite to work them in, with nothing to install."""

import shutil
import tempfile
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import supply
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


def build_site(folder: Path, lessons: Files, pyodide: Path | None = None) -> None:
    """Builds the site from what students get of these lessons, so that it can show no more."""
    _refuse_other_files(folder)
    with tempfile.TemporaryDirectory() as scratch:
        supply(given := Path(scratch, "lessons"), lessons)
        new, course = Path(scratch, "site"), Course((given,))
        lite.build(new, course, kit.kit(lessons), pyodide, Path(scratch, "lite"))
        pages.write_pages(new, course, earlier=folder)
        (new / ".nojekyll").touch()  # or GitHub Pages would leave some of the files out
        made = folder / _MADE
        for name in made.read_text(encoding="utf-8").split() if made.exists() else ():
            if (old := folder / Path(name).name).is_dir() and name.strip("."):
                shutil.rmtree(old)
        folder.mkdir(parents=True, exist_ok=True)
        made.write_text("\n".join(path.name for path in new.iterdir()), encoding="utf-8")
        shutil.copytree(new, folder, dirs_exist_ok=True)
