"""What the record's decisions come to: of two on one matter, the later counts."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Self, TypeVar

from autograder.grades.scores import Scores, scores_from
from autograder.intake.directory import Directory
from autograder.intake.roster import Student
from autograder.record.decisions import (
    AwaitedHandIn,
    Bonus,
    CameLater,
    ClosingTime,
    Closure,
    CoreOnly,
    Deadline,
    Decision,
    Departure,
    Disregard,
    Download,
    DraftRuling,
    Edition,
    Enrolment,
    Excusal,
    Extension,
    Grace,
    GroupWork,
    HandInTime,
    Marking,
    OnTime,
    Ownership,
    PenaltyCap,
    Pick,
    Release,
    ReleasedText,
    RubricChange,
    ScoreTable,
    SectionExtension,
    SharedDeadlines,
    SlipDays,
    Waiver,
)
from autograder.record.from_lms import Participant, WorksheetEntry

D = TypeVar("D", bound=Decision)


class Facts:
    """The decisions for a whole class, or for one of its lessons."""

    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.decisions = tuple(decisions)

    @property
    def newest(self) -> int:
        """The id of the last decision."""
        return self.decisions[-1].id if self.decisions else 0

    def after(self, decisions: Iterable[Decision]) -> Self:
        return type(self)((*self.decisions, *decisions))

    def every(self, kind: type[D]) -> list[D]:
        return [each for each in self.decisions if type(each) is kind]

    def standing(self, kind: type[D]) -> dict[Any, D]:
        """By matter, the decisions of one kind that have not been replaced or taken back."""
        found: dict[Any, D] = {}
        for each in self.every(kind):
            found[each.matter] = each
            if each.is_withdrawal:
                del found[each.matter]
        return found

    def news(self, decisions: Sequence[Decision]) -> list[Decision]:
        """Those of some new decisions that do not just repeat what stands."""
        standing: dict[type, dict[Any, Decision]] = {
            kind: self.standing(kind) for kind in set(map(type, decisions))
        }
        return [
            each
            for each in decisions
            if standing[type(each)].get(each.matter) != (None if each.is_withdrawal else each)
        ]

    @cached_property
    def owners(self) -> dict[str, Ownership]:
        """By the key of a file, or by an account."""
        return self.standing(Ownership)


class ClassFacts(Facts):
    @cached_property
    def roster(self) -> dict[str, Student]:
        enrolled = self.standing(Enrolment)
        # One who was known only by their address gives way to the same student with a number.
        numbered = {
            e.email for number, e in enrolled.items() if "@" in e.email and "@" not in number
        }
        return {
            number: Student(number, e.name, e.email, e.login, e.section, e.lms_id, e.group)
            for number, e in enrolled.items()
            if number not in numbered
        }

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.roster)

    @cached_property
    def left(self) -> frozenset[str]:
        return frozenset(self.standing(Departure))

    @cached_property
    def editions(self) -> dict[str, Edition]:
        return self.standing(Edition)

    def is_exam(self, lesson: str) -> bool:
        return lesson in self.released and self.released[lesson].exam

    @cached_property
    def released(self) -> dict[str, Release]:
        return self.standing(Release)

    @cached_property
    def shares_deadlines(self) -> bool:
        return bool(self.standing(SharedDeadlines))

    @cached_property
    def slip_days(self) -> int:
        return self.standing(SlipDays).get("", SlipDays(0)).days

    @cached_property
    def scores(self) -> dict[str, Scores]:
        """The scores from outside, by their names."""
        return scores_from(self.every(ScoreTable), self.roster)

    @cached_property
    def _sections(self) -> dict[str, list[Enrolment]]:
        found: dict[str, list[Enrolment]] = {}
        for each in self.every(Enrolment):
            found.setdefault(each.student, []).extend([each] if each.section else [])
        return found

    def is_covered(self, student: str, extension: SectionExtension) -> bool:
        """Whether a student was in the section while its extension ran. A later move changes nothing."""
        history = self._sections.get(student, [])
        then = [each for each in history if each.id < extension.id][-1:] or history[:1]
        since = (each for each in history if each.id > extension.id)
        during = [
            e for e in since if extension.due and datetime.fromisoformat(e.made) <= extension.due
        ]
        return any(each.section == extension.section for each in then + during)

    def name_of(self, student: str) -> str:
        return self.roster[student].name if student in self.roster else ""


class LessonFacts(Facts):
    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        super().__init__(decisions)
        deadline = self.standing(Deadline).get("", Deadline())
        self.closes = self.standing(ClosingTime).get("", ClosingTime(None)).time
        self._waits: dict[datetime, timedelta] = {}
        self.texts = self.standing(ReleasedText)
        self.due, self.percent_per_day = deadline.due or self.closes, deadline.percent_per_day
        self.grace = timedelta(minutes=self.standing(Grace).get("", Grace(0)).minutes)
        self.most_penalty = self.standing(PenaltyCap).get("", PenaltyCap(100)).percent
        self.section_extensions = self.standing(SectionExtension)
        self.waivers = self.standing(Waiver)
        self.bonuses = self.standing(Bonus)
        self.groups = self.standing(GroupWork).get("", GroupWork({})).groups
        self.closure = self.standing(Closure).get("")
        self.is_core_only = bool(self.standing(CoreOnly))
        self.extensions = {s: each.due for s, each in self.standing(Extension).items() if each.due}
        # By a file's id or, where the time was given before any file came, by student.
        self.handed_in = {
            f: each.time for f, each in self.standing(HandInTime).items() if each.time
        }
        self.excused = frozenset(self.standing(Excusal))
        self.picks = self.standing(Pick)
        self.on_time = self.standing(OnTime)
        self.came_later = self.standing(CameLater)
        self.participants = self.standing(Participant)
        self.drafts = {file: each.counts for file, each in self.standing(DraftRuling).items()}
        self.typed_times = {f for f, each in self.standing(HandInTime).items() if each.is_typed}
        self.awaited: dict[str, list[datetime]] = {}
        self.rival_times: dict[int | None, list[datetime]] = {}  # by file
        for (student, time), awaited in self.standing(AwaitedHandIn).items():
            self.awaited.setdefault(student, []).append(time)
            self.rival_times.setdefault(awaited.file, []).append(time)
        self.entries = self.every(WorksheetEntry)
        self.disregarded = frozenset(self.standing(Disregard))
        self.rubric_changes = self.every(RubricChange)
        self.marks: dict[int, list[Marking]] = {}  # by the file that was marked
        for each in self.every(Marking):
            self.marks.setdefault(each.file, []).append(each)

    @cached_property
    def due_at_delivery(self) -> dict[int, datetime]:
        """By delivery, the class's deadline when it came in, where it had one."""
        found, due = {}, None
        for each in self.decisions:
            if isinstance(each, Deadline):
                due = each.due
            elif isinstance(each, Download) and due:
                found[each.delivery] = due
        return found

    def wait_after(self, extended: datetime) -> timedelta:
        """From an extended deadline to its close. Putting the class's off afterwards does not shorten it."""
        if extended not in self._waits:
            given: list[Extension | SectionExtension] = [*self.every(Extension)]
            given += self.every(SectionExtension)
            since = min((each.id for each in given if each.due == extended), default=0)
            self._waits[extended] = self._longest_wait(since)
        return self._waits[extended]

    def _longest_wait(self, since: int) -> timedelta:
        """The longest time from the class's deadline to its close, from one decision on."""
        longest, last = timedelta(), None
        for each in self.decisions:
            if isinstance(each, Deadline) and each.id < since and last and each.due:
                longest = last - each.due
            elif isinstance(each, ClosingTime):
                if each.id < since or not (each.time and last and each.time >= last):
                    longest = timedelta()
                wait = each.time - each.due if each.time and each.due else longest
                longest, last = max(longest, wait), each.time
        return max(longest, self.closes - self.due) if self.closes and self.due else longest

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """By the name of each group."""
        found: dict[str, list[str]] = {}
        for student, group in sorted(self.groups.items()):
            found.setdefault(group, []).append(student)
        return found

    def with_partners(self, students: Iterable[str]) -> tuple[str, ...]:
        """These students, and the other members of their groups."""
        groups = (self.members[self.groups[s]] if s in self.groups else [s] for s in students)
        return tuple(dict.fromkeys(member for group in groups for member in group))

    @cached_property
    def extended_at(self) -> dict[str, int]:
        """By student, the id of the extension that the instructor gave them."""
        return {student: each.id for student, each in self.standing(Extension).items()}
