"""What a student's code says, as opposed to what it did on one input."""

import ast
import dis
import functools
import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypedDict

from autograder.base.syntax import parse
from autograder.intake.magics import magic_in

_HIDDEN_LOOPS = {"map", "filter", "starmap", "vectorize", "apply_along_axis"}


class Scan(TypedDict):
    """What an answer's code and its helpers hold. `loop` counts recursion and `map` too."""

    loop: bool
    names: list[str]
    """Attributes and outside functions that it mentions."""
    libraries: list[str]
    """The outside modules and functions that it mentions, with their full dotted names."""


def scan(answer: object, namespace: dict[str, Any]) -> Scan:
    """Look through a function or class, and every helper of the student's that it mentions."""
    scanner = _Scanner(namespace)
    scanner.visit(answer)
    folds = "reduce" in scanner.names and any("functools" in name for name in scanner.libraries)
    loop = scanner.loop or folds or bool(scanner.names & _HIDDEN_LOOPS)
    return {"loop": loop, "names": sorted(scanner.names), "libraries": sorted(scanner.libraries)}


class _Scanner:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.loop = False
        self.names: set[str] = set()
        self.libraries: set[str] = set()
        self.seen: set[int] = set()
        self.calling: list[object] = []

    def visit(self, value: object) -> None:
        if id(value) in self.seen:
            self.loop |= isinstance(value, FunctionType) and value in self.calling  # recursion
            return
        self.seen.add(id(value))
        own = self.namespace.get("__name__")
        if isinstance(value, FunctionType) and self._is_students(value):
            self.calling.append(value)
            self._read(value.__code__, value.__globals__)
            for held in (*(value.__defaults__ or ()), *_closure(value)):
                self.visit(held)
            self.calling.pop()
        elif isinstance(value, ModuleType):
            self.libraries.add(value.__name__)
        elif isinstance(value, functools.partial):
            self.visit(value.func)
        elif isinstance(value, (staticmethod, classmethod)):
            self.visit(value.__func__)
        elif isinstance(value, type) and value.__module__ == own:
            outer, self.calling = self.calling, []  # a method that names its class is no recursion
            for member in vars(value).values():
                self.visit(member)
            self.calling = outer
        elif type(value).__module__ == own:
            self.visit(type(value))
        elif callable(value):
            name, module = getattr(value, "__name__", ""), getattr(value, "__module__", None)
            if module == own:  # a helper under someone else's decorator
                self.visit(getattr(value, "__wrapped__", None))
            else:
                self.names.add(name)
                self.libraries.add(f"{module or type(value).__module__}.{name}")

    def _is_students(self, function: FunctionType) -> bool:
        """Whether the function was defined in the notebook, or in a file beside it."""
        folder = os.path.dirname(function.__code__.co_filename)
        return function.__globals__ is self.namespace or folder == os.getcwd()

    def _read(self, code: CodeType, scope: dict[str, Any]) -> None:
        in_handlers, module = False, ""
        for instruction in dis.get_instructions(code):
            kind, name = instruction.opname, instruction.argval
            # From Python 3.12, except blocks sit at the end and jump back without looping.
            in_handlers |= kind == "PUSH_EXC_INFO" and sys.version_info >= (3, 12)
            if kind == "FOR_ITER" or ("JUMP_BACKWARD" in kind and not in_handlers):
                self.loop = True
            elif kind in ("LOAD_ATTR", "LOAD_METHOD"):
                self.names.add(name)
            elif kind == "IMPORT_NAME":
                self.libraries.add(module := name)
            elif kind == "IMPORT_FROM":  # it is the name that is used, and not its whole module
                self.names.add(name)
                self.libraries = self.libraries - {module} | {f"{module}.{name}"}
            elif kind in ("LOAD_GLOBAL", "LOAD_NAME"):
                if name in scope:
                    self.visit(scope[name])
                elif name in _HIDDEN_LOOPS:
                    self.loop = True
            elif isinstance(name, CodeType):
                self.loop |= name.co_name in name.co_freevars  # a nested function that recurses
                self._read(name, scope)


def _closure(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # not assigned yet
            continue


def top_level(source: str) -> Iterator[tuple[ast.stmt, str]]:
    """The statements of a cell that has run and of its magics, each with the text that it is from."""
    try:
        statements = parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return
    for statement in statements:
        body = magic_in(statement)
        yield from [(statement, source)] if body is None else top_level(body)


def _last_definition(name: str, sources: Sequence[str]) -> tuple[ast.stmt | None, str]:
    """The statement that last gave `name` a value, and its text, of cells that ran in this order."""
    for cell in reversed([source for source in sources if name in source]):
        for statement, source in reversed(list(top_level(cell))):
            if getattr(statement, "name", None) == name or _assigns(statement, name):
                return statement, source
    return None, ""


def definition(name: str, sources: Sequence[str]) -> str:
    """The source of the `def` or `class` that last gave `name` a value, or "" if none did."""
    node, source = _last_definition(name, sources)
    if not isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return ""
    first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
    return "\n".join(source.split("\n")[first - 1 : node.end_lineno])


def reads(function: Callable[..., Any], name: str) -> bool:
    """Whether a function makes any use of this parameter."""
    return any(
        name in (each.argval if isinstance(each.argval, tuple) else (each.argval,))
        for each in dis.get_instructions(function)
    )


def _assigns(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return False
    for node in ast.walk(statement):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            target = node.value if isinstance(node, ast.Subscript) else node
            if isinstance(target, ast.Name) and target.id == name:
                return True
    return False


def fingerprint(name: str, sources: Sequence[str]) -> str:
    """A digest of the last definition of `name`, which ignores comments and blank lines."""
    definition, source = _last_definition(name, sources)
    lines = source.split("\n")[definition.lineno - 1 : definition.end_lineno] if definition else []
    code = [
        re.sub(r"#[^'\"]*$", "", line).rstrip()
        for line in lines
        if not line.lstrip().startswith("#")
    ]
    return hashlib.sha256("\n".join(filter(None, code)).encode(errors="replace")).hexdigest()[:16]
