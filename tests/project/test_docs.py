"""The docs' examples run, their links lead somewhere, and their figures are the code's."""

import importlib
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import textwrap

import openpyxl
import pytest

import mytorch
from autograder.base.installation import ROOT
from autograder.cli import parser, sample_class
from autograder.course.authoring.build import build
from autograder.course.catalog import Course, load_module
from autograder.intake import discovery, reading
from autograder.runner import limits
from tests.handins import LESSON, grade, hand_in

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])


def blocks(page, language):
    pattern = rf"^( *)(`{{3,}}){language}\n(.*?)^\1\2$"
    found = re.findall(pattern, page.read_text(encoding="utf-8"), re.M | re.S)
    return [textwrap.dedent(body) for _, _, body in found]


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines += re.findall(
        r"`((?:mytorch-course|python3 run\.py) \w+ [^`]*--[^`]+)`", page.read_text(encoding="utf-8")
    )
    ours = (re.match(r"(?:mytorch-course|python3 run\.py) (?!test)(.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in ours if match]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands_are_real(page):
    for target in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        file, _, anchor = target.partition("#")
        assert (page.parent / file).exists(), target
        assert not anchor or anchor in anchors(page.parent / file if file else page), target
    for command in commands(page):
        assert parser().parse_args(command).command == command[0]


@pytest.mark.costly
def test_the_instructors_guide_runs_from_top_to_bottom(tmp_path):
    steps, in_korean = (
        [
            step for step in commands(DOCS / name) if step[0] not in ("formgrader", "desk", "lab")
        ]  # they wait
        for name in ("instructors.md", "instructors.ko.md")
    )
    assert steps == in_korean
    sample_class.write_sample_class(tmp_path)
    quiz = openpyxl.Workbook()
    for row in (["학번", "점수"], [20990001, 7]):
        quiz.active.append(row)
    quiz.save(tmp_path / "quiz1.xlsx")
    script = f"from autograder.cli import main\nfor step in {steps}: assert not main(step), step"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert "20990008" in (tmp_path / "grades.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["diagrams.md", "mytorch.md"])
def test_python_examples_run(name):
    scope = {}
    for block in blocks(DOCS / name, "python"):
        exec(block, scope)
    assert mytorch.is_tensor(scope["x"])


def test_the_sample_operation_agrees_with_pytorch(real_torch):
    scope = dict(vars(importlib.import_module("mytorch.ops.elementwise")), Tensor=mytorch.Tensor)
    exec(*blocks(DOCS / "architecture.md", "python"), scope)
    ours, theirs = (
        each.tensor([0.0, 0.3, -2.5], requires_grad=True) for each in (mytorch, real_torch)
    )
    scope["sinc"](ours).sum().backward()
    theirs.sinc().sum().backward()
    assert ours.grad.tolist() == pytest.approx(theirs.grad.tolist(), abs=1e-5)


def test_the_sample_exercise_builds(tmp_path):
    page, lesson = DOCS / "writing-lessons.md", tmp_path / "course" / "00-start"
    shutil.copytree(ROOT / "course" / "00-start", lesson)
    additions = blocks(page, "markdown")[1:] + blocks(page, "python")[1:]
    for name, text in zip(("lesson.md", "checks.py", "mistakes.py"), additions, strict=True):
        with (lesson / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}")
    build(tmp_path, rehearsed=False)
    built = (
        Course((tmp_path,))
        .notebook_path("assignments", "ko", "00-start")
        .read_text(encoding="utf-8")
    )
    assert "마지막 열을" in built and "check_last_column" in built
    assert len(load_module(lesson / "mistakes.py").WRONG["last_column"]) == 3


def test_the_reference_is_current_and_explains_every_name():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    assert (DOCS / "mytorch.md").read_text(encoding="utf-8") == script["page"](), (
        "run scripts/write_reference.py"
    )
    assert not [name for rows in script["all_rows"]().values() for name, words in rows if not words]


def test_the_stated_format_and_limits_are_the_real_ones(tmp_path):
    (sample,) = json.loads(*blocks(DOCS / "formats.md", "json"))["students"].values()
    assert (
        sample.keys()
        == grade(
            hand_in(tmp_path / "in", "a", sample_class.filled_in(LESSON)).parents[1],
            "--class",
            tmp_path / "class",
        )["students"]["a"].keys()
    )
    text = (DOCS / "formats.md").read_text(encoding="utf-8")
    for stated in (
        f"| {limits.CPU_SECONDS:g} s for each statement",
        f"| {limits.MEMORY_BYTES >> 20} MB more",
        f"| {reading.MAX_FILE_BYTES >> 20} MB and {reading.MAX_JSON_VALUES:,} JSON values",
        f"{reading.MAX_TEXT_CHARACTERS:,} characters and {reading.MAX_STATEMENTS:,} statements",
        f"| {discovery.MAX_UNPACKED_BYTES >> 30} GB and {discovery.MAX_FILES:,} files",
    ):
        assert stated in text


def test_the_readmes_count_the_course_right():
    graded = [each for each in map(Course().assignment, Course().names()) if each.is_graded]
    lessons, exercises = len(graded), sum(len(each.exercises) for each in graded)
    english, korean = (
        (ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "README.ko.md")
    )
    assert f"{lessons} lessons with {exercises} checked" in english, (
        f"there are now {exercises} exercises"
    )
    assert f"수업 {lessons}개와 자동 검사 문제 {exercises}개" in korean


def test_the_readme_draws_real_tensors(real_torch):
    (example,) = blocks(ROOT / "README.md", "python")
    exec(example, scope := {})
    assert "0.6652" in eval(example.splitlines()[-1], scope).text()
