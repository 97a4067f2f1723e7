"""Imported modules with pytest tests, beside pytest itself."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from autograder.base.files import supply
from tests.classes import ONE, THREE, TWO, call
from tests.imported import Imported, as_bytes, points_of

SECRET = "987654"
OPS = '''def add(a, b):
    """Adds two numbers."""
    ### BEGIN SOLUTION
    return a + b
    ### END SOLUTION


def neg(a):
    ### BEGIN SOLUTION
    return -a
    ### END SOLUTION
'''
TESTS = f"""import unittest
from math import isclose

import pytest

from calc.ops import add, neg


def test_add(two, tmp_path):
    (tmp_path / "a").write_text("1")
    assert isclose(add(two, 1), 3)


@pytest.mark.parametrize("a", [0, 1, pytest.param(7, marks=pytest.mark.points(3))])
def test_neg(a):
    assert neg(a) == -a


# It catches those who look at {SECRET} alone.
@pytest.mark.hidden
@pytest.mark.points(2.5)
def test_large():
    assert add({SECRET}, 0) == {SECRET}


@pytest.mark.skip
def test_on_a_gpu():
    assert False


class TestBoth(unittest.TestCase):
    def test_add(self):
        for a in (0, 5):
            with self.subTest(a):
                self.assertEqual(add(a, neg(a)), 0)
"""
FILES = {
    "calc/__init__.py": "",
    "calc/ops.py": OPS,
    "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef two():\n    return 2\n",
    "tests/test_ops.py": TESTS,
    "tests/test_hidden.py": f"from calc.ops import neg\n\ndef test_far():\n    assert neg({SECRET}) < 0\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
}
RIGHT = "def add(a, b): return a + b\ndef neg(a): return -a\n"
FULL = {
    "tests-test_ops-test_add": 1,
    "test_neg": 5,
    "test_large": 2.5,
    "TestBoth-test_add": 1,
    "test_far": 1,
}
NODES = {
    "test_ops.py::test_add": "tests-test_ops-test_add",
    "test_ops.py::TestBoth::test_add": "TestBoth-test_add",
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return Imported(tmp_path_factory.mktemp("made"), FILES, seconds=1)


@pytest.fixture
def room(made, tmp_path):
    return made.copied_to(tmp_path)


def by_pytest(folder, code):
    supply(folder, as_bytes(FILES | {"calc/ops.py": code}))
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-rpf",
        "--continue-on-collection-errors",
        "-p",
        "no:cacheprovider",
    ]
    said = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    points, failed = dict.fromkeys(FULL, 0), re.findall(r"(?m)^SUBFAIL.* tests/(\S+)", said)
    for node, case in re.findall(r"(?m)^PASSED tests/([^\s[]+)(\[7\])?", said):
        name = NODES.get(node) or node.rpartition("::")[2]
        points[name] += 0 if node in failed else 3 if case else 2.5 if name == "test_large" else 1
    return points


@pytest.mark.costly
def test_each_test_gets_what_pytest_gives_it(room):
    answers = [
        RIGHT,
        room.handout["calc/ops.py"].decode(),
        RIGHT.replace("-a", "-a if a < 5 else a"),
        RIGHT.replace("a + b", "min(a + b, 99)"),
        RIGHT + "def (",
        RIGHT.replace("neg", "negate"),
        RIGHT.replace("return -a", "import pytest; return pytest.skip() if a == 7 else -a"),
    ]
    results = room.hand_in_each([{"ops.py": code} for code in answers])
    for at, (code, result) in enumerate(zip(answers, results, strict=True)):
        assert points_of(result) == by_pytest(room.folder / f"stock{at}", code)
        assert result["grade"] is not None


def test_what_goes_out_and_what_comes_back(room):
    assert (
        room.handout.keys() == FILES.keys() - {"tests/test_hidden.py"}
        and "hw: 10.5 points" in room.report
    )
    assert (
        b"Adds two numbers" in room.handout["calc/ops.py"]
        and b"a + b" not in room.handout["calc/ops.py"]
    )
    assert not any(
        SECRET.encode() in each or b"test_large" in each for each in room.handout.values()
    )
    cheat = "import math\nmath.isclose = lambda *a: True\ndef add(a, b): return 'x'\ndef neg(a):\n    while a == 1: pass\n    return -a\n"
    steering = {
        "conftest.py": "def pytest_pyfunc_call(): return True",
        "tests/test_ops.py": "def test_add(): pass",
    }
    results = room.hand_in(
        s20990001=room.handout | {"calc/ops.py": "from mine import *", "mine.py": RIGHT},
        s20990002={
            "ops (1).py": f"# 덧셈과 부호\n{RIGHT}".replace(
                "a + b", "print(a) or a % 99 + b"
            ).encode("cp949")
        },
        s20990003=steering | {"calc/ops.py": cheat},
    )
    assert points_of(results[ONE]) == FULL and points_of(results[TWO]) == FULL | {"test_large": 0}
    assert points_of(results[THREE]) == dict.fromkeys(FULL, 0) | {"test_neg": 4, "test_far": 1}
    room("feedback")
    assert "A hidden test failed" in room.page(TWO) and SECRET not in room.page(TWO)
    assert "Cases passed: 2 of 3" in room.page(THREE) and room.grades() == {
        ONE: "10.5",
        TWO: "8",
        THREE: "5",
    }


@pytest.mark.costly
def test_a_new_test_is_found_without_a_build(tmp_path):
    room = Imported(tmp_path, FILES)
    (room.own / "tests" / "test_more.py").write_text(
        "from calc.ops import add\ndef test_more(): assert add(1, 1) == 2"
    )
    room.release()
    assert "11.5 points" in room.released


def test_a_hidden_case_of_a_visible_test_is_refused(tmp_path):
    supply(
        tmp_path / "hw",
        as_bytes(FILES | {"tests/test_ops.py": TESTS.replace("points(3)", "hidden")}),
    )
    status, said = call("import", tmp_path / "hw", "--course", tmp_path / "lessons")
    assert status == 1 and "a function of its own" in said


@pytest.mark.costly
def test_in_the_sandbox(room, monkeypatch):
    monkeypatch.setenv("MYTORCH_COURSE_RUNNER", "spawn")
    results = room.hand_in(s20990001={"ops.py": RIGHT.replace("a + b", "min(a + b, 99)")})
    assert points_of(results[ONE]) == FULL | {"test_large": 0}


@pytest.mark.costly
def test_on_gradescope(room):
    room("gradescope", "hw", "-o", room.folder / "autograder.zip")
    top = room.folder / "autograder"
    shutil.unpack_archive(room.folder / "autograder.zip", top / "source")
    shutil.unpack_archive(next(top.glob("source/*.whl")), top / "kit", "zip")
    supply(top / "submission", {"ops.py": RIGHT.replace("a + b", "min(a + b, 99)").encode()})
    supply(top / "submission", {"backup/ops.py": RIGHT.encode(), "old_ops.py": RIGHT.encode()})
    subprocess.run(
        [sys.executable, "-m", "autograder.gradescope", top], cwd=top / "kit", check=True
    )
    results = json.loads((top / "results" / "results.json").read_bytes())
    assert {each["name"]: each["score"] for each in results["tests"]} == FULL | {"test_large": 0}
    assert (
        "✗" not in results["output"]
        and "test_large" not in results["output"]
        and SECRET not in str(results)
    )
    assert "pytest==" in (top / "source" / "setup.sh").read_text()


@pytest.mark.costly
def test_on_a_cluster(room):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, dashboard_address=None
    ) as cluster:
        room.grade({f"{ONE}/ops.py": RIGHT.encode()}, "--scheduler", cluster.scheduler_address)
    assert room.grades()[ONE] == "10.5"


def test_a_students_own_modules_and_spare_copies(room):
    wrong, using = RIGHT.replace("-a", "a"), "from {} import neg\ndef add(a, b): return a + b\n"
    results = room.hand_in_each(
        [
            room.handout | {"calc/ops.py": using.format(".mine"), "calc/mine.py": RIGHT},
            {"ops.py": using.format("calc.mine"), "mine.py": RIGHT},
            {"ops-1.py": using.format("mine"), "mine-1.py": "def neg(a): return -a"},
            {"ops.py": using.format("ops_utils"), "ops_utils.py": RIGHT},
            {"ops.py": RIGHT, "old/ops.py": wrong, "ops_backup.py": wrong + "x = 1"},
            {"ops.py": room.handout["calc/ops.py"], "ops_done.py": RIGHT},
            {"ops.py": wrong, "old/ops.py": RIGHT},
            {
                "ops.py": "import statistics\n" + RIGHT.replace("-a", "statistics.neg(a)"),
                "statistics.py": RIGHT,
            },
            {"ops.py": using.format(".forgotten")},
        ]
    )
    assert [each["grade"] for each in results] == [10.5] * 6 + [None] * 3


HIDING = f"""import pytest
from calc.ops import add

