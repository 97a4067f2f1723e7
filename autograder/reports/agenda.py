"""The questions that withhold a lesson's grades, and the command that settles each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from autograder.base.installation import command_line, program
from autograder.base.text import listed
from autograder.grades.doubts import Doubt
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import StudentGrade
from autograder.intake.labels import ReceivedFile
from mytorch.language import Text

_MOST_LINES = 12
"""Of details in one lesson, shared among the kinds of question, so that all fit on a screen."""


_WAITING = Text(
    "{lesson}: Grades that wait for you: {n}. To list them",
    "{lesson}: 확인을 기다리는 성적 {n}건. 목록 보기",
)


class AgendaKind(NamedTuple):
    heading: Text
    commands: tuple[str, ...]
    is_shared: bool = False
    """Whether one answer can settle it for all, so that their numbers are enough."""


AGENDA_KINDS = {
    "zone": AgendaKind(
        Text("In which time zone is this class?", "이 반의 시간대를 정하세요"),
        ("init --timezone ZONE",),
        is_shared=True,
    ),
    "unmatched": AgendaKind(
        Text(
            "Whose are these files? For a group, name all its members",
            "파일의 주인을 정하세요. 조별 제출물이면 조원을 모두 적으세요",
        ),
        ("assign {file} STUDENT", "assign {file} --nobody"),
    ),
    "unreadable": AgendaKind(
        Text(
            "Could not be graded. Ask for the file again and grade that, or set it aside",
            "채점하지 못했습니다. 파일을 다시 받아 채점하거나, 이 파일을 제외하세요",
        ),
        ("grade {lesson} FILE", "assign {file} --nobody"),
    ),
    "absent": AgendaKind(
        Text(
            "Handed in, but no download has the file. Grade the newer one, and give its times",
            "제출 기록은 있는데 파일이 없습니다. 새로 내려받아 채점하고 제출 시각을 입력하세요",
        ),
        ("grade {lesson} ZIP", "deadline {lesson} --student {student} --disregard"),
    ),
    "status": AgendaKind(
        Text(
            "A status that could not be read. Act on it if need be, and then disregard it",
            "LMS의 제출 상태 중 확인할 것이 있습니다. 필요하면 조치한 뒤 무시하도록 지정하세요",
        ),
        ("deadline {lesson} --disregard", "deadline {lesson} --student {student} --disregard"),
    ),
    "draft": AgendaKind(
        Text("Do these drafts count?", "최종 제출되지 않은 초안을 반영할지 정하세요"),
        ("assign {file} {student}", "assign {file} --nobody"),
    ),
    "picked_before": AgendaKind(
        Text("Which attempt counts?", "어느 제출물을 반영할지 정하세요"),
        ("pick {file}", "pick {other}"),
    ),
    "extension": AgendaKind(
        Text("Which deadline do these students have?", "이 학생들의 마감을 정하세요"),
        ("deadline {lesson} --student {student} --due TIME",),
    ),
    "late": AgendaKind(
        Text(
            "These seem late. When were they handed in?",
            "지각으로 보입니다. 제출 시각을 입력하세요",
        ),
        (
            "deadline {lesson} --student {student} --attempt {file} --handed-in TIME",
            "deadline {lesson} --student {student} --on-time",
        ),
    ),
    "untimed": AgendaKind(
        Text("Were these on time?", "기한 내에 제출했는지 확인하세요"),
        ("deadline {lesson} --on-time", "deadline {lesson} --times FILE"),
        is_shared=True,
    ),
    "order": AgendaKind(
        Text("Which file was handed in last?", "마지막에 제출한 파일을 정하세요"),
        ("pick {file} --latest", "pick {other} --latest"),
    ),
    "version": AgendaKind(
        Text("Are these hand-ins of their own?", "별도의 제출물인지 정하세요"),
        (
            "assign {file} --nobody",
            "deadline {lesson} --student {student} --attempt {file} --handed-in TIME",
            "pick {file} --latest",
        ),
    ),
    "parts": AgendaKind(
        Text(
            "Answers in several files. Set one aside, or give the points at the desk",
            "답이 여러 파일에 나뉘어 있습니다. 하나를 제외하거나 채점 데스크에서 점수를 매기세요",
        ),
        ("assign {other} --nobody", "desk"),
    ),
    "lacking": AgendaKind(
        Text(
            "A file is missing. Grade a folder with all of them, named after the student, or count it as it is",
            "빠진 파일이 있습니다. 학번으로 된 폴더에 그 학생의 파일을 모두 모아 채점하거나, 이대로 반영하세요",
        ),
        ("grade {lesson} FOLDER", "pick {file}"),
    ),
    "untried": AgendaKind(
        Text(
            "Uses what mytorch leaves out. Install PyTorch (pip install torch) and grade again, or mark it yourself",
            "mytorch에 없는 기능을 쓴 답입니다. PyTorch를 설치(pip install torch)하고 다시 채점하거나 "
            "직접 점수를 매기세요",
        ),
        ("grade {lesson}", "desk"),
    ),
    "refused": AgendaKind(
        Text(
            "May have failed only for what the runner does not allow. Look, and give the points",
            "채점기가 허용하지 않는 동작 때문에 틀렸을 수 있습니다. 답을 보고 점수를 매기세요",
        ),
        ("desk",),
    ),
    "odd_mark": AgendaKind(
        Text(
            "Marks to correct. A bonus goes under extra credit",
            "고쳐야 할 점수가 있습니다. 보너스는 가산점 칸에 적으세요",
        ),
        ("desk",),
    ),
    "changed": AgendaKind(
        Text("Changed since it was marked", "채점한 뒤에 답이 바뀌었습니다"), ("desk",)
    ),
    "slip": AgendaKind(
        Text(
            "The slip days that are left depend on an earlier lesson",
            "남은 지각 허용일이 앞선 수업 결과에 따라 달라집니다",
        ),
        (
            "deadline {earlier} --student {student} --handed-in TIME",
            "deadline {earlier} --on-time",
            "grade {earlier}",
        ),
    ),
    "unmarked": AgendaKind(
        Text("Not yet graded", "채점할 답안이 남아 있습니다"), ("desk",), is_shared=True
    ),
}


class AgendaItem(NamedTuple):
    kind: str
    grade: StudentGrade | None = None
    doubt: Doubt | None = None

    @property
    def files(self) -> tuple[ReceivedFile, ...]:
        return self.doubt.files if self.doubt else ()

    @property
    def file(self) -> ReceivedFile | None:
        return self.files[0] if self.files else None

    @property
    def handle(self) -> str:
        """Of its file, unless its detail has that."""
        return self.file.handle if self.file and self.file.handle not in self.detail else ""

    @property
    def detail(self) -> str:
        return self.doubt.question() if self.doubt else ""


def _whose_is(state: LessonState, file: ReceivedFile, grades: Sequence[StudentGrade]) -> AgendaItem:
    """One question for a file, with the grades that wait for it."""
    text = f"{file.label}: {(state.owners[file.id].doubt or Text('', ''))()}"
    if grades:
        waiting = listed([f"{each.student} ({each.span})" for each in grades], 3)
        text += Text(" · Withheld: {students}", " · 보류한 성적: {students}")(students=waiting)
    return AgendaItem("unmatched", None, Doubt("unmatched", Text(text, text), (file,)))


def items_in(state: LessonState) -> list[AgendaItem]:
    """Every open doubt of the students who take part, and the files that have no owner."""
    files = {file.key: file for file in state.unmatched()}
    items, waiting = [], defaultdict[str, dict[str, StudentGrade]](dict)
    for grade in (each for each in state.grades() if each.is_present):
        for each in grade.doubts:
            if each.kind != "unmatched":
                items.append(AgendaItem(each.kind, grade, each))
            else:
                files.setdefault(key := each.files[0].key, each.files[0])
                waiting[key][grade.student] = grade
        if grade.status == "unmarked":
            items.append(AgendaItem("unmarked", grade))
        if grade.status == "unmarked" and grade.counts:
            earlier = state.points_for_other_versions(grade.student, grade.counts)
            if names := [name for name in grade.counts.waiting if name in earlier]:
                text = Text(", ".join(names), ", ".join(names))
                changed = Doubt("changed", text, (grade.counts.attempt.file,), tuple(names))
                items.append(AgendaItem("changed", grade, changed))
    items += [_whose_is(state, file, list(waiting[key].values())) for key, file in files.items()]
    return sorted(items, key=lambda item: list(AGENDA_KINDS).index(item.kind))


def shared_places(state: LessonState, items: Sequence[AgendaItem]) -> list[str]:
    """The downloads that the files of several questions came in, so that one answer can name them."""
    places = Counter(
        state.deliveries[file.deliveries[0]].place
        for item in items
        for file in (item.files if item.kind == "order" else item.files[:1])
        if item.kind == "order" or len(state.owners[file.id].maybe) == 1
    )
    return [
        place for place, count in places.most_common(2) if count > 1 and Path(place).is_absolute()
    ]


def asks_about_late_marks(state: LessonState, items: Sequence[AgendaItem]) -> bool:
    """Whether an LMS's LATE would settle some of these, if its deadlines were known to be ours."""
    origins = (item.file.origin for item in items if item.file and item.file.origin)
    return any(state.matcher.traits_of(each).marks_late for each in origins)


