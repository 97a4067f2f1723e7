"""Takes a roster in, and follows a student whose number it corrects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace

from autograder.classroom.deciding import known_students
from autograder.classroom.folder import Classroom
from autograder.grades.facts import LessonFacts
from autograder.grades.scores import table_of
from autograder.intake.roster import Student
from autograder.record.decisions import (
    Bonus,
    Decision,
    Disregard,
    Enrolment,
    Excusal,
    Extension,
    OnTime,
    Ownership,
    Pick,
)
from autograder.record.from_lms import Sent
from autograder.record.store import WHOLE_CLASS

_PERSONAL = (Extension, Excusal, Bonus, Pick, OnTime, Disregard, Sent)


def _renumbered(facts: LessonFacts, old: str, new: str) -> Iterator[Decision]:
    """What has been decided of a student in one lesson, under their new number."""
    for kind in _PERSONAL:
        yield from (
            replace(d, student=new) for d in facts.standing(kind).values() if d.student == old
        )
    for each in facts.standing(Ownership).values():
        if each.students and old in each.students:
            yield replace(each, students=tuple(new if s == old else s for s in each.students))


def _carry_over(classroom: Classroom, old: str, new: str) -> None:
    """Gives a student whose number has been corrected their decisions and scores."""
    for lesson in classroom.lessons():
        classroom.decide(lesson, *_renumbered(classroom.lesson_facts(lesson), old, new))
    for name, scores in classroom.facts.scores.items():
        if old in scores.by_student:
            classroom.decide(
                WHOLE_CLASS, table_of(name, scores.out_of, {new: scores.by_student[old]})
            )


def _numbers_by_identifier(enrolments: Iterable[Enrolment]) -> dict[str, str]:
    """Each person's latest number, by their LMS id and their address. A `-` or a shared one is left out."""
    holders: dict[str, list[Enrolment]] = defaultdict(list)
    for each in enrolments:
        if each.lms_id:
            holders[f"id {each.lms_id}"].append(each)
        if "@" in each.email:
            holders[each.email].append(each)
    # A number that was corrected before is still enrolled, under the same name.
    return {
        identifier: found[-1].student
        for identifier, found in holders.items()
        if len({each.name for each in found}) == 1
    }


def enrol(classroom: Classroom, students: Sequence[Student]) -> tuple[int, int]:
    """Adds and updates students, and removes none. Returns how many were added, and how many changed."""
    before, enrolments = classroom.facts.standing(Enrolment), []
    # A spreadsheet may have dropped the leading zeros of a number that we already know.
    known = {name.lstrip("0"): name for name in (known_students(classroom) if students else ())}
    has_groups = any(student.group for student in students)
    listed = {student.id for student in students}
    for student in students:
        same = known.get(student.id.lstrip("0"), student.id)
        number = student.id if student.id in before or same in listed else same
        given = {name: value for name, value in asdict(student).items() if value and name != "id"}
        if has_groups:  # a blank there takes a student out of their group
            given["group"] = student.group
        enrolments.append(replace(before.get(number, Enrolment(student=number)), who="", **given))
    news = classroom.facts.news(enrolments)
    classroom.decide(WHOLE_CLASS, *news)
    then, now = map(_numbers_by_identifier, (before.values(), enrolments))
    for old, new in dict.fromkeys((then[key], now[key]) for key in now if key in then):
        if old not in listed and new not in before:
            _carry_over(classroom, old, new)
    changed = sum(each.student in before for each in news)
    return len(news) - changed, changed
