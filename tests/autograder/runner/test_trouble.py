"""Trouble on our side changes no score. Only processes that these tests started are signalled."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest

from autograder.cli.sample_class import filled_in
from autograder.runner import launching, limits, supervisor, ways
from autograder.runner.examiner import Examiner
from autograder.runner.results import Disturbed
from autograder.runner.sandbox import deno
from autograder.runner.stopwatch import Stopwatch
from autograder.runner.watchdog import WatchedChild
from tests.classes import ONE, Class, work
from tests.handins import LESSON, WAITING, Bench

pytestmark = [
    pytest.mark.costly,
    pytest.mark.skipif(sys.platform != "linux", reason="sends Linux's signals"),
]


class Trouble:
    """Signals the newest child or server just as chosen steps are handed over."""

    def __init__(self, patch):
        self.plan, self.sent, self.starts = lambda number, step: None, 0, 0
        ask_server, ask = launching._ask_server, WatchedChild.ask
        numbers = count()

        def started(start, *arguments):
            process = start(*arguments)
            self.server = self.child = process.pid
            self.starts += 1
            return process

        def asked_server(server, control, wish, *descriptors):
            answer = ask_server(server, control, wish, *descriptors)
            self.child = answer if descriptors else None
            return answer

        def asked(child, step, seconds):
            if harm := self.plan(next(numbers), step):
                os.kill(getattr(self, harm[0]), harm[1])
                self.sent += 1
            return ask(child, step, seconds)

        patch.setattr(launching, "_start_python", partial(started, launching._start_python))
        patch.setattr(launching, "deno", SimpleNamespace(start=partial(started, deno.start)))
        patch.setattr(launching, "_ask_server", asked_server)
        patch.setattr(WatchedChild, "ask", asked)

    def at(self, name, *harms):
        """Does one harm each time that an exercise is about to be checked."""
        left = iter(harms)
        self.plan = lambda number, step: step[0] == name and next(left, None)


@pytest.fixture(params=["fork", "spawn"])
def trouble(request, monkeypatch):
    monkeypatch.setenv(ways.SWITCH, request.param)
    monkeypatch.setattr(Examiner, "_measured_slowdown", lambda *_: 1)  # its steps would be counted
    monkeypatch.setattr(ways, "USUAL_SLOWDOWN", 1)
    return Trouble(monkeypatch)


@pytest.fixture
def bench(trouble):
    yield (made := Bench())
    made.close()


def scores(room):
    room.grade({f"{ONE}.ipynb": work(18, words="")}, "--jobs=1")
    return room.grades()[ONE]


def test_kills_during_the_proof_and_the_checks_change_no_score(trouble, tmp_path):
    harms = iter([("server", signal.SIGKILL), ("child", signal.SIGINT)])
    trouble.plan = lambda number, step: (
        next(harms, None) if step[0] == "histogram" else not number and ("child", signal.SIGTERM)
    )
    assert scores(Class(tmp_path)) == "18" and trouble.sent == 3


def test_a_chance_crash_and_a_starved_child_change_no_score(trouble, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WALL_SECONDS", 3)
    harms = {"histogram": ("child", signal.SIGSTOP), "reverse_rows": ("child", signal.SIGSEGV)}
    trouble.plan = lambda number, step: harms.pop(step[0], None)
    assert scores(Class(tmp_path)) == "18" and trouble.sent == 2


def test_kills_without_end_give_no_verdict(trouble, bench, monkeypatch):
    monkeypatch.setattr(limits, "MOST_TRIES", 2)
    trouble.at("histogram", *[("child", signal.SIGHUP)] * 2)
    with pytest.raises(Disturbed, match="SIGHUP"):
        bench.verdicts(filled_in(LESSON))
    assert bench.failures(filled_in(LESSON)) == {}


def test_a_step_that_stalls_again_is_for_a_person(bench, monkeypatch):
    monkeypatch.setattr(limits, "WALL_SECONDS", 2)
    answer = f"predict_two_lists = {WAITING[os.environ[ways.SWITCH]]}"
    notebook = filled_in(LESSON, answers={"predict_two_lists": answer})
    assert bench.verdicts(notebook)["predict_two_lists"].is_refused


def test_a_full_disk_gives_no_verdict(bench, monkeypatch):
    monkeypatch.setattr(limits, "MOST_TRIES", 1)
    answer = f"def histogram(a, n): raise OSError({errno.ENOSPC}, 'No space left on device')"
    with pytest.raises(Disturbed, match="is full"):
        bench.verdicts(filled_in(LESSON, answers={"histogram": answer}))
    monkeypatch.setattr(supervisor, "is_disk_full", lambda folder: True)
    with pytest.raises(Disturbed, match="is full"):
        bench.verdicts(filled_in(LESSON))


def test_a_long_absence_hardly_counts(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    watch = Stopwatch()
    monkeypatch.setattr(time, "monotonic", lambda: 86_400)
    assert watch.tick() < 1


_SUSPENDS_ITSELF = """
import os, signal, sys, time, pytest
from autograder import cli
from autograder.runner import limits
from tests.autograder.runner.test_trouble import Trouble

limits.WALL_SECONDS, limits.MOST_TRIES = 4, 1
trouble, steps = Trouble(pytest.MonkeyPatch()), iter(["histogram"])

def suspend(number, step):
    if step[0] == "histogram" and next(steps, None):
        os.kill(os.getpid(), signal.SIGSTOP)
        time.sleep(0.2)  # the watchdog has the first word

trouble.plan = suspend
sys.exit(cli.main(sys.argv[1:]))
"""


def test_suspending_grade_uses_up_no_limit(trouble, tmp_path):
    room = Class(tmp_path)
    download = room.zip({f"{ONE}.ipynb": work(words="")})
    arguments = ["grade", LESSON, download, "--class", room.root, "--jobs=1", "--json"]
    command = [sys.executable, "-c", _SUSPENDS_ITSELF, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        time.sleep(5)
        process.send_signal(signal.SIGCONT)
        assert json.load(process.stdout)
    assert room.grades()[ONE] == "20" and not trouble.starts
