"""A lesson's facts and verdicts, and what follows from them. Nothing here reads or writes a file."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from autograder.assignment import Assignment, RubricItem
from autograder.grades.attempts import Attempt, distinct, in_order, occasions
from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.grades.ownership import owners_of, still_standing, with_worksheet
from autograder.grades.scoring import (
    UNMARKED,
    Doubt,
    Mark,
    ScoredAttempt,
    StudentGrade,
    counting,
    days_late,
)
from autograder.intake.labels import ReceivedFile
from autograder.record.results import FileResult
from autograder.record.store import Decision
from mytorch.language import Text

_MAY_OWN = Text("{file} may be theirs.", "{file} 파일의 주인일 수 있습니다.")
_PICKED_BEFORE = Text(
    "You picked {picked}, and {file} has come since.",
    "{picked} 파일을 고른 뒤에 새 제출물이 들어왔습니다: {file}",
)
_TWO_TIMES = Text(
    "Two worksheets give {file} different times. Was one given with another download's zip?",
    "워크시트 두 개에 적힌 {file} 제출 시각이 서로 다릅니다. 다른 때 받은 zip과 함께 넘기지 않았는지 확인하세요.",
)
_UNTRIED = Text("Needs real PyTorch: {names}", "실제 PyTorch가 필요한 답: {names}")
_ODD_MARK = Text("The mark for {name} is not a number.", "{name} 점수가 숫자가 아닙니다.")


@dataclass
class LessonState:
    assignment: Assignment
    of_class: ClassFacts
    facts: LessonFacts
    received: Sequence[ReceivedFile]
    results: dict[str, FileResult]
    """By each file's digest."""
    zone: str | None
    now: datetime

    def __post_init__(self) -> None:
        self.lesson = self.assignment.lesson
        self.uncounted = self.assignment.starred if self.facts.core else frozenset[str]()
        files = [
            with_worksheet(file, self.facts, self.of_class)
            for file in still_standing(self.received)
        ]
        self.files = {file.id: file for file in files}
        self.owners = owners_of(files, self.facts, self.of_class)
        self._owned: dict[str, list[ReceivedFile]] = defaultdict(list)
        self._maybe: dict[str, list[ReceivedFile]] = defaultdict(list)
        for file in files:
            for student in self.owners[file.id].students:
                self._owned[student].append(file)
            for student in self.owners[file.id].maybe:
                self._maybe[student].append(file)

    def automatic_only(self) -> LessonState:
        """The same, were the answers in words worth nothing."""
        other = copy.copy(self)
        other.uncounted = self.uncounted | set(self.assignment.written)
        return other

    @property
    def most(self) -> float:
        return sum(p for name, p in self.assignment.points.items() if name not in self.uncounted)

    def students(self) -> list[str]:
        return sorted({*self.of_class.roster, *self._owned, *self._maybe, *self.facts.excused})

    def files_of(self, student: str) -> list[ReceivedFile]:
        return self._owned.get(student, [])

    def is_from_account_of(self, file: ReceivedFile, student: str) -> bool:
        """False only if the account that handed it in is known to be a classmate's."""
        logins = file.origin.logins if file.origin else ()
        known = next(filter(None, map(self.of_class.directory.numbered, logins)), {student})
        return student in known

    def unmatched(self) -> list[ReceivedFile]:
        owners = self.owners
        return [f for f in self.files.values() if not owners[f.id].students and owners[f.id].doubt]

    def result_of(self, file: ReceivedFile) -> FileResult | None:
        return FileResult(problem=file.problem) if file.problem else self.results.get(file.digest)

    def candidates(self, student: str) -> list[Attempt]:
        """All of the student's files, and not only the best of each hand-in."""
        return distinct(self.files_of(student), self.facts.handed_in, student, self.zone)

    def _picked(self, student: str, candidates: Sequence[Attempt]) -> Attempt | None:
        pick = self.facts.picks.get(student)
        holders = (a for a in candidates if pick and pick.about["file"] in (c.id for c in a.copies))
        return next(holders, None)

    def worth_grading(self, student: str) -> Iterator[ReceivedFile]:
        candidates = self.candidates(student)
        yield from (each.file for files in occasions(candidates, self.lesson) for each in files)
        if picked := self._picked(student, candidates):
            yield picked.file
        yield from (file for file in self.files_of(student) if file.id in self.facts.marks)

    def marks_on(self, student: str, result: FileResult) -> dict[str, list[Decision]]:
        """Those made on these very answers, in any of the student's files. The weightiest comes last."""
        found: list[tuple[bool, Decision]] = []
        for file in self.files_of(student):
            for mark in self.facts.marks.get(file.id, ()):
                name, marked = mark.about["question"], self.result_of(file)
                if (
                    marked
                    and name in result.answers
                    and marked.answers.get(name) == result.answers[name]
                ):
                    # In a group, a mark for this member outweighs one for another.
                    is_partners = (
                        mark.student != student and mark.student in self.owners[file.id].students
                    )
                    found.append((not is_partners, mark))
        by_question: dict[str, list[Decision]] = {}
        for _, mark in sorted(found, key=lambda each: (each[0], each[1].id)):
            by_question.setdefault(mark.about["question"], []).append(mark)
        return by_question

    def rubric(self, question: str) -> list[RubricItem]:
        """The lesson's items, as the class has changed them."""
        items = list(self.assignment.rubrics[question].items)
        for change in self.facts.rubric_changes.get(question, ()):
            if change["item"] is None:
                items.append(RubricItem(change["points"], Text(change["text"], change["text"])))
            elif change["item"] < len(items):
                items[change["item"]] = items[change["item"]]._replace(points=change["points"])
        return items

    def mark_from(self, question: str, decisions: Sequence[Decision]) -> Mark:
        fields: dict[str, Any] = {}
        for each in decisions:
            fields |= {"items": None} if "points" in each.about["set"] else {}
            fields |= each.about["set"]
        if (chosen := fields.get("items")) is not None:
            fields["items"], items = tuple(chosen), self.rubric(question)
            if all(at < len(items) for at in chosen):  # or the lesson has lost an item since
                total = round(sum(items[at].points for at in chosen), 4)
                fields["points"] = min(max(total, 0), self.assignment.points[question])
        return Mark(**fields)

    def graded(self, student: str, attempt: Attempt) -> ScoredAttempt | None:
        if (result := self.result_of(attempt.file)) is None:
            return None
        marks = {}
        for name, decisions in self.marks_on(student, result).items():
            if (mark := self.mark_from(name, decisions)) != UNMARKED:
                marks[name] = mark
        due = self.facts.due_for(student)
        days = days_late(attempt.time, due, self.zone)
        is_late = bool(days) or (days is None and attempt.is_marked_late and due == self.facts.due)
        return ScoredAttempt(
            self.assignment,
            attempt,
            result,
            marks,
            days,
            self.facts.percent_per_day,
            is_late,
            self.uncounted,
        )

    def is_pending(self, student: str) -> bool:
        """Whether one of the student's files has still to be run."""
        return any(self.result_of(file) is None for file in self.worth_grading(student))

    def student_grade(self, student: str) -> StudentGrade:
        student_grade = StudentGrade(student, self.of_class.name_of(student), "missing")
        if self.files_of(student):
            student_grade.status = "unmarked"
            if not self.is_pending(student):
                self._weigh(student_grade)
        elif (due := self.facts.due_for(student)) and self.now <= due:
            student_grade.status = "not_due"
        if found := next(self._doubts(student_grade), None):
            student_grade.status, (student_grade.doubt, student_grade.reason) = (
                "needs_attention",
                found,
            )
        if student in self.facts.excused:
            student_grade.status = "excused"
        if student in self.of_class.left:
            student_grade.status = "left"
        return student_grade

    def student_grades(self) -> list[StudentGrade]:
        return [self.student_grade(student) for student in self.students()]

    def _weigh(self, student_grade: StudentGrade) -> None:
        student, candidates = student_grade.student, self.candidates(student_grade.student)
        ordered = in_order(candidates, occasions(candidates, self.lesson), self.results)
        student_grade.attempts = [
            graded for each in ordered if (graded := self.graded(student, each))
        ]
        picked = self._picked(student, candidates)
        student_grade.counts = (picked and self.graded(student, picked)) or counting(
            student_grade.attempts
        )
        student_grade.status = "unmarked" if student_grade.counts.waiting else "graded"

    def _doubts(self, student_grade: StudentGrade) -> Iterator[tuple[Doubt, Text]]:
        student, counts = student_grade.student, student_grade.counts
        for file in self._maybe.get(student, ()):
            if all(file.digest != own.digest for own in self.files_of(student)):
                yield "unmatched", _MAY_OWN.fill(file=file.handle)
        if not counts:
            return
        pick = self.facts.picks.get(student)
        if pick and pick.about["file"] in (each.id for each in counts.attempt.copies):
            for each in student_grade.attempts:
                if each.attempt.file.id not in pick.about["among"]:
                    handles = {
                        "picked": counts.attempt.file.handle,
                        "file": each.attempt.file.handle,
                    }
                    yield "picked_before", _PICKED_BEFORE.fill(**handles)
        elif (
            (origin := counts.attempt.origin)
            and origin.system == "moodle"
            and not counts.attempt.given
        ):
            same = (
                g for g in student_grade.attempts if g.attempt.file.key == counts.attempt.file.key
            )
            if any(each.days_late != counts.days_late for each in same):
                yield "picked_before", _TWO_TIMES.fill(file=counts.attempt.file.handle)
        if counts.result.problem:
            yield "unreadable", counts.result.problem
        for name in counts.odd_marks:
            yield "odd_mark", _ODD_MARK.fill(name=name)
        if counts.untried:
            yield "untried", _UNTRIED.fill(names=", ".join(counts.untried))
