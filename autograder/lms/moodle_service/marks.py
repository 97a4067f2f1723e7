"""What Moodle holds as each student's grade and feedback."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from autograder.base.errors import CourseError
from autograder.lms.moodle_service.assignments import MoodleAssignment
from autograder.lms.moodle_service.client import Client, Json
from mytorch.language import Text

_UNSAFE = Text(
    "Grades cannot be sent safely to {title!r}, as it has {what}. Use export --format moodle, or change that setting.",
    "다음 설정 때문에 {title!r} 과제에는 성적을 안전하게 보낼 수 없습니다: {what}. "
    "export --format moodle을 쓰거나 설정을 바꾸세요.",
)


@dataclass
class Mark:
    grade: float | None = None
    modified: int = 0
    """0 if nothing was ever saved."""
    attempt: int = 0
    comment: str = ""
    comment_format: int = 1
    files: dict[str, int] = field(default_factory=dict)
    """The sizes of the feedback files, by name."""
    is_feedback_seen: bool = False
    earlier: "Mark | None" = None
    """The last attempt before this one that has a grade."""


def require_sendable(client: Client, assignment: MoodleAssignment) -> bool:
    """Refuses an assignment that takes no plain grade. Returns whether students can open it."""
    module = client.call("core_course_get_course_module", cmid=assignment.settings["cmid"])["cm"]
    if assignment.settings["grade"] <= 0:
        what = Text("a scale, or no grade, in place of points", "점수가 아닌 척도 또는 성적 없음")
    elif any(each.get("method") for each in module.get("advancedgrading", ())):
        what = Text("a rubric or a marking guide", "루브릭 또는 채점 가이드")
    elif assignment.is_for_groups and assignment.has_workflow:  # Moodle shows none of its grades
        what = Text("both groups and a marking workflow", "조별 제출과 채점 워크플로를 함께 사용")
    else:
        return bool(module.get("visible", 1))
    raise CourseError(_UNSAFE(title=assignment.title, what=what()))


def _mark(row: Json, plugins: Json = None) -> Mark:
    grade = float(row.get("grade") or -1)
    # Opening Moodle's grader makes a row with nothing in it.
    is_saved = grade >= 0 or row["timemodified"] != row["timecreated"]
    mark = Mark(grade if grade >= 0 else None, row["timemodified"] * is_saved, row["attemptnumber"])
    mark.is_feedback_seen = plugins is not None
    for plugin in plugins or ():
        for text in plugin.get("editorfields", ()) if plugin["type"] == "comments" else ():
            mark.comment, mark.comment_format = text["text"], int(text["format"])
        for area in plugin.get("fileareas", ()) if plugin["type"] == "file" else ():
            mark.files |= {each["filename"]: each["filesize"] for each in area.get("files", ())}
    return mark


def _in_detail(
    client: Client, assignment: MoodleAssignment, users: list[int]
) -> Iterator[tuple[int, list[Mark]]]:
    """Each user's marks with their feedback, from the latest attempt back."""
    calls = [{"assignid": assignment.id, "userid": each} for each in users]
    for user, answer in zip(
        users, client.call_all("mod_assign_get_submission_status", calls), strict=True
    ):
        attempts = [answer.get("feedback", {}), *answer.get("previousattempts", ())]
        marks = [
            _mark(each["grade"], each.get("plugins", each.get("feedbackplugins", [])))
            for each in attempts
            if each.get("grade")
        ]
        yield user, sorted(marks, key=lambda each: -each.attempt)


def read_marks(
    client: Client,
    assignment: MoodleAssignment,
    attempts: dict[int, int],
    settled: Collection[tuple[int, int]] | None,
) -> dict[int, Mark]:
    """The marks of some users, given the number of each one's latest attempt.

    Feedback is slow to read. It is left out for a user and a time of change in `settled` or, with None, for all.
    """
    answer = client.call("mod_assign_get_grades", assignmentids=[assignment.id])
    rows = {
        each["userid"]: _mark(each) for found in answer["assignments"] for each in found["grades"]
    }
    marks = {user: rows.get(user) or Mark(attempt=attempt) for user, attempt in attempts.items()}

    def needs_detail(user: int) -> bool:
        # That list has only the latest attempt, and of a group only the members who pressed Submit.
        if marks[user].grade is None and (
            assignment.is_for_groups or attempts[user] or settled is None
        ):
            return True
        return settled is not None and user in rows and (user, marks[user].modified) not in settled

    for user, found in _in_detail(client, assignment, list(filter(needs_detail, attempts))):
        marks[user] = next((each for each in found if each.attempt == attempts[user]), marks[user])
        before = (each for each in found if each.attempt < attempts[user])
        marks[user].earlier = next((each for each in before if each.grade is not None), None)
    return marks


def gradebook_items(
    client: Client, assignment: MoodleAssignment, users: list[int]
) -> dict[int, Json]:
    """By user, the gradebook's view of their grade, where the course lets it be read."""
    return {
        each["userid"]: item
        for each in client.user_grades(assignment.settings["course"], users)
        for item in each["gradeitems"]
        if item.get("cmid") == assignment.settings["cmid"] and not item.get("itemnumber")
    }
