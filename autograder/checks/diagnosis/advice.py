"""Decides whose advice a failed answer gets. In order of precedence:

1. a certain correction that has been confirmed;
2. an unstable sort, if every failing call had ties, or an exception that is returned or of the wrong
   type, which a lesson's slip would take for a missing test;
3. the exercise's own slips, those that its lesson shares, and then the general ones;
4. a guess from which cases fail;
5. an argument that is never used.

A confirmed near miss comes before 5, and meets 2 to 4 as their `Certainty` says. Corrections and 5
need the answer's source, so only a notebook has them. `recognise` gives the rest, to the grader too.
"""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain
from typing import Any

from autograder.assignment import Verdict
from autograder.checks.compare import difference
from autograder.checks.diagnosis.corrections import CORRECTIONS, Correction
from autograder.checks.diagnosis.slips import (
    ERROR_RETURNED,
    EXAMPLE_SIZE,
    GENERAL_SLIPS,
    NEEDS_CONTIGUOUS,
    OTHER_EXCEPTION,
    UNSTABLE_SORT,
    Certainty,
)
from autograder.checks.exercises import Exercise, FailedCall, Slip
from mytorch.language import Text
from mytorch.tracing import tensors_in

Args = tuple[Any, ...]

_CERTAINTIES = {
    slip.name: slip.certainty
    for slip in (*GENERAL_SLIPS, ERROR_RETURNED, OTHER_EXCEPTION, EXAMPLE_SIZE, NEEDS_CONTIGUOUS)
}
_SIZE_FIELDS = {"shape", "shapes", "size", "sizes", "wanted", "result"}
_LEAST_SHARE, _ENOUGH_OTHERS = 0.5, 3
_SEE_LINE = Text("{advice}\nSee the line: `{line}`", "{advice}\n살펴볼 줄: `{line}`")
_UNUSED = Text(
    "Your function never uses its argument `{name}`. Can the result be right without it?",
    "함수에서 한 번도 쓰지 않은 인자가 있습니다: `{name}`. 이 인자 없이도 맞는 결과가 나올까요?",
)


def recognise(
    exercise: Exercise,
    failed: Sequence[FailedCall],
    passing: Sequence[Args] = (),
    always_had_ties: bool = False,
) -> Slip | None:
    """The slip that the failed calls show, if any. They come from the smallest input to the largest.

    `passing` are the inputs of the cases that went right.
    """
    if exercise.is_sealed:
        return None
    if always_had_ties:
        return UNSTABLE_SORT
    slips = exercise.slips
    if not exercise.is_prediction:
        if _always_raises_another(exercise, failed, passing):
            return OTHER_EXCEPTION
        slips = (ERROR_RETURNED, *slips, *exercise.shared_slips, *GENERAL_SLIPS)
    for slip in slips:
        if slip.only:
            if _share_failing(slip, failed, passing) >= _LEAST_SHARE:
                # Kinds of input overlap, and the one that fails most surely is the likeliest cause.
                return max(slips, key=lambda each: _share_failing(each, failed, passing))
        elif _explains(exercise, slip, failed, passing):
            return slip
    return _guess(exercise, failed, passing)


def advised(verdict: Verdict, slip: Slip | None) -> Verdict:
    """The verdict with this slip's name and advice."""
    return replace(verdict, mistake=slip.name, advice=slip.advice) if slip else verdict


def worth_trying(exercise: Exercise, verdict: Verdict) -> list[Correction]:
    """The corrections that would improve on the verdict's advice, the best first."""
    fitting = [each for each in CORRECTIONS if verdict.failure in each.failures]
    if _certainty(exercise, verdict) is Certainty.CERTAIN:
        return [each for each in fitting if each.certain]
    return fitting


def with_correction(
    exercise: Exercise, verdict: Verdict, correction: Correction, line: str
) -> Verdict:
    """The verdict with the advice of a correction that has been confirmed in this line."""
    advice = _SEE_LINE.fill(advice=correction.message, line=line)
    if correction.certain:
        return replace(verdict, mistake=correction.name, advice=advice)
    is_repeated = verdict.mistake == correction.name
    if _certainty(exercise, verdict) is Certainty.LIKELY and not is_repeated:
        advice = Text("{a}\n{b}", "{a}\n{b}").fill(a=verdict.advice, b=advice)
    mistake = _own_slip(exercise, verdict) or correction
    return replace(verdict, mistake=mistake.name, advice=advice)


def with_unused_argument(verdict: Verdict, argument: str | None) -> Verdict:
    """The verdict with a remark on this argument, if nothing else explains a wrong result."""
    if argument and not verdict.advice and verdict.failure in ("value", "shape"):
        return replace(verdict, mistake="argument unused", advice=_UNUSED.fill(name=argument))
    return verdict


def _own_slip(exercise: Exercise, verdict: Verdict) -> Slip | None:
    slips = (*exercise.slips, *exercise.shared_slips)
    return next((slip for slip in slips if slip.name == verdict.mistake), None)


def _certainty(exercise: Exercise, verdict: Verdict) -> Certainty | None:
    """How sure the verdict's advice is. A slip that foretold the very result is certain."""
    if verdict.mistake is None:
        return None
    own = _own_slip(exercise, verdict)
    if own and own.gives:
        return Certainty.CERTAIN
    return _CERTAINTIES.get(verdict.mistake, Certainty.LIKELY)


