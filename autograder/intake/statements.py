"""A cell as top-level statements: as IPython would run them, or repaired, so that one error spares the rest."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from autograder.base.syntax import parse
from autograder.intake.magics import as_python, magic_in

_STARTS_STATEMENT = re.compile(r"\n(?![\s#)\]}]|(?:else|elif|except|finally)\b)")
_NAME_BEING_DEFINED = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.M)
_RUNS_A_FILE = re.compile(r"run_line_magic\('run'|\bexec\(.*\bread(_text)?\(")
_ALIAS = re.compile(r"\w+ = (\w+)(?:\.\w+)*")  # F = nn.functional
_IS_UNFINISHED = re.compile("never closed|unterminated triple|EOF")
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_MOST_PIECES_JOINED = 40
_warnings_lock = Lock()


class Statement(NamedTuple):
    """A top-level statement, and what it does with global names."""

    source: str
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    """Global names whose objects it may change: when it runs or, if it is a def, when called."""
    uses_later: frozenset[str] = frozenset()
    """Global names in the functions that it makes."""
    is_definition: bool = False
    is_import: bool = False
    is_assignment: bool = False
    is_expression: bool = False
    is_placeholder: bool = False
    alias_of: str | None = None
    """For ``a = b.c.d``, the name ``b``."""
    syntax_error: str | None = None


@lru_cache(maxsize=2048)  # most cells are the lesson's own, and the same in every hand-in
def statements_in(cell: str, modules: frozenset[str], repair: bool = True) -> tuple[Statement, ...]:
    """Splits a cell into statements. Another name for a part of one of `modules` counts as an import."""
    found = _repaired(cell) if repair else _as_written(cell)
    return tuple(s._replace(is_import=True) if s.alias_of in modules else s for s in found)


@lru_cache(maxsize=1024)
def _as_written(cell: str) -> tuple[Statement, ...]:
    """The statements that IPython would run: none, if the cell has a syntax error."""
    # Python warns of odd escapes in strings as it parses, and the filters are global.
    with _warnings_lock, warnings.catch_warnings(action="ignore"):
        try:
            return tuple(_analysed(*each) for each in _nodes(cell))
        except _PARSE_ERRORS:
            return ()


def _repaired(cell: str) -> tuple[Statement, ...]:
    """The statements with magics unwrapped, imports split, and syntax errors kept apart."""
    whole = _as_written(cell)
    if whole and not any(
        "get_ipython" in s.uses or (s.is_import and "," in s.source) for s in whole
    ):
        return whole
    with _warnings_lock, warnings.catch_warnings(action="ignore"):
        return tuple(_split(cell))


def _split(cell: str) -> Iterator[Statement]:
    cell = textwrap.dedent(cell).strip("\n")
    try:
        yield from _parsed(cell)
        return
    except _PARSE_ERRORS:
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
    """The statements that begin at a piece, and the number of the piece after them.

    A string or a bracket can hold unindented lines, so a statement may need several pieces.
    """
    problem = ""
    for end in range(start + 1, min(start + _MOST_PIECES_JOINED, len(pieces)) + 1):
        code = "\n".join(pieces[start:end])
        if problem and not effort.allows(code):
            break
        try:
            return _parsed(code), end
        except _PARSE_ERRORS as error:
            cause = getattr(error, "msg", type(error).__name__)
            line = (getattr(error, "text", None) or "").strip()[:120]
            problem = problem or f"{cause}: {line}".strip(": ")
            if not (pieces[start].startswith("@") or _IS_UNFINISHED.search(str(error))):
                break
    names = {a or b for a, b in _NAME_BEING_DEFINED.findall(pieces[start])}
    return [Statement(pieces[start].rstrip(), frozenset(names), syntax_error=problem)], start + 1


def _nodes(code: str) -> Iterator[tuple[str, ast.stmt]]:
    """Each top-level statement, as source and as a tree."""
    try:
        nodes = parse(code).body
    except SyntaxError:
        nodes = parse(code := as_python(code)).body
    lines = code.split("\n")
    for at, node in enumerate(nodes):
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        if node.col_offset or (at + 1 < len(nodes) and nodes[at + 1].col_offset):
            yield ast.unparse(node), node
        else:
            yield "\n".join(lines[first - 1 : node.end_lineno]), node


def _parsed(code: str) -> list[Statement]:
    found: list[Statement] = []
    for source, node in _nodes(code):
        if (body := magic_in(node)) is not None and not _RUNS_A_FILE.search(source):
            found += _split(body)
        elif isinstance(node, ast.Import) and len(node.names) <= _MOST_PIECES_JOINED:
            # One missing module must not take the others with it.
            found += [_analysed(f"import {ast.unparse(alias)}", node) for alias in node.names]
        else:
            found.append(_analysed(source, node))
    return found


def _tree(source: str) -> ast.Module | None:
    with _warnings_lock, warnings.catch_warnings(action="ignore"):
        try:
            return parse(source)
        except _PARSE_ERRORS:
            return None


def guarded_imports(source: str) -> set[str]:
    """The packages that a statement imports within a ``try`` or a ``with``, which may hide a failure."""
    tree = _tree(source) if "import" in source else None
    found, waiting = (
        set[str](),
        [(node, False) for node in (tree.body if tree else list[ast.AST]())],
    )
    for node, is_guarded in waiting:
        if is_guarded and isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif is_guarded and isinstance(node, ast.ImportFrom) and node.module:
            found.add(node.module)
        is_inside = is_guarded or isinstance(node, (ast.Try, ast.With))
        waiting += [(child, is_inside) for child in ast.iter_child_nodes(node)]
    return {name.partition(".")[0] for name in found}


class Definition(NamedTuple):
    """A place, at any depth, where a statement gives a name a value."""

    name: str
    is_callable: bool
    is_nested: bool
    text: str
    """Without layout or decorators, so that a copy can be recognised. Empty for a placeholder."""


def _definition(node: ast.AST, name: str, is_nested: bool) -> Definition:
    if is_callable := isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        vars(node)["decorator_list"] = []
    is_callable |= isinstance(getattr(node, "value", None), ast.Lambda)
    try:
        is_blank = isinstance(node, ast.stmt) and _is_placeholder(node)
        text = "" if is_blank else "".join(ast.unparse(node).split())
    except _PARSE_ERRORS:
        text = name
    return Definition(name, is_callable, is_nested, text)


@lru_cache(maxsize=2048)
def definitions_in(source: str, names: re.Pattern[str]) -> tuple[Definition, ...]:
    """The definitions of the names that match. A match's first group is taken as the name."""
    if not names.search(source):
        return ()
    tree = _tree(source)
    if tree is None or "._unparsable_cell(" in source:  # marimo keeps such a cell as a string
        lines = re.findall(r"(?m)^([ \t]*)(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", source)
        return tuple(
            Definition(match[1], bool(function), bool(indent), source)
            for indent, function, variable in lines
            if (match := names.fullmatch(function or variable))
        )
    found = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            bound = [node.name]
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            bound = [n.id for each in targets for n in ast.walk(each) if isinstance(n, ast.Name)]
        else:
            continue
        for match in filter(None, map(names.fullmatch, bound)):
            found.append(_definition(node, match[1], node not in tree.body))
    return tuple(found)


