"""An instructor writes a lesson, and it is graded."""

import json
import re
import shutil
import unicodedata

import pytest

from autograder.base.installation import ROOT
from autograder.course.authoring.solutions import try_answer
from autograder.course.authoring.source import read_lesson
from autograder.course.catalog import Course
from autograder.course.student import workspace
from tests.classes import ONE, THREE, TWO, Class, call
from tests.own_lessons import CHECKS, FILES, LESSON, answered, built, write


@pytest.fixture(scope="module")
def midterm(tmp_path_factory):
    return built(tmp_path_factory.mktemp("own"))


def test_it_is_graded_with_its_data_and_its_partial_credit(midterm, tmp_path):
    room = Class(tmp_path, lesson="midterm", options=["--course", midterm])
    said = room("release", "midterm")
    assert "students get: pictures/the desk.png, prices.csv\n" in said and "out of 11" in said
    assert "private/answers.csv" in said.partition("stay with you")[2]
    partly = {
        "total": "def total(counts):\n    open('prices.csv', 'w').write('0,0,0')\n    return 0.0",
        "extremes": "def extremes(x):\n    return x.max().item(), x.max().item(), x[0].item()",
        "last": "def last(x):\n    return x[-1]",
        "guess": "guess = {'shape': (3, 2), 'count': ...}",
    }
    files = {f"{ONE}/a.ipynb": answered(midterm, **partly), f"{TWO}/a.ipynb": answered(midterm)}
    room.grade(files | {f"{THREE}/a.ipynb": answered(midterm, kind="assignments")}, "--jobs", 1)
    scores = room.json()["students"][ONE]["exercises"]
    assert {name: each["score"] for name, each in scores.items()} == {
        "total": 0,
        "extremes": 3,
        "last": 1,
        "guess": 1,
    }
    assert room.grades() == {ONE: "5", TWO: "11", THREE: "0"}
    room("feedback"), room("report")
    assert "Partial credit: 33%, for <code>vectors</code>" in room.page(ONE)
    room.mark(ONE, 4, "check_extremes")
    assert room.grades()[ONE] == "6"


@pytest.mark.parametrize(
    ("body", "share"),
    [
        ("return x.min().item(), 0.5, 0.5", 0.25),
        ("return x.min().item(), x.max().item()", 0),
        ("return [x.min().item(), x.max().item(), x[0].item()]", 0),
        ("return min(e.item() for e in x), 0.5, x[0].item()", 0),
        ("return x.min().item(), x.max().item(), x.add_(1)[0].item()", 0),
        ("return x.min().item(), x.max().item(), x[7].item()", 0),
    ],
)
def test_a_part_earns_nothing_where_the_whole_is_at_fault(body, share, midterm):
    exercise = Course.with_own(midterm).exercises("midterm")["extremes"]
    verdict = try_answer(exercise, f"def extremes(x):\n    {body}", ["seed"])
    assert verdict.failure and verdict.share == share


def test_a_change_to_the_data_goes_through_regrade(midterm, tmp_path):
    own = shutil.copytree(midterm, tmp_path / "own")
    room = Class(tmp_path, lesson="midterm", options=["--course", own])
    fixed = "def total(counts):\n    return float(counts @ torch.tensor([3, 5, 9]))"
    room.grade({f"{ONE}/a.ipynb": answered(own, total=fixed), f"{TWO}/a.ipynb": answered(own)})
    assert (room.grades()[ONE], room.grades()[TWO]) == ("11", "11")
    write(own, {"prices.csv": "3,5,10"})
    assert "regrade" in room("release", "midterm") and room.grades()[ONE] == "11"
    assert "prices.csv" in room("regrade", "midterm", "--apply")
    assert (room.grades()[ONE], room.grades()[TWO]) == ("9", "11")


