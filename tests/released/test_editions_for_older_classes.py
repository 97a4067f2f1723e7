"""A class that kept no edition gets one only from a lesson that gives its scores, which stay in any case."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.classes import call
from tests.handins import rows

OWN = "20-columns"
# Dies without a word at the n-th of the calls that write something.
KILLED = """
import os, sys
from autograder import cli
from autograder.record import results, store
left = int(sys.argv.pop(1))
def counted(real):
    def dying(*args, **kwargs):
        global left
        if not (left := left - 1):
            os._exit(9)
        return real(*args, **kwargs)
    return dying
os.replace, results.Verdicts.add = counted(os.replace), counted(results.Verdicts.add)
store.Record.add = counted(store.Record.add)
sys.exit(cli.main())
"""


class Stored:
    def __init__(self, release, folder):
        with tarfile.open(Path(__file__).with_name(release) / "class.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        self.folder, self.root, self.own = folder, folder / "class", folder / "my-course"

    def run(self, *words):
        return call(*words, "--class", self.root)

    def grades(self):
        status, self.said = self.run("export", "-o", self.folder / "out.csv")
        assert status == 0, self.said
        return rows(self.folder / "out.csv")

    def edit(self, pattern, old, new):
        for path in self.own.glob(pattern):
            text = path.read_text("utf-8")
            assert old in text
            path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture(scope="module", params=["7791b85", "b7d3806"])
def release(request):
    return request.param


@pytest.fixture(scope="module")
def expected(release, tmp_path_factory):
    """The other tests here show that these are the release's own grades."""
    return Stored(release, tmp_path_factory.mktemp("unchanged")).grades()


@pytest.mark.costly
@pytest.mark.parametrize("change", ["points", "checks", "broken", "gone"])
def test_a_changed_lesson_keeps_the_scores_and_the_old_folder_is_asked_for(
    release, expected, tmp_path, change
):
    stored = Stored(release, tmp_path)
    old = shutil.copytree(stored.own, tmp_path / "last year")
    if change == "points":
        stored.edit(f"*/*/{OWN}/*.ipynb", '"points": 2', '"points": 6')
    elif change == "checks":  # the model answer passes these too, and so does every wrong one
        stored.edit(
            f"course/{OWN}/checks.py", "checks.function(", "checks.function(driver=ignoring,"
        )
        stored.edit(
            f"course/{OWN}/checks.py",
            "checks = Checks()",
            "checks = Checks()\ndef ignoring(f, x): return x[:, 0]",
        )
    elif change == "broken":
        stored.edit(f"course/{OWN}/checks.py", "checks = Checks()", "checks = Checks(")
    else:
        shutil.rmtree(stored.own)
    assert stored.grades() == expected
    if (release, change) == ("7791b85", "checks"):  # it has only right answers, so nothing tells
        assert "--course DIR" not in stored.said
        return
    assert "--course DIR" in stored.said
    assert list((stored.root / "backups").glob("format-?.zip"))
    status, said = stored.run("grade", OWN)
    assert status == 2 and "as it was" in said
    shutil.rmtree(stored.root / "results")
    assert stored.run("feedback", "--lesson", OWN)[0] == 0
    assert call("init", stored.root, "--course", old)[0] == stored.run("grade", OWN)[0] == 0
    assert stored.grades() == expected and "--course DIR" not in stored.said


@pytest.mark.costly
def test_a_kill_at_any_point_of_the_upgrade_loses_nothing(release, expected, tmp_path):
    stored, kills = Stored(release, tmp_path), 0
    before = (stored.root / "gradebook.db").read_bytes()
    for step in (1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144):
        if json.loads((stored.root / "class.json").read_bytes())["format"] < 3:
            command = [sys.executable, "-c", KILLED, str(step), "report", "--class", stored.root]
            kills += subprocess.run(command, capture_output=True).returncode == 9
    assert kills >= 5 and stored.grades() == expected
    with zipfile.ZipFile(next((stored.root / "backups").glob("format-?.zip"))) as backup:
        assert backup.read("gradebook.db") == before


def test_a_stored_score_stays_where_this_program_would_give_another(tmp_path):
    stored = Stored("b7d3806", tmp_path)
    with contextlib.closing(sqlite3.connect(stored.root / "results/verdicts.db")) as db, db:
        query = "select id, result from verdicts where lesson = '06-indexing'"
        for number, text in db.execute(query).fetchall():
            if (result := json.loads(text))[0] == 20:
                result[:2] = 18, {"histogram": ["value", None, 0]}
                db.execute(
                    "update verdicts set result = ? where id = ?", [json.dumps(result), number]
                )
    lowered = stored.grades()
    assert "different versions" in stored.run("grade", "06")[1]
    assert (
        "histogram 0 → 2" in stored.run("regrade", "06", "--apply")[1]
        and stored.grades() != lowered
    )
    assert stored.run("regrade", "06", "--undo")[0] == 0 and stored.grades() == lowered
