"""Runs one pytest test at a time in the student's process."""

import contextlib
import inspect
import json
import os
import sys
from collections.abc import Generator, Sequence
from typing import Any

import pytest

from autograder.imported.observer import ImportedObserver
from autograder.intake.programs import CheckStep
from autograder.runner.results import Reply

_OPTIONS = (
    "--capture=sys", "--override-ini=addopts=", "--tb=no", "--quiet", "--continue-on-collection-errors",
    "--rootdir=.", "--confcutdir=.", "--basetemp=.pytest-tmp", "-p", "no:cacheprovider", "-p", "no:faulthandler",
    "-p", "no:junitxml", "-p", "no:pastebin",
)  # fmt: skip
_CONFIGS = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_MOST_TIMEOUTS = 3
_MOST_PRINTED = 2000


class _Plugin:
    """Hears what becomes of each case."""

    def __init__(self, observer: ImportedObserver) -> None:
        self._observer, self._timeouts = observer, 0
        self.cases: dict[str, dict[str, Any]] = {}
        self.errors: list[BaseException] = []
        self.not_collected: list[BaseException] = []

    def pytest_configure(self, config: pytest.Config) -> None:
        for each in ("points(n): what each case is worth", "hidden: students do not get it"):
            config.addinivalue_line("markers", each)

    def pytest_exception_interact(self, node: object, call: Any) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            self.not_collected.append(error.__cause__ or error)  # pytest rewords a failed import

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            self._observer.guard.restore(getattr(getattr(item, "module", None), "__dict__", None))
            function = inspect.unwrap(getattr(item, "function", lambda: None))
            module = sys.modules.get(getattr(function, "__module__", ""))
            file = os.path.relpath(
                getattr(module, "__file__", None) or item.path, self._observer.home
            )
            name = getattr(function, "__qualname__", "").replace(".", "::")
            points = item.get_closest_marker("points")
            self.cases[item.nodeid] = {
                "outcome": "not run",
                "points": [*points.args, *points.kwargs.values(), None][0] if points else 1,
                "is_hidden": bool(item.get_closest_marker("hidden")),
                "defined_in": f"{file.replace(os.sep, '/')}::{name}",
            }

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            with self._observer.interruptible():
                return (yield)
        finally:
            if self._observer.is_late:
                self.cases[item.nodeid]["outcome"] = "late"
                self._timeouts += 1
                item.session.shouldstop = self._timeouts >= _MOST_TIMEOUTS

    def pytest_runtest_setup(self) -> None:
        self._observer.guard.restore()

    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> None:
        if call.excinfo and "raised" not in self.cases[item.nodeid]:
            self.errors.append(call.excinfo.value)
            self.cases[item.nodeid]["raised"] = self._observer.raised(call.excinfo.value)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        case = self.cases[report.nodeid]
        is_whole = not hasattr(report, "context")  # a subtest's report has one
        if case["outcome"] in ("not run", "passed") and (
            not report.passed or (report.when == "call" and is_whole)
        ):
            case["outcome"] = report.outcome
        if report.failed:
            case["printed"] = report.capstdout[:_MOST_PRINTED]


class PytestObserver(ImportedObserver):
    def set_up(self, shell: Any) -> None:
        super().set_up(shell)
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # so that every machine gives the same
        if hypothesis := sys.modules.get("hypothesis"):
            # By default its examples differ at each run, and a busy machine fails its deadline.
            steady = hypothesis.settings(
                derandomize=True,
                deadline=None,
                database=None,
                suppress_health_check=list(hypothesis.HealthCheck),
            )
            hypothesis.settings.register_profile("default", steady)
            hypothesis.settings.load_profile("default")

    def observe(self, step: CheckStep, namespace: dict[str, Any], sources: Sequence[str]) -> Reply:
        if not step.test:
            return Reply()
        order, plugin = json.loads(step.test), _Plugin(self)
        os.chdir(self.home)
        self.guard.restore()
        # Without a file of the lesson's own, pytest would look for one in the folders above.
        config = ["-c", next(filter(os.path.isfile, _CONFIGS), os.devnull)]
        with self.lending(order["files"]), self.timed(), contextlib.suppress(BaseException):
            pytest.main([*_OPTIONS, *config, *filter(None, [order["node"]])], [plugin])
        report = {
            "cases": plugin.cases,
            "not_collected": list(map(self.raised, plugin.not_collected)),
            "usage": self.usage(),
        }
        return Reply(list(map(self.for_the_runner, plugin.not_collected + plugin.errors)), report)
