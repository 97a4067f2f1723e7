"""Each command that writes is killed at many points, or finds the disk full there. Nothing is lost.

POINTS=60 tries that many for each command.
"""

import contextlib
import errno
import functools
import itertools
import multiprocessing
import os
import shutil
import signal
import sqlite3
import sys
import tarfile
from pathlib import Path

import pytest

from autograder import cli
from autograder.base import database
from tests.classes import ONE, THREE, TWO, Class, blackboard, call, work
from tests.handins import rows

pytestmark = [pytest.mark.costly, pytest.mark.skipif(sys.platform != "linux", reason="forks")]

POINTS = int(os.environ.get("POINTS", 3))
COMMANDS = {
    "init": "init class --roster more.csv",
    "new class": "grade 06 second.zip --class fresh",
    "release": "release 06 --due=2020-03-02 --late-penalty=20 --core",
    "grade": "grade 06 second.zip",
    "assign": f"assign whose {THREE}",
    "deadline": f"deadline 06 --student {TWO} --due=2020-03-03 --handed-in=2020-03-05",
    "pick": "pick file-1",
    "excuse": f"excuse 06 {TWO}",
    "leave": f"leave {TWO}",
    "feedback": "feedback",
    "report": "report",
    "export": "export -o grades.csv",
    "upgrade": "report",
}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    room = Class(tmp_path_factory.mktemp("term"))
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    room.grade({blackboard(ONE, "01-09-00-00"): work(18)})
    room.grade(
        {
            blackboard(ONE, "01-10-00-00"): work(),
            blackboard(TWO, "03-10-00-00"): work(words="So."),
            "whose.ipynb": work(18, ""),
        }
    )
    room.mark(TWO, 1)
    room("feedback")
    room.export()
    room.mark(ONE, 2.5)  # as yet only the gradebook has it
    room.zip({blackboard(s, "01-11-00-00"): work(1) for s in (ONE, THREE)}).rename(
        room.folder / "second.zip"
    )
    room.write("more.csv", "Student ID,Name\n20990004,Sample Four\n20990005,Sample Five\n")
    return room.folder


def _until(point, trouble, arguments, folder, reached):
    """A point is just before a statement of SQL, or before a file is opened, moved or removed."""
    points = itertools.count(1)

    def step(can_fail):
        if can_fail or trouble == "kill":
            reached.value = number = next(points)
            if number == point and trouble == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            return trouble == "full" and number >= point

    def on_event(event, args):
        is_ours = event.startswith(("open", "os.")) and str(args[:1]).count(str(folder))
        grows = event == "os.mkdir" and not os.path.exists(args[0])
        if is_ours and step(grows or (event == "open" and bool(args[2] & os.O_CREAT))):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    class Connection(sqlite3.Connection):
        def execute(self, query, *values):
            if step(query.lstrip().startswith(("insert", "update"))):
                raise sqlite3.OperationalError("database or disk is full")
            return super().execute(query, *values)

    database.sqlite3.connect = functools.partial(sqlite3.connect, factory=Connection)
    sys.addaudithook(on_event)
    with open(os.devnull, "w") as sys.stdout:
        sys.stderr = sys.stdout
        os._exit(cli.main(arguments))


def interrupted(point, trouble, arguments):
    """The exit code, and how many points were passed."""
    context = multiprocessing.get_context("fork")
    reached = context.Value("i", lock=False)
    process = context.Process(target=_until, args=(point, trouble, arguments, Path.cwd(), reached))
    process.start()
    process.join()
    return process.exitcode, reached.value


def outcome(arguments):
    status, printed = call(*arguments)
    assert status == 0, printed
    root = Path("fresh" if "fresh" in arguments else "class")
    assert call("export", "--class", root, "-o", "out.csv")[0] == 0
    with contextlib.closing(sqlite3.connect(root / "gradebook.db")) as db:
        shown = db.execute("select id, auto_score, manual_score from grade order by id").fetchall()
    kinds = ("files", "autograded", "feedback", ".unpacking")
    files = {path for kind in kinds for path in (root / kind).rglob("[!.]*.*")}
    return rows(Path("out.csv")), shown, files


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("trouble", ["kill", "full"])
@pytest.mark.parametrize("name", COMMANDS)
def test_the_next_run_finishes_and_nothing_is_lost(name, trouble, term, tmp_path, monkeypatch):
    arguments = COMMANDS[name].split()
    arguments += ["--class", "class"] * ("--class" not in arguments and name != "init")

    def afresh():
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(folder := tmp_path / "term", ignore_errors=True)
        if name == "upgrade":
            with tarfile.open(Path(__file__).parents[2] / "released/7791b85/class.tar.xz") as old:
                old.extractall(folder, filter="data")
        else:
            shutil.copytree(term, folder)
        monkeypatch.chdir(folder)

    afresh()
    status, total = interrupted(10**9, trouble, arguments)
    assert status == 0 and total >= (50 if trouble == "kill" else 1)
    expected = outcome(arguments)
    for point in sorted({1 + (2 * at + 1) * total // (2 * POINTS) for at in range(POINTS)}):
        afresh()
        status, _ = interrupted(point, trouble, arguments)
        assert status == (-signal.SIGKILL if trouble == "kill" else 2), point
        assert outcome(arguments) == expected, point
