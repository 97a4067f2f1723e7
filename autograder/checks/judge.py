"""Reaches a verdict from a report of what an answer did. It never runs the student's code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from autograder.assignment import Failure, Verdict
from autograder.base.notebooks import CODE_STUB
from autograder.checks import code_scan, credit, wire
from autograder.checks.advice import recognise
from autograder.checks.compare import Difference, difference, type_name
from autograder.checks.exercises import NOT_RUN, Attempt, Case, Exercise, not_attempted
from autograder.checks.lineage import TIES_REVERSED
from autograder.checks.observe import Call, Raised, Report
from autograder.checks.predictions import judge_prediction
from autograder.checks.rules import borrows_model_answer
from mytorch.language import Text
from mytorch.tracing import tensors_in


class _Fault(NamedTuple):
    kind: Failure
    summary: Text
    outputs: dict[str, Any]
    raised: Raised | None = None
    about: Literal["result", "input kept", "input changed"] = "result"


_TIES = Text(
    "Without `stable=True`, PyTorch may sort equal values in any order, so the check tries the reverse one. "
    "If the order of ties matters, add `stable=True`.",
    "`stable=True`가 없으면 PyTorch는 같은 값의 순서를 보장하지 않으므로, 검사에서는 그 순서를 뒤집어 봅니다. "
    "같은 값의 순서가 중요하다면 `stable=True`를 붙이세요.",
)


_EXAMPLES_ONLY = Text(
    "Passed the task's examples. Grading also uses other inputs, and the task's rules.",
    "문제의 예제를 통과했습니다. 채점할 때는 다른 입력과 문제의 규칙도 검사합니다.",
)
_FORM_ONLY = Text(
    "The answer has the right form. Whether it is right is not checked in an exam.",
    "답의 형식이 맞습니다. 시험에서는 정답인지 알려 주지 않습니다.",
)


def judge(exercise: Exercise, cases: Sequence[Case], observation: Report) -> Verdict:
    verdict = _judge(exercise, cases, observation)
    if not exercise.is_sealed:
        return verdict
    if verdict.passed:
        verdict = replace(verdict, summary=_EXAMPLES_ONLY if cases else _FORM_ONLY)
    return replace(verdict, is_sealed=True)


def _judge(exercise: Exercise, cases: Sequence[Case], observation: Report) -> Verdict:
    name = exercise.name
    if observation.get("missing"):
        advice = Text(
            "Nothing is named `{name}` yet. Does the answer's cell still have that name, and did you run it?",
            "아직 정의되지 않은 이름입니다: `{name}`. "
            "답을 쓴 셀에 이 이름이 그대로 있는지, 그 셀을 실행했는지 확인하세요.",
        )
        return Verdict(name, "blank", NOT_RUN, advice.fill(name=name))
    if exercise.is_prediction:
        return judge_prediction(exercise, observation)
    if "calls" not in observation:
        summary = Text(
            "`{name}` should be a function, but its type is now: {kind}",
            "함수여야 하는 이름에 다른 값이 들어 있습니다. `{name}`의 현재 타입: {kind}",
        )
        kind = type_name(wire.decode(observation["value"]))
        return Verdict(name, "type", summary.fill(name=name, kind=kind))
    if borrowed := borrows_model_answer(observation["scan"]):
        return Verdict(name, "rule", borrowed, mistake="model answer")
    verdict = _judge_calls(exercise, cases, observation)
    if not observation.get("takes_arguments", True):
        summary = Text("It must take these arguments: ({names})", "받아야 하는 인자: ({names})")
        verdict = Verdict(name, "type", summary.fill(names=", ".join(exercise.parameters)))
    if (exercise.is_sealed or not verdict.passed) and _is_untouched(exercise, observation):
        advice = Text(
            "Put your code in place of the line `raise NotImplementedError()`, and run the cell.",
            "`raise NotImplementedError()` 줄을 지우고 그 자리에 코드를 쓴 뒤 셀을 실행하세요.",
        )
        is_stub = not exercise.starter or exercise.starter.endswith(CODE_STUB.splitlines()[-1])
        return not_attempted(name, advice if is_stub else None)
    return verdict


def _judge_calls(exercise: Exercise, cases: Sequence[Case], observation: Report) -> Verdict:
    name, calls = exercise.name, observation["calls"]
    faults = [_fault(exercise, case, call) for case, call in zip(cases, calls, strict=True)]
    if any(faults):
        verdict = _explain(exercise, cases, faults, calls)
        failing = (call for call, fault in zip(calls, faults, strict=True) if fault)
        if all(
            TIES_REVERSED in call.get("trace", {"anywhere": []})["anywhere"] for call in failing
        ):
            verdict = replace(verdict, advice=_TIES, mistake="unstable sort")
        if not exercise.partial:
            return verdict
        if broken := _broken_rule(exercise, observation):
            none = Text(
                "No partial credit, since a rule is broken. {rule}",
                "규칙을 어겨 부분 점수가 없습니다. {rule}",
            )
            return replace(verdict, credit=none.fill(rule=broken))
        return credit.credited(verdict, exercise, _right_units(exercise, cases, calls))
    if broken := _broken_rule(exercise, observation):
        praise = Text("The results are right, but not the way.", "결과는 맞지만 규칙을 어겼습니다.")
        return Verdict(name, "rule", praise, broken)
    return Verdict(name, tried=len(cases))


def _broken_rule(exercise: Exercise, observation: Report) -> Text | None:
    returned = (call for call in observation["calls"] if "raised" not in call)
    found = (
        rule(observation["scan"], call["trace"]) for call in returned for rule in exercise.rules
    )
    return next(filter(None, found), None)


def _right_units(exercise: Exercise, cases: Sequence[Case], calls: list[Call]) -> dict[Any, bool]:
    """A part or a group must be right in every case. A fault of no one part costs them all."""
    is_right = dict.fromkeys(credit.units(exercise, cases), True)
    for case, call in zip(cases, calls, strict=True):
        if not _fault(exercise, case, call):
            continue
        wrong = credit.units_of(exercise, case) or list(is_right)
        if not callable(exercise.partial) and "result" in call and "result" in case.expected:
            results = (wire.decode(each["result"]) for each in (case.expected, call))
            parts = credit.right_parts(next(results), next(results), exercise.tolerance)
            is_comparable = len(call.get("memory", ())) == len(case.expected.get("memory", ()))
            other = _input_fault(exercise, case, call) or (
                _memory_fault(exercise, case.expected, call)
                if is_comparable
                else exercise.memory or exercise.strides
            )
            if not other and not all(parts.values()):
                wrong = [name for name in parts if not parts[name]]
        is_right |= dict.fromkeys(wrong, False)
    return is_right


def _is_untouched(exercise: Exercise, observation: Report) -> bool:
    starter = exercise.starter
    if starter and observation["fingerprint"] == code_scan.fingerprint(exercise.name, [starter]):
        return True
    errors = [call.get("raised") for call in observation["calls"]]
    return bool(errors) and all(
        e and e["own"] and e["types"][0] == "NotImplementedError" for e in errors
    )


def error_text(raised: Raised) -> str:
    return f"{raised['types'][0]}: {raised['message']}".removesuffix(": ")


def error_summary(raised: Raised, with_fix: bool = True) -> Text:
    """For an exception in the student's code: what it was, and their own line that led to it."""
    summary = Text("Your code raised {error}", "실행 중에 오류가 났습니다. {error}")
    if raised["line"]:
        summary = Text(summary.en + "\nin the line: {line}", summary.ko + "\n오류가 난 줄: {line}")
    words = raised.get("words", [raised["message"]] * 4)[slice(2) if with_fix else slice(2, 4)]
    error = Text(*(f"{raised['types'][0]}: {each}"[:700].removesuffix(": ") for each in words))
    return summary.fill(error=error, line=raised["line"])


