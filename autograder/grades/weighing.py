"""The one function from a student's evidence to their grade: a number, or a range and a question."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, get_args

from autograder.base.times import spelt
from autograder.grades.attempts import Attempt, fullest, occasions, precedence
from autograder.grades.doubts import Doubt, DoubtKind, doubt
from autograder.grades.lateness import Days, lacks_zone
from autograder.grades.open_points import open_points
from autograder.grades.readings import (
    NOTHING,
    Evidence,
    Possible,
    bounds,
    bounds_of_any,
    last_on_time,
    less_penalty,
)
from autograder.grades.scoring import ScoredAttempt, Status, StudentGrade
from autograder.intake.choosing import is_notebook
from autograder.intake.labels import Delivery, ReceivedFile

if TYPE_CHECKING:
    from autograder.grades.lesson_state import LessonState

_MOST_WEIGHED = 12  # of more attempts or questions, all that are open are asked
_MOST_STRAYS = 4
_ENDS = ("low", "high")

Outcome = Callable[[Evidence], Evidence]
"""The evidence, once a question is answered in one way."""


@dataclass
class _Entry:
    """Something that may be one of the student's attempts."""

    attempt: Attempt
    is_own: bool = False
    unsure: list[Doubt] = field(default_factory=list)
    """Why it may not count at all."""
    beside: list[Attempt] = field(default_factory=list)
    scored: ScoredAttempt | None = None


def _set(at: int, **known: Any) -> Outcome:
    return lambda evidence: {**evidence, at: evidence[at]._replace(**known)}


def _without(at: int) -> Outcome:
    return lambda evidence: {other: each for other, each in evidence.items() if other != at}


def _only(at: int) -> Outcome:
    return lambda evidence: {at: evidence[at]}


def _earning(at: int, end: str) -> Outcome:
    """The attempt is real, and earns the least that it could, or the most."""

    def outcome(evidence: Evidence) -> Evidence:
        points = getattr(evidence[at], end)
        return _set(at, low=points, high=points, is_sure=True)(evidence)

    return outcome


