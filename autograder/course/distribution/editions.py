"""Packs a lesson as an edition for a class to keep, and opens one again."""

import json
import re
import shutil
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from autograder.assignment import Assignment, Catalog
from autograder.base.errors import CourseError
from autograder.base.files import digest, keep_written
from autograder.base.installation import command_line, program
from autograder.checks import wire
from autograder.checks.checker import TensorChecker
from autograder.checks.rules import words_of
from autograder.course.catalog import Course
from autograder.course.materials import GIVEN, files_in, named_in
from autograder.course.model_answers import MODELS
from autograder.course.public_notebook import as_file, public_notebook, was_typed_in
from autograder.imported.folders import imported_files
from autograder.imported.lesson import assignment_from, source_from
from autograder.imported.source import Source
from autograder.record.editions import Files, digest_of
from autograder.record.settings import Settings, lessons_are_gone
from mytorch.language import LANGUAGES, Text

UNPACKED = ".unpacked"
_TYPED_IN = Text(
    "{path} has been typed in since it was built, and may hold answers. Build it again: {command}",
    "빌드한 뒤에 수정된 노트북이라 답이 들어 있을 수 있습니다: {path}. 다시 빌드하세요: {command}",
)


def build_command(course: Course, lesson: str) -> str:
    own = ["--course", course.root_of(lesson)] if course.is_own(lesson) else []
    own = ["--course", folder.parents[1]] if (folder := course.imported().get(lesson)) else own
    return f"{program()} {command_line(['build', lesson, *own])}"


def notebook_name(kind: str, language: str, lesson: str) -> str:
    return f"{kind}/{language}/{lesson}/{lesson}.ipynb"


def pack(course: Course, lesson: str, at_hand: Collection[str] = ()) -> dict[str, bytes]:
    """A built lesson's notebooks, checks and data. `at_hand` are further files that answers may read."""
    assignment, checks = course.assignment(lesson), course.checks_path(lesson)
    for language, notebook in assignment.blank.items():
        if was_typed_in(notebook):
            path = course.notebook_path("assignments", language, lesson)
            raise CourseError(_TYPED_IN(path=path, command=build_command(course, lesson)))
    blank = {language: public_notebook(assignment.blank[language]) for language in LANGUAGES}
    beside = {"checks.py": checks.read_bytes()}
    given = {*named_in(checks.parent, blank.values()), *at_hand}
    may_read_any = b"__file__" in beside["checks.py"]
    beside |= {
        n: p.read_bytes() for n, p in files_in(checks.parent).items() if may_read_any or n in given
    }
    if (models := checks.with_name(MODELS)).is_file():
        beside[MODELS] = models.read_bytes()
        beside |= {
            n: p.read_bytes()
            for n, p in files_in(checks.parent).items()
            if n.encode() in beside[MODELS]
        }
    if at_hand:
        beside[GIVEN] = json.dumps(sorted(given)).encode()
    files = {notebook_name("assignments", each, lesson): as_file(blank[each]) for each in LANGUAGES}
    files[notebook_name("solutions", "en", lesson)] = assignment.solved
    return files | {f"course/{lesson}/{name}": content for name, content in beside.items()}


def imported_source(edition: Files, lesson: str) -> Source | None:
    """An edition as an imported lesson, or None if it is in our own format."""
    files = imported_files(edition, lesson)
    return source_from(lesson, files) if files else None


def unpacked(root: Path, files: Files) -> Course:
    """The lessons in these files, as a folder in a class's cache: checks read the files beside them."""
    folder = root / UNPACKED / digest_of(files)
    for name, content in files.items():
        keep_written(folder / name, content)
    return Course((folder,))


def clear_drafts(root: Path, editions: Collection[str]) -> None:
    """Removes from the cache all but the editions with these digests."""
    for folder in (root / UNPACKED).glob("*"):
        if folder.name not in editions:
            shutil.rmtree(folder, ignore_errors=True)


def what_is_asked(root: Path, files: Files, lesson: str, seed: str | None) -> dict[str, str]:
    """For each exercise, a digest of the inputs that it draws, the results that it expects, and its rules."""
    found = {}
    for name, each in unpacked(root, files).exercises(lesson).items():
        expected = wire.encode(each.run(each.spec)) if each.is_prediction else each.cases(seed)
        rules = each.memory, each.strides, list(map(words_of, each.rules))
        found[name] = digest(json.dumps([expected, rules]).encode())[:12]
    return found


def what_is_checked(root: Path, files: Files, lesson: str, seed: str | None) -> object:
    """The same, with the checks' own text."""
    if source := imported_source(files, lesson):
        return source.what_is_tested()
    text = files[f"course/{lesson}/checks.py"].replace(b"\r\n", b"\n")
    return text, what_is_asked(root, files, lesson, seed)


def what_it_is_worth(assignment: Assignment) -> object:
    """All in a lesson's notebooks that a grade depends on."""
    questions = {q.name: (q.points, q.is_starred, bool(q.test_cell)) for q in assignment.questions}
    return questions, {name: each.items for name, each in assignment.rubrics.items()}


@dataclass(frozen=True)
class LessonFolders:
    """The `classroom.catalog.Source` of our lessons, and of an instructor's own."""

    root: Path
    """The class's folder."""
    course: Course
    missing: CourseError | None = None
    """What to say if the instructor's folder is needed, and is not where it was."""

    def names(self) -> list[str]:
        return sorted({*self.course.names(), *self.course.imported()})

    def is_own(self, lesson: str) -> bool:
        return lesson in self.course.imported() or self.course.is_own(lesson)

    def exercise_names(self, lesson: str) -> set[str]:
        try:
            return set() if lesson in self.course.imported() else self.course.exercise_names(lesson)
        except CourseError:  # another lesson's being half written must not stop this one's grading
            return set()

    def require(self) -> None:
        if self.missing:
            raise self.missing

    def pack(self, lesson: str) -> Files:
        if folder := self.course.imported().get(lesson):
            from autograder.course.authoring.imported_build import built_files

            return {f"course/{lesson}/{name}": each for name, each in built_files(folder).items()}
        return pack(self.course, lesson)

    def unpack(self, lesson: str, files: Files, catalog: Catalog) -> Assignment:
        secrets = [self.root, *self.course.roots[:-1]]
        if source := imported_source(files, lesson):
            return assignment_from(source, catalog, secrets)
        assignment = unpacked(self.root, files).assignment(lesson)
        return replace(
            assignment,
            catalog=catalog,
            checker=replace(cast(TensorChecker, assignment.checker), secrets=secrets),
        )


def folders_of(root: Path, settings: Settings) -> LessonFolders:
    """Our lessons with the instructor's own, wherever those and the class now lie."""
    if not settings.own_lessons:
        return LessonFolders(root, Course.from_environment())
    places = [settings.own_lessons_from_here, settings.own_lessons]
    if not settings.own_lessons_from_here:  # format 1 kept one path, so try the usual places too
        name = re.split(r"[\\/]", settings.own_lessons)[-1]
        places += [name, f"../{name}"]
    for place in filter(None, places):
        if Course(((root / place).resolve(),)).has_lessons():
            return LessonFolders(root, Course.with_own((root / place).resolve()))
    return LessonFolders(root, Course(), lessons_are_gone(root, settings.own_lessons))
