"""Trained networks as answers: how they are stored, run, graded and ranked."""

import base64
import contextlib
import json
import re
import zlib
from dataclasses import replace

import nbformat
import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

import mytorch
from autograder.checks import display
from autograder.checks.judge import judge
from autograder.checks.networks import inference, pack, stored
from autograder.checks.networks.export import CannotPack
from autograder.checks.networks.scoring import Task
from autograder.checks.observe import observe
from autograder.checks.recorded import read_records, records_of
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.course.student.merging import Work
from autograder.course.student.versions import Saved
from autograder.record.results import FileResult
from mytorch import nn
from tests.classes import ONE, THREE, TWO, Class
from tests.handins import Bench, as_bytes, code

LESSON, NAME = "21-project", "hangul_reader"


def exercise():
    return Course().exercises(LESSON)[NAME]


def cell_of(notebook):
    return next(cell for cell in notebook["cells"] if cell.get("id") == NAME)


def model_text():
    return re.search(r'"(network-1:.*)"', cell_of(filled_in(LESSON))["source"])[1]


def weakened():
    """The model answer with a vowel that it can never choose."""
    *body, last = stored.layers_in(model_text())
    last.arrays["bias"][19] = -1000
    layers = [*body, last]
    for each in layers:
        if "step" in each.arrays:
            step, weight = each.arrays.pop("step"), each.arrays["weight"]
            weight *= step.reshape(-1, *[1] * (weight.ndim - 1))
    return stored.as_text(layers)


def holding(text):
    return filled_in(LESSON, answers={NAME: f"{NAME} = {text!r}"})


def verdict_on(text, sources=(), of=None, **names):
    of = of or exercise()
    return judge(of, of.cases(), observe(of.request([]), {NAME: text, **names}, sources))


def tiny(*first, outputs=68):
    return nn.Sequential(*first, nn.AdaptiveMaxPool2d(2), nn.Flatten(), nn.Linear(4, outputs))


def of_every_layer(torch):
    nn = torch.nn

    class Residual(nn.Module):
        def __init__(self, *layers):
            super().__init__()
            self.layers = nn.Sequential(*layers)

        def forward(self, x):
            return x + self.layers(x)

    return nn.Sequential(
        nn.Conv2d(1, 6, (5, 3), (2, 1), (2, 0)), nn.BatchNorm2d(6), nn.LeakyReLU(0.2),
        nn.MaxPool2d(3, 2, 1), nn.Dropout2d(),
        Residual(nn.Conv2d(6, 6, 3, padding="same", dilation=2, groups=3, bias=False), nn.GELU()),
        nn.AvgPool2d(2, 1, 1), nn.SiLU(), nn.AdaptiveMaxPool2d((5, 6)), nn.ReLU6(),
        nn.Sequential(nn.AdaptiveAvgPool2d((2, 4)), nn.Identity(), nn.Flatten()),
        nn.Linear(48, 9), nn.BatchNorm1d(9), nn.Tanh(), nn.Dropout(), nn.Linear(9, 9), nn.Sigmoid(),
        nn.ReLU(),
    )  # fmt: skip


@pytest.mark.parametrize("library", ["mytorch", "real_torch"])
def test_a_stored_network_computes_what_the_model_does_in_eval_mode(library, request):
    torch = mytorch if library == "mytorch" else request.getfixturevalue(library)
    torch.manual_seed(0)
    model, images = of_every_layer(torch), torch.rand(20, 1, 28, 28)
    for _ in range(20):  # so that the running statistics matter
        model(images)
    layers = stored.layers_in(pack(model))
    assert all(each.training for each in model.modules())
    assert stored.count_parameters(layers) == sum(p.numel() for p in model.parameters())
    expected = model.eval()(images).detach().numpy()
    assert np.abs(inference.run(layers, images.numpy()) - expected).max() < 0.1 * expected.std()


def test_scores_do_not_depend_on_the_order_of_the_sums():
    rng = np.random.default_rng(0)
    weight, inputs = rng.integers(-127, 128, (68, 5000)) * 1.0, rng.normal(0, 900, (8, 5000))

    def scores(order):
        return inference.run(
            [stored.Layer("Linear", {}, {"weight": weight[:, order]})], inputs[:, order]
        )

    assert np.array_equal(scores(np.arange(5000)), scores(rng.permutation(5000)))


