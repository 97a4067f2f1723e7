"""A made-up, honest class of any size. Its wording and its mistakes are drawn at random."""

import contextlib
import io
import json
import random
import re
import threading
from pathlib import Path
from unittest import mock

from autograder.base.files import zipped
from autograder.base.installation import ROOT
from autograder.cli import main
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course, load_module
from autograder.runner.supervisor import Runner

LESSON = "06-indexing"
_SENTENCES = {
    "en": [
        "{A slice|Slicing|The slice `x[0:2]`|Basic indexing|`x[0:2]`} {gives|returns|is|makes|only creates} {a view|a view of x|a window on the data|another layout}{, which shares| that uses| with| and keeps} {the same storage|x's memory|the original storage|the same slots}{, so x changes|, so the write reaches x|| and x is modified}.",
        "{A list|With a list, PyTorch|Indexing with a list|`x[[0, 1]]`|Fancy indexing} {copies|has to copy|makes a copy of|allocates new memory for} {the rows|the data|the elements|them}{ because|, since|, as} {no stride can describe it|the indices could be anything|strides cannot express arbitrary positions|the steps need not be equal}.",
        "{The zeros go into|We only write to|The assignment changes|It modifies} {a temporary|that copy|the new tensor|a temporary copy}{, which is thrown away| and then it is gone|| instead of x}.",
        "{Use|A fix is|This works:|I would write|Instead do} {`x[[0, 1], 1] = 0`|`x[0:2, 1] = 0`|`x[:2][:, 1] = 0`}.",
    ],
    "ko": [
        "{슬라이스는|`x[0:2]`는|슬라이싱 결과는|첫 번째 줄은} {같은 스토리지를|원본의 메모리를|x의 스토리지를|데이터를} {공유하는|그대로 읽는|함께 쓰는|가리키는} {뷰라서|뷰이므로|뷰이기 때문에} {x도 바뀝니다|원본이 수정됩니다|값을 쓰면 x에 반영됩니다|쓰기가 남습니다}.",
        "{리스트 인덱싱은|`x[[0, 1]]`은|반면 리스트는|정수 배열 인덱싱은} {스트라이드로 나타낼 수 없어|간격이 일정하지 않을 수 있어|아무 위치나 고를 수 있어서|규칙이 없으므로} {복사본을 만듭니다|새 스토리지에 복사합니다|항상 복사됩니다|새 텐서를 돌려줍니다}.",
        "{0은|대입한 값은|그래서 0이} {복사본에만|임시 텐서에|새 메모리에} {쓰이고 버려집니다|들어간 뒤 사라집니다|기록될 뿐입니다}.",
        "{고치려면|대신|따라서} {`x[[0, 1], 1] = 0`|`x[0:2, 1] = 0`}{처럼 한 번에 대입합니다|으로 쓰면 됩니다|을 씁니다}.",
    ],
}


def number_of(at: int) -> str:
    return str(20990001 + at)


def name_of(at: int) -> str:
    if at % 41 == 3:
        return f"Sample Wolfeschlegelstein-Montgomery de la Fuente {at}"
    return f"예시학생 {at}" if at % 2 else f"Sample Student {at}"


def words(rng: random.Random, language: str) -> str:
    if rng.random() < 0.04:
        return rng.choice(["", "It is a copy."])
    chosen = [each for each in _SENTENCES[language] if rng.random() < 0.85]
    return re.sub(r"{(.*?)}", lambda found: rng.choice(found[1].split("|")), " ".join(chosen))


def notebooks(lesson: str, size: int, is_whole: bool = False) -> dict[str, bytes]:
    """By student. Their code comes in 40 kinds. Unless `is_whole`, only the answers' cells are there."""
    samples = load_module(ROOT / "course" / lesson / "mistakes.py")
    assignment, found = Course().assignment(lesson), {}
    blanks = {language: filled_in(lesson, language) for language in _SENTENCES}
    for at in range(size):
        rng, kind = random.Random(f"{lesson}{at}"), random.Random(f"{lesson} kind {at % 40}")
        language, weakness = "ko" if at % 2 else "en", 0.7 if at % 40 == 7 else kind.random() * 0.3
        answers = {
            name: kind.choice(samples.WRONG[name])[1]
            for name in assignment.exercises
            if kind.random() < weakness
        }
        answers |= {each.name: words(rng, language) for each in assignment.written.values()}
        cells = [
            cell | {"source": answers.get(cell["id"], cell["source"])}
            for cell in blanks[language]["cells"]
            if is_whole or "nbgrader" in cell["metadata"]
        ]
        notebook = blanks[language] | {"cells": cells}
        notebook["metadata"] = notebook["metadata"] | {"saved": at}
        if rng.random() > 0.02:
            found[number_of(at)] = json.dumps(notebook, indent=1, ensure_ascii=False).encode()
    return found


def write_inputs(
    folder: Path, size: int, lessons: list[str], is_whole: bool = False
) -> list[list[str]]:
    """Returns the commands that make a class of them."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = [f"{number_of(at)},{name_of(at)},{'ABC'[at % 3]}\n" for at in range(size)]
    (folder / "roster.csv").write_text("".join(["Student ID,Name,Section\n", *rows]), "utf-8")
    classroom = str(folder / "tensors-2027")
    steps = [["init", classroom, "--roster", str(folder / "roster.csv"), "--timezone=Asia/Seoul"]]
    for lesson in lessons:
        files = {
            f"Lab_{student}_attempt_2020-03-0{1 + (int(student) % 23 == 0)}-10-00-00_a.ipynb": content
            for student, content in notebooks(lesson, size, is_whole).items()
        }
        (folder / f"{lesson}.zip").write_bytes(zipped(files))
        steps.append(
            ["deadline", lesson, "--class", classroom, "--due=2020-03-01", "--late-penalty=10"]
        )
        steps.append(["grade", lesson, str(folder / f"{lesson}.zip"), "--class", classroom])
    return steps


class _RunsEachOnce(Runner):
    """Grading is not what is measured here."""

    outcomes: dict[object, object] = {}  # noqa: RUF012
    lock = threading.Lock()

    def run(self, program, passes=None):
        key = repr(program)
        with self.lock:
            if key not in self.outcomes:
                self.outcomes[key] = super().run(program, passes)
        return self.outcomes[key]


def make_class(folder: Path, size: int, lessons: list[str], is_whole: bool = False) -> Path:
    with (
        mock.patch("autograder.runner.fallback.Runner", _RunsEachOnce),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for step in write_inputs(folder, size, lessons, is_whole):
            assert main([*step, *["--jobs=1"] * (step[0] == "grade")]) == 0, step
    return folder / "tensors-2027"
