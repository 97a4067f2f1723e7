"""An unstable sort promises no order of equal values, so a check must not let an answer rely on one."""

import mytorch
from autograder.checks.lineage import Lineage
from mytorch import tracing

TIES_REVERSED = "[ties reversed]"


class TieReverser(tracing.Listener):
    """Rewrites the indices that an unstable sort returns, and passes every event on to a `Lineage`."""

    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage

    def after(self, event: tracing.Event) -> None:
        is_unstable = event.name in ("sort", "argsort") and not event.kwargs.get("stable")
        if is_unstable and event.effect != "error" and _reverse_ties(event):
            self._lineage.anywhere.add(TIES_REVERSED)
        self._lineage.after(event)


def _reverse_ties(event: tracing.Event) -> bool:
    """Puts the indices of equal values in reverse order, and returns whether there were any."""
    values, positions = event.inputs[0], event.outputs[-1]
    dim = event.args[1] if len(event.args) > 1 else event.kwargs.get("dim", -1)
    if not values.ndim or values.requires_grad:
        return False
    options = {name: value for name, value in event.kwargs.items() if name != "input"}
    mirrored = values.flip(dim).argsort(*event.args[1:], **options)
    reversed_ties = values.shape[dim] - 1 - mirrored
    had_ties = not mytorch.equal(positions, reversed_ties)
    positions.copy_(reversed_ties)
    return had_ties
