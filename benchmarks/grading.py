"""Our grader beside stock nbgrader, on the same notebooks. Linux only.

python benchmarks/grading.py lessons [LESSON ...]   a class of 100 on one core
python benchmarks/grading.py torch [LESSON ...]     the same, with both on real PyTorch
python benchmarks/grading.py feedback               feedback for a class of 100
python benchmarks/grading.py scaling                two cores, and 3,000 students
python benchmarks/grading.py imported               100 hand-ins of nbgrader's own ps1
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import nbgrader
from nbclient import NotebookClient

from autograder.base.installation import ROOT
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course, load_module

STOCK_SAMPLE = 6


def write_class(
    folder: Path, lesson: str, size: int, wrong: float = 0, library: str = "mytorch"
) -> Path:
    """Solved and run, so with all their pictures. No two share an answer cell's text."""
    samples = load_module(ROOT / "course" / lesson / "mistakes.py")
    run = {}
    for language in ("en", "ko"):
        notebook = nbformat.reads(json.dumps(filled_in(lesson, language)), 4)
        notebook.cells[4].source += "\nimport torch" * (library == "torch")
        with tempfile.TemporaryDirectory() as scratch:  # lesson 18 writes a file
            client = NotebookClient(notebook, resources={"metadata": {"path": scratch}})
            run[language] = json.dumps(client.execute())
    for number in range(size):
        rng, notebook = random.Random(number), json.loads(run["ko" if number % 2 else "en"])
        for cell in notebook["cells"]:
            if cell["id"] in Course().assignment(lesson).exercises:
                answer = rng.choice([cell["source"], *samples.RIGHT.get(cell["id"], [])])
                if rng.random() < wrong:
                    answer = rng.choice(samples.WRONG[cell["id"]])[1]
                cell["source"] = f"# student {number}\n{answer}  # {rng.random()}"
        path = folder / f"s{number:04}" / lesson / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), encoding="utf-8")
    return folder


def measure(arguments: list[object], cores: int, cwd: Path) -> tuple[float, float, str]:
    """Seconds, the peak megabytes of the largest process, and what it printed."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=cwd,
            stdout=output,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        assert status == 0, arguments
        output.seek(0)
        return seconds, usage.ru_maxrss / 1024, output.read()


def ours(handins: Path, lesson: str, cores: int, library: str = "mytorch") -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        arguments = [
            "autograder",
            "grade",
            lesson,
            handins,
            "--class",
            "class",
            "--json",
            "--library",
            library,
        ]
        seconds, megabytes, printed = measure(arguments, cores, Path(folder))
    assert all(s["score"] == s["max_score"] for s in json.loads(printed)["students"].values())
    return seconds, megabytes


def stock_per_submission(handins: Path, lesson: str) -> float:
    """Without its start-up, which a run that has nothing left to do measures."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(
            Course().notebook_path("solutions", "en", lesson).parent, folder / "source" / lesson
        )
        for student in sorted(handins.iterdir())[:STOCK_SAMPLE]:
            shutil.copytree(student, folder / "submitted" / student.name)
        measure(["nbgrader", "generate_assignment", lesson], 1, folder)
        whole, idle = (measure(["nbgrader", "autograde", lesson], 1, folder)[0] for _ in range(2))
    return (whole - idle) / STOCK_SAMPLE


def compare_lessons(folder: Path, lessons: list[str], library: str) -> None:
    print("| Lesson | nbgrader: s | ours: ms | times as fast |\n|---|--:|--:|--:|")
    ratios = []
    for lesson in lessons:
        handins = write_class(folder / lesson, lesson, 100, library=library)
        theirs, mine = (
            stock_per_submission(handins, lesson),
            ours(handins, lesson, 1, library)[0] / 100,
        )
        print(f"| {lesson} | {theirs:.1f} | {mine * 1000:.0f} | {theirs / mine:.0f} |", flush=True)
        ratios.append(theirs / mine)
    print(f"| **Geometric mean** | | | **{statistics.geometric_mean(ratios):.1f}** |")