def _fault(exercise: Exercise, case: Case, call: Call) -> _Fault | None:
    expected, raised = case.expected, call.get("raised")
    if "raised" in expected:
        wanted = expected["raised"]["types"][0]
        if raised and wanted in raised["types"]:
            return None
        summary = Text(
            "For this input it should raise {kind}.", "이 입력에서 내야 하는 예외: {kind}"
        )
        got = wire.Opaque(error_text(raised)) if raised else wire.decode(call["result"])
        return _Fault("error" if raised else "value", summary.fill(kind=wanted), {"got": got})
    if raised:
        kind: Failure = "memory" if "MemoryError" in raised["types"] else "error"
        outputs = {"expected": wire.decode(expected["result"])}
        return _Fault(kind, error_summary(raised), outputs, raised)
    if repr(call["result"]) != repr(expected["result"]):  # unlike ==, repr tells 1 from True
        outputs = {"expected": wire.decode(expected["result"]), "got": wire.decode(call["result"])}
        if found := difference(outputs["expected"], outputs["got"], exercise.tolerance):
            return _Fault(found.kind, _describe(found), outputs)
    return _input_fault(exercise, case, call) or _memory_fault(exercise, expected, call)


def fails(exercise: Exercise, case: Case, call: Call) -> bool:
    """Whether one call went wrong, rules aside."""
    return _fault(exercise, case, call) is not None


