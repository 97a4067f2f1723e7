"""Acts out terms at random. After each step the export must be the model's.

TERMS=2000 runs that many.
"""

import contextlib
import functools
import json
import os
import secrets
import shutil
import tempfile
import threading
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from autograder import cli
from autograder.base import commands
from autograder.runner.supervisor import Runner
from tests.autograder.grades.term_model import FAR_AHEAD, File, Term
from tests.classes import Class, call

LESSON = "20-columns"
NAMES = {"1001": "Sample One", "1002": "Sample Twin", "1003": "Sample Twin"}
ROSTER = "Student,ID,SIS User ID\n" + "".join(f"{n},7{s},{s}\n" for s, n in NAMES.items())
CODE = {"right": "x[:, 0]", "wrong": "x[0]"}
CELLS = {"code": "check_first_column", "words": "explain_column"}

students = st.sampled_from(list(NAMES))
hours = st.integers(1, 120)
any_of = st.runner().flatmap(lambda machine: st.sampled_from(machine.model.files))
answers = st.tuples(
    st.sampled_from(["right", "right", "wrong", "wrong", None]),
    st.sampled_from(["a", "a", "b", ""]),
)
has_files = precondition(lambda self: self.model.files)


def moment(hour):
    return datetime(2020, 3, 1) + timedelta(hours=hour)


