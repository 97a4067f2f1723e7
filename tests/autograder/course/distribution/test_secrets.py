"""With a marker wherever an author might leave a secret, none is in anything that a student can get."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from random import Random

import pytest

from autograder.checks import display
from autograder.checks.recorded import read_records, records_of
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course, load_module
from autograder.course.distribution import kit
from autograder.course.public_notebook import without_comments
from tests.classes import ONE, Class, call
from tests.own_lessons import answered, everything_in, write
from tests.servers import jupyter

SEQUENCES = int(os.environ.get("SEQUENCES", 1))
LESSON = """\
---
note: SECRET_ front matter
files: [tables]
---
# TITLE_@

<!-- SECRET_ comment

## SECRET_ heading

![](key.png) [key](solutions.pdf) -->
% SECRET_ myst

[//]: # (SECRET_ link)

Not `solutions.pdf`, but [the sheet](sheet%201.pdf). <!-- SECRET_ inline -->

```{code-cell}
# not "정답.xlsx"
np.loadtxt("prices.csv", delimiter=",")
```

### `first`

```{code-cell}
:exercise: first
:points: 2
### BEGIN SOLUTION
def SECRET_helper(x):
    return x[:, 0]
### END SOLUTION
def first(x):  # SECRET_
    # SECRET_ before the docstring
    \"""The task, in a docstring.\"""
    return SECRET_helper(x)  # SECRET_
```

### Predict

```{code-cell}
:exercise: guess
:points: 1
guess = "SECRET_prediction"
```

### Explain

+++ {"written": "why", "points": 1}

### BEGIN SOLUTION
SECRET_ answer
### END SOLUTION

Rubric:

- (1) SECRET_ rubric
"""
CHECKS = """\
from pathlib import Path

import mytorch as torch
from autograder.checks.define import NO_LOOPS, Checks, Slip, like, without

checks = Checks()  # SPEC_@
KEY = (Path(__file__).parent / "private" / "key.txt").read_text()


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(2)),),
    examples=[(torch.tensor([[1, 2], [3, 4]]),)],
    hints="HINT_@",
    rules=[NO_LOOPS, without("select")],
    memory="view",
    slips=[Slip("SPEC_@", "SPEC_@ slip", gives=lambda x: x[-1])],
)
def first(x):
    print("SPEC_@ printed")
    if not x.numel(): raise ValueError("SPEC_@")
    return like(x, [row[0] for row in x.tolist()])


@checks.prediction()
def guess():
    return KEY
