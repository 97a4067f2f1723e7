"""Runs an imported lesson's model answers and its blank version, and says what an instructor needs to know."""

import contextlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.assignment import Verdict
from autograder.base.errors import CourseError
from autograder.base.installation import is_installed
from autograder.imported import display
from autograder.imported.checkers import how_to_install
from autograder.imported.lesson import parts_of
from autograder.imported.settings import Settings
from autograder.imported.source import Source, is_test_file
from autograder.intake.reading import Unreadable
from autograder.runner.examiner import Examiner
from autograder.runner.results import RunnerBroken
from mytorch.language import Text

_TIMES_AS_LONG, _TIMES_AS_LARGE = 20, 4
_MOST_NAMED = 12

_POINTS = Text(
    "{lesson}: {points:g} points. Tests: {tests}, worth {tested:g}. Marked by hand: {marked}, worth {by_hand:g}.",
    "{lesson}: {points:g}점 만점. 테스트 {tests}개({tested:g}점), 직접 채점할 문제 {marked}개({by_hand:g}점)",
)
_NEEDS = Text(
    "The model answers take {total:.1f} s, at most {slowest:.1f} s in one step, "
    "and {memory:.0f} MB more than their packages.",
    "모범 답안 실행: 전체 {total:.1f}초, 가장 오래 걸린 단계 {slowest:.1f}초, 패키지 외에 쓴 메모리 {memory:.0f} MB",
)
_LIMITS = Text(
    "Limits: {seconds:g} s for each test or statement, and {memory:g} MB.",
    "제한: 테스트나 문장 하나에 {seconds:g}초, 메모리 {memory:g} MB",
)
_FAILS = Text(
    "The model answers fail these. Correct them, or list them as `unsolved` in assignment.toml:",
    "모범 답안이 다음 테스트를 통과하지 못합니다. 고치거나, assignment.toml의 `unsolved`에 적으세요:",
)
_FREE = Text(
    "Warning: the blank version earns points for: {names}",
    "경고: 풀지 않아도 점수를 받는 테스트: {names}",
)
_RAISES = Text(
    "Warning: this fails in the grader: {line}  ({error})",
    "경고: 채점기에서 오류가 나는 줄: {line}  ({error})",
)
_NO_POINTS = Text(
    "Warning: it has no points, so it can only be handed out.",
    "경고: 배점이 없어 배포만 할 수 있습니다.",
)
_NOT_BOTH = Text(
    "Warning: only the notebooks' cells earn points. To grade these with pytest, import them apart: {names}",
    "경고: 노트북의 셀만 채점합니다. 다음 파일을 pytest로 채점하려면 별도의 과제로 가져오세요: {names}",
)
_UNGRADABLE = Text(
    "{lesson}: The model answers cannot be run. {cause}",
    "{lesson}: 모범 답안을 실행할 수 없습니다. {cause}",
)


@dataclass
class Trial:
    """One run of a version of the lesson."""

    verdicts: dict[str, Verdict]
    errors: dict[str, str]
    """By statement, how those failed that are not tests."""
    slowest: float = 0
    total: float = 0
    megabytes: float = 0


def trials(source: Source, with_blank: bool = False) -> list[Trial]:
    """That of the model answers, and if it is asked for that of the blank version."""
    (hand_in, checker), found = parts_of(source), []
    examiner = Examiner(checker)
    with contextlib.closing(examiner.new_runner(is_trusted=True)) as runner:
        for read in (hand_in.model, hand_in.untouched)[: 1 + with_blank]:
            try:
                log = runner.run((submission := read()).program._replace(repaired=()))
            except (Unreadable, RunnerBroken) as cause:
                raise CourseError(_UNGRADABLE(lesson=source.lesson, cause=cause)) from None
            seen = (each.result.report for looks in log.observations.values() for each in looks)
            usage = [json.loads(report)["usage"] for report in seen if report]
            errors = {
                code: each.death or ": ".join(next((*e.types[:1], e.message) for e in each.errors))
                for code, each in log.failed.items()
            }
            tests = {
                n: v
                for n, v in examiner.verdicts(submission, log).items()
                if n in examiner.plan.requests
            }
            found.append(Trial(tests, errors, *map(max, zip(*usage, strict=True))))
    return found


