"""A class's lessons: its stored editions and, for a lesson that it has not had, a draft of one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from autograder.assignment import Assignment, Catalog, lesson_named, require_points
from autograder.base.errors import CourseError
from autograder.record.decisions import Edition
from autograder.record.editions import Files, digest_of, keep_edition, read_edition


class Source(Protocol):
    """Where lessons are written. A class reads it only to make an edition."""

    def names(self) -> list[str]: ...

    def is_own(self, lesson: str) -> bool: ...

    def exercise_names(self, lesson: str) -> set[str]: ...

    def require(self) -> None:
        """Refuses to go on if the instructor's folder of lessons is not where it was."""

    def pack(self, lesson: str) -> Files:
        """The lesson as it is now, with all that grading it needs."""

    def unpack(self, lesson: str, files: Files, catalog: Catalog) -> Assignment: ...


class ClassCatalog:
    """The `Catalog` of one class."""

    def __init__(
        self, root: Path, source: Source, stored: Callable[[], Mapping[str, Edition]]
    ) -> None:
        self._root, self.source, self._stored = root, source, stored
        self._proposed: dict[str, Edition] = {}
        self._drafts: dict[str, Files] = {}  # by digest
        self._assignments: dict[str, Assignment] = {}

    def names(self) -> list[str]:
        return sorted({*self.source.names(), *self._stored()})

    def is_own(self, lesson: str) -> bool:
        stored = self._stored().get(lesson)
        return stored.is_own if stored else self.source.is_own(lesson)

    def find(self, wanted: str) -> str:
        if wanted in self._stored():
            return wanted
        try:
            return lesson_named(wanted, self.names(), self.is_own)
        except CourseError:
            self.source.require()
            raise

    def is_in_source(self, lesson: str) -> bool:
        """Whether the lesson can still be read where it was written. Ours is no stand-in for an own one."""
        return lesson in self.source.names() and (
            self.source.is_own(lesson) or not self.is_own(lesson)
        )

    def exercise_names(self, lesson: str) -> set[str]:
        if lesson in self._stored():
            return set(self.assignment(lesson).exercises)
        return self.source.exercise_names(lesson)

    def draft(self, lesson: str, files: Files | None = None) -> Edition:
        """An edition of these files, or of the lesson as it is now. Nothing is stored."""
        if files is None:
            self.source.require()
            files = self.source.pack(lesson)
        self._drafts[key := digest_of(files)] = files
        stored = self._stored().get(lesson, Edition(lesson, "", False))
        return replace(
            stored, digest=key, is_own=self.source.is_own(lesson), has_checks=True, who=""
        )

    def propose(self, edition: Edition) -> None:
        """Uses an edition from now on. It is stored once something is recorded for its lesson."""
        self._proposed[edition.name] = edition

    def edition(self, lesson: str) -> Edition:
        if lesson not in self._proposed and lesson not in self._stored():
            self.propose(self.draft(lesson))
        return self._proposed.get(lesson) or self._stored()[lesson]

    def keep(self, edition: Edition) -> None:
        """Stores an edition's files, before the record names it."""
        keep_edition(self._root, self.files_of(edition.name, edition.digest))
        self._proposed.pop(edition.name, None)

    def files_of(self, lesson: str, digest: str) -> Files:
        return self._drafts.get(digest) or read_edition(self._root, lesson, digest)

    def assignment_of(self, edition: Edition) -> Assignment:
        if edition.digest not in self._assignments:
            files = self.files_of(edition.name, edition.digest)
            self._assignments[edition.digest] = self.source.unpack(edition.name, files, self)
        return self._assignments[edition.digest]

    def assignment(self, wanted: str) -> Assignment:
        return self.assignment_of(self.edition(self.find(wanted)))

    def graded(self, wanted: str) -> Assignment:
        return require_points(self.assignment(wanted))