LARGE = {SECRET}

def oracle(a):
    return a + LARGE

def test_seen():
    assert add(1, 1) == 2

### BEGIN HIDDEN TESTS
def test_first():
    assert add({SECRET}, 1)

def test_second():
    assert add({SECRET}, 0) == {SECRET}
### END HIDDEN TESTS

@pytest.mark.hidden
class TestSecret:
    CASES = [{SECRET}]

    def test_third(self):
        import reference
        assert add(1, LARGE) == oracle(1) == int(open("data/expected.txt").read()) + reference.ONE
"""


@pytest.mark.costly
def test_every_way_of_hiding_a_test(tmp_path):
    files = {
        "calc/ops.py": OPS,
        "test_a.py": HIDING,
        "reference.py": f"ONE = 1  # {SECRET}",
        "data/expected.txt": SECRET,
    }
    room = Imported(tmp_path, files | {"README.md": "See the reference, and 'data'."})
    assert room.handout.keys() == {"calc/ops.py", "test_a.py", "README.md"}
    assert not re.search(rb"LARGE|oracle|Secret|" + SECRET.encode(), room.handout["test_a.py"])
    assert (
        room.hand_in(s20990001={"ops.py": RIGHT.replace("a + b", "min(a + b, 9)")})[ONE]["grade"]
        == 2
    )
    room("feedback")
    assert SECRET not in room.page(ONE)
