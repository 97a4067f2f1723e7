"""Reads the policy file from which final grades follow, and writes one to start from."""

import contextlib
import json
import tomllib
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from autograder.base.errors import CourseError
from autograder.base.text import decoded
from autograder.classroom.folder import Classroom
from autograder.grades.scoring import is_number
from autograder.grades.term import Category, Policy
from autograder.intake.tables import squeezed
from mytorch.language import Text

_STARTER = Text(
    """\
# How this class's final grades are worked out. Edit it, and run `final` again.

# Work that never came, and blank scores: "zero", or "excused" to leave them out of the mean.
# missing = "zero"

# A category is the mean of its items' percentages. Items are lessons, or names given to `scores`.
{categories}
[letters]   # the lowest total for each. A name with a sign needs quotes: "A+" = 95
A = 90
B = 80
C = 70
D = 60
F = 0

# [quotas]  # at most this percentage of the class gets this letter or a better one
# A = 30
# B = 70

# [ties]    # tied students across a quota all go "up", over the quota, or all go "down"
# A = "down"
""",
    """\
# 이 반의 최종 성적을 내는 방법입니다. 고친 뒤 `final`을 다시 실행하세요.

# 미제출과 빈 점수: 0점으로 치려면 "zero", 평균에서 빼려면 "excused"
# missing = "zero"

# 영역(category) 점수는 항목별 백분율의 평균입니다. 항목은 수업이나 `scores`에 적은 이름입니다.
# weight는 반영 비율, drop_lowest는 학생마다 점수가 낮은 순으로 제외할 항목의 수입니다.
{categories}
[letters]   # 등급별 최저 총점. 기호가 든 이름에는 따옴표가 필요합니다: "A+" = 95
A = 90
B = 80
C = 70
D = 60
F = 0

# [quotas]  # 상대평가: 이 등급 이상을 받을 수 있는 학생의 최대 비율(%)
# A = 30
# B = 70

# [ties]    # 상대평가 경계에 걸친 동점자를 모두 올리려면 "up", 모두 내리려면 "down"
# A = "down"
""",
)
_NOT_TOML = Text(
    'It is not valid TOML: {cause}. A name with a sign, a space or Hangul needs straight quotes, as in "A+" = 95.',
    'TOML 문법에 맞지 않습니다: {cause}. 기호, 공백, 한글이 든 이름은 "A+" = 95처럼 곧은 큰따옴표로 감싸세요.',
)
_UNKNOWN = Text(
    "{place}: {key!r} means nothing here. Choose from: {known}",
    "{place}: 여기에 쓸 수 없는 이름입니다: {key!r}. 가능한 이름: {known}",
)
_MUST_BE = Text(
    "{place} must be {what}, not {value!r}.",
    "{place}: 값이 올바르지 않습니다. 필요한 값: {what}. 적힌 값: {value!r}",
)
_TABLE = Text("a table with something in it", "내용이 있는 표")
_TWICE = Text("{item} is counted twice.", "같은 항목을 두 번 반영합니다: {item}")
_BOTH = Text(
    "{item} is both a lesson and a name given to `scores`. Take the scores back, and give them another name.",
    "수업 이름이면서 `scores`에 적은 이름이기도 합니다: {item}. 그 점수를 취소하고 다른 이름으로 다시 입력하세요.",
)
_SAME_THRESHOLD = Text(
    "letters: {one} and {other} have the same lowest total.",
    "letters: 최저 총점이 같은 등급이 있습니다: {one}, {other}",
)
_NO_LAST_LETTER = Text(
    "letters: one must begin at 0, such as F = 0.",
    "letters: F = 0처럼 0점부터 시작하는 등급이 필요합니다.",
)
_QUOTAS_FALL = Text(
    "quotas: that of {other} is below that of {one}. Each counts the better letters too, so add them up.",
    "quotas: {other} 비율이 {one} 비율보다 작습니다. 더 높은 등급까지 합한 누적 비율로 적으세요.",
)


def starter_policy(classroom: Classroom) -> str:
    lessons = [each.lesson for each in classroom.assignments()]
    exams = list(filter(classroom.facts.is_exam, lessons))
    homework = [each for each in lessons if each not in exams]
    groups = {"homework": homework, "exams": exams, "scores": list(classroom.facts.scores)}
    groups = {name: items for name, items in groups.items() if items}
    share, rest = divmod(100, len(groups))
    tables = (
        f"[categories.{name}]\nweight = {share + rest * (not at)}\n"
        f"items = {json.dumps(items, ensure_ascii=False)}\ndrop_lowest = 0\n"
        for at, (name, items) in enumerate(groups.items())
    )
    return _STARTER(categories="\n".join(tables))


