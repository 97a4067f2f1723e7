"""The first page of a student's folder: the lessons, how far each has come, and the calls to run there."""

import re
from pathlib import Path
from urllib.parse import quote

from autograder.assignment import Assignment
from autograder.base.files import keep_written
from autograder.base.installation import ROOT
from autograder.base.notebooks import KERNEL, key_of, shows_a_pass
from autograder.course.catalog import Course
from autograder.course.student import workspace
from autograder.course.student.lesson_folder import LessonFolder, as_bytes, read_saved
from autograder.course.student.merging import Work
from autograder.course.student.versions import Cell
from autograder.course.student.workspace import INDEX, SHEET, lesson_folder
from mytorch.language import LANGUAGES, Text, speaking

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
    "Your answers are the same in both languages. Run the cell below to see your progress as last saved.",
    "답은 두 언어의 노트북에 똑같이 들어갑니다. 아래 셀을 실행하면 마지막으로 저장한 때의 진행 상황이 나옵니다.",
)
_DAMAGED = Text(
    "**The notebook is damaged.** Open it, and it is made again with the answers that can be found.",
    "**노트북이 손상되었습니다.** 수업을 열면 찾을 수 있는 답을 넣어 다시 만듭니다.",
)
CONFLICTS = Text(
    "You have two different answers to {names}. Open the lesson to choose.",
    "서로 다른 답이 두 개 있습니다: {names}. 수업을 열어서 고르세요.",
)
_COPY = Text(
    "A copy has other answers, which do not count until you open it and take them in: {link}",
    "복사본에 다른 답이 있습니다. 복사본을 열어 수업으로 가져와야 반영됩니다: {link}",
)
_NO_FILES = Text(
    "Python cannot see your files, since this site is not served over https. Its front page shows your progress.",
    "https로 접속한 사이트가 아니어서 파이썬이 파일을 읽을 수 없습니다. 진행 상황은 사이트 첫 화면에서 보세요.",
)
_CALL = "from autograder.student.index import overview\n\noverview()"
_CHOICE = (
    "# mytorch-course\n\n[Lessons in English](en/index.ipynb)\n\n[한국어 수업](ko/index.ipynb)"
)


def _link(text: str, lesson: str, path: Path) -> str:
    plain = re.sub(r"[][|<>*`&\\]", lambda sign: f"&#{ord(sign[0])};", text)
    return f"[{plain}]({quote(lesson)}/{quote(path.name)})"


def _progress(folder: LessonFolder, assignment: Assignment, work: Work) -> str:
    """The checks that showed a pass when the lesson was last saved, in whichever language shows more."""
    saved = filter(None, (read_saved(folder.path(each)) for each in LANGUAGES))
    tests = [[c for c in s.notebook["cells"] if key_of(c) in assignment.tested_by] for s in saved]

    def count(marks: str) -> int:
        return max(
            (len({key_of(c) for c in each if shows_a_pass(c, marks)}) for each in tests), default=0
        )

    done, ready, total = count("✓◇"), count("◇"), len(assignment.exercises)
    if not (done or work.last_typed):
        return "–"
    if ready and ready == done:  # an exam's checks do not say what is right
        words = Text("{n} ready, of {total}", "{total}문제 중 {n}문제 제출 준비됨")(
            n=ready, total=total
        )
        return f"{'◇' * ready}{'□' * (total - ready)} {words}"
    return f"{'■' * done}{'□' * (total - done)} {done}/{total}"


def _row(folder: LessonFolder, assignment: Assignment, language: str) -> str:
    notes = [_DAMAGED()] if folder.is_damaged(language) else []
    work = folder.work()
    if conflicts := work.conflicts:
        notes.append(CONFLICTS(names=", ".join(f"`{key}`" for key in conflicts)))
    for path in folder.copies_with_other_work(language):
        notes.append(_COPY(link=_link(path.name, folder.lesson, path)))
    link = _link(assignment.title.in_language(language), folder.lesson, folder.path(language))
    return f"| {link} | {_progress(folder, assignment, work)} | {' '.join(notes)} |"


def _table(root: Path, language: str, course: Course) -> str:
    with speaking(language):
        rows = [
            _row(lesson_folder(root, course, lesson), course.assignment(lesson), language)
            for lesson in course.names()
        ]
        return "\n".join([_HEADINGS(), "|:--|:--|:--|", *rows])


def _write_page(path: Path, text: str, *more: Cell) -> None:
    """Writes a notebook that shows this text. It keeps any cells that the student added."""
    before = read_saved(path)
    if not before and path.exists():
        return
    locked = {"editable": False, "deletable": False}
    page = {"cell_type": "markdown", "id": "course-page", "metadata": locked, "source": text}
    cells = [page, *more]
    ours = [cell["id"] for cell in cells]
    if before:
        cells += [cell for cell in before.notebook["cells"] if cell.get("id") not in ours]
    notebook = {"metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}
    keep_written(path, as_bytes({"cells": cells} | notebook))


def _write_pages(root: Path, language: str, course: Course) -> None:
    folder = root / language
    sheet = (ROOT / "course" / f"view-or-copy.{language}.md").read_text(encoding="utf-8")
    parts = [
        _WELCOME.in_language(language),
        CORE_PATH.in_language(language),
        _table(root, language, course),
        f"[{sheet.splitlines()[0].removeprefix('# ')}]({SHEET})",
        _ABOUT_THE_CELL.in_language(language),
    ]
    call = {"cell_type": "code", "id": "course-overview", "metadata": {}, "source": _CALL}
    _write_page(folder / SHEET, sheet)
    _write_page(folder / INDEX, "\n\n".join(parts), call | {"outputs": [], "execution_count": None})


def fill(root: Path, course: Course) -> None:
    """Makes or updates a student's folder: the lessons, and an index in each language."""
    workspace.update_lessons(root, course)
    for language in LANGUAGES:
        _write_pages(root, language, course)
    _write_page(root / INDEX, _CHOICE)


class _Markdown(str):
    def _repr_markdown_(self) -> str:
        return str(self)


def overview() -> str:
    """Merges your work into both languages' notebooks, and shows how far each lesson has come."""
    # The index's kernel runs in its language's folder, unless the site could not mount any.
    folder, course = Path.cwd(), Course.from_environment()
    if folder.name not in LANGUAGES:
        return _Markdown("\n\n".join(map(_NO_FILES.in_language, LANGUAGES)))
    for lesson in course.names():
        lesson_folder(folder.parent, course, lesson).merge()
    return _Markdown(_table(folder.parent, folder.name, course))


def bring(lesson: str | int) -> str:
    """Brings a lesson's answers over from the other language, as `overview` does for every lesson."""
    Course.from_environment().find(str(lesson))
    return overview()
