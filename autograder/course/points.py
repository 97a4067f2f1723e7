"""What a student is told before they hand in: their points so far, and whether they have signed."""

from collections.abc import Sequence

from autograder.assignment import Assignment, Verdict
from autograder.checks import display
from mytorch.language import Text

_POINTS = Text(
    "{earned:g} of {most:g} points on the visible cases.",
    "공개된 입력으로 채점하면 {most:g}점 중 {earned:g}점입니다.",
)
_STARRED = Text(
    "Without the ★ exercises, {earned:g} of {most:g}.",
    "★ 문제를 빼면 {most:g}점 중 {earned:g}점입니다.",
)
_LATER = Text(
    "Another {points:g} are decided in grading.", "나머지 {points:g}점은 채점할 때 정해집니다."
)
_MISSING = {
    (False, False): Text(
        "Your name and student number are missing. Type them in the first code cell.",
        "첫 번째 코드 셀에 이름과 학번을 적으세요. 둘 다 비어 있습니다.",
    ),
    (True, False): Text(
        "Your student number is missing. Type it in the first code cell.",
        "첫 번째 코드 셀에 학번을 적으세요. 학번이 비어 있습니다.",
    ),
    (False, True): Text(
        "Your name is missing. Type it in the first code cell.",
        "첫 번째 코드 셀에 이름을 적으세요. 이름이 비어 있습니다.",
    ),
}


def unsigned(name: object, number: object) -> str:
    """Says which of the two is missing, or is empty if neither is."""
    words = _MISSING.get((bool(name), bool(number)))
    return words() if words else ""


def points_line(verdicts: Sequence[Verdict], assignment: Assignment) -> str:
    """The points that these verdicts earn. An exam's say nothing of points, so those are only counted."""
    questions = assignment.exercises
    known = [each for each in verdicts if not each.is_sealed]
    if not known:
        return display.total(verdicts)

    def sums(some: Sequence[Verdict]) -> dict[str, float]:
        earned = sum(each.earned(questions[each.name].points) for each in some)
        return {"earned": round(earned, 2), "most": sum(questions[v.name].points for v in some)}

    parts = [_POINTS(**sums(known))]
    if len(core := [each for each in known if not questions[each.name].is_starred]) < len(known):
        parts.append(_STARRED(**sums(core)))
    if later := sum(each.points for each in assignment.questions) - sums(known)["most"]:
        parts.append(_LATER(points=later))
    return " ".join(parts)
