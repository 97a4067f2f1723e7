"""The kit and the Gradescope bundle, each in an environment of its own."""

import ast
import io
import json
import os
import runpy
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import nbformat
import pytest
from wheel.wheelfile import WheelFile

import mytorch
from autograder.base.installation import ROOT
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.distribution.colab import for_colab
from autograder.course.distribution.disclosure import for_students
from tests.classes import Class
from tests.handins import LESSON, as_bytes, hand_in, run
from tests.servers import static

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
    packed = zipfile.ZipFile(io.BytesIO(handout.read(wheel)))
    assert not [
        n
        for n in packed.namelist()
        if any(w in n for w in ("reference", "solutions", "mistakes", "lesson.md"))
    ]
    texts = [
        packed.read(name).decode(errors="ignore")
        for name in packed.namelist()
        if not name.endswith(".ipynb")
    ]
    notebooks = (
        json.loads(packed.read(name)) for name in packed.namelist() if name.endswith(".ipynb")
    )
    texts += ["".join(cell["source"]) for notebook in notebooks for cell in notebook["cells"]]
    everything = squeezed("".join(texts))
    assert json.loads((tmp_path / "class.json").read_bytes())["seed"] not in everything
    assert "HIDDENTESTS" not in everything
    assert [answer for answer in model_answers() if squeezed(answer) in everything] == []


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / kit.NAME
    path.write_bytes(kit.kit(for_students(Course(), LESSON, "open")))
    return path


def python(*arguments, cwd, **variables):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", *arguments],
        cwd=cwd,
        env=ISOLATED | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_notebook_that_was_handed_out_for_colab_fetches_todays_kit(wheel, tmp_path):
    (bare := tmp_path / "packages").mkdir()
    installed = os.path.dirname(os.path.dirname(pytest.__file__))
    for name in ("numpy", "numpy.libs", "einops"):
        (bare / name).symlink_to(os.path.join(installed, name))
    code = (ROOT / "tests/released/b7d3806/colab_setup.txt").read_text(encoding="utf-8")
    code += "predict_two_lists = [11, 33]\ncheck('predict_two_lists')\nprint(torch.__version__)"
    with static(wheel.parent) as address:
        code = code.replace('site = ""', f'site = "{address}/"')
        printed = python("-S", "-c", code, cwd=tmp_path, PYTHONPATH=str(bare))
    assert "✓ predict_two_lists" in printed and mytorch.__version__ in printed


def test_pip_installs_the_kit_by_the_version_in_its_name(wheel, tmp_path):
    """Asked in this way, pip refuses a wheel whose metadata has another version."""
    wanted = f"mytorch-course=={wheel.name.split('-')[1]}"
    offline = ("--isolated", "--no-index", "--no-deps", "--no-compile", "-f", wheel.parent)
    python("-m", "pip", "install", *offline, "--target", tmp_path, wanted, cwd=tmp_path)
    assert python("-m", "autograder", "--version", cwd=tmp_path).strip() == mytorch.__version__


def test_the_kit_has_a_true_record_and_the_same_bytes_on_any_day(wheel, monkeypatch):
    with WheelFile(wheel) as opened:
        for name in opened.namelist():
            opened.read(name)  # which checks it against RECORD
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert kit.kit(for_students(Course(), LESSON, "open")) == wheel.read_bytes()


def test_the_kit_holds_all_that_it_imports_and_nothing_of_the_instructors(wheel):
    packed = zipfile.ZipFile(wheel)
    sources = [name for name in packed.namelist() if name.endswith(".py")]
    imported = {
        node.module.replace(".", "/")
        for name in sources
        if name != "autograder/__main__.py"  # it looks for the instructor's commands first
        for node in ast.walk(ast.parse(packed.read(name)))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("autograder")
    }
    held = {name.removesuffix(".py").removesuffix("/__init__") for name in sources}
    assert imported - held == {
        "autograder/imported/folders",
        "autograder/imported/lesson",
    }  # for a bundle that has them
    assert {name.split("/")[1] for name in held if name.startswith("autograder/")} == {
        "__main__", "_data", "assignment", "base", "checks", "course", "gradescope", "intake", "runner", "student",
    }  # fmt: skip
    assert not held & {"autograder/course/authoring", "autograder/course/distribution"}


def test_a_new_kit_overwrites_that_of_an_earlier_release(tmp_path):
    released_name = "mytorch_course-0.1.0-py3-none-any.whl"
    room = Class(tmp_path)
    (stale := room.root / "release" / LESSON / released_name).parent.mkdir(parents=True)
    stale.write_bytes(b"stale")
    room("release", "06")
    assert list(stale.parent.glob("*.whl")) == [stale] and zipfile.is_zipfile(stale)
    zipfile.ZipFile(room.root / "handouts" / f"{LESSON}.zip").extractall(tmp_path)
    installed = runpy.run_path(str(tmp_path / LESSON / "run.py"))["KIT"]
    assert installed.name == released_name and installed.read_bytes() == stale.read_bytes()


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
        "histogram: NOT GRADED / 채점하지 못했습니다",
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
    usual = as_bytes(filled_in(LESSON))
    for notebook, said in ((usual, kit.NAME), (for_colab(usual), "Upload the kit")):
        cell = next(c for c in json.loads(notebook)["cells"] if c["id"] == "course-setup")
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-X", "utf8", "-c", "".join(cell["source"])],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
        assert said in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(("depth", "cause"), [(1, "connection"), (120, "path is too long")])
def test_a_failed_install_names_windows_limit_on_paths(tmp_path, monkeypatch, depth, cause):
    def as_on_windows(path):
        if len(str(path)) - len(str(tmp_path)) >= 260:
            raise FileNotFoundError(path)
        path.write_bytes(b"")

    (folder := tmp_path / ("d" * depth) / ".venv").mkdir(parents=True)
    (folder.parent / kit.NAME).touch()
    (folder.parent / "run.py").write_bytes((ROOT / "run.py").read_bytes())
    monkeypatch.setattr(Path, "touch", as_on_windows)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: "pip" in command)
    with pytest.raises(SystemExit, match=cause):
        runpy.run_path(str(folder.parent / "run.py"))["install"]("notebook")
