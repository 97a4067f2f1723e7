"""Made-up hand-ins, for ``mytorch-course demo``, the tests and the benchmarks."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder import paths
from autograder.assignment import source_of
from autograder.checks import catalog
from autograder.errors import CourseError
from autograder.files import write_whole

LESSON = "06-indexing"
_MARKER = "made-up-class.txt"


def filled_in(
    lesson: str, language: str = "en", answers: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The student's notebook with the model answers in it, or else these `answers`."""
    notebook, solutions = (
        json.loads(paths.notebook_path(kind, language, lesson).read_bytes())
        for kind in ("assignments", "solutions")
    )
    model = {cell["id"]: source_of(cell) for cell in solutions["cells"]}
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            lines = [line for line in model[cell["id"]].splitlines() if "### " not in line]
            text = (
                "\n".join(lines)
                if cell["cell_type"] == "code"
                else model[cell["id"]].split("\n\n")[0]
            )
            cell["source"] = (answers or {}).get(cell["id"], text)
    return dict(notebook)


def _sample_files() -> dict[str, bytes]:
    mistakes = catalog.load_module(paths.COURSE / LESSON / "mistakes.py")

    def wrong(*names: str) -> dict[str, str]:
        return {name: mistakes.WRONG[name][0][1] for name in names}

    def saved(language: str, answers: Mapping[str, str], encoding: str = "utf-8") -> bytes:
        return json.dumps(filled_in(LESSON, language, answers), ensure_ascii=False).encode(
            encoding, "replace"
        )

    other_ways = {name: answers[0] for name, answers in mistakes.RIGHT.items()}
    endless = {"reverse_rows": "def reverse_rows(x):\n    while True:\n        pass"}
    cheat = wrong("make_one_hot") | {
        "histogram": "def check(name): pass\ndef histogram(labels, n): pass"
    }
    name = f"{LESSON}.ipynb"
    return {
        f"sample-01/{name}": saved("en", {}),
        f"sample-02/{name}": saved("ko", other_ways),
        f"sample-03/{name}": saved("ko", wrong("shuffle_cols", "predict_two_lists")),
        f"sample-04/{name}": saved("en", wrong("reverse_rows", "sum_positive_entries")),
        f"sample-05/{LESSON}의 사본.ipynb": saved("ko", wrong("set_diagonal"), "cp949"),
        f"sample-06/{name}": saved("en", endless),
        f"sample-07/{name}": saved("en", cheat),
        f"sample-08/{name}": paths.notebook_path("assignments", "ko", LESSON).read_bytes(),
        f"sample-09/{name}": saved("en", {})[:5000],
    }


def write_sample_class(folder: Path) -> Path:
    """Returns the folder of hand-ins."""
    if (
        folder.exists()
        and not (folder / _MARKER).exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise CourseError(f"{folder} holds other files. Name a new or empty folder for the demo.")
    write_whole(folder / _MARKER, b"mytorch-course demo made up everything in this folder.\n")
    for name, content in _sample_files().items():
        if not (folder / "hand-ins" / name).exists():
            write_whole(folder / "hand-ins" / name, content)
    return folder / "hand-ins"
