"""Whether a prediction was written out, and not got by running something.

The statements that hold only plain values are run again on their own. If they give the
prediction's value, it was written out, whatever names it went through.
"""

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
    ast.Assign, ast.AnnAssign, ast.Expr, ast.Constant, ast.Name, ast.Tuple, ast.List, ast.Dict,
    ast.Starred, ast.Subscript, ast.Slice, ast.UnaryOp, ast.keyword,
    ast.expr_context, ast.unaryop, ast.operator,
)  # fmt: skip
_WORD = re.compile(r"[^\W\d]\w*")
_METHODS = ("append", "extend", "insert", "update", "copy", "reverse", "pop", "remove", "clear")


def _is_plain(node: ast.AST) -> bool:
    if isinstance(node, (ast.BinOp, ast.AugAssign)):  # [3] * 5, but no arithmetic
        sides = ast.iter_child_nodes(node)
        return any(isinstance(side, (ast.List, ast.Tuple)) for side in sides)
    if isinstance(node, ast.Attribute):  # torch.float32
        return node.attr in _METHODS or ast.unparse(node.value) in ("torch", "mytorch")
    if isinstance(node, ast.Call):
        if isinstance(node.func, ast.Attribute):
            return node.func.attr in ("Size", "tensor", *_METHODS)
        return True  # it will run only if the function is one of _KNOWN
    return isinstance(node, _PLAIN)


def _untimed(statement: ast.stmt) -> ast.stmt:
    """The statement without its type annotation, and without a %time before its value."""
    if isinstance(statement, ast.AnnAssign) and statement.value:
        statement = ast.Assign([statement.target], statement.value)
    if isinstance(statement, ast.Assign) and (code := magic_in(ast.Expr(statement.value))):
        timed, _ = next(top_level(code), (None, ""))
        statement.value = getattr(timed, "value", statement.value)
    return ast.fix_missing_locations(statement)


def _plain_statements(name: str, sources: Sequence[str]) -> list[ast.stmt]:
    """The plain statements of the cells that mention `name`, or share a word with such a cell.

    It goes by words, and not by `intake.dependencies`, which would miss a change through an alias.
    """
    by_cell: dict[int, list[ast.stmt]] = {}
    wanted = [name]
    for word in wanted:  # the list grows on the way
        for at, source in enumerate(sources):
            if at in by_cell or word not in source or word not in (words := _WORD.findall(source)):
                continue
            statements = (_untimed(statement) for statement, _ in top_level(source))
            by_cell[at] = [s for s in statements if all(map(_is_plain, ast.walk(s)))]
            if by_cell[at]:
                wanted += set(words) - {*wanted, *_KNOWN}
    return [statement for at in sorted(by_cell) for statement in by_cell[at]]


def is_written_out(name: str, value: wire.Wire, sources: Sequence[str]) -> bool:
    """Whether plain statements alone give `name` this value, in the cells that have run."""
    scope = dict(_KNOWN)
    for statement in _plain_statements(name, sources):
        with contextlib.suppress(Exception):  # it uses a name whose value is not plain
            exec(compile(ast.Module([statement], []), "<prediction>", "exec"), scope)
        if name in scope and repr(wire.encode(scope[name])) == repr(value):
            return True
    return not sources  # outside a notebook there are no cells to tell by
