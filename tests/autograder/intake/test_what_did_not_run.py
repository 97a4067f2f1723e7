"""An answer that is there, and could not be tried, is neither wrong nor blank."""

import io
import tarfile
from textwrap import indent

import pytest

from autograder.base.files import zipped
from autograder.base.notebooks import source_of
from autograder.cli.sample_class import filled_in
from autograder.cli.session import open_session
from autograder.intake.reading import Foreign, Unreadable
from tests.classes import ONE, TWO, Class, work
from tests.handins import LESSON, Bench, as_bytes, code

NAME = "shuffle_cols"
RIGHT = f"def {NAME}(x):\n    return x[:, [0, 0, 2, 1]]"
SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c" + bytes(40)


@pytest.fixture(scope="module")
def bench():
    yield (made := Bench())
    made.close()


def using(line):
    return RIGHT.replace(":\n", f":\n    {line}\n")


def verdict_on(bench, answer, above=""):
    notebook = filled_in(LESSON, answers={NAME: answer})
    notebook["cells"].insert(0, code(above))
    return bench.verdicts(notebook)[NAME]


@pytest.mark.parametrize(
    ("answer", "above"),
    [
        ("import lacking\n" + using("lacking.f()"), ""),
        (using("lacking.f()"), "import math, lacking.part"),
        (using("f()"), "from lacking import *"),
        (using("from lacking import f"), ""),
        (using("from math import from_a_later_python"), ""),
        ("from lacking import jit\n@jit\n" + RIGHT, ""),
        (using("lacking.f()"), "try:\n    import lacking\nexcept ImportError:\n    lacking = None"),
        (using("import threading; threading.Thread(target=int).start()"), ""),
        (using("Pool().submit(int)"), "from concurrent.futures import ThreadPoolExecutor as Pool"),
        (using("Pool().submit(int)"), "from concurrent.futures import ProcessPoolExecutor as Pool"),
        (using("Pool(1)"), "from multiprocessing import Pool"),
        (using("Pool(1)"), "from multiprocessing.dummy import Pool"),
        (using("Process(target=int).start()"), "from multiprocessing import Process"),
        ("def main():\n" + indent(RIGHT, "    "), ""),
        ("class Answers:\n" + indent(RIGHT, "    "), ""),
        ("if False:\n" + indent(RIGHT, "    "), ""),
        ("def main():\n" + indent(RIGHT, "    ") + "\n    1 +", ""),
    ],
)
def test_it_is_for_a_person(bench, answer, above):
    verdict = verdict_on(bench, answer, above)
    if "hread" in answer + above and not bench.runner.protections["processes"]:
        assert verdict.passed
    else:
        assert verdict.is_refused and verdict.note, verdict


def test_what_is_plain_stays_a_verdict(bench):
    starter = bench.assignment[NAME].starter
    for answer in (starter, "def main():\n" + indent(starter, "    "), f"def f():\n  {NAME} = 1"):
        verdict = verdict_on(bench, answer)
        assert verdict.failure == "blank" and not verdict.is_refused
    assert not verdict_on(bench, f"def {NAME}(x): return x", "import lacking").is_refused
    assert verdict_on(bench, "if True:\n" + indent(RIGHT, "    "), "import lacking").passed


def test_a_marimo_notebook_is_not_blank(bench):
    notebook = filled_in(LESSON, answers={NAME: bench.assignment[NAME].starter})
    cells = [source_of(c) for c in notebook["cells"] if c["id"] in bench.assignment.exercises]
    script = "import marimo\napp = marimo.App()\n" + "".join(
        f"@app.cell\ndef _(torch):\n{indent(cell, '    ')}\n    return\n" for cell in cells
    )
    verdicts = bench.verdicts(script.encode())
    blank = verdicts.pop(NAME)
    assert blank.failure == "blank" and not blank.is_refused
    assert all(each.is_refused and "marimo" in each.note.en for each in verdicts.values())
    assert "def histogram" in bench.read(script.encode()).code_of("histogram")


@pytest.mark.parametrize(
    ("content", "is_foreign"),
    [
        (b"# Read me\nI found histogram hard.", True),
        (b"def helper(): pass", True),
        (as_bytes(filled_in("07-broadcasting")), True),
        (b'"""\ndef histogram(a, n): return a\n"""', False),
        (work()[:500], False),
        (SEVEN_ZIP, False),
    ],
    ids=range(6),
)
def test_only_what_is_surely_not_this_lessons_is_foreign(bench, content, is_foreign):
    with pytest.raises(Unreadable) as caught:
        bench.read(content)
    assert isinstance(caught.value, Foreign) == is_foreign


def test_a_download_that_is_no_zip_is_refused(tmp_path):
    room, tar = Class(tmp_path), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.ipynb"))
    for place in (
        *(room.write(f"all{end}", b"?") for end in (".7z", ".EGG", ".alz", ".rar", ".tar.gz")),
        room.write("misnamed.zip", SEVEN_ZIP),
        room.write("tar.zip", tar.getvalue()),
        room.write("folder/all.rar", b"Rar!\x1a").parent,
        room.write("outer.zip", zipped({"all.zip": SEVEN_ZIP})),
    ):
        assert "give a zip" in room.refusal("grade", LESSON, place)
    with open_session(room.root) as session:
        assert not session.classroom.record.files(LESSON)
    room.grade({f"{ONE}.7z": SEVEN_ZIP})
    room.grade({f"{ONE}.7z": SEVEN_ZIP, f"{TWO}.ipynb": work(words="")})
    grades = room.grades()
    assert grades[TWO] == "20" and "attention" in grades[ONE]
