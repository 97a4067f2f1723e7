"""What each lesson is out of in an LMS, as its gradebook or its worksheet states it."""

from collections.abc import Collection
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.grades.facts import ClassFacts
from autograder.grades.lesson_state import LessonState
from autograder.intake.roster import Roster
from autograder.intake.tables import GRADEBOOK_COLUMNS, read_tables, reading
from autograder.lms.grades import Column
from autograder.lms.system import Lms
from autograder.lms.systems import SYSTEMS
from autograder.lms.titles import titles_of
from autograder.record.from_lms import Maximum
from mytorch.language import Text

_UNKNOWN = Text(
    "What {lesson} is out of in {system} is not known.{found} {how} Or give the maximum with --out-of.",
    "{lesson} 과제의 {system} 만점을 알 수 없습니다.{found} {how} 또는 --out-of로 만점을 지정하세요.",
)
_FOUND = Text(
    " These do not settle it: {titles}.", " 다음 과제만으로는 만점을 정할 수 없습니다: {titles}."
)
_USED = Text("{lesson} is out of {most:g} ({source}).", "{lesson}: {most:g}점 만점 ({source})")


def read_maxima(path: Path, roster: Roster, encoding: str | None = None) -> list[Maximum]:
    """The maxima in the file that a roster came from, if it is an LMS's gradebook."""
    header = roster.headers.get("id")
    with reading(path):
        tables, _ = read_tables(path, lambda row: header in row, encoding, GRADEBOOK_COLUMNS)
    return [
        Maximum(lms.name, points, title)
        for table in tables
        for lms in SYSTEMS.values()
        for title, points in lms.maxima(table).items()
    ]


def replacing(maxima: list[Maximum], facts: ClassFacts) -> list[Maximum]:
    """The decisions that put a gradebook's maxima in place of those from an earlier one."""
    systems, present = {each.system for each in maxima}, {each.matter for each in maxima}
    gone = [
        Maximum(system, 0, title, is_gone=True)
        for system, title in facts.standing(Maximum)
        if system in systems and (system, title) not in present
    ]
    return [*gone, *maxima]


def _fitting(lms: Lms, state: LessonState, lessons: Collection[str]) -> tuple[list[Maximum], bool]:
    """The maxima that may be a lesson's, and whether their titles name it."""
    if own := state.facts.standing(Maximum).get((lms.name, "")):
        return [own], False
    stated = [each for each in state.of_class.standing(Maximum).values() if each.system == lms.name]
    found = titles_of(state.lesson, [lms.bare_title(each.title) for each in stated], lessons)
    return [stated[at] for at in found.places], found.are_named


def fitted(
    column: Column, lms: Lms, state: LessonState, lessons: Collection[str], out_of: float | None
) -> tuple[Column, str]:
    """A lesson's column with its maximum and its title in an LMS, and a line that says which."""
    maxima, are_named = _fitting(lms, state, lessons)
    stated = {each.points for each in maxima}
    most = out_of or (stated.pop() if len(stated) == 1 else 0)
    if most <= 0:
        titles = ", ".join(f"{each.title!r} ({each.points:g})" for each in maxima)
        raise CourseError(
            _UNKNOWN(
                lesson=state.lesson,
                system=lms.name.capitalize(),
                found=_FOUND(titles=titles) if maxima else "",
                how=lms.how_to_state_maximum(),
            )
        )
    column = column.scaled(most)
    if are_named and len(maxima) == 1:
        column.lms_title = maxima[0].title
    titles = ", ".join(repr(each.title) for each in maxima if each.title)
    source = f"{lms.name.capitalize()}: {titles or Text('the worksheet', '워크시트')()}"
    if out_of:
        source = f"--out-of, {column.lms_title!r}" if column.lms_title else "--out-of"
    return column, _USED(lesson=state.lesson, most=most, source=source)
