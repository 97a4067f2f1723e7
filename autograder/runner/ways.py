"""Chooses how code is run here: in a fork that Linux confines, in the sandbox, or in a plain process."""

import os
import sys
from functools import cache
from typing import Literal, NamedTuple

from autograder.assignment import Plan
from autograder.base.errors import CourseError
from autograder.runner import landlock, seccomp
from mytorch.language import Text

SWITCH = "MYTORCH_COURSE_RUNNER"
"""Set it to "spawn" to do on Linux as other systems do."""
USUAL_SLOWDOWN = 6.0
"""Of the sandbox, where there are no model answers to measure it by."""

_NOT_RUN = Text(
    "No student's code was run, since it cannot be confined here. {cause}\n"
    "Grade in WSL2 or on a Linux machine. Or, if you would run these notebooks yourself, add --unconfined to this one "
    "command: their code can then read and change all that you can, and the history records it.",
    "이 컴퓨터에서는 학생 코드를 격리할 수 없어 실행하지 않았습니다. {cause}\n"
    "WSL2나 Linux 컴퓨터에서 채점하세요. 직접 열어 실행해도 될 만큼 믿는 노트북이라면 이 명령에만 --unconfined를 "
    "붙이세요. 그러면 학생 코드가 선생님의 모든 파일을 읽고 고칠 수 있으며, 이력에 기록이 남습니다.",
)
_NOT_PORTABLE = Text(
    "The lesson runs on {library}, which the sandbox does not have.",
    "샌드박스에 없는 라이브러리로 실행하는 수업입니다: {library}",
)


class NoConfinement(CourseError):
    """Students' code cannot be confined here, so none is run."""


def no_confinement(cause: Text) -> NoConfinement:
    return NoConfinement(_NOT_RUN(cause=cause))


class Way(NamedTuple):
    kind: Literal["fork", "sandbox", "plain"]
    must_confine: bool
    """Whether the runner has to prove that it does, before it runs anyone's code."""
    user: int | None = None
    """The id under which the code runs. That needs root."""
    slowdown: float = 1
    """What the time limits are multiplied by."""


@cache
def _kernel_confines() -> bool:
    try:
        landlock.version(), seccomp.Filter()
    except OSError:
        return False
    return True


def _can_fork() -> bool:
    return sys.platform == "linux" and os.environ.get(SWITCH) != "spawn"


def is_confined_natively() -> bool:
    return _can_fork() and _kernel_confines()


def way_for(plan: Plan, is_trusted: bool, user: int | None = None) -> Way:
    """How to run a plan. Trusted code is the user's own, or code for which they have taken the risk."""
    if is_trusted or is_confined_natively():
        return Way("fork" if _can_fork() else "plain", not is_trusted, user)
    if plan.library not in plan.portable:
        raise no_confinement(_NOT_PORTABLE.fill(library=plan.library))
    return Way("sandbox", True, slowdown=USUAL_SLOWDOWN)
