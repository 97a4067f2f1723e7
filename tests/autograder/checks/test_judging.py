"""The parts of a check that no one lesson's mistakes.py pins down."""

import json

import numpy as np
import pytest

import mytorch
import mytorch as torch
from autograder.checks import CheckFailed, check, display, hint, progress, start, wire
from autograder.checks.compare import difference
from autograder.checks.exercises import Checks, Slip
from autograder.checks.literals import is_written_out
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course
from mytorch.language import Text, speaking

EXERCISES = Course().exercises("06-indexing")
TOTAL = "def sum_positive_entries(x):\n"


@pytest.mark.parametrize(
    ("code", "failure"),
    [
        (TOTAL + " try: y = x[x > 0]\n except ValueError: y = x\n return y.sum().item()", None),
        (TOTAL + " a, b = torch.stack([x, x])\n return a[b > 0].sum().item()", None),
        (
            "def unrelated():\n for _ in 'ab': pass\n" + TOTAL + " return x[x > 0].sum().item()",
            None,
        ),
        (TOTAL + " while x.ndim < 5: x = x[None]\n return x[x > 0].sum().item()", "rule"),
        (TOTAL + " v = x[x > 0]\n return sum(map(lambda i: int(v[i]), range(len(v))))", "rule"),
        (
            "def go(v): return int(v[0]) + go(v[1:]) if len(v) else 0\n"
            + TOTAL
            + " return go(x[x > 0])",
            "rule",
        ),
        (TOTAL + " return int(np.sum(np.asarray(x[x > 0])))", "rule"),
        (TOTAL + " return float(x[x > 0].sum())", "type"),
        (
            "from einops import reduce\n"
            + TOTAL
            + " return int(reduce(x[x > 0][None], 'a b -> a', 'sum'))",
            None,
        ),
        (
            "from functools import reduce\n"
            + TOTAL
            + " v = x[x > 0]\n return reduce(lambda s, i: s + int(v[i]), range(len(v)), 0)",
            "rule",
        ),
        ("sum_positive_entries = 7", "type"),
        ("", "blank"),
    ],
)
def test_what_counts_as_a_loop_or_an_answer(code, failure):
    assert try_answer(EXERCISES["sum_positive_entries"], code).failure == failure


def test_the_tasks_example_is_shown_if_it_fails_and_else_the_smallest_input():
    exercise, wrong = EXERCISES["reverse_rows"], "def reverse_rows(x): return x.flip(0) + ({})"
    verdict = try_answer(exercise, wrong.format("x != 99"))
    assert verdict.inputs["x"].tolist() == exercise.examples[0][0].tolist()
    verdict = try_answer(exercise, wrong.format("x != 99 if x.numel() < 3 else x != x"))
    assert verdict.inputs["x"].shape == (1, 1) and not verdict.is_example


def test_a_changed_input_is_shown_as_the_input_before_and_after():
    code = "def set_diagonal(x, v):\n n = len(v); x[range(n), range(n)] = v; return x"
    text = display.as_text(try_answer(EXERCISES["set_diagonal"], code))
    assert "The input, before" in text and "The input, after" in text and "Expected" not in text


def test_a_list_that_holds_itself_is_named():
    code = "def shuffle_cols(x):\n a = [x]; a.append(a); return a"
    assert "list that holds itself" in try_answer(EXERCISES["shuffle_cols"], code).summary.en


def test_cases_cover_dtypes_and_layouts_and_hidden_ones_are_fresh():
    cases = EXERCISES["shuffle_cols"].cases("one")
    inputs = [wire.decode(case.args)[0] for case in cases if not case.hidden]
    assert len({x.dtype for x in inputs}) == 6
    assert {x.is_contiguous() for x in inputs} == {True, False}
    assert any(x.storage_offset() for x in inputs)
    others = EXERCISES["shuffle_cols"].cases("two")
    assert [a == b for a, b in zip(cases, others, strict=True)] == [not c.hidden for c in cases]


def test_a_wrong_prediction_does_not_show_the_right_one():
    verdict = try_answer(EXERCISES["predict_two_lists"], "predict_two_lists = [1, 2]")
    assert verdict.failure == "value"
    assert "33" not in display.as_text(verdict) + display.as_html(verdict)


def test_a_whole_number_must_be_predicted_exactly():
    exercise = Course().exercises("03-slicing")["predict_bytes_kept"]
    right = exercise.spec()
    verdicts = [
        try_answer(exercise, f"predict_bytes_kept = {n}") for n in (right, float(right), right + 1)
    ]
    assert [verdict.passed for verdict in verdicts] == [True, True, False]


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("x[x > 0].sum().item", "method not called"),
        ("x.ndim()", "attribute called"),
        ("ValueError()", "error returned"),
        ("np.int64(x[x > 0].sum().item())", "NumPy scalar for a number"),
    ],
)
def test_python_slips_are_named(body, mistake):
    assert (
        try_answer(EXERCISES["sum_positive_entries"], f"{TOTAL} return {body}").mistake == mistake
    )


