"""Finds an answer in words, even when its cell has lost its label."""

from __future__ import annotations

import re

from autograder.intake.reading import Document
from autograder.lessons.assignment import WrittenQuestion
from autograder.lessons.notebook_format import TEXT_STUB


def _without_stub(text: str) -> str:
    return text.replace(TEXT_STUB, "").replace("YOUR ANSWER HERE", "").strip()


def find_written(document: Document, question: WrittenQuestion) -> str | None:
    """The answer, "" if it was left blank, or None if there is no telling where it is."""
    labelled = [_without_stub(c.source) for c in document.cells if c.key == question.name]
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