def test_work_is_counted_as_the_lesson_says():
    model = nn.Sequential(nn.Conv2d(1, 8, 5, 2, 2), nn.Flatten(), nn.Linear(8 * 14 * 14, 3))
    shape, work = inference.measure(stored.layers_in(pack(model)), (1, 28, 28))
    assert (shape, work.multiplications) == ((3,), 200 * 14 * 14 + 8 * 14 * 14 * 3)


def test_what_cannot_be_stored_faithfully_is_refused():
    hooked, diverged = tiny(), tiny()
    hooked.register_forward_hook(lambda module, inputs, result: -result)
    diverged[-1].weight.data[0, 0] = float("nan")
    for model, words in [
        (tiny(nn.Softmax(1)), "cannot store a Softmax"),
        (hooked, "would not compute"),
        (diverged, "nan"),
        (nn.Sequential(nn.Flatten()), "a layer with weights"),
    ]:
        with pytest.raises(CannotPack, match=words):
            pack(model)


def with_head(change):
    head, _, body = zlib.decompress(base64.b64decode(pack(tiny())[10:])).partition(b"\n")
    content = json.dumps(change(json.loads(head))).encode() + b"\n" + body + bytes(4000)
    return stored.PREFIX + base64.b64encode(zlib.compress(content)).decode()


def window(**settings):
    usual = {"kernel_size": [1, 1], "stride": [1, 1], "padding": [0, 0], "dilation": [1, 1]}
    return ["MaxPool2d", usual | settings, {}]


@pytest.mark.parametrize(
    ("make", "failure", "words"),
    [
        (lambda: model_text()[:-40], "type", "not a whole network"),
        (lambda: model_text()[:900] + model_text()[904:], "type", "not a whole network"),
        (lambda: "", "type", "not a whole network"),
        (lambda: with_head(lambda head: 5), "type", "not a whole network"),
        (lambda: with_head(lambda head: [["exec", {}, {}], *head]), "shape", "must take"),
        (lambda: with_head(lambda h: [window(padding=[10**9, 0]), *h]), "shape", "must take"),
        (lambda: with_head(lambda h: [window(padding=[64, 64])] * 50 + h), "rule", "windows"),
        (lambda: pack(tiny(outputs=19)), "shape", r"Yours gives \(N, 19\)"),
        (
            lambda: pack(nn.Sequential(nn.Flatten(), nn.Linear(784, 68))),
            "rule",
            "53,380 parameters",
        ),
        (
            lambda: pack(tiny(nn.Conv2d(1, 30, 1), nn.Conv2d(30, 30, 3), nn.Conv2d(30, 1, 1))),
            "rule",
            "multiplications",
        ),
    ],
)
def test_a_network_that_is_damaged_or_unfit_is_told_why(make, failure, words):
    verdict = verdict_on(make())
    assert (verdict.failure, verdict.share, verdict.accuracy) == (failure, 0, None)
    assert re.search(words, display.as_text(verdict))


@pytest.mark.parametrize(("right", "count", "rung"), [(57, 100, 57), (161, 250, 64.4)])
def test_a_rung_is_reached_at_its_very_accuracy(right, count, rung):
    model = tiny(outputs=2)
    model[-1].bias.data[0] = 1000
    labels = np.arange(count) // right  # in floats, 0.57 * 100 is below 57
    task = Task(lambda part, seed: (np.zeros((count, 1, 28, 28)), labels), [2], 100, 100)
    ladder = {"a": [rung, rung + 1]}
    verdict = verdict_on(pack(model), of=replace(exercise(), task=task, spec=lambda: ladder))
    assert (verdict.failure, verdict.share, verdict.accuracy) == ("accuracy", 0.5, right / count)


def test_weights_that_are_only_in_memory_or_out_of_date_are_pointed_out():
    scope = {"pack": pack, "model": (model := tiny())}
    exec(call := f"{NAME} = pack(model)", scope)
    literal = f"{NAME} = {(text := scope[NAME])!r}"
    assert verdict_on(text, [literal, call]).mistake == "not stored"
    fresh = verdict_on(text, [call, literal], model=model)
    assert (fresh.failure, fresh.note) == ("accuracy", None)
    model[-1].bias.data += 1
    assert "pack it again" in verdict_on(text, [call, literal], model=model).note.en


def test_an_exams_kit_checks_only_that_a_network_is_stored():
    records = records_of(Course().assignment(LESSON), Course().exercises(LESSON), is_exam=True)
    sealed = read_records(records).exercises[NAME]
    assert display.state_of(verdict_on(model_text(), of=sealed)) == "ready"
    assert verdict_on(model_text(), [f"{NAME} = pack(model)"], of=sealed).mistake == "not stored"


