"""What the build writes into a notebook, and the grader looks for in one."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from typing import Any

METADATA_KEY = "mytorch_course"
FORMAT_VERSION = 1
STUDENT_CELL = "course-student"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

# Answer cells are the same in both languages, so their placeholders carry both.
CODE_STUB = "# YOUR CODE HERE / 여기에 코드를 작성하세요\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE / 이 셀을 더블클릭하고 여기에 답을 쓰세요"


def text_digest(notebook: Mapping[str, Any]) -> str:
    """A digest that changes with any cell's text, and with nothing else."""
    texts = ["".join(cell.get("source", "")) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]


def source_of(cell: Mapping[str, Any]) -> str:
    return "".join(cell["source"])


def cell_digest(key: str, text: str) -> str:
    """A short digest of one cell's text. `digestOf` in the JupyterLab extension gives the same."""
    plain = text.replace("\r", "").rstrip(" \t\n")
    return f"{zlib.crc32(f'{key} {plain}'.encode(errors='replace')):08x}"


def as_given(notebook: Mapping[str, Any]) -> dict[str, str]:
    """The metadata by which a notebook's text is known later: as a whole, and cell by cell."""
    cells = (cell_digest(key_of(cell), source_of(cell)) for cell in notebook["cells"])
    return {"edition": text_digest(notebook), "given": " ".join(cells)}


def field_of(value: Any, *keys: str) -> Any:
    """What lies under these keys in JSON that may be damaged, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def key_of(cell: Mapping[str, Any]) -> str:
    """A cell's label: its `grade_id`, which survives copying, or else its id."""
    key = field_of(cell, "metadata", "nbgrader", "grade_id") or cell.get("id")
    return key if isinstance(key, str) else ""


def shows_a_pass(cell: Mapping[str, Any], marks: str = "✓") -> bool:
    """Whether a test cell was saved with the mark of a pass among its outputs."""
    outputs = cell.get("outputs")
    for output in outputs if isinstance(outputs, list) else ():
        text = field_of(output, "data", "text/plain")
        first_line = text[0] if isinstance(text, list) and text else text
        if isinstance(first_line, str) and first_line.startswith(tuple(marks)):
            return True
    return False


def is_locked(cell: Mapping[str, Any]) -> bool:
    about = cell["metadata"]["nbgrader"]
    return bool(not about.get("solution") and (about.get("grade") or about.get("locked")))


def checksum(cell: Mapping[str, Any]) -> str:
    """A graded cell's checksum, as nbgrader works it out.

    Importing nbgrader for this would take seconds, so a test holds the two together instead.
    """
    about = cell["metadata"]["nbgrader"]
    grade, solution = about.get("grade", False), about.get("solution", False)
    covered = [
        source_of(cell),
        cell["cell_type"],
        grade,
        solution,
        is_locked(cell),
        about["grade_id"],
    ]
    covered += [float(about["points"])] if grade else []
    return hashlib.md5("".join(map(str, covered)).encode(), usedforsecurity=False).hexdigest()