def _root_name(node: ast.AST) -> str | None:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _is_placeholder(node: ast.stmt) -> bool:
    """Whether it is ``name = ...``, or a function that only raises NotImplementedError."""
    if isinstance(node, ast.FunctionDef) and len(node.body) == 1:
        only = node.body[0]
        return isinstance(only, ast.Raise) and "NotImplementedError" in ast.dump(only)
    return isinstance(node, ast.Assign) and getattr(node.value, "value", None) is ...


def _analysed(source: str, node: ast.stmt) -> Statement:
    top = symtable.symtable(source, "<cell>", "exec")
    binds = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in top.get_symbols() if s.is_referenced()}
    declared, later = set(), set()
    scopes = top.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        later |= {s.get_name() for s in scope.get_symbols() if s.is_global()}
        declared |= {s.get_name() for s in scope.get_symbols() if s.is_declared_global()}
    uses |= later
    if _RUNS_A_FILE.search(source) and isinstance(node, (ast.Expr, ast.With)):
        binds.add("*")
    touched = set()
    for each in ast.walk(node):
        if isinstance(each, ast.Call):
            receiver = [each.func] if isinstance(each.func, ast.Attribute) else []
            touched |= {_root_name(part) for part in (*receiver, *each.args)}
        elif isinstance(each, (ast.Attribute, ast.Subscript)) and type(each.ctx) is not ast.Load:
            touched.add(_root_name(each))
        elif isinstance(each, ast.alias) and each.name == "*":
            binds.add("*")
        elif "get_ipython" in uses and isinstance(each, ast.Constant):  # a magic's code is a string
            words = set(re.findall(r"[^\W\d]\w*", str(each.value)))
            uses, later = uses | words, later | words
    return Statement(
        source,
        frozenset(binds),
        frozenset(uses),
        frozenset(uses & touched | declared),
        frozenset(later),
        is_assignment=isinstance(node, (ast.Assign, ast.FunctionDef, ast.ClassDef)),
        is_expression=isinstance(node, ast.Expr),
        is_definition=isinstance(node, (ast.FunctionDef, ast.ClassDef)),
        is_import=isinstance(node, (ast.Import, ast.ImportFrom)),
        alias_of=alias[1] if (alias := _ALIAS.fullmatch(source)) else None,
        is_placeholder=_is_placeholder(node),
    )