def _describe(found: Difference) -> Text:
    if found.kind == "value":
        return Text("The values are not right.", "값이 다릅니다.")
    sides: list[object]
    if found.kind == "type":
        what, sides = Text("type", "타입"), [type_name(found.expected), type_name(found.got)]
    elif found.kind == "dtype":
        what, sides = Text("dtype", "자료형"), [found.expected.dtype, found.got.dtype]
    else:
        what = Text("shape", "shape")
        sides = [tuple(s.shape) if hasattr(s, "shape") else s for s in found[1:]]
    return Text(
        "Expected {what} {expected}, but got {got}.",
        "기대한 {what}: {expected}, 실제 {what}: {got}",
    ).fill(what=what, expected=sides[0], got=sides[1])


def _input_fault(exercise: Exercise, case: Case, call: Call) -> _Fault | None:
    if call.get("changed") == case.expected.get("changed"):
        return None
    wanted = wire.decode(case.expected.get("changed", case.args))
    found = difference(wanted, wire.decode(call.get("changed", case.args)), exercise.tolerance)
    outputs = {"expected": found.expected, "got": found.got} if found else {}
    if "changed" not in case.expected:
        summary = Text(
            "The function changed its input, which must stay as it was.",
            "함수가 입력을 바꿨습니다. 입력은 그대로 두어야 합니다.",
        )
        return _Fault("mutated", summary, outputs, about="input kept")
    summary = Text(
        "The function should change its input in place. Afterwards the input is not as expected.",
        "입력을 제자리에서 바꿔야 하는 문제입니다. 호출한 뒤의 입력이 기대와 다릅니다.",
    )
    return _Fault("value", summary, outputs, about="input changed") if found else None


_MEMORY_FAULTS = {
    "view": Text(
        "The values are right, but this is a copy, and a view was asked for.",
        "값은 맞지만 복사본입니다. 입력과 메모리를 공유하는 뷰를 반환해야 합니다.",
    ),
    "copy": Text(
        "The values are right, but the result shares memory with the input, and a copy was asked for.",
        "값은 맞지만 결과가 입력과 메모리를 공유합니다. 복사본을 반환해야 합니다.",
    ),
}


