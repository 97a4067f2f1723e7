"""How the files in 7791b85/ were made. It runs only in a checkout of that commit:

    PYTHONPATH=. python make_7791b85.py /srv/term OUTPUT

The files stay for good, so this is a record of what they hold, and no test runs it.
"""

import argparse
import importlib
import inspect
import json
import pickle
import pkgutil
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from nbgrader.api import Gradebook

import autograder
import mytorch
from autograder import paths, workspace
from autograder.cli.arguments import parser
from autograder.demo import filled_in
from autograder.files import zipped

LESSON, OWN, WRITTEN = "06-indexing", "20-columns", "explain_lost_write"
WRONG = {"shuffle_cols": "def shuffle_cols(x): return x[:, [0, 0, 2, 1]].float()"}
NAMES = "Sample One,예시이,예시삼,Sample Four,Sample Five,예시쌍둥이,예시쌍둥이,Sample Eight,Sample Nine"
term, output = map(Path, sys.argv[1:])


def run(*words):
    command = [sys.executable, "-m", "autograder", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout


def saved(language="en", **answers):
    return json.dumps(filled_in(LESSON, language, answers), ensure_ascii=False).encode()


def start(name):
    folder = term / name
    rows = [f"{20990001 + n},{each}" for n, each in enumerate(NAMES.split(","))]
    (term / "roster.csv").write_text("\n".join(["학번,이름", *rows]), encoding="utf-8")
    run("init", folder, "--roster", term / "roster.csv", "--timezone", "Asia/Seoul")
    return folder


def grade(folder, lesson, files):
    (term / "download.zip").write_bytes(zipped(files))
    run("grade", lesson, term / "download.zip", "--class", folder)


def mark(folder, lesson, student, cell, points, comment=None, extra=None):
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        found = book.find_grade(cell, lesson, lesson, student)
        found.manual_score, found.extra_credit, found.needs_manual_grade = points, extra, False
        if comment:
            place = cell.removeprefix("check_"), lesson, lesson, student
            book.find_comment(*place).manual_comment = comment
        book.db.commit()


def pack(name, *folders):
    with tarfile.open(output / f"{name}.tar.xz", "w:xz") as archive:
        for folder in folders:
            archive.add(term / folder, folder, filter=lambda m: None if "__pyc" in m.name else m)


def blackboard(student, time):
    return f"Lab_{student}_attempt_2026-03-{time}_a.ipynb"


def a_term():
    course, folder = term / "my-course", start("class")
    run("new", OWN, "--course", course)
    run("build", "--course", course)
    run("init", folder, "--course", course)
    here = ["--class", folder]
    run("deadline", LESSON, *here, "--due", "2026-03-01 23:59", "--late-penalty", "10")
    run("deadline", LESSON, *here, "--student", "20990003", "--due", "2026-03-04")
    first = {
        blackboard(20990001, "01-20-00-00"): saved(**WRONG),
        blackboard(20990002, "03-09-00-00"): saved("ko"),
        blackboard(20990003, "04-12-00-00"): saved("ko", **WRONG),
        blackboard(20990008, "01-10-00-00"): saved()[:5000],
        "Sample Four_412_assignsubmission_file/a.ipynb": saved(),
        "samplefive_LATE_9005_50005_a.ipynb": saved(),
        "예시쌍둥이_9006_50006_a.ipynb": saved("ko"),
        "whose.ipynb": saved(**{WRITTEN: "Nobody signed this."}),
    }
    grade(folder, LESSON, first)
    run("assign", "_9006_", "20990006", *here)
    first[blackboard(20990001, "01-22-00-00")] = saved()
    grade(folder, LESSON, first)
    run("deadline", LESSON, *here, "--student", "20990005", "--handed-in", "2026-03-02 09:10")
    mark(folder, LESSON, "20990001", WRITTEN, 3, "Well put.")
    mark(folder, LESSON, "20990002", WRITTEN, 2.5, "좋습니다.")
    mark(folder, LESSON, "20990003", WRITTEN, 2)
    mark(folder, LESSON, "20990003", "check_shuffle_cols", 1, "Only the dtype is wrong.")
    mark(folder, LESSON, "20990004", WRITTEN, 3, extra=1)
    mark(folder, LESSON, "20990005", WRITTEN, 1)
    notebook = json.loads(paths.notebook_path("assignments", "en", OWN, course).read_bytes())
    answers = {"first_column": "def first_column(x): return x[:, 0]", "explain_column": "A stride."}
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    grade(
        folder, OWN, {f"{s}/a.ipynb": json.dumps(notebook).encode() for s in (20990001, 20990002)}
    )
    mark(folder, OWN, "20990001", "explain_column", 1)
    for kind in ("csv", "canvas", "moodle"):
        only = ["--lesson", LESSON] * (kind == "moodle")
        run("export", *here, "--format", kind, *only, "-o", output / f"grades.{kind}.csv")
    (output / "grade.json").write_text(run("grade", LESSON, *here, "--json"))
    pack("class", "class", "my-course")
    pack("lessons", "my-course")


def a_term_with_wrong_grades():
    folder = start("wrong")
    here = ["--class", folder]
    run("deadline", LESSON, *here, "--due", "2026-03-01 23:59", "--late-penalty", "50")
    run("deadline", LESSON, *here, "--student", "20990001", "--due", "2026-03-03")
    run("deadline", LESSON, *here, "--due", "2026-03-08 23:59")
    first = {
        blackboard(20990001, "07-10-00-00"): saved(),  # after the extension, before the deadline
        blackboard(20990002, "08-23-59-30"): saved(),  # in the deadline's own minute
        blackboard(20990003, "08-10-00-00"): saved(**WRONG),
        blackboard(20990004, "08-10-00-00"): saved(),
        blackboard(20990005, "08-10-00-00"): saved(),
        blackboard(20990008, "08-10-00-00"): saved(**WRONG),
    }
    grade(folder, LESSON, first)
    for name in first:
        mark(folder, LESSON, name.split("_")[1], WRITTEN, 2)
    again = {
        blackboard(20990003, "10-10-00-00"): saved(),  # better, but two days late
        blackboard(20990004, "08-11-00-00"): saved(**{WRITTEN: "Something else."}),
        blackboard(20990005, "08-11-00-00"): saved(**{WRITTEN: ""}),
        blackboard(20990008, "08-11-00-00"): saved(),  # the same words, so the mark holds
    }
    grade(folder, LESSON, again)
    run("export", *here, "-o", output / "grades.wrong.csv")
    pack("wrong", "wrong")


def a_workspace():
    for language, lesson in (("en", "02-strides"), ("ko", LESSON)):
        folder = term / "my-lessons" / language
        workspace.fill(folder, language)
        notebook, solved = workspace.notebook_of(folder, lesson), filled_in(lesson, language)
        half = json.loads(notebook.read_bytes())
        middle = len(half["cells"]) // 2
        half["cells"][:middle] = solved["cells"][:middle]
        notebook.write_text(json.dumps(half, ensure_ascii=False, indent=1), encoding="utf-8")
        (output / f"check.{language}.txt").write_text(run("check", notebook), encoding="utf-8")
        for other in folder.glob("*/"):
            if other.name != lesson:
                shutil.rmtree(other)
    pack("workspace", "my-lessons")


def parameters(thing):
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return ""
    return " ".join(f"{p.name}:{int(p.kind)}" + "=" * (p.default is not p.empty) for p in found)


def the_interface():
    modules = [
        m.name
        for package in (mytorch, autograder)
        for m in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        if not m.name.endswith("__main__")
    ]
    public = ["mytorch", "mytorch._layout", "mytorch._language"]
    public += [
        m for m in modules if m.startswith("mytorch.") and "._" not in m and m.count(".") == 1
    ]
    public += ["mytorch.nn.functional", "autograder.checks", "autograder.checks.define"]
    names = {"autograder.formgrader:configure": "config:1 file:1"}
    for name in public:
        module = importlib.import_module(name)
        for key in getattr(module, "__all__", None) or vars(module):
            thing = getattr(module, key)
            home = getattr(thing, "__module__", name) or name
            borrowed = inspect.ismodule(thing) or (home != name and not hasattr(module, "__path__"))
            if key.startswith("_") or (borrowed and not hasattr(module, "__all__")):
                continue
            names[f"{name}:{key}"] = parameters(thing)
            if inspect.isclass(thing) and home.startswith(("mytorch", "autograder")):
                members = (m for m in vars(thing) if not m.startswith("_"))
                names |= {f"{name}:{key}.{m}": parameters(vars(thing)[m]) for m in members}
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
    (output / "interface.json").write_text(json.dumps(interface, indent=0) + "\n")
    x = mytorch.arange(6.0).view(2, 3)
    x[0, 0] = 9
    (output / "tensors.pickle").write_bytes(pickle.dumps((x, x.t(), x.clone().requires_grad_())))


term.mkdir(parents=True)
for make in (a_term, a_term_with_wrong_grades, a_workspace, the_interface):
    make()
