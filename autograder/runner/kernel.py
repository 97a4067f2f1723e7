"""A real IPython, so that a student's code means here what it meant in their notebook."""

import ast
import functools
import json
import linecache
import os
import random
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from autograder.intake.programs import CheckStep, CodeStep, SetUpStep, Step
from autograder.runner.results import Reply


def doing_nothing(function: Callable[..., Any]) -> Callable[..., None]:
    """A function that does nothing, under the given one's name, which a checker's rules may look at."""
    return functools.wraps(function)(lambda *args, **kwargs: None)


def _quiet_shell() -> Any:
    """An IPython that keeps no file, draws nothing, and has no terminal to run commands in."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = InteractiveShell.instance(config=config)
    shell.display_formatter.format = lambda *args, **kwargs: ({}, {})
    shell.system, shell.getoutput = doing_nothing(shell.system), lambda *args, **kwargs: SList()
    shell.showtraceback = doing_nothing(shell.showtraceback)
    timeit = shell.find_line_magic("timeit")

    def once(line: str, cell: str | None = None) -> Any:
        line = re.sub(r"^(\s*-[nr] *\d+)+", "", line)
        return timeit(f"-n1 -r1 {line}", cell, local_ns=shell.user_ns)

    shell.register_magic_function(once, "line_cell", "timeit")
    shell.register_magic_function(lambda line: None, "line", "matplotlib")
    return shell


class Observer(Protocol):
    """A `Checker`'s half in the student's process. It is made from a plan's library, requests and options."""

    readable: Sequence[Path]
    """Folders that answers may read, beside Python's own."""
    secrets: Sequence[Path]
    """What they must not read, even there."""
    often_imported: Sequence[str]
    """Modules to load once in the server, and not in each child."""
    warm_up: list[str]
    """Statements that define a made-up answer to each exercise."""

    def set_up(self, shell: Any) -> None:
        """Does in IPython what the notebook's set-up cell would."""

    def reset(self) -> None:
        """Gets ready for a hand-in, as by seeding random numbers."""

    def rewrite(self, source: str, tree: ast.AST) -> None:
        """May change a statement's tree before it runs."""

    def running(self, step: CodeStep) -> AbstractContextManager[object]:
        """Is entered round each statement."""
        return nullcontext()

    def show(self, result: object) -> None:
        """Hears of a cell's result."""
        return None

    def prepare(self, order: Any) -> None:
        """Carries out a `SetUpStep`."""
        return None

    def observe(self, step: CheckStep, namespace: dict[str, Any], sources: Sequence[str]) -> Reply:
        """Tries an answer. `sources` are the statements that have run, in order."""

    def describe(self, error: BaseException, namespace: dict[str, Any]) -> Reply:
        """Reports the error that a statement ended in."""


class Kernel:
    """Runs one hand-in's statements, and lets an `Observer` look at its answers."""

    def __init__(self, observer: Observer) -> None:
        self.observer = observer
        warnings.simplefilter("ignore")
        self._shell = _quiet_shell()
        self._shell.builtin_trap.activate()
        observer.set_up(self._shell)
        self._namespace: dict[str, Any] = self._shell.user_ns
        self._fresh = dict(self._namespace)
        self.restart()

    def restart(self) -> None:
        """Forgets all that has run, so that the same hand-in always gets the same score."""
        self._namespace.clear()
        self._namespace.update(self._fresh)
        self._ran: list[str] = []
        self._count = 0
        np.random.seed(0)
        self.observer.reset()

    def carry_out(self, step: Step) -> Reply:
        if isinstance(step, SetUpStep):
            self.observer.prepare(json.loads(step.order))
            return Reply()
        if isinstance(step, CheckStep):
            return self.observer.observe(step, self._namespace, self._ran)
        return self.run(step)

    def run(self, step: CodeStep) -> Reply:
        """Runs a statement as a part of its cell, with the history and results that IPython keeps."""
        shell, source = self._shell, step.source
        if not self._count:
            random.seed(0)  # a fork seeds it afresh
            sys.path_importer_cache.pop(os.getcwd(), None)  # the notebook may write a module there
        self._count += 1
        filename = f"<statement {self._count}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        try:
            if step.typed:
                typed = self._namespace["_ih"]
                typed += [""] * (step.cell - len(typed))
                shell.history_manager.store_inputs(step.cell, step.typed)
            # IPython's compiler remembers each import from __future__.
            mode = "eval" if step.is_shown else "exec"
            tree = shell.compile.ast_parse(source, filename, mode)
            self.observer.rewrite(source, tree)
            with self.observer.running(step):
                result = eval(shell.compile(tree, filename, mode), self._namespace)
            if result is not None:
                self.observer.show(result)
                shell.execution_count += step.cell - shell.displayhook.prompt_count
                shell.displayhook.update_user_ns(result)
        except BaseException as error:
            return self.observer.describe(error, self._namespace)
        self._ran.append(source)
        return Reply()