def _memory_fault(exercise: Exercise, expected: Call, call: Call) -> _Fault | None:
    if exercise.memory:
        for specified, got in zip(expected.get("memory", []), call.get("memory", []), strict=True):
            wanted = specified if exercise.memory == "as specified" else exercise.memory
            if (wanted == "copy") != (got == "copy"):
                return _Fault(
                    "aliasing", _MEMORY_FAULTS["copy" if wanted == "copy" else "view"], {}
                )
    if exercise.strides:
        results = tensors_in(wire.decode(expected["result"]))
        for result, *pair in zip(results, expected["strides"], call["strides"], strict=True):
            # Nobody steps along a dimension of size 1, so any stride will do there.
            if result.numel() and any(
                n > 1 and a != b for n, a, b in zip(result.shape, *pair, strict=True)
            ):
                summary = Text(
                    "The values are right, but the strides are {got}, not {expected}.",
                    "값은 맞지만 스트라이드가 다릅니다. 기대한 값: {expected}, 실제 값: {got}",
                )
                return _Fault(
                    "aliasing", summary.fill(expected=tuple(pair[0]), got=tuple(pair[1])), {}
                )
    return None


def _attempt(args: tuple[Any, ...], fault: _Fault) -> Attempt:
    expected, got = fault.outputs.get("expected"), fault.outputs.get("got")
    attempt = Attempt(args, expected, got, fault.kind, about=fault.about)
    if not (raised := fault.raised):
        return attempt
    kind, fields = (
        raised.get("kind", raised["types"][0]),
        wire.decode(raised.get("fields", ["dict"])),
    )
    return attempt._replace(error=error_text(raised), kind=kind, fields=fields)


def _explain(
    exercise: Exercise, cases: Sequence[Case], faults: list[_Fault | None], calls: list[Call]
) -> Verdict:
    """Report the task's example if it fails too, or else the smallest failing input, visible if any is."""
    args = [wire.decode(case.args) for case in cases]
    failing = [(number, fault) for number, fault in enumerate(faults) if fault]
    failing.sort(key=lambda pair: (cases[pair[0]].hidden, _size(args[pair[0]])))
    number, fault = failing[0]
    attempts = [
        _attempt(args[n], each) for n, each in failing if cases[n].hidden == cases[number].hidden
    ]
    shown = [n for n, case in enumerate(cases) if cases[number].hidden or not case.hidden]
    slip = recognise(
        exercise,
        attempts[0],
        passing=[args[n] for n in shown if not faults[n]],
        failing=[args[n] for n in shown if faults[n]],
        others=attempts[1:],
    )
    verdict = Verdict(
        exercise.name,
        fault.kind,
        fault.summary,
        *((slip.advice, slip.name) if slip else (None, None)),
    )
    if cases[number].hidden:
        summary = Text(
            "It passes the visible cases, but fails on fresh inputs of the same kinds.",
            "공개된 입력은 통과하지만, 같은 종류의 새로운 입력에서는 틀립니다.",
        )
        return replace(verdict, summary=summary, hidden=True)
    examples = (
        n for n in range(len(exercise.examples)) if (f := faults[n]) and f.kind == fault.kind
    )
    fault = faults[number := next(examples, number)] or fault
    return replace(
        verdict,
        # An error's usual fix may be one that this task forbids.
        summary=error_summary(fault.raised, not slip) if fault.raised else fault.summary,
        inputs=dict(zip(exercise.parameters, args[number], strict=False)),
        outputs=fault.outputs,
        is_example=number
        < (len(exercise.examples) if exercise.is_sealed else min(len(exercise.examples), 1)),
        about=fault.about,
        printed=str(calls[number].get("printed", ""))[:1000],
    )


def _size(value: Any) -> float:
    if hasattr(value, "shape"):
        return float(value.numel() if hasattr(value, "numel") else value.size) + len(value.shape)
    if isinstance(value, (tuple, list)):
        return 1 + sum(map(_size, value))
    return 1 + min(abs(value), 100) / 100 if isinstance(value, int) else 1
