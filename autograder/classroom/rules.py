"""The rules of a syllabus, as the commands and the desk record them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime

from autograder.assignment import Assignment
from autograder.base.errors import CourseError
from autograder.classroom.deciding import require_later
from autograder.classroom.folder import Classroom
from autograder.classroom.marking import check_points
from autograder.intake.tables import squeezed
from autograder.record.decisions import Bonus, GroupWork, SectionExtension, Waiver
from mytorch.language import Text

_NO_SECTION = Text(
    "The roster has no section {wanted!r}. It has: {sections}",
    "명단에 없는 분반입니다: {wanted!r}. 명단의 분반: {sections}",
)
_NO_QUESTION = Text(
    "{lesson} has no exercise {wanted!r}. Choose from: {names}",
    "{lesson} 수업에 없는 문제입니다: {wanted!r}. 가능한 문제: {names}",
)
_NO_GROUPS = Text(
    "The roster has no groups. Give it to init again, with --group-column.",
    "명단에 조 정보가 없습니다. init 명령에 명단과 --group-column을 함께 지정하세요.",
)
_SAME_NAME = Text(
    "Group {group!r} has students of several sections. If each section numbers its own groups, "
    "give them different names in the roster, such as A1 and B1.",
    "한 조에 여러 분반의 학생이 섞여 있습니다: {group!r}. 분반마다 조 번호를 따로 매겼다면 "
    "명단에서 A1, B1처럼 서로 다른 이름을 쓰세요.",
)


def extend_section(
    classroom: Classroom, lesson: str, wanted: str, due: datetime | None, reason: str = ""
) -> str:
    """Gives a section a later deadline, and returns its name. None takes that back."""
    facts = classroom.lesson_facts(lesson)
    sections = {
        each.section for each in classroom.facts.roster.values()
    } | facts.section_extensions.keys()
    plain = squeezed(wanted).lstrip("0")
    found = {wanted} & sections or {
        each for each in sections if squeezed(each).lstrip("0") == plain
    }
    if len(found) != 1 or "" in found:
        listed = ", ".join(sorted(filter(None, sections))) or "-"
        raise CourseError(_NO_SECTION(wanted=wanted, sections=listed))
    require_later(classroom, facts.due, due)
    classroom.decide(lesson, SectionExtension(section := found.pop(), due, reason=reason))
    return section


def waive(
    classroom: Classroom, assignment: Assignment, wanted: str, undo: bool, reason: str = ""
) -> str:
    """Gives everyone who hands in a question's points, and returns its name."""
    name = assignment.tested_by.get(wanted, wanted)
    if name not in assignment.points:
        names = ", ".join(assignment.points)
        raise CourseError(_NO_QUESTION(lesson=assignment.lesson, wanted=wanted, names=names))
    classroom.decide(assignment.lesson, Waiver(name, undo, reason=reason))
    return name


BONUS_WAITS = Text(
    "They have handed in nothing, so the bonus counts only once they do.",
    "제출물이 없는 학생입니다. 가산점은 제출물이 들어온 뒤에만 반영됩니다.",
)


def give_bonus(
    classroom: Classroom, assignment: Assignment, student: str, points: object, reason: str
) -> None:
    """Sets a student's bonus in a lesson. 0 takes it back."""
    number = check_points(points, sum(assignment.points.values()))
    if number and not reason.strip():
        raise CourseError(Text("A bonus needs its reason.", "가산점을 주는 사유를 적으세요.")())
    classroom.decide(assignment.lesson, Bonus(number, student=student, reason=reason.strip()))


def groups_now(classroom: Classroom) -> Mapping[str, str]:
    """Each student's group, as the roster has it. It refuses groups that may only share a name."""
    present = [
        s for s in classroom.facts.roster.values() if s.group and s.id not in classroom.facts.left
    ]
    if not any(squeezed(s.group) == "y" for s in present):  # an X by itself means "none"
        present = [s for s in present if squeezed(s.group) != "x"]
    if not present:
        raise CourseError(_NO_GROUPS())
    names: dict[str, str] = {}
    groups = {s.id: names.setdefault(squeezed(s.group).lstrip("0"), s.group) for s in present}
    sections: dict[str, Counter[str]] = defaultdict(Counter)
    for student in present:
        sections[groups[student.id]][student.section] += 1
    # A few groups may well mix sections. If most have whole teams from each, the names start anew.
    split = [name for name, each in sections.items() if sum(n > 1 for n in each.values()) > 1]
    if 2 * len(split) > len(sections):
        raise CourseError(_SAME_NAME(group=split[0]))
    return groups


def groups_for(classroom: Classroom, lesson: str, is_on: bool) -> GroupWork:
    """The decision on a lesson's groups. Once work has come in, they keep the members that they had."""
    before = classroom.lesson_facts(lesson).groups
    if is_on and before and classroom.has_handins(lesson):
        return GroupWork(before)
    return GroupWork(groups_now(classroom) if is_on else {})