def commands_for(state: LessonState, items: Sequence[AgendaItem], folder: str) -> list[str]:
    """The commands that settle the first of some items of one kind, or all of them.

    `folder` is the class's, as the command line needs it.
    """
    first, kind = items[0], items[0].kind
    handles = [each.handle for each in first.files] or [""]
    blanks = {"lesson": state.lesson, "file": handles[0], "other": handles[-1]}
    blanks["student"] = first.grade.student if first.grade else ""
    blanks["earlier"] = "".join(first.doubt.subjects[:1]) if first.doubt else ""
    commands = [
        [word.format(**blanks) for word in each.split()] for each in AGENDA_KINDS[kind].commands
    ]
    if kind == "order" and len(places := shared_places(state, items)) == 2:
        commands = [["pick", place, "--latest"] for place in places]
    elif kind == "unmatched":
        commands += [["assign", place, "--as-signed"] for place in shared_places(state, items)[:1]]
    elif kind == "untimed" and asks_about_late_marks(state, items):
        commands[1] = ["init", "--lms-deadlines"]
    elif kind == "late" and len(items) > 2:
        commands[1] = ["deadline", state.lesson, "--times", "FILE"]
    return [
        f"{program()} init {folder} {command_line(words[1:])}"
        if words[0] == "init"
        else f"{program()} {command_line(words)} --class {folder}"
        for words in commands
    ]


