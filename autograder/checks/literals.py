"""Whether a prediction was written out, and not got by running something.

The statements that hold only plain values are run again on their own. If they give the
prediction's value, it was written out, whatever names it went through.
"""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Sequence
from typing import Any

import mytorch
from autograder.checks import wire
from autograder.checks.code_scan import top_level
from autograder.intake.magics import magic_in

_KNOWN: dict[str, Any] = {"torch": mytorch, "mytorch": mytorch, "__builtins__": {}}
_KNOWN |= {each.__name__: each for each in (float, dict, list, tuple)}
_PLAIN = (
    *(ast.Assign, ast.AnnAssign, ast.Expr, ast.Constant, ast.Name, ast.Tuple, ast.List, ast.Dict),
    *(ast.Starred, ast.Subscript, ast.Slice, ast.UnaryOp, ast.keyword),
    *(ast.expr_context, ast.unaryop, ast.operator),
)
_WORD = re.compile(r"[^\W\d]\w*")
_METHODS = ("append", "extend", "insert", "update", "copy", "reverse", "pop", "remove", "clear")


def _is_plain(node: ast.AST) -> bool:
    if isinstance(node, (ast.BinOp, ast.AugAssign)):  # [3] * 5, but no arithmetic
        sides = ast.iter_child_nodes(node)
        return any(isinstance(side, (ast.List, ast.Tuple)) for side in sides)
    if isinstance(node, ast.Attribute):  # torch.float32
        return node.attr in _METHODS or ast.unparse(node.value) in ("torch", "mytorch")
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", "Size") in ("Size", "tensor", *_METHODS)
    return isinstance(node, _PLAIN)


def _untimed(statement: ast.stmt) -> ast.stmt:
    """Without a type, or a %time before its value."""
    if isinstance(statement, ast.AnnAssign) and statement.value:
        statement = ast.Assign([statement.target], statement.value)
    if isinstance(statement, ast.Assign) and (code := magic_in(ast.Expr(statement.value))):
        statement.value = getattr(next(iter(top_level(code)), None), "value", statement.value)
    return ast.fix_missing_locations(statement)


def is_written_out(name: str, value: wire.Wire, sources: Sequence[str]) -> bool:
    """`sources` are the cells that have run, in order. Outside a notebook there are none."""
    wanted, found = [name], dict[int, list[ast.stmt]]()
    for each in wanted:
        for at, source in enumerate(sources):
            if at not in found and each in source and each in (words := _WORD.findall(source)):
                statements = map(_untimed, top_level(source))
                found[at] = [s for s in statements if all(map(_is_plain, ast.walk(s)))]
                wanted += set(words if found[at] else ()) - {*wanted, *_KNOWN}
    plain = [statement for at in sorted(found) for statement in found[at]]
    scope = dict(_KNOWN)
    for statement in plain:
        with contextlib.suppress(Exception):  # it uses a name whose value is not plain
            exec(compile(ast.Module([statement], []), "<prediction>", "exec"), scope)
        if name in scope and repr(wire.encode(scope[name])) == repr(value):
            return True
    return not sources
