"""What users stored with release b7d3806 opens whole, and gives the same results.

make_b7d3806.py says what the files hold. Only the public interface is used here.
"""

import contextlib
import functools
import importlib
import inspect
import io
import json
import lzma
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

import mytorch
from mytorch import nn
from tests.handins import COMMAND, grade, ok, rows, run
from tests.servers import jupyter

STORED = Path(__file__).with_name("b7d3806")
PRINTED = STORED / "printed"
LESSONS = STRIDES, INDEXING, OWN, EXAM = "02-strides", "06-indexing", "20-columns", "midterm"
DOWNLOADS = [
    (STRIDES, "canvas.zip"),
    (INDEXING, "blackboard-1.zip blackboard-2.zip"),
    (OWN, "moodle.zip worksheet.csv"),
    (EXAM, "brightspace.zip"),
]
UNTIMED = ["20990001", "20990007"]
LAST_MARK = "Not yet taken in."
# python -m autograder history STUDENT, for each student. One process saves starting nine.
HISTORIES = """
import runpy, sys
for student in sys.argv[1:]:
    print("#", student)
    sys.argv[1:] = ["history", student, "--class", "class"]
    try:
        runpy.run_module("autograder", run_name="__main__")
    except SystemExit as end:
        assert not end.code
"""


def text_of(path):
    return path.read_text(encoding="utf-8")


