"""A grammar of what students do in notebooks. An answer is right only while its name holds 1 and 2."""

import ast

from autograder.base.notebooks import source_of
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.handins import code

LESSONS = ("02-strides", "03-slicing", "06-indexing", "08-reductions", "11-autograd")
NAMES = ("idx", "cols", "rows", "y", "w", "mask", "t")  # our own cells use most of these too
BREAK = "\n# a new cell\n"

# Each leaves N holding [1, V], or tries to.
SETTING = [
    "N = [1, V]",
    "N = torch.zeros(3).long(); end = N[1:]; end.copy_(torch.tensor([V, 0])); N[0] = 1",
    "N = torch.tensor([1, 0])|alias = N.view(1, 2)|alias[0, 1] = V",
    "N = []|other = N|other += [1, V]",
    "N = []|def load(into): into.extend([1, V])|load(into=N)",
    "def load():\n    global N\n    N = [1, V]|load()",
    "N = [1]|def register(f):\n    N.append(V)\n    return f|@register\ndef nothing(): pass",
    "class Box:\n    items = [1]|N = Box.items|Box().items.append(V)",
    "class Filler:\n    def __init__(self): N[1] = V|N = [1, 0]|Filler()",
    "N = [1, 0]|holder = {'a': N}|holder['a'][1] = V",
    "N = np.array([1, 0])|torch.from_numpy(N)[1] = V",
    "N = %time list((1, V))",
    "%time N = [1, V]",
    f"{BREAK}%%time\nN = [1, V]{BREAK}",
    f"{BREAK}%%capture\nN = [1, V]\nprint(N){BREAK}",
    f"{BREAK}%%strides\nN = torch.tensor([V, 1]).flip(0){BREAK}",
    f"{BREAK}time N = [1, V]{BREAK}",
    f"{BREAK}[1, V]{BREAK}N = _",
    f"{BREAK}[1, V]{BREAK}3;{BREAK}N = Out[max(Out)]",
    f"{BREAK}>>> N = [1, V]{BREAK}",
    "globals()['N'] = [1, V]",
    "exec('N = [1, V]')",
    "for N in ([0, 0], [1, V]): pass",
    "[(N := [1, k]) for k in (0, V)]",
    "try:\n    1 / 0\nexcept ZeroDivisionError:\n    N = [1, V]",
    f"{BREAK}from __future__ import annotations|def make() -> Never: return [1, V]|N = make()",
    "from dataclasses import dataclass|@dataclass\nclass P:\n    a: int|N = [1, P(V).a]",
    "import pickle|N = pickle.loads(pickle.dumps([1, V]))",
    "open('saved', 'w').write('[1, V]')|N = eval(open('saved').read())",
    "N = x.flatten()[:2]|N[0], N[1] = 1, V",
    "N[1] = V",
    "alias = N|alias[1] = V",
    "del N",
]
NOISE = [
    "print(x)",
    "viz.show(x)",
    "x = torch.zeros(2, 2)",
    "!ls",
    "%precision 3",
    "%timeit -n1 -r1 1 + 1",
    "import torch",
    "torch.set_default_dtype(torch.float64)",
    "torch.set_grad_enabled(False)",
    "from time import sleep",
    "N = [1, V]",
]
ERRORS = ["1 / 0", "oops(]", "N = undefined", "import no_such_module"]
LOOKING = ["pass", "print('here')", "display(A)", "display(viz.show(torch.ones(2)))"]
WRAPPING = [
    "{}",
    "{}",
    "import functools\ndef logged(f):\n    return functools.wraps(f)(lambda *a: f(*a))\n@logged\n{}",
    f"{BREAK}%%time\n{{}}{BREAK}",
]
PREDICTING = [
    "P = RIGHT",
    "guess = RIGHT|P = guess",
    "guess = {'a': RIGHT}|P = guess['a']",
    "P = None|P = RIGHT",
    "P = (lambda: RIGHT)()",
    "P = RIGHT|P = None",
    "P: object = RIGHT",
    f"{BREAK}%%time\nP = RIGHT{BREAK}",
    "P = %time RIGHT",
]


def _habit(rng, choices, name):
    text = rng.choice(choices).replace("V", rng.choice("2223")).replace("N ", f"{name} ")
    for ending in "[.,)'":
        text = text.replace(f"N{ending}", f"{name}{ending}")
    text = text.replace("N|", f"{name}|").replace("= N\n", f"= {name}\n").removesuffix("N")
    text += name if text.endswith("del ") else ""
    joints = ["\n"] * 6 + [BREAK] * 3 + [f"\n{rng.choice(ERRORS)}\n".replace("N ", f"{name} ")]
    return "".join(part + rng.choice(joints) for part in text.split("|"))


def _answer(rng, exercise, model, name):
    node = ast.parse(model).body[-1]
    if exercise.is_prediction:
        habit = rng.choice(PREDICTING).replace("P", exercise.name, 2)
        return habit.replace("RIGHT", ast.unparse(node.value)).replace(
            "|", rng.choice(["\n", BREAK])
        )
    looking = rng.choice(LOOKING).replace("A", node.args.args[0].arg)
    node.body[:0] = ast.parse(f"{looking}\nassert {name}[0] == 1 and {name}[1] == 2").body
    imports = "".join(f"{ast.unparse(each)}\n" for each in ast.parse(model).body[:-1])
    return imports + rng.choice(WRAPPING).format(ast.unparse(node))


def notebook_with_habits(rng):
    """A lesson with all its demonstrations and three of its exercises, and the names of those."""
    lesson = rng.choice(LESSONS)
    exercises, notebook = Course().exercises(lesson), filled_in(lesson)
    chosen = rng.sample([name for name in exercises if name.islower()], 3)
    names, cells = rng.sample(NAMES, 2), []
    for cell in notebook["cells"][:-1]:
        key, name = cell["id"], rng.choice(names)
        if key in chosen:
            setting, answer = (
                _habit(rng, SETTING, name),
                _answer(rng, exercises[key], source_of(cell), name),
            )
            text = rng.choice([f"{setting}{answer}", f"{setting}{answer}", f"{answer}\n{setting}"])
            *added, cell["source"] = [part for part in text.split(BREAK) if part.strip()]
            cells += map(code, added)
        if key.removeprefix("check_") in chosen or key.removeprefix("check_") not in exercises:
            cells.append(cell)
        if len(cells) > 5 and rng.random() < 0.05:
            cells += map(code, _habit(rng, rng.choice([SETTING, NOISE, NOISE]), name).split(BREAK))
    return lesson, notebook | {"cells": cells}, chosen
