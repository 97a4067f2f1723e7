"""Where Linux's confinement is not to be had, code runs in the sandbox with the same verdicts, or not at all.

SAMPLE=all compares every sample answer of every lesson.
"""

import contextlib
import json
import os
import subprocess
import sys
from random import Random

import pytest

from autograder.base.installation import ROOT
from autograder.checks.checker import with_exercises
from autograder.checks.exercises import Checks
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course, load_module
from autograder.intake.programs import CheckStep, CodeStep, Program
from autograder.runner import examiner, ways
from autograder.runner.examiner import Examiner
from autograder.runner.sandbox import deno, install
from tests.classes import ONE, Class, call, work
from tests.handins import LESSON, Bench
from tests.own_lessons import answered, built

pytestmark = [
    pytest.mark.costly,
    pytest.mark.skipif(sys.platform != "linux", reason="compares with Linux's runner"),
]
GRADED = [name for name in Course().names() if name != "00-start"]
IS_ALL = os.environ.get("SAMPLE") == "all"


@pytest.fixture
def elsewhere(monkeypatch):
    monkeypatch.setenv(ways.SWITCH, "spawn")


def notebooks_of(lesson):
    """The model answers, and then notebooks that each take one more sample for every exercise."""
    samples = load_module(ROOT / "course" / lesson / "mistakes.py")
    codes = {
        n: [each[1] for each in wrong] + samples.RIGHT.get(n, [])
        for n, wrong in samples.WRONG.items()
    }
    rounds = range(max(map(len, codes.values())))
    yield filled_in(lesson)
    for at in rounds if IS_ALL else Random(lesson).sample(rounds[:4], 1):
        yield filled_in(
            lesson, answers={name: each[at] for name, each in codes.items() if at < len(each)}
        )


@pytest.mark.parametrize("lesson", GRADED if IS_ALL else sorted(Random(0).sample(GRADED, 4)))
def test_both_runners_give_the_same_verdicts(lesson, monkeypatch):
    found = []
    for kind in ("fork", "spawn"):
        monkeypatch.setenv(ways.SWITCH, kind)
        with contextlib.closing(Bench(lesson=lesson)) as bench:
            verdicts = map(bench.verdicts, notebooks_of(lesson))
            found.append(
                [
                    {n: (v.failure, v.mistake, v.share, v.is_refused) for n, v in each.items()}
                    for each in verdicts
                ]
            )
    assert found[0] == found[1] and not any(failure for failure, *_ in found[0][0].values())


@pytest.mark.parametrize(
    "line",
    [
        "import matplotlib.pyplot",
        "import scipy",
        "assert np.array([1]).itemsize == 8",
        "assert __import__('sys').maxsize > 2**40",
        "import threading; threading.Thread().start()",
        "import subprocess; subprocess.run(['true'])",
        "x = x + torch.from_numpy(np.zeros(1, int)).to(x.dtype); assert np.array(1).dtype == 'int64', np.array(1).dtype",
        "torch.special.round(x.float())",
    ],
)
def test_what_fails_only_here_is_a_doubt(elsewhere, line):
    answer = f"def shuffle_cols(x):\n    {line}\n    return x[:, [0, 0, 2, 1]]"
    with contextlib.closing(Bench()) as bench:
        verdict = bench.verdicts(filled_in(LESSON, answers={"shuffle_cols": answer}))[
            "shuffle_cols"
        ]
    assert verdict.is_refused or verdict.is_untried


def test_inputs_arrive_as_they_are(elsewhere):
    inputs = (0.0, 2**70 + 1, float("inf"), "한글")
    checks = Checks()

    @checks.function(inputs=lambda draw: inputs, count=1)
    def shuffle_cols(*given):
        return repr(given)

    judge = Examiner(with_exercises(Course().assignment(LESSON).checker, checks.exercises))
    steps = [CodeStep("def shuffle_cols(*given): return repr(given)", 1), CheckStep("shuffle_cols")]
    with contextlib.closing(judge.new_runner()) as runner:
        (seen,) = runner.run(Program(steps)).observations["shuffle_cols"]
    assert json.loads(seen.result.report)["calls"][0]["result"] == repr(inputs)


def test_an_answer_may_time_itself(elsewhere):
    answer = "import time\ndef shuffle_cols(x):\n    [1 / (-time.time() + time.time()) for _ in range(9)]\n    return x[:, [0, 0, 2, 1]]"
    with contextlib.closing(Bench()) as bench:
        assert bench.failures(filled_in(LESSON, answers={"shuffle_cols": answer})) == {}


def test_limits_grow_with_the_model_answers_time():
    assert examiner.slowdown_of({"a": 0.3, "b": 4}, {"a": 0.01, "b": 1}) == 5
    assert examiner.slowdown_of({"a": 1.4, "b": 4}, {"a": 0.2, "b": 4}) == 7
    assert examiner.slowdown_of({"a": 0}, {"a": 0}) == 2


def test_it_installs_itself_once_and_then_works_offline(elsewhere, tmp_path, monkeypatch):
    room = Class(tmp_path)
    room.grade({f"{ONE}.ipynb": work(18, "")})
    monkeypatch.setattr(
        install, "_run", lambda *command, **_: pytest.fail(f"it fetched again: {command}")
    )
    room.grade({f"{ONE} 2.ipynb": work(20, "")})
    assert room.grades()[ONE] == "20" and "unconfined" not in room("history", ONE)


