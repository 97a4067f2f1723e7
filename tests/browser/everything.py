"""Prints what mytorch and the checks give, so that two platforms can be compared. It runs in Pyodide too."""

import json
import sys
from pathlib import Path

import mytorch as torch
from autograder.checks.judge import judge
from autograder.checks.libraries import MyTorch
from autograder.checks.observe import observe
from autograder.course.catalog import Course

UNREPEATABLE = ("ptr", "empty", "storage", "seed", "resize", "language", "set_", "save", "load")


def arguments(name, dtype):
    def x():
        return torch.tensor([[3, 1, 2], [2, 2, 0]]).to(dtype)

    index, row = torch.tensor([[1, 0, 1], [0, 1, 1]]), torch.tensor([1, 0])
    yield from (
        (x(),),
        (x()[0],),
        (x(), 1),
        (x(), x()),
        (x(), x().t()),
        (x()[0], x()[1]),
        (x(), row),
    )
    yield from (
        (x(), 1, index),
        (x(), 0, row),
        (x(), 1, index, x()),
        (x(), 0, row, x()),
        (x(), index, 1),
    )
    yield from ((x(), row, 0), (x(), x() > 1), (x(), x() > 1, x()), (x(), (1, 1)), ([x(), x()],))
    yield (3,)
    if name in ("add", "mul", "eq", "clamp", "full_like", "remainder"):
        yield x(), 2**40
    yield from {"arange": [(2**40, 2**40 + 3)], "randint": [(2**40, (2,))]}.get(name, ())


def described(value):
    if isinstance(value, torch.Tensor):
        return [
            str(value.dtype),
            value.stride(),
            [f"{n:.4g}" for n in value.flatten().tolist()[:20]],
        ]
    if isinstance(value, (tuple, list)):
        return list(map(described, value))
    return f"{value:.4g}" if isinstance(value, float) else value if isinstance(value, int) else None


def operations():
    for owner in (torch, torch.nn.functional):
        for name, function in sorted(vars(owner).items()):
            if hasattr(function, "__wrapped__") and not any(word in name for word in UNREPEATABLE):
                for dtype in (torch.int64, torch.int32, torch.float32, torch.bool):
                    for at, args in enumerate(arguments(name, dtype)):
                        torch.manual_seed(0)
                        try:
                            yield f"{name} {dtype} {at}", described(function(*args))
                        except Exception:
                            yield f"{name} {dtype} {at}", "error"


def verdicts():
    course = Course()
    for lesson in course.names():
        cells = json.loads(course.notebook_path("solutions", "en", lesson).read_bytes())["cells"]
        scope = {"__name__": "__main__", **MyTorch().given()}  # a milestone uses earlier answers
        for name, exercise in course.exercises(lesson).items():
            code = "".join(next(cell["source"] for cell in cells if cell["id"] == name))
            exec(code, scope)
            cases = exercise.cases()
            yield (
                name,
                judge(exercise, cases, observe(exercise.request(cases), scope, [code])).failure,
            )


if __name__ == "__main__":
    results = {"operations": dict(operations()), "verdicts": dict(verdicts())}
    Path(sys.argv[1]).write_text(json.dumps(results))
