"""The Tensor class before it has its methods, so that the operations can import it."""

from typing import TYPE_CHECKING, TypeVar, cast

from mytorch._left_out import left_out_methods

T = TypeVar("T", bound=type)

if TYPE_CHECKING:
    from mytorch._tensor import Tensor as Tensor
else:

    class Tensor(left_out_methods()):
        __module__ = "mytorch"
        __slots__ = (
            "__dict__", "__weakref__",
            "_array", "_base", "_dtype", "_history", "_layout", "_storage", "_writes",
        )  # fmt: skip


def completing(written: T) -> T:
    """Gives `Tensor` all that the class statement in _tensor.py holds, and returns it in that class's place."""
    for name, value in vars(written).items():
        if name not in ("__dict__", "__weakref__", "__module__"):
            setattr(Tensor, name, value)
    return cast(T, Tensor)
