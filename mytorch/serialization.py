"""`save` and `load`, in PyTorch's own file format, so that each library reads the other's files.

The file is a zip. Each storage is one member, as raw bytes. Another member is a pickle, which gives
each tensor's storage, offset, shape and strides. A pickle can name any function for the reader to
call, so this reader knows only the few that rebuild tensors and plain values.
"""

from __future__ import annotations

import io
import os
import pickle
import sys
import zipfile
from collections import Counter, OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, ClassVar

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import check_bounds, description
from mytorch._core import assemble
from mytorch._device import device, require_cpu
from mytorch._size import Size, as_ints
from mytorch._storage import TypedStorage, UntypedStorage
from mytorch._tensor import Tensor
from mytorch.errors import details_of, fault
from mytorch.layout import Layout
from mytorch.nn.parameter import Parameter

File = str | os.PathLike[str] | IO[bytes]


def _tensor(
    storage: TypedStorage, offset: int, shape: Any, strides: Any, requires_grad: bool, *_: Any
) -> Tensor:
    layout = Layout(as_ints(shape), as_ints(strides), as_ints((offset,))[0])
    check_bounds(layout, storage.untyped(), storage.dtype)
    return assemble(storage.untyped(), layout, storage.dtype).requires_grad_(requires_grad)


def _parameter(data: Tensor, requires_grad: bool, *_: Any) -> Tensor:
    return Parameter(data, requires_grad)


def _storage_name(of: _dtypes.dtype) -> str:
    return f"torch {of._legacy_name}Storage"


_READABLE: dict[str, Any] = {
    "torch._utils _rebuild_tensor_v2": _tensor,
    "torch._utils _rebuild_parameter": _parameter,
    "torch Size": Size,
    "torch device": device,
    "collections OrderedDict": OrderedDict,
    "collections Counter": Counter,
    "__builtin__ set": set,
    **{str(of).replace(".", " "): of for of in _dtypes.ALL},
}
_NAMES = {id(thing): name for name, thing in _READABLE.items()}
_PLAIN = (type(None), bool, int, float, str, list, tuple, dict, set, OrderedDict, Counter)
_READABLE |= {_storage_name(of): of for of in _dtypes.ALL}
_READABLE["torch.torch_version TorchVersion"] = str  # the type of torch.__version__


class _StorageType(str):
    """Stands for one of PyTorch's storage classes."""


class _Writer(pickle._Pickler):
    """Python's own pickler, since the compiled one cannot write a name without importing it."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, protocol=2)
        self._write = file.write
        self.storages: dict[tuple[UntypedStorage, _dtypes.dtype], str] = {}

    def persistent_id(self, obj: Any) -> Any:
        if not isinstance(obj, TypedStorage):
            return None
        key = self.storages.setdefault((obj.untyped(), obj.dtype), str(len(self.storages)))
        return "storage", _StorageType(_storage_name(obj.dtype)), key, "cpu", obj.size()

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if name := obj if type(obj) is _StorageType else _NAMES.get(id(obj)):
            self._write(pickle.GLOBAL + name.replace(" ", "\n").encode() + b"\n")
        else:
            super().save(obj, save_persistent_id)  # type: ignore[misc]

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Parameter):
            return _parameter, (obj.detach(), obj.requires_grad, OrderedDict())
        if isinstance(obj, Tensor):
            shape, strides, offset = obj._layout
            storage = TypedStorage(obj._storage, obj._dtype)
            return _tensor, (storage, offset, shape, strides, obj.requires_grad, OrderedDict())
        if type(obj) in (Size, device):
            return type(obj), (str(obj) if type(obj) is device else tuple(obj),)
        if type(obj) not in _PLAIN:
            raise fault("cannot_save", given=description(obj))
        return NotImplemented


class _Reader(pickle._Unpickler):
    def __init__(self, member: Callable[[str], bytes], swapped: bool) -> None:
        super().__init__(io.BytesIO(member("data.pkl")))
        self._member, self._swapped = member, swapped
        self._storages: dict[str, UntypedStorage] = {}

    def find_class(self, module: str, name: str) -> Any:
        if f"{module} {name}" not in _READABLE:
            raise fault("cannot_load", name=f"{module}.{name}")
        return _READABLE[f"{module} {name}"]

    def persistent_load(self, pid: Any) -> TypedStorage:
        _, of, key, *_ = pid
        if key not in self._storages:
            slots = np.frombuffer(self._member(f"data/{key}"), of._numpy)
            self._storages[key] = UntypedStorage(
                slots.byteswap() if self._swapped else slots.copy()
            )
        return TypedStorage(self._storages[key], of)

    def _skip_attributes(self) -> None:
        """A pickle may set attributes on anything. PyTorch only notes its layers' versions so."""
        self.stack.pop()  # type: ignore[attr-defined]

    dispatch: ClassVar[Any] = {**pickle._Unpickler.dispatch, pickle.BUILD[0]: _skip_attributes}


def save(obj: object, f: File) -> None:
    """Write tensors and plain values, such as a ``state_dict()``. A view takes its whole storage.

    >>> import io
    >>> file = io.BytesIO()
    >>> torch.save({"w": torch.eye(2)[0], "epoch": 3}, file)
    >>> torch.load(io.BytesIO(file.getvalue()))
    {'w': tensor([1., 0.]), 'epoch': 3}
    """
    pickled, whole = io.BytesIO(), io.BytesIO()
    writer = _Writer(pickled)
    writer.dump(obj)
    members = {
        "data.pkl": pickled.getvalue(),
        "byteorder": sys.byteorder.encode(),
        "version": b"3\n",
    }
    for (storage, of), key in writer.storages.items():
        members[f"data/{key}"] = storage._slots(of).tobytes()
    with zipfile.ZipFile(whole, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(f"archive/{name}"), content)
    # Only now is the file touched, so that what cannot be saved costs no earlier checkpoint.
    write = Path(f).write_bytes if isinstance(f, (str, os.PathLike)) else f.write
    write(whole.getvalue())


def load(f: File, map_location: Any = None, *, weights_only: bool | None = None) -> Any:
    """Read what `save` wrote, here or in PyTorch. It runs no code, whatever `weights_only` says.

    Tensors that were saved on a GPU arrive on the CPU.
    """
    if isinstance(map_location, (str, mytorch.device)):
        require_cpu(map_location)
    content = Path(f).read_bytes() if isinstance(f, (str, os.PathLike)) else f.read()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            folder = archive.namelist()[0].partition("/")[0]
            order = f"{folder}/byteorder"
            order = archive.read(order).decode() if order in archive.namelist() else "little"
            reader = _Reader(lambda name: archive.read(f"{folder}/{name}"), order != sys.byteorder)
            return reader.load()
    except Exception as error:  # a damaged zip or pickle fails in any way at all
        if (details := details_of(error)) and details.kind == "cannot_load":
            raise
        raise fault("damaged_file", reason=str(error) or type(error).__name__) from None
