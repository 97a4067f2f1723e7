#!/usr/bin/env python3
"""Run mytorch-course from this checkout, installing it into .venv the first time.

python3 run.py lab      open the lessons
python3 run.py demo     grade a made-up class
python3 run.py test     run the tests
python3 run.py --help   the other commands
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = ["notebook", "instructor", "dev"]  # each includes those before it
STUDENTS = ("lab", "check", "doctor", "--help", "-h", "--version")


def install(extra: str) -> None:
    """Does nothing if this extra is there, and neither the checkout's place nor its needs changed."""
    state = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "installed.txt"
    recorded = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if recorded in [f"{each} {state}" for each in EXTRAS[EXTRAS.index(extra) :]]:
        return
    print(f"Installing into {VENV}. This takes a minute or two, once.", file=sys.stderr)
    if not recorded and subprocess.call(
        [sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr
    ):
        sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install the course. Check the connection, and run this again.")
    stamp.write_text(f"{extra} {state}")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is how an old Python finds out
        sys.exit(f"This needs Python 3.11 or later, not {sys.version.split()[0]}.")
    arguments = sys.argv[1:]
    if not arguments:
        print(__doc__)
        return 0
    needs_most = arguments[0] == "test" or any(each.startswith("--scheduler") for each in arguments)
    install("dev" if needs_most else "notebook" if arguments[0] in STUDENTS else "instructor")
    command = [str(PYTHON), "-m", "autograder", *arguments]
    if arguments[0] == "test":
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
