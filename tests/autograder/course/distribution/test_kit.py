"""The kit and the Gradescope bundle, each in an environment of its own."""

import ast
import io
import json
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.handins import LESSON, hand_in, run

WRONG = {"shuffle_cols": "def shuffle_cols(x): return x"}
ISOLATED = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
ISOLATED["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])


def model_answers():
    for lesson in Course().names():
        for cell in nbformat.read(Course().notebook_path("solutions", "en", lesson), 4).cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                last = ast.parse(cell.source).body[-1] if cell.cell_type == "code" else None
                yield ast.get_source_segment(cell.source, last) if last else cell.source


def squeezed(text):
    return "".join(text.replace("### BEGIN SOLUTION", "").split())


def test_a_handout_holds_no_answer_no_hidden_test_and_no_seed(tmp_path):
    assert (
        run("init", tmp_path).returncode
        == run("release", "06", "--class", tmp_path).returncode
        == 0
    )
    handout = zipfile.ZipFile(tmp_path / "handouts" / f"{LESSON}.zip")
    *notebooks, _readme, _launcher, wheel = handout.namelist()
    assert notebooks == [f"{LESSON}/colab/{language}/{LESSON}.ipynb" for language in ("en", "ko")]
    kit = zipfile.ZipFile(io.BytesIO(handout.read(wheel)))
    assert not [
        n
        for n in kit.namelist()
        if any(w in n for w in ("reference", "solutions", "mistakes", "lesson.md"))
    ]
    texts = [
        kit.read(name).decode(errors="ignore")
        for name in kit.namelist()
        if not name.endswith(".ipynb")
    ]
    notebooks = (json.loads(kit.read(name)) for name in kit.namelist() if name.endswith(".ipynb"))
    texts += ["".join(cell["source"]) for notebook in notebooks for cell in notebook["cells"]]
    everything = squeezed("".join(texts))
    assert json.loads((tmp_path / "class.json").read_bytes())["seed"] not in everything
    assert "HIDDENTESTS" not in everything
    assert [answer for answer in model_answers() if squeezed(answer) in everything] == []


@pytest.mark.skipif(sys.platform != "linux", reason="runs Gradescope's shell scripts")
@pytest.mark.costly
def test_the_gradescope_bundle_and_its_kit_work_alone(tmp_path):
    root = tmp_path / "autograder"
    run("init", tmp_path / "class")
    assert (
        run("gradescope", "06", "--class", tmp_path / "class", "-o", tmp_path / "a.zip").returncode
        == 0
    )
    zipfile.ZipFile(tmp_path / "a.zip").extractall(root / "source")
    (root / "source" / "run_autograder").rename(root / "run_autograder")

    def shell(*command):
        return subprocess.run(
            command, cwd=tmp_path, env=ISOLATED, capture_output=True, encoding="utf-8"
        )

    def results():
        done = shell("bash", root / "run_autograder")
        assert done.returncode == 0, done.stderr
        return json.loads((root / "results" / "results.json").read_bytes())

    assert shell("bash", root / "source" / "setup.sh").returncode == 0
    peeking = {
        "histogram": f"def histogram(a, n):\n open({str(root / 'source/settings.json')!r})\n return a.bincount(minlength=n)"
    }
    notebook = hand_in(root, "submission", filled_in(LESSON, "ko", WRONG | peeking))
    graded = results()
    assert (graded["score"], sum(test["max_score"] for test in graded["tests"])) == (16, 20)
    assert [t["name"] for t in graded["tests"] if t["status"] == "failed"] == [
        "shuffle_cols",
        "histogram",
    ]

    assert {test["visibility"] for test in graded["tests"]} == {"after_due_date"}
    assert (
        "✗ shuffle_cols" in graded["output"] and "privileges" in graded["extra_data"]["protections"]
    )

    programs = root / "source" / "venv" / "bin"
    assert "12문제 중 10문제 통과" in shell(programs / "mytorch-course", "check", notebook).stdout
    assert "only lab, check and doctor" in shell(programs / "mytorch-course", "demo").stderr
    assert (
        "has no answers"
        in shell(programs / "python", "-c", "import mytorch; mytorch.shuffle_cols").stderr
    )
    notebook.write_bytes(b"")
    assert "NOT GRADED" in results()["output"]


def test_without_mytorch_the_set_up_cell_says_how_to_get_it(tmp_path):
    cell = next(c for c in filled_in(LESSON)["cells"] if c["id"] == "course-setup")
    code = "".join(cell["source"]).replace("\n%", "\n#")
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-X", "utf8", "-c", code],
        capture_output=True,
        encoding="utf-8",
    )
    assert "Upload the kit" in done.stderr
