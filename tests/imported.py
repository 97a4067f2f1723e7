"""Assignments in other formats, and what stock nbgrader makes of them."""

import copy
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from autograder.base.files import supply
from autograder.base.installation import search_path
from tests.classes import Class, call

SAMPLES = Path(find_spec("nbgrader").origin).parent / "docs" / "source" / "user_guide"


def cell(source, key="", kind="code", **grading):
    about = {
        "grade": False,
        "solution": False,
        "locked": False,
        "schema_version": 3,
        "grade_id": key,
    }
    found = {
        "cell_type": kind,
        "source": source,
        "metadata": {"nbgrader": about | grading} if key else {},
    }
    return found | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def answer(key, source):
    return cell(source, key, solution=True)


def graded(key, source, points=1):
    return cell(source, key, grade=True, locked=True, points=points)


def marked(key, source, points=2, kind="markdown"):
    return cell(source, key, kind, grade=True, solution=True, points=points)


def notebook(*cells):
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def filled(blank, **sources):
    """A notebook with other text in the cells that have these ids."""
    found = copy.deepcopy(json.loads(blank))
    for each in found["cells"]:
        each["source"] = sources.get(
            each["metadata"].get("nbgrader", {}).get("grade_id"), each["source"]
        )
    return json.dumps(found).encode()


def with_cells(content, change):
    found = json.loads(content)
    return json.dumps(found | {"cells": change(found["cells"])}).encode()


def as_bytes(files):
    return {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}


class Imported(Class):
    """A class that has imported these files as the lesson `hw`, and released it."""

    def __init__(self, folder, files, **settings):
        self.source, self.course = folder / "source" / "hw", folder / "lessons"
        supply(self.source, as_bytes(files))
        status, self.report = call("import", self.source, "--course", self.course)
        assert status == 0, self.report
        self.own = self.course / "course" / "hw"
        self.set(**settings)
        super().__init__(folder, lesson="hw", options=["--course", self.course])
        self.release()

    def copied_to(self, folder):
        other = copy.copy(self)
        other.folder, other.root = folder, shutil.copytree(self.root, folder / "class")
        return other

    def hand_in_each(self, hand_ins):
        """Grades each as that of a new student. Returns the results in their order."""
        students = {f"s209901{at:02}": files for at, files in enumerate(hand_ins)}
        roster = "ID,Name\n" + "".join(f"{each[1:]},Sample {each}\n" for each in students)
        call("init", self.root, "--roster", self.write("more.csv", roster))
        return list(self.hand_in(**students).values())

    def set(self, **settings):
        lines = (self.own / "assignment.toml").read_text("utf-8").splitlines()
        kept = [each for each in lines if each.partition(" = ")[0] not in settings]
        new = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
        (self.own / "assignment.toml").write_text("\n".join(kept + new), "utf-8")

    def release(self, *options):
        self.released = self("release", "hw", *options)
        with zipfile.ZipFile(self.root / "handouts" / "hw.zip") as archive:
            self.handout = {
                name.removeprefix("hw/"): archive.read(name) for name in archive.namelist()
            }

    def hand_in(self, **by_student):
        """Grades a folder for each student, whose number follows an s. Returns the results."""
        files = {
            f"{s[1:]}/{name}": each
            for s, own in by_student.items()
            for name, each in as_bytes(own).items()
        }
        self.printed = self.grade(files)
        return self.json()["students"]


def points_of(result):
    return {name: each["score"] for name, each in result["exercises"].items()}


def nbgrader(folder, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": search_path()},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def stock_points(folder, name):
    """Grades a course's submitted/ with stock nbgrader. Gives the points by student and test."""
    nbgrader(folder, "autograde", name)
    query = """select s.student_id, c.name, g.auto_score from grade g
        join base_cell c on c.id = g.cell_id join grade_cells k on k.id = c.id
        join submitted_notebook n on n.id = g.notebook_id join submitted_assignment s on s.id = n.assignment_id
        where k.cell_type = 'code' and not exists (
            select 1 from base_cell b where b.name = c.name and b.notebook_id = c.notebook_id and b.type = 'SolutionCell')"""
    found = {}
    with closing(sqlite3.connect(folder / "gradebook.db")) as db:
        for student, test, points in db.execute(query):
            found.setdefault(student, {})[test] = points
    return found


def our_points(folder, name):
    """The same by us, in the five commands of the guide."""
    status, said = call("import", folder / "source" / name, "--course", folder / "lessons")
    assert status == 0, said
    room = Class(folder, roster="", lesson=name, options=["--course", folder / "lessons"])
    room("release", name)
    room("grade", name, folder / "submitted")
    room.export()
    return room, {student: points_of(each) for student, each in room.json()["students"].items()}


def sample_course(folder):
    for each in ("source", "submitted"):
        shutil.copytree(SAMPLES / each, folder / each)
    shutil.copy(SAMPLES / "autotests.yml", folder)
    return folder
