"""How the files in b7d3806/ were made. It runs only in a checkout of that commit:

    PYTHONPATH=$PWD python make_b7d3806.py /tmp/term OUTPUT PYODIDE

It needs PyTorch, Playwright, Chromium, and the folder that scripts/assemble_pyodide.py makes.
The files stay for good, so this is a record of what they hold, and no test runs it.
"""

import argparse
import ast
import base64
import contextlib
import importlib
import inspect
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import tarfile
import typing
import urllib.request
import zipfile
from pathlib import Path

from nbgrader.api import Gradebook
from playwright.sync_api import sync_playwright

import mytorch
from autograder.base.files import zipped
from autograder.cli import parser
from autograder.cli.sample_class import filled_in
from autograder.distribution.site import build_site
from autograder.lessons.course import ROOT
from mytorch import nn
from tests import own_lessons, servers
from tests.browser import test_site as browsing

INDEXING, STRIDES, OWN, EXAM = "06-indexing", "02-strides", "20-columns", "midterm"
WRITTEN = "explain_lost_write"
WRONG = {"shuffle_cols": "def shuffle_cols(x): return x[:, [0, 0, 2, 1]].float()"}
NAMES = "Sample One,예시이,예시삼,Sample Four,Sample Five,예시쌍둥이,예시쌍둥이,Sample Eight,Sample Nine"
STUDENTS = [str(20990001 + n) for n in range(9)]
ONE, TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE = STUDENTS
COMMAND = [sys.executable, "-m", "autograder"]
term, output, pyodide = (Path(each).resolve() for each in sys.argv[1:])


def run(*words, language="en", status=0):
    environment = os.environ | {"MYTORCH_COURSE_LANG": language}
    done = subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", env=environment
    )
    print("$", *words, f"\n{done.stdout}{done.stderr}", flush=True)
    assert done.returncode == status
    return done.stdout


def do(*words, **options):
    return run(*words, "--class", "class", **options)


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def pack(name, *folders):
    """Without what a command makes again, and is large."""

    def kept(member):
        if re.search(r"__pycache__|/handouts|\.whl$|format-1\.zip$", member.name):
            return None
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(output / f"{name}.tar.xz", "w:xz") as archive:
        for folder in folders:
            archive.add(folder, filter=kept)


def stripped(notebook):
    """Only the set-up, the answers and their tests."""
    setup = ("course-student", "course-setup", "course-language")
    cells = [c for c in notebook["cells"] if c["id"] in setup or "nbgrader" in c["metadata"]]
    return json.dumps(notebook | {"cells": cells}, ensure_ascii=False).encode()


def saved(lesson, language="en", **answers):
    return stripped(filled_in(lesson, language, answers))


def saved_own(lesson, **answers):
    return stripped(
        json.loads(own_lessons.answered(Path("my-course"), lesson, "assignments", **answers))
    )


def grade(lesson, name, files, *more):
    do("grade", lesson, write(f"downloads/{name}.zip", zipped(files)), *more)


def as_formgrader(lesson, student, cell, points, comment=None, extra=None):
    with Gradebook("sqlite:///class/gradebook.db") as book:
        found = book.find_grade(cell, lesson, lesson, student)
        found.manual_score, found.extra_credit, found.needs_manual_grade = points, extra, False
        if comment:
            book.find_comment(cell, lesson, lesson, student).manual_comment = comment
        book.db.commit()


@contextlib.contextmanager
def desk():
    """Yields a function that asks the real server for what its pages ask."""
    with servers.desk("class") as address:

        def ask(action, lesson, **asked):
            request = urllib.request.Request(
                address.replace("/?", f"/do/{action}?"),
                json.dumps({"lesson": lesson, **asked}).encode(),
                {"Content-Type": "application/json"},
            )
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                request
            ) as reply:
                return json.load(reply)

        yield ask


def mark(ask, lesson, question, student, **given):
    """Equal answers, such as a group's, are marked together."""
    answers = ask("queue", lesson, question=question)["answers"]
    (found,) = (each for each in answers if student in dict(each["members"]))
    ask(
        "mark",
        lesson,
        question=question,
        members=found["members"],
        version=found["version"],
        **given,
    )


