"""Change each model answer in small ways, and list the mutants that its check lets through.

A survivor is either another right answer, or a hole in the check. Usage: [LESSON ...]
"""

import ast
import copy
import sys
from collections.abc import Iterator

from autograder.base.installation import ROOT
from autograder.course.authoring.solutions import solution_code, try_answer
from autograder.course.authoring.source import ModelCode, read_lesson
from autograder.course.catalog import Course, load_module

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mod,
    ast.Mod: ast.FloorDiv,
    ast.MatMult: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.BitAnd: ast.BitOr,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
NAMES = {"min": "max", "argmin": "argmax", "sum": "mean", "zeros": "ones", "cat": "stack"}
NAMES |= {new: old for old, new in NAMES.items()}
MAX_LINES_RUN = 300_000


def variants(node: ast.AST) -> Iterator[ast.AST]:
    if type(node) in OPERATORS:
        yield OPERATORS[type(node)]()
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        yield from (ast.Constant(node.value + 1), ast.Constant(node.value - 1))
    elif isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield ast.Attribute(node.value, NAMES[node.attr], node.ctx)
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        yield node.func.value  # the call is left out
    elif isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr, ast.Raise)):
        yield ast.Pass()


def mutants(node: ast.AST) -> Iterator[ast.AST]:
    yield from variants(node)
    for field, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        for position, child in enumerate(children):
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                for mutant in mutants(child):
                    changed = copy.copy(node)
                    replaced = [*children[:position], mutant, *children[position + 1 :]]
                    setattr(changed, field, replaced if isinstance(value, list) else mutant)
                    yield changed


def survives(exercise, code: str) -> bool:
    lines_run = 0

    def stop_endless_loops(frame, event, arg):
        nonlocal lines_run
        lines_run += 1
        if lines_run > MAX_LINES_RUN:
            raise KeyboardInterrupt
        return stop_endless_loops if frame.f_code.co_filename == "<string>" else None

    sys.settrace(stop_endless_loops)
    try:
        return try_answer(exercise, code).passed
    except (Exception, KeyboardInterrupt):
        return False
    finally:
        sys.settrace(None)


def main() -> None:
    tried = survivors = 0
    for lesson in map(Course().find, sys.argv[1:] or Course().names()):
        before = getattr(load_module(ROOT / "course" / lesson / "mistakes.py"), "BEFORE", {})
        for block in read_lesson(ROOT / "course" / lesson / "lesson.md"):
            exercise = Course().exercises(lesson).get(block.key)
            if not isinstance(block, ModelCode) or exercise.is_prediction:
                continue
            tree = ast.parse(solution_code(block))
            original = ast.unparse(tree).splitlines()
            for code in map(ast.unparse, mutants(tree)):
                tried += 1
                if survives(exercise, f"{before.get(block.key, '')}\n{code}"):
                    survivors += 1
                    gone = [line.strip() for line in original if line not in code.splitlines()]
                    new = [line.strip() for line in code.splitlines() if line not in original]
                    print(f"{lesson} {block.key}: {' '.join(gone)}  ->  {' '.join(new)}")
    print(f"{survivors} of {tried} mutants passed")


if __name__ == "__main__":
    main()
