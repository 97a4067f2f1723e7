"""Finds the assignment that a lesson is in Moodle, and refuses what cannot be done safely with it."""

import html
from collections.abc import Collection
from dataclasses import dataclass

from autograder.base.errors import CourseError
from autograder.lms.moodle_service.client import Client, Json, id_in, site_of
from autograder.lms.titles import titles_of
from autograder.record.from_lms import Connection
from mytorch.language import Text

_PAGE = "mod/assign/view.php"
_WHICH = Text(
    "It is not clear which assignment of {course} is {lesson}. Name it with --assignment URL:",
    "{course} 강좌에서 {lesson} 수업에 해당하는 과제를 정할 수 없습니다. --assignment URL로 지정하세요.",
)
_NONE = Text(
    "{course} has no assignment that you can see.", "{course} 강좌에 볼 수 있는 과제가 없습니다."
)
_BLIND = Text(
    "{title!r} has anonymous submissions (blind marking), and grading it here would show you the names. "
    "Reveal the identities in Moodle first.",
    "익명 제출(blind marking) 과제는 여기서 채점하면 이름이 드러납니다: {title!r}. "
    "Moodle에서 학생 정보를 먼저 공개하세요.",
)


@dataclass(frozen=True)
class MoodleAssignment:
    site: str
    settings: Json
    is_named: bool
    """False if only a number in its title speaks for it."""

    @property
    def id(self) -> int:
        return int(self.settings["id"])

    @property
    def title(self) -> str:
        return html.unescape(self.settings["name"])

    @property
    def address(self) -> str:
        return f"{self.site}/{_PAGE}?id={self.settings['cmid']}"

    @property
    def is_for_groups(self) -> bool:
        return bool(self.settings["teamsubmission"])

    @property
    def has_workflow(self) -> bool:
        return bool(self.settings["markingworkflow"])

    def takes_feedback(self, kind: str) -> bool:
        wanted = {"subtype": "assignfeedback", "plugin": kind, "name": "enabled", "value": "1"}
        return any(wanted.items() <= each.items() for each in self.settings["configs"])


def find_assignment(
    client: Client, course: Connection, lesson: str, lessons: Collection[str], address: str | None
) -> MoodleAssignment:
    """The assignment at an address or, with none, the one whose title fits the lesson."""
    answer = client.call("mod_assign_get_assignments", courseids=[course.course])
    every = [
        MoodleAssignment(client.site, each, True)
        for found in answer["courses"]
        for each in found["assignments"]
    ]
    if not every:
        raise CourseError(_NONE(course=course.title))
    if address:
        module = id_in(address, _PAGE) if site_of(address) == client.site else None
        fitting = [each for each in every if each.settings["cmid"] == module]
    else:
        places, is_named = titles_of(lesson, [each.title for each in every], lessons)
        fitting = [MoodleAssignment(client.site, every[at].settings, is_named) for at in places]
    if len(fitting) != 1:
        raise which_assignment(course, lesson, fitting or every)
    if fitting[0].settings["blindmarking"] and not fitting[0].settings["revealidentities"]:
        raise CourseError(_BLIND(title=fitting[0].title))
    return fitting[0]


def which_assignment(
    course: Connection, lesson: str, choices: list[MoodleAssignment]
) -> CourseError:
    listed = "\n".join(f"  {each.address}  {each.title}" for each in choices)
    return CourseError(f"{_WHICH(course=course.title, lesson=lesson)}\n{listed}")
