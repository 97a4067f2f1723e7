"""One page for each student, in that student's language, and the zips that an LMS takes in bulk."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import lru_cache

from autograder.assignment import Assignment
from autograder.base.files import keep_written
from autograder.base.notebooks import KERNEL
from autograder.base.times import spelt
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import StudentGrade
from autograder.lms.system import Lms
from autograder.reports.history import slip_line
from autograder.reports.pages import render
from mytorch.language import Text, get_language, speaking

_GROUP = Text("This is your group's work: {names}", "조별 과제입니다. 조원: {names}")
_EXTENDED = Text("Your deadline was extended to {due}.", "연장된 마감: {due}")
_IN_GRACE = Text(
    "It came after the deadline, but within the {minutes} minutes of grace.",
    "마감 뒤에 냈지만 유예 시간({minutes}분) 이내여서 지각이 아닙니다.",
)
_CAPPED = Text("Lateness costs at most {most:g}%.", "지각 감점은 최대 {most:g}%입니다.")


@lru_cache(maxsize=4)
def _questions(assignment: Assignment, language: str) -> dict[str, str]:
    return {name: assignment[name].task.in_language(language) for name in assignment.points}


def _language_of(grade: StudentGrade) -> str:
    """The language of a student's notebook or, if that cannot be read, the instructor's."""
    return grade.to_mark.result.language if grade.to_mark else get_language()


def _rules(state: LessonState, grade: StudentGrade, is_shared: bool) -> Iterator[str]:
    """The rules that bore on a student's grade. A page for several has nothing that is one's own."""
    facts, student, counts = state.facts, grade.student, grade.counts
    if student in facts.groups:
        members = facts.with_partners([student])
        yield _GROUP(names=", ".join(state.of_class.name_of(each) or each for each in members))
    if not (counts and facts.due and (due := state.due_for(student))) or is_shared:
        return
    time, rule = counts.attempt.time, counts.rule
    if due != facts.due:
        yield _EXTENDED(due=spelt(due, state.zone))
    if time and due < time <= due + facts.grace and not counts.is_after_close:
        yield _IN_GRACE(minutes=facts.grace // timedelta(minutes=1))
    if counts.days_late and (counts.days_late - rule.slip_days) * rule.percent_per_day > rule.most:
        yield _CAPPED(most=rule.most)
    if line := slip_line(state, grade):
        yield line


def _page(
    classroom: Classroom,
    state: LessonState,
    group: Sequence[StudentGrade],
    template: str,
    is_closed: bool,
) -> str:
    grade, assignment, language = group[0], state.assignment, _language_of(group[0])
    assert grade.counts
    with speaking(language):
        return render(
            template,
            title=assignment.title.in_language(language),
            group=group,
            s=grade,
            graded=grade.counts,
            most=state.most,
            rubric=state.rubric,
            points=assignment.points,
            questions=_questions(assignment, language),
            explanations=classroom.explanations(grade.counts),
            is_closed=is_closed,
            rules=list(_rules(state, grade, is_shared=len(group) > 1)),
            reasons={name: each.reason for name, each in state.facts.waivers.items()},
            bonus=state.facts.bonuses.get(grade.student),
        )


def _receivers(state: LessonState) -> list[StudentGrade]:
    grades = [] if state.is_feedback_held else state.grades()
    return [each for each in grades if each.counts and each.status != "left"]


def write_feedback(classroom: Classroom, state: LessonState) -> int:
    """Writes the pages where nbgrader's own would go, and returns how many there are."""
    lesson, receivers, is_closed = state.lesson, _receivers(state), state.is_closed
    for each in receivers:
        page = _page(classroom, state, [each], "feedback.html", is_closed)
        keep_written(classroom.feedback(each.student, lesson), page.encode("utf-8", "replace"))
    students = {each.student for each in receivers}
    for folder in classroom.root.glob(f"feedback/*/{lesson}"):
        if folder.parent.name not in students:
            shutil.rmtree(folder)
    return len(receivers)


def as_page(classroom: Classroom, state: LessonState, grade: StudentGrade) -> bytes:
    page = _page(classroom, state, [grade], "feedback.html", state.is_closed)
    return page.encode("utf-8", "replace")


def as_comment(classroom: Classroom, state: LessonState, grade: StudentGrade) -> bytes:
    """A student's feedback as plain HTML, for an LMS that shows neither styles nor pictures."""
    body = _page(classroom, state, [grade], "feedback_body.html", state.is_closed)
    body = re.sub(r"(?s)<style.*?</style>", "", body)
    body = re.sub(r'<img [^>]*?alt="([^"]*)"[^>]*>', r"<p><i>\1</i></p>", body)
    return re.sub(r"<(/?)h[123]\b", r"<\1h5", body).strip().encode("utf-8", "replace")


def _as_notebook(html: str) -> bytes:
    from nbformat import v4

    cell = v4.new_code_cell(
        id="feedback", outputs=[v4.new_output("display_data", {"text/html": html})]
    )
    notebook = v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNEL})
    return json.dumps(notebook, ensure_ascii=False).encode("utf-8", "replace")


def for_upload(
    classroom: Classroom, state: LessonState, lms: Lms
) -> tuple[dict[str, bytes], list[str]]:
    """The zip's members, and the students to whom the system cannot bring their own page."""
    names, groups = lms.feedback_names(state), defaultdict(list)
    for each in _receivers(state):
        groups[names.get(each.student)].append(each)
    files, left_out, is_closed = {}, list[str](), state.is_closed
    for name, group in groups.items():
        # All members of a group see its comment, so it must be true of them all.
        pages = {
            (
                s.status,
                s.grade,
                s.bonus,
                s.counts and (s.counts.attempt.file.id, repr(s.counts.marks)),
            )
            for s in group
        }
        if not name or len(pages) > 1:
            left_out += [each.student for each in group]
        elif lms.feedback_form == "notebook":
            files[name] = _as_notebook(
                _page(classroom, state, group, "feedback_body.html", is_closed)
            )
        elif len(group) > 1:
            page = _page(classroom, state, group, "feedback.html", is_closed)
            files[name] = page.encode("utf-8", "replace")
        else:
            files[name] = classroom.feedback(group[0].student, state.lesson).read_bytes()
    return files, left_out
