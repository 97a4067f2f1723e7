"""Finds the edition of a lesson that an older class was graded by, since it kept none.

The lesson as it is now will do if it has the same points, and gives the same scores. Otherwise the class
keeps its scores, and grades no more until that lesson is found.
"""

import contextlib
import copy
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from autograder.assignment import Assignment
from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.installation import command_line, program
from autograder.base.notebooks import CODE_STUB, TEXT_STUB
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import Grader, RunOptions
from autograder.classroom.verdicts import as_stored, result_of
from autograder.course.catalog import Course
from autograder.course.distribution.editions import notebook_name, pack
from autograder.course.distribution.rehearsing import require_sound
from autograder.course.materials import public_files
from autograder.course.public_notebook import as_file, public_notebook
from autograder.intake.reading import Unreadable, read_document
from autograder.intake.submission import read_submission
from autograder.record.decisions import Edition
from autograder.record.results import FileResult
from autograder.record.settings import lessons_are_gone
from autograder.record.store import WHOLE_CLASS
from autograder.runner.ways import NoConfinement
from mytorch.language import LANGUAGES, Text

Stored = Mapping[str, FileResult]
"""The results that the older class holds, by each file's digest."""

OLD_PROGRAM = "0.1.0"
_ON_TRIAL = -1  # the round of explanations that may turn out to be another lesson's
_BY_CHANCE = ("timeout", "memory", "crash")
_WAS_HELD_BACK = re.compile(
    r"(?i)\.(py|pyc|md|ipynb|html?|docx?|hwpx?|bak|orig|old|tmp|swp)\b|[~#]$"
)
_NOT_FOUND = Text(
    "{lesson}: The lesson that gave this class its scores is gone, or has changed. The scores are kept, and nothing "
    "more is graded until you name a folder that has the lesson as it was: {init}\n"
    "To see what grading everyone by the lesson as it is now would change: {regrade}",
    "{lesson}: 이 반을 채점할 때 쓴 수업이 없어졌거나 바뀌었습니다. 점수는 그대로 두었고, 당시의 수업이 든 폴더를 "
    "지정하기 전에는 더 채점하지 않습니다: {init}\n"
    "현재 수업 파일로 모두 다시 채점하면 무엇이 달라지는지 보려면: {regrade}",
)


def not_found(classroom: Classroom, lesson: str) -> str:
    folder = command_line([classroom.root])
    regrade = f"{program()} regrade {command_line([lesson])} --class {folder}"
    return _NOT_FOUND(
        lesson=lesson, init=f"{program()} init {folder} --course DIR", regrade=regrade
    )


