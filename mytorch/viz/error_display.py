"""One of our errors in a notebook: the student's own lines, and a picture where one helps."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from traceback import walk_tb
from types import TracebackType

import mytorch
from mytorch import tracing
from mytorch.errors import details_of
from mytorch.viz._explain_view import explain_view
from mytorch.viz.diagram import Diagram
from mytorch.viz.shape_tables import clash_table
from mytorch.viz.subject import MAX_DIMENSIONS

_OURS = Path(mytorch.__file__).parent


def _outside(traceback: TracebackType | None) -> TracebackType | None:
    kept = None
    while traceback and Path(traceback.tb_frame.f_code.co_filename).is_relative_to(_OURS):
        traceback = traceback.tb_next
    if traceback:
        later = _outside(traceback.tb_next)
        kept = TracebackType(later, traceback.tb_frame, traceback.tb_lasti, traceback.tb_lineno)
    return kept


def _operands(error: BaseException) -> Iterator[mytorch.Tensor]:
    for frame, _ in walk_tb(error.__traceback__):
        if Path(frame.f_code.co_filename).is_relative_to(_OURS):
            yield from tracing.tensors_in(frame.f_locals.get("input"))


def picture_of(error: BaseException) -> Diagram | None:
    details = details_of(error)
    if details is None:
        return None
    if table := clash_table(details):
        return Diagram(table, details.problem())
    if details.kind == "view_impossible":
        tensor = next(_operands(error), None)
        if tensor is not None and tensor.ndim <= MAX_DIMENSIONS:
            return explain_view(tensor, details.fields["shape"])
    return None


def shown(error: BaseException) -> list[str]:
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.display import display

    if not vars(error).get("is_drawn"):  # IPython asks again, for its history
        vars(error)["is_drawn"] = True
        with tracing.listening(None):
            if picture := picture_of(error):
                display(picture)
    formatter = InteractiveShell.instance().InteractiveTB
    return list(formatter.structured_traceback(type(error), error, _outside(error.__traceback__)))