def test_a_student_gets_the_files_and_keeps_their_changes(midterm, tmp_path):
    own, folder = shutil.copytree(midterm, tmp_path / "own"), tmp_path / "en"
    workspace.update_lessons(tmp_path, Course.with_own(own))
    cells = json.loads((folder / "midterm/midterm.ipynb").read_bytes())["cells"]
    assert f"(attachment:{next(iter(cells[0]['attachments']))})" in "".join(cells[0]["source"])
    (prices := folder / "midterm/prices.csv").write_text("mine")
    workspace.update_lessons(tmp_path, Course.with_own(own))
    assert prices.read_text() == "mine"
    workspace.update_lessons(tmp_path, Course.with_own(write(own, {"prices.csv": "1,2,3"})))
    assert (prices.read_text(), (folder / "midterm/earlier/prices.1.csv").read_text()) == (
        "1,2,3",
        "mine",
    )


def test_the_guides_first_lesson_is_short_and_whole(tmp_path):
    guide = (ROOT / "docs/writing-lessons.md").read_text(encoding="utf-8")
    lesson, checks = (
        re.search(rf"(?s){fence}\n(.*?)\n{end}\n", guide)[1]
        for fence, end in [("````markdown", "````"), ("```python", "```")]
    )
    assert len(f"{lesson}\n{checks}".splitlines()) < 30
    built(tmp_path, {"lesson.md": lesson, "checks.py": checks})
    assert Course.with_own(tmp_path).graded("midterm").points == {"first_column": 2}


def test_a_korean_lesson_as_notepad_saves_it(tmp_path, monkeypatch):
    monkeypatch.setenv("MYTORCH_COURSE_LANG", "ko")
    call("new", "중간고사", "--course", tmp_path)
    text = (path := tmp_path / "course/중간고사/lesson.md").read_text(encoding="utf-8")
    text = text.replace("    return", "    # 첫 열\n    return")
    path.write_bytes(text.replace("\n", "\r\n").encode("cp949"))
    built(tmp_path, {}, "중간고사")
    assignment = Course.with_own(tmp_path).graded("중간고사")
    assert assignment.points == {"first_column": 2, "explain_column": 1}
    assert assignment.title.en == "새 수업" and "간격" not in json.dumps(
        assignment.blank, ensure_ascii=False
    )


def test_pasted_text_reads_as_typed_text_does(tmp_path, monkeypatch):
    monkeypatch.setenv("MYTORCH_COURSE_LANG", "ko")
    call("new", "midterm", "--course", tmp_path)
    typed = read_lesson(path := tmp_path / "course/midterm/lesson.md")
    text = re.sub("(?<=[#점)]) ", "\N{NO-BREAK SPACE}", path.read_text(encoding="utf-8"))
    path.write_text(unicodedata.normalize("NFD", text), encoding="utf-8")
    assert read_lesson(path) == typed


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(
    ("file", "old", "new", "at", "fix"),
    [
        ("lesson.md", "the%20desk.png", "Private/key.png", "# Midterm", "outside private/"),
        (
            "lesson.md",
            ":points: 4",
            ":points: [4",
            "```{code-cell}\n:exercise: extremes",
            "options cannot be read",
        ),
        (
            "lesson.md",
            ":exercise: total\n:points: 2\n",
            "",
            "```{code-cell}\ndef total",
            ":exercise: total",
        ),
        (
            "lesson.md",
            "### Predict",
            "### Predict\n\nRubric:\n\n- (1) yes",
            "### Predict",
            "students would read",
        ),
        (
            "lesson.md",
            "### Predict",
            'Why?\n\n+++ {"written": "w", "points": 1}\n\nSo.\n\n### Predict',
            '+++ {"written',
            "End it with",
        ),
        (
            "lesson.md",
            "### Predict",
            '+++ {"writen": "w", "points": 1}\n\nSo.',
            '+++ {"writen',
            "unknown option",
        ),
        (
            "lesson.md",
            "def extremes(x):\n   ",
            "def extremes(x):",
            "```{code-cell}\n:exercise: extremes",
            "line of its own",
        ),
        ("checks.py", "def extremes(x):", "def extremes(x)", "def extremes", "Correct this line"),
        ("checks.py", "min(x.tolist())", "min(x.tolost())", "    return min(", "Correct it"),
        (
            "checks.py",
            '(Path(__file__).parent / "prices.csv")',
            'Path("prices.csv")',
            "PRICES =",
            "Path(__file__)",
        ),
        (
            "checks.py",
            "(draw.tensor([3], torch.int64),)",
            "draw.tensor([3])",
            "@checks.function",
            "(x,)",
        ),
        (
            "checks.py",
            "weights={2: 2}",
            "weights={3: 2}",
            "@checks.function(\n    inputs=lambda draw: (draw.tensor([draw",
            "0, 1, 2",
        ),
        ("checks.py", 'hints="A hint"', "partial=True", "@checks.function", "two or more"),
        ("checks.py", 'hints="A hint"', "seconds=600", "@checks.function", "at most 60"),
        (
            "checks.py",
            "return min(x.tolist()),",
            "return set(),",
            "@checks.function(\n    inputs=lambda draw: (draw.tensor([draw",
            "cannot be compared",
        ),
        (
            "checks.py",
            "@checks.prediction",
            "@checks.prediction()\ndef more(): return 1\n@checks.prediction",
            "@checks.prediction",
            ":exercise: more",
        ),
        (
            "lesson.md",
            "prices\n```",
            "prices.view(2, 2)\n```",
            "```{code-cell}",
            "demonstration ends in RuntimeError",
        ),
        (
            "lesson.md",
            "x.max().item()",
            "x.min().item()",
            "```{code-cell}\n:exercise: extremes",
            "fails its own check",
        ),
    ],
)
def test_an_error_names_the_file_the_line_and_the_fix(
    file, old, new, at, fix, tmp_path, monkeypatch
):
    assert old in FILES[file]
    write(tmp_path, FILES | {file: (text := FILES[file].replace(old, new, 1))})
    monkeypatch.chdir(tmp_path / "course" / "midterm")
    status, printed = call("build", "--course", tmp_path)
    assert (
        status == 2 and re.search(rf"{file}:{line_of(text, at)}\b", printed) and fix in printed
    ), printed
    assert not (tmp_path / "assignments").exists()
    if "demonstration ends" not in fix and "own check" not in fix:
        monkeypatch.setenv("MYTORCH_COURSE_LANG", "ko")
        assert re.search("[가-힣]", call("build", "--course", tmp_path)[1])


