"""Whatever a lesson shows or asks for must hold on real PyTorch."""

import ast
import contextlib
import io
import re
from types import FunctionType

import numpy as np
import pytest

import mytorch
from autograder.checks import wire
from autograder.checks.compare import difference
from autograder.checks.libraries import PyTorch
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course
from tests.course.lessons import LESSONS, cells_of, mistakes

pytestmark = pytest.mark.filterwarnings("ignore")


def given(torch):
    return {"torch": torch, "np": np, "nn": torch.nn, "F": torch.nn.functional}


def code_cells(lesson):
    cells = cells_of("solutions", lesson)
    return [c for c in cells if c.cell_type == "code" and not c.id.startswith("course-")]


def output_of(source, namespace):
    *statements, last = ast.parse(source).body
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.Module(statements, []), "<cell>", "exec"), namespace)
        if isinstance(last, ast.Expr):
            print(repr(eval(ast.unparse(last), namespace)))
        else:
            exec(ast.unparse(last), namespace)
    # The words of an error are ours, and addresses change from run to run.
    return re.sub(r"(?s)(?<=Error):.*|0x[0-9a-f]+|Explorer\(.*", "", printed.getvalue())


@pytest.mark.parametrize("lesson", LESSONS)
def test_demonstrations_print_the_same(lesson, real_torch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a demonstration may write a file
    ours, theirs = ({**given(t), "viz": mytorch.viz} for t in (mytorch, real_torch))
    compared = 0
    for cell in code_cells(lesson):
        if "nbgrader" in cell.metadata or "viz.explore" in cell.source:
            continue
        if "needs-mytorch" in cell.metadata.get("tags", []):
            for namespace in (ours, theirs):  # only for the variables that it defines
                with contextlib.suppress(Exception):
                    output_of(cell.source.removeprefix("%%strides"), namespace)
        else:
            assert output_of(cell.source, ours) == output_of(cell.source, theirs), cell.id
            compared += 1
    assert compared


def verdicts(exercise, code):
    found = (try_answer(exercise, code, ["hidden"], library) for library in ("mytorch", "torch"))
    return [(verdict.failure, verdict.mistake) for verdict in found]


# Answers that may be judged differently on real PyTorch: by exercise, words in them, and why.
EXCEPTIONS = {
    (
        "shuffle_cols",
        "torch.shuffle_cols",
    ): "only mytorch holds the model answers, so it fails for want of one",
    (
        "knn_classify",
        "topk(",
    ): "topk is forbidden, and fails earlier because PyTorch orders its ties otherwise",
}


@pytest.mark.costly
@pytest.mark.parametrize(
    ("lesson", "name"), [(each, name) for each in LESSONS for name in Course().exercises(each)]
)
def test_every_answer_gets_the_same_verdict_and_diagnosis(lesson, name, real_torch):
    exercise = Course().exercises(lesson)[name]
    samples = mistakes(lesson)
    model = next(cell.source for cell in code_cells(lesson) if cell.id == name)
    answers = [model, *samples.RIGHT.get(name, ()), *(each[1] for each in samples.WRONG[name])]
    differing = {code: pair for code in answers if len(set(pair := verdicts(exercise, code))) > 1}
    words = [word for exercise, word in EXCEPTIONS if exercise == name]
    assert not [
        f"{pair}: {code}"
        for code, pair in differing.items()
        if not any(word in code for word in words)
    ]
    assert all(any(word in code for code in differing) for word in words), (
        "an exception that is none"
    )


def on(library, function):
    scope = {**function.__globals__, **given(library)}
    for name, value in scope.items():
        if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            scope[name] = FunctionType(value.__code__, scope, name, value.__defaults__)
    return FunctionType(function.__code__, scope)


@pytest.mark.parametrize("lesson", LESSONS)
def test_predictions_come_true(lesson, real_torch):
    for exercise in Course().exercises(lesson).values():
        if exercise.is_prediction:
            theirs = PyTorch().ours(on(real_torch, exercise.spec)())
            assert not difference(
                *(wire.decode(wire.encode(each)) for each in (exercise.spec(), theirs))
            )