class Instructor(RuleBasedStateMachine):
    def __init__(self, lessons):
        super().__init__()
        self.scratch, self.model = Path(tempfile.mkdtemp()), Term()
        shutil.copytree(lessons, self.scratch / "0" / "mine")
        own = ["--course", self.scratch / "0" / "mine"]
        self.room = Class(self.scratch / "0", ROSTER, LESSON, options=own)
        self.room.deadline("--late-penalty=0")
        self.blank = (lessons / "assignments/en" / LESSON / f"{LESSON}.ipynb").read_bytes()
        self.sent, self.downloads, self.gradebooks = [], [], []

    def teardown(self):
        shutil.rmtree(self.scratch)

    def content(self, file):
        if not file.code:
            return b"{" + file.name.encode()
        notebook = json.loads(self.blank)
        own = {"first_column": f"def first_column(x): return {CODE[file.code]}"}
        for cell in notebook["cells"]:
            cell["source"] = (own | {"explain_column": file.words}).get(cell["id"], cell["source"])
        if not (file.recorded or file.number):  # or nothing would tell it from a copy
            notebook["metadata"]["saved"] = file.name
        return json.dumps(notebook).encode()

    def download(self, files):
        self.downloads.append(files)
        self.room.grade({file.name: self.content(file) for file in files})
        self.model.files += [file for file in files if file not in self.model.files]

    def handle(self, file):
        return file.name.rpartition("_")[2]

    @initialize(system=st.sampled_from(["canvas", "blackboard"]), due=st.none() | hours)
    def start(self, system, due):
        self.system = system
        if due:
            self.set_the_deadline(due, 25)

    @rule(
        handins=st.lists(st.tuples(students, answers, hours), min_size=1, max_size=4),
        taken=st.lists(st.integers(0, 30), min_size=1, max_size=4),
    )
    def students_hand_in_and_some_of_it_is_downloaded(self, handins, taken):
        for student, (code, words), hour in handins:
            own, number = [f for f in self.sent if f.sender == student], len(self.sent) + 1
            file = File(f"n{number}.ipynb", code, words, student)
            if self.system == "canvas":
                file.number, file.late = number, hour > 80 or any(f.late for f in own)
                file.name = f"x{'_LATE' * file.late}_7{student}_{number}_{file.name}"
            elif all(f.recorded != hour for f in own):
                file.recorded = hour
                file.name = f"HW_{student}_attempt_{moment(hour):%Y-%m-%d-%H-%M-%S}_{file.name}"
            else:
                continue
            self.sent.append(file)
        files = [self.sent[-1 - at % len(self.sent)] for at in taken]
        self.download(list({f.sender if f.number else f: f for f in files}.values()))

    @rule(answer=answers, sender=students | st.sampled_from(["Sample Twin", "whose"]))
    def a_file_comes_by_mail(self, answer, sender):
        file = File(f"{sender}_m{len(self.downloads)}.ipynb", *answer)
        file.sender = sender if sender in NAMES else None
        file.suspects = tuple(student for student in NAMES if NAMES[student] == sender)
        self.download([file])

    @has_files
    @rule(which=st.integers(0, 30))
    def grade_a_download_again(self, which):
        self.download(self.downloads[which % len(self.downloads)])

    @has_files
    @rule(file=any_of, owners=st.none() | st.sets(students, max_size=2))
    def assign(self, file, owners):
        if owners and (file.recorded or file.number):
            owners = {min(owners)}  # a group would put the account's later files in doubt
        how = ["--undo"] if owners is None else sorted(owners) or ["--nobody"]
        self.room("assign", self.handle(file), *how)
        file.assigned = None if owners is None else tuple(owners)

    @rule(due=hours | st.just(FAR_AHEAD), percent=st.sampled_from([0, 10, 50]))
    def set_the_deadline(self, due, percent):
        self.room.deadline(f"--due={moment(due)}", f"--late-penalty={percent}")
        self.model.due, self.model.percent = due, percent

    @rule(student=students, more=st.none() | hours)
    def extend(self, student, more):
        due = more and min((self.model.due or 0) + more, FAR_AHEAD)
        self.room.deadline("--student", student, f"--due={moment(due) if due else 'none'}")
        self.model.extensions[student] = due or 0

    @has_files
    @rule(file=any_of, hour=st.none() | hours)
    def give_a_time(self, file, hour):
        for student in list(filter(None, file.owners))[:1]:
            time = f"--handed-in={moment(hour) if hour else 'none'}"
            self.room.deadline("--student", student, "--attempt", self.handle(file), time)
            file.given = hour

    @has_files
    @rule(points=st.dictionaries(students, st.sampled_from([0, 0.5, 1, None]), min_size=1))
    def mark_written_answers(self, points):
        for student, each in points.items():
            self.mark(student, "words", each)
            self.room("history", student)

    @has_files
    @rule(student=students, points=st.sampled_from([0, 1.5, None]))
    def override(self, student, points):
        self.mark(student, "code", points)

    def mark(self, student, question, points):
        shown = [self.model.counts(student), *reversed(self.model.attempts(student))]
        if file := next((file for file in shown if file and file.code), None):
            self.gradebooks.append((self.room.root / "gradebook.db").read_bytes())
            self.room.mark(student, points, CELLS[question])
            if points != self.model.mark(student, file, question):
                self.model.marks.append((file, question, student, points))

    @has_files
    @rule(file=any_of, undo=st.booleans())
    def pick(self, file, undo):
        for student in filter(None, file.owners):
            self.room("pick", self.handle(file), "--student", student, *["--undo"] * undo)
            self.model.picks[student] = (None if undo else file, self.model.attempts(student))

    @rule(student=students, leaves=st.booleans())
    def leave_or_excuse_or_undo_that(self, student, leaves):
        noted = self.model.left if leaves else self.model.excused
        command = ["leave"] if leaves else ["excuse", LESSON]
        self.room(*command, student, *["--undo"] * (student in noted))
        noted ^= {student}

    @rule(
        part=st.sampled_from(
            ["results", "autograded", "submitted", "source", "gradebook.db", "record.db"]
        ),
        cut=st.booleans(),
    )
    def lose(self, part, cut):
        if (path := self.room.root / part).is_file():
            os.truncate(path, path.stat().st_size // 2) if cut else path.unlink()
        else:
            shutil.rmtree(path, ignore_errors=True)

    @precondition(lambda self: self.gradebooks)
    @rule(which=st.integers(0, 30))
    def put_back_an_older_gradebook(self, which):
        (self.room.root / "gradebook.db").write_bytes(self.gradebooks[which % len(self.gradebooks)])

    @rule()
    def move_everything(self):
        room = self.room
        room.folder = room.folder.rename(self.scratch / str(int(room.folder.name) + 1))
        room.root = room.folder / "class"

    @invariant()
    def the_export_is_the_models(self):
        assert self.room.grades() == {student: self.model.exported(student) for student in NAMES}


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    """The real runner runs each different answer once, and the command line is built once."""
    assert (
        call("new", LESSON, "--course", tmp_path)[0] == call("build", "--course", tmp_path)[0] == 0
    )
    monkeypatch.setattr(secrets, "token_hex", lambda size: "0" * size)
    parser = functools.cache(lambda real=commands.parser_for: real(cli.GROUPS))
    monkeypatch.setattr(commands, "parser_for", lambda groups: parser())
    outcomes = {}

    class Remembering:
        def __init__(self, *setup):
            self.setup, self.protections, self.cancelled = setup, {}, threading.Event()

        def run(self, job, passes):
            if repr(job) not in outcomes:
                with contextlib.closing(Runner(*self.setup)) as runner:
                    outcomes[repr(job)] = runner.run(job)
            return outcomes[repr(job)]

        def close(self):
            self.setup = None

    monkeypatch.setattr("autograder.runner.fallback.Runner", Remembering)
    return tmp_path


def test_any_term_exports_what_the_model_does(lessons):
    terms = settings(max_examples=int(os.environ.get("TERMS", 12)), stateful_step_count=20)
    run_state_machine_as_test(lambda: Instructor(lessons), settings=terms)
