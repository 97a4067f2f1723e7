"""A cell as separate top-level statements, so that a fault in one spares the others."""

from __future__ import annotations

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

_MAGICS_THAT_RUN_PYTHON = ("time", "timeit", "capture", "prun", "strides")
_LINE_MAGIC = re.compile(
    r"^([ \t]*)(?:\w+ *= *)?(?:%[a-zA-Z]|![^=]|\?|[\w.]+\?+ *$|pip3? install).*", re.M
)
_TIMED_LINE = re.compile(r"^([ \t]*)%time +", re.M)
_STARTS_STATEMENT = re.compile(r"\n(?![\s#)\]}]|(?:else|elif|except|finally)\b)")
_NAME_BEING_DEFINED = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.M)
_MODULE_ALIAS = re.compile(r"\w+ = (torch|np)(\.\w+)*")  # F = torch.nn.functional
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_MOST_PIECES_JOINED = 40
_warnings_lock = Lock()


class Statement(NamedTuple):
    source: str
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    """Global names whose objects it may change: when it runs or, if it is a def, when called."""
    is_definition: bool = False
    is_import: bool = False
    is_placeholder: bool = False
    syntax_error: str | None = None


@lru_cache(maxsize=1024)  # most cells are ours, and the same in every hand-in
def statements_in(cell: str) -> tuple[Statement, ...]:
    # Python warns of odd escapes in strings as it parses, and the filters are global.
    with _warnings_lock, warnings.catch_warnings(action="ignore"):
        return tuple(_split(cell))


def _split(cell: str) -> Iterator[Statement]:
    cell = textwrap.dedent(cell).strip("\n")
    if cell.startswith("%%"):
        magic, _, cell = cell.partition("\n")
        if magic[2:].partition(" ")[0] not in _MAGICS_THAT_RUN_PYTHON:
            return
    try:
        yield from _parsed(cell)
        return
    except _PARSE_ERRORS:
        cell = _LINE_MAGIC.sub(r"\1pass", _TIMED_LINE.sub(r"\1", cell))
    pieces = _STARTS_STATEMENT.split(cell)
    start, effort = 0, _Effort(4 * len(cell) + 20_000)
    while start < len(pieces):
        found, start = _next_statements(pieces, start, effort)
        yield from found


class _Effort:
    """How much text may still be parsed again, so that many open brackets cannot take minutes."""

    def __init__(self, characters: int) -> None:
        self._left = characters

    def allows(self, code: str) -> bool:
        self._left -= len(code) + 200
        return self._left > 0


def _next_statements(pieces: list[str], start: int, effort: _Effort) -> tuple[list[Statement], int]:
    """A string or a bracket can hold unindented lines, so a statement may need several pieces."""
    problem = ""
    for end in range(start + 1, min(start + _MOST_PIECES_JOINED, len(pieces)) + 1):
        code = "\n".join(pieces[start:end])
        if problem and not effort.allows(code):
            break
        try:
            return _parsed(code), end
        except _PARSE_ERRORS as error:
            line = (getattr(error, "text", None) or "").strip()[:120]
            problem = problem or f"{getattr(error, 'msg', type(error).__name__)}: {line}".strip(
                ": "
            )
            if not pieces[start].startswith("@") and not re.search(
                "never closed|unterminated triple|EOF", str(error)
            ):
                break
    names = {a or b for a, b in _NAME_BEING_DEFINED.findall(pieces[start])}
    return [Statement(pieces[start].rstrip(), frozenset(names), syntax_error=problem)], start + 1


def _parsed(code: str) -> list[Statement]:
    lines = code.split("\n")
    found: list[Statement] = []
    nodes = ast.parse(code).body
    for at, node in enumerate(nodes):
        if (body := _exported_magic(node)) is not None:
            found += _split(body)
        elif isinstance(node, ast.Import) and len(node.names) <= _MOST_PIECES_JOINED:
            # One missing module must not take the others with it.
            found += [_analysed(f"import {ast.unparse(alias)}", node) for alias in node.names]
        else:
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            shares_line = node.col_offset or (at + 1 < len(nodes) and nodes[at + 1].col_offset)
            source = (
                ast.unparse(node) if shares_line else "\n".join(lines[first - 1 : node.end_lineno])
            )
            found.append(_analysed(source, node))
    return found


def _exported_magic(node: ast.stmt) -> str | None:
    """A script export turns a magic into a call that has the code as a string."""
    call = node.value if isinstance(node, ast.Expr) else None
    if not isinstance(call, ast.Call) or getattr(call.func, "attr", "") not in (
        "run_cell_magic",
        "run_line_magic",
    ):
        return None
    texts = [str(arg.value) for arg in call.args if isinstance(arg, ast.Constant)]
    return texts[-1] if len(texts) > 1 and texts[0] in _MAGICS_THAT_RUN_PYTHON else ""


def _root_name(node: ast.AST) -> str | None:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = node.body[0]
        return (
            len(node.body) == 1
            and isinstance(first, ast.Raise)
            and "NotImplementedError" in ast.dump(first)
        )
    return isinstance(node, ast.Assign) and getattr(node.value, "value", None) is ...


def _analysed(source: str, node: ast.stmt) -> Statement:
    top = symtable.symtable(source, "<cell>", "exec")
    binds = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in top.get_symbols() if s.is_referenced()}
    declared = set()
    scopes = top.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        uses |= {s.get_name() for s in scope.get_symbols() if s.is_global()}
        declared |= {s.get_name() for s in scope.get_symbols() if s.is_declared_global()}
    touched = set()
    for each in ast.walk(node):
        if isinstance(each, ast.Call):
            receiver = [each.func] if isinstance(each.func, ast.Attribute) else []
            touched |= {_root_name(part) for part in (*receiver, *each.args)}
        elif isinstance(each, (ast.Attribute, ast.Subscript)) and not isinstance(
            each.ctx, ast.Load
        ):
            touched.add(_root_name(each))
        elif isinstance(each, ast.alias) and each.name == "*":
            binds.add("*")
    return Statement(
        source,
        frozenset(binds),
        frozenset(uses),
        frozenset(uses & touched | declared),
        is_definition=isinstance(node, (ast.FunctionDef, ast.ClassDef)),
        is_import=isinstance(node, (ast.Import, ast.ImportFrom))
        or bool(_MODULE_ALIAS.fullmatch(source)),
        is_placeholder=_is_placeholder(node),
    )
