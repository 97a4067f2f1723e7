"""Judges a prediction or a computed value. A wrong one is told why it may be wrong, and never what is right."""

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np

import mytorch
from autograder.assignment import Failure, Verdict
from autograder.checks import credit, wire
from autograder.checks.compare import difference, type_name
from autograder.checks.diagnosis.advice import advised, recognise
from autograder.checks.exercises import Exercise, FailedCall, Slip, not_attempted
from autograder.checks.observe import Report
from mytorch.language import Text

_COMMA = Text(
    "Write a tuple or a list. A tuple of one item needs its comma: (5,)",
    "튜플이나 리스트로 적으세요. 항목이 하나인 튜플에는 쉼표가 필요합니다: (5,)",
)
_KEYS = Text(
    "Write a dict with exactly these keys: {keys}", "다음 키를 가진 딕셔너리로 적으세요: {keys}"
)
_RIGHT = Text("The right answer is `{answer}`", "정답: `{answer}`")
_NOT_THE_VALUE = Text("That is not the right value.", "값이 맞지 않습니다.")
_OTHER_FORM = Text(
    "It should be {expected}, and is {got}.", "기대한 형태: {expected}, 내 답: {got}"
)
_BLANK = wire.decode(wire.encode(...))


def _plain(value: Any) -> Any:
    """The value without the differences that no prediction is about: brackets, capitals, 1 or 1.0."""
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (tuple, list)) and not isinstance(value, wire.Opaque):
        return tuple(map(_plain, value))
    if type(value) is float and value.is_integer():
        return int(value)
    return value.strip().lower() if isinstance(value, str) else value


def _lacks_comma(expected: Any, got: Any) -> bool:
    return isinstance(expected, tuple) and type(got) is int


def starter_for(exercise: Exercise) -> str:
    """What the student fills in: one blank, or one for each part."""
    if exercise.is_computed:
        return exercise.starter or f"{exercise.name} = ..."
    expected = exercise.run(exercise.spec)
    if not isinstance(expected, dict):
        return f"{exercise.name} = ..."
    blanks = "".join(
        f"    {json.dumps(key, ensure_ascii=False) if isinstance(key, str) else key}: ...,\n"
        for key in expected
    )
    return f"{exercise.name} = {{\n{blanks}}}"


def judge_prediction(exercise: Exercise, report: Report) -> Verdict:
    if exercise.is_computed:
        return _judge_value(exercise, wire.decode(report["value"]))
    name = exercise.name
    expected, got = _plain(exercise.run(exercise.spec)), _plain(wire.decode(report["value"]))
    parts = list(got.values()) if isinstance(got, dict) else [got]
    if parts and all(part == _BLANK for part in parts):
        return not_attempted(name)
    if not report["written_out"]:
        summary = Text(
            'Write the prediction out as a plain value, such as (2, 3) or "view". '
            "Running the code is not predicting it.",
            '예측은 (2, 3)이나 "view"처럼 값을 직접 적어야 합니다. 코드를 실행해서 얻은 값은 '
            "예측이 아닙니다.",
        )
        return Verdict(name, "rule", summary)
    if exercise.checked != "all":
        return _judge_form(name, expected, got)
    if not difference(expected, got):
        return Verdict(name)
    verdict = _explain(exercise, expected, got)
    right = _RIGHT.fill(answer=repr(exercise.run(exercise.spec))[:1000])
    verdict = replace(verdict, revealed=Verdict(name, verdict.failure, right))
    if not exercise.partial:
        return verdict
    # By the specification's own keys, which `_plain` may have changed and the weights go by.
    keys, is_right = credit.units(exercise, []), credit.right_parts(expected, got).values()
    return credit.credited(verdict, exercise, dict(zip(keys, is_right, strict=True)))


def _judge_value(exercise: Exercise, got: Any) -> Verdict:
    """The verdict on a computed variable. Like a prediction, it is never told the right value."""
    name = exercise.name
    if isinstance(got, wire.Opaque) and got == _BLANK:
        return not_attempted(name)
    if exercise.checked != "all":
        return Verdict(name)
    expected = wire.decode(wire.encode(exercise.run(exercise.spec)))
    is_one_number = isinstance(got, (mytorch.Tensor, np.ndarray, np.generic)) and not got.ndim
    if type(expected) in (int, float) and is_one_number:
        got = got.item()
    elif isinstance(expected, mytorch.Tensor) and not expected.ndim and type(got) in (int, float):
        expected = expected.item()
    if type(expected) is int and type(got) is float and got.is_integer():
        got = int(got)
    if not (found := difference(expected, got, exercise.tolerance)):
        return Verdict(name)
    summary = _NOT_THE_VALUE
    if found.kind == "type":
        summary = _OTHER_FORM.fill(expected=type_name(found.expected), got=type_name(found.got))
    elif found.kind != "value":
        wanted, given = (str(getattr(each, found.kind)) for each in (found.expected, found.got))
        summary = _OTHER_FORM.fill(expected=wanted, got=given)
    right = Verdict(name, found.kind, _RIGHT.fill(answer=repr(expected)[:1000]))
    slip = recognise(exercise, [FailedCall((), expected, got, found.kind)])
    return advised(Verdict(name, found.kind, summary, revealed=right), slip)


def _judge_form(name: str, blanks: Any, got: Any) -> Verdict:
    """The verdict that asks only whether every part has been filled in."""
    if not isinstance(blanks, dict):
        return Verdict(name)
    if not isinstance(got, dict) or got.keys() != blanks.keys():
        return Verdict(name, "type", _KEYS.fill(keys=", ".join(map(repr, blanks))))
    if empty := [repr(key) for key, part in got.items() if part == _BLANK]:
        summary = Text("Still to fill in: {keys}", "아직 채우지 않은 항목: {keys}")
        return Verdict(name, "value", summary.fill(keys=", ".join(empty)))
    return Verdict(name)


def _explain(exercise: Exercise, expected: Any, got: Any) -> Verdict:
    failure, summary = _what_is_wrong(expected, got)
    slip = recognise(exercise, [FailedCall((), expected, got, failure)])
    both_dicts = isinstance(expected, dict) and isinstance(got, dict)
    if not slip and both_dicts and any(_lacks_comma(expected.get(k), v) for k, v in got.items()):
        slip = Slip("missing comma", _COMMA)
    return advised(Verdict(exercise.name, failure, summary), slip)


def _what_is_wrong(expected: Any, got: Any) -> tuple[Failure, Text]:
    if isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return "type", _KEYS.fill(keys=", ".join(map(repr, expected)))
        right = sum(credit.right_parts(expected, got).values())
        summary = Text(
            "Parts that are right: {right} of {total}.", "{total}개 중 {right}개를 맞혔습니다."
        )
        return "value", summary.fill(right=right, total=len(expected))
    if isinstance(got, str) and re.match(r"[-\d(\[]", got) and not isinstance(expected, str):
        return "type", Text("Write the value without quotes.", "따옴표 없이 값을 적으세요.")
    if _lacks_comma(expected, got):
        return "type", _COMMA
    return "value", Text("That is not what happens.", "실제 결과는 예측과 다릅니다.")
