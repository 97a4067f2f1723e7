"""Lines a student's notebook up with the instructor's, whatever has become of its cells' labels."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from autograder.imported.code import defined_in, statements_of
from autograder.imported.notebooks import SourceCell, SourceNotebook
from autograder.intake.reading import Cell, Document, read_document

_ENOUGH_TEXT, _ENOUGH_NAMES = 0.3, 0.5
_NEARLY, _LONGEST_COMPARED = 0.85, 2000
_MOST_COMPARED = 200


class Found(NamedTuple):
    """A cell of a mended notebook."""

    cell: Cell | None
    """The student's. None for one of the instructor's that was deleted, and is put back."""
    given: SourceCell | None
    """The instructor's that it stands for. None for one that the student has added."""
    is_untouched: bool = False


def gist(cell: Cell) -> tuple[str, ...]:
    """What a cell says, without the spacing and the comments that an export changes."""
    if cell.is_code:
        return tuple(" ".join(each.source.split()) for each in statements_of(cell.source))
    return (" ".join(cell.source.split()),) if cell.source.strip() else ()


class Template:
    """An instructor's notebook, ready to be compared with many students'."""

    def __init__(self, notebook: SourceNotebook) -> None:
        self.notebook, self.cells = notebook, notebook.cells
        self._blanks = read_document(notebook.blank).cells
        self._gists = list(map(gist, self._blanks))
        self._whole_gists = list(map(gist, read_document(notebook.solved).cells))
        self._by_key = {each.key: at for at, each in enumerate(self.cells) if each.key}

    @cached_property
    def answers(self) -> list[SourceCell]:
        """The code cells that students fill in."""
        return [each for each in self.cells if each.is_code and each.role in ("answer", "marked")]

    def likeness(self, document: Document) -> float:
        """How much of this notebook a document has, or 0 if too little. Ids alone may be another's too."""
        fixed = (
            at
            for at, c in enumerate(self.cells)
            if not c.is_frame and c.role not in ("answer", "marked")
        )
        texts = [{self._gists[at], self._whole_gists[at]} for at in fixed if self._gists[at]]
        theirs = set(map(gist, document.cells))
        names = {name for each in self.answers for name in defined_in(each.source)}
        keys = {each.key for each in self.cells if each.is_graded}
        by_text = sum(not each.isdisjoint(theirs) for each in texts) / (len(texts) or 1)
        by_names = len(names & defined_in("\n".join(c.source for c in document.cells))) / (
            len(names) or 1
        )
        by_keys = len(keys & {each.key for each in document.cells}) / len(keys)
        is_enough = by_text >= _ENOUGH_TEXT or by_names >= _ENOUGH_NAMES or (by_keys and not texts)
        return by_text + by_names + by_keys if is_enough else 0

    def _by_label(self, cells: Sequence[Cell]) -> list[int | None]:
        """Of several copies of a locked cell, one stands for it, and the rest are the student's own."""
        places = [self._by_key.get(each.key) for each in cells]
        for place in {each for each in places if each is not None}:
            copies = [at for at, each in enumerate(places) if each == place]
            if copies[1:] and self.cells[place].role not in ("answer", "marked"):
                real = max(copies, key=lambda at: (gist(cells[at]) == self._gists[place], at))
                for at in copies:
                    places[at] = place if at == real else None
        return places

    def _free(self, places: Sequence[int | None], at: int) -> list[int]:
        """The instructor's cells that nothing stands for, and that belong between a cell's neighbours."""
        before = next((each for each in reversed(places[:at]) if each is not None), -1)
        after = next(
            (each for each in places[at:] if each is not None and each > before), len(self.cells)
        )
        return [each for each in range(before + 1, after) if each not in places]

    def _is_nearly(self, cell: Cell, place: int) -> bool:
        ours, theirs = (each.source[:_LONGEST_COMPARED] for each in (cell, self._blanks[place]))
        is_fixed = self.cells[place].role not in ("answer", "marked")
        return is_fixed and SequenceMatcher(None, ours, theirs).ratio() >= _NEARLY

    def _places(self, cells: Sequence[Cell]) -> list[int | None]:
        """For each of a student's cells, the place of the instructor's that it stands for."""
        places, gists = self._by_label(cells), list(map(gist, cells))

        def is_the_same(at: int, place: int) -> bool:
            return gists[at] == self._gists[place]

        def defines_the_same(at: int, place: int) -> bool:
            given = self.cells[place]
            return given in self.answers and bool(
                defined_in(given.source) & defined_in(cells[at].source)
            )

        def is_in_its_place(at: int, place: int) -> bool:
            given = self.cells[place]
            return given.role in ("answer", "marked") and given.is_code == cells[at].is_code

        for fits in (
            lambda at, place: is_the_same(at, place) and self._gists.count(gists[at]) == 1,
            is_the_same,
            defines_the_same,
            lambda at, place: self._is_nearly(cells[at], place),
            is_in_its_place,
        ):
            unknown = [
                at for at, each in enumerate(places) if each is None and cells[at].source.strip()
            ]
            for at in unknown[:_MOST_COMPARED]:
                free = (each for each in self._free(places, at) if gists[at] or self._gists[each])
                places[at] = next((each for each in free if fits(at, each)), None)
        return places

    def mended(self, document: Document) -> list[Found]:
        """A document's cells in their order, with the tests and locked cells that it lacks put back."""
        places = self._places(document.cells)
        lost = [
            at
            for at, each in enumerate(self.cells)
            if at not in places and each.role in ("test", "locked")
        ]
        found = []
        for cell, place in zip(document.cells, places, strict=True):
            while place is not None and lost and lost[0] < place:
                found.append(Found(None, self.cells[lost.pop(0)], True))
            if place is None:
                found.append(Found(cell, None, gist(cell) in self._gists and bool(gist(cell))))
            else:
                is_untouched = cell.source.split() == self._blanks[place].source.split()
                found.append(Found(cell, self.cells[place], is_untouched))
        return found + [Found(None, self.cells[each], True) for each in lost]


def with_those_added(mended: Sequence[Found], given: SourceCell) -> Iterator[int]:
    """The places of the cells that stand for one of the instructor's, and of those added just below."""
    for at, each in enumerate(mended):
        if each.given is given:
            yield at
            yield from takewhile(lambda below: not mended[below].given, range(at + 1, len(mended)))
