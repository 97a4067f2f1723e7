"""Each reader of what users bring, with a way to make its input. All must end in a result or a refusal."""

import contextlib
import io
import json
import tempfile
import zipfile
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import openpyxl

from autograder.base.errors import CourseError
from autograder.base.notebooks import source_of
from autograder.bridge.graded_notebook import graded_notebook
from autograder.checks.exercises import not_attempted
from autograder.classroom.receiving import described
from autograder.classroom.verdicts import explain
from autograder.cli.sample_class import filled_in
from autograder.grades.matching import Matcher
from autograder.intake.choosing import choose
from autograder.intake.directory import Directory
from autograder.intake.discovery import FoundFile, signed
from autograder.intake.reading import Unreadable
from autograder.intake.roster import Student, is_usable_id, read_class_list
from autograder.lms.downloads import read_download
from autograder.lms.systems import TRAITS
from autograder.record.results import FileResult
from autograder.runner import limits
from autograder.runner.results import Observation, RunLog, StepResult
from tests.fuzz import mutations
from tests.handins import LESSON, Bench, as_bytes

ROWS = [
    ["명단"],
    ["학번", "성명", "Email"],
    *([f"0209900{n}", f"예시{n}", f"s{n}@example.org"] for n in range(4)),
]
ROSTER = {row[0]: Student(*row) for row in ROWS[2:]}


@cache
def honest():
    """A right hand-in, and what the runner said of it."""
    with contextlib.closing(Bench()) as bench:
        submission = bench.read(filled_in(LESSON))
        return bench, submission, bench.runner.run(submission.program)


@cache
def notebook():
    return filled_in(LESSON, "ko")


@cache
def script():
    cells = notebook()["cells"]
    parts = (
        source_of(c) if c["cell_type"] == "code" else "# " + source_of(c).replace("\n", "\n# ")
        for c in cells
    )
    return "\n\n# In[ ]:\n".join(parts).encode()


@cache
def workbook():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    archive = zipfile.ZipFile(buffer)
    return {
        name: archive.read(name)
        for name in archive.namelist()
        if "docProps" not in name and "theme" not in name
    }


@contextlib.contextmanager
def saved(content, name):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        yield path


def make_notebook(rng, room):
    if rng.random() < 0.3:
        return mutations.bytes_of(json.dumps(notebook(), indent=1).encode(), rng, room)
    return json.dumps(mutations.json_of(notebook(), rng, room)).encode()


def read_handin(content):
    bench = honest()[0]
    with saved(content, "a.ipynb") as path:
        signed(FoundFile(path, (path.name,), ""))
    submission = bench.read(content)
    verdicts = {name: not_attempted(name) for name in bench.assignment.exercises}
    assert json.loads(shown(submission, verdicts))["cells"]
    assert submission.needs.keys() == verdicts.keys()
    assert " ".join(note() for note in submission.notes).encode() is not None


def shown(submission, verdicts):
    result = FileResult(
        written=dict.fromkeys(submission.written, "answered"), notes=submission.notes
    )
    return graded_notebook(
        honest()[0].assignment,
        result,
        explain(honest()[0].assignment.checker, submission, verdicts),
    )


def make_archive(rng, room):
    small = as_bytes(
        {"cells": [c for c in notebook()["cells"] if c["id"] in ("course-student", "shuffle_cols")]}
    )
    own = mutations.zipped({"work/a.ipynb": small, "work/b.py": b"x = 1"}, rng)
    members = {
        "예시0_11_50001_a.ipynb": small,
        "예시1_LATE_12_50002_a.zip": own,
        "예시2_13_assignsubmission_file/a.zip": own,
        "Lab_02099003_attempt_2027-03-01-10-00-00_a.ipynb": small,
    }
    return mutations.zip_of(members, rng, room)


def read_archive(content):
    with saved(content, "download.zip") as path, tempfile.TemporaryDirectory() as scratch:
        for directory in map(Directory, (ROSTER, {})):
            offers = read_download([path], Path(scratch), directory)
            assert all(offer.path.parent == Path(scratch) for offer in offers)
            files = [replace(described(signed(offer))[0], id=at) for at, offer in enumerate(offers)]
            for owner in Matcher(directory, TRAITS).owners(files, {}).values():
                for student in owner.students:
                    Path(scratch, "class", student).mkdir(parents=True, exist_ok=True)
            assert not offers or choose(offers, honest()[0].assignment) in offers


def make_roster(rng, room):
    if rng.random() < 0.5:
        return mutations.zip_of(workbook(), rng, room)
    text = (
        "\r\n".join(rng.choice(",\t;").join(row) for row in ROWS)
        if rng.random() < 0.1
        else "\n".join(map(",".join, ROWS))
    )
    return mutations.bytes_of(
        text.encode(rng.choice(["utf-8", "utf-8", "cp949", "utf-16"])), rng, room
    )


def read_roster(content):
    with saved(content, "roster") as path:
        students = read_class_list(path).students
        assert students and all(is_usable_id(student.id) for student in students)
        Path(path.parent, students[0].id + ".json").touch()
        json.dumps([asdict(student) for student in students], ensure_ascii=False).encode()


def make_reply(rng, room):
    replies = {name: seen[0].result.report for name, seen in honest()[2].observations.items()}
    step = rng.choice([*replies, "a statement"])
    reply = replies.get(step, b'{"types":["E"],"message":"m","line":"","own":true}')
    room = min(room, limits.REPLY_BYTES // 4)
    errors = rng.choice([[], [[["NameError", "Exception"], "m", False, False]]])
    if rng.random() < 0.2:
        line = mutations.bytes_of(json.dumps(errors).encode() + b"\t" + reply, rng, room)
    else:
        parts = [errors, json.loads(reply)]
        at = int(not errors or rng.random() < 0.7)
        parts[at] = mutations.json_of(parts[at], rng, room)
        line = "\t".join(map(json.dumps, parts)).encode()
    return json.dumps(step).encode() + b"\n" + line


def read_reply(content):
    """A student's code can write anything here. It may cost that exercise, and nothing else."""
    bench, submission, outcome = honest()
    step, _, reply = content.partition(b"\n")
    spoilt, faults = json.loads(step), {}
    if spoilt not in outcome.observations:
        faults = {submission.needs["histogram"][-1].source: StepResult.from_line(reply)}
        spoilt, reply = "histogram", b'[]\t{"missing":true}'
    sights = outcome.observations | {
        spoilt: [Observation(StepResult.from_line(reply), False, False)]
    }
    verdicts = bench.examiner.verdicts(submission, RunLog(sights, faults))
    assert all(verdict.passed for name, verdict in verdicts.items() if name != spoilt)
    assert (
        len(json.dumps(explain(honest()[0].assignment.checker, submission, verdicts)))
        + len(shown(submission, verdicts))
        < 2_000_000
    )


READERS = {
    "notebook": (make_notebook, read_handin, Unreadable),
    "script": (lambda rng, room: mutations.bytes_of(script(), rng, room), read_handin, Unreadable),
    "archive": (make_archive, read_archive, CourseError),
    "roster": (make_roster, read_roster, CourseError),
    "reply": (make_reply, read_reply, ()),
}
"""By name: how to make an input, how to read it, and the error that counts as a clear refusal."""
