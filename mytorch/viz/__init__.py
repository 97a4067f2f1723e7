"""Diagrams of tensors and the storage under them.

>>> from mytorch import viz
>>> x = torch.arange(6).view(2, 3)
>>> diagram = viz.show(x, xt=x.t())
>>> diagram.svg().startswith("<svg")
True
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from mytorch.viz._compare import compare
from mytorch.viz._explain import explain
from mytorch.viz._explain_view import explain_view
from mytorch.viz._graph import graph
from mytorch.viz._measure import measure
from mytorch.viz._network import network
from mytorch.viz._reads import reads
from mytorch.viz._show import show
from mytorch.viz._steps import steps
from mytorch.viz.diagram import Diagram

if TYPE_CHECKING:
    from mytorch.viz.explorer import Explorer

__all__ = [
    "Diagram",
    "compare",
    "explain",
    "explain_view",
    "explore",
    "graph",
    "measure",
    "network",
    "reads",
    "show",
    "steps",
]


def explore(x: object) -> Explorer | Diagram:
    """A widget for trying out layouts over a tensor's storage. The tensor is never changed.

    Without anywidget, this is the still picture of `show`.
    """
    try:
        from mytorch.viz.explorer import Explorer
    except ImportError:
        return show(x=x)
    return Explorer(x)
