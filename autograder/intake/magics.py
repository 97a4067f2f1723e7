"""IPython's syntax as Python, by IPython's own transformer."""

import ast
import re
from functools import cache
from typing import Any

_MAY_BE_MAGIC = re.compile(r"(?m)(?:^|=)[ \t]*[%!?,;/]|\?[ \t]*$")
_MAY_BE_PASTED = re.compile(r"\A\s*?[ \t]|^(>>>|In \[)", re.M)
_MOST_EFFORT = 60_000  # the transformer reads the whole cell again for each magic
_MAGIC_CALLS = ("run_cell_magic", "run_line_magic")
_MAGICS_THAT_RUN_PYTHON = ("time", "timeit", "capture", "prun", "strides")
_COLAB = re.compile(
    r"(?m)^# Commented out IPython magic to ensure Python compatibility\.[ \t]*\n(# %%.*\n(?:#.*\n?)*)?"
)


@cache
def _transformer() -> Any:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager()


def as_python(cell: str) -> str:
    """A cell with its magics and prompts turned into Python, or unchanged if IPython fails on it."""
    if re.fullmatch(r"(time|timeit|pip|conda|load_ext|matplotlib) [^=\n].*\s*", cell):
        cell = f"%{cell}"  # a magic alone in its cell needs no %
    magics = len(_MAY_BE_MAGIC.findall(cell))
    if not (magics or _MAY_BE_PASTED.search(cell)) or len(cell) * (1 + magics) > _MOST_EFFORT:
        return cell
    try:
        return str(_transformer().transform_cell(cell))
    except Exception:  # as in IPython, whatever it raises only stops the cell
        return cell


def without_colabs_comments(script: str) -> str:
    """A script with the magics restored that Colab's export comments out, whole cells among them."""
    if not _COLAB.search(script):
        return script

    def restored(found: re.Match[str]) -> str:
        return as_python(re.sub(r"(?m)^# ?", "", found[1])) if found[1] else ""

    return re.sub(r"(?m)^# ([ \t]*(?:\w+ *= *)?%[a-z])", r"\1", _COLAB.sub(restored, script))


def magic_in(node: ast.stmt) -> str | None:
    """The Python code in a magic, once IPython has made that a call. "" for any other magic."""
    call = node.value if isinstance(node, ast.Expr) else None
    if not isinstance(call, ast.Call) or getattr(call.func, "attr", "") not in _MAGIC_CALLS:
        return None
    texts = [str(arg.value) for arg in call.args if isinstance(arg, ast.Constant)]
    return texts[-1] if len(texts) > 1 and texts[0] in _MAGICS_THAT_RUN_PYTHON else ""
