"""What students get of an instructor's own lesson, and when."""

import json
import os
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.base.installation import ROOT
from autograder.checks import display
from autograder.checks.recorded import read_records, records_of
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course, load_module
from autograder.course.distribution import kit
from tests.classes import ONE, Class
from tests.own_lessons import CHECKS, answered, built, everything_in, write

HARDWIRED = {"total": "def total(counts): return 21.0", "guess": "guess = {'shape': 1, 'count': 2}"}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return built(tmp_path_factory.mktemp("own"))


def leaks(files):
    """Of JupyterLite's own scripts, one or two have any given word."""
    ours = (name for name in files if not name.endswith((".js", ".map")))
    return [name for name in ours if re.search(rb"SECRET_|: 7719", files[name])]


def unpack_kit(room, lesson, folder):
    zipfile.ZipFile(room.root / "release" / lesson / kit.NAME).extractall(folder)
    return os.environ | {"PYTHONPATH": str(folder)}


@pytest.mark.costly
def test_nothing_goes_out_before_its_release_and_no_secret_after(own, tmp_path):
    (exchange := tmp_path / "exchange").mkdir()
    room = Class(tmp_path, options=["--course", own, "--exchange", exchange])
    given = (room.root / "handouts", room.root / "release", exchange)
    room("deadline", "midterm", "--due", "2099-01-01"), room("release", "01")
    assert not [
        name for name in everything_in(*given) if "midterm" in name.removeprefix(str(tmp_path))
    ]
    assert "form only: extremes, guess" in room("release", "midterm", "--exam")
    assert "sealed" in room("release", "midterm", "--due", "2099-02-02")
    room("release", "02")
    files = everything_in(*given)
    assert sum(name.endswith("/course/midterm/checks.py") for name in files) == 3
    assert sum(name.endswith("/the desk.png") for name in files) >= 3
    assert not leaks(files)
    room("release", "midterm", "--no-exam"), room("release", "03")
    assert not leaks(everything_in(*given))
    room("release", "midterm", "--open-checks"), room("release", "04")
    assert {name.rpartition("/")[2] for name in leaks(everything_in(*given))} == {"checks.py"}
    assert "more of it before" in room("release", "midterm", "--exam")
    assert not leaks(everything_in(*given))


@pytest.mark.costly
def test_a_site_holds_it_only_once_released_and_sealed(own, tmp_path, monkeypatch):
    names = Course.names
    monkeypatch.setattr(
        Course, "names", lambda self: [n for n in names(self) if n in ("00-start", "midterm")]
    )
    room, site = Class(tmp_path, options=["--course", own]), tmp_path / "site"
    room("site", site)
    assert not [
        name
        for name, content in everything_in(site).items()
        if b"midterm" in content.lower() and name.endswith((".html", ".ipynb", ".json", "RECORD"))
    ]
    assert "not released as an exam" in room.refusal("site", site, "--exam", "midterm")
    room("release", "midterm", "--exam")
    assert "stay off the site" in room("site", site) and not list(site.rglob("*midterm*"))
    room("site", site, "--exam", "midterm")
    files = everything_in(site)
    assert not leaks(files) and (site / "lite/files/ko/midterm/prices.csv").exists()
    page = (site / "en/midterm.html").read_text(encoding="utf-8")
    assert '<img alt="The desk" src="data:image/png' in page and "tensor([3., 5., 9.]" in page


@pytest.mark.parametrize(
    ("name", "code", "state", "words"),
    [
        ("total", HARDWIRED["total"], "ready", "task's examples"),
        ("total", "def total(counts): return 20.0", "failed", "21.0"),
        ("total", "def total(counts):\n    raise NotImplementedError()", "blank", "Not attempted"),
        ("extremes", "def extremes(x): return None", "ready", "right form"),
        ("extremes", "def extremes(): return None", "failed", "(x)"),
        ("extremes", "def extremes(x):\n    raise NotImplementedError()", "blank", "Not attempted"),
        ("last", "def last(x): raise ValueError()", "ready", "task's examples"),
        ("last", "def last(x): return x", "failed", "ValueError"),
        ("guess", "guess = {'shape': (3, 2), 'count': 7719}", "ready", "right form"),
        ("guess", HARDWIRED["guess"], "ready", "right form"),
        ("guess", "guess = {'shape': (3, 2), 'count': ...}", "failed", "'count'"),
        ("guess", "guess = (3, 2)", "failed", "these keys"),
    ],
)
def test_a_sealed_check_tries_examples_and_forms(name, code, state, words, own):
    course = Course.with_own(own)
    sealed = read_records(
        records_of(course.assignment("midterm"), course.exercises("midterm"), True)
    )
    verdict = try_answer(sealed.exercises[name], code, ["a seed"])
    assert display.state_of(verdict) == state and words in display.as_text(verdict)
    assert not verdict.mistake and not verdict.share


