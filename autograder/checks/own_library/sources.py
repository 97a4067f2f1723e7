"""Finds the code of a student's pieces among a notebook's cells, with the helpers that they use."""

import ast
import json
import re
import symtable
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.checks.code_scan import top_level
from autograder.checks.own_library.parts import SHARED, STEPS

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_PROVIDED = frozenset({*STEPS, *SHARED, "mine", "viz"})


class Statement(NamedTuple):
    text: str
    binds: frozenset[str]
    amends: frozenset[str]
    """The names whose values it adds to, as `RULES["add"] = ...` does."""
    is_import: bool


def _statement(node: ast.stmt, cell: str) -> Statement | None:
    binds, amends = set(), set()
    if isinstance(node, _DEFINITIONS):
        first = min(each.lineno for each in (node, *node.decorator_list))
        text = "\n".join(cell.split("\n")[first - 1 : node.end_lineno])
        return Statement(text, frozenset({node.name}), frozenset(), False)
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        binds = {each.asname or each.name.partition(".")[0] for each in node.names}
    elif isinstance(node, (ast.Assign, ast.AnnAssign)):
        for each in ast.walk(node):
            if isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store):
                amends.add(ast.unparse(each.value))
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = (n for target in targets for n in ast.walk(target) if isinstance(n, ast.Name))
        binds = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    else:
        return None
    is_import = isinstance(node, (ast.Import, ast.ImportFrom))
    return Statement(ast.unparse(node), frozenset(binds), frozenset(amends), is_import)


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or table.get_type() == "module"):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals_read(child)


class Cells:
    """The definitions, imports and assignments of cells that ran in this order. Nothing else counts."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.texts = cells
        plain = (re.sub(r"(?m)^[%!].*", "", cell) for cell in cells)
        found = (_statement(*each) for cell in plain for each in top_level(cell))
        self._statements = [each for each in found if each]
        self._last = {name: at for at, each in enumerate(self._statements) for name in each.binds}

    @classmethod
    def saved_in(cls, path: Path) -> "Cells":
        """Those of a notebook's file. One that cannot be read has none."""
        try:
            cells = json.loads(path.read_bytes())["cells"]
            return cls(["".join(each["source"]) for each in cells if each["cell_type"] == "code"])
        except (OSError, ValueError, LookupError, TypeError):
            return cls([])

    def __contains__(self, name: str) -> bool:
        return name in self._last

    def code_of(self, pieces: Collection[str]) -> list[Statement]:
        """The last definition of each piece and of what it needs, but not of the other pieces."""
        names, chosen = [each for each in pieces if each in self], set[int]()
        for name in names:
            start = self._last[name]
            later = enumerate(self._statements[start:], start)
            for at in {start, *(at for at, each in later if name in each.amends)} - chosen:
                chosen.add(at)
                try:
                    table = symtable.symtable(self._statements[at].text, "<cell>", "exec")
                except SyntaxError:  # it parses but does not compile, which its check will say
                    continue
                names += [n for n in _globals_read(table) if n in self and n not in _PROVIDED]
        return [self._statements[at] for at in sorted(chosen)]


def joined(statements: Sequence[Statement], pieces: Collection[str], taken: Collection[str]) -> str:
    """The statements as one text. A helper whose name is `taken` in the library gets another."""
    helpers = {name for each in statements if not each.is_import for name in each.binds}
    text = "\n\n\n".join(each.text for each in statements)
    for name in sorted(helpers.intersection(taken).difference(pieces)):
        new = name + "_"
        while new in taken or new in helpers:
            new += "_"
        text = re.sub(rf"""(?<![\w."']){name}\b""", new, text)
    return text
