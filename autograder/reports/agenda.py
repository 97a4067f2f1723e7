"""What waits for the instructor in a lesson, and the command that settles each thing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.base.installation import program
from autograder.base.text import listed
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import ScoredAttempt, StudentGrade
from autograder.intake.labels import ReceivedFile
from mytorch.language import Text

_MOST_LINES = 12


class AgendaKind(NamedTuple):
    heading: Text
    commands: tuple[str, ...]
    is_never_cut: bool = False


AGENDA_KINDS = {
    "unmatched": AgendaKind(
        Text("Unmatched files, which are not graded", "주인을 찾지 못해 채점하지 않은 파일"),
        ("assign {file} STUDENT", "assign {file} --nobody"),
    ),
    "unreadable": AgendaKind(
        Text(
            "Needs attention. Ask for the file again and grade that, or set it aside",
            "확인 필요. 파일을 다시 받아 채점하거나, 이 파일을 제외하세요",
        ),
        ("grade {lesson} FILE", "assign {file} --nobody"),
    ),
    "picked_before": AgendaKind(
        Text(
            "Needs attention. Say which attempt counts now",
            "확인 필요. 어느 제출물을 반영할지 다시 정하세요",
        ),
        ("pick {file}", "pick {file} --undo"),
    ),
    "odd_mark": AgendaKind(Text("Marks to correct", "고쳐야 할 점수"), ("desk",)),
    "unsure": AgendaKind(
        Text(
            "Graded, but check whose it is. For a group, name all its members",
            "채점했지만 주인을 확인하세요. 조별 제출물이면 조원을 모두 적으세요",
        ),
        ("assign {file} {student}",),
    ),
    "late": AgendaKind(
        Text(
            "Warning: marked LATE, but the time is unknown, so there is no penalty",
            "경고: LATE로 표시되었지만 제출 시각을 몰라 감점하지 않음",
        ),
        ("deadline {lesson} --student {student} --handed-in TIME",),
        is_never_cut=True,
    ),
    "untimed": AgendaKind(
        Text("Hand-in time unknown, so no late penalty", "제출 시각을 몰라 지각 감점을 하지 않음"),
        ("deadline {lesson} --times FILE",),
    ),
    "untried": AgendaKind(
        Text(
            "Uses what mytorch leaves out. Install PyTorch (pip install torch) and grade again, or mark it yourself",
            "mytorch에 없는 기능을 쓴 답. PyTorch를 설치(pip install torch)하고 다시 채점하거나 직접 점수를 매기세요",
        ),
        ("grade {lesson}", "desk"),
    ),
    "refused": AgendaKind(
        Text(
            "May have failed only for what the runner does not allow. Look, and override if it is right",
            "채점기가 허용하지 않는 동작 때문에 틀렸을 수 있음. 답이 맞다면 점수를 고치세요",
        ),
        ("desk",),
    ),
    "changed": AgendaKind(
        Text(
            "Changed since it was marked, so the mark does not count",
            "채점한 뒤에 답이 바뀌어 이전 점수를 반영하지 않음",
        ),
        ("history {student} --lesson {lesson}",),
    ),
    "unmarked": AgendaKind(Text("Not yet graded", "채점할 답안이 남음"), ("desk",)),
}


class AgendaItem(NamedTuple):
    matter: str
    grade: StudentGrade | None = None
    file: ReceivedFile | None = None
    detail: str = ""

    @property
    def who(self) -> str:
        return f"{self.grade.student} {self.grade.name}".strip() if self.grade else ""


def changed_answers(state: LessonState, student: str, counts: ScoredAttempt) -> list[str]:
    """The answers that were given points in another of the student's files, and have none in this."""
    pointed = {m.question for m in state.marks_of(student) if m.fields.get("points") is not None}
    return sorted(
        pointed & counts.result.answers.keys() - state.marks_on(student, counts.result).keys()
    )


def _items_of(
    state: LessonState, each: StudentGrade, counts: ScoredAttempt
) -> Iterator[AgendaItem]:
    file = counts.attempt.file
    latest = max((graded.attempt.file for graded in each.attempts), key=lambda file: file.id)
    if each.doubt and each.reason and each.doubt != "unmatched":
        yield AgendaItem(
            each.doubt, each, latest if each.doubt == "picked_before" else file, each.reason()
        )
    if counts.result.problem:
        return
    for name in counts.out_of_range:
        detail = f"{name}: {counts.marks[name].points:g} / {counts.assignment.points[name]:g}"
        yield AgendaItem("odd_mark", each, file, detail)
    if names := [name for name in counts.result.refused if name not in counts.marks]:
        yield AgendaItem("refused", each, file, ", ".join(names))
    if doubt := state.owners[file.id].doubt:
        yield AgendaItem("unsure", each, file, doubt())
    if not counts.attempt.time and (counts.attempt.is_marked_late or counts.days_late is None):
        yield AgendaItem("late" if counts.attempt.is_marked_late else "untimed", each, file)
    if len(state.files_of(each.student)) > 1 and (
        names := changed_answers(state, each.student, counts)
    ):
        yield AgendaItem("changed", each, file, ", ".join(names))


def items_in(state: LessonState) -> list[AgendaItem]:
    items = [
        AgendaItem("unmatched", None, file, f"{file.label}: {doubt()}")
        for file in state.unmatched()
        if (doubt := state.owners[file.id].doubt)
    ]
    for each in state.grades():
        if each.counts and each.is_present:
            items += _items_of(state, each, each.counts)
        if each.status == "unmarked":
            items.append(AgendaItem("unmarked", each))
    return sorted(items, key=lambda item: list(AGENDA_KINDS).index(item.matter))


def _lines(matter: AgendaKind, items: Sequence[AgendaItem]) -> Iterator[str]:
    if not items[0].detail:
        names = [
            item.who if matter.is_never_cut else item.grade.student for item in items if item.grade
        ]
        yield listed(names, None if matter.is_never_cut else _MOST_LINES)
        return
    for item in items[:_MOST_LINES]:
        handle, who = item.file.handle if item.file else "", item.who and f"{item.who}: "
        yield f"{handle}  {who}{item.detail}"
    if len(items) > _MOST_LINES:
        yield Text("and {n} more, which the report lists", "외 {n}건. 전체는 보고서에 있습니다")(
            n=len(items) - _MOST_LINES
        )


def commands_for(item: AgendaItem, lesson: str, folder: str) -> list[str]:
    """The commands that settle an item. `folder` is the class's, as the command line needs it."""
    blanks = {
        "lesson": lesson,
        "file": item.file and item.file.handle,
        "student": item.grade and item.grade.student,
    }
    return [
        f"{program()} {each.format(**blanks)} --class {folder}"
        for each in AGENDA_KINDS[item.matter].commands
    ]


def agenda(state: LessonState, folder: str) -> list[str]:
    lesson, items, lines = state.lesson, items_in(state), list[str]()
    for name, matter in AGENDA_KINDS.items():
        if found := [item for item in items if item.matter == name]:
            lines += ["", f"{lesson}: {matter.heading()} ({len(found)})"]
            lines += [f"  {line}" for line in _lines(matter, found)]
            lines += [f"  → {command}" for command in commands_for(found[0], lesson, folder)]
    return lines
