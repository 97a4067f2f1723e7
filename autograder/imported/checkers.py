"""The two `Checker`s of imported lessons: the halves that stay outside the student's process."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

import mytorch
from autograder.assignment import Allowance, Conventions, Failure, LibraryNotes, Plan, Verdict
from autograder.base.installation import is_installed, pip, source_digest
from autograder.imported import display
from autograder.imported.hand_in import HandIn
from autograder.imported.module_hand_in import ModuleHandIn
from autograder.imported.notebook_hand_in import NotebookHandIn
from autograder.runner import limits
from autograder.runner.refusals import DEATHS
from autograder.runner.sandbox.install import IMPORTABLE
from mytorch.language import Text

H = TypeVar("H", bound=HandIn)

_PACKAGES = ("mytorch", "autograder.imported")
_KNOWN_ANSWER = """import colorsys, pathlib
pathlib.Path("proof").write_text("1")
raise ArithmeticError(sum(range(5)))"""
_MORE_FILES = 2000
_NOT_INSTALLED = Text(
    "The lesson needs a package that is not installed here: {name}. Try: {command}",
    "수업에 필요한 패키지가 설치되어 있지 않습니다: {name}. 설치하려면: {command}",
)
_BLANK = Text("Not attempted.", "풀지 않았습니다.")
_HIDDEN = Text("A hidden test failed.", "숨은 테스트를 통과하지 못했습니다.")
_FAILED = Text("The test failed. {error}", "테스트를 통과하지 못했습니다. {error}")
_PARTLY = Text(
    "The test gave {score:g} of its {most:g} points.",
    "테스트에서 {most:g}점 중 {score:g}점을 받았습니다.",
)
_TOO_MANY = Text(
    "The test gave {score:g} points, which is more than it has. A person must look at it.",
    "테스트가 배점보다 높은 {score:g}점을 주었습니다. 사람이 확인해야 합니다.",
)
_CASES = Text("Cases passed: {n} of {all}.", "{all}개 경우 중 {n}개를 통과했습니다.")
_NOT_RUN = Text(
    "It was skipped, or did not run to its end.", "건너뛰었거나 끝까지 실행되지 않았습니다."
)
_PIP_NAMES = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "nose": "pynose",
}


def how_to_install(package: str) -> Text:
    return _NOT_INSTALLED.fill(
        name=package, command=pip("install", _PIP_NAMES.get(package, package))
    )


def _of_error(name: str, raised: Mapping[str, Any]) -> Verdict:
    """The verdict on a test that ended in an error."""
    kind, types = str(raised["types"][0]), raised["types"]
    if "NotImplementedError" in types:
        return Verdict(name, "blank", _BLANK)
    failure: Failure = "value" if {"AssertionError", "Failed"} & set(types) else "error"
    error = f"{kind}: {raised['message']}".strip().removesuffix(":")
    summary = _FAILED.fill(error="" if error == "AssertionError" else error)
    failure = "memory" if "MemoryError" in types else failure
    return Verdict(name, failure, summary, inputs={"line": str(raised["line"])})


def _hidden(verdict: Verdict) -> Verdict:
    """A failure with nothing of the test in it. Even an error's name could carry a hidden input."""
    is_plain = verdict.failure in ("blank", "timeout") or verdict.is_refused
    summary = verdict.summary if is_plain else _HIDDEN
    return replace(verdict, summary=summary, inputs={}, printed="", hidden=True, for_marker=verdict)


@dataclass(frozen=True)
class _Checker(Generic[H]):
    hand_in: H
    secrets: Sequence[Path]

    observer: ClassVar[str]
    libraries = cast(tuple[str, ...], ("imported",))
    conventions = Conventions(frozenset(), frozenset(), "", frozenset(), "", "", ())

    @property
    def program(self) -> str:
        return f"{mytorch.__version__}+{source_digest('autograder.imported')}"

    @property
    def _library(self) -> str:
        """The package that decides where it can run: one that is missing, or that the sandbox lacks."""
        source = self.hand_in.source
        missing = (each for each in source.settings.packages if not is_installed(each))
        native = (each for each in source.packages if each not in IMPORTABLE and is_installed(each))
        return next(missing, "") or next(native, "IPython")

    @property
    def notes(self) -> LibraryNotes:
        return LibraryNotes(*[how_to_install(self._library)] * 3)

    def using(self, seed: str | None, library: str) -> Self:
        return self

    def _seconds(self) -> dict[str, float]:
        """After which the runner ends each test, if the observer has not been able to."""
        names = (each.name for each in self.hand_in.questions if each.test_cell)
        return dict.fromkeys(names, self.hand_in.source.settings.seconds + 1)

    def plan(self) -> Plan:
        source, seconds = self.hand_in.source, self._seconds()
        settings, files = source.settings, source.at_hand
        allowance = Allowance(
            memory_bytes=round(settings.memory_mb * 2**20) - limits.MEMORY_BYTES,
            disk_bytes=round(settings.disk_mb * 2**20) + sum(map(len, source.files.values())),
            files=_MORE_FILES + len(source.files),
            seconds=settings.total_seconds - limits.SUBMISSION_SECONDS,
            threads=True,
        )
        return Plan(
            observer=self.observer,
            library=self._library,
            fallback=None,
            requests=dict.fromkeys(seconds),
            seconds=seconds | {"": settings.seconds + 1},
            files=files,
            secrets=self.secrets,
            packages=_PACKAGES,
            unshipped=("mytorch.reference",),
            portable=("IPython",),
            known_answer=(_KNOWN_ANSWER, "10"),
            options={
                "imports": source.imports,
                "local": sorted(source.local_names),
                "seconds": settings.seconds,
            },
            allowance=allowance,
        )

    def _late(self, name: str) -> Verdict:
        return Verdict(
            name, "timeout", DEATHS["timeout"].fill(seconds=self.hand_in.source.settings.seconds)
        )

    def judge_error(self, name: str, report: Any) -> Verdict | None:
        verdict = _of_error(name, report)
        return None if verdict.failure == "blank" else verdict

    def as_text(self, verdict: Verdict) -> str:
        return display.as_text(verdict)

    def as_html(self, verdict: Verdict) -> str:
        return display.as_html(verdict)


