"""The step after the last hint: a model answer, and why it works. A class's handout holds none."""

import json
import re
import tomllib
from typing import TypedDict

from autograder.base.installation import ROOT
from autograder.base.notebooks import key_of, source_of

_ON_A_SITE = ".worked-answers.json"
_MARKER = re.compile(r"(?m)^ *### (BEGIN|END) SOLUTION\n?")
_LONGEST_LINE, _MOST_LINES = 200, 120  # an answer may hold a network's weights


class WorkedAnswer(TypedDict):
    code: str
    en: str
    ko: str


def _from_the_solutions(lesson: str) -> dict[str, WorkedAnswer]:
    explained = tomllib.loads((ROOT / "course" / lesson / "explanations.toml").read_text("utf-8"))
    notebook = json.loads((ROOT / "solutions" / "en" / lesson / f"{lesson}.ipynb").read_bytes())
    found = {}
    for cell in notebook["cells"]:
        if (name := key_of(cell)) in explained:
            lines = _MARKER.sub("", source_of(cell)).strip().splitlines()
            shown = [
                line if len(line) <= _LONGEST_LINE else f"{line[:60]}…"
                for line in lines[:_MOST_LINES]
            ]
            code = "\n".join(shown + ["…"] * (len(lines) > _MOST_LINES))
            found[name] = WorkedAnswer(
                code=code, en=explained[name]["en"], ko=explained[name]["ko"]
            )
    return found


def worked_answers(lesson: str) -> dict[str, WorkedAnswer]:
    """Those of one of our lessons that are at hand, by exercise."""
    if (given := ROOT / "course" / lesson / _ON_A_SITE).is_file():
        return dict(json.loads(given.read_bytes()))
    # An installed wheel has the solutions too, but it may be a whole class's, on a shared machine.
    return _from_the_solutions(lesson) if (ROOT / "pyproject.toml").is_file() else {}


def for_a_site(lesson: str) -> dict[str, bytes]:
    """The file that gives a site's kit a lesson's worked answers."""
    return {f"course/{lesson}/{_ON_A_SITE}": json.dumps(_from_the_solutions(lesson)).encode()}
