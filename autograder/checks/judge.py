"""Reaches a verdict from a report of what an answer did. It never runs the student's code."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from autograder.assignment import Failure, Verdict
from autograder.base.notebooks import CODE_STUB
from autograder.base.text import as_code
from autograder.checks import code_scan, credit, wire
from autograder.checks.compare import Difference, difference, type_name
from autograder.checks.diagnosis.advice import advised, recognise
from autograder.checks.exercises import NOT_RUN, Case, Exercise, FailedCall, not_attempted
from autograder.checks.networks.scoring import judge_network
from autograder.checks.observe import Call, Raised, Report
from autograder.checks.predictions import judge_prediction
from autograder.checks.rules import borrows_model_answer
from autograder.checks.ties import TIES_REVERSED
from mytorch.language import Text
from mytorch.tracing import tensors_in


class Mismatch(NamedTuple):
    """How one call differs from the specification's. The fields are as in a `Verdict`."""

    failure: Failure
    summary: Text
    outputs: dict[str, Any]
    raised: Raised | None = None
    about: Literal["result", "input kept", "input changed"] = "result"


_EXAMPLES_ONLY = Text(
    "Passed the task's examples. Grading also uses other inputs, and the task's rules.",
    "문제의 예제를 통과했습니다. 채점할 때는 다른 입력과 문제의 규칙도 검사합니다.",
)
_FORM_ONLY = Text(
    "The answer has the right form. Whether it is right is not checked in an exam.",
    "답의 형식이 맞습니다. 시험에서는 정답인지 알려 주지 않습니다.",
)
_FORM_FOR_NOW = Text(
    "The answer has the right form. You learn whether it is right when it is graded.",
    "답의 형식이 맞습니다. 정답인지는 채점 결과가 나오면 알 수 있습니다.",
)
_BUT_FOR_A_RULE = Text(
    "The results are right. One of the task's rules is checked only in grading.",
    "결과가 맞습니다. 문제의 규칙 중 일부는 채점할 때만 검사합니다.",
)
_WRONG_WAY = Text("The results are right, but not the way.", "결과는 맞지만 규칙을 어겼습니다.")
_NO_CREDIT = Text(
    "No partial credit, since a rule is broken. {rule}", "규칙을 어겨 부분 점수가 없습니다. {rule}"
)
_ONLY_HIDDEN = Text(
    "It passes the visible cases, but fails on fresh inputs of the same kinds.",
    "공개된 입력은 통과하지만, 같은 종류의 새로운 입력에서는 틀립니다.",
)


def judge(exercise: Exercise, cases: Sequence[Case], report: Report) -> Verdict:
    """The verdict on an answer, from the report of what it did on these cases."""
    verdict = _judge(exercise, cases, report)
    if exercise.checked == "all":
        return verdict
    if verdict.passed and exercise.is_sealed:
        verdict = replace(verdict, summary=_EXAMPLES_ONLY if cases else _FORM_ONLY)
    elif verdict.passed:
        verdict = replace(verdict, summary=_BUT_FOR_A_RULE if cases else _FORM_FOR_NOW)
    return replace(verdict, is_sealed=True)


def _judge(exercise: Exercise, cases: Sequence[Case], report: Report) -> Verdict:
    name = exercise.name
    if report.get("missing"):
        advice = Text(
            "Nothing is named `{name}` yet. Does the answer's cell still have that name, and did you run it?",
            "아직 정의되지 않은 이름입니다: `{name}`. "
            "답을 쓴 셀에 이 이름이 그대로 있는지, 그 셀을 실행했는지 확인하세요.",
        )
        return Verdict(name, "blank", NOT_RUN, advice.fill(name=name))
    if exercise.is_network:
        return _judge_network(exercise, cases, report)
    if exercise.is_prediction:
        return judge_prediction(exercise, report)
    if "calls" not in report:
        summary = Text(
            "`{name}` should be a function, but its type is now: {kind}",
            "함수여야 하는 이름에 다른 값이 들어 있습니다. `{name}`의 현재 타입: {kind}",
        )
        kind = type_name(wire.decode(report["value"]))
        return Verdict(name, "type", summary.fill(name=name, kind=kind))
    if borrowed := borrows_model_answer(report["scan"]):
        return Verdict(name, "rule", borrowed, mistake="model answer")
    verdict = _judge_calls(exercise, cases, report)
    if not report.get("takes_arguments", True):
        summary = Text("It must take these arguments: ({names})", "받아야 하는 인자: ({names})")
        verdict = Verdict(name, "type", summary.fill(names=", ".join(exercise.parameters)))
    if (exercise.is_sealed or not verdict.passed) and _is_untouched(exercise, report):
        advice = Text(
            "Put your code in place of the line `raise NotImplementedError()`, and run the cell.",
            "`raise NotImplementedError()` 줄을 지우고 그 자리에 코드를 쓴 뒤 셀을 실행하세요.",
        )
        is_stub = not exercise.starter or exercise.starter.endswith(CODE_STUB.splitlines()[-1])
        return not_attempted(name, advice if is_stub else None)
    return verdict