def start():
    """The roster is Canvas's gradebook export."""
    rows = ["Student,ID,SIS User ID,SIS Login ID,Section", "    Points Possible,,,,"]
    rows += [
        f"{name},{9001 + n},{STUDENTS[n]},sample{n + 1}@example.org,{'AB'[n % 2]}"
        for n, name in enumerate(NAMES.split(","))
    ]
    roster = write("downloads/roster.csv", "\n".join(rows))
    run("new", OWN, "--course", "my-course")
    exam = {
        "lesson.md": own_lessons.LESSON.replace("![The desk](pictures/the%20desk.png)\n\n", ""),
        "checks.py": own_lessons.CHECKS,
        "prices.csv": "3,5,9",
        "private/answers.csv": "SECRET_",
    }
    own_lessons.write(Path("my-course"), exam, EXAM)
    run("build", "--course", "my-course")
    run("init", "class", "--roster", roster, "--timezone", "Asia/Seoul", "--course", "my-course")


def from_canvas():
    """Without its ★ exercises. One late file is given a time, and one is not."""
    question = "explain_free_transpose"
    do("release", STRIDES, "--core", "--due", "2025-03-01 23:59", "--late-penalty", "20")
    wrong = {"slot_of": "def slot_of(*arguments): return 0", "unravel": ""}
    files = {
        "sampleone_9001_501_a.ipynb": saved(STRIDES, unravel=""),
        "예시이_LATE_9002_502_a.ipynb": saved(STRIDES, "ko"),
        "예시쌍둥이_LATE_9007_507_a.ipynb": saved(STRIDES, "ko", **wrong, **{question: ""}),
    }
    grade(STRIDES, "canvas", files)
    do("deadline", STRIDES, "--student", TWO, "--handed-in", "2025-03-02 09:10 KST")
    with desk() as ask:
        mark(ask, STRIDES, question, ONE, items=[0, 1, 2])
        mark(ask, STRIDES, question, TWO, items=[0, 1])
    do("deadline", STRIDES, "--student", FIVE, "--due", "2099-01-01", "--reason", "on leave")


def from_blackboard():
    def named(student, time):
        return f"Lab_{student}_attempt_2025-03-{time}_a.ipynb"

    def work(words, language="en", **answers):
        return saved(INDEXING, language, **answers, **{WRITTEN: words})

    do("release", INDEXING, "--due", "2025-03-08 23:59", "--late-penalty", "10")
    do("deadline", INDEXING, "--student", THREE, "--due", "2025-03-11", "--reason", "a contest")
    first = {
        named(ONE, "08-20-00-00"): work("A list copies.", **WRONG),
        named(TWO, "10-09-00-00"): work("리스트는 복사합니다.", "ko"),
        named(THREE, "11-12-00-00"): work("슬라이스는 뷰입니다.", "ko", **WRONG),
        named(FOUR, "08-10-00-00"): work("We think that a slice is a view."),
        named(SIX, "07-10-00-00"): work("첫 번째 답입니다.", "ko"),
        named(EIGHT, "08-10-00-00"): work("Cut short.")[:2000],
        named(NINE, "08-11-00-00"): work(""),
        named("visitor", "08-12-00-00"): work("Not of this class."),
    }
    grade(INDEXING, "blackboard-1", first)
    do("assign", f"_{FOUR}_", FOUR, FIVE, "--reason", "worked as a pair")
    do("assign", "_visitor_", "--nobody", "--reason", "not enrolled")
    with desk() as ask:
        mark(ask, INDEXING, WRITTEN, ONE, items=[0, 1], comment="Now give a line that **works**.")
        mark(ask, INDEXING, WRITTEN, TWO, points="2.5", comment="좋습니다.")
        mark(ask, INDEXING, WRITTEN, FOUR, items=[0])
        ask("rubric", INDEXING, question=WRITTEN, item=1, points=1.5)
        ask("rubric", INDEXING, question=WRITTEN, points=-0.25, text="calls a copy a view")
        mark(ask, INDEXING, WRITTEN, THREE, items=[0, 1, 3])
        # Files are numbered as they came: three from Canvas, and then this download's by name.
        override = {"points": 1, "comment": "Only the dtype is wrong.", "version": 0}
        ask("mark", INDEXING, question="shuffle_cols", members=[[THREE, 6]], **override)
    second = {
        named(ONE, "08-22-00-00"): work("A list copies."),  # the same words, so the mark holds
        named(SIX, "08-10-00-00"): work("두 번째 답입니다.", "ko", **WRONG),
    }
    grade(INDEXING, "blackboard-2", second)
    do("pick", f"_{SIX}_attempt_2025-03-08")
    do("pick", f"_{SIX}_attempt_2025-03-08", "--undo")
    do("pick", f"_{SIX}_attempt_2025-03-07", "--reason", "sent the wrong file later")
    as_formgrader(INDEXING, SIX, WRITTEN, 3, "Marked in Formgrader.", extra=1)
    do("excuse", INDEXING, SEVEN, "--reason", "hospital")


