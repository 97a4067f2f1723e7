"""Released names that now live elsewhere. Notebooks in progress import ``mytorch._layout``."""

import sys
from importlib import import_module

_MOVED = {
    "mytorch._language": "mytorch.language",
    "mytorch._layout": "mytorch.layout",
    "mytorch.autograd.recording": "mytorch.autograd.rules",
    "mytorch.ops.scans.log_softmax": "mytorch.ops.softmaxes:log_softmax",
    "mytorch.ops.scans.softmax": "mytorch.ops.softmaxes:softmax",
    "mytorch.ops.sorting.one_hot": "mytorch.ops.encoding:one_hot",
}

for _old, _new in _MOVED.items():
    _module, _, _member = _new.partition(":")
    _parent, _, _name = _old.rpartition(".")
    _thing = import_module(_module)
    if _member:
        _thing = getattr(_thing, _member)
    else:
        sys.modules[_old] = _thing
    setattr(import_module(_parent), _name, _thing)
