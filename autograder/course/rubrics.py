"""A written question's model answer and rubric, from the one cell that holds both in both languages."""

import re

from autograder.assignment import Rubric, RubricItem
from mytorch.language import Text

_ITEMS = re.compile(r"(?m)^(Rubric|채점 기준):\s*\n((?:[-*] \(-?[\d.]+\) .*\n?(?:  +\S.*\n?)*)+)")
_ITEM = re.compile(r"(?m)^[-*] \((-?\d*\.?\d+)\) (.*(?:\n  +\S.*)*)")
_PARAGRAPH = re.compile(r"```.*?```|\S.*?(?=\n\n|\Z)", re.DOTALL)


def _by_language(text: str) -> Text:
    """Sorts paragraphs into English and Korean. Code goes with the paragraph before it."""
    parts: dict[str, list[str]] = {"en": [], "ko": []}
    language = "en"
    for paragraph in _PARAGRAPH.findall(text):
        if not paragraph.startswith("```"):
            language = "ko" if re.search("[가-힣]", paragraph) else "en"
        parts[language].append(paragraph)
    english, korean = "\n\n".join(parts["en"]), "\n\n".join(parts["ko"])
    return Text(english or korean, korean or english)


def read_rubric(cell: str) -> Rubric:
    """Parses a model answer's cell. Raises ValueError if the two languages' items do not agree."""
    lists = {heading: _ITEM.findall(body) for heading, body in _ITEMS.findall(cell)}
    english, korean = lists.get("Rubric"), lists.get("채점 기준")
    english, korean = english or korean or [], korean or english or []
    if [float(points) for points, _ in english] != [float(points) for points, _ in korean]:
        raise ValueError("the rubric needs the same items, with the same points, in both languages")
    items = (
        RubricItem(float(points), Text(" ".join(en.split()), " ".join(ko.split())))
        for (points, en), (_, ko) in zip(english, korean, strict=True)
    )
    return Rubric(_by_language(_ITEMS.sub("", cell)), tuple(items))


def rubric_of(cell: str) -> Rubric:
    """As `read_rubric`, but items that do not agree stay in the model answer as prose."""
    try:
        return read_rubric(cell)
    except ValueError:  # the build refuses these, but a lesson folder may be older than that rule
        return Rubric(_by_language(cell), ())
