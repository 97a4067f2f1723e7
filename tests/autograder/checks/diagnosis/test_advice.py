"""Slips that belong to no one exercise: each is named, and its look-alike is not."""

import linecache
import time

import nbformat
import pytest

import mytorch as torch
from autograder.checks import CheckFailed, check, start
from autograder.checks.define import Checks, Slip, without
from autograder.checks.diagnosis import confirmation
from autograder.checks.diagnosis.confirmation import with_diagnosis
from autograder.checks.diagnosis.corrections import CORRECTIONS
from autograder.checks.diagnosis.slips import GENERAL_SLIPS, Certainty
from autograder.checks.libraries import BY_NAME
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course


def function(body):
    return "def f(x, y):\n " + body.replace("\n", "\n ")


def inputs(draw):
    shape = draw.shape(2, 2, 5)
    return tuple(draw.tensor(shape, [torch.float32], low=1, high=9) for _ in "xy")


def exercise_for(right, **options):
    checks, scope = Checks(), {"torch": torch}
    # A specification's own `raise` is told by its line.
    linecache.cache["right.py"] = (0, None, function(right).splitlines(True), "right.py")
    exec(compile(function(right), "right.py", "exec"), scope)
    checks.function(inputs=inputs, hints=[], count=6, **options)(scope["f"])
    return checks.exercises["f"]


def diagnosed(exercise, code, namespace=None):
    namespace = {} if namespace is None else namespace
    namespace |= {"__name__": "__main__", **BY_NAME["mytorch"]().given()}
    exec(code, namespace)
    before = try_answer(exercise, code)
    after = with_diagnosis(exercise, before, namespace, [code])
    assert (after.failure, after.summary) == (before.failure, before.summary)
    assert not after.passed
    return after