def without_checks(classroom: Classroom, lesson: str, is_own: bool) -> Edition | None:
    """An edition with the points and rubrics of the notebook that the class gave to nbgrader."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, CourseError):
        solved = (classroom.root / "source" / lesson / f"{lesson}.ipynb").read_bytes()
        blank = copy.deepcopy(json.loads(solved))
        blank["cells"] = [cell for cell in blank["cells"] if not cell["id"].startswith("starter-")]
        for cell in blank["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] = CODE_STUB if cell["cell_type"] == "code" else TEXT_STUB
        files = {
            notebook_name("assignments", each, lesson): as_file(public_notebook(blank))
            for each in LANGUAGES
        }
        files |= {
            notebook_name("solutions", "en", lesson): solved,
            f"course/{lesson}/checks.py": b"",
        }
        edition = replace(classroom.catalog.draft(lesson, files), is_own=is_own, has_checks=False)
        classroom.catalog.assignment_of(edition)
        return edition
    return None


def _points(assignment: Assignment, is_own: bool) -> object:
    if not is_own:  # ours keep their points, and may gain rubrics and stars
        return assignment.points
    items = {
        name: [item.points for item in each.items] for name, each in assignment.rubrics.items()
    }
    return assignment.points, assignment.starred, items


def _fits(assignment: Assignment, result: FileResult) -> bool:
    """Whether a stored result is for these questions, with these points."""
    if result.problem:
        return True
    earned = (
        result.lost[n].score if n in result.lost else q.points
        for n, q in assignment.exercises.items()
    )
    is_for_these = not result.answers or result.answers.keys() == assignment.points.keys()
    return is_for_these and abs(sum(earned) - result.score) < 1e-4


def _contradicts(stored: FileResult, found: FileResult) -> bool:
    """Whether an answer is judged differently, other than by chance or where it could not be tried."""
    if stored.problem or found.problem:
        return False
    unsure = {*stored.untried, *stored.refused, *found.untried, *found.refused}
    unsure |= {
        n for each in (stored, found) for n, loss in each.lost.items() if loss.failure in _BY_CHANCE
    }
    then, now = stored.scores(), found.scores()
    return any(then.get(name) != now.get(name) for name in {*stored.lost, *found.lost} - unsure)


def _as_it_is_now(classroom: Classroom, course: Course, lesson: str, library: str) -> Edition:
    """A draft in which answers have the files at hand that they had before."""
    release, folder = classroom.facts.released.get(lesson), course.checks_path(lesson).parent
    at_hand = [
        n
        for n in public_files(folder)
        if (n in release.files if release else not _WAS_HELD_BACK.search(n))
    ]
    return replace(classroom.catalog.draft(lesson, pack(course, lesson, at_hand)), library=library)


def _agreeing(
    classroom: Classroom, course: Course, known: Edition, stored: Stored, how: RunOptions
) -> tuple[Edition, Stored] | None:
    """The lesson as it is now and its results, if it agrees with what is `known` and `stored`."""
    lesson, catalog = known.name, classroom.catalog
    if lesson not in course.names() or (known.is_own and not course.is_own(lesson)):
        return None
    try:
        edition = _as_it_is_now(classroom, course, lesson, known.library)
        assignment = catalog.assignment_of(edition)
        if known.digest and _points(catalog.assignment_of(known), known.is_own) != _points(
            assignment, known.is_own
        ):
            return None
        if not all(_fits(assignment, each) for each in stored.values()):
            return None
        if edition.is_own:
            require_sound(classroom, course, edition, is_draft=False)
        state = classroom.state_under(edition).without_results()
        files = [file for file in state.files.values() if file.digest in stored]
        with contextlib.closing(
            Grader(classroom, replace(edition, round=_ON_TRIAL), how)
        ) as grader:
            found = grader.try_out(state, files).results if files else {}
    except NoConfinement:
        raise
    except CourseError:
        return None
    # Ours keep their right answers, so there a difference comes of the program, and is for `regrade`.
    if edition.is_own and any(_contradicts(stored[key], each) for key, each in found.items()):
        return None
    return edition, found


def _with_answers(
    classroom: Classroom, edition: Edition, stored: Stored
) -> Iterator[tuple[str, FileResult]]:
    """Adds the digests that marks attach to, which format 1 did not have."""
    assignment = classroom.catalog.assignment_of(edition)
    files = {file.digest: file for file in classroom.record.files(edition.name)}
    for key, result in stored.items():
        if not (result.answers or result.problem):
            try:
                handin = read_submission(
                    read_document(classroom.content_of(files[key]) or b""), assignment
                )
                read = result_of(files[key], assignment, handin, as_stored(result, assignment, {}))
                result = replace(result, answers=read.answers, attempted=read.attempted)
            except Unreadable:
                result = replace(result, answers=dict.fromkeys(assignment.points, key[:16]))
        yield key, result


def settle(
    classroom: Classroom, course: Course, known: Edition, stored: Stored, how: RunOptions
) -> Edition:
    """Gives a lesson its edition and its verdicts, with every stored score kept.

    `known` has no checks, and no digest either if the class has nothing left of the lesson.
    """
    stored = {key: each for key, each in stored.items() if not each.is_passing_trouble}
    edition, found = _agreeing(classroom, course, known, stored, how) or (known, {})
    if not edition.digest:
        raise lessons_are_gone(classroom.root, known.name)
    if edition == classroom.facts.editions.get(known.name):
        return edition
    # Where the scores are the same, the new result also says which answers could not be tried.
    same = {
        key: each
        for key, each in found.items()
        if (each.scores(), bool(each.problem)) == (stored[key].scores(), bool(stored[key].problem))
        if not each.is_passing_trouble
    }
    kept = dict(
        _with_answers(classroom, edition, {k: v for k, v in stored.items() if k not in same})
    )
    classroom.explained.move(replace(edition, round=_ON_TRIAL), edition, same)
    with database.transaction(classroom.record.db):
        classroom.verdicts.add(edition, kept | same)
        classroom.adopt(edition)
        release = classroom.facts.released.get(edition.name)
        if release and edition.has_checks and not release.edition:
            classroom.decide(WHOLE_CLASS, replace(release, edition=edition.digest, who=""))
    return edition


def look_again(classroom: Classroom, course: Course, lesson: str, how: RunOptions) -> bool:
    """Tries the lesson as it is now for an edition that lacks its checks. Returns whether it has them."""
    known = classroom.facts.editions.get(lesson)
    return (
        not known
        or known.has_checks
        or settle(classroom, course, known, classroom.verdicts.of(known), how).has_checks
    )