def _require(is_right: object, place: str, what: Text | str, value: object) -> None:
    if not is_right:
        raise CourseError(_MUST_BE(place=place, what=what, value=value))


def _table(value: Any, place: str, known: Collection[str] | None = None) -> dict[str, Any]:
    _require(isinstance(value, dict), place, _TABLE, value)
    for key in value:
        if known is not None and key not in known:
            raise CourseError(_UNKNOWN(place=place, key=key, known=", ".join(known)))
    return dict(value)


def _number(value: Any, place: str, most: float = 10**6) -> float:
    what = Text("a number from 0 to {most:,}", "0 이상 {most:,} 이하의 수").fill(most=most)
    _require(
        is_number(value) and not isinstance(value, bool) and 0 <= value <= most, place, what, value
    )
    return float(value)


def _item(classroom: Classroom, wanted: object, place: str) -> str:
    """The full name of one of the class's lessons, or of some scores."""
    lessons, scores = [each.lesson for each in classroom.assignments()], classroom.facts.scores
    found = [name for name in scores if squeezed(name) == squeezed(str(wanted))]
    if found and found[0] in lessons:
        raise CourseError(_BOTH(item=found[0]))
    with contextlib.suppress(CourseError):
        found += {classroom.catalog.find(str(wanted))}.intersection(lessons)
    if not found:
        known = ", ".join([*lessons, *scores])
        raise CourseError(_UNKNOWN(place=place, key=wanted, known=known))
    return found[0]


def _category(classroom: Classroom, name: str, given: Any) -> Category:
    place = f"categories.{name}"
    fields = _table(given, place, ("weight", "items", "drop_lowest"))
    items, drops = fields.get("items"), fields.get("drop_lowest", 0)
    _require(isinstance(items, list) and items, f"{place}.items", '["02", "03"]', items)
    names = tuple(_item(classroom, each, f"{place}.items") for each in items or ())
    fewer = Text("a whole number below {n}", "{n}보다 작은 정수").fill(n=len(names))
    _require(type(drops) is int and 0 <= drops < len(names), f"{place}.drop_lowest", fewer, drops)
    return Category(name, _number(fields.get("weight"), f"{place}.weight"), names, drops)


def _categories(classroom: Classroom, given: Any) -> list[Category]:
    found = [_category(classroom, *each) for each in _table(given, "categories").items()]
    _require(any(each.weight for each in found), "categories", _TABLE, given)
    items = [item for each in found for item in each.items]
    if twice := next((item for item in items if items.count(item) > 1), None):
        raise CourseError(_TWICE(item=twice))
    return found


def _letters(given: Any) -> dict[str, float]:
    lowest = {
        n: _number(value, f"letters.{n}", 200) for n, value in _table(given, "letters").items()
    }
    letters = dict(sorted(lowest.items(), key=lambda each: -each[1]))
    if 0 not in letters.values():
        raise CourseError(_NO_LAST_LETTER())
    for one, other in pairwise(letters):
        if letters[one] == letters[other]:
            raise CourseError(_SAME_THRESHOLD(one=one, other=other))
    return letters


def _quotas(given: Any, letters: Mapping[str, float]) -> dict[str, float]:
    shares = _table(given, "quotas", list(letters)[:-1])
    quotas = {
        name: _number(shares[name], f"quotas.{name}", 100) for name in letters if name in shares
    }
    for name, share in quotas.items():
        what = Text("a percentage, such as 30", "백분율(예: 30)")
        _require(not 0 < share < 1, f"quotas.{name}", what, share)
    for one, other in pairwise(quotas):
        if quotas[other] < quotas[one]:
            raise CourseError(_QUOTAS_FALL(one=one, other=other))
    return quotas


def _policy(text: str, classroom: Classroom) -> Policy:
    try:
        whole = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CourseError(_NOT_TOML(cause=error)) from None
    _table(whole, "TOML", ("missing", "categories", "letters", "quotas", "ties"))
    missing = whole.get("missing")
    _require(missing in (None, "zero", "excused"), "missing", '"zero" / "excused"', missing)
    categories, letters = (
        _categories(classroom, whole.get("categories")),
        _letters(whole.get("letters")),
    )
    quotas = _quotas(whole.get("quotas", {}), letters)
    ties = _table(whole.get("ties", {}), "ties", quotas)
    for name, way in ties.items():
        _require(way in ("up", "down"), f"ties.{name}", '"up" / "down"', way)
    return Policy(categories, letters, quotas, ties, missing)


def read_policy(path: Path, classroom: Classroom) -> Policy:
    text, _ = decoded(path.read_bytes(), ("utf_8", "utf_16", "cp949", "cp1252"))
    try:
        return _policy(text, classroom)
    except CourseError as problem:
        raise CourseError(f"{path}: {problem}") from None