@pytest.fixture(scope="module")
def bench():
    with contextlib.closing(Bench(lesson=LESSON)) as opened:
        yield opened


TRAINING = [
    "model = small_cnn()\nwhile True:\n    train(model, 10**6, change=warp)",
    "%%time\nfor epoch in range(10**9):\n    resample(x_train[:, 0], rows, cols)",
    f"history = globals()['train'](model, 10**6)\nprint(len({NAME}))\nsave({NAME}, train(model, 9))",
]


def test_no_training_runs_in_grading_and_no_input_or_seed_reaches_the_student(bench):
    notebook = filled_in(LESSON)
    at = notebook["cells"].index(cell_of(notebook))
    notebook["cells"][at:at] = map(code, TRAINING)
    for steps in bench.read(notebook).program:
        assert steps and not [s for s in steps if "train" in getattr(s, "source", "")[:200]]
    assert bench.failures(notebook) == {}
    assert len(told := json.dumps(bench.examiner.plan.requests[NAME])) < 200 and "seed" not in told


def test_a_cell_that_still_calls_pack_is_told_so_and_trains_nothing(bench):
    notebook = filled_in(LESSON, answers={NAME: f"train(model, 10**6)\n{NAME} = pack(model)"})
    verdicts = bench.verdicts(notebook)
    assert {n: v.mistake for n, v in verdicts.items() if v.failure} == {NAME: "not stored"}


def test_grading_draws_fresh_images_and_agrees_with_the_notebook_on_the_same_ones(bench):
    graded, of = bench.verdicts(holding(text := weakened()))[NAME], exercise()
    seen = observe(of.request([]), {NAME: text}, [])
    assert 0 < graded.share < 1 and graded.accuracy != verdict_on(text).accuracy
    assert judge(of, of.cases("a private seed"), seen) == graded


def test_the_weights_survive_a_change_of_language():
    blanks = Course().assignment(LESSON).blank
    english = nbformat.from_dict(holding(model_text()))
    korean = Work(blanks, [Saved(english, 1)]).notebook("ko", None)
    assert cell_of(korean)["source"] == cell_of(english)["source"]


@pytest.mark.costly
def test_pack_fills_its_own_cell_and_never_one_with_other_code():
    manager, client = start_new_kernel()

    def payloads(source):
        reply = client.execute_interactive(source, output_hook=lambda message: None, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        return reply["content"]["payload"]

    try:
        setup = "from autograder.checks.networks import pack\nfrom mytorch import nn\n"
        setup += "model = nn.Sequential(nn.Flatten(), nn.Linear(784, 2))\n"
        assert payloads(f"{setup}answer = pack(model)") == []
        (filled,) = payloads("answer = pack(model)  # mine")
        assert filled["replace"] and payloads(f"before = answer\n{filled['text']}") == []
        payloads("assert answer == before and answer.startswith('network-1:')")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_accuracies_are_stored_with_the_result():
    for result in (FileResult(), FileResult(accuracies={NAME: 0.5})):
        assert FileResult.unpacked(result.packed(), "") == result


@pytest.mark.costly
def test_the_report_ranks_the_class(tmp_path):
    room = Class(tmp_path, lesson=LESSON)
    texts = {ONE: "network-1:", TWO: weakened(), THREE: model_text()}
    room.grade({f"{student}.ipynb": as_bytes(holding(text)) for student, text in texts.items()})
    room("report")
    page = (room.root / "report.html").read_text("utf-8")
    table = page.partition('class="ranking"')[2].partition("</table>")[0]
    rows = re.findall(r'<tr><td class="number">(.)<td><a href="#s-(\d+)', table)
    assert rows == [("1", THREE), ("2", TWO), ("–", ONE)]
    room("feedback")
    assert "mean accuracy" in room.page(TWO) and model_text()[200:300] not in room.page(THREE)


@pytest.mark.parametrize(
    ("form", "is_stored"),
    [
        ("{name}: str = {text}", True),
        ("{name} = (\n{text}\n)", True),
        ("w = {text}\n{name} = w", False),
    ],
)
def test_the_notebook_and_the_grader_agree_on_what_is_stored(bench, form, is_stored):
    cell = form.format(name=NAME, text=repr(model_text()))
    graded = bench.verdicts(filled_in(LESSON, answers={NAME: cell}))[NAME]
    assert verdict_on(model_text(), [cell]).passed == graded.passed == is_stored
