"""The one function from a student's evidence to their grade: a number, or a range and a question.

Each thing that is not known is a question, with the outcomes that its answers would have. A question
is asked only if those outcomes give different grades.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, get_args

from autograder.base.times import is_a_date, spelt
from autograder.grades.attempts import Attempt, precedence
from autograder.grades.doubts import Doubt, DoubtKind, doubt
from autograder.grades.entries import entries_of
from autograder.grades.lateness import Days, lacks_zone
from autograder.grades.open_points import OpenPoints, open_points
from autograder.grades.readings import (
    NOTHING,
    Bounds,
    Evidence,
    Penalty,
    Possible,
    bounds,
    bounds_of_any,
    days_covered,
    last_on_time,
    slip_days_spent,
)
from autograder.grades.scoring import ScoredAttempt, SlipDaysLeft, Status, StudentGrade
from autograder.record.results import FileResult
from mytorch.language import Text

if TYPE_CHECKING:
    from autograder.grades.lesson_state import LessonState

_MOST_WEIGHED = 12  # with more attempts than this, every open question is asked

_MARK_FIRST = Text("Grade and mark that lesson first.", "그 수업을 먼저 채점하세요.")

Outcome = Callable[[Evidence], Evidence]
"""The evidence, once a question is answered in one way."""
Open = tuple[Doubt, list[Outcome]]


def _set(at: int, **known: Any) -> Outcome:
    return lambda evidence: {**evidence, at: evidence[at]._replace(**known)}


def _among(places: Collection[int]) -> Outcome:
    return lambda evidence: {at: each for at, each in evidence.items() if at in places}


def _earning_least_or_most(at: int) -> list[Outcome]:
    return [
        lambda evidence: _set(at, high=evidence[at].low, is_sure=True)(evidence),
        lambda evidence: _set(at, low=evidence[at].high, is_sure=True)(evidence),
    ]


def _in_order(doubts: Iterable[Doubt]) -> list[Doubt]:
    return sorted(doubts, key=lambda each: get_args(DoubtKind).index(each.kind))


class _Case:
    """The evidence on one student. An attempt is known by its place in `_entries`."""

    def __init__(self, state: LessonState, student: str) -> None:
        self._state, self._student = state, student
        self._entries = entries = entries_of(state, student)
        attempts = [each.attempt for each in entries]
        self._before = precedence(attempts, state.facts.came_later)
        sure = [at for at, each in enumerate(entries) if not each.unsure]
        self._days = days = state.late_rule(student).days(attempts, sure, self._before)
        self._left = state.slip_days_of(student)
        self._picked = next((at for at, each in enumerate(entries) if each.is_picked), None)
        self._slip_days = self._usable_slip_days(days, sure)
        self._scored = [
            state.scored(student, attempt, days[at], self._sure_slip_days(at, days))
            for at, attempt in enumerate(attempts)
        ]
        self._points = [self._points_of(at) for at in range(len(entries))]
        late = [each for each, late_by in zip(attempts, days, strict=True) if late_by.least]
        self._evidence: Evidence = {
            at: Possible(points.low, points.high, days[at], at in sure, self._before[at])
            for at, points in enumerate(self._points)
            if not self._is_overruled(at) and entries[at].older_than in (None, *late)
        }

    def _usable_slip_days(self, days: Sequence[Days], sure: Sequence[int]) -> list[int]:
        """Each number of slip days that the rule may have to spend, from the fewest."""
        if not self._state.takes_slip_days:
            return [0]
        if self._picked is None:
            return sorted(self._left.counts)
        # A pick takes the other attempts out of the evidence, and one of those may have been on time.
        others = [at for at in range(len(days)) if at != self._picked]
        if any(at in sure and not days[at].most for at in others):
            return [0]
        return sorted(self._left.counts.union(0 for at in others if not days[at].least))

    def _sure_slip_days(self, at: int, days: Sequence[Days]) -> int:
        is_resubmission = any(not each.least for n, each in enumerate(days) if n != at)
        return 0 if is_resubmission else self._slip_days[0]

    def _penalty(self, slip_days: int) -> Penalty:
        return self._state.penalty._replace(slip_days=slip_days)

    def _points_of(self, at: int) -> OpenPoints:
        state, scored = self._state, self._scored[at]
        if not scored or scored.result.problem:
            return OpenPoints(0, state.most, [])
        results = ((each.file, state.result_of(each.file)) for each in self._entries[at].beside)
        beside = [(file, result) for file, result in results if result]
        earlier = state.points_for_other_versions(self._student, scored)
        elsewhere = self._may_be_elsewhere(at, scored.result)
        return open_points(scored, beside, earlier, state.asked_otherwise(scored), elsewhere)

    def _may_be_elsewhere(self, at: int, result: FileResult) -> list[str]:
        """The files that an attempt lacks, and that another may have. A pick takes it as it is."""
        if not result.lacking or (at == self._picked and self._is_all_overruled()):
            return []
        files = [each.file for entry in self._entries for each in (entry.attempt, *entry.beside)]
        others = [self._state.result_of(each) for each in files]
        return [
            name
            for name in result.lacking
            if result.has_strays or any(not each or name not in each.lacking for each in others)
        ]

    def _is_all_overruled(self) -> bool:
        own = (at for at, each in enumerate(self._entries) if each.is_own and at != self._picked)
        return all(map(self._is_overruled, own))

    def _is_overruled(self, at: int) -> bool:
        """Whether the instructor had this attempt before them, and picked another."""
        if self._picked in (None, at):
            return False
        return any(
            map(self._entries[at].attempt.holds, self._state.facts.picks[self._student].among)
        )

    def _waiting(self, at: int) -> dict[tuple[str, str], float]:
        """The most that each unmarked answer of an attempt can earn, by question and digest."""
        if not (scored := self._scored[at]):
            return {}
        return {(n, scored.result.answers[n]): scored.assignment.points[n] for n in scored.waiting}

    def _lateness_doubt(self, attempt: Attempt, days: Days) -> Doubt:
        state = self._state
        if attempt.time and lacks_zone(attempt, state.zone):
            return doubt("zone", attempt.file)
        if len(deadlines := state.deadlines_of(self._student)) > 1:
            return doubt(
                "extension",
                attempt.file,
                times=", ".join(spelt(each, state.zone) for each in deadlines),
            )
        if attempt.time and attempt.rival_times:
            times = ", ".join(
                spelt(each, state.zone) for each in sorted({attempt.time, *attempt.rival_times})
            )
            return doubt("late", attempt.file, wording="rival_times", times=times)
        if attempt.given and is_a_date(attempt.given):
            return doubt("late", attempt.file, wording="date_only", day=attempt.given.date())
        if attempt.time:
            wording = "contradicted" if attempt.is_marked_late else "unmarked_late"
            return doubt(
                "late", attempt.file, wording=wording, time=spelt(attempt.time, state.zone)
            )
        has_sign = attempt.is_marked_late or state.missed_a_zip(self._student, attempt)
        if attempt.origin and state.matcher.traits_of(attempt.origin).has_worksheet:
            is_a_teams = len(state.owners[attempt.file.id].students) > 1  # it has no row of its own
            has_sign |= is_a_teams and state.worksheets.has_time_after(self._student, deadlines[-1])
        return doubt("late" if days.least or has_sign else "untimed", attempt.file)

    def _questions_on(self, at: int) -> Iterator[Open]:
        entry, days = self._entries[at], self._evidence[at].days
        for each in entry.unsure:
            yield each, [_among(self._evidence.keys() - {at}), *_earning_least_or_most(at)]
        if self._picked not in (None, at) and entry.is_own:
            assert self._picked is not None
            picked = self._entries[self._picked].attempt.file
            since = doubt("picked_before", entry.attempt.file, picked, picked=picked.handle)
            yield since, [_among([self._picked]), _among([at])]
        elif not entry.unsure:  # these can wait until it is known to count
            yield from ((each, _earning_least_or_most(at)) for each in self._points[at].doubts)
            if days.least < days.most:
                outcomes = [_set(at, days=Days(each, each)) for each in days]
                yield self._lateness_doubt(entry.attempt, days), outcomes

    def _question_of_order(self) -> Iterator[Open]:
        """Which came last, of those that could be the last on time and have no known order."""
        evidence, before = self._evidence, self._before
        rivals = [at for at in last_on_time(evidence) if at is not None and evidence[at].is_sure]
        pairs = [
            (a, b) for a, b in combinations(rivals, 2) if a not in before[b] and b not in before[a]
        ]
        unordered = sorted({at for pair in pairs for at in pair}, reverse=True)
        could_be_last = [a for a in unordered if not any(a in before[b] for b in unordered)]
        if unordered and self._picked is None:
            files = (
                self._entries[at].attempt.file for at in dict.fromkeys(could_be_last + unordered)
            )
            outcomes = [_set(at, after=before[at].union(unordered) - {at}) for at in could_be_last]
            yield doubt("order", *files), outcomes

    def _as_marked(self) -> Iterator[Evidence]:
        """The evidence if the unmarked answers got nothing, if all got full points, and if only one did."""
        waiting = {at: self._waiting(at) for at in self._evidence}
        answers = frozenset[tuple[str, str]]().union(*waiting.values())
        for full in {frozenset(), answers, *(frozenset([each]) for each in answers)}:
            evidence = {}
            for at, each in self._evidence.items():
                more = sum(most for answer, most in waiting[at].items() if answer in full)
                evidence[at] = each._replace(low=each.low + more, high=each.high + more)
            yield evidence

    def _bounds_with(self, evidence: Evidence, slip_days: int) -> Bounds:
        return (bounds if self._picked is None else bounds_of_any)(
            evidence, self._penalty(slip_days)
        )

    def _bounds(self, evidence: Evidence) -> Bounds:
        fewest, *more = self._slip_days
        low, high = self._bounds_with(evidence, fewest)
        return low, self._bounds_with(evidence, more[-1])[1] if more else high

    def _questions(self) -> list[Open]:
        questions = [each for at in self._evidence for each in self._questions_on(at)]
        return questions + list(self._question_of_order())

    def _doubts_on_slip_days(self, unsettled: Sequence[Evidence]) -> Iterator[Doubt]:
        """Asks what the number of slip days hangs on, if that number matters."""
        ends = self._slip_days[0], self._slip_days[-1]
        if all(len({self._bounds_with(each, days) for days in ends}) == 1 for each in unsettled):
            return
        if len(self._left.counts) > 1:
            first = next(iter(self._left.questions), None)
            files, question = (first.files[:1], first.question) if first else ((), _MARK_FIRST)
            yield doubt("slip", *files, subjects=[self._left.depends_on], earlier=question)
        else:
            yield from self._doubts_on_other_attempts()

    def _doubts_on_other_attempts(self) -> Iterator[Doubt]:
        """Whether an attempt that was not picked came on time, which leaves the picked one no slip day."""
        for at, entry in enumerate(self._entries):
            if at not in self._evidence and not (days := self._days[at]).least:
                yield from entry.unsure or [self._lateness_doubt(entry.attempt, days)]

    def slip_days_left(self) -> SlipDaysLeft:
        """What the student has left after this lesson."""
        before, counts = self._left, set()
        if self._slip_days == [0]:
            return before
        is_uncertain = False
        for left in before.counts:
            spent = set[int]().union(*(self._spent(each, left) for each in self._as_marked()))
            counts |= {left - each for each in spent}
            is_uncertain |= len(spent) > 1
        if len(before.counts) > 1 or not is_uncertain:
            cause = before if len(counts) > 1 else SlipDaysLeft()
            return cause._replace(counts=frozenset(counts))
        questions = [each for each, _ in self._questions()] + list(self._doubts_on_other_attempts())
        return SlipDaysLeft(frozenset(counts), self._state.lesson, _in_order(questions))

    def _spent(self, evidence: Evidence, left: int) -> set[int]:
        if self._picked is None:
            return slip_days_spent(evidence, self._penalty(left))
        spent = set[int]().union(*(days_covered(each.days, left) for each in evidence.values()))
        return spent | {0} if self._slip_days[0] == 0 and left else spent

    def weigh(self) -> tuple[float, float, list[Doubt]]:
        """The lowest and the highest grade, and the questions that marking alone would not settle."""
        spans = [(each, self._bounds(each)) for each in self._as_marked()]
        low, high = min(span[0] for _, span in spans), max(span[1] for _, span in spans)
        if not (unsettled := [each for each, span in spans if span[0] != span[1]]):
            return low, high, []

        def matters(outcomes: Sequence[Outcome]) -> bool:
            return any(len({self._bounds(o(each)) for o in outcomes}) > 1 for each in unsettled)

        questions, on_slip_days = self._questions(), list(self._doubts_on_slip_days(unsettled))
        if len(self._evidence) <= _MOST_WEIGHED:
            mattering = [each for each in questions if matters(each[1])]
            # If no answer matters by itself, then some do together.
            questions = mattering if mattering or on_slip_days else questions
        return low, high, _in_order([*(each for each, _ in questions), *on_slip_days])

    def attempts(self) -> list[ScoredAttempt]:
        """The student's own attempts, in their order as far as that is known."""
        ordered: list[int] = []
        for at in (at for at, each in enumerate(self._entries) if each.is_own):
            later = (place for place, other in enumerate(ordered) if at in self._before[other])
            ordered.insert(next(later, len(ordered)), at)
        return [scored for at in ordered if (scored := self._scored[at])]

    def counting(self) -> ScoredAttempt | None:
        """The attempt that counts or, while that is open, the one that could be worth most."""
        own = [at for at in self._evidence if self._entries[at].is_own]
        if self._picked is not None:
            return self._scored[self._picked]
        last = last_on_time(self._evidence)

        def rank(at: int) -> tuple[object, ...]:
            each = self._evidence[at]
            can_count = at in last or each.days.most > 0
            most = each.high + sum(self._waiting(at).values())
            penalty = self._penalty(self._slip_days[0] if None in last else 0)
            at_best = penalty.taken_from(most, each.days.least)
            at_worst = penalty.taken_from(each.low, each.days.most)
            spared = -min(each.days.least, penalty.slip_days)
            return (
                can_count,
                at_best,
                at_worst,
                spared,
                len(each.after),
                at,
            )  # of equals, the latest

        return self._scored[max(own, key=rank)] if own else None


