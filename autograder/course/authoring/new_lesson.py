"""Starts a lesson in an instructor's own folder: a small new one, or a copy of one of ours."""

import re
import shutil
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.installation import ROOT
from autograder.course.catalog import Course
from mytorch.language import Text, get_language


def start_lesson(root: Path, name: str) -> Path:
    ours = [n for n in Course().names() if name in (n, n.partition("-")[0])]
    name = ours[0] if ours else name
    if not re.fullmatch(r"\w[\w-]*", name):
        message = Text(
            "Name a lesson like midterm or 30-images, not {name!r}.",
            "수업 이름은 midterm이나 30-images처럼 지으세요. 지금 이름: {name!r}",
        )
        raise CourseError(message(name=name))
    folder = root / "course" / name
    if folder.exists():
        message = Text("{folder} exists already.", "이미 있는 폴더입니다: {folder}")
        raise CourseError(message(folder=folder))
    template = Path(__file__).with_name("template")
    model = ROOT / "course" / name if ours else template
    shutil.copytree(model, folder, ignore=shutil.ignore_patterns("__pycache__", "lesson.ko.md"))
    if not ours and get_language() == "ko":
        shutil.copyfile(template / "lesson.ko.md", folder / "lesson.md")
    return folder
