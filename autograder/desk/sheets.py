"""Marking in spreadsheets: one workbook for each assistant, and their marks read back."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.files import digest
from autograder.classroom.folder import Classroom
from autograder.classroom.marking import Answer, answers_to, check_points, give_mark
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import Mark
from autograder.intake.pictures import PLACE
from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, columns_headed, read_tables, reading, squeezed
from autograder.lms.grades import Rows
from autograder.reports.spreadsheets import fill, saved
from mytorch.language import Text, get_language

_HEADERS = {"Answer": "answer 답안", "Points": "points 점수", "Comment": "comment comments 의견"}
_HEADERS |= {"Marker": "marker", "Key": "key"}
_POINTS = r"(-?\d*[.,]?\d+(?:e[-+]\d\d)?) *(점|points?|pts?)?"
_WIDTHS = (80, 9, 45, 10, 12, 60)
_LONGEST_CELL = 32_000
_AT_THE_DESK = Text("[See this at the desk]", "[이 부분은 채점 데스크에서 보세요]")


def _class_mark(classroom: Classroom) -> str:
    """A few characters that tell this class's sheets from another's."""
    return digest(b"sheets", classroom.settings.seed.encode())[:6]


def _text_of(classroom: Classroom, answer: Answer) -> str:
    text = classroom.explanations(answer.graded)[answer.question]["answer"]
    text = PLACE.sub(_AT_THE_DESK(), text) or _AT_THE_DESK()
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + _AT_THE_DESK()


def _workbook(rows: Rows, state: LessonState) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill

    assignment, guide, brief = state.assignment, Rows(), list[str]()
    for name, rubric in assignment.rubrics.items():
        brief += [f"{name}: 0–{assignment.points[name]:g}"]
        brief += (
            items := [f"({i.points:g}) {i.text()}" for i in state.rubric(name) if not i.is_removed]
        )
        guide += [
            [assignment[name].task.in_language(get_language())],
            [rubric.model_answer()],
            ["\n".join(items)],
        ]
    book = Workbook()
    answers, about = book.worksheets[0], book.create_sheet(Text("Rubric", "채점 기준")())
    answers.title = Text("Answers", "답안")()
    fill(answers, [[*_HEADERS, "\n".join(brief)], *rows])
    fill(about, guide)
    for sheet, widths in ((answers, _WIDTHS), (about, (120,))):
        for letter, width in zip("ABCDEF", widths, strict=False):
            sheet.column_dimensions[letter].width = width
        for row in sheet.iter_rows():
            for cell in row:
                cell.alignment = Alignment(wrap_text=cell.column != 5, vertical="top")
    for cell in answers[1][:5]:
        cell.font = Font(bold=True)
    for _, points, comment, *_ in answers.iter_rows(min_row=2):
        points.value = comment.value = None
        points.fill = comment.fill = PatternFill("solid", fgColor="FFF8E1")
        comment.number_format = "@"  # or one that starts with - or = would be a formula
    answers.freeze_panes, answers.auto_filter.ref = "A2", f"A1:E{len(rows) + 1}"
    return saved(book)


def deal(
    classroom: Classroom, state: LessonState, markers: Sequence[str]
) -> dict[str, tuple[int, bytes]]:
    """For each marker, how many answers they get, and their workbook. Equal answers are one row."""
    waiting = [
        group[0]
        for question in state.assignment.written.values()
        for group in answers_to(question.name, state)
        if group[0].mark.points is None
    ]
    dealt = {}
    for at, marker in enumerate(markers):
        rows: Rows = [
            [_text_of(classroom, each), "", "", marker, "/".join(key)]
            for each in waiting[at :: len(markers)]
            for answer in [f"{each.digest}@{state.assignment.points[each.question]:g}"]
            for key in [(state.lesson, each.question, answer, _class_mark(classroom))]
        ]
        dealt[marker] = len(rows), _workbook(rows, state)
    return dealt


class Entry(NamedTuple):
    place: str
    answer: str
    points: str
    comment: str
    marker: str
    key: str

    @property
    def lesson(self) -> str:
        return self.key.partition("/")[0]

    @property
    def mark(self) -> Mark:
        number = re.fullmatch(_POINTS, unicodedata.normalize("NFKC", self.points), re.IGNORECASE)
        points = float(number[1].replace(",", ".")) if number else self.points or None
        return Mark(points, comment=self.comment or None)  # type: ignore[arg-type]


def _is_header(row: Row) -> bool:
    return all(columns_headed(row, _HEADERS[name]) for name in ("Points", "Key"))


def entries_in(path: Path) -> Iterator[Entry]:
    """The rows that a marker has filled in, in whatever order the rows and columns now stand."""
    with reading(path):
        if not (tables := read_tables(path, _is_header)[0]):
            message = Text(
                "It has no columns headed Points and Key. Is it one that sheets made?",
                "Points 열과 Key 열이 없습니다. sheets 명령으로 만든 파일인지 확인하세요.",
            )
            raise Unreadable(message)
    for table in tables:
        places = [columns_headed(table.header, each) for each in _HEADERS.values()]
        for line, row in table.rows:
            entry = Entry(
                f"{path}, {table.place(line)()}", *(row[at[0]] if at else "" for at in places)
            )
            if entry.points or entry.comment:
                yield entry._replace(marker=entry.marker or path.stem)


_NOT_OURS = Text("Its Key is not one of this class's.", "Key가 이 반의 것이 아닙니다.")
_CHANGED = Text(
    "The answer has changed since, or no longer counts.",
    "그 뒤에 답안이 바뀌었거나, 성적에 반영하지 않는 답안입니다.",
)
_RESCALED = Text(
    "It was marked out of {then}, and the question is now out of {now}. Mark it at the desk, or make new sheets.",
    "{then}점 만점으로 매긴 점수인데 지금은 {now}점 만점입니다. 채점 데스크에서 매기거나 파일을 새로 만드세요.",
)
_SHUFFLED = Text(
    "Its Answer is not that of its Key. Was one column sorted on its own?",
    "Answer와 Key가 서로 맞지 않습니다. 열 하나만 정렬하지 않았는지 확인하세요.",
)
_OLDER = Text(
    "This marker has corrected it since: {mark}. Is it an older copy of the file?",
    "이 채점자가 그 뒤에 고친 점수가 있습니다: {mark}. 예전 파일이 아닌지 확인하세요.",
)
_DISAGREE = Text(
    "The markers disagree: {marks}. Settle it at the desk.",
    "채점자끼리 다르게 매겼습니다: {marks}. 채점 데스크에서 정하세요.",
)


def _spelt(who: str, mark: Mark) -> str:
    points = f"{mark.points:g}" if isinstance(mark.points, float) else mark.points
    comment = f" ({mark.comment})" if mark.comment else ""
    return f"{who} {'–' if points is None else points}{comment}"


@dataclass
class MarkImport:
    """Takes the marks from markers' sheets, and counts what became of them."""

    classroom: Classroom
    taken: int = 0
    known: int = 0
    problems: list[str] = field(default_factory=list)

    def ours(self, entries: Sequence[Entry]) -> dict[str, dict[str, list[Entry]]]:
        """Groups this class's entries by lesson and then by key, and notes the others as problems."""
        found: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for each in entries:
            is_ours = (
                each.key.endswith(f"/{_class_mark(self.classroom)}") and each.key.count("/") == 3
            )
            if is_ours and each.lesson in self.classroom.lessons():
                found[each.lesson][each.key].append(each)
            else:
                self.problems.append(f"{each.place}: {_NOT_OURS()}")
        return found

    def take(self, state: LessonState, by_key: dict[str, list[Entry]]) -> None:
        answers: dict[tuple[str, ...], list[Answer]] = defaultdict(list)
        for question in state.assignment.written.values():
            for group in answers_to(question.name, state):
                answers[question.name, group[0].digest] += group
        with database.transaction(self.classroom.record.db):
            for key, entries in by_key.items():
                try:
                    _, name, answer, _ = key.split("/")
                    answer, _, most = answer.partition("@")
                    if most and most != (now := f"{state.assignment.points.get(name, 0):g}"):
                        raise CourseError(_RESCALED(then=most, now=now))
                    self._take(state, answers[name, answer], entries)
                except CourseError as problem:
                    self.problems.append(f"{entries[0].place}: {problem}")

    def _take(self, state: LessonState, answers: list[Answer], entries: list[Entry]) -> None:
        if not answers:
            raise CourseError(_CHANGED())
        start = squeezed(_text_of(self.classroom, answers[0]).partition("[")[0])[:20]
        if any(each.answer and start not in squeezed(each.answer) for each in entries):
            raise CourseError(_SHUFFLED())
        if len({each.mark.points for each in entries} - {None}) > 1:
            raise CourseError(_DISAGREE(marks=", ".join(_spelt(e.marker, e.mark) for e in entries)))
        entry = max(entries, key=lambda each: bool(each.points))
        comments = dict.fromkeys(each.comment for each in entries if each.comment)
        mark = entry.mark._replace(comment="\n\n".join(comments) or None)
        if mark.points is not None:
            check_points(mark.points, state.assignment.points[answers[0].question])
        rivals, changing = [], []
        for each in answers:
            said, old = each.decisions(state), each.mark
            new = Mark(
                old.points if mark.points is None else mark.points,
                None,
                mark.comment or old.comment,
            )
            if (old.points, old.comment) == (new.points, new.comment):
                continue
            # A marker may correct their own mark, but an older copy of their sheet undoes nothing.
            is_new = all(
                (d.fields.get("points"), d.fields.get("comment")) != (new.points, new.comment)
                for d in said
            )
            fills_a_gap = old.points in (None, new.points) and old.comment in (None, new.comment)
            if fills_a_gap or (said[-1].who == entry.marker and is_new):
                changing.append((each, new))
            elif said[-1].who == entry.marker:
                raise CourseError(_OLDER(mark=_spelt(entry.marker, old)))
            else:
                rivals.append(_spelt(said[-1].who, old))
        for each, new in changing:
            give_mark(self.classroom.record, state, [each], new, entry.marker)
        self.taken += bool(changing)
        self.known += not (changing or rivals)
        if rivals:
            raise CourseError(_DISAGREE(marks=f"{_spelt(entry.marker, mark)}, {rivals[0]}"))
