"""A whole term's class folder. Linux only, and it needs the repository's history.

python benchmarks/classroom.py release    300 students and 12 lessons, beside the first release
python benchmarks/classroom.py scaling    300 beside 3,000
"""

import contextlib
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import made_up
from grading import measure

from autograder.course.catalog import Course

RELEASE = "7791b85"
LESSONS = Course().names()[1:13]
COMMANDS = {"export": ["-o", "grades.csv"], "report": [], "feedback": []}


def mark_everything(classroom: Path) -> None:
    with contextlib.closing(sqlite3.connect(classroom / "gradebook.db")) as db, db:
        db.execute(
            "update grade set manual_score = 2, needs_manual_grade = 0 where auto_score is null"
        )


def best_of(command: str, runs: list[tuple[Path, Path]], rounds: int) -> list[tuple[float, float]]:
    """For each class and the folder to run in: the least seconds and megabytes, taken in turns."""
    samples = []
    for _ in range(rounds):
        for classroom, _ in runs:
            subprocess.run(["rm", "-rf", classroom / "feedback"], check=True)
        arguments = ["autograder", command, *COMMANDS[command], "--class"]
        samples.append([measure([*arguments, classroom], 1, cwd)[:2] for classroom, cwd in runs])
    return [min(column) for column in zip(*samples, strict=True)]


def megabytes(folder: Path) -> int:
    return int(subprocess.check_output(["du", "-sm", folder]).split()[0])


def beside_the_release(folder: Path) -> None:
    (old := folder / "release").mkdir()
    subprocess.run(f"git archive {RELEASE} | tar -x -C {old}", shell=True, check=True)
    for step in made_up.write_inputs(folder / "then", 300, LESSONS, is_whole=True):
        measure(["autograder", *step], 2, old)  # python -m finds the folder that it runs in first
    runs = [(made_up.make_class(folder / "now", 300, LESSONS, is_whole=True), folder)]
    runs.append((folder / "then" / runs[0][0].name, old))
    for classroom, _ in runs:
        mark_everything(classroom)
    (now, _), (then, _) = best_of("export", runs, 1)
    print(
        f"| `export`, with new marks in every lesson | {then:.1f} s | {now:.1f} s | {now / then:.2f} |"
    )
    for command in COMMANDS:
        (now, _), (then, _) = best_of(command, runs, 3)
        print(f"| `{command}` | {then:.1f} s | {now:.1f} s | {now / then:.2f} |", flush=True)
    now, then = (megabytes(classroom) for classroom, _ in runs)
    print(f"| On disk | {then} MB | {now} MB | {now / then:.2f} |")


def scaling(folder: Path) -> None:
    with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts from its parent's
        made = [apart.submit(made_up.make_class, folder / str(n), n, LESSONS) for n in (300, 3000)]
    runs = [(each.result(), folder) for each in made]
    for classroom, _ in runs:
        mark_everything(classroom)
    for command in ("export", *COMMANDS):  # the first takes the marks in
        (time, memory), (more_time, more_memory) = best_of(command, runs, 1)
        times = f"{time:.1f} | {more_time:.1f} | {more_time / time:.1f}"
        print(f"| `{command}` | {times} | {memory:.0f} | {more_memory / memory:.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"release": beside_the_release, "scaling": scaling}[sys.argv[1]](Path(scratch))