GRAD = "w = x.clone().requires_grad_()\n(w * y).sum().backward()\n"
ROWS = "t = x[0] * 0\nfor row in x:\n t = t + row\n"
COUNT = "c = torch.zeros(9)\ni = x.flatten().long() // 3\n"
REFUSE = "if x[0, 0] > y[0, 0]:\n {}\nreturn x"
MASK = "m = x > 4\nreturn x.masked_fill({}, 0)"
# name, a right answer, one with the slip, and one that looks like it but is wrong in another way
CASES = [
    ("caret for a power", "return (x - y) ** 2 + y ** 2", "return (x - y)^2 + y^2", "return (x.long() ^ 2).float()"),
    ("fraction as an exponent", "return x / len(x) ** 0.5", "return x / len(x) ** 1/2", "return y ** 1/2"),
    ("method not called", GRAD + "return w.grad", GRAD.replace("backward()", "backward") + "return w.grad", GRAD + "g = w.grad.clone\nreturn g() * 7"),
    ("method not called", "return x + y", "with torch.no_grad:\n return x + y", "with torch.no_grad():\n return x.exp()"),
    ("method not called", "return x + y", "z = x.clone()\ndef add(): z.add_(y)\nadd\nreturn z", "z = x.exp()\nz.shape\nreturn z"),
    ("error returned", REFUSE.format("raise ValueError()"), REFUSE.format("return ValueError()"), REFUSE.format("assert False")),
    ("error not raised", REFUSE.format("raise ValueError()"), REFUSE.format("ValueError()"), REFUSE.format("pass")),
    ("another exception", REFUSE.format("raise ValueError()"), REFUSE.format("assert False"), "raise KeyError()"),
    ("size as in NumPy", "return x / x.numel()", "return x / x.size", "return x / x.size(0)"),
    ("result thrown away", "return x", "z = x[None]\nz.squeeze()\nreturn z", "z = x + 7\nz.squeeze()\nreturn z"),
    ("return inside a loop", "return x.sum(0)", ROWS + " return t", ROWS + " return t * 7"),
    ("plus to join", "return torch.cat([x, y])", "return x + y", "return torch.cat([x + y, y])"),
    ("math of a tensor", "return x.cos() + y.sin()", "import math\nreturn math.cos(x) + math.sin(y)", "import math\nreturn x * math.cos(1)"),
    ("torch function of a number", "return x / len(x) ** 0.5", "return x / torch.sqrt(len(x))", "return x / torch.sqrt(x.shape)"),
    ("pair used as a tensor", "return x - x.amax(0)", "return x - x.max(dim=0)", "return x - x.max()"),
    ("astype on a tensor", "return x.long()", "return x.astype(torch.int64)", "return x.numpy().astype(int)"),
    ("copy on a tensor", "return x", "return x.copy()", "return x.shape.copy()"),
    ("strides on a tensor", "return x.stride()", "return x.strides", "return x.numpy().strides"),
    ("transpose as in NumPy", "return x.t()", "return x.transpose()", "return x.transpose(0, 2)"),
    ("array for a tensor", "return x @ y.T", "return np.dot(x, y.T)", "return torch.tensor(np.dot(x, x.T))"),
    ("mask of numbers", "return x[x > 4]", "m = (x > 4).float()\nreturn x[m]", "return x[x / 9]"),
    ("mask of numbers", "return x.masked_fill(x > 4, 0)", "return x.masked_fill((x > 4).float(), 0)", "return x * (x > 4).float()"),
    ("name rebound", "x -= y", "x = x - y", "x = x - y * y"),
    ("input left alone", "x -= y", "z = x.clone()\nz -= y", "x -= y * y"),
    ("view as a snapshot", "return x[0]", "z = x.clone()\nold = z[0]\nz[0] = 0\nreturn old", "z = x.clone()\nold = z[0]\nreturn old * 0"),
    ("is for equals", "return True", "return x.shape is y.shape[:2] + ()", "return x is None"),
    ("and for masks", "return (x > 2) & (y > 2)", "return x > 2 and y > 2", "return x > 7 and y > 7"),
    ("repeats counted once", COUNT + "return c + i.bincount(minlength=9)", COUNT + "c[i] += 1\nreturn c", COUNT + "c[i] += 5\nreturn c"),
    ("view of any strides", "return x.t().reshape(-1)", "return x.t().view(-1)", "return x.t().view(7)"),
    ("dimension not kept", "return x / x.sum(1, True)", "return x / x.sum(1)", "return x / x.exp().sum(1)"),
    ("dimension kept", "return x.sum(1)", "return x.sum(1, keepdim=True)", "return x.prod(1, keepdim=True)"),
    ("wrong dimension", "return x.sum(1)", "return x.sum(0)", "return x.prod(0)"),
    ("dimension not named", "return x.sum(1)", "return x.sum()", "return x.prod()"),
    ("not transposed", "return x @ y.T", "return x @ y", "return x @ x"),
    ("wrong comparison", "return x > y", "return x >= y", "return x >= 4"),
    ("wrong order", "return x, y", "return y, x", "return y, y"),
    ("wrong half", "return x.max(1)[0]", "return x.max(1)[1]", "return x.min(1)[1]"),
    ("parentheses missing", "return (x + y) / 2", "return x + y / 2", "return x + y / 7"),
    ("wrong sign", "return -x.log()", "return x.log()", "return -x.exp()"),
    ("wrong indentation", "return x.sum(0) / 2", ROWS + " t = t / 2\nreturn t", ROWS + " t = t / 7\nreturn t"),
    ("lines out of order", "return x * 2 + y", "x = x + y\nx = x * 2\nreturn x", "x = x + y\nx = x * 7\nreturn x"),
    ("wrong function", "return x.amax(0)", "return x.amin(0)", "return y.amin(0)"),
    ("wrong function", "return x.tril()", "return x.triu()", "return y.triu()"),
    ("wrong function", "return x.clamp(min=4)", "return x.clamp(max=4)", "return x.clamp(max=7)"),
    ("needless step", "return x.log_softmax(1)", "return x.softmax(1).log_softmax(1)", "return y.softmax(1).log_softmax(1)"),
    ("mask the wrong way round", MASK.format("~m"), MASK.format("m"), MASK.format("m.flip(0)")),
    ("off by one", "return x * y", "return x * y + 1", "return x * y + 7"),
    ("not transposed", "return x", "return x.transpose(0, 1)", "return y.transpose(0, 1)"),
    ("wrong operator", "return x - y", "return x + y", "return x + y.exp()"),
    ("overwritten", "return x + y", "z = x.clone()\nz[:] = y\nreturn z", "z = x.clone()\nz[:] = 7\nreturn z"),
    ("slice for an index", "return x[1]", "return x[1:]", "return y[1:]"),
    ("not lined up", "return x * y[:, :1]", "c = y[:, 0]\nreturn x * c", "c = y[0]\nreturn x * c"),
    ("not reordered", "return x.t().flatten()", "return x.flatten()", "return y.flatten()"),
    ("needless step", "return x + y", "return x.exp() + y", "return x.exp() + y.exp()"),
    ("off by one", "return x[:-1]", "return x[: len(x)]", "return y[: len(x)]"),
    ("wrong variable", "return x.exp() * y", "return x.exp() * x", "return x.log() * x"),
    ("argument unused", "return x * y.exp()", "return x", "return x * y"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "right", "slip", "alike"), CASES, ids=[c[0] for c in CASES])
