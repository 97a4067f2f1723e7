"""`viz.explain` against accounts that know nothing of how it works."""

import itertools
import math
import random
from xml.etree import ElementTree

import numpy as np
import pytest

import mytorch as torch
import mytorch.nn.functional as F
from mytorch import viz
from mytorch.language import speaking
from mytorch.viz._explain import Computation
from mytorch.viz.error_display import picture_of

INDEX = torch.tensor([[2, 0, 1], [1, 1, 0], [0, 2, 2]])
PLACES = torch.tensor([[2, 0, 1], [1, 2, 0]])
MASK = torch.tensor([[True, False, True], [False, False, True], [True, False, False]])


def through_a_view(x, y):
    z = x.clone()
    z.t()[1:].mul_(y[0])
    z[0, 2] = y[2, 2]
    return z


def by_index(x, y):
    z = x.clone()
    z[[0, 2], [1, 1]] = y[1, :2]
    z[MASK] = 2.0
    return z


def into_zeros(x, y):
    z = torch.zeros_like(x)
    z[1:] += y[:2]
    z[0].copy_(x[2])
    z[:, 0].fill_(3)
    return z


# Each takes two 3×3 tensors to one, so that any of them can follow any other.
LINKS = [
    through_a_view,
    by_index,
    into_zeros,
    lambda x, y: x + y[0],
    lambda x, y: x[:, :1] * y[1] - 2,
    lambda x, y: 1 - x / (y**2 + 1),
    lambda x, y: -x.t() * 0 + torch.maximum(y, x[0, 0]),
    lambda x, y: x @ y,
    lambda x, y: (x[0] @ y) * (x @ y[1])[:, None],
    lambda x, y: (x[:, None, :] @ y.expand(3, 3, 3)).squeeze(1),
    lambda x, y: torch.einsum("ii,jk->kj", x, y),
    lambda x, y: torch.einsum("ij,kj,k->ik", x, y, y[0]),
    lambda x, y: torch.outer(x[0], y[:, 1]) + x[1].dot(y[1]),
    lambda x, y: x.sum(0, keepdim=True) + y.mean(1, keepdim=True),
    lambda x, y: x - y[1:].amax(),
    lambda x, y: x.max(1).values + y.prod(0)[:, None],
    lambda x, y: x.softmax(1) + y.log_softmax(0),
    lambda x, y: x.masked_fill(MASK, 0.5) + torch.where(MASK[0], x, y),
    lambda x, y: x[[2, 0, 0]] + y[INDEX, INDEX.t()],
    lambda x, y: x[MASK][:3] * y[..., None, INDEX[0]][:, 0],
    lambda x, y: x.gather(1, INDEX) + y.index_select(0, INDEX[1]),
    lambda x, y: x.scatter(1, PLACES[:, :2], y),
    lambda x, y: x.scatter_add(0, INDEX, y),
    lambda x, y: x.index_add(1, INDEX[1], y),
    lambda x, y: torch.cat([x[1:], y[:1]]).flip(1).roll(1, 0),
    lambda x, y: torch.cat([x[:, 2:], y[:, :0], y[:, :1].expand(-1, 2)], -1).cumsum(1),
    lambda x, y: torch.stack([x, y], 2).reshape(-1)[3:12].view(3, 3).tril(),
    lambda x, y: x.cumsum(1) + y.cumprod(0),
    lambda x, y: (F.pad(x, (1, 1, 1, 1), value=2).unfold(0, 3, 1).unfold(1, 3, 1) * y).sum((2, 3)),
    lambda x, y: F.unfold(x[None, None], 2)[0, :3, 1:] + y.double().float(),
    lambda x, y: torch.stack([row * y[0, 0] for row in x]),
    lambda x, y: F.linear(x, y, x[0]) + torch.addmm(y[1], x, y),
    lambda x, y: F.conv2d(x[None], y[None, None, :2, :2], y[2, 2:], 1, 1, 2)[0],
    lambda x, y: F.conv1d(x[None], y[:, None], padding="same", groups=3)[0],
    lambda x, y: F.max_pool2d(x[None], 2, 2, 1)[0].sum() + F.avg_pool1d(y, 2, 1)[:, :1] + x,
    lambda x, y: F.adaptive_max_pool1d(x, 2)[:, 1:] + F.embedding(INDEX[1], y),
    lambda x, y: F.layer_norm(x, (3,), y[0], y[1], 1.0),
    lambda x, y: F.batch_norm(x, None, None, y[0], None, True, eps=1.0),
    lambda x, y: x * F.cross_entropy(y, INDEX[0], reduction="none") + F.mse_loss(x[0], y[0]),
]


