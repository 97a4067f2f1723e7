"""One page for each student, in that student's language, and the zips that an LMS takes in bulk."""

from __future__ import annotations

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from autograder.assignment import Assignment
from autograder.base.files import keep_written
from autograder.base.notebooks import KERNEL
from autograder.classroom.folder import Classroom
from autograder.classroom.review import Review
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import StudentGrade
from autograder.lms import canvas, moodle
from autograder.reports.pages import render
from mytorch.language import get_language, speaking


@lru_cache(maxsize=4)
def _questions(assignment: Assignment, language: str) -> dict[str, str]:
    return {name: assignment[name].task.in_language(language) for name in assignment.points}


def _language_of(student_grade: StudentGrade) -> str:
    """A file that cannot be read names none, so then it is the class's."""
    return student_grade.to_mark.result.language if student_grade.to_mark else get_language()


def _page(
    classroom: Classroom, state: LessonState, group: Sequence[StudentGrade], template: str
) -> str:
    student_grade, assignment, language = group[0], state.assignment, _language_of(group[0])
    assert student_grade.counts
    file = student_grade.counts.attempt.file
    with speaking(language):
        return render(
            template,
            title=assignment.title.in_language(language),
            group=group,
            s=student_grade,
            graded=student_grade.counts,
            most=state.most,
            rubric=state.rubric,
            points=assignment.points,
            questions=_questions(assignment, language),
            explanations=classroom.results.explanations(state.lesson, file.digest),
        )


def _receivers(review: Review) -> list[StudentGrade]:
    return [each for each in review.student_grades if each.counts and each.status != "left"]


def write_feedback(classroom: Classroom, review: Review) -> int:
    """Returns how many pages there are. They go where nbgrader's own would."""
    lesson, receivers = review.state.lesson, _receivers(review)
    for each in receivers:
        page = _page(classroom, review.state, [each], "feedback.html")
        keep_written(classroom.feedback(each.student, lesson), page.encode("utf-8", "replace"))
    students = {each.student for each in receivers}
    for folder in classroom.root.glob(f"feedback/*/{lesson}"):
        if folder.parent.name not in students:
            shutil.rmtree(folder)
    return len(receivers)


def _as_notebook(html: str) -> bytes:
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": html}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "execution_count": None,
        "source": "",
        "outputs": [output],
    }
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": KERNEL},
        "cells": [cell],
    }
    return json.dumps(notebook, ensure_ascii=False).encode("utf-8", "replace")


def for_upload(
    classroom: Classroom, review: Review, system: str
) -> tuple[dict[str, bytes], list[str]]:
    """The zip's members, and the students to whom the system cannot bring their own page."""
    state, groups = review.state, defaultdict(list)
    numbers = moodle.accounts(state) if system == "moodle" else {}
    for each in _receivers(review):
        if system == "canvas":
            groups[canvas.feedback_name(state, each.student)].append(each)
        else:
            number = numbers.get(each.student)
            groups[number and moodle.feedback_name(number, state.lesson)].append(each)
    files, left_out = {}, list[str]()
    for name, group in groups.items():
        # Canvas shows a group's comment to all its members, so it must be true of them all.
        pages = {
            (s.status, s.grade, s.counts and (s.counts.attempt.file.id, repr(s.counts.marks)))
            for s in group
        }
        if not name or len(pages) > 1:
            left_out += [each.student for each in group]
        elif system == "canvas":
            files[name] = _as_notebook(_page(classroom, state, group, "feedback_body.html"))
        else:
            files[name] = classroom.feedback(group[0].student, state.lesson).read_bytes()
    return files, left_out