def test_a_slip_is_named_and_its_look_alike_is_not(name, right, slip, alike):
    exercise = exercise_for(right)
    assert diagnosed(exercise, function(slip)).mistake == name
    assert diagnosed(exercise, function(alike)).mistake != name


def test_every_slip_has_a_case():
    certain = [each for each in GENERAL_SLIPS if each.certainty is Certainty.CERTAIN]
    assert {each.name for each in (*certain, *CORRECTIONS)} <= {case[0] for case in CASES}


def test_certain_corrections_are_tried_first():
    flags = [each.certain for each in CORRECTIONS]
    assert flags == sorted(flags, reverse=True)


@pytest.mark.parametrize(
    ("slip", "body", "mistake", "lines"),
    [
        (Slip("own", "Own.", when=lambda a: True), "return x ^ 2", "caret for a power", ["In Python", "See the line"]),
        (Slip("own", "Own.", when=lambda a: True), "return x + x", "own", ["Own.", "One of the signs", "See the line"]),
        (Slip("own", "Own.", gives=lambda x, y: x + x), "return x + x", "own", ["Own."]),
    ],
)  # fmt: skip
def test_a_habit_replaces_a_lessons_slip_and_a_near_miss_follows_an_unsure_one(
    slip, body, mistake, lines
):
    verdict = diagnosed(exercise_for("return x * x", slips=[slip]), function(body))
    assert verdict.mistake == mistake
    said = verdict.advice.en.splitlines()
    assert all(each.startswith(start) for each, start in zip(said, lines, strict=True))


def test_the_budget_counts_computing_and_not_waiting(monkeypatch):
    observe, waits = confirmation.observe, [0.6]

    def held_up(*args, **kwargs):
        time.sleep(waits.pop() if waits else 0)
        return observe(*args, **kwargs)

    exercise, code = exercise_for("return x ** 2"), function("return x ^ 2")
    monkeypatch.setattr(confirmation, "observe", held_up)
    monkeypatch.setattr(confirmation, "CPU_SECONDS", 0.5)
    assert diagnosed(exercise, code).mistake == "caret for a power"
    monkeypatch.setattr(confirmation, "CPU_SECONDS", 0)
    assert diagnosed(exercise, code).mistake is None


def test_a_slip_is_found_in_a_helper_and_after_korean_text():
    code = "def 제곱(값): return 값 ^ 2\n" + function("return 제곱(x)")
    verdict = diagnosed(exercise_for("return x ** 2"), code)
    assert "`def 제곱(값): return 값 ^ 2`" in verdict.advice.ko


def test_nothing_is_suggested_that_the_task_forbids():
    exercise = exercise_for("return torch.cat([x, y])", rules=[without("cat")])
    assert diagnosed(exercise, function("return x + y")).mistake != "plus to join"


def test_a_change_that_loops_for_ever_is_given_up():
    code = function("n = 0\nwhile n < 3:\n n += 1\nreturn x.exp() * y.exp()")
    assert diagnosed(exercise_for("return x"), code).mistake is None


def test_the_notebooks_variables_are_left_alone():
    code = "start = torch.ones(1)\n" + function("w = start\nw = w + 1\nreturn x * y * w")
    diagnosed(exercise_for("return x"), code, namespace := {})
    assert namespace["start"].tolist() == [1]


def test_an_answer_that_reaches_outside_is_not_run_again():
    code = "import os\n" + function("os.getpid()\nreturn x ^ 2")
    assert diagnosed(exercise_for("return x ** 2"), code).mistake is None


def test_a_source_that_is_not_the_answers_gives_no_diagnosis():
    exercise, namespace = exercise_for("return x ** 2"), {}
    verdict = diagnosed(exercise, function("return x.exp() * y"), namespace)
    assert with_diagnosis(exercise, verdict, namespace, [function("return x ** 2 # ^2")]) is verdict


def test_a_misplaced_unfold_argument_is_not_a_size_from_the_example():
    exercise = Course().exercises("10-windows")["max_pool"]
    pool = "def max_pool(x, size, step): return x.unfold(2, {0}).unfold(3, {0}).amax((4, 5))"
    assert try_answer(exercise, pool.format("step, step")).mistake is None
    assert diagnosed(exercise, pool.format("step, step")).mistake == "argument unused"
    assert diagnosed(exercise, pool.format("step, size")).mistake == "wrong order"


