"""Write docs/mytorch.md from the docstrings."""

import inspect
import re
import textwrap
from collections import defaultdict
from operator import attrgetter
from pathlib import Path

import mytorch
from mytorch.autograd.function import FunctionCtx

Row = tuple[str, str]
"""A name with its other spellings, and the first sentence of its docstring."""

PAGE = Path(__file__).parents[1] / "docs" / "mytorch.md"
OPENING = """\
# mytorch reference

```python
import mytorch as torch

x = torch.arange(6.0, requires_grad=True)
x.view(2, 3).t()[1:].sum().backward()
assert x.grad.tolist() == [0, 1, 1, 0, 1, 1]
```

Every name does what PyTorch's does on a CPU; [differences](differences.md) lists the exceptions. `help(x.unfold)`
gives the arguments and an example, and explains the names that are only listed here. `x.f` is a method, `torch.f` a
function, and a bare `f` is both. `f(_)` also has the in-place form `f_`. Other spellings follow a name after a slash.
`scripts/write_reference.py` writes this page.

The dtypes are `bool`, `uint8`, `int8`, `int16`, `int32`, `int64`, `float16`, `float32` and `float64`. Not in PyTorch
are `set_language`, [`viz`](diagrams.md), `tracing`, `datasets` and the seven classic answers.
"""
FAMILIES = {
    "Making tensors": "creation from_data",
    "Random numbers": "random sampling",
    "Looking at a tensor": "_tensor inspection",
    "Converting": "conversion",
    "Views": "axes reshaping splitting",
    "Picking and writing": "picking advanced_indexing gathering masking writing",
    "Copies": "joining rearranging",
    "Element by element": "arithmetic clamping elementwise logic",
    "Reductions": "reductions variance extremes scans softmaxes sorting",
    "Products and distances": "linalg contraction distances convolution",
    "Autograd": "attributes hooks passes mode function checking",
}
MODULES = [
    "linalg",
    "nn",
    "nn.Module",
    "nn.functional",
    "nn.init",
    "nn.utils",
    "optim",
    "optim.lr_scheduler",
    "utils.data",
]
OTHER = "Types and settings"
ONLY_LISTED = ("Random numbers", "Element by element", "Products and distances", *MODULES)
"""These say nothing about storage or strides, and are as in PyTorch's own reference."""


def summary(thing: object) -> str:
    first = " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())
    return re.sub(r"``(.+?)``", r"`\1`", first).replace("|", "\\|")


def family_of(thing: object) -> str:
    module = inspect.unwrap(getattr(thing, "fget", thing)).__module__.rpartition(".")[2]
    return next((title for title, files in FAMILIES.items() if module in files.split()), OTHER)


def public(owner: object) -> dict[str, object]:
    return {
        name: thing
        for name, thing in vars(owner).items()
        if not name.startswith("_") and name != "load_ipython_extension"
        if inspect.isfunction(thing) or inspect.isclass(thing) or isinstance(thing, property)
    }


def tensor_rows() -> dict[str, list[Row]]:
    methods, functions = public(mytorch.Tensor), public(mytorch)
    everything = methods | functions
    spellings = defaultdict(list)
    for name, thing in everything.items():
        if not (
            name.endswith("_") and name[:-1] in everything and summary(thing).startswith("Like `")
        ):
            spellings[thing].append(name)
    rows = defaultdict(list)
    for thing, names in spellings.items():
        names.sort(key=lambda name: name != getattr(thing, "__name__", name))
        first, *others = names
        owner = (
            ""
            if first in methods and first in functions
            else "x."
            if first in methods
            else "torch."
        )
        in_place = "(_)" * summary(methods.get(f"{first}_")).startswith("Like `")
        spelt = "/".join(f"`{name}`" for name in (owner + first + in_place, *others))
        rows[family_of(thing)].append((spelt, summary(thing)))
    return rows


def all_rows() -> dict[str, list[Row]]:
    rows = tensor_rows()
    for prefix, owner in (("autograd.", mytorch.autograd), ("ctx.", FunctionCtx)):
        things = {n: t for n, t in public(owner).items() if n not in vars(mytorch)}
        rows["Autograd"] += [(f"`{prefix}{n}`", summary(t)) for n, t in things.items()]
    for title in MODULES:
        owner = attrgetter(title)(mytorch)
        things = {n: getattr(owner, n) for n in getattr(owner, "__all__", ())} or public(owner)
        rows[title] = [
            (f"`{name}`", summary(thing))
            for name, thing in things.items()
            if hasattr(owner, "__all__")
            or thing.__module__.startswith(f"mytorch.{title.removesuffix('.Module')}")
        ]
    rows[OTHER] += [(f"`torch.{n}`", summary(getattr(mytorch, n))) for n in ("save", "load")]
    return rows


def section(title: str, rows: list[Row]) -> str:
    if title in ONLY_LISTED:
        listed = ", ".join(names for names, _ in rows)
        return f"## {title}\n\n{textwrap.fill(listed, 120)}"
    table = (f"| {names} | {words} |" for names, words in rows)
    return "\n".join([f"## {title}\n\n| Name | What it gives |\n|---|---|", *table])


def page() -> str:
    rows = all_rows()
    sections = (section(title, rows[title]) for title in (*FAMILIES, *MODULES, OTHER))
    return OPENING + "\n" + "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
