"""What really happened in a made-up week, and the grades that it deserves.

Nothing here knows of files, downloads or doubts. Times are hours. The lesson has a function worth 2
and a written answer worth 1.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction

NAMES = {"1001": "Sample One", "1002": "Sample Twin", "1003": "Sample Twin", "1004": "Sample Four"}
SECTION = ("1001", "1002")
DUE = 72
# An exotic answer is right, and cannot be run here. A copy passes only the lenient edition's checks.
CODE_POINTS = {"right": 2, "wrong": 0, "exotic": 2, "copy": 0}
WORDS_POINTS = {"Good.": 1, "Fair.": Fraction(1, 4), "": 0}


@dataclass(frozen=True)
class Work:
    code: str | None  # None if the file is damaged
    words: str
    typed_number: str
    typed_name: str
    version: int


@dataclass(eq=False)
class HandIn:
    student: str
    hour: int
    work: Work
    by_mail: bool = False
    is_draft: bool = False
    is_accepted: bool = True  # by the instructor, if it is a draft


@dataclass
class Week:
    system: str
    percent: int
    handins: list
    extensions: dict


@dataclass
class Known:
    """The part of the week that has reached the class."""

    handins: set = field(default_factory=set)
    drafts: set = field(default_factory=set)
    extensions: dict = field(default_factory=dict)
    is_lenient: list = field(default_factory=lambda: [False])
    """Of the released edition, and then of each that a regrade has applied."""
    marked_copies: dict = field(default_factory=dict)
    """By student. A mark outlasts a regrade."""

    grace: int = 0
    most_penalty: int = 100
    slip_days: int = 0
    closes: int | None = None
    """How long after a student's deadline."""
    section_due: int = DUE
    is_waived: bool = False
    bonuses: dict = field(default_factory=dict)

    def due(self, student):
        return max(
            self.extensions.get(student, DUE), self.section_due if student in SECTION else DUE
        )

    def code_points(self, handin):
        if handin.work.code != "copy":
            return CODE_POINTS[handin.work.code]
        return self.marked_copies.get(handin.student, 2 if self.is_lenient[-1] else 0)


def _signature(random, student):
    """Mostly right. A wrong number is a classmate's, but never by chance that of one's namesake."""
    others = [each for each in NAMES if NAMES[each] != NAMES[student]]
    number = random.choice([student] * 6 + [random.choice(others), "1999", ""])
    return number, random.choice([NAMES[student]] * 3 + [""])


def draw_week(random):
    system = random.choice(["canvas", "moodle", "moodle", "blackboard", "brightspace"])
    handins, hours = [], random.sample(range(1, 140), 20)
    for student in NAMES:
        own = []
        for hour in sorted(hours.pop() for _ in range(random.choice([0, 1, 1, 2, 2, 3, 4]))):
            code = random.choice(["right"] * 4 + ["wrong"] * 3 + ["copy"] * 2 + ["exotic", None])
            work = Work(code, random.choice(list(WORDS_POINTS)), *_signature(random, student), hour)
            by_mail = random.random() < 0.15
            # A return to an earlier version. After a mail, no LMS would show that it had happened.
            if own and random.random() < 0.3 and not any(each.by_mail for each in own):
                work = random.choice(own).work
            is_draft = system == "moodle" and not by_mail and random.random() < 0.15
            own.append(HandIn(student, hour, work, by_mail, is_draft, random.random() < 0.4))
        handins += own
    extensions = {s: DUE + random.choice([10, 30]) for s in NAMES if random.random() < 0.2}
    return Week(system, random.choice([0, 10, 10, 45]), handins, extensions)


def is_late(known, handin):
    return handin.hour > known.due(handin.student) + known.grace


def true_grade(week, known, student):
    """The last hand-in that was on time, or a late one if that is worth more. None if there is none."""
    handins = sorted(
        (
            each
            for each in known.handins
            if each.student == student and each.work.code
            if each.is_accepted or each not in known.drafts
        ),
        key=lambda each: each.hour,
    )
    on_time = [each for each in handins if not is_late(known, each)]
    worth = []
    for each in on_time[-1:] + [each for each in handins if each not in on_time]:
        days = max(math.ceil((each.hour - known.due(student) - known.grace) / 24), 0)
        days = max(days - (0 if on_time else known.slip_days), 0)
        points = (2 if known.is_waived else known.code_points(each)) + WORDS_POINTS[each.work.words]
        is_closed = known.closes and each.hour > known.due(student) + known.closes
        off = 100 if is_closed else min(days * week.percent, known.most_penalty)
        worth.append(points * (1 - Fraction(off, 100)) + known.bonuses.get(student, 0))
    return math.floor(100 * max(worth) + Fraction(1, 2)) / 100 if worth else None
