"""The lessons, on the oldest NumPy and the IPython that Colab has. Colab itself is not tried."""

import subprocess
import sys
import venv

import pytest

from autograder.base.installation import ROOT
from autograder.course.catalog import Course
from tests.course.lessons import LESSONS

COLAB = ["numpy==2.0.2", "ipython==7.34.0", "einops", "packaging", "matplotlib"]
RUN_ALL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"]), store_history=True).raise_error()
shell.run_cell("torch.ones(2, 3) + torch.ones(2)")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="builds a POSIX environment")
@pytest.mark.costly
def test_every_solution_passes_and_an_error_is_short(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--quiet", "--python", python]
    subprocess.run([*pip, "install", "--no-compile", *COLAB], check=True)
    for lesson in LESSONS:
        done = subprocess.run(
            [python, "-c", RUN_ALL, Course().notebook_path("solutions", "en", lesson)],
            cwd=tmp_path,
            env={
                "PYTHONPATH": str(ROOT),
                "HOME": str(tmp_path),
                "MPLBACKEND": "agg",
                "OPENBLAS_NUM_THREADS": "1",
            },
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, (lesson, done.stdout[-2000:], done.stderr[-2000:])
        assert done.stdout.count("✓") >= len(Course().exercises(lesson))
        assert "do not broadcast" in done.stdout and "_operation.py" not in done.stdout