def _judge_network(exercise: Exercise, cases: Sequence[Case], report: Report) -> Verdict:
    if "network" not in report:
        return not_attempted(exercise.name)
    seed, is_fresh = (cases[0].args, cases[0].hidden) if cases else ("", False)
    ladder = exercise.spec() or {}
    return judge_network(exercise.name, report["network"], exercise.task, ladder, seed, is_fresh)


def _judge_calls(exercise: Exercise, cases: Sequence[Case], report: Report) -> Verdict:
    calls = report["calls"]
    wrong = {
        number: mismatch
        for number, (case, call) in enumerate(zip(cases, calls, strict=True))
        if (mismatch := mismatch_of(exercise, case, call))
    }
    if not wrong:
        if broken := _broken_rule(exercise, report):
            return Verdict(exercise.name, "rule", _WRONG_WAY, broken)
        return Verdict(exercise.name, tried=len(cases))
    verdict = _explain(exercise, cases, calls, wrong)
    if not exercise.partial:
        return verdict
    if broken := _broken_rule(exercise, report):
        return replace(verdict, credit=_NO_CREDIT.fill(rule=broken))
    # A part or a group must be right in every case.
    is_right = dict.fromkeys(credit.units(exercise, cases), True)
    for number in wrong:
        lost = _units_lost(exercise, cases[number], calls[number]) or is_right
        is_right |= dict.fromkeys(lost, False)
    return credit.credited(verdict, exercise, is_right)


def _broken_rule(exercise: Exercise, report: Report) -> Text | None:
    for call in report["calls"]:
        if "objection" in call:
            return _words_of(call["objection"])
        for rule in exercise.rules:
            if "raised" not in call and (problem := rule(report["scan"], call["trace"])):
                return problem
    return None


def _units_lost(exercise: Exercise, case: Case, call: Call) -> list[Any]:
    """The parts or groups whose credit a failed call loses. An empty list means all of them."""
    expected, whole = case.expected, credit.units_of(exercise, case)
    if callable(exercise.partial) or "result" not in call or "result" not in expected:
        return whole
    # What is wrong with the inputs or the memory belongs to no one part.
    if _input_mismatch(exercise, case, call):
        return whole
    if len(call.get("memory", ())) != len(expected.get("memory", ())):
        if exercise.memory or exercise.strides:
            return whole
    elif _memory_mismatch(exercise, expected, call):
        return whole
    wanted, got = wire.decode(expected["result"]), wire.decode(call["result"])
    parts = credit.right_parts(wanted, got, exercise.tolerance)
    return [name for name, is_right in parts.items() if not is_right] or whole


def _is_untouched(exercise: Exercise, report: Report) -> bool:
    """Whether the answer is still the starter code, or the stub that raises NotImplementedError."""
    starter = exercise.starter
    if starter and report["fingerprint"] == code_scan.fingerprint(exercise.name, [starter]):
        return True
    errors = [call.get("raised") for call in report["calls"]]
    return bool(errors) and all(
        e and e["own"] and e["types"][0] == "NotImplementedError" for e in errors
    )


def _words_of(objection: Sequence[str]) -> Text:
    return Text(*(str(each)[:700] for each in objection))


def _error_text(raised: Raised) -> str:
    return f"{raised['types'][0]}: {raised['message']}".removesuffix(": ")


