"""Records scores from outside, such as a paper quiz's."""

import contextlib
from collections.abc import Mapping

from autograder.base.errors import CourseError
from autograder.classroom.folder import Classroom
from autograder.grades.scores import Score, entries_in, table_of
from autograder.grades.scoring import is_number
from autograder.intake.score_tables import ReadScores, may_be_a_strangers
from autograder.intake.tables import squeezed
from autograder.record.decisions import ScoreTable
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text

_IS_A_LESSON = Text(
    "{name!r} means the lesson {lesson}. Give these scores another name.",
    "{lesson} 수업을 가리키는 이름입니다: {name!r}. 다른 이름을 쓰세요.",
)
_OTHER_SCALE = Text(
    "{name} is out of {before:g}, and this table does not replace all its scores. "
    "Keep that maximum, or take the earlier tables back with --undo.",
    "{name} 만점은 {before:g}점인데, 이 표는 기존 점수의 일부만 바꿉니다. "
    "만점을 그대로 쓰거나, --undo로 앞의 표를 취소하세요.",
)
_NO_SUCH = Text(
    "There are no scores named {name!r}.", "그런 이름으로 입력한 점수가 없습니다: {name!r}"
)


def scores_named(classroom: Classroom, wanted: str) -> str | None:
    """The name that some scores have, however its spaces and capitals are typed."""
    return next((n for n in classroom.facts.scores if squeezed(n) == squeezed(wanted)), None)


def name_for(classroom: Classroom, wanted: str) -> str:
    if known := scores_named(classroom, wanted):
        return known
    if not squeezed(wanted):
        raise CourseError(_NO_SUCH(name=wanted))
    lesson = None
    with contextlib.suppress(CourseError):
        lesson = classroom.catalog.find(wanted)
    if lesson in classroom.lessons():
        raise CourseError(_IS_A_LESSON(name=wanted, lesson=lesson))
    return " ".join(wanted.split())


def entries_from(classroom: Classroom, name: str, read: ReadScores) -> dict[str, Score]:
    """What a table says of each student. A blank erases no score, and a stray row leaves the absent in doubt."""
    facts = classroom.facts
    before = facts.scores[name].by_student if name in facts.scores else {}
    entries: dict[str, Score] = {**read.points, **read.unread}
    entries |= dict.fromkeys(read.excused, "excused")
    if read.strangers:
        absent = facts.roster.keys() - facts.left - entries.keys()
        unknown = (s for s in absent if s not in before)
        entries |= dict.fromkeys(sorted(unknown), may_be_a_strangers(read))
    kept = {s for s, score in before.items() if isinstance(score, (str, int, float))}
    return {s: score for s, score in entries.items() if score is not None or s not in kept}


def record_scores(
    classroom: Classroom, name: str, out_of: float, entries: Mapping[str, Score], reason: str = ""
) -> None:
    """Records those of the entries that are new."""
    if before := classroom.facts.scores.get(name):
        if before.out_of == out_of:
            known = before.by_student
            entries = {s: v for s, v in entries.items() if s not in known or known[s] != v}
        elif any(is_number(v) and s not in entries for s, v in before.by_student.items()):
            raise CourseError(_OTHER_SCALE(name=name, before=before.out_of))
    if entries:
        classroom.record.add(WHOLE_CLASS, [table_of(name, out_of, entries, reason)])
        classroom.read_facts()


def take_back_scores(classroom: Classroom, wanted: str, reason: str = "") -> str:
    """Takes back the last table of this name, and returns the name."""
    if not (name := scores_named(classroom, wanted)):
        raise CourseError(_NO_SUCH(name=wanted))
    withdrawal = ScoreTable(name, classroom.facts.scores[name].out_of, undo=True, reason=reason)
    classroom.record.add(WHOLE_CLASS, [withdrawal])
    classroom.read_facts()
    return name


def excuse(classroom: Classroom, name: str, student: str, undo: bool, reason: str = "") -> Score:
    """Excuses a student from some scores, or gives them back the score that they had. Returns what stands."""
    scores = classroom.facts.scores[name]
    tables = (entries_in(each) for each in scores.tables if each.out_of == scores.out_of)
    had = [each[student] for each in tables if each.get(student, "excused") != "excused"]
    score: Score = (had[-1] if had else None) if undo else "excused"
    record_scores(classroom, name, scores.out_of, {student: score}, reason)
    return score
