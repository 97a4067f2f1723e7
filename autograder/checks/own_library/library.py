"""Makes a library from the given code, with a stand-in for every piece."""

from types import ModuleType
from typing import Any

from autograder.checks.own_library.parts import MODULE, STEPS, given_code, parts_up_to
from autograder.checks.own_library.stand_ins import StandIns


def borrowed_library(last: str = STEPS[-1]) -> Any:
    """A fresh module as it stands at the step `last`: it runs on loops until there is `as_array`."""
    library: Any = ModuleType(MODULE)
    stand_ins = StandIns(library)
    for part in parts_up_to(last):
        exec(given_code(part), vars(library))
        vars(library).update({name: getattr(stand_ins, name) for name in part.steps})
    library.mine = library
    library.settings.fast = STEPS.index(last) >= STEPS.index("as_array")
    return library
