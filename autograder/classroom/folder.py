"""A class folder: its settings, its record, its editions, and the files that came in."""

import zipfile
import zlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from autograder.assignment import Assignment, Checker
from autograder.base.files import digest, set_aside, write_whole, zipped
from autograder.base.times import now
from autograder.classroom.catalog import ClassCatalog, Source
from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.grades.lesson_state import LessonState, takes_slip_days
from autograder.grades.matching import Matcher
from autograder.grades.scoring import ScoredAttempt, SlipDaysLeft
from autograder.intake.bundles import is_bundle
from autograder.intake.labels import ReceivedFile
from autograder.lms.systems import TRAITS
from autograder.record.decisions import (
    ClosingTime,
    Deadline,
    Decision,
    Edition,
    Marking,
    PenaltyCap,
)
from autograder.record.explanations import Explained, Explanations
from autograder.record.results import Verdicts
from autograder.record.settings import Settings, write_settings
from autograder.record.store import RECORD, WHOLE_CLASS, Record

_KEPT_SUFFIXES = (".ipynb", ".py", ".pdf", ".zip", ".html")


class Classroom:
    def __init__(self, root: Path, settings: Settings, source: Source) -> None:
        self.root, self.settings = root, settings
        self.catalog = ClassCatalog(root, source, lambda: self.facts.editions)
        self.allows_unconfined = False
        """Whether this one command may run hand-ins where they cannot be confined."""
        self.record = Record(root / RECORD)
        self.verdicts = Verdicts(self.record.db)
        self.facts = ClassFacts()
        self._slip_days: dict[str, tuple[object, Mapping[str, SlipDaysLeft]]] = {}
        self.read_facts()

    def read_facts(self) -> None:
        """Takes in the decisions for the whole class that the record has gained."""
        if new := self.record.decisions(WHOLE_CLASS, self.facts.newest):
            self.facts = self.facts.after(new)

    @cached_property
    def explained(self) -> Explanations:
        return Explanations(self.root)

    def close(self) -> None:
        self.record.db.close()
        if "explained" in vars(self):
            self.explained.db.close()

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

    def checker_for(self, edition: Edition) -> Checker:
        """An edition's checker, with this class's hidden cases."""
        checker = self.catalog.assignment_of(edition).checker
        return checker.using(self.settings.seed, edition.library or checker.libraries[0])

    def matcher(self) -> Matcher:
        return Matcher(self.facts.directory, TRAITS)

    def state_of(self, assignment: Assignment) -> LessonState:
        """A lesson as the record has it now. Nothing is run or written."""
        return self.state_under(self.catalog.edition(assignment.lesson))

    def state_under(self, edition: Edition) -> LessonState:
        """A lesson as it is under an edition, which need not be the class's."""
        return self._by_itself(edition).with_slip_days(self._slip_days_before(edition.name))

    def _slip_days_before(self, lesson: str) -> Mapping[str, SlipDaysLeft]:
        """What students have left when a lesson's turn comes, in the order of the deadlines."""
        left: Mapping[str, SlipDaysLeft] = {}
        if not self.facts.slip_days:
            return left
        dues = {}
        for each in self.lessons():
            rules = LessonFacts(self.record.decisions_of(each, Deadline, ClosingTime, PenaltyCap))
            if rules.due and takes_slip_days(each, rules, self.facts):
                dues[each] = rules.due, each
        for _, earlier in sorted(due for due in dues.values() if due < dues.get(lesson, due)):
            left = self._slip_days_after(earlier, left)
        return left

    def _slip_days_after(
        self, lesson: str, before: Mapping[str, SlipDaysLeft]
    ) -> Mapping[str, SlipDaysLeft]:
        record, edition = self.record, self.catalog.edition(lesson)
        made_from = (self.facts.newest, record.newest(lesson), record.last_delivery(lesson))
        key = (made_from, self.verdicts.newest(), self.settings.timezone, before)
        if lesson not in self._slip_days or self._slip_days[lesson][0] != key:
            state = self._by_itself(edition).with_slip_days(before)
            after = {each.student: each.slip_days_left for each in state.grades()}
            spent = {s: left for s, left in after.items() if left.counts != {self.facts.slip_days}}
            self._slip_days[lesson] = key, {**before, **spent}
        return self._slip_days[lesson][1]

    def _by_itself(self, edition: Edition) -> LessonState:
        lesson, zone = edition.name, self.settings.timezone
        assignment, results = self.catalog.assignment_of(edition), self.verdicts.of(edition)
        facts, files = self.lesson_facts(lesson), self.record.files(lesson)
        deliveries = self.record.deliveries(lesson, files)
        return LessonState(
            assignment, self.facts, facts, files, deliveries, results, self.matcher(), zone, now()
        )

    def caught_up(self, state: LessonState) -> LessonState:
        """A state with the decisions that its lesson has had since. That is quick if all are marks."""
        new = self.record.decisions(state.lesson, state.facts.newest)
        marks = [each for each in new if isinstance(each, Marking) and each.file in state.owners]
        if marks != new:
            return self.state_of(state.assignment)
        return state.with_marks(marks, now()).with_slip_days(self._slip_days_before(state.lesson))

    def explanations(self, scored: ScoredAttempt) -> Explained:
        return self.explanations_of(scored.assignment.lesson, scored.attempt.file)

    def explanations_of(self, lesson: str, file: ReceivedFile) -> Explained:
        return self.explained.of(self.catalog.edition(lesson), file.digest)

    def take_up(self, lesson: str) -> None:
        """Makes a lesson one of the class's, and stores its edition."""
        if (edition := self.catalog.edition(lesson)) != self.facts.editions.get(lesson):
            self.adopt(edition)

    def adopt(self, edition: Edition) -> None:
        """Makes an edition the one that its lesson is graded by."""
        self.catalog.keep(edition)
        self.decide(WHOLE_CLASS, edition)

    def has_handins(self, lesson: str) -> bool:
        return self.record.last_delivery(lesson) is not None

    def lessons(self) -> list[str]:
        """The lessons that have been released, graded or given a deadline, and not withdrawn unanswered."""
        withdrawn = (name for name, each in self.facts.released.items() if each.is_withdrawn)
        return sorted(
            self.facts.editions.keys() - {n for n in withdrawn if not self.has_handins(n)}
        )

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
            suffix = ".zip" if is_bundle(content) else Path(file.parts[-1]).suffix.lower()
            name = f"handed-in{suffix if suffix in _KEPT_SUFFIXES else ''}"
            write_whole(self.kept(file), zipped({name: content}))

    def store(self, path: Path, content: bytes) -> None:
        """Writes a file that someone may have edited. What was there moves to replaced/."""
        if path.exists():
            if path.read_bytes() == content:
                return
            set_aside(path, self.root / "replaced" / path.parent.relative_to(self.root))
        write_whole(path, content)
