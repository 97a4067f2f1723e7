"""Hand-ins on real PyTorch: by choice, and where an answer needs it."""

import contextlib
from importlib import import_module

import pytest

from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.classes import ONE, TWO, WRITTEN, Class, call, work
from tests.handins import LESSON, Bench, as_bytes

LEFT_OUT = "def make_one_hot(x): return torch.special.round(torch.eye(max(x) + 1)[x])"
BY_ARGUMENT = "def make_one_hot(x): return torch.eye(max(x) + 1, pin_memory=False)[x]"
WHICH = "def shuffle_cols(x):\n    assert torch.__name__ == 'torch'\n    return x[:, [0, 0, 2, 1]]"


def notebook(**answers):
    return as_bytes(filled_in(LESSON, answers={WRITTEN: ""} | answers))


@pytest.mark.costly
def test_the_choice_of_library_is_kept_for_the_lesson(real_torch, tmp_path):
    room = Class(tmp_path)
    room.grade({f"{ONE}/a.ipynb": notebook(shuffle_cols=WHICH), f"{TWO}/a.ipynb": work(18, "")})
    assert (room.grades()[ONE], room.grades()[TWO]) == ("18", "18")
    assert "18 / 23 → 20 / 23" in room("grade", LESSON, "--library", "torch")
    assert room.grades()[ONE] == "18"
    room("regrade", LESSON, "--as-released", "--library", "torch", "--apply")
    assert "→" not in room("grade", LESSON, "--force")
    assert (room.grades()[ONE], room.grades()[TWO]) == ("20", "18")
    assert "20 / 23 → 18 / 23" in room("grade", LESSON, "--library", "mytorch")
    path = room.write("mine.ipynb", notebook(shuffle_cols=WHICH))
    assert [call("check", path, *more)[0] for more in ((), ("--library", "torch"))] == [1, 0]


@pytest.mark.costly
@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (LEFT_OUT, None),
        ("from torch.special import round\n" + LEFT_OUT.replace("torch.special.", ""), None),
        (LEFT_OUT.replace("+ 1", "+ 2"), "shape"),
        (BY_ARGUMENT, None),
        (LEFT_OUT.replace("special.round(", "einsum(").replace("[x])", "[x], [0, 1])"), None),
    ],
)
def test_an_answer_that_needs_pytorch_is_run_again_there(answer, failure, real_torch):
    with contextlib.closing(Bench()) as bench:
        verdicts = bench.verdicts(notebook(make_one_hot=answer, shuffle_cols=WHICH))
    assert (
        verdicts["make_one_hot"].failure == failure
        and "real PyTorch" in verdicts["make_one_hot"].note.en
    )
    assert verdicts["shuffle_cols"].failure == "error"


@pytest.mark.parametrize(
    ("answer", "typo"),
    [
        (LEFT_OUT, LEFT_OUT.replace("special.round", "rount")),
        (BY_ARGUMENT, BY_ARGUMENT.replace("pin_memory", "pinned")),
    ],
)
def test_without_pytorch_it_waits_for_the_marker(answer, typo, tmp_path, monkeypatch):
    for module in ("runner.fallback", "runner.examiner", "cli.regrade"):
        monkeypatch.setattr(
            import_module(f"autograder.{module}"), "is_installed", lambda name: name != "torch"
        )
    room = Class(tmp_path)
    said = room.grade(
        {
            f"{ONE}/a.ipynb": notebook(make_one_hot=answer),
            f"{TWO}/a.ipynb": notebook(make_one_hot=typo),
        }
    )
    assert "PyTorch" in said and (room.grades()[ONE], room.grades()[TWO]) == (
        "needs attention",
        "18",
    )
    assert "pip install torch" in room.refusal("grade", LESSON, "--library", "torch")
    room.mark(ONE, 2, "check_make_one_hot")
    assert room.grades()[ONE] == "20"


@pytest.mark.costly
@pytest.mark.parametrize("lesson", Course().names()[1:])
def test_the_runner_passes_every_model_answer_on_pytorch(lesson, real_torch):
    with contextlib.closing(Bench(lesson=lesson, library="torch")) as bench:
        assert bench.failures(filled_in(lesson)) == {}