def feedback(folder: Path, lesson: str = "06-indexing") -> None:
    handins, classroom = write_class(folder / "in", lesson, 100, wrong=0.3), folder / "class"
    measure(["autograder", "grade", lesson, handins, "--class", classroom], 2, folder)
    theirs = measure(["nbgrader", "generate_feedback", lesson], 1, classroom)[0]
    mine = measure(["autograder", "feedback", "--class", classroom], 1, folder)[0]
    print(f"nbgrader {theirs:.1f} s, ours {mine:.1f} s: {theirs / mine:.0f} times as fast")


def scaling(folder: Path, lesson: str = "06-indexing") -> None:
    small, large = (write_class(folder / str(size), lesson, size) for size in (300, 3000))
    one, two, many = ours(small, lesson, 1), ours(small, lesson, 2), ours(large, lesson, 2)
    print(
        f"300 students: {one[0]:.1f} s on one core, {two[0]:.1f} s on two: {one[0] / two[0]:.2f}×"
    )
    print(f"3,000 on two: {many[0]:.0f} s, {many[0] / two[0]:.1f}× the time of 300")
    print(f"peak memory: {two[1]:.0f} MB and {many[1]:.0f} MB, {many[1] / two[1]:.2f}×")


def sandbox(folder: Path, lesson: str = "06-indexing", size: int = 40) -> None:
    """With its start-up, its proof and its measuring of the model answers, but not its installation."""
    handins = write_class(folder / "in", lesson, size)
    theirs = stock_per_submission(handins, lesson)
    os.environ["MYTORCH_COURSE_RUNNER"] = "spawn"
    ours(write_class(folder / "first", lesson, 1), lesson, 2)
    one, two = (ours(handins, lesson, cores)[0] / size for cores in (1, 2))
    print(
        f"nbgrader {theirs:.1f} s a hand-in, the sandbox {one:.1f} s: {one / theirs:.2f} of its time"
    )
    print(f"on two cores {two:.1f} s: {one / two:.2f}× as fast")


def imported(folder: Path, size: int = 100) -> None:
    """Half of the hand-ins are each of nbgrader's two samples, with a line that makes them distinct."""
    samples = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
    shutil.copytree(samples / "source" / "ps1", folder / "source" / "ps1")
    for number in range(size):
        own = folder / "all" / f"s{number:04}" / "ps1"
        shutil.copytree(samples / "submitted" / ("hacker", "bitdiddle")[number % 2] / "ps1", own)
        path = own / "problem1.ipynb"
        path.write_text(path.read_text().replace("def squares(n):", f"def squares(n):  # {number}"))
        if number < STOCK_SAMPLE:
            shutil.copytree(own, folder / "submitted" / own.parent.name / "ps1")
    measure(["nbgrader", "generate_assignment", "ps1"], 1, folder)
    whole, idle = (measure(["nbgrader", "autograde", "ps1"], 1, folder)[0] for _ in range(2))
    measure(["autograder", "import", "source/ps1", "--course", "lessons"], 1, folder)
    measure(["autograder", "init", "class", "--course", "lessons"], 1, folder)
    mine, _, printed = measure(
        ["autograder", "grade", "ps1", "all", "--class", "class", "--json"], 1, folder
    )
    assert [each["score"] for each in json.loads(printed)["students"].values()] == [3, 1.5] * (
        size // 2
    )
    theirs = (whole - idle) / STOCK_SAMPLE
    print(
        f"nbgrader {theirs:.1f} s a hand-in, ours {1000 * mine / size:.0f} ms: {theirs * size / mine:.0f} times as fast"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        named = {each.__name__: each for each in (scaling, feedback, sandbox, imported)}
        if run := named.get("".join(sys.argv[1:])):
            run(Path(scratch))
        else:
            graded = [name for name in Course().names() if Course().assignment(name).is_graded]
            compare_lessons(
                Path(scratch),
                [Course().find(name) for name in sys.argv[2:]] or graded,
                "torch" if sys.argv[1:2] == ["torch"] else "mytorch",
            )
