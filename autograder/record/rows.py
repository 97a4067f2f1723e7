"""The record's values as JSON, with their fields by name.

Release 0.1.0 stored a file's fields by position, two fields of decisions under other names, and
"on time" as a hand-in time with a fixed reason. Facts are never rewritten, so those rows are read
here as they are.
"""

import json
from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from functools import cache
from typing import Any, get_args

from autograder.base.times import STATED, as_stated
from autograder.intake.labels import Origin, ReceivedFile, Signature
from autograder.record.decisions import KINDS, Decision, HandInTime, OnTime
from mytorch.language import Text

_IN_COLUMNS = ("id", "student", "who", "made")
_RENAMED = {"set": "fields", "canvas_id": "lms_id"}
_ORIGIN_BY_POSITION = (
    "system",
    "user",
    "name",
    "file",
    "time",
    "order",
    "late",
    "logins",
    "secret",
)
_SAID_TO_BE_ON_TIME = ("said to be on time", "기한 내 제출로 처리")
_FILE_BY_POSITION = ("label", "parts", "typed", "modified", "problem")


def _by_name(text: str, positions: Sequence[str] = ()) -> dict[str, Any]:
    stored = json.loads(text)
    pairs = zip(positions, stored, strict=True) if isinstance(stored, list) else stored.items()
    return {_RENAMED.get(name, name): tuple(v) if isinstance(v, list) else v for name, v in pairs}


@cache
def _times_of(kind: str) -> list[str]:
    return [
        each.name for each in fields(KINDS[kind]) if datetime in (each.type, *get_args(each.type))
    ]


def _time_text(time: datetime) -> str:
    return time.isoformat() + (f" {STATED}" if time.tzname() == STATED else "")


def _read_time(text: str) -> datetime:
    time = datetime.fromisoformat(text.removesuffix(f" {STATED}"))
    return as_stated(time) if text.endswith(STATED) else time


def decision_json(decision: Decision) -> str:
    about = {name: value for name, value in vars(decision).items() if name not in _IN_COLUMNS}
    return json.dumps(about, default=_time_text)


def read_decision(number: int, kind: str, student: str, text: str, who: str, made: str) -> Decision:
    about = _by_name(text)
    if kind == HandInTime.kind and about.get("reason") in _SAID_TO_BE_ON_TIME:
        kind, about = OnTime.kind, {"file": about["file"], "due": about["time"]}
    for name in _times_of(kind):
        about[name] = about.get(name) and _read_time(about[name])
    return KINDS[kind](id=number, student=student, who=who, made=made, **about)


def origin_json(origin: Origin | None) -> str | None:
    return json.dumps(origin._asdict()) if origin else None


def read_origin(text: str | None) -> Origin | None:
    return Origin(**_by_name(text, _ORIGIN_BY_POSITION)) if text else None


def file_json(file: ReceivedFile) -> str:
    return json.dumps({name: getattr(file, name) for name in _FILE_BY_POSITION})


def read_file(text: str, **columns: Any) -> ReceivedFile:
    about = _by_name(text, _FILE_BY_POSITION)
    about["typed"] = Signature(*about["typed"])
    about["problem"] = about["problem"] and Text(*about["problem"])
    return ReceivedFile(**about, **columns)
