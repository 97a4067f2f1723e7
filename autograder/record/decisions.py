"""Every kind of decision that a class records. A new kind is a new class here, or in `from_lms.py`.

The record stores a decision's fields by name, so a field that is added later needs a default.
`grades/facts.py` says what the decisions come to.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, ClassVar, Self

from mytorch.language import Text

KINDS: dict[str, type["Decision"]] = {}


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Something that a person has said of the class, or that the program has noted for them."""

    kind: ClassVar[str]
    """Its name in the record."""
    words: ClassVar[Text | None] = None
    """Its line in a student's history, with blanks for its attributes. None leaves it out."""
    taken_back: ClassVar[Mapping[str, Any]] = {}
    """The fields of a withdrawal, which only takes the earlier decision on its matter back."""

    student: str = ""
    reason: str = field(default="", compare=False)
    id: int = field(default=0, compare=False)
    who: str = field(default="", compare=False)
    made: str = field(default="", compare=False)

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    @property
    def matter(self) -> Any:
        """What it decides. Of two decisions of one kind on one matter, the later counts."""
        return self.student

    @property
    def is_withdrawal(self) -> bool:
        taken_back = self.taken_back.items()
        return bool(taken_back) and all(getattr(self, name) == value for name, value in taken_back)

    def withdrawal(self) -> Self | None:
        """The decision that takes this one back, if its kind has one."""
        return replace(self, **self.taken_back, who="", reason="") if self.taken_back else None

    def concerns(self, student: str, files: Collection[int]) -> bool:
        """Whether it belongs in the history of a student who has these files."""
        return self.student == student or getattr(self, "file", None) in files


@dataclass(frozen=True)
class Enrolment(Decision):
    kind = "enrol"

    name: str = ""
    email: str = ""
    login: str = ""
    section: str = ""
    lms_id: str = ""
    group: str = ""


@dataclass(frozen=True)
class Departure(Decision):
    kind, words = "leave", Text("Left the class", "수강 취소")
    taken_back = {"undo": True}

    undo: bool = False


@dataclass(frozen=True)
class Excusal(Departure):
    kind, words = "excuse", Text("Excused", "면제")


@dataclass(frozen=True)
class LessonTakenUp(Decision):
    """In a record of format 2: the class has this lesson, which is ours or the instructor's own."""

    kind = "lesson"

    name: str
    own: bool

    @property
    def matter(self) -> str:
        return self.name


@dataclass(frozen=True)
class Edition(Decision):
    """The class has this lesson, and grades it by this stored copy."""

    kind = "edition"

    name: str
    digest: str
    is_own: bool
    library: str = ""
    """What the hand-ins run on. Empty for the checker's default."""
    round: int = 0
    """Names the verdicts that count. Each regrade begins a new round."""
    replaces: int | None = None
    """The round that undoing the regrade goes back to."""
    has_checks: bool = True
    """False in an upgraded class, until the lesson that gave its scores is found."""

    @property
    def matter(self) -> str:
        return self.name


@dataclass(frozen=True)
class Release(Decision):
    """Students get this edition of a lesson, or no longer get it."""

    kind = "release"

    name: str
    exam: bool = False
    files: tuple[str, ...] = ()
    edition: str = ""
    """Its digest."""
    open_checks: bool = False
    is_withdrawn: bool = False

    @property
    def matter(self) -> str:
        return self.name


@dataclass(frozen=True)
class ReleasedText(Decision):
    """What a text of a lesson asked for. Students may hand it in after another has replaced it."""

    kind = "text"

    text: str
    """Its digest, which its notebooks bear."""
    asks: Mapping[str, str]
    """For each exercise, a digest of what its check expects."""
    regraded_up_to: int = 0
    """The last file that the regrade which replaced it was shown for."""

    @property
    def matter(self) -> str:
        return self.text


@dataclass(frozen=True)
class LibraryChoice(Decision):
    """In a record of format 2: what a lesson's hand-ins run on."""

    kind = "library"

    name: str
    library: str

    @property
    def matter(self) -> str:
        return self.name