class _Case:
    """The evidence on one student, and each question that is open with its possible answers."""

    def __init__(self, state: LessonState, student: str, own: Sequence[Attempt]) -> None:
        self._state, self._student = state, student
        self.questions: list[tuple[Doubt, list[Outcome]]] = []
        self.entries = self._own_entries(own)
        self.entries += self._worksheet_entries(own) + self._stray_entries()
        attempts = [each.attempt for each in self.entries]
        sure = [each.attempt for each in self.entries if not each.unsure]
        days = state.late_rule(student).days(attempts, sure)
        before = precedence(attempts, state.facts.came_later)
        self.evidence = {at: self._possible(at, days[at], before[at]) for at in range(len(days))}
        self._rule = bounds
        if self._picked:
            self._follow_the_pick()
        else:
            self._ask_about_order()

    def _own_entries(self, own: Sequence[Attempt]) -> list[_Entry]:
        """The fullest file of each occasion, and the one that the instructor has picked."""
        state, beside = self._state, defaultdict[Attempt, list[Attempt]](list)
        self._pick = pick = state.facts.picks.get(self._student)
        self._picked = next((each for each in own if pick and each.holds(pick.file)), None)
        for together in occasions(own, state.lesson):
            beside[fullest(together, state.results)] += together
        entries = []
        for each in own:
            is_ignored = each.may_be_draft and self._ruling_on(each) is False
            if each is not self._picked and (is_ignored or each not in beside):
                continue
            entry = _Entry(each, is_own=True)
            if each is not self._picked:
                entry.beside = [
                    other for other in dict.fromkeys(beside[each]) if other not in beside
                ]
                entry.unsure = list(self._reasons_against(each, own))
            if (result := state.result_of(each.file)) and result.problem:
                entry.unsure.append(doubt("unreadable", each.file, why=result.problem))
            entries.append(entry)
        return entries

    def _ruling_on(self, draft: Attempt) -> bool | None:
        rulings = self._state.facts.drafts
        return next((rulings[copy.id] for copy in draft.copies if copy.id in rulings), None)

    def _reasons_against(self, attempt: Attempt, own: Sequence[Attempt]) -> Iterator[Doubt]:
        state, origin = self._state, attempt.origin
        if attempt.may_be_draft and self._ruling_on(attempt) is None:
            yield doubt("draft", attempt.file)
        if origin and state.matcher.traits_of(origin).has_worksheet and not attempt.given:
            for other in own:
                is_one_file = other.file.key == attempt.file.key and other.dates == attempt.dates
                if is_one_file and other.time and attempt.time and other.time > attempt.time:
                    yield doubt("picked_before", other.file, attempt.file, wording="two_times")

    def _worksheet_entries(self, own: Sequence[Attempt]) -> list[_Entry]:
        """The hand-ins that a worksheet lists and no download has held. Notes unread statuses too."""
        state, found = self._state, []
        for text in state.worksheets.unread(self._student):
            # It could mean anything, so it is taken for a hand-in of which nothing is known.
            unknown = doubt("status", subjects=[text], text=text)
            found.append(_Entry(self._fileless(None), unsure=[unknown]))
        for text, time in state.worksheets.absent(self._student, own):
            absent = doubt("absent", subjects=[text], time=text)
            found.append(_Entry(self._fileless(time), unsure=[absent]))
        return found

    def _fileless(self, time: datetime | None) -> Attempt:
        nowhere = Delivery(0, "", "", self._state.now)
        return Attempt((ReceivedFile("", "", "", ("",), id=0),), (nowhere,), given=time)

    def _stray_entries(self) -> list[_Entry]:
        """The files that may be this student's."""
        state, strays = self._state, self._state.strays_of(self._student)
        attempts = [state.sighting(file) for file in islice(strays, _MOST_STRAYS + 1)]
        entries = [_Entry(each, unsure=[doubt("unmatched", each.file)]) for each in attempts]
        if len(entries) > _MOST_STRAYS:  # the last stands for all the rest
            entries[-1].attempt = self._fileless(None)
        return entries

    def _possible(self, at: int, days: Days, before: frozenset[int]) -> Possible:
        """What is known of one entry. What is not goes into `questions`."""
        state, entry = self._state, self.entries[at]
        attempt, file = entry.attempt, entry.attempt.file
        for each in entry.unsure:
            self.questions.append((each, [_without(at), *(_earning(at, end) for end in _ENDS)]))
        entry.scored = scored = (
            state.scored(self._student, attempt, days) if file.digest or file.problem else None
        )
        doubts: list[Doubt] = []
        if not scored or scored.result.problem:
            low, high = 0.0, state.most
        else:
            results = ((each.file, state.result_of(each.file)) for each in entry.beside)
            beside = [(f, r) for f, r in results if r and (not r.problem or is_notebook(f.name))]
            earlier = state.points_for_other_versions(self._student, scored)
            spans, doubts = open_points(scored, beside, earlier)
            settled = scored.earned - sum(scored.score(name) or 0 for name in spans)
            low, high = (settled + sum(span[end] for span in spans.values()) for end in (0, 1))
        if not entry.unsure:  # the rest can wait until it is known to count
            self.questions += [(each, [_earning(at, end) for end in _ENDS]) for each in doubts]
            if days.least < days.most:
                answers = [_set(at, days=Days(each, each)) for each in days]
                self.questions.append((self._lateness_doubt(attempt, days), answers))
        return Possible(low, high, days, not entry.unsure, before)

    def _lateness_doubt(self, attempt: Attempt, days: Days) -> Doubt:
        state = self._state
        if attempt.time and lacks_zone(attempt, state.zone):
            return doubt("zone", attempt.file)
        if attempt.time:
            time = spelt(attempt.time, state.zone)
            return doubt("late", attempt.file, wording="contradicted", time=time)
        seems_late = (
            days.least or attempt.is_marked_late or state.missed_a_zip(self._student, attempt)
        )
        return doubt("late" if seems_late else "untimed", attempt.file)

    def _follow_the_pick(self) -> None:
        """Leaves only the picked attempt, and those that the instructor had not seen."""
        assert self._pick and self._picked
        known, picked = self._pick.among, self._picked
        new = [
            at
            for at, each in enumerate(self.entries)
            if each.attempt is not picked and not any(map(each.attempt.holds, known))
        ]
        chosen = next(at for at, each in enumerate(self.entries) if each.attempt is picked)
        self.evidence = {at: self.evidence[at] for at in (chosen, *new)}
        self._rule = bounds_of_any
        for at in (at for at in new if self.entries[at].is_own):
            file = self.entries[at].attempt.file
            since = doubt("picked_before", file, picked.file, picked=picked.file.handle)
            self.questions.append((since, [_only(chosen), _only(at)]))

    def _ask_about_order(self) -> None:
        evidence = self.evidence
        rivals = [at for at in last_on_time(evidence) if at is not None and evidence[at].is_sure]
        unordered = [
            a
            for a in rivals
            if any(
                a != b and a not in evidence[b].after and b not in evidence[a].after for b in rivals
            )
        ]
        last = [a for a in unordered if not any(a in evidence[b].after for b in unordered)]
        if unordered:
            files = [
                self.entries[at].attempt.file
                for at in sorted(unordered, key=lambda at: (at not in last, -at))
            ]
            answers = [_set(at, after=evidence[at].after | {*unordered} - {at}) for at in last]
            self.questions.append((doubt("order", *files), answers if len(answers) > 1 else []))

    def _with_marks(self) -> Iterator[Evidence]:
        """The evidence, if the written answers that wait got nothing or everything, in each mix."""
        waiting = {
            at: [(name, scored.result.answers[name]) for name in scored.waiting]
            for at in self.evidence
            if (scored := self.entries[at].scored) and not scored.result.problem
        }
        answers = list(dict.fromkeys(each for names in waiting.values() for each in names))
        points = self._state.assignment.points
        for full in ([], answers, *([each] for each in answers if len(answers) > 1)):
            evidence = dict(self.evidence)
            for at, names in waiting.items():
                if more := sum(points[name] for name, answer in names if (name, answer) in full):
                    low, high, *_ = evidence[at]
                    evidence[at] = evidence[at]._replace(low=low + more, high=high + more)
            yield evidence
            if not answers:
                return

    def weigh(self) -> tuple[float, float, list[Doubt]]:
        """The lowest and highest grade, and the questions that keep them apart whatever the marks."""
        rule = partial(self._rule, percent=self._state.facts.percent_per_day)
        spans = [(each, rule(each)) for each in self._with_marks()]
        low, high = min(span[0] for _, span in spans), max(span[1] for _, span in spans)
        unsettled = [each for each, span in spans if span[0] != span[1]]
        if not unsettled:
            return low, high, []

        def matters(answers: Sequence[Outcome]) -> bool:
            try:
                return any(
                    len({rule(answer(each)) for answer in answers}) > 1 for each in unsettled
                )
            except KeyError:  # it is about an attempt that a pick has set aside
                return False

        doubts = [each for each, _ in self.questions]
        if len(self.evidence) <= _MOST_WEIGHED:
            # If no answer matters by itself, then some do together.
            doubts = [each for each, answers in self.questions if matters(answers)] or doubts
        return low, high, sorted(doubts, key=lambda each: get_args(DoubtKind).index(each.kind))

    def attempts(self) -> list[ScoredAttempt]:
        """The student's own attempts, in their order as far as that is known."""
        own = [each.scored for each in self.entries if each.is_own and each.scored]
        before = precedence([each.attempt for each in own], self._state.facts.came_later)
        ordered: list[int] = []
        for at in range(len(own)):
            later = (place for place, other in enumerate(ordered) if at in before[other])
            ordered.insert(next(later, len(ordered)), at)
        return [own[at] for at in ordered]

    def counting(self) -> ScoredAttempt | None:
        """The attempt that counts or, while that is open, the one that could be worth most."""
        last, percent = last_on_time(self.evidence), self._state.facts.percent_per_day
        ranked = []
        for at, each in self.evidence.items():
            entry = self.entries[at]
            if entry.is_own and (scored := entry.scored):
                waiting = (
                    0
                    if scored.result.problem
                    else sum(scored.assignment.points[n] for n in scored.waiting)
                )
                best = less_penalty(each.high + waiting, each.days.least, percent)
                worst = less_penalty(each.low, each.days.most, percent)
                can_count = at in last or each.days.most > 0
                is_picked = entry.attempt is self._picked
                ranked.append(((is_picked, can_count, best, worst, len(each.after), at), scored))
        return max(ranked, key=lambda each: each[0])[1] if ranked else None


def weigh(state: LessonState, student: str) -> StudentGrade:
    """Works out a student's grade. It is a number only if every reading of the evidence gives it."""
    grade = partial(StudentGrade, student, state.of_class.name_of(student))
    away: Status | None = "excused" if student in state.facts.excused else None
    away = "left" if student in state.of_class.left else away
    if state.is_pending(student):
        return grade(away or "unmarked", high=state.most)
    case = _Case(state, student, state.candidates(student))
    low, high, doubts = case.weigh()
    status: Status = "graded" if low == high else "unmarked"
    if doubts:
        status = "needs_attention"
    elif high == NOTHING:
        due = state.due_for(student)
        status = "not_due" if due and state.now <= due else "missing"
    low, high = (0 if each == NOTHING else each for each in (low, high))
    return grade(
        away or status, case.counting(), case.attempts(), low, high, () if away else doubts
    )
