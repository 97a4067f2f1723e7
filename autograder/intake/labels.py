"""All that says whose a file is: a system's label on it, its name, and what is typed in it."""

import ast
import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from autograder.base.syntax import parse_expression
from autograder.intake.reading import Document
from mytorch.language import Text

DESK, INBOX, UPGRADE = "desk", "submitted/", "format 1"
"""The places of deliveries that are no download."""

_IDENTITY = re.compile(r"(?m)^(student_number|student_name) *= *(.{1,100})")


class Origin(NamedTuple):
    """What a learning management system, or nbgrader's exchange, says of a file."""

    system: str
    user: str
    """The system's own id for the account that handed it in."""
    name: str = ""
    file: str | None = ""
    """The name that the student gave the file. None for a system's own receipt."""
    time: str | None = None
    order: int = 0
    """Grows with each upload, where the system numbers them."""
    late: bool = False
    logins: tuple[str, ...] = ()
    """What the school may know the account by, from the longest reading to the shortest."""
    secret: str = ""
    """The exchange's address for feedback on this hand-in."""
    uploader: str = ""
    """The login that really put it there, if that is another than `user`."""

    @property
    def account(self) -> str:
        return f"{self.system}:{self.user}"


class Delivery(NamedTuple):
    """One download, or one reading of a folder."""

    id: int
    place: str
    who: str
    seen: datetime
    dated: datetime | None = None
    """The date of the entries in an LMS's own zip, by that system's clock."""
    is_single: bool = False
    """Whether it was a file that the instructor gave by itself."""
    original: int = 0
    """The id of the first delivery that held these very files, which is mostly its own."""


class Signature(NamedTuple):
    """The student number and the name that are typed in a notebook."""

    number: str = ""
    name: str = ""


@dataclass(frozen=True, slots=True)
class ReceivedFile:
    """A file that came in, as a class's record keeps it."""

    key: str
    """Covers its name and its content."""
    digest: str
    label: str
    parts: tuple[str, ...]
    origin: Origin | None = None
    typed: Signature = Signature()  # noqa: RUF009 - a tuple
    time: str | None = None
    """When a system says that it was handed in. Without a zone, the class's applies."""
    filed: str | None = None
    """The student in whose folder of the class it lay."""
    modified: tuple[float, ...] = ()
    problem: Text | None = None
    id: int = 0
    deliveries: tuple[int, ...] = (0,)
    """The downloads that held it, in the order in which they were first seen."""

    @property
    def name(self) -> str:
        """The name that the student gave the file."""
        if self.origin and self.origin.file and len(self.parts) == 1:
            return self.origin.file
        return self.parts[-1]

    @property
    def is_placeholder(self) -> bool:
        """Whether only its name is known, as format 1 did not keep an unmatched file."""
        return not self.digest

    @property
    def handle(self) -> str:
        """A name for the command line that no other file has."""
        return f"file-{self.id}"


def signature_in(document: Document) -> Signature:
    """The number and the name that the student typed into a notebook, without running it."""
    found = {"student_number": "", "student_name": ""}
    for cell in document.cells:
        for name, value in _IDENTITY.findall(cell.source) if "student_n" in cell.source else ():
            try:
                text = str(ast.literal_eval(parse_expression(value.strip())))
            except (ValueError, SyntaxError, TypeError):  # no quotes, or a leading zero
                text = value.strip("\"'“”‘’ ")
            found[name] = text.encode(errors="replace").decode().strip() or found[name]
    return Signature(*found.values())
