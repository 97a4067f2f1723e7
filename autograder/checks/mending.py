"""Confirms a diagnosis: mend the suspected slip in a copy of the answer, and see every case pass.

This runs the student's code, so it is for the notebook only, and not for the grader. It looks at
answers that have already failed, and changes nothing but the advice.
"""

from __future__ import annotations

import ast
import contextlib
import time
import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from types import ModuleType
from typing import Any

from autograder.assignment import Verdict
from autograder.checks import code_scan
from autograder.checks.advice import GUESSES
from autograder.checks.edits import Edit, Mend, Source, name_of
from autograder.checks.exercises import Case, Exercise
from autograder.checks.habits import HABITS, SLIPS
from autograder.checks.judge import fails, judge
from autograder.checks.libraries import library_in
from autograder.checks.near_misses import NEAR_MISSES
from autograder.checks.observe import Report, observe
from mytorch.language import Text

SECONDS = 2.0
_MOST_ROUNDS = 20_000
_HARMLESS = (
    "mytorch",
    "torch",
    "numpy",
    "einops",
    "math",
    "itertools",
    "functools",
    "_functools",
    "operator",
    "_operator",
    "collections",
)
_REACH_OUT = {
    "open",
    "input",
    "exec",
    "eval",
    "globals",
    "__import__",
    "save",
    "savez",
    "savetxt",
    "tofile",
    "viz",
}
_SEE_LINE = Text("{advice}\nSee the line: `{line}`", "{advice}\n살펴볼 줄: `{line}`")
_UNUSED = Text(
    "Your function never uses its argument `{name}`. Can the result be right without it?",
    "함수에서 한 번도 쓰지 않은 인자가 있습니다: `{name}`. 이 인자 없이도 맞는 결과가 나올까요?",
)


class _TooLong(BaseException):
    """Not an Exception, so that it passes through the answer's handlers and the check's."""


class _Bench:
    """Runs versions of an answer, each among its own copies of what it takes from the notebook."""

    def __init__(
        self, exercise: Exercise, namespace: dict[str, Any], sources: Sequence[str]
    ) -> None:
        self.exercise, self._deadline, self._rounds = exercise, time.monotonic() + SECONDS, 0
        self._library = library_in(namespace)
        self._taken: dict[str, Any] = {}
        definitions: dict[str, str] = {}
        waiting = [exercise.name]
        while waiting:
            name = waiting.pop()
            if name in definitions or name in self._taken or name not in namespace:
                continue
            if text := code_scan.definition(name, sources):
                definitions[name] = text
                waiting += [n.id for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Name)]
            else:
                self._taken[name] = namespace[name]
        self.source = Source("\n".join(reversed(definitions.values())))
        libraries = code_scan.scan(namespace[exercise.name], namespace)["libraries"]
        self.is_safe = (
            exercise.name in definitions
            and all(library.partition(".")[0] in _HARMLESS for library in libraries)
            and not _REACH_OUT & set(map(name_of, ast.walk(self.source.tree)))
            # A function that is not defined afresh would work on the notebook's own variables.
            and not any(getattr(v, "__globals__", None) is namespace for v in self._taken.values())
        )

    @property
    def has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def _tick(self) -> None:
        self._rounds += 1
        if self._rounds > _MOST_ROUNDS or not self.has_time:
            raise _TooLong

    def observe(self, text: str, cases: Sequence[Case], guarded: bool = True) -> Report:
        tree, self._rounds = ast.parse(text), 0
        for node in ast.walk(tree) if guarded else ():  # a change may make a loop endless
            if isinstance(node, (ast.For, ast.While, ast.FunctionDef)):
                node.body.insert(0, ast.parse("_tick()").body[0])
            elif isinstance(node, ast.comprehension):
                node.ifs.insert(0, ast.parse("not _tick()", mode="eval").body)
        scope = {
            name: value if isinstance(value, ModuleType) or callable(value) else deepcopy(value)
            for name, value in self._taken.items()
        }
        scope |= {"__name__": "__main__", "_torch": self._library().torch, "_tick": self._tick}
        exec(compile(tree, "<mended>", "exec", dont_inherit=True), scope)
        return observe(self.exercise.request(cases), scope, [], library=self._library)

    def fails(self, text: str, case: Case) -> bool:
        return fails(self.exercise, case, self.observe(text, [case])["calls"][0])

    def is_mended(self, text: str, cases: list[Case], within_rules: bool) -> bool:
        with contextlib.suppress(Exception, _TooLong):
            for case in cases:
                if self.fails(text, case):
                    cases.insert(0, cases.pop(cases.index(case)))  # it may well stop the next too
                    return False
            return (
                not within_rules
                or judge(self.exercise, cases, self.observe(text, cases, guarded=False)).passed
            )
        return False


