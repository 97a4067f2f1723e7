"""The grade command, with real nbgrader beside it."""

import contextlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile

import nbformat
import pytest
from nbgrader.utils import compute_checksum

from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.handins import COMMAND, LESSON, grade, hand_in, recorded, run

FULL = sum(each.points for each in Course().assignment(LESSON).exercises.values())
WRITTEN = "explain_lost_write"
WRONG = {"shuffle_cols": "def shuffle_cols(x): return x[:, [0, 0, 2, 1]].float()"}


def nbgrader(folder, *arguments):
    command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def blank(lesson, language):
    return Course().notebook_path("assignments", language, lesson).read_bytes()


def total(cells):
    return sum(score for name, score in cells.items() if name.startswith("check_"))


@pytest.mark.costly
@pytest.mark.parametrize("lesson", ["06-indexing", "11-autograd"])
def test_our_scores_are_stock_nbgraders(lesson, tmp_path):
    stock, ours = tmp_path / "stock", tmp_path / "ours"
    shutil.copytree(
        Course().notebook_path("solutions", "en", lesson).parent, stock / "source" / lesson
    )
    notebooks = {f"solved-{lang}": filled_in(lesson, lang) for lang in ("en", "ko")}
    notebooks |= {f"blank-{lang}": blank(lesson, lang) for lang in ("en", "ko")}
    if lesson == LESSON:
        notebooks["wrong"] = filled_in(lesson, "ko", WRONG)
    for student, notebook in notebooks.items():
        hand_in(stock / "submitted", student, notebook, f"{lesson}/{lesson}.ipynb")
    nbgrader(stock, "generate_assignment", lesson)
    nbgrader(stock, "autograde", lesson)
    students = grade(stock / "submitted", "--class", ours, lesson=lesson)["students"]
    full = sum(each.points for each in Course().assignment(lesson).exercises.values())
    expected = {
        "solved-en": full,
        "solved-ko": full,
        "blank-en": 0,
        "blank-ko": 0,
        "wrong": full - 2,
    }
    schemas = []
    for folder in (stock, ours):
        with contextlib.closing(sqlite3.connect(folder / "gradebook.db")) as db:
            tables = db.execute("select name, sql from sqlite_master where type = 'table'")
            cells = db.execute("select name, cell_type, locked from source_cell order by name")
            schemas.append(
                dict(tables)
                | {"alembic_version": db.execute("select * from alembic_version").fetchall()}
                | {"cells": cells.fetchall()}
            )
    assert schemas[0] == schemas[1]
    source = nbformat.read(stock / "source" / lesson / f"{lesson}.ipynb", 4)
    with contextlib.closing(sqlite3.connect(ours / "gradebook.db")) as db:
        assert dict(db.execute("select name, checksum from source_cell")) == {
            cell.id: compute_checksum(cell) for cell in source.cells if "nbgrader" in cell.metadata
        }
    for student in notebooks:
        scores = [total(recorded(folder)[student]) for folder in (stock, ours)]
        assert [*scores, students[student]["score"]] == [expected[student]] * 3


@pytest.mark.costly
def test_stock_validate_tells_solved_from_blank(tmp_path):
    solved, untouched = (
        hand_in(tmp_path, "a", filled_in(LESSON, "ko")),
        hand_in(tmp_path, "b", blank(LESSON, "en")),
    )
    report = nbgrader(tmp_path, "validate", solved, untouched)
    assert report.count("Success!") == 1
    assert "VALIDATION FAILED ON 13 CELL(S)" in report


def test_the_json_of_a_mixed_class(tmp_path):
    folder, classroom = tmp_path / "제출 파일", tmp_path / "반 100%?"
    original = hand_in(
        folder, "20260001", filled_in(LESSON, "ko", WRONG), "06-indexing의 사본.ipynb"
    )
    hand_in(folder, "20260002", blank(LESSON, "en"))
    hand_in(folder, "20260002", filled_in(LESSON), "06-indexing (1).ipynb")
    hand_in(folder, "20260002", b"{", ".ipynb_checkpoints/06-indexing-checkpoint.ipynb")
    hand_in(folder, "20260003", b'{"cells": [')
    with hand_in(folder, "20260004", b"").open("wb") as huge:
        huge.truncate(200 * 2**20)
    stray = hand_in(folder, "", b"", "whose.ipynb")
    report = grade(folder, "--class", classroom)
    assert (report["lesson"], report["unmatched"]) == (LESSON, [str(stray)])
    first, second, third, fourth = report["students"].values()
    assert (first["status"], first["score"], first["max_score"]) == ("graded", FULL - 2, FULL)
    assert first["exercises"]["shuffle_cols"] == {"score": 0, "max_score": 2, "failure": "dtype"}
    assert first["exercises"]["histogram"] == {"score": 2, "max_score": 2, "failure": None}
    assert second["score"] == FULL
    assert (third["status"], third["score"]) == ("needs_attention", None)
    assert "200 MB" in fourth["notes"][0]
    assert recorded(classroom).keys() == {"20260001", "20260002"}
    kept = [zipfile.ZipFile(path) for path in classroom.glob("files/*/*.zip")]
    assert original.read_bytes() in [each.read(each.namelist()[0]) for each in kept]