@dataclass(frozen=True)
class Ownership(Decision):
    """Whose a file is, or an account of an LMS."""

    kind, words = "owner", Text("{place} belongs to: {students}", "{place} 파일의 주인: {students}")
    taken_back = {"students": None}

    subject: str
    """The file's key, or the account."""
    students: tuple[str, ...] | None
    """Empty for nobody."""
    file: int | None = None
    typed: tuple[str, ...] | None = None
    """The student numbers that the account's files had in them at the time."""
    before: tuple[str, ...] = ()

    @property
    def matter(self) -> str:
        return self.subject

    @property
    def place(self) -> str:
        return f"file-{self.file}" if self.file else self.subject

    def concerns(self, student: str, files: Collection[int]) -> bool:
        return student in (*(self.students or ()), *self.before) or self.file in files


@dataclass(frozen=True)
class LessonRule(Decision):
    """A decision that holds for all students of a lesson."""

    kind = ""

    def concerns(self, student: str, files: Collection[int]) -> bool:
        return True


@dataclass(frozen=True)
class Deadline(LessonRule):
    kind = "deadline"
    words = Text(
        "The class's deadline: {due}, {percent_per_day:g}% a day",
        "반의 마감: {due}, 하루 {percent_per_day:g}% 감점",
    )
    taken_back = {"due": None, "percent_per_day": 0}

    due: datetime | None = None
    percent_per_day: float = 0


@dataclass(frozen=True)
class ClosingTime(LessonRule):
    """A hand-in after this earns nothing. An extension moves it by as much."""

    kind, words = "closes", Text("Hand-ins close: {time}", "제출 종료: {time}")
    taken_back = {"time": None}

    time: datetime | None
    due: datetime | None = None
    """The class's deadline at the time. Putting that off later must not shorten an extension."""


@dataclass(frozen=True)
class Closure(LessonRule):
    """Nobody is still working on the lesson, so feedback may give its answers away."""

    kind, words = (
        "closed",
        Text("Closed for everyone: {is_closed}", "모든 학생의 제출이 끝남: {is_closed}"),
    )
    taken_back = {"is_closed": False}

    is_closed: bool


@dataclass(frozen=True)
class CoreOnly(LessonRule):
    """Leaves the ★ exercises out of the grade."""

    kind, words = "core", Text("★ exercises count: {is_withdrawal}", "★ 문제 반영: {is_withdrawal}")
    taken_back = {"core": False}

    core: bool


@dataclass(frozen=True)
class Grace(LessonRule):
    """Lateness is counted from this long after each deadline."""

    kind, words = "grace", Text("Minutes of grace: {minutes}", "마감 뒤 유예 시간: {minutes}분")
    taken_back = {"minutes": 0}

    minutes: int


@dataclass(frozen=True)
class PenaltyCap(LessonRule):
    kind = "penalty_cap"
    words = Text("The late penalty is at most {percent:g}%", "지각 감점 상한: {percent:g}%")
    taken_back = {"percent": 100}

    percent: float


@dataclass(frozen=True)
class SlipDays(LessonRule):
    """The days late that each student of the class has free, over the whole term."""

    kind, words = (
        "slip_days",
        Text("Slip days for the term: {days}", "학기 중 지각 허용일: {days}일"),
    )
    taken_back = {"days": 0}

    days: int


@dataclass(frozen=True)
class SectionExtension(Decision):
    kind = "section_extension"
    words = Text("Extension for section {section}: {due}", "{section} 분반 마감 연장: {due}")
    taken_back = {"due": None}

    section: str
    due: datetime | None

    @property
    def matter(self) -> str:
        return self.section


@dataclass(frozen=True)
class Waiver(LessonRule):
    """Everyone who has handed in gets a question's full points."""

    kind = "waiver"
    words = Text("Waived for all who handed in: {question}", "제출자 전원 만점 처리: {question}")
    taken_back = {"undo": True}

    question: str
    undo: bool = False

    @property
    def matter(self) -> str:
        return self.question


