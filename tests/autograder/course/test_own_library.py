"""The library of lessons 17 and 18: assembling, borrowing, playing and exporting it."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

import mytorch
from autograder.base.errors import CourseError
from autograder.checks import display
from autograder.checks.diagnosis.confirmation import with_diagnosis
from autograder.checks.own_library import Tensor
from autograder.checks.own_library.parts import AUTOGRAD, MILESTONES, PARTS, TENSOR
from autograder.course import own_library
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course

NO_OFFSET = """def permute_view(x, dims):
    return Tensor(x.storage, [x.shape[d] for d in dims], [x.strides[d] for d in dims])"""
NOT_INVERTED = "def permute_rule(grad, dims):\n    return grad.permute(dims)"


def cells_of(part, kind="solutions"):
    cells = json.loads(Course().notebook_path(kind, "en", part.lesson).read_bytes())["cells"]
    return {each["id"]: "".join(each["source"]) for each in cells if each["cell_type"] == "code"}


def answers(part, **changed):
    return [(cells_of(part) | changed)[name] for name in part.steps]


def in_notebook(call, part, cells):
    """The result of a call in the lesson's notebook, after these cells have run."""
    return eval(call, {"_ih": [f'start("{part.lesson}")', *cells], **vars(own_library)})


def save(folder, part, cells):
    folder.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": [{"cell_type": "code", "source": each} for each in cells]}
    (folder / f"{part.lesson}.ipynb").write_text(json.dumps(notebook))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (folder := tmp_path / "en" / AUTOGRAD.lesson).mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.lesson)
def test_the_steps_are_the_lessons_exercises(part):
    exercises = Course().exercises(part.lesson)
    assert part.steps == tuple(name for name, each in exercises.items() if not each.is_prediction)


def test_a_wrong_piece_and_a_blank_one_are_borrowed_and_named(capsys):
    blank = cells_of(TENSOR, "assignments")["as_array"]
    cells = answers(TENSOR, permute_view=NO_OFFSET, as_array=blank)
    mine = in_notebook('assemble("as_array")', TENSOR, cells)
    assert "9 of 11. Borrowed from mytorch: `permute_view`, `as_array`" in capsys.readouterr().out
    assert mine.tensor([[1, 2], [3, 4]])[1:].t().tolist() == [[3], [4]]


@pytest.mark.parametrize("where", [".", "../17-own-tensor", "../../ko/17-own-tensor"])
def test_the_earlier_lesson_is_read_from_its_notebook_and_nothing_else_of_it_runs(
    where, here, capsys
):
    save(here / "../../en/17-own-tensor", TENSOR, list(cells_of(TENSOR, "assignments").values()))
    noise = "%time 1\nleft = open('ran', 'w')\nopen('ran', 'w')"
    save(here / where, TENSOR, [noise, "def broken(:", *answers(TENSOR)])
    in_notebook('assemble("as_array")', AUTOGRAD, [])
    assert "every piece so far is yours (11)" in capsys.readouterr().out
    assert not (here / "ran").exists()


def test_without_the_earlier_lesson_or_with_a_damaged_one_its_pieces_are_borrowed(here, capsys):
    (here / "17-own-tensor.ipynb").write_text("{")
    in_notebook("play(chains_tried=40)", AUTOGRAD, answers(AUTOGRAD))
    said = capsys.readouterr().out
    assert "no saved answers" in said and "yours (12)" in said and "agree on all 40" in said


def test_helpers_of_the_same_name_stay_apart(here, capsys):
    first = "def run(x): return x.offset\n" + NO_OFFSET[:-1] + ", run(x))"
    second = "run = np.argsort\ndef permute_rule(grad, dims): return grad.permute(run(dims))"
    save(here, TENSOR, answers(TENSOR, permute_view=first))
    in_notebook("play(chains_tried=60)", AUTOGRAD, answers(AUTOGRAD, permute_rule=second))
    said = capsys.readouterr().out
    assert "yours (11)" in said and "yours (12)" in said and "agree on all" in said


def test_play_shows_the_shortest_chain_that_differs(capsys):
    picture = in_notebook('play("as_array")', TENSOR, answers(TENSOR, permute_view=NO_OFFSET))
    lines = re.findall(r"(?m)^y = y.*", capsys.readouterr().out)
    assert len(lines) == 2 and re.search("permute|transpose", lines[1])
    assert "offset 0" in picture.text()


def test_play_finds_a_wrong_gradient(capsys):
    picture = in_notebook("play()", AUTOGRAD, answers(AUTOGRAD, permute_rule=NOT_INVERTED))
    assert re.findall(r"(?m)^y = y.*", capsys.readouterr().out) == ["y = y.permute(1, 2, 0)"]
    assert "[permute]" in picture.text()


def test_play_never_lets_numpy_follow_strides_out_of_the_storage(capsys):
    far = "def as_array(x): return np.lib.stride_tricks.as_strided(x.storage, x.shape, [2**40] * x.ndim)"
    in_notebook('play("as_array")', TENSOR, answers(TENSOR, as_array=far))
    assert "not inside the storage" in capsys.readouterr().out


