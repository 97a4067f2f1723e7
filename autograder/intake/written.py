"""Finds an answer in words, even when its cell has lost its label."""

import re
from collections.abc import Iterator
from itertools import takewhile

from autograder.assignment import Assignment, Question
from autograder.base.notebooks import TEXT_STUB
from autograder.intake.reading import Cell, Document

_SENTENCE = re.compile(r"""[#"'].{0,200}?\b(?:[^\W\d]{1,20}[,.:']? ){5}""")


def _without_stub(text: str) -> str:
    return text.replace(TEXT_STUB, "").replace("YOUR ANSWER HERE", "").strip()


def _around(cells: list[Cell], name: str, assignment: Assignment) -> Iterator[Cell]:
    """The answer's cell, with those that the student has added before and after it."""

    def is_theirs(at: int) -> bool:
        cell = cells[at]
        is_known = cell.source in assignment.own_text or cell.source in assignment.demonstrations
        return not (is_known or cell.key in assignment.cell_keys)

    for own in (at for at, cell in enumerate(cells) if cell.key == name):
        before = list(takewhile(is_theirs, range(own - 1, -1, -1)))[::-1]
        after = takewhile(is_theirs, range(own + 1, len(cells)))
        yield from (cells[at] for at in (*before, own, *after))


def _has_stray_text(document: Document, assignment: Assignment) -> bool:
    """Whether the student has written words that belong to no written question."""
    placed = [
        c
        for q in assignment.written.values()
        for c in _around(document.cells, q.answer_cell, assignment)
    ]

    def is_stray(cell: Cell) -> bool:
        text = cell.source
        if (
            cell in placed
            or text in assignment.own_text
            or text.strip() in assignment.demonstrations
        ):
            return False
        if cell.key in assignment.cell_keys:  # they may have typed on in one of ours
            return not cell.is_code and any(
                own in text for own in assignment.own_text if own != TEXT_STUB
            )
        if cell.is_code:  # in a script, our own text is comments
            return bool(document.lesson and _SENTENCE.search(text[:2000]))
        return bool(_without_stub(text)) and not cell.key.startswith("starter-")

    return any(map(is_stray, document.cells))


def find_written(document: Document, question: Question, assignment: Assignment) -> str | None:
    """The answer, "" if it was left blank, or None if there is no telling where it is."""
    answer = _in_its_place(document, question, assignment)
    return None if answer == "" and _has_stray_text(document, assignment) else answer


def _in_its_place(document: Document, question: Question, assignment: Assignment) -> str | None:
    labelled = []
    for cell in _around(document.cells, question.answer_cell, assignment):
        text = _without_stub(cell.source)
        is_added_code = text and cell.is_code and cell.key != question.answer_cell
        labelled.append(f"```python\n{text}\n```" if is_added_code else text)
    if any(labelled):
        return "\n\n".join(dict.fromkeys(filter(None, labelled)))
    # Exports turn text into comments, or into strings.
    everything = "\n\n".join(
        re.sub(r'(?m)^# ?|^"""|"""$', "", cell.source) if cell.is_code else cell.source
        for cell in document.cells
    )
    everything = "\n".join(line.rstrip() for line in everything.splitlines()) + "\n"
    for last_line, next_line in question.between:
        _, found_start, rest = everything.partition(last_line)
        between, found_end, _ = rest.partition(next_line.lstrip("# ") + "\n")
        if found_start and found_end:
            answer = _without_stub(between.rstrip("# "))
            if answer or "YOUR ANSWER HERE" in between:
                return answer
    return "" if labelled else None