def chain(seed):
    rng = random.Random(seed)
    links = [LINKS[seed]] if seed < len(LINKS) else rng.choices(LINKS, k=rng.choice([2, 3]))

    def f(x, y):
        for link in links:
            x, y = link(x, y), x
        return x

    x, y = (torch.tensor([rng.randint(-4, 4) / 2 for _ in range(9)]).view(3, 3) for _ in "xy")
    return f, x, y.t()


@pytest.mark.parametrize("seed", range(len(LINKS) + 70))
def test_a_cell_is_lit_exactly_if_spoiling_it_spoils_the_result(seed):
    f, *inputs = chain(seed)
    spoils = np.zeros((2, 3, 3, 3, 3), bool)
    for which, i, j in itertools.product(range(2), range(3), range(3)):
        spoilt = [each.clone() for each in inputs]
        spoilt[which][i, j] = math.nan
        spoils[which, i, j] = f(*spoilt).isnan().numpy()
    computation = Computation(f, inputs)
    for at in itertools.product(range(3), range(3)):
        assert np.array_equal(list(computation.lit(at).values()), spoils[(..., *at)])


@pytest.mark.parametrize("seed", range(len(LINKS)))
def test_the_arithmetic_comes_to_the_result(seed):
    f, x, y = chain(seed)
    names = {
        "exp": math.exp,
        "log": math.log,
        "maximum": max,
        "amax": max,
        "float32": float,
        "sqrt": math.sqrt,
        "max": lambda *values: max(values),
    }
    for at in [(0, 0), (1, 2), (2, 1)]:
        line = viz.explain(f, x, y, at=at).alt.split(". Lit")[0]
        for side in line.replace("×", "*").replace("−", "-").split(" = ")[1:]:
            value = eval(side, names | {"x": x, "y": y, "float64": float})
            assert float(value) == pytest.approx(f(x, y)[at].item(), rel=2e-3, abs=2e-3), line


@pytest.mark.parametrize(
    "f",
    [
        lambda x, i: x[i],
        lambda x, i: x[1:, i],
        lambda x, i: x[..., i, None],
        lambda x, i: x[i, :, i[0]],
        lambda x, i: x[0, :, i],
        lambda x, i: x[0].gather(0, i),
        lambda x, i: x.index_select(2, i[1]),
        lambda x, i: F.one_hot(i, 3),
    ],
)
def test_an_index_cell_is_lit_exactly_if_changing_it_changes_the_result(f):
    x = torch.arange(27).view(3, 3, 3)
    computation = Computation(f, [x, PLACES])
    changes = np.zeros((2, 3, *f(x, PLACES).shape), bool)
    for i, j, other in itertools.product(range(2), range(3), range(3)):
        changed = PLACES.clone()
        changed[i, j] = other
        changes[i, j] |= (f(x, changed) != f(x, PLACES)).numpy()
    for at in np.ndindex(changes.shape[2:]):
        assert np.array_equal(computation.lit(at, with_choosers=True)["i"], changes[(..., *at)])


