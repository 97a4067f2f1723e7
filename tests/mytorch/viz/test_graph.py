from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, strategies as st

import mytorch as torch
from mytorch import viz
from mytorch.viz.scene import Rect


def test_it_names_the_variables_and_shows_each_gradient_without_storing_any():
    x = torch.tensor([[1.0, 2.0], [3.0, 4.0]], requires_grad=True)
    b = torch.tensor([5.0, 7.0], requires_grad=True)
    loss = (x * b).sum()
    diagram = viz.graph(loss, bias=b)
    cards = diagram.text().split("\n\n")
    assert "[SumBackward0]\nloss  shape ()" in cards[0]
    assert any(
        "x  shape (2, 2)" in card and "gradient\n  5.  7.\n  5.  7." in card for card in cards
    )
    assert any("bias  shape (2,)" in card and "gradient\n  4.  6." in card for card in cards)
    assert "summed (2, 2) → (2,)" in diagram.svg() and x.grad is None
    loss.backward()
    assert ".grad\n  4.  6." in viz.graph(loss).text()


def test_it_shows_the_node_at_which_backward_would_fail():
    y = torch.ones(2, requires_grad=True).exp()
    y += 1
    torch.set_language("ko")
    diagram = viz.graph(y, **{"<b>&": y})
    assert "clone()으로" in diagram.text() and "미분한 대상: <b>&.sum()" in diagram.text()
    assert "<b>&" in "".join(ElementTree.fromstring(diagram.svg()).itertext())


def test_a_long_chain_of_large_tensors_makes_a_small_picture():
    y = torch.ones(200, 200, requires_grad=True)
    for _ in range(500):
        y = y + 1
    diagram = viz.graph(y)
    assert "not drawn: 487" in diagram.text() and len(diagram.svg()) < 50_000


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1, max_size=9))
def test_cards_never_overlap_and_stay_inside_the_picture(pairs):
    tensors = [torch.ones(shape, requires_grad=True) for shape in ((), (3,), (2, 3))]
    for a, b in pairs:
        tensors.append(tensors[-1 - a % len(tensors)] * tensors[-1 - b % len(tensors)])
    scene = viz.graph(tensors[-1]).scene
    cards = [
        (x, y, m)
        for x, y, marks in scene.walk()
        for m in marks
        if isinstance(m, Rect) and m.radius == 7
    ]
    assert all(0 <= x <= scene.width - card.width for x, _, card in cards) and len(cards) > 1
    for (x1, y1, a), (x2, y2, b) in combinations(cards, 2):
        assert (
            x1 + a.width <= x2 or x2 + b.width <= x1 or y1 + a.height <= y2 or y2 + b.height <= y1
        )


def test_it_says_why_there_is_nothing_to_draw():
    with pytest.raises(ValueError, match="requires grad"):
        viz.graph(torch.ones(2))
    with pytest.raises(TypeError, match="the result is float"):
        viz.graph(1.0)


def test_the_other_diagrams_take_tensors_that_require_grad():
    x = torch.arange(6.0).view(2, 3).requires_grad_()
    assert (
        viz.compare({"x": x}, x * 2, x * 3).svg()
        == viz.compare({"x": x.data}, x.data * 2, x.data * 3).svg()
    )
    assert "[view]" in viz.steps(lambda x: x.t().sum().backward(), x).text()