def unpacked(name, folder):
    with tarfile.open(STORED / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The upgrade runs every hand-in again, so that is done once."""
    term = unpacked("class", tmp_path_factory.mktemp("term"))
    said = ok("export", "--class", term / "class", "-o", term / "first.csv")
    (term / "said.txt").write_text(said, encoding="utf-8")
    return term


@pytest.fixture
def classroom(opened, tmp_path):
    """With the upgrade step done: two files have no time, and that release took them to be on time."""
    classroom = shutil.copytree(opened, tmp_path / "term") / "class"
    students = (word for student in UNTIMED for word in ("--student", student))
    ok("deadline", STRIDES, "--on-time", *students, "--class", classroom)
    return classroom


def facts(classroom):
    with contextlib.closing(sqlite3.connect(classroom / "record.db")) as db:
        tables = ("files", "deliveries", "delivered", "decisions")
        return {table: db.execute(f"select * from {table}").fetchall() for table in tables}


def without_editions(found):
    """Without the decisions that say which edition, and which texts, each release has."""
    return found | {
        "decisions": [r for r in found["decisions"] if r[2] not in ("edition", "release", "text")]
    }


def counts(classroom):
    return {table: len(found) for table, found in without_editions(facts(classroom)).items()}


def assert_the_same_exports(classroom):
    def exported(*options):
        ok("export", "--class", classroom, *options, "-o", out := classroom.parent / "out.csv")
        return rows(out)

    assert exported() == rows(PRINTED / "csv.csv")
    # An LMS's file was out of the lesson's own points then, which now has to be asked for.
    for lesson, most in zip(LESSONS, (14, 23, 3, 11), strict=True):
        for kind in ("canvas", "brightspace"):
            found = exported("--format", kind, "--lesson", lesson, "--out-of", str(most))
            assert found == rows(PRINTED / f"{kind}.{lesson}.csv")
    # Moodle's last column is the time of the export.
    found = exported("--format=moodle", "--lesson", OWN, "--out-of=3")
    assert [row[:-1] for row in found] == [row[:-1] for row in rows(PRINTED / "moodle.csv")]


def assert_it_keeps(now, then):
    """Fields may be added, and the notes are for people."""
    assert now.keys() >= then.keys()
    for name, value in then.items():
        if isinstance(value, dict):
            assert_it_keeps(now[name], value)
        elif name == "days_late" and value is None:  # it was not known, and now it is
            assert now[name] in (None, 0)
        elif name != "notes":
            assert now[name] == value, name


def verdicts(text):
    """Each exercise's mark and name or, for a folder, each lesson's marks. And the total."""
    lines = text.splitlines()
    return [line.partition(":")[0] for line in lines if line.startswith(tuple("✓○✗✎"))], lines[-1]


def test_the_stored_classes_hold_every_kind_of_decision(tmp_path):
    kinds = {
        name: {row[2] for row in facts(unpacked(name, tmp_path / name) / "class")["decisions"]}
        for name in ("class", "upgraded")
    }
    assert len(kinds["class"]) == 17 and kinds["upgraded"] - kinds["class"] == {"suspects"}


def test_the_first_command_takes_in_the_last_mark_and_decides_nothing_else(opened, tmp_path):
    stored = unpacked("class", tmp_path) / "class"
    assert LAST_MARK not in str(facts(stored)) and LAST_MARK in str(facts(opened / "class"))
    assert counts(opened / "class") == counts(stored) | {
        "decisions": counts(stored)["decisions"] + 1
    }


def test_the_first_command_names_each_grade_that_it_withholds_and_moves_no_other(opened, classroom):
    then = rows(PRINTED / "csv.csv")
    for row in (row for row in then if row[0] in UNTIMED):
        row[2] = "needs attention"
    assert rows(opened / "first.csv") == then
    for text in map(text_of, (opened / "said.txt", opened / "class/withheld.txt")):
        assert (
            re.findall(rf"(?m)^  {STRIDES}  (\d+)", text) == UNTIMED
            and text.count("needs attention") == 2
        )
    assert "withheld" not in ok("report", "--class", classroom)


@pytest.mark.costly
def test_the_grades_are_the_same_before_and_after_regrading(classroom):
    before = facts(classroom)
    assert_the_same_exports(classroom)
    for lesson in LESSONS:
        now = grade("--class", classroom, "--force", lesson=lesson)
        then = json.loads(text_of(PRINTED / f"{lesson}.json"))
        assert now["students"].keys() == then["students"].keys()
        assert_it_keeps(now, then)
    assert_the_same_exports(classroom)
    assert facts(classroom) == before


def test_the_same_downloads_again_add_only_what_the_worksheet_says(classroom):
    before = facts(classroom)
    for lesson, names in DOWNLOADS:
        paths = [classroom.parent / "downloads" / name for name in names.split()]
        grade(*paths, "--class", classroom, lesson=lesson)
    after = facts(classroom)
    learnt = after["decisions"][len(before["decisions"]) :]
    assert after == before | {"decisions": before["decisions"] + learnt}
    unread_then = {"entry", "maximum", "worksheet_words"}
    assert {row[2] for row in learnt} <= unread_then
    assert_the_same_exports(classroom)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_history_is_the_same(classroom, language):
    def lines(text):
        """The last mark is dated by the command that takes it in, so its time and place vary."""
        text = re.sub(rf"(?m)^.*(?=  Formgrader  .*{LAST_MARK})", "", text)
        grades_and_events = rf"(?m)^(?:# \d+|\S+: [\d.]+ / \d+|  20\d\d-.*|.*{LAST_MARK}.*)$"
        found = [
            each
            for each in re.findall(grades_and_events, text)
            if not re.search("on time|기한 내", each)
        ]
        return sorted(found, key=lambda line: LAST_MARK in line)

    then = text_of(PRINTED / f"history.{language}.txt")
    students = re.findall(r"(?m)^# (\d+)$", then)
    now = subprocess.check_output(
        [sys.executable, "-c", HISTORIES, *students],
        cwd=classroom.parent,
        env=os.environ | {"MYTORCH_COURSE_LANG": language, "PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    assert len(students) == 9 and len(lines(then)) > 100 and lines(now) == lines(then)


@pytest.mark.costly
def test_the_record_alone_gives_the_grades_and_the_marks(classroom):
    (classroom / "gradebook.db").unlink()
    for name in ("results", "autograded", "source"):
        shutil.rmtree(classroom / name)
    ok("feedback", "--class", classroom, "--lesson", INDEXING)
    for student, words in (
        ("20990001", "Now give a line that <strong>works</strong>."),
        ("20990002", "좋습니다."),
        ("20990003", "calls a copy a view"),
        ("20990003", "Only the dtype is wrong."),
        ("20990005", "the slice shares the storage"),
        ("20990006", "Marked in Formgrader."),
    ):
        assert words in text_of(classroom / "feedback" / student / INDEXING / f"{INDEXING}.html")
    ok("export", "--class", classroom, "-o", classroom.parent / "out.csv")
    assert rows(classroom.parent / "out.csv") == rows(PRINTED / "csv.csv")


def test_its_decisions_can_be_taken_back(classroom):
    for decision in (
        ["pick", "_20990006_attempt_2025-03-07"],
        ["assign", "_20990004_"],
        ["excuse", INDEXING, "20990007"],
        ["leave", "20990009"],
    ):
        ok(*decision, "--undo", "--class", classroom)
    ok("export", "--class", classroom, "--lesson", INDEXING, "-o", classroom.parent / "out.csv")
    grades = {row[0]: row[2] for row in rows(classroom.parent / "out.csv")}
    assert [grades[f"2099000{n}"] for n in (4, 5, 6, 7, 9)] == [
        "21",
        "not handed in",
        "not yet graded",
        "not handed in",
        "20",
    ]


def test_a_class_that_this_release_upgraded_keeps_its_grades(tmp_path):
    classroom = unpacked("upgraded", tmp_path) / "class"
    assert "20990004 Sample Four: needs attention" in ok("report", "--class", classroom)
    ok("deadline", INDEXING, "--on-time", "--class", classroom)
    ok("export", "--class", classroom, "-o", tmp_path / "out.csv")
    assert rows(tmp_path / "out.csv") == rows(STORED / "upgraded.csv")


def files_in(content):
    """Of a zip, and of the wheel in it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            inner = archive.read(name)
            yield from files_in(inner) if name.endswith(".whl") else [(name, inner)]


@pytest.fixture(scope="module")
def released_again(opened, tmp_path_factory):
    """Without --exam, which the class has to remember."""
    term = shutil.copytree(opened, tmp_path_factory.mktemp("again") / "term")
    ok("release", EXAM, "--class", term / "class")
    return term


def test_the_exam_stays_sealed_in_a_new_handout(opened, released_again):
    assert "SECRET_" in text_of(released_again / "my-course/course" / EXAM / "checks.py")
    files = dict(files_in((released_again / f"class/handouts/{EXAM}.zip").read_bytes()))
    for lesson in (OWN, EXAM):
        assert any(name.endswith(f"/{lesson}/checks.py") for name in files)
    assert [name for name, content in files.items() if b"SECRET_" in content] == []
    before, after = (without_editions(facts(each / "class")) for each in (opened, released_again))
    assert after == before


def test_the_set_up_cell_of_a_handed_out_notebook_installs_a_new_kit(released_again, tmp_path):
    with zipfile.ZipFile(released_again / f"class/handouts/{EXAM}.zip") as handout:
        (kit,) = (name for name in handout.namelist() if name.endswith(".whl"))
        (tmp_path / Path(kit).name).write_bytes(handout.read(kit))
    (bare := tmp_path / "packages").mkdir()  # as in Colab, where the course is not installed
    for name in ("numpy", "einops"):
        folder = Path(importlib.import_module(name).__path__[0])
        for each in (folder, folder.with_suffix(".libs")):
            (bare / each.name).symlink_to(each)
    code = text_of(STORED / "colab_setup.txt")
    code += "predict_two_lists = [11, 33]\ncheck('predict_two_lists')\nprint(torch.__file__)"
    printed = subprocess.check_output(
        [sys.executable, "-S", "-c", code],
        cwd=tmp_path,
        env={"PYTHONPATH": str(bare), "PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    assert "✓ predict_two_lists" in printed and ".mytorch-kit" in printed


@pytest.mark.costly
def test_a_workspace_in_two_languages_keeps_its_work_and_its_verdicts(tmp_path):
    root = unpacked("workspace", tmp_path) / "my-lessons"
    then = json.loads(text_of(STORED / "workspace.json"))
    work = {name: (tmp_path / name).read_bytes() for name in then if name.endswith(".ipynb")}
    assert len(work) == 4
    assert verdicts(run("check", root).stdout) == verdicts(then["my-lessons"])
    with jupyter([*COMMAND, "lab"], tmp_path):
        assert "수업 폴더" in text_of(tmp_path / ".log")  # the language last worked in
    assert (root / "en/01-tensors/01-tensors.ipynb").exists()
    for name, content in work.items():
        kept = [
            json.loads(each.read_bytes()) for each in (tmp_path / name).parent.glob("earlier/*")
        ]
        assert json.loads(content) in kept
    begun = [each for each in verdicts(run("check", root).stdout)[0] if "✓" in each]
    assert begun == verdicts(then["my-lessons"])[0]  # `lab` has added the other lessons


def test_a_notebook_saved_on_the_site_is_checked_and_graded(tmp_path):
    (notebook := tmp_path / "a.ipynb").write_bytes(
        lzma.decompress((STORED / "site.ipynb.xz").read_bytes())
    )
    assert verdicts(run("check", notebook).stdout) == verdicts(text_of(STORED / "site.txt"))
    ((student, result),) = grade(notebook, "--class", tmp_path / "class")["students"].items()
    failures = [result["exercises"][name]["failure"] for name in ("shuffle_cols", "reverse_rows")]
    assert (student, result["score"], failures) == ("20990002", 2, [None, "value"])


def test_a_checkpoint_loads_and_trains_on_to_the_same_values():
    stored, then = (
        mytorch.load(STORED / "checkpoint.pt"),
        json.loads(text_of(STORED / "checkpoint.json")),
    )
    model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Tanh(), nn.Linear(4, 2))
    model[0].bias.requires_grad_(False)
    optimizer = mytorch.optim.Adam(model.parameters())  # the settings come from the file
    schedule = mytorch.optim.lr_scheduler.StepLR(optimizer, 100)
    for name, each in (("model", model), ("optimizer", optimizer), ("schedule", schedule)):
        each.load_state_dict(stored[name])
    losses = []
    for _ in range(stored["step"], 6):
        optimizer.zero_grad()
        (loss := nn.functional.cross_entropy(model(stored["x"]), stored["y"])).backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    assert losses == pytest.approx(then["losses"], abs=1e-5)
    assert {name: each.flatten().tolist() for name, each in model.state_dict().items()} == {
        name: pytest.approx(values, abs=1e-5) for name, values in then["model"].items()
    }


def test_every_promised_name_is_there_with_its_parameters():
    for path, parameters in json.loads(text_of(STORED / "interface.json"))["names"].items():
        module, _, names = path.partition(":")
        *owners, name = names.split(".")
        owner = functools.reduce(getattr, owners, importlib.import_module(module))
        thing = inspect.getattr_static(owner, name) if owners else getattr(owner, name)
        if named := set(re.findall(r"(\w+):[13]", parameters)):  # those that take a keyword
            assert named <= inspect.signature(thing).parameters.keys(), path


def test_every_command_offers_its_flags():
    for name, arguments in json.loads(text_of(STORED / "interface.json"))["commands"].items():
        offered = set(re.findall(r"[\w-]+", ok(name, "--help")))
        assert {flag for each in arguments for flag in each["flags"]} <= offered, name
