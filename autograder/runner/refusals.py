"""What a notebook allows and the runner does not, in words for the student and the marker."""

import re
import sys
from collections.abc import Sequence

from autograder.assignment import Verdict
from autograder.base.installation import is_installed
from autograder.intake.statements import Statement, guarded_imports
from autograder.runner import limits
from autograder.runner.results import RunLog, StepResult
from autograder.runner.sandbox.install import IMPORTABLE
from mytorch.language import Text

_NARROW = re.compile(r"(?<!numpy\.)int32|\bInt\b|C long")
# There, NumPy's default integer and sys.maxsize have 32 bits, nothing traps, and locals() is a copy.
_DEPENDS_ON_THE_PLATFORM = re.compile(
    r"\b(np|numpy)\.(array|asarray|arange|full|indices|fromiter|random|int64|int_|intp|errstate|seterr)\b"
    r"|from numpy\b|stride_tricks|(dtype *= *|astype\()int\b|\bmaxsize\b|\blocals\("
)
_MULTIPLIES = re.compile(r" @ |\w@\w|\b(matmul|b?mm|dot|einsum|linalg)\b")
DEATHS = {
    "timeout": Text(
        "Your code was still running after {seconds:g} seconds. Is there a loop that never ends?",
        "{seconds:g}초가 지나도 코드가 끝나지 않았습니다. 끝나지 않는 반복문이 있지 않나요?",
    ),
    "stall": Text(
        "Your code waited, without computing, until its time ran out.",
        "코드가 계산은 하지 않고 기다리기만 하다가 제한 시간이 지났습니다.",
    ),
    "disk": Text("Your code wrote too much to disk.", "코드가 디스크에 너무 많이 썼습니다."),
    "memory": Text("Your code used too much memory.", "코드가 메모리를 너무 많이 썼습니다."),
    "unsupported": Text(
        "Your code did something that the grader's sandbox cannot do.",
        "코드가 채점기의 샌드박스에서 지원하지 않는 동작을 했습니다.",
    ),
    "crash": Text(
        "Your code ended the Python process.", "코드가 파이썬 프로세스를 종료시켰습니다."
    ),
}
_LARGE_FILE = Text("writing a file of over {n} MB", "{n} MB가 넘는 파일 쓰기").fill(
    n=limits.FILE_BYTES >> 20
)
_SLOW = Text(
    "computing for over {n:g} seconds in one statement", "한 문장에서 {n:g}초 넘게 계산하기"
)
_OUTSIDE = Text(
    "using the network, other programs, or files outside its own folder",
    "네트워크, 다른 프로그램, 작업 폴더 밖의 파일 사용하기",
)
_OTHER_PLATFORM = Text(
    "{name} may work in a notebook. In the grader's sandbox, NumPy's integers have 32 bits by default, "
    "and large matrix products are slow.",
    "노트북에서는 동작할 수 있습니다({name}). 채점기의 샌드박스에서는 NumPy의 기본 정수형이 32비트이고, "
    "큰 행렬 곱이 느립니다.",
)
_NOT_IN_THE_SANDBOX = Text("using a name that its sandbox lacks", "샌드박스에 없는 이름 사용하기")
_BY_DEATH = {
    "timeout": _SLOW.fill(n=limits.CPU_SECONDS),
    "stall": Text(
        "waiting for so long, though a busy machine may be the cause",
        "오래 기다리기(채점하는 컴퓨터가 바빠서일 수도 있습니다)",
    ),
    "disk": _LARGE_FILE,
    "unsupported": _OUTSIDE,
}
# The system words these errors, and a student who raises one only misleads themselves.
_BY_MESSAGE = {
    "can't start new thread": Text("starting a thread", "스레드 만들기"),
    "File too large": _LARGE_FILE,
    # These are the sandbox's.
    "emscripten does not support": _OUTSIDE,
    "Function not implemented": _OUTSIDE,
    "Not supported": _OUTSIDE,
    "Host is unreachable": _OUTSIDE,
}
_BY_TYPE = {
    "PermissionError": _OUTSIDE,
    "JsException": _OUTSIDE,
    "FileNotFoundError": Text(
        "reading a file that was not made in the notebook", "노트북에서 만들지 않은 파일 읽기"
    ),
    "ImportError": Text(
        "importing a package or a file that the course does not have",
        "강좌에 없는 패키지나 파일 import하기",
    ),
    "EOFError": Text("waiting for input()", "input()으로 입력 받기"),
}
_IN_THE_ANSWER = Text(
    "{name} may work in a notebook, but the grader does not allow {what}.",
    "노트북에서는 동작할 수 있지만 채점기에서는 허용되지 않습니다({name}): {what}",
)
_ELSEWHERE = Text(
    "The grader does not allow {what}, so this was skipped, and {name} may need it: {line}",
    "채점기에서 허용되지 않아({what}) 건너뛴 코드가 있습니다. {name} 답에 필요한 코드일 수 있습니다: {line}",
)


