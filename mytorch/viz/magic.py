"""The ``%%strides`` cell magic, which ``%load_ext mytorch`` installs."""

from __future__ import annotations

from typing import Any

from mytorch import tracing
from mytorch.errors import drawing
from mytorch.viz.diagram import Diagram
from mytorch.viz.stepping import Chain


def register(shell: Any) -> None:
    def strides(line: str, cell: str) -> Diagram:
        """Run the cell, and draw each tensor operation in it."""
        if line.strip():
            raise drawing.STRIDES_MAGIC_OPTIONS(line=line.strip())
        code = compile(shell.transform_cell(cell), "<%%strides>", "exec")
        before, chain = dict(shell.user_ns), Chain(everything=True)
        try:
            with tracing.listening(chain):
                exec(code, shell.user_ns)
        except Exception as error:
            chain.fail(error)
        # A variable that was given a new tensor also names the one that it held before.
        chain.name_after(before)
        chain.name_after(shell.user_ns)
        return chain.diagram()

    shell.register_magic_function(strides, "cell")
