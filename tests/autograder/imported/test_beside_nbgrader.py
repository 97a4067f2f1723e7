"""On well-formed hand-ins, each test cell gets the points that stock nbgrader gives it."""

import json
import random

import pytest

from autograder.base.files import supply
from tests.classes import call
from tests.imported import (
    answer,
    cell,
    filled,
    graded,
    nbgrader,
    notebook,
    our_points,
    sample_course,
    stock_points,
)

pytestmark = pytest.mark.costly

BODIES = [
    "return x * {k}",
    "return x * {k} if x < 5 else 0",
    "return x + {k}",
    "raise ValueError(x)",
    "return None",
    "print(x); return {k} * x",
    "return missing",
]
TESTS = [
    "assert {f}(2) == 2 * {k}",
    "assert {f}(1) == {k}\n### BEGIN HIDDEN TESTS\nassert {f}(7) == 7 * {k}\n### END HIDDEN TESTS",
    "sum({f}(x) == x * {k} for x in (1, 4, 9)) / 3 * {p}",
    "{p} if {f}(8) == 8 * {k} else 0",
    "{f}(3) == 3 * {k}",
    "-1 if {f}(0) else 'fine'",
    "float({f}(6) != 6 * {k});",
    "import sys\nif {f}(6) != 6 * {k}:\n    print('wrong', file=sys.stderr)",
    "%%time\nassert {f}(9) == 9 * {k}",
    "seen_{f} = {f}(5)\nassert helper.twice(seen_{f}) == 10 * {k}",
    "assert {f}(int(open('data/n.txt').read())) == 6 * {k}",
    "from concurrent.futures import ThreadPoolExecutor\nassert list(ThreadPoolExecutor(3).map({f}, [1, 6])) == [{k}, 6 * {k}]",
    "kept, {f} = {f}, None\ntry:\n    assert kept(2) == 2 * {k}\nfinally:\n    {f} = kept",
]


def test_nbgraders_own_sample(tmp_path):
    nbgrader(sample_course(tmp_path), "generate_assignment", "ps1")
    room, ours = our_points(tmp_path, "ps1")
    assert ours == stock_points(tmp_path, "ps1") and sum(ours["bitdiddle"].values()) == 1.5
    for name in ("problem1.ipynb", "problem2.ipynb"):
        paths = (top / "release" / "ps1" / name for top in (tmp_path, room.root))
        theirs, mine = (
            [
                ("".join(c["source"]), c["metadata"].get("nbgrader", {}).get("checksum"))
                for c in json.loads(each.read_bytes())["cells"]
            ]
            for each in paths
        )
        assert theirs == mine
    room.mark("hacker", 1, "part-a")  # as in Formgrader
    assert "part-a" in room("history", "hacker")


def test_a_whole_course_with_autotests(tmp_path):
    status, said = call("import", sample_course(tmp_path), "--course", tmp_path / "lessons")
    assert status == 0 and "ps1: 13 points" in said and "ps1_autotest: 13 points" in said
    assert "blank version" not in said  # as it would, were the AUTOTEST lines left as comments


def test_a_generated_assignment(tmp_path):
    rng, cells, factors = random.Random(1), [cell("import helper", "imports", locked=True)], {}
    for n, test in enumerate(TESTS):
        f, k, p = f"f{n}", rng.randint(2, 9), rng.choice([0.5, 1, 2.5])
        factors[f] = k
        cells += [
            cell(f"Multiply by {k}.", kind="markdown"),
            answer(
                f, f"def {f}(x):\n    ### BEGIN SOLUTION\n    return x * {k}\n    ### END SOLUTION"
            ),
            cell(f"{f}(1)"),
            graded(f"test_{f}", test.format(f=f, k=k, p=p), p),
        ]
    given = {"helper.py": b"def twice(x):\n    return 2 * x\n", "data/n.txt": b"6"}
    supply(tmp_path / "source" / "hw", given | {"my work.ipynb": notebook(*cells)})
    nbgrader(tmp_path, "generate_assignment", "hw")
    blank = (tmp_path / "release" / "hw" / "my work.ipynb").read_bytes()
    for student in range(len(BODIES) + 1):  # so that each test meets each body, and none
        bodies = {
            f: [*BODIES, ""][(student + n) % (len(BODIES) + 1)] for n, f in enumerate(factors)
        }
        answers = {
            f: f"def {f}(x):\n    {body.format(k=factors[f])}" for f, body in bodies.items() if body
        }
        supply(
            tmp_path / "submitted" / f"s{student}" / "hw",
            {"my work.ipynb": filled(blank, **answers)},
        )
    theirs = stock_points(tmp_path, "hw")
    assert our_points(tmp_path, "hw")[1] == {s: pytest.approx(each) for s, each in theirs.items()}
    assert len({round(points, 3) for each in theirs.values() for points in each.values()}) > 4
