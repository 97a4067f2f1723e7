"""Helpers for tests that hand notebooks in."""

import contextlib
import csv
import json
import multiprocessing
import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.cli import main
from autograder.course.catalog import Course
from autograder.intake.reading import read_document
from autograder.intake.submission import read_submission
from autograder.runner.examiner import Examiner

NASTY = "<img src=x onerror=\"document.title='hacked'\">"
LESSON = "06-indexing"
COMMAND = [sys.executable, "-m", "autograder"]


def _as_command(arguments, outputs):
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.exit(main(arguments))


def _run_warm(arguments):
    """A process of its own, forked from one that has done the importing already."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["autograder.cli", "autograder.reports.class_report", "filelock"]
    )
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        (process := context.Process(target=_as_command, args=(arguments, outputs))).start()
        process.join()
        texts = (path.read_text(encoding="utf-8") for path in outputs)
        return subprocess.CompletedProcess(arguments, process.exitcode, *texts)


def run(*arguments, **options):
    if not options and sys.platform == "linux":
        return _run_warm(list(map(str, arguments)))
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, **{"encoding": "utf-8"} | options)


def grade(*arguments, lesson=LESSON, **options):
    done = run("grade", lesson, *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def hand_in(folder, student, notebook, name=f"{LESSON}.ipynb"):
    path = folder / student / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(notebook))
    return path


def as_bytes(notebook):
    return (
        notebook
        if isinstance(notebook, bytes)
        else json.dumps(notebook, ensure_ascii=False).encode()
    )


def recorded(classroom, column="auto_score"):
    """{student: {cell: value}}, straight from nbgrader's database."""
    query = f"""
        select s.student_id, c.name, g.{column} from grade g
        join base_cell c on c.id = g.cell_id
        join submitted_notebook n on n.id = g.notebook_id
        join submitted_assignment s on s.id = n.assignment_id"""
    scores = {}
    with contextlib.closing(sqlite3.connect(classroom / "gradebook.db")) as db:
        assert db.execute("pragma integrity_check").fetchone() == ("ok",)
        for student, cell, value in db.execute(query):
            scores.setdefault(student, {})[cell] = value
    return scores


def code(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


WAITING = {
    "fork": "__import__('select').select([], [], [])",
    "spawn": "__import__('pyodide.code').code.run_js('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)')",
}
"""By runner, code that waits for ever without computing."""


class Bench:
    """Intake, runner and judge in this process, without a class folder."""

    def __init__(self, secrets=(), lesson=LESSON, library="mytorch"):
        self.assignment = Course().assignment(lesson)
        self.examiner = Examiner(self.assignment.checker.using("a private seed", library), secrets)
        self.runner = self.examiner.new_runner()

    def close(self):
        self.runner.close()

    def read(self, notebook):
        return read_submission(read_document(as_bytes(notebook)), self.assignment)

    def verdicts(self, notebook):
        return self.examiner.examine(self.runner, self.read(notebook))

    def failures(self, notebook):
        return {name: v.failure for name, v in self.verdicts(notebook).items() if v.failure}


def ok(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def mark(classroom, *students, points=2):
    owned = """notebook_id in (select n.id from submitted_notebook n join submitted_assignment s
        on s.id = n.assignment_id where s.student_id = ?)"""
    with contextlib.closing(sqlite3.connect(classroom / "gradebook.db")) as db, db:
        for student in students:
            db.execute(
                f"update grade set manual_score = ? where auto_score is null and {owned}",
                [points, student],
            )
            written = "cell_id in (select id from base_cell where name like 'explain%')"
            db.execute(
                f"update comment set manual_comment = ? where {written} and {owned}",
                [f"좋아요 {NASTY}", student],
            )


def rows(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
