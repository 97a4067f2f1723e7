"""Run mytorch-course from this checkout or handout, installing it into .venv the first time.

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
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
IS_CHECKOUT = (ROOT / "pyproject.toml").exists()
KIT = ROOT / "mytorch_course-0.1.0-py3-none-any.whl"  # in every version, so a new one overwrites it
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = ["notebook", "instructor", "site", "dev"]  # each includes those before it
LONGEST_PATH = 160  # of an installed file, from .venv
STUDENTS = ("lab", "check", "doctor", "--help", "-h", "--version")


def stop(english: str, korean: str) -> NoReturn:
    sys.exit(f"{english}\n{korean}")


def is_too_deep() -> bool:
    """Whether the system refuses a path as long as the longest that the packages have."""
    probe = VENV / ("x" * LONGEST_PATH)
    try:
        probe.touch()
        probe.unlink()
    except OSError:
        return os.access(VENV, os.W_OK) and len(str(probe)) >= 260
    return False


def install(extra: str) -> None:
    """Does nothing if this extra is there, and neither the folder's place nor its needs changed."""
    if IS_CHECKOUT:
        needs, wanted = ROOT / "pyproject.toml", ["--editable", f".[{extra}]"]
    elif KIT.exists():
        needs, wanted, extra = KIT, [f"{KIT.name}[notebook]"], "notebook"
    else:
        stop(
            "The course is not beside run.py. Unpack the whole zip first.",
            "run.py 옆에 강좌 파일이 없습니다. 먼저 zip 전체의 압축을 푸세요.",
        )
    state = hashlib.sha256(os.fsencode(ROOT) + needs.read_bytes()).hexdigest()
    stamp = VENV / "installed.txt"
    recorded = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if recorded in [f"{each} {state}" for each in EXTRAS[EXTRAS.index(extra) :]]:
        return
    print(
        f"Installing the {extra} packages into {VENV}. This takes a few minutes, once.",
        file=sys.stderr,
    )
    print("설치하는 중입니다. 처음 한 번만 몇 분 걸립니다.", file=sys.stderr, flush=True)
    if not recorded and subprocess.call([sys.executable, "-m", "venv", VENV], stdout=sys.stderr):
        stop(
            "Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv",
            ".venv를 만들지 못했습니다. Debian이나 Ubuntu라면 위 명령으로 설치하세요.",
        )
    pip = [str(PYTHON), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if recorded and not IS_CHECKOUT:  # a newer kit has the same version, so pip would keep the old
        subprocess.call([*pip, "uninstall", "--yes", "mytorch-course"], stdout=sys.stderr)
    if subprocess.call([*pip, "install", *wanted], cwd=ROOT, stdout=sys.stderr):
        if is_too_deep():
            stop(
                "This folder's path is too long: Windows allows 260 characters, and the packages need "
                "most of them. Move the folder to a short path such as C:\\mytorch, and run this again.",
                "폴더 경로가 너무 깁니다. Windows는 경로를 260자까지만 허용합니다. "
                "폴더를 C:\\mytorch처럼 짧은 경로로 옮기고 다시 실행하세요.",
            )
        stop(
            "pip could not install the course. Check the connection, and run this again.",
            "설치하지 못했습니다. 인터넷 연결을 확인하고 다시 실행하세요.",
        )
    # Python 3.11 reads this file in the system's encoding, and so could not find a Hangul path.
    for link in VENV.glob("**/site-packages/*mytorch_course*.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent) + "\n")
    stamp.write_text(f"{extra} {state}")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is how an old Python finds out
        stop(
            f"This needs Python 3.11 or later, not {sys.version.split()[0]}.",
            "Python 3.11 이상이 필요합니다.",
        )
    arguments = sys.argv[1:]
    if not arguments:
        print(__doc__)
        return 0
    if arguments[0] == "test" or any(each.startswith("--scheduler") for each in arguments):
        install("dev")
    elif arguments[0] == "site":
        install("site")
    else:
        install("notebook" if arguments[0] in STUDENTS else "instructor")
    # As activating would. nbgrader, for one, starts alembic by its bare name.
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
    command = [str(PYTHON), "-m", "autograder", *arguments]
    if arguments[0] != "test":
        os.environ["MYTORCH_COURSE_COMMAND"] = (
            f"{'py' if os.name == 'nt' else 'python3'} {sys.argv[0]}"
        )
    else:
        os.chdir(ROOT)
        # Each core gets a test, and idle BLAS threads would spin on the others.
        os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", "--dist", "worksteal", *arguments[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
