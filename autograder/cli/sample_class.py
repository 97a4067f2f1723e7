"""Made-up hand-ins, for ``mytorch-course demo``, the tests and the benchmarks."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder.base.errors import CourseError
from autograder.base.files import write_whole, zipped
from autograder.base.installation import ROOT
from autograder.base.notebooks import source_of
from autograder.course.catalog import Course, load_module
from autograder.runner.ways import is_confined_natively
from mytorch.language import Text

LESSON = "06-indexing"
_MARKER = "made-up-class.txt"


def filled_in(
    lesson: str, language: str = "en", answers: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The student's notebook with the model answers in it, or else these `answers`."""
    notebook, solutions = (
        json.loads(Course.from_environment().notebook_path(kind, language, lesson).read_bytes())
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
    mistakes = load_module(ROOT / "course" / LESSON / "mistakes.py")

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
        f"sampleone_9001_501_{name}": saved("en", {}),
        f"예시이_9002_502_{name}": saved("ko", other_ways),
        f"예시삼_LATE_9003_503_{name}": saved("ko", wrong("shuffle_cols", "predict_two_lists")),
        f"samplefour_9004_504_{name}": saved(
            "en", wrong("shuffle_cols", "reverse_rows", "sum_positive_entries")
        ),
        f"예시오_9005_505_{LESSON}의 사본.ipynb": saved("ko", wrong("set_diagonal"), "cp949"),
        f"samplesix_9006_506_{name}": saved("en", endless),
        f"sampleseven_9007_507_{name}": saved("en", cheat),
        f"예시팔_9008_508_{name}": Course().notebook_path("assignments", "ko", LESSON).read_bytes(),
        f"samplenine_9009_509_{name}": saved("en", {})[:5000],
        f"예시쌍둥이_9010_510_{name}": saved("ko", {}),
    }


_NAMES = "Sample One,예시이,예시삼,Sample Four,예시오,Sample Six,Sample Seven,예시팔,Sample Nine,예시쌍둥이,예시쌍둥이"


def write_sample_class(folder: Path) -> list[list[str]]:
    """Writes a roster and a Canvas download, and returns the commands of a whole term."""
    if (
        folder.exists()
        and not (folder / _MARKER).exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        message = Text(
            "{folder} holds other files. Name a new or empty folder for the demo.",
            "다른 파일이 있는 폴더입니다. 새 폴더나 빈 폴더를 지정하세요: {folder}",
        )
        raise CourseError(message(folder=folder))
    write_whole(folder / _MARKER, b"mytorch-course demo made up everything in this folder.\n")
    roster, download, classroom = (
        str(folder / name) for name in ("roster.csv", "submissions.zip", "class")
    )
    rows = [f"{20990001 + number},{name}" for number, name in enumerate(_NAMES.split(","))]
    write_whole(Path(roster), "\r\n".join(["수강생 명단", "학번,성명", *rows]).encode("cp949"))
    write_whole(Path(download), zipped(_sample_files()))
    in_class = ["--class", classroom]
    ours = (
        [] if is_confined_natively() else ["--unconfined"]
    )  # this code is ours, and needs no sandbox
    return [
        ["init", classroom, "--roster", roster, "--timezone", "Asia/Seoul"],
        ["release", LESSON, *in_class],
        ["grade", LESSON, download, *in_class, *ours],
        ["feedback", *in_class],
        ["report", *in_class],
        ["export", *in_class, "-o", str(folder / "grades.xlsx")],
    ]
