"""Each lesson's checks against its wrong answers, its other right answers and its starter code."""

import pytest

from autograder.checks import display
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course
from tests.course.lessons import LESSONS, cells_of, mistakes

EXERCISES = [(lesson, name) for lesson in LESSONS for name in Course().exercises(lesson)]
every_exercise = pytest.mark.parametrize(("lesson", "name"), EXERCISES)


def cell(kind, lesson, name):
    return next(cell.source for cell in cells_of(kind, lesson) if cell.id == name)


@every_exercise
def test_wrong_answers_fail_on_the_visible_cases_for_the_right_reason(lesson, name):
    exercise = Course().exercises(lesson)[name]
    wrong = mistakes(lesson).WRONG[name]
    assert len(wrong) >= (1 if exercise.is_prediction else 3)
    named = set()
    for failure, code, *slip in wrong:
        verdict = try_answer(exercise, code)
        report = f"{code}\n{display.as_text(verdict)}"
        assert verdict.failure == failure, report
        assert not slip or [verdict.mistake] == slip, report
        assert "<script" not in display.as_html(verdict)
        named.add(verdict.mistake)
    assert {slip.name for slip in exercise.slips} <= named, "a slip that no wrong answer shows"


@every_exercise
def test_right_answers_pass_whatever_the_seed(lesson, name):
    exercise = Course().exercises(lesson)[name]
    others = mistakes(lesson).RIGHT.get(name, [])
    assert others or exercise.is_prediction
    before = getattr(mistakes(lesson), "BEFORE", {}).get(name, "")
    for code in (f"{before}\n{cell('solutions', lesson, name)}", *others):
        verdict = try_answer(exercise, code, ["one", "two", "three"])
        assert verdict.passed, f"{code}\n{display.as_text(verdict)}"


@every_exercise
def test_an_untouched_answer_is_blank(lesson, name):
    exercise = Course().exercises(lesson)[name]
    starter = cell("assignments", lesson, name)
    assert try_answer(exercise, starter).failure == "blank"
    if exercise.starter:  # and an edit that repairs nothing does not pass
        edited = starter.replace(":\n", ":\n    'edited'\n", 1)
        assert not try_answer(exercise, edited).passed
