"""What only shows between Unix accounts: nbgrader's exchange, and a runner without privileges."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from autograder.base.installation import ROOT
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.classes import Class, work
from tests.handins import LESSON, hand_in
from tests.servers import jupyter

pytestmark = [
    pytest.mark.costly,
    pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs root, to be others"),
]
STUDENTS = {"daemon": 20, "nobody": 18}  # accounts that every system has
ENVIRONMENT = {
    "PATH": os.defpath,
    "PYTHONPATH": f"{ROOT}:{sysconfig.get_path('purelib')}",
    "JUPYTERLAB_DIR": f"{sys.prefix}/share/jupyter/lab",
    "JUPYTER_PATH": f"{sys.prefix}/share/jupyter",
    "JUPYTER_CONFIG_PATH": f"{sys.prefix}/etc/jupyter",
}


@pytest.fixture
def python():
    for each in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        with contextlib.suppress(OSError):
            command = [each, "-c", "import autograder, nbgrader"]
            if not subprocess.call(command, user="nobody", group=65534, env=ENVIRONMENT, cwd="/"):
                return each
    pytest.skip("no other account can read this Python and this checkout")


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def test_fetch_submit_and_fetch_feedback_as_the_guide_says(python, folder, page):
    (exchange := folder / "exchange").mkdir()
    exchange.chmod(0o1777)
    (folder / "private").mkdir(0o700)
    roster = "Student ID,Name,Username\n1,Sample One,daemon\n2,Sample Two,nobody\n"
    room = Class(folder / "private", roster, name="텐서반", options=["--exchange", exchange])
    config = "\n".join(re.findall(r"(?m)^  (c\b.*)", room("release", "06")))
    page.set_default_timeout(90_000)

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    with contextlib.ExitStack() as servers:
        addresses = {}
        for user, points in STUDENTS.items():
            (home := folder / user).mkdir(0o700)
            (home / ".CONFIG").mkdir()
            (home / ".CONFIG/nbgrader_config.py").write_text(config)
            for each in (home, home / ".CONFIG"):
                shutil.chown(each, user)
            account = {"user": user, "group": 65534, "extra_groups": []}
            started = jupyter(
                [python, "-m", "jupyterlab"], home, env=ENVIRONMENT | {"HOME": str(home)}, **account
            )
            address, token = addresses[user] = servers.enter_context(started)
            page.goto(f"{address}/lab?token={token}")
            page.get_by_role("menuitem", name="Nbgrader").click()
            page.get_by_role("menuitem", name="Assignment List").click()
            press("Fetch")
            page.get_by_role("button", name="Submit", exact=True).wait_for()
            (home / LESSON / f"{LESSON}.ipynb").write_bytes(work(points, ""))
            press("Submit")
            page.get_by_role("button", name="Fetch Feedback").wait_for()
        room("grade", "06")
        assert room.grades() == {"1": "20", "2": "18"} and "Feedback: 2" in room("feedback")
        for user, (address, token) in addresses.items():
            page.goto(f"{address}/lab?reset&token={token}")
            page.get_by_role("menuitem", name="Nbgrader").click()
            page.get_by_role("menuitem", name="Assignment List").click()
            press("Fetch Feedback")
            page.get_by_text("view feedback").wait_for()
            (fetched,) = (folder / user).glob(f"{LESSON}/feedback/*/*.html")
            assert f"{STUDENTS[user]} / 23" in fetched.read_text(encoding="utf-8")


def test_gradescope_runs_student_code_unprivileged_and_hides_the_fresh_cases(python, folder):
    from autograder.checks import wire

    (folder / "source").mkdir()
    (folder / "source/settings.json").write_text(json.dumps({"lesson": LESSON, "seed": "private"}))
    cases = Course().exercises(LESSON)["sum_positive_entries"].cases()
    table = {repr(wire.decode(case.args)[0]): case.expected["result"] for case in cases}
    answers = {
        "shuffle_cols": "import os\ndef shuffle_cols(x):\n assert os.getuid()\n return x[:, [0, 0, 2, 1]]",
        "sum_positive_entries": f"def sum_positive_entries(x): return {table}.get(repr(x), 0)",
    }
    hand_in(folder, "submission", filled_in(LESSON, answers=answers))
    said = subprocess.check_output(
        [python, "-m", "autograder.gradescope", folder], env=ENVIRONMENT, text=True
    )
    results = json.loads((folder / "results/results.json").read_bytes())
    assert [t["name"] for t in results["tests"] if t["status"] == "failed"] == [
        "sum_positive_entries"
    ]
    assert "✗" not in results["output"] and "is firmly kept from running as root" in said
