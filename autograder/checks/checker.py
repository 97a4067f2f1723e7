"""The tensor checks as a `Checker`: the half that stays outside the student's process."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import mytorch
from autograder.assignment import Checker, Conventions, Failure, LibraryNotes, Plan, Verdict
from autograder.base.errors import CourseError
from autograder.base.installation import source_digest
from autograder.checks import display
from autograder.checks.exercises import Case, Exercise
from autograder.checks.judge import error_summary, judge
from autograder.checks.libraries import NAMES
from autograder.checks.observe import Raised
from mytorch.language import Text

NO_PYTORCH = Text(
    "This needs real PyTorch, which is not installed here. Run: {python} -m pip install torch",
    "실제 PyTorch가 필요하지만 설치되어 있지 않습니다. 실행하세요: {python} -m pip install torch",
).fill(python=sys.executable)
_ON_PYTORCH = Text(
    "{name} uses something that mytorch leaves out, so it was run on real PyTorch.",
    "mytorch에 없는 기능을 써서 실제 PyTorch로 실행했습니다: {name}",
)
_NEEDS_PYTORCH = Text(
    "{name} uses something that mytorch leaves out, and real PyTorch is not installed here, "
    "or cannot be confined, so it could not be tried. It may be right: a person must look at it.",
    "mytorch에 없는 기능을 썼는데 실제 PyTorch가 없거나 격리할 수 없어 실행하지 못했습니다: {name}. "
    "맞는 답일 수 있으므로 사람이 확인해야 합니다.",
)
# Late imports, a file, and a tensor: what right answers do, and a faulty confinement would refuse.
_KNOWN_ANSWER = """import colorsys, numpy.fft, pathlib
pathlib.Path("proof").write_text("1")
raise ArithmeticError((torch.arange(6).view(2, 3).t()[2] * 2).tolist())"""
_IMPORTS = (
    "import mytorch as torch",
    "import torch",
    "import numpy as np",
    "from mytorch import viz",
)
_CONVENTIONS = Conventions(
    provided=frozenset({"torch", "np", "nn", "F", "mytorch", "viz"}),
    modules=frozenset({"torch", "np"}),
    setup_cell="course-setup",
    setup_lines=frozenset(_IMPORTS),
    korean_sign='set_language("ko")',
    test_call="check",
    other_calls=("hint", "progress", "drill"),
)
_PACKAGES = ("mytorch", "autograder.checks")
_judging = threading.Lock()  # a specification may set mytorch's seed


@dataclass(frozen=True)
class TensorChecker:
    """Tries each answer on drawn inputs, and compares what it did with a specification."""

    load: Callable[[], Mapping[str, Exercise]]
    """Called late, so that a lesson that needs PyTorch can be listed where there is none."""
    files: Mapping[str, bytes]
    secrets: Sequence[Path]
    seed: str | None = None
    library: str = "mytorch"

    libraries = cast(tuple[str, ...], NAMES)
    notes = LibraryNotes(NO_PYTORCH, _ON_PYTORCH, _NEEDS_PYTORCH)

    @cached_property
    def conventions(self) -> Conventions:
        try:
            stored = frozenset(name for name, each in self.exercises.items() if each.is_network)
        except CourseError:  # checks that cannot be loaded here grade nothing here
            stored = frozenset()
        return _CONVENTIONS._replace(stored=stored)

    @property
    def program(self) -> str:
        return f"{mytorch.__version__}+{source_digest(*_PACKAGES)}"

    @cached_property
    def exercises(self) -> Mapping[str, Exercise]:
        return self.load()

    @cached_property
    def _cases(self) -> dict[str, list[Case]]:
        """The inputs and the expected results, made once for any number of hand-ins."""
        return {name: each.cases(self.seed) for name, each in self.exercises.items()}

    def using(self, seed: str | None, library: str = "mytorch") -> TensorChecker:
        return replace(self, seed=seed, library=library)

    def plan(self) -> Plan:
        exercises = self.exercises
        needs_pytorch = "torch" in (self.library, *(each.library for each in exercises.values()))
        return Plan(
            observer="autograder.checks.observer:TensorObserver",
            library="torch" if needs_pytorch else "mytorch",
            fallback=None if needs_pytorch else "torch",
            requests={name: each.request(self._cases[name]) for name, each in exercises.items()},
            seconds={name: each.seconds for name, each in exercises.items() if each.seconds},
            files=self.files,
            secrets=self.secrets,
            packages=_PACKAGES,
            unshipped=("mytorch.reference",),
            portable=("mytorch",),
            known_answer=(_KNOWN_ANSWER, "[4, 10]"),
        )

    def judge(self, name: str, report: Any) -> Verdict:
        with _judging:
            return judge(self.exercises[name], self._cases[name], report)

    def judge_error(self, name: str, report: Raised) -> Verdict | None:
        if report["types"][0] == "NotImplementedError":
            return None
        failure: Failure = "memory" if "MemoryError" in report["types"] else "error"
        return Verdict(name, failure, error_summary(report))

    def as_text(self, verdict: Verdict) -> str:
        return display.as_text(verdict)

    def as_html(self, verdict: Verdict) -> str:
        return display.as_html(verdict, fits_phones=True)


def with_exercises(checker: Checker, exercises: Mapping[str, Exercise]) -> TensorChecker:
    """A lesson's checker with other exercises in place of its own, such as an exam's sealed ones."""
    assert isinstance(checker, TensorChecker)
    return replace(checker, load=lambda: exercises)
