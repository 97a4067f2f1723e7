"""Lesson 20's own code, with its model answers, as functions that a test or a benchmark can call."""

import ast
import json
from types import SimpleNamespace

import numpy as np

from autograder.course.catalog import Course


def _is_definition(statement):
    is_shown = isinstance(statement, (ast.Expr, ast.For, ast.ImportFrom))
    return not is_shown and "timed(" not in ast.unparse(statement)


def lesson_on(library, model, use_stand_ins=False):
    """What the solution notebook defines, on this library and model. It prints, draws and times nothing."""
    from autograder.checks.gpt import stand_ins

    names = {"torch": library, "np": np, "stand_ins": stand_ins, "chosen_model": lambda: model}
    names["yours"] = lambda name, stand_in: stand_in if use_stand_ins else names[name]
    notebook = json.loads(Course().notebook_path("solutions", "en", "20-gpt").read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and not cell["id"].startswith(("course-", "check_")):
            statements = list(filter(_is_definition, ast.parse("".join(cell["source"])).body))
            exec(compile(ast.Module(statements, []), cell["id"], "exec"), names)
    return SimpleNamespace(**names)
