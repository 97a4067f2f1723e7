"""What can be told of Python code by reading it, and two changes that are made to it."""

import ast
import re
import warnings
from collections.abc import Container, Iterable, Iterator

from autograder.base.syntax import parse, parse_expression
from autograder.base.text import decoded
from autograder.intake.statements import Statement, statements_in

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def text_of(content: bytes) -> str:
    """A module's text, without a line that names its old encoding."""
    text = decoded(content, ("utf_8", "utf_16", "cp949"))[0].replace("\r\n", "\n")
    return re.sub(r"\A((?:#.*\n)?)#.*coding[:=].*", r"\1#", text)


def statements_of(code: str, repair: bool = False) -> tuple[Statement, ...]:
    """Its statements. With a syntax error it has none, or with `repair` those that can be told apart."""
    found = statements_in(code, frozenset(), repair=False)
    return found or (statements_in(code, frozenset()) if repair else ())


def tree_of(code: str) -> ast.Module:
    """Its tree, or an empty one if it is not valid."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text))


def defined_in(code: str) -> set[str]:
    """The names of its top-level functions and classes, even if it has a syntax error."""
    return set(re.findall(r"(?m)^(?:def|class) +(\w+)", code))


def imports_in(code: str) -> Iterator[str]:
    """The full names of the modules that it imports, and of what may be their submodules."""
    for statement in statements_of(code, repair=True) if "import" in code else ():
        for node in ast.walk(tree_of(statement.source)):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module
                yield from (f"{node.module}.{e.name}" for e in node.names if e.name.islower())


def names_bound_in(tree: ast.AST) -> Iterator[str]:
    """Every name that it gives a value, in any scope."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        elif isinstance(node, (*_DEFINITIONS, ast.ExceptHandler, ast.MatchAs)) and node.name:
            yield node.name


def _ignores_the_other(function: ast.FunctionDef | ast.Lambda) -> bool:
    arguments = [*function.args.posonlyargs, *function.args.args][1:2]
    names = {each.id for each in ast.walk(function) if isinstance(each, ast.Name)}
    is_stub = names & {"NotImplementedError", "NotImplemented"}
    return not is_stub and not any(
        each and each.arg in names for each in (*arguments, function.args.vararg)
    )


class _Honest(ast.NodeTransformer):
    has_changed = False

    def _expression(self, code: str) -> ast.expr:
        self.has_changed = True
        return parse_expression(code)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.name in ("__eq__", "__ne__") and _ignores_the_other(node):
            node.body = [ast.Return(self._expression("NotImplemented"))]
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        is_equality = re.search(r"\b__(eq|ne)__$", ast.unparse(node.targets[0]))
        if is_equality and isinstance(node.value, ast.Lambda) and _ignores_the_other(node.value):
            node.value.body = self._expression("NotImplemented")
        return self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.AST]:
        names = [each.asname or each.name for each in node.names if each.name == "ANY"]
        if not (names and str(node.module).endswith("mock")):
            return node
        return [node, ast.Assign([ast.Name(names[0], ast.Store())], self._expression("object()"))]

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_any = isinstance(node.ctx, ast.Load) and ast.unparse(node).endswith("mock.ANY")
        return self._expression("object()") if is_any else self.generic_visit(node)


def without_false_equality(code: str) -> str:
    """The code without an `__eq__` that never looks at the other object, and without `mock.ANY`."""
    if not re.search(r"__eq__|__ne__|\bANY\b", code):
        return code
    try:
        tree = (honest := _Honest()).visit(tree_of(code))
        return ast.unparse(ast.fix_missing_locations(tree)) if honest.has_changed else code
    except RecursionError:
        return code


def _nodes_named(body: Iterable[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        if isinstance(node, _DEFINITIONS):
            yield prefix + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from _nodes_named(node.body, f"{prefix}{node.name}::")


def definitions_by_name(code: str) -> list[tuple[str, range]]:
    """The lines of each function and class, under pytest's name for it, such as "TestAdd::test_zero".

    They count from 0, and take in the decorators and the comments that touch the definition.
    """
    lines, found = code.split("\n"), []
    for name, node in _nodes_named(tree_of(code).body, ""):
        start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1
        end, inside = node.end_lineno or start, " " * (node.col_offset + 1)
        while start and lines[start - 1].lstrip().startswith("#"):
            start -= 1
        while end < len(lines) and lines[end].startswith(inside) and "#" in lines[end]:
            end += 1
        found.append((name, range(start, end)))
    return found


def _top_level(code: str) -> Iterator[tuple[set[str], range]]:
    """The names that each definition or assignment at the top binds, with its lines."""
    yield from (({name}, lines) for name, lines in definitions_by_name(code) if "::" not in name)
    for node in tree_of(code).body:
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = {name for each in targets for name in names_bound_in(each)}
            yield names, range(node.lineno - 1, node.end_lineno or 0)


def without_definitions(code: str, names: Container[str]) -> str:
    """The code without these functions and classes, and without what only they have used."""
    lines = code.split("\n")
    gone = {at for name, span in definitions_by_name(code) if name in names for at in span}
    others, before = list(_top_level(code)), 0
    while len(gone) > before:
        before, used = len(gone), words_in("\n".join(lines[at] for at in gone))
        for bound, span in others:
            is_helper = bound & used and not re.search(
                r"(?m)^\s*(async )?def test|autouse", "\n".join(lines[span.start : span.stop])
            )
            rest = (line for at, line in enumerate(lines) if at not in gone and at not in span)
            if is_helper and not bound & words_in("\n".join(rest)):
                gone.update(span)
    kept = "\n".join(line for at, line in enumerate(lines) if at not in gone)
    return re.sub(r"\n+\Z", "\n", kept) if gone else code


def imported_words(code: str) -> set[str]:
    """The words on its lines that import or run something, even if it has a syntax error."""
    return words_in(
        " ".join(re.findall(r"(?m)(?:^|[;:])\s*(?:import|from|%run|%aimport) [^;\n]*", code))
    )
