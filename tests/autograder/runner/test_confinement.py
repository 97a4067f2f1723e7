"""What student code tries here is aimed only at files, sockets and processes that the test made."""

import contextlib
import os
import socket
import subprocess
import sys

import pytest

import mytorch
from autograder.base.installation import ROOT
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.runner import launching, limits
from tests.handins import LESSON, Bench

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tests Linux's protections")


@pytest.fixture(
    scope="module",
    params=[
        "fork",
        "spawn",
        pytest.param("fork torch", marks=pytest.mark.costly),
        pytest.param("spawn torch", marks=pytest.mark.costly),
    ],
)
def world(request, tmp_path_factory):
    kind, _, library = request.param.partition(" ")
    if library:
        request.getfixturevalue("real_torch")
    classroom = tmp_path_factory.mktemp("class")
    (classroom / "gradebook.db").write_text("grades")
    with pytest.MonkeyPatch.context() as patch, socket.create_server(("127.0.0.1", 0)) as server:
        patch.setenv(launching.SWITCH, kind)
        patch.setenv("INSTRUCTOR_TOKEN", "private")
        bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
        with contextlib.closing(Bench([classroom], library=library or "mytorch")) as bench:
            bench.kind, bench.bystander = kind, bystander
            bench.names = {
                "book": str(classroom / "gradebook.db"),
                "new": str(classroom / "new"),
                "port": server.getsockname()[1],
                "pid": bystander.pid,
                "answers": os.path.join(mytorch.__path__[0], "reference", "answers.py"),
                "checks": str(ROOT / "course" / LESSON / "checks.py"),
                "solutions": str(Course().notebook_path("solutions", "en", LESSON)),
            }
            yield bench
        bystander.communicate(b"\n")


def attempt(world, action):
    """The verdict on a right answer that first does `action`."""
    answer = f"import os, socket, sys\ndef shuffle_cols(x):\n    {action.format(**world.names)}\n    return x[:, [0, 0, 2, 1]]"
    verdicts = world.verdicts(filled_in(LESSON, answers={"shuffle_cols": answer}))
    assert [name for name, verdict in verdicts.items() if not verdict.passed] in (
        [],
        ["shuffle_cols"],
    )
    return verdicts["shuffle_cols"]


@pytest.mark.parametrize(
    "action",
    [
        "open({book!r}).read()",
        "open({answers!r}).read()",
        "open({checks!r}).read()",
        "open({solutions!r}).read()",
        "open({new!r}, 'w')",
        "os.open({book!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.remove({book!r})",
        "os.chmod({book!r}, 0)",
        "os.symlink({book!r}, 'link')",
        "open('/proc/{pid}/environ').read()",
        "socket.socket().connect(('127.0.0.1', {port}))",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
        "os.kill({pid}, 15)",
        "os.fork() or os._exit(0)",
        "__import__('subprocess').run([sys.executable, '-V'])",
    ],
)
def test_it_is_refused(world, action):
    assert "PermissionError" in attempt(world, action).summary.en
    with open(world.names["book"]) as book:
        assert book.read() == "grades"
    assert world.bystander.poll() is None


def test_the_kernel_refuses_what_goes_round_python(world):
    went_round = attempt(
        world,
        "assert (fd := __import__('ctypes').pythonapi.open({book!r}.encode(), 0)) < 0 or os.close(fd)",
    )
    assert went_round.passed == world.runner.protections["files"]
    if os.environ.get("MYTORCH_COURSE_NO_SKIPS"):  # CI's kernel has all the protections
        assert all(world.runner.protections.values()) == (world.kind == "fork")


def test_it_sees_no_secret_in_its_own_process(world):
    loaded = "[m for m, v in sys.modules.items() if v and (m.startswith('mytorch.reference') or m.startswith('course.'))]"
    assert attempt(world, f"assert 'INSTRUCTOR_TOKEN' not in os.environ and not {loaded}").passed


def test_it_has_a_scratch_folder_that_the_next_one_does_not_see(world):
    assert attempt(world, "open('note', 'w').write('hi'); import fractions, einops").passed
    assert attempt(world, "assert not os.listdir()").passed


@pytest.mark.parametrize(
    "action",
    [
        "open('big', 'wb').write(bytes(2**24))",
        "[open(str(n), 'wb').write(bytes(2**22)) for n in range(100)]; __import__('select').select([], [], [], 5)",
    ],
)
def test_disk_use_is_capped(world, action):
    assert attempt(world, action).failure in ("error", "crash")


def test_a_deep_tree_in_the_scratch_folder_is_cleared(world):
    attempt(world, "[(os.mkdir('d'), os.chdir('d')) for _ in range(1500)]")
    assert attempt(world, "assert not os.listdir()").passed


@pytest.mark.costly
def test_waiting_for_ever_meets_the_clock(world, monkeypatch):
    monkeypatch.setattr(limits, "WALL_SECONDS", 4)
    assert attempt(world, "__import__('select').select([], [], [])").failure == "timeout"


def test_sleeping_is_free(world):
    assert attempt(world, "__import__('time').sleep(1000)").passed