def failing_in(source: Source, model: Trial) -> list[str]:
    """The tests with points that the model answers do not earn, but for those that are known not to."""
    worth = {each.name: each.points for each in parts_of(source)[0].questions}
    failed = (name for name, each in model.verdicts.items() if not each.passed and worth[name])
    return [name for name in failed if name not in source.settings.unsolved]


def limits_for(source: Source, model: Trial) -> Settings:
    """A lesson's settings, with room for answers that are far slower and larger than the model's."""
    old, tests = source.settings, len(model.verdicts)
    seconds = max(old.seconds, 10 * math.ceil(_TIMES_AS_LONG * model.slowest / 10))
    handed_in = sum(len(source.files.get(each, b"")) for each in source.wanted) >> 20
    return replace(
        old,
        packages=list(filter(is_installed, source.packages)),
        seconds=seconds,
        total_seconds=max(
            old.total_seconds,
            100 * math.ceil((_TIMES_AS_LONG * model.total + tests * seconds) / 100),
        ),
        memory_mb=max(old.memory_mb, 512 * math.ceil(1 + _TIMES_AS_LARGE * model.megabytes / 512)),
        disk_mb=max(old.disk_mb, _TIMES_AS_LARGE * handed_in),
    )


def some_of(names: Sequence[str]) -> str:
    more = Text(" and {n} more", " 외 {n}개")(n=len(names) - _MOST_NAMED)
    return ", ".join(names[:_MOST_NAMED]) + (more if names[_MOST_NAMED:] else "")


def missing_packages(source: Source) -> list[str]:
    return [how_to_install(each)() for each in source.packages if not is_installed(each)]


def file_lines(source: Source) -> Iterator[str]:
    """Says which files go where."""
    for title, names in (
        (Text("Students hand in", "학생이 제출할 파일"), source.wanted),
        (Text("Files that students get", "학생에게 배포하는 파일"), list(source.handout)),
        (Text("Files that stay with you", "학생에게 배포하지 않는 파일"), source.withheld),
    ):
        if names:
            yield f"{title()}: {some_of(names)}"


def report(source: Source, model: Trial, blank: Trial) -> Iterator[str]:
    questions = parts_of(source)[0].questions
    tests = {each.name: each.points for each in questions if each.test_cell}
    points, tested = sum(each.points for each in questions), sum(tests.values())
    counts = {"tests": len(tests), "marked": len(questions) - len(tests)}
    yield _POINTS(
        lesson=source.lesson, points=points, tested=tested, by_hand=points - tested, **counts
    )
    lines = [
        some_of([f"{each.name} {each.points:g}" for each in questions]),
        *file_lines(source),
        _NEEDS(total=model.total, slowest=model.slowest, memory=model.megabytes),
        _LIMITS(seconds=source.settings.seconds, memory=source.settings.memory_mb),
        *missing_packages(source),
        *([] if points else [_NO_POINTS()]),
    ]
    if source.graded_notebooks and (unused := list(filter(is_test_file, source.modules))):
        lines.append(_NOT_BOTH(names=some_of(unused)))
    errors = [
        (code.partition("\n")[0][:60], error.partition("\n")[0][:100])
        for code, error in model.errors.items()
    ]
    lines += [_RAISES(line=line, error=error) for line, error in errors[:5]]
    if free := [name for name, each in blank.verdicts.items() if each.earned(tests[name])]:
        lines.append(_FREE(names=some_of(free)))
    if failing := failing_in(source, model):
        verdicts = (model.verdicts[name] for name in failing[:_MOST_NAMED])
        lines += [_FAILS(), *(display.as_text(each.for_marker or each) for each in verdicts)]
    yield from ("  " + each.replace("\n", "\n  ") for each in lines)
