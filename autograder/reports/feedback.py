"""One page for each student, in that student's language, and the zips that an LMS takes in bulk."""

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from autograder.assignment import Assignment
from autograder.base.files import keep_written
from autograder.base.notebooks import KERNEL
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import StudentGrade
from autograder.lms.system import Lms
from autograder.reports.pages import render
from mytorch.language import get_language, speaking


@lru_cache(maxsize=4)
def _questions(assignment: Assignment, language: str) -> dict[str, str]:
    return {name: assignment[name].task.in_language(language) for name in assignment.points}


def _language_of(grade: StudentGrade) -> str:
    """The language of a student's notebook or, if that cannot be read, the instructor's."""
    return grade.to_mark.result.language if grade.to_mark else get_language()


def _page(
    classroom: Classroom, state: LessonState, group: Sequence[StudentGrade], template: str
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
        )


def _receivers(state: LessonState) -> list[StudentGrade]:
    grades = [] if state.is_feedback_held else state.grades()
    return [each for each in grades if each.counts and each.status != "left"]


def write_feedback(classroom: Classroom, state: LessonState) -> int:
    """Writes the pages where nbgrader's own would go, and returns how many there are."""
    lesson, receivers = state.lesson, _receivers(state)
    for each in receivers:
        page = _page(classroom, state, [each], "feedback.html")
        keep_written(classroom.feedback(each.student, lesson), page.encode("utf-8", "replace"))
    students = {each.student for each in receivers}
    for folder in classroom.root.glob(f"feedback/*/{lesson}"):
        if folder.parent.name not in students:
            shutil.rmtree(folder)
    return len(receivers)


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
    files, left_out = {}, list[str]()
    for name, group in groups.items():
        # All members of a group see its comment, so it must be true of them all.
        pages = {
            (s.status, s.grade, s.counts and (s.counts.attempt.file.id, repr(s.counts.marks)))
            for s in group
        }
        if not name or len(pages) > 1:
            left_out += [each.student for each in group]
        elif lms.feedback_form == "notebook":
            files[name] = _as_notebook(_page(classroom, state, group, "feedback_body.html"))
        else:
            files[name] = classroom.feedback(group[0].student, state.lesson).read_bytes()
    return files, left_out