SLOW = LESSON.replace(
    "def extremes(x):\n",
    "def extremes(x):\n    from time import process_time as now\n    end = now() + 0.1\n    while now() < end:\n        pass\n",
)


@pytest.mark.costly
def test_a_slow_model_answer_needs_a_limit_of_its_own(tmp_path):
    files = FILES | {"lesson.md": SLOW, "checks.py": CHECKS.replace("rules=[NO_LOOPS]", "count=13")}
    status, printed = call("build", "--course", own := write(tmp_path / "own", files))
    assert status == 2 and "over 2 s" in printed and "seconds=" in printed
    built(own, {"checks.py": files["checks.py"].replace("count=13", "count=13, seconds=7")})
    room = Class(tmp_path, lesson="midterm", options=["--course", own])
    room.grade({f"{ONE}/a.ipynb": answered(own)})
    assert room.grades()[ONE] == "11"
    write(own, files)  # and not built again
    assert "model answers fail: extremes" in room.refusal("regrade", "midterm")


@pytest.mark.costly
def test_a_lesson_can_need_pytorch(real_torch, tmp_path):
    lesson = "# FFT\n\n```{code-cell}\ntorch.fft.fft(torch.ones(2))\n```\n\nPower.\n\n```{code-cell}\n:exercise: power\n:points: 2\ndef power(x):\n    return torch.fft.fft(x).abs()\n```\n"
    checks = "import torch\nfrom autograder.checks.define import *\nchecks = Checks(library='torch')\n@checks.function(inputs=lambda d: (d.tensor([4], FLOATS),), examples=[(torch.ones(2),)])\ndef power(x):\n    return torch.fft.ifft(x, norm='forward').abs()\n"
    own = built(tmp_path / "own", {"lesson.md": lesson, "checks.py": checks}, "fft")
    room = Class(tmp_path, lesson="fft", options=["--course", own])
    room("release", "fft", "--exam")
    room.grade(
        {
            f"{ONE}/a.ipynb": answered(own, "fft"),
            f"{TWO}/a.ipynb": answered(own, "fft", power="def power(x): return x.abs()"),
        }
    )
    assert (room.grades()[ONE], room.grades()[TWO]) == ("2", "0")
