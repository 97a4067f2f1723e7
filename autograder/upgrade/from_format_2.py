"""Turns a class folder of format 2 into format 3: each lesson gets an edition, and verdicts become facts.

The record changes in one transaction, and until then only files are added. So after a kill this starts again.
"""

import contextlib
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from autograder.base import database
from autograder.base.console import tell
from autograder.bridge.shown import shown_in
from autograder.bridge.tables import GRADEBOOK
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import RunOptions
from autograder.course.catalog import Course
from autograder.record.decisions import Edition, LessonTakenUp, LibraryChoice
from autograder.record.explanations import Explained
from autograder.record.results import FileResult, Loss
from autograder.record.settings import BACKUPS, FORMAT_VERSION, SETTINGS
from autograder.record.store import RECORD, VERDICTS_SCHEMA
from autograder.upgrade.backup import back_up
from autograder.upgrade.editions import OLD_PROGRAM, settle, without_checks
from mytorch.language import Text

_VERDICTS = "results/verdicts.db"
_BY_POSITION = (
    "score", "lost", "written", "answers", "attempted", "language", "notes", "problem",
    "is_passing_trouble", "refused", "untried",
)  # fmt: skip
_STARTING = Text(
    "Upgrading the class folder to format 3, which keeps its own copy of each lesson. "
    "Every hand-in is run once more, to see that the lessons still give the stored scores.",
    "반 폴더를 형식 3으로 업그레이드합니다. 이제 수업의 사본을 반 폴더에 보관합니다. "
    "저장된 점수가 그대로 나오는지 확인하기 위해 모든 제출물을 한 번 더 실행합니다.",
)
_DONE = Text(
    "Every score and mark is kept. The class as it was: {path}",
    "점수와 채점 내용은 모두 그대로입니다. 업그레이드 전의 반 폴더: {path}",
)


def _result(text: str) -> FileResult:
    fields = dict(zip(_BY_POSITION, json.loads(text), strict=True))
    fields["lost"] = {name: Loss(*each)._asdict() for name, each in fields["lost"].items()}
    return FileResult.unpacked(json.dumps(fields), OLD_PROGRAM)


def _stored(classroom: Classroom, lesson: str) -> Iterator[tuple[str, FileResult, Explained]]:
    """The verdicts that counted when the class was last used. Those of earlier checks did not."""
    if not database.is_whole(path := classroom.root / _VERDICTS, "explanations"):
        return
    views = (
        each.view for each in shown_in(classroom.record, lesson).values() if each.file and each.view
    )
    used = Counter(view.partition(" ")[0] for view in views)
    query = "select digest, checks, result, packed from verdicts join explanations using (id) where lesson = ?"
    with contextlib.closing(database.connect(path)) as db:
        rows = db.execute(query, [lesson]).fetchall()
    # A run that was cut off, or was for one student, leaves the verdicts of two versions of the checks.
    counts = Counter(checks for _, checks, *_ in rows)
    current = max(counts, key=lambda checks: (used[checks], counts[checks]), default=None)
    for key, checks, result, packed in rows:
        if checks == current:
            yield key, _result(result), json.loads(zlib.decompress(packed))


def _take_lesson(
    classroom: Classroom, course: Course, lesson: LessonTakenUp, how: RunOptions
) -> None:
    name, choice = lesson.name, classroom.facts.standing(LibraryChoice).get(lesson.name)
    known = without_checks(classroom, name, lesson.own) or Edition(
        name, "", lesson.own, has_checks=False
    )
    stored = list(_stored(classroom, name))
    classroom.explained.save(known, {key: explained for key, _, explained in stored if explained})
    known = replace(known, library=choice.library if choice else "")
    settle(classroom, course, known, {key: result for key, result, _ in stored}, how)


def upgrade(classroom: Classroom, course: Course, how: RunOptions) -> None:
    root, record = classroom.root, classroom.record
    backup = back_up(
        root, 2, (root / each for each in (SETTINGS, RECORD, GRADEBOOK, _VERDICTS, "source"))
    )
    if not record.has_table("verdicts"):
        tell(_STARTING())
        with database.transaction(record.db):
            for statement in VERDICTS_SCHEMA:
                record.db.execute(statement)
            for lesson in classroom.facts.standing(LessonTakenUp).values():
                _take_lesson(classroom, course, lesson, how)
    database.copy(root / RECORD, root / BACKUPS / RECORD)
    classroom.settings.format = FORMAT_VERSION
    classroom.save()
    (root / _VERDICTS).unlink(missing_ok=True)
    tell(_DONE(path=root / backup))
