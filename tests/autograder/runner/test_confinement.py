"""What student code tries here is aimed only at files, sockets and processes that the test made."""

import contextlib
import os
import select
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import mytorch
from autograder.base.installation import ROOT
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.intake.programs import CheckStep, CodeStep, Program
from autograder.runner import limits, ways
from tests.handins import LESSON, WAITING, Bench

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tests Linux's protections")


@pytest.fixture(
    scope="module",
    params=[
        "fork",
        pytest.param("spawn", marks=pytest.mark.costly),
        pytest.param("fork torch", marks=pytest.mark.costly),
    ],
)
def world(request, tmp_path_factory):
    kind, _, library = request.param.partition(" ")
    if library:
        request.getfixturevalue("real_torch")
    classroom = tmp_path_factory.mktemp("class")
    (classroom / "gradebook.db").write_text("grades")
    with pytest.MonkeyPatch.context() as patch, socket.create_server(("127.0.0.1", 0)) as server:
        patch.setenv(ways.SWITCH, kind)
        patch.setattr(ways, "USUAL_SLOWDOWN", 1.5)
        patch.setenv("INSTRUCTOR_TOKEN", "private")
        bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
        with contextlib.closing(Bench([classroom], library=library or "mytorch")) as bench:
            bench.kind, bench.bystander, bench.server = kind, bystander, server
            bench.names = {
                "book": str(classroom / "gradebook.db"),
                "new": str(classroom / "new"),
                "port": server.getsockname()[1],
                "pid": bystander.pid,
                "python": sys.executable,
                "answers": os.path.join(mytorch.__path__[0], "reference", "answers.py"),
                "checks": str(ROOT / "course" / LESSON / "checks.py"),
                "solutions": str(Course().notebook_path("solutions", "en", LESSON)),
            }
            yield bench
        bystander.communicate(b"\n")


def assert_untouched(world):
    assert (
        Path(world.names["book"]).read_text() == "grades" and not Path(world.names["new"]).exists()
    )
    assert world.bystander.poll() is None and not select.select([world.server], [], [], 0)[0]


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
    verdict = attempt(world, action)
    if world.kind == "fork":
        assert "PermissionError" in verdict.summary.en
    else:  # it has a file system and sockets of its own, on which some of these succeed
        assert verdict.is_refused or action.startswith(("os.symlink", "socket.socket(type"))
    assert_untouched(world)


@pytest.mark.parametrize(
    "script",
    [
        "Deno.readTextFileSync({book!r})",
        "Deno.readDirSync({book!r} + '/..').next()",
        "Deno.statSync({book!r})",
        "Deno.writeTextFileSync({new!r}, '')",
        "Deno.env.get('INSTRUCTOR_TOKEN')",
        "Deno.kill({pid})",
        "new Deno.Command({python!r}).outputSync()",
        "Deno.dlopen({python!r}, new Object())",
        "Deno.listenDatagram ?? Deno.listen(Object.fromEntries([['hostname', '127.0.0.1'], ['port', 0]]))",
        "Deno.readFileSync(Deno.execPath())",
        "process.getBuiltinModule('fs').readFileSync({book!r})",
        "process.getBuiltinModule('child_process').execFileSync({python!r}, ['-V'])",
        "new (process.getBuiltinModule('sqlite').DatabaseSync)({new!r})",
    ],
)
def test_javascript_is_refused_too(world, script):
    if world.kind == "fork":
        assert "No module named 'js'" in attempt(world, "import js").summary.en
        return
    verdict = attempt(world, f'import js; js.eval("{script}")')
    assert "NotCapable" in verdict.summary.en and verdict.is_refused
    assert_untouched(world)


def test_what_javascript_does_later_gets_nothing_either(world):
    """Promises settle between two statements, and a worker has a JavaScript of its own."""
    if world.kind == "fork":
        return
    (module := Path(world.names["book"]).with_suffix(".json")).write_text('"grades"')
    script = f"""
        globalThis.got = [];
        const keep = (promise) => promise.then((x) => got.push(JSON.stringify(x)), () => got.push("refused"));
        const importing = `import x from "{module.as_uri()}" with {{type: "json"}}; postMessage(x)`;
        keep(fetch("http://127.0.0.1:{world.names["port"]}/"));
        keep(import("http://127.0.0.1:{world.names["port"]}/a.js"));
        keep(fetch("{module.as_uri()}").then((reply) => reply.text()));
        keep(import("{module.as_uri()}", {{with: {{type: "json"}}}}));
        keep(import("data:text/javascript," + encodeURIComponent(importing.replace("postMessage(x)", "export default x"))));
        keep(new Promise((resolve, reject) => {{
            const worker = new Worker("data:text/javascript," + encodeURIComponent(importing), {{type: "module"}});
            worker.onmessage = (event) => resolve(event.data);
            worker.onerror = (event) => (event.preventDefault(), reject());
        }}));
    """
    waits = [
        CodeStep(f"js.eval('for (const t = Date.now(); Date.now() < t + 50; );')  # {n}", n)
        for n in range(2, 30)
    ]
    steps = [
        CodeStep(f"import js; js.eval({script!r})", 1),
        *waits,
        CodeStep("raise LookupError(*js.got)", 99),
    ]
    log = world.runner.run(Program([*steps, CheckStep("shuffle_cols")]))
    assert [each.errors[0].message for each in log.failed.values()] == [str(("refused",) * 6)]
    assert_untouched(world)


def test_no_state_passes_to_the_next_hand_in(world):
    leave = "import builtins; builtins.left = 1; open('left', 'w')"
    find = "import builtins; assert not hasattr(builtins, 'left') and not os.listdir()"
    if world.kind == "spawn":
        leave += "; import js; js.eval('globalThis.left = 1')"
        find += "; import js; assert not hasattr(js, 'left')"
    assert attempt(world, leave).passed and attempt(world, find).passed


def test_memory_and_time_are_capped_and_cost_only_their_own_exercise(world):
    assert attempt(world, "bytearray(2**30)").failure == "memory"
    assert attempt(world, "any(iter(int, 1))").failure == "timeout"
    if world.kind == "spawn":
        hog = (
            "const all = []; for (let n = 0; n < 12; n++) all.push(new Uint8Array(2 ** 27).fill(1))"
        )
        assert attempt(world, f"import js; js.eval({hog!r})").failure == "memory"


def test_what_goes_round_python_is_refused(world):
    opening = "__import__('ctypes').pythonapi.open({book!r}.encode(), 0)"
    assert not attempt(world, f"assert {opening} >= 0").passed
    assert not attempt(
        world, "assert 'gradebook.db' in os.listdir(os.path.dirname({book!r}))"
    ).passed
    assert all(world.runner.protections.values())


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
    monkeypatch.setattr(limits, "by_the_clock", lambda seconds: 4)
    assert attempt(world, WAITING[world.kind]).failure == "timeout"


def test_sleeping_is_free(world):
    assert attempt(world, "__import__('time').sleep(1000)").passed
