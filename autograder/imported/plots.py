"""A matplotlib backend that, like a notebook's, shows figures and then closes them."""

from collections.abc import Callable
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg

FigureCanvas = FigureCanvasAgg
listeners: list[Callable[[], None]] = []


def show(*_args: Any, **_options: Any) -> None:
    for each in listeners:
        each()
