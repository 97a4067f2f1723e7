"""The first page of a student's folder: the lessons, how far each has come, and two calls to run there."""

from pathlib import Path
from urllib.parse import quote

from autograder.assignment import Assignment
from autograder.base.files import keep_written
from autograder.base.installation import ROOT
from autograder.base.notebooks import KERNEL
from autograder.course.catalog import Course
from autograder.course.student import answers, workspace
from autograder.course.student.workspace import INDEX, SHEET, as_bytes, last_worked, notebook_of
from mytorch.language import Text, speaking

_WELCOME = Text(
    "# How tensors really work\n\nClick a lesson to open it, and take them in order. [한국어](../ko/index.ipynb)",
    "# 텐서는 실제로 어떻게 동작할까\n\n수업을 클릭하면 열립니다. 순서대로 진행하세요. [English](../en/index.ipynb)",
)
CORE_PATH = Text(
    "Short of time? The core path is 01, 02, 03, 07, 08, 09 up to its stopping place, and 11.",
    "시간이 부족하다면 핵심 경로인 01, 02, 03, 07, 08, 09(멈춰도 되는 곳까지), 11번을 먼저 보세요.",
)
_HEADINGS = Text("| Lesson | Checks passed | |", "| 수업 | 통과한 검사 | |")
_ABOUT_THE_CELL = Text(
    "Run the cell below to see your progress as last saved. It also brings your answers from the other language "
    'into lessons that you have not begun in this one. For one that you have begun, run `bring("06")`; '
    "the notebook that it replaces is kept in `earlier/`.",
    "아래 셀을 실행하면 마지막으로 저장한 때의 진행 상황이 나옵니다. 다른 언어로 쓴 답이 있으면, "
    "이 언어로 아직 시작하지 않은 "
    '수업에 옮겨 줍니다. 이미 시작한 수업에 옮기려면 `bring("06")`을 실행하세요. '
    "원래 노트북은 `earlier/`에 보관됩니다.",
)
_CALL = "from autograder.student.index import bring, overview\n\noverview()"
_CHOICE = (
    "# mytorch-course\n\n[Lessons in English](en/index.ipynb)\n\n[한국어 수업](ko/index.ipynb)"
)


def _row(folder: Path, assignment: Assignment, language: str) -> str:
    lesson, blank = assignment.lesson, assignment.blank[language]
    work = last_worked([folder], assignment)
    path = work.path if work else notebook_of(folder, lesson)
    notebook = answers.read_notebook(path) or blank
    offers = sorted(path.parent.glob(f"{lesson}-new*.ipynb"))
    offers = [p for p in offers if answers.is_untouched(answers.read_notebook(p) or blank)]
    note = ""
    if offers and not answers.is_same_edition(notebook, blank):
        words = Text("Newer text, with your answers", "내 답을 옮겨 둔 새 판")()
        note = f"[{words}]({quote(lesson)}/{quote(offers[0].name)})"
    elif not work and answers.has_answers(notebook, blank):
        note = Text("with your answers from Korean", "영어로 쓴 답을 옮겨 둠")()
    done, total = answers.passed_checks(notebook, assignment), len(assignment.exercises)
    progress = f"{'■' * done}{'□' * (total - done)} {done}/{total}" if work or done else "–"
    title = assignment.title.in_language(language).replace("|", "&#124;")
    return f"| [{title}]({quote(lesson)}/{quote(path.name)}) | {progress} | {note} |"


def _table(folder: Path, language: str, course: Course) -> str:
    with speaking(language):
        rows = [_row(folder, course.assignment(lesson), language) for lesson in course.names()]
        return "\n".join([_HEADINGS(), "|:--|:--|:--|", *rows])


def _write_page(path: Path, text: str, *more: answers.Cell) -> None:
    """Writes a notebook that shows this text. It keeps any cells that the student added."""
    before = answers.read_notebook(path)
    if not before and path.exists():
        return
    locked = {"editable": False, "deletable": False}
    page = {"cell_type": "markdown", "id": "course-page", "metadata": locked, "source": text}
    cells = [page, *more]
    ours = [cell["id"] for cell in cells]
    if before:
        cells += [cell for cell in before["cells"] if cell.get("id") not in ours]
    notebook = {"metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}
    keep_written(path, as_bytes({"cells": cells} | notebook))


def write_pages(folder: Path, language: str, course: Course) -> None:
    sheet = (ROOT / "course" / f"view-or-copy.{language}.md").read_text(encoding="utf-8")
    parts = [
        _WELCOME.in_language(language),
        CORE_PATH.in_language(language),
        _table(folder, language, course),
        f"[{sheet.splitlines()[0].removeprefix('# ')}]({SHEET})",
        _ABOUT_THE_CELL.in_language(language),
    ]
    call = {"cell_type": "code", "id": "course-overview", "metadata": {}, "source": _CALL}
    _write_page(folder / SHEET, sheet)
    _write_page(folder / INDEX, "\n\n".join(parts), call | {"outputs": [], "execution_count": None})


def write_choice(root: Path) -> None:
    _write_page(root / INDEX, _CHOICE)


class _Markdown(str):
    def _repr_markdown_(self) -> str:
        return str(self)


def overview() -> str:
    """Updates the lessons, and shows their table. The index's kernel runs in its language's folder."""
    folder, course = Path.cwd(), Course.from_environment()
    workspace.update_lessons(folder, folder.name, course)
    return _Markdown(_table(folder, folder.name, course))


def bring(lesson: str | int) -> str:
    """Replace a lesson's answers with those that you gave in the other language."""
    folder = Path.cwd()
    if workspace.bring(folder, Course.from_environment().assignment(str(lesson))):
        return overview()
    nothing = Text("You have no answers to it in Korean.", "영어로 쓴 답이 없는 수업입니다.")
    return _Markdown(nothing.in_language(folder.name))
