"""Grades are rounded once, and each student gets the drops that help them most."""

import random
from fractions import Fraction
from itertools import combinations

import pytest

from autograder.intake.roster import Student
from autograder.lms.grades import Column, Sheet
from autograder.reports.totals import Totalling
from tests.classes import ONE, Class, work


def total(grades, weights, dropped, most=100):
    columns = [Column(str(at), most, {"a": grade}) for at, grade in enumerate(grades)]
    totalling = Totalling({str(at): weight for at, weight in enumerate(weights)}, dropped)
    return totalling.column(Sheet([Student("a")], columns))


def by_brute_force(grades, weights, dropped):
    pairs = [(g, Fraction(w)) for g, w in zip(grades, weights, strict=True) if g != "excused" and w]
    choices = combinations(pairs, max(len(pairs) - dropped, 1))
    return max(sum(g * w for g, w in kept) / sum(w for _, w in kept) for kept in choices)


def test_a_heavy_middling_lesson_is_dropped_before_a_light_low_one():
    assert [total([100, middle, 55], [1, 2, 1], 1)["a"] for middle in (60, 50)] == [77.5, 77.5]


def test_the_total_is_the_best_possible_and_better_work_never_lowers_it():
    draw = random.Random(0)
    for _ in range(1000):
        more = draw.randint(0, 7)
        grades = [draw.randint(0, 100)]
        grades += [
            draw.choice([0, 50, 100, "excused", *draw.sample(range(100), 4)]) for _ in range(more)
        ]
        weights = [1, *(draw.choice([0, 0.1, 1, 1, 2, 3, 40]) for _ in range(more))]
        dropped = draw.randrange(sum(map(bool, weights)))
        found = total(grades, weights, dropped)
        assert found.exact("a") == pytest.approx(by_brute_force(grades, weights, dropped), abs=1e-9)
        better = [g if g == "excused" else min(g + draw.choice([0, 0, 1, 30]), 100) for g in grades]
        assert total(better, weights, dropped)["a"] >= found["a"]


def test_many_lessons_are_not_tried_in_every_combination():
    assert total([100, 0] * 50, range(1, 101), 50)["a"] == 100


def test_a_grade_is_rounded_once_and_half_up():
    column = Column("a", 23, {"half": 18.25 * 0.9, "twenty": 20})
    assert (column["half"], column.scaled(100)["twenty"]) == (16.43, 86.96)
    assert column.scaled(100)["half"] == total([16.425], [1], 0, most=23)["a"] == 71.41


def test_exports_start_from_the_exact_grade_and_two_weights_are_refused(tmp_path):
    room = Class(tmp_path)
    room.deadline("--due=2020-03-01 23:59", "--late-penalty=10")
    room.grade({f"{ONE}.ipynb": work(18)})
    room.deadline("--student", ONE, "--handed-in=2020-03-02 09:00")
    room.mark(ONE, 0.25)
    assert room.export("--total")[1][2:] == ["16.43", "71.41"]
    assert room.grades("--out-of=100")[ONE] == "71.41"
    twice = "--total", "--weight=06=2", "--weight=indexing=3"
    assert "two weights" in room.refusal("export", "-o", tmp_path / "a.csv", *twice)
