"""A lesson's facts and verdicts, and the grades that follow from them."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from autograder.assignment import Assignment, RubricItem
from autograder.base.times import in_zone, recorded_time
from autograder.grades.attempts import Attempt, distinct, fullest, occasions, precedence
from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.grades.lateness import Days, LateRule, closing_time
from autograder.grades.matching import Matcher
from autograder.grades.ownership import as_known, owners_of
from autograder.grades.readings import Penalty
from autograder.grades.scoring import (
    UNMARKED,
    Mark,
    ScoredAttempt,
    SlipDaysLeft,
    StudentGrade,
    is_number,
    rubric_points,
)
from autograder.grades.weighing import weigh
from autograder.grades.worksheets import Worksheets
from autograder.intake.choosing import is_notebook
from autograder.intake.labels import Delivery, ReceivedFile
from autograder.record.decisions import Extension, Marking, SectionExtension
from autograder.record.results import FileResult
from mytorch.language import Text


def takes_slip_days(lesson: str, facts: LessonFacts, of_class: ClassFacts) -> bool:
    """Whether slip days are spent on a lesson: it has a penalty, and is no exam."""
    is_penalised = facts.due and facts.percent_per_day and facts.most_penalty
    return bool(of_class.slip_days and is_penalised and not of_class.is_exam(lesson))


class LessonState:
    """All that is known of one lesson at one moment. A new fact makes a new state."""

    def __init__(
        self,
        assignment: Assignment,
        of_class: ClassFacts,
        facts: LessonFacts,
        received: Sequence[ReceivedFile],
        deliveries: Mapping[int, Delivery],
        results: Mapping[str, FileResult],
        matcher: Matcher,
        zone: str | None,
        now: datetime,
    ) -> None:
        """`results` are by each file's digest."""
        self.assignment, self.lesson, self.zone, self.now = assignment, assignment.lesson, zone, now
        self.of_class, self.facts, self.results, self.matcher = of_class, facts, results, matcher
        self.uncounted = assignment.starred if facts.is_core_only else frozenset[str]()
        self.waived = frozenset(facts.waivers).intersection(assignment.points)
        self.penalty = Penalty(facts.percent_per_day, facts.most_penalty)
        self.slip_days_left: Mapping[str, SlipDaysLeft] = {}
        """Before this lesson, of those who have spent any."""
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
        self.deliveries, self.worksheets = deliveries, Worksheets(self)
        self._nameless = self._nameless_files()
        self._attempts: dict[str, list[Attempt]] = {}
        self._grades: dict[str, StudentGrade] = {}  # those that have been worked out

    def _with(self, **changes: object) -> LessonState:
        """A copy, for changes that leave each file with its owner."""
        other = copy.copy(self)
        vars(other).update({"_grades": {}} | changes)
        return other

    def with_results(self, results: Mapping[str, FileResult]) -> LessonState:
        return self._with(results={**self.results, **results})

    def with_slip_days(self, left: Mapping[str, SlipDaysLeft]) -> LessonState:
        return self if left == self.slip_days_left else self._with(slip_days_left=left)

    @property
    def takes_slip_days(self) -> bool:
        return takes_slip_days(self.lesson, self.facts, self.of_class)

    def slip_days_of(self, student: str) -> SlipDaysLeft:
        """What a student has left when this lesson's turn comes."""
        return self.slip_days_left.get(student) or SlipDaysLeft(
            frozenset([self.of_class.slip_days])
        )

    def without_results(self) -> LessonState:
        return self._with(results={})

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
        """The files that have no owner and have not been set aside, each once."""
        open_files = (f for f in self.files.values() if self.owners[f.id].is_unmatched)
        return list({file.key: file for file in reversed(list(open_files))}.values())[::-1]

    def _nameless_files(self) -> list[ReceivedFile]:
        """The files whose signs leave it open that they belong to a student whom none of them names."""
        files = [file for file in self.files.values() if self.owners[file.id].may_be_anyones]
        absent = self.of_class.roster.keys() - self._owned.keys() - self.of_class.left
        strangers = {f.origin.account for f in files if f.origin and self.owners[f.id].students}
        # If the LMS spells everyone's name its own way, too few are absent for those to be groups.
        if 2 * len(absent) < len(strangers):
            return [file for file in files if not self.owners[file.id].students]
        return files

    def strays_of(self, student: str) -> Iterator[ReceivedFile]:
        """The files that are not a student's, and may be."""
        yield from self._maybe.get(student, ())
        if not (self._nameless and student):
            return
        own = self.files_of(student)
        systems = {
            f.origin.system
            for f in own
            if f.origin
            and (self.owners[f.id].is_listed_group or self.matcher.is_own_account(f, student))
        }
        deliveries = {delivery for file in own for delivery in file.deliveries}
        # Nobody has two accounts, and one who is named in a download is not also nameless in it.
        elsewhere = {
            file.key
            for file in self._nameless
            if (file.origin.system in systems if file.origin else deliveries & {*file.deliveries})
        }
        for file in self._nameless:
            owner, result = self.owners[file.id], self.result_of(file)
            is_readable = not (result and result.problem)
            is_damaged = is_notebook(file.name) and not (result and result.is_foreign)
            is_work = not owner.students and (is_readable or is_damaged)
            if file.key not in elsewhere and student not in owner.maybe and (is_work or not own):
                yield file

    def result_of(self, file: ReceivedFile) -> FileResult | None:
        return FileResult(problem=file.problem) if file.problem else self.results.get(file.digest)

    def sighting(self, file: ReceivedFile) -> Attempt:
        """One file as an attempt. In a class with no zone, a time that names none is read as UTC."""
        deliveries = tuple(self.deliveries[each] for each in file.deliveries)
        recorded = recorded_time(file.time, self.zone or "UTC")
        given, owners = self.facts.handed_in.get(file.id), self.owners[file.id].students
        is_draft = self.worksheets.may_be_draft(file, recorded or given, owners)
        is_late = self.worksheets.says_late(recorded or given, owners)
        attempt = Attempt((file,), deliveries, recorded, given, is_draft, is_late)
        rivals = (
            *self.facts.rival_times.get(file.id, ()),
            *self.worksheets.later_times(attempt, owners),
        )
        return replace(attempt, rival_times=rivals) if rivals else attempt

    def candidates(self, student: str) -> list[Attempt]:
        """All of a student's different files, and not only the best of each hand-in."""
        if student not in self._attempts:
            files = self.files_of(student)
            sightings = list(map(self.sighting, files))
            if time := self.facts.handed_in.get(student):  # it was given before any file came
                sightings = [
                    replace(each, given=each.given or time)
                    if each.file.deliveries[0] == files[0].deliveries[0]
                    else each
                    for each in sightings
                ]
            self._attempts[student] = distinct(sightings)
        return self._attempts[student]

    def occasions_of(self, student: str) -> list[list[Attempt]]:
        return occasions(self.candidates(student), self.lesson, self.facts.came_later)

    def attempts_of(self, student: str) -> list[Attempt]:
        """The file that stands for each of a student's hand-ins."""
        best = {fullest(together, self.results) for together in self.occasions_of(student)}
        return [each for each in self.candidates(student) if each in best]

    def latest_among(
        self, attempts: Sequence[Attempt], by: datetime | None = None
    ) -> list[Attempt]:
        """The attempts that may be the latest, or have been at some time: one, if that is clear."""
        # The first zip that was made after that time shows what the latest hand-in then was.
        if by and all(each.dates and not each.recorded for each in attempts):
            wall = in_zone(by, self.zone).replace(tzinfo=None)
            if first := min(
                (d for each in attempts for d in each.dates if d >= wall), default=None
            ):
                return [each for each in attempts if first in each.dates][-1:]
        before = precedence([replace(each, given=None) for each in attempts], self.facts.came_later)
        return [each for at, each in enumerate(attempts) if not any(at in b for b in before)]

    def deadlines_of(self, student: str) -> list[datetime]:
        """A student's own deadline, or each that it may be. An extension never shortens the class's."""
        if not (due := self.facts.due):
            return []
        own = max([due, self.facts.extensions.get(student, due), *self._sections_due(student)])
        return sorted({max(own, each or own) for each in self.worksheets.extensions(student)})

    def _sections_due(self, student: str) -> Iterator[datetime]:
        """One who has moved since keeps what they were given, unless it has been cut short."""
        standing = self.facts.section_extensions
        for each in self.facts.every(SectionExtension) if standing else ():
            last = standing.get(each.matter)
            if each.due and last and last.due and self.of_class.is_covered(student, each):
                yield min(each.due, last.due)

    def due_for(self, student: str) -> datetime | None:
        return max(self.deadlines_of(student), default=None)

    @property
    def is_closed(self) -> bool:
        """Whether nobody can hand in any more, so that feedback gives nothing away."""
        if closure := self.facts.closure:
            given: list[Extension | SectionExtension] = [*self.facts.section_extensions.values()]
            given += self.facts.standing(Extension).values()
            since = [each.due for each in given if each.id > closure.id and each.due]
            since += (t for t in self.worksheets.deadlines_since(closure.id) if t != self.facts.due)
            return all(due + self.facts.grace < self.now for due in since)
        if not self.facts.closes:
            return False
        present = set(self.students()).union(self.facts.extensions) - self.of_class.left
        times = (closing_time(self.facts, self.due_for(student)) for student in present)
        return self.now > max([self.facts.closes, *filter(None, times)])

    @property
    def is_feedback_held(self) -> bool:
        return self.of_class.is_exam(self.lesson) and not self.is_closed

    def late_rule(self, student: str) -> LateRule:
        is_trusted = self.of_class.shares_deadlines
        return LateRule(
            student, self.deadlines_of(student), self.facts, self.zone, self.matcher, is_trusted
        )

    def missed_a_zip(self, student: str, attempt: Attempt) -> bool:
        """Whether a zip that was made after the deadline did not have this attempt yet."""
        if not (attempt.dates and (due := self.due_for(student))):
            return False
        start, end = in_zone(due, self.zone).replace(tzinfo=None), attempt.dates[-1]
        return any(each.dated and start < each.dated < end for each in self.deliveries.values())

    def worth_grading(self, student: str) -> Iterator[ReceivedFile]:
        """The files of a student that could count, or that have a mark."""
        candidates, pick = self.candidates(student), self.facts.picks.get(student)
        yield from (each.file for files in self.occasions_of(student) for each in files)
        yield from (each.file for each in candidates if pick and each.holds(pick.file))
        yield from (file for file in self.files_of(student) if file.id in self.facts.marks)

    def is_pending(self, student: str) -> bool:
        """Whether one of the student's files has still to be run."""
        return any(self.result_of(file) is None for file in self.worth_grading(student))

    def marks_of(self, student: str) -> list[Marking]:
        """The marks on any of a student's files."""
        return [m for file in self.files_of(student) for m in self.facts.marks.get(file.id, ())]

    def marks_on(self, student: str, result: FileResult) -> dict[str, list[Marking]]:
        """By question, the marks on these very answers, in the order in which they apply."""

        def is_partners(mark: Marking) -> bool:
            return mark.student != student and mark.student in self.owners[mark.file].students

        found: dict[str, list[Marking]] = {}
        for mark in sorted(self.marks_of(student), key=lambda each: each.id):
            marked, answer = (
                self.result_of(self.files[mark.file]),
                result.answers.get(mark.question),
            )
            if marked and answer and marked.answers.get(mark.question) == answer:
                found.setdefault(mark.question, []).append(mark)
        # In a group, the member who is marked first stands for all, and a member's own marks outweigh theirs.
        return {
            name: [m for m in marks if is_partners(m) and m.student == marks[0].student]
            + [m for m in marks if not is_partners(m)]
            for name, marks in found.items()
        }

    def rubric(self, question: str) -> list[RubricItem]:
        """The lesson's items, as the class has changed them."""
        items = list(self.assignment.rubrics[question].items)
        given = len(items)
        for change in (each for each in self.facts.rubric_changes if each.question == question):
            if change.item is None:
                items.append(RubricItem(change.points, Text(change.text, change.text)))
            elif change.item < len(items):
                text = (
                    Text(change.text, change.text)
                    if change.item >= given
                    else items[change.item].text
                )
                items[change.item] = RubricItem(change.points, text, change.is_removed)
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

    def points_for_other_versions(self, student: str, scored: ScoredAttempt) -> dict[str, float]:
        """By question, the points last given to another version of an attempt's answer, if they may still hold.

        Points that were added to a wrong answer do not, once the new answer earns as much by itself.
        """
        last: dict[str, Marking] = {}
        for mark in sorted(self.marks_of(student), key=lambda each: each.id):
            if "points" in mark.fields and mark.question in scored.result.answers:
                last[mark.question] = mark
        found, own = {}, self.marks_on(student, scored.result) if last else {}
        for name, mark in last.items():
            points, then = mark.fields["points"], self.result_of(self.files[mark.file])
            if name in own or not (then and is_number(points)):
                continue
            is_outgrown = name in then.lost and then.lost[name].score <= points <= (
                scored.automatic(name) or 0
            )
            if not is_outgrown:
                found[name] = points
        return found

    def asked_otherwise(self, scored: ScoredAttempt) -> list[str]:
        """The exercises whose checks expected something else in the text that a notebook has."""
        texts, own = self.facts.texts, self.assignment.texts
        then, now = texts.get(scored.result.text), texts.get(own[0] if own else "")
        if not (then and now) or then.text in own or scored.attempt.file.id <= then.regraded_up_to:
            return []
        return [
            name for name in self.assignment.exercises if then.asks.get(name) != now.asks.get(name)
        ]

    def scored(
        self, student: str, attempt: Attempt, days: Days | None = None, slip_days: int = 0
    ) -> ScoredAttempt | None:
        """What an attempt is worth to a student. None if it has still to be run."""
        if (result := self.result_of(attempt.file)) is None:
            return None
        marks = {}
        for name, markings in self.marks_on(student, result).items():
            if (mark := self._mark_from(name, markings)) != UNMARKED:
                marks[name] = mark
        days = days or self.late_rule(student).days([attempt])[0]
        rule, waived = self.penalty._replace(slip_days=slip_days), self.waived
        waived = frozenset() if result.problem else waived
        return ScoredAttempt(
            self.assignment, attempt, result, marks, days, rule, self.uncounted, waived
        )

    def grades(self) -> list[StudentGrade]:
        return [self.grade_of(student) for student in self.students()]

    def grade_of(self, student: str) -> StudentGrade:
        if student not in self._grades:
            self._grades[student] = weigh(self, student)
        return self._grades[student]