def error_summary(raised: Raised, with_fix: bool = True) -> Text:
    """Says which exception the student's code raised, and which of their own lines led to it."""
    if "objection" in raised:
        return _words_of(raised["objection"])
    summary = Text("Your code raised {error}", "실행 중에 오류가 났습니다. {error}")
    if raised["line"]:
        summary = Text(summary.en + "\nin the line: {line}", summary.ko + "\n오류가 난 줄: {line}")
    words = [raised["message"], raised["message"]]
    if "words" in raised:
        words = raised["words"] if with_fix else raised["words_without_fix"]
    error = Text(*(f"{raised['types'][0]}: {each}"[:700].removesuffix(": ") for each in words))
    return summary.fill(error=error, line=raised["line"])


def mismatch_of(exercise: Exercise, case: Case, call: Call) -> Mismatch | None:
    """What is wrong with one call, rules aside, or None if it is right."""
    expected, raised = case.expected, call.get("raised")
    if "raised" in expected:
        wanted = expected["raised"]["types"][0]
        if raised and wanted in raised["types"]:
            return None
        summary = Text(
            "For this input it should raise {kind}.", "이 입력에서 내야 하는 예외: {kind}"
        )
        got = wire.Opaque(_error_text(raised)) if raised else wire.decode(call["result"])
        return Mismatch("error" if raised else "value", summary.fill(kind=wanted), {"got": got})
    if raised:
        kind: Failure = "memory" if "MemoryError" in raised["types"] else "error"
        outputs = {"expected": wire.decode(expected["result"])}
        return Mismatch(kind, error_summary(raised), outputs, raised)
    if repr(call["result"]) != repr(expected["result"]):  # unlike ==, repr tells 1 from True
        outputs = {"expected": wire.decode(expected["result"]), "got": wire.decode(call["result"])}
        if found := difference(outputs["expected"], outputs["got"], exercise.tolerance):
            return Mismatch(found.kind, _describe(found), outputs)
    return _input_mismatch(exercise, case, call) or _memory_mismatch(exercise, expected, call)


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
        sides = [tuple(s.shape) if hasattr(s, "shape") else s for s in (found.expected, found.got)]
    return Text(
        "Expected {what} {expected}, but got {got}.",
        "기대한 {what}: {expected}, 실제 {what}: {got}",
    ).fill(what=what, expected=sides[0], got=sides[1])


def _input_mismatch(exercise: Exercise, case: Case, call: Call) -> Mismatch | None:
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
        return Mismatch("mutated", summary, outputs, about="input kept")
    summary = Text(
        "The function should change its input in place. Afterwards the input is not as expected.",
        "입력을 제자리에서 바꿔야 하는 문제입니다. 호출한 뒤의 입력이 기대와 다릅니다.",
    )
    return Mismatch("value", summary, outputs, about="input changed") if found else None


_NOT_A_VIEW = Text(
    "The values are right, but this is a copy, and a view was asked for.",
    "값은 맞지만 복사본입니다. 입력과 메모리를 공유하는 뷰를 반환해야 합니다.",
)
_NOT_A_COPY = Text(
    "The values are right, but the result shares memory with the input, and a copy was asked for.",
    "값은 맞지만 결과가 입력과 메모리를 공유합니다. 복사본을 반환해야 합니다.",
)
_OTHER_STRIDES = Text(
    "The values are right, but the strides are {got}, not {expected}.",
    "값은 맞지만 스트라이드가 다릅니다. 기대한 값: {expected}, 실제 값: {got}",
)


def _memory_mismatch(exercise: Exercise, expected: Call, call: Call) -> Mismatch | None:
    if exercise.memory:
        for specified, got in zip(expected.get("memory", []), call.get("memory", []), strict=True):
            wanted = specified if exercise.memory == "as specified" else exercise.memory
            if (wanted == "copy") != (got == "copy"):
                return Mismatch("aliasing", _NOT_A_COPY if wanted == "copy" else _NOT_A_VIEW, {})
    if exercise.strides:
        results = tensors_in(wire.decode(expected["result"]))
        for result, right, given in zip(results, expected["strides"], call["strides"], strict=True):
            # Nobody steps along a dimension of size 1, so any stride will do there.
            dims = zip(result.shape, right, given, strict=True)
            if result.numel() and any(size > 1 and a != b for size, a, b in dims):
                summary = _OTHER_STRIDES.fill(expected=tuple(right), got=tuple(given))
                return Mismatch("aliasing", summary, {})
    return None