@pytest.mark.parametrize(
    ("f", "cause"),
    [
        (lambda x: torch.cdist(x, x) + 1, "cdist"),
        (lambda x: x * x.max().item(), "item"),
        (lambda x: x if x.sum() > 0 else -x, "bool"),
        (lambda x: x.view(torch.int32), "view(dtype)"),
        (lambda x: torch.tensor([x[0, 0], x[1, 1]]), "tensor"),
    ],
)
def test_what_cannot_be_followed_is_named_and_nothing_is_lit(f, cause):
    picture = viz.explain(f, torch.ones(2, 2))
    assert cause in picture.alt and "cannot follow" in picture.alt
    assert 'stroke-width="2.4"' not in picture.svg()


def test_the_inputs_are_left_alone_and_drawn_as_they_were():
    x = torch.tensor([1, 2])
    assert viz.explain(lambda x: x.mul_(5), x, at=-1).alt.startswith("out[1] = 2×5 = 10.")
    assert x.tolist() == [1, 2]


def test_a_scalar_a_pair_and_a_large_tensor():
    x = torch.arange(6).view(2, 3)
    assert viz.explain(torch.sum, x).alt.startswith("out = 0 + 1 + 2 + 3 + 4 + 5 = 15.")
    assert viz.explain(lambda x: x.max(1), x, at=1).alt.startswith("out[1] = max(3, 4, 5) = 5.")
    big = torch.ones(300, 300)
    picture = viz.explain(lambda a, b: a @ b, big, big, at=(150, 7))
    assert (
        picture.alt == "out[150, 7] = 1×1 + 1×1 + 1×1 + … + 1×1 = 300. Lit cells in a: 300, b: 300."
    )
    assert picture.scene.width < 920 and picture.scene.height < 768


@pytest.mark.parametrize(
    ("f", "marked"),
    [
        (lambda x: x + x[:, 0], ["3!", "2!"]),
        (lambda x: x @ x, ["3!", "2!"]),
        (lambda x: torch.cat([x, x[:, :1]]), ["3!", "1!"]),
    ],
)
def test_shapes_that_do_not_fit_are_drawn_with_the_clash(f, marked):
    words = viz.explain(f, torch.ones(2, 3)).text().split()
    assert [word for word in words if word.endswith("!")] == marked


@pytest.mark.parametrize("at", [(2, 0), 0, (0, 0, 0), (0.5, 0), "ab"])
def test_an_element_that_is_not_there(at):
    with pytest.raises(IndexError, match=r"shape is \(2, 3\)"):
        viz.explain(torch.neg, torch.ones(2, 3), at=at)


def test_it_speaks_korean():
    with speaking("ko"):
        picture = viz.explain(torch.add, torch.ones(2, 3), torch.ones(3))
    assert "늘어난" in picture.text() and "표시한 원소" in picture.alt


def test_a_name_stays_text():
    x = torch.ones(2)
    names = {"viz": viz, "torch": torch, "held": [x], "<b>&": x}
    picture = eval("viz.explain(torch.neg, *held)", names)
    assert "<b>&" in "".join(ElementTree.fromstring(picture.svg()).itertext())
    assert "<b>" not in picture.html()


def test_a_number_on_the_left_stays_there():
    x = torch.tensor([4.0])
    assert viz.explain(lambda x: 1 - 8 / x, x).alt.startswith("out[0] = 1 − 8 / 4 = −1.")
    assert "t1 = 8 / x" in viz.steps(lambda x: 8 / x, x).alt


def test_a_narrow_integer_is_named_where_it_may_wrap():
    x = torch.tensor([200], dtype=torch.uint8)
    assert viz.explain(lambda x: x + 100, x).alt.startswith("out[0] = uint8(200 + 100) = 44.")


def test_a_failed_view_is_drawn_for_the_tensor_that_failed():
    with pytest.raises(RuntimeError) as caught:
        torch.arange(6).view(2, 3).t().view(6)
    picture = picture_of(caught.value)
    assert "strides (1, 3)" in picture.text() and ".view(6)" in picture.alt
