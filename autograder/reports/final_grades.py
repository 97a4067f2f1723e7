"""The term's final grades: gathered from the lessons and the scores, as a table, and in a few lines."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.grades.letters import Letter, letters_for, seats
from autograder.grades.rounding import rounded
from autograder.grades.scoring import STATUS_WORDS
from autograder.grades.term import Item, Policy, Total, item_of_lesson, item_of_scores, total_of
from autograder.intake.roster import Student
from autograder.lms.grades import Rows
from autograder.reports.terminal import aligned
from mytorch.language import Text, get_language

NEAR = 0.5
_BAR, _MOST_NAMED = 40, 12
_NO_POINTS = Text(
    "{lesson} has no points that count. Take it out of the policy.",
    "{lesson} 수업은 반영되는 배점이 없습니다. 정책 파일에서 빼세요.",
)
_MISSING = Text(
    "Is work that never came, or a blank score, a zero? It matters for: {students}\n"
    '  → At the top of {path}, write missing = "zero", or missing = "excused" to leave it out of the mean.',
    "미제출과 빈 점수를 0점으로 칠까요? 총점이 달라지는 학생: {students}\n"
    '  → {path} 맨 위에 missing = "zero"를 적으세요. 평균에서 빼려면 missing = "excused"를 적으세요.',
)
_TIE = Text(
    "{letter} has room for {seats}, and a tie at {total:g} straddles that: {students}\n"
    '  → At the end of {path}, write [ties] and under it "{letter}" = "up" to take them all in, or "down" for none.',
    "{letter} 이상은 {seats}명까지인데, {total:g}점 동점자가 그 경계에 걸쳐 있습니다: {students}\n"
    '  → {path} 끝에 [ties]를, 그 아래에 "{letter}" = "up"(모두 올림) 또는 "down"(모두 내림)을 적으세요.',
)
_JUST_BELOW = Text(
    "Just below {name} ({at:g}): {who}", "{name} 기준({at:g}점)에 조금 못 미침: {who}"
)
_JUST_IN = Text("Just in {name} ({at:g}): {who}", "{name} 기준({at:g}점)을 가까스로 충족: {who}")
_WAITING = Text(
    "Totals that wait for {item}: {students}",
    "{item} 성적이 확정되지 않아 총점을 내지 못한 학생: {students}",
)
_BY_OTHERS = Text(
    "Letters that depend on those totals, through a quota: {students}",
    "위 학생의 총점에 따라 상대평가 등급이 달라질 수 있는 학생: {students}",
)


@dataclass
class Term:
    policy: Policy
    students: list[Student]
    items: Mapping[str, Mapping[str, Item]]
    """By student, and then by name. Those who have left are not here, nor in the next two."""
    totals: Mapping[str, Total]
    letters: Mapping[str, Letter]
    languages: Mapping[str, str]
    uncounted: list[str]
    """What the class has, and the policy does not name."""

    def settled(self) -> dict[str, list[tuple[float, str]]]:
        """By letter, the totals of those who surely have it, each with its student, from the lowest."""
        found: dict[str, list[tuple[float, str]]] = {name: [] for name in self.policy.letters}
        for student, letter in self.letters.items():
            if letter.settled:
                found[letter.settled].append((self.totals[student].low, student))
        return {name: sorted(each) for name, each in found.items()}


def term_of(classroom: Classroom, policy: Policy, states: Iterable[LessonState]) -> Term:
    """`states` are those of the policy's lessons. Only one is held at a time."""
    facts, languages = classroom.facts, dict[str, str]()
    names = [name for category in policy.categories for name in category.items]
    lessons: dict[str, dict[str, Item]] = {}
    for state in states:
        if not (most := state.most):
            raise CourseError(_NO_POINTS(lesson=state.lesson))
        grades = [state.grade_of(""), *state.grades()]  # the first is for anyone else
        lessons[state.lesson] = {each.student: item_of_lesson(each, most) for each in grades}
        languages |= {g.student: g.to_mark.result.language for g in grades if g.to_mark}

    def item(student: str, name: str) -> Item:
        if name in lessons:
            return lessons[name].get(student, lessons[name][""])
        return item_of_scores(facts.scores[name], student)

    everyone = sorted(set(facts.roster).union(*lessons.values()) - {""})
    items = {s: {name: item(s, name) for name in names} for s in everyone if s not in facts.left}
    totals = {student: total_of(each, policy) for student, each in items.items()}
    everything = [*(each.lesson for each in classroom.assignments()), *facts.scores]
    return Term(
        policy,
        [facts.roster.get(each) or Student(each) for each in everyone],
        items,
        totals,
        letters_for(totals, policy),
        defaultdict(get_language, languages),
        [name for name in everything if name not in names],
    )


def _shown(total: Total) -> str | float:
    return total.low if total.status == "graded" else STATUS_WORDS[total.status]()


def _cells(term: Term, student: str, alone: Sequence[Policy]) -> Iterator[str | float]:
    """A student's items, the categories' means, the total and the letter."""
    items, total, letter = term.items[student], term.totals[student], term.letters.get(student)
    for item in items.values():
        yield rounded(item.low) if item.status == "graded" else STATUS_WORDS[item.status]()
    for policy in alone:
        yield _shown(total_of({name: items[name] for name in policy.categories[0].items}, policy))
    yield _shown(total)
    yield (letter.settled or STATUS_WORDS["needs_attention"]()) if letter else _shown(total)


