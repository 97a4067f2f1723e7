"""Resuming, copying and padding against real PyTorch, and the advice for common slips."""

import functools
import io
import re

import numpy as np
import pytest

import mytorch
from mytorch import nn
from mytorch._left_out import is_left_out
from mytorch._substitutes import NUMPY_FUNCTIONS, NUMPY_METHODS
from mytorch.errors import details_of
from mytorch.language import speaking
from tests.mytorch.nn.programs import assert_alike

SCHEDULES = [
    "StepLR(o, 2, 0.5, last)",
    "MultiStepLR(o, [2, 4], 0.5, last)",
    "ExponentialLR(o, 0.5, last)",
    "CosineAnnealingLR(o, 5, 0.1, last)",
    "LambdaLR(o, lambda epoch: 0.5**epoch, last)",
]
PROGRAMS = {
    "copies": """
import copy
model = nn.Linear(2, 2); model.bias.requires_grad_(False); model.weight.note = 1
x = torch.ones(2, requires_grad=True); model(x).sum().backward()
twin, y = copy.deepcopy((model, x))
see(twin.weight, twin.weight.grad, y.grad, twin.bias.requires_grad, hasattr(twin.weight, "note"))
part = copy.deepcopy(nn.Parameter(torch.ones(4, 3).t()[1:]))
see(part.stride(), part.storage_offset(), type(part).__name__)
optimizer = torch.optim.Adam(model.parameters()); optimizer.note = 1
see(hasattr(copy.deepcopy(optimizer), "note"), copy.deepcopy(optimizer).param_groups[0]["params"][0].grad)
""",
    "an optimizer's state": """
w, wide = torch.ones(2, requires_grad=True), torch.ones(2).double().requires_grad_()
first = torch.optim.Adam([w]); w.sum().backward(); first.step()
same, other = torch.optim.AdamW([w]), torch.optim.Adam([wide])
same.load_state_dict(first.state_dict()); other.load_state_dict(first.state_dict())
see(same.state[w]["exp_avg"] is first.state[w]["exp_avg"], same.state[w] is first.state[w])
see(other.state_dict(), same.state_dict())
old = first.state_dict(); old["state"][0]["step"] = 3; del old["param_groups"][0]["maximize"]
first.load_state_dict(old); first.step(); see(w, first.state_dict())
""",
    "a group without a floor": """
optimizer = torch.optim.SGD([torch.ones(1)], 1.0)
schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, patience=1, min_lr=[0.1])
optimizer.add_param_group({"params": torch.ones(1)}); schedule.step(1); schedule.step(1)
fails(lambda: schedule.step(1)); fails(lambda: schedule.step(1))
""",
    "a loop that stops early": """
generator = torch.Generator().manual_seed(0)
see(next(iter(data.RandomSampler(range(9), True, 70, generator))), torch.rand(1, generator=generator))
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_shows_the_same(name, real_torch):
    assert_alike(PROGRAMS[name], real_torch)


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_schedule_resumes_from_last_epoch(schedule, real_torch):
    program = f"""
make = lambda last: torch.optim.lr_scheduler.{schedule}
o = torch.optim.SGD([torch.ones(1)], 1.0)
fails(lambda: make(3))
for last in (-1, 3, 4):
    schedule = make(last)
    for _ in range(4):
        see(float(o.param_groups[0]["lr"])); schedule.step()
"""
    assert_alike(program, real_torch)


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.filterwarnings("ignore:Detected call")
def test_pytorch_goes_on_from_our_schedule(schedule, real_torch):
    ours, theirs = (
        eval(
            f"torch.optim.lr_scheduler.{schedule}",
            {"torch": torch, "o": torch.optim.SGD([torch.ones(1)], 1.0), "last": -1},
        )
        for torch in (mytorch, real_torch)
    )
    ours.step()
    theirs.optimizer.load_state_dict(ours.optimizer.state_dict())
    theirs.load_state_dict(ours.state_dict())
    ours.step(), theirs.step()
    assert ours.get_last_lr() == pytest.approx(theirs.get_last_lr())


@pytest.mark.parametrize("kind", ["Constant", "Zero", "Reflection", "Replication", "Circular"])
@pytest.mark.parametrize("ndim", [1, 2, 3])
def test_a_padding_layer(kind, ndim, real_torch):
    program = f"""
for padding in (1, (2, 0, 1, 2, 0, 1)[: 2 * {ndim}]):
    layer = nn.{kind}Pad{ndim}d(padding{", 2.5" * (kind == "Constant")})
    print(layer, layer.padding)
    for batch in ((), (2,)):
        x = torch.rand(*batch, 2, *[3] * {ndim}, requires_grad=True)
        (y := layer(x)).square().sum().backward()
        see(y, x.grad)
fails(lambda: layer(torch.ones([3] * ({ndim} - 1 + {kind == "Circular"}))))
"""
    assert_alike(program, real_torch)


LAYERS = [
    name
    for name, each in vars(nn).items()
    if isinstance(each, type) and not re.match("Identity|Module$|Parameter", name)
]


@pytest.mark.parametrize("name", LAYERS)
def test_a_class_that_is_given_data_says_to_make_the_layer_first(name, real_torch):
    def error_on(torch):
        data = [torch.rand(3, 4), torch.arange(3)][: 1 + name.endswith("Loss")]
        try:
            getattr(torch.nn, name)(*data)
        except Exception as error:
            return error

    ours, theirs = error_on(mytorch), error_on(real_torch)
    assert f"layer = nn.{name}(...)" in str(ours) and "먼저" in details_of(ours).message("ko")
    assert theirs is None or type(ours) is type(theirs) or name == "ModuleDict"


@pytest.mark.parametrize(
    "code",
    ["nn.Embedding(y)", "nn.MSELoss(input=x, target=x)", "nn.BCELoss(x[:1], x[:1])"],
)
def test_other_ways_to_give_a_class_data(code):
    with pytest.raises((TypeError, RuntimeError), match="Make the layer first"):
        eval(code, {"nn": nn, "x": mytorch.rand(3), "y": mytorch.arange(3)})


def test_a_tensor_that_is_a_setting_is_taken():
    class Shifted(nn.Linear):
        def __init__(self, shift):
            super().__init__(len(shift), 1)

    x = mytorch.ones(3)
    assert nn.CrossEntropyLoss(x).weight is x and Shifted(x).in_features == 3
    assert nn.Embedding(mytorch.tensor(3), 2).weight.shape == (3, 2)


@pytest.mark.parametrize("kind", [property, functools.cached_property])
def test_a_typo_inside_a_property_is_named(kind):
    class Net(nn.Linear):
        @kind
        def width(self):
            return self.wieght.shape[1]

    with pytest.raises(AttributeError, match="no attribute 'wieght'"):
        _ = Net(1, 1).width


def test_pytorchs_version_loads_as_a_string(real_torch):
    real_torch.save({"version": real_torch.__version__}, file := io.BytesIO())
    version = mytorch.load(io.BytesIO(file.getvalue()))["version"]
    assert type(version) is str and version == str(real_torch.__version__)


@pytest.mark.parametrize(
    ("owner", "advice"), [("torch.ones(1)", NUMPY_METHODS), ("torch", NUMPY_FUNCTIONS)]
)
def test_a_name_of_numpys_gets_advice_in_both_languages(owner, advice, real_torch):
    ours, theirs = (eval(owner, {"torch": torch}) for torch in (mytorch, real_torch))
    for name, code in advice.items():
        assert hasattr(np if ours is mytorch else np.ndarray, name) and not hasattr(theirs, name)
        with speaking("ko"), pytest.raises(AttributeError, match="NumPy에서") as caught:
            getattr(ours, name)
        english = details_of(caught.value).message("en")
        assert code in str(caught.value) and code in english and not is_left_out(caught.value)
        assert f"has no attribute '{name}'" in english and name not in dir(ours)