def test_any_of_our_lessons_could_be_sealed():
    for lesson in Course().names():
        assignment = Course().assignment(lesson)
        cells = {c["id"]: "".join(c["source"]) for c in json.loads(assignment.solved)["cells"]}
        samples = load_module(ROOT / "course" / lesson / "mistakes.py")
        for name, exercise in read_records(
            records_of(assignment, assignment.catalog.exercises(assignment.lesson), True)
        ).exercises.items():
            pieces = getattr(samples, "BEFORE", {}).get(name, "")  # that a milestone runs on
            assert try_answer(exercise, f"{pieces}\n{cells[name]}").passed, name
            assert try_answer(exercise, assignment[name].starter).failure == "blank", name


@pytest.mark.costly
def test_a_student_with_an_older_kit_is_told_and_then_sits_the_exam(own, tmp_path):
    room = Class(tmp_path, lesson="midterm", options=["--course", own])
    room("release", "01"), room("release", "midterm", "--exam")
    old, new = (unpack_kit(room, each, tmp_path / each) for each in ("01-tensors", "midterm"))
    path = room.write("alone/midterm.ipynb", answered(own, **HARDWIRED))

    def check(environment):
        command = [sys.executable, "-m", "autograder", "check", path]
        return subprocess.run(
            command, env=environment, cwd=path.parent, capture_output=True, text=True
        ).stdout

    def run_all(environment):
        notebook = nbformat.read(path, 4)
        NotebookClient(notebook, allow_errors=True).execute(cwd=str(path.parent), env=environment)
        return notebook

    assert "Copy the .whl file" in check(old) and "Copy the .whl file" in str(
        run_all(old).cells[3].outputs
    )
    assert "4 of 4 exercises are ready" in check(new)
    notebook = run_all(new)
    assert "4 of 4 exercises are ready" in str(notebook.cells[-1].outputs)
    said = room.grade({f"{ONE}/a.ipynb": nbformat.writes(notebook).encode()})
    assert room.json()["students"][ONE]["score"] == 7 and "shows" not in said


def test_gradescope_shows_no_more_of_an_exam_than_the_kit_does(own, tmp_path):
    secret = built(
        tmp_path / "own",
        {
            n: (own / "course/midterm" / n).read_bytes()
            for n in ("lesson.md", "checks.py", "prices.csv", "pictures/the desk.png")
        },
    )
    write(
        secret,
        {
            "checks.py": CHECKS.replace('/ "prices.csv"', '/ "private" / "true.csv"'),
            "private/true.csv": "3,5,9",
        },
    )
    room, root = Class(tmp_path, options=["--course", secret]), tmp_path / "autograder"
    assert "checks.py:7: These checks read private/" in room.refusal(
        "release", "midterm", "--open-checks"
    )
    room("release", "midterm", "--exam"), room("gradescope", "midterm", "-o", tmp_path / "a.zip")
    zipfile.ZipFile(tmp_path / "a.zip").extractall(root / "source")
    zipfile.ZipFile(root / "source" / kit.NAME).extractall(tmp_path / "kit")
    room.write(
        "autograder/submission/a.ipynb",
        answered(own, guess="guess = {'shape': (3, 2), 'count': 2}"),
    )
    subprocess.run(
        [sys.executable, "-m", "autograder.gradescope", root], cwd=tmp_path / "kit", check=True
    )
    results = json.loads((root / "results/results.json").read_bytes())
    assert (
        results["score"] == 10 and "◇ guess" in results["output"] and "✗" not in results["output"]
    )
    assert {each["visibility"] for each in results["tests"]} == {"after_published"}
