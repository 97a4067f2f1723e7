"""Questions that never run out, on the ideas of lessons 02 to 16."""

from collections.abc import Iterable

from autograder.base.errors import CourseError
from autograder.course.catalog import Course
from autograder.course.questions import computing, layouts, networks, sharing
from autograder.course.questions.multiple_choice import Kind
from mytorch.language import Text

KINDS = sorted(
    (*layouts.KINDS, *sharing.KINDS, *computing.KINDS, *networks.KINDS),
    key=lambda kind: kind.lesson,
)


def kinds_in(lesson: str) -> list[Kind]:
    """The kinds for a lesson's full name. An instructor's lesson has none, whatever its number."""
    return [kind for kind in KINDS if lesson[:2] == kind.lesson and lesson in Course().names()]


def kinds_for(lessons: Iterable[str | int]) -> list[Kind]:
    """The kinds for lessons as a user names them. It refuses a lesson that has none."""
    kinds = []
    for lesson in (Course().find(str(each)) for each in lessons):
        if not kinds_in(lesson):
            message = Text(
                "There are questions on lessons 02 to 16, and none on {lesson}.",
                "문제는 02번부터 16번 수업까지만 있습니다. 문제가 없는 수업: {lesson}",
            )
            raise CourseError(message(lesson=lesson))
        kinds += kinds_in(lesson)
    return [kind for kind in KINDS if kind in kinds]