def test_a_numpy_double_is_a_float():
    assert difference((2.5,), wire.decode(wire.encode((np.mean([2, 3]),)))) is None
    assert difference(2, wire.decode(wire.encode(np.float64(2)))).kind == "type"


def test_a_students_error_message_stays_text():
    code = "def histogram(labels, n): raise ValueError('<b>{x}</b>')"
    assert "&lt;b&gt;{x}" in display.as_html(try_answer(EXERCISES["histogram"], code))


@pytest.mark.parametrize(
    "value",
    [
        torch.arange(6.0).view(2, 3).t(),
        torch.tensor(True),
        np.eye(2),
        {"a": (1, [2.5, None])},
        torch.int8,
        slice(1, None),
    ],
)
def test_values_survive_the_wire(value):
    assert not difference(value, wire.decode(json.loads(json.dumps(wire.encode(value)))))


@pytest.mark.parametrize(
    "data",
    [{}, [], ["tensor", "int8", "00", [2]], ["strided", "int8", "00", [2], [1], 0], ["exec", "1"]],
)
def test_nonsense_from_the_wire_is_refused(data):
    with pytest.raises(ValueError):
        wire.decode(data)


def test_check_and_hint_in_a_namespace(capsys):
    start("06-indexing")
    scope = {"check": check, "torch": torch}
    with pytest.raises(CheckFailed, match="not attempted yet"):
        exec("check('reverse_rows')", scope)
    with pytest.raises(CheckFailed, match="Try: reverse_rows"):
        check("reverse_row")
    torch.manual_seed(5)
    exec(
        "def reverse_rows(x): return x[range(len(x))[::-1]]\nassert check('reverse_rows') is None",
        scope,
    )
    assert torch.equal(torch.rand(2), torch.rand(2, generator=torch.Generator().manual_seed(5)))
    capsys.readouterr()
    for opened in (1, 2, 2):
        hint("reverse_rows")
        assert capsys.readouterr().out.count("Hint ") == opened


@pytest.mark.parametrize(
    ("value", "written_out"),
    [
        ("[3] * 5", True),
        ("dict(a=(1,), b='view')", True),
        ("guess", True),
        ("ran", False),
        ("2 * 3", False),
        ("[x.sum()] * 2", False),
    ],
)
def test_a_prediction_may_be_spelt_in_any_way_that_runs_nothing(value, written_out):
    got = wire.encode(eval(value, {"x": torch.ones(2), "guess": [1, 2], "ran": [3]}))
    sources = [
        "guess = [1]\nran = []",
        "guess.append(2); ran.append(int(x.sum()) + 1)",
        f"p = {value}",
    ]
    assert is_written_out("p", got, sources) is written_out


def test_what_an_answer_prints_is_shown_for_the_failing_input():
    verdict = try_answer(
        EXERCISES["reverse_rows"], "def reverse_rows(x): print('rows', len(x)); return x"
    )
    assert f"printed:\n    rows {len(verdict.inputs['x'])}" in display.as_text(verdict)


def test_progress_says_what_has_not_run_and_what_changed_and_an_interrupt_is_one_line(capsys):
    start("06-indexing")
    scope = {"check": check, "progress": progress}
    exec(
        "cols = [0, 0, 2, 1]\ndef shuffle_cols(x): return x[:, cols]\ncheck('shuffle_cols')", scope
    )
    exec("cols = [0]\nprogress()", scope)
    said = capsys.readouterr().out
    assert "11 of your answers have not run" in said and "a later cell has changed" in said
    with pytest.raises(CheckFailed) as stopped:
        exec("def histogram(*args): raise KeyboardInterrupt\ncheck('histogram')", scope)
    assert stopped.value._render_traceback_() == [str(stopped.value)] and "stopped" in str(
        stopped.value
    )


def test_a_slip_sees_an_error_in_english_whatever_the_language():
    checks, seen = Checks(), []
    slips = [Slip("spy", Text("", ""), when=seen.append)]

    @checks.function(inputs=lambda draw: (mytorch.ones(2, 3),), slips=slips, count=1)
    def answer(x):
        return x

    with speaking("ko"):
        try_answer(checks.exercises["answer"], "def answer(x): x.squeeze(3)")
    assert seen[0].error.startswith("IndexError: ") and seen[0].error.isascii()
