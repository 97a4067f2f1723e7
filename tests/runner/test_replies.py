"""A student's code can write anything into its report. That must never stop the grader."""

import contextlib
import json

import pytest
from hypothesis import given, settings, strategies as st

from autograder.demo import filled_in
from autograder.reports.explanations import explain
from autograder.reports.graded_notebook import graded_notebook
from autograder.runner.supervisor import Outcome
from tests.handins import LESSON, Bench

ODD = [
    None,
    True,
    -1,
    10**30,
    1.5,
    "",
    "zz",
    "\ud800",
    [],
    {},
    [0, 10**18],
    [1] * 70,
    ["dict", 1],
    {"types": []},
]


@pytest.fixture(scope="module")
def honest():
    with contextlib.closing(Bench()) as bench:
        submission = bench.read(filled_in(LESSON))
        yield bench, submission, bench.examiner.run(bench.runner, submission)


def spoil(value, rng):
    if not isinstance(value, (list, dict)) or not value or rng.random() < 0.12:
        return rng.choice(ODD)
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    value[key] = spoil(value[key], rng)
    return value


@settings(max_examples=600)
@given(st.randoms(use_true_random=False))
def test_a_spoilt_report_costs_at_most_its_own_exercise(honest, rng):
    bench, submission, outcome = honest
    name = rng.choice(list(bench.assignment.exercises))
    reply = json.dumps(spoil(json.loads(outcome.replies[name]), rng)).encode()
    verdicts = bench.examiner.verdicts(submission, Outcome(outcome.replies | {name: reply}))
    assert all(verdict.passed for other, verdict in verdicts.items() if other != name)
    assert json.loads(explain(submission, verdicts))
    assert json.loads(graded_notebook(bench.assignment, submission, verdicts))["cells"]
