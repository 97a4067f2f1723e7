"""One page for each student, in that student's language, and the zips that an LMS takes in bulk."""

from __future__ import annotations

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from autograder.base.files import keep_written
from autograder.classroom.folder import Classroom
from autograder.classroom.review import Review
from autograder.classroom.situation import Situation
from autograder.classroom.standing import Standing
from autograder.lessons.assignment import Assignment
from autograder.lessons.notebook_format import KERNEL
from autograder.lms import canvas, moodle
from autograder.reports.pages import render
from mytorch.language import get_language, speaking


@lru_cache(maxsize=4)
def _questions(assignment: Assignment, language: str) -> dict[str, str]:
    return {name: assignment.question(name, language) for name in assignment.all_points}


def _language_of(standing: Standing) -> str:
    """A file that cannot be read names none, so then it is the class's."""
    return standing.to_mark.result.language if standing.to_mark else get_language()


def _page(
    classroom: Classroom, situation: Situation, group: Sequence[Standing], template: str
) -> str:
    standing, assignment, language = group[0], situation.assignment, _language_of(group[0])
    assert standing.counts
    file = standing.counts.attempt.file
    with speaking(language):
        return render(
            template,
            title=assignment.title(language),
            group=group,
            s=standing,
            graded=standing.counts,
            most=situation.most,
            rubric=situation.rubric,
            points=assignment.all_points,
            questions=_questions(assignment, language),
            explanations=classroom.results.explanations(situation.lesson, file.digest),
        )


def _receivers(review: Review) -> list[Standing]:
    return [each for each in review.standings if each.counts and each.state != "left"]


def write_feedback(classroom: Classroom, review: Review) -> int:
    """Returns how many pages there are. They go where nbgrader's own would."""
    lesson, receivers = review.situation.lesson, _receivers(review)
    for each in receivers:
        page = _page(classroom, review.situation, [each], "feedback.html")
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
    situation, groups = review.situation, defaultdict(list)
    numbers = moodle.accounts(situation) if system == "moodle" else {}
    for each in _receivers(review):
        if system == "canvas":
            groups[canvas.feedback_name(situation, each.student)].append(each)
        else:
            number = numbers.get(each.student)
            groups[number and moodle.feedback_name(number, situation.lesson)].append(each)
    files, left_out = {}, list[str]()
    for name, group in groups.items():
        # Canvas shows a group's comment to all its members, so it must be true of them all.
        pages = {
            (s.state, s.grade, s.counts and (s.counts.attempt.file.id, repr(s.counts.marks)))
            for s in group
        }
        if not name or len(pages) > 1:
            left_out += [each.student for each in group]
        elif system == "canvas":
            files[name] = _as_notebook(_page(classroom, situation, group, "feedback_body.html"))
        else:
            files[name] = classroom.feedback(group[0].student, situation.lesson).read_bytes()
    return files, left_out