def _versions(source: Source, mend: Mend) -> Iterator[list[Edit]]:
    edits = [e for e in dict.fromkeys(mend.edits(source)) if e.text != source.text[e.start : e.end]]
    yield from ([edit] for edit in edits)
    # A habit tends to show more than once: in the same way, or in every place that it could.
    alike = [
        [edit for edit in edits if edit.text == text]
        for text in dict.fromkeys(e.text for e in edits)
    ]
    yield from (group for group in [*alike, *([edits] if mend in HABITS else [])] if len(group) > 1)


def _confirmed(
    bench: _Bench, mends: Sequence[Mend], cases: list[Case], failure: str | None
) -> tuple[str, Text] | None:
    for mend in mends:
        for edits in _versions(bench.source, mend) if failure in mend.failures else ():
            if not bench.has_time:
                return None
            if bench.is_mended(bench.source.edited(edits), cases, mend.suggests):
                line = bench.source.line_at(min(edits).start)[:200]
                return mend.name, _SEE_LINE.fill(advice=mend.message, line=line)
    return None


def _unused_argument(exercise: Exercise, source: Source) -> str | None:
    for node in source.tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == exercise.name and not exercise.driver:
            read = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}
            for argument, specified in zip(node.args.args, exercise.parameters, strict=False):
                if argument.arg not in read and code_scan.reads(exercise.spec, specified):
                    return argument.arg
    return None


def _advise(exercise: Exercise, verdict: Verdict, bench: _Bench) -> Verdict:
    cases = exercise.cases("mending")
    # If the source that was found does not fail, it is not the answer's, and any edit would "work".
    failing = next((case for case in cases if bench.fails(bench.source.text, case)), None)
    if failing is None:
        return verdict
    cases.insert(0, cases.pop(cases.index(failing)))
    if found := _confirmed(bench, HABITS, cases, verdict.failure):
        return replace(verdict, mistake=found[0], advice=found[1])
    own = next((slip for slip in exercise.slips if slip.name == verdict.mistake), None)
    if (own and own.gives) or verdict.mistake in {slip.name for slip in SLIPS}:  # already certain
        return verdict
    if found := _confirmed(bench, NEAR_MISSES, cases, verdict.failure):
        name, advice = found
        if verdict.advice and verdict.mistake not in (name, *GUESSES):
            advice = Text("{a}\n{b}", "{a}\n{b}").fill(a=verdict.advice, b=advice)
        return replace(verdict, mistake=own.name if own else name, advice=advice)
    is_unexplained = not verdict.advice and verdict.failure in ("value", "shape")
    if is_unexplained and (unused := _unused_argument(exercise, bench.source)):
        return replace(verdict, mistake="argument unused", advice=_UNUSED.fill(name=unused))
    return verdict


def with_diagnosis(
    exercise: Exercise, verdict: Verdict, namespace: dict[str, Any], sources: Sequence[str]
) -> Verdict:
    """The same verdict, with better advice if some can be confirmed."""
    is_wrong = verdict.failure in ("value", "shape", "dtype", "type", "error")
    if is_wrong and not (exercise.is_prediction or exercise.is_sealed or verdict.hidden):
        # Advice is only an extra, and what Python says of a mended copy is not for the student.
        with (
            contextlib.suppress(Exception, _TooLong, KeyboardInterrupt),
            warnings.catch_warnings(action="ignore"),
        ):
            bench = _Bench(exercise, namespace, sources)
            if bench.is_safe:
                return _advise(exercise, verdict, bench)
    return verdict