def _statuses(items: Sequence[AgendaItem]) -> Iterator[str]:
    """Each status once, with those who have it."""
    having = defaultdict(list)
    for item in items:
        if item.grade:
            having[item.detail].append(f"{item.grade.student} ({item.grade.span})")
    yield from (f"{question} {listed(students, 5)}" for question, students in having.items())


def _details(items: Sequence[AgendaItem], room: int) -> Iterator[str]:
    if AGENDA_KINDS[items[0].kind].is_shared:
        is_marking = items[0].kind == "unmarked"
        grades = {item.grade.student: item.grade for item in items if item.grade}.values()
        yield listed([g.student if is_marking else f"{g.student} ({g.span})" for g in grades], 5)
        return
    if items[0].kind == "status":
        yield from _statuses(items)
        return
    shown = items if len(items) <= room else items[: max(room - 1, 1)]
    for item in shown:
        grade = item.grade
        who = f"{grade.student} {grade.name}".strip() + f" ({grade.span}): " if grade else ""
        yield f"{item.handle}  {who}{item.detail}".strip()
    if len(items) > len(shown):
        more = Text("and {n} more, which the desk lists", "외 {n}건. 전체는 채점 데스크에 있습니다")
        yield more(n=len(items) - len(shown))


class Agenda(NamedTuple):
    """What waits in one lesson, in full and in a line or two."""

    full: list[str]
    brief: list[str]
    questions: set[str]
    """A short key for each question, to tell which are new."""


def agenda(state: LessonState, folder: str) -> Agenda:
    kinds = [list(items) for _, items in groupby(items_in(state), lambda item: item.kind)]
    found = Agenda([], [], set())
    for items in kinds:
        kind, commands = items[0].kind, commands_for(state, items, folder)
        heading = f"{state.lesson}: {AGENDA_KINDS[kind].heading()} ({len(items)})"
        found.full.append(heading)
        found.full.extend(f"  {line}" for line in _details(items, _MOST_LINES // len(kinds)))
        found.full.extend(f"  → {command}" for command in commands)
        found.brief.append(f"{heading} → {commands[0]}")
        for item in items if kind != "unmarked" else ():
            who = item.grade.student if item.grade else ""
            found.questions.add(f"{kind} {who} {item.doubt.question.en if item.doubt else ''}")
    if len(kinds) > 2:
        students = {item.grade.student for items in kinds for item in items if item.grade}
        students |= {each.student for each in state.grades() if each.doubts}
        waiting = _WAITING(lesson=state.lesson, n=len(students))
        found.brief[:] = [
            f"{waiting} → {program()} grade {command_line([state.lesson])} --class {folder}"
        ]
    return found
