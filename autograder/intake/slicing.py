"""Which statements an answer depends on. The rest of a notebook need not run at all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from autograder.intake.statements import Statement

PROVIDED = frozenset({"torch", "mytorch", "np", "viz"})
"""What the runner defines, whatever became of the set-up cell."""


class Dependencies:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        functions = {name: s for s in statements if s.is_definition for name in s.binds}
        # Calling torch.zeros() or print(f) changes neither torch nor f.
        constants = {name for s in statements if s.is_import for name in s.binds}
        constants |= PROVIDED | {
            name for name, s in functions.items() if not s.source.startswith("class")
        }
        self._affecting: dict[str, list[int]] = defaultdict(list)
        for number, statement in enumerate(statements):
            altered: set[str] = set()
            if not statement.is_definition:
                altered |= statement.alters
                for called in statement.uses & functions.keys():
                    altered |= functions[called].alters
            for name in statement.binds | (altered - constants):
                self._affecting[name].append(number)

    def of(self, names: Iterable[str]) -> list[int]:
        """The statements that bind or may change these names, and all that those need in turn."""
        needed: set[int] = set()
        waiting = ["*", *names]
        seen = set(waiting)
        for name in waiting:
            for number in self._affecting.get(name, ()):
                needed.add(number)
                waiting += self._statements[number].uses - seen
                seen |= self._statements[number].uses
        return sorted(needed)
