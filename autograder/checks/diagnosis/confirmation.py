"""Confirms a diagnosis: corrects the suspected slip in a copy of the answer, and sees every case pass.

This runs the student's code, so it is for the notebook only, and not for the grader. It looks at
answers that have already failed, and changes nothing but the advice.
"""

import ast
import contextlib
import time
import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from types import ModuleType
from typing import Any

from autograder.assignment import Verdict
from autograder.checks import code_scan
from autograder.checks.diagnosis import advice
from autograder.checks.diagnosis.corrections import WRONG_RESULTS, Correction
from autograder.checks.diagnosis.edits import Edit, Source, name_of, variables_in
from autograder.checks.exercises import Case, Exercise
from autograder.checks.judge import judge, mismatch_of
from autograder.checks.libraries import library_in
from autograder.checks.observe import Report, observe

CPU_SECONDS = 2.0
# The thread's time, so that a busy machine or a notebook's other threads cost no advice.
# Pyodide has one thread, and no thread_time.
_cpu_time = getattr(time, "thread_time", time.process_time)
_MOST_ROUNDS = 20_000
# "mylib" is the library that students build in lessons 17 and 18.
_HARMLESS = (
    "mytorch", "torch", "numpy", "einops", "math", "itertools", "functools", "_functools",
    "operator", "_operator", "collections", "copy", "mylib",
)  # fmt: skip
_REACH_OUT = {
    "open", "input", "exec", "eval", "globals", "__import__", "save", "savez", "savetxt", "tofile",
    "viz",
}  # fmt: skip


def with_diagnosis(
    exercise: Exercise, verdict: Verdict, namespace: dict[str, Any], sources: Sequence[str]
) -> Verdict:
    """The same verdict, with better advice if some can be confirmed."""
    is_wrong = verdict.failure in WRONG_RESULTS
    if not is_wrong or exercise.is_prediction or exercise.is_sealed or verdict.hidden:
        return verdict
    # Advice is only an extra, and what Python says of a corrected copy is not for the student.
    with (
        contextlib.suppress(Exception, _TooLong, KeyboardInterrupt),
        warnings.catch_warnings(action="ignore"),
    ):
        bench = _Bench(exercise, namespace, sources)
        # If the source that was found does not fail, it is not the answer's, and any edit would "work".
        if bench.is_safe and bench.fails(bench.source.text):
            for correction in advice.worth_trying(exercise, verdict):
                if (line := bench.corrected_line(correction)) is not None:
                    return advice.with_correction(exercise, verdict, correction, line)
            return advice.with_unused_argument(verdict, _unused_argument(exercise, bench.source))
    return verdict


class _TooLong(BaseException):
    """Not an Exception, so that it passes through the answer's handlers and the check's."""


class _Bench:
    """Runs versions of an answer, each among its own copies of what it takes from the notebook."""

    def __init__(
        self, exercise: Exercise, namespace: dict[str, Any], sources: Sequence[str]
    ) -> None:
        self._exercise, self._library = exercise, library_in(namespace)
        self._deadline, self._rounds = _cpu_time() + CPU_SECONDS, 0
        self._cases = exercise.cases("mending")  # another seed could give other advice
        definitions, self._taken = _needed_by(exercise.name, namespace, sources)
        self.source = Source("\n".join(reversed(definitions.values())))
        libraries = code_scan.scan(namespace[exercise.name], namespace)["libraries"]
        self.is_safe = (
            exercise.name in definitions
            and all(library.partition(".")[0] in _HARMLESS for library in libraries)
            and not any(map(_reaches_out, ast.walk(self.source.tree)))
            # A function that is not defined afresh would work on the notebook's own variables.
            and not any(getattr(v, "__globals__", None) is namespace for v in self._taken.values())
        )

    def corrected_line(self, correction: Correction) -> str | None:
        """The line in which this correction makes every case pass, if there is one."""
        for edits in _versions(self.source, correction):
            if _cpu_time() >= self._deadline:
                break
            with contextlib.suppress(Exception, _TooLong):
                text = self.source.edited(edits)
                if not self.fails(text) and (not correction.suggests or self._keeps_rules(text)):
                    return self.source.line_at(min(edits).start)[:200]
        return None

    def fails(self, text: str) -> bool:
        """Whether this version of the answer fails any case, rules aside."""
        for number, case in enumerate(self._cases):
            (call,) = self._observe(_with_ticks(text), [case])["calls"]
            if mismatch_of(self._exercise, case, call):
                self._cases.insert(0, self._cases.pop(number))  # it may well stop the next one too
                return True
        return False

    def _keeps_rules(self, text: str) -> bool:
        report = self._observe(ast.parse(text), self._cases)
        return judge(self._exercise, self._cases, report).passed

    def _observe(self, tree: ast.Module, cases: Sequence[Case]) -> Report:
        self._rounds = 0
        scope = {
            name: value if isinstance(value, ModuleType) or callable(value) else deepcopy(value)
            for name, value in self._taken.items()
        }
        scope |= {"__name__": "__main__", "_torch": self._library().torch, "_tick": self._tick}
        exec(compile(tree, "<corrected>", "exec", dont_inherit=True), scope)
        return observe(self._exercise.request(cases), scope, [], library=self._library)

    def _tick(self) -> None:
        self._rounds += 1
        if self._rounds > _MOST_ROUNDS or _cpu_time() >= self._deadline:
            raise _TooLong


def _reaches_out(node: ast.AST) -> bool:
    is_a_models_mode = isinstance(node, ast.Attribute) and node.attr == "eval"
    return name_of(node) in _REACH_OUT and not is_a_models_mode


def _needed_by(
    answer: str, namespace: dict[str, Any], sources: Sequence[str]
) -> tuple[dict[str, str], dict[str, Any]]:
    """By name, the source of the answer and of its helpers; and the other values that they use.

    Those are taken as they are now: to run the statements that made them could take long, or do harm.
    """
    definitions: dict[str, str] = {}
    values: dict[str, Any] = {}
    waiting = [answer]
    while waiting:
        name = waiting.pop()
        if name in definitions or name in values or name not in namespace:
            continue
        if text := code_scan.definition(name, sources):
            definitions[name] = text
            waiting += [each.id for each in variables_in(ast.parse(text))]
        else:
            values[name] = namespace[name]
    return definitions, values


def _with_ticks(text: str) -> ast.Module:
    """The code with a call of `_tick` in each loop and function, since an edit may make one endless."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, (ast.For, ast.While, ast.FunctionDef)):
            node.body.insert(0, ast.parse("_tick()").body[0])
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.parse("not _tick()", mode="eval").body)
    return tree


def _versions(source: Source, correction: Correction) -> Iterator[list[Edit]]:
    """The sets of edits to try: each alone, then those that are alike, and for a habit all at once."""
    proposed = dict.fromkeys(correction.edits(source))
    edits = [edit for edit in proposed if edit.text != source.text[edit.start : edit.end]]
    yield from ([edit] for edit in edits)
    alike: dict[str, list[Edit]] = {}
    for edit in edits:
        alike.setdefault(edit.text, []).append(edit)
    yield from (group for group in alike.values() if len(group) > 1)
    if correction.certain and len(edits) > 1:
        yield edits


def _unused_argument(exercise: Exercise, source: Source) -> str | None:
    for node in source.tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == exercise.name and not exercise.driver:
            read = {each.id for each in variables_in(node)}
            for argument, specified in zip(node.args.args, exercise.parameters, strict=False):
                if argument.arg not in read and code_scan.reads(exercise.spec, specified):
                    return argument.arg
    return None
