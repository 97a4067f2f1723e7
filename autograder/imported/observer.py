"""What the observers of both formats do in the student's process: files, clocks, and errors as data."""

import ast
import base64
import contextlib
import importlib
import importlib.util
import os
import random
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, TypedDict

import mytorch
from autograder.base.installation import ROOT
from autograder.imported.guard import Guard
from autograder.runner.kernel import Observer
from autograder.runner.results import ErrorInfo, Reply

TEST_FILE = "<test>"
_LONGEST_MESSAGE = 2000
_PLOTS = "autograder.imported.plots"
_SYSTEM = ("/usr/share/fonts", "/usr/share/zoneinfo", "/proc/cpuinfo", "/sys/devices/system/cpu")
# PyTorch imports more, and looks at the processor, when these are first used.
_PYTORCH_WARM_UP = """
torch.set_num_threads(1)
model = torch.nn.Sequential(torch.nn.Conv2d(2, 8, 3), torch.nn.BatchNorm2d(8), torch.nn.Linear(6, 3))
model(torch.ones(4, 2, 8, 8)).sum().backward()
torch.optim.Adam(model.parameters()).step()"""


class OutOfTime(BaseException):
    """Interrupts a test, and leaves the process fit for the next."""


class Raised(TypedDict):
    types: list[str]
    message: str
    line: str
    """The last of the student's lines that it came through."""
    test_lines: list[int]
    """The numbers of a test cell's lines that it came through, from the outermost on."""


def _peak_megabytes() -> float:
    if sys.platform in ("win32", "emscripten"):
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def _packages_elsewhere() -> Iterator[Path]:
    """The loaded packages that lie outside Python's own folders, as one that is installed in place does."""
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_package = (
            isinstance(file, str) and "." not in name and name not in ("autograder", "__main__")
        )
        if is_package and not str(file).startswith((sys.prefix, sys.base_prefix)):
            path = Path(str(file))
            yield path.parent if path.stem == "__init__" else path


