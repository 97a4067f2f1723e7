"""What of a built notebook goes to students: the fields that are listed here, and no comment."""

import json
import re
from typing import Any

from autograder.base.notebooks import METADATA_KEY, as_given, checksum, source_of, text_digest

Notebook = dict[str, Any]

_CELL_METADATA = ("nbgrader", "tags", "slideshow", "editable", "deletable")
_METADATA = ("kernelspec", "language_info", METADATA_KEY)
_CODE_OR_COMMENT = re.compile(
    r"""(?P<code>^[ ]*(?P<fence>`{3,}|~{3,}).*?^[ ]*(?P=fence) | (?P<ticks>`+)[^\n]+?(?P=ticks))
    | <!--.*?(?:-->|\Z)
    | ^[ ]{0,3}%[^\n]*\n?                     # MyST's comment
    | ^[ ]{0,3}\[[^\]\n]*\]:[ ]*(?:\#|<>)[ ][^\n]*\n?  # a link that is defined only to hide its title
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def without_comments(text: str) -> str:
    """Markdown text without the notes that its author did not mean to show."""
    return _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", text).strip()


def has_open_comment(text: str) -> bool:
    pieces = (found[0] for found in _CODE_OR_COMMENT.finditer(text))
    return any(each.startswith("<!--") and not each.endswith("-->") for each in pieces)


def _public_cell(cell: dict[str, Any]) -> dict[str, Any]:
    metadata = {name: value for name, value in cell["metadata"].items() if name in _CELL_METADATA}
    found = {"cell_type": cell["cell_type"], "id": cell["id"], "metadata": metadata}
    if cell["cell_type"] == "code":
        return found | {"execution_count": None, "outputs": [], "source": cell["source"]}
    text = without_comments(source_of(cell))
    pictures = {k: v for k, v in cell.get("attachments", {}).items() if f"attachment:{k}" in text}
    found["source"] = text.splitlines(keepends=True)
    return found | {"attachments": pictures} if pictures else found


def public_notebook(notebook: Notebook) -> Notebook:
    """A copy without outputs, comments, or metadata that an editor has added."""
    found: Notebook = {
        "cells": list(map(_public_cell, notebook["cells"])),
        "metadata": {k: v for k, v in notebook["metadata"].items() if k in _METADATA},
        "nbformat": notebook["nbformat"],
        "nbformat_minor": notebook["nbformat_minor"],
    }
    found["metadata"]["language_info"] = {"name": "python"}
    ours = found["metadata"].get(METADATA_KEY, {})
    found["metadata"][METADATA_KEY] = ours | as_given(found)
    return found


def was_typed_in(notebook: Notebook) -> bool:
    """Whether its text has changed since it was built, as when its author has tried it out."""
    if built_as := notebook["metadata"].get(METADATA_KEY, {}).get("edition"):
        return bool(built_as != text_digest(notebook))
    graded = (cell for cell in notebook["cells"] if "nbgrader" in cell["metadata"])
    return any(cell["metadata"]["nbgrader"].get("checksum") != checksum(cell) for cell in graded)


def as_file(notebook: Notebook) -> bytes:
    """The notebook as the build writes it."""
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