def _refused(result: StepResult) -> Text | None:
    """What a step did that the runner does not allow."""
    if result.death:
        return _BY_DEATH.get(result.death)
    for words, what in _BY_MESSAGE.items():
        if any(words in error.message for error in result.errors):
            return what
    return next((what for name, what in _BY_TYPE.items() if result.raised(name)), None)


def _reads_no_variable(needs: Sequence[Statement]) -> bool:
    """Whether an answer is only functions and imports, or else one statement and its imports."""
    others = [each for each in needs if not each.is_import]
    return len(others) == 1 or all(each.is_definition for each in others)


def _does_without_a_package(needs: Sequence[Statement], log: RunLog) -> bool:
    """Whether an answer catches the failure of an import, so that no error tells of it."""
    packages = {name for each in needs for name in guarded_imports(each.source)}
    is_there = IMPORTABLE.__contains__ if log.is_sandboxed else is_installed
    return not all(
        map(is_there, packages - {"torch", "mytorch", "__main__"})
    )  # every runner has those


def _is_only_missing_there(message: str) -> bool:
    """Whether an error is for a name that the sandbox's Python or NumPy lacks, and ours has."""
    found = re.match(r"module '((\w+)[\w.]*)' has no attribute '(\w+)'", message)
    return bool(found and found[2] in IMPORTABLE and hasattr(sys.modules.get(found[1]), found[3]))


def _may_be_the_platforms(verdict: Verdict, needs: Sequence[Statement]) -> bool:
    """Whether an answer that failed in the sandbox uses something that works otherwise there."""
    code = "\n".join(each.source for each in needs if not each.source.startswith("import "))
    if verdict.failure == "timeout":
        return bool(_MULTIPLIES.search(code)) and "while" not in code
    is_narrow = re.search(r"\b(np|numpy)\b", code) and _NARROW.search(verdict.summary.en)
    return verdict.failure != "blank" and bool(is_narrow or _DEPENDS_ON_THE_PLATFORM.search(code))


def refusal_behind(
    verdict: Verdict, results: Sequence[StepResult], needs: Sequence[Statement], log: RunLog
) -> Text | None:
    """A note, if a failure may be the runner's doing.

    `results` are all the looks at the answer, and `needs` are the answer and its helpers.
    """
    if verdict.failure == "rule" and all(each.death != "stall" for each in results):
        return None
    for result in results:
        if result.death != "timeout" and (what := _refused(result)):
            return _IN_THE_ANSWER.fill(name=verdict.name, what=what)
    if log.is_sandboxed and any(
        _is_only_missing_there(e.message) for r in results for e in r.errors
    ):
        return _IN_THE_ANSWER.fill(name=verdict.name, what=_NOT_IN_THE_SANDBOX)
    if log.is_sandboxed and _may_be_the_platforms(verdict, needs):
        return _OTHER_PLATFORM.fill(name=verdict.name)
    if _does_without_a_package(needs, log):
        return _IN_THE_ANSWER.fill(name=verdict.name, what=_BY_TYPE["ImportError"])
    if any("run_line_magic('run'" in each.source for each in needs):  # IPython words that failure
        return _IN_THE_ANSWER.fill(name=verdict.name, what=_BY_TYPE["FileNotFoundError"])
    suspects = [each.source for each in needs]
    if not _reads_no_variable(needs):  # any statement could have changed a variable
        suspects += log.failed
    for source in suspects:
        if source in log.failed and (what := _refused(log.failed[source])):
            line = source.strip().partition("\n")[0][:80]
            return _ELSEWHERE.fill(what=what, name=verdict.name, line=line)
    return None