@dataclass(frozen=True)
class Bonus(Decision):
    """Points on top of a student's grade in a lesson, which no late penalty lessens."""

    kind, words = "bonus", Text("Bonus: {points:g}", "가산점: {points:g}점")
    taken_back = {"points": 0}

    points: float


@dataclass(frozen=True)
class GroupWork(LessonRule):
    """A member's hand-in is that of their whole group."""

    kind, words = "groups", Text("Group work: {is_on}", "조별 과제: {is_on}")
    taken_back = {"groups": {}}

    groups: Mapping[str, str]
    """Each student's group, as the roster had it then."""

    @property
    def is_on(self) -> bool:
        return bool(self.groups)


@dataclass(frozen=True)
class ScoreTable(Decision):
    """Scores from outside, such as a paper quiz's. It changes only the students whom it names."""

    kind = "scores"

    name: str
    out_of: float
    points: Mapping[str, float | None] = field(default_factory=dict)
    """None for a blank."""
    excused: tuple[str, ...] = ()
    unread: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By student, why their score is in doubt, in each language."""
    undo: bool = False
    """Whether it only takes the last table of this name back."""
    source: str = "table"
    """Or "desk" for one score that was typed, or "excusal", which a blank takes back."""
    stray: Sequence[str] = ()
    """If some row was nobody's: why a student who joins later is in doubt, in each language."""

    @property
    def matter(self) -> str:
        return self.name


@dataclass(frozen=True)
class RubricChange(LessonRule):
    """New points for the rubric's item at this place or, with no place, a new item."""

    kind = "rubric"
    words = Text(
        "In the rubric of {question}, {points:g} for: {text}",
        "{question} 채점 항목 {points:g}점: {text}",
    )

    question: str
    item: int | None
    points: float
    text: str
    """Only an item that the class has added takes new words."""
    is_removed: bool = False

    @property
    def matter(self) -> tuple[str, int | str]:
        return self.question, self.text if self.item is None else self.item


@dataclass(frozen=True)
class Extension(Decision):
    kind, words = "extension", Text("Extension: {due}", "마감 연장: {due}")
    taken_back = {"due": None}

    due: datetime | None


@dataclass(frozen=True)
class HandInTime(Decision):
    """When a file was handed in. With no file, it is for the student's first one to come."""

    kind = "handed_in"
    words = Text("Hand-in time of {file}: {time}", "{file} 제출 시각: {time}")
    taken_back = {"time": None}

    file: int | None
    time: datetime | None
    is_typed: bool = False
    """Whether the instructor gave it for this file, and not in a table of many."""

    @property
    def matter(self) -> int | str:
        return self.file or self.student


@dataclass(frozen=True)
class AwaitedHandIn(Decision):
    """A table has a time for a student that none of their files has."""

    kind, words = "awaited", Text("A table has a hand-in of: {time}", "표에 적힌 제출 시각: {time}")

    time: datetime
    file: int | None = None
    """The file whose time it may correct, if it is not that of one which we lack."""

    @property
    def matter(self) -> tuple[str, datetime]:
        return self.student, self.time


@dataclass(frozen=True)
class OnTime(Decision):
    """A file was handed in by `due`. That is no time, orders nothing, and yields to a time."""

    kind, words = (
        "on_time",
        Text("{file} was on time for: {due}", "{file} 기한 내 제출로 확인. 마감: {due}"),
    )
    taken_back = {"due": None}

    file: int
    due: datetime | None

    @property
    def matter(self) -> tuple[str, int]:
        return self.student, self.file


@dataclass(frozen=True)
class SharedDeadlines(Decision):
    """The LMS's deadlines are the class's, so its LATE, and the lack of it, can be believed."""

    kind = "shared_deadlines"
    words = Text(
        "The LMS's deadlines are the class's: {are}", "LMS의 마감이 반의 마감과 같음: {are}"
    )
    taken_back = {"are": False}

    are: bool

    def concerns(self, student: str, files: Collection[int]) -> bool:
        return True


