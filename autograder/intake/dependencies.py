"""Which statements an answer needs: what is shown as the answer, and what a mark attaches to."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.statements import Statement


def _calls_of(function: str) -> str:
    """A made-up name, which every statement that may call the function affects."""
    return f"{function}()"


class Dependencies:
    """An index of a notebook's statements by the names that each binds or may change."""

    def __init__(self, statements: Sequence[Statement], provided: frozenset[str]) -> None:
        self._statements = statements
        functions = {name: s for s in statements if s.is_definition for name in s.binds}
        # Calling torch.zeros() or print(f) changes neither torch nor f.
        constants = {name for s in statements if s.is_import for name in s.binds}
        constants |= {name for name, s in functions.items() if not s.source.startswith("class")}
        constants |= provided
        self._affecting: dict[str, list[int]] = defaultdict(list)
        for number, statement in enumerate(statements):
            affected = set(statement.binds)
            if not statement.is_definition:
                affected |= statement.alters - constants
                affected.update(_calls_of(name) for name in statement.uses if name in functions)
            for name in affected:
                self._affecting[name].append(number)
        self._altered_by: dict[str, set[str]] = defaultdict(set)
        for name, function in functions.items():
            for altered in function.alters - constants:
                self._altered_by[altered].add(_calls_of(name))

    def of(self, *answers: str) -> list[Statement]:
        """The statements that bind or may change some names, and all that those need in turn."""
        needed: set[int] = set()
        waiting = ["*", *answers]  # "import *" may bind any name
        seen = set(waiting)
        for name in waiting:
            further = set(self._altered_by.get(name, ()))
            for number in self._affecting.get(name, ()):
                if number not in needed:
                    needed.add(number)
                    further |= self._statements[number].uses
            waiting += further - seen
            seen |= further
        return [self._statements[number] for number in sorted(needed)]
