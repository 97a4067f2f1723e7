"""A whole term's class folder. Linux only.

python benchmarks/classroom.py scaling [N]    N lessons, by default 12, for 300 students beside 3,000
"""

import contextlib
import sqlite3
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import made_up
from grading import measure

from autograder.course.catalog import Course

LESSONS = Course().names()[1 : 1 + int(sys.argv[2] if sys.argv[2:] else 12)]
POLICY = f"""missing = "zero"
categories.homework = {{ weight = 100, items = {LESSONS}, drop_lowest = 2 }}
letters = {{ A = 90, B = 80, C = 70, F = 0 }}
quotas = {{ A = 30, B = 70 }}
"""
COMMANDS = {"export": ["-o", "grades.csv"], "report": [], "feedback": [], "final": []}


def mark_everything(classroom: Path) -> None:
    with contextlib.closing(sqlite3.connect(classroom / "gradebook.db")) as db, db:
        db.execute(
            "update grade set manual_score = 2, needs_manual_grade = 0 where auto_score is null"
        )


def scaling(folder: Path) -> None:
    with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts from its parent's
        made = [apart.submit(made_up.make_class, folder / str(n), n, LESSONS) for n in (300, 3000)]
    classes = [each.result() for each in made]
    for classroom in classes:
        mark_everything(classroom)
        (classroom / "policy.toml").write_text(POLICY)
    for command in ("export", *COMMANDS):  # the first takes the marks in
        arguments = ["autograder", command, *COMMANDS[command], "--class"]
        small, large = (measure([*arguments, each], 1, folder)[:2] for each in classes)
        (time, memory), (more_time, more_memory) = small, large
        times = f"{time:.1f} | {more_time:.1f} | {more_time / time:.1f}"
        print(f"| `{command}` | {times} | {memory:.0f} | {more_memory / memory:.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scaling(Path(scratch))
