"""Diagrams of a tensor that is nobody's but keeps to the protocol."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pytest

from mytorch import viz


@dataclass(eq=False)
class Own:
    storage: np.ndarray
    shape: tuple
    strides: tuple
    offset: int = 0
    requires_grad: bool = True
    grad_fn: object = None
    grad: object = None

    def t(self):
        return replace(self, shape=self.shape[::-1], strides=self.strides[::-1])

    def __rmul__(self, number):
        node = SimpleNamespace(name="scale", inputs=[self])
        return replace(self, storage=self.storage * number, grad_fn=node, grad=None)


def matrix():
    return Own(np.arange(6.0), (2, 3), (3, 1))


def test_views_share_a_strip():
    x = matrix()
    text = viz.show(x, turned=x.t()).text()
    assert "strides (1, 3)" in text and text.count("6 slots") == 1


@pytest.mark.parametrize("offset", [2, -2])
def test_an_element_outside_the_storage_is_a_question_mark(offset):
    diagram = viz.show(x=replace(matrix(), offset=offset))
    assert diagram.text().count("?") == 2 and diagram.svg().startswith("<svg")


def test_steps_tells_views_from_copies_and_goes_as_far_as_an_error():
    alt = viz.steps(lambda m: (2 * m.t()).nothing(), matrix()).alt
    assert alt.startswith("[start]  m; [view]  t1 = m.t(); [copy]  t2 = 2 * t1; [error]")


def test_graph_shows_the_gradient_that_a_leaf_holds():
    x = matrix()
    x.grad = Own(np.array([77.0]), (2, 3), (0, 0))
    text = viz.graph(3 * x).text()
    assert "[scale]" in text and "[leaf]\nx" in text and text.count("77.") == 6


def test_a_keyword_names_a_tensor_before_any_variable_does():
    x = matrix()
    alias = x
    assert "[leaf]\nx" in viz.graph(3 * x, x=alias).text()


def test_graph_survives_a_cycle_and_refuses_a_tensor_without_a_graph():
    x = matrix()
    x.grad_fn = SimpleNamespace(name="loop", inputs=[x])
    assert viz.graph(x).text().count("[loop]") == 1
    with pytest.raises(ValueError, match="no graph"):
        viz.graph(replace(matrix(), requires_grad=False))