"""
STRAYS = (
    "solutions.pdf",
    "정답.xlsx",
    "key.png",
    "tables/lesson.md.bak",
    "marks/2026.csv",
    "solve.py",
    "__pycache__/checks.pyc",
)
GIVEN = {"prices.csv": "3,5", "sheet 1.pdf": "sheet", "tables/a.csv": "1"}
NAMES = ("homework", "midterm", "next-year")


def files_of(name):
    sources = {
        "lesson.md": LESSON.replace("@", name),
        "checks.py": CHECKS.replace("_@", f"_{name}"),
    }
    return (
        sources
        | GIVEN
        | dict.fromkeys(STRAYS, "SECRET_")
        | {"private/key.txt": "SECRET_prediction"}
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    for name in NAMES:
        write(root, files_of(name), name)
    status, printed = call("build", "--course", root)
    assert status == 0 and "get these lines" not in printed, printed
    return root


@pytest.fixture
def own(built, tmp_path):
    return shutil.copytree(built, tmp_path / "own")


@pytest.fixture
def room(own, tmp_path, monkeypatch):
    names = Course.names  # each of our lessons would add seconds to a site
    monkeypatch.setattr(
        Course, "names", lambda self: [n for n in names(self) if n < "01" or n in NAMES]
    )
    (tmp_path / "exchange").mkdir()
    return Class(
        tmp_path, lesson="midterm", options=["--course", own, "--exchange", tmp_path / "exchange"]
    )


def holding(files, word):
    return [name for name, content in files.items() if word.encode() in content or word in name]


def spoil(own, name):
    """As when its author opens the built notebook, and runs it."""
    path = own / "assignments/en" / name / f"{name}.ipynb"
    notebook = json.loads(path.read_bytes())
    notebook["metadata"]["widgets"] = "SECRET_"
    for cell in notebook["cells"]:
        cell["metadata"]["note"] = "SECRET_"
        if cell["cell_type"] == "code":
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "SECRET_"}]
    path.write_text(json.dumps(notebook))


def hand_in(room, own, name):
    """Through the exchange, where its feedback goes too."""
    folder = f"exchange/class/inbound/{ONE}+{name}+2020-03-01 00:00:00.000000 UTC+x"
    room.write(
        f"{folder}/{name}.ipynb", answered(own, name, "assignments", first="def first(x): return x")
    )
    room.write(f"{folder}/submission_secret.txt", name), room.write(f"{folder}/timestamp.txt", "")
    room("grade", name)


class Author:
    """Works with three lessons at random, and knows what students should have of each."""

    def __init__(self, room, own, seed):
        self.room, self.own, self.random = room, own, Random(seed)
        self.out, self.exams, self.closed = set(), set(), set()

    def build(self, name):
        assert call("build", name, "--course", self.own)[0] == 0

    def litter(self, name):
        spoil(self.own, name), write(self.own, {f"new-{self.random.random()}.csv": "SECRET_"}, name)
        if name in self.out:
            self.room.write(f"class/release/{name}/notes.txt", "SECRET_")
            self.release(name)

    def release(self, name):
        flag = self.random.choice([[], [], ["--exam"], ["--no-exam"]])
        self.room("release", name, *flag)
        self.out.add(name)
        self.exams = (
            self.exams | {name}
            if flag == ["--exam"]
            else self.exams - {name}
            if flag
            else self.exams
        )

    def withdraw(self, name):
        self.room("release", name, "--withdraw"), self.out.discard(name)

    def close(self, name):
        self.room("deadline", name, "--closed"), self.closed.add(name)

    def feedback(self, name):
        if name not in self.out:
            return
        hand_in(self.room, self.own, name), self.room("feedback")
        pages = everything_in(
            self.room.folder / "exchange/class/feedback", self.room.root / "feedback"
        )
        assert bool(holding(pages, f"TITLE_{name}")) == (name not in self.exams - self.closed)
        assert not holding(pages, "SECRET_")

    def site(self, name):
        named = {name} & self.exams & self.out
        self.room("site", site := self.room.folder / "site", *(f"--exam={each}" for each in named))
        ours = {
            n: c
            for n, c in everything_in(site).items()
            if not re.search("/lite/(build|extensions)/", n)
        }  # JupyterLab has every word
        self.search(ours, self.out - self.exams | named)

    def gradescope(self, name):
        """What a student sees there at once, of a wrong answer and a right prediction."""
        root = self.room.folder / f"gradescope-{self.random.random()}"
        self.room("gradescope", name, "-o", root / "a.zip")
        zipfile.ZipFile(root / "a.zip").extractall(root / "source")
        zipfile.ZipFile(root / "source" / kit.NAME).extractall(root / "kit")
        self.room.write(
            f"{root.name}/submission/a.ipynb",
            answered(self.own, name, first="def first(x): return x[-1]"),
        )
        subprocess.run(
            [sys.executable, "-m", "autograder.gradescope", root], cwd=root / "kit", check=True
        )
        shown = json.loads((root / "results/results.json").read_bytes())["output"]
        assert "◇ guess" in shown and "SPEC_" not in shown and "SECRET_" not in shown

    def search(self, files, allowed):
        assert not holding(files, "SECRET_") and not holding(files, "SPEC_")
        assert {name for name in NAMES if holding(files, f"TITLE_{name}")} <= allowed
        assert not [name for name in self.exams if holding(files, f"HINT_{name}")]

    def search_handouts(self):
        root, outbound = self.room.root, self.room.folder / "exchange/class/outbound"
        for name in NAMES:
            files = everything_in(root / "release" / name, outbound / name)
            files |= {
                n: c
                for n, c in everything_in(root / "handouts").items()
                if f"/handouts/{name}.zip" in n
            }
            assert bool(files) == (name in self.out) == bool(holding(files, f"TITLE_{name}"))
            self.search(files, self.out - self.exams | {name})


@pytest.mark.costly
@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_no_sequence_of_commands_lets_a_secret_out(room, own, seed):
    author = Author(room, own, seed)
    steps = (
        ["release"] * 5 + ["feedback"] * 2 + ["build", "litter", "withdraw", "close", "gradescope"]
    )
    steps = [*author.random.sample(steps, len(steps)), "site"]
    steps.insert(author.random.randrange(4, len(steps)), steps.pop())
    for step in steps:
        getattr(author, step)(author.random.choice(NAMES[:2]))
        author.search_handouts()


@pytest.mark.costly
def test_release_says_what_goes_and_what_stays(room, own):
    spoil(own, "homework")
    said = room("release", "homework")
    assert f"students get: {', '.join(GIVEN)}\n" in said
    assert (
        "with you: key.png, marks/2026.csv, private/key.txt, solutions.pdf, solve.py, tables/lesson.md.bak, 정답.xlsx"
        in said
    )
    files = everything_in(room.root / "handouts")
    assert not holding(files, "SECRET_") and holding(files, "The task, in a docstring")
    assert holding(files, "HINT_homework") and "private/" in room.refusal(
        "release", "homework", "--open-checks"
    )
    (own / "assignments/ko/midterm/midterm.ipynb").write_bytes(
        answered(own, "midterm", "assignments", first="x")
    )
    assert "has been typed in" in room.refusal("release", "midterm")


@pytest.mark.parametrize(
    ("name", "code", "state", "words"),
    [
        ("first", "def first(x): return x[:, 0]", "passed", "13 inputs"),
        ("first", "def first(x): return torch.tensor([1, 3])", "failed", "Expected"),
        ("first", "def first(x): return x[:, 0].clone()", "failed", "a view was asked for"),
        ("first", "def first(x): return x.select(1, 0)", "failed", "without: select"),
        ("first", "def first(x): return [x[:, 0] for _ in 'a'][0]", "failed", "no loops"),
        ("first", "def first(x): print(x[:, 0])", "failed", "Printing is not returning"),
        ("guess", "guess = 'anything'", "ready", "when it is graded"),
    ],
)
def test_recorded_results_check_as_the_specification_would(built, name, code, state, words):
    course = Course.with_own(built)
    recorded = read_records(
        records_of(course.assignment("homework"), course.exercises("homework"), False)
    )
    verdict = try_answer(recorded.exercises[name], code, ["a seed"])
    assert display.state_of(verdict) == state and words in display.as_text(verdict)
    assert ("<img" in display.as_html(verdict)) == bool(verdict.inputs)


@pytest.mark.parametrize("lesson", ["02", "06", "11"])
def test_our_wrong_answers_fail_alike_on_recorded_results(lesson):
    course = Course()
    exercises, folder = course.exercises(lesson), course.checks_path(course.find(lesson)).parent
    recorded = read_records(records_of(course.assignment(lesson), exercises, False)).exercises
    for name, answers in load_module(folder / "mistakes.py").WRONG.items():
        for _, code, *_ in answers if recorded[name].checked == "all" else ():
            assert (
                try_answer(recorded[name], code).failure
                == try_answer(exercises[name], code).failure
            )


@pytest.mark.costly
def test_an_exams_feedback_waits_for_the_close_and_every_extension_on_every_route(room, own):
    room("release", "midterm", "--exam", "--due=2020-03-01"), hand_in(room, own, "midterm")
    sent = room.folder / "exchange/class/feedback"
    for words, is_out in (
        (["--late-penalty=0"], False),
        (["--closes=2020-03-02"], True),
        (["--student", ONE, "--due=2099-01-01"], False),
        (["--closed"], True),
        (["--student", ONE, "--due=2099-02-02"], False),
        (["--no-closed"], False),
    ):
        room.deadline(*words)
        assert (
            ("held back" not in room("feedback"))
            == is_out
            == bool(list(sent.iterdir()))
            == bool(room.page(ONE))
        )
    assert "held back" in room.refusal("feedback", "--format=canvas", "-o", room.folder / "f.zip")
    for name in ("generate_feedback", "release_feedback"):
        command = [sys.executable, "-m", "nbgrader", name, "midterm"]
        done = subprocess.run(command, cwd=room.root, capture_output=True, text=True)
        assert done.returncode and "held back" in done.stderr


@pytest.mark.costly
def test_a_withdrawn_lesson_keeps_its_grades_and_without_any_it_has_no_column(room, own):
    for name in ("homework", "midterm"):
        room("release", name), room("release", "00")
    hand_in(room, own, "midterm")
    for name in ("homework", "midterm", "midterm"):
        room("release", name, "--withdraw")
    assert not holding(
        everything_in(room.root / "handouts", room.folder / "exchange/class/outbound"), "TITLE_"
    )
    assert room.export()[0][2:] == ["midterm (4)"] and room.grades()[ONE] == "0"


@pytest.mark.costly
def test_a_new_kit_takes_no_lesson_away(room, own, tmp_path):
    room("release", "midterm", "--exam"), room("release", "homework")
    (home := tmp_path / "student").mkdir()
    for name in ("midterm", "homework"):
        zipfile.ZipFile(room.root / "release" / name / kit.NAME).extractall(tmp_path / name)
        environment = os.environ | {"PYTHONPATH": str(tmp_path / name)}
        with jupyter(
            [sys.executable, "-m", "autograder", "lab", "--lang=en"], home, env=environment
        ):
            assert "TITLE_midterm" in (home / "my-lessons/en/index.ipynb").read_text("utf-8")
    (path := home / "my-lessons/en/midterm/midterm.ipynb").write_bytes(answered(own, "midterm"))
    in_a_kernel = "from autograder.checks import *; start('midterm'); guess = 1; check('guess')"
    for words, folder in (
        (["-m", "autograder", "check", "midterm"], home),
        (["-c", in_a_kernel], path.parent),
    ):
        said = subprocess.check_output(
            [sys.executable, *words], cwd=folder, env=environment, encoding="utf-8"
        )
        assert "◇ guess" in said


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        (
            "### BEGIN SOLUTION\ndef SECRET_helper(x):\n    return x[:, 0]\n### END SOLUTION",
            "SECRET_helper = lambda x: x[:, 0]",
            0,
            "\n    SECRET_helper = ",
        ),
        ("def first(x):", "# use a slice\ndef first(x):", 0, "# use a slice"),
        (
            "    return x[:, 0]\n### END SOLUTION",
            "    return x[:, 0]",
            2,
            "needs one `### END SOLUTION`",
        ),
        ("# not ", "### BEGIN SOLUTION\n# not ", 2, "hides nothing here"),
        ("SECRET_ inline -->", "SECRET_ inline", 2, "Close it with -->"),
        ("[tables]", "private/key.txt", 2, "no such file"),
        (
            "    return SECRET_helper",
            "    open('marks/2026.csv')\n    return SECRET_helper",
            2,
            "`files: [marks/2026.csv]`",
        ),
        (
            "@checks.prediction()\ndef guess():\n    return KEY",
            "@checks.prediction()\nclass guess: ...",
            2,
            "not a class",
        ),
    ],
)
def test_build_says_what_would_go_out_or_be_missed(tmp_path, old, new, status, words):
    files = {name: text.replace(old, new) for name, text in files_of("homework").items()}
    code, printed = call("build", "--course", write(tmp_path, files, "homework"))
    assert code == status and words in printed and "Traceback" not in printed


def test_code_that_shows_a_comment_keeps_it():
    text = "Write `<!-- a -->`, or 5 % 2.\n\n```python\n%time f()\n<!-- b -->\n```\n\n[a]: #top"
    assert without_comments(text) == text