def _for_slips(args: tuple[Any, ...], mismatch: Mismatch) -> FailedCall:
    expected, got = mismatch.outputs.get("expected"), mismatch.outputs.get("got")
    failed = FailedCall(args, expected, got, mismatch.failure, about=mismatch.about)
    if not (raised := mismatch.raised):
        return failed
    kind = raised.get("kind", raised["types"][0])
    fields = wire.decode(raised["fields"]) if "fields" in raised else {}
    return failed._replace(error=_error_text(raised), kind=kind, fields=fields)


def _summary_as_shown(outputs: dict[str, Any]) -> Text | None:
    """How two results of one type differ. Of a dict it names the entries, and not some inner part's type."""
    expected, got = outputs.get("expected"), outputs.get("got")
    if type(expected) is not type(got) or not (found := difference(expected, got)):
        return None
    if isinstance(expected, dict) and isinstance(got, dict) and expected.keys() == got.keys():
        wrong = [key for key in expected if difference(expected[key], got[key])]
        return Text("Not right yet: {parts}", "아직 틀린 항목: {parts}").fill(parts=as_code(wrong))
    return _describe(found)


def _explain(
    exercise: Exercise, cases: Sequence[Case], calls: list[Call], wrong: dict[int, Mismatch]
) -> Verdict:
    """The verdict on an answer that fails the cases in `wrong`, with advice and an input to show."""
    args = [wire.decode(case.args) for case in cases]
    # Hidden cases have a say only if no visible one fails.
    only_hidden = all(cases[n].hidden for n in wrong)
    counted = [n for n, case in enumerate(cases) if only_hidden or not case.hidden]
    failing = sorted((n for n in counted if n in wrong), key=lambda n: _size(args[n]))
    slip = recognise(
        exercise,
        failed=[_for_slips(args[n], wrong[n]) for n in failing],
        passing=[args[n] for n in counted if n not in wrong],
        always_had_ties=all(_had_ties(calls[n]) for n in wrong),
    )
    smallest = failing[0]
    failure = wrong[smallest].failure
    # The student knows the examples, so one that fails in the same way is better than the smallest.
    examples = [n for n in wrong if n < len(exercise.examples) and wrong[n].failure == failure]
    shown = examples[0] if examples else smallest
    mismatch = wrong[shown]
    # An error's usual fix may be one that this task forbids, so a slip's advice replaces it.
    summary = error_summary(mismatch.raised, not slip) if mismatch.raised else mismatch.summary
    inputs, outputs = args[shown], mismatch.outputs
    if exercise.shown_as:
        inputs = exercise.shown_as(inputs)
        outputs = {name: exercise.shown_as(value) for name, value in outputs.items()}
        summary = _summary_as_shown(outputs) or summary
    verdict = Verdict(
        exercise.name,
        failure,
        summary,
        inputs=dict(zip(exercise.parameters, inputs, strict=False)),
        outputs=outputs,
        # A lesson's task prints its first example, and an exam's all of them.
        is_example=bool(examples) and (shown == 0 or exercise.is_sealed),
        about=mismatch.about,
        printed=str(calls[shown].get("printed", ""))[:1000],
    )
    if only_hidden:
        verdict = Verdict(exercise.name, failure, _ONLY_HIDDEN, hidden=True, revealed=verdict)
    return advised(verdict, slip)


def _had_ties(call: Call) -> bool:
    return "trace" in call and TIES_REVERSED in call["trace"]["anywhere"]


def _size(value: Any) -> float:
    """A rough measure of how much there is to read in an input."""
    if hasattr(value, "shape"):
        return float(value.numel() if hasattr(value, "numel") else value.size) + len(value.shape)
    if isinstance(value, (tuple, list)):
        return 1 + sum(map(_size, value))
    return 1 + min(abs(value), 100) / 100 if isinstance(value, int) else 1
