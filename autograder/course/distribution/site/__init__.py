"""A static site: the lessons to read, and JupyterLite to work them in, with nothing to install."""

import shutil
import tempfile
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.course.catalog import Course
from autograder.course.distribution.site import lite, pages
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


def build_site(folder: Path, course: Course, pyodide: Path | None = None) -> None:
    _refuse_other_files(folder)
    with tempfile.TemporaryDirectory() as scratch:
        new = Path(scratch, "site")
        lite.build(new, course, pyodide, Path(scratch, "lite"))
        pages.write_pages(new, course, earlier=folder)
        (new / ".nojekyll").touch()  # or GitHub Pages would leave some of the files out
        made = folder / _MADE
        for name in made.read_text(encoding="utf-8").split() if made.exists() else ():
            if (old := folder / Path(name).name).is_dir() and name.strip("."):
                shutil.rmtree(old)
        folder.mkdir(parents=True, exist_ok=True)
        made.write_text("\n".join(path.name for path in new.iterdir()), encoding="utf-8")
        shutil.copytree(new, folder, dirs_exist_ok=True)