def weigh(state: LessonState, student: str) -> StudentGrade:
    """Works out a student's grade. It is a number only if every reading of the evidence gives it."""
    grade = partial(StudentGrade, student, state.of_class.name_of(student))
    away: Status | None = "excused" if student in state.facts.excused else None
    away = "left" if student in state.of_class.left else away
    bonus = state.facts.bonuses[student].points if student in state.facts.bonuses else 0
    if state.is_pending(student):
        left = state.slip_days_of(student)
        if state.takes_slip_days and not away:
            left = SlipDaysLeft(frozenset(range(max(left.counts) + 1)), state.lesson)
        return grade(away or "unmarked", high=state.most + bonus, slip_days_left=left)
    case = _Case(state, student)
    low, high, doubts = case.weigh()
    status: Status = "graded" if low == high else "unmarked"
    if doubts:
        status = "needs_attention"
    elif high == NOTHING:
        due = state.due_for(student)
        status = "not_due" if due and state.now <= due + state.facts.grace else "missing"
    return grade(
        away or status,
        case.counting(),
        case.attempts(),
        low=0 if low == NOTHING else low + bonus,
        high=0 if high == NOTHING else high + bonus,
        doubts=() if away else doubts,
        may_be_missing=low == NOTHING,
        bonus=bonus,
        slip_days_left=state.slip_days_of(student) if away else case.slip_days_left(),
    )