class ImportedObserver(Observer):
    """Runs a lesson on the packages that it imports, with nothing standing in for any."""

    readable: Sequence[Path] = (Path(mytorch.__path__[0]), *map(Path, _SYSTEM))
    secrets: Sequence[Path] = (readable[0] / "reference", ROOT / "course", ROOT / "solutions")
    often_imported: Sequence[str] = ()

    def __init__(
        self,
        library: str,
        requests: object,
        imports: Sequence[str],
        local: Sequence[str],
        seconds: float,
    ) -> None:
        """`local` are the names of the lesson's own modules, and `seconds` is each test's limit."""
        self._local, self._seconds, self.warm_up = set(local), seconds, []
        # A GPU's driver does not survive a fork, and PyTorch may keep a cache only where it can write.
        os.environ.update(CUDA_VISIBLE_DEVICES="", TORCHINDUCTOR_CACHE_DIR=os.getcwd())
        os.environ["MPLBACKEND"] = f"module://{_PLOTS}"
        for name in imports:
            with contextlib.suppress(Exception):  # the cell that imports it will say why
                importlib.import_module(name)
        if "matplotlib" in sys.modules:
            importlib.import_module("matplotlib.pyplot").close("all")
        if importlib.util.find_spec("matplotlib"):
            importlib.import_module(_PLOTS)
        if torch := sys.modules.get("torch"):
            exec(_PYTORCH_WARM_UP, {"torch": torch})
        self.readable = [*self.readable, *_packages_elsewhere()]
        self.home, sys.dont_write_bytecode = os.getcwd(), True
        # A checkout of ours has folders, such as tests/, that a lesson may have too.
        self._path = [
            self.home,
            *(each for each in sys.path if Path(each) not in (ROOT, Path(self.home))),
        ]
        self.guard, self.is_late = Guard(), False
        self._handed_in: set[str] = set()
        self._slowest = self._memory_at_start = 0.0

    def set_up(self, shell: Any) -> None:
        warnings.resetwarnings()  # a test may expect one
        warnings.showwarning = lambda *args, **options: None

    def reset(self) -> None:
        if torch := sys.modules.get("torch"):
            torch.default_generator.manual_seed(0)

    def rewrite(self, source: str, tree: ast.AST) -> None:
        """Leaves it as it is."""

    def prepare(self, order: Any) -> None:
        if "files" in order:
            self._memory_at_start = _peak_megabytes()
            self._write({path: base64.b64decode(each) for path, each in order["files"].items()})
            self._handed_in = {
                os.path.join(self.home, os.path.normpath(each)) for each in order["files"]
            }
            sys.path[:] = self._path
            random.seed(0)  # a fork seeds it afresh

    def _write(self, files: Mapping[str, bytes | None]) -> None:
        for name, content in files.items():
            path = Path(self.home, name)
            with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True) if content is None else path.write_bytes(content)
        importlib.invalidate_caches()

    def forget_modules(self, *paths: str) -> None:
        """Makes the next import read these files of the working folder again, or with none named all."""
        wanted = (
            tuple(os.path.join(self.home, os.path.normpath(each)) for each in paths) or self.home
        )
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if type(module) is ModuleType else None
            if isinstance(file, str) and file.startswith(wanted):
                del sys.modules[name]

    @contextlib.contextmanager
    def lending(self, files: Mapping[str, str]) -> Iterator[None]:
        """Puts a test's secret files into the working folder for as long as it runs."""
        paths = {name: Path(self.home, name) for name in files}
        before = {
            name: path.read_bytes() if path.is_file() else None for name, path in paths.items()
        }
        if files:
            self._write({name: base64.b64decode(each) for name, each in files.items()})
            self.forget_modules(*files)
        try:
            yield
        finally:
            if files:
                self._write(before)
                self.forget_modules(*files)

    @contextlib.contextmanager
    def timed(self) -> Iterator[None]:
        start = time.process_time()
        try:
            yield
        finally:
            self._slowest = max(self._slowest, time.process_time() - start)

    @contextlib.contextmanager
    def interruptible(self) -> Iterator[None]:
        """Raises `OutOfTime` in a test that is over its limit. Where that cannot be, the runner ends it."""

        def interrupt(*_: object) -> None:
            self.is_late = True
            raise OutOfTime

        self.is_late, can_interrupt = False, sys.platform not in ("win32", "emscripten")
        if can_interrupt:
            signal.signal(signal.SIGVTALRM, interrupt)
            signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)
        try:
            yield
        finally:
            if can_interrupt:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def usage(self) -> list[float]:
        """So far: the seconds of the slowest step and of all, and the megabytes that were added."""
        return [self._slowest, time.process_time(), _peak_megabytes() - self._memory_at_start]

    def is_students(self, filename: str) -> bool:
        return filename.startswith("<statement") or filename in self._handed_in

    def raised(self, error: BaseException) -> Raised:
        frames = traceback.extract_tb(error.__traceback__)
        own = [each.line or "" for each in frames if self.is_students(each.filename)]
        try:
            message = str(error).replace(self.home + os.sep, "")
        except Exception:  # its own __str__ is a student's code too
            message = ""
        return Raised(
            types=[each.__name__ for each in type(error).__mro__],
            message=message[:_LONGEST_MESSAGE],
            line="".join(own[-1:])[:200],
            test_lines=[each.lineno or 0 for each in frames if each.filename == TEST_FILE],
        )

    def for_the_runner(self, error: BaseException) -> ErrorInfo:
        """An error as the runner weighs it. A name that the lesson's own module lacks is no missing package."""
        raised = self.raised(error)
        is_own = isinstance(error, ImportError) and self._local.issuperset(
            str(error.name).split(".")
        )
        return ErrorInfo(() if is_own else tuple(raised["types"]), raised["message"])

    def describe(self, error: BaseException, namespace: dict[str, Any]) -> Reply:
        return Reply([self.for_the_runner(error)], self.raised(error))
