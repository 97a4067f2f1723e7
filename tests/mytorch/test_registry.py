"""One wrapper and one registry: the way of a call is short, and a new operation is known everywhere."""

import re
import sys
from pathlib import Path

import numpy as np

import mytorch as torch
from mytorch import tracing, viz
from mytorch._operation import operation, operator
from mytorch.autograd.rules import gradient
from mytorch.ops.apply import apply_floating
from mytorch.registry import OPERATIONS


def test_the_docs_follow_every_call_of_an_addition():
    x, y = (torch.ones(2, 3, requires_grad=True) for _ in range(2))
    x + y  # layouts and classes of nodes are worked out once
    calls = []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code))
    x + y
    sys.setprofile(None)
    assert len(calls) <= 16 and len({code.co_filename for code in calls}) <= 5
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    named = re.findall(r"`([\w.]+)`", page.partition("**`x + y`**")[2].partition("**`loss")[0])
    assert {code.co_qualname.rpartition("<locals>.")[2] for code in calls} <= set(named)


def test_a_new_operation_is_known_to_the_diagrams():
    @operation("elementwise")
    @gradient("CbrtBackward0", input=lambda grad, result: grad / (3 * result * result))
    def cbrt(input):
        return apply_floating(np.cbrt, input)

    x = torch.tensor([1.0, 8.0], requires_grad=True)
    cbrt(x).sum().backward()
    assert torch.allclose(x.grad, torch.tensor([1 / 3, 1 / 12]))
    assert "cbrt(8" in viz.explain(cbrt, x.detach(), at=1).text()
    assert viz.steps(cbrt, x.detach()).svg().count("fill=") == viz.steps(
        torch.neg, x.detach()
    ).svg().count("fill=")
    del OPERATIONS[cbrt]


def test_an_operator_leaves_a_stranger_its_turn_and_is_not_heard():
    class Stranger:
        def __radd__(self, other):
            return "mine"

    x = torch.ones(2, requires_grad=True)
    with tracing.record() as events:
        assert x + Stranger() == "mine"
    x += Stranger()
    assert x == "mine" and events == []
    assert OPERATIONS[operator(torch.add)] is OPERATIONS[torch.add]
