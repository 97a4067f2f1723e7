"""Help goes on after the last hint, where the solutions are at hand and nowhere else."""

import io
import subprocess
import sys
import zipfile

import pytest

from autograder.checks import hint, start, yours
from autograder.course.catalog import Course
from autograder.course.distribution import kit, site
from autograder.course.worked_answers import worked_answers
from tests.classes import Class

ANSWER = "x[:, [0, 0, 2, 1]]"
ALL_HINTS = """from autograder.checks import start, hint
start("06")
for _ in range(9): hint("shuffle_cols")"""


@pytest.mark.parametrize("lesson", Course().names())
def test_every_exercise_is_explained_in_both_languages(lesson):
    worked = worked_answers(lesson)
    assert worked.keys() == Course().exercise_names(lesson)
    assert all(
        each["code"] and each["en"] != each["ko"] and "SOLUTION" not in each["code"]
        for each in worked.values()
    )


def test_the_answer_comes_only_after_the_last_hint_has_announced_it(capsys):
    start("06")
    shown = []
    while ANSWER not in "".join(shown):
        hint("shuffle_cols")
        shown.append(capsys.readouterr().out)
    assert (
        "last hint" in shown[-2]
        and worked_answers("06-indexing")["shuffle_cols"]["en"] in shown[-1]
    )


def test_only_a_site_that_asks_for_them_holds_answers_and_never_an_exams(tmp_path, monkeypatch):
    built, room = [], Class(tmp_path)
    monkeypatch.setattr(site, "build_site", lambda folder, lessons, pyodide: built.append(lessons))
    room("release", "07", "--exam")
    room("site", tmp_path / "site")
    room("site", tmp_path / "site", "--solutions", "--exam", "07")
    plain, helpful = (
        [name for name in files if "worked" in name or "explanations" in name] for files in built
    )
    assert not plain and len(helpful) == len(Course().names()) - 1
    for number, files in enumerate(built):
        zipfile.ZipFile(io.BytesIO(kit.kit(files))).extractall(folder := tmp_path / f"kit{number}")
        printed = subprocess.check_output([sys.executable, "-c", ALL_HINTS], cwd=folder, text=True)
        assert (ANSWER in printed) == ("model answer" in printed) == bool(number)


def test_a_demonstration_runs_the_students_answer_only_once_it_passes(capsys):
    start("06")
    scope = {"yours": yours}
    for answer, is_theirs in (("x", False), (ANSWER, True)):
        exec(f"def shuffle_cols(x): return {answer}\nused = yours('shuffle_cols', None)", scope)
        assert (scope["used"] is scope["shuffle_cols"]) == is_theirs
        assert ("stand-in" in capsys.readouterr().out) != is_theirs
