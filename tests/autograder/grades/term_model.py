"""The rules of docs/record.md, for one lesson with a function worth 2 and a written answer worth 1.

Times are hours. It shares no code with the program.
"""

import math
from dataclasses import dataclass, field

FAR_AHEAD = 10**6


@dataclass(eq=False)
class File:
    name: str
    code: str | None  # "right", "wrong", or None if the file is damaged
    words: str
    sender: str | None = None
    suspects: tuple = ()
    recorded: int | None = None
    number: int = 0
    late: bool = False
    assigned: tuple | None = None
    given: int | None = None

    @property
    def owners(self):
        return (self.sender,) if self.assigned is None else self.assigned

    @property
    def time(self):
        return self.given or self.recorded

    def follows(self, other):
        if self.time and other.time and self.time != other.time:
            return self.time > other.time
        return bool(other.number) and self.number > other.number


@dataclass
class Term:
    files: list = field(default_factory=list)
    marks: list = field(default_factory=list)  # of (file, question, for whom, points)
    due: int | None = None
    percent: int = 0
    extensions: dict = field(default_factory=dict)
    picks: dict = field(default_factory=dict)  # by student: the file, and all that they had then
    left: set = field(default_factory=set)
    excused: set = field(default_factory=set)

    def attempts(self, student):
        ordered = []
        for file in (file for file in self.files if student in file.owners):
            later = [at for at, other in enumerate(ordered) if other.follows(file)]
            ordered.insert(min(later, default=len(ordered)), file)
        return ordered

    def mark(self, student, file, question):
        found = [
            (whom == student or whom not in marked.owners, at, points)
            for at, (marked, asked, whom, points) in enumerate(self.marks)
            if asked == question and student in marked.owners
            if getattr(marked, question) == getattr(file, question)
        ]
        return max(found)[2] if found else None

    def due_for(self, student):
        return self.due and max(self.due, self.extensions.get(student, 0))

    def days_late(self, student, file):
        due = self.due_for(student)
        return max(math.ceil((file.time - due) / 24), 0) if due and file.time else 0

    def worth(self, student, file):
        """The most that it can come to, and whether that is final."""
        code, words = (self.mark(student, file, each) for each in ("code", "words"))
        is_final = bool(file.code) and (words is not None or not file.words)
        points = 2 * (file.code == "right") if code is None else code
        points = points + (bool(file.words) if words is None else words) if file.code else 3
        share = min(self.days_late(student, file) * self.percent / 100, 1)
        return round(points - round(points * share, 2), 2), is_final

    def counts(self, student):
        attempts, contenders = self.attempts(student), []
        if student in self.picks and self.picks[student][0] in attempts:
            return self.picks[student][0]
        for file in reversed(attempts):
            contenders.append(file)
            said_late = (
                file.late and not file.time and self.due and self.due_for(student) == self.due
            )
            if not (said_late or self.days_late(student, file)):
                break
        return max(contenders, key=lambda file: self.worth(student, file), default=None)

    def exported(self, student):
        if student in self.left | self.excused:
            return "left the class" if student in self.left else "excused"
        if any(student in file.suspects and file.assigned is None for file in self.files):
            return "needs attention"
        if not (file := self.counts(student)):
            return "not yet due" if self.due_for(student) == FAR_AHEAD else "not handed in"
        picked, among = self.picks.get(student, (None, ()))
        if not file.code or (picked is file and not set(self.attempts(student)) <= set(among)):
            return "needs attention"
        points, is_final = self.worth(student, file)
        return f"{points:g}" if is_final else "not yet graded"
