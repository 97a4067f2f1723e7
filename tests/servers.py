"""Starts a server on loopback, for the tests that drive a browser."""

import contextlib
import functools
import http.server
import os
import re
import socket
import subprocess
import sys
import threading
import time


@contextlib.contextmanager
def jupyter(command, folder, cwd=None, env=None, **options):
    """Yields the server's address and its token. Its settings and log stay in `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    private = {
        f"JUPYTER_{kind}_DIR": str(folder / f".{kind}") for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    (folder / ".CONFIG").mkdir(exist_ok=True)
    # Or JupyterLab would go looking for news and updates.
    (folder / ".CONFIG" / "jupyter_server_config.json").write_text(
        '{"LabApp": {"news_url": null, "extension_manager": "readonly",'
        ' "check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}}'
    )
    log = folder / ".log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--no-browser", f"--port={port}"],
            cwd=cwd or folder,
            env=(env or os.environ) | private,
            stdout=output,
            stderr=output,
            stdin=subprocess.DEVNULL,
            **options,
        )
    try:
        deadline = time.monotonic() + 120
        while not (
            found := re.search(r"(http://127\.0\.0\.1:\d+)/\S*token=(\w+)", log.read_text())
        ):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        while True:
            with (
                contextlib.suppress(ConnectionError),
                socket.create_connection(("127.0.0.1", port)),
            ):
                break
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield found[1], found[2]
    finally:
        server.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(30)
        server.kill()  # Jupyter does not stop if one of its kernels is just starting


@contextlib.contextmanager
def desk(classroom, *options):
    """Yields the address to open, with its token."""
    command = [sys.executable, "-m", "autograder", "desk", "--class", classroom, "--no-browser"]
    if not options:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            options = [f"--port={probe.getsockname()[1]}"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextlib.contextmanager
def static(folder):
    """Yields the address of a plain web host."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    handler = functools.partial(Quiet, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
