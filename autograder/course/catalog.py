"""A course: our lessons, and those in an instructor's own folder."""

from __future__ import annotations

import glob
import importlib.util
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from autograder.assignment import IMPORTED_SETTINGS, Assignment, lesson_named, require_points
from autograder.base.errors import CourseError
from autograder.base.files import digest
from autograder.base.installation import ROOT
from autograder.checks.checker import NO_PYTORCH, TensorChecker
from autograder.checks.exercises import Checks, Exercise
from autograder.course.assignments import Notebook, read_assignment
from autograder.course.materials import files_in, materials_in
from autograder.course.model_answers import MODELS, take_model_answers
from mytorch.language import LANGUAGES, Text

IS_KIT = not (ROOT / "solutions").is_dir()

UPDATE_THE_KIT = Text(
    "Your kit may be older than this lesson. Copy the .whl file from the newest handout over the one beside your "
    "run.py, and start `lab` again; my-lessons stays as it is. In Colab, upload the new file and restart the "
    "session. On the course's site, reload the page.",
    "키트가 이 수업보다 오래된 것일 수 있습니다. 가장 최근에 받은 zip의 .whl 파일을 쓰던 run.py 옆에 덮어쓰고 `lab`을 "
    "다시 실행하세요. my-lessons 폴더는 그대로 남습니다. Colab에서는 새 파일을 올린 뒤 세션을 다시 시작하고, "
    "강좌 사이트에서는 페이지를 새로 고치세요.",
)

_NOT_BUILT = Text(
    "{lesson} is not built yet. Run mytorch-course build.",
    "아직 빌드하지 않은 수업입니다: {lesson}. mytorch-course build를 실행하세요.",
)
OWN_LESSONS = "MYTORCH_COURSE_DIR"
WORKSPACE = "MYTORCH_COURSE_WORKSPACE"
KEPT = ".kept-lessons"
"""In a student's folder: the lessons of every kit that they have had, laid out like ROOT."""


def imported_in(root: Path) -> dict[str, Path]:
    """The folders of the imported lessons in a folder of lessons, by their names."""
    folders = (path.parent for path in sorted(root.glob(f"course/*/{IMPORTED_SETTINGS}")))
    return {
        each.name: each
        for each in folders
        if not (root / "assignments" / "en" / each.name).exists()
    }


def _kept_lessons() -> Path | None:
    """Finds those from the folder that a command has named, or else from a notebook's."""
    start = Path(os.environ.get(WORKSPACE, "")).resolve()
    return next((each / KEPT for each in (start, *start.parents) if (each / KEPT).is_dir()), None)


