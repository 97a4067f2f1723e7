"""Which statements of our own, unchanged demonstrations a student's code could notice.

Two statements are joined if they can reach one object through the names that they use. Whatever is
joined to the student's code runs, so a write through an alias is never missed.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.statements import Statement

_BUILT_IN = frozenset(vars(builtins)) | {"get_ipython", "display"}
_REFLECTION = frozenset({"globals", "vars", "locals", "eval", "exec"})
"""Looked for among the names that are used, since `model.eval()` is another thing."""
_REACHES_ANY_NAME = re.compile(
    r"\b(builtins|__builtins__|__main__|__globals__|f_globals|user_ns)\b|import +\*"
)
_HISTORY = re.compile(r"_{1,3}|_i{1,3}|_i?\d+|_[io]h|In|Out")
_THEIRS = -1


def reads_history(statement: Statement) -> bool:
    """Whether it uses IPython's variables for earlier inputs and results. A loop's _ is not one."""
    return any(name[0] in "_IO" and _HISTORY.fullmatch(name) for name in statement.uses)


def _sees_everything(statement: Statement, ambient: frozenset[str]) -> bool:
    """Whether it could reach a variable without naming it, or replaces a name that all share."""
    return bool(
        reads_history(statement)
        or statement.uses & _REFLECTION
        or _REACHES_ANY_NAME.search(statement.source)
        or (statement.binds & ambient and not statement.is_import)
    )


def _joined_to_theirs(
    statements: Sequence[tuple[Statement, bool]], ambient: frozenset[str]
) -> set[int]:
    """The places of our statements that may share an object with the student's code."""
    joined: dict[int, set[int]] = defaultdict(set)
    holder: dict[str, int] = {}
    users_later: dict[str, set[int]] = defaultdict(set)
    modules = {name for s, is_ours in statements if is_ours and s.is_import for name in s.binds}
    for at, (each, is_ours) in enumerate(statements):
        if is_ours and each.is_import:
            continue
        node = at if is_ours else _THEIRS
        # The student's assignment may fail, and leave the old value there. Ours do not.
        keeps = each.uses if is_ours and each.is_assignment else each.uses | each.binds
        for name in (each.uses | each.binds) - ambient - modules:
            earlier = {holder[name]} if name in keeps and name in holder else set()
            for other in earlier | users_later[name]:
                joined[node].add(other)
                joined[other].add(node)
            holder[name] = node
        for name in each.uses_later:
            users_later[name].add(node)
    reached, waiting = {_THEIRS}, [_THEIRS]
    for node in waiting:
        waiting += joined[node] - reached
        reached |= joined[node]
    return reached


def needed(statements: Sequence[tuple[Statement, bool]], provided: frozenset[str]) -> list[bool]:
    """Whether each statement must run. Each comes with whether it is ours; the student's all must."""
    ambient = _BUILT_IN | provided
    binds_any_name = any("*" in each.binds for each, _ in statements)
    if binds_any_name or any(
        _sees_everything(each, ambient) for each, is_ours in statements if not is_ours
    ):
        return [True] * len(statements)
    running, named = _joined_to_theirs(statements, ambient), set[str]()
    for at, (each, is_ours) in enumerate(statements):
        if at in running or not is_ours:
            running.add(at)
            named.update(each.uses, each.binds)
    return [
        at in running or (each.is_import and not named.isdisjoint(each.binds))
        for at, (each, _) in enumerate(statements)
    ]