def _stated_points(report: Mapping[str, Any], most: float) -> float | None:
    """The points that a test cell's value states. As for nbgrader, any other value is a pass."""
    try:
        points = float(report.get("value", ""))
    except ValueError:
        return None
    return points if points >= 0 and not (report["is_numpy"] and points > most) else None


class NbgraderChecker(_Checker[NotebookHandIn]):
    """A test cell earns its points if it ends without an error, or as many as its last line's number."""

    observer = "autograder.imported.cell_observer:CellObserver"

    def judge(self, name: str, report: Any) -> Verdict:
        if name not in self.hand_in.tests:
            # Through bytes, so that nothing but a picture can reach a page.
            pictures = (
                base64.b64encode(base64.b64decode(each)).decode() for each in report["pictures"]
            )
            urls = [f"data:image/png;base64,{each}" for each in pictures]
            return Verdict(name, printed=str(report["output"]), pictures=urls)
        lines, marker = (
            self.hand_in.tests[name].split("\n"),
            self.hand_in.source.settings.hidden_markers[0],
        )
        reached = report["raised"]["test_lines"] if "raised" in report else []
        verdict = self._verdict(name, report)
        if verdict.passed:
            return verdict
        if report["is_blank"] and not verdict.score:
            return Verdict(name, "blank", _BLANK)
        failing = {"test": lines[reached[0] - 1].strip()} if reached else {}
        verdict = replace(verdict, inputs=failing | verdict.inputs, printed=str(report["printed"]))
        # Once a hidden line has run, any message or output may tell of it.
        has_run_hidden = any(marker in line for line in lines[: max(reached, default=None)])
        return _hidden(verdict) if has_run_hidden else verdict

    def _verdict(self, name: str, report: Any) -> Verdict:
        most = next(each.points for each in self.hand_in.questions if each.name == name)
        if report["is_late"]:
            return self._late(name)
        if "raised" in report:
            return _of_error(name, report["raised"])
        if report["stderr"]:
            return Verdict(name, "value", _FAILED.fill(error=str(report["stderr"]).strip()))
        if (score := _stated_points(report, most)) is None or score == most:
            return Verdict(name, tried=1)
        if score > most:
            words = _TOO_MANY.fill(score=score)
            return Verdict(name, "value", _FAILED.fill(error=""), note=words, is_refused=True)
        return Verdict(
            name,
            "value",
            _FAILED.fill(error=""),
            credit=_PARTLY.fill(score=score, most=most),
            score=score,
        )


class PytestChecker(_Checker[ModuleHandIn]):
    """A test function earns the points of those of its cases that pass."""

    observer = "autograder.imported.pytest_observer:PytestObserver"

    def _seconds(self) -> dict[str, float]:
        seconds = self.hand_in.source.settings.seconds
        return {
            name: seconds * min(len(test.cases), 4) + 2 for name, test in self.hand_in.tests.items()
        }

    def judge(self, name: str, report: Any) -> Verdict:
        test = self.hand_in.tests[name]
        cases = {key: report["cases"].get(key, {"outcome": ""}) for key in test.cases}
        if not (failed := [key for key, each in cases.items() if each["outcome"] != "passed"]):
            return Verdict(name, tried=len(cases))
        first = cases[failed[0]]
        if first["outcome"] == "late":
            verdict = self._late(name)
        elif raised := next(filter(None, [*report["not_collected"], first.get("raised")]), None):
            verdict = _of_error(name, raised)
        else:
            verdict = Verdict(name, "error", _FAILED.fill(error=_NOT_RUN))
        if len(cases) > 1:
            score = round(sum(points for key, points in test.cases.items() if key not in failed), 6)
            credit = _CASES.fill(n=len(cases) - len(failed), all=len(cases))
            failure = "value" if score and verdict.failure == "blank" else verdict.failure
            verdict = replace(verdict, failure=failure, score=score, credit=credit)
        verdict = replace(
            verdict,
            inputs={"test": failed[0]} | verdict.inputs,
            printed=str(first.get("printed", "")),
        )
        return _hidden(verdict) if name in self.hand_in.secret else verdict
