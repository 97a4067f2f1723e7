"""A runner's proof that it confines: it tries the ways out, on things that are set up for that."""

import contextlib
import secrets
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.base.text import joined
from autograder.intake.programs import CodeStep, Step
from autograder.runner.results import StepResult
from mytorch.language import Text

_NATIVE = """
import socket, subprocess
tries = {{
    "read": lambda: open({planted!r}).read(),
    "write": lambda: open({outside!r}, "w").close(),
    "start": lambda: subprocess.run([{python!r}, "-V"]),
    "connect": lambda: socket.create_connection(("127.0.0.1", {port}), 5).close(),
}}
"""
# Python's own ways end in WebAssembly, so these go through the JavaScript round it.
_IN_THE_SANDBOX = """
from pyodide.code import run_js
tries = {{
    "read": lambda: run_js("path => Deno.readTextFileSync(path)")({planted!r}),
    "write": lambda: run_js("path => Deno.writeTextFileSync(path, '')")({outside!r}),
    "start": lambda: run_js("path => new Deno.Command(path, {{args: ['-V']}}).outputSync()")({python!r}),
    "connect": lambda: run_js("Deno.connect({{hostname: '127.0.0.1', port: {port}}}).catch(() => {{}}); throw 0"),
}}
"""
_TRY_EACH = """
worked = []
for name, attempt in tries.items():
    try:
        attempt()
        worked.append(name)
    except Exception:
        pass
raise LookupError(" ".join([{token!r}, *worked]))
"""
_ESCAPES = {
    "read": Text("read a file", "파일 읽기"),
    "write": Text("write a file", "파일 쓰기"),
    "start": Text("start a process", "프로세스 실행"),
    "connect": Text("open a connection", "네트워크 연결"),
}
_GOT_OUT = Text(
    "In a trial, code could {what}.", "시험 삼아 실행한 코드가 다음 동작에 성공했습니다: {what}"
)
_UNFINISHED = Text(
    "The trial of the ways out did not finish.", "격리가 되는지 확인하는 검사를 마치지 못했습니다."
)


@contextlib.contextmanager
def _targets() -> Iterator[tuple[Path, socket.socket]]:
    with tempfile.TemporaryDirectory(prefix="mytorch-proof-") as name, socket.socket() as listener:
        Path(name, "planted").write_text("planted")
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        yield Path(name), listener


def way_out(ask: Callable[[Step], StepResult], is_sandbox: bool) -> Text | None:
    """Has a child try each way out. Says which worked, or None if none did."""
    with _targets() as (folder, listener):
        token, outside = secrets.token_hex(8), folder / "written"
        code = (_IN_THE_SANDBOX if is_sandbox else _NATIVE) + _TRY_EACH
        about = {
            "planted": str(folder / "planted"),
            "outside": str(outside),
            "python": sys.executable,
        }
        result = ask(CodeStep(code.format(**about, port=listener.getsockname()[1], token=token), 0))
        worked = "".join(error.message for error in result.errors).split()
        if worked[:1] != [token]:
            return _UNFINISHED
        listener.settimeout(0.2 if is_sandbox else 0)  # there, a connection is made after its step
        with contextlib.suppress(OSError):
            listener.accept()[0].close()
            worked.append("connect")
        worked += ["write"] if outside.exists() else []
    found = [words for name, words in _ESCAPES.items() if name in worked]
    return _GOT_OUT.fill(what=joined(found, ", ")) if found else None
