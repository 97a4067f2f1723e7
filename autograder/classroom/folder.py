"""A class folder: its settings, its record, the files that came in, and nbgrader's own layout."""

from __future__ import annotations

import zipfile
import zlib
from functools import cached_property
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base.files import digest, set_aside, write_whole, zipped
from autograder.base.installation import ROOT
from autograder.checks.libraries import Name
from autograder.course.catalog import Course
from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.intake.labels import ReceivedFile
from autograder.record.results import Results
from autograder.record.settings import Settings, course_of, lessons_are_gone, write_settings
from autograder.record.store import RECORD, WHOLE_CLASS, Decision, Kind, Record

_KEPT_SUFFIXES = (".ipynb", ".py", ".pdf", ".zip", ".html")


class Classroom:
    def __init__(self, root: Path, settings: Settings) -> None:
        self.root, self.settings, self.record = root, settings, Record(root / RECORD)
        self.facts = ClassFacts()
        self.facts.add(self.record.decisions(WHOLE_CLASS))

    @cached_property
    def results(self) -> Results:
        return Results(self.root)

    def close(self) -> None:
        self.record.db.close()
        if "results" in vars(self):
            self.results.db.close()

    def save(self) -> None:
        write_settings(self.root, self.settings)

    def decide(self, kind: Kind, student: str = "", /, who: str = "", **about: object) -> Decision:
        """For the whole class."""
        decision = self.record.decide(WHOLE_CLASS, kind, student, who, **about)
        self.facts.add([decision])
        vars(self.facts).pop("directory", None)
        return decision

    def lesson_facts(self, lesson: str) -> LessonFacts:
        facts = LessonFacts()
        facts.add(self.record.decisions(lesson))
        return facts

    def library_for(self, lesson: str) -> Name:
        return self.facts.libraries.get(lesson, "mytorch")

    @cached_property
    def course(self) -> Course:
        """Never one that lacks a lesson of the class's, or that has ours in place of its own."""
        course = course_of(self.root, self.settings)
        names = course.names()
        if gone := [
            lesson
            for lesson, own in self.facts.lessons.items()
            if lesson not in names or (own and course.root_of(lesson) == ROOT)
        ]:
            raise lessons_are_gone(self.root, ", ".join(gone))
        return course

    @property
    def course_for_students(self) -> Course:
        released = self.facts.released
        return self.course.for_students(released, [n for n in released if released[n].get("exam")])

    def take_up(self, lesson: str, course: Course | None = None) -> None:
        own = (course or self.course).root_of(lesson) != ROOT
        if self.facts.lessons.get(lesson) != own:
            self.decide("lesson", name=lesson, own=own)

    def lessons(self) -> list[str]:
        """Those that have been released, graded or given a deadline."""
        return sorted(self.facts.lessons)

    def assignments(self) -> list[Assignment]:
        return [each for each in map(self.course.assignment, self.lessons()) if each.is_graded]

    def submitted(self, student: str, lesson: str) -> Path:
        return self.root / "submitted" / student / lesson

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root.joinpath("autograded", student, lesson, f"{lesson}.ipynb")

    def feedback(self, student: str, lesson: str) -> Path:
        return self.root.joinpath("feedback", student, lesson, f"{lesson}.html")

    def kept(self, file: ReceivedFile) -> Path:
        """A zip that holds the file, byte for byte."""
        return self.root / "files" / file.digest[:2] / f"{file.digest[2:24]}.zip"

    def content_of(self, file: ReceivedFile) -> bytes | None:
        """None if our copy is missing or damaged."""
        try:
            with zipfile.ZipFile(self.kept(file)) as archive:
                content = archive.read(archive.infolist()[0])
        except (FileNotFoundError, zipfile.BadZipFile, zlib.error, EOFError, IndexError):
            return None
        return content if digest(content) == file.digest else None

    def keep(self, file: ReceivedFile, content: bytes) -> None:
        if self.content_of(file) is None:
            suffix = Path(file.parts[-1]).suffix.lower()
            name = f"handed-in{suffix if suffix in _KEPT_SUFFIXES else ''}"
            write_whole(self.kept(file), zipped({name: content}))

    def store(self, path: Path, content: bytes) -> None:
        """For a file that someone may have edited: what was there moves to replaced/."""
        if path.exists():
            if path.read_bytes() == content:
                return
            set_aside(path, self.root / "replaced" / path.parent.relative_to(self.root))
        write_whole(path, content)
