"""Small changes to an answer's source, made in the text so that all else stays as it was typed."""

import ast
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple, TypeVar

Node = TypeVar("Node", bound=ast.AST)
Placed = ast.expr | ast.stmt | ast.keyword


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Source:
    """Code with its syntax tree. It finds nodes, and makes the edits that change them."""

    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._nodes = list(ast.walk(self.tree))
        self.parent = {child: node for node in self._nodes for child in ast.iter_child_nodes(node)}

    def every(self, *kinds: type[Node]) -> Iterator[Node]:
        return (node for node in self._nodes if isinstance(node, kinds))

    def calls(self, *names: str) -> Iterator[ast.Call]:
        return (call for call in self.every(ast.Call) if name_of(call.func) in names)

    def _position(self, line: int, column: int) -> int:
        # ast counts columns in bytes, and a name may be Korean.
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:column].decode())

    def start(self, node: Placed) -> int:
        return self._position(node.lineno, node.col_offset)

    def end(self, node: Placed) -> int:
        return self._position(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def of(self, node: Placed) -> str:
        return self.text[self.start(node) : self.end(node)]

    def replace(self, node: Placed, text: str) -> Edit:
        return self.replace_span(node, node, text)

    def replace_span(self, first: Placed, last: Placed, text: str) -> Edit:
        return Edit(self.start(first), self.end(last), text)

    def append(self, node: Placed, text: str) -> Edit:
        return Edit(self.end(node), self.end(node), text)

    def between(self, left: Placed, right: Placed, old: str, new: str) -> Edit:
        """Changes an operator, which has no position of its own."""
        start, end = self.end(left), self.start(right)
        return Edit(start, end, self.text[start:end].replace(old, new, 1))

    def indent(self, node: ast.stmt, column: int) -> Iterator[Edit]:
        """Moves a statement, if it is the first on its line."""
        start = self.start(node)
        if not self._lines[node.lineno - 1][: node.col_offset].strip():
            yield Edit(start - node.col_offset, start, " " * column)

    def line_at(self, position: int) -> str:
        return self._lines[self.text.count("\n", 0, position)].strip()

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text with these edits made. Of edits that overlap, only one is."""
        text, limit = self.text, len(self.text)
        for start, end, new in sorted(edits, reverse=True):
            if end <= limit:
                text, limit = text[:start] + new + text[end:], start
        return text


def name_of(node: ast.AST) -> str:
    """The last part of a dotted name, or "" for anything else."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def variables_in(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def whole_number(node: ast.AST) -> int | None:
    """The value of a literal such as 2 or -1, or None for anything else."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        number = whole_number(node.operand)
        return None if number is None else -number
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else None
