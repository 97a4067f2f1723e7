"""Lists and dicts that a `Module` can see into."""

from __future__ import annotations

import operator
from collections import OrderedDict
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import groupby
from typing import Any, Self

from mytorch._tensor import Tensor
from mytorch.errors import fault
from mytorch.nn.module import Module
from mytorch.nn.parameter import Parameter


class _Holder(Module):
    """Holds modules, unless a subclass says otherwise."""

    def _held(self) -> dict[str, Any]:
        return self._modules

    def _hold(self, name: str, item: Any) -> None:
        self.add_module(name, item)

    def __len__(self) -> int:
        return len(self._held())


class _HoldsParameters(_Holder):
    _tensor_settings = None

    def _held(self) -> dict[str, Any]:
        return self._parameters

    def _hold(self, name: str, item: Any) -> None:
        self.register_parameter(name, Parameter(item) if type(item) is Tensor else item)

    def _listing(self, kind: str) -> str:
        return "\n".join(
            f"  ({name}): Parameter containing: "
            f"[{kind.format(dtype=each.dtype, type=each.type())} of size {'x'.join(map(str, each.shape))}]"
            for name, each in self._held().items()
        )


class _List(_Holder):
    def __iter__(self) -> Iterator[Any]:
        return iter(self._held().values())

    def _name(self, index: int) -> str:
        if not -len(self) <= operator.index(index) < len(self):
            raise fault("layer_index", index=index, count=len(self))
        return list(self._held())[index]

    def _renumber(self, items: list[Any]) -> Self:
        self._held().clear()
        return self.extend(items)

    def _part(self, items: list[tuple[str, Any]]) -> Any:
        return type(self)([item for _, item in items])  # type: ignore[call-arg]

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return self._part(list(self._held().items())[index])
        return self._held()[self._name(index)]

    def __setitem__(self, index: int, item: Any) -> None:
        self._hold(self._name(index), item)

    def __delitem__(self, index: int | slice) -> None:
        items = list(self)
        del items[index]
        self._renumber(items)

    def append(self, item: Any) -> Self:
        self._hold(str(len(self)), item)
        return self

    def extend(self, items: Iterable[Any]) -> Self:
        for item in list(items):
            self.append(item)
        return self

    __iadd__ = extend

    def insert(self, index: int, item: Any) -> Self:
        items = list(self)
        items.insert(index, item)
        return self._renumber(items)

    def pop(self, key: int | slice) -> Any:
        item = self[key]
        del self[key]
        return item


class _Dict(_Holder):
    def __init__(self, items: Mapping[str, Any] | Iterable[Any] | None = None) -> None:
        super().__init__()
        self.update(items or {})

    def update(self, items: Mapping[str, Any] | Iterable[Any]) -> None:
        for name, item in dict(items).items():
            self[name] = item

    def __getitem__(self, key: str) -> Any:
        return self._held()[key]

    def __setitem__(self, key: str, item: Any) -> None:
        self._hold(key, item)

    def __delitem__(self, key: str) -> None:
        del self._held()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._held())

    def keys(self) -> KeysView[str]:
        return self._held().keys()

    def values(self) -> ValuesView[Any]:
        return self._held().values()

    def items(self) -> ItemsView[str, Any]:
        return self._held().items()

    def pop(self, key: str) -> Any:
        return self._held().pop(key)


class Sequential(_List):
    """Layers in a row: each is called on what the one before it gave.

    >>> torch.nn.Sequential(torch.nn.Linear(4, 2), torch.nn.ReLU())
    Sequential(
      (0): Linear(in_features=4, out_features=2, bias=True)
      (1): ReLU()
    )
    """

    def __init__(self, *args: Any) -> None:
        super().__init__()
        named = len(args) == 1 and isinstance(args[0], OrderedDict)
        for name, layer in args[0].items() if named else enumerate(args):
            self.add_module(str(name), layer)

    def _part(self, items: list[tuple[str, Any]]) -> Any:
        return type(self)(OrderedDict(items))

    def __add__(self, other: Sequential) -> Sequential:
        return Sequential(*self, *other)

    def forward(self, input: Any) -> Any:
        for layer in self._modules.values():
            input = layer(input)
        return input


class ModuleList(_List):
    """A list of layers whose parameters are found. Your `forward` decides how they are called."""

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        self.extend(modules or ())

    def _printed_children(self) -> list[str]:
        lines = []
        for text, run in groupby(enumerate(map(repr, self)), key=lambda pair: pair[1]):
            places = [place for place, _ in run]
            several = f"({places[0]}-{places[-1]}): {len(places)} x {text}"
            lines.append(several if len(places) > 1 else f"({places[0]}): {text}")
        return lines


class ModuleDict(_Dict):
    """A dict of layers whose parameters are found."""


class ParameterList(_HoldsParameters, _List):
    """A list of parameters that are found."""

    def __init__(self, values: Iterable[Tensor] | None = None) -> None:
        super().__init__()
        self.extend(() if values is None else values)

    def extra_repr(self) -> str:
        return self._listing("{dtype}")


class ParameterDict(_HoldsParameters, _Dict):
    """A dict of parameters that are found. As in PyTorch, a plain dict is taken in sorted order."""

    def update(self, items: Mapping[str, Any] | Iterable[Any]) -> None:
        super().update(sorted(items.items()) if type(items) is dict else items)

    def extra_repr(self) -> str:
        return self._listing("{type}")