def from_moodle():
    """An own lesson, whose check becomes stricter. It is graded on PyTorch for a while."""
    question, checks = "explain_column", Path("my-course/course", OWN, "checks.py")
    strict = checks.read_text(encoding="utf-8")
    write(checks, strict.replace('    memory="view",\n', ""))
    run("build", OWN, "--course", "my-course")
    do("release", OWN, "--due", "2025-03-15", "--late-penalty", "25")
    people = [(1, "15 March 2025, 9:00 PM", ""), (2, "15 March 2025, 10:00 AM", ".clone()")]
    people += [(4, "16 March 2025, 8:30 AM", ""), (7, "14 March 2025, 1:00 PM", ""), (6, "-", "")]
    rows = ["Identifier,Full name,Email address,Status,Grade,Last modified (submission)"]
    files = {}
    for n, time, ending in people:
        name = NAMES.split(",")[n - 1]
        rows.append(f'Participant {410 + n},{name},sample{n}@example.org,,,"{time}"')
        if time != "-":
            files[f"{name}_{410 + n}_assignsubmission_file/a.ipynb"] = saved_own(
                OWN,
                first_column=f"def first_column(x): return x[:, 0]{ending}",
                explain_column=f"A stride, says number {n}.",
            )
    grade(OWN, "moodle", files, write("downloads/worksheet.csv", "\n".join(rows)))
    with desk() as ask:
        mark(ask, OWN, question, TWO, items=[0])
    write(checks, strict)
    run("build", OWN, "--course", "my-course")
    do("grade", OWN)
    do("grade", OWN, "--library", "torch")
    do("grade", OWN, "--library", "mytorch")
    # An older gradebook comes back with another mark, which is noted and does not count.
    older = Path("class/gradebook.db").read_bytes()
    with desk() as ask:
        mark(ask, OWN, question, ONE, items=[0])
    write("class/gradebook.db", older)
    as_formgrader(OWN, ONE, question, 0.5)
    do("grade", OWN)


def from_brightspace():
    """A sealed exam with partial credit. One file is sent again, through the desk."""
    do("release", EXAM, "--exam")
    right = {
        "total": "def total(counts): return (torch.tensor([3., 5, 9]) * counts).sum().item()",
        "extremes": "def extremes(x): return x.min().item(), x.max().item(), x[0].item()",
        "last": "def last(x):\n    if not x.numel():\n        raise ValueError\n    return x[..., -1]",
        "guess": "guess = {'shape': (3, 2), 'count': 7719}",
    }
    partly = right | {
        "last": "def last(x): return x[..., -1]",
        "guess": "guess = {'shape': (3, 2), 'count': 1}",
    }
    files = {
        "7001-88 - Sample One - Apr 20, 2025 1015 AM/a.ipynb": saved_own(EXAM, **right),
        "7002-88 - 예시이 - Apr 20, 2025 1020 AM/a.ipynb": saved_own(EXAM, **partly),
    }
    grade(EXAM, "brightspace", files)
    content = base64.b64encode(saved_own(EXAM, **right | {"total": ""})).decode()
    with desk() as ask:
        ask("upload", EXAM, student=THREE, name="by mail.ipynb", content=content)


def print_all(folder, students, lessons):
    """What the release says of the class in the current folder."""
    folder.mkdir()
    for kind in ("csv", "canvas", "brightspace", "moodle"):
        only = ["--lesson", OWN] * (kind == "moodle")
        do("export", "--format", kind, *only, "-o", folder / f"{kind}.csv")
    for lesson in lessons:
        write(folder / f"{lesson}.json", do("grade", lesson, "--json"))
    for language in ("en", "ko"):
        pages = [f"# {each}\n" + do("history", each, language=language) for each in students]
        write(folder / f"history.{language}.txt", "".join(pages))