def table(term: Term) -> Rows:
    """A row for each student, whose last two columns are the total and the letter."""
    first = next(iter(term.items.values()), {})
    headings = [f"{name} ({item.out_of:g})" for name, item in first.items()]
    headings += [f"{each.name} (%)" for each in term.policy.categories]
    headings += [Text("Total", "총점")(), Text("Letter", "등급")()]
    width = 2 + any(each.section for each in term.students)
    rows: Rows = [
        [*Text("Student ID|Name|Section", "학번|이름|분반")().split("|")[:width], *headings]
    ]
    alone = [
        replace(term.policy, categories=[c._replace(weight=1)]) for c in term.policy.categories
    ]
    for s in term.students:
        cells = (
            _cells(term, s.id, alone)
            if s.id in term.items
            else [STATUS_WORDS["left"]()] * len(headings)
        )
        rows.append([*(s.id, s.name, s.section)[:width], *cells])
    return rows


def _distribution(term: Term) -> Iterator[str]:
    settled, everyone = term.settled(), len(term.totals)
    rows, so_far = (
        [Text("|Students|With better|Quota|Totals|", "|인원|누적|제한|총점|")().split("|")],
        0,
    )
    largest = max(1, *map(len, settled.values()))
    for name, found in settled.items():
        so_far += len(found)
        quota = term.policy.quotas.get(name)
        rows.append([
            name,
            str(len(found)),
            f"{100 * so_far / max(everyone, 1):.1f}%",
            "" if quota is None else f"{quota:g}% = {seats(quota, everyone)}",
            f"{found[0][0]:g}–{found[-1][0]:g}" if found else "",
            "#" * math.ceil(len(found) * min(_BAR / largest, 1)),
        ])  # fmt: skip
    yield from aligned(rows)
    if waiting := len(term.letters) - so_far:
        yield Text("Without a letter yet: {n}", "등급이 아직 없는 학생: {n}명")(n=waiting)


def _near_boundaries(term: Term) -> Iterator[str]:
    """A boundary is a letter's threshold or, where its quota has cut anyone off, the lowest total that got it."""
    totals = sorted((each.low, s) for s, each in term.totals.items() if each.status == "graded")
    names, lowest = list(term.policy.letters), math.inf
    for at, (name, found) in enumerate(list(term.settled().items())[:-1]):
        lowest = found[0][0] if found else lowest
        is_cut = any(
            names.index(e.earned) <= at < names.index(e.best) for e in term.letters.values()
        )
        boundary = lowest if is_cut else term.policy.letters[name]
        near = [(total, s) for total, s in totals if round(abs(total - boundary), 6) <= NEAR]
        for words, is_in in ((_JUST_BELOW, False), (_JUST_IN, True)):
            if some := [f"{s} ({total:g})" for total, s in near if (total >= boundary) == is_in]:
                yield "  " + words(name=name, at=boundary, who=listed(some))


def _questions(term: Term, path: Path) -> Iterator[str]:
    """What withholds a total or a letter. Each thing is asked once, for all whom it concerns."""
    unsettled = {
        s: term.items[s]
        for s, each in term.totals.items()
        if each.status not in ("graded", "excused")
    }
    waiting, missing, ties = defaultdict(list), [], defaultdict(list)
    for student, items in unsettled.items():
        total = term.totals[student]
        for name in (name for name, item in items.items() if item.low != item.high):
            waiting[name].append(f"{student} ({total.low:g}–{total.high:g})")
        if not term.policy.missing and any(item.status == "missing" for item in items.values()):
            missing.append(student)
    if missing:
        yield _MISSING(students=listed(missing, _MOST_NAMED), path=path)
    for name, students in waiting.items():
        yield _WAITING(item=name, students=listed(students, _MOST_NAMED))
    for student, letter in term.letters.items():
        if not letter.settled and student not in unsettled:
            ties[letter.tie, term.totals[student].low if letter.tie else 0].append(student)
    for (name, score), students in sorted(ties.items()):
        if name:
            room = seats(term.policy.quotas[name], len(term.totals))
            yield _TIE(letter=name, seats=room, total=score, students=listed(students), path=path)
        else:
            yield _BY_OTHERS(students=listed(students, _MOST_NAMED))


def summary(term: Term, path: Path) -> Iterator[str]:
    """What `final` prints. `path` is the policy's."""
    weight = sum(each.weight for each in term.policy.categories)
    shares = ", ".join(
        f"{c.name} {rounded(100 * c.weight / weight):g}%" for c in term.policy.categories
    )
    yield Text("{n} students. The total: {shares}", "학생 {n}명. 총점 구성: {shares}")(
        n=len(term.totals), shares=shares
    )
    if term.uncounted:
        yield Text("Not in the policy: {names}", "정책 파일에 없어 반영하지 않은 항목: {names}")(
            names=", ".join(term.uncounted)
        )
    yield from ("", *_distribution(term))
    if near := list(_near_boundaries(term)):
        yield from (
            "",
            Text("Within half a point of a boundary:", "등급 경계에서 0.5점 이내인 학생:")(),
            *near,
        )
    if questions := list(_questions(term, path)):
        yield from ("", *questions)
