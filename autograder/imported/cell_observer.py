"""Runs nbgrader's test cells in the student's process, and keeps the output of cells that a person marks."""

import ast
import base64
import contextlib
import io
import json
import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.imported.observer import TEST_FILE, ImportedObserver
from autograder.intake.programs import CheckStep, CodeStep
from autograder.runner.results import Reply

_MOST_PRINTED, _MOST_PICTURES, _LARGEST_PICTURE = 10_000, 6, 2**20


class _Stream(io.StringIO):
    """Keeps the start of what is printed."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        super().write(text[: max(_MOST_PRINTED - self.tell(), 0)])
        return len(text)


class _Complaints(_Stream):
    """Keeps what a test itself writes to stderr, which for nbgrader is a way to fail."""

    def __init__(self, observer: ImportedObserver) -> None:
        super().__init__()
        self._observer = observer

    def write(self, text: str) -> int:
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe())]
        is_the_tests = TEST_FILE in files and not any(map(self._observer.is_students, files))
        return super().write(text) if is_the_tests else len(text)


class CellObserver(ImportedObserver):
    _cell = -1
    _printed: _Stream | None = None
    """The output of the cells that are being watched."""

    def set_up(self, shell: Any) -> None:
        super().set_up(shell)
        self._shell, self._pictures = shell, list[str]()
        self._shown_errors: list[BaseException] = []
        self._fresh = dict(shell.user_ns)
        shell.display_formatter.format = self._format
        shell.showtraceback = self._note_error
        shell.enable_matplotlib = lambda gui=None: (None, "inline")
        if plots := sys.modules.get("autograder.imported.plots"):
            plots.listeners.append(self._show_figures)

    def _format(self, value: object, **_options: object) -> tuple[dict[str, str], dict[str, str]]:
        self.show(value)
        return {}, {}

    def _note_error(self, *_args: object, **_options: object) -> None:
        """Hears of an error that a magic, such as %%time, shows and does not raise."""
        self._shown_errors += filter(None, [sys.exc_info()[1]])

    def prepare(self, order: Any) -> None:
        super().prepare(order)
        self._show_figures()
        if order.get("restart"):  # as a new kernel would, in the same folder
            self._shell.user_ns.clear()
            self._shell.user_ns.update(self._fresh)
            self.guard.restore()
            self.guard.given.clear()
            self.forget_modules()
            os.chdir(self.home)
        elif order.get("watch"):
            self._printed, self._pictures = _Stream(), []

    def _add_picture(self, png: bytes) -> None:
        if len(self._pictures) < _MOST_PICTURES and len(png) <= _LARGEST_PICTURE:
            self._pictures.append(base64.b64encode(png).decode())
        else:
            print("[…]", file=self._printed)

    def show(self, result: object) -> None:
        if self._printed is None:
            return
        with contextlib.suppress(Exception):
            if hasattr(result, "savefig"):
                result.savefig(png := io.BytesIO(), format="png", dpi=80, bbox_inches="tight")
                self._add_picture(png.getvalue())
            elif hasattr(result, "_repr_png_") and isinstance(data := result._repr_png_(), bytes):
                self._add_picture(data)
            else:
                print(repr(result), file=self._printed)

    def _show_figures(self) -> None:
        """Shows and closes the figures, as a notebook does at the end of each cell."""
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and (numbers := pyplot.get_fignums()):
            for number in numbers:
                self.show(pyplot.figure(number))
            pyplot.close("all")

    @contextlib.contextmanager
    def _as_the_instructors(self) -> Iterator[None]:
        namespace = self._shell.user_ns
        self.guard.restore()
        before = dict(namespace)
        try:
            yield
        finally:
            self.guard.given |= {
                k: v for k, v in namespace.items() if k not in before or before[k] is not v
            }
            self.guard.trust()

    @contextlib.contextmanager
    def running(self, step: CodeStep) -> Iterator[None]:
        if step.cell != self._cell:
            self._cell = step.cell
            self._show_figures()
        with contextlib.ExitStack() as stack:
            stack.enter_context(self.timed())
            if step.is_ours:
                stack.enter_context(self._as_the_instructors())
            if self._printed is not None:
                stack.enter_context(contextlib.redirect_stdout(self._printed))
            yield

    def describe(self, error: BaseException, namespace: dict[str, Any]) -> Reply:
        if self._printed is not None:
            print(f"{type(error).__name__}: {self.raised(error)['message']}", file=self._printed)
        return super().describe(error, namespace)

    def _run(self, code: str, granted: Sequence[str], namespace: dict[str, Any]) -> object:
        """Runs a test cell, and returns the value that it would show."""
        linecache.cache[TEST_FILE] = (len(code), None, code.splitlines(True), TEST_FILE)
        tree = ast.parse(code, TEST_FILE)
        self.guard.unshadow(tree, granted, namespace)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, ast.Expr):
            exec(compile(tree, TEST_FILE, "exec"), namespace)
            return None
        exec(compile(ast.Module(tree.body[:-1], []), TEST_FILE, "exec"), namespace)
        value = eval(compile(ast.Expression(last.value), TEST_FILE, "eval"), namespace)
        rest = code.split("\n")[(last.end_lineno or 0) - 1].encode()[last.end_col_offset :]
        return None if re.match(rb"\s*;", rest) else value

    def _test(self, order: dict[str, Any], namespace: dict[str, Any]) -> Reply:
        printed, complaints, report = _Stream(), _Complaints(self), dict[str, Any]()
        self._shown_errors.clear()
        self._shell.showtraceback = self._note_error
        try:
            with (
                self.lending(order["files"]),
                self._as_the_instructors(),
                self.timed(),
                self.interruptible(),
                contextlib.redirect_stdout(printed),
                contextlib.redirect_stderr(complaints),
            ):
                value = self._run(order["code"], order["granted"], namespace)
                report["is_numpy"] = isinstance(value, np.number)
                if value is not None:
                    report["value"] = (str(value) if report["is_numpy"] else repr(value))[:100]
        except BaseException as error:
            self._shown_errors.append(error)
        report |= {
            "printed": printed.getvalue(),
            "stderr": complaints.getvalue(),
            "is_late": self.is_late,
        }
        report |= {"is_blank": order["is_blank"], "usage": self.usage()}
        if errors := self._shown_errors[:1]:
            report["raised"] = self.raised(errors[0])
        return Reply(list(map(self.for_the_runner, errors)), report)

    def observe(self, step: CheckStep, namespace: dict[str, Any], sources: Sequence[str]) -> Reply:
        if not step.test:
            return Reply()
        order = json.loads(step.test)
        with self.timed():
            self._show_figures()
        if not order.get("output"):
            reply = self._test(order, namespace)
            self._show_figures()
            return reply
        printed, self._printed = self._printed or _Stream(), None
        return Reply(
            (), {"output": printed.getvalue(), "pictures": self._pictures, "usage": self.usage()}
        )
