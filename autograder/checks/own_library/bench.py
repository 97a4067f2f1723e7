"""Tries one answer inside a library. This runs beside the student's code, and decides nothing.

The answer keeps the notebook's globals, so its helpers work and an error shows its line. For the
length of a call, the names of the other pieces there mean stand-ins.
"""

import contextlib
import dis
import inspect
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

from autograder.base.text import as_code
from autograder.checks.compare import difference
from autograder.checks.observe import Objected, Objection
from autograder.checks.own_library.library import borrowed_library
from autograder.checks.own_library.parts import (
    MILESTONES,
    MODULE,
    SHARED,
    STEPS,
    parts_up_to,
)
from mytorch.language import Text

_NOT_OWN = Text(
    "A milestone counts only when it runs on your own pieces. Pass these first, and then run this check "
    "again: {names}",
    "마일스톤은 직접 만든 부품으로 실행될 때만 점수를 받습니다. 다음 부품의 검사를 먼저 통과한 뒤 "
    "이 검사를 다시 실행하세요: {names}",
)
_LATER = Text(
    "This needs `{name}`, which comes later. A piece may use only the pieces before it.",
    "뒤에서 만들 부품을 쓰고 있습니다: `{name}`. 부품은 자기보다 앞에 나온 부품만 쓸 수 있습니다.",
)
_FOREIGN = Text(
    "Your library stands on Python and NumPy alone, but this uses `{name}`.",
    "직접 만드는 라이브러리에는 파이썬과 NumPy만 쓸 수 있습니다. 지금 사용한 것: `{name}`",
)
_GOES_ROUND = Text(
    "This goes round your library. A milestone must do its work with the operations of your tensors.",
    "직접 만든 라이브러리를 거치지 않았습니다. 마일스톤은 직접 만든 텐서의 연산으로 풀어야 합니다.",
)
_NO_BACKWARD = Text(
    "On this input it never calls `backward()`, so your autograd computes no gradient.",
    "이 입력에서는 `backward()`를 한 번도 호출하지 않아서, 직접 만든 Autograd가 기울기를 계산하지 않았습니다.",
)
_OTHER_LIBRARIES = ("mytorch", "torch", "einops", "autograder")


@lru_cache(maxsize=512)
def _mentioned(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The global names that the code reads, and the modules that it imports."""
    names, modules = [], []
    for each in dis.get_instructions(code):
        if each.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            names.append(each.argval)
        elif each.opname == "IMPORT_NAME":
            modules.append(each.argval)
        elif isinstance(each.argval, CodeType):
            inner = _mentioned(each.argval)
            names += inner[0]
            modules += inner[1]
    return tuple(names), tuple(modules)


def _functions_of(value: Any) -> list[FunctionType]:
    """The plain functions behind a function, a decorated one, a partial or a class."""
    members = vars(value).values() if isinstance(value, type) else [value]
    found = (inspect.unwrap(getattr(m, "func", m)) for m in members if callable(m))
    return [each for each in found if isinstance(each, FunctionType)]


def _namespace_of(answer: Any) -> dict[str, Any]:
    return next((each.__globals__ for each in _functions_of(answer)), {})


def _foreign_name(answer: Any, namespace: dict[str, Any]) -> str | None:
    """A tensor library that the answer or its helpers use. Other pieces answer for themselves."""
    if namespace.get("__name__") == MODULE or _namespace_of(answer).get("__name__") == MODULE:
        return "Tensor"  # one of the given methods, under the piece's name
    # A diagnosis puts `_tick` into its copy of the answer.
    waiting, seen = _functions_of(answer), {*STEPS, *SHARED, "mine", "viz", "_tick"}
    for function in waiting:
        names, modules = _mentioned(function.__code__)
        for module in modules:
            if module.partition(".")[0] in _OTHER_LIBRARIES:
                return module
        for name in names:
            if name in seen or name not in namespace:
                continue
            seen.add(name)
            value = namespace[name]
            home = value.__name__ if isinstance(value, ModuleType) else ""
            if str(home or getattr(value, "__module__", "")).partition(".")[0] in _OTHER_LIBRARIES:
                return name
            waiting += [each for each in _functions_of(value) if each.__globals__ is namespace]
    return None


def _refuse(piece: str, /, *args: Any, **kwargs: Any) -> Any:
    raise Objection(_LATER.fill(name=piece))


@contextlib.contextmanager
def around(name: str, answer: Any, own: Collection[str] = ()) -> Iterator[Any]:
    """A library with this answer, the notebook's pieces named in `own`, and stand-ins for the rest."""
    library, namespace = borrowed_library(name), _namespace_of(answer)
    if foreign := _foreign_name(answer, namespace):
        raise Objection(_FOREIGN.fill(name=foreign))
    steps = [step for part in parts_up_to(name) for step in part.steps]
    pieces = vars(library)
    # Two pieces that lean on each other would each pass alone, and never end together.
    for later in steps[steps.index(name) + 1 :]:
        pieces[later] = partial(_refuse, later)
    for piece in own:
        theirs = namespace.get(piece)
        is_usable = callable(theirs) and not _foreign_name(theirs, namespace)
        pieces[piece] = theirs if is_usable else partial(_refuse, piece)
    pieces[name] = answer
    lent = {each: pieces[each] for each in (*steps, *SHARED, "mine")}
    before = {each: namespace[each] for each in lent if each in namespace}
    namespace.update(lent)
    try:
        yield library
    finally:
        for each in lent:
            namespace.pop(each, None)
        namespace.update(before)


def _on_stand_ins(name: str, answer: Any, trial: Callable[[Any], Any]) -> Any:
    """What the trial gives with no piece of the student's. It must go through the library."""
    used = []

    def noted(piece: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        used.append(piece)
        return piece(*args, **kwargs)

    with around(name, answer) as library:
        pieces = vars(library)
        for step in MILESTONES[name]:
            pieces[step] = _namespace_of(answer)[step] = partial(noted, pieces[step])
        result = trial(library)
    if not used:
        raise Objection(_NO_BACKWARD if "run_backward" in MILESTONES[name] else _GOES_ROUND)
    return result


def milestone(name: str, answer: Any, trial: Callable[[Any], Any]) -> Any:
    """What `trial(library)` gives on stand-ins, objected to if the student's pieces would change it."""

    def outcome(own: Collection[str]) -> Any:
        with around(name, answer, own) as library:
            return trial(library)

    def spoil(own: Collection[str]) -> bool:
        try:
            return difference(result, outcome(own)) is not None
        except Exception:
            return True

    result, steps = _on_stand_ins(name, answer, trial), parts_up_to(name)[-1].steps
    pieces = [each for each in steps[: steps.index(name)] if each not in MILESTONES]
    if not spoil(pieces):
        return result
    culprits = [each for each in pieces if spoil([each])]
    if not culprits:  # they fail only together, so find those without which all is well
        culprits = [each for each in pieces if not spoil(set(pieces) - {each})]
    return Objected(result, _NOT_OWN.fill(names=as_code(culprits or pieces)))