def test_a_match_on_a_tiny_input_is_not_enough_for_a_slip_that_would_always_show():
    code = "def reverse_rows(x): return x[torch.arange(x.shape[1] - 1, -1, -1)]"
    assert try_answer(Course().exercises("06-indexing")["reverse_rows"], code).mistake is None


def test_a_slip_is_not_named_if_it_fits_only_a_batch_of_one():
    checks = Checks()

    @checks.function(
        inputs=lambda draw: (draw.tensor((draw.turn((1, 3)), 3), distinct=True),),
        slips=[Slip("first only", "First.", gives=lambda x: x[:, :1])],
    )
    def f(x):
        return x

    assert try_answer(checks.exercises["f"], "def f(x): return x[:, :1]").mistake == "first only"
    by_rows = try_answer(checks.exercises["f"], "def f(x): return x[:, : len(x)]")
    assert by_rows.failure == "shape" and by_rows.mistake != "first only"


def changed_model_answer(lesson, name, old, new):
    lesson = Course().find(lesson)
    notebook = nbformat.read(Course().notebook_path("solutions", "en", lesson), 4)
    code = next(cell.source for cell in notebook.cells if cell.id == name)
    assert old in code
    return Course().exercises(lesson)[name], code.replace(old, new)


@pytest.mark.parametrize(
    ("lesson", "name"),
    [
        ("02", "recover_layout"), ("02", "read_element"), ("03", "slice_layout"),
        ("04", "permute_layout"), ("04", "unsqueeze_layout"), ("05", "fill_shape"),
        ("07", "common_shape"), ("07", "expanded_strides"), ("16", "append_to_cache"),
    ],
)  # fmt: skip
def test_return_for_raise_is_named_before_any_slip_of_the_lessons(lesson, name):
    exercise, code = changed_model_answer(lesson, name, "raise ", "return ")
    assert try_answer(exercise, code).mistake == "error returned"


@pytest.mark.parametrize(
    ("lesson", "name", "old", "new", "mistake", "line"),
    [
        ("06", "set_diagonal", "x.shape[0])", "x.shape[0]) + 1", "off by one", "+ 1"),
        ("08", "padded_mean", "x * real", "x * ~real", "mask the wrong way round", "~real"),
        ("14", "train_epoch", ".step()", ".step", "method not called", "optimizer.step"),
        ("14", "train_epoch", ".zero_grad()", ".zero_grad", "method not called", "zero_grad"),
        ("14", "validation_loss", ".eval()", ".eval", "method not called", "model.eval"),
        ("16", "attend_to_real_tokens", "~real", "real", "real tokens hidden", None),
        ("16", "append_to_cache", ":, :filled]", ":, :filled + 1]", "off by one", "filled + 1"),
    ],
)
def test_a_slip_in_a_model_answer_gets_one_true_sentence(lesson, name, old, new, mistake, line):
    verdict = diagnosed(*changed_model_answer(lesson, name, old, new))
    _, *rest = verdict.advice.en.splitlines()
    assert verdict.mistake == mistake
    assert [line in each for each in rest] == ([True] if line else [])


def test_two_functions_that_are_mixed_up_are_both_named():
    verdict = diagnosed(
        exercise_for("return x + torch.ones(1)"), function("return x + torch.zeros(1)")
    )
    assert "`zeros` and `ones`" in verdict.advice.en and "`zeros`, `ones`" in verdict.advice.ko


def test_check_shows_the_diagnosis_in_a_notebook(capsys):
    start("06-indexing")
    code = "def sum_positive_entries(x):\n x.clamp(min=0)\n return x.sum().item()"
    with pytest.raises(CheckFailed):
        exec(code + "\ncheck('sum_positive_entries')", {"check": check, "_ih": [code]})
    assert "`x.clamp(min=0)`" in capsys.readouterr().out


def test_an_answer_in_a_timed_cell_is_diagnosed_too():
    exercise, code = exercise_for("return (x + y).sum(1)"), function("return (x + y).sum(0)")
    exec(code, namespace := {"__name__": "__main__", "torch": torch})
    as_run = f"get_ipython().run_cell_magic('time', '', {code!r})"
    advice = with_diagnosis(exercise, try_answer(exercise, code), namespace, [as_run]).advice
    assert advice == diagnosed(exercise, code).advice and "See the line" in advice.en