@dataclass(frozen=True)
class CameLater(Decision):
    """A file was handed in after some others."""

    kind, words = (
        "later",
        Text("{file} came after: {others}", "{file} 파일보다 먼저 낸 파일: {others}"),
    )
    taken_back = {"than": ()}

    file: int
    than: tuple[int, ...]

    @property
    def matter(self) -> int:
        return self.file

    @property
    def others(self) -> tuple[str, ...]:
        return tuple(f"file-{each}" for each in self.than)


@dataclass(frozen=True)
class Pick(Decision):
    """Which attempt counts, `among` the files that the student had at the time."""

    kind, words = "pick", Text("Picked: {file}", "반영할 제출물 선택: {file}")
    taken_back = {"file": None}

    file: int | None
    among: tuple[int, ...]


@dataclass(frozen=True)
class Marking(Decision):
    """New values for some fields of an answer's `Mark`."""

    kind, words = "mark", Text("{question} in {file}: {fields}", "{file}의 {question}: {fields}")

    file: int
    question: str
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class UnplacedMark(Decision):
    """A mark that was found in a gradebook, and could not be given to an answer."""

    kind = "unplaced"
    words = Text("{question}, not counted: {fields}", "반영하지 않은 {question} 점수: {fields}")

    question: str
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class Regrade(Decision):
    """What a regrade, or the undoing of one, did to a student's points. Its reason is the cause."""

    kind, words = "regrade", Text("Regraded: {before} → {after}", "재채점: {before} → {after}")

    before: str
    after: str


@dataclass(frozen=True)
class UndoneRegrade(Regrade):
    kind = "unregrade"
    words = Text("Regrade undone: {before} → {after}", "재채점 취소: {before} → {after}")


@dataclass(frozen=True)
class UnconfinedRun(Decision):
    kind = "unconfined"
    words = Text("{file} was run with --unconfined", "{file} 파일을 격리 없이(--unconfined) 실행함")

    file: int


@dataclass(frozen=True)
class LoweredScore(Decision):
    """In a record of format 2, which graded again whenever a check had changed."""

    kind = "lowered"
    words = Text(
        "A changed check lowered {file}: {before:g} → {after:g}",
        "검사가 바뀌어 {file} 점수가 내려감: {before:g} → {after:g}",
    )

    file: int
    before: float
    after: float


@dataclass(frozen=True)
class DraftRuling(Decision):
    """Whether a draft that was never submitted counts as a hand-in. None leaves that open again."""

    kind, words = "draft", Text("The draft {file} counts: {counts}", "초안({file}) 반영: {counts}")
    taken_back = {"counts": None}

    file: int
    counts: bool | None

    @property
    def matter(self) -> int:
        return self.file


@dataclass(frozen=True)
class Disregard(Decision):
    """Something in a worksheet has no bearing on a grade."""

    kind, words = "disregard", Text("Disregarded: {subject}", "성적과 무관하다고 확인: {subject}")
    taken_back = {"undo": True}

    subject: str
    undo: bool = False

    @property
    def matter(self) -> tuple[str, str]:
        return self.student, self.subject


@dataclass(frozen=True)
class Download(Decision):
    """What is known of a delivery's place among the others."""

    kind = "download"

    delivery: int
    dated: datetime | None = None
    """The date of the entries in an LMS's own zip, by that system's clock."""
    is_single: bool = False
    """Whether it was a file that the instructor gave by itself."""

    @property
    def matter(self) -> int:
        return self.delivery


@dataclass(frozen=True)
class Suspects(Decision):
    """Whose a file may be, if format 1 listed it and did not keep it."""

    kind = "suspects"

    file: int
    students: tuple[str, ...]

    @property
    def matter(self) -> int:
        return self.file