@dataclass(frozen=True)
class Course:
    roots: tuple[Path, ...] = (ROOT,)
    """Folders laid out like ROOT. Of two lessons with one name, the first one's counts."""
    models: str = ""
    """While a lesson is built, what its `MODELS` will hold."""

    @classmethod
    def with_own(cls, folder: Path | str | None) -> Course:
        return cls((Path(folder), ROOT)) if folder else cls()

    @classmethod
    def from_environment(cls) -> Course:
        course = cls.with_own(os.environ.get(OWN_LESSONS))
        return cls((*course.roots, kept)) if IS_KIT and (kept := _kept_lessons()) else course

    def names(self) -> list[str]:
        found = set()
        for root in self.roots:
            paths = glob.glob(os.path.join("*", "checks.py"), root_dir=root / "course")
            found |= set(map(os.path.dirname, paths))
        return sorted(found - self.imported().keys())

    def imported(self) -> dict[str, Path]:
        """The folders of the lessons in other formats, which only a class can use, by their names."""
        own = (root for root in reversed(self.roots) if root != ROOT)
        return {name: folder for root in own for name, folder in imported_in(root).items()}

    def has_lessons(self) -> bool:
        return bool(self.names() or self.imported())

    def find(self, wanted: str) -> str:
        return lesson_named(
            wanted, self.names(), self.is_own, f"\n{UPDATE_THE_KIT()}" if IS_KIT else ""
        )

    def root_of(self, lesson: str) -> Path:
        holders = (r for r in self.roots if (r / "course" / lesson / "checks.py").exists())
        return next(holders, self.roots[-1])

    def is_own(self, lesson: str) -> bool:
        return self.root_of(lesson) != ROOT

    def checks_path(self, lesson: str) -> Path:
        return self.root_of(lesson) / "course" / lesson / "checks.py"

    def notebook_path(self, kind: str, language: str, lesson: str) -> Path:
        """Where a built notebook is. `kind` is "solutions" or "assignments"."""
        return self.root_of(lesson) / kind / language / lesson / f"{lesson}.ipynb"

    def exercises(self, wanted: str) -> dict[str, Exercise]:
        path = self.checks_path(self.find(wanted))
        built = path.with_name(MODELS)
        models = self.models or (built.read_text("utf-8") if built.is_file() else "")
        return _exercises(path, digest_of_checks(path), models)

    def exercise_names(self, lesson: str) -> set[str]:
        """Lists a lesson's exercises without running its checks.py. One that is not built has none."""
        is_built = self.notebook_path("assignments", "en", lesson).exists()
        return set(self.assignment(lesson).exercises if is_built else ())

    def assemble(self, lesson: str, blank: Mapping[str, Notebook], solved: bytes) -> Assignment:
        """Joins a lesson's notebooks to its checks, which are loaded only when they are needed."""

        def load() -> dict[str, Exercise]:
            exercises = self.exercises(lesson)
            if exercises.keys() != assignment.exercises.keys():
                raise CourseError(_NOT_BUILT(lesson=lesson))
            return exercises

        given = materials_in(self.checks_path(lesson).parent, blank.values())
        files = {name: path.read_bytes() for name, path in given.items()}
        checker = TensorChecker(load, files, [each for each in self.roots if each != ROOT])
        assignment = read_assignment(lesson, blank, solved, checker, self)
        return assignment

    def assignment(self, wanted: str) -> Assignment:
        """Finds a lesson by its name, its number or its word. It must be built."""
        lesson = self.find(wanted)
        notebooks = [self.notebook_path("assignments", each, lesson) for each in LANGUAGES]
        if not all(map(Path.exists, notebooks)):
            raise CourseError(_NOT_BUILT(lesson=lesson))
        solutions = self.notebook_path("solutions", "en", lesson)
        solved = solutions.read_bytes() if solutions.exists() else b""
        checks = digest_of_checks(self.checks_path(lesson))
        return _assignment(self, lesson, checks, solved, *map(Path.read_bytes, notebooks))

    def graded(self, wanted: str) -> Assignment:
        return require_points(self.assignment(wanted))


def load_module(path: Path) -> ModuleType:
    """Runs a lesson's file as a module. No import statement can spell a folder like 06-indexing."""
    spec = importlib.util.spec_from_file_location(f"course.{path.parent.name}.{path.stem}", path)
    if spec is None or not path.is_file():
        raise CourseError(f"{path} is missing")
    module = importlib.util.module_from_spec(spec)
    # Not through a .pyc file, which misses an edit of the same size within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def digest_of_checks(checks: Path) -> str:
    """A digest of a checks.py, and of the files beside it, which it may read."""
    parts = [each.read_bytes() for each in (checks, checks.with_name(MODELS)) if each.is_file()]
    for name, path in files_in(checks.parent).items():
        parts += [name.encode(), path.read_bytes()]
    return digest(*parts)


# The files' contents are in these caches' keys, so a lesson that is built again is read again.
@lru_cache(maxsize=64)
def _exercises(path: Path, _digest: str, models: str) -> dict[str, Exercise]:
    try:
        checks = getattr(load_module(path), "checks", None)
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        raise CourseError(f"{path.parent.name}: {NO_PYTORCH()}") from None
    if not isinstance(checks, Checks):
        message = Text(
            "{path}:1: There is no `checks`. Write `checks = Checks()` above the first specification.",
            "{path}:1: `checks`가 없습니다. 첫 명세 위에 `checks = Checks()`를 적으세요.",
        )
        raise CourseError(message(path=path))
    take_model_answers(checks, path, models)
    return checks.exercises


@lru_cache(maxsize=64)
def _assignment(
    course: Course, lesson: str, _checks: str, solved: bytes, *notebooks: bytes
) -> Assignment:
    try:
        blank = dict(zip(LANGUAGES, map(json.loads, notebooks), strict=True))
        return course.assemble(lesson, blank, solved)
    except (ValueError, LookupError):  # a notebook is damaged, or has lost a cell
        raise CourseError(_NOT_BUILT(lesson=lesson)) from None
