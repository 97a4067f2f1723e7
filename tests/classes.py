"""A class that tests drive through the real commands, in this process."""

import contextlib
import io
import json
import sqlite3
import zipfile
from itertools import count

from autograder import cli
from autograder.base.files import zipped
from autograder.cli.sample_class import filled_in
from tests.handins import LESSON, as_bytes, rows

WRITTEN = "explain_lost_write"
ROSTER = "Student ID,Name\n20990001,Sample One\n20990002,Sample Two\n20990003,예시삼\n"
_WORKSHEET = "Identifier,Full name,Status,Maximum Grade,Last modified (submission)\n"
ONE, TWO, THREE = "20990001", "20990002", "20990003"


def call(*arguments):
    """The exit code, and all that was printed."""
    with (
        contextlib.redirect_stdout(printed := io.StringIO()),
        contextlib.redirect_stderr(printed),
    ):
        return cli.main(list(map(str, arguments))), printed.getvalue()


def work(points=20, words="Because.", number="", name=""):
    """A notebook of lesson 06 with 20, 18 or 1 automatic points."""
    answers = {WRITTEN: words}
    if points == 18:
        answers["shuffle_cols"] = "def shuffle_cols(x): return x"
    notebook = filled_in(LESSON, answers=answers)
    for cell in notebook["cells"]:
        if cell["id"] == "course-student":
            cell["source"] = f"student_name = {name!r}\nstudent_number = {number!r}"
        is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
        if points == 1 and is_answer and cell["id"] not in ("predict_two_lists", WRITTEN):
            cell["source"] = ""
    return as_bytes(notebook)


def blackboard(student, time, name="a.ipynb"):
    return f"Lab_{student}_attempt_2020-03-{time}_{name}"


class Class:
    def __init__(self, folder, roster=ROSTER, lesson=LESSON, name="class", options=()):
        self.folder, self.root, self.lesson, self._numbers = folder, folder / name, lesson, count()
        listed = ["--roster", self.write("roster.csv", roster)] if roster else []
        status, self.welcome = call("init", self.root, *listed, "--timezone=Asia/Seoul", *options)
        assert status == 0, self.welcome

    def write(self, name, content):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def __call__(self, *arguments):
        status, printed = call(*arguments, "--class", self.root)
        assert status == 0, printed
        return printed

    def refusal(self, *arguments):
        status, printed = call(*arguments, "--class", self.root)
        assert status == 2, printed
        return printed

    def zip(self, files):
        return self.write(f"download-{next(self._numbers)}.zip", zipped(files))

    def grade(self, files, *more):
        # A second runner takes longer to start than these few files to run. test_grading.py has several.
        alone = ["--jobs=1"] * (
            len(files) < 10 and not any(str(m).startswith("--jobs") for m in more)
        )
        return self("grade", self.lesson, self.zip(files), *more, *alone)

    def deadline(self, *arguments):
        return self("deadline", self.lesson, *arguments)

    def export(self, *options):
        self.said = self("export", "-o", self.folder / "grades.csv", *options)
        return rows(self.folder / "grades.csv")

    def grades(self, *options):
        return {row[0]: row[2] for row in self.export(*options)[1:]}

    def json(self):
        return json.JSONDecoder().raw_decode(self("grade", self.lesson, "--json"))[0]

    def mark(self, student, points, cell=WRITTEN):
        """As Formgrader does."""
        query = """update grade set manual_score = ?, needs_manual_grade = 0
            where cell_id in (select id from base_cell where name = ?) and notebook_id in (
                select n.id from submitted_notebook n
                join submitted_assignment s on s.id = n.assignment_id where s.student_id = ?)"""
        with contextlib.closing(sqlite3.connect(self.root / "gradebook.db")) as db, db:
            assert db.execute(query, [points, cell, student]).rowcount == 1

    def page(self, student):
        path = self.root / "feedback" / student / self.lesson / f"{self.lesson}.html"
        return path.read_text(encoding="utf-8") if path.exists() else None


def dated(room, day, files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2020, 3, day, 12, 0, 0)), content)
    return room.write(f"march-{day}.zip", buffer.getvalue())


def worksheet(room, *rows):
    lines = (f'Participant {n},{name},"{status}",100,"{time}"\n' for n, name, status, time in rows)
    return room.write("worksheet.csv", _WORKSHEET + "".join(lines))
