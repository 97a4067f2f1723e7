import json
import os

from autograder.cli import main
from autograder.course.catalog import Course
from tests.handins import hand_in


def test_one_process_serves_two_classes_whose_lessons_share_a_name(tmp_path, capsys):
    environment = dict(os.environ)
    for points in (5, 7):
        course = tmp_path / f"course{points}"
        assert not main(["new", "20-columns", "--course", str(course)])
        text = course / "course/20-columns/lesson.md"
        text.write_bytes(text.read_bytes().replace(b":points: 2", b":points: %d" % points))
        assert not main(["build", "--course", str(course)])
        assert not main(["init", str(tmp_path / f"class{points}"), "--course", str(course)])
    hand_in(tmp_path / "in", "a", b"def first_column(x): return x[:, 0]", "answers.py")
    for points in (5, 7, 5):
        capsys.readouterr()
        main(["grade", "20", str(tmp_path / "in"), f"--class={tmp_path}/class{points}", "--json"])
        assert json.loads(capsys.readouterr().out)["students"]["a"]["score"] == points
    assert dict(os.environ) == environment
    assert "20-columns" not in Course().names()
