"""A lesson's facts and verdicts, and the grades that follow from them."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from autograder.assignment import Assignment, RubricItem
from autograder.grades.attempts import Attempt, distinct, in_order, occasions
from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.grades.matching import Matcher
from autograder.grades.ownership import as_known, owners_of
from autograder.grades.scoring import (
    UNMARKED,
    Doubt,
    Mark,
    ScoredAttempt,
    Status,
    StudentGrade,
    counting,
    days_late,
    rubric_points,
)
from autograder.intake.labels import ReceivedFile
from autograder.record.decisions import Marking
from autograder.record.results import FileResult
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


class LessonState:
    """All that is known of one lesson at one moment. A new fact makes a new state."""

    def __init__(
        self,
        assignment: Assignment,
        of_class: ClassFacts,
        facts: LessonFacts,
        received: Sequence[ReceivedFile],
        results: Mapping[str, FileResult],
        matcher: Matcher,
        zone: str | None,
        now: datetime,
    ) -> None:
        """`results` are by each file's digest."""
        self.assignment, self.lesson, self.zone, self.now = assignment, assignment.lesson, zone, now
        self.of_class, self.facts, self.results, self.matcher = of_class, facts, results, matcher
        self.uncounted = assignment.starred if facts.is_core_only else frozenset[str]()
        files = as_known(received, facts, matcher)
        self.files = {file.id: file for file in files}
        self.owners = owners_of(files, facts, of_class, matcher)
        self._owned: dict[str, list[ReceivedFile]] = defaultdict(list)
        self._maybe: dict[str, list[ReceivedFile]] = defaultdict(list)
        for file in files:
            for student in self.owners[file.id].students:
                self._owned[student].append(file)
            for student in self.owners[file.id].maybe:
                self._maybe[student].append(file)
        self._grades: dict[str, StudentGrade] = {}  # those that have been worked out

    def _with(self, **changes: object) -> LessonState:
        """A copy, for changes that leave each file with its owner."""
        other = copy.copy(self)
        vars(other).update({"_grades": {}} | changes)
        return other

    def with_results(self, results: Mapping[str, FileResult]) -> LessonState:
        return self._with(results={**self.results, **results})

    def with_marks(self, marks: Sequence[Marking], now: datetime) -> LessonState:
        """The state after more marks. Only the grades that may have changed are worked out again."""
        marked = {student for each in marks for student in self.owners[each.file].students}
        kept = {s: g for s, g in self._grades.items() if s not in marked and g.status != "not_due"}
        facts = self.facts.after(marks) if marks else self.facts
        return self._with(facts=facts, now=now, _grades=kept)

    def automatic_only(self) -> LessonState:
        """The state, were the answers in words worth nothing."""
        return self._with(uncounted=self.uncounted | set(self.assignment.written))

    @property
    def most(self) -> float:
        """The lesson's maximum."""
        return sum(p for name, p in self.assignment.points.items() if name not in self.uncounted)

    def students(self) -> list[str]:
        return sorted({*self.of_class.roster, *self._owned, *self._maybe, *self.facts.excused})

    def files_of(self, student: str) -> list[ReceivedFile]:
        return self._owned.get(student, [])

    def is_from_account_of(self, file: ReceivedFile, student: str) -> bool:
        """Whether a file came from a student's account, or at least from no classmate's."""
        logins = file.origin.logins if file.origin else ()
        known = next(filter(None, map(self.of_class.directory.numbered, logins)), {student})
        return student in known

    def unmatched(self) -> list[ReceivedFile]:
        owners = self.owners
        return [f for f in self.files.values() if not owners[f.id].students and owners[f.id].doubt]

    def result_of(self, file: ReceivedFile) -> FileResult | None:
        return FileResult(problem=file.problem) if file.problem else self.results.get(file.digest)

    def candidates(self, student: str) -> list[Attempt]:
        """All of a student's different files, and not only the best of each hand-in."""
        return distinct(self.files_of(student), self.facts.handed_in, student, self.zone)

    def _picked(self, student: str, candidates: Sequence[Attempt]) -> Attempt | None:
        pick = self.facts.picks.get(student)
        return next((each for each in candidates if pick and each.holds(pick.file)), None)

    def worth_grading(self, student: str) -> Iterator[ReceivedFile]:
        """The files of a student that could count, or that have a mark."""
        candidates = self.candidates(student)
        yield from (each.file for files in occasions(candidates, self.lesson) for each in files)
        if picked := self._picked(student, candidates):
            yield picked.file
        yield from (file for file in self.files_of(student) if file.id in self.facts.marks)

    def is_pending(self, student: str) -> bool:
        """Whether one of the student's files has still to be run."""
        return any(self.result_of(file) is None for file in self.worth_grading(student))

    def marks_of(self, student: str) -> list[Marking]:
        """The marks on any of a student's files."""
        return [m for file in self.files_of(student) for m in self.facts.marks.get(file.id, ())]

    def marks_on(self, student: str, result: FileResult) -> dict[str, list[Marking]]:
        """By question, the marks on these very answers, in the order in which they apply."""

        def order(mark: Marking) -> tuple[bool, int]:
            # In a group, a mark for this member outweighs one for another.
            is_partners = (
                mark.student != student and mark.student in self.owners[mark.file].students
            )
            return not is_partners, mark.id

        found: dict[str, list[Marking]] = {}
        for mark in sorted(self.marks_of(student), key=order):
            marked, answer = (
                self.result_of(self.files[mark.file]),
                result.answers.get(mark.question),
            )
            if marked and answer and marked.answers.get(mark.question) == answer:
                found.setdefault(mark.question, []).append(mark)
        return found

    def rubric(self, question: str) -> list[RubricItem]:
        """The lesson's items, as the class has changed them."""
        items = list(self.assignment.rubrics[question].items)
        for change in (each for each in self.facts.rubric_changes if each.question == question):
            if change.item is None:
                items.append(RubricItem(change.points, Text(change.text, change.text)))
            elif change.item < len(items):
                items[change.item] = items[change.item]._replace(points=change.points)
        return items

    def _mark_from(self, question: str, markings: Sequence[Marking]) -> Mark:
        fields: dict[str, Any] = {}
        for each in markings:
            if "points" in each.fields:  # points that are typed replace the rubric's items
                fields["items"] = None
            fields |= each.fields
        if (chosen := fields.get("items")) is not None:
            fields["items"], items = tuple(chosen), self.rubric(question)
            if all(at < len(items) for at in chosen):  # or the lesson has lost an item since
                fields["points"] = rubric_points(items, chosen, self.assignment.points[question])
        return Mark(**fields)

    def scored(self, student: str, attempt: Attempt) -> ScoredAttempt | None:
        """What an attempt is worth to a student. None if it has still to be run."""
        if (result := self.result_of(attempt.file)) is None:
            return None
        marks = {}
        for name, markings in self.marks_on(student, result).items():
            if (mark := self._mark_from(name, markings)) != UNMARKED:
                marks[name] = mark
        due, percent = self.facts.due_for(student), self.facts.percent_per_day
        days = days_late(attempt.time, due, self.zone)
        is_late = bool(days) or (days is None and attempt.is_marked_late and due == self.facts.due)
        return ScoredAttempt(
            self.assignment, attempt, result, marks, days, percent, is_late, self.uncounted
        )

    def grades(self) -> list[StudentGrade]:
        return [self.grade_of(student) for student in self.students()]

    def grade_of(self, student: str) -> StudentGrade:
        if student not in self._grades:
            self._grades[student] = self._work_out(student)
        return self._grades[student]

    def _work_out(self, student: str) -> StudentGrade:
        status: Status = "missing"
        counts, attempts = None, []
        if self.is_pending(student):
            status = "unmarked"
        elif candidates := self.candidates(student):
            ordered = in_order(candidates, occasions(candidates, self.lesson), self.results)
            attempts = [scored for each in ordered if (scored := self.scored(student, each))]
            picked = self._picked(student, candidates)
            counts = (picked and self.scored(student, picked)) or counting(attempts)
            status = "unmarked" if counts.waiting else "graded"
        elif (due := self.facts.due_for(student)) and self.now <= due:
            status = "not_due"
        doubt, reason = next(self._doubts(student, counts, attempts), (None, None))
        if student in self.of_class.left:
            status = "left"
        elif student in self.facts.excused:
            status = "excused"
        elif doubt:
            status = "needs_attention"
        name = self.of_class.name_of(student)
        return StudentGrade(student, name, status, counts, attempts, doubt, reason)

    def _doubts(
        self, student: str, counts: ScoredAttempt | None, attempts: Sequence[ScoredAttempt]
    ) -> Iterator[tuple[Doubt, Text]]:
        for file in self._maybe.get(student, ()):
            if all(file.digest != own.digest for own in self.files_of(student)):
                yield "unmatched", _MAY_OWN.fill(file=file.handle)
        if not counts:
            return
        pick, attempt = self.facts.picks.get(student), counts.attempt
        if pick and attempt.holds(pick.file):
            for file in (each.attempt.file for each in attempts):
                if file.id not in pick.among:
                    yield (
                        "picked_before",
                        _PICKED_BEFORE.fill(picked=attempt.file.handle, file=file.handle),
                    )
        elif (
            attempt.origin
            and self.matcher.traits_of(attempt.origin).has_worksheet
            and not attempt.given
        ):
            same = (each for each in attempts if each.attempt.file.key == attempt.file.key)
            if any(each.days_late != counts.days_late for each in same):
                yield "picked_before", _TWO_TIMES.fill(file=attempt.file.handle)
        if counts.result.problem:
            yield "unreadable", counts.result.problem
        for name in counts.odd_marks:
            yield "odd_mark", _ODD_MARK.fill(name=name)
        if counts.untried:
            yield "untried", _UNTRIED.fill(names=", ".join(counts.untried))