def a_term():
    for step in (start, from_canvas, from_blackboard, from_moodle, from_brightspace):
        step()
    do("leave", NINE, "--reason", "moved away")
    with zipfile.ZipFile(f"class/handouts/{INDEXING}.zip") as handout:
        cells = json.loads(handout.read(f"{INDEXING}/colab/en/{INDEXING}.ipynb"))["cells"]
    (setup,) = ("".join(cell["source"]) for cell in cells if cell["id"] == "course-setup")
    write(output / "colab_setup.txt", setup + "\n")
    # No command has seen this mark when the class is packed.
    as_formgrader(OWN, FOUR, "explain_column", 0.75, "Not yet taken in.")
    pack("class", "class", "my-course", "downloads")
    print_all(output / "printed", STUDENTS, (STRIDES, INDEXING, OWN, EXAM))


def an_upgraded_term():
    """Only an upgrade from format 1 makes a decision of the kind "suspects"."""
    with tarfile.open(ROOT / "tests/released/7791b85/class.tar.xz") as archive:
        archive.extractall("upgraded", filter="data")
    with contextlib.chdir("upgraded"):
        do("export", "-o", output / "upgraded.csv")
        pack("upgraded", "class", "my-course")


def a_workspace():
    """Lesson 02 is begun in English, 06 in Korean, and 00 in both, last in Korean."""
    begun = [("en", STRIDES, 4), ("ko", INDEXING, 6), ("en", "00-start", 1), ("ko", "00-start", 2)]

    def lab(language):
        with servers.jupyter([*COMMAND, "lab", "--lang", language], term):
            pass

    lab("en")
    for language, lesson, count in begun:
        path = Path("my-lessons", language, lesson, f"{lesson}.ipynb")
        notebook, solved = json.loads(path.read_bytes()), filled_in(lesson, language, WRONG)
        answers = [c for c in solved["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]
        typed = {cell["id"]: cell["source"] for cell in answers[:count]}
        typed["course-student"] = f'student_name = "예시이"\nstudent_number = "{TWO}"'
        for cell in notebook["cells"]:
            cell["source"] = typed.get(cell["id"], cell["source"])
        write(path, json.dumps(notebook, ensure_ascii=False, indent=1))
    lab("ko")  # which carries each lesson's answers to the other language
    for folder in Path("my-lessons").glob("??/*/"):
        if folder.name not in {lesson for _, lesson, _ in begun}:
            shutil.rmtree(folder)
    pack("workspace", "my-lessons")
    said = {
        path: run("check", path, status=1)
        for path in (f"my-lessons/{each}/{name}/{name}.ipynb" for each, name, _ in begun)
    }
    said["my-lessons"] = run("check", "my-lessons", status=1)
    write(output / "workspace.json", json.dumps(said, ensure_ascii=False, indent=1) + "\n")


def a_notebook_from_the_site():
    """Typed, run and saved in JupyterLite, and taken with its Download button."""
    build_site(term / "site", browsing.TwoLessons(), pyodide)
    with servers.static(term / "site") as address, sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(180_000)
        page.context.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
        page.goto(address)
        page.get_by_role("link", name="한국어").click()
        page.get_by_role("link", name="열기: 06").click()
        page.get_by_text("Pyodide) | ").wait_for()
        browsing.run(page, "student_name =", f'student_name = "예시이"\nstudent_number = "{TWO}"')
        browsing.run(page, "find_spec")
        browsing.run(page, "set_language")
        browsing.run(page, "def shuffle_cols", "def shuffle_cols(x): return x[:, [0, 0, 2, 1]]")
        browsing.run(page, 'check("shuffle_cols")').get_by_text("모두 통과했습니다").wait_for()
        browsing.run(page, "def reverse_rows", "def reverse_rows(x): return x.clone()")
        browsing.run(page, 'check("reverse_rows")').locator("img").wait_for()
        browsing.run(page, "import drill").get_by_role("button", name="A.").wait_for()
        page.keyboard.press("Control+s")
        page.wait_for_timeout(3000)
        with page.expect_download() as download:
            page.locator("[data-command='docmanager:download']").first.click()
        download.value.save_as("site.ipynb")
        browser.close()
    write(output / "site.ipynb.xz", lzma.compress(Path("site.ipynb").read_bytes()))
    write(output / "site.txt", run("check", "site.ipynb", status=1))


def a_checkpoint():
    """Three steps are saved. The next three are those of the run that never stopped."""
    mytorch.manual_seed(0)
    model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Tanh(), nn.Linear(4, 2))
    model[0].bias.requires_grad_(False)  # before a batch norm, its gradient is only rounding
    optimizer = mytorch.optim.Adam(model.parameters(), lr=0.05)
    schedule = mytorch.optim.lr_scheduler.StepLR(optimizer, 2, 0.5)
    x, y, losses = mytorch.randn(8, 3), mytorch.arange(8) % 2, []
    for step in range(6):
        if step == 3:
            parts = {"model": model, "optimizer": optimizer, "schedule": schedule}
            states = {name: each.state_dict() for name, each in parts.items()}
            mytorch.save(states | {"x": x, "y": y, "step": step}, output / "checkpoint.pt")
        optimizer.zero_grad()
        (loss := nn.functional.cross_entropy(model(x), y)).backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    state = {name: each.flatten().tolist() for name, each in model.state_dict().items()}
    write(output / "checkpoint.json", json.dumps({"losses": losses[3:], "model": state}) + "\n")


def parameters(thing):
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return ""
    return " ".join(f"{p.name}:{int(p.kind)}" + "=" * (p.default is not p.empty) for p in found)


def own_names(module):
    """Not what it imports from elsewhere for its own use, nor a package's files."""
    if hasattr(module, "__all__"):
        return [name for name in module.__all__ if not name.startswith("_")]
    body = ast.parse(inspect.getsource(module)).body
    imported = {a.asname or a.name for s in body if isinstance(s, ast.ImportFrom) for a in s.names}
    return [
        name
        for name, thing in vars(module).items()
        if not (
            name.startswith("_") or inspect.ismodule(thing) or isinstance(thing, typing.TypeVar)
        )
        if name not in imported or getattr(thing, "__module__", "").startswith(module.__name__)
    ]


def the_interface():
    """What docs/interface.md promises, with the pages that it points to."""
    whole = """autograd cuda datasets errors linalg nn nn.functional nn.init nn.utils optim
        optim.lr_scheduler utils.data random reference return_types tracing viz""".split()  # noqa: SIM905
    whole = ["mytorch", *(f"mytorch.{each}" for each in whole)]
    whole += ["autograder.checks", "autograder.checks.define"]
    promised = {name: own_names(importlib.import_module(name)) for name in whole}
    layout = mytorch.layout
    functions = [name for name in own_names(layout) if inspect.isfunction(getattr(layout, name))]
    promised |= {name: ["Layout", *functions] for name in ("mytorch.layout", "mytorch._layout")}
    promised["mytorch.language"] = ["Text", "get_language", "set_language"]
    promised["autograder.formgrader"] = ["configure"]
    things = {
        f"{module}:{name}": getattr(importlib.import_module(module), name)
        for module, names in promised.items()
        for name in names
    }
    classes = {each for each in things.values() if inspect.isclass(each)}
    guide, names = (ROOT / "docs/writing-lessons.md").read_text(encoding="utf-8"), {}
    for path, thing in things.items():
        names[path] = parameters(thing)
        for base in thing.__mro__ if inspect.isclass(thing) else ():
            is_ours = base.__module__.startswith(("mytorch", "autograder"))
            if not is_ours or (base is not thing and base in classes):
                continue
            for name in (each for each in vars(base) if not each.startswith("_")):
                if base.__module__.startswith("mytorch") or re.search(rf"[.`]{name}[`(]", guide):
                    names[f"{path}.{name}"] = parameters(inspect.getattr_static(thing, name))
    (chooser,) = (a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    commands = {
        name: [
            {
                "flags": a.option_strings,
                "nargs": a.nargs,
                "required": a.required,
                "choices": a.choices and list(a.choices),
            }
            for a in command._actions
        ]
        for name, command in chooser.choices.items()
    }
    interface = {"names": names, "commands": commands}
    write(output / "interface.json", json.dumps(interface, indent=0) + "\n")


if __name__ == "__main__":
    term.mkdir(parents=True)
    output.mkdir(exist_ok=True)
    os.chdir(term)
    os.environ |= {"LOGNAME": "instructor", "MYTORCH_COURSE_LANG": "en"}
    a_term()
    an_upgraded_term()
    a_workspace()
    a_notebook_from_the_site()
    a_checkpoint()
    the_interface()
