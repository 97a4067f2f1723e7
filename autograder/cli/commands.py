"""One function for each command. Each imports what it needs, so that the others start quickly."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from argparse import Namespace
from importlib import import_module, metadata
from pathlib import Path

from autograder import paths
from autograder.errors import CourseError


def lab(options: Namespace) -> int:
    from autograder import workspace

    language = options.lang or workspace.system_language()
    folder = (options.folder / language).resolve()
    if options.reset and (kept := workspace.reset(folder, options.reset)):
        print(f"Your earlier notebook is now {kept}")
    workspace.fill(folder, language)
    print(f"Your lessons are in {folder}", flush=True)
    arguments = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{workspace.INDEX}",
    ]
    arguments += ["--no-browser"] * options.no_browser + [f"--port={options.port}"] * bool(
        options.port
    )
    arguments += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    # So that "python" and "pip" in a notebook are ours, also when no environment is activated.
    os.environ["PATH"] = os.pathsep.join(
        [str(Path(sys.executable).parent), os.environ.get("PATH", "")]
    )
    os.chdir(folder)
    del sys.modules["rfc3987_syntax"]  # the server does validate URLs
    import_module("jupyterlab.labapp").main(arguments)
    return 0


def check(options: Namespace) -> int:
    from autograder.selfcheck import check_path

    default = Path("my-lessons") if Path("my-lessons").is_dir() else Path()
    return 0 if check_path(options.path or default) else 1


def build(options: Namespace) -> int:
    from autograder.authoring.build import build

    stale = build(paths.ROOT, options.lessons, write=not options.check, accepted=options.accept)
    for path in stale:
        print("stale:" if options.check else "wrote", path.relative_to(paths.ROOT))
    if stale and options.check:
        print("Run mytorch-course build, and commit the result.")
        return 1
    return 0


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def grade(options: Namespace) -> int:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from autograder.assignment import load_assignment
    from autograder.classroom import open_classroom
    from autograder.grading import Grader
    from autograder.intake.discovery import find_handins
    from autograder.reports.terminal import class_table
    from autograder.runner.limits import PROTECTIONS

    assignment = load_assignment(options.lesson)
    if not assignment.written:
        raise CourseError(f"{assignment.lesson} is not a graded lesson.")
    handins, unmatched = find_handins(options.paths)
    with open_classroom(options.classroom) as classroom:
        if not options.paths:
            handins = {student: [] for student in classroom.students_with(assignment.lesson)}
        if options.student:
            handins = {
                student: files for student, files in handins.items() if student == options.student
            }
        if not handins and not unmatched:
            raise CourseError("There are no hand-ins. Name a folder of <student>/<any name>.ipynb.")
        grader = Grader(classroom, assignment, options.force)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(
            *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
        ) as bar:
            task = bar.add_task("Grading", total=len(handins))
            results = grader.grade(
                handins, options.jobs or _cores(), options.paths, lambda: bar.advance(task)
            )
    for name, in_force in grader.protections.items():
        if not in_force:
            print(
                f"Warning: on this system, nothing firmly keeps student code from {PROTECTIONS[name]}.",
                file=sys.stderr,
            )
    if options.json:
        students = {result.student: result.public() for result in results}
        print(
            json.dumps({"lesson": assignment.lesson, "students": students, "unmatched": unmatched})
        )
    else:
        print(class_table(assignment.lesson, results, unmatched))
    return 0


def demo(options: Namespace) -> int:
    from autograder.demo import LESSON, write_sample_class

    handins, classroom = write_sample_class(options.folder), options.folder / "class"
    print(f"A made-up class is in {handins}. Grading it as you would grade yours:\n")
    print(f"  mytorch-course grade {LESSON} {handins} --class {classroom}\n", flush=True)
    grade(
        Namespace(
            lesson=LESSON,
            paths=[handins],
            classroom=classroom,
            student=None,
            json=False,
            jobs=None,
            force=False,
        )
    )
    print(
        f"\nThe points are in {classroom / 'gradebook.db'}. To see what a student would be told:\n"
    )
    print(f"  mytorch-course check {handins / 'sample-03' / LESSON}.ipynb")
    return 0


def doctor(options: Namespace) -> int:
    from autograder.runner.limits import PROTECTIONS
    from autograder.runner.supervisor import Runner, RunnerBroken

    print(f"Python {sys.version.split()[0]} at {sys.executable}")
    for package in ("numpy", "jupyterlab", "matplotlib", "anywidget", "nbgrader"):
        try:
            print(f"✓ {package} {metadata.version(package)}")
        except metadata.PackageNotFoundError:
            extra = "instructor" if package == "nbgrader" else "notebook"
            print(f'✗ {package} is missing. In the course\'s folder, run: pip install ".[{extra}]"')
    try:
        with contextlib.closing(Runner([])) as runner:
            runner.run([])
    except RunnerBroken as error:
        raise CourseError(str(error)) from None
    print("\nWhile it is graded, student code is kept from:")
    for name, what in PROTECTIONS.items():
        print(f"✓ {what}" if runner.protections[name] else f"✗ NOT kept from {what}")
    if not all(runner.protections.values()):
        print("\nAll of them need Linux 5.13 or later with Landlock on, and libseccomp2.")
    return 0
