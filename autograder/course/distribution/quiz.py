"""Papers for the classroom: versions that differ only in their numbers and their order, and one key."""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

from autograder.base.files import digest, free_name, write_whole
from autograder.course.catalog import Course
from autograder.course.questions.multiple_choice import LETTERS, Kind, MultipleChoice
from autograder.reports.pages import new_environment
from mytorch.language import get_language

KEY = "key.html"
_MOST_TRIES = 50


def _plan(kinds: Sequence[Kind], count: int, random: Random) -> list[tuple[Kind, float]]:
    """The kind and form of each question. The lessons take turns, and so do each lesson's kinds."""
    lessons = list(dict.fromkeys(kind.lesson for kind in kinds))
    turns = []
    for lesson in random.sample(lessons, len(lessons)):
        own = [kind for kind in kinds if kind.lesson == lesson]
        turns.append(cycle(random.sample(own, len(own))))
    return [(next(turn), random.random()) for turn in islice(cycle(turns), count)]


def _fresh(kind: Kind, form: float, random: Random, *used: set[str]) -> MultipleChoice:
    """Draws a question that is new to the whole class if it can, and otherwise to this paper."""
    for avoided in used:
        for _ in range(_MOST_TRIES):
            if (question := kind.draw(random, form)).code not in avoided:
                return question
    return question


def papers(
    kinds: Sequence[Kind], versions: int, count: int, seed: str
) -> list[list[MultipleChoice]]:
    """Draws each version's questions. Asking for more versions leaves the first ones as they were."""
    plan, found = _plan(kinds, count, Random(seed)), []
    in_the_class: set[str] = set()
    for version in range(versions):
        random = Random(f"{seed}/{version}")
        paper: list[MultipleChoice] = []
        for kind, form in random.sample(plan, count):
            paper.append(_fresh(kind, form, random, in_the_class, {each.code for each in paper}))
            in_the_class.add(paper[-1].code)
        found.append(paper)
    return found


def write_quiz(
    folder: Path, kinds: Sequence[Kind], versions: int, count: int, seed: str
) -> Path | None:
    """Writes the papers and the key. Returns where an earlier quiz went: it may be printed already."""
    language, course, drawn = get_language(), Course(), papers(kinds, versions, count, seed)
    numbers = list(dict.fromkeys(kind.lesson for kind in kinds))
    values = {
        "language": language,
        "letters": LETTERS,
        "numbers": numbers,
        "titles": [course.assignment(number).title.in_language(language) for number in numbers],
        # On both, to match a paper with its key. The seed would give the answers away.
        "mark": digest(seed.encode(), *(each.code.encode() for each in drawn[0]))[:4],
    }
    environment = new_environment("autograder.course.distribution")
    paper, key = map(environment.get_template, ("quiz_paper.html", "quiz_key.html"))
    pages = {
        f"version-{number}.html": paper.render(values, number=number, questions=questions).encode()
        for number, questions in enumerate(drawn, 1)
    }
    pages[KEY] = key.render(values, papers=drawn, seed=seed).encode()
    earlier, kept = [*folder.glob("version-*.html"), *folder.glob(KEY)], None
    if any(path.read_bytes() != pages.get(path.name) for path in earlier):
        (kept := free_name(folder / "replaced", Path("quiz"))).mkdir()
        for path in earlier:
            path.rename(kept / path.name)
    for name, content in pages.items():
        write_whole(folder / name, content)
    return kept