def marking(path):
    """A hand-in that leaves a file if it runs unconfined."""
    return work(words="").replace(
        b"def histogram", f"open({str(path)!r}, 'w').close()\\ndef histogram".encode(), 1
    )


def assert_nothing_ran_until_asked(room, words, *options):
    mark = room.folder / "ran"
    said = room.refusal("grade", room.lesson, room.zip({f"{ONE}.ipynb": marking(mark)}), *options)
    assert words in said and "WSL2" in said and "--unconfined" in said
    assert room.grades()[ONE] == "not yet graded" and words in room.said and not mark.exists()
    return mark


def test_a_sandbox_that_cannot_be_installed_runs_nobodys_code(elsewhere, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    mark = assert_nothing_ran_until_asked(room := Class(tmp_path), "could not be installed")
    room("grade", "06", "--unconfined")
    assert (
        mark.exists()
        and room.grades()[ONE] == "20"
        and "run with --unconfined" in room("history", ONE)
    )
    assert "WSL2" in room.refusal("grade", "06", "--force")
    assert (
        call("check", room.write("a.ipynb", work()))[0] == call("demo", tmp_path / "demo")[0] == 0
    )


def test_real_pytorch_is_not_run_unconfined(elsewhere, tmp_path, real_torch):
    mark = assert_nothing_ran_until_asked(
        room := Class(tmp_path), "runs on torch", "--library=torch"
    )
    room("grade", "06", "--library=mytorch")
    assert room.grades()[ONE] == "20" and not mark.exists()


def test_a_lesson_that_needs_more_than_the_sandbox_has_runs_nobodys_code(elsewhere, tmp_path):
    lesson = "# A\n\n### f\n\n```{code-cell}\n:exercise: f\n:points: 1\ndef f(x):\n    import openpyxl\n    return x\n```"
    checks = "from autograder.checks.define import Checks\nchecks = Checks()\n@checks.function(inputs=lambda draw: (1,))\ndef f(x): return x"
    own = built(tmp_path / "own", {"lesson.md": lesson, "checks.py": checks})
    room = Class(tmp_path, lesson="midterm", options=["--course", own])
    assert "model answer to f fails" in room.refusal(
        "grade", "midterm", room.zip({f"{ONE}.ipynb": answered(own)})
    )


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--allow-write", "write a file"),
        ("--allow-run", "start a process"),
        ("--allow-net=127.0.0.1", "open a connection"),
    ],
)
def test_the_proof_catches_a_sandbox_that_leaks(elsewhere, tmp_path, monkeypatch, flag, words):
    install.image_for(("mytorch",), ("mytorch.reference",))
    real = subprocess.Popen

    def leaking(command, **options):
        return real(
            [*command[:2], flag, *command[2:]] if command[1] == "run" else command, **options
        )

    monkeypatch.setattr(deno.subprocess, "Popen", leaking)
    assert_nothing_ran_until_asked(Class(tmp_path), words)


def test_the_proof_catches_a_kernel_that_does_not_confine(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "autograder.runner.examiner.way_for", lambda *_: ways.Way("plain", must_confine=True)
    )
    assert_nothing_ran_until_asked(
        Class(tmp_path), "read a file, write a file, start a process, open a connection"
    )


def test_linux_without_landlock_takes_the_sandbox(monkeypatch):
    monkeypatch.setattr(ways, "_kernel_confines", lambda: False)
    assert (
        ways.way_for(Course().assignment(LESSON).checker.plan(), is_trusted=False).kind == "sandbox"
    )


@pytest.mark.parametrize("harm", ["none", "settings", "other python", "own config"])
def test_nbgrader_never_runs_a_hand_in_itself_in_a_class(tmp_path, harm):
    if harm == "own config":
        (
            (tmp_path / "class").mkdir(),
            (tmp_path / "class/nbgrader_config.py").write_text("c = get_config()"),
        )
    room, mark, environment = Class(tmp_path), tmp_path / "ran", dict(os.environ)
    room.write("class/source/ps1/a.ipynb", work())
    subprocess.run(
        [sys.executable, "-m", "nbgrader", "generate_assignment", "ps1"], cwd=room.root, check=True
    )
    room.write(f"class/submitted/{ONE}/ps1/a.ipynb", marking(mark))
    if harm == "settings":
        (room.root / "class.json").write_text("{")
    elif harm == "other python":
        environment["PYTHONPATH"] = str(
            room.write("other/autograder.py", "raise ImportError").parent
        )
    command = [sys.executable, "-m", "nbgrader", "autograde", "ps1"]
    done = subprocess.run(command, cwd=room.root, env=environment, capture_output=True)
    assert done.returncode and not mark.exists() and not (room.root / "autograded" / ONE).exists()


def test_pytorch_works_on_the_first_candidate_of_python_3_11(real_torch):
    code = "import sys; del sys.get_int_max_str_digits, sys.set_int_max_str_digits\n{}\nimport torch\ntorch.optim.Adam([torch.ones(1, requires_grad=True)]).step()"
    mending = "from autograder.base.installation import mend_early_python; mend_early_python()"
    codes = [
        subprocess.run([sys.executable, "-c", code.format(each)], capture_output=True).returncode
        for each in ("", mending)
    ]
    assert codes == [1, 0]
