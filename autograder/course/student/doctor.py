"""``mytorch-course doctor``: what is wrong with a set-up, and how to fix it."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from autograder.base.installation import DISTRIBUTION, command_line, needs, pip, program
from autograder.checks.checker import TensorChecker
from autograder.course.student.workspace import USUAL_FOLDER
from autograder.intake.programs import Program
from autograder.runner.limits import PROTECTIONS
from autograder.runner.results import RunnerBroken
from autograder.runner.sandbox.install import runtime_folder
from autograder.runner.supervisor import Runner, RunnerUnfit
from autograder.runner.ways import NoConfinement, is_confined_natively, way_for
from mytorch.language import Text

_IMPORTED_BY_LESSONS = ("mytorch", "autograder", "numpy", "matplotlib", "einops", "torch")


class Finding(NamedTuple):
    words: str
    fix: str | None = None
    """None if all is well."""
    blocks: bool = True
    """Whether the lessons cannot run until it is fixed."""


def _is_for_grading() -> bool:
    """Whether this is an instructor's installation. A student's has no nbgrader."""
    return find_spec("nbgrader") is not None


def _packages() -> Iterator[Finding]:
    for_lessons = needs("notebook")
    yield from (Finding(f"{n.package} {n.installed()}") for n in for_lessons if n.is_met())
    if lacking := [need for need in for_lessons if not need.is_met()]:
        problem = Text("Missing or too old: {names}", "없거나 버전이 너무 낮은 패키지: {names}")
        names = ", ".join(f"{need.package} {need.installed() or ''}".strip() for need in lacking)
        yield Finding(problem(names=names), pip("install", *lacking))
    for_grading = [need for need in needs("instructor") if need not in for_lessons]
    if not _is_for_grading():
        return
    if lacking := [need for need in for_grading if not need.is_met()]:
        problem = Text(
            "Only for instructors: grading needs {names}.",
            "(선생님만 해당) 채점에 필요한 패키지: {names}",
        )
        names = ", ".join(need.package for need in lacking)
        yield Finding(problem(names=names), pip("install", *lacking), blocks=False)
    else:
        yield from (Finding(f"{need.package} {need.installed()}") for need in for_grading)


def _imports() -> Iterator[Finding]:
    """Finds installed packages that do not load. Each is tried in a new process, as it may crash."""
    present = {need.package for need in needs("notebook") if need.installed()}
    for package in sorted(present & {"anywidget", "jupyterlab", "matplotlib"}):
        command = [sys.executable, "-P", "-c", f"import {package}"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            problem = Text(
                "{package} does not load: {cause}",
                "{package} 패키지를 불러올 수 없습니다: {cause}",
            )
            cause = done.stderr.strip().rpartition("\n")[2]
            fix = pip("install", "--force-reinstall", package)
            yield Finding(problem(package=package, cause=cause), fix)


def _namesakes() -> Iterator[Finding]:
    for name in ("mytorch", "autograder"):
        with contextlib.suppress(metadata.PackageNotFoundError):
            metadata.version(name)
            problem = Text(
                "The package {name} is another project's, and overwrites this course's files.",
                "이름이 같은 다른 프로젝트의 패키지가 이 강좌의 파일을 덮어씁니다: {name}",
            )
            again = Text("; then install the course again", "; 그런 다음 강좌를 다시 설치하세요")
            yield Finding(problem(name=name), pip("uninstall", name) + again())
    folders = [Path(), *USUAL_FOLDER.glob("*/*/")]
    for path in (folder / f"{name}.py" for folder in folders for name in _IMPORTED_BY_LESSONS):
        if path.is_file():
            problem = Text(
                "{path} would be imported in place of the library.",
                "라이브러리 대신 이 파일을 불러오게 됩니다: {path}",
            )
            yield Finding(problem(path=path), Text("rename that file", "파일 이름을 바꾸세요")())


def _kernel() -> Iterator[Finding]:
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # as lab does
    try:
        kernels = import_module("jupyter_client.kernelspec").KernelSpecManager()
        python = kernels.get_kernel_spec("python3").argv[0]
    except ImportError:
        return  # already reported, as a missing JupyterLab
    except (LookupError, ValueError, OSError):
        python = "?"
    # Jupyter reads a bare "python" as its own.
    own = ("python", "python3", "python{}.{}".format(*sys.version_info))
    if python in own or Path(python).parent.resolve() == Path(sys.executable).parent.resolve():
        yield Finding(Text("Notebooks run in this Python.", "노트북이 이 파이썬에서 실행됩니다.")())
        return
    problem = Text(
        "Notebooks would run in another Python, {program}, which may lack the course.",
        "노트북이 다른 파이썬에서 실행되어 강좌 패키지를 찾지 못할 수 있습니다: {program}",
    )
    fix = [sys.executable, "-m", "ipykernel", "install", "--sys-prefix"]
    yield Finding(problem(program=python), command_line(fix))


def _surroundings() -> Iterator[Finding]:
    try:
        tempfile.TemporaryFile(dir=Path()).close()
    except OSError as error:
        problem = Text(
            "Nothing can be saved in {path}: {cause}", "{path} 폴더에 저장할 수 없습니다: {cause}"
        )
        fix = Text(
            "go to a folder of your own first", "쓰기 권한이 있는 폴더로 이동한 뒤 실행하세요"
        )
        yield Finding(problem(path=Path.cwd(), cause=error.strerror), fix())
    if program() == DISTRIBUTION and not shutil.which(DISTRIBUTION):
        problem = Text(
            "The command mytorch-course is not on the PATH. In its place you can write:",
            "mytorch-course 명령이 PATH에 없습니다. 대신 다음 명령을 쓰세요:",
        )
        yield Finding(problem(), command_line([sys.executable, "-m", "autograder"]), blocks=False)


def _confinement() -> Iterator[Finding]:
    plan = TensorChecker(dict, {}, ()).plan()
    is_native = _is_for_grading() and is_confined_natively()
    try:
        with contextlib.closing(Runner(plan, way_for(plan, is_trusted=not is_native))) as runner:
            runner.run(Program())
    except NoConfinement as error:
        yield Finding(str(error).partition("\n")[0], str(error).partition("\n")[2], blocks=False)
        return
    except (RunnerBroken, RunnerUnfit, OSError) as error:
        fix = Text(
            "see why it does not start, with: {command}",
            "시작되지 않는 원인을 다음 명령으로 확인하세요: {command}",
        )
        command = command_line([sys.executable, "-c", "import autograder.runner.server"])
        yield Finding(str(error), fix(command=command))
        return
    if is_native:
        kept = Text(
            "While graded, student code is kept from {what}.", "채점할 때 차단하는 동작: {what}"
        )
        yield from (Finding(kept(what=each())) for each in PROTECTIONS.values())
    elif _is_for_grading():
        sandbox = Text(
            "Student code is graded in a sandbox, which installs itself on first use, "
            "and has no real PyTorch: {folder}",
            "학생 코드는 샌드박스에서 채점합니다. 처음 쓸 때 자동으로 설치되며, 실제 PyTorch는 없습니다: {folder}",
        )
        yield Finding(sandbox(folder=runtime_folder()))


def diagnose() -> bool:
    """Print every finding. True if nothing stands in the way of the lessons."""
    print(f"Python {sys.version.split()[0]}: {sys.executable}")
    problems = 0
    for part in (_packages, _imports, _namesakes, _kernel, _surroundings, _confinement):
        for finding in part():
            if finding.fix is None:
                print("✓", finding.words)
            else:
                print("✗" if finding.blocks else "!", f"{finding.words}\n  → {finding.fix}")
                problems += finding.blocks
    if problems:
        print("\n" + Text("To fix, marked ✗: {n}", "고쳐야 할 것(✗): {n}개")(n=problems))
    else:
        print("\n" + Text("The lessons are ready to run.", "수업을 시작할 준비가 되었습니다.")())
    return not problems
