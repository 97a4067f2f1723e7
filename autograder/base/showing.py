"""Shows a result in a notebook, or prints it where there is none."""

import sys
from typing import Any


def shell() -> Any:
    """IPython's shell if this runs in one, or else None."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def show(text: str, html: str) -> None:
    if shell() is not None:
        sys.modules["IPython"].display.display({"text/plain": text, "text/html": html}, raw=True)
    else:
        print(text)


class ShownPlainly(Exception):
    """An error of which a notebook shows only the message, and no traceback through our code."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]
