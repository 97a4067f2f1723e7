"""Records scores from outside, such as a paper quiz's."""

import contextlib
from dataclasses import replace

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
    "만점을 그대로 쓰거나, 앞서 입력한 표를 --undo로 취소하세요.",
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
    before = facts.scores[name].in_tables if name in facts.scores else {}
    entries: dict[str, Score] = {**read.points, **read.unread}
    entries |= dict.fromkeys(read.excused, "excused")
    scored = {s for s, score in before.items() if score is not None and not isinstance(score, Text)}
    doubted = {s for s, score in before.items() if isinstance(score, Text)}
    if read.strangers:
        absent = facts.roster.keys() - facts.left - entries.keys() - scored
        entries |= dict.fromkeys(sorted(absent), may_be_a_strangers(read))
    # A table that gives every known score again is a correction, and answers the questions too.
    given = {s for s in scored | doubted if entries.get(s) is not None}
    if scored <= given and 2 * len(given) > len(scored | doubted):
        return dict.fromkeys(sorted(doubted)) | entries
    return {s: v for s, v in entries.items() if v is not None or s not in scored | doubted}


def _record(classroom: Classroom, table: ScoreTable) -> None:
    classroom.record.add(WHOLE_CLASS, [table])
    classroom.read_facts()


def record_table(
    classroom: Classroom, name: str, out_of: float, read: ReadScores, reason: str = ""
) -> None:
    """Records what is new in a table. A row that only repeats an earlier table's undoes no correction."""
    entries = entries_from(classroom, name, read)
    stray = tuple(may_be_a_strangers(read)) if read.strangers else ()
    if before := classroom.facts.scores.get(name):
        if before.out_of == out_of:
            known = before.in_tables
            entries = {s: v for s, v in entries.items() if s not in known or known[s] != v}
            stray = () if any(tuple(each.stray) == stray for each in before.tables) else stray
        elif any(
            is_number(v) and s not in entries
            for s, v in (*before.by_student.items(), *before.in_tables.items())
        ):
            raise CourseError(_OTHER_SCALE(name=name, before=before.out_of))
    if entries or stray:
        _record(classroom, replace(table_of(name, out_of, entries, reason), stray=stray))


def set_score(classroom: Classroom, name: str, student: str, score: Score) -> None:
    """Gives one student a score, or an excusal, as the instructor has typed it."""
    if score == "excused" or classroom.facts.scores[name].by_student.get(student) == "excused":
        excuse(classroom, name, student, undo=score != "excused")
    scores = classroom.facts.scores[name]
    if scores.by_student.get(student) != score:
        _record(classroom, replace(table_of(name, scores.out_of, {student: score}), source="desk"))


def take_back_scores(classroom: Classroom, wanted: str, reason: str = "") -> str:
    """Takes back the last table of this name, and returns the name."""
    if not (name := scores_named(classroom, wanted)):
        raise CourseError(_NO_SUCH(name=wanted))
    withdrawal = ScoreTable(name, classroom.facts.scores[name].out_of, undo=True, reason=reason)
    _record(classroom, withdrawal)
    return name


def excuse(classroom: Classroom, name: str, student: str, undo: bool, reason: str = "") -> Score:
    """Excuses a student from some scores, whatever later tables say, or takes that back. Returns what stands."""
    scores = classroom.facts.scores[name]
    said = [entries_in(each) for each in scores.tables if each.source == "excusal"]
    last = [None, *(each[student] for each in said if student in each)][-1]
    wanted: Score = None if undo else "excused"
    table = table_of(name, scores.out_of, {student: wanted}, reason)
    if last != wanted:
        _record(classroom, replace(table, source="excusal"))
    if undo and classroom.facts.scores[name].by_student.get(student) == "excused":  # by a table
        had = (entries_in(each) for each in scores.tables if each.source != "excusal")
        earlier = [each[student] for each in had if each.get(student, "excused") != "excused"]
        table = table_of(name, scores.out_of, {student: [None, *earlier][-1]}, reason)
        _record(classroom, replace(table, source="desk"))
    return classroom.facts.scores[name].by_student.get(student)