def test_a_wrong_piece_costs_only_itself_and_the_milestone_that_names_it():
    exercises = Course().exercises(TENSOR.lesson)
    code = "\n".join(answers(TENSOR, permute_view=NO_OFFSET))
    verdicts = {name: try_answer(exercises[name], code) for name in TENSOR.steps}
    failed = {name: each for name, each in verdicts.items() if not each.passed}
    assert failed.keys() - MILESTONES.keys() == {"permute_view"}
    assert failed["thumbnail"].failure == "rule"
    assert all(words.endswith(": `permute_view`") for words in failed["thumbnail"].advice)


def test_a_wrong_milestone_is_told_its_own_mistake_even_with_no_pieces_round_it():
    exercise = Course().exercises(TENSOR.lesson)["thumbnail"]
    assert (
        try_answer(exercise, "def thumbnail(p): return p[::2, ::2, 1]").mistake == "not transposed"
    )
    right_at_first = try_answer(exercise, "def thumbnail(p): return p[:4:2, :4:2, 1].t()")
    assert right_at_first.failure == "value"


def test_a_failing_piece_is_drawn_and_a_broken_contract_is_told_in_both_languages():
    exercise = Course().exercises(TENSOR.lesson)["permute_view"]
    verdict = try_answer(exercise, NO_OFFSET)
    assert verdict.inputs["x"].storage_offset() == 2 and "<img" in display.as_html(verdict)
    summary = try_answer(exercise, "def permute_view(x, dims): pass").summary
    assert "Is a `return` missing?" in summary.en and "빠뜨리지" in summary.ko


def test_a_near_miss_in_a_piece_is_found_in_its_line():
    exercise = Course().exercises(TENSOR.lesson)["select_view"]
    code = cells_of(TENSOR)["select_view"].replace("x.offset + index", "x.offset - index")
    scope = {"__name__": "__main__", "Tensor": Tensor}
    exec(code, scope)
    verdict = with_diagnosis(exercise, try_answer(exercise, code), scope, [code])
    assert "x.offset - index" in verdict.advice.en


def test_export_leaves_borrowed_pieces_behind_and_spares_another_file(here, capsys):
    in_notebook('export("as_array")', TENSOR, answers(TENSOR, permute_view=NO_OFFSET))
    assert "raise NotImplementedError: `permute_view`" in capsys.readouterr().out
    exec((here / "mylib.py").read_text(), library := {})
    with pytest.raises(NotImplementedError):
        library["tensor"]([[1, 2]]).t()
    (here / "mylib.py").write_text("precious = 1")
    with pytest.raises(CourseError):
        in_notebook('export("as_array")', TENSOR, [])
    assert (here / "mylib.py").read_text() == "precious = 1"


PROGRAM = """
import numpy as np
F, random = torch.nn.functional, np.random.default_rng(1)
x, y = torch.from_numpy(random.normal(size=(12, 4))), torch.from_numpy(np.eye(3)[[0, 1, 2] * 4])
sizes = (5, 4), 5, (3, 5), 3
weights = [torch.from_numpy(random.normal(size=size)).requires_grad_() for size in sizes]
optimizer = torch.optim.SGD(weights, lr=0.3)
for step in range(8):
    optimizer.zero_grad()
    hidden = F.linear(x[step % 2::2], *weights[:2]).relu()
    loss = F.cross_entropy(F.linear(hidden, *weights[2:]), y[step % 2::2])
    loss.backward()
    optimizer.step()
    with torch.no_grad():
        weights[0][0] *= 0.5
    print(f"{loss.item():.9f}")
"""


@pytest.mark.parametrize("other", ["mytorch", "torch"])
def test_the_exported_file_trains_alone_to_the_same_losses(other, here, capsys, request):
    library = mytorch if other == "mytorch" else request.getfixturevalue("real_torch")
    save(here, TENSOR, answers(TENSOR))
    in_notebook("export()", AUTOGRAD, answers(AUTOGRAD))
    assert "NotImplementedError" not in capsys.readouterr().out
    # Without site-packages' hooks, and with our packages and PyTorch barred.
    opening = (
        f"import sys; sys.path[:0] = ['.', {np.__path__[0] + '/..'!r}]\n"
        "sys.modules.update(mytorch=None, autograder=None, torch=None)\nimport mylib as torch"
    )
    command = [sys.executable, "-I", "-S", "-c", opening + PROGRAM]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    exec(PROGRAM, {"torch": library})
    assert printed == capsys.readouterr().out and len(set(printed.split())) == 8


@pytest.mark.parametrize("is_own", [True, False])
def test_the_lessons_network_reads_over_nine_digits_in_ten(is_own, here, capsys):
    save(here, TENSOR, answers(TENSOR))
    demonstrations = "\n".join(cells_of(AUTOGRAD).values())
    weights = re.search(r"(?s)def fresh_weights.*?\n\n\n", demonstrations)[0]
    training = next(each for each in cells_of(AUTOGRAD).values() if "load_digits()" in each)
    scope = {"_ih": answers(AUTOGRAD) * is_own, "np": np, "assemble": own_library.assemble}
    exec(weights + training, scope)
    said = capsys.readouterr().out
    assert ("yours (12)" in said) == is_own and float(re.findall(r"([\d.]+)%", said)[-1]) > 90