def _always_raises_another(
    exercise: Exercise, failed: Sequence[FailedCall], passing: Sequence[Args]
) -> bool:
    """Whether the answer raises wherever it should, never the right type, and has no other fault."""

    def should_raise(args: Args) -> bool:
        try:
            exercise.run(exercise.spec, deepcopy(args))
        except Exception:
            return True
        return False

    # Only an error where a result was expected has a `kind`.
    is_another = all(call.failure == "error" and not call.kind for call in failed)
    return is_another and bool(passing) and not any(map(should_raise, passing))


def _explains(
    exercise: Exercise, slip: Slip, failed: Sequence[FailedCall], passing: Sequence[Args]
) -> bool:
    """Whether the slip matches the first call, and enough of the others for that to be no accident."""
    first, *others = failed
    if not _matches(exercise, slip, first):
        return False
    if not slip.always and not slip.gives:
        return True
    matched, unmatched = [first], list[FailedCall]()
    for call in others:
        (matched if _matches(exercise, slip, call) else unmatched).append(call)
    if slip.always and len(unmatched) > len(others) / 2:
        return False
    if not slip.gives:
        return True
    if any(call.failure == first.failure for call in unmatched):
        return False
    spared = (args for args in passing if _would_fail(exercise, slip.gives, args))
    return not _needs_a_size_of_one(matched, chain((call.args for call in unmatched), spared))


def _share_failing(slip: Slip, failed: Sequence[FailedCall], passing: Sequence[Args]) -> float:
    """The share of a slip's kind of input that fails. It is 0 unless enough other inputs pass, and none fails."""
    with contextlib.suppress(Exception):  # the kind is not one of this exercise's
        if slip.only and all(slip.only(*call.args) for call in failed):
            spared = sum(bool(slip.only(*args)) for args in passing)
            if len(passing) - spared >= _ENOUGH_OTHERS:
                return len(failed) / (len(failed) + spared)
    return 0


def _needs_a_size_of_one(matched: Sequence[FailedCall], against: Iterable[Args]) -> bool:
    """Whether a size is 1 in every call that a slip matches, and larger in an input against it.

    With one row in the batch, or one column, different mistakes give the same result.
    """
    ones = set.intersection(
        *({place for place, size in _sizes(call.args).items() if size == 1} for call in matched)
    )
    return bool(ones) and any(_sizes(args).get(at, 1) > 1 for args in against for at in ones)


def _would_fail(exercise: Exercise, gives: Callable[..., Any], args: Args) -> bool:
    """Whether a slip foretells a wrong result for this input."""
    with contextlib.suppress(Exception):
        right, wrong = (exercise.run(each, deepcopy(args)) for each in (exercise.spec, gives))
        return bool(difference(right, wrong, exercise.tolerance))
    return False


def _matches(exercise: Exercise, slip: Slip, call: FailedCall) -> bool:
    # A recogniser is written for likely answers. An odd one that trips it is just not that slip.
    with contextlib.suppress(Exception):
        if slip.when is not None:
            return bool(slip.when(call))
        if slip.gives is not None and call.failure not in ("error", "mutated"):
            wrong = exercise.run(slip.gives, deepcopy(call.args))
            return bool(difference(call.expected, wrong)) and not difference(wrong, call.got)
    return False


def _guess(
    exercise: Exercise, failed: Sequence[FailedCall], passing: Sequence[Args]
) -> Slip | None:
    """A slip that would explain why just these inputs fail."""
    first, failing = failed[0], [each.args for each in failed]
    if not passing or first.failure not in ("shape", "error", "value"):
        return None
    if not any(all(t.is_contiguous() for t in tensors_in(args)) for args in failing):
        return NEEDS_CONTIGUOUS
    if exercise.examples and _is_about_sizes(first):
        example = _shapes(exercise.examples[0])
        fits = example in map(_shapes, passing) and example not in map(_shapes, failing)
        # Where there are numbers too, such as a window's size and step, they may be the cause.
        has_numbers = any(type(arg) is int for arg in first.args)
        if fits and (not has_numbers or _one_size_decides(passing, failing)):
            return EXAMPLE_SIZE
    return None


def _shapes(args: Args) -> list[tuple[int, ...]]:
    return [tuple(tensor.shape) for tensor in tensors_in(args)]


def _sizes(args: Args) -> dict[tuple[int, int], int]:
    """Each size, by the number of its tensor and of its dimension."""
    return {
        (argument, dim): size
        for argument, shape in enumerate(_shapes(args))
        for dim, size in enumerate(shape)
    }


def _one_size_decides(passing: Sequence[Args], failing: Sequence[Args]) -> bool:
    """Whether several inputs pass, and share a size or a number of dimensions that no failing one has."""

    def sizes(args: Args) -> set[tuple[int, object, int]]:
        return {
            (argument, dim, size)
            for argument, shape in enumerate(_shapes(args))
            for dim, size in [("ndim", len(shape)), *enumerate(shape)]
        }

    shared = set.intersection(*map(sizes, passing))
    return len(passing) > 1 and bool(shared.difference(*map(sizes, failing)))


def _is_about_sizes(call: FailedCall) -> bool:
    return (
        call.failure == "shape"
        or call.error.startswith("IndexError")
        or (call.kind == "ValueError" and "unpack" in call.error)
        or bool(call.fields.keys() & _SIZE_FIELDS)
    )
