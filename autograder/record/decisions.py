"""Every kind of decision that a class records. A new kind is a new class in this file.

The record stores a decision's fields by name, so a field that is added later needs a default.
`grades/facts.py` says what the decisions come to.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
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
        """Whether it only takes the earlier decision on its matter back."""
        return False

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


@dataclass(frozen=True)
class Departure(Decision):
    kind, words = "leave", Text("Left the class", "수강 취소")

    undo: bool = False

    @property
    def is_withdrawal(self) -> bool:
        return self.undo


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
    def is_withdrawal(self) -> bool:
        return self.students is None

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

    due: datetime | None = None
    percent_per_day: float = 0

    @property
    def is_withdrawal(self) -> bool:
        return not (self.due or self.percent_per_day)


@dataclass(frozen=True)
class ClosingTime(LessonRule):
    """A hand-in after this earns nothing. An extension moves it by as much."""

    kind, words = "closes", Text("Hand-ins close: {time}", "제출 종료: {time}")

    time: datetime | None
    due: datetime | None = None
    """The class's deadline at the time. Putting that off later must not shorten an extension."""

    @property
    def is_withdrawal(self) -> bool:
        return self.time is None


@dataclass(frozen=True)
class Closure(LessonRule):
    """Nobody is still working on the lesson, so feedback may give its answers away."""

    kind, words = (
        "closed",
        Text("Closed for everyone: {is_closed}", "모든 학생의 제출이 끝남: {is_closed}"),
    )

    is_closed: bool

    @property
    def is_withdrawal(self) -> bool:
        return not self.is_closed


@dataclass(frozen=True)
class CoreOnly(LessonRule):
    """Leaves the ★ exercises out of the grade."""

    kind, words = "core", Text("★ exercises count: {is_withdrawal}", "★ 문제 반영: {is_withdrawal}")

    core: bool

    @property
    def is_withdrawal(self) -> bool:
        return not self.core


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


@dataclass(frozen=True)
class Extension(Decision):
    kind, words = "extension", Text("Extension: {due}", "마감 연장: {due}")

    due: datetime | None

    @property
    def is_withdrawal(self) -> bool:
        return self.due is None


@dataclass(frozen=True)
class HandInTime(Decision):
    """When a file was handed in. With no file, it is for the student's first one to come."""

    kind = "handed_in"
    words = Text("Hand-in time of {file}: {time}", "{file} 제출 시각: {time}")

    file: int | None
    time: datetime | None
    is_typed: bool = False
    """Whether the instructor gave it for this file, and not in a table of many."""

    @property
    def matter(self) -> int | str:
        return self.file or self.student

    @property
    def is_withdrawal(self) -> bool:
        return self.time is None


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

    file: int
    due: datetime | None

    @property
    def matter(self) -> tuple[str, int]:
        return self.student, self.file

    @property
    def is_withdrawal(self) -> bool:
        return self.due is None


@dataclass(frozen=True)
class SharedDeadlines(Decision):
    """The LMS's deadlines are the class's, so its LATE, and the lack of it, can be believed."""

    kind = "shared_deadlines"
    words = Text(
        "The LMS's deadlines are the class's: {are}", "LMS의 마감이 반의 마감과 같음: {are}"
    )

    are: bool

    @property
    def is_withdrawal(self) -> bool:
        return not self.are

    def concerns(self, student: str, files: Collection[int]) -> bool:
        return True


@dataclass(frozen=True)
class CameLater(Decision):
    """A file was handed in after some others."""

    kind, words = (
        "later",
        Text("{file} came after: {others}", "{file} 파일보다 먼저 낸 파일: {others}"),
    )

    file: int
    than: tuple[int, ...]

    @property
    def matter(self) -> int:
        return self.file

    @property
    def is_withdrawal(self) -> bool:
        return not self.than

    @property
    def others(self) -> tuple[str, ...]:
        return tuple(f"file-{each}" for each in self.than)


@dataclass(frozen=True)
class Pick(Decision):
    """Which attempt counts, `among` the files that the student had at the time."""

    kind, words = "pick", Text("Picked: {file}", "반영할 제출물 선택: {file}")

    file: int | None
    among: tuple[int, ...]

    @property
    def is_withdrawal(self) -> bool:
        return self.file is None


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
class Participant(Decision):
    """Who an LMS's worksheet says is behind one of its numbers."""

    kind = "participant"

    number: str
    name: str
    logins: tuple[str, ...]

    @property
    def matter(self) -> str:
        return self.number


@dataclass(frozen=True)
class WorksheetEntry(Decision):
    """What an LMS's worksheet said of one participant. Times are as its downloader's clock shows."""

    kind = "entry"

    number: str
    time: str | None
    """Of their latest hand-in."""
    is_draft: bool = False
    extension: str | None = None
    unread: tuple[str, ...] = ()
    """The parts of their status that we could not read, and that few others have."""
    as_of: datetime | None = None
    """The date of the zip that the worksheet came with."""
    due: str | None = None
    """Their own deadline, which a worksheet shows once anyone has an override."""
    is_late: bool | None = None
    """What their status says of that."""

    @property
    def matter(self) -> Self:
        """Each is its own, since worksheets may be given in any order."""
        return self


@dataclass(frozen=True)
class DraftRuling(Decision):
    """Whether a draft that was never submitted counts as a hand-in. None leaves that open again."""

    kind, words = "draft", Text("The draft {file} counts: {counts}", "초안({file}) 반영: {counts}")

    file: int
    counts: bool | None

    @property
    def matter(self) -> int:
        return self.file

    @property
    def is_withdrawal(self) -> bool:
        return self.counts is None


@dataclass(frozen=True)
class Disregard(Decision):
    """Something in a worksheet has no bearing on a grade."""

    kind, words = "disregard", Text("Disregarded: {subject}", "성적과 무관하다고 확인: {subject}")

    subject: str
    undo: bool = False

    @property
    def matter(self) -> tuple[str, str]:
        return self.student, self.subject

    @property
    def is_withdrawal(self) -> bool:
        return self.undo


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


@dataclass(frozen=True)
class Maximum(Decision):
    """What an assignment is out of in an LMS: a lesson's own or, for the whole class, by title."""

    kind = "maximum"

    system: str
    points: float
    title: str = ""
    is_gone: bool = False
    """Whether a newer gradebook no longer has that title."""

    @property
    def is_withdrawal(self) -> bool:
        return self.is_gone

    @property
    def matter(self) -> tuple[str, str]:
        return self.system, self.title
