"""The ``%%strides`` cell magic, which ``%load_ext mytorch`` installs."""

from __future__ import annotations

from typing import Any

from mytorch.errors import fault
from mytorch.interop.listener import listening
from mytorch.interop.mirror import Mirror
from mytorch.viz._steps import Chain
from mytorch.viz.diagram import Diagram


def register(shell: Any) -> None:
    def strides(line: str, cell: str) -> Diagram:
        """Run the cell, and draw each tensor operation in it."""
        if line.strip():
            raise fault("strides_magic_options", line=line.strip())
        code = compile(shell.transform_cell(cell), "<%%strides>", "exec")
        before, chain, mirror = dict(shell.user_ns), Chain(everything=True), Mirror()
        try:
            with listening(chain, mirror):
                exec(code, shell.user_ns)
        except Exception as error:
            chain.fail(error)
        # A variable that was given a new tensor also names the one that it held before.
        for variables in (before, shell.user_ns):
            chain.name_after({name: mirror.known(value) for name, value in variables.items()})
        return chain.diagram()

    shell.register_magic_function(strides, "cell")
