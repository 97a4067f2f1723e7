"""The decisions that hold what a learning management system has said, or has been sent."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from autograder.record.decisions import Decision
from mytorch.language import Text


@dataclass(frozen=True)
class Participant(Decision):
    """Who an LMS's worksheet says is behind one of its numbers."""

    kind = "participant"

    number: str
    name: str
    logins: tuple[str, ...]
    group: str = ""
    """The one that they hand in with, by the name that its files bear."""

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
class Maximum(Decision):
    """What an assignment is out of in an LMS: a lesson's own or, for the whole class, by title."""

    kind = "maximum"
    taken_back = {"is_gone": True}

    system: str
    points: float
    title: str = ""
    is_gone: bool = False
    """Whether a newer gradebook no longer has that title."""

    @property
    def matter(self) -> tuple[str, str]:
        return self.system, self.title


@dataclass(frozen=True)
class WorksheetWords(Decision):
    """The words of an instructor's worksheet, which the LMS needs to find in one that goes back."""

    kind = "worksheet_words"

    prefix: str
    """What stands before a participant's number."""
    headers: Mapping[str, str]
    """By each column's role."""


@dataclass(frozen=True)
class Connection(Decision):
    """The LMS's course that the class is. Its token is never in the record."""

    kind = "connection"

    site: str
    course: int
    title: str


@dataclass(frozen=True)
class LmsAssignment(Decision):
    """The LMS's assignment that a lesson is, and its deadline when it was last read."""

    kind = "lms_assignment"

    address: str
    due: datetime | None


@dataclass(frozen=True)
class Sending(Decision):
    """A grade is about to be sent. Noted first, so that a run which is cut off knows it for ours."""

    kind = "sending"

    address: str
    grade: float
    out_of: float
    is_ours: bool
    """False if the LMS had that very grade from someone else."""
    feedback: str
    """Its digest, or nothing if none goes with the grade."""
    size: int


@dataclass(frozen=True)
class Sent(Sending):
    """A grade has been read back from the LMS."""

    kind, words = (
        "sent",
        Text("Sent to the LMS: {grade:g} / {out_of:g}", "LMS에 보낸 성적: {grade:g} / {out_of:g}"),
    )

    modified: int
    """When the LMS says that it was written."""
