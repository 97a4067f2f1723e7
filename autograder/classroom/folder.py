"""A class folder: its settings, its record, the files that came in, and their verdicts."""

import zipfile
import zlib
from functools import cached_property
from pathlib import Path

from autograder.assignment import Assignment, Catalog, Checker
from autograder.base.files import digest, set_aside, write_whole, zipped
from autograder.base.installation import source_digest
from autograder.base.times import now
from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.grades.lesson_state import LessonState
from autograder.grades.matching import Matcher
from autograder.grades.scoring import ScoredAttempt
from autograder.intake.labels import ReceivedFile
from autograder.lms.systems import TRAITS
from autograder.record.decisions import Decision, LessonTakenUp, LibraryChoice, Marking
from autograder.record.results import Explanation, Results
from autograder.record.settings import Settings, lessons_are_gone, write_settings
from autograder.record.store import RECORD, WHOLE_CLASS, Record

_KEPT_SUFFIXES = (".ipynb", ".py", ".pdf", ".zip", ".html")
_JUDGING = [
    f"autograder.{name}"
    for name in ("assignment", "intake", "runner", "record.results", "classroom.verdicts")
]


class Classroom:
    def __init__(self, root: Path, settings: Settings, catalog: Catalog) -> None:
        self.root, self.settings, self.catalog = root, settings, catalog
        self.record = Record(root / RECORD)
        self.facts = ClassFacts()
        self.read_facts()

    def read_facts(self) -> None:
        """Takes in the decisions for the whole class that the record has gained."""
        if new := self.record.decisions(WHOLE_CLASS, self.facts.newest):
            self.facts = self.facts.after(new)

    @cached_property
    def results(self) -> Results:
        return Results(self.root)

    def close(self) -> None:
        self.record.db.close()
        if "results" in vars(self):
            self.results.db.close()

    def save(self) -> None:
        write_settings(self.root, self.settings)

    def decide(self, lesson: str, *decisions: Decision) -> None:
        """Records decisions for a lesson, or for the `WHOLE_CLASS`, unless they stand already."""
        facts = self.lesson_facts(lesson) if lesson else self.facts
        if not (news := facts.news(decisions)):
            return
        if lesson:
            self.take_up(lesson)
        self.record.add(lesson, news)
        self.read_facts()

    def lesson_facts(self, lesson: str) -> LessonFacts:
        return LessonFacts(self.record.decisions(lesson))

    def library_for(self, assignment: Assignment) -> str:
        choice = self.facts.standing(LibraryChoice).get(assignment.lesson)
        return choice.library if choice else assignment.checker.libraries[0]

    def checker_for(self, assignment: Assignment) -> Checker:
        """A lesson's checker, with this class's hidden cases and its choice of library."""
        return assignment.checker.using(self.settings.seed, self.library_for(assignment))

    def fingerprint(self, assignment: Assignment) -> str:
        """A digest of all that a verdict depends on, but for the file itself."""
        versions = self.checker_for(assignment).version, source_digest(*_JUDGING)
        return digest(*map(str.encode, versions), assignment.solved)[:16]

    def matcher(self) -> Matcher:
        return Matcher(self.facts.directory, TRAITS)

    def state_of(self, assignment: Assignment) -> LessonState:
        """A lesson as the record has it now. Nothing is run or written."""
        lesson, zone = assignment.lesson, self.settings.timezone
        results = self.results.current(lesson, self.fingerprint(assignment))
        facts, files = self.lesson_facts(lesson), self.record.files(lesson)
        deliveries = self.record.deliveries(lesson, files)
        return LessonState(
            assignment, self.facts, facts, files, deliveries, results, self.matcher(), zone, now()
        )

    def caught_up(self, state: LessonState) -> LessonState:
        """A state with the decisions that its lesson has had since. That is quick if all are marks."""
        new = self.record.decisions(state.lesson, state.facts.newest)
        marks = [each for each in new if isinstance(each, Marking) and each.file in state.owners]
        return state.with_marks(marks, now()) if marks == new else self.state_of(state.assignment)

    def explanations(self, scored: ScoredAttempt) -> dict[str, Explanation]:
        return self.results.explanations(scored.assignment.lesson, scored.attempt.file.digest)

    def require_lessons(self) -> None:
        """Refuses a catalog that lacks a lesson of the class's, or has ours in place of its own."""
        names = self.catalog.names()
        if gone := [
            name
            for name, lesson in self.facts.lessons.items()
            if name not in names or (lesson.own and not self.catalog.is_own(name))
        ]:
            raise lessons_are_gone(self.root, ", ".join(gone))

    def take_up(self, lesson: str) -> None:
        """Makes a lesson one of the class's."""
        self.decide(WHOLE_CLASS, LessonTakenUp(lesson, self.catalog.is_own(lesson)))

    def lessons(self) -> list[str]:
        """The lessons that have been released, graded or given a deadline."""
        return sorted(self.facts.lessons)

    def assignments(self) -> list[Assignment]:
        return [each for each in map(self.catalog.assignment, self.lessons()) if each.is_graded]

    def feedback(self, student: str, lesson: str) -> Path:
        return self.root.joinpath("feedback", student, lesson, f"{lesson}.html")

    def kept(self, file: ReceivedFile) -> Path:
        """The path of the zip that holds a file, byte for byte."""
        return self.root / "files" / file.digest[:2] / f"{file.digest[2:24]}.zip"

    def content_of(self, file: ReceivedFile) -> bytes | None:
        """A file as it was handed in. None if our copy is missing or damaged."""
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
        """Writes a file that someone may have edited. What was there moves to replaced/."""
        if path.exists():
            if path.read_bytes() == content:
                return
            set_aside(path, self.root / "replaced" / path.parent.relative_to(self.root))
        write_whole(path, content)