def test_regrading_runs_only_what_changed_and_keeps_manual_marks(tmp_path):
    folder, classroom = tmp_path / "in", tmp_path / "class"
    for student in "ab":
        hand_in(folder, student, filled_in(LESSON, answers=WRONG))
    grade(folder, "--class", classroom)
    with contextlib.closing(sqlite3.connect(classroom / "gradebook.db")) as db, db:
        db.execute(
            "update grade set manual_score = 2.5, needs_manual_grade = 0 where auto_score is null"
        )
        db.execute("update comment set manual_comment = 'well put'")

    def written_at():
        return [
            path.stat().st_mtime_ns for path in sorted(classroom.glob("autograded/*/*/*.ipynb"))
        ]

    before = written_at()
    hand_in(folder, "b", filled_in(LESSON))
    assert [s["score"] for s in grade(folder, "--class", classroom)["students"].values()] == [
        FULL - 2,
        FULL,
    ]
    assert [then == now for then, now in zip(before, written_at(), strict=True)] == [True, False]
    assert [cells[WRITTEN] for cells in recorded(classroom, "needs_manual_grade").values()] == [
        0,
        0,
    ]
    grade("--class", classroom, "--force")
    assert written_at()[0] != before[0]
    assert [cells[WRITTEN] for cells in recorded(classroom, "manual_score").values()] == [2.5, 2.5]
    with contextlib.closing(sqlite3.connect(classroom / "gradebook.db")) as db:
        comments = [text for (text,) in db.execute("select manual_comment from comment")]
    assert sorted(map(str, comments)) == ["None"] + ["well put"] * 25  # b changed one answer
    hand_in(folder, "b", b"")
    assert grade(folder, "--class", classroom)["students"]["b"]["notes"][0] == "The file is empty."
    assert total(recorded(classroom)["b"]) == FULL


@pytest.mark.costly
def test_nbgraders_own_commands_use_our_runner_and_our_results(tmp_path):
    classroom = tmp_path / "class"
    answers = WRONG | {WRITTEN: "<script>alert(1)</script> ![x](http://localhost/x) because"}
    hand_in(tmp_path / "in", "a", filled_in(LESSON, "ko", answers))
    grade(tmp_path / "in", "--class", classroom)
    damaged = json.dumps(filled_in(LESSON)).encode("utf-16")  # stock nbgrader cannot open this
    hand_in(classroom / "submitted", "b", damaged, f"{LESSON}/{LESSON}.ipynb")
    nbgrader(classroom, "autograde", LESSON, "--student", "b")
    assert total(recorded(classroom)["b"]) == FULL
    nbgrader(classroom, "generate_feedback", LESSON)
    feedback = (classroom / "feedback/a" / LESSON / f"{LESSON}.html").read_text(encoding="utf-8")
    assert f"Score: {FULL - 2:.1f} / {FULL + 3:.1f}" in feedback
    assert "기대한 자료형" in feedback
    assert "<script>alert" not in feedback and 'src="http://localhost/x' not in feedback
    assert "hidden=True" not in feedback


@pytest.fixture
def big_class(tmp_path):
    for number in range(120):
        answers = (WRONG if number % 2 else {}) | {WRITTEN: f"answer {number}"}
        hand_in(tmp_path / "in", f"s{number:03}", filled_in(LESSON, answers=answers))
    return [tmp_path / "in", "--class", tmp_path / "class"]


def start(arguments, **options):
    command = [*COMMAND, "grade", LESSON, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def assert_finishes(arguments):
    assert len(grade(*arguments)["students"]) == 120
    scores = {student: total(cells) for student, cells in recorded(arguments[-1]).items()}
    assert scores == {f"s{number:03}": FULL - 2 * (number % 2) for number in range(120)}


def runners_in(temporary):
    def folder_of(pid):
        with contextlib.suppress(OSError):
            return os.readlink(f"/proc/{pid}/cwd")
        return ""

    return [pid for pid in os.listdir("/proc") if folder_of(pid).startswith(str(temporary))]


def verdicts_in(root):
    if not (path := root / "record.db").exists():
        return 0
    with contextlib.closing(sqlite3.connect(path, timeout=60)) as db:
        return db.execute("select count(*) from verdicts").fetchone()[0]


@pytest.mark.skipif(sys.platform != "linux", reason="uses signals and /proc")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
@pytest.mark.costly
def test_an_interrupted_run_loses_nothing_and_leaves_no_process(big_class, stop, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    process = start(
        [*big_class[:1], "--jobs", "1", *big_class[1:]],
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not (runners_in(temporary) and verdicts_in(big_class[-1])):
        time.sleep(0.005)
    assert runners_in(temporary)
    process.send_signal(getattr(signal, stop))
    assert "Traceback" not in process.communicate()[1]
    assert len(recorded(big_class[-1])) < 120
    assert_finishes(big_class)
    assert not runners_in(temporary)
    assert not list(temporary.iterdir()) and not (big_class[-1] / ".unpacking").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="uses a limit on file size")
@pytest.mark.parametrize("room", [10_000, 500_000])
@pytest.mark.costly
def test_running_out_of_disk_loses_nothing(big_class, room):
    import resource

    process = start(
        big_class, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    complaint = process.communicate()[1]
    assert process.returncode == 2 and "Traceback" not in complaint, complaint
    assert_finishes(big_class)


@pytest.mark.costly
def test_two_runs_at_once_take_turns(big_class):
    processes = [start(big_class), start(big_class)]
    complaints = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], complaints
    assert sum("Waiting" in complaint for complaint in complaints) == 1
    assert_finishes(big_class)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["99"], "no lesson '99'"),
        (["06", "nowhere"], "nothing at nowhere"),
        (["06"], "no hand-ins"),
    ],
)
def test_a_slip_on_the_command_line_gets_its_cause(arguments, cause, tmp_path):
    done = run("grade", *arguments, "--class", "class", cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr
